"""Many matches in lockstep: a round plays the next deal of each.

Each deal is one ROW. `record_round` fills in its scores, `score_round` adds it to its match, and
`credit` sums the rows into the counts from which a tournament's figures are estimated.
"""

import numpy as np

from hazari_ai._engine.jit import Array, Record, as_index, inlined, kernel, record_type
from hazari_ai._engine.packing import SLOTS, TROY_FLAG
from hazari_ai._engine.playing.state import score_of
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import ALL_INDI_SCORE
from hazari_ai._game.rules import Rules

NOBODY = -1

COUNTS = 6
MATCHES, WINS, DEALS, POINTS, TRICKS, BUSTS = range(COUNTS)

# Bins that cover the worst bust and a deal with the highest bonus on every trick.
LOWEST_SCORE, SCORE_STEP, SCORE_BINS = -1000, 5, 1073

# One deal as it was played. The matches of a block share their cards, and differ in seating.
ROW = record_type(
    block=np.int32,
    seating=np.int32,
    step=np.int16,  # the deal's place in its match, from 0
    leader=np.int8,
    winner=np.int8,  # the side that won the match with this deal, or NOBODY
    is_last=np.bool_,
    is_tie_break=np.bool_,
    scores=(np.int16, SEATS),
    tricks=(np.int8, SEATS),
    troys=(np.int8, SEATS),
)

# A match in progress, by side.
MATCH_SCORE = record_type(
    totals=(np.int32, SEATS),
    troys=(np.int32, SEATS),
    last_deal=(np.int32, SEATS),
    contenders=np.int32,  # once the target is reached: a bit for each side that can still win
)


@kernel
def mark_needed(seatings: Array, rows: Array, needed: Array, leaders: Array) -> None:
    """Set `needed[entrant, seat, block]` for each hand of these deals, and `leaders[block]`."""
    for at in range(len(rows)):
        leaders[rows[at].block] = rows[at].leader
        for seat in range(SEATS):
            needed[seatings[rows[at].seating, seat], seat, rows[at].block] = True


def by_seat(seatings: Array, rows: Array, by_entrant: Array) -> Array:
    """From `by_entrant[entrant, seat, block, :]` to [row, seat, :]."""
    seated = np.empty((len(rows), SEATS, by_entrant.shape[-1]), by_entrant.dtype)
    _gather(seatings, rows, by_entrant, seated)
    return seated


@kernel
def _gather(seatings: Array, rows: Array, by_entrant: Array, seated: Array) -> None:
    for at in range(len(rows)):
        for seat in range(SEATS):
            entrant, block = as_index(seatings[rows[at].seating, seat]), as_index(rows[at].block)
            for entry in range(seated.shape[2]):
                seated[at, seat, entry] = by_entrant[entrant, seat, block, entry]


@kernel
def record_round(tables: Record, deals: Array, groups: Array, declared: Array, rows: Array) -> None:
    """Fill in the rows' scores, tricks and troys, from finished deals of `groups[row, seat]`."""
    for at in range(len(rows)):
        row, deal = rows[at], deals[at]
        for seat in range(SEATS):
            tricks = troys = 0
            for slot in range(SLOTS):
                took = deal.gains[seat, slot] > 0
                tricks += took
                troys += took & (groups[at, seat, slot] & TROY_FLAG > 0)
            score = score_of(tables, deal, seat)
            row.scores[seat] = ALL_INDI_SCORE if declared[at, seat] else score
            row.tricks[seat], row.troys[seat] = tricks, troys


def score_round(rules: Rules, matches: Array, rows: Array) -> None:
    """Add each row to its match, `matches[block, seating]`, and mark those that decide it."""
    by_troys = rules.tie_break == "troys-then-deal"
    add_to_matches(len(rules.sides), rules.target, by_troys, matches, rows)


@kernel
def add_to_matches(sides: int, target: int, by_troys: bool, matches: Array, rows: Array) -> None:
    for at in range(len(rows)):
        row = rows[at]
        match = matches[row.block, row.seating]
        row.is_tie_break = match.contenders != 0
        for side in range(sides):
            match.last_deal[side] = 0
        for seat in range(SEATS):
            match.last_deal[seat & sides - 1] += row.scores[seat]
            match.troys[seat & sides - 1] += row.troys[seat]
        if row.is_tie_break:
            _keep_highest(match, match.last_deal)
        else:
            _add_to_totals(match, sides, target, by_troys)
        row.winner = NOBODY
        for side in range(sides):
            if match.contenders == 1 << side:
                row.winner = side
        row.is_last = row.winner != NOBODY


@inlined
def _add_to_totals(match: Record, sides: int, target: int, by_troys: bool) -> None:
    reached = False
    for side in range(sides):
        match.totals[side] += match.last_deal[side]
        reached |= match.totals[side] >= target
    if reached:
        match.contenders = (1 << sides) - 1
        _keep_highest(match, match.totals)
        if by_troys:
            _keep_highest(match, match.troys)


@inlined
def _keep_highest(match: Record, values: Array) -> None:
    """Keep as contenders only those with the highest of these values."""
    kept = highest = 0
    for side in range(SEATS):
        if match.contenders >> side & 1:
            if not kept or values[side] > highest:
                kept, highest = 0, values[side]
            if values[side] == highest:
                kept |= 1 << side
    match.contenders = kept


@kernel
def credit(rows: Array, tallies: Array, sides: int, out: tuple[Array, Array, Array]) -> None:
    """Count each seat of each row in the tallies that `tallies[seating, seat]` lists.

    That list is padded with NOBODY. `out` has the counts [tally, count, block]. For the first few
    tallies it also has a histogram of scores [tally, bin], and the sums from which mean totals are
    plotted [tally, step, (deals, points added to the total)].
    """
    counts, scores, progress = out
    for at in range(len(rows)):
        row = rows[at]
        for seat in range(SEATS):
            for entry in range(tallies.shape[2]):
                tally = tallies[row.seating, seat, entry]
                if tally == NOBODY:
                    break
                _count(row, seat, sides, counts[tally])
                if tally < len(scores):
                    score_bin = (row.scores[seat] - LOWEST_SCORE) // SCORE_STEP
                    scores[tally, min(score_bin, SCORE_BINS - 1)] += 1
                    progress[tally, row.step, 0] += 1
                    progress[tally, row.step, 1] += 0 if row.is_tie_break else row.scores[seat]


@inlined
def _count(row: Record, seat: int, sides: int, counts: Array) -> None:
    counts[MATCHES, row.block] += row.is_last
    counts[WINS, row.block] += row.winner == seat & sides - 1
    counts[DEALS, row.block] += 1
    counts[POINTS, row.block] += row.scores[seat]
    counts[TRICKS, row.block] += row.tricks[seat]
    counts[BUSTS, row.block] += row.tricks[seat] == 0
