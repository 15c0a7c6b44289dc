"""The text of a strategy, `ARRANGER@option=value/PLAYER@option=value`, parsed into a tree.

Parsing and checking load nothing, so a mistyped name is refused before any model is trained.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Real

from hazari_ai._base.checks import check_samples, nearest_name, quoted
from hazari_ai._base.errors import StrategyError
from hazari_ai._strategies.registry import ARRANGERS, LEVELS, PLAYERS, STRATEGY_NAMES, Entry

MAX_LENGTH = 4096
MAX_MIXED = 100
_MAX_DEPTH = 8  # of brackets

_END = r"(?=[@/]|$)"
_NAME = re.compile(rf"[\w-]+{_END}")
_FILE = re.compile(rf"(.+?\.py):(\w+){_END}")
_MODULE = re.compile(rf"([\w.]+):(\w+){_END}")
_PROFILE = rf"(?:(?!\.py:)[^@])+?\.(?i:json){_END}"
# A value holds slashes only if it is a file's path, which runs to the file's ending.
_PATH = rf"(?:(?<=@model=)|(?=\.{{0,2}}[/\\]|~|[A-Za-z]:[/\\]))[^@]*?\.[A-Za-z]\w*(?::\w+)?{_END}"
_ENDING = re.compile(rf"\.[A-Za-z]\w*(?::\w+)?{_END}")
_PLAYER = re.compile("|".join([_NAME.pattern, _FILE.pattern, _MODULE.pattern, _PROFILE]))
_OPTION = re.compile(rf"@([\w-]+)=({_PATH}|[^@/]+)")
_BRACKETED = r"\([^()]*\)"
for _ in range(_MAX_DEPTH - 1):
    _BRACKETED = rf"\((?:[^()]|{_BRACKETED})*\)"
# Brackets and profiles mean nothing to a user's class, whose values arrive as they were typed.
_BUILT_IN_OPTION = (
    rf"@([\w-]+|{_BRACKETED})=((?<!@model=){_BRACKETED}{_END}|{_PROFILE}|{_PATH}|[^@/]+)"
)


@dataclass(frozen=True)
class RoleSpec:
    """An arranger or a player, as its text describes it."""

    text: str
    name: str  # a built-in name, or a class's
    where: str  # a .py file or a module; empty for a built-in one
    is_player: bool
    options: dict[str, str]  # For a mix, the keys are its parts and the values their weights.
    inner: dict[str, StrategySpec]  # the strategies that options name, under the same keys

    @property
    def built_in_name(self) -> str:
        """The name in the registry. A level of `hazari play` is another name for an arranger."""
        return self.name if self.is_player else LEVELS.get(self.name, self.name)

    @property
    def entry(self) -> Entry | None:
        known = PLAYERS if self.is_player else ARRANGERS
        return None if self.where else known.get(self.built_in_name)

    @property
    def is_composed(self) -> bool:
        """Whether it is a mix or a profile, which comes with its own player."""
        return self.name in STRATEGY_NAMES and not (self.where or self.is_player or self.entry)

    @property
    def simulates(self) -> bool:
        return self.entry is not None and self.entry.simulates

    def walk(self) -> Iterator[RoleSpec]:
        """This role, and every role inside its options, however deep."""
        yield self
        for strategy in self.inner.values():
            yield from strategy.walk()

    def check(self) -> None:
        """Refuse an unknown built-in name or option, or a bad value, here or further in."""
        for role in self.walk():
            if role.is_composed and role.name == "mix":
                check_weights({part: option_value(text) for part, text in role.options.items()})
            elif not role.where:
                _check_options(role)


@dataclass(frozen=True)
class StrategySpec:
    """The root of the tree: an arranger, and the player if one is named."""

    arranger: RoleSpec
    player: RoleSpec | None

    def walk(self) -> Iterator[RoleSpec]:
        yield from self.arranger.walk()
        if self.player:
            yield from self.player.walk()

    def check(self) -> None:
        self.arranger.check()
        if self.player:
            self.player.check()

    @property
    def simulates(self) -> bool:
        return any(role.simulates for role in self.walk())

    @property
    def names_code(self) -> bool:
        return any(role.where for role in self.walk())

    @property
    def profiles(self) -> list[str]:
        """The files of the profiles that making this strategy would read."""
        roles = (role for role in self.walk() if role.is_composed)
        return [role.options["file"] for role in roles if "file" in role.options]

    @property
    def names_a_file(self) -> bool:
        """Whether making this strategy would read a user's class, a model or a profile."""
        has_model = any("model" in role.options for role in self.walk())
        return self.names_code or has_model or bool(self.profiles)


def parse_strategy(text: str) -> StrategySpec:
    arranger, rest = _take_role(text, is_player=False)
    if rest == "/":
        raise StrategyError(f"the strategy '{text}' names no player after its '/'")
    return StrategySpec(arranger, parse_player(rest[1:]) if rest else None)


def parse_player(text: str) -> RoleSpec:
    role, rest = _take_role(text, is_player=True)
    if rest:
        raise StrategyError(f"'{text}' has a '/' too many; a strategy is ARRANGER/PLAYER")
    return role


def check_names(strategies: object = None, play: object = None) -> None:
    """Check whichever of these is text: strategies with commas between them, and a player."""
    if isinstance(strategies, str):
        for text in strategies.split(","):
            parse_strategy(text).check()
    if isinstance(play, str):
        parse_player(play).check()


