"""Why a reviewed decision was not the best.

A reason leads with what the better choice earns, and names what it gives up only as the price.
"""

from collections.abc import Iterable

from hazari_ai._game.cards import Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._review.results import Decision
from hazari_ai._views import reason_of
from hazari_ai._views.wording import (
    cards_text,
    group_names,
    kind_text,
    listed,
    other_points_text,
)

_WORTH_NAMING = 1.0  # a reason leaves out gains of fewer points than this
_CLEARLY_LIKELIER = 0.02  # a smaller lead in the chance to take a trick explains nothing
_UNEXPLAINED = " (Less sure: the assumed opponents would hardly have played as these did.)"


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
