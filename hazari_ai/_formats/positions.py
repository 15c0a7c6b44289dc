"""A deal under way as people and apps give it: a whole position, or the move typed at a turn."""

import json
import re
from collections.abc import Sequence
from typing import Any

from hazari_ai._base.checks import check_range, quoted
from hazari_ai._base.errors import CardError, IllegalMoveError, OptionError
from hazari_ai._formats.notation import (
    PartitionLike,
    group_texts,
    parse_cards,
    parse_group,
    parse_partition,
)
from hazari_ai._formats.requests import POSITION, read_fields
from hazari_ai._game.cards import BIG, SEATS, SMALL, Card, Cards, Group
from hazari_ai._game.deal import Deal
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import category, strength
from hazari_ai._game.rules import Rules, check_seat
from hazari_ai._game.view import View, view_during


def read_position_json(text: str) -> dict[str, Any]:
    """A position's fields, as the arguments of `move`. Those that are null are left out."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise OptionError(f"the position is not valid JSON: {error}") from error
    given = read_fields(fields, POSITION, "the position")
    if (rules := given.get("rules")) is not None:
        given["rules"] = Rules.from_dict(rules) if isinstance(rules, dict) else Rules.parse(rules)
    return given


def view_after(
    partition: Partition, laid: Sequence[Group], place: int | None, declared: Sequence[int] = ()
) -> View:
    """The view of the partition's player, in seat 0, whose turn it must be.

    The player's place in the first trick follows from the groups laid, so it need not be given.
    `declared` has the places of those who declared All-Indi.
    """
    _check_laid_once(partition, laid)
    if place is None:
        own = [turn for turn, group in enumerate(laid[:SEATS]) if group in partition.groups]
        if not own and len(laid) >= SEATS:
            raise IllegalMoveError("none of the first four groups laid is one of yours")
        place = own[0] + 1 if own else len(laid) + 1
    deal = Deal([partition], (1 - place) % SEATS, partition.rules)
    deal.declared += [(deal.leader + each - 1) % SEATS for each in declared]
    if 0 in deal.declared and not partition.is_all_indi:
        raise IllegalMoveError("you cannot have declared All-Indi, as your groups are not all indi")
    for number, group in enumerate(laid, 1):
        if fault := _fault_in(group, deal):
            raise IllegalMoveError(f"group {number} laid, {group}, {fault}")
        if deal.turn == 0:
            deal.lay(group)
        else:
            deal.put_on_table(group)
    if not deal.unplayed[0]:
        raise IllegalMoveError("you have laid all your groups, so there is no move to make")
    if waiting := -deal.turn % SEATS:
        raise IllegalMoveError(f"it is not your turn: {waiting} more must be laid before you")
    return view_during(deal, View(deal.rules, partition.hand, 0, deal.leader))


def _check_laid_once(partition: Partition, laid: Sequence[Group]) -> None:
    seen = set(partition.hand)
    for group in laid:
        if group not in partition.groups:
            if again := seen & set(group):
                raise IllegalMoveError(
                    f"{min(again)} in {group} is in your hand or was laid before"
                )
            seen |= set(group)


def _fault_in(group: Group, deal: Deal) -> str | None:
    """Why a group cannot be the next one laid, in a deal of which only seat 0's cards are known."""
    rules, seat, is_descending = deal.rules, deal.turn, deal.rules.order == "descending"
    if (seat == 0) != (group in deal.partitions[0].groups):
        whose = "yours" if seat == 0 else "another player's"
        return f"should be {whose}: each trick's winner leads the next"
    if deal.table and len(group) != len(deal.table[0]):
        return "is not of the size that was led"
    alike = sum(len(trick.groups[0]) == len(group) for trick in deal.tricks)
    if alike == (1 if group.is_big else rules.small_groups):
        return "starts a trick too many of its size"
    is_early = is_descending and group.is_big and len(deal.tricks) < rules.small_groups
    if is_early or (seat == 0 and group not in deal.legal()):
        return "cannot be laid then under these rules"
    if seat in deal.declared and category(group, rules) != "indi":
        return "is no indi, but its player declared All-Indi"
    if is_descending and deal.tricks and not group.is_big:
        before = deal.tricks[-1].laid_by(seat)
        if strength(group, rules) > strength(before, rules):
            return f"beats the earlier {before}: the strongest go first"
    return None


