"""A match as a JSON file, finished or not. Loading one replays it by the rules."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from hazari_ai._base.checks import check_range, folded, quoted
from hazari_ai._base.errors import FileError
from hazari_ai._base.files import PathLike, path_name, read_text, write_atomically
from hazari_ai._base.shown import Shown
from hazari_ai._base.stored import check_format, check_schema, errors_at, parse_json
from hazari_ai._formats.notation import parse_group, parse_hand, parse_partition
from hazari_ai._formats.positions import read_deal
from hazari_ai._game.cards import SEATS, Group, Hand, check_different
from hazari_ai._game.deal import Deal, DealResult
from hazari_ai._game.match import Match, MatchResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import laid_so_far

FORMAT = "hazari-match"
VERSION = 2

_NAME = "a match record"
_LEVELS_OF_VERSION_1 = {"easy": "balanced", "medium": "percentile", "hard": "expert"}


class _StoredDeal(TypedDict):
    leader: int
    partitions: tuple[str, str, str, str]
    declared: list[int]
    laid: list[str]
    scores: tuple[int, int, int, int]


class _StoredDealInProgress(TypedDict):
    hands: tuple[str, str, str, str]
    partitions: tuple[str | None, str | None, str | None, str | None]
    declared: list[int]
    declined: list[int]
    laid: list[str]


class _StoredMatch(TypedDict):
    rules: dict[str, Any]
    players: tuple[str, str, str, str]
    levels: dict[str, str]
    person: NotRequired[int | None]
    seed: NotRequired[int | None]
    first_dealer: int
    deals: list[_StoredDeal]
    in_progress: NotRequired[_StoredDealInProgress | None]


@dataclass(frozen=True)
class DealInProgress:
    """A deal that has been dealt but not finished."""

    hands: tuple[Hand, ...]  # a hand a seat
    partitions: tuple[Partition | None, ...] = (None,) * SEATS  # None until it is locked
    declared: tuple[int, ...] = ()  # the seats that have declared All-Indi
    declined: tuple[int, ...] = ()  # the seats that have let their turn to declare go by
    laid: tuple[Group, ...] = ()  # every group laid so far, in order

    @classmethod
    def of(cls, deal: Deal) -> DealInProgress:
        hands = tuple(partition.hand for partition in deal.partitions)
        declared, declined = tuple(deal.declared), tuple(deal.declined)
        return cls(hands, deal.partitions, declared, declined, laid_so_far(deal))

    def resume(self, leader: int, rules: Rules) -> Deal | None:
        """The deal as it stood, or None while a partition is still to be locked."""
        locked = [partition for partition in self.partitions if partition is not None]
        if len(locked) < SEATS:
            return None
        deal = Deal(locked, leader, rules, self.declared, self.laid)
        deal.declined += self.declined
        return deal


@dataclass(frozen=True)
class MatchRecord(Shown):
    """All that happened in a match. Seats are 0 to 3, in the order of play.

    >>> import hazari_ai as hz
    >>> record = hz.MatchRecord(hz.Rules(), ("Rina", "Amit", "Joy", "Mita"), seed=7, first_dealer=0)
    >>> hz.MatchRecord.from_dict(record.to_dict()).replay()
    <MatchResult deals=0 totals=(0, 0, 0, 0) winner=None>
    """

    rules: Rules
    players: tuple[str, ...]  # a name a seat
    seed: int | None
    first_dealer: int
    deals: tuple[DealResult, ...] = ()
    in_progress: DealInProgress | None = None
    person: int | None = None  # the seat that a person plays
    # The strategy that each level, such as `easy`, stood for when the match was begun.
    levels: Mapping[str, str] = field(default_factory=dict, hash=False)

    def resume(self) -> Match:
        """The match after its finished deals, ready for the next."""
        match = Match(self.rules, self.first_dealer)
        for deal in self.deals:
            match.add(deal)
        return match

    def replay(self) -> MatchResult:
        return self.resume().result()

    def save(self, path: PathLike) -> None:
        write_atomically(path, json.dumps(self.to_dict(), indent=1, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> MatchRecord:
        text = read_text(path)
        with errors_at(path_name(path)):
            return cls.from_json(text)

    @classmethod
    def from_json(cls, text: str) -> MatchRecord:
        return cls.from_dict(parse_json(text, _NAME))

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "rules": self.rules.to_dict(),
            "players": list(self.players),
            "levels": dict(self.levels),
            "person": self.person,
            "seed": self.seed,
            "first_dealer": self.first_dealer,
            "deals": [_write_deal(deal) for deal in self.deals],
            "in_progress": self.in_progress and _write_in_progress(self.in_progress),
        }

    @classmethod
    def from_dict(cls, data: object) -> MatchRecord:
        fields = check_format(data, FORMAT, VERSION, _NAME)
        if fields["version"] == 1:
            fields = fields | {"levels": _LEVELS_OF_VERSION_1}
        stored = check_schema(fields, _StoredMatch)
        rules = Rules.from_dict(stored["rules"])
        if (person := stored.get("person")) is not None:
            check_range("a seat in 'person'", person, 0, SEATS - 1)
        match = Match(rules, stored["first_dealer"])
        for number, deal in enumerate(stored["deals"], 1):
            with errors_at(f"deal {number}"):
                match.add(_read_deal(deal, match))
        in_progress = None
        if (unfinished := stored.get("in_progress")) is not None:
            with errors_at("the deal in progress"):
                in_progress = _read_in_progress(unfinished, match)
        seed, deals = stored.get("seed"), tuple(match.deals)
        players, levels = stored["players"], stored["levels"]
        return cls(rules, players, seed, match.first_dealer, deals, in_progress, person, levels)


def told_apart(players: Sequence[str]) -> tuple[str, ...]:
    """A label a seat: the player's name, numbered if another seat has it too."""
    alike = list(map(folded, players))
    return tuple(
        f"{players[seat]} #{alike[: seat + 1].count(name)}"
        if alike.count(name) > 1
        else players[seat]
        for seat, name in enumerate(alike)
    )


