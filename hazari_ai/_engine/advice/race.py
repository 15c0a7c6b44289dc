"""The race for a hand's best partition: successive halving, behind an ask-and-tell interface.

The best screened candidate of each leading idea enters. Each round doubles the deals and halves
the field. After the third, the leading ideas add partitions with other junk, since real players
react to junk and the screening's do not. The race ends early once no rival may still be better.

A driver calls `start`, and then for as long as `state.asked` is above zero: it plays the contenders
in `asked[:state.asked]` on the deals from `state.first_deal` up to `state.end_deal`, writes
what each scored in `utilities`, and calls `tell`. Last it calls `finish`.
"""

import math
from typing import NamedTuple

import numpy as np

from hazari_ai._engine.advice.ideas import GUESS, guess_junk, guessed_idea, name_of
from hazari_ai._engine.jit import (
    Array,
    Record,
    as_index,
    as_int,
    helper,
    inlined,
    kernel,
    new_record,
    record_type,
)
from hazari_ai._engine.packing import BIG_SLOT, units_of

_ENTRANTS = 40  # ideas, besides two for each one that is wanted
_LATE_ENTRANTS = (24, 12, 6)  # for the leading ideas in turn
_ROUNDS, _FEWEST_DEALS = 7, 16
_EARLY_ROUNDS = 3  # the late entrants join after these
_LISTED_ROUNDS = 4  # the ideas that are wanted all stay for these, so that their order is known
_FEWEST_KEPT = 4
_ERRORS = 1.5  # standard errors from a mean to its upper confidence bound
# A rival is dropped if its bound leads by less than this share of the leader's final error.
_NEGLIGIBLE = 0.15

RACE_STATE = record_type(
    wanted=np.int64,  # ideas
    most_deals=np.int64,
    round=np.int64,
    entered=np.int64,
    asked=np.int64,
    first_deal=np.int64,
    end_deal=np.int64,
    guess=GUESS,
)
CONTENDER = record_type(
    candidate=np.int64,
    deals=np.int64,  # that it has played
    mean=np.float64,
    bound=np.float64,  # how far ahead of the leader it may yet prove to be
    stays=np.int64,
)


class Race(NamedTuple):
    state: Record
    groups: Array  # [candidate, slot], packed
    totals: Array  # by candidate, from the screening
    contenders: Array
    asked: Array  # places in `contenders`
    utilities: Array  # [contender, deal]
    ideas: Array  # by candidate
    keys: Array  # by candidate: of those with equal keys, only the best may enter
    cells: Array  # an open hash table of candidates, by their keys


def new_race(groups: Array, totals: Array, included: int, wanted: int, most_deals: int) -> Race:
    state, most = new_record(RACE_STATE), included + _ENTRANTS + 2 * wanted + sum(_LATE_ENTRANTS)
    state["wanted"], state["most_deals"] = wanted, most_deals
    return Race(
        state,
        groups,
        totals,
        np.zeros(most, CONTENDER),
        np.empty(most, np.int64),
        np.empty((most, most_deals), np.float32),
        np.empty(len(groups), np.int64),
        np.empty(len(groups), np.int64),
        np.empty(1 << len(groups).bit_length(), np.int32),
    )


@kernel
def start(tables: Record, race: Race, screened_deals: Array, included: Array) -> None:
    """`included` are candidates that enter whatever the screening gave them."""
    state = race.state
    guess_junk(tables, screened_deals, state.guess)
    for candidate in range(len(race.groups)):
        idea = guessed_idea(tables, state.guess, race.groups[candidate])
        race.ideas[candidate] = race.keys[candidate] = idea
    for candidate in included:
        _enter(race, candidate)
    _enter_best_of_each_key(race, _ENTRANTS + 2 * state.wanted)
    first_round = max(state.most_deals >> _ROUNDS - 1, _FEWEST_DEALS)
    state.first_deal, state.end_deal = 0, min(first_round, state.most_deals)


@kernel
def tell(tables: Record, race: Race) -> None:
    state = race.state
    for at in range(state.asked):
        race.contenders[race.asked[at]].deals = state.end_deal
    has_caught_up = state.round > 0 and state.first_deal == 0
    state.round += not has_caught_up
    _rank(race)
    is_last = state.end_deal == state.most_deals
    is_early_end = is_last and state.round < _EARLY_ROUNDS
    if not has_caught_up and (state.round == _EARLY_ROUNDS or is_early_end):
        _enter_late(tables, race)
        if state.asked:
            state.first_deal = 0
            return
        _rank(race)
    _halve(race)
    if is_last or (state.asked == 1 and state.round >= _EARLY_ROUNDS):
        state.asked = 0
    state.first_deal, state.end_deal = state.end_deal, min(2 * state.end_deal, state.most_deals)


@kernel
def finish(race: Race) -> int:
    """Write the best candidate of each idea in `asked`, the winner first, and return how many."""
    count = _best_of_each_idea(race)
    for at in range(count):
        race.asked[at] = race.contenders[race.asked[at]].candidate
    return count


@helper
def _enter(race: Race, candidate: int) -> None:
    state = race.state
    for place in range(state.entered):
        if race.contenders[place].candidate == candidate:
            return
    contender = race.contenders[state.entered]
    contender.candidate, contender.stays = candidate, True
    race.asked[state.asked] = state.entered
    state.entered, state.asked = state.entered + 1, state.asked + 1


