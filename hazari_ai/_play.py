"""A match in which a person plays among bots: its steps, its hints, and starting or resuming it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from hazari_ai._advice.evaluator import advise
from hazari_ai._advice.measuring import measure
from hazari_ai._advice.results import Advice, ScoredPartition
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.checks import check_seed, nearest_name, quoted
from hazari_ai._base.errors import FileError, IllegalMoveError, OptionError, StrategyError
from hazari_ai._base.files import path_name
from hazari_ai._base.running import running
from hazari_ai._engine.dealing import MATCH_PURPOSE, deal_hands, deal_keys, generator
from hazari_ai._engine.jit import Array
from hazari_ai._formats.records import DealInProgress, MatchRecord
from hazari_ai._game.cards import SEATS, Group, Hand
from hazari_ai._game.deal import Deal, seats_from
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, take_turn, view_during
from hazari_ai._reading.best_move import advise_move
from hazari_ai._reading.move_advice import MoveAdvice
from hazari_ai._review.assumptions import recorded_opponent
from hazari_ai._review.results import Opponent
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.registry import LEVELS, STRATEGY_NAMES
from hazari_ai._strategies.resolver import Resolver, rules_for
from hazari_ai._strategies.seated import Seated
from hazari_ai._strategies.strategy_text import check_names, parse_strategy, with_levels

Stage: TypeAlias = Literal["deal", "arrange", "declare", "lay", "over"]

_PARTITIONS_IN_A_HINT = 3
_MOVE_SAMPLES = 2048


def new_record(
    rules: Rules, players: Sequence[str], seed: int, person: int | None = None
) -> MatchRecord:
    """A match with no deal yet, and the first dealer drawn from the seed."""
    first_dealer = int(deal_keys(seed, MATCH_PURPOSE + "cut", range(1))[0]) % SEATS
    return MatchRecord(rules, tuple(players), seed, first_dealer, person=person, levels=LEVELS)


class LiveMatch:
    """A match that starts from a record, and gives one at any point.

    `step` deals, moves the bots and lays forced groups. A seat with no bot moves by `lock`,
    `declare` and `lay`. All chance comes from the seed and the deal's number, so a resumed match
    goes on as an unbroken one would.
    """

    def __init__(self, record: MatchRecord, bots: Mapping[int, Strategy]) -> None:
        self._record, self.rules, self.match = record, record.rules, record.resume()
        key = deal_keys(record.seed or 0, MATCH_PURPOSE + "match", range(1))[0]
        self._bots = {seat: Seated(strategy.drawn(key)) for seat, strategy in bots.items()}
        self.openings: list[View] = []  # what each player knew on picking up the latest hand
        self._partitions: list[Partition | None] = []
        self._deal: Deal | None = None  # from when all have locked until the next deal starts
        self._is_under_way = False
        if (stopped := record.in_progress) is not None:
            self._start(stopped.hands)
            self._partitions = list(stopped.partitions)
            self._deal = stopped.resume(self.match.leader, self.rules)
            self._score_if_over()
            for seat in self._bots:
                # A bot arranges again to restore its notes, such as whether it means to declare.
                if self._is_under_way and self._partitions[seat]:
                    self._arrange(seat)

    @property
    def stage(self) -> Stage:
        if not self._is_under_way:
            return "over" if self.match.is_over else "deal"
        if self._deal is None:
            return "arrange"
        return "lay" if self._deal.next_to_declare is None else "declare"

    @property
    def turn(self) -> int:
        """The seat that is to lock, declare or lay."""
        if self._deal is None:
            return next(at for at in seats_from(self.match.leader) if not self._partitions[at])
        asked = self._deal.next_to_declare
        return self._deal.turn if asked is None else asked

    def view(self, seat: int) -> View:
        """What a player knows of the latest deal."""
        if self._deal is None:
            return replace(self.openings[seat], partition=self._partitions[seat])
        return view_during(self._deal, self.openings[seat])

    def record(self) -> MatchRecord:
        stopped = DealInProgress.of(self._deal) if self._deal else self._arranging()
        in_progress = stopped if self._is_under_way else None
        return replace(self._record, deals=tuple(self.match.deals), in_progress=in_progress)

    def step(self) -> bool:
        """Make one move. False if the match is over, or waits for a seat that has no bot."""
        if (stage := self.stage) == "deal":
            hands = deal_hands(self.rules.deck, self.rules.cards, self._keys("cards"))[0]
            self._start([Hand(hand) for hand in hands.tolist()])
        elif stage == "lay" and self._deal and len(legal := self._deal.legal()) == 1:
            self.lay(legal[0])
        elif stage == "over" or (seat := self.turn) not in self._bots:
            return False
        elif self._deal is None:
            self.lock(self._arrange(seat))
        else:
            take_turn(self._deal, self.openings, self._play, self._bots[seat].declares)
        return True

    def lock(self, partition: Partition) -> None:
        if self.stage != "arrange" or partition.hand != self.openings[self.turn].hand:
            raise IllegalMoveError(f"{partition} is not made of the hand that is to be arranged")
        self._partitions[self.turn] = partition
        self._deal = self._arranging().resume(self.match.leader, self.rules)

    def declare(self, declares: bool) -> None:
        take_turn(self._deal_at("declare"), self.openings, self._play, lambda _: declares)

    def lay(self, group: Group) -> None:
        self._deal_at("lay").lay(group)
        self._score_if_over()

    def _deal_at(self, stage: Stage) -> Deal:
        if self._deal is None or self.stage != stage:
            raise IllegalMoveError(f"it is not the time to {stage}; the stage is '{self.stage}'")
        return self._deal

    def _start(self, hands: Sequence[Hand]) -> None:
        self.openings = [self.match.view(seat, hand) for seat, hand in enumerate(hands)]
        self._partitions, self._deal, self._is_under_way = [None] * SEATS, None, True

    def _arranging(self) -> DealInProgress:
        return DealInProgress(tuple(view.hand for view in self.openings), tuple(self._partitions))

    def _score_if_over(self) -> None:
        if self._deal is not None and self._deal.is_over:
            self.match.add(self._deal.result())
            self._is_under_way = False

    def _arrange(self, seat: int) -> Partition:
        return self._bots[seat].arrange(self.openings[seat], self._rng(f"seat {seat}"))

    def _play(self, view: View) -> Group:
        rng = self._rng(f"seat {view.seat}, trick {len(view.tricks)}")
        return self._bots[view.seat].play(view, rng)

    def _rng(self, purpose: str) -> np.random.Generator:
        return generator(self._keys(purpose)[0])

    def _keys(self, purpose: str) -> Array:
        number = len(self.match.deals)
        return deal_keys(self._record.seed or 0, MATCH_PURPOSE + purpose, range(number, number + 1))


@dataclass(frozen=True)
class Hints:
    """Advice from the person's view alone. The match's seed, which deals, is not used."""

    opponents: tuple[Opponent, ...]  # in the order of play after the person
    play: str | None
    resolver: Resolver

    @classmethod
    def of(cls, record: MatchRecord, against: str | None, play: str | None, threads: int) -> Hints:
        resolver, seats = Resolver(record.rules, threads), _bots_of(record)
        if against is None:
            return cls(tuple(recorded_opponent(record, seat) for seat in seats), play, resolver)
        if parse_strategy(against).names_a_file:
            resolver.strategy(against)  # A bad file is better refused now than at the first hint.
        given = (Opponent(seat, record.players[seat], against, "given") for seat in seats)
        return cls(tuple(given), play, resolver)

    def arranging(self, view: View) -> Advice:
        situation = self._situation(view)
        with running(0, self.resolver.threads) as run:
            return advise(situation, situation.default_samples, _PARTITIONS_IN_A_HINT, run)

    def declaring(self, view: View) -> list[ScoredPartition]:
        """The locked partition's figures without declaring All-Indi, and then with it."""
        assert view.partition is not None
        own, situation = view.partition, self._situation(view)
        with running(0, self.resolver.threads) as run:
            return measure(situation, [own], own, situation.default_samples, run, own)

    def laying(self, view: View) -> MoveAdvice:
        given, resolver = self._situation(view), self.resolver
        against, play = resolver.surrogates(given.against), resolver.surrogate_player(given.play)
        with running(0, resolver.threads) as run:
            return advise_move(view, replace(given, against=against, play=play), _MOVE_SAMPLES, run)

    def _situation(self, view: View) -> Situation:
        against = self.resolver.opponents([each.strategy for each in self.opponents])
        situation = Situation(view.hand, view.rules, against, self.resolver.player(self.play))
        return situation.at(view, for_match=True)


