"""One chunk of work: some blocks of a plan, played in every seating and added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hazari_ai._arena.plan import Entrant, Plan, TableSet
from hazari_ai._arena.rounds import play_blocks
from hazari_ai._arena.tally import Clock, Tally
from hazari_ai._base.files import csv_safe
from hazari_ai._engine.arranging.records import GREEDY, RANDOM
from hazari_ai._engine.jit import Array
from hazari_ai._engine.matches import COUNTS, NOBODY, SCORE_BINS, credit
from hazari_ai._game.cards import SEATS
from hazari_ai._game.match import MAX_DEALS
from hazari_ai._strategies.base import Speed

# Rough costs in microseconds. They size the chunks, and have no bearing on results.
_CHUNK = 250_000
_HAND, _SEARCHED_HAND = 0.5, 10
_DEAL, _RAW_DEAL, _PYTHON_DEAL, _SLOW_DEAL = 0.4, 15, 400, 100_000
_MOST_BLOCKS = 16_384  # in one chunk, to bound its memory


@dataclass(frozen=True)
class Chunk:
    tally: Tally
    clock: Clock
    raw: bytes


def play_chunk(plan: Plan, raw: bool, blocks: range) -> Chunk:
    # `played` counts blocks, matches, deals and unfinished matches.
    clock, played = Clock(), np.array([len(blocks), 0, 0, 0])
    counts = np.zeros((plan.buckets, COUNTS, len(blocks)), np.int64)
    scores = np.zeros((len(plan.labels), SCORE_BINS), np.int64)
    totals = np.zeros((len(plan.labels), plan.cards.most_deals, 2), np.int64)
    kept: list[list[Array]] = []
    for table_set in plan.table_sets:
        kept.append([])
        for rows in _rows(plan, table_set, blocks, clock):
            credit(rows, table_set.buckets, len(table_set.rules.sides), (counts, scores, totals))
            played[2] += len(rows)
            if plan.cards.whole_matches:
                played[1] += np.count_nonzero(rows["is_last"])
                played[3] += np.count_nonzero(rows["is_last"] & (rows["winner"] == NOBODY))
            if raw:
                kept[-1].append(rows)
    text = _raw_rows(plan, blocks, [np.concatenate(each) for each in kept]) if raw else b""
    return Chunk(Tally.of(plan, played, counts, scores, totals), clock, text)


def _rows(plan: Plan, table_set: TableSet, blocks: range, clock: Clock) -> Iterator[Array]:
    """Where the blocks are only part of a fixed range, all of it is played and the rest dropped."""
    played = plan.played_with(blocks.start) if plan.has_batches else blocks
    for rows in play_blocks(table_set, plan.cards, played, clock):
        if played != blocks:
            block = rows["block"] - (blocks.start - played.start)
            wanted = np.flatnonzero((block >= 0) & (block < len(blocks)))
            rows = rows.take(wanted)
            rows["block"] = block[wanted]
        yield rows


def split(plan: Plan, raw: bool, blocks: range, workers: int) -> Iterator[range]:
    """Chunks that shrink near the end, so that workers finish together, or else fixed ranges."""
    size = _blocks_per_chunk(plan, raw)
    while blocks:
        share = size if workers == 1 else -(-len(blocks) // (2 * workers))
        take = max(min(share, size), size // 8, 1)
        if plan.has_batches:
            take = plan.played_with(blocks.start).stop - blocks.start
        yield blocks[:take]
        blocks = blocks[take:]


def _blocks_per_chunk(plan: Plan, raw: bool) -> int:
    """Enough to hide the cost of handing a chunk out, and few enough to stop soon on Ctrl-C."""
    cost = sum(
        _deal_cost(table_set, raw) * (_match_length(table_set) if plan.cards.whole_matches else 1)
        for table_set in plan.table_sets
    )
    return int(min(max(_CHUNK / cost, 1), _MOST_BLOCKS))


def _deal_cost(table_set: TableSet, raw: bool) -> float:
    deal_in_python = _SLOW_DEAL if table_set.speed is Speed.SIMULATING else _PYTHON_DEAL
    plain = int(np.count_nonzero(table_set.speeds < Speed.BATCHED)) * deal_in_python
    hands = sum(map(_hand_cost, table_set.entrants)) * min(SEATS, len(table_set.seatings))
    return plain + hands + len(table_set.seatings) * (_RAW_DEAL if raw else _DEAL)


def _hand_cost(entrant: Entrant) -> float:
    arranger = entrant.strategy.styles[0].arranger.record
    return _HAND if arranger is None or arranger["kind"] in (RANDOM, GREEDY) else _SEARCHED_HAND


def _match_length(table_set: TableSet) -> float:
    pace = max(130 - table_set.rules.bust_penalty / 3, 1)  # roughly the winner's points a deal
    return min(1 + table_set.rules.target / pace, MAX_DEALS)


def _raw_rows(plan: Plan, blocks: range, by_set: Sequence[Array]) -> bytes:
    """CSV text in the order of the deals' numbers. The first block's starts with the header."""
    import pandas as pd

    frames, seatings_before, tables_before = [], 0, 0
    for table_set, played in zip(plan.table_sets, by_set, strict=True):
        rows, seats = played.repeat(SEATS), np.tile(np.arange(SEATS), len(played))
        block = rows["block"].astype(np.int64) + blocks.start
        match = block * plan.seatings + seatings_before + rows["seating"]
        names = np.array([csv_safe(entrant.label) for entrant in table_set.entrants], object)
        columns = {
            "deal": match * plan.cards.most_deals + rows["step"],
            "block": block,
            "table": tables_before + rows["seating"] // table_set.rotations,
            "seat": seats,
            "place": (seats - rows["leader"]) % SEATS + 1,
            "strategy": names[table_set.seatings[rows["seating"], seats]],
            "score": played["scores"].ravel(),
            "tricks": played["tricks"].ravel(),
        }
        if plan.cards.whole_matches:
            columns["match"], columns["tie_break"] = match, rows["is_tie_break"]
            columns["wins_match"] = rows["winner"] == seats % len(table_set.rules.sides)
        frames.append(pd.DataFrame(columns))
        seatings_before += len(table_set.seatings)
        tables_before += len(table_set.tables)
    frame = pd.concat(frames).sort_values("deal", kind="stable")
    text = frame.to_csv(index=False, header=blocks.start == 0, lineterminator="\n")
    return text.encode(errors="backslashreplace")
