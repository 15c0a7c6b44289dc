"""What a profile is fitted to: the deals of a table, or a strategy's own choices."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from hazari_ai._base.checks import at_most, check_range, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._base.files import PathLike
from hazari_ai._base.running import running
from hazari_ai._formats.deals import NOBODY, NamedDeal
from hazari_ai._formats.played import Played, Source, open_sources
from hazari_ai._formats.profiles import ProfileData
from hazari_ai._game.cards import SEATS
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._learning.results import Profile
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.registry import STRATEGY_NAMES
from hazari_ai._strategies.resolver import Resolver, StrategyLike
from hazari_ai._strategies.strategy_text import check_names

ProfileSource: TypeAlias = Source | Partition

MAX_DEALS = 2_000  # A lone partition counts as a quarter of one.
MAX_PROFILES = 50
QUICK_DEALS, SLOW_DEALS = 256, 32  # that a strategy plays, unless told otherwise


def check_request(sources: Sequence[object], strategy: object, deals: int | None) -> None:
    if strategy is None and not sources:
        raise OptionError(
            "no deals were given; expected match records, typed deals, partitions or a strategy"
        )
    if strategy is not None and sources:
        raise OptionError("a profile is of some deals or of a strategy; give only one of them")
    if deals is not None and strategy is None:
        raise OptionError("deals is how many a strategy plays; leave it out, or give a strategy")
    if deals is not None:
        check_range("deals", deals, 1, MAX_DEALS)
    check_names(strategy)


def fit_sources(
    sources: Sequence[ProfileSource], rules: Rules | None, default: Rules | None, threads: int
) -> ProfileData:
    parts = open_sources(sources, rules, default, MAX_DEALS, _play_alike)
    if not isinstance(parts, ProfileData):
        return _fitted(parts, threads)
    if rules is not None and not _play_alike(rules, parts.rules):
        raise OptionError(f"the profile was made under {parts.rules.name}, not {rules.name}")
    return parts


def profiles_by_name(paths: Sequence[PathLike], rules: Rules) -> dict[str, Profile]:
    """The tables that a server or an export offers, by their files' names."""
    profiles: dict[str, Profile] = {}
    for path in at_most(MAX_PROFILES, "profiles", paths):
        data = fit_sources([path], None, rules, 1)
        if (name := Path(path).name) in profiles or name in STRATEGY_NAMES:
            raise OptionError(f"two tables would be called {quoted(name)}; rename the profile")
        profiles[name] = Profile(data, _label=name)
    return profiles


def _play_alike(one: Rules, other: Rules) -> bool:
    """Whether one profile serves both. The length of a match, for one, does not matter."""
    if one == other:  # This spares a saved profile the wait for Numba.
        return True
    from hazari_ai._strategies.learnt import as_learnt

    return as_learnt(one) == as_learnt(other)


def fit_strategy(
    given: StrategyLike, resolver: Resolver, deals: int | None, seed: int
) -> ProfileData:
    from hazari_ai._learning.profiling import own_deals

    strategy = resolver.strategy(given)
    count = deals or (SLOW_DEALS if strategy.speed is Speed.SIMULATING else QUICK_DEALS)
    # Only simulations gain from threads, and a user's class need not be safe on them.
    with running(seed, resolver.threads if strategy.speed is Speed.SIMULATING else 1) as run:
        own = own_deals(strategy, resolver.rules, count, run)
    played = Played(resolver.rules, [NamedDeal(deal, (NOBODY,) * SEATS) for deal in own])
    return replace(_fitted([played], resolver.threads), strategy=strategy.name)


def _fitted(parts: Sequence[Played], threads: int | None) -> ProfileData:
    from hazari_ai._learning.profiling import fit_profile
    from hazari_ai._strategies.learnt import as_learnt

    # Rules that play alike get one prior, so what is worked out for it is kept for them all.
    prior = Resolver(as_learnt(parts[0].rules), threads).prior()
    with running(0, threads) as run:
        return fit_profile(parts, prior, run)
