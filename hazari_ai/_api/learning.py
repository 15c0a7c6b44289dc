"""Learning a strategy by self-play, a best reply to one, and the profile of a table."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from hazari_ai._base.checks import check_range, check_seed
from hazari_ai._base.files import PathLike, check_writable, lock_folder
from hazari_ai._base.running import running, thread_count
from hazari_ai._formats.outputs import PROFILE, check_output, check_output_folder
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._learning.profile_sources import (
    ProfileSource,
    check_request,
    fit_sources,
    fit_strategy,
)
from hazari_ai._learning.results import Exploit, Profile, Training
from hazari_ai._strategies.resolver import Resolver, StrategyLike, rules_for
from hazari_ai._strategies.strategy_text import check_names, parse_strategy

DEFAULT_STEPS = {"free": 3000, "descending": 2000}  # the presets ship with these
REPLY_STEPS = 600
MAX_STEPS = 10_000_000
MAX_HANDS = 100_000
MAX_REPLY_SAMPLES = 16_384  # as many deals as a race holds in memory


def train(
    *,
    rules: RulesLike = None,
    steps: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    against: StrategyLike | None = None,
) -> Training:
    """Learn `equilibrium` for some rules from nothing, by self-play; or a reply to a strategy.

    Parameters
    ----------
    rules
        A `Rules` or its text. Default: free order.
    steps
        Steps of 1,024 deals. Default: 3,000; in descending order 2,000; for a reply 600.
    seed
        The same seed gives the same model, on any number of threads or workers.
    out
        A folder for `model.npz`, the learning curve, and a checkpoint from which the same call
        resumes.
    threads, scheduler
        How many cores to use, or the address of a Dask cluster.
    against
        Any strategy. Training then starts from `equilibrium`, and plays against three of it.

    Returns
    -------
    Training
        The model and its learning curve. It can be passed wherever a strategy can.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> trained = hz.train(rules="traditional", steps=2)
    >>> hz.match([trained, "random", "random", "random"], rules="traditional", deals=8).deals
    8
    """
    rules, seed, threads = rules_for(rules, against), check_seed(seed), thread_count(threads)
    usual = DEFAULT_STEPS[rules.order] if against is None else REPLY_STEPS
    steps = check_range("steps", usual if steps is None else steps, 1, MAX_STEPS)
    check_names(against)
    with nullcontext() if out is None else lock_folder(out) as folder:
        if folder is not None:
            check_writable(folder / "checkpoint.npz")
            check_output_folder(folder, "checkpoint.npz", ("model.npz", "curve.csv", "curve.png"))

        from hazari_ai._learning import training
        from hazari_ai._strategies.learnt import as_learnt

        resolver = Resolver(as_learnt(rules), threads)
        opponent = None if against is None else training.Opponent.of(against, resolver)
        checkpoint = folder and folder / "checkpoint.npz"
        with running(seed, threads, scheduler) as run:
            result = training.train(resolver.rules, steps, run, checkpoint, opponent)
        if folder is not None:
            from hazari_ai._views.learning_plots import save_curve

            result.save(folder / "model.npz")
            save_curve(result, folder)
    return result


def exploit(
    strategy: StrategyLike,
    *,
    rules: RulesLike = None,
    hands: int = 128,
    samples: int = 8192,
    steps: int = 150,
    searched_deals: int = 2,
    search_samples: int = 1024,
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Exploit:
    """What the best reply found gains against three copies of a strategy.

    Parameters
    ----------
    strategy
        Any strategy. If it runs in Python, the reply is prepared against a compiled surrogate,
        and measured against the strategy itself on as many deals as suit its speed.
    hands, samples
        The reply arranges this many fresh hands, each from this many simulated deals.
    steps
        How long the reply trains against the strategy.
    searched_deals, search_samples
        In free order, the reply searches at every turn of this many deals of each hand, over this
        many deals of the hidden cards.
    rules, seed, threads, scheduler
        As for `train`.

    Returns
    -------
    Exploit
        `gain` is in points a deal, and is a lower bound on how exploitable the strategy is.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.exploit("random", hands=4, samples=16, steps=0, searched_deals=0).gain > 50
    True
    """
    rules, seed, threads = rules_for(rules, strategy), check_seed(seed), thread_count(threads)
    sizes = (
        check_range("hands", hands, 2, MAX_HANDS),
        check_range("samples", samples, 1, MAX_REPLY_SAMPLES),
        check_range("steps", steps, 0, MAX_STEPS),
        check_range("searched deals", searched_deals, 0, 1024),
        check_range("search samples", search_samples, 1, MAX_REPLY_SAMPLES),
    )
    check_names(strategy)

    from hazari_ai._learning.exploit import Budget, exploit
    from hazari_ai._learning.training import Opponent

    opponent = Opponent.of(strategy, Resolver(rules, threads))
    with running(seed, threads, scheduler) as run:
        return exploit(opponent, rules, Budget(*sizes), run)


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
        a quick surrogate for it. Default: 256 deals, or 32 if it simulates.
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
    check_request(listed, strategy, deals)
    inputs = parse_strategy(strategy).profiles if isinstance(strategy, str) else listed
    check_output(out, PROFILE, inputs)
    if strategy is None:
        data = fit_sources(listed, required, default, threads)
    else:
        resolver = Resolver(required or default or Rules(), threads)
        data = fit_strategy(strategy, resolver, deals, seed)
    result = Profile(data, _seed=seed, _threads=threads)
    if out is not None:
        result.save(out)
    return result
