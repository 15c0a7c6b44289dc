"""What an editor or `help()` shows of the public names is complete, and true."""

import doctest
import inspect
import re
import typing

import pytest

import hazari_ai as hz
from hazari_ai import rl
from hazari_ai._strategies.registry import ARRANGERS, PLAYERS
from hazari_ai._strategies.resolver import Resolver

PUBLIC = {name: getattr(module, name) for module in (hz, rl) for name in module.__all__}
FUNCTIONS = [name for name, each in PUBLIC.items() if inspect.isfunction(each)]
CLASSES = [name for name, each in PUBLIC.items() if inspect.isclass(each)]


def types_in(hint):
    yield hint
    for part in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from types_in(part)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_documents_its_parameters_and_what_it_returns(name):
    text, parameters = inspect.getdoc(PUBLIC[name]), inspect.signature(PUBLIC[name]).parameters
    listed = re.findall(r"^\w[\w, ]*(?= :|$)", text.partition("\nReturns\n")[0], re.MULTILINE)
    assert set(parameters) <= set(", ".join(listed).split(", "))
    assert "\nReturns\n" in text and ">>>" in text
    assert [each for each in parameters if each.startswith("_")] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_functions_hints_resolve_and_what_it_returns_can_be_imported(name):
    hints = typing.get_type_hints(PUBLIC[name])
    assert hints.keys() == {*inspect.signature(PUBLIC[name]).parameters, "return"}
    for kind in types_in(hints["return"]):
        if isinstance(kind, type) and kind.__module__.startswith("hazari_ai"):
            assert getattr(hz, kind.__name__) is kind


@pytest.mark.parametrize("name", CLASSES)
def test_the_hints_of_a_classs_methods_resolve(name):
    for attribute, member in inspect.getmembers(PUBLIC[name]):
        function = member.fget if isinstance(member, property) else member
        is_ours = getattr(function, "__module__", None) or ""
        if inspect.isroutine(function) and is_ours.startswith("hazari") and attribute[0] != "_":
            assert "return" in typing.get_type_hints(function)


@pytest.mark.parametrize("name", FUNCTIONS + CLASSES)
@pytest.mark.slow
def test_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(PUBLIC[name], name, globs={}):
        assert runner.run(example).failed == 0


def test_strategy_like_is_a_real_type():
    assert {str, hz.Training} < set(typing.get_args(hz.StrategyLike))


def test_every_entry_of_the_registry_can_be_built():
    resolver = Resolver(hz.Rules())
    assert [resolver.strategy(name).arranger.name for name in ARRANGERS] == list(ARRANGERS)
    assert [resolver.player(name).name for name in PLAYERS] == list(PLAYERS)