def match_against(
    bots: Sequence[str] | None, rules: Rules | None, hint_against: str | None, seed: int | None
) -> MatchRecord:
    """A new match with the person in seat 0. Unless rules are named, a profile supplies them."""
    rules = rules_for(rules, bots, hint_against)
    seed = int.from_bytes(os.urandom(4)) if seed is None else check_seed(seed)
    return new_record(rules, ["You", *(bots or ["medium"] * 3)], seed, person=0)


def seated_match(record: MatchRecord, threads: int) -> LiveMatch:
    resolver = Resolver(record.rules, threads)
    return LiveMatch(record, {at: resolver.strategy(bot) for at, bot in _bots_of(record).items()})


def read_bots(text: str) -> tuple[str, ...]:
    """Three levels or strategies, from one or three."""
    given = [each.strip() for each in text.split(",")]
    names = tuple(name.lower() if name.lower() in (*LEVELS, "expert") else name for name in given)
    if len(names) not in (1, 3):
        raise OptionError(f"expected one bot or three, not {len(names)}")
    for name in names:
        if name.isalpha() and name.lower() not in STRATEGY_NAMES:
            raise StrategyError(f"unknown bot {quoted(name)}; {nearest_name(name, STRATEGY_NAMES)}")
        check_names(name)
    return names * (3 // len(names))


def bots_to_name_again(record: MatchRecord) -> str | None:
    """The `--bots` that this match needs to go on, if its bots are Python code.

    A record is data: it may name a class, but only the command line can have one loaded.
    """
    bots = list(_bots_of(record).values())
    if not any(parse_strategy(bot).names_code for bot in bots):
        return None
    return bots[0] if len(set(bots)) == 1 else ",".join(bots)


def _bots_of(record: MatchRecord) -> dict[int, str]:
    """The strategy of each seat after the person's, with each level as the record defines it."""
    seats = seats_from(record.person or 0)[1:]
    return {seat: with_levels(record.players[seat], record.levels) for seat in seats}


def check_resumable(
    record: MatchRecord,
    path: str,
    rules: Rules | None,
    bots: Sequence[str] | None,
    seed: int | None,
) -> None:
    """Refuse to go on with a record, unless it is an unfinished match that fits the flags."""
    holds, instead = f"{path_name(path)} holds", "name another file for a new match"
    if record.person is None or record.seed is None:
        raise FileError(f"{holds} a match that hazari play did not begin; {instead}")
    if record.resume().is_over:
        raise FileError(f"{holds} a finished match; {instead}")
    check_seed(record.seed)
    stored = tuple(record.players[seat] for seat in _bots_of(record))
    are_spelt_out = bots == tuple(_bots_of(record).values())
    for flag, differs, shown in (
        ("rules", rules not in (None, record.rules), record.rules.name),
        ("bots", bots not in (None, stored) and not are_spelt_out, ",".join(stored)),
        ("seed", seed not in (None, record.seed), record.seed),
    ):
        if differs:
            raise OptionError(
                f"{holds} a match with the {flag} {quoted(shown)}; leave --{flag} out to go on "
                f"with it, or {instead}"
            )
    if not are_spelt_out and (needed := bots_to_name_again(record)):
        raise OptionError(
            f"{holds} a match against Python code; to run that code, add "
            f"--bots {quoted(needed, limit=500)}"
        )
