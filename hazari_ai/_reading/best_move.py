"""Which group to lay: each move is played on to the end, over a reading of the hidden hands."""

import math
from dataclasses import dataclass

import numpy as np

from hazari_ai._advice.monte_carlo import Simulating
from hazari_ai._advice.results import estimates_of
from hazari_ai._advice.simulation import Situation, match_chances, side_points, utility
from hazari_ai._base.running import Run
from hazari_ai._base.statistics import ENDLESS
from hazari_ai._engine.dealing import deal_keys, generator
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.reading.hidden_groups import group_chances, size_and_number
from hazari_ai._engine.reading.outcomes import Rollouts, try_moves
from hazari_ai._engine.reading.pairing import numbered_sets
from hazari_ai._game.cards import DECK, SEATS, Group
from hazari_ai._game.deal import ALL_INDI_SCORE
from hazari_ai._game.view import View
from hazari_ai._reading.move_advice import Holding, MoveAdvice, ScoredMove
from hazari_ai._reading.reader import Reader, Reading
from hazari_ai._strategies.base import Player

_LISTED_DEALS = 16_384  # the most that a listing plays out
_MOST_MEASUREMENTS = 3
_MATCH_REPEATS = 64  # of the match's later deals, which are sampled even after a listing
_BRANCHES_A_SAMPLE = 8  # how finely the choices of players who choose by chance are followed
# How far a deal that was not drawn may be from the mean, in points and in the chance to win the
# match. With less, intervals that rest on few deals cover too seldom.
_POINTS_SPREAD, _CHANCE_SPREAD = 40.0, 0.1
_EQUAL = 1e-9  # utilities this close differ only by rounding
_MOST_HOLDINGS, _LEAST_CHANCE = 10, 0.001


@dataclass(frozen=True)
class MoveValues:
    """What each legal move leads to on each deal of a reading."""

    reading: Reading
    points: Array  # [move, deal]
    match_wins: Array  # [move, deal]: the chance to win the match; 0 without match totals
    by_repeat: Array  # [move, repeat]: that chance under each sample of the match's later deals
    takes: Array  # by move: the chance to take this trick
    trick_points: Array  # [move, trick]

    def utilities(self, situation: Situation) -> list[float]:
        return list(map(self.reading.mean, utility(situation, self.points, self.match_wins)))


class Searcher(Simulating, Player):
    """The `expert` player, which reads the hidden hands before each move."""

    def play(self, view: View, rng: np.random.Generator) -> Group:
        return choose_move(view, self.situation(view), self.samples, Run(int(rng.integers(2**63))))


def choose_move(view: View, situation: Situation, samples: int, run: Run) -> Group:
    """The best move, for a player who will read the hands again at its later turns."""
    if len(view.legal) == 1:
        return view.legal[0]
    reader, key = Reader(view, situation, samples, run.workers), _key(run.seed, "choose move")
    tried = try_each_move(reader, situation, samples, key, reads_later=True)
    return view.legal[_best(view, situation, tried)]


