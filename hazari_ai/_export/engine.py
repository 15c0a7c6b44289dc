"""All that the JavaScript engine reads: kernels, tables for every ranking, strategies and words."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from itertools import product
from operator import getitem, itemgetter
from typing import Any

import numpy as np

from hazari_ai._advice import choosing, evaluator, simulation
from hazari_ai._base import statistics
from hazari_ai._base.kernel_cache import cached_bytes
from hazari_ai._engine.arranging.catalogue import catalogues_for
from hazari_ai._engine.jit import Record
from hazari_ai._engine.tables import every_partition, rankings_of_strengths, tables_for
from hazari_ai._export.archive import pack
from hazari_ai._export.kernels import constants_of, fields_of, kernels
from hazari_ai._formats import spellings
from hazari_ai._game import cards, deal, ranking
from hazari_ai._game.rules import PRESETS, SETTINGS, VARIANTS, Enumerated, Rules
from hazari_ai._learning.results import Profile
from hazari_ai._review.results import FAULTS
from hazari_ai._strategies import learnt, registry
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.baselines import with_noise
from hazari_ai._strategies.resolver import Resolver
from hazari_ai._version import __version__
from hazari_ai._views.phrases import LANGUAGES, phrases

# Tables and fixed arrangers are made for each combination of these settings.
_TABLE_SETTINGS = ("order", "big_group", "big_pair", "big_weakest", "ace_low_run", "cards")
# They are made with these bonuses, which JavaScript replaces by the amounts that are chosen.
_BONUS_MARKS = {"bonus_ace_troy": 1, "bonus_face_troy": 2, "bonus_top_colour_run": 3}


def engine_data(
    rules: Rules | None, profiles: Mapping[str, Profile], threads: int | None = None
) -> bytes:
    """Three archives in a row. The first two do not depend on the arguments, and are cached."""
    models = {each.name: learnt.Model.load(path) for each, path in learnt.shipped_files().items()}
    fingerprints = [model.fingerprint for model in models.values()]
    return (
        cached_bytes(kernels.__module__, "wasm", lambda: pack(kernels()))
        + cached_bytes(__name__, fingerprints, lambda: pack(_tables_and_models(models)))
        + pack(_rule_book() | _strategies() | _offer(rules, profiles, threads))
    )


def _tables_and_models(models: Mapping[str, learnt.Model]) -> dict[str, Any]:
    return {
        "tables": {key: _tables(rules, models) for key, rules in _each_kind_of_table()},
        "table_settings": _TABLE_SETTINGS,
        "bonus_marks": _BONUS_MARKS,
        "models": [_model(model) for model in models.values()],
    }


def _each_kind_of_table() -> Iterator[tuple[str, Rules]]:
    choices = [
        each.meanings for each in map(SETTINGS.get, _TABLE_SETTINGS) if isinstance(each, Enumerated)
    ]
    for values in product(*choices):
        rules = Rules.from_dict(dict(zip(_TABLE_SETTINGS, values, strict=True)) | _BONUS_MARKS)
        # A lone pair has a rank of its own only in an extended big group.
        if rules.big_group != "extended":
            rules = replace(rules, big_pair=Rules().big_pair)
        yield " ".join(map(str, values)).lower(), rules


def _tables(rules: Rules, models: Mapping[str, learnt.Model]) -> dict[str, Any]:
    arrangers = {
        name: _contents(Resolver(rules).strategy((name, "thrifty")).arranger.record)
        for name in registry.QUICK_ARRANGERS
        if "model" not in registry.ARRANGERS[name].options
    }
    return {
        "tables": _contents(tables_for(rules)),
        "every_partition": [
            {"shape": each.shape, "data": each} for each in every_partition(rules.cards)
        ],
        "rankings": [
            np.array([each.strength for each in rankings_of_strengths(rules, is_big)], np.uint32)
            for is_big in (False, True)
        ],
        "catalogues": _contents(catalogues_for(rules)),
        "arrangers": arrangers,
        "like_strengths": {
            name: [each.astype(np.uint16) for each in learnt.like_strengths(model.rules, rules)]
            for name, model in models.items()
            if (model.rules.order, model.rules.cards) == (rules.order, rules.cards)
        },
    }


def _model(model: learnt.Model) -> dict[str, Any]:
    strategy = learnt.learnt_strategy(model)
    return {
        "name": model.rules.name,
        "rules": model.rules.to_dict(),
        "is_quick": model.is_quick,
        "arranger": _contents(strategy.arranger.record),
        "player": _contents(strategy.player.record),
    }


def _contents(record: Record) -> dict[str, Any]:
    """A record's fields, but for those that are all zero and those that a kernel fills in."""
    fields = {name: reduce(getitem, name.split("."), record) for name in fields_of(record.dtype)}
    arrays = {name: np.asarray(value) for name, value in fields.items()}
    return {
        name: array
        for name, array in arrays.items()
        if array.tobytes().strip(b"\0") and not name.endswith("_ceiling")
    }


