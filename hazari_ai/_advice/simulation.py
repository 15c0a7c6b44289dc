"""Simulated deals for one hand: what is assumed, dealing the unseen cards, and scoring.

Partitions are scored by playouts, in kernels or in Python, or all at once by the quick scorer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache

import numpy as np

from hazari_ai._base.running import Run, chunked
from hazari_ai._engine.advice import screening
from hazari_ai._engine.advice.match_odds import CERTAIN, MatchState, match_wins
from hazari_ai._engine.arranging.arrange import arrange_deals, arrange_hands
from hazari_ai._engine.candidates import Candidates, to_partition
from hazari_ai._engine.dealing import deal_hands, deal_keys, subkeys
from hazari_ai._engine.jit import Array, stack_records
from hazari_ai._engine.packing import SLOTS
from hazari_ai._engine.playing import comparing, playout
from hazari_ai._engine.tables import pack_partition, picks_of, tables_for
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.match import by_side
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Role, Speed, Strategy
from hazari_ai._strategies.baselines import STRONGEST_FIRST, THRIFTY, Greedy
from hazari_ai._strategies.lockstep import Dealt, arrange_alone, play_alone
from hazari_ai._strategies.views import opening_views

BATCH_DEALS = 128  # deals in one call of the quick scorer
_SAMPLES, _MORE_SAMPLES = 4096, 5000
_LATER_DEALS = 8192  # deals of self-play, from whose scores the rest of a match is drawn
# A point's worth as a chance to win the match: so little that points only break near ties.
_CHANCE_FOR_A_POINT = 1e-5
# Within this many points a player of the target, strategies play to win the match. Further off they
# play for points, which lead to the same choices and are measured with less noise.
_ENDGAME = 300


@dataclass(frozen=True)
class Situation:
    """A hand and what is assumed of its table. It has seat 0, and `against` seats 1 to 3."""

    hand: Hand
    rules: Rules
    against: tuple[Strategy, ...]
    play: Role
    place: int | None = None  # in the first trick, from 1; None is each place equally often
    totals: tuple[int, ...] | None = None  # given to play for the match, not for points

    def at(self, view: View, for_match: bool = False) -> Situation:
        """The same opponents, for the hand and place of a view.

        With `for_match` it has the view's totals too, if the end of the match is near.
        """
        totals = endgame_totals(view) if for_match else None
        return Situation(view.hand, view.rules, self.against, self.play, view.place, totals)

    @cached_property
    def players(self) -> tuple[Role, ...]:
        if self.rules.order == "descending":  # the rules fix the order of laying
            return (STRONGEST_FIRST,) * 4
        return (self.play, *(strategy.player for strategy in self.against))

    @cached_property
    def styles(self) -> tuple[Strategy, ...]:
        """Every style that may take a seat, starting with that of seat 0."""
        styles = [Strategy(self.play.name, Greedy("given", self.rules), self.play)]
        for strategy in {id(each): each for each in self.against}.values():
            styles += strategy.styles
        if self.rules.order == "descending":
            return tuple(replace(each, player=STRONGEST_FIRST) for each in styles)
        return tuple(styles)

    def seated(self, keys: Array) -> Array:
        """[deal, seat]: the number in `styles` of the one that each deal's key draws."""
        seated, first = np.zeros((len(keys), SEATS), np.int64), 1
        for strategy in {id(each): each for each in self.against}.values():
            seats = [seat for seat, each in enumerate(self.against, 1) if each is strategy]
            seated[:, seats] = first + strategy.draw(keys)[:, None]
            first += len(strategy.styles)
        return seated

    def drawn(self, key: int) -> Situation:
        """With each mixture replaced by the style that a deal's key draws."""
        return replace(self, against=tuple(each.drawn(key) for each in self.against))

    @cached_property
    def players_only_compare(self) -> bool:
        """Whether every player decides by comparing strengths, which faster kernels can do."""
        return all(player in (STRONGEST_FIRST, THRIFTY) for player in self.players)

    @cached_property
    def playing_speed(self) -> Speed:
        return min(style.playing_speed for style in self.styles)

    @cached_property
    def speed(self) -> Speed:
        return min(style.speed for style in self.styles)

    @cached_property
    def is_quick_trained(self) -> bool:
        return self.play.is_quick_trained or any(each.is_quick_trained for each in self.against)

    @cached_property
    def is_quickly_scored(self) -> bool:
        """Whether the quick scorer gives exactly what playouts would."""
        return self.players_only_compare and not self.rules.bust_penalty and self.totals is None

    @cached_property
    def thrifty_seats(self) -> int:
        """A bit for each seat that the quick scorer plays as `thrifty`, not `strongest-first`."""
        return sum((player != STRONGEST_FIRST) << seat for seat, player in enumerate(self.players))

    @cached_property
    def default_samples(self) -> int:
        if self.speed is Speed.SIMULATING:
            return 32
        if self.speed < Speed.BATCHED:
            return 512
        # Scores vary most against a mix in descending order, and there the playouts cost little.
        is_mix = any(len(strategy.styles) > 1 for strategy in self.against)
        return _MORE_SAMPLES if is_mix and self.rules.order == "descending" else _SAMPLES

    @cached_property
    def chunk_deals(self) -> int:
        """Deals in one piece of work: few enough that Ctrl-C is answered at once."""
        if self.speed < Speed.BATCHED:
            return 1 if self.speed is Speed.SIMULATING else 8
        return 1024 if self.speed is Speed.COMPILED else 256


