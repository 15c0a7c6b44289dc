"""The rows of `deals.csv`: one for each deal and seat."""

from collections.abc import Sequence

import numpy as np

from hazari_ai._arena.plan import Plan
from hazari_ai._engine.jit import Array
from hazari_ai._game.cards import SEATS
from hazari_ai._game.files import csv_safe


def raw_rows(plan: Plan, blocks: range, by_room: Sequence[Array]) -> bytes:
    """CSV text in the order of the deals' numbers. The first block's starts with the header."""
    import pandas as pd

    frames, seatings_before, tables_before = [], 0, 0
    for room, played in zip(plan.rooms, by_room, strict=True):
        rows, seats = played.repeat(SEATS), np.tile(np.arange(SEATS), len(played))
        block = rows["block"].astype(np.int64) + blocks.start
        match = block * plan.seatings + seatings_before + rows["seating"]
        names = np.array([csv_safe(entrant.label) for entrant in room.entrants], object)
        columns = {
            "deal": match * plan.cards.most_deals + rows["step"],
            "block": block,
            "table": tables_before + rows["seating"] // room.rotations,
            "seat": seats,
            "place": (seats - rows["leader"]) % SEATS + 1,
            "strategy": names[room.seatings[rows["seating"], seats]],
            "score": played["scores"].ravel(),
            "tricks": played["tricks"].ravel(),
        }
        if plan.cards.whole_matches:
            columns["match"], columns["tie_break"] = match, rows["is_tie_break"]
            columns["wins_match"] = rows["winner"] == seats % len(room.rules.sides)
        frames.append(pd.DataFrame(columns))
        seatings_before += len(room.seatings)
        tables_before += len(room.tables)
    frame = pd.concat(frames).sort_values("deal", kind="stable")
    text = frame.to_csv(index=False, header=blocks.start == 0, lineterminator="\n")
    return text.encode(errors="backslashreplace")
