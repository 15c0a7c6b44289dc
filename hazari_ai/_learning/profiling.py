"""From deals to a profile: observe each choice once, fit, and check the fit on held-out deals.

A strategy that is too slow to simulate is fitted in the same way, and the fit is its surrogate.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

import numpy as np

from hazari_ai._base.checks import folded
from hazari_ai._base.errors import OptionError
from hazari_ai._base.running import Run, current_progress
from hazari_ai._base.statistics import Estimate
from hazari_ai._engine.dealing import deal_hands, deal_keys, generator
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, STRENGTH_SHIFT
from hazari_ai._engine.tables import pack_partition, pack_small, tables_for
from hazari_ai._formats.deals import NOBODY
from hazari_ai._formats.played import Played
from hazari_ai._formats.profiles import GRADES, MAX_PLAYERS, Habits, Predicted, ProfileData, Style
from hazari_ai._game.cards import SEATS, SMALL, Card, Group, Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import CATEGORIES, strength
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, choices_in
from hazari_ai._strategies.base import Role, Speed, Strategy
from hazari_ai._strategies.baselines import CompiledArranger, CompiledPlayer, with_noise
from hazari_ai._strategies.fitted import KIND_OF_GRADE, Prior
from hazari_ai._strategies.inference import (
    Seen,
    SeenPartition,
    fit,
    fit_players,
    move_kind,
    see_deal,
    see_partition,
)
from hazari_ai._strategies.mixed import mixture
from hazari_ai._strategies.seated import Seated, play_dealt
from hazari_ai._strategies.users import UserRole

_FOLDS = 4
_MANY_PARTITIONS = 400  # With more, one held-out fifth is enough, and far quicker than folds.

# A habit that could have been shown, and whether it was. Habits describe a profile to people, and
# the fit does not use them.
Sighting = tuple[str, bool]
_DEALS = 64  # A surrogate is fitted to this many of the strategy's own deals.
_MOST_KEPT = 64

_kept: dict[Hashable, Strategy] = {}


@dataclass(frozen=True)
class _Seat:
    """One player's choices in one deal."""

    deal: int  # a lone partition is a deal of its own
    name: str | None
    in_table: bool
    partition: Partition
    place: int
    seen: Seen
    moves: list[tuple[View, Group]] = field(default_factory=list)


@dataclass(frozen=True)
class _Fitted:
    table: list[Style]
    players: dict[str, list[Style]]
    one_style: float


# For a seat that was held out, a row for its partition and one for its moves. Each holds how many
# choices there were, how many the profile guessed, and how many the pool did.
_Guessed = tuple[_Seat, Array]


def own_deals(strategy: Strategy, rules: Rules, count: int, run: Run) -> list[DealResult]:
    """Deals among four copies of a strategy. Each is played as the first of a match."""
    keys = deal_keys(run.seed, "profile", range(count))
    hands = deal_hands(rules.deck, rules.cards, keys).tolist()

    def play(number: int) -> DealResult:
        seats = [Seated(strategy.drawn(keys[number])) for _ in range(SEATS)]
        views = [View(rules, Hand(hands[number][at]), at, number % SEATS) for at in range(SEATS)]
        return play_dealt(seats, views, generator(keys[number]).spawn(SEATS))

    return list(run.map("Playing deals", play, range(count)))


def fit_profile(parts: Sequence[Played], prior: Prior, run: Run) -> ProfileData:
    """The profile of all these tables, under the first one's rules."""
    spelt: dict[str, str] = {}  # A name keeps its first spelling.
    for name in (name for part in parts for deal in part.named_deals for name in deal.names):
        spelt.setdefault(folded(name), name)
    spelt.pop(NOBODY, None)
    if len(spelt) > MAX_PLAYERS:
        raise OptionError(f"a profile holds at most {MAX_PLAYERS} players, not {len(spelt):,}")
    seats = _observe(parts, spelt, prior, run)
    if not any(seat.in_table for seat in seats):
        raise OptionError("these deals show no choice by an opponent, so there is nothing to learn")
    folds = _folds(seats)
    run.progress.start("Fitting", 1 + len(folds))
    fitted = _fit(seats, prior)
    run.progress.advance()
    by_table: list[_Guessed] = []
    by_own: list[_Guessed] = []
    for of_table, of_own in run.workers.map(partial(_hold_out, seats, prior), folds):
        by_table, by_own = by_table + of_table, by_own + of_own
        run.progress.advance()
    table = _habits(fitted.table, [seat for seat in seats if seat.in_table], by_table)
    players = {
        name: _habits(
            fitted.players[name],
            [seat for seat in seats if seat.name == name],
            [each for each in by_own if each[0].name == name],
        )
        for name in spelt.values()
        if name in fitted.players
    }
    one_style = round(fitted.one_style, 3)
    deals = sum(isinstance(deal, DealResult) for part in parts for deal in part.deals)
    return ProfileData(parts[0].rules, table, players, deals, one_style)