def endgame_totals(view: View) -> tuple[int, ...] | None:
    """The totals from the viewer on, if the end of the match is near enough to play for.

    A deal that breaks a tie is played for points.
    """
    gap = view.rules.target - max(by_side(view.totals, view.rules))
    is_near = 0 < gap <= _ENDGAME * len(view.rules.side_of(0))
    return (*view.totals[view.seat :], *view.totals[: view.seat]) if is_near else None


@dataclass(frozen=True)
class SampledDeals:
    """The opponents' hands and partitions, by deal. Seat 0 of `groups` is left empty."""

    keys: Array
    leaders: Array
    seated: Array  # [deal, seat]: the number of its style among the situation's
    hands: Array  # [deal, opponent, card]
    picks: Array  # [deal, opponent, slot]
    groups: Array  # [deal, seat, slot], packed

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, numbers: range) -> SampledDeals:
        rows = slice(numbers.start, numbers.stop)
        return SampledDeals(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[SampledDeals]) -> SampledDeals:
        names = [each.name for each in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def opponents(self, situation: Situation, number: int) -> list[Partition]:
        hands, picks = self.hands[number].tolist(), self.picks[number]
        return [to_partition(Hand(hands[at]), picks[at], situation.rules) for at in range(3)]


@dataclass(frozen=True)
class OwnPartitions:
    """Partitions to try in seat 0, as arrays [partition, slot]."""

    groups: Array  # packed
    picks: Array

    @classmethod
    def of(cls, partitions: Sequence[Partition]) -> OwnPartitions:
        picks = [picks_of(each.hand, each.groups) for each in partitions]
        return cls(np.array([pack_partition(each) for each in partitions]), np.array(picks))

    @classmethod
    def among(cls, candidates: Candidates, numbers: Array) -> OwnPartitions:
        return cls(candidates.groups[numbers], candidates.examples[numbers])


def sample_deals(situation: Situation, seed: int, purpose: str, numbers: range) -> SampledDeals:
    """Deal and arrange the unseen cards: these deals of the random stream (seed, purpose)."""
    keys, leaders = deal_keys(seed, purpose, numbers), _leaders(situation.place, seed, numbers)
    unseen = sorted(set(situation.rules.deck) - set(situation.hand))
    hands, seated = deal_hands(unseen, situation.rules.cards, keys), situation.seated(keys)
    own_keys = np.column_stack([subkeys(keys, f"arrange {seat}") for seat in range(1, SEATS)])
    # The opponents' hands are taken as one list, since NumPy is far quicker with a single index.
    styles, listed = seated[:, 1:].ravel(), hands.reshape(-1, situation.rules.cards)
    picks: np.ndarray = np.empty((len(listed), SLOTS), np.uint16)
    groups: np.ndarray = np.empty((len(listed), SLOTS), np.int32)
    for number in np.flatnonzero(np.bincount(styles)):
        rows = np.flatnonzero(styles == number)
        deal, opponent = np.divmod(rows, SEATS - 1)
        dealt = (listed.take(rows, axis=0), opponent + 1, leaders[deal], own_keys.take(rows))
        picks[rows], groups[rows] = _arrange(situation, situation.styles[number], *dealt)
    picks, groups = (each.reshape(len(keys), SEATS - 1, SLOTS) for each in (picks, groups))
    return SampledDeals(keys, leaders, seated, hands, picks, np.insert(groups, 0, 0, axis=1))


def view_at_start(situation: Situation, hand: Hand, seat: int, leader: int) -> View:
    return View(situation.rules, hand, seat, leader, situation.totals or (0,) * SEATS)


def _leaders(place: int | None, seed: int, numbers: range) -> Array:
    """Who leads each deal. Without a given place, the lead goes round the four seats."""
    if place is not None:
        return np.full(len(numbers), (1 - place) % SEATS)
    return (np.arange(numbers.start, numbers.stop) + seed % SEATS) % SEATS


def _arrange(
    situation: Situation, style: Strategy, hands: Array, seats: Array, leaders: Array, keys: Array
) -> tuple[Array, Array]:
    if (record := style.arranger.record) is not None:
        places = (seats - leaders) % SEATS
        return arrange_hands(tables_for(situation.rules), record, hands, places, keys)
    totals = np.array(situation.totals or (0,) * SEATS)
    return arrange_alone(style, opening_views(situation.rules, hands, seats, leaders, totals), keys)


def play_for_scores(situation: Situation, own: OwnPartitions, deals: SampledDeals) -> Array:
    """Scores [partition, deal, seat]."""
    if not situation.players_only_compare:
        return play_in_full(situation, own, deals)[0]
    tables, thrifty = tables_for(situation.rules), situation.thrifty_seats
    return comparing.play_candidates(tables, thrifty, own.groups, deals.groups, deals.leaders)


def play_in_full(
    situation: Situation, own: OwnPartitions, deals: SampledDeals
) -> tuple[Array, Array]:
    """Scores [partition, deal, seat], and what each own group won [partition, deal, slot]."""
    if situation.playing_speed < Speed.COMPILED:
        return _play_in_step(situation, own, deals)
    tables, keys = tables_for(situation.rules), subkeys(deals.keys, "play")
    players = _stacked(tuple(style.player for style in situation.styles))
    dealt = playout.Dealt(deals.groups, deals.seated, deals.leaders, keys)
    return playout.play_candidates(tables, players, own.groups, dealt)


@lru_cache(maxsize=8)
def _stacked(players: tuple[Role, ...]) -> Array:
    return stack_records([player.record for player in players])


def _play_in_step(
    situation: Situation, own: OwnPartitions, deals: SampledDeals
) -> tuple[Array, Array]:
    """Every partition on every deal, in step, so that a player in Python gets long batches."""
    partition, deal = np.divmod(np.arange(len(own.groups) * len(deals)), len(deals))
    hands = np.insert(deals.hands[deal], 0, situation.hand, axis=1)
    picks, groups = np.insert(deals.picks[deal], 0, 0, axis=1), deals.groups[deal]
    picks[:, 0], groups[:, 0] = own.picks[partition], own.groups[partition]
    keys = np.column_stack([subkeys(deals.keys, f"play {seat}") for seat in range(SEATS)])
    dealt = Dealt(
        hands, picks, groups, deals.leaders[deal], subkeys(deals.keys, "play")[deal], keys[deal]
    )
    batches = play_alone(
        situation.rules, situation.styles, deals.seated[deal], dealt, situation.totals
    )
    played = [(each.scores, each.deals["gains"][:, 0].astype(np.int16)) for each in batches]
    scores, gains = (np.concatenate(each) for each in zip(*played, strict=True))
    return scores.reshape(-1, len(deals), SEATS), gains.reshape(-1, len(deals), SLOTS)


def score_quickly(
    situation: Situation,
    candidates: Candidates,
    sample: Callable[[range], SampledDeals],
    deals: int,
    run: Run,
) -> Array:
    """Every candidate's total points, ignoring busts, with `thrifty` for any subtler player."""
    layout = screening.index_candidates(tables_for(situation.rules), candidates.groups)
    totals = np.zeros(len(candidates), np.int64)
    chunks = chunked(range(deals), 4 if situation.speed is Speed.SIMULATING else BATCH_DEALS)
    for batch, _ in quick_batches(situation, layout, sample, chunks, run):
        totals += batch
    return totals


def quick_batches(
    situation: Situation,
    layout: screening.CandidateIndex,
    sample: Callable[[range], SampledDeals],
    chunks: Iterator[range],
    run: Run,
) -> Iterator[tuple[Array, int]]:
    """For each chunk, the candidates' totals and the number of deals."""
    tables, thrifty = tables_for(situation.rules), situation.thrifty_seats

    def score(numbers: range) -> tuple[Array, int]:
        deals = sample(numbers)
        totals = screening.score_batch(tables, thrifty, layout, deals.groups, deals.leaders)
        return totals, len(deals)

    for totals, deals in run.workers.map(score, chunks):
        run.progress.advance(deals)
        yield totals, deals


def side_points(rules: Rules, scores: Array) -> Array:
    """Seat 0's side's score, from scores whose last axis is the seat."""
    points = scores[..., 0].astype(np.int64)
    return points + scores[..., 2] if rules.partnership else points


def utilities_on(situation: Situation, scores: Array, deals: SampledDeals) -> Array:
    """Utilities [partition, deal], from the scores of playouts on these deals."""
    points = side_points(situation.rules, scores)
    if situation.totals is None:
        return points
    return utility(situation, points, match_chances(situation, scores, deals.leaders, deals.keys))


def utility(situation: Situation, points: Array, chances: Array) -> Array:
    """What choices are ranked by: points, or with match totals the chance to win the match."""
    return points if situation.totals is None else chances + points * _CHANCE_FOR_A_POINT


def match_chances(situation: Situation, scores: Array, leaders: Array, keys: Array) -> Array:
    """[partition, deal]: seat 0's side's chance to win the match after these scores."""
    rules = situation.rules
    state = MatchState(
        np.array(situation.totals, np.int64),
        rules.target,
        int(rules.partnership),
        1 if rules.dealer_moves == "with-play" else -1,
        _later_scores(situation.against[0].styles[0], rules.for_deal()),
    )
    return match_wins(state, scores, leaders, subkeys(keys, "later deals")) / CERTAIN


def _later_scores(opponent: Strategy, rules: Rules) -> Array:
    """Sample scores of later deals: the opponent's self-play, or `greedy`'s if not compiled."""
    if opponent.speed < Speed.COMPILED:
        opponent = Strategy("greedy", Greedy("greedy", rules), THRIFTY)
    return _self_play_scores(opponent, rules)


@lru_cache(maxsize=8)
def _self_play_scores(strategy: Strategy, rules: Rules) -> Array:
    tables, keys = tables_for(rules), deal_keys(0, "later deals", range(_LATER_DEALS))
    hands, leaders = deal_hands(rules.deck, rules.cards, keys), np.zeros(len(keys), np.int64)
    _, groups = arrange_deals(tables, (strategy.arranger.record,) * SEATS, hands, leaders, keys)
    players = (strategy.player.record,) * SEATS
    return playout.play_deals(tables, players, groups, leaders, subkeys(keys, "play")).scores
