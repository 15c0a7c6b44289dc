"""The chance that an opponent with a given hand would have laid what it laid, when it did.

This is policy-based inference (Rebstock, Solinas, Buro and Sturtevant, 2019). The opponent's
arranger is asked which melds it would make, and its player is asked for each move. People err, so
the melds may be others, which is less likely the more they differ in worth, and a move may slip.
"""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine.arranging.arrange import arrange_hands, card_sets
from hazari_ai._engine.jit import Array, Record, helper, inlined, kernel, new_record, record_type
from hazari_ai._engine.packing import (
    BIG_SLOT,
    SLOTS,
    SPADES,
    count_bits,
    highest_card,
    lowest_bit,
    strength_of,
)
from hazari_ai._engine.playing import players, state
from hazari_ai._engine.playing.playout import PLAYOUT
from hazari_ai._engine.playing.stepping import Position, move_made
from hazari_ai._engine.reading.hidden_groups import (
    SPLIT,
    WAYS,
    meld_strength,
    of_same_rank,
    split_around,
)
from hazari_ai._game.cards import BIG, SEATS, SMALL
from hazari_ai._game.ranking import CATEGORIES

IMPOSSIBLE = 1e-30  # not 0, so that a position that nobody could reach still gets an answer
_INDI = CATEGORIES.index("indi")

STYLE = record_type(
    arranger=np.int64,  # indices into the model's arrangers and players
    player=np.int64,
    weakest_meld=(np.int64, SLOTS),  # its strength, by slot
    as_arranged=np.float64,  # the chance that it makes its arranger's melds
    otherwise=np.float64,  # the chance that it makes particular other melds of the same worth
    gap_scale=np.float64,  # the difference in worth at which that chance falls to a quarter
    slip=np.float64,  # the chance that it lays a group at random
)

# What one opponent may hold.
HOLDING = record_type(
    hidden=np.int64,  # its hidden cards
    split=SPLIT,  # its whole partition
    likelihood=np.float64,
    errorless=np.float64,  # the part of the likelihood in which it made no error
)

SCRATCH = record_type(
    playout=PLAYOUT,
    lookahead=PLAYOUT,
    table=(np.int32, (SEATS, SLOTS)),  # the four partitions of a deal to replay
    laid=SPLIT,
    split=SPLIT,
    chances=(np.float64, SLOTS),  # by move
)


class TableModel(NamedTuple):
    """What is assumed of the table. A hypothesis gives each seat, from the viewer on, a style."""

    tables: Record
    players: Array
    styles: Array
    hypotheses: Array  # [hypothesis, seat]
    worth: Array  # of a meld, by slot and strength


def weigh_sets(
    model: TableModel, position: Position, seat: int, arranger: Record, styles: Array, sets: Array
) -> Array:
    """Holdings [style, set], for sets of the seat's hidden cards and styles with one arranger."""
    tables, places = model.tables, np.full(len(sets), (seat - position.leader) % SEATS)
    hands, arranged = np.empty((len(sets), tables["cards"]), np.uint8), np.empty(len(sets), SPLIT)
    _list_cards(sets | position.shown[seat].sum(), hands)
    picks, arranged["groups"] = arrange_hands(tables, arranger, hands, places, sets)
    arranged["cards"] = card_sets(tables, hands, picks)
    holdings, scratch = np.empty((len(styles), len(sets)), HOLDING), new_record(SCRATCH)
    holdings["hidden"], scratch["table"] = sets, position.groups
    scratch["laid"] = position.shown[seat], position.groups[seat]
    _weigh_each(model, position, scratch, seat, styles, arranged, holdings)
    return holdings


@kernel
def _list_cards(sets: Array, hands: Array) -> None:
    for row in range(len(sets)):
        cards = sets[row]
        for at in range(hands.shape[1]):
            hands[row, at], cards = lowest_bit(cards), cards & cards - 1


