"""The kernels show and play exactly what the plain rules do, step by step."""

import random
from dataclasses import replace

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai import rl
from hazari_ai._strategies.resolver import Resolver
from tests.support.plain_environment import PlainMatch
from tests.support.rules import random_rules

RULES = [
    hz.Rules.parse("ten-card,partnership,bust,all-indi,short"),
    hz.Rules.parse("traditional,target=150"),
    *(replace(random_rules(random.Random(seed)), target=150) for seed in range(4)),
]


def plain_twin(env, bots):
    return PlainMatch(replace(env.record(), in_progress=None), bots)


def are_equal(one, other):
    return all(np.array_equal(one[part], other[part]) for part in ("observation", "action_mask"))


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_each_of_four_agents_sees_what_the_plain_rules_show(rules):
    env, rng = rl.env(rules, episode="match"), random.Random(0)
    env.reset(seed=1)
    plain = plain_twin(env, {})
    while not any(env.terminations.values()):
        action = rng.choice(np.flatnonzero(env.last()[0]["action_mask"]).tolist())
        env.step(action)
        plain.act(action)
        for seat, agent in enumerate(env.possible_agents):
            assert are_equal(env.observe(agent), plain.observe(seat))
        assert env.record() == plain.game.record()
    assert plain.game.stage == "over"


class Chancy(rl.Agent):
    def act(self, observation, rng):
        return rng.choice(np.flatnonzero(observation["action_mask"]))


@pytest.mark.parametrize("rules", RULES[:3], ids=range(3))
def test_bots_play_as_they_do_under_the_plain_rules(rules):
    against = [Chancy, "random/random", hz.mix({"greedy": 1, "peaks": 1})]
    env, is_over = rl.gym_env(rules, against=against, episode="match"), False
    observation, _ = env.reset(seed=2)
    plain = plain_twin(env, dict(enumerate(Resolver(rules).opponents(against), 1)))
    while not is_over:
        action = int(observation["action_mask"].argmax())
        observation, _, is_over, _, _ = env.step(action)
        plain.act(action)
        assert are_equal(observation, plain.observe(0))
        assert env.record() == plain.game.record()
