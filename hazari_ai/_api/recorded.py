"""What the names in a match record say about its table.

A record is data from anywhere, so its names alone never make us load code or open a file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from hazari_ai._api.registry import (
    ARRANGERS,
    LEVELS,
    PLAYERS,
    STRATEGY_NAMES,
    Entry,
    check_names,
)
from hazari_ai._base.errors import HazariError
from hazari_ai._formats.records import MatchRecord
from hazari_ai._formats.strategy_text import RoleSpec, split_strategy
from hazari_ai._review.results import Opponent

PERSON = "mixed"  # People differ, so each is taken for a blend of styles.

# A sweep labels its strategy with the value that it tries, as in `greedy (target=500)`.
_SWEPT_VALUE = re.compile(r" \([\w-]+=[^()]*\)$")


def recorded_opponent(record: MatchRecord, seat: int) -> Opponent:
    """The seat's own bot if that is quick and built in, and else a strategy in its place."""
    name = record.players[seat]
    text = _SWEPT_VALUE.sub("", name)
    # `hazari play` keeps names as they were typed. In the arena, `Greedy` is a user's class.
    may_be_ours = text.islower() if record.person is None else seat != record.person
    if may_be_ours and _is_quick_and_built_in(text):
        return Opponent(seat, name, text, "record")
    return Opponent(seat, name, PERSON if seat == record.person else "equilibrium", "stand-in")


def names_code(text: str) -> bool:
    return ":" in text


def names_a_file(text: str) -> bool:
    """Whether making this strategy would read a user's class, a model or a profile."""
    return names_code(text) or any(
        role.name == "profile" or "model" in role.options for role, _ in roles_in(text)
    )


def profiles_named(text: str) -> list[str]:
    """The files of the profiles that making this strategy would read."""
    return [role.options["file"] for role, _ in roles_in(text) if role.name == "profile"]


def _is_quick_and_built_in(text: str) -> bool:
    try:
        if "," in text or names_a_file(text):
            return False
        check_names(text)
    except HazariError:
        return False
    entries = (known.get(LEVELS.get(role.name, role.name)) for role, known in roles_in(text))
    return not any(entry.simulates for entry in entries if entry)


def roles_in(text: str) -> Iterator[tuple[RoleSpec, Mapping[str, Entry]]]:
    """Every role that a text names, however deep, with the list that it should be on."""
    for role, known in zip(split_strategy(text, STRATEGY_NAMES), (ARRANGERS, PLAYERS), strict=True):
        if role is None:
            continue
        yield role, known
        for option, value in role.options.items():
            if role.name == "mix" or option == "against":
                yield from roles_in(option if role.name == "mix" else value)
