"""The kernels that JavaScript drives, with the layouts and constants that it needs to call them.

The drivers in `web/engine/` follow those in Python. They check each call against the signatures
here, and read every field and constant by its name, so a change on one side fails at once.
"""

from typing import Any

import numpy as np
from numba import boolean, float32, float64, from_dtype, int16, int32, int64, types, uint8, void
from numba import uint16 as u16
from numba import uint32 as u32

from hazari_ai._base.kernel_cache import cached_bytes
from hazari_ai._engine import candidates, dealing, matches, packing, picks, tables
from hazari_ai._engine.advice import figures, ideas, match_odds, race, reason, screening
from hazari_ai._engine.arranging import arrange, records
from hazari_ai._engine.playing import comparing, players, playout, state
from hazari_ai._export.archive import pack
from hazari_ai._export.wasm import emit

_MODULES = [candidates, figures, match_odds, matches, packing, picks, players, playout, race]
_MODULES += [reason, records, screening, state, tables]

_TABLES, _ARRANGER = from_dtype(tables.TABLES), from_dtype(records.ARRANGER)
_PLAYER, _PLAYOUT = from_dtype(players.PLAYER), from_dtype(playout.PLAYOUT)
_DEAL, _FIGURES = from_dtype(state.DEAL), from_dtype(figures.FIGURES)
_CARDS, _HANDS, _NUMBERS, _PICKS = uint8[::1], uint8[:, ::1], int64[::1], u16[:, ::1]
_GROUPS, _DEALS, _SCORES = int32[:, ::1], int32[:, :, ::1], int16[:, :, ::1]


def _tuple(*members: Any, named: Any = None) -> Any:
    return types.BaseTuple.from_types(members, named)


_INDEX = _tuple(
    *(from_dtype(screening.HAND_LEVELS), u32[::1], _GROUPS, u16[:, ::1], u32[::1]),
    named=screening.CandidateIndex,
)
_RACE = _tuple(
    *(from_dtype(race.RACE_STATE), _GROUPS, _NUMBERS, from_dtype(race.CONTENDER)[::1], _NUMBERS),
    *(float32[:, ::1], _NUMBERS, _NUMBERS, int32[::1]),
    named=race.Race,
)
_CHANGES = _tuple(u32[::1], _NUMBERS, int32[:, :, ::1])
_DEALT = _tuple(_DEALS, int64[:, ::1], _NUMBERS, _NUMBERS, named=playout.Dealt)
_MATCH = _tuple(_NUMBERS, int64, int64, int64, int32[:, ::1], named=match_odds.MatchState)
_SCRATCH, _MEMORY = from_dtype(records.ARRANGER_SCRATCH), from_dtype(playout.MOVE_MEMORY)
_BANDING, _RANKED = from_dtype(screening.BANDING), from_dtype(picks.RANKED_HAND)
_ROWS, _MATCHES = from_dtype(matches.ROW)[::1], from_dtype(matches.MATCH_SCORE)[:, ::1]
_EVERY, _LISTS = _tuple(_PICKS, uint8[:, ::1]), _tuple(_PICKS, _GROUPS, _PICKS, int32[::1])
_PLAYERS, _PLAYED = _tuple(*[_PLAYER] * 4), _tuple(int32[:, ::1], _DEALS, uint8[:, ::1])
_PAIR = _tuple(int64, int64)