def with_levels(text: str, levels: Mapping[str, str]) -> str:
    """A strategy's text, with each level that once meant something else written out as that."""
    named = {role.name for role in parse_strategy(text).walk() if role.entry}
    changed = {name: meant for name, meant in levels.items() if meant != LEVELS.get(name, meant)}

    def written_out(word: re.Match[str]) -> str:
        return changed.get(word[0].lower(), word[0]) if word[0].lower() in named else word[0]

    return re.sub(r"(?:^|(?<=[@(])|(?<=against=))\w+(?![\w.:-])", written_out, text)


def check_weights(weights: object) -> None:
    if not isinstance(weights, Mapping) or not 1 <= len(weights) <= MAX_MIXED:
        raise StrategyError(
            f"a mix is 1 to {MAX_MIXED} weighted strategies, as in mix@greedy=2@peaks=1"
        )
    for strategy, weight in weights.items():
        is_number = isinstance(weight, Real) and not isinstance(weight, bool)
        if not (is_number and 0 <= weight < 1e300):
            raise StrategyError(
                f"the weight of {quoted(strategy)} must be 0 or more, not {quoted(weight)}"
            )
    if not any(weights.values()):
        raise StrategyError("the weights of a mix are all zero; at least one must be above it")


def option_value(text: str) -> object:
    """An option's text as a number or a truth value, where it reads as one."""
    for read in (int, float):
        try:
            return read(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.lower(), text)


def bracketed(text: str) -> str:
    """A strategy's text as it can stand inside another's options."""
    return text if _NAME.fullmatch(text) else f"({text})"


def _check_options(role: RoleSpec) -> None:
    if role.entry is None and not role.is_composed:
        hint = nearest_name(role.name, PLAYERS if role.is_player else STRATEGY_NAMES)
        if role.name in PLAYERS:
            hint = f"that is a player, so give it an arranger, as in greedy/{role.name}"
        kind = "player" if role.is_player else "strategy"
        raise StrategyError(f"unknown {kind} '{role.name}'; {hint}")
    known = list(role.entry.defaults) if role.entry else []
    if role.name == "profile":
        known = ["file", "player"]
    for option, text in role.options.items():
        if option not in known:
            hint = nearest_name(option, known) if known else "it has none"
            raise StrategyError(f"'{role.name}' has no option '{option}'; {hint}")
        _check_value(option, text)
    if role.name == "profile" and "file" not in role.options:
        raise StrategyError("a profile needs its file, as in profile@file=table.json")


def _check_value(option: str, text: str) -> None:
    value = option_value(text)
    if option == "samples":
        check_samples(value)
    if option == "learn" and not isinstance(value, bool):
        raise StrategyError(f"the option learn is true or false, not {quoted(text)}")
    if option == "noise" and not (type(value) in (int, float) and 0 <= float(text) <= 1):
        raise StrategyError(f"noise is a share from 0 to 1, such as 0.1, not {quoted(text)}")
    if option == "aim" and text not in ("match", "points"):
        raise StrategyError(f"the option aim is match or points, not '{text}'")


def _take_role(whole: str, is_player: bool) -> tuple[RoleSpec, str]:
    """The role that a text starts with, and the rest of the text."""
    text = whole.strip()
    if len(text) > MAX_LENGTH:
        raise StrategyError(f"a strategy's name is at most {MAX_LENGTH:,} characters")
    options, where = {}, ""
    name, own = _NAME.match(text), _MODULE.match(text) or _FILE.match(text)
    is_class = _MODULE.match(text) or (own and os.path.isfile(own[1]))  # noqa: PTH113
    # Unless that file exists, `greedy/bots.py:A` is a built-in arranger and a user's player.
    is_built_in = name and name[0].lower() in STRATEGY_NAMES and not (is_player or is_class)
    if (found := re.match(_PROFILE, text)) and not is_class:
        role, options = "profile", {"file": found[0]}
    elif own and not is_built_in:
        found, (where, role) = own, own.groups()
    elif name and not text.endswith(".py"):
        found, role = name, name[0].lower()
    else:
        raise StrategyError(
            f"cannot read the strategy '{whole}'; expected a name such as greedy, "
            "./file.py:Class, module:Class or a profile.json"
        )
    end = found.end()
    while text.startswith("@", end):
        option = (_OPTION if where else re.compile(_BUILT_IN_OPTION)).match(text, end)
        if option is None:
            raise StrategyError(f"cannot read the options of '{whole}'; expected @name=value")
        end = _end_of_value(text, *option.span(2))
        pair = option[1], text[option.start(2) : end]
        key, value = pair if where else map(_unbracketed, pair)
        options[key] = value
    inner = {} if where else _inner_strategies(role, options)
    return RoleSpec(text[:end], role, where, is_player, options, inner), text[end:]


def _inner_strategies(name: str, options: dict[str, str]) -> dict[str, StrategySpec]:
    if name == "mix":
        return {part: parse_strategy(part) for part in options}
    return {"against": parse_strategy(options["against"])} if "against" in options else {}


def _end_of_value(text: str, start: int, end: int) -> int:
    """Where a path ends. What looked like its file's ending may be a dot in a folder's name."""
    if not text.startswith("/", end) or not _ENDING.search(text[start:end]):
        return end
    stop = text.index("@", end) if "@" in text[end:] else len(text)
    ends = [end, *(found.end() for found in _ENDING.finditer(text, end, stop))]
    files = (at for at in ends if os.path.isfile(_file_in(text[start:at])))  # noqa: PTH113
    before_player = (at for at in ends if at == stop or _PLAYER.fullmatch(text, at + 1, stop))
    return next(chain(files, before_player), end)


def _file_in(value: str) -> str:
    return os.path.expanduser(re.sub(r"(?<=\.py):\w+$", "", value))  # noqa: PTH111


def _unbracketed(text: str) -> str:
    return text[1:-1] if re.fullmatch(_BRACKETED, text) else text
