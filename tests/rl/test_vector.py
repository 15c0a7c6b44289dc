import random
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import hazari_ai as hz
from hazari_ai import rl
from hazari_ai._game import match as match_rules
from tests.support.arena import quick_first
from tests.support.rules import random_rules

EXTRAS = "ten-card,partnership,bust,all-indi,short"
FIXED = "greedy/thrifty,balanced/strongest-first,percentile/rule-of-thumb"


def any_legal(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


def first_legal(masks, rng):
    return masks.argmax(axis=1)


def compare(n, steps, seed=0, options=None, policy=any_legal, **given):
    """Play the vector and the single environment side by side, and give the steps of the first."""
    ours, single = rl.vector_env(n, **given), SyncVectorEnv([lambda: rl.gym_env(**given)] * n)
    rng, played = np.random.default_rng(seed), []
    mine, theirs = (env.reset(seed=seed, options=options) for env in (ours, single))
    for _ in range(steps):
        for part in ("observation", "action_mask"):
            assert np.array_equal(mine[0][part], theirs[0][part])
        assert all(map(np.array_equal, mine[1:-1], theirs[1:-1]))
        assert np.array_equal(ours.action_masks(), theirs[0]["action_mask"])
        actions = policy(ours.action_masks(), rng)
        mine, theirs = ours.step(actions), single.step(actions)
        assert not mine[4]["illegal_action"].any()
        played.append((actions, *mine[1:4]))
    assert mine[0] in ours.observation_space
    return map(np.array, zip(*played, strict=True))


@pytest.mark.parametrize("seed", quick_first(3, range(12)))
def test_it_equals_the_single_environment_under_random_rules(seed):
    rules = replace(random_rules(random.Random(seed)), target=100 + 30 * seed)
    episode, reward = [("deal", "points"), ("match", "points"), ("match", "win")][seed % 3]
    *_, ended, _ = compare(3, 70, seed, rules=rules, against=FIXED, episode=episode, reward=reward)
    assert ended.any()


@pytest.mark.parametrize("rules", ["free-order", "traditional"])
def test_it_equals_the_single_environment_against_a_mixture(rules):
    against = hz.mix({"equilibrium": 2, "greedy/strongest-first": 1, "peaks/thrifty": 1})
    compare(8, 30, rules=rules, against=against)


def test_all_indi_is_declared_as_in_the_single_environment():
    actions, *_ = compare(6, 60, rules=EXTRAS, against=FIXED, episode="match")
    assert {56, 57} <= set(actions.ravel())


@pytest.mark.slow
def test_ties_are_broken_as_in_the_single_environment():
    # One deal of nine picks reaches this target, so only a tie makes a match go on.
    rules = "traditional,target=90,tie_break="
    given = {"against": FIXED, "episode": "match", "reward": "win"}
    env = rl.vector_env(1024, rules + "deal", **given)
    tied = np.flatnonzero(rl.unpack(last_observations(env, 0))["stage"][:, 0])[:8].tolist()
    ends = [
        list(compare(8, 19, tied, policy=first_legal, rules=rules + way, **given))[2]
        for way in ("deal", "troys-then-deal")
    ]
    assert not ends[0][8].any() and ends[0][17].any() and ends[1][8].any()


def test_an_unfinished_match_is_truncated(monkeypatch):
    monkeypatch.setattr(match_rules, "MAX_DEALS", 2)
    _, rewards, ended, cut_off = compare(2, 30, against=FIXED, episode="match", reward="win")
    assert cut_off.any() and not ended.any() and not rewards.any()


class Highest:
    def play(self, view, rng):
        return view.legal[0]


def test_an_opponent_in_python_plays_as_in_the_single_environment():
    *_, ended, _ = compare(2, 30, against=[("random", Highest), "greedy", "random/random"])
    assert ended.any()


@pytest.mark.slow
def test_it_stays_on_the_single_environments_deals_for_many_episodes():
    ours, single = rl.vector_env(1, against="greedy"), rl.gym_env(against="greedy")
    for seed in [5, *[None] * 140]:
        first = ours.reset(seed=seed)[0]["observation"][0]
        assert np.array_equal(first, single.reset(seed=seed)[0]["observation"])


def last_observations(env, seed, options=None):
    """Play one deal at each table under descending order, where it takes nine picks."""
    env.reset(seed=seed, options=options)
    for _ in range(9):
        observations, *_ = env.step(env.action_masks().argmax(axis=1))
    return observations["observation"]


def test_bots_that_use_chance_draw_it_from_the_seed_and_afresh_at_each_table():
    env = rl.vector_env(16, "traditional", against="random")
    options = {"hands": np.arange(52).reshape(13, 4).T, "leader": 0}
    first, again = (last_observations(env, 1, options) for _ in range(2))
    assert np.array_equal(first, again) and len(np.unique(first, axis=0)) == 16
    # Each seat holds the same ranks, so seats that shared their draws would arrange alike.
    ranks = rl.unpack(first)["tricks"].reshape(16, 4, 4, 13, 4).sum(axis=-1)
    assert not np.array_equal(ranks[:, :, 1], ranks[:, :, 2])


@pytest.mark.parametrize("against", ["greedy", ("greedy", Highest)])
def test_a_masked_action_is_replaced_by_any_legal_one(against):
    env = rl.vector_env(100, against=against)
    before, _ = env.reset(seed=0, options={"hands": "AKQJT98765432..."})
    actions = np.array([0, *[57] * 99])
    after, *_, info = env.step(actions)
    assert info["illegal_action"].tolist() == [False, *[True] * 99]
    picked = rl.unpack(after)["open"]
    assert (picked.sum(axis=1) == 1).all()
    assert np.array_equal(picked.any(axis=0), before["action_mask"][0, :52])


@pytest.mark.parametrize("actions", [[0, 58], [-1, 0], [0], [0.0, 1.0], [[0], [1, 2]], None, "ab"])
def test_bad_actions_are_refused_and_change_nothing(actions):
    env = rl.vector_env(2, against="greedy")
    env.reset(seed=0)
    before = env.action_masks()
    with pytest.raises(hz.OptionError, match="action"):
        env.step(actions)
    assert np.array_equal(env.action_masks(), before)


def test_it_must_be_reset_first_and_have_a_table():
    env, some = rl.vector_env(2, against="greedy"), {"reset_mask": [True, False]}
    for call in (env.action_masks, lambda: env.step([0, 0]), lambda: env.reset(options=some)):
        with pytest.raises(ResetNeeded):
            call()
    with pytest.raises(hz.OptionError, match="n must be from 1"):
        rl.vector_env(0)
    with pytest.raises(hz.OptionError, match="one seed or 2, not 3"):
        env.reset(seed=[1, 2, 3])


@pytest.mark.parametrize("against", ["greedy", ("greedy", Highest)])
def test_a_mask_resets_only_its_tables(against):
    env = rl.vector_env(2, against=against)
    first, _ = env.reset(seed=[7, 8])
    stepped, *_ = env.step(env.action_masks().argmax(axis=1))
    now, _ = env.reset(seed=[8, 9], options={"reset_mask": np.array([True, False])})
    expected = [first["observation"][1], stepped["observation"][1]]
    assert np.array_equal(now["observation"], expected)
    same, _ = env.reset(options={"reset_mask": [False, False]})
    assert np.array_equal(same["observation"], expected)


@pytest.mark.filterwarnings("error")
def test_gymnasium_makes_both_by_name_and_wraps_them():
    single = gymnasium.make("Hazari-v1", rules="traditional", against="greedy")
    many = gymnasium.make_vec("Hazari-v1", 3, rules="traditional", against="greedy")
    assert type(many) is type(rl.vector_env(1, against="greedy")) and many.num_envs == 3
    assert many.single_observation_space == single.observation_space
    assert many.single_action_space == single.action_space
    counted = RecordEpisodeStatistics(many)
    first = counted.reset(seed=4)[0]["observation"][0]
    assert np.array_equal(first, single.reset(seed=4)[0]["observation"])
    for _ in range(9):
        _, rewards, _, _, info = counted.step(many.action_masks().argmax(axis=1))
    assert np.array_equal(info["episode"]["r"], rewards) and (info["episode"]["l"] == 9).all()


def test_chosen_hands_play_as_in_the_single_environment():
    options = {"hands": [None, "AKQJT.A87.A53.82"], "leader": 2}
    compare(3, 40, options=options, rules="short", against=FIXED, episode="match")


def test_it_renders_each_table_as_the_single_environment_does():
    options = {"rules": "short", "against": "greedy", "episode": "match", "render_mode": "ansi"}
    many, single = gymnasium.make_vec("Hazari-v1", 2, **options), rl.gym_env(**options)
    many.reset(seed=4)
    single.reset(seed=5)
    for _ in range(20):
        many.step(many.action_masks().argmax(axis=1))
        single.step(single.action_masks().argmax())
        assert many.render()[1] == single.render()
    assert "Deal 2" in single.render()


def test_same_step_autoreset_is_that_of_gymnasiums_own_vector_environment():
    given = {"rules": "target=150", "against": FIXED, "episode": "match"}
    ours = gymnasium.make_vec("Hazari-v1", 3, autoreset_mode="same-step", **given)
    mode = ours.metadata["autoreset_mode"]
    theirs = SyncVectorEnv([lambda: rl.gym_env(**given)] * 3, autoreset_mode=mode)
    rng, episodes = np.random.default_rng(0), 0
    ours.reset(seed=0)
    theirs.reset(seed=0)
    for _ in range(60):
        actions = any_legal(ours.action_masks(), rng)
        (*mine, info), (*expected, their_info) = ours.step(actions), theirs.step(actions)
        assert data_equivalence(mine, expected, exact=True)
        for name in ("final_obs", "_final_obs", "final_info", "_final_info"):
            assert data_equivalence(info.get(name), their_info.get(name), exact=True)
        episodes += mine[2].sum()
    assert mode is AutoresetMode.SAME_STEP and episodes > 3


def test_without_autoreset_a_table_waits():
    env = rl.vector_env(1, "traditional", against="greedy", autoreset_mode=AutoresetMode.DISABLED)
    last = last_observations(env, 0)
    assert np.array_equal(env.step([0])[0]["observation"], last)
    with pytest.raises(hz.OptionError, match="SameStep"):
        rl.vector_env(1, against="greedy", autoreset_mode="soon")


def test_the_state_holds_every_hand_and_begins_with_the_agents_observation():
    hands = np.random.default_rng(0).permutation(52).reshape(4, 13)
    four, one, many = rl.env(), rl.gym_env(against="greedy"), rl.vector_env(2, against="greedy")
    four.reset(seed=0, options={"hands": hands})
    seen = [each.reset(seed=0, options={"hands": hands})[0]["observation"] for each in (one, many)]
    assert four.state() in four.state_space and many.state()[1] in many.single_state_space
    firsts = [four.observe("player_0")["observation"], seen[0], seen[1][1]]
    for state, first in zip((four.state(), one.state(), many.state()[1]), firsts, strict=True):
        parts = rl.unpack(state.reshape(4, -1))
        held = parts["loose"] + parts["groups"].sum(axis=1)
        assert [set(np.flatnonzero(each)) for each in held] == list(map(set, hands))
        assert np.array_equal(state[: len(first)], first)
