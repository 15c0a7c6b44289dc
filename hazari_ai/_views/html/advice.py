"""Advice on a partition as HTML."""

from hazari_ai._advice.results import Advice, ScoredPartition, Tables
from hazari_ai._game.partition import Partition
from hazari_ai._views.html import html_of
from hazari_ai._views.html.game import groups_html
from hazari_ai._views.html.markup import Html, bar, heading, joined, note, panel, split, table, tag
from hazari_ai._views.text.advice import (
    best_for_text,
    lettered,
    near_runners_up,
    remarks,
    setting_text,
    standing_text,
    tables_grid,
    tables_remarks,
    tables_title,
    trick_labels,
    verdict_text,
    worth_text,
)


@html_of.register
def advice_html(advice: Advice) -> Html:
    best, others = advice.ranked[0], near_runners_up(advice)
    parts = [note(setting_text(advice))]
    if advice.given is not None:
        yours = advice.partitions[0]
        parts.append(_scored_html("Yours:", yours, f". {verdict_text(advice)}"))
    if advice.given != advice.best:
        parts.append(_scored_html("Best:", best))
        parts.append(tag("div", advice.why.text, style="margin:4px 0"))
    if others:
        parts += [heading("Runners-up"), _runners_up(others)]
    parts += map(note, remarks(advice))
    return panel(*parts, tables_html(advice.tables) if advice.tables else "")


@html_of.register
def tables_html(tables: Tables) -> Html:
    partitions = (
        _listed(letter, partition, f"for {best_for_text(tables, partition)}")
        for letter, partition in lettered(tables)
    )
    head, *rows = tables_grid(tables)
    return panel(
        heading("The best partition for each table"),
        *partitions,
        heading(tables_title(tables)),
        table(rows, head, right=range(1, len(head))),
        *map(note, tables_remarks(tables)),
    )


def _scored_html(title: str, scored: ScoredPartition, verdict: str = "") -> Html:
    chances = [
        f"wins {chance:.0%}: {points:.1f} points"
        for chance, points in zip(scored.win_chances, scored.group_points, strict=True)
    ]
    tricks = trick_labels(scored.partition.rules)
    bars = [bar(chance) for chance in scored.win_chances]
    return joined(
        [
            heading(title, worth_text(scored) + verdict),
            groups_html(scored.partition, *([tricks] if tricks else []), bars, chances),
        ]
    )


def _runners_up(others: list[ScoredPartition]) -> Html:
    ranked = enumerate(others, 2)
    return joined(_listed(f"{at}.", each.partition, standing_text(each)) for at, each in ranked)


def _listed(label: str, partition: Partition, remark: str) -> Html:
    return tag("div", f"{label} ", split(partition), " ", remark, style="margin:0 0 4px")
