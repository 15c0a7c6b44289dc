"""Learning how a table plays, from its deals or from a strategy's own choices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from hazari_ai._api.handmade import check_deals
from hazari_ai._base.checks import check_range, check_seed
from hazari_ai._base.errors import OptionError
from hazari_ai._base.files import PathLike
from hazari_ai._base.running import running, thread_count
from hazari_ai._formats.outputs import PROFILE, check_output
from hazari_ai._formats.played import Evidence, Opened, Source, open_source, source_name
from hazari_ai._formats.profiles import ProfileData
from hazari_ai._game.cards import SEATS
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._learning.results import Profile, Worth
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.resolver import Resolver, StrategyLike
from hazari_ai._strategies.strategy_text import check_names, parse_strategy

ProfileSource: TypeAlias = Source | Partition

MAX_DEALS = 2_000  # A lone partition counts as a quarter of one.
QUICK_DEALS, SLOW_DEALS = 256, 32  # that a strategy plays, unless told otherwise


def profile(
    *sources: ProfileSource | Sequence[ProfileSource],
    strategy: StrategyLike | None = None,
    rules: RulesLike = None,
    default_rules: RulesLike = None,
    deals: int | None = None,
    out: PathLike | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Profile:
    """Learn how a table arranges and lays its groups: as a whole, and player by player.

    Parameters
    ----------
    sources
        Any that `review` takes, partitions one a line, or `Partition`s; one by one or in a list.
        Up to 2,000 deals and 50 players. The file of a saved profile, alone, is loaded.
    strategy, deals
        In place of sources: four copies of this strategy play this many deals, and the profile is
        a quick stand-in for it. Default: 256 deals, or 32 if it simulates.
    rules, default_rules
        Both are for sources that name none. A source that names other rules is refused under
        `rules`, and overrides `default_rules`.
    out
        A file to save it in. It may replace an older profile, and nothing else.
    seed
        For the strategy's deals, and for the hands that measure `worth`.
    threads
        How many cores to use.

    Returns
    -------
    Profile
        It can be passed wherever a strategy can.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> table = hz.profile([hz.arrange(hz.random_hand(number=n), "greedy") for n in range(12)])
    >>> print(hz.arrange("AKQJT.A87.A53.82", table))
    AS AH AD | KS QS JS | TS 8H 8C | 7H 5D 3D 2C
    """
    required = None if rules is None else Rules.parse(rules)
    default = None if default_rules is None else Rules.parse(default_rules)
    seed, threads = check_seed(seed), thread_count(threads)
    listed: list[Any] = [
        each
        for given in sources
        for each in (given if isinstance(given, list | tuple) else [given])
    ]
    _check_request(listed, strategy, deals)
    inputs = parse_strategy(strategy).profiles if isinstance(strategy, str) else listed
    check_output(out, PROFILE, inputs)
    if strategy is None:
        data = _of_sources(listed, required, default, threads)
    else:
        data = _of_strategy(
            strategy, Resolver(required or default or Rules(), threads), deals, seed
        )
    result = Profile(data, partial(_worth_of, seed, threads))
    if out is not None:
        result.save(out)
    return result


def _worth_of(seed: int, threads: int | None, known: Profile) -> Worth:
    from hazari_ai._learning.worth import measure_worth

    resolver = Resolver(known.rules, threads)
    table, usual, play = resolver.strategy(known), resolver.strategy(None), resolver.player(None)
    with running(seed, threads) as run:
        return measure_worth(table, usual, play, known.rules, run)


def _check_request(sources: Sequence[object], strategy: object, deals: int | None) -> None:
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


def _of_sources(
    sources: Sequence[ProfileSource], rules: Rules | None, default: Rules | None, threads: int
) -> ProfileData:
    opened: list[Opened] = []
    size = 0.0
    for number, source in enumerate(sources, 1):
        check_deals(source)
        part, name = open_source(source, rules, default, MAX_DEALS), source_name(source, number)
        if isinstance(part, ProfileData):
            return _saved(part, name, len(sources), rules)
        if opened and not _play_alike(part.rules, opened[0].rules):
            raise OptionError(
                f"{name} is under {part.rules.name}, but the deals before it are under "
                f"{opened[0].rules.name}; a profile is for one set of rules"
            )
        if (size := size + part.size) > MAX_DEALS:
            raise OptionError(
                f"a profile takes at most {MAX_DEALS:,} deals, or {SEATS * MAX_DEALS:,} partitions"
            )
        opened.append(part)
    return _fitted(Evidence.of(opened), threads)


def _saved(data: ProfileData, name: str, sources: int, rules: Rules | None) -> ProfileData:
    if sources > 1:
        raise OptionError(f"{name} is a profile, which holds no deals; give it alone to see it")
    if rules is not None and not _play_alike(rules, data.rules):
        raise OptionError(f"{name} was made under {data.rules.name}, not {rules.name}")
    return data


def _play_alike(one: Rules, other: Rules) -> bool:
    """Whether one profile serves both. The length of a match, for one, does not matter."""
    if one == other:
        return True
    from hazari_ai._strategies.learnt import as_learnt

    return as_learnt(one) == as_learnt(other)


def _of_strategy(
    given: StrategyLike, resolver: Resolver, deals: int | None, seed: int
) -> ProfileData:
    from hazari_ai._learning.profiling import own_deals

    strategy = resolver.strategy(given)
    count = deals or (SLOW_DEALS if strategy.speed is Speed.SIMULATING else QUICK_DEALS)
    # Only simulations gain from threads, and a user's class need not be safe on them.
    with running(seed, resolver.threads if strategy.speed is Speed.SIMULATING else 1) as run:
        evidence = own_deals(strategy, resolver.rules, count, run)
    return replace(_fitted(evidence, resolver.threads), strategy=strategy.name)


def _fitted(evidence: Evidence, threads: int | None) -> ProfileData:
    from hazari_ai._learning.profiling import fit_profile
    from hazari_ai._strategies.learnt import as_learnt

    # Rules that play alike get one prior, so what is worked out for it is kept for them all.
    prior = Resolver(as_learnt(evidence.rules), threads).prior()
    with running(0, threads) as run:
        return fit_profile(evidence, prior, run)
