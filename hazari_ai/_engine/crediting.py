"""Adding up played deals for each subject: a set of seats whose results are pooled."""

from hazari_ai._engine.jit import Array, Record, inlined, kernel
from hazari_ai._engine.matches import NOBODY
from hazari_ai._game.cards import SEATS

COUNTS = 6
MATCHES, WINS, DEALS, POINTS, TRICKS, BUSTS = range(COUNTS)

# Bins that cover the worst bust and a deal with the highest bonus on every trick.
LOWEST_SCORE, SCORE_STEP, SCORE_BINS = -1000, 5, 1073


@kernel
def credit(rows: Array, subjects: Array, sides: int, out: tuple[Array, Array, Array]) -> None:
    """Credit each seat of each row to its `subjects[seating, seat]`, a list padded with NOBODY.

    `out` is counts [subject, count, block], then for the first few subjects their scores
    [subject, bin] and their race [subject, step, (deals, points added to the total)].
    """
    counts, scores, race = out
    for at in range(len(rows)):
        row = rows[at]
        for seat in range(SEATS):
            for entry in range(subjects.shape[2]):
                subject = subjects[row.seating, seat, entry]
                if subject == NOBODY:
                    break
                _count(row, seat, sides, counts[subject])
                if subject < len(scores):
                    score_bin = (row.scores[seat] - LOWEST_SCORE) // SCORE_STEP
                    scores[subject, min(score_bin, SCORE_BINS - 1)] += 1
                    race[subject, row.step, 0] += 1
                    race[subject, row.step, 1] += 0 if row.is_tie_break else row.scores[seat]


@inlined
def _count(row: Record, seat: int, sides: int, counts: Array) -> None:
    counts[MATCHES, row.block] += row.is_last
    counts[WINS, row.block] += row.winner == seat & sides - 1
    counts[DEALS, row.block] += 1
    counts[POINTS, row.block] += row.scores[seat]
    counts[TRICKS, row.block] += row.tricks[seat]
    counts[BUSTS, row.block] += row.tricks[seat] == 0
