"""The tables and records that kernels read, for every way of ranking and for each model."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from itertools import product
from operator import getitem
from pkgutil import resolve_name
from typing import Any, cast

import numpy as np

from hazari_ai._base.kernel_cache import cached_bytes
from hazari_ai._engine.arranging.catalogue import catalogues_for
from hazari_ai._engine.jit import Record
from hazari_ai._engine.tables import every_partition, rankings_of_strengths, tables_for
from hazari_ai._export.archive import pack
from hazari_ai._export.kernels import fields_of
from hazari_ai._game.rules import SETTINGS, Enumerated, Rules
from hazari_ai._strategies import learnt, registry

# Tables and fixed arrangers are made for each combination of these settings.
_TABLE_SETTINGS = ("order", "big_group", "big_pair", "big_weakest", "ace_low_run", "cards")
# They are made with these bonuses, which JavaScript replaces by the amounts that are chosen.
_BONUS_MARKS = {"bonus_ace_troy": 1, "bonus_face_troy": 2, "bonus_top_colour_run": 3}


def tables_archive() -> bytes:
    models = {each.name: learnt.Model.load(path) for each, path in learnt.shipped_files().items()}
    fingerprints = [model.fingerprint for model in models.values()]
    return cached_bytes(__name__, fingerprints, lambda: pack(_tables_and_models(models)))


def _tables_and_models(models: Mapping[str, learnt.Model]) -> dict[str, Any]:
    return {
        "tables": {key: _tables(rules, models) for key, rules in _each_kind_of_table()},
        "table_settings": _TABLE_SETTINGS,
        "bonus_marks": _BONUS_MARKS,
        "models": [model_contents(model) for model in models.values()],
        "players": _quick_roles(registry.PLAYERS, Rules()),
    }


def _quick_roles(entries: Mapping[str, registry.Entry], rules: Rules) -> dict[str, Any]:
    """The record of each quick role, or None for one that is made from a model."""
    return {
        name: None
        if "model" in entry.options
        else contents_of(resolve_name(f"hazari_ai.{entry.code}").build(name, rules, {}).record)
        for name, entry in entries.items()
        if not entry.simulates
    }


def _each_kind_of_table() -> Iterator[tuple[str, Rules]]:
    choices = [cast(Enumerated, SETTINGS[name]).meanings for name in _TABLE_SETTINGS]
    for values in product(*choices):
        rules = Rules.from_dict(dict(zip(_TABLE_SETTINGS, values, strict=True)) | _BONUS_MARKS)
        # A lone pair has a rank of its own only in an extended big group.
        if rules.big_group != "extended":
            rules = replace(rules, big_pair=Rules().big_pair)
        yield " ".join(map(str, values)).lower(), rules


def _tables(rules: Rules, models: Mapping[str, learnt.Model]) -> dict[str, Any]:
    return {
        "tables": contents_of(tables_for(rules)),
        "every_partition": [
            {"shape": each.shape, "data": each} for each in every_partition(rules.cards)
        ],
        "rankings": [
            np.array([each.strength for each in rankings_of_strengths(rules, is_big)], np.uint32)
            for is_big in (False, True)
        ],
        "catalogues": contents_of(catalogues_for(rules)),
        "arrangers": _quick_roles(registry.ARRANGERS, rules),
        "like_strengths": {
            name: [each.astype(np.uint16) for each in learnt.like_strengths(model.rules, rules)]
            for name, model in models.items()
            if (model.rules.order, model.rules.cards) == (rules.order, rules.cards)
        },
    }


def model_contents(model: learnt.Model) -> dict[str, Any]:
    strategy = learnt.learnt_strategy(model)
    return {
        "name": model.rules.name,
        "rules": model.rules.to_dict(),
        "is_quick": model.is_quick,
        "arranger": contents_of(strategy.arranger.record),
        "player": contents_of(strategy.player.record),
    }


def contents_of(record: Record) -> dict[str, Any]:
    """A record's fields, but for those that are all zero and those that are filled in later."""
    fields = {name: reduce(getitem, name.split("."), record) for name in fields_of(record.dtype)}
    arrays = {name: np.asarray(value) for name, value in fields.items()}
    return {
        name: array
        for name, array in arrays.items()
        if array.tobytes().strip(b"\0") and not re.match(r"\w+_ceiling|catalogues", name)
    }
