"""Playing a plan until there is enough of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from hazari_ai._arena.chunks import blocks_per_chunk, play_chunk
from hazari_ai._arena.clock import Clock
from hazari_ai._arena.estimates import Estimator
from hazari_ai._arena.plan import Plan
from hazari_ai._arena.store import Store
from hazari_ai._arena.tally import Tally
from hazari_ai._engine.progress import SILENT, Progress
from hazari_ai._engine.workers import Workers
from hazari_ai._game.errors import FileError

FIRST_LOOK = 100  # blocks; with fewer, a width is itself too noisy to stop on


@dataclass(frozen=True)
class Goal:
    """Play `count` matches or deals a table, or stop sooner at this half-width of interval."""

    count: int
    precision: float | None = None

    def stops(self, plan: Plan) -> Iterator[int]:
        """The numbers of blocks at which to look. They never depend on what was seen."""
        last, look = -(-self.count // plan.rotations), FIRST_LOOK
        while self.precision is not None and look < last:
            yield look
            look += look // 4
        yield last

    def is_met(self, estimator: Estimator) -> bool:
        return self.precision is not None and estimator.widest_margin <= self.precision


@dataclass
class Runner:
    """Plays plans on workers, which it opens only if there is something left to play."""

    open_workers: Callable[[], Workers]
    store: Store | None = None
    progress: Progress = SILENT
    clock: Clock = field(default_factory=Clock)

    def run(self, plan: Plan, goal: Goal, stage: str = "main") -> Estimator:
        tally = self.store.tally(stage, plan) if self.store else Tally.empty(plan)
        stops = [stop for stop in goal.stops(plan) if stop >= tally.blocks]
        if not stops:
            raise FileError(
                f"{self.store} already holds {tally.blocks * plan.rotations:,} {plan.cards.unit} "
                "a table; ask for at least as many, or choose another folder"
            )
        for stop in stops:
            if tally.blocks < stop:
                tally = self._play(plan, tally, stop, stage)
            if goal.is_met(Estimator(plan, tally)):
                break
        return Estimator(plan, tally)

    def _play(self, plan: Plan, tally: Tally, stop: int, stage: str) -> Tally:
        store, raw = self.store, bool(self.store and self.store.is_raw and stage == "main")
        with ExitStack() as stack:
            if store:
                stack.enter_context(store.adding())
            workers = self.open_workers()
            self.progress.start(f"Playing {plan.cards.unit}", stop * plan.seatings)
            self.progress.advance(tally.blocks * plan.seatings)
            chunks = _split(range(tally.blocks, stop), blocks_per_chunk(plan, raw), workers.count)
            for chunk in workers.map(partial(play_chunk, plan, raw), chunks):
                tally += chunk.tally
                self.clock.absorb(chunk.clock)
                if store:
                    store.add(stage, tally, chunk.raw)
                self.progress.advance(chunk.tally.blocks * plan.seatings)
        return tally


def _split(blocks: range, size: int, workers: int) -> Iterator[range]:
    """Chunks that shrink near the end, so that the workers finish together."""
    while blocks:
        share = size if workers == 1 else -(-len(blocks) // (2 * workers))
        take = max(min(share, size), size // 8, 1)
        yield blocks[:take]
        blocks = blocks[take:]
