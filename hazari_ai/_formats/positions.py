"""A position as people and apps give it: a partition, and the groups laid so far, in order."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hazari_ai._base.checks import check_range, quoted
from hazari_ai._base.errors import IllegalMoveError, OptionError
from hazari_ai._formats.notation import PartitionLike, parse_group, parse_partition
from hazari_ai._formats.requests import POSITION, read_fields
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.deal import Trick
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import category, strength
from hazari_ai._game.rules import Rules, check_seat
from hazari_ai._game.view import View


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
    view = View(partition.rules, partition.hand, 0, (1 - place) % SEATS, partition=partition)
    view = replace(view, declared=tuple((view.leader + each - 1) % SEATS for each in declared))
    if 0 in view.declared and not partition.is_all_indi:
        raise IllegalMoveError("you cannot have declared All-Indi, as your groups are not all indi")
    for number, group in enumerate(laid, 1):
        _check_move(view, group, number)
        _check_against_earlier(view, group, number)
        view = _after_move(view, group)
    if not view.unplayed:
        raise IllegalMoveError("you have laid all your groups, so there is no move to make")
    if waiting := -_turn(view) % SEATS:
        raise IllegalMoveError(f"it is not your turn: {waiting} more must be laid before you")
    return view


def _turn(view: View) -> int:
    return ((view.tricks[-1].winner if view.tricks else view.leader) + len(view.table)) % SEATS


def _after_move(view: View, group: Group) -> View:
    table = (*view.table, group)
    if len(table) < SEATS:
        return replace(view, table=table)
    trick = Trick.of((_turn(view) + 1) % SEATS, table, view.rules)
    return replace(view, tricks=(*view.tricks, trick), table=())


def _check_laid_once(partition: Partition, laid: Sequence[Group]) -> None:
    seen = set(partition.hand)
    for group in laid:
        if group not in partition.groups:
            if again := seen & set(group):
                raise IllegalMoveError(
                    f"{min(again)} in {group} is in your hand or was laid before"
                )
            seen |= set(group)


def _check_move(view: View, group: Group, number: int) -> None:
    assert view.partition is not None
    where, rules = f"group {number} laid, {group},", view.rules
    if (_turn(view) == 0) != (group in view.partition.groups):
        whose = "yours" if _turn(view) == 0 else "another player's"
        raise IllegalMoveError(f"{where} should be {whose}: each trick's winner leads the next")
    if view.table and len(group) != len(view.table[0]):
        raise IllegalMoveError(f"{where} is not of the size that was led")
    alike = sum(len(trick.groups[0]) == len(group) for trick in view.tricks)
    if alike == (1 if group.is_big else rules.small_groups):
        raise IllegalMoveError(f"{where} starts a trick too many of its size")
    is_early = (
        rules.order == "descending" and group.is_big and len(view.tricks) < rules.small_groups
    )
    if is_early or (_turn(view) == 0 and group not in view.legal):
        raise IllegalMoveError(f"{where} cannot be laid then under these rules")


def _check_against_earlier(view: View, group: Group, number: int) -> None:
    """A group must fit what its player declared and laid before."""
    where, rules, seat = f"group {number} laid, {group},", view.rules, _turn(view)
    if seat in view.declared and category(group, rules) != "indi":
        raise IllegalMoveError(f"{where} is no indi, but its player declared All-Indi")
    if rules.order == "descending" and view.tricks and not group.is_big:
        before = view.tricks[-1].laid_by(seat)
        if strength(group, rules) > strength(before, rules):
            raise IllegalMoveError(f"{where} beats the earlier {before}: the strongest go first")


def read_position(
    partition: PartitionLike, laid: object, rules: Rules, seat: object, declared: object
) -> View:
    own = parse_partition(partition, rules)
    if isinstance(laid, str):
        laid = [
            text for text in laid.replace("/", "|").replace("\n", "|").split("|") if text.strip()
        ]
    if not isinstance(laid, Sequence) or len(laid) > SEATS * len(own.groups):
        raise OptionError(f"laid must be the groups of one deal, in order, not {quoted(laid)}")
    if not isinstance(declared, list | tuple) or (declared and not rules.all_indi):
        raise OptionError("declared is a list of places from 1 to 4, under rules with all_indi")
    places = [check_range("a place that declared", each, 1, SEATS) for each in declared]
    return view_after(own, [parse_group(group, rules) for group in laid], check_seat(seat), places)
