"""A review, with the position and the reason for each fault, as text and as HTML."""

import re
from collections.abc import Sequence
from textwrap import wrap

from hazari_ai._base.statistics import Estimate
from hazari_ai._formats.deals import PartialDeal
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.deal import DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View
from hazari_ai._reading.move_advice import Likely
from hazari_ai._review.results import Choice, Decision, Opponent, PlayerReview, Review
from hazari_ai._views import html, html_of, lines_of
from hazari_ai._views.html import Html
from hazari_ai._views.move_display import holdings_html, holdings_text
from hazari_ai._views.review_reasons import trick_name
from hazari_ai._views.wording import (
    Grid,
    Report,
    aligned,
    cards_text,
    listed,
    partition_text,
    report_lines,
    rules_text,
    with_error,
)

_IN_PART = "Skill, in part: what the partitions lose in deals typed in part, which have no score."
_PARTS = (
    "Skill: what the player's own choices lost against the best ones.",
    "Own cards: the luck of the hands dealt, as their worth above par among four equal players.",
    "The others: the rest of the luck, from how the other hands lay and how they were played.",
)
_INDENT, _REASON_WIDTH = " " * 4, 84
_BETWEEN_CARDS = re.compile(r"(?<=[♠♥♦♣]) (?=\w+[♠♥♦♣])")
_Laid = list[tuple[str, Group]]
_MOST_FAULTS = 10


@lines_of.register
def review_lines(review: Review) -> list[str]:
    lines = aligned([("Rules", rules_text(review.rules)), ("Judged", judged_text(review))])
    for number, deal in enumerate(review.deals, 1):
        lines += ["", f"Deal {number}: {_outcome_text(deal, review.names)}"]
        if number in review.assumed_leaders:
            lines.append(_leader_text(deal, review.names))
        lines += _deal_lines([each for each in review.decisions if each.deal == number], review)
    title = "Where the points came from:" if has_scores(review) else "Skill, in points:"
    return [*lines, "", title, *report_lines(_players_report(review)), method_text(review)]


def has_scores(review: Review) -> bool:
    return any(isinstance(deal, DealResult) for deal in review.deals)


def deal_notes(review: Review) -> list[str]:
    """What was assumed or passed over, for a view that does not list the deals."""
    notes = []
    for number, deal in enumerate(review.deals, 1):
        if number in review.assumed_leaders:
            notes.append(f"Deal {number}: {_leader_text(deal, review.names)}")
        elif isinstance(deal, PartialDeal) and not any(deal.hands):
            notes.append(f"Deal {number}: {_outcome_text(deal, review.names)}.")
    return notes


def _leader_text(deal: DealResult | PartialDeal, names: Sequence[str]) -> str:
    return f"Nobody is marked (leads), so {names[deal.leader or 0]} is taken to lead."


def _outcome_text(deal: DealResult | PartialDeal, names: Sequence[str]) -> str:
    if isinstance(deal, DealResult):
        return ", ".join(f"{name}: {score}" for name, score in zip(names, deal.scores, strict=True))
    if not any(deal.hands):
        return "thrown in and dealt again, so it is passed over"
    known = listed(name for name, hand in zip(names, deal.hands, strict=True) if hand)
    return f"typed in part, with the cards of {known}"


def judged_text(review: Review) -> str:
    against = f"against {opponents_text(review.opponents)}"
    against += " (quick-trained)" if review.is_quick_trained else ""
    return against + (f", playing on as {review.play}" if review.rules.order == "free" else "")


def opponents_text(opponents: Sequence[Opponent]) -> str:
    """The strategies that were assumed, and the players whose places any of them took."""
    bots = listed(each.strategy for each in opponents if each.basis == "record")
    absent: dict[str, list[str]] = {}
    for each in opponents:
        if each.basis == "stand-in":
            absent.setdefault(each.strategy, []).append(each.player)
    instead = ", and ".join(f"{name} in place of {listed(whom)}" for name, whom in absent.items())
    if not bots:
        return instead or f"three {opponents[0].strategy} players"
    text = f"the bots at the table ({bots})"
    return f"{text}, with {instead}" if absent else text