def read_position(
    partition: PartitionLike, laid: object, rules: Rules, seat: object, declared: object
) -> View:
    own = parse_partition(partition, rules)
    if not isinstance(declared, list | tuple) or (declared and not rules.all_indi):
        raise OptionError("declared is a list of places from 1 to 4, under rules with all_indi")
    places = [check_range("a place that declared", each, 1, SEATS) for each in declared]
    return view_after(own, _read_laid(laid, rules), check_seat(seat), places)


def read_deal(
    partitions: Sequence[PartitionLike],
    rules: Rules,
    leader: int = 0,
    declare: Sequence[int] = (),
    laid: object = (),
) -> Deal:
    """A deal of which every partition is known, played as far as `laid` goes."""
    leader = check_range("leader", leader, 0, SEATS - 1)
    if isinstance(partitions, str) or len(partitions) != SEATS:
        raise OptionError("a deal needs a list of four partitions")
    parsed = [parse_partition(each, rules) for each in partitions]
    cards = [card for partition in parsed for card in partition.hand]
    if repeated := [card for card in cards if cards.count(card) > 1]:
        raise CardError(f"{repeated[0]} is in two of the partitions")
    seats = [check_range("a seat that declares", seat, 0, SEATS - 1) for seat in declare]
    return Deal(parsed, leader, rules, seats, _read_laid(laid, rules))


def _read_laid(laid: object, rules: Rules) -> list[Group]:
    if isinstance(laid, str):
        laid = [text for text in re.split(r"[|/\n]", laid) if text.strip()]
    if not isinstance(laid, Sequence) or len(laid) > SEATS * (rules.small_groups + 1):
        raise OptionError(f"laid must be the groups of one deal, in order, not {quoted(laid)}")
    return [parse_group(group, rules) for group in laid]


def read_partition(text: str, view: View) -> Partition:
    """The groups, of which the last may be left out. Without dividers, cards go three by three."""
    cards = parse_cards(text)
    if not_held := [card for card in cards if card not in view.hand]:
        raise CardError(f"{not_held[0]} is not in your hand")
    rest = Cards(card for card in view.hand if card not in cards)
    if len(rest) not in (0, SMALL, BIG):
        raise CardError(f"you have not placed {rest}; only one whole group may be left out")
    small = view.rules.small_groups
    texts = group_texts(text, (small, small + 1), spaces=(r"\s\s+", r"\s"))
    groups = list(map(parse_cards, texts)) if len(texts) > 1 else _three_by_three(cards, view.rules)
    return parse_partition([*groups, rest] if rest else groups, view.rules)


def _three_by_three(cards: list[Card], rules: Rules) -> list[list[Card]]:
    in_small = SMALL * rules.small_groups
    if len(cards) not in (in_small, rules.cards):
        raise CardError("put | between the groups, to show which is the big one")
    small = [cards[first : first + SMALL] for first in range(0, in_small, SMALL)]
    return [*small, cards[in_small:]] if cards[in_small:] else small


def read_group(text: str, view: View) -> Group:
    """The group to lay, from its number in the list of legal groups or from any of its cards."""
    legal = view.legal
    expected = f"type a number from 1 to {len(legal)}, or a group's cards"
    if (number := text.rstrip(".)")).isdecimal():
        if len(number) > 2 or not 1 <= int(number) <= len(legal):
            raise OptionError(f"there is no choice {quoted(number)}; {expected}")
        return legal[int(number) - 1]
    cards = parse_cards(text)
    holding = [group for group in view.unplayed if cards and set(cards) <= set(group)]
    if not holding:
        raise CardError(f"{quoted(text)} is not one of the groups that you hold; {expected}")
    if holding[0] not in legal:
        raise IllegalMoveError(f"this trick is of groups of {len(view.table[0])} cards; {expected}")
    return holding[0]


def read_yes_or_no(text: str, view: View) -> bool:
    if text.lower() not in ("y", "yes", "n", "no"):
        raise OptionError(f"expected yes or no, not {quoted(text)}")
    return text.lower().startswith("y")
