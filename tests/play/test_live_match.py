import random

import pytest

from hazari_ai._base.errors import IllegalMoveError
from hazari_ai._formats.records import MatchRecord, told_apart
from hazari_ai._game.rules import Rules
from hazari_ai._play import LiveMatch
from tests.support.rules import random_partition, random_rules


def new_game(rules, seed=0):
    return LiveMatch(MatchRecord(rules, tuple("abcd"), seed, first_dealer=2), {})


def move(game, rng):
    if game.stage == "deal":
        game.step()
    elif game.stage == "arrange":
        game.lock(random_partition(rng, game.view(game.turn).hand, game.rules))
    elif game.stage == "declare":
        game.declare(rng.random() < 0.5)
    else:
        game.lay(rng.choice(game.view(game.turn).legal))


def test_a_game_can_be_saved_and_taken_up_after_any_move():
    stages = set()
    for seed in range(6):
        rules = Rules.parse(random_rules(random.Random(seed)), all_indi=True)
        unbroken, resumed = new_game(rules, seed), new_game(rules, seed)
        for step in range(60):
            stages.add(unbroken.stage)
            if unbroken.stage != "over":
                for game in (unbroken, resumed):
                    move(game, random.Random(1000 * seed + step))
                resumed = LiveMatch(MatchRecord.from_dict(resumed.record().to_dict()), {})
                assert (resumed.stage, resumed.record()) == (unbroken.stage, unbroken.record())
    assert stages == {"deal", "arrange", "declare", "lay", "over"}


def test_moves_out_of_turn_are_refused():
    rng, game = random.Random(0), new_game(Rules())
    move(game, rng)
    assert game.turn == 3
    anothers = random_partition(rng, game.view(0).hand, game.rules)
    with pytest.raises(IllegalMoveError, match="not made of the hand"):
        game.lock(anothers)
    with pytest.raises(IllegalMoveError, match="not the time to lay"):
        game.lay(anothers.big)


def test_players_of_one_name_are_told_apart():
    assert told_apart(["You", "easy", "hard", "easy"]) == ("You", "easy #1", "hard", "easy #2")
