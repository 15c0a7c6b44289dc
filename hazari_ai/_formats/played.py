"""Finished deals for a review or a profile, from match records, typed files or single deals."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TypeAlias, TypeGuard

from hazari_ai._base.checks import check_range, folded, nearest_name, quoted
from hazari_ai._base.errors import FileError, IllegalMoveError, OptionError, RulesError
from hazari_ai._base.files import MAX_BYTES, PathLike, path_name
from hazari_ai._base.running import current_progress
from hazari_ai._base.stored import errors_at
from hazari_ai._formats import profiles
from hazari_ai._formats.deals import (
    EXPECTED,
    NOBODY,
    NamedDeal,
    PartialDeal,
    lone,
    read_typed,
    seated,
)
from hazari_ai._formats.lines import gathered, load_lines
from hazari_ai._formats.named_rules import NamedRules
from hazari_ai._formats.notation import parse_partition
from hazari_ai._formats.positions import read_deal
from hazari_ai._formats.profiles import ProfileData
from hazari_ai._formats.records import MatchRecord, told_apart
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import DealResult
from hazari_ai._game.match import MAX_DEALS
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules

Source: TypeAlias = PathLike | MatchRecord | DealResult
AnyDeal: TypeAlias = DealResult | PartialDeal


@dataclass(frozen=True)
class Played:
    """The deals of one table, with each player in one seat throughout."""

    rules: Rules
    named_deals: Sequence[NamedDeal]
    record: MatchRecord | None = None  # the first source, if they all were match records

    @classmethod
    def of(cls, source: object, rules: Rules | None, default: Rules | None = None) -> Played:
        """The deals of a source, or of a list of them, for a review."""
        sources = source if isinstance(source, list | tuple) else [source]
        if not sources:
            raise OptionError("no deals were given; expected files, match records or deals")
        parts, deals = open_sources(sources, rules, default, MAX_DEALS), []
        if isinstance(parts, ProfileData):
            raise FileError(f"{_name(sources[0], 1)} is a profile, which holds no deals")
        for number, part in enumerate(parts, 1):
            name = _name(sources[number - 1], number)
            if not part.named_deals or set(part.names) == {NOBODY}:
                raise FileError(f"{name}: the player has no name; {EXPECTED}")
            deals += [deal._replace(where=name) for deal in part.named_deals]
        if len(deals) > MAX_DEALS:
            raise FileError(f"a review takes at most {MAX_DEALS:,} deals, whole or in part")
        are_records = all(part.record for part in parts)
        return cls(parts[0].rules, seated(deals), parts[0].record if are_records else None)

    @property
    def names(self) -> tuple[str, ...]:
        return self.named_deals[0].names

    @property
    def deals(self) -> tuple[AnyDeal, ...]:
        return tuple(each.deal for each in self.named_deals)

    def seats_of(self, player: str | int | None) -> tuple[int, ...]:
        """The seats of a player, or of everyone whose cards are known in some deal."""
        known = sorted({seat for deal in self.deals for seat in _known_seats(deal)})
        if player is None:
            return tuple(known)
        if not isinstance(player, str):
            seats = [check_range("a player's seat", player, 0, SEATS - 1)]
        else:  # `easy` names both `easy #1` and `easy #2`.
            labels = [(folded(name), folded(name).rpartition(" #")[0]) for name in self.names]
            seats = [at for at, each in enumerate(labels) if folded(player) in filter(None, each)]
        if not seats:
            hint = nearest_name(str(player), (self.names[seat] for seat in known))
            raise OptionError(f"no player is named {quoted(player)}; {hint}")
        if seats[0] not in known:
            raise OptionError(f"no deal has the cards of player {quoted(player)}")
        return tuple(seats)


def _known_seats(deal: AnyDeal) -> list[int]:
    return [seat for seat in range(SEATS) if isinstance(deal, DealResult) or deal.hands[seat]]


def open_sources(
    sources: Sequence[object],
    rules: Rules | None,
    default: Rules | None,
    max_deals: int,
    are_alike: Callable[[Rules, Rules], bool] = operator.eq,
) -> list[Played] | ProfileData:
    """The deals of each source, or else the saved profile that is the only source.

    `rules` must agree with a source's own. `default` is for typed deals that name none.
    """
    parts, partitions = list[Played](), 0
    for number, source in enumerate(sources, 1):
        name = _name(source, number)
        part = _open(source, name, NamedRules(rules, default), max_deals)
        if isinstance(part, ProfileData):
            if len(sources) > 1:
                raise OptionError(f"{name} is a profile, which holds no deals; give it alone")
            return part
        if (part.record or isinstance(source, DealResult)) and rules not in (None, part.rules):
            raise OptionError(f"the deals were played under {part.rules.name}; leave the rules out")
        if parts and not are_alike(part.rules, parts[0].rules):
            raise OptionError(
                f"{name} is under {part.rules.name}, but the deals before it are under "
                f"{parts[0].rules.name}"
            )
        partitions += sum(len(_known_seats(deal)) for deal in part.deals)
        if partitions > SEATS * max_deals:
            raise OptionError(f"expected at most {max_deals:,} deals, at four partitions a deal")
        parts.append(part)
    return parts


def _open(source: object, name: str, named: NamedRules, max_deals: int) -> Played | ProfileData:
    if isinstance(source, Partition):
        partition = parse_partition(source, named.asked or source.rules)
        return Played(partition.rules, [lone(partition)])
    if isinstance(source, DealResult):
        _check_deal(source, source.rules)
        return Played(source.rules, [NamedDeal(source, told_apart(["player"] * SEATS))])
    if isinstance(source, MatchRecord):
        for deal in source.deals:
            _check_deal(deal, source.rules)
        return _of_record(source)
    if not isinstance(source, str | os.PathLike):
        raise FileError(f"expected a file, a match record or a deal, not {quoted(source)}")
    given = load_lines(source) if _is_path(source) else re.split(r"\r\n?|\n", str(source))
    text = "\n".join(lines := gathered(given, name, MAX_BYTES))
    with errors_at(name) if _is_path(source) else nullcontext():
        if re.search(rf'"format"\s*:\s*"{profiles.FORMAT}"', text):
            return ProfileData.from_json(text)
        if re.search(r'"(format|first_dealer)"\s*:', text):
            return _of_record(MatchRecord.from_json(text))
        prefix = f"{name}: " if _is_path(source) and source != "-" else ""
        typed = read_typed(lines, named, prefix, max_deals)
        return Played(named.rules, typed)


def _of_record(record: MatchRecord) -> Played:
    if not record.deals:
        raise FileError("no deal is finished, so there is nothing to review or learn from")
    if record.in_progress:
        current_progress().note("The deal in progress is left out, as its cards are still hidden.")
    names, totals = told_apart(record.players), [(0,) * SEATS, *record.replay().running_totals]
    deals = [NamedDeal(deal, names, totals=totals[at]) for at, deal in enumerate(record.deals)]
    return Played(record.rules, deals, record)


def _check_deal(deal: DealResult, rules: Rules) -> None:
    """A deal may have been built by hand, so it is replayed before any kernel reads it."""
    if not isinstance(rules, Rules) or deal.rules.for_deal() != rules.for_deal():
        raise RulesError("a deal was played under other rules than those of its record")
    again = read_deal(deal.partitions, rules, deal.leader, deal.declared, deal.laid).result()
    if (again.tricks, again.partitions) != (tuple(deal.tricks), tuple(deal.partitions)):
        raise IllegalMoveError("a deal's tricks or groups are not in the order that its rules give")


def _is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source)


def _name(source: object, number: int) -> str:
    return path_name(source) if _is_path(source) else f"source {number}"
