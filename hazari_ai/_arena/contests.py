"""From the strategies that a user lists to a table, a tournament or a sweep, and its playing.

Every check that needs no heavy import comes first, so that a mistake is refused at once.
"""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from functools import cache
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from hazari_ai._arena.results import ArenaResult, find_deal
from hazari_ai._base.checks import at_most, check_range, check_seed, nearest_name, quoted
from hazari_ai._base.errors import OptionError, StrategyError
from hazari_ai._base.files import PathLike
from hazari_ai._base.running import current_progress, open_workers, thread_count
from hazari_ai._base.workers import Workers
from hazari_ai._formats.names import printable
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import SETTINGS, Rules, RulesLike
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.resolver import OpponentsLike, Resolver, StrategyLike, rules_for
from hazari_ai._strategies.strategy_text import check_names, option_value, parse_strategy

if TYPE_CHECKING:
    from hazari_ai._arena.plan import CardSupply
    from hazari_ai._arena.running import Contest
    from hazari_ai._strategies.base import Strategy

EntryLike: TypeAlias = StrategyLike | list[StrategyLike]  # a list is two partners
EntriesLike: TypeAlias = Iterable[EntryLike] | Mapping[str, EntryLike]  # the keys are names

DEFAULT_MATCHES = 1000
MAX_COUNT = 10_000_000_000
MAX_ENTRIES = 50
MAX_NAME = 100  # characters

# A plus sign that starts a name or a path, and so not the one in `@risk=1e+3` or `c++/`.
_PLUS = re.compile(r"(?<=\w)\s*\+\s*(?=[A-Za-z_~/]|\.+[/\\])")
# A name holds none of the signs that may come before the `=` in a strategy's own text.
_NAMED = re.compile(r"([^=@/\\:+]+)=(.+)")
_FILE = re.compile(r".+?\.(?:py(?=:)|(?i:json))|.+")


class _Entry(NamedTuple):
    name: str | None
    members: list[StrategyLike]  # one strategy, or two partners


class Entered(NamedTuple):
    """A contest, and the strategy's text that each of the user's names stands for."""

    contest: Contest
    named: dict[str, str]


@dataclass(frozen=True)
class ContestOptions:
    """What `match`, `tournament` and `sweep` share: how long to play, where, and what to keep."""

    rules: RulesLike
    matches: int | None
    deals: int | None
    precision: float | None
    seed: int
    threads: int | None
    scheduler: str | None
    out: PathLike | None
    raw: bool

    def __post_init__(self) -> None:
        if self.matches is not None and self.deals is not None:
            raise OptionError("give a number of matches or of deals, not both")
        if self.raw and self.out is None:
            raise OptionError("raw rows need a folder to go to: add --out DIR")
        if self.precision is not None:
            _check_precision(self.precision, self.deals is None)
        self._count()
        check_seed(self.seed)
        thread_count(self.threads)

    def match(self, strategies: EntriesLike, rotate: bool) -> Entered:
        rules, entries = _read_entries(strategies, self.rules)
        as_pairs = rules.partnership and len(entries) == 2
        if not as_pairs and [len(entry.members) for entry in entries] != [1] * SEATS:
            pairs = ", or two pairs such as greedy+peaks" if rules.partnership else ""
            raise OptionError(f"a table needs four strategies{pairs}; {len(entries)} given")
        from hazari_ai._arena.designs import table_plan
        from hazari_ai._arena.running import OneTable

        made, named = _make_entries(entries, self._resolver(rules))
        seated = [members[0] for members in made]
        if as_pairs:  # Partners sit opposite each other.
            seated += [members[-1] for members in made]
        return Entered(OneTable(table_plan(rules, seated, self._cards(), rotate)), named)

    def tournament(self, strategies: EntriesLike) -> Entered:
        rules, entries = _read_entries(strategies, self.rules)
        if len(entries) < 2:
            raise OptionError(
                f"a tournament takes 2 to {MAX_ENTRIES} strategies, not {len(entries)}"
            )
        from hazari_ai._arena.designs import tournament_plan
        from hazari_ai._arena.running import Tournament

        made, named = _make_entries(entries, self._resolver(rules))
        plan = tournament_plan(rules, made, self._cards(), [entry.name for entry in entries])
        _check_distinct(plan.labels, "is entered twice")
        return Entered(Tournament(plan), named)

    def sweep(self, strategy: StrategyLike, vary: object, against: OpponentsLike) -> Entered:
        usual = rules_for(self.rules, strategy, against)
        name, values = _read_vary(vary)
        check_names(strategy)
        check_names(against)
        if (setting := name.lower().replace("-", "_")) in SETTINGS:
            variants = [(Rules.parse(usual, **{setting: each}), strategy) for each in values]
            name, values = setting, [getattr(rules, setting) for rules, _ in variants]
        else:
            name = name.removeprefix("@")
            variants = [(usual, _with_option(strategy, name, each)) for each in values]
            values = [option_value(each) if isinstance(each, str) else each for each in values]
        labels = [f"{name}={value}" for value in values]
        _check_distinct(labels, "is listed twice")
        from hazari_ai._arena.designs import sweep_plan
        from hazari_ai._arena.running import Sweep

        lineups = []
        for rules, variant in variants:
            resolver = self._resolver(rules)
            lineups.append((rules, (resolver.strategy(variant), *resolver.opponents(against))))
        first, *opponents = (each.name for each in lineups[0][1])
        called = strategy.strip() if isinstance(strategy, str) else first
        plan = sweep_plan(usual, labels, lineups, self._cards())
        return Entered(Sweep(plan, called, tuple(opponents), name, tuple(values)), {})

    def play(
        self, entered: Entered, write_reports: Callable[[ArenaResult, Path], None]
    ) -> ArenaResult:
        from hazari_ai._arena.running import Goal, Runner
        from hazari_ai._arena.store import open_store

        contest = entered.contest
        with ExitStack() as stack:

            @cache
            def workers() -> Workers:
                in_python = contest.plan.speed < Speed.BATCHED
                return stack.enter_context(open_workers(self.threads, self.scheduler, in_python))

            goal = Goal(self._count(), None if self.precision is None else float(self.precision))
            if self.out is None:
                return contest.run(Runner(workers, None, current_progress()), goal)
            # A name hides a strategy's options, which the folder must know to resume safely.
            about = contest.about() | ({"named": entered.named} if entered.named else {})
            store = stack.enter_context(open_store(self.out, about | {"raw": bool(self.raw)}))
            result = contest.run(Runner(workers, store, current_progress(), store.clock), goal)
            write_reports(result, store.folder)
            return result

    def _count(self) -> int:
        """Matches or deals at each table. With a precision it is the most that will be played."""
        if self.deals is not None:
            return check_range("deals", self.deals, 1, MAX_COUNT)
        if self.matches is not None:
            return check_range("matches", self.matches, 1, MAX_COUNT)
        return DEFAULT_MATCHES if self.precision is None else MAX_COUNT

    def _cards(self) -> CardSupply:
        from hazari_ai._arena.plan import CardSupply

        return CardSupply(check_seed(self.seed), self.deals is None)

    def _resolver(self, rules: Rules) -> Resolver:
        return Resolver(rules, thread_count(self.threads))


