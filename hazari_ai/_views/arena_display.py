"""Matches, a tournament and a sweep, as text and as HTML."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from hazari_ai._arena.results import ArenaResult, SweepResult, TournamentResult
from hazari_ai._formats.names import printable
from hazari_ai._game.cards import Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.view import View
from hazari_ai._views import html, html_of, lines_of
from hazari_ai._views.game_display import play_lines
from hazari_ai._views.html import Html
from hazari_ai._views.wording import aligned, counted, partition_text, rules_text, with_interval

_Row = Mapping[str, Any]

# For each figure: its heading, what it is multiplied by, its digits and its unit.
_COLUMNS = {
    "win_rate": ("wins", 100, 1, "%"),
    "points_per_deal": ("points a deal", 1, 1, ""),
    "tricks_per_deal": ("tricks a deal", 1, 2, ""),
    "bust_rate": ("no trick", 100, 1, "%"),
    "deals_per_match": ("deals a match", 1, 2, ""),
    "mixed_win_rate": ("wins, mixed", 100, 1, "%"),
    "mixed_points_per_deal": ("points, mixed", 1, 1, ""),
}
NASH_HEADING = "Nash averages, which weak or repeated entrants cannot move (0 is the best)"
_MOST_IN_CROSS_TABLE = 10  # with more entries, it and the differences would not fit a screen
_NAMES = ("rank", "strategy", "variant", "cards")
_MEASURES = {  # a heading and a format
    "win_rate": ("matches won", ".1%"),
    "points_per_deal": ("points a deal", ".1f"),
    "tricks_per_deal": ("tricks a deal", ".2f"),
}


@lines_of.register
def result_lines(result: ArenaResult) -> list[str]:
    data = result.to_dict()
    if isinstance(result, TournamentResult):
        body = _tournament_lines(result, data)
    elif isinstance(result, SweepResult):
        body = _sweep_lines(result, data)
    else:
        body = _table_lines(result, data)
    head = [
        f"Rules: {rules_text(result.rules)}",
        f"Played: {amount_text(result)}; seed {result.seed}",
    ]
    return [*head, "", *body, "", *_notes(result, data)]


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


def _figure(row: _Row, name: str, measure: str | None = None, sign: str = "") -> str:
    _, times, digits, unit = _COLUMNS[measure or name]
    low, high = (math.nan if end is None else times * end for end in row[f"{name}_ci"])
    text = with_interval(times * row[name], low, high, digits, unit)
    return text if text.startswith("-") else sign + text


def _figures_table(names: Sequence[str], rows: Sequence[_Row], columns: Sequence[str]) -> list[str]:
    shown = [column for column in columns if column in rows[0]]
    cells = [["", *(_COLUMNS[column][0] for column in shown)]]
    cells += [
        [name, *(_figure(row, column) for column in shown)]
        for name, row in zip(names, rows, strict=True)
    ]
    return aligned(cells, right=range(1, len(shown) + 1))


def _table_lines(result: ArenaResult, data: _Row) -> list[str]:
    lines = _figures_table(result.labels, data["players"], list(_COLUMNS))
    if result.rules.partnership:
        lines.append("")
        lines.append(
            "The first and third are partners. Wins are the side's; points are a player's."
        )
    if result.matches:
        lines += ["", f"A match lasts {_figure(data, 'deals_per_match')} deals."]
    first, *others = result.labels
    rivals = others[::2] if result.rules.partnership else others
    gaps = [row for row in data["differences"] if row["first"] == first and row["second"] in rivals]
    return [*lines, "", *_difference_lines(gaps)]


def _difference_lines(rows: Sequence[_Row]) -> list[str]:
    """A line for each pair, the higher first. Whether it is clear goes by the first measure."""
    measures = list(dict.fromkeys(row["measure"] for row in rows))
    pairs = len(rows) // len(measures)
    cells = [["", *(_COLUMNS[measure][0] for measure in measures), ""]]
    for at, row in enumerate(rows[:pairs]):
        sign = -1 if row["difference"] < 0 else 1
        names = (row["first"], row["second"])[::sign]
        gaps = [
            _figure(_signed(each, sign), "difference", each["measure"], "+")
            for each in rows[at::pairs]
        ]
        cells.append([" over ".join(names), *gaps, "clear" if row["significant"] else "not clear"])
    heading = "Differences on the same cards (clear: at 5%, after Holm's correction):"
    return [heading, *aligned(cells, right=range(1, len(measures) + 1))]


def _signed(row: _Row, sign: int) -> _Row:
    ends = [end and end * sign for end in row["difference_ci"]]
    return {"difference": row["difference"] * sign, "difference_ci": ends[::sign]}


def _tournament_lines(result: TournamentResult, data: _Row) -> list[str]:
    standings, measure = data["standings"], result._estimator.measure
    names = [
        f"{row['rank']}{'=' if row['in_cycle'] else '.'} {row['strategy']}" for row in standings
    ]
    columns = [name for name in _COLUMNS if not name.startswith("mixed")] + [f"mixed_{measure}"]
    heading = "Alone against three copies of each other strategy, and at mixed tables:"
    if result.rules.partnership:
        heading = "Each pair against each other pair (points are a player's):"
    lines = [heading, *_figures_table(names, standings, columns)]
    lines += [
        f"A cycle: each of {', '.join(cycle)} clearly beats another, so they share a rank."
        for cycle in result.cycles
    ]
    lines += ["", *_nash_lines(result)]
    if len(standings) > _MOST_IN_CROSS_TABLE:
        return lines
    lines += ["", *_cross_lines(result, data, measure)]
    return [*lines, "", *_difference_lines(data["differences"])]


def nash_cells(result: TournamentResult) -> list[list[str]]:
    """Headings, and then a row an entrant, from the highest Nash average down."""
    standings, measure = result.to_dict()["standings"], result._estimator.measure
    return [["", f"difference in {_COLUMNS[measure][0]}", "weight", "likely rank"]] + [
        [
            f"{row['nash_rank']}. {row['strategy']}",
            _figure(row, "nash_average", measure),
            _figure(row, "nash_weight", "win_rate"),
            " to ".join(dict.fromkeys(str(end or "?") for end in row["nash_rank_ci"])),
        ]
        for row in (standings[at] for at in result._nash_order)
    ]


def _nash_lines(result: TournamentResult) -> list[str]:
    return [f"{NASH_HEADING}:", *aligned(nash_cells(result), right=[1, 2, 3])]


def _cross_lines(result: TournamentResult, data: _Row, measure: str) -> list[str]:
    names = [row["strategy"] for row in data["standings"]]
    duels = {
        (row["strategy"], row["against"]): _figure(row, measure) for row in data["cross_table"]
    }
    cells = [["", *names]] + [
        [one, *(duels.get((one, other), "-") for other in names)] for one in names
    ]
    column = "the column" if result.rules.partnership else "three of the column"
    heading = f"{_COLUMNS[measure][0].capitalize()} of the row against {column}:"
    return [heading, *aligned(cells, right=range(1, len(names) + 1))]


def _sweep_lines(result: SweepResult, data: _Row) -> list[str]:
    *common, fresh = data["sweep"]
    names = [*result.labels, f"{fresh['variant']}, fresh"]
    lines = [f"{result.strategy} against {', '.join(result.against)}:"]
    lines += _figures_table(names, [*common, fresh], list(_COLUMNS))
    lines += ["", f"Best: {fresh['variant']}. Quote its last row: those cards did not choose it."]
    gaps = [row for row in data["differences"] if fresh["variant"] in (row["first"], row["second"])]
    return [*lines, "", *_difference_lines(gaps)] if gaps else lines


def _notes(result: ArenaResult, data: _Row) -> list[str]:
    blocks = counted(result.blocks, "independent block")
    played = f", each played in {data['rotations']} seatings a table" * (data["rotations"] > 1)
    notes = [f"Intervals are 95%, from {blocks} of cards{played}."]
    if result.unfinished:
        notes.append(f"{result.unfinished:,} matches were stopped unfinished, and nobody won them.")
    if data.get("precision_reached") is False:
        notes.append(f"The precision of {data['precision']:g} was not reached in this many.")
    if result.quick_trained:
        notes.append(f"Quick-trained for these rules: {', '.join(result.quick_trained)}.")
    return notes


@html_of.register
def arena_html(result: ArenaResult) -> Html:
    parts = [
        html.heading(
            _title(result), f"{result.rules.name}, {amount_text(result)}, seed {result.seed}"
        ),
        _figures_html(result.to_frame().to_dict("records")),
    ]
    if isinstance(result, TournamentResult):
        head, *rows = nash_cells(result)
        parts += [
            html.note(f"{NASH_HEADING}:"),
            html.table(rows, head=head, right=range(1, len(head))),
        ]
    parts.append(_chart(result, result.plots[0], "The figures above, with their intervals"))
    if isinstance(result, TournamentResult):
        parts.append(_chart(result, "cross_table", "Each entry against each other one"))
    return html.panel(*parts, *map(html.note, _notes_html(result)))


def _chart(result: ArenaResult, kind: str, description: str) -> Html:
    from hazari_ai._views.arena_plots import size_for

    return html.chart(partial(result.plot, kind=kind), description, size_for(result, kind))


def _title(result: ArenaResult) -> str:
    if isinstance(result, SweepResult):
        return f"{result.strategy} as {result.name} varies:"
    return "Tournament:" if isinstance(result, TournamentResult) else "One table:"


def _figures_html(rows: list[dict[Any, Any]]) -> Html:
    names = [name for name in _NAMES if name in rows[0]]
    measures = [name for name in _MEASURES if name in rows[0]]
    return html.table(
        (
            [*(str(row[n]) for n in names), *(_figure_html(row, m) for m in measures)]
            for row in rows
        ),
        head=[*names, *(_MEASURES[name][0] for name in measures)],
        right=range(len(names), len(names) + len(measures)),
    )


def _figure_html(row: Mapping[str, Any], measure: str) -> str:
    form = _MEASURES[measure][1]
    value, low, high = (row[measure + end] for end in ("", "_low", "_high"))
    interval = "?" if math.isnan(high - low) else f"{low:{form}} to {high:{form}}"
    return f"{value:{form}} ({interval})"


def _notes_html(result: ArenaResult) -> list[str]:
    notes = ["In brackets: 95% intervals."]
    if isinstance(result, TournamentResult):
        if not result.rules.partnership:
            notes.append("Each plays alone against three copies of each other strategy.")
        notes += [f"These beat one another in a cycle: {', '.join(c)}." for c in result.cycles]
    if isinstance(result, SweepResult):
        notes.append("The best value was measured again on fresh cards: report that row.")
    if result.unfinished:
        notes.append(f"{result.unfinished:,} matches were stopped unfinished.")
    if result.quick_trained:
        notes.append(f"Quick-trained for these rules: {', '.join(result.quick_trained)}.")
    if result.to_dict().get("precision_reached") is False:
        notes.append("The precision asked for was not reached.")
    return notes