def _write_deal(deal: DealResult) -> dict[str, Any]:
    return {
        "leader": deal.leader,
        "partitions": [str(partition) for partition in deal.partitions],
        "declared": list(deal.declared),
        "laid": [str(group) for group in deal.laid],
        "scores": list(deal.scores),
    }


def _write_in_progress(deal: DealInProgress) -> dict[str, Any]:
    return {
        "hands": [str(hand) for hand in deal.hands],
        "partitions": [partition and str(partition) for partition in deal.partitions],
        "declared": list(deal.declared),
        "declined": list(deal.declined),
        "laid": [str(group) for group in deal.laid],
    }


def _read_deal(data: _StoredDeal, match: Match) -> DealResult:
    if (leader := data["leader"]) != match.leader:
        raise FileError(f"'leader' is {quoted(leader)}, but the rules give seat {match.leader}")
    deal = read_deal(data["partitions"], match.rules, leader, data["declared"], data["laid"])
    result = deal.result()
    if (scores := data["scores"]) != result.scores:
        raise FileError(f"'scores' are {quoted(scores)}, but the play gives {result.scores}")
    return result


def _read_in_progress(data: _StoredDealInProgress, match: Match) -> DealInProgress:
    rules = match.rules
    if match.is_over:
        raise FileError("the match is already over")
    hands = tuple(parse_hand(text, rules) for text in data["hands"])
    check_different([card for hand in hands for card in hand])
    partitions = tuple(
        None if text is None else parse_partition(text, rules) for text in data["partitions"]
    )
    for seat, partition in enumerate(partitions):
        if partition is not None and partition.hand != hands[seat]:
            raise FileError(f"the partition of seat {seat} is not made of its hand")
    declared, declined = _seats("declared", data["declared"]), _seats("declined", data["declined"])
    if len({*declared, *declined}) < len(declared) + len(declined):
        raise FileError("a seat has had two turns to declare All-Indi")
    laid = tuple(parse_group(text, rules) for text in data["laid"])
    deal = DealInProgress(hands, partitions, declared, declined, laid)
    if deal.resume(match.leader, rules) is None and (declared or declined or laid):
        raise FileError("play has begun, but not every partition is locked")
    return deal


def _seats(name: str, seats: Sequence[int]) -> tuple[int, ...]:
    return tuple(check_range(f"a seat in '{name}'", seat, 0, SEATS - 1) for seat in seats)
