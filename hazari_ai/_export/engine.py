"""All that the JavaScript engine reads: kernels, tables for every ranking, strategies and words."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from hazari_ai._advice import choosing, evaluator, simulation
from hazari_ai._base import statistics
from hazari_ai._export.archive import pack
from hazari_ai._export.kernels import constants_of, kernels_archive
from hazari_ai._export.tables import contents_of, model_contents, tables_archive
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


def engine_data(
    rules: Rules | None, profiles: Mapping[str, Profile], threads: int | None = None
) -> bytes:
    """Three archives in a row. The first two do not depend on the arguments, and are cached."""
    rest = _rule_book() | _offer(rules, profiles, threads)
    return kernels_archive() + tables_archive() + pack(rest)


def _rule_book() -> dict[str, Any]:
    """What the plain rule book, the registry and the views hold as data."""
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
        "usual_players": {
            name: each.usual_player
            for name, each in registry.ARRANGERS.items()
            if not each.simulates
        },
        "levels": registry.LEVELS,
        "pool": registry.POOL,
        "faults": FAULTS,
        "student_t": [statistics.half_width(1, count) for count in range(1001)],
        "constants": constants_of(*modules),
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
            (model_contents(each) for each in models if each.is_quick),
            key=itemgetter("name"),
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
    contents = None if is_built_in else contents_of(with_noise(role, 0).record)
    return {"name": role.name, "noise": float(role.record["noise"]), "contents": contents}
