"""A match against bots, with hints: opening one, or taking one up again."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hazari_ai._advice.adviser import Adviser
from hazari_ai._advice.results import Advice, ScoredPartition
from hazari_ai._api.advice import best_partition
from hazari_ai._api.moves import move
from hazari_ai._base.checks import check_seed, nearest_name, quoted
from hazari_ai._base.errors import FileError, OptionError, StrategyError
from hazari_ai._base.files import path_name
from hazari_ai._base.running import running, thread_count
from hazari_ai._formats.outputs import RecordFile
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._reading.move_advice import MoveAdvice
from hazari_ai._review.results import Opponent
from hazari_ai._review.table import check_assumptions, recorded_opponent
from hazari_ai._strategies.registry import LEVELS, STRATEGY_NAMES
from hazari_ai._strategies.resolver import Resolver, rules_for
from hazari_ai._strategies.strategy_text import check_names, parse_strategy, with_levels

if TYPE_CHECKING:
    from hazari_ai._play import LiveMatch

DEFAULT_LEVEL = "medium"
_PERSON = "You"
_PARTITIONS_SHOWN = 3
_MOVE_SAMPLES = 2048


@dataclass(frozen=True)
class Hints:
    """Advice from the person's view alone. The match's seed, which deals, is not used."""

    opponents: tuple[Opponent, ...]  # in the order of play after the person
    play: str | None
    threads: int

    def arranging(self, view: View) -> Advice:
        return best_partition(view.hand, top=_PARTITIONS_SHOWN, **self._options(view))

    def declaring(self, view: View) -> list[ScoredPartition]:
        """The locked partition's figures without declaring All-Indi, and then with it."""
        from hazari_ai._advice.measuring import measure

        assert view.partition is not None
        own, assumed = view.partition, Adviser.of(**self._options(view)).situation
        situation = assumed.at(view, for_match=True)
        with running(0, self.threads) as run:
            return measure(situation, [own], own, situation.default_samples, run, own)

    def laying(self, view: View) -> MoveAdvice:
        assert view.partition is not None
        laid = [*(group for trick in view.tricks for group in trick.groups), *view.table]
        declared = [(seat - view.leader) % SEATS + 1 for seat in view.declared]
        options = self._options(view)
        return move(view.partition, laid, declared=declared, samples=_MOVE_SAMPLES, **options)

    def _options(self, view: View) -> dict[str, Any]:
        from hazari_ai._advice.simulation import endgame_totals

        against = [each.strategy for each in self.opponents]
        table = {"against": against, "play": self.play, "totals": endgame_totals(view)}
        return table | {"rules": view.rules, "seat": view.place, "threads": self.threads}


def sit_down(
    file: str | None,
    *,
    bots: str | None,
    rules: Rules | None,
    default_rules: Rules | None,
    hint_against: str | None,
    hint_play: str | None,
    seed: int | None,
    threads: int | None,
) -> tuple[LiveMatch, RecordFile, Hints]:
    """The match that `file` holds, or else a new one that will be kept there."""
    hint_threads = thread_count(threads)
    named = None if bots is None else _read_bots(bots)
    seed = None if seed is None else check_seed(seed)
    check_assumptions(hint_against, hint_play)
    kept = RecordFile(file)
    if kept.record is not None:
        _check_resumable(kept.record, kept.path, rules, named, seed)

    from hazari_ai._play import LiveMatch, new_record

    players = [_PERSON, *(named or _read_bots(DEFAULT_LEVEL))]
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    record = kept.record or new_record(
        rules_for(rules or default_rules, bots, hint_against), players, seed, person=0
    )
    resolver = Resolver(record.rules, threads)
    names = {seat: with_levels(record.players[seat], record.levels) for seat in _bot_seats(record)}
    seated = {seat: resolver.strategy(name) for seat, name in names.items()}
    if hint_against is not None and parse_strategy(hint_against).names_a_file:
        resolver.strategy(hint_against)  # a bad file is better refused now than at the first hint
    hints = Hints(_hint_opponents(record, hint_against), hint_play, hint_threads)
    return LiveMatch(record, seated), kept, hints


def bots_to_name_again(record: MatchRecord) -> str | None:
    """The `--bots` that this match needs to go on, if its bots are Python code.

    A record is data: it may name a class, but only the command line can have one loaded.
    """
    own = [with_levels(record.players[seat], record.levels) for seat in _bot_seats(record)]
    if not any(parse_strategy(name).names_code for name in own):
        return None
    return own[0] if len(set(own)) == 1 else ",".join(own)


def _hint_opponents(record: MatchRecord, given: str | None) -> tuple[Opponent, ...]:
    seats = _bot_seats(record)
    if given is None:
        return tuple(recorded_opponent(record, seat) for seat in seats)
    return tuple(Opponent(seat, record.players[seat], given, "given") for seat in seats)


def _read_bots(text: str) -> tuple[str, ...]:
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


def _bot_seats(record: MatchRecord) -> list[int]:
    """In the order of play after the person."""
    return [((record.person or 0) + step) % SEATS for step in range(1, SEATS)]


def _check_resumable(
    record: MatchRecord,
    path: str,
    rules: Rules | None,
    bots: Sequence[str] | None,
    seed: int | None,
) -> None:
    holds, instead = f"{path_name(path)} holds", "name another file for a new match"
    if record.person is None or record.seed is None:
        raise FileError(f"{holds} a match that hazari play did not begin; {instead}")
    if record.resume().is_over:
        raise FileError(f"{holds} a finished match; {instead}")
    check_seed(record.seed)
    own = tuple(record.players[seat] for seat in _bot_seats(record))
    meant = tuple(with_levels(name, record.levels) for name in own)
    for flag, given, stored, shown in (
        ("rules", rules, record.rules, record.rules.name),
        ("bots", None if bots == meant else bots, own, ",".join(own)),
        ("seed", seed, record.seed, record.seed),
    ):
        if given not in (None, stored):
            raise OptionError(
                f"{holds} a match with the {flag} {quoted(shown)}; leave --{flag} out to go on "
                f"with it, or {instead}"
            )
    if bots != meant and (needed := bots_to_name_again(record)):
        raise OptionError(
            f"{holds} a match against Python code; to run that code, add "
            f"--bots {quoted(needed, limit=500)}"
        )