def replay_deal(deal: int, command: str, arguments: Mapping[str, Any]) -> tuple[MatchRecord, int]:
    """One deal of a run, without the rest: the match that holds it, and its place there.

    `command` is "match", "tournament" or "sweep", and `arguments` are all of that function's.
    """
    own = dict(arguments)
    options = ContestOptions(*(own.pop(each.name) for each in fields(ContestOptions)))
    return find_deal(getattr(options, command)(**own).contest.plan, deal)


def _check_precision(precision: float, whole_matches: bool) -> None:
    is_number = isinstance(precision, Real) and not isinstance(precision, bool)
    value = float(precision) if is_number else 0.0
    if whole_matches and not 0.00001 <= value < 0.5:
        raise OptionError(
            f"precision is a share of matches from 0.00001 to below 0.5, such as 0.01, not "
            f"{quoted(precision)}; for points a deal, also give the most deals to play"
        )
    if not whole_matches and not 0.001 <= value <= 1000:
        raise OptionError(
            f"precision is from 0.001 to 1,000 points a deal, not {quoted(precision)}"
        )


def _read_entries(strategies: EntriesLike, rules: RulesLike) -> tuple[Rules, list[_Entry]]:
    """The checked entries, after the rules, which a profile among them may supply."""
    named = _with_names(strategies)
    split = [_PLUS.split(each) if isinstance(each, str) else each for _, each in named]
    rules = rules_for(rules, split)
    return rules, [_Entry(name, _partners(each, rules)) for name, each in named]


def _partners(given: EntryLike, rules: Rules) -> list[StrategyLike]:
    partners: list[Any] = given if isinstance(given, list) else [given]
    if isinstance(given, str) and (rules.partnership or ".py" not in given):
        partners = _PLUS.split(given)
    if len(partners) != 1 and not rules.partnership:
        raise OptionError(f"{quoted(given)} is a pair, which needs the rules 'partnership'")
    if len(partners) not in (1, 2):
        raise OptionError(f"a partnership is two strategies, not {quoted(given)}")
    for strategy in partners:
        check_names(strategy)
    return partners


def _make_entries(
    entries: list[_Entry], resolver: Resolver
) -> tuple[list[list[Strategy]], dict[str, str]]:
    """Each entry's strategies under its name, and the text that each name stands for."""
    names = [entry.name for entry in entries]
    made = [[resolver.strategy(each) for each in entry.members] for entry in entries]
    _check_one_meaning(names, made)
    named = {name: _text_of(each) for name, each in zip(names, made, strict=True) if name}
    return list(map(_renamed, names, made)), named


