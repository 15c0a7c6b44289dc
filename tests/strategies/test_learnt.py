import random

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._engine.playing.playout import play_deals
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._game.deal import Deal, best_laid
from hazari_ai._game.view import view_during
from hazari_ai._strategies.resolver import Resolver
from tests.support.rules import random_hands, random_partition

PLAYER = Resolver(hz.Rules()).player("equilibrium")


def turns(rules, seed):
    """Each view and move of a deal of random partitions, and then the deal."""
    rng = random.Random(seed)
    partitions = [random_partition(rng, hand, rules) for hand in random_hands(rng, rules)]
    deal, made = Deal(partitions, seed % 4, rules), []
    while not deal.is_over:
        view = view_during(deal, hz.View(rules, partitions[deal.turn].hand, deal.turn, deal.leader))
        made.append((view, view.legal[0] if len(view.legal) == 1 else PLAYER.play(view, None)))
        deal.lay(made[-1][1])
    return made, deal


@pytest.mark.parametrize("rules", ["free-order", "ten-card,bust", "partnership,troy-bonus"])
def test_the_kernel_plays_as_the_player_does_from_a_view_alone(rules):
    """The kernel's deal holds every hand, and a view holds none but its own."""
    rules = hz.Rules.parse(rules)
    for seed in range(60):
        made, deal = turns(rules, seed)
        groups = np.array([[pack_partition(each) for each in deal.partitions]])
        played = play_deals(tables_for(rules), (PLAYER.record,) * 4, groups, [deal.leader], [0])
        slots = [3 if group.is_big else view.partition.groups.index(group) for view, group in made]
        assert played.log[0].tolist() == slots
        assert tuple(played.scores[0]) == deal.result().scores


def test_the_last_to_lay_does_not_overtake_its_partner_for_nothing():
    rules, cases = hz.Rules.parse("partnership"), 0
    for seed in range(60):
        for view, group in turns(rules, seed)[0]:
            if len(view.table) == 3 and best_laid(view.table, rules) == 1 and len(view.legal) > 1:
                assert group == view.legal[-1]
                cases += 1
    assert cases > 10
