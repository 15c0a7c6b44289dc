"""The gradients of a training step, from what other partitions and moves would have scored.

Every alternative is played on the very same cards, and only differences are learnt, which takes
most of the luck out. One seat at a time tries alternatives while the others play as they would.
"""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine import jit
from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import card_set, write_picks
from hazari_ai._engine.arranging.learnt import add_groups, add_hand, best_of_shortlist, quantile_of
from hazari_ai._engine.arranging.meld_search import fill_shortlist, summed_value
from hazari_ai._engine.arranging.records import ARRANGER_INPUTS, HAND_INPUTS, OUTPUT_ROW, POINT
from hazari_ai._engine.dealing import draw_below, subkey
from hazari_ai._engine.jit import Array, Record, helper, inlined, kernel
from hazari_ai._engine.network import LANES, ROW, WEIGHT, read_output, store
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SLOTS, strength_of, units_of
from hazari_ai._engine.picks import pack_picks, swap_two_cards
from hazari_ai._engine.playing import state
from hazari_ai._engine.playing.players import (
    PLAYER_INPUTS,
    PLAYER_ROWS,
    choose_move,
    encode_turn,
    hidden_layer,
    is_obvious,
)
from hazari_ai._engine.playing.playout import PLAYOUT, Players, play_on
from hazari_ai._game.cards import SEATS

# A group's value is piecewise linear in its quantile, and so is the worth of its card points.
VALUE_KNOTS, UNIT_KNOTS = 32, 4
SLOT_TERMS = VALUE_KNOTS + 1 + UNIT_KNOTS + 1
TERMS = SLOTS * SLOT_TERMS
_GROUP_TERMS = 4  # the terms that can be other than zero for one group
FIT_SCRATCH = jit.record_type(
    terms=(np.uint16, 2 * SLOTS * _GROUP_TERMS), sizes=(np.float64, 2 * SLOTS * _GROUP_TERMS)
)
SMALL_MIDDLE, BIG_MIDDLE = 4.5, 6.0  # typical card points in units, to centre the fit on

TRIED = 7  # partitions of each hand: its own choice, then others from the shortlist, then swaps
_FROM_SHORTLIST = 4
_WIDER, _SWAP_ATTEMPTS = 4, 7
_PLAYED_WITH = (0, 1, TRIED - 1)  # which of them the player learns on
_EXPLORATION = 8  # one move in this many is random, so that the player meets rare positions too

GRADIENT_SUMS = jit.record_type(
    arranger=(np.float32, (records.ARRANGER_ROWS, LANES)),  # gradients of the squared error
    player=(np.float32, (PLAYER_ROWS, LANES)),
    normal=(np.float64, (TERMS, TERMS + 1)),  # the normal equations of the fit of values
    counts=(np.float64, (2, 2, BIG_STRENGTHS)),  # [laid or won, small or big, strength]
)

_TRAINING_SCRATCH = jit.record_type(
    search=records.MELD_SEARCH,
    tried=(np.int32, (SEATS, TRIED, SLOTS)),
    table=(np.int32, (SEATS, SLOTS)),
    picks=(np.uint16, SLOTS),
    outcomes=(np.float64, TRIED),
    errors=(np.float64, TRIED),
    inputs=(np.int32, (TRIED, ARRANGER_INPUTS)),
    hidden=(np.int16, (TRIED, LANES)),
    of_hidden=(np.float32, LANES),  # the gradient of a hidden layer
    turn_inputs=(np.int32, PLAYER_INPUTS),
    of_hand=(np.float32, LANES),  # its sum over the partitions of a hand
    fit=FIT_SCRATCH,
)


@inlined
def add_to_output(
    weights: Array, gradients: Array, hidden: Array, row: int, error: float, of_hidden: Array
) -> None:
    """Add a squared error's gradient to an output row, and that of the hidden layer to its own."""
    scaled, row = jit.as_single(error / WEIGHT), jit.as_index(row)
    for lane in range(LANES):
        gradients[row, lane] += jit.as_single(max(hidden[lane], 0)) * scaled
    for lane in range(LANES):
        of_hidden[lane] += jit.as_single(weights[row, lane] * (hidden[lane] > 0)) * scaled