def method_text(review: Review) -> str:
    return (
        f"A loss with ±, its 95% interval, is from {review.samples:,} fresh deals, seed "
        f"{review.seed}. A loss within it is no mistake. A loss without ± is exact."
    )


def stage_text(decision: Decision) -> str:
    return "partition" if decision.trick is None else f"trick {decision.trick}"


def _loss_text(decision: Decision) -> str:
    if decision.grade == "best":
        return ""
    return f"{decision.loss:.1f}" if decision.exact else with_error(decision.gap)


def _players_report(review: Review) -> Report:
    """A row for each player, and what its columns mean."""
    rows = [_player_cells(each, review) for each in review.players]
    grid = Grid.of_figures(list(rows[0]), [list(row.values()) for row in rows])
    notes = list(_PARTS) if has_scores(review) else []
    return [grid, "", *notes, _IN_PART] if review.partial_deals else [grid, "", *notes]


def _player_cells(each: PlayerReview, review: Review) -> dict[str, str]:
    cells = {"player": each.player}
    if has_scores(review):
        # The last part is what the rounded parts leave, so that the row adds up as it is printed.
        par, skill, cards = (
            round(part, 1) for part in (each.par, each.skill, each.equal_card_luck)
        )
        others = each.score - par - skill - cards
        cells["score"], cells["= par"] = str(each.score), f"{par:.1f}"
        cells["+ skill"] = with_error(Estimate.of(skill, each.skill_stderr))
        cells["+ own cards"] = with_error(Estimate.of(cards, each.equal_card_luck_stderr))
        cells["+ the others"] = with_error(Estimate.of(others, each.other_luck_stderr))
    if review.partial_deals:
        cells["skill, in part"] = with_error(each.estimate("partial_skill"))
    cells["choices"], cells["doubtful"] = str(each.decisions), str(each.doubtful)
    cells["mistakes"], cells["blunders"] = str(each.mistakes), str(each.blunders)
    return cells


def _deal_lines(decisions: list[Decision], review: Review) -> list[str]:
    rows = [
        (
            review.names[each.seat],
            stage_text(each),
            each.grade.upper() if each.is_fault else each.grade,
            _loss_text(each),
            choice_text(each.chosen),
        )
        for each in decisions
    ]
    head, *table = aligned([("player", "choice", "grade", "loses", "cards"), *rows], right=[3])
    lines = [head] if decisions else []
    for line, decision in zip(table, decisions, strict=True):
        lines.append(line)
        if decision.reason:
            lines += [_INDENT + each for each in _explanation(decision, review.names)]
    return lines


def _explanation(decision: Decision, names: Sequence[str]) -> list[str]:
    if not decision.is_fault:  # The choice was made for the match, so the other is no better.
        return aligned([("For points:", choice_text(decision.best)), ("Why not:", decision.reason)])
    rows = [] if decision.trick is None else _position_rows(decision, names)
    rows.append(("Better:", choice_text(decision.best)))
    rows += _titled("Why:", _wrapped(decision.reason))
    if decision.trick is not None:
        head, *points = points_rows(decision)
        table = aligned([head, *points], right=range(1, len(head)))
        rows += _titled("Points:", [line.removeprefix("  ") for line in table])
    return aligned(rows)


def _wrapped(text: str) -> list[str]:
    """Text in lines, without a break between the cards of a group."""
    glued = _BETWEEN_CARDS.sub("_", text)
    return [line.replace("_", " ") for line in wrap(glued, _REASON_WIDTH, break_on_hyphens=False)]


def _titled(title: str, lines: Sequence[str]) -> list[tuple[str, str]]:
    return [(title * (at == 0), line) for at, line in enumerate(lines)]


def _position_rows(decision: Decision, names: Sequence[str]) -> list[tuple[str, str]]:
    view, rows = decision.view, []
    for title, laid, outcome in tricks_so_far(view, names):
        groups = " | ".join(f"{name} {cards_text(group)}" for name, group in laid)
        rows.append((f"{title}:", ", ".join(filter(None, (groups, outcome)))))
    rows.append(("In hand:", " | ".join(map(cards_text, view.unplayed))))
    read = [
        f"{name} has {holdings_text(held, view.rules)}"
        for name, held in likely_groups(decision, names)
    ]
    return declared_rows(view, names) + rows + _titled("Likely:", read)


