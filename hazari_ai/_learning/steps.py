"""Training steps, against the learner itself or against a fixed strategy."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.dealing import deal_hands
from hazari_ai._engine.jit import Array, Record
from hazari_ai._engine.packing import SLOTS
from hazari_ai._engine.streams import deal_keys, subkeys
from hazari_ai._engine.tables import tables_for
from hazari_ai._engine.workers import Workers, chunked
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import Rules
from hazari_ai._learning.experience import Practice, learn_from
from hazari_ai._learning.learner import Learner
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.learnt import arranger_record, player_record
from hazari_ai._strategies.model import ARRAYS

STEP_DEALS = 1024
_CHUNK_DEALS = 256
_STANDINGS_SETTLE = 0.6  # of the way through; the networks then finish on a fixed scale


@dataclass(frozen=True)
class Course:
    """A budget of steps. The learning rate falls to nothing over it."""

    steps: int
    seed: int
    rate: float = 0.06
    against: Strategy | None = None  # None is self-play


def take_step(learner: Learner, course: Course, workers: Workers) -> None:
    first, done = learner.step * STEP_DEALS, learner.step / course.steps
    arrays = {name: learner.arrays[name] for name in ARRAYS}
    study = partial(_study, learner.rules, arrays, course)
    lessons = list(workers.map(study, chunked(range(first, first + STEP_DEALS), _CHUNK_DEALS)))
    is_settling = course.against is None and done < _STANDINGS_SETTLE
    learner.take(lessons, course.rate * (1 - done) ** 2, is_settling)


def _study(rules: Rules, arrays: Mapping[str, Array], course: Course, numbers: range) -> Record:
    tables, against = tables_for(rules), course.against
    keys = deal_keys(course.seed, "self-play" if against is None else "reply", numbers)
    hands = deal_hands(rules.deck, rules.cards, keys)
    arranger, player = arranger_record(arrays, rules), player_record(arrays)
    rival, rivals = player, np.empty((0, SEATS, SLOTS), np.int32)
    if against is not None:
        rival, arrangers = against.player.record, (against.arranger.record,) * SEATS
        _, rivals = arrange_deals(tables, arrangers, hands, np.zeros(len(keys), np.int64), keys)
    return learn_from(
        tables, arranger, player, rival, Practice(hands, subkeys(keys, "try"), rivals)
    )