@kernel
def _weigh_each(
    model: TableModel,
    position: Position,
    scratch: Record,
    seat: int,
    styles: Array,
    arranged: Array,
    holdings: Array,
) -> None:
    tables, split, weakest_meld = model.tables, scratch.split, model.styles[styles[0]].weakest_meld
    for row in range(len(arranged)):
        hidden = holdings[0, row].hidden
        is_valid = split_around(tables, weakest_meld, arranged[row], scratch.laid, hidden, split)
        is_as_arranged, gap = True, 0.0
        for slot in range(SLOTS):
            scratch.table[seat, slot] = split.groups[slot]
            made = meld_strength(weakest_meld, slot, split.groups[slot])
            meant = meld_strength(weakest_meld, slot, arranged[row].groups[slot])
            is_as_arranged &= made == meant
            gap += model.worth[slot, meant] - model.worth[slot, made]
        of_cards = _chance_of_junk(tables, weakest_meld, split, hidden)
        of_cards *= _chance_of_suits(weakest_meld, split, hidden)
        if not is_valid or (
            position.declared >> seat & 1 and not _is_all_indi(tables, split.groups)
        ):
            of_cards *= IMPOSSIBLE
        for at in range(len(styles)):
            style, holding = model.styles[styles[at]], holdings[at, row]
            usual = style.as_arranged * is_as_arranged
            unusual = style.otherwise / (1 + abs(gap) / style.gap_scale) ** 2
            of_moves, without_slips = _chance_of_moves(model, position, scratch, seat, style)
            holding.split = split
            holding.likelihood = (usual + unusual) * of_cards * of_moves
            holding.errorless = usual * of_cards * without_slips


@inlined
def _chance_of_junk(tables: Record, weakest_meld: Array, split: Record, hidden: int) -> float:
    """The chance that junk which is split at random makes the junk groups that were laid."""
    cards = small_groups = 0
    for slot in range(SLOTS):
        if split.cards[slot] and not meld_strength(weakest_meld, slot, split.groups[slot]):
            cards += BIG if slot == BIG_SLOT else SMALL
            small_groups += slot != BIG_SLOT
    chance = 1.0
    for slot in range(SLOTS):
        was_laid = split.cards[slot] & ~hidden
        if was_laid and not meld_strength(weakest_meld, slot, split.groups[slot]):
            size, places = (BIG, 1) if slot == BIG_SLOT else (SMALL, small_groups)
            chance *= places / WAYS[cards, size]
            cards, small_groups = cards - size, small_groups - 1
    return chance


@inlined
def _chance_of_suits(weakest_meld: Array, split: Record, hidden: int) -> float:
    """The chance that melds which take any cards of their ranks agree with what was laid.

    A hand with two sevens and a run that needs one would have laid this seven half of the time.
    """
    melds, free = 0, 0  # a bit for each slot whose meld is not of one suit; the cards left to them
    for slot in range(SLOTS):
        cards = split.cards[slot]
        is_meld = meld_strength(weakest_meld, slot, split.groups[slot]) > 0
        if not is_meld or cards & ~(SPADES << lowest_bit(cards) % 4):
            melds, free = melds | is_meld << slot, free | cards
    agreeing = possible = 1
    for slot in range(SLOTS):
        cards = split.cards[slot] * (melds >> slot & 1)
        allowed = hidden if cards & hidden else cards
        while cards:
            card, cards = highest_card(cards), cards & cards - 1
            possible *= count_bits(free & of_same_rank(card))
            agreeing *= count_bits(free & of_same_rank(card) & allowed)
            free ^= card
    return agreeing / possible


@inlined
def _is_all_indi(tables: Record, groups: Array) -> bool:
    small, big = strength_of(groups[0]), strength_of(groups[BIG_SLOT])
    is_indi: bool = max(tables.small_kind[small], tables.big_kind[big]) <= _INDI
    return is_indi


@helper
def _chance_of_moves(
    model: TableModel, position: Position, scratch: Record, seat: int, style: Record
) -> tuple[float, float]:
    """The chance of the seat's moves, and of making them without a slip.

    Groups of equal strength are one move.
    """
    tables, deal, player = model.tables, scratch.playout.deal, model.players[style.player]
    chance = without_slips = 1.0
    state.start_deal(tables, deal, scratch.table, position.leader)
    while deal.moves < len(position.laid):
        made = move_made(position, deal)
        if state.mover(deal) == seat:
            small, big = state.legal_moves(tables, deal)
            players.intended_moves(tables, player, deal, scratch.playout.inputs, scratch.chances)
            intended, alike, held = 0.0, 0, deal.held[seat]
            for move in range(small):
                if made != BIG_SLOT and strength_of(held[move]) == strength_of(held[made]):
                    intended, alike = intended + scratch.chances[move], alike + 1
            if made == BIG_SLOT:
                intended, alike = scratch.chances[BIG_SLOT], 1
            slip = style.slip if small + big > 1 else 0.0
            chance *= (1 - slip) * intended + slip * alike / (small + big) if alike else IMPOSSIBLE
            without_slips *= (1 - slip) * intended
        state.lay(tables, deal, made)
    return chance, without_slips
