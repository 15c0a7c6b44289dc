import random
import subprocess
import sys
import warnings
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import hazari_ai as hz
from hazari_ai import rl
from hazari_ai._game import match as match_rules
from hazari_ai._game.deal import Deal
from hazari_ai._game.partition import is_valid
from tests.support.arena import quick_first
from tests.support.plain import valid_partitions
from tests.support.rules import random_hands, random_rules

EXTRAS = "ten-card,partnership,bust,all-indi,short"
TASKS = [("free-order", "deal"), ("traditional", "deal"), (EXTRAS, "match")]


def any_legal(observation, rng):
    return rng.choice(np.flatnonzero(observation["action_mask"]).tolist())


def played(env, seed, watch=lambda agent, observation, action: None):
    """Play at random to the end, and give each agent's rewards as `last` reports them."""
    rng, returns = random.Random(seed), dict.fromkeys(env.possible_agents, 0)
    env.reset(seed=seed)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        returns[agent] += reward
        action = None if terminated or truncated else any_legal(observation, rng)
        watch(agent, observation, action)
        env.step(action)
    return list(returns.values())


@pytest.mark.parametrize(("rules", "episode"), TASKS)
def test_pettingzoo_conformance(rules, episode):
    with warnings.catch_warnings():
        # It warns of masked observations in any game but its own.
        warnings.filterwarnings("ignore", "Observation (is not a NumPy|space for each agent)")
        api_test(rl.env(rules=rules, episode=episode), num_cycles=100)
    seed_test(lambda: rl.env(rules=rules, episode=episode), num_cycles=50)


@pytest.mark.parametrize(("rules", "episode"), TASKS)
@pytest.mark.filterwarnings("error")
def test_gymnasium_conformance(rules, episode):
    check_env(rl.gym_env(rules, against="greedy,random/random,peaks", episode=episode))


def scores_of_actions(rules, leader, hands, actions):
    """The plain rules' scores, from the documented meaning of each action."""
    partitions = []
    for seat, hand in enumerate(hands):
        picked = [action for who, action in actions if who == seat and action < 52]
        small = [picked[at : at + 3] for at in range(0, len(picked), 3)]
        partitions.append(hz.Partition.of([*small, set(hand) - set(picked)], rules))
    assert all(map(is_valid, partitions))
    deal = Deal(partitions, leader, rules)
    for seat in (who for who, action in actions if action == 57):
        deal.declare(seat)
    lays = [(who, action) for who, action in actions if 52 <= action <= 55]
    while not deal.is_over:
        group = deal.legal()[0]
        if len(deal.legal()) > 1:
            seat, action = lays.pop(0)
            group = partitions[seat].groups[-1 if action == 55 else action - 52]
        deal.lay(group)
    return deal.result().scores


@pytest.mark.slow
def test_rewards_equal_the_plain_rules_scores():
    declared = 0
    for seed in range(40):
        rules, actions, hands = random_rules(random.Random(seed)), [], {}

        def watch(agent, observation, action, actions=actions, hands=hands):
            seat = int(agent[-1])
            hands.setdefault(seat, np.flatnonzero(rl.unpack(observation)["loose"]).tolist())
            actions += [(seat, action)] * (action is not None)

        returns = played(rl.env(rules=rules), seed, watch)
        scores = scores_of_actions(rules, actions[0][0], [hands[at] for at in range(4)], actions)
        assert returns == [sum(scores[each] for each in rules.side_of(at)) for at in range(4)]
        declared += any(action == 57 for _, action in actions)
    assert declared


@pytest.mark.parametrize("rules", ["traditional,short", EXTRAS])
def test_a_match_pays_its_totals_or_its_winner(rules):
    env = rl.env(rules=rules, episode="match")
    returns = played(env, 1)
    result = hz.MatchRecord.from_dict(env.record().to_dict()).replay()
    sides = len(result.rules.sides)
    assert len(result.deals) > 1 and not result.tie_break_deals
    assert returns == [result.side_totals[seat % sides] for seat in range(4)]
    wins = played(rl.env(rules=rules, episode="match", reward="win"), 1)
    assert wins == [seat % sides == result.winner for seat in range(4)]


def test_an_unfinished_match_is_truncated(monkeypatch):
    monkeypatch.setattr(match_rules, "MAX_DEALS", 2)
    env, endings = rl.env(episode="match", reward="win"), set()
    assert played(env, 0, lambda *_: endings.add(env.last()[2:4])) == [0] * 4
    assert endings == {(False, False), (False, True)}


@pytest.mark.parametrize("seed", quick_first(2, range(6)))
def test_an_observation_holds_own_and_laid_cards_and_no_others(seed):
    env = rl.env(rules=random_rules(random.Random(seed)), render_mode="ansi")

    def watch(*_):
        if (deal := env.record().in_progress) is None:
            return
        laid = {card for group in deal.laid for card in group}
        for agent, hand in zip(env.possible_agents, deal.hands, strict=True):
            observation = env.observe(agent)
            planes = [part for part in rl.unpack(observation).values() if part.shape[-1] == 52]
            counts = np.vstack([part.reshape(-1, 52) for part in planes]).sum(axis=0)
            assert counts.tolist() == [card in hand or card in laid for card in range(52)]
            assert set(np.flatnonzero(observation["action_mask"][:52])) <= set(hand)
            assert observation["action_mask"].any() == (agent == env.agent_selection)
        assert sum(map(env.render().count, "♠♥♦♣")) == len(laid)

    played(env, seed, watch)


