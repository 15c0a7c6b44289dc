"""Which group to lay: each move is played on to the end, over a reading of the hidden hands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hazari_ai._advice.simulation import Situation, match_chances, side_points, utility
from hazari_ai._base.running import Run
from hazari_ai._base.statistics import Moments
from hazari_ai._engine.dealing import deal_keys, generator
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._game.cards import DECK, SEATS, Group
from hazari_ai._game.deal import ALL_INDI_SCORE
from hazari_ai._game.view import View
from hazari_ai._reading.move_advice import Holding, MoveAdvice, ScoredMove
from hazari_ai._reading.reader import Reader, Reading
from hazari_ai._strategies.learnt import LearntPlayer

# Samples within one run of the sampler are correlated, so each run counts as one observation.
_RUNS = 16
_LONGEST_RUN = 8192  # samples; more samples make more runs
_FIRST_LOOK = 3  # runs; the search stops if none of these beats a learnt player's move
_DOUBT = 1.0  # standard errors by which a sampled gain must beat a learnt player's move
_MATCH_REPEATS = 64  # of the match's later deals, which are sampled even where the reading is exact
_EQUAL = 1e-9  # utilities this close differ only by rounding
_MOST_HOLDINGS, _LEAST_CHANCE = 10, 0.001


class _Means(NamedTuple):
    """One observation's means, by move."""

    points: Array
    match_wins: Array  # the chance to win the match; 0 without match totals
    takes: Array  # the chance to take this trick
    trick_points: Array  # [move, trick]


def choose_move(view: View, situation: Situation, samples: int, run: Run) -> Group:
    """The best move, for a player who will read the hands again at its later turns."""
    if len(view.legal) == 1:
        return view.legal[0]
    reader = Reader(view, situation, reads_later=True)
    if listed := reader.listed(run.workers):
        return view.legal[_exact_best(view, situation, _exact_means(reader, situation, listed))]
    return view.legal[_sampled_best(reader, situation, samples, run)]