def _rule_book() -> dict[str, Any]:
    """What the plain rule book and the views hold as data."""
    settings = {
        name: list(each.meanings) if isinstance(each, Enumerated) else vars(each)
        for name, each in SETTINGS.items()
    }
    modules = (cards, choosing, deal, evaluator, learnt, ranking, simulation, statistics)
    return {
        "settings": settings,
        "presets": {name: rules.to_dict() for name, rules in PRESETS.items()},
        "variants": VARIANTS,
        "card_points": [card.points for card in cards.DECK],
        "spellings": spellings.LETTERS,
        "symbols": {chr(code): letters for code, letters in cards.LETTERS.items()},
        "phrases": {language: phrases(language) for language in LANGUAGES},
        "faults": FAULTS,
        "student_t": [statistics.half_width(1, count) for count in range(1001)],
        "numbers": constants_of(*modules),
    }


def _strategies() -> dict[str, Any]:
    players = {
        name: None if "model" in entry.options else _contents(Resolver(Rules()).player(name).record)
        for name, entry in registry.PLAYERS.items()
        if not entry.simulates
    }
    usual = {name: registry.ARRANGERS[name].usual_player for name in registry.QUICK_ARRANGERS}
    return {
        "usual_players": usual,
        "players": players,
        "levels": registry.LEVELS,
        "pool": registry.POOL,
    }


def _offer(
    rules: Rules | None, profiles: Mapping[str, Profile], threads: int | None
) -> dict[str, Any]:
    named = [*([rules] if rules else []), *(profile.rules for profile in profiles.values())]
    models = {Resolver(each, threads).model() for each in named}
    return {
        "version": __version__,
        "rules": rules and rules.to_dict(),
        "trained": sorted(
            (_model(each) for each in models if each.is_quick), key=itemgetter("name")
        ),
        "profiles": {name: _profile(profile, threads) for name, profile in profiles.items()},
    }


def _profile(profile: Profile, threads: int | None) -> dict[str, Any]:
    resolver = Resolver(profile.rules, threads)
    return {
        "rules": profile.rules.to_dict(),
        "styles": _styles(resolver.strategy(profile)),
        "players": {
            name: _styles(resolver.strategy(profile.player(name))) for name in profile.players
        },
    }


def _styles(strategy: Strategy) -> list[dict[str, Any]]:
    return [
        {"name": style.name, "chance": chance}
        | {"arranger": _role(style.arranger), "player": _role(style.player)}
        for style, chance in zip(strategy.styles, strategy.chances, strict=True)
    ]


def _role(role: Role) -> dict[str, Any]:
    """A built-in role is known by its name, and a fitted one brings its record."""
    is_built_in = role.name in registry.ARRANGERS | registry.PLAYERS
    contents = None if is_built_in else _contents(with_noise(role, 0).record)
    return {"name": role.name, "noise": float(role.record["noise"]), "contents": contents}
