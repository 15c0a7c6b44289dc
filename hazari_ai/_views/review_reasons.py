"""Why the best choice beats the one that was made, in a sentence."""

from hazari_ai._advice.review_results import Choice, Decision
from hazari_ai._game.cards import Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View
from hazari_ai._views.words import cards_text, kind_text, partition_text

_SMALL_SLOTS = ("first", "second", "third")
_WORTH_NAMING = 1.0  # points
_UNEXPLAINED = " (Less sure: the assumed opponents would hardly have played as these did.)"


def choice_text(choice: Choice) -> str:
    what = choice.what
    text = partition_text(what) if isinstance(what, Partition) else cards_text(what)
    return text + ", declaring All-Indi" * choice.declares


def reason_for(decision: Decision) -> str:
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
        return _partition_reason(best, chosen)
    return _lay_reason(decision.view, best, chosen) + _UNEXPLAINED * (decision.explained < 0.5)


def _partition_reason(best: Choice, chosen: Choice) -> str:
    """The groups that gain the most, and what that costs in the others."""
    assert isinstance(best.what, Partition) and isinstance(chosen.what, Partition)
    rules, better, made = best.what.rules, best.what.groups, chosen.what.groups
    slots = [*_SMALL_SLOTS[: rules.small_groups], "big"]
    gains = [one - other for one, other in zip(best.group_points, chosen.group_points, strict=True)]
    by_gain = sorted(range(len(slots)), key=lambda at: -gains[at])
    named = [at for at in by_gain[:2] if gains[at] >= max(_WORTH_NAMING, max(gains) / 3)]
    parts = [
        f"the {slots[at]} group gains {gains[at]:.0f} ({kind_text(better[at], rules)} wins "
        f"{best.win_chances[at]:.0%}, {kind_text(made[at], rules)} {chosen.win_chances[at]:.0%})"
        for at in named
    ]
    if abs(rest := sum(gains) - sum(gains[at] for at in named)) >= _WORTH_NAMING:
        others = "the other groups" if named else "the groups"
        parts.append(f"{others} {'gain' if rest > 0 else 'give up'} {abs(rest):.0f}")
    causes = [("partner's tricks", rules.partnership), ("busts", rules.bust_penalty)]
    if (elsewhere := best.points - chosen.points - sum(gains)) >= _WORTH_NAMING:
        label = " and ".join(name for name, applies in causes if applies)
        parts.append(f"it gains {elsewhere:.0f} in {label}")
    text = "; ".join(parts) or "each group gains a little"
    return f"{text[0].upper()}{text[1:]}."


def _lay_reason(view: View, best: Choice, chosen: Choice) -> str:
    assert isinstance(best.what, Group) and isinstance(chosen.what, Group)
    (better_chance,), (chance,) = best.win_chances, chosen.win_chances
    made = f"the {kind_text(chosen.what, view.rules)} {cards_text(chosen.what)}"
    odds = f"takes this trick {better_chance:.0%} of the time, against {chance:.0%}"
    if best.what.is_big != chosen.what.is_big:
        plan = "calls the big trick now" if best.what.is_big else "keeps the big group for later"
        return f"It {plan}, and {odds}."
    if round(max(better_chance, chance), 2) == 0:
        return f"Neither is expected to take this trick, and it saves {made} for a later one."
    if round(better_chance, 2) > round(chance, 2):
        return f"It {odds}."
    if round(better_chance, 2) == round(chance, 2):
        return f"It takes this trick as often ({chance:.0%}), and saves {made} for a later one."
    return f"It saves {made} for a later trick, though it {odds}."
