"""Raw rows: one for each deal and seat, with the cards in it."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hazari_ai._arena.plan import Plan, TableSet
from hazari_ai._base import lazy
from hazari_ai._base.files import as_file_error, csv_safe
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, STRENGTH_SHIFT
from hazari_ai._engine.tables import category_names
from hazari_ai._formats.data_set import GROUPS
from hazari_ai._game.cards import DECK, SEATS
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.lockstep import Lockstep

# One group of one seat in a finished deal. `trick` is the one that it was laid in, from 0.
GROUP = np.dtype([("cards", "i8"), ("strength", "i4"), ("won", "i4"), ("trick", "i1")])


def groups_of(batch: Lockstep) -> Array:
    """[deal, seat, slot]: the GROUP records of some finished deals."""
    deals, small_groups = batch.deals, batch.rules.small_groups
    groups = np.zeros(batch.groups.shape, GROUP)
    groups["cards"], groups["strength"] = batch.cards, batch.groups >> STRENGTH_SHIFT
    # The points of a trick that is taken after declaring All-Indi go to nobody.
    groups["won"] = np.where(batch.declared[..., None], 0, deals["gains"])
    groups["trick"] = SLOTS  # The slot that ten cards leave empty is never laid.
    each, small = np.arange(len(deals)), np.full(len(deals), BIG_SLOT - small_groups)
    for trick in range(small_groups + 1):
        slots = deals["log"][:, trick * SEATS : (trick + 1) * SEATS]
        is_big = slots[:, 0] == BIG_SLOT
        leaders = deals["led"][each, np.where(is_big, BIG_SLOT, small)]
        seats = (leaders[:, None] + np.arange(SEATS)) % SEATS
        groups["trick"][each[:, None], seats, slots] = trick
        small += ~is_big
    return groups


def raw_text(plan: Plan, blocks: range, by_set: Sequence[Sequence[tuple[Array, Array]]]) -> bytes:
    """CSV text in the order of the deals' numbers. The first block's starts with the header."""
    import pandas as pd

    frames, seatings_before = [], 0
    for table_set, rounds in zip(plan.table_sets, by_set, strict=True):
        played, groups = map(np.concatenate, zip(*rounds, strict=True))
        rows, seats = played.repeat(SEATS), np.tile(np.arange(SEATS), len(played))
        block, seating = rows["block"].astype(np.int64) + blocks.start, rows["seating"]
        match = block * plan.seatings + seatings_before + seating
        names = np.array([csv_safe(entrant.label) for entrant in table_set.entrants], object)
        columns = {
            "deal": match * plan.cards.most_deals + rows["step"],
            "block": block,
            "table": (seatings_before + seating) // plan.rotations,
            "seat": seats,
            "place": (seats - rows["leader"]) % SEATS + 1,
            "strategy": names[table_set.seatings[seating, seats]],
            "score": played["scores"].ravel(),
            "tricks": played["tricks"].ravel(),
        }
        if plan.cards.whole_matches:
            columns["match"], columns["tie_break"] = match, rows["is_tie_break"]
            columns["wins_match"] = rows["winner"] == seats % len(table_set.rules.sides)
        columns |= _card_columns(groups.reshape(-1, SLOTS), table_set.rules)
        for name, value in table_set.values.items():
            columns.setdefault(name, csv_safe(value) if isinstance(value, str) else str(value))
        frames.append(pd.DataFrame(columns))
        seatings_before += len(table_set.seatings)
    frame = pd.concat(frames).sort_values("deal", kind="stable")
    text = frame.to_csv(index=False, header=blocks.start == 0, lineterminator="\n")
    return text.encode(errors="backslashreplace")


def read_rows(source: bytes | Path, table_sets: Sequence[TableSet], deals: int) -> lazy.DataFrame:
    """The rows of so many deals. A folder's file may have more, if the run was extended since."""
    import pandas as pd

    names = {csv_safe(each.label): each.label for one in table_sets for each in one.entrants}
    with as_file_error("read", source if isinstance(source, Path) else ""):
        frame = pd.read_csv(
            source if isinstance(source, Path) else io.BytesIO(source),
            nrows=deals * SEATS,
            dtype={"strategy": str},
            keep_default_na=False,
            low_memory=False,
        )
    return frame.assign(strategy=frame.strategy.map(names))


def _card_columns(groups: Array, rules: Rules) -> Iterator[tuple[str, Any]]:
    slots = [*range(rules.small_groups), BIG_SLOT]
    yield "hand", _texts(groups["cards"].sum(axis=1))
    yield "partition", _joined(" | ", [_texts(groups["cards"][:, slot]) for slot in slots])
    small, big = category_names(rules)
    for slot, name in enumerate(GROUPS):
        yield f"{name}_category", (big if slot == BIG_SLOT else small)[groups["strength"][:, slot]]
    for slot, name in enumerate(GROUPS):
        yield f"{name}_won", groups["won"][:, slot]
    in_order = np.array(GROUPS)[np.argsort(groups["trick"], axis=1)]
    yield "laid", _joined(" ", in_order.T[: len(slots)])


def _texts(sets: Array) -> Array:
    """Sets of equally many cards as text. A set has a bit for each card."""
    distinct, where = np.unique(sets, return_inverse=True)
    cards = np.nonzero(distinct[:, None] >> np.arange(len(DECK)) & 1)[1].reshape(len(distinct), -1)
    return _joined(" ", np.array(list(map(str, DECK)))[cards.T])[where]


def _joined(separator: str, columns: Any) -> Array:
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return np.array(list(map(separator.join, rows)), object)
