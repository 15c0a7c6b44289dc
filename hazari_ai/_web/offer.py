"""What a server lets a request name: built-in things and its own profiles, never a file or code.

Text from a request passes through here before it reaches a public function, which would open any
file that the text names.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import hazari_ai as hz
from hazari_ai._base.checks import check_range, quoted
from hazari_ai._base.errors import OptionError, StrategyError
from hazari_ai._game.rules import Rules, parse_without_files
from hazari_ai._learning.profile_sources import profiles_by_name
from hazari_ai._strategies.registry import STRATEGY_NAMES
from hazari_ai._strategies.resolver import rules_for, seats_of
from hazari_ai._strategies.strategy_text import option_value, parse_player, parse_strategy

MAX_SAMPLES = 32_768
MAX_TOP = 50
MAX_TEXT = 300  # characters in the text of a strategy or of rules

# Every way to write a path or a class needs a colon, a tilde, a backslash or a file's ending.
_BUILT_IN_TEXT = re.compile(r"(?:[\w@=/(),+ -]|\.(?![a-z]))*", re.ASCII | re.IGNORECASE)
# The options of a strategy that a request may set. `model` and `file` would open files.
_OPTIONS = {"noise", "samples", "against", "aim", "learn"}
_PROFILE = re.compile(r"(?:profile@file=)?(?P<name>.+?)(?:@player=(?P<player>.+))?")


@dataclass(frozen=True)
class Offer:
    """The rules for a request that names none, and the profiles by their files' names."""

    usual_rules: Rules = field(default_factory=Rules)
    profiles: Mapping[str, hz.Profile] = field(default_factory=dict)

    @classmethod
    def of(cls, rules: Rules, paths: Sequence[str]) -> Offer:
        return cls(rules, profiles_by_name(paths, rules))

    @property
    def rules(self) -> list[Rules]:
        """The usual rules, and those of each profile."""
        return [self.usual_rules, *(profile.rules for profile in self.profiles.values())]

    def options(self, asked: Mapping[str, Any], may_simulate: bool = False) -> dict[str, Any]:
        """A request's fields as arguments that are safe to pass on, within the limits."""
        options = {**asked, "rules": self._rules(asked.get("rules"))}
        for name, most in (("samples", MAX_SAMPLES), ("top", MAX_TOP)):
            if name in asked:
                check_range(name, asked[name], 1, most)
        if "strategy" in asked:
            options["strategy"] = self._strategy(asked["strategy"], may_simulate=True)
        if "against" in asked:
            seats = seats_of(asked["against"])
            options["against"] = [self._strategy(each, may_simulate) for each in seats]
        if "rules" not in asked and self.usual_rules == Rules():
            options["rules"] = rules_for(None, options.get("strategy"), options.get("against"))
        if "play" in asked:
            _check_offered(asked["play"], may_simulate, is_player=True)
        return options

    def simulates(self, strategy: str) -> bool:
        """Whether a strategy runs simulations of its own, and so takes a while to answer."""
        return not self._profile(strategy) and parse_strategy(strategy).simulates

    def _rules(self, given: str | Mapping[str, object] | None) -> Rules:
        if given is None:
            return self.usual_rules
        if isinstance(given, str):
            return parse_without_files(_short(given))
        return Rules.from_dict(given)

    def _strategy(self, text: str, may_simulate: bool) -> str | hz.Profile:
        if known := self._profile(text):
            return known
        _check_offered(text, may_simulate)
        return text

    def _profile(self, text: str) -> hz.Profile | None:
        """The server's profile that the text names, if any. Its `.json` may be left out."""
        found = _PROFILE.fullmatch(_short(text))
        if not found or text in STRATEGY_NAMES:
            return None
        known = self.profiles.get(found["name"]) or self.profiles.get(found["name"] + ".json")
        if known and found["player"]:
            known = known.player(found["player"])
        return known and replace(known, _label=text)


def _short(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise OptionError(f"{quoted(text)} is too long; the limit is {MAX_TEXT} characters")
    return text


def _check_offered(text: str, may_simulate: bool, is_player: bool = False) -> None:
    if not _BUILT_IN_TEXT.fullmatch(_short(text)):
        raise _not_offered(text)
    tree = parse_player(text) if is_player else parse_strategy(text)
    tree.check()
    for role in tree.walk():
        if role.name != "mix" and role.options.keys() - _OPTIONS:
            raise _not_offered(role.text)
        if "samples" in role.options:
            check_range("samples", option_value(role.options["samples"]), 1, MAX_SAMPLES)
        if "against" in role.options:
            _check_offered(role.options["against"], may_simulate=False)
        if role.simulates and not may_simulate:
            raise StrategyError(
                f"'{role.name}' simulates for each of its choices, which is too slow for the "
                "server inside another simulation; name a quick strategy, such as equilibrium"
            )


def _not_offered(text: str) -> StrategyError:
    return StrategyError(
        f"the server does not offer {quoted(text)}: a request can name built-in strategies and "
        "the profiles given with --profile, but no file or module"
    )
