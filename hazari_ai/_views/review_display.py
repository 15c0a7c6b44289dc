"""A review, with the position and the reason for each fault, as text and as HTML.

A reason leads with what the better choice earns, and names what it gives up only as the price.
"""

import re
from collections.abc import Iterable, Sequence
from textwrap import wrap

from hazari_ai._base.statistics import Estimate
from hazari_ai._formats.deals import PartialDeal
from hazari_ai._game.cards import Group
from hazari_ai._game.deal import DealResult, seats_from
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._review.results import Choice, Decision, Opponent, PlayerReview, Review
from hazari_ai._views import html, html_of, lines_of, reason_of
from hazari_ai._views.html import Html
from hazari_ai._views.move_display import holdings_text
from hazari_ai._views.wording import (
    Grid,
    Report,
    aligned,
    cards_text,
    group_names,
    kind_text,
    listed,
    other_points_text,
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
_MOST_FAULTS = 10
_WORTH_NAMING = 1.0  # a reason leaves out gains of fewer points than this
_CLEARLY_LIKELIER = 0.02  # a smaller lead in the chance to take a trick explains nothing
_UNEXPLAINED = " (Less sure: the assumed opponents would hardly have played as these did.)"


@lines_of.register
def review_lines(review: Review) -> list[str]:
    lines = aligned([("Rules", rules_text(review.rules)), ("Judged", _judged_text(review))])
    for number, deal in enumerate(review.deals, 1):
        lines += ["", f"Deal {number}: {_outcome_text(deal, review.names)}"]
        lines += _leader_lines(review, number)
        lines += _deal_lines([each for each in review.decisions if each.deal == number], review)
    title = "Where the points came from:" if has_scores(review) else "Skill, in points:"
    return [*lines, "", title, *report_lines(_players_report(review)), _method_text(review)]


def has_scores(review: Review) -> bool:
    return any(isinstance(deal, DealResult) for deal in review.deals)


def _leader_lines(review: Review, number: int) -> list[str]:
    if number not in review.assumed_leaders:
        return []
    leader = review.names[review.deals[number - 1].leader or 0]
    return [f"Nobody is marked (leads), so {leader} is taken to lead."]


def _outcome_text(deal: DealResult | PartialDeal, names: Sequence[str]) -> str:
    if isinstance(deal, DealResult):
        return ", ".join(f"{name}: {score}" for name, score in zip(names, deal.scores, strict=True))
    if not any(deal.hands):
        return "thrown in and dealt again, so it is passed over"
    known = listed(name for name, hand in zip(names, deal.hands, strict=True) if hand)
    return f"typed in part, with the cards of {known}"


def _judged_text(review: Review) -> str:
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


def _method_text(review: Review) -> str:
    return (
        f"A loss with ±, its 95% interval, is from {review.samples:,} fresh deals, seed "
        f"{review.seed}. A loss within it is no mistake. A loss without ± is from listed deals."
    )


def _stage_text(decision: Decision) -> str:
    return "partition" if decision.trick is None else f"trick {decision.trick}"


def _loss_text(decision: Decision) -> str:
    if decision.grade == "best":
        return ""
    return (
        f"{decision.loss:.1f}"
        if decision.reading and decision.reading.exact
        else with_error(decision.gap)
    )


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
            _stage_text(each),
            each.grade.upper() if each.is_fault else each.grade,
            _loss_text(each),
            _choice_text(each.chosen),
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
        return aligned(
            [("For points:", _choice_text(decision.best)), ("Why not:", decision.reason)]
        )
    rows = [*_position_rows(decision, names), ("Better:", _choice_text(decision.best))]
    # An underscore keeps the cards of a group on one line while the reason is wrapped.
    wrapped = wrap(_BETWEEN_CARDS.sub("_", decision.reason), _REASON_WIDTH, break_on_hyphens=False)
    rows += _titled("Why:", [line.replace("_", " ") for line in wrapped])
    if decision.trick is not None:
        rows += _titled("Points:", [line[2:] for line in _points_grid(decision).lines()])
    return aligned(rows)


def _titled(title: str, lines: Sequence[str]) -> list[tuple[str, str]]:
    return [(title if at == 0 else "", line) for at, line in enumerate(lines)]


def _position_rows(decision: Decision, names: Sequence[str]) -> list[tuple[str, str]]:
    """What a player saw before a play, and what the laid groups gave away."""
    if decision.reading is None:
        return []
    view = decision.view

    def laid(leader: int, groups: Sequence[Group]) -> str:
        players = (names[seat] for seat in seats_from(leader))
        return " | ".join(f"{next(players)} {cards_text(group)}" for group in groups)

    rows = [("All-Indi:", listed(names[seat] for seat in view.declared))] if view.declared else []
    for number, trick in enumerate(view.tricks, 1):
        taken = f"{laid(trick.leader, trick.groups)}, taken by {names[trick.winner]}"
        rows.append((f"Trick {number}:", taken))
    on_table = laid(view.seat - len(view.table), view.table)
    rows.append(("Table:", on_table or f"{names[view.seat]} to lead"))
    rows.append(("In hand:", " | ".join(map(cards_text, view.unplayed))))
    likely = zip(seats_from(view.seat + 1), decision.reading.likely_holdings, strict=False)
    read = [f"{names[seat]} has {holdings_text(held, view.rules)}" for seat, held in likely if held]
    return rows + _titled("Likely:", read)


def _points_grid(decision: Decision) -> Grid:
    """What the better and the chosen play earn in each unfinished trick."""
    tricks = decision.open_tricks
    head = ["", *(trick_name(decision, at).removeprefix("the ") for at in tricks)]
    choices = {"better": decision.best.trick_points, "chosen": decision.chosen.trick_points}
    rows = [[title, *(f"{points[at]:.1f}" for at in tricks)] for title, points in choices.items()]
    return Grid.of_figures(head, rows)


def _choice_text(choice: Choice) -> str:
    what = choice.what
    text = partition_text(what) if isinstance(what, Partition) else cards_text(what)
    return text + (", declaring All-Indi" if choice.declares else "")


@html_of.register
def review_html(review: Review) -> Html:
    faults = sorted((each for each in review.decisions if each.is_fault), key=lambda d: -d.loss)
    shown, notes = faults[:_MOST_FAULTS], []
    for number, deal in enumerate(review.deals, 1):
        notes += [f"Deal {number}: {line}" for line in _leader_lines(review, number)]
        if isinstance(deal, PartialDeal) and not any(deal.hands):
            notes.append(f"Deal {number}: {_outcome_text(deal, review.names)}.")
    return html.panel(
        html.heading("Review", f"under {review.rules.name}, {_judged_text(review)}"),
        html.report(_players_report(review)),
        *map(html.note, notes),
        html.chart(review.plot, "The parts of each player's score"),
        *(_fault_html(each, review.names) for each in shown),
        html.note(
            f"{len(shown)} of {len(faults)} faults are shown; to_frame() has every decision."
        ),
        html.note(_method_text(review)),
    )


def _fault_html(decision: Decision, names: Sequence[str]) -> Html:
    who = f"by {names[decision.seat]}, deal {decision.deal}, {_stage_text(decision)}"
    title = html.heading(decision.grade.capitalize(), f"{who}: loses {_loss_text(decision)}")
    choices = [("Chosen:", _choice_text(decision.chosen)), ("Better:", _choice_text(decision.best))]
    table = html.with_cards(html.table([*_position_rows(decision, names), *choices]))
    points = [] if decision.trick is None else [_points_grid(decision)]
    return html.tag("div", title, table, html.report([*points, decision.reason]))


@reason_of.register
def decision_reason(decision: Decision) -> str:
    best, chosen = decision.best, decision.chosen
    if decision.grade in ("best", "good"):
        return ""
    if decision.grade == "match play":
        return "It would score more points, but be less likely to win the match."
    if best.declares:
        return f"Declaring scores {best.points:.0f}, and playing on only {chosen.points:.0f}."
    if chosen.declares:
        return f"Playing on scores {best.points:.0f}, and declaring only {chosen.points:.0f}."
    if isinstance(best.what, Partition):
        return _partition_reason(decision)
    doubt = _UNEXPLAINED if decision.reading and decision.reading.is_unexplained else ""
    return f"{_plan_text(decision)} {_trade_text(decision)}{doubt}"


def _named(group: Group, rules: Rules) -> str:
    return f"the {kind_text(group, rules)} {cards_text(group)}"


def _partition_reason(decision: Decision) -> str:
    """The groups that gain the most, and what that costs in the others."""
    gains, is_alike, rules = decision.gains, decision.alike_groups, decision.view.rules
    names, least = group_names(rules), max(_WORTH_NAMING, max(gains) / 3)
    by_gain = sorted(range(len(gains)), key=lambda at: -gains[at])
    named = [at for at in by_gain if gains[at] >= least and not is_alike[at]]
    sentences = [_group_gain_text(decision, at) for at in named]
    parts = [(f"the {names[at]} group", gains[at]) for at in by_gain if at not in named]
    parts.append((other_points_text(rules), decision.other_gain))
    if more := _amounts(parts, 1):
        sentences.append(f"It also gains {more}." if named else f"It gains {more}.")
    sentences = sentences or ["Each group gains a little."]
    if price := _amounts(parts, -1):
        sentences.append(f"That is worth giving up {price}.")
    moved = [at for at, gain in enumerate(gains) if is_alike[at] and abs(gain) >= _WORTH_NAMING]
    return " ".join([*sentences, _alike_text(decision, moved)] if moved else sentences)


def _groups_named(decision: Decision, at: int) -> tuple[str, str]:
    """The better partition's group in a slot, and the chosen one's."""
    best, chosen = decision.best.what, decision.chosen.what
    assert isinstance(best, Partition) and isinstance(chosen, Partition)
    return _named(best.groups[at], best.rules), _named(chosen.groups[at], best.rules)


def _group_gain_text(decision: Decision, at: int) -> str:
    better, made = _groups_named(decision, at)
    gain = f"The {group_names(decision.view.rules)[at]} group gains {decision.gains[at]:.0f}"
    chance, old_chance = decision.best.win_chances[at], decision.chosen.win_chances[at]
    if round(chance, 2) > round(old_chance, 2):
        return f"{gain}: {better} wins {chance:.0%} of the time, and {made} {old_chance:.0%}."
    return f"{gain}: {better} wins richer tricks than {made}."


def _alike_text(decision: Decision, slots: list[int]) -> str:
    """Why groups that are as strong in both partitions do not earn the same."""
    rules, is_one = decision.view.rules, len(slots) == 1
    which = listed(group_names(rules)[at] for at in slots)
    same = f"The {which} {'group is' if is_one else 'groups are'} as strong as before"
    # Such a group meets the same three groups whatever else is laid.
    if rules.order == "descending" or slots == [rules.small_groups]:
        return f"{same}, but ties fall differently when the lead does."
    changed = [at for at, is_alike in enumerate(decision.alike_groups) if not is_alike]
    cause = "with {} in place of {}".format(*_groups_named(decision, changed[0]))
    return f"{same}, but {cause} {'it is' if is_one else 'they are'} often laid in other tricks."


def _amounts(parts: Iterable[tuple[str, float]], sign: int, more: str = "") -> str:
    """The gains, or with a sign of -1 the losses, the largest first."""
    sizes = sorted(((sign * gain, name) for name, gain in parts), key=lambda each: -each[0])
    return listed(f"{size:.0f}{more} in {name}" for size, name in sizes if size >= _WORTH_NAMING)


def trick_name(decision: Decision, at: int) -> str:
    """A trick that is not yet finished, by its index in `trick_points`."""
    big, better, made = decision.view.rules.small_groups, decision.best.what, decision.chosen.what
    assert isinstance(better, Group) and isinstance(made, Group)
    if at == big:
        return "the big trick"
    if at == decision.open_tricks[0] and not (better.is_big or made.is_big):
        return "this trick"
    return f"the {'last' if at == big - 1 else ('first', 'second')[at]} small trick"


def _plan_text(decision: Decision) -> str:
    """What the better play does that the chosen one does not."""
    best, chosen, view = decision.best, decision.chosen, decision.view
    assert isinstance(best.what, Group) and isinstance(chosen.what, Group)
    (chance,), (old_chance,) = best.win_chances, chosen.win_chances
    made, gains_now = _named(chosen.what, view.rules), decision.gains[decision.open_tricks[0]]
    if best.what.is_big and chance < 0.5:
        return "It calls the big trick now, to pass the lead and lay the small groups after others."
    if best.what.is_big:
        return "It calls the big trick now, before any more small groups are shown."
    if chosen.what.is_big:
        return "It uses the lead for a small trick, and keeps the big group for later."
    if gains_now >= _WORTH_NAMING and chance >= old_chance + _CLEARLY_LIKELIER:
        return f"It takes this trick {chance:.0%} of the time, against {old_chance:.0%}."
    if view.legal.index(chosen.what) < view.legal.index(best.what):
        return f"It saves {made} for a later trick."
    if chosen.what.points > best.what.points and gains_now < _WORTH_NAMING:
        return f"It saves {made}, whose cards carry more points, for a later trick."
    return f"It spends the stronger group now, and leaves {made} for later."


def _trade_text(decision: Decision) -> str:
    """Where the better play earns its points, and what it pays for them."""
    view = decision.view
    parts = [(trick_name(decision, at), decision.gains[at]) for at in decision.open_tricks]
    others = [("busts", view.rules.bust_penalty), ("tricks that go to nobody", view.declared)]
    parts.append((listed(name for name, applies in others if applies), decision.other_gain))
    earned = _amounts(parts, 1, " more") or "a little more in each trick"
    price = _amounts(parts, -1)
    return f"That earns {earned}" + (f", at a cost of {price}." if price else ".")
