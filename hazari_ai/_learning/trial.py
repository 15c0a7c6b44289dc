"""One fresh hand against three copies of a strategy, on many fresh deals of the other cards."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hazari_ai._advice.moves import Searcher
from hazari_ai._advice.playouts import Lineup, play_for_scores, side_points
from hazari_ai._advice.sampling import sample_deals, view_at_start
from hazari_ai._advice.situation import Situation
from hazari_ai._engine.dealing import deal_hands
from hazari_ai._engine.jit import Array
from hazari_ai._engine.streams import deal_keys, generator, subkeys
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.deal import Deal
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.seated import Seated, play_on

FRESH_DEALS = 1024


def trial_hand(rules: Rules, seed: int, number: int) -> Hand:
    keys = deal_keys(seed, "trial hands", range(number, number + 1))
    return Hand(deal_hands(rules.deck, rules.cards, keys)[0, 0].tolist())


class Trial:
    """Hand `number` of a seed. The hands take the four places in turn."""

    def __init__(self, rules: Rules, against: Strategy, seed: int, number: int) -> None:
        keys = deal_keys(seed, "trial hands", range(number, number + 1))
        hand, place = trial_hand(rules, seed, number), number % SEATS + 1
        self.seed = int(subkeys(keys, "choices")[0]) % 2**63
        self.situation = Situation(hand, rules, (against,) * 3, against.player, place)
        self.view = view_at_start(self.situation, hand, 0, (1 - place) % SEATS)
        self.fresh = sample_deals(self.situation, self.seed, "report", range(FRESH_DEALS))

    def partition_of(self, strategy: Strategy) -> Partition:
        return Seated(strategy).arrange(self.view, generator(self.seed))

    def points(self, partitions: Sequence[Partition], player: Role) -> Array:
        """Each partition's mean over the fresh deals."""
        situation = replace(self.situation, play=player)
        scores = play_for_scores(situation, Lineup.of(partitions), self.fresh)
        means: Array = side_points(situation.rules, scores).mean(axis=1)
        return means

    def gain_from_search(self, own: Partition, searcher: Searcher, deals: int) -> float:
        """Over the searcher's own quick player, on the first few fresh deals."""
        if self.situation.rules.order == "descending" or not deals:
            return 0.0
        players = (searcher, searcher.assumed.play)
        points = [
            [self._play(own, player, number) for player in players] for number in range(deals)
        ]
        return float(np.mean([searched - quick for searched, quick in points]))

    def _play(self, own: Partition, player: Role, number: int) -> int:
        situation, leader = self.situation, self.view.leader
        partitions = [own, *self.fresh.opponents(situation, number)]
        seats = [Seated(each) for each in (Strategy("own", player, player), *situation.against)]
        views = [view_at_start(situation, partitions[at].hand, at, leader) for at in range(SEATS)]
        rngs = generator(self.fresh.keys[number]).spawn(SEATS)
        scores = play_on(Deal(partitions, leader, situation.rules), seats, views, rngs).scores
        return sum(scores[seat] for seat in situation.rules.side_of(0))