def advise_move(view: View, situation: Situation, samples: int, run: Run) -> MoveAdvice:
    """The best move first. Sampled figures come from deals that had no say in choosing it."""
    reader = Reader(view, situation, samples, run.workers)
    run.progress.start("Reading the hidden hands", 0)
    if reader.weighs_every_set:  # a listing must not depend on the seed or on the samples
        tried = try_each_move(reader, situation, _LISTED_DEALS, _key(0, "list deals"))
    else:
        tried = try_each_move(reader, situation, -(-samples // 2), _key(run.seed, "choose move"))
    best = _best(view, situation, tried)
    is_listed = reader.weighs_every_set and tried.reading.is_listed
    for attempt in range(0 if is_listed else _MOST_MEASUREMENTS):
        tried = try_each_move(reader, situation, samples, _key(run.seed, f"report move {attempt}"))
        leader = min(scored_moves(view, situation, tried, best), key=lambda move: move.loss.value)
        if leader.loss.high >= 0:
            break
        best = view.legal.index(leader.group)
    reading = tried.reading
    return MoveAdvice(
        view,
        tuple(each.name for each in situation.against),
        run.seed,
        len(reading.deals),
        scored_moves(view, situation, tried, best, is_listed),
        reading.explained,
        situation.is_quick_trained,
        exact=is_listed,
        holdings=tuple(_holdings(reader, reading, seat) for seat in range(1, SEATS)),
        styles=tuple(_styles(reader, reading, seat) for seat in range(1, SEATS)),
    )


def _key(seed: int, purpose: str) -> int:
    return int(deal_keys(seed, purpose, range(1))[0])


def try_each_move(
    reader: Reader, situation: Situation, samples: int, key: int, reads_later: bool = False
) -> MoveValues:
    view, reading = reader.view, reader.read(samples, key)
    chances, rules = reading.deals["chance"], view.rules
    rollouts = Rollouts(
        reader.moves,
        np.ascontiguousarray(reading.deals["holdings"]["split"]["groups"]),
        np.ascontiguousarray(reading.deals["hypothesis"]),
        1 / (chances * samples * _BRANCHES_A_SAMPLE),
        key,
        reads_later,
    )
    outcomes = try_moves(reader.model, reader.position, rollouts)
    moves, scores = len(view.legal), np.ascontiguousarray(outcomes["scores"])
    # Kernels know nothing of All-Indi.
    scores[:, [(seat - view.seat) % SEATS for seat in view.declared]] = ALL_INDI_SCORE
    cells = outcomes["move"].astype(np.int64) * len(chances) + outcomes["deal"]
    weights = outcomes["chance"] * chances[outcomes["deal"]]

    def by_deal(values: Array) -> Array:
        return np.bincount(cells, outcomes["chance"] * values).reshape(moves, -1)

    def by_move(values: Array) -> Array:
        return np.bincount(outcomes["move"], weights * values)

    points = by_deal(side_points(rules, scores))
    match_wins, by_repeat = np.zeros_like(points), np.zeros((moves, _MATCH_REPEATS))
    if situation.totals is not None:
        wins = _match_wins(situation, scores, reader.position.leader)
        match_wins = by_deal(wins.mean(axis=1))
        by_repeat = np.column_stack([by_move(repeat) for repeat in wins.T])
    tricks = outcomes["trick_points"].T[BIG_SLOT - rules.small_groups :]
    trick_points = np.column_stack([by_move(trick) for trick in tricks])
    return MoveValues(
        reading, points, match_wins, by_repeat, by_move(outcomes["takes"]), trick_points
    )


def _match_wins(situation: Situation, scores: Array, leader: int) -> Array:
    """[outcome, repeat]: the chance to win the match, under fixed samples of its later deals."""
    # Four 16-bit scores are one 64-bit number, and those are far quicker to sort than rows.
    _, first, which = np.unique(scores.view(np.int64), return_index=True, return_inverse=True)
    keys = deal_keys(0, "later deals", range(_MATCH_REPEATS))
    distinct = np.repeat(scores[first, None], len(keys), axis=1)
    wins: Array = match_chances(situation, distinct, np.full(len(keys), leader), keys)
    return wins.astype(np.float32)[which.ravel()]


def _best(view: View, situation: Situation, tried: MoveValues) -> int:
    """Of moves that are worth the same, the player's usual one comes first."""
    usual = view.legal.index(situation.play.new().play(view, generator(0)))
    utilities = tried.utilities(situation)
    return usual if utilities[usual] >= max(utilities) - _EQUAL else int(np.argmax(utilities))


def scored_moves(
    view: View, situation: Situation, tried: MoveValues, best: int, is_listed: bool = False
) -> tuple[ScoredMove, ...]:
    reading, points, wins, repeats = tried.reading, tried.points, tried.match_wins, tried.by_repeat

    def estimate(values: Array, spread: float, by_repeat: Array | None = None) -> list[float]:
        stderr = 0.0 if is_listed else reading.stderr(values, spread)
        if by_repeat is not None:
            stderr = math.hypot(stderr, by_repeat.std(ddof=1) / math.sqrt(len(by_repeat)))
        # Rounding hides the last bits of long sums, by which equal moves would seem to differ.
        return [round(reading.mean(values), 9) + 0, stderr]

    def scored(move: int) -> ScoredMove:
        is_other = move != best
        figures = estimate(points[move], _POINTS_SPREAD)
        figures += estimate(points[best] - points[move], _POINTS_SPREAD * is_other)
        if situation.totals is not None:
            figures += estimate(wins[move], _CHANCE_SPREAD, repeats[move])
            figures += estimate(
                wins[best] - wins[move], _CHANCE_SPREAD * is_other, repeats[best] - repeats[move]
            )
        return ScoredMove(
            *estimates_of(figures, observations, view.rules),
            group=view.legal[move],
            win_chance=round(float(tried.takes[move]), 9),
            trick_points=tuple(tried.trick_points[move].round(9).tolist()),
        )

    most = ENDLESS if situation.totals is None else _MATCH_REPEATS
    observations = int(np.clip(reading.effective_deals, 2, most))
    utilities = tried.utilities(situation)
    order = sorted(range(len(utilities)), key=lambda move: (move != best, -utilities[move]))
    return tuple(map(scored, order))


def _holdings(reader: Reader, reading: Reading, seat: int) -> tuple[Holding, ...]:
    """The groups that an opponent is likeliest to have still in hand."""
    deals, model = reading.deals, reader.model
    weakest_melds = model.styles["weakest_meld"][model.hypotheses[deals["hypothesis"], seat]]
    holdings = np.ascontiguousarray(deals["holdings"][:, seat - 1])
    chances = group_chances(model.tables, weakest_melds, holdings, deals["chance"].copy())
    likely = np.flatnonzero(chances >= _LEAST_CHANCE)
    likeliest = likely[np.argsort(-chances[likely], kind="stable")[:_MOST_HOLDINGS]]
    return tuple(Holding(_group(number), round(chances[number].item(), 9)) for number in likeliest)


def _group(group_number: int) -> Group:
    size, number = size_and_number(group_number)
    cards = int(numbered_sets(DECK, size, np.array([number]))[0])
    return Group(card for card in DECK if cards >> card & 1)


def _styles(reader: Reader, reading: Reading, seat: int) -> dict[str, float]:
    """The chance of each of an opponent's styles, the likeliest first."""
    styles, chances = reader.model.hypotheses[:, seat], dict[str, float]()
    weights = np.bincount(reading.deals["hypothesis"], reading.deals["chance"], len(styles))
    for style, weight in zip(styles, weights.tolist(), strict=True):
        name = reader.opponents.styles[style].name
        chances[name] = round(chances.get(name, 0) + weight, 9)
    return dict(sorted(chances.items(), key=lambda each: -each[1]))