def advise_move(view: View, situation: Situation, samples: int, run: Run) -> MoveAdvice:
    """The best move first. Sampled figures come from deals that had no say in choosing it."""
    reader = Reader(view, situation)
    if listed := reader.listed(run.workers):
        readings, means = [listed], _exact_means(reader, situation, listed)
        best = _exact_best(view, situation, means)
    else:
        best = _sampled_best(reader, situation, -(-samples // 2), run)
        run.progress.start("Measuring on fresh deals", _run_count(samples))
        found = list(_sampled_runs(reader, situation, samples, run, "report move"))
        readings, means = [each for each, _ in found], [each for _, each in found]
    return MoveAdvice(
        view,
        tuple(each.name for each in situation.against),
        run.seed,
        sum(len(each.chances) for each in readings),
        _scored_moves(view, situation, means, best, listed is not None),
        float(np.mean([each.explained for each in readings])),
        situation.is_quick_trained,
        exact=listed is not None,
        holdings=tuple(_holdings(readings, opponent) for opponent in range(SEATS - 1)),
        styles=tuple(_styles(reader, readings, opponent) for opponent in range(SEATS - 1)),
    )


def _usual_move(view: View, situation: Situation, seed: int) -> int:
    return view.legal.index(situation.play.new().play(view, generator(seed)))


def _exact_best(view: View, situation: Situation, means: Sequence[_Means]) -> int:
    """Of moves that are worth the same, the player's own comes first."""
    utilities = np.mean(
        [utility(situation, each.points, each.match_wins) for each in means], axis=0
    )
    usual = _usual_move(view, situation, seed=0)
    return usual if utilities[usual] >= utilities.max() - _EQUAL else int(utilities.argmax())


def _sampled_best(reader: Reader, situation: Situation, samples: int, run: Run) -> int:
    """A learnt player is often sharper than a short search, so it gets the benefit of the doubt."""
    usual = _usual_move(reader.view, situation, run.seed)
    if len(reader.moves) == 1:
        return usual
    is_learnt, gains = isinstance(situation.play, LearntPlayer), []
    run.progress.start("Searching", _run_count(samples))
    for _, means in _sampled_runs(reader, situation, samples, run, "choose move"):
        utilities = utility(situation, means.points, means.match_wins)
        gains.append(utilities - utilities[usual])
        if is_learnt and len(gains) == _FIRST_LOOK and np.max(gains) <= 0:
            return usual
    moments = Moments.of_deals(np.transpose(gains))
    sure_gains = np.nan_to_num(
        moments.mean - _DOUBT * moments.stderr if is_learnt else moments.mean
    )
    return int(sure_gains.argmax()) if sure_gains.max() > 0 else usual


def _run_count(samples: int) -> int:
    return max(min(_RUNS, samples), -(-samples // _LONGEST_RUN))


def _sampled_runs(
    reader: Reader, situation: Situation, samples: int, run: Run, purpose: str
) -> Iterator[tuple[Reading, _Means]]:
    keys = deal_keys(run.seed, purpose, range(_run_count(samples)))
    sample = partial(_one_run, reader, situation, -(-samples // len(keys)))
    for found in run.workers.map(sample, keys.tolist()):
        run.progress.advance()
        yield found


def _one_run(
    reader: Reader, situation: Situation, samples: int, key: int
) -> tuple[Reading, _Means]:
    reading = reader.sampled(samples, key)
    means = _weighted_means(reader, reading.outcomes)
    if situation.totals is not None:
        scores = _scores(reader.view, reading.outcomes).reshape(samples, -1, SEATS).swapaxes(0, 1)
        leaders, keys = np.full(samples, reader.position.leader), deal_keys(key, "", range(samples))
        wins = match_chances(situation, scores, leaders, keys)
        means = means._replace(match_wins=wins.mean(axis=1))
    # The outcomes are dropped once they are averaged, to save memory over many runs.
    return replace(reading, outcomes=reading.outcomes[:0]), means


def _exact_means(reader: Reader, situation: Situation, reading: Reading) -> list[_Means]:
    """One observation; or for the match, one for each fixed sample of its later deals."""
    outcomes, means = reading.outcomes, _weighted_means(reader, reading.outcomes)
    if situation.totals is None:
        return [means]
    endings, which = np.unique(_scores(reader.view, outcomes), axis=0, return_inverse=True)
    weights = np.zeros((len(reader.moves), len(endings)))
    np.add.at(weights, (outcomes["move"], which.ravel()), outcomes["weight"])
    keys = deal_keys(0, "exact move", range(_MATCH_REPEATS))
    scores = np.repeat(endings[:, None], len(keys), axis=1)
    leaders = np.full(len(keys), reader.position.leader)
    chances = np.einsum("me,ek->km", weights, match_chances(situation, scores, leaders, keys))
    return [means._replace(match_wins=each) for each in chances]


def _scores(view: View, outcomes: Array) -> Array:
    """[outcome, seat from the viewer on]. Kernels know nothing of All-Indi."""
    scores: Array = outcomes["scores"].copy()
    scores[:, [(seat - view.seat) % SEATS for seat in view.declared]] = ALL_INDI_SCORE
    return scores


def _weighted_means(reader: Reader, outcomes: Array) -> _Means:
    def mean(values: Array) -> Array:
        return np.bincount(outcomes["move"], outcomes["weight"] * values, len(reader.moves))

    rules = reader.view.rules
    tricks = range(BIG_SLOT - rules.small_groups, BIG_SLOT + 1)
    points = mean(side_points(rules, _scores(reader.view, outcomes)))
    by_trick = np.column_stack([mean(outcomes["trick_points"][:, trick]) for trick in tricks])
    return _Means(points, np.zeros_like(points), mean(outcomes["takes"]), by_trick)


def _scored_moves(
    view: View, situation: Situation, observed: Sequence[_Means], best: int, is_exact: bool
) -> tuple[ScoredMove, ...]:
    means = _Means(*(np.stack(figure, axis=-1) for figure in zip(*observed, strict=True)))
    utilities = utility(situation, means.points, means.match_wins).mean(axis=1)
    objectives = (means.points,) if situation.totals is None else (means.points, means.match_wins)
    moments = Moments.of_deals(
        np.array([one for each in objectives for one in (each, each[best] - each)])
    )
    # Rounding hides the last bits of long sums, by which equal moves would seem to differ.
    values, errors = moments.mean.round(9) + 0, moments.stderr
    if is_exact:
        errors[:2] = 0  # the points and their loss; the match's later deals are still a sample
    return tuple(
        ScoredMove(
            len(observed),
            *np.column_stack([values[:, at], errors[:, at]]).ravel().tolist(),
            _rules=view.rules,
            group=view.legal[at],
            win_chance=round(float(means.takes[at].mean()), 9),
            trick_points=tuple(means.trick_points[at].mean(axis=-1).round(9).tolist()),
        )
        for at in sorted(range(len(utilities)), key=lambda at: (at != best, -utilities[at]))
    )


def _holdings(readings: Sequence[Reading], opponent: int) -> tuple[Holding, ...]:
    """The groups that an opponent is likeliest to have still in hand."""
    cards = np.concatenate([each.holdings["cards"][:, opponent] for each in readings])
    weights = np.concatenate([each.chances for each in readings]) / len(readings)
    groups, which = np.unique(cards, return_inverse=True)
    chances = np.bincount(which.ravel(), np.repeat(weights, cards.shape[1])) * (groups != 0)
    return tuple(
        Holding(
            Group(card for card in DECK if int(groups[at]) >> card & 1),
            round(chances[at].item(), 9),
        )
        for at in np.argsort(-chances, kind="stable")[:_MOST_HOLDINGS]
        if chances[at] >= _LEAST_CHANCE
    )


def _styles(reader: Reader, readings: Sequence[Reading], opponent: int) -> dict[str, float]:
    """The chance of each of an opponent's styles, the likeliest first."""
    count, chances = len(reader.styles), dict[str, float]()
    weights = np.mean(
        [np.bincount(each.hypotheses, each.chances, count) for each in readings], axis=0
    )
    for styles, weight in zip(reader.styles, weights.tolist(), strict=True):
        chances[styles[opponent].name] = round(chances.get(styles[opponent].name, 0) + weight, 9)
    return dict(sorted(chances.items(), key=lambda each: -each[1]))