@inlined
def add_to_inputs(gradients: Array, of_hidden: Array, inputs: Array) -> None:
    """Add the hidden layer's gradient to the rows that these inputs read."""
    for at in range(len(inputs)):
        row, share = jit.as_index(inputs[at] // ROW), jit.as_single(inputs[at] % ROW / ROW)
        for lane in range(LANES):
            gradients[row, lane] += of_hidden[lane] - of_hidden[lane] * share
        if share:
            for lane in range(LANES):
                gradients[row + 1, lane] += of_hidden[lane] * share


@helper
def add_to_fit(
    quantiles: Record, chosen: Array, other: Array, gain: float, scratch: Record, normal: Array
) -> None:
    """Add to the normal equations that one partition scored `gain` more than the chosen one.

    The last column of `normal` is their right-hand side.
    """
    terms, sizes, count = scratch.terms, scratch.sizes, 0
    for slot in range(SLOTS):
        if other[slot] != chosen[slot]:  # a group that both hold cancels out
            _list_terms(quantiles, slot, other[slot], 1.0, scratch, count)
            _list_terms(quantiles, slot, chosen[slot], -1.0, scratch, count + _GROUP_TERMS)
            count += 2 * _GROUP_TERMS
    for at in range(count):
        equation = normal[terms[at]]
        for column in range(count):
            equation[terms[column]] += sizes[at] * sizes[column]
        equation[TERMS] += sizes[at] * gain


@inlined
def _list_terms(
    quantiles: Record, slot: int, group: int, sign: float, scratch: Record, at: int
) -> None:
    share, first = quantile_of(quantiles, slot, group) / ROW, slot * SLOT_TERMS
    units = units_of(group) - (BIG_MIDDLE if slot == BIG_SLOT else SMALL_MIDDLE)
    _between_knots(scratch, at, first, share * VALUE_KNOTS, sign)
    _between_knots(scratch, at + 2, first + VALUE_KNOTS + 1, share * UNIT_KNOTS, sign * units)


@inlined
def _between_knots(scratch: Record, at: int, first: int, knot: float, size: float) -> None:
    below = jit.as_int(knot)
    scratch.terms[at], scratch.terms[at + 1] = first + below, first + below + 1
    scratch.sizes[at], scratch.sizes[at + 1] = (1 - (knot - below)) * size, (knot - below) * size


class Batch(NamedTuple):
    """Deals to learn from. Seat 0 leads."""

    hands: Array  # [deal, seat, card]
    keys: Array
    rivals: Array  # [deal, seat, slot]: how the others arrange; empty in self-play


def sum_gradients(
    tables: Record, arranger: Record, player: Record, rival: Record, batch: Batch
) -> Record:
    """Sum these deals' gradients for an arranger and a player, whose rivals play as `rival`."""
    sums, playouts = jit.new_record(GRADIENT_SUMS), np.zeros(2, PLAYOUT)
    lineups = tuple(
        tuple(player if seat == learner else rival for seat in range(SEATS))
        for learner in range(SEATS)
    )
    _learn(tables, arranger, lineups, batch, jit.new_record(_TRAINING_SCRATCH), playouts, sums)
    return sums


@kernel
def _learn(
    tables: Record,
    arranger: Record,
    lineups: tuple[Players, ...],
    batch: Batch,
    scratch: Record,
    playouts: Array,
    sums: Record,
) -> None:
    for number in range(len(batch.keys)):
        hands, key = batch.hands[number], batch.keys[number]
        for seat in range(SEATS):
            _choose_partitions(tables, arranger, hands[seat], seat, subkey(key, seat), scratch)
            usual = batch.rivals[number, seat] if len(batch.rivals) else scratch.tried[seat, 0]
            for slot in range(SLOTS):
                scratch.table[seat, slot] = usual[slot]
        for seat in range(SEATS):
            players, play_key = lineups[seat], subkey(key, SEATS + seat)
            _try_partitions(tables, players, seat, play_key, scratch, playouts[0], sums)
            _add_arranger_errors(tables, arranger, hands[seat], seat, scratch, sums)
            if tables.free_order:
                for which in _PLAYED_WITH:
                    _start_with(tables, scratch, seat, which, playouts[0].deal)
                    deal_key = subkey(play_key, which)
                    _add_player_errors(tables, players, seat, deal_key, scratch, playouts, sums)


@helper
def _choose_partitions(
    tables: Record, arranger: Record, hand: Array, seat: int, key: int, scratch: Record
) -> None:
    """Fill `tried[seat]` with the partitions of this hand that will be compared."""
    search, cards = scratch.search, card_set(tables, hand)
    fill_shortlist(tables, arranger, search, cards, arranger.margin)
    chosen = search.shortlist[best_of_shortlist(arranger, search, cards, seat)]
    write_picks(tables, cards, chosen.cards, scratch.picks)
    pack_picks(tables, hand, scratch.picks, scratch.tried[seat, 0])
    # A wider search gives every hand alternatives, from which the values of all melds are learnt.
    fill_shortlist(tables, arranger, search, cards, _WIDER * arranger.margin)
    for which in range(1, TRIED):
        entry = search.shortlist[_best_of_a_few(search, subkey(key, which), which)]
        for attempt in range(_SWAP_ATTEMPTS + 1):
            write_picks(tables, cards, entry.cards, scratch.picks)
            # The last attempt swaps nothing, so it is valid.
            if which > _FROM_SHORTLIST and attempt < _SWAP_ATTEMPTS:
                swap_two_cards(tables, scratch.picks, subkey(key, TRIED + 8 * which + attempt))
            if pack_picks(tables, hand, scratch.picks, scratch.tried[seat, which]):
                break


@inlined
def _best_of_a_few(search: Record, key: int, which: int) -> int:
    """The best of a few entries of the shortlist, drawn at random."""
    best = draw_below(key, 0, search.listed)
    for draw in range(max(3 - which, which - _FROM_SHORTLIST)):
        entry = draw_below(key, draw + 1, search.listed)
        best = entry if search.shortlist[entry].value > search.shortlist[best].value else best
    return jit.as_int(best)


@inlined
def _start_with(tables: Record, scratch: Record, seat: int, which: int, deal: Record) -> None:
    state.start_deal(tables, deal, scratch.table, 0)
    state.seat_partition(deal, seat, scratch.tried[seat, which])


@helper
def _try_partitions(
    tables: Record,
    players: Players,
    seat: int,
    key: int,
    scratch: Record,
    playout: Record,
    sums: Record,
) -> None:
    """Play out each of a seat's tried partitions, and count the groups of its own choice."""
    for which in range(TRIED - 1, -1, -1):
        _start_with(tables, scratch, seat, which, playout.deal)
        play_on(tables, players, playout, key)
        scratch.outcomes[which] = state.side_score(tables, playout.deal, seat)
    for slot in range(SLOTS):
        strength = strength_of(scratch.tried[seat, 0, slot])
        sums.counts[0, slot // BIG_SLOT, strength] += 1
        sums.counts[1, slot // BIG_SLOT, strength] += playout.deal.gains[seat, slot] > 0


@helper
def _add_arranger_errors(
    tables: Record, arranger: Record, hand: Array, seat: int, scratch: Record, sums: Record
) -> None:
    """Add the errors of the tried partitions' values, less their mean, to the sums."""
    weights, inputs, tried = arranger.weights, scratch.inputs, scratch.tried[seat]
    of_hand, mean_error = add_hand(arranger, card_set(tables, hand), seat, inputs[0]), 0.0
    for which in range(TRIED):
        gain = scratch.outcomes[which] - scratch.outcomes[0]
        add_to_fit(arranger.quantiles, tried[0], tried[which], gain, scratch.fit, sums.normal)
        hidden = add_groups(arranger, of_hand, tried[which], inputs[which])
        store(scratch.hidden[which], hidden)
        correction = read_output(hidden, weights, OUTPUT_ROW) / WEIGHT
        scratch.errors[which] = (summed_value(arranger, tried[which]) + correction) / POINT - gain
        mean_error += scratch.errors[which] / TRIED
    scratch.of_hand[:] = 0
    for which in range(TRIED):
        scratch.of_hidden[:] = 0
        error = scratch.errors[which] - mean_error
        add_to_output(
            weights, sums.arranger, scratch.hidden[which], OUTPUT_ROW, error, scratch.of_hidden
        )
        add_to_inputs(sums.arranger, scratch.of_hidden, inputs[which, HAND_INPUTS:])
        for lane in range(LANES):
            scratch.of_hand[lane] += scratch.of_hidden[lane]
    add_to_inputs(sums.arranger, scratch.of_hand, inputs[0, :HAND_INPUTS])


@helper
def _add_player_errors(
    tables: Record,
    players: Players,
    seat: int,
    key: int,
    scratch: Record,
    playouts: Array,
    sums: Record,
) -> None:
    """Play the deal, and at each of this seat's choices try every move to the end."""
    deal = playouts[0].deal
    while not state.is_over(deal):
        move = choose_move(tables, players[state.mover(deal)], deal, key, scratch.turn_inputs)
        small, big = state.legal_moves(tables, deal)
        if state.mover(deal) == seat and small + big > 1:
            if not is_obvious(tables, deal, small):
                _try_moves(tables, players, key, scratch, playouts, sums)
            drawn = draw_below(key, 100 + deal.moves, _EXPLORATION * (small + big))
            move = move if drawn >= small + big else drawn if drawn < small else BIG_SLOT
        state.lay(tables, deal, move)


@helper
def _try_moves(
    tables: Record, players: Players, key: int, scratch: Record, playouts: Array, sums: Record
) -> None:
    """Play out each legal move, and add the errors of their values, less their mean."""
    deal, inputs = playouts[0].deal, scratch.turn_inputs
    seat, (small, big) = state.mover(deal), state.legal_moves(tables, deal)
    weights = players[seat].weights
    first_output = encode_turn(tables, players[seat], deal, inputs)
    hidden = hidden_layer(players[seat], inputs)
    mean_error = 0.0
    for at in range(small + big):
        move = at if at < small else BIG_SLOT
        playouts[1] = playouts[0]
        state.lay(tables, playouts[1].deal, move)
        play_on(tables, players, playouts[1], key)
        outcome = state.side_score(tables, playouts[1].deal, seat)
        scratch.errors[at] = read_output(hidden, weights, first_output + move) / WEIGHT**2 - outcome
        mean_error += scratch.errors[at] / (small + big)
    store(scratch.hidden[0], hidden)
    scratch.of_hidden[:] = 0
    for at in range(small + big):
        row = first_output + (at if at < small else BIG_SLOT)
        error = scratch.errors[at] - mean_error
        add_to_output(weights, sums.player, scratch.hidden[0], row, error, scratch.of_hidden)
    add_to_inputs(sums.player, scratch.of_hidden, inputs)
