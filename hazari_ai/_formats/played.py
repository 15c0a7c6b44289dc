"""Finished deals for a review or a profile, from match records, typed files or single deals."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, TypeAlias, TypedDict, TypeGuard

from hazari_ai._base.checks import check_range, nearest_name, quoted
from hazari_ai._base.errors import FileError, OptionError
from hazari_ai._base.files import MAX_BYTES, PathLike, path_name
from hazari_ai._base.running import current_progress
from hazari_ai._base.stored import check_schema, errors_at
from hazari_ai._formats.deals import NOBODY, NamedDeal, PartialDeal, read_deals, read_typed, seated
from hazari_ai._formats.exports import gathered, json_values
from hazari_ai._formats.named_rules import NamedRules
from hazari_ai._formats.names import folded
from hazari_ai._formats.notation import parse_partition
from hazari_ai._formats.profiles import FORMAT, MAX_PLAYERS, ProfileData
from hazari_ai._formats.records import MatchRecord, told_apart
from hazari_ai._formats.rows import Row, load_lines, on_line, read_field
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import DealResult
from hazari_ai._game.match import MAX_DEALS
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules

Source: TypeAlias = PathLike | MatchRecord | DealResult
AnyDeal: TypeAlias = DealResult | PartialDeal

_OUR_JSON = re.compile(r'"(format|first_dealer|hand|groups)"\s*:|\A\s*\{')


class _Arranged(TypedDict):
    groups: list[list[str]]


@dataclass(frozen=True)
class Opened:
    """A source whose typed deals are not yet replayed, so that too many are refused quickly."""

    source: object
    rules: Rules
    rows: Sequence[Row] = ()
    is_assumed: bool = False  # whether nobody named the rules
    finished: Sequence[NamedDeal] = ()
    record: MatchRecord | None = None

    @property
    def size(self) -> float:
        """In deals, of which a row is a quarter."""
        return len(self.finished) + len(self.rows) / SEATS

    def deals(self) -> Sequence[NamedDeal]:
        with _in_source(self.source):
            return self.finished or seated(read_deals(self.rows, self.rules, self.is_assumed))


def open_source(
    source: object, rules: Rules | None, default: Rules | None, max_deals: int = MAX_DEALS
) -> Opened | ProfileData:
    """`rules` must agree with a typed file's own. `default` is for one that names none."""
    if isinstance(source, Partition):
        return Opened(source, rules or source.rules, [Row(1, cards=str(source))])
    if isinstance(source, DealResult):
        deal = NamedDeal(source, told_apart(["player"] * SEATS))
        return Opened(source, _agreed(source.rules, rules), finished=[deal])
    if isinstance(source, MatchRecord):
        return _of_record(source, source, rules)
    if not isinstance(source, str | os.PathLike):
        raise FileError(f"expected a file, a match record or a deal, not {quoted(source)}")
    lines = load_lines(source) if is_path(source) else iter(re.split(r"\r\n?|\n", str(source)))
    head, named = list(islice(lines, 1)), NamedRules(rules, default)
    with _in_source(source):
        head = gathered(chain(head, islice(lines, 50)), MAX_BYTES)
        if not _OUR_JSON.search("\n".join(head)):
            prefix = f"{path_name(source)}: " if is_path(source) and source != "-" else ""
            rows = read_typed(chain(head, lines), named, prefix, max_deals)
            return Opened(source, named.rules, rows, named.is_assumed)
        text = "\n".join(gathered(chain(head, lines), MAX_BYTES))
        if re.search(rf'"format"\s*:\s*"{FORMAT}"', text):
            return ProfileData.from_json(text)
        if '"groups"' in text and '"format"' not in text:
            rows = _arranged_rows(text, named, max_deals)
            return Opened(source, named.rules, rows)
        record = MatchRecord.from_json(text)
    return _of_record(source, record, rules)


def _of_record(source: object, record: MatchRecord, rules: Rules | None) -> Opened:
    if not record.deals:
        with _in_source(source):
            raise FileError("no deal is finished, so there is nothing to review or learn from")
    if record.in_progress:
        current_progress().note("The deal in progress is left out, as its cards are still hidden.")
    names, totals = told_apart(record.players), [(0,) * SEATS, *record.replay().running_totals]
    deals = [NamedDeal(deal, names, totals=totals[at]) for at, deal in enumerate(record.deals)]
    return Opened(source, _agreed(record.rules, rules), finished=deals, record=record)


def _agreed(own: Rules, asked: Rules | None) -> Rules:
    if asked not in (None, own):
        raise OptionError(f"the deals were played under {own.name}; leave the rules out")
    return own


def _arranged_rows(text: str, named: NamedRules, max_deals: int) -> list[Row]:
    """What `hazari arrange --json` writes: objects with `groups`, perhaps in a list or titled."""
    start = found.start() if (found := re.search(r"^[ \t]*+[\[{]", text, re.MULTILINE)) else 0
    rows = read_typed(text[:start].splitlines(), named, "", max_deals) if start else []
    for number, value in json_values("\n" * text.count("\n", 0, start) + text[start:]):
        for each in value if isinstance(value, list) else [value]:
            with on_line(number):
                groups = check_schema(each, _Arranged)["groups"]
                rows.append(Row(number, cards=" | ".join(map(" ".join, groups))))
                for key in each.keys() - {"groups", "partition", "hand", "categories", "line"}:
                    read_field(rows[-1], key, str(each[key]), named)
    named.settle()
    return rows


