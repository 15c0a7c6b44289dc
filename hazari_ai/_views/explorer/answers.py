"""Advice as the page gets it. Every figure is worded here, so the page knows no rule."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hazari_ai._advice.results import Advice, ScoredPartition
from hazari_ai._game.cards import SUIT_SYMBOLS, Card, Group
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import best_three, rank_group
from hazari_ai._game.rules import Rules
from hazari_ai._review.results import grade_of
from hazari_ai._views.advice_display import (
    is_traditional,
    near_runners_up,
    standing_cells,
)
from hazari_ai._views.phrases import Words
from hazari_ai._views.phrases.why import why_text
from hazari_ai._views.wording import cards_text, with_error


def advice_answer(advice: Advice, words: Words) -> dict[str, Any]:
    return {
        "cards": list(map(str, advice.hand)),
        "ranked": [
            {
                "groups": _groups(scored.partition.groups, advice.rules, words, scored),
                "worth": _worth(scored, words),
                "loss": _standing("standing", scored, words) if rank else words.say("grade.best"),
            }
            for rank, scored in enumerate([advice.ranked[0], *near_runners_up(advice)])
        ],
        "why": why_text(advice.why, words),
        "notes": list(_notes(advice, words)),
    }


def split_answer(groups: Sequence[Group], advice: Advice, words: Words) -> dict[str, Any]:
    """`advice` has these groups as its given partition."""
    yours, is_best = advice.partitions[0], advice.given == advice.best
    return {
        "groups": _groups(groups, advice.rules, words, yours),
        "worth": _worth(yours, words),
        "verdict": words.say("verdict.best") if is_best else _standing("verdict", yours, words),
        "grade": "behind" if yours.is_clearly_behind else "good",
        "mark": "best" if is_best else grade_of(yours.behind, yours.is_clearly_behind),
        "behind": yours.behind,
        "why": why_text(advice.why, words) if yours.is_clearly_behind else None,
    }


def forbidden_answer(groups: Sequence[Group], rules: Rules, words: Words) -> dict[str, Any]:
    split = Partition.of(groups, rules)
    three, weakest = Group(best_three(split.big, rules)), split.small[-1]
    named = {"three": _named(three, rules, words), "small": _named(weakest, rules, words)}
    return {
        "groups": _groups(groups, rules, words),
        "worth": words.say("forbidden"),
        "verdict": words.say("forbidden.why", **named),
        "grade": "forbidden",
    }


def _groups(
    groups: Sequence[Group], rules: Rules, words: Words, scored: ScoredPartition | None = None
) -> list[dict[str, Any]]:
    chances = dict(zip(scored.partition, scored.win_chances, strict=True)) if scored else {}
    order = Partition.of(groups, rules).groups
    return [
        {
            "cards": list(map(str, each)),
            "kind": " · ".join([*_trick(each, order, rules, words), _kind(each, rules, words)]),
            "wins": chances.get(each),
        }
        for each in groups
    ]


def _trick(group: Group, order: Sequence[Group], rules: Rules, words: Words) -> list[str]:
    """The trick in which a group is laid, where the rules fix that."""
    number = words.figure(str(order.index(group) + 1))
    return [words.say("trick", number=number)] if rules.order == "descending" else []


def _kind(group: Group, rules: Rules, words: Words) -> str:
    return words.say(f"kind.{rank_group(group, rules).kind}")


def _cards(cards: Iterable[Card]) -> str:
    """With the selector that keeps a phone from drawing the suits as emoji."""
    return re.sub(f"[{SUIT_SYMBOLS}]", "\\g<0>\ufe0e", cards_text(cards))


def _named(group: Group, rules: Rules, words: Words) -> str:
    unbroken = _cards(group).replace(" ", "\xa0")
    key = "named.big" if group.is_big else "named.small"
    return words.say(key, kind=_kind(group, rules, words), cards=unbroken)


def _worth(scored: ScoredPartition, words: Words) -> str:
    key = "worth.side" if scored.partition.rules.partnership else "worth"
    return words.say(key, points=words.figure(with_error(scored.worth)))


def _standing(form: str, scored: ScoredPartition, words: Words) -> str:
    word, amount = standing_cells(scored)
    return words.say(f"{form}.{word}", points=words.figure(amount.removeprefix("within ")))


def _notes(advice: Advice, words: Words) -> Iterator[str]:
    if advice.all_indi is not None:
        split = " | ".join(map(_cards, advice.all_indi.partition))
        yield words.say("note.all-indi", worth=_worth(advice.all_indi, words), split=split)
    if advice.rules.order == "free" and not is_traditional(advice.best):
        yield words.say("note.not-traditional")
    if "mixed" in advice.against:
        yield words.say("note.mixed")
    if advice.quick_trained:
        yield words.say("note.quick-trained")
    counts = {"valid": advice.valid, "deals": advice.samples, "seed": advice.seed}
    yield words.say("note.method", **{key: words.figure(f"{n:,}") for key, n in counts.items()})
