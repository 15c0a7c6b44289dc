"""Reading what the explorer's page asks, from a notebook or over HTTP.

The page sends names from menus, and a name is only ever looked up. So nothing from a browser is
read as a file of rules or imported as a strategy.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from hazari_ai._advice.adviser import UNKNOWN_TABLE
from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import CardError, OptionError, PartitionError
from hazari_ai._formats.notation import parse_cards, parse_group, parse_hand, parse_partition
from hazari_ai._formats.requests import check_types
from hazari_ai._game.cards import Group, Hand
from hazari_ai._game.rules import PRESETS, VARIANTS, Rules, check_seat
from hazari_ai._learning.results import Profile
from hazari_ai._strategies.registry import QUICK_ARRANGERS
from hazari_ai._views.phrases import LANGUAGES, Words

# The others change only the match, which the explorer does not look at.
OFFERED_VARIANTS = ("partnership", "troy-bonus", "top-bonus", "bust", "all-indi", "ten-card")
# A strategy that simulates is too slow to click through.
_QUICK_OPPONENTS = (UNKNOWN_TABLE, *QUICK_ARRANGERS)
_HAND_SIZES = {10, 13}


@dataclass(frozen=True)
class Table:
    """What the menus are set to."""

    rules: Rules
    against: str  # a name on the menu
    seat: int | None


@dataclass(frozen=True)
class Menus:
    """By name: the presets and quick built-in strategies, and any others that their owner gave."""

    rules: Mapping[str, Rules]
    against: Mapping[str, Any]

    @classmethod
    def of(cls, rules: Iterable[Rules], against: Mapping[str, object]) -> Menus:
        built_in: dict[str, object] = {name: name for name in _QUICK_OPPONENTS}
        return cls(PRESETS | {each.name: each for each in rules}, built_in | dict(against))

    def for_page(self) -> dict[str, Any]:
        profiles = {name: each for name, each in self.against.items() if isinstance(each, Profile)}
        return {
            "rules": [{"name": name, "cards": each.cards} for name, each in self.rules.items()],
            "variants": list(OFFERED_VARIANTS),
            "against": list(self.against),
            "rules_of": {
                n: p.rules.name for n, p in profiles.items() if p.rules.name in self.rules
            },
        }

    def read(self, asked: Mapping[str, Any]) -> Table:
        check_types(asked)
        rules = self.rules[_one_of(self.rules, asked.get("rules"), "rules")]
        for name in asked.get("variants") or []:
            rules = Rules.parse(rules, **VARIANTS[_one_of(OFFERED_VARIANTS, name, "variant")])
        against = _one_of(self.against, asked.get("against"), "opponent")
        return Table(rules, against, check_seat(asked.get("seat")))


def read_words(asked: Mapping[str, Any]) -> Words:
    return Words(_one_of(LANGUAGES, asked.get("language", "en"), "language"))


def read_hand(asked: Mapping[str, Any], rules: Rules) -> Hand | None:
    """None while cards are being picked. The page keeps cards that the ten-card deck lacks."""
    cards = [card for card in parse_cards(asked.get("cards") or []) if card in rules.deck]
    return Hand(cards) if len(cards) == rules.cards else None


def read_groups(asked: Mapping[str, Any], hand: Hand) -> list[Group]:
    """The person's own groups as they lie on the page, or none if no card has been moved."""
    groups = [parse_group(group, Rules()) for group in asked.get("groups") or []]
    cards = sorted(card for group in groups for card in group)
    if not groups or len(cards) in _HAND_SIZES - {len(hand)}:  # kept for the other deck
        return []
    if cards != list(hand):
        raise OptionError("the groups must hold the cards of the hand")
    return groups


def read_held(given: Any, rules: Rules) -> tuple[dict[str, Any], bool]:
    """A hand or a split as a question's `cards` and `groups`, and whether bars were passed over."""
    given = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else given
    try:
        # A forbidden split is kept as it is, so that the page can say what is wrong with it.
        split = parse_partition(given, replace(rules, big_weakest=False))
    except (CardError, PartitionError):
        has_bars = isinstance(given, str) and bool({"|", "/"} & set(given))
        return {"cards": list(map(str, parse_hand(given, rules))), "groups": None}, has_bars
    groups = [list(map(str, group)) for group in split]
    return {"cards": list(map(str, split.hand)), "groups": groups}, False


def _one_of(names: Collection[str], name: object, what: str) -> str:
    if not isinstance(name, str) or name not in names:
        raise OptionError(f"{quoted(name)} is not on the {what} menu")
    return name