def test_how_others_arrange_leaves_an_observation_as_it_was():
    seen = set()
    for seed in range(4):
        env, rng = rl.env(rules="traditional"), random.Random(seed)
        env.reset(seed=0)
        for _ in range(27):  # three players' picks
            env.step(any_legal(env.last()[0], rng))
        seen.add(env.last()[0]["observation"].tobytes())
    assert len(seen) == 1


def test_the_masks_reach_every_valid_partition_and_no_dead_end():
    rules = hz.Rules.parse("traditional,ten-card")
    hand = random_hands(random.Random(0), rules)[0]
    following = {}  # for the cards picked so far: those that some valid partition goes on with
    for partition in valid_partitions(hand, rules):
        for first, second in permutations(partition.small):
            for order in (one + two for one in permutations(first) for two in permutations(second)):
                for length in range(6):
                    following.setdefault(order[:length], set()).add(order[length])
    env, rng, narrowed = rl.env(rules), random.Random(0), 0
    for _ in range(150):
        env.reset(options={"hands": hand, "leader": 0})
        picked = ()
        while env.agent_selection == "player_0":
            pickable = np.flatnonzero(env.last()[0]["action_mask"]).tolist()
            assert set(pickable) == following[picked]
            narrowed += len(pickable) < len(hand) - len(picked)
            picked += (rng.choice(pickable),)
            env.step(picked[-1])
    assert narrowed > 50


def test_a_masked_action_is_refused_and_changes_nothing():
    env = rl.env()
    env.reset(seed=0)
    before = env.last()[0]["observation"]
    with pytest.raises(hz.IllegalMoveError, match="action 55 is masked out"):
        env.step(55)
    with pytest.raises(hz.OptionError, match="from 0 to 57"):
        env.step(58)
    assert (env.last()[0]["observation"] == before).all()


def test_the_single_agent_plays_seat_0_against_the_bots():
    env = rl.gym_env(against="greedy")
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=3)
    assert env.step(57)[4] == {"illegal_action": True}
    over = False
    while not over:
        _, reward, over, _, info = env.step(env.action_masks().argmax())
        assert not info["illegal_action"]
    (deal,) = env.record().deals
    assert reward == deal.scores[0]
    assert all(each == hz.arrange(each.hand, "greedy") for each in deal.partitions[1:])
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    "options", [{"episode": "game"}, {"reward": "win"}, {"render_mode": "rgb"}, {"rules": "trad"}]
)
def test_bad_options(options):
    with pytest.raises(hz.HazariError):
        rl.env(**options)


@pytest.mark.slow
def test_a_missing_extra_names_the_install_command():
    script = (
        "import sys; sys.modules['pettingzoo'] = sys.modules['gymnasium'] = None\n"
        "from hazari_ai import rl\n"
        "for make in rl.env, rl.gym_env, lambda: rl.vector_env(2):\n"
        "    try: make()\n"
        "    except ImportError as error: print(error)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert [line.endswith('pip install ".[rl]"') for line in done.stdout.splitlines()] == [True] * 3


class Lowest(rl.Agent):
    """Takes the last action allowed, so it declares whenever it may, and notes what it saw."""

    def __init__(self):
        self.seen = []

    def act(self, observation, rng):
        self.seen.append(observation["observation"].tobytes())
        return np.flatnonzero(observation["action_mask"])[-1]


@pytest.mark.parametrize("rules", ["traditional,short", EXTRAS])
def test_an_agent_sees_and_does_the_same_as_a_strategy_as_in_the_environment(rules):
    from hazari_ai._play import LiveMatch
    from hazari_ai._strategies.resolver import Resolver

    env, in_env = rl.gym_env(rules, against="greedy", episode="match"), Lowest()
    observation, over = env.reset(seed=0)[0], False
    while not over:
        observation, _, over, _, _ = env.step(in_env.act(observation, None))
    record, seen = env.record(), []

    class Seated(Lowest):
        def __init__(self):
            self.seen = seen

    bots = dict(enumerate(map(Resolver(record.rules).strategy, [Seated, *["greedy"] * 3])))
    game = LiveMatch(replace(record, deals=()), bots)
    while game.step():
        pass
    assert game.record() == record
    assert seen == in_env.seen


def test_an_agent_is_checked_like_any_strategy():
    class Stubborn(rl.Agent):
        def act(self, observation, rng):
            return 55

    hz.check_strategy(Lowest, deals=4)
    with pytest.raises(hz.StrategyError, match=r"Stubborn.*action 55 is masked out"):
        hz.check_strategy(Stubborn)
