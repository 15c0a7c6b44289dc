"""Trying each move on hidden hands that agree with all that the viewer has seen.

A deal of the hidden cards agrees if each opponent's arranger would have made the very groups that
were laid, and its player would have laid them then. Such deals are too rare to draw and reject,
so a Markov chain walks among them. It first descends to one, by moving the cards that spoil a laid
group. Then it swaps cards at random and undoes any swap that raises the misfit, which makes every
agreeing deal within reach equally likely. If it finds none, as with a person who arranges in their
own way, it walks among the nearest.
"""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine.jit import Array, Record, helper, inlined, kernel, new_record
from hazari_ai._engine.misfit import CHAIN, Table, count_bits, has_told, imagine
from hazari_ai._engine.packing import SLOTS, slot_of
from hazari_ai._engine.playing.playout import play_on
from hazari_ai._engine.playing.position import Position, replay
from hazari_ai._engine.playing.state import lay, score_of
from hazari_ai._engine.streams import draw_below, subkey
from hazari_ai._game.cards import SEATS

_MOST_DESCENT, _SETTLING, _BETWEEN_SAMPLES = 1000, 150, 4  # steps
_UPHILL, _AIMLESS = 5, 10  # one step in this many of the descent, so that it does not get stuck


class Outcomes(NamedTuple):
    scores: Array  # [move, sample, seat]
    takes: Array  # [move, sample]: whether the group laid took its trick
    misfits: Array  # [sample]


def search_chain(
    table: Table, position: Position, hidden: Array, moves: Array, samples: int, key: int
) -> Outcomes:
    """One chain, which starts with each seat holding `hidden[seat]`."""
    chain = new_record(CHAIN)
    chain["hidden"], chain["key"], chain["groups"] = hidden, key, position.groups
    outcomes = Outcomes(
        np.empty((len(moves), samples, SEATS), np.int16),
        np.empty((len(moves), samples), np.bool_),
        np.empty(samples, np.int64),
    )
    _walk(table, position, chain, moves, outcomes)
    return outcomes


@kernel
def _walk(table: Table, position: Position, chain: Record, moves: Array, out: Outcomes) -> None:
    for seat in range(1, SEATS):
        chain.misfit[seat] = imagine(table, position, chain, seat, chain.groups)
    steps = 0
    while steps < _MOST_DESCENT and _total_misfit(chain):
        _descend(table, position, chain)
        steps += 1
    for sample in range(len(out.misfits)):
        for _ in range(_BETWEEN_SAMPLES if sample else _SETTLING):
            _step(table, position, chain)
        _redeal_the_silent(table, position, chain)
        out.misfits[sample] = _total_misfit(chain)
        _try_moves(table, position, chain, moves, sample, out)


@inlined
def _total_misfit(chain: Record) -> int:
    misfit: int = chain.misfit[1] + chain.misfit[2] + chain.misfit[3]
    return misfit


@inlined
def _draw(chain: Record, limit: int) -> int:
    chain.draws += 1
    drawn: int = draw_below(chain.key, chain.draws, limit)
    return drawn


@helper
def _any_card(chain: Record, cards: int) -> int:
    for _ in range(_draw(chain, count_bits(cards))):
        cards &= cards - 1
    return cards & -cards


@helper
def _two_cards(chain: Record, one: int, other: int) -> int:
    return _any_card(chain, chain.hidden[one]) | _any_card(chain, chain.hidden[other])


@helper
def _descend(table: Table, position: Position, chain: Record) -> None:
    one = 1 + _draw(chain, SEATS - 1)
    while not chain.misfit[one]:
        one = 1 + _draw(chain, SEATS - 1)
    other = (one + _draw(chain, 2)) % (SEATS - 1) + 1
    is_aimed, cards = _draw(chain, _AIMLESS) > 0, 0
    for seat in (one, other):
        spoilers = chain.spoilers[seat] if is_aimed else 0
        cards |= _any_card(chain, spoilers if spoilers else chain.hidden[seat])
    _try_swap(table, position, chain, one, other, cards, _draw(chain, _UPHILL) == 0)


@helper
def _step(table: Table, position: Position, chain: Record) -> None:
    one = 1 + _draw(chain, SEATS - 1)
    other = one % (SEATS - 1) + 1
    _try_swap(table, position, chain, one, other, _two_cards(chain, one, other), False)


@helper
def _try_swap(
    table: Table, position: Position, chain: Record, one: int, other: int, cards: int, uphill: bool
) -> None:
    hidden, misfit, spoilers = chain.hidden, chain.misfit, chain.spoilers
    if not (hidden[one] and hidden[other]):  # in the last trick a seat may have no card to give
        return
    before = (hidden[one], hidden[other], spoilers[one], spoilers[other])
    hidden[one], hidden[other] = hidden[one] ^ cards, hidden[other] ^ cards
    allowed, new_one, new_other = misfit[one] + misfit[other] + uphill, 0, 0
    if has_told(position, one):
        new_one = imagine(table, position, chain, one, chain.trial)
    if has_told(position, other) and new_one <= allowed:
        new_other = imagine(table, position, chain, other, chain.trial)
    if new_one + new_other > allowed:
        hidden[one], hidden[other], spoilers[one], spoilers[other] = before
        return
    misfit[one], misfit[other] = new_one, new_other
    for slot in range(SLOTS):
        chain.groups[one, slot] = chain.trial[one, slot]
        chain.groups[other, slot] = chain.trial[other, slot]


@helper
def _redeal_the_silent(table: Table, position: Position, chain: Record) -> None:
    """Seats that have told nothing agree with any cards, and are arranged only when needed."""
    for _ in range(table.tables.cards):
        for one in range(1, SEATS):
            other = one % (SEATS - 1) + 1
            if not (has_told(position, one) or has_told(position, other)):
                cards = _two_cards(chain, one, other)
                chain.hidden[one] ^= cards
                chain.hidden[other] ^= cards
    for seat in range(1, SEATS):
        if not has_told(position, seat):
            imagine(table, position, chain, seat, chain.groups)


@helper
def _try_moves(
    table: Table, position: Position, chain: Record, moves: Array, sample: int, out: Outcomes
) -> None:
    tables, deal = table.tables, chain.playout.deal
    chain.draws += 1
    for at in range(len(moves)):
        replay(tables, position, chain.groups, deal)
        slot = slot_of(deal.held[0, moves[at]])
        lay(tables, deal, moves[at])
        play_on(tables, table.players, chain.playout, subkey(chain.key, chain.draws))
        out.takes[at, sample] = deal.gains[0, slot] > 0
        for seat in range(SEATS):
            out.scores[at, sample, seat] = score_of(tables, deal, seat)