def declared_rows(view: View, names: Sequence[str]) -> list[tuple[str, str]]:
    return [("All-Indi:", listed(names[seat] for seat in view.declared))] if view.declared else []


def tricks_so_far(view: View, names: Sequence[str]) -> list[tuple[str, _Laid, str]]:
    """For each trick, the one under way last: its title, who laid what, and how it stands."""

    def laid(leader: int, groups: Sequence[Group]) -> _Laid:
        return [(names[(leader + at) % SEATS], group) for at, group in enumerate(groups)]

    finished = [
        (f"Trick {number}", laid(each.leader, each.groups), f"taken by {names[each.winner]}")
        for number, each in enumerate(view.tricks, 1)
    ]
    on_table = laid(view.seat - len(view.table), view.table)
    return [*finished, ("Table", on_table, "" if on_table else f"{names[view.seat]} to lead")]


def likely_groups(decision: Decision, names: Sequence[str]) -> list[tuple[str, Sequence[Likely]]]:
    """The opponents whose laid groups gave something away, and what."""
    held = enumerate(decision.likely_holdings, decision.seat + 1)
    return [(names[seat % SEATS], holdings) for seat, holdings in held if holdings]


def points_rows(decision: Decision) -> list[list[str]]:
    """The headings, then what the better and the chosen play earn in each unfinished trick."""
    tricks = decision.open_tricks
    return [["", *(trick_name(decision, at).removeprefix("the ") for at in tricks)]] + [
        [title, *(f"{choice.trick_points[at]:.1f}" for at in tricks)]
        for title, choice in (("better", decision.best), ("chosen", decision.chosen))
    ]


def choice_text(choice: Choice) -> str:
    what = choice.what
    text = partition_text(what) if isinstance(what, Partition) else cards_text(what)
    return text + (", declaring All-Indi" if choice.declares else "")


@html_of.register
def review_html(review: Review) -> Html:
    faults = sorted((each for each in review.decisions if each.is_fault), key=lambda d: -d.loss)
    shown = faults[:_MOST_FAULTS]
    return html.panel(
        html.heading("Review", f"under {review.rules.name}, {judged_text(review)}"),
        html.report(_players_report(review)),
        *map(html.note, deal_notes(review)),
        html.chart(review.plot, "The parts of each player's score"),
        *(_fault(each, review) for each in shown),
        html.note(
            f"{len(shown)} of {len(faults)} faults are shown; to_frame() has every decision."
        ),
        html.note(method_text(review)),
    )


def _fault(decision: Decision, review: Review) -> Html:
    names = review.names
    loss, name = _loss_text(decision), names[decision.seat]
    where = f"by {name}, deal {decision.deal}, {stage_text(decision)}: loses {loss}"
    title = html.heading(decision.grade.capitalize(), where)
    rows = [("chosen", _choice(decision.chosen)), ("better", _choice(decision.best))]
    if decision.trick is None:
        return html.tag("div", title, html.table(rows), html.note(decision.reason))
    head, *points = points_rows(decision)
    choices = [
        [row[0], shown, *row[1:]] for row, (_, shown) in zip(points, rows[::-1], strict=True)
    ]
    by_trick = html.table(choices, ["", "points in", *head[1:]], right=range(2, len(head) + 1))
    return html.tag("div", title, _position(decision, names), by_trick, html.note(decision.reason))


def _position(decision: Decision, names: Sequence[str]) -> Html:
    view = decision.view
    rows: list[Sequence[str]] = [*declared_rows(view, names)]
    for title, laid, outcome in tricks_so_far(view, names):
        groups = [html.joined([name, html.cards(group, small=True)], " ") for name, group in laid]
        rows.append((title, html.wrapping([*groups, outcome] if outcome else groups)))
    rows.append(("In hand", html.split(view.unplayed)))
    rows += [
        (f"{name} likely has", holdings_html(held, view.rules))
        for name, held in likely_groups(decision, names)
    ]
    return html.table(rows)


def _choice(choice: Choice) -> Html:
    groups = choice.what.groups if isinstance(choice.what, Partition) else (choice.what,)
    return html.joined([html.split(groups), " All-Indi" if choice.declares else ""])
