"""Advice on a partition, as text and as HTML."""

import math
import textwrap
from dataclasses import replace
from string import ascii_uppercase

from hazari_ai._advice.results import Advice, AtTable, Reason, Scored, ScoredPartition, Tables
from hazari_ai._game.match import by_side
from hazari_ai._game.partition import Partition, is_valid
from hazari_ai._game.rules import TRADITIONAL, Rules
from hazari_ai._reading.move_advice import MoveAdvice
from hazari_ai._views import html, html_of, lines_of, reason_of
from hazari_ai._views.game_display import groups_html
from hazari_ai._views.html import Html
from hazari_ai._views.phrases import Words
from hazari_ai._views.phrases.why import why_text
from hazari_ai._views.wording import (
    Grid,
    Report,
    aligned,
    cards_text,
    counted,
    group_names,
    kind_text,
    listed,
    other_points_text,
    partition_text,
    percent_with_error,
    report_lines,
    rules_text,
    with_error,
)

HINT_TITLE = "Hint, best first (± is a 95% interval):"
_TABLES_TITLE = "The best partition for each table"
_WIDTH = 100
_USUAL_LIST, _FAR_POINTS, _FAR_CHANCE = 5, 10, 0.05
_MIXED_IS_A_GUESS = "mixed is our guess at an unknown table, not data from people."


@lines_of.register
def advice_lines(advice: Advice) -> list[str]:
    best = advice.ranked[0]
    lines = [*aligned(_setting_rows(advice)), ""]
    if advice.given is not None:
        lines += [*_partition_lines("Yours", advice.partitions[0]), ""]
    if advice.given == advice.best:
        lines += ["That is the best partition found.", ""]
    else:
        lines += [*_partition_lines("Best", best), ""]
        if advice.given is not None:
            lines += [*_explanation(advice.partitions[0], best), ""]
        lines += [*textwrap.wrap(f"Why: {advice.why.text}", _WIDTH), ""]
    if rows := [
        (f"{rank}.", partition_text(other.partition), *standing_cells(other))
        for rank, other in enumerate(near_runners_up(advice), 2)
    ]:
        lines += ["Runners-up:", *aligned(rows, right=[0, 3]), ""]
    lines += remarks(advice)
    return [*lines, "", *tables_lines(advice.tables)] if advice.tables else lines


def opponents_text(advice: Advice | MoveAdvice) -> str:
    names = advice.against
    text = f"three {names[0]} players" if len(set(names)) == 1 else ", then ".join(names)
    return text + (" (quick-trained)" if advice.quick_trained else "")


def worth_text(scored: Scored) -> str:
    points = f"{with_error(scored.worth)} points"
    if isinstance(scored, ScoredPartition) and scored.partition.rules.partnership:
        points += " for your side"
    if scored.match_worth is None:
        return points
    return f"{percent_with_error(scored.match_worth)} to win the match, {points}"


def loss_text(scored: Scored) -> str:
    return percent_with_error(scored.match_gap) if scored.match_gap else with_error(scored.gap)


def _differs_only_in_points(scored: Scored) -> bool:
    """Whether it and the best both win the match on every deal, or both on none."""
    return scored.match_chance in (0, 1) and scored.match_behind == 0


def standing_cells(scored: Scored) -> tuple[str, str]:
    """How a partition stands beside the best: a word, and by how much."""
    if _differs_only_in_points(scored):
        word, amount = standing_cells(replace(scored, match_worth=None, match_gap=None))
        return word, f"{amount} points"
    if scored.is_clearly_behind:
        return "loses", loss_text(scored)
    if scored.loss.high < 0:
        return "gains", loss_text(scored).removeprefix("-")
    # The two are unlikely to differ by more than the far end of the interval.
    most = max(scored.loss.high, -scored.loss.low)
    if math.isnan(most):
        return "equal", "within ?"
    return "equal", f"within {most:.1f}" if scored.match_chance is None else f"within {most:.1%}"


def standing_text(scored: Scored) -> str:
    return " ".join(standing_cells(scored))


def _setting_rows(advice: Advice) -> list[tuple[str, str]]:
    seat = "any seat" if advice.seat is None else f"seat {advice.seat}"
    you = f"{seat}, playing as {advice.play}" if advice.rules.order == "free" else seat
    rows = [
        ("Hand", cards_text(advice.hand)),
        ("Rules", rules_text(advice.rules)),
        ("Against", opponents_text(advice)),
        ("You", you),
    ]
    if advice.totals:
        rows.append(("Totals", ", ".join(map(str, by_side(advice.totals, advice.rules)))))
    return rows


def _partition_lines(title: str, scored: ScoredPartition) -> list[str]:
    rules = scored.partition.rules
    rows: list[tuple[str, ...]] = [
        (cards_text(group), kind_text(group, rules), "wins", f"{chance:.0%}")
        for group, chance in zip(scored.partition, scored.win_chances, strict=True)
    ]
    if tricks := trick_labels(rules):
        rows = [(label, *row) for label, row in zip(tricks, rows, strict=True)]
    return [f"{title}: {worth_text(scored)}", *aligned(rows, right=[len(rows[0]) - 1])]