def _observe(parts: Sequence[Played], spelt: dict[str, str], prior: Prior, run: Run) -> list[_Seat]:
    # Those who sat at the keyboard are no opponents.
    records = [(part, part.record.person) for part in parts if part.record]
    persons = [folded(part.names[seat]) for part, seat in records if seat is not None]
    deals = (each for part in parts for each in part.named_deals)
    named = [(each.deal, list(map(folded, each.names))) for each in deals]
    whole = [(deal, names) for deal, names in named if isinstance(deal, DealResult)]
    lone = [
        (hand, name)
        for deal, names in named
        if not isinstance(deal, DealResult)
        for hand, name in zip(deal.hands, names, strict=True)
        if hand and not hand.declares
    ]

    def see(number: int) -> list[_Seat]:
        if number >= len(whole):
            hand, name = lone[number - len(whole)]
            place = (hand.place or 1) - 1  # A place that is not known is taken for the leader's.
            seen = Seen([see_partition(hand.partition, place, prior)])
            return [_Seat(number, spelt.get(name), True, hand.partition, place, seen)]
        deal, names = whole[number]
        return [
            _Seat(
                number,
                spelt.get(name),
                name not in persons,
                deal.partitions[seat],
                (seat - deal.leader) % SEATS,
                see_deal(deal, seat, prior),
                list(choices_in(deal, seat)),
            )
            for seat, name in enumerate(names)
            if seat not in deal.declared
        ]

    by_deal = run.map("Reading the choices", see, range(len(whole) + len(lone)))
    return [seat for seats in by_deal for seat in seats]


def _fit(seats: Sequence[_Seat], prior: Prior) -> _Fitted:
    """Partitions of nobody in particular count as one more player's."""
    at_table, apart = (_by_name(s for s in seats if s.in_table == side) for side in (True, False))
    if len(at_table) > 1:
        table, players, one_style = fit_players(at_table, prior)
    else:
        table, one_style = fit(sum(at_table.values(), Seen()), prior).styles, 1.0
        players = dict.fromkeys(at_table, table)
    players |= {name: fit(seen, prior).styles for name, seen in apart.items()}
    named = {name: styles for name, styles in players.items() if name is not None}
    return _Fitted(table, named, one_style)


def _by_name(seats: Iterable[_Seat]) -> dict[str | None, Seen]:
    by_name: dict[str | None, Seen] = {}
    for seat in seats:
        seen = by_name.setdefault(seat.name, Seen())
        seen.partitions.extend(seat.seen.partitions)
        seen.moves.extend(seat.seen.moves)
    return by_name


def _folds(seats: Sequence[_Seat]) -> list[set[int]]:
    """The deals that each fit leaves out. A single deal cannot be checked."""
    deals = sorted({seat.deal for seat in seats})
    if len(seats) > _MANY_PARTITIONS:
        return [set(deals[::5])]
    count = min(_FOLDS, len(deals)) if len(deals) > 1 else 0
    return [set(deals[first::count]) for first in range(count)]