@dataclass(frozen=True)
class Played:
    """The deals of one table, with each player in one seat throughout."""

    named_deals: tuple[NamedDeal, ...]
    record: MatchRecord | None  # the first source, if they all were match records

    @classmethod
    def of(cls, source: object, rules: Rules | None, default: Rules | None = None) -> Played:
        """The deals of a source, or of a list of them."""
        opened: list[Opened] = []
        for number, each in enumerate(source if isinstance(source, list | tuple) else [source], 1):
            part, name = open_source(each, rules, default), source_name(each, number)
            if isinstance(part, ProfileData):
                raise FileError(f"{name} is a profile, which holds no deals")
            if opened and part.rules != opened[0].rules:
                raise OptionError(
                    f"{name} is under {part.rules.name}, but the deals before it are under "
                    f"{opened[0].rules.name}"
                )
            opened.append(part)
            _check_count(sum(each.size for each in opened))
        if not opened:
            raise OptionError("no deals were given; expected files, match records or deals")
        deals = [
            deal._replace(where=source_name(part.source, number))
            for number, part in enumerate(opened, 1)
            for deal in part.deals()
        ]
        _check_count(len(deals))
        are_records = all(part.record for part in opened)
        return cls(seated(deals), opened[0].record if are_records else None)

    @property
    def names(self) -> tuple[str, ...]:
        return self.named_deals[0].names

    @property
    def deals(self) -> tuple[AnyDeal, ...]:
        return tuple(each.deal for each in self.named_deals)

    def seats_of(self, player: str | int | None) -> tuple[int, ...]:
        """The seats of a player, or of everyone whose cards are known in some deal."""
        known = [
            seat
            for seat in range(SEATS)
            if any(isinstance(deal, DealResult) or deal.hands[seat] for deal in self.deals)
        ]
        if player is None:
            return tuple(known)
        if not isinstance(player, str):
            seats = [check_range("a player's seat", player, 0, SEATS - 1)]
        else:
            labels = [(folded(name), folded(name).rpartition(" #")[0]) for name in self.names]
            seats = [at for at, each in enumerate(labels) if folded(player) in filter(None, each)]
        if not seats:
            hint = nearest_name(str(player), (self.names[seat] for seat in known))
            raise OptionError(f"no player is named {quoted(player)}; {hint}")
        if seats[0] not in known:
            raise OptionError(f"no deal has the cards of player {quoted(player)}")
        return tuple(seats)


def _check_count(deals: float) -> None:
    if deals > MAX_DEALS:
        raise FileError(f"there are more than {MAX_DEALS:,} deals, which is too many for a review")


class WholeDeal(NamedTuple):
    deal: DealResult
    names: Sequence[str | None]  # by seat


class LonePartition(NamedTuple):
    partition: Partition
    name: str | None = None
    place: int = 0  # in the first trick; the leader's if it is not known


@dataclass(frozen=True)
class Evidence:
    """What a profile is fitted to: whole deals with their players' names, and lone partitions."""

    rules: Rules
    deals: Sequence[WholeDeal] = ()
    partitions: Sequence[LonePartition] = ()
    players: Sequence[str] = ()
    persons: Sequence[str] = ()  # Those who sat at the keyboard are no opponents.

    @classmethod
    def of(cls, opened: Sequence[Opened]) -> Evidence:
        """All the sources as one, under the first one's rules. A name keeps its first spelling."""
        deals, partitions, persons = [], [], []
        spelt: dict[str, str] = {}
        for part in opened:
            if _is_list_of_partitions(part.rows):
                for row in (row for row in part.rows if not row.marks & {"all-indi", "redeal"}):
                    with _in_source(part.source), on_line(row.line):
                        partitions.append(LonePartition(parse_partition(row.cards, part.rules)))
                continue
            for deal, typed, *_ in part.deals():
                names = [spelt.setdefault(folded(name), name) for name in typed]
                if isinstance(deal, DealResult):
                    deals.append(WholeDeal(deal, names))
                    continue
                for name, hand in zip(names, deal.hands, strict=True):
                    if hand and not hand.declares:
                        partitions.append(
                            LonePartition(hand.partition, name, (hand.place or 1) - 1)
                        )
            if part.record and part.record.person is not None:
                persons.append(names[part.record.person])
        spelt.pop(NOBODY, None)
        if len(spelt) > MAX_PLAYERS:
            raise OptionError(f"a profile holds at most {MAX_PLAYERS} players, not {len(spelt):,}")
        return cls(opened[0].rules, deals, partitions, list(spelt.values()), persons)


def _is_list_of_partitions(rows: Sequence[Row]) -> bool:
    """Deals have four names. In a list, most rows have none, or each has a number of its own."""
    names = [row.name for row in rows]
    are_ids = len(set(names)) == len(names) > SEATS and all(re.search(r"\d", n) for n in names)
    return are_ids or 2 * names.count("") > len(names)


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source)


def source_name(source: object, number: int) -> str:
    return path_name(source) if is_path(source) else f"source {number}"


def _in_source(source: object) -> AbstractContextManager[None]:
    """Name the source in any error, if it is a file."""
    return errors_at(path_name(source)) if is_path(source) else nullcontext()