_SIGNATURES = {
    dealing.numbers_to_keys: void(int64, _NUMBERS),
    dealing.salt_keys: void(int64, _NUMBERS),
    dealing.deal_each: void(_CARDS, _NUMBERS, _CARDS, uint8[:, :, ::1]),
    tables.big_shape: int64(_TABLES, int64, int64, int64, int64),
    arrange.set_ceilings: void(_ARRANGER),
    arrange.arrange_each: void(
        _TABLES, _ARRANGER, _SCRATCH, _HANDS, _NUMBERS, _NUMBERS, _PICKS, _GROUPS
    ),
    arrange.pack_each: void(_TABLES, _HANDS, _PICKS, _GROUPS, boolean[::1]),
    state.start_deal: void(_TABLES, _DEAL, _GROUPS, int64),
    state.mover: int64(_DEAL),
    state.legal_moves: _PAIR(_TABLES, _DEAL),
    state.lay: void(_TABLES, _DEAL, int64),
    players.choose_move: int64(_TABLES, _PLAYER, _DEAL, int64, int32[::1]),
    playout.play_each: void(_TABLES, _PLAYERS, _PLAYOUT, _DEALS, _NUMBERS, _NUMBERS, _PLAYED),
    playout.play_in_seat_0: void(
        _TABLES, _PLAYER[::1], _PLAYOUT, _MEMORY, _GROUPS, _DEALT, _tuple(_SCORES, _SCORES)
    ),
    comparing.compare_in_seat_0: void(
        _TABLES, int64, _GROUPS, _DEALS, _NUMBERS, int64[:, ::1], int64[:, ::1]
    ),
    matches.record_round: void(_TABLES, _DEAL[::1], _DEALS, boolean[:, ::1], _ROWS),
    matches.add_to_matches: void(int64, int64, boolean, _MATCHES, _ROWS),
    candidates.list_candidates: _PAIR(_TABLES, _CARDS, _EVERY, _RANKED, _NUMBERS, _LISTS),
    screening.fill_index: void(_TABLES, _GROUPS, _INDEX),
    screening.play_boxes: void(
        _TABLES, int64, _INDEX, _DEALS, _NUMBERS, _BANDING, _CHANGES, _NUMBERS
    ),
    screening.add_up_changes: void(_INDEX, _CHANGES, _NUMBERS, int64[:, ::1], _NUMBERS),
    race.start: void(_TABLES, _RACE, _DEALS, _NUMBERS),
    race.tell: void(_TABLES, _RACE),
    race.finish: int64(_RACE),
    ideas.best_all_indi: int64(_TABLES, _GROUPS, _NUMBERS),
    match_odds.count_wins: void(_MATCH, _SCORES, _NUMBERS, _NUMBERS, int64[:, ::1]),
    figures.add_deals: void(float64[:, :, ::1], _SCORES, float64[:, ::1]),
    figures.estimate: void(float64[:, ::1], int64, _FIGURES[::1]),
    figures.overtaker: int64(_FIGURES[::1], int64, float64),
    figures.list_ideas: int64(_TABLES, _FIGURES[::1], int64, _NUMBERS),
    reason.find_reason: void(_TABLES, _FIGURES, _FIGURES, boolean, from_dtype(reason.REASON)),
}


def kernels_archive() -> bytes:
    return cached_bytes(__name__, "wasm", lambda: pack(_kernels()))


def _kernels() -> dict[str, Any]:
    """The WebAssembly, and what JavaScript must know to call it."""
    record_types = {
        name: {"size": value.itemsize, "fields": fields_of(value)}
        for module in _MODULES
        for name, value in vars(module).items()
        if isinstance(value, np.dtype) and not name.startswith("_")
    }
    signatures = {
        function.__name__: {"takes": _kind(each.args), "gives": _kind(each.return_type)}
        for function, each in _SIGNATURES.items()
    }
    return {
        "code": np.frombuffer(emit(_SIGNATURES), np.uint8),
        "signatures": signatures,
        "records": record_types,
        "constants": constants_of(*_MODULES),
    }


def constants_of(*modules: Any) -> dict[str, Any]:
    """Each module's constants that are numbers or tuples of plain values, as `module.NAME`."""

    def is_plain(value: object) -> bool:
        items = value if type(value) is tuple else [value]
        return all(type(each) in (int, float, str) for each in items)

    return {
        f"{module.__name__.rpartition('.')[2]}.{name.lstrip('_')}": value
        for module in modules
        for name, value in vars(module).items()
        if name.isupper() and is_plain(value)
    }


def fields_of(record_type: Any, prefix: str = "", start: int = 0) -> dict[str, Any]:
    """Each field's offset, type of element and shape. An inner record's are named `outer.inner`."""
    fields: dict[str, Any] = {}
    for name, (inner, offset) in record_type.fields.items():
        if inner.fields:
            fields |= fields_of(inner, f"{prefix}{name}.", start + offset)
        else:
            fields[prefix + name] = [start + offset, _element(inner.base), inner.shape]
    return fields


def _element(dtype: Any) -> str:
    """NumPy's code for a type, such as `u2`. For a record it is `V` and the size."""
    return f"{dtype.kind.replace('b', 'u')}{dtype.itemsize}"


def _kind(numba_type: Any) -> Any:
    """A type as JavaScript checks it: a list for a tuple, and `u2[][]` for an array."""
    if isinstance(numba_type, tuple | types.BaseTuple):
        return [_kind(each) for each in numba_type]
    if isinstance(numba_type, types.Array):
        return _element(np.dtype(_dtype(numba_type.dtype))) + "[]" * numba_type.ndim
    if isinstance(numba_type, types.Record):
        return _element(numba_type.dtype)
    return str(numba_type)


def _dtype(element: Any) -> Any:
    return element.dtype if isinstance(element, types.Record) else str(element)
