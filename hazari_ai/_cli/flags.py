"""Flags that several commands share."""

import os
from typing import Annotated, Any

from typer import Option

from hazari_ai._game.rules import Rules, parse_assignments

RulesFlag = Annotated[
    list[str] | None,
    Option(
        "--rules",
        metavar="A,B,...",
        help="A preset, variants and TOML files, applied left to right on top of free-order. "
        "Default: HAZARI_RULES, if set.",
    ),
]
SetFlag = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="One setting, after --rules. May be repeated."),
]
AgainstFlag = Annotated[
    str | None,
    Option(
        metavar="S[,S,S]",
        help="The opponents, in the order of play after you. Default: mixed.",
    ),
]
PlayFlag = Annotated[
    str | None,
    Option(metavar="PLAYER", help="How you will lay your groups. Default: equilibrium."),
]
SeatFlag = Annotated[
    int | None,
    Option(
        metavar="1-4",
        help="Your place in the first trick, where 1 leads. Default: the average of all four.",
    ),
]
TotalsFlag = Annotated[
    str | None,
    Option(
        metavar="A,B,C,D",
        help="Play for the match from these totals: yours, then the others in the order of play.",
    ),
]
SamplesFlag = Annotated[
    int | None,
    Option(
        metavar="N",
        help="How many deals a reported figure rests on. Default: about 4096; fewer if slow.",
    ),
]
SeedFlag = Annotated[int, Option(metavar="N", help="The same seed gives the same output.")]
ThreadsFlag = Annotated[
    int | None, Option(metavar="N", help="Default: the cores that the process may use.")
]
SchedulerFlag = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run on a Dask cluster; 'local' starts one on this machine."),
]
JsonFlag = Annotated[bool, Option("--json", help="Write JSON, for programs.")]


def rules_spec(given: list[str] | None) -> str | None:
    """The rules that were chosen, by flag or in the environment, if any."""
    return ",".join(given) if given else os.environ.get("HAZARI_RULES", "").strip() or None


def read_rules(given: list[str] | None, assignments: list[str] | None) -> Rules:
    return Rules.parse(rules_spec(given), **parse_assignments(assignments or ()))


def named_rules(given: list[str] | None, assignments: list[str] | None) -> Rules | None:
    """None if no rules were named, so that a profile can supply its own."""
    return read_rules(given, assignments) if rules_spec(given) or assignments else None


def as_options(given: dict[str, Any]) -> dict[str, Any]:
    """A command's flags, as `locals()` holds them at its start, as its function's arguments."""
    options = {name: value for name, value in given.items() if name not in ("set_", "json")}
    return options | {"rules": named_rules(given["rules"], given["set_"])}


def as_file_options(given: dict[str, Any]) -> dict[str, Any]:
    """`as_options` where files name their own rules, which HAZARI_RULES must then give way to."""
    options = as_options(given) | {"default_rules": rules_spec(given["rules"])}
    return options if given["rules"] or given["set_"] else options | {"rules": None}


def partition_text(arguments: list[str]) -> str:
    """Arguments as one partition. Three or four with no divider among them are a group each."""
    is_group_each = len(arguments) in (3, 4) and not {"|", "/", "{"} & set("".join(arguments))
    return (" | " if is_group_each else " ").join(arguments)