def _hold_out(
    seats: Sequence[_Seat], prior: Prior, deals: set[int]
) -> tuple[list[_Guessed], list[_Guessed]]:
    """Fit to the other deals. Then guess these by the table's styles, and by each player's own."""
    fitted = _fit([seat for seat in seats if seat.deal not in deals], prior)
    pool, table = _Guesser(prior.pool), _Guesser(prior.strategy("table", fitted.table))
    own = {name: _Guesser(prior.strategy(name, each)) for name, each in fitted.players.items()}
    by_table, by_own = [], []
    for seat in (seat for seat in seats if seat.deal in deals):
        sizes, by_pool = (1, len(seat.moves)), pool.right(seat)
        if seat.in_table:
            by_table.append((seat, np.transpose([sizes, table.right(seat), by_pool])))
        if seat.name in own:
            by_own.append((seat, np.transpose([sizes, own[seat.name].right(seat), by_pool])))
    return by_table, by_own


def _habits(styles: list[Style], seats: Sequence[_Seat], guessed: Sequence[_Guessed]) -> Habits:
    moves = [move for seat in seats for move in seat.moves]
    sightings = [each for move in moves for each in _habits_in_move(*move)]
    for seat in seats:
        sightings += _habits_in_partition(seat.partition, *seat.seen.partitions)
    by_deal: dict[int, Array] = {}
    for seat, tally in guessed:
        by_deal[seat.deal] = by_deal.get(seat.deal, 0) + tally
    tallies = np.reshape(list(by_deal.values()), (-1, 2, 3))
    predicted = _predicted(tallies[:, 0]), _predicted(tallies[:, 1])
    counts = _counts_of(sightings)
    return Habits(styles, len(seats), len(moves), counts, *predicted, in_table=seats[0].in_table)


def _predicted(by_deal: Array) -> Predicted | None:
    choices, by_profile, by_pool = by_deal[by_deal[:, 0] > 0].T
    if len(choices) < 2:
        return None
    return Predicted(int(choices.sum()), _share(by_profile, choices), _share(by_pool, choices))


def _share(right: Array, choices: Array) -> Estimate:
    """The choices of one deal go together, so the interval is at their effective number (Kish)."""
    deals, size = len(choices), float(choices.sum())
    share = float(right.sum()) / size
    variance = float(((right - share * choices) ** 2).sum()) / size**2 * deals / (deals - 1)
    if variance > 0:
        size = min(size, share * (1 - share) / variance)
    exact = Estimate.of_share(share, variance**0.5, size, deals)
    return Estimate(round(share, 4), round(exact.low, 4), round(exact.high, 4), exact.stderr)


class _Guesser:
    """A mixture's best guess at a choice, which is the one that its styles give the most chance.

    Errors cannot be foreseen, so each style guesses without its noise.
    """

    def __init__(self, strategy: Strategy) -> None:
        self._arrangers: dict[CompiledArranger, float] = defaultdict(float)
        self._players: dict[CompiledPlayer, float] = defaultdict(float)
        for style, chance in zip(strategy.styles, strategy.chances, strict=True):
            self._arrangers[with_noise(style.arranger, 0)] += chance
            self._players[with_noise(style.player, 0)] += chance

    def right(self, seat: _Seat) -> tuple[int, int]:
        """Whether it guesses the category of every group, and how many of the moves it guesses."""
        hand, rules = seat.partition.hand, seat.partition.rules
        categories = _winner(
            (arranger.split(hand, rules, seat.place).categories, chance)
            for arranger, chance in self._arrangers.items()
        )
        moves = sum(self._move(view) == move_kind(view, laid) for view, laid in seat.moves)
        return categories == seat.partition.categories, moves

    def _move(self, view: View) -> Hashable:
        return _winner(
            (move_kind(view, group), chance * share)
            for player, chance in self._players.items()
            for group, share in player.chances(view).items()
        )


def _winner(votes: Iterable[tuple[Hashable, float]]) -> Hashable:
    totals: dict[Hashable, float] = defaultdict(float)
    for choice, chance in votes:
        totals[choice] += chance
    return max(totals, key=totals.__getitem__)