def _with_names(strategies: EntriesLike) -> list[tuple[str | None, Any]]:
    """Each entry, after the name that it was given, if any."""
    if isinstance(strategies, Mapping):
        named = at_most(MAX_ENTRIES, "strategies", strategies.items())
        return [(_checked_name(name), each) for name, each in named]
    if isinstance(strategies, str):
        strategies = [strategies]
    if not isinstance(strategies, Iterable):
        raise OptionError(f"expected a list of strategies, not {quoted(strategies)}")
    listed = (
        each for given in at_most(MAX_ENTRIES, "strategies", strategies) for each in _listed(given)
    )
    return [_split_name(each) for each in at_most(MAX_ENTRIES, "strategies", listed)]


def _split_name(given: Any) -> tuple[str | None, Any]:
    """`NAME=STRATEGY` as its two parts, unless the `=` is in the path of a file that exists."""
    named = _NAMED.fullmatch(given) if isinstance(given, str) else None
    # `Path` would raise for a text that is too long or odd, where these two functions answer.
    if not named or os.path.isfile(os.path.expanduser(_FILE.findall(given)[0])):  # noqa: PTH111, PTH113
        return None, given
    return _checked_name(named[1].strip()), named[2].strip()


def _checked_name(name: object) -> str:
    if (
        not (isinstance(name, str) and name.strip() and printable(name) == name)
        or len(name) > MAX_NAME
    ):
        raise OptionError(
            f"an entrant's name is text of 1 to {MAX_NAME} printable characters, not {quoted(name)}"
        )
    return name


def _text_of(members: list[Strategy]) -> str:
    return "+".join(each.name for each in members)


def _renamed(name: str | None, members: list[Strategy]) -> list[Strategy]:
    """Two different partners also keep their own names, which tell their rows apart."""
    if name is None:
        return members
    if len(members) == 1:
        return [replace(members[0], name=name)]
    return [replace(each, name=f"{name} ({each.name})") for each in members]


def _check_one_meaning(names: list[str | None], made: list[list[Strategy]]) -> None:
    meanings: dict[str, object] = {}
    for name, members in zip(names, made, strict=True):
        label, meaning = name or _text_of(members), [(s.name, s.fingerprints) for s in members]
        if label in names and meanings.setdefault(label, meaning) != meaning:
            raise OptionError(f"the name {quoted(label)} is given to two different strategies")


def _listed(given: EntryLike) -> list[Any]:
    """Text may hold several strategies, with commas between them, as `--against` does."""
    if isinstance(given, str):
        return [each.strip() for each in given.split(",") if each.strip()]
    return [given]


def _check_distinct(labels: Iterable[str], complaint: str) -> None:
    seen = set()
    for label in labels:
        if label in seen:
            raise OptionError(f"{quoted(label)} {complaint}")
        seen.add(label)


def _read_vary(vary: object) -> tuple[str, list[Any]]:
    name, values = "", None
    if isinstance(vary, str):
        name, _, values = vary.partition("=")
    elif isinstance(vary, Mapping) and len(vary) == 1:
        ((name, values),) = vary.items()
    listed = _listed(values) if isinstance(values, str) else values
    if not re.fullmatch(r"@?[\w-]+", str(name).strip()) or not isinstance(listed, Iterable):
        raise OptionError(f"expected one thing to vary, as NAME=A,B,C; not {quoted(vary)}")
    listed = at_most(MAX_ENTRIES, "values for a sweep", listed)
    if not listed:
        raise OptionError(f"a sweep takes 1 to {MAX_ENTRIES} values, as NAME=A,B,C; 0 given")
    plain = [each.item() if hasattr(each, "item") else each for each in listed]  # NumPy's numbers
    return name.strip(), plain


def _with_option(strategy: StrategyLike, name: str, value: object) -> StrategyLike:
    """The option goes to the arranger, unless that is a built-in one without it."""
    if inspect.isclass(strategy):
        try:
            value = option_value(value) if isinstance(value, str) else value
            return strategy(**{name.replace("-", "_"): value})
        except Exception as error:
            raise StrategyError(
                f"cannot make {strategy.__name__} with {name}={value}: {error}"
            ) from error
    if not isinstance(strategy, str):
        raise OptionError("to vary an option, give the strategy as text or as a class")
    parsed = parse_strategy(strategy)
    arranger, player, entry = parsed.arranger, parsed.player, parsed.arranger.entry
    if entry is None or name in entry.defaults:
        return f"{arranger.text}@{name}={value}" + (f"/{player.text}" if player else "")
    if player is not None:
        return f"{arranger.text}/{player.text}@{name}={value}"
    hint = nearest_name(name, [*entry.defaults, *SETTINGS])
    raise OptionError(f"'{name}' is neither a setting nor an option of {arranger.name}; {hint}")
