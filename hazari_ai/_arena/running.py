"""Playing a plan in chunks, up to a given length or precision."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

import numpy as np

from hazari_ai._arena.designs import sweep_plan
from hazari_ai._arena.entries import Cell
from hazari_ai._arena.estimates import Estimator, Tally
from hazari_ai._arena.plan import CardSupply, Plan, TableSet
from hazari_ai._arena.raw import raw_text
from hazari_ai._arena.rounds import Clock, play_blocks
from hazari_ai._arena.store import Store
from hazari_ai._base.errors import FileError, OptionError
from hazari_ai._base.running import current_progress, open_workers
from hazari_ai._base.workers import Workers
from hazari_ai._engine.jit import Array
from hazari_ai._engine.matches import COUNTS, NOBODY, credit
from hazari_ai._game.cards import SEATS
from hazari_ai._game.match import MAX_DEALS
from hazari_ai._strategies.base import Speed

_FIRST_LOOK = 100  # With fewer blocks than this, an interval's width is too noisy to stop on.
_MOST_ROWS_IN_MEMORY = 10_000_000

# Rough costs in microseconds. They size the chunks, and have no bearing on results.
_CHUNK = 250_000
_HAND, _DEAL, _RAW_DEAL, _PYTHON_DEAL, _SLOW_DEAL = 2, 0.4, 50, 400, 100_000
_MOST_BLOCKS = 16_384  # in one chunk, to bound its memory


class Runner(ExitStack):
    """Plays plans on workers, which it opens only once there is something left to play."""

    def __init__(self, store: Store, threads: int | None, scheduler: str | None) -> None:
        super().__init__()
        self.store, self.clock = store, Clock()
        self._open_workers = partial(open_workers, threads, scheduler)
        self._workers: Workers | None = None

    def run(
        self, plan: Plan, blocks: int, precision: float | None = None, stage: str = "main"
    ) -> Estimator:
        """Play so many blocks, or stop sooner once every interval is within `precision`."""
        tally = self.store.tally(stage, plan)
        if tally.blocks > blocks:
            raise FileError(
                f"{self.store} already holds {tally.blocks * plan.rotations:,} {plan.cards.unit} "
                "a table; ask for at least as many, or choose another folder"
            )
        for stop in [blocks] if precision is None else _looks(tally.blocks, blocks):
            if tally.blocks < stop:
                tally = self._play(plan, tally, stop, stage)
            if precision is not None and Estimator(plan, tally).widest_margin <= precision:
                break
        return Estimator(plan, tally)

    def best_again(self, common: Estimator, cells: Sequence[Cell]) -> dict[int, Estimator]:
        """The best of several noisy figures is too high, so it is measured again on fresh cards.

        Where the strategy varies, there is a best cell for each set of rules.
        """
        plan, fresh = common.plan, {}
        by_rules: dict[object, list[int]] = {}
        for at, cell in enumerate(cells):
            by_rules.setdefault(cell.rules, []).append(at)
        cards = CardSupply(plan.cards.seed, plan.cards.whole_matches, "arena, fresh")
        for rivals in [range(len(cells))] if len(by_rules) == len(cells) else by_rules.values():
            best = common.best_of(rivals)
            lineup = [entrant.strategy for entrant in plan.table_sets[best].entrants]
            alone = sweep_plan(cells[best].rules, [cells[best]], [lineup], cards)
            fresh[best] = self.run(alone, common.tally.blocks, stage=f"fresh {best}")
        return fresh

    def _play(self, plan: Plan, tally: Tally, stop: int, stage: str) -> Tally:
        raw, progress = self.store.is_raw and stage == "main", current_progress()
        if raw and self.store.folder is None:
            _check_rows_fit(plan, stop)
        with self.store.adding():
            if self._workers is None:
                self._workers = self.enter_context(self._open_workers(plan.speed < Speed.BATCHED))
            progress.start(f"Playing {plan.cards.unit}", stop * plan.seatings)
            progress.advance(tally.blocks * plan.seatings)
            chunks = _chunks(plan, raw, range(tally.blocks, stop), self._workers.count)
            for added, clock, text in self._workers.map(partial(play_chunk, plan, raw), chunks):
                tally += added
                self.clock += clock
                self.store.add(stage, tally, text)
                progress.advance(added.blocks * plan.seatings)
        return tally


def _looks(played: int, last: int) -> Iterator[int]:
    """The numbers of blocks at which to check the precision. No result affects them."""
    look = _FIRST_LOOK
    while look < last:
        if look >= played:
            yield look
        look += look // 4
    yield last


def _check_rows_fit(plan: Plan, blocks: int) -> None:
    deals = sum(len(each.seatings) * _deals_a_block(plan, each) for each in plan.table_sets)
    if (rows := blocks * deals * SEATS) > _MOST_ROWS_IN_MEMORY:
        raise OptionError(
            f"about {rows:,.0f} raw rows are too many to hold in memory, where the limit is "
            f"{_MOST_ROWS_IN_MEMORY:,}; give out= a folder for them"
        )


def play_chunk(plan: Plan, raw: bool, blocks: range) -> tuple[Tally, Clock, bytes]:
    """Some blocks, played in every seating: their sums, their timings and any raw rows."""
    clock, tally = Clock(), Tally.empty(plan, np.int64)
    tally.played[0] = len(blocks)
    counts = np.zeros((plan.buckets, COUNTS, len(blocks)), np.int64)
    sums = (counts, tally.scores, tally.race)
    kept: list[list[tuple[Array, Array]]] = [[] for _ in plan.table_sets]
    for table_set, own in zip(plan.table_sets, kept, strict=True):
        for rows, groups in play_blocks(plan, table_set, blocks, clock, raw):
            credit(rows, table_set.buckets, len(table_set.rules.sides), sums)
            ended = rows["winner"][rows["is_last"] & plan.cards.whole_matches]
            tally.played[1:] += len(ended), len(rows), np.count_nonzero(ended == NOBODY)
            if raw:
                own.append((rows, groups))
    text = raw_text(plan, blocks, kept) if raw else b""
    return tally.with_counts(plan, counts), clock, text


def _chunks(plan: Plan, raw: bool, blocks: range, workers: int) -> Iterator[range]:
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
    cost = sum(_deal_cost(each, raw) * _deals_a_block(plan, each) for each in plan.table_sets)
    return int(min(max(_CHUNK / cost, 1), _MOST_BLOCKS))


def _deal_cost(table_set: TableSet, raw: bool) -> float:
    deal_in_python = _SLOW_DEAL if table_set.speed is Speed.SIMULATING else _PYTHON_DEAL
    plain = int(np.count_nonzero(table_set.speeds < Speed.BATCHED)) * deal_in_python
    hands = len(table_set.entrants) * SEATS * _HAND
    return plain + hands + len(table_set.seatings) * (_RAW_DEAL if raw else _DEAL)


def _deals_a_block(plan: Plan, table_set: TableSet) -> float:
    pace = max(130 - table_set.rules.bust_penalty / 3, 1)  # roughly the winner's points a deal
    return min(1 + table_set.rules.target / pace, MAX_DEALS) if plan.cards.whole_matches else 1
