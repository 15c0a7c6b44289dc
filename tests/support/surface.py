"""What the manual shows of the interface: names, parameters, attributes, flags and JSON fields.

`python -m tests.support.surface > tests/fixtures/surface.json` pins it at a release. A later
release keeps the promise if it still has every fact in that file.
"""

import contextlib
import inspect
import io
import json
import re
import tempfile
from pathlib import Path

import typer

import hazari_ai as hz
from hazari_ai import rl
from hazari_ai._cli.commands import build_app
from hazari_ai._cli.main import run
from tests.support.examples import BASELINE_FLAGS, HAND, PARTITION

DEALS = Path(__file__).parents[1] / "fixtures" / "deals_v1.txt"
_FEW = ("--samples", "8", *BASELINE_FLAGS)
_TOTALS = ("--totals", "900,0,0,0")
_TINY_REPLY = ("--hands=2", "--samples=4", "--steps=0", "--searched-deals=0")
_COMMANDS = {
    "best": ("best", HAND, *_FEW, *_TOTALS),
    "best of many": ("best", "--random", "2", *_FEW),
    "score": ("score", PARTITION, *_FEW),
    "arrange": ("arrange", HAND, "--strategy", "greedy"),
    "arrange many": ("arrange", "--random", "2", "--strategy", "greedy"),
    "compare": ("compare", "AS AH AD", "KS KH KD"),
    "move": ("move", PARTITION, *_FEW, *_TOTALS),
    "rules": ("rules",),
    "strategies": ("strategies",),
    "match": ("match", *["greedy"] * 4, "--matches", "8", "--precision", "0.1"),
    "replay": ("match", *["greedy"] * 4, "--replay", "0"),
    "tournament": ("tournament", "greedy", "random", "--matches", "8"),
    "sweep": ("sweep", "greedy", "--vary", "target=1,2", "--against", "random", "--matches", "8"),
    "train": ("train", "--steps", "1", "--rules", "traditional"),
    "exploit": ("exploit", "greedy", *_TINY_REPLY),
    "review": ("review", str(DEALS), *_FEW),
    "profile": ("profile", str(DEALS.with_name("profile_v1.json"))),
}


def python_facts():
    for module, prefix in ((hz, "hz"), (rl, "rl")):
        for name in module.__all__:
            yield f"{prefix}.{name}"
            public = getattr(module, name)
            if inspect.isfunction(public):
                yield from (f"{prefix}.{name}: {each}" for each in _parameters(public))
            elif inspect.isclass(public):
                yield from (f"{prefix}.{name}: {each}" for each in _members(public))


def _parameters(function):
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name != "self":
            place = f" at {at}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
            default = "" if each.default is each.empty else f" = {each.default!r}"
            yield each.name + place + default


def _members(kind):
    """A class's bases, attributes and methods. Its constructor is no part of the promise."""
    for base in kind.__mro__[1:]:
        if base.__name__ in ("ValueError", "tuple", *hz.__all__):
            yield f"{base.__name__} is a base"
    ours = [base for base in kind.__mro__ if base.__module__.startswith("hazari_ai")]
    names = {name for base in ours for name in vars(base)}
    names |= set(getattr(kind, "__dataclass_fields__", ()))
    for name in sorted(each for each in names if not each.startswith("_")):
        yield name
        if inspect.isroutine(member := getattr(kind, name, None)) and callable(member):
            yield from (f"{name}({each})" for each in _parameters(member))


def flag_facts():
    for name, command in typer.main.get_command(build_app()).commands.items():
        for at, each in enumerate(command.params):
            spellings = [*each.opts, *each.secondary_opts]
            if each.param_type_name == "argument":
                spellings = [f"argument {at}"]
            repeats = " (many)" * (each.multiple or each.nargs < 0)
            yield from (f"{name}: {flag}{repeats} = {each.default!r}" for flag in spellings)


def json_facts():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, arguments in _COMMANDS.items():
            with contextlib.redirect_stdout(io.StringIO()) as out:
                assert run([*arguments, "--json"]) == 0, arguments
            answer = json.loads(out.getvalue().splitlines()[0])
            yield from sorted({f"{name}: {path}" for path in _paths(answer)})


def _paths(value):
    if isinstance(value, list):
        yield from (path for item in value for path in _paths(item))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from (f"{key}.{path}" for path in _paths(item))


def _shown_in_the_manual(facts):
    """The facts whose every name stands in the manual's code."""
    root = Path(hz.__file__).parents[1]
    pages = [page.read_text("utf-8") for page in (root / "README.md", *root.glob("docs/*.md"))]
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", "\n".join(pages), re.DOTALL))
    words = {"argument", *re.findall(r"[\w-]+", code)}
    subjects = ((fact, re.match(r"[\w.-]+", fact.rpartition(": ")[2])[0]) for fact in facts)
    return [fact for fact, subject in subjects if words.issuperset(subject.split("."))]


if __name__ == "__main__":
    parts = {"python": python_facts(), "flags": flag_facts(), "json": json_facts()}
    print(json.dumps({name: _shown_in_the_manual(each) for name, each in parts.items()}, indent=0))