def _explanation(given: ScoredPartition, best: ScoredPartition) -> list[str]:
    """What the given partition gains and loses against the best, group by group."""
    rules = given.partition.rules
    rows, explained = [], 0.0
    for at, name in enumerate(group_names(rules)):
        ours, theirs = (
            f"{kind_text(each.partition.groups[at], rules)} {each.win_chances[at]:.0%}"
            for each in (given, best)
        )
        gain = given.group_points[at] - best.group_points[at]
        rows.append((f"{name} group", ours, f"against {theirs}", *_gain_cells(gain)))
        explained += gain
    if label := other_points_text(rules):
        rows.append((label, "", "", *_gain_cells(-given.behind - explained)))
    unit = " points" if given.match_chance is None else " of the chance to win"
    verdict = _verdict(given) + unit * (not _differs_only_in_points(given))
    return [
        f"Yours {verdict}. In points, group by group:",
        *aligned(rows, right=[4]),
    ]


def _verdict(scored: Scored) -> str:
    word, amount = standing_cells(scored)
    return f"is equal to the best, {amount}" if word == "equal" else f"{word} {amount}"


def _gain_cells(points: float) -> tuple[str, str]:
    if abs(points) < 0.05:
        return "level", ""
    return "gains" if points > 0 else "loses", f"{abs(points):.1f}"


@lines_of.register
def tables_lines(tables: Tables) -> list[str]:
    rows = [(letter, partition_text(each), use) for letter, each, use in lettered(tables)]
    return [f"{_TABLES_TITLE}:", *aligned(rows), "", *report_lines(_tables_report(tables))]


def lettered(tables: Tables) -> list[tuple[str, Partition, str]]:
    """Each best partition with its letter, and the tables that it is best for."""
    return [
        (
            letter,
            each,
            "for " + ", ".join(name for name in tables.best if tables.best[name] == each),
        )
        for letter, each in zip(ascii_uppercase, tables.partitions, strict=False)
    ]


def tables_title(tables: Tables) -> str:
    side = " for your side" if tables.rules.partnership else ""
    is_for_match = tables.rows[0].scored_best.match_chance is not None
    unit = "the chance to win the match" if is_for_match else f"points a deal{side}"
    return f"What each partition loses at each table, in {unit}"


def _tables_report(tables: Tables) -> Report:
    """A row for each table: what its best is worth, and what each other partition loses."""
    head = ["table", "its best", *ascii_uppercase[: len(tables.partitions)]]
    rows = [
        [row.against, _utility_text(row.scored_best), *(cell_text(row, s) for s in row.partitions)]
        for row in tables.rows
    ]
    return [f"{tables_title(tables)}:", Grid.of_figures(head, rows), "", *tables_remarks(tables)]


def cell_text(row: AtTable, scored: ScoredPartition) -> str:
    if scored.partition == row.best:
        return "best"
    word, amount = standing_cells(scored)
    return {"loses": amount, "gains": f"gains {amount}", "equal": "equal"}[word]


def _utility_text(best: Scored) -> str:
    return percent_with_error(best.match_worth) if best.match_worth else with_error(best.worth)


def tables_remarks(tables: Tables) -> list[str]:
    lines = [_MIXED_IS_A_GUESS] if "mixed" in tables.best else []
    if any(cell_text(row, each) == "equal" for row in tables.rows for each in row.partitions):
        lines.append("Equal means that these deals do not tell it apart from that table's best.")
    *fewer, most = sorted({row.samples for row in tables.rows})
    deals = f"{fewer[0]:,} to " if fewer else ""
    deals += counted(most, "fresh deal")
    return [*lines, f"Each table played {deals}, seed {tables.seed}; ± is a 95% interval."]


def _unclear_lines(advice: Advice) -> list[str]:
    """A remark on the runners-up that are shown, if any is equal to the best."""
    others = dict(enumerate(advice.ranked[1:], 2))
    close = [str(rank) for rank, each in others.items() if not each.is_clearly_behind]
    if not close:
        return []
    chances = {each.match_chance and round(each.match_chance, 3) for each in advice.partitions}
    if chances in ({0}, {1}):
        return ["The match is as good as decided, whichever you choose."]
    which = "the second" if close == ["2"] else f"number {listed(close)}"
    return [f"The best is not yet told apart from {which}; more samples may tell."]


@reason_of.register
def reason_text(reason: Reason) -> str:
    return why_text(reason, Words("en"))


def near_runners_up(advice: Advice) -> list[ScoredPartition]:
    """Runners-up that are far behind are left out, unless a long list was asked for."""
    far = _FAR_POINTS if advice.totals is None else _FAR_CHANCE
    others = advice.ranked[1:]
    is_long = len(advice.ranked) > _USUAL_LIST
    return [
        each for each in others if is_long or not each.is_clearly_behind or each.loss.value < far
    ]


