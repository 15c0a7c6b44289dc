"""Training by self-play or against a fixed strategy, and the duels that measure what it gains."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from hazari_ai._base.errors import FileError
from hazari_ai._base.running import Run, chunked, running
from hazari_ai._base.statistics import Estimate
from hazari_ai._base.stored import cache_path, keep_in_cache, load_arrays, save_arrays
from hazari_ai._base.workers import Workers
from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.dealing import deal_hands, deal_keys, subkeys
from hazari_ai._engine.gradients import Batch, sum_gradients
from hazari_ai._engine.jit import Array, Record
from hazari_ai._engine.packing import SLOTS
from hazari_ai._engine.tables import tables_for
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import Rules
from hazari_ai._learning.learner import Learner
from hazari_ai._learning.results import CurvePoint, Training
from hazari_ai._strategies import learnt
from hazari_ai._strategies.base import Speed, Strategy
from hazari_ai._strategies.baselines import THRIFTY, Percentile
from hazari_ai._strategies.learnt import Model
from hazari_ai._strategies.lockstep import Dealt, arrange_alone, play_alone
from hazari_ai._strategies.resolver import Resolver, StrategyLike
from hazari_ai._strategies.views import opening_views
from hazari_ai._version import __version__

STEP_DEALS = 1024
_CHUNK_DEALS = 256
# The quantiles are frozen after this share of the steps, so that the networks end on fixed inputs.
_FREEZE_QUANTILES = 0.6
CHECKPOINT_FORMAT, CHECKPOINT_VERSION = "hazari-checkpoint", 1
_CHECKPOINT_STEPS = 50
_CURVE_POINTS = 10
_CURVE_DEALS = (256, 16_384)  # the fewest and the most
_FEWEST_DUEL_DEALS = 16
QUICK_STEPS = 100
REPLY_RATE = 0.03  # a reply starts from a trained model, so it takes smaller steps

_quick_models: dict[Rules, Model] = {}

_DUEL_CHUNK, _PLAIN_DUEL_CHUNK = 1024, 16


class _Header(TypedDict):
    settings: dict[str, Any]
    step: int
    curve: list[tuple[int, float, float, float, float]]


@dataclass(frozen=True)
class Schedule:
    """A budget of steps. The learning rate falls to nothing over it."""

    steps: int
    seed: int
    rate: float = 0.06
    against: Strategy | None = None  # None is self-play


@dataclass(frozen=True)
class Opponent:
    """The strategy that a reply is trained against, and the model that the reply starts from."""

    real: Strategy
    compiled: Strategy  # This is its surrogate, or itself if it needs none.
    start: Model

    @classmethod
    def of(cls, given: StrategyLike, resolver: Resolver) -> Opponent:
        real = resolver.strategy(given)
        return cls(real, resolver.surrogate(real), resolver.model())


def quick_trained(rules: Rules, threads: int | None) -> Model:
    """A model for rules that are far from every shipped one: cached, or from a short training."""
    rules = learnt.as_learnt(rules)
    if rules not in _quick_models:
        _quick_models[rules] = _load_or_train(rules, threads)
    return _quick_models[rules]


def _load_or_train(rules: Rules, threads: int | None) -> Model:
    start = learnt.nearest_shipped_model(rules)
    recipe = json.dumps([rules.to_dict(), start.fingerprint, QUICK_STEPS, __version__])
    path = cache_path(f"models/{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.npz")
    with suppress(FileError):  # A model that is missing or damaged is made again.
        return Model.load(path)
    with running(0, threads) as run, run.progress.training():
        run.progress.note(
            "equilibrium does not know these rules yet, so it is quick-trained once, for "
            f"{QUICK_STEPS} steps from its model for {start.rules.name} (about ten seconds). "
            "`hazari train` learns them in full."
        )
        run.progress.start("Quick training", QUICK_STEPS)
        model = replace(adapt(start, rules, QUICK_STEPS, run), is_quick=True)
    keep_in_cache(path, "this quick-trained strategy", model.save)
    return model


def adapt(start: Model, rules: Rules, steps: int, run: Run) -> Model:
    """A model for these rules, by self-play that starts from a model for others."""
    return train_on(learnt.carried_over(start, rules), Schedule(steps, run.seed), run)


def train(
    rules: Rules, steps: int, run: Run, checkpoint: Path | None, opponent: Opponent | None = None
) -> Training:
    """Go on from the checkpoint if there is one. The result is that of an unbroken run."""
    schedule = Schedule(steps, run.seed)
    settings: dict[str, Any] = {"rules": rules.to_dict(), "steps": steps, "seed": run.seed}
    learner, curve = Learner.from_nothing(rules, run.seed), list[CurvePoint]()
    if opponent:
        schedule = Schedule(steps, run.seed, REPLY_RATE, opponent.compiled)
        learner, real = Learner.from_model(opponent.start), opponent.real
        settings["opponents"] = [real.name, *real.fingerprints.values(), *real.file_hashes]
    earlier = learner.model(run.seed)
    if checkpoint is not None and checkpoint.exists():
        learner, earlier, curve = _resume(checkpoint, settings, learner, earlier)
    curve_steps = {-(-steps * point // _CURVE_POINTS) for point in range(1, _CURVE_POINTS + 1)}
    run.progress.start("Training", steps)
    run.progress.advance(learner.step)
    while learner.step < steps:
        take_step(learner, schedule, run.workers)
        if learner.step in curve_steps:
            model = learner.model(run.seed)
            curve.append(_measure(model, earlier, steps, run))
            earlier = model
        if checkpoint and (learner.step in curve_steps or learner.step % _CHECKPOINT_STEPS == 0):
            _save(checkpoint, settings, learner, earlier, curve)
        run.progress.advance()
    trained = Training(learner.model(run.seed), tuple(curve))
    return _measured_against(opponent.real, trained, run) if opponent else trained


def _measured_against(opponent: Strategy, trained: Training, run: Run) -> Training:
    deals = max(deals_to_afford(opponent, 4 * _curve_deals(trained.steps)), _FEWEST_DUEL_DEALS)
    run.progress.start("Playing the trained reply", 0)
    gain = gain_against(learnt.learnt_strategy(trained._model), opponent, trained.rules, deals, run)
    return replace(trained, against=opponent.name, gain=gain, deals=deals)


def _curve_deals(steps: int) -> int:
    return min(max(4 * steps, _CURVE_DEALS[0]), _CURVE_DEALS[1])


def train_on(start: Model, schedule: Schedule, run: Run) -> Model:
    """The model after a short course, which needs no curve and no checkpoint."""
    learner = Learner.from_model(start)
    while learner.step < schedule.steps:
        take_step(learner, schedule, run.workers)
        run.progress.advance()
    return learner.model(run.seed)


def take_step(learner: Learner, schedule: Schedule, workers: Workers) -> None:
    first, done = learner.step * STEP_DEALS, learner.step / schedule.steps
    arrays = {name: learner.arrays[name] for name in learnt.ARRAYS}
    play = partial(_chunk_sums, learner.rules, arrays, schedule)
    sums = list(workers.map(play, chunked(range(first, first + STEP_DEALS), _CHUNK_DEALS)))
    move_quantiles = schedule.against is None and done < _FREEZE_QUANTILES
    learner.update(sums, schedule.rate * (1 - done) ** 2, move_quantiles)


def _chunk_sums(
    rules: Rules, arrays: Mapping[str, Array], schedule: Schedule, numbers: range
) -> Record:
    tables, against = tables_for(rules), schedule.against
    keys = deal_keys(schedule.seed, "self-play" if against is None else "reply", numbers)
    hands = deal_hands(rules.deck, rules.cards, keys)
    arranger, player = learnt.arranger_record(arrays, rules), learnt.player_record(arrays)
    rival, rivals = player, np.empty((0, SEATS, SLOTS), np.int32)
    if against is not None:
        against = against.drawn(keys[0])  # a mixture keeps one style for a whole chunk
        rival, arrangers = against.player.record, (against.arranger.record,) * SEATS
        _, rivals = arrange_deals(tables, arrangers, hands, np.zeros(len(keys), np.int64), keys)
    batch = Batch(hands, subkeys(keys, "try"), rivals)
    return sum_gradients(tables, arranger, player, rival, batch)


def _measure(model: Model, earlier: Model, steps: int, run: Run) -> CurvePoint:
    """A point of the learning curve: the gains against `percentile` and the previous point."""
    rules, now = model.rules, learnt.learnt_strategy(model)
    deals = _curve_deals(steps)
    yardstick = Strategy("percentile", Percentile("percentile", rules), THRIFTY)
    first, second = (
        gain_against(now, other, rules, deals, run, "curve")
        for other in (yardstick, learnt.learnt_strategy(earlier))
    )
    return CurvePoint(model.steps, first.value, first.stderr, second.value, second.stderr)


def _save(
    path: Path, settings: dict[str, Any], learner: Learner, earlier: Model, curve: list[CurvePoint]
) -> None:
    header = {"settings": settings, "step": learner.step, "curve": curve}
    arrays = learner.arrays | {f"earlier_{name}": array for name, array in earlier.arrays.items()}
    save_arrays(path, CHECKPOINT_FORMAT, CHECKPOINT_VERSION, header, arrays)


def _resume(
    path: Path, settings: dict[str, Any], fresh: Learner, earlier: Model
) -> tuple[Learner, Model, list[CurvePoint]]:
    header, arrays = load_arrays(path, CHECKPOINT_FORMAT, CHECKPOINT_VERSION, _Header)
    try:
        stored = header["settings"]
        # A setting that was added since the checkpoint was stored has its default there.
        stored["rules"] = Rules.from_dict(stored["rules"]).to_dict()
        if other := [name for name in settings | stored if stored.get(name) != settings.get(name)]:
            raise FileError(
                f"{path.parent} holds a training run with other {' and '.join(other)}; "
                "repeat its command, or choose another folder"
            )
        own = {name: arrays[name].reshape(like.shape) for name, like in fresh.arrays.items()}
        learner = Learner(fresh.rules, own, header["step"])
        earlier = replace(
            earlier, arrays={name: arrays[f"earlier_{name}"] for name in earlier.arrays}
        )
        for model in (earlier, learner.model(0)):
            model.check()
        return learner, earlier, [CurvePoint(*point) for point in header["curve"]]
    except FileError:
        raise
    except (KeyError, ValueError) as error:
        raise FileError(f"{path} is a damaged checkpoint: {error}") from error


def gain_against(
    one: Strategy, three: Strategy, rules: Rules, deals: int, run: Run, purpose: str = "duel"
) -> Estimate:
    """The points a deal by which `one`, alone against three of `three`, beats a fourth of those.

    Each deal is played from all four seats, and is one observation.
    """
    return Estimate.of_means(gains_by_deal(one, three, rules, deals, run, purpose))


def gains_by_deal(
    one: Strategy, three: Strategy, rules: Rules, deals: int, run: Run, purpose: str = "duel"
) -> Array:
    play = partial(_gains, one, three, rules, run.seed, purpose)
    size = _DUEL_CHUNK if min(one.speed, three.speed) >= Speed.BATCHED else _PLAIN_DUEL_CHUNK
    return np.concatenate(list(run.workers.map(play, chunked(range(deals), size))))


def deals_to_afford(strategy: Strategy, deals: int) -> int:
    """How many deals to play with this strategy, where a compiled one would get `deals`."""
    slowdown = {Speed.COMPILED: 1, Speed.BATCHED: 4, Speed.PYTHON: 16, Speed.SIMULATING: 256}
    return max(deals // slowdown[strategy.speed], 1)


def _gains(
    one: Strategy, three: Strategy, rules: Rules, seed: int, purpose: str, numbers: range
) -> Array:
    keys, gains = deal_keys(seed, purpose, numbers), np.empty(len(numbers))
    for style, rows in three.split(keys):
        for own_style, among in one.split(keys[rows]):
            deals = np.arange(len(keys))[rows][among]
            gains[deals] = _gains_of_styles(own_style, style, rules, keys[deals])
    return gains


def _gains_of_styles(one: Strategy, three: Strategy, rules: Rules, keys: Array) -> Array:
    """Each deal is played by four of `three`, and then with `one` in each seat in turn."""
    hands, count = deal_hands(rules.deck, rules.cards, keys), len(keys)
    own_keys = np.column_stack([subkeys(keys, f"arrange {seat}") for seat in range(SEATS)])
    seats, zero = np.tile(np.arange(SEATS), count), np.zeros((), np.int64)
    views = opening_views(rules, hands.reshape(-1, rules.cards), seats, zero, zero)
    arranged = np.array([arrange_alone(each, views, own_keys.ravel()) for each in (three, one)])
    seated = np.eye(1 + SEATS, SEATS, -1, np.int64).repeat(count, axis=0)
    deal = np.tile(np.arange(count), 1 + SEATS)
    picks, groups = (arranged[seated, at, deal[:, None] * SEATS + seats[:SEATS]] for at in (0, 1))
    dealt = Dealt(
        hands[deal],
        picks.astype(np.uint16),
        groups,
        np.zeros(len(deal), np.int64),
        subkeys(keys, "play")[deal],
        own_keys[deal],
    )
    batches = play_alone(rules, (three, one), seated, dealt)
    before, *after = np.concatenate([each.scores for each in batches]).reshape(-1, count, SEATS)
    by_seat = [(after[at] - before)[:, rules.side_of(at)].sum(axis=1) for at in range(SEATS)]
    gains: Array = np.mean(by_seat, axis=0)
    return gains
