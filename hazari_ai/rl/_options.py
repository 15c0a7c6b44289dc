"""The options of an environment, and those of its `reset`, read and checked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hazari_ai._base.checks import check_range, nearest_name, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._formats.notation import parse_hand
from hazari_ai._game.cards import DECK, SEATS, Hand, check_different
from hazari_ai._game.rules import Rules, RulesLike

RESET_OPTIONS = ("hands", "leader")


@dataclass(frozen=True)
class Task:
    """What is played, and for what reward."""

    rules: Rules
    is_match: bool
    rewards_win: bool


@dataclass(frozen=True)
class FirstDeal:
    """What was chosen of an episode's first deal. Whatever is None is left to chance."""

    hands: tuple[Hand | None, ...] = (None,) * SEATS
    leader: int | None = None


def read_task(rules: RulesLike, episode: str, reward: str, render_mode: str | None) -> Task:
    for name, value, known in (
        ("episode", episode, ("deal", "match")),
        ("reward", reward, ("points", "win")),
        ("render_mode", render_mode, (None, "ansi")),
    ):
        if value not in known:
            raise OptionError(f"{name} is {known[0]!r} or {known[1]!r}, not {quoted(value)}")
    if reward == "win" and episode == "deal":
        raise OptionError("only a match has a winner, so reward='win' needs episode='match'")
    return Task(Rules.parse(rules), episode == "match", reward == "win")


def read_first_deal(
    options: object, rules: Rules, known: Sequence[str] = RESET_OPTIONS
) -> FirstDeal:
    if options is None:
        return FirstDeal()
    if not isinstance(options, Mapping):
        raise OptionError(f"the options of reset are a dict, not {quoted(options)}")
    for name in options:
        if name not in known:
            hint = nearest_name(str(name), known)
            raise OptionError(f"reset has no option {quoted(name)}; {hint}")
    hands, leader = options.get("hands"), options.get("leader")
    return FirstDeal(
        _read_hands([] if hands is None else hands, rules),
        None if leader is None else check_range("leader", leader, 0, SEATS - 1),
    )


def _read_hands(given: Any, rules: Rules) -> tuple[Hand | None, ...]:
    given = given.tolist() if isinstance(given, np.ndarray) else given
    listed = [given] if isinstance(given, str | Hand) else given
    if not isinstance(listed, list | tuple) or len(listed) > SEATS:
        raise OptionError(f"hands is a list of up to four, from seat 0, not {quoted(given)}")
    hands = [None if each is None else parse_hand(_as_cards(each), rules) for each in listed]
    check_different([card for hand in hands for card in hand or ()])
    return (*hands, *[None] * (SEATS - len(hands)))


def _as_cards(hand: Any) -> Any:
    """A hand may be a list of card numbers, as the actions have them."""
    hand = hand.tolist() if isinstance(hand, np.ndarray) else hand
    if not isinstance(hand, list | tuple):
        return hand
    return [
        DECK[check_range("a card", each, 0, len(DECK) - 1)] if hasattr(each, "__index__") else each
        for each in hand
    ]