def _habits_in_partition(partition: Partition, seen: SeenPartition) -> Iterator[Sighting]:
    is_junk = KIND_OF_GRADE[seen.rows % GRADES] <= CATEGORIES.index("indi")
    slots = {"junk_in_big": (BIG_SLOT, -1), "junk_in_small": (len(partition.small) - 1, -2)}
    for habit, (slot, group) in slots.items():
        if is_junk[:, slot].any() and not is_junk[:, slot].all():
            yield habit, partition.categories[group] == "indi"
    triples = np.array(list(combinations(map(int, partition.hand), SMALL)))
    strongest = pack_small(tables_for(partition.rules), triples).max() >> STRENGTH_SHIFT
    yield "strongest_small", bool(pack_partition(partition)[0] >> STRENGTH_SHIFT == strongest)
    if held := _troys_in(partition.hand):
        yield "troys_whole", held == {rank for group in partition for rank in _troys_in(group)}


def _habits_in_move(view: View, group: Group) -> Iterator[Sighting]:
    """Groups of equal strength are no choice."""
    small = [each for each in view.legal if not each.is_big]
    if not view.table and len(small) < len(view.legal):
        yield "leads_big", group.is_big
    strengths, laid = {strength(each, view.rules) for each in small}, strength(group, view.rules)
    if group.is_big or len(strengths) < 2:
        return
    taking = {strength(each, view.rules) for each in small if view.would_take(each)}
    if not view.table:
        yield "leads_strongest", laid == max(strengths)
        yield "leads_weakest", laid == min(strengths)
    elif not taking:
        yield "throws_weakest", laid == min(strengths)
    else:
        if taking != strengths:
            yield "takes", laid in taking
        if laid in taking and len(taking) > 1:
            yield "takes_cheaply", laid == min(taking)


def _counts_of(sightings: Iterable[Sighting]) -> dict[str, tuple[int, int]]:
    """For each habit, how often it was seen and how often it could have been."""
    tally = Counter(sightings)
    habits = sorted({habit for habit, _ in tally})
    return {each: (tally[each, True], tally[each, True] + tally[each, False]) for each in habits}


def _troys_in(cards: Iterable[Card]) -> set[int]:
    ranks = Counter(card.rank for card in cards)
    return {rank for rank, count in ranks.items() if count >= SMALL}


def surrogate(strategy: Strategy, prior: Prior) -> Strategy:
    """The strategy, with a compiled role in place of each that is not."""
    styles = [_for_style(style, prior) for style in strategy.styles]
    if len(styles) == 1 and len(styles[0].styles) == 1:
        return replace(styles[0].styles[0], name=strategy.name)
    return mixture(strategy.name, zip(styles, strategy.chances, strict=True))


def _for_style(style: Strategy, prior: Prior) -> Strategy:
    """`equilibrium` stands in for our own roles that simulate, and a profile for a user's."""
    usual = prior.arrangers["equilibrium"]
    arranger = usual.arranger if style.arranger.speed is Speed.SIMULATING else style.arranger
    player = usual.player if style.player.speed is Speed.SIMULATING else style.player
    quick = Strategy(style.name, arranger, player)
    if quick.speed is Speed.COMPILED:
        return quick
    roles = (_identity(quick.arranger), _identity(quick.player))
    if None in roles:
        return _fitted(quick, prior)
    if (key := (prior, *roles)) not in _kept:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = _fitted(quick, prior)
    return _kept[key]


def _identity(role: Role) -> Hashable | None:
    """None for a user's object, which may have changed since it was last seen."""
    if not isinstance(role, UserRole):
        return role
    return None if role.is_object else (role.name, role.fingerprint, role.file_hashes)


def _fitted(style: Strategy, prior: Prior) -> Strategy:
    progress = current_progress()
    progress.note(
        f"'{style.name}' runs in Python, so a profile of {_DEALS} of its deals stands in "
        "for it where millions of decisions are needed."
    )
    deals = own_deals(style, prior.rules, _DEALS, Run(progress=progress))
    seen = sum((see_deal(each, at, prior) for each in deals for at in range(SEATS)), Seen())
    profile = prior.strategy(style.name, fit(seen, prior).styles)
    weights: dict[Strategy, float] = {}
    for fitted, chance in zip(profile.styles, profile.chances, strict=True):
        arranger = style.arranger if style.arranger.speed is Speed.COMPILED else fitted.arranger
        player = style.player if style.player.speed is Speed.COMPILED else fitted.player
        each = Strategy(style.name, arranger, player)
        weights[each] = weights.get(each, 0) + chance
    return mixture(style.name, weights.items())
