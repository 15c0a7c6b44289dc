"""A user's own arranger or player, from a file, a module, a class or an object."""

from __future__ import annotations

import hashlib
import importlib
import inspect
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from hazari_ai._base.checks import nearest_name
from hazari_ai._base.errors import FileError, StrategyError
from hazari_ai._base.files import expanded, read_text
from hazari_ai._strategies.answers import describe_exception
from hazari_ai._strategies.base import Role
from hazari_ai._strategies.weights import copy_sharing, file_hashes, shared_attributes

# The ways to make each decision.
METHODS = {"arrange": ("arrange_many", "arrange", "value"), "play": ("play_many", "play")}

_locks: WeakKeyDictionary[type, AbstractContextManager[object]] = WeakKeyDictionary()


@dataclass(frozen=True)
class SourceClass:
    """A class in a file. It carries the file's text, so workers need no shared disk."""

    path: str
    source: str = field(repr=False)
    class_name: str

    def load(self) -> Any:
        return _class_in(_run_source(self.path, self.source), self.class_name, self.path)


@dataclass(frozen=True)
class UserRole(Role):
    name: str
    origin: Any  # a SourceClass, a class, or an object to copy
    options: Mapping[str, Any]
    fingerprint: str = ""
    methods: frozenset[str] = frozenset()  # those of METHODS that it is asked by
    shared: tuple[str, ...] = ()  # the attributes that its objects share
    file_hashes: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, origin: Any, options: Mapping[str, Any], fingerprint: str) -> UserRole:
        """Make one object, to learn what it can do and what it rests on."""
        role = cls(name, origin, options, fingerprint)
        if role.is_object:
            role = replace(role, shared=shared_attributes(origin, is_copied=True))
        example = role.new()
        methods = (_method_to_ask(example, ways) for ways in METHODS.values())
        return replace(
            role,
            methods=frozenset(filter(None, methods)),
            shared=role.shared or shared_attributes(example, is_copied=False),
            file_hashes=file_hashes(example),
        )

    def can(self, decision: str) -> bool:
        """Whether it has a way to "arrange", or to "play"."""
        return not self.methods.isdisjoint(METHODS[decision])

    @property
    def is_object(self) -> bool:
        return not isinstance(self.origin, SourceClass) and not inspect.isclass(self.origin)

    @property
    def arranges_many(self) -> bool:  # type: ignore[override]
        return "arrange_many" in self.methods

    @property
    def plays_many(self) -> bool:  # type: ignore[override]
        return "play_many" in self.methods

    @property
    def lock(self) -> AbstractContextManager[object]:
        """Few trained models are safe on two threads, so a class that may hold one takes turns."""
        if not (self.shared or self.arranges_many or self.plays_many):
            return super().lock
        return _locks.setdefault(self._class, threading.RLock())

    def new(self) -> Any:
        kind = self._class
        try:
            return (
                copy_sharing(self.origin, self.shared) if self.is_object else kind(**self.options)
            )
        except (Exception, SystemExit) as error:
            cause = describe_exception(error)
            raise StrategyError(f"strategy '{self.name}' could not be made: {cause}") from error

    @property
    def _class(self) -> Any:
        if isinstance(self.origin, SourceClass):
            return self.origin.load()
        return type(self.origin) if self.is_object else self.origin


def role_from_text(name: str, where: str, class_name: str, options: Mapping[str, Any]) -> UserRole:
    """The class `class_name` in `where`, a .py file or a module."""
    if where.endswith(".py"):
        path = expanded(where).absolute()
        try:
            source = read_text(expanded(where))
        except FileError as error:
            raise StrategyError(f"strategy '{name}': {error}") from error
        return UserRole.of(name, SourceClass(str(path), source, class_name), options, _hash(source))
    try:
        with _importing_from(Path.cwd()):
            module = importlib.import_module(where)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"cannot import '{where}': {describe_exception(error)}") from error
    origin = _class_in(module, class_name, where)
    return UserRole.of(name, origin, options, _hash(_source_of(origin)))


def role_from_object(origin: Any) -> UserRole:
    """A class, made afresh for every seat, or an object, copied afresh."""
    kind = origin if inspect.isclass(origin) else type(origin)
    name = getattr(origin, "name", None)
    text = _source_of(kind) + ("" if origin is kind else _state_of(origin))
    return UserRole.of(name if isinstance(name, str) else kind.__name__, origin, {}, _hash(text))


def _method_to_ask(example: object, ways: Sequence[str]) -> str | None:
    """Of the methods that it has, that of the most derived class, and of those the first listed."""
    found = [name for name in ways if callable(getattr(example, name, None))]
    # A class that has `arrange` may well have a helper of its own that is called `value`.
    found = [name for name in found if name != "value"] or found
    for owner in (example, *type(example).__mro__):
        for name in found:
            if name in getattr(owner, "__dict__", ()):
                return name
    return found[0] if found else None


def _class_in(module: ModuleType, class_name: str, where: str) -> Any:
    classes = {name: value for name, value in vars(module).items() if inspect.isclass(value)}
    if class_name not in classes:
        hint = nearest_name(class_name, classes) if classes else "it has none"
        raise StrategyError(f"{Path(where).name} has no class '{class_name}'; {hint}")
    return classes[class_name]


@cache
def _run_source(path: str, source: str) -> ModuleType:
    module = ModuleType(f"hazari_strategy_{_hash(path + source)}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        with _importing_from(Path(path).parent):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        cause = describe_exception(error)
        raise StrategyError(f"cannot load {Path(path).name}: {cause}") from error
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """As when Python runs a script, its neighbours can be imported."""
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


def _source_of(kind: type) -> str:
    """The text of a class's module; for one typed in a notebook, of its methods."""
    module = inspect.getmodule(kind)
    try:
        if module is not None and module.__name__ != "__main__":
            return inspect.getsource(module)
    except (OSError, TypeError):
        pass
    return "".join(_code_text(member) for _, member in inspect.getmembers(kind, inspect.isfunction))


def _code_text(function: Any) -> str:
    try:
        return inspect.getsource(function)
    except OSError:
        constants = [each for each in function.__code__.co_consts if not inspect.iscode(each)]
        return f"{function.__code__.co_code.hex()} {constants}"


def _state_of(origin: Any) -> str:
    """An object's attributes, leaving out those whose text is only an address."""
    state = getattr(origin, "__dict__", {}).items()
    texts = (
        f"{key}={value.tolist() if hasattr(value, 'tolist') else value!r}" for key, value in state
    )
    return " ".join(sorted(text for text in texts if " at 0x" not in text))


def _hash(text: str) -> str:
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:16]
