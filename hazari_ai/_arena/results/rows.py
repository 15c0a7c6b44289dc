"""A row of figures, and its forms for tables and for JSON."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from hazari_ai._arena.estimates import Estimate

Row = dict[str, Any]  # text, numbers and Estimates, by column


def flat(row: Mapping[str, Any]) -> Row:
    flat: Row = {}
    for name, cell in row.items():
        if isinstance(cell, Estimate):
            flat |= {name: cell.value, f"{name}_low": cell.low, f"{name}_high": cell.high}
        else:
            flat[name] = cell
    return flat


def nested(row: Mapping[str, Any]) -> Row:
    nested: Row = {}
    for name, cell in row.items():
        if isinstance(cell, Estimate):
            nested |= {name: cell.value, f"{name}_ci": interval_of(cell)}
        else:
            nested[name] = cell
    return nested


def interval_of(estimate: Estimate) -> list[float | None]:
    return [None if math.isnan(end) else end for end in (estimate.low, estimate.high)]
