"""Playing partitions out on sampled deals, by the quickest way that the players allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hazari_ai._advice.sampling import SampledDeals, view_at_start
from hazari_ai._advice.situation import Situation
from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.candidates import Candidates
from hazari_ai._engine.dealing import deal_hands
from hazari_ai._engine.jit import Array
from hazari_ai._engine.match_odds import CERTAIN, Race, match_wins
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.playing import comparing, playout
from hazari_ai._engine.streams import deal_keys, generator, subkeys
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import Deal, DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import bonus, rank_group
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.arrangers import FixedArranger
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.players import THRIFTY
from hazari_ai._strategies.seated import Seated, play_on

_LATER_DEALS = 8192
# With the match as the aim, a point only parts choices whose chances are all but equal.
_CHANCE_FOR_A_POINT = 1e-5


@dataclass(frozen=True)
class Lineup:
    """Partitions to try in seat 0. The plain ones are listed only if a Python player needs them."""

    groups: Array  # [partition, slot], packed
    partitions: Sequence[Partition] = ()

    @classmethod
    def of(cls, partitions: Sequence[Partition]) -> "Lineup":
        return cls(np.array([pack_partition(each) for each in partitions]), partitions)

    @classmethod
    def among(cls, situation: Situation, candidates: Candidates, numbers: Array) -> "Lineup":
        if situation.players_are_compiled:
            return cls(candidates.groups[numbers])
        return cls.of([candidates.partition(number) for number in numbers])


def play_for_scores(situation: Situation, lineup: Lineup, deals: SampledDeals) -> Array:
    """Scores [partition, deal, seat]."""
    if not situation.players_only_compare:
        return play_in_full(situation, lineup, deals)[0]
    tables, thrifty = tables_for(situation.rules), situation.thrifty_seats
    return comparing.play_candidates(tables, thrifty, lineup.groups, deals.groups, deals.leaders)


def play_in_full(situation: Situation, lineup: Lineup, deals: SampledDeals) -> tuple[Array, Array]:
    """Scores [partition, deal, seat], and what each own group won [partition, deal, slot]."""
    if not situation.players_are_compiled:
        return _play_plainly(situation, lineup.partitions, deals)
    tables, keys = tables_for(situation.rules), subkeys(deals.keys, "play")
    players = tuple(player.record for player in situation.players)
    return playout.play_candidates(
        tables, players, lineup.groups, deals.groups, deals.leaders, keys
    )


def side_points(rules: Rules, scores: Array) -> Array:
    """Seat 0's side's score, from scores whose last axis is the seat."""
    points = scores[..., 0].astype(np.int64)
    return points + scores[..., 2] if rules.partnership else points


def match_chances(situation: Situation, scores: Array, leaders: Array, keys: Array) -> Array:
    """[partition, deal]: seat 0's side's chance to win the match after these scores."""
    rules = situation.rules
    race = Race(
        np.array(situation.totals, np.int64),
        rules.target,
        int(rules.partnership),
        1 if rules.dealer_moves == "with-play" else -1,
        _later_scores(situation.against[0], rules.for_deal()),
    )
    return match_wins(race, scores, leaders, subkeys(keys, "later deals")) / CERTAIN


def merits(situation: Situation, scores: Array, leaders: Array, keys: Array) -> Array:
    """[partition, deal]: what choices are ranked by, points or the chance to win the match."""
    chances = None if situation.totals is None else match_chances(situation, scores, leaders, keys)
    return merit_of(situation, side_points(situation.rules, scores), chances)


def merit_of(situation: Situation, points: Array, chances: Array | None) -> Array:
    if situation.totals is None or chances is None:
        return points
    return chances + points * _CHANCE_FOR_A_POINT


def _later_scores(opponent: Strategy, rules: Rules) -> Array:
    """The match goes on among four copies of the first opponent, or of greedy if that is slow."""
    if not opponent.is_compiled:
        opponent = Strategy("greedy", FixedArranger("greedy", rules), THRIFTY)
    return _self_play_scores(opponent, rules)


@lru_cache(maxsize=8)
def _self_play_scores(strategy: Strategy, rules: Rules) -> Array:
    tables, keys = tables_for(rules), deal_keys(0, "later deals", range(_LATER_DEALS))
    hands, leaders = deal_hands(rules.deck, rules.cards, keys), np.zeros(len(keys), np.int64)
    _, groups = arrange_deals(tables, (strategy.arranger.record,) * SEATS, hands, leaders, keys)
    players = (strategy.player.record,) * SEATS
    return playout.play_deals(tables, players, groups, leaders, subkeys(keys, "play")).scores


def _play_plainly(
    situation: Situation, partitions: Sequence[Partition], deals: SampledDeals
) -> tuple[Array, Array]:
    scores, gains = np.zeros((2, len(partitions), len(deals), SEATS), np.int16)
    keys = np.column_stack([subkeys(deals.keys, f"play {seat}") for seat in range(SEATS)])
    for number, leader in enumerate(deals.leaders.tolist()):
        opponents = deals.opponents(situation, number)
        for row, own in enumerate(partitions):
            result = _play_one(situation, [own, *opponents], leader, keys[number])
            scores[row, number], gains[row, number] = result.scores, _own_gains(result)
    return scores, gains


def _play_one(
    situation: Situation, partitions: list[Partition], leader: int, keys: Array
) -> DealResult:
    own = Strategy(situation.play.name, situation.play, situation.play)
    seats = [Seated(strategy) for strategy in (own, *situation.against)]
    views = [view_at_start(situation, partitions[at].hand, at, leader) for at in range(SEATS)]
    rngs = [generator(key) for key in keys]
    for seat in range(1, SEATS):
        # One class in both roles may keep notes while it arranges, and every playout needs its own.
        if seats[seat].keeps_notes:
            partitions[seat] = seats[seat].arrange(views[seat], rngs[seat])
    return play_on(Deal(partitions, leader, situation.rules), seats, views, rngs)


def _own_gains(result: DealResult) -> list[int]:
    gains = [0] * SEATS
    for trick in result.tricks:
        if trick.winner == 0:
            group = trick.laid_by(0)
            slot = BIG_SLOT if group.is_big else result.partitions[0].groups.index(group)
            gains[slot] = trick.points + bonus(rank_group(group, result.rules), result.rules)
    return gains
