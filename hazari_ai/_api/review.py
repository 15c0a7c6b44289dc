"""The review of a match record, or of deals typed in from a real table."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from hazari_ai._api.catalogue import DEFAULT_OPPONENT
from hazari_ai._api.options import RulesLike, check_samples, check_seed
from hazari_ai._api.resolve import Resolver, StrategyLike, check_names, check_quick
from hazari_ai._engine.progress import SILENT, Progress
from hazari_ai._engine.workers import on_threads, thread_count
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import DealResult
from hazari_ai._game.deals_file import read_deals
from hazari_ai._game.errors import FileError, OptionError, check_range, nearest_name, quoted
from hazari_ai._game.files import PathLike, path_name, read_text
from hazari_ai._game.record import MatchRecord, told_apart
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View

if TYPE_CHECKING:
    from hazari_ai._advice.monte_carlo import Assumptions
    from hazari_ai._advice.review_results import Review

Source: TypeAlias = PathLike | MatchRecord | DealResult

DEFAULT_SAMPLES = 2048

_NO_TOTALS = (0,) * SEATS
_MOST_TITLES_NAMED = 10


@dataclass(frozen=True)
class Played:
    """Finished deals, whatever they were read from."""

    names: tuple[str, ...]
    deals: tuple[DealResult, ...]
    totals: tuple[tuple[int, ...], ...]  # before each deal; all 0 where they are not known
    notes: tuple[str, ...] = ()  # what was left out

    @classmethod
    def of(cls, source: Source, rules: Rules | None, default: Rules | None = None) -> Played:
        """`rules` must agree with the source's own. `default` is for typed deals with none."""
        if isinstance(source, MatchRecord):
            played = cls._of_record(source)
        elif isinstance(source, DealResult):
            played = cls(told_apart(["player"] * SEATS), (source,), (_NO_TOTALS,))
        elif isinstance(source, str) and "\n" in source:
            played = cls._of_text(source, rules, default)
        elif isinstance(source, str | os.PathLike):
            played = cls._of_file(source, rules, default)
        else:
            raise FileError(f"expected a file, a match record or a deal, not {quoted(source)}")
        if rules not in (None, own := played.deals[0].rules):
            raise OptionError(f"the deals were played under {own.name}; leave the rules out")
        return played

    @classmethod
    def _of_file(cls, path: PathLike, rules: Rules | None, default: Rules | None) -> Played:
        text = read_text(path)
        try:
            return cls._of_text(text, rules, default)
        except FileError as error:
            raise FileError(f"{path_name(path)}: {error}") from None

    @classmethod
    def _of_text(cls, text: str, rules: Rules | None, default: Rules | None) -> Played:
        if text.lstrip().startswith("{") or '"first_dealer":' in text:
            return cls._of_record(MatchRecord.from_json(text))
        typed = read_deals(text, rules, default)
        titles = typed.skipped[:_MOST_TITLES_NAMED]
        notes = [f"Line {number} is taken for a title: {quoted(line)}" for number, line in titles]
        if more := len(typed.skipped) - len(titles):
            notes.append(f"So are {more:,} more.")
        return cls(typed.players, typed.deals, (_NO_TOTALS,) * len(typed.deals), tuple(notes))

    @classmethod
    def _of_record(cls, record: MatchRecord) -> Played:
        if not record.deals:
            raise FileError("no deal of this match is finished, so there is nothing to review")
        totals = (_NO_TOTALS, *record.replay().running_totals[:-1])
        note = "The deal in progress is left out, as its cards are still hidden."
        notes = (note,) if record.in_progress else ()
        return cls(told_apart(record.players), record.deals, totals, notes)

    def seats_of(self, player: str | int | None) -> tuple[int, ...]:
        if player is None:
            return tuple(range(SEATS))
        if not isinstance(player, str):
            return (check_range("a player's seat", player, 0, SEATS - 1),)
        wanted = player.strip().casefold()
        labels = [(name.casefold(), name.casefold().rpartition(" #")[0]) for name in self.names]
        if wanted and (seats := tuple(at for at, each in enumerate(labels) if wanted in each)):
            return seats
        raise OptionError(
            f"no player is named {quoted(player)}; {nearest_name(player, self.names)}"
        )


def review(
    source: Source,
    *,
    rules: RulesLike = None,
    player: str | int | None = None,
    against: StrategyLike = None,
    play: StrategyLike = None,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Review:
    """Grade each partition and play, and tell each player's luck from their skill.

    `source` is a file, a `MatchRecord`, a deal from `play_deal`, or typed deals as lines of text.
    `rules` is for typed deals that name none. `player` is a name, or a seat from 0. Each choice is
    judged as if the other three were `against`, and its player went on to lay groups as `play`.
    """
    played = Played.of(source, None if rules is None else Rules.parse(rules))
    return review_played(played, player, against, play, samples, seed, threads)


def review_played(
    played: Played,
    player: str | int | None,
    against: StrategyLike,
    play: StrategyLike,
    samples: int | None,
    seed: int,
    threads: int | None,
    progress: Progress = SILENT,
) -> Review:
    rules, seats, seed = played.deals[0].rules, played.seats_of(player), check_seed(seed)
    samples = None if samples is None else check_samples(samples)
    check_assumptions(against, play)
    assumed = assumptions(Resolver(rules, progress, thread_count(threads)), against, play)

    from hazari_ai._advice.review import judge_deals
    from hazari_ai._advice.review_judge import Judge
    from hazari_ai._advice.review_results import Review
    from hazari_ai._advice.scoring import Run

    situation = assumed.situation(View(rules, played.deals[0].partitions[0].hand))
    judge = Judge(assumed, samples or min(DEFAULT_SAMPLES, situation.default_samples))
    with on_threads(threads) as workers:
        run = Run(seed, workers, progress)
        decisions = judge_deals(played.deals, played.totals, seats, judge, run)
    method = (assumed.against.name, assumed.play.name, situation.is_quick_trained, judge.samples)
    return Review(rules, played.names, played.deals, decisions, *method, seed)


def check_assumptions(against: StrategyLike, play: StrategyLike) -> None:
    """Refuse mistyped names before anything is loaded or trained."""
    if isinstance(against, list) or (isinstance(against, str) and "," in against):
        raise OptionError("against is one strategy here, which stands for every other player")
    check_names(against)
    check_names(f"greedy/{play}" if isinstance(play, str) else None)


def assumptions(resolver: Resolver, against: StrategyLike, play: StrategyLike) -> Assumptions:
    """What reviews and hints take the table to be."""
    from hazari_ai._advice.monte_carlo import Assumptions

    opponent = resolver.strategy(DEFAULT_OPPONENT if against is None else against)
    player = resolver.player(play)
    if resolver.rules.order == "free":
        check_quick("the search for a play", opponent.arranger, opponent.player, player)
    return Assumptions(opponent, player, for_match=True)