def trick_labels(rules: Rules) -> list[str]:
    """For each group, the trick in which it is laid, where the rules fix that."""
    numbers = range(1, rules.small_groups + 2)
    return [f"trick {number}" for number in numbers] if rules.order == "descending" else []


def remarks(advice: Advice) -> list[str]:
    lines = _unclear_lines(advice)
    if advice.all_indi is not None:
        lines.append(
            f"Declaring All-Indi would score more: {worth_text(advice.all_indi)} "
            f"with {partition_text(advice.all_indi.partition)}."
        )
    if "mixed" in advice.against and not advice.tables:
        lines.append(_MIXED_IS_A_GUESS)
    lines.append(
        f"{advice.valid:,} valid partitions. Figures are from "
        f"{counted(advice.samples, 'fresh deal')}, seed {advice.seed}; ± is a 95% interval."
    )
    return lines


def setting_text(advice: Advice, with_opponents: bool = True) -> str:
    parts = [
        f"Rules: {advice.rules.name}",
        *([f"against {opponents_text(advice)}"] if with_opponents else []),
        "any seat" if advice.seat is None else f"seat {advice.seat}",
    ]
    if advice.rules.order == "free":
        parts.append(f"playing as {advice.play}")
    if advice.totals:
        parts.append("totals " + ", ".join(map(str, advice.totals)))
    return " · ".join(parts)


def verdict_text(advice: Advice) -> str:
    """What the given partition loses."""
    yours = advice.partitions[0]
    if advice.given == advice.best:
        return "It is the best partition found."
    return f"It {_verdict(yours)}."


def is_traditional(partition: Partition) -> bool:
    return is_valid(Partition.of(partition, TRADITIONAL))


def traditional_warning(advice: Advice) -> list[str]:
    """For a person who named no rules, and so may be playing at a traditional table."""
    if not is_traditional(advice.best):
        return [_illegal_text("the best partition")]
    return []


def traditional_batch_warning(illegal: int) -> str:
    return _illegal_text(f"the best partition of {counted(illegal, 'hand')}")


def _illegal_text(what: str) -> str:
    return (
        f"At a traditional table {what} is illegal, as the big group must be the weakest: "
        "use --rules traditional."
    )


def partition_hint(advice: Advice) -> list[str]:
    best, *others = advice.ranked
    rows = [(partition_text(best.partition), worth_text(best))]
    rows += [(partition_text(each.partition), standing_text(each)) for each in others]
    if (declaring := advice.all_indi) is not None:
        worth = f"{worth_text(declaring)}, declaring All-Indi"
        rows.insert(0, (partition_text(declaring.partition), worth))
    return [HINT_TITLE, *aligned(rows)]


def declaring_hint(playing_on: ScoredPartition, declaring: ScoredPartition) -> list[str]:
    rows = [("no", worth_text(playing_on)), ("yes", worth_text(declaring))]
    return [HINT_TITLE, *aligned(rows[::-1] if declaring.loss.value < 0 else rows)]


@html_of.register
def advice_html(advice: Advice) -> Html:
    best, others = advice.ranked[0], near_runners_up(advice)
    parts = [html.note(setting_text(advice))]
    if advice.given is not None:
        yours = advice.partitions[0]
        parts.append(_scored_html("Yours:", yours, f". {verdict_text(advice)}"))
    if advice.given != advice.best:
        parts.append(_scored_html("Best:", best))
        parts.append(html.tag("div", advice.why.text, style="margin:4px 0"))
    if others:
        parts.append(html.heading("Runners-up"))
    for rank, other in enumerate(others, 2):
        parts.append(_listed(f"{rank}.", other.partition, standing_text(other)))
    parts += map(html.note, remarks(advice))
    return html.panel(*parts, tables_html(advice.tables) if advice.tables else "")


@html_of.register
def tables_html(tables: Tables) -> Html:
    partitions = (_listed(*each) for each in lettered(tables))
    return html.panel(html.heading(_TABLES_TITLE), *partitions, html.report(_tables_report(tables)))


def _scored_html(title: str, scored: ScoredPartition, verdict: str = "") -> Html:
    chances = [
        f"wins {chance:.0%}: {points:.1f} points"
        for chance, points in zip(scored.win_chances, scored.group_points, strict=True)
    ]
    tricks = trick_labels(scored.partition.rules)
    bars = [html.bar(chance) for chance in scored.win_chances]
    return html.joined(
        [
            html.heading(title, worth_text(scored) + verdict),
            groups_html(scored.partition, *([tricks] if tricks else []), bars, chances),
        ]
    )


def _listed(label: str, partition: Partition, remark: str) -> Html:
    return html.tag("div", f"{label} ", html.split(partition), " ", remark, style="margin:0 0 4px")
