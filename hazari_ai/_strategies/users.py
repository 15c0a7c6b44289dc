"""A user's own arranger or player, from a file, a module, a class or an object; and its weights."""

from __future__ import annotations

import copy
import hashlib
import importlib
import inspect
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from hazari_ai._base.checks import nearest_name
from hazari_ai._base.errors import FileError, StrategyError
from hazari_ai._base.files import PathLike, as_file_error, expanded, read_text
from hazari_ai._strategies.base import Role

# A class makes each decision with one of these methods.
METHODS = {"arrange": ("arrange_many", "arrange", "value"), "play": ("play_many", "play")}

_locks: WeakKeyDictionary[type, AbstractContextManager[object]] = WeakKeyDictionary()


_Value = TypeVar("_Value")


class _Loaded(NamedTuple):
    path: Path
    stamp: tuple[int, int]  # the file's size and time, so that a new file is loaded again
    value: Any


_loaded: dict[tuple[object, Path, str], _Loaded] = {}
_loading = threading.RLock()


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
    methods: frozenset[str] = frozenset()  # the ones in METHODS that we call
    shared: tuple[str, ...] = ()  # the attributes that its objects share
    file_hashes: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, origin: Any, options: Mapping[str, Any], fingerprint: str) -> UserRole:
        """This makes one object, to learn which methods it has and which files it reads."""
        role = cls(name, origin, options, fingerprint)
        if role.is_object:
            role = replace(role, shared=_shared_attributes(origin, is_copied=True))
        example = role.new()
        methods = (_method_to_ask(example, ways) for ways in METHODS.values())
        return replace(
            role,
            methods=frozenset(filter(None, methods)),
            shared=role.shared or _shared_attributes(example, is_copied=False),
            file_hashes=_file_hashes(example),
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
                _copy_sharing(self.origin, self.shared) if self.is_object else kind(**self.options)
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
    """Every seat gets a new object of a class, or its own copy of an object."""
    kind = origin if inspect.isclass(origin) else type(origin)
    name = getattr(origin, "name", None)
    text = _source_of(kind) + ("" if origin is kind else _state_of(origin))
    return UserRole.of(name if isinstance(name, str) else kind.__name__, origin, {}, _hash(text))


def describe_exception(error: BaseException) -> str:
    """An exception of a user's code in one line, with the last place outside this package."""
    text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    package = str(Path(__file__).parents[1])
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((package, "<frozen"))]
    if not theirs:
        return text
    frame = [each for each in theirs if each.filename == theirs[0].filename][-1]
    return f"{text} ({Path(frame.filename).name}, line {frame.lineno})"


def _method_to_ask(example: object, ways: Sequence[str]) -> str | None:
    """The method that the most derived class defines. If it has several, the first is taken."""
    found = [name for name in ways if callable(getattr(example, name, None))]
    # A class that has `arrange` may well have a helper of its own that is called `value`.
    found = [name for name in found if name != "value"] or found
    for owner in (example, *type(example).__mro__):
        for name in found:
            if name in _attributes(owner):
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
    sys.modules[module.__name__] = module  # A dataclass looks its module up there.
    try:
        with _importing_from(Path(path).parent):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        cause = describe_exception(error)
        raise StrategyError(f"cannot load {Path(path).name}: {cause}") from error
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a user's file import others from its folder, as it could when run as a script."""
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


def _source_of(kind: type) -> str:
    """The source of a class's module, or of its methods if it was typed in a notebook."""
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
    state = _attributes(origin).items()
    texts = (
        f"{key}={value.tolist() if hasattr(value, 'tolist') else value!r}" for key, value in state
    )
    return " ".join(sorted(text for text in texts if " at 0x" not in text))


def _hash(text: str) -> str:
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:16]


def load_once(loader: Callable[..., _Value], path: PathLike, **options: Any) -> _Value:
    """Load a strategy's weights once in each process, however many seats it takes.

    The result is shared and never copied, so do not change it. If an attribute of your strategy
    holds it, a stored run notices when the file changes.

    Parameters
    ----------
    loader
        Called as `loader(path, **options)`, and again only if the file changes.
    path
        The file. Each worker reads it from its own disk.
    options
        For the loader.

    Returns
    -------
    object
        What the loader returned.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> import numpy as np
    >>> np.save("weights.npy", np.ones(4))
    >>> hz.load_once(np.load, "weights.npy") is hz.load_once(np.load, "weights.npy")
    True
    """
    file = expanded(path).absolute()
    with as_file_error("read", path):
        status = file.stat()
    # A lambda is a new object each time that its line runs, but its code is the same.
    code = loader.__code__ if getattr(loader, "__name__", "") == "<lambda>" else loader
    key, stamp = (code, file, repr(options)), (status.st_size, status.st_mtime_ns)
    with _loading:
        if key not in _loaded or _loaded[key].stamp != stamp:
            _loaded[key] = _Loaded(file, stamp, loader(path, **options))
        value: _Value = _loaded[key].value
    return value


def _shared_attributes(strategy: object, is_copied: bool) -> tuple[str, ...]:
    """The attributes that seats share: loaded weights, and whatever cannot be copied."""
    loaded = {id(each.value) for each in _loaded.values()}
    return tuple(
        name
        for name, value in _attributes(strategy).items()
        if id(value) in loaded or (is_copied and not _can_copy(value))
    )


def _copy_sharing(strategy: _Value, shared: Iterable[str] = ()) -> _Value:
    """A deep copy that shares loaded weights, and these attributes, with the original."""
    kept = [*(each.value for each in _loaded.values()), *(getattr(strategy, n) for n in shared)]
    return copy.deepcopy(strategy, {id(value): value for value in kept})


def _file_hashes(strategy: object) -> tuple[str, ...]:
    """Hashes of the files that a strategy lists as `files`, or whose weights it holds."""
    held = {id(value) for value in _attributes(strategy).values()}
    paths = {each.path for each in _loaded.values() if id(each.value) in held}
    # A class may use the name for something else, so only paths of files count.
    if isinstance(listed := getattr(strategy, "files", ()), str | os.PathLike):
        listed = [listed]
    if isinstance(listed, list | tuple):
        paths |= {expanded(each) for each in listed if isinstance(each, str | os.PathLike)}
    return tuple(sorted({_hash_file(path) for path in paths if os.path.isfile(path)}))  # noqa: PTH113


def _hash_file(path: Path) -> str:
    with as_file_error("read", path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _attributes(strategy: object) -> dict[str, Any]:
    return dict(getattr(strategy, "__dict__", {}))


def _can_copy(value: object) -> bool:
    try:
        _copy_sharing(value)
    except Exception:
        return False
    return True
