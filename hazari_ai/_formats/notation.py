"""Hands, groups and partitions from what a user gives: text, a sequence, or the value itself."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice

from hazari_ai._base.checks import plain, quoted
from hazari_ai._base.errors import CardError, PartitionError
from hazari_ai._formats.spellings import card_in_object, read_any_cards
from hazari_ai._game.cards import (
    BIG,
    MAX_TEXT,
    SMALL,
    Card,
    Cards,
    Group,
    Hand,
    check_different,
    words_of,
)
from hazari_ai._game.partition import Partition, check_valid
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View

CardsLike = str | Iterable[Card | str]
PartitionLike = str | Iterable[CardsLike]

_MAX_ITEMS = 200
_BAR = re.compile(r"[|/]")
# With no bars, these divide a partition if they give the right number of groups.
_OTHER_DIVIDERS = (r"[\])}]", r"[\r\n]", r"\t", ";", ",")


def parse_cards(value: CardsLike) -> list[Card]:
    """Any number of different cards, in the order given."""
    cards = read_any_cards(_as_text(value))
    check_different(cards)
    return cards


def parse_hand(value: CardsLike | Partition, rules: Rules) -> Hand:
    cards = parse_cards(value.hand if isinstance(value, Partition) else value)
    if len(cards) != rules.cards:
        hint = " (for the ten-card game, add ten-card to the rules)" if len(cards) == 10 else ""
        raise CardError(f"the hand has {_counted(cards)}; expected {rules.cards}{hint}")
    _check_in_deck(cards, rules)
    return Hand(cards)


def hand_and_rules(view: View) -> tuple[Hand, Rules]:
    """A view's own, checked. Strategies come here every deal, so a sound view passes quickly."""
    rules = view.rules if isinstance(view.rules, Rules) else Rules.parse(view.rules)
    hand = view.hand if isinstance(view.hand, Hand) else Hand(view.hand)
    is_sound = len(hand) == rules.cards and hand[-1] < len(rules.deck)
    return (hand if is_sound else parse_hand(hand, rules)), rules


def parse_group(value: CardsLike, rules: Rules) -> Group:
    cards = parse_cards(value)
    if len(cards) not in (SMALL, BIG):
        name = f"the group {Cards(cards)}" if cards else "the group"
        raise CardError(f"{name} has {_counted(cards)}; expected {SMALL} or {BIG}")
    _check_in_deck(cards, rules)
    return Group(cards)


def parse_partition(value: PartitionLike, rules: Rules) -> Partition:
    """A partition that the rules allow, from its groups in any order."""
    groups = _ready_groups(value) or [read_any_cards(text) for text in _group_texts(value, rules)]
    cards = [card for group in groups for card in group]
    check_different(cards)
    _check_shape(groups, rules)
    _check_in_deck(cards, rules)
    return check_valid(Partition.of(groups, rules))


def _ready_groups(value: object) -> list[list[Card]]:
    """The groups, if they already hold `Card`s, as most strategies' answers do; or else none."""
    groups = value.groups if isinstance(value, Partition) else value
    if not isinstance(groups, list | tuple) or not 1 < len(groups) <= BIG:
        return []
    if not all(isinstance(group, list | tuple) and 0 < len(group) <= BIG for group in groups):
        return []
    are_cards = {type(card) for group in groups for card in group} == {Card}
    return [list(group) for group in groups] if are_cards else []


def _items(value: object) -> list[object]:
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray | Mapping):
        items = list(islice(value, _MAX_ITEMS + 1))
        if len(items) > _MAX_ITEMS:
            raise CardError(f"more than {_MAX_ITEMS} items is too many for cards")
        return items
    raise CardError(f"expected cards as text or a list, such as 'AS KH 10D', not {quoted(value)}")


def _as_text(value: object) -> str:
    if isinstance(value, str | Card):
        return str(value)
    return " ".join(map(_card_text, _items(value)))


def _card_text(item: object) -> str:
    if isinstance(item, str | Card):
        return str(item)
    if isinstance(item, Mapping) and (parts := card_in_object(item)):
        return " ".join(map(str, parts))
    why = ", since programs number cards differently" if hasattr(item, "__index__") else ""
    raise CardError(f"unknown card {quoted(item)}; expected text such as 'AS' or '10H'{why}")


def _group_texts(value: object, rules: Rules) -> list[str]:
    if not isinstance(value, str):
        texts = [_as_text(item) for item in _items(value)]
        if len(texts) > 1 and not any(_BAR.search(text) for text in texts):
            return texts
        value = " ".join(texts)
    return group_texts(value, [rules.small_groups + 1])


def group_texts(text: str, counts: Container[int], spaces: Sequence[str] = ()) -> list[str]:
    """The text of each group. Without bars, a divider must give one of these counts of groups."""
    if len(text) > MAX_TEXT:
        return [text]  # It is refused as too long when it is read.
    text = plain(text)
    if not _BAR.search(text):
        for divider in (*_OTHER_DIVIDERS, *spaces):
            pieces = list(filter(words_of, re.split(divider, text)))
            if len(pieces) in counts:
                return pieces
    return list(filter(words_of, _BAR.split(text)))


def _check_shape(groups: list[list[Card]], rules: Rules) -> None:
    sizes = [len(group) for group in groups]
    if sorted(sizes) == [SMALL] * rules.small_groups + [BIG]:
        return
    expected = f"expected {rules.small_groups} groups of {SMALL} cards and one of {BIG}"
    if len(groups) < 2 or set(sizes) == {1}:
        cards = [card for group in groups for card in group]
        raise PartitionError(
            f"the partition has {_counted(cards)} and no groups; {expected}, with | between them"
        )
    for group in groups:
        if len(group) not in (SMALL, BIG):
            raise PartitionError(f"the group {Cards(group)} has {_counted(group)}; {expected}")
    found = ", ".join(map(str, sizes))
    raise PartitionError(f"the partition has groups of {found} cards; {expected}")


def _check_in_deck(cards: Sequence[Card], rules: Rules) -> None:
    deck_size = len(rules.deck)
    for card in cards:
        if card >= deck_size:
            raise CardError(f"{card} is not in the ten-card deck; expected ranks from 5 to A")


def _counted(cards: Sequence[Card]) -> str:
    return "1 card" if len(cards) == 1 else f"{len(cards)} cards"


def partition_fields(partition: Partition, strategy: str, declares: bool) -> dict[str, object]:
    """A strategy's partition as the JSON of `hazari arrange`."""
    return {
        "hand": list(map(str, partition.hand)),
        "strategy": strategy,
        "groups": [list(map(str, group)) for group in partition],
        "partition": str(partition),
        "categories": list(partition.categories),
        "declares": declares,
    }