@helper
def _enter_best_of_each_key(race: Race, most: int) -> None:
    """Of the candidates that are best for their key, enter the `most` best. Key 0 never enters."""
    cells, keys, totals, empty = race.cells, race.keys, race.totals, -1
    for cell in range(len(cells)):
        cells[cell] = empty
    for candidate in range(len(keys)):
        if keys[candidate]:
            # The product overflows, which the compiler allows only for unsigned numbers.
            hashed = np.uint64(keys[candidate]) * np.uint64(0x2545F4914F6CDD1D) >> np.uint64(40)
            cell = as_int(hashed) & len(cells) - 1
            while cells[cell] != empty and keys[cells[cell]] != keys[candidate]:
                cell = cell + 1 & len(cells) - 1
            if cells[cell] == empty or totals[candidate] > totals[cells[cell]]:
                cells[cell] = candidate
    found = 0
    for cell in range(len(cells)):
        cells[found] = cells[cell]
        found += cells[found] != empty
    for first in range(min(most, found)):
        for other in range(first + 1, found):
            if totals[cells[other]] > totals[cells[first]]:
                cells[first], cells[other] = cells[other], cells[first]
        _enter(race, cells[first])


@helper
def _enter_late(tables: Record, race: Race) -> None:
    """Enter candidates of the leading ideas that differ in their junk or the big group's points."""
    count, leaders = _best_of_each_idea(race), race.asked
    ideas = (
        _idea_of(race, leaders[0]),
        _idea_of(race, leaders[1]) if count > 1 else 0,
        _idea_of(race, leaders[2]) if count > 2 else 0,
    )
    race.state.asked = 0
    for rank in range(len(ideas)):
        for candidate in range(len(race.groups)):
            key = 0
            if race.ideas[candidate] == ideas[rank]:
                groups = race.groups[candidate]
                key = units_of(groups[BIG_SLOT])
                for slot in range(BIG_SLOT):  # four neighbouring top cards count as one
                    key = key << 8 | name_of(tables, slot, groups[slot]) // 4
            race.keys[candidate] = key
        _enter_best_of_each_key(race, _LATE_ENTRANTS[rank])


@inlined
def _idea_of(race: Race, place: int) -> int:
    return as_int(race.ideas[as_index(race.contenders[place].candidate)])


@helper
def _rank(race: Race) -> None:
    """Find the mean and the bound of each contender that is still racing."""
    deals, contenders, leader = race.state.end_deal, race.contenders, -1
    for place in range(race.state.entered):
        if contenders[place].stays:
            total = 0.0
            for deal in range(deals):
                total += race.utilities[place, deal]
            contenders[place].mean = total / deals
            if leader < 0 or contenders[place].mean > contenders[leader].mean:
                leader = place
    best = contenders[leader].mean
    negligible = _NEGLIGIBLE * _spread(race, leader, -1, best) / math.sqrt(race.state.most_deals)
    for place in range(race.state.entered):
        if contenders[place].stays:
            lead = contenders[place].mean - best
            error = _spread(race, place, leader, lead) / math.sqrt(deals)
            contenders[place].bound = lead + _ERRORS * error - negligible
    contenders[leader].bound = math.inf


@helper
def _spread(race: Race, place: int, rival: int, mean: float) -> float:
    """The standard deviation of a contender's utility, less that of a rival if there is one."""
    squares = 0.0
    for deal in range(race.state.end_deal):
        value = race.utilities[place, deal] - (race.utilities[rival, deal] if rival >= 0 else 0)
        squares += (value - mean) * (value - mean)
    return math.sqrt(squares / race.state.end_deal)


@helper
def _halve(race: Race) -> None:
    """Keep the half with the highest bounds, and at first the ideas that are wanted too."""
    state, contenders, racing = race.state, race.contenders, 0
    listed = min(_best_of_each_idea(race), state.wanted) if state.round < _LISTED_ROUNDS else 0
    for place in range(state.entered):
        racing += contenders[place].stays
    for place in range(state.entered):
        ahead = 0
        for other in range(state.entered):
            is_racing = contenders[other].deals == state.end_deal
            ahead += is_racing and contenders[other].bound > contenders[place].bound
        is_in_half = ahead < max((racing + 1) // 2, _FEWEST_KEPT)
        contenders[place].stays &= is_in_half and contenders[place].bound > 0
    for at in range(listed):
        contenders[race.asked[at]].stays = True
    state.asked = 0
    for place in range(state.entered):
        race.asked[state.asked] = place
        state.asked += contenders[place].stays


@helper
def _best_of_each_idea(race: Race) -> int:
    """Write each idea's best contender in `asked`, from the best idea down, and return how many.

    Of two contenders the better has played more deals, or else has the higher mean.
    """
    order, contenders = race.asked, race.contenders
    for place in range(race.state.entered):
        at, own = place, (contenders[place].deals, contenders[place].mean)
        while at and (contenders[order[at - 1]].deals, contenders[order[at - 1]].mean) < own:
            order[at], at = order[at - 1], at - 1
        order[at] = place
    count = 0
    for at in range(race.state.entered):
        is_new = True
        for earlier in range(count):
            is_new &= _idea_of(race, order[earlier]) != _idea_of(race, order[at])
        order[count] = order[at]
        count += is_new
    return count
