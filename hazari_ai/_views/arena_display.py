"""Matches, a tournament and a sweep, as text and as HTML."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from hazari_ai._arena.results import ArenaResult, Row, SweepResult, TableResult, TournamentResult
from hazari_ai._base.checks import printable
from hazari_ai._base.statistics import Estimate
from hazari_ai._game.cards import Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.view import View
from hazari_ai._views import html, html_of, lines_of
from hazari_ai._views.game_display import play_lines
from hazari_ai._views.html import Html
from hazari_ai._views.wording import (
    Grid,
    Report,
    aligned,
    counted,
    partition_text,
    percent_with_error,
    report_lines,
    rules_text,
    with_error,
)

_HEADINGS = {
    "win_rate": "wins",
    "points_per_deal": "points a deal",
    "tricks_per_deal": "tricks a deal",
    "bust_rate": "no trick",
    "mixed_win_rate": "wins, mixed",
    "mixed_points_per_deal": "points, mixed",
}
_MOST_IN_CROSS_TABLE = 10  # With more entries, it would not fit a screen.


@lines_of.register
def result_lines(result: ArenaResult) -> list[str]:
    return report_lines(_report(result))


@html_of.register
def arena_html(result: ArenaResult) -> Html:
    charts = [_chart(result, result.plots[0], "The figures above, with their intervals")]
    if isinstance(result, TournamentResult):
        charts.append(_chart(result, "cross_table", "Each entry against each other one"))
    return html.panel(html.report(_report(result)), *charts)


def _chart(result: ArenaResult, kind: str, description: str) -> Html:
    from hazari_ai._views.arena_plots import size_for

    return html.chart(partial(result.plot, kind=kind), description, size_for(result, kind))


def _report(result: ArenaResult) -> Report:
    if isinstance(result, TournamentResult):
        body = _tournament_report(result)
    elif isinstance(result, SweepResult):
        body = _sweep_report(result)
    else:
        assert isinstance(result, TableResult)
        body = _table_report(result)
    played = f"Played: {amount_text(result)}; seed {result.seed}"
    is_varied = isinstance(result, SweepResult) and "rules" in result.names
    rules = f"each on top of {result.rules.name}" if is_varied else rules_text(result.rules)
    return [f"Rules: {rules}", played, "", *body, "", *_notes(result)]


def _figure_text(figure: Estimate, measure: str) -> str:
    if measure.endswith("rate"):
        return percent_with_error(figure)
    return with_error(figure, 2 if measure == "tricks_per_deal" else 1)


def _figures(result: ArenaResult, rows: Sequence[Row], names: Sequence[str]) -> Grid:
    """The main table. Of the figures from mixed tables, only the one that ranks is shown."""
    mixed = f"mixed_{result.measure}"
    shown = [each for each in _HEADINGS if each == mixed or not each.startswith("mixed")]
    shown = [each for each in shown if each in rows[0]]
    cells = [
        [name, *(_figure_text(row[measure], measure) for measure in shown)]
        for name, row in zip(names, rows, strict=True)
    ]
    return Grid.of_figures(["", *(_HEADINGS[measure] for measure in shown)], cells)


def _table_report(result: TableResult) -> Report:
    report: Report = [_figures(result, result.rows(), result.labels)]
    if result.rules.partnership:
        sides = "The first and third are partners. Wins are the side's; points are a player's."
        report += ["", sides]
    if result.matches:
        report += ["", f"A match lasts {with_error(result.match_length, 2)} deals."]
    first, *others = result.labels
    rivals = others[::2] if result.rules.partnership else others
    gaps = [row for row in result.rows("differences") if row["first"] == first]
    return report + _differences([row for row in gaps if row["second"] in rivals])


def _differences(rows: Sequence[Row]) -> Report:
    """A line for each pair, the higher first. Whether it is clear goes by the first measure."""
    measures = list(dict.fromkeys(row["measure"] for row in rows))
    pairs, cells = len(rows) // len(measures), []
    for at, row in enumerate(rows[:pairs]):
        is_reversed = row["difference"].value < 0
        names = (row["second"], row["first"]) if is_reversed else (row["first"], row["second"])
        gaps = []
        for each in rows[at::pairs]:
            gap = -each["difference"] if is_reversed else each["difference"]
            text = _figure_text(gap, each["measure"])
            gaps.append(text if text.startswith("-") else f"+{text}")
        cells.append([" over ".join(names), *gaps, "clear" if row["significant"] else "not clear"])
    head = ["", *(_HEADINGS[measure] for measure in measures), ""]
    title = "Differences on the same cards (clear: at 5%, after Holm's correction):"
    return ["", title, Grid(cells, range(1, len(measures) + 1), head)]


def _tournament_report(result: TournamentResult) -> Report:
    names = [
        f"{row['rank']}{'=' if row['in_cycle'] else '.'} {row['strategy']}" for row in result.rows()
    ]
    title = "Alone against three copies of each other strategy, and at mixed tables:"
    if result.rules.partnership:
        title = "Each pair against each other pair (points are a player's):"
    cycles = [
        f"A cycle: each of {', '.join(cycle)} clearly beats another, so they share a rank."
        for cycle in result.cycles
    ]
    report: Report = [title, _figures(result, result.rows(), names), *cycles]
    report += _ranking_notes(result)
    return report if len(names) > _MOST_IN_CROSS_TABLE else report + _cross_table(result)


def _ranking_notes(result: TournamentResult) -> Iterator[str]:
    """Where the ranking is not clear, or the pooled figure or the Nash average would differ."""
    rows, measure = result.rows(), result.measure
    gaps = (row for row in result.rows("differences") if row["measure"] == measure)
    unclear = [{row["first"], row["second"]} for row in gaps if not row["significant"]]
    for above, below in pairwise(rows):
        one, other = above["strategy"], below["strategy"]
        if {one, other} in unclear:
            yield f"Neither of {one} and {other} clearly beats the other."
        elif above[measure].value < below[measure].value and above["rank"] < below["rank"]:
            yield f"{one} ranks above {other} because it wins their duel."
    nash_ranks = [row["nash_rank"].value for row in rows]
    if nash_ranks != sorted(nash_ranks):
        order = ", ".join(row["strategy"] for row in result.nash_ranking)
        yield f"The Nash average, which weak entrants cannot move, ranks them otherwise: {order}."


def _cross_table(result: TournamentResult) -> Report:
    names, measure = [row["strategy"] for row in result.rows()], result.measure
    duels = {
        (row["strategy"], row["against"]): _figure_text(row[measure], measure)
        for row in result.rows("cross_table")
    }
    rows = [[one, *(duels.get((one, other), "-") for other in names)] for one in names]
    column = "the column" if result.rules.partnership else "three of the column"
    title = f"{_HEADINGS[measure].capitalize()} of the row against {column}:"
    return ["", title, Grid.of_figures(["", *names], rows)]


def _sweep_report(result: SweepResult) -> Report:
    rows, fresh = result.rows()[: len(result.labels)], result.rows("fresh")
    best = [row["variant"] for row in fresh]
    report: Report = [
        f"{result.strategy} against {', '.join(dict.fromkeys(result.against))}:",
        _figures(result, rows + fresh, [*result.labels, *(f"{each}, fresh" for each in best)]),
        "",
        f"Best: {best[0]}. Quote its last row: those cards did not choose it."
        if len(best) == 1
        else "Each fresh row is the best under its rules, again, on cards that did not choose it.",
    ]
    rules = {cell.label: cell.rules for cell in result.cells}
    gaps = [
        row
        for row in result.rows("differences")
        if row["first"] in best or row["second"] in best
        if len(best) == 1 or rules[row["first"]] == rules[row["second"]]
    ]
    return report + _differences(gaps) if gaps else report


def _notes(result: ArenaResult) -> list[str]:
    blocks = counted(result.blocks, "independent block")
    played = f", each played in {result.rotations} seatings a table" if result.rotations > 1 else ""
    blocks = (
        f"your {counted(result.blocks, 'deal')}" if result.has_own_deals else f"{blocks} of cards"
    )
    notes = [f"Intervals are 95%, from {blocks}{played}."]
    if result.unfinished:
        notes.append(f"{result.unfinished:,} matches were stopped unfinished, and nobody won them.")
    if not result.is_precise:
        notes.append(f"The precision of {result.precision:g} was not reached in this many.")
    if result.quick_trained:
        notes.append(f"Quick-trained for these rules: {', '.join(result.quick_trained)}.")
    return notes


def amount_text(result: ArenaResult) -> str:
    deals, matches = counted(result.deals, "deal"), counted(result.matches, "match", "es")
    return f"{matches} ({deals})" if result.matches else deals


def timing_lines(result: ArenaResult) -> list[str]:
    seconds = result.seconds_each()
    rows = [
        [name, *(_duration(seconds.get((name, kind))) for kind in ("arrange", "play"))]
        for name in dict.fromkeys(name for name, _ in seconds)
    ]
    head = ["time a decision", "arranging", "playing"]
    return aligned([head, *rows], right=[1, 2]) if rows else []


def replay_lines(deal: DealResult, players: Sequence[str]) -> list[str]:
    names = [f"{printable(name)} (seat {seat})" for seat, name in enumerate(players)]
    seats = zip(names, deal.partitions, deal.scores, strict=True)
    rows = [[name, partition_text(partition), f"{score:+}"] for name, partition, score in seats]
    seen = View(deal.rules, Hand(), declared=deal.declared, tricks=deal.tricks)
    return [*play_lines(seen, names), "Partitions and scores:", *aligned(rows, [2])]


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds * 1e9:.0f} ns"
