"""The registry of built-in strategies, and the way from any strategy as given to one that plays."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from hazari_ai._base.checks import check_samples, nearest_name, quoted
from hazari_ai._base.errors import OptionError, StrategyError
from hazari_ai._formats.profiles import ProfileData
from hazari_ai._formats.strategy_text import (
    RoleSpec,
    bracketed,
    option_value,
    read_role,
    split_strategy,
)
from hazari_ai._game.rules import Rules
from hazari_ai._learning.results import Profile, Training
from hazari_ai._strategies.base import Mix, OwnStrategy, Role, Speed, Strategy

if TYPE_CHECKING:
    from hazari_ai._strategies.fitted import Prior
    from hazari_ai._strategies.learnt import Model
    from hazari_ai._strategies.users import UserRole

RoleLike: TypeAlias = str | Training | OwnStrategy | type[OwnStrategy]
# A pair is an arranger and a player.
StrategyLike: TypeAlias = RoleLike | Mix | Profile | tuple[RoleLike | Mix | Profile, RoleLike]
OpponentsLike: TypeAlias = StrategyLike | Sequence[StrategyLike] | None

DEFAULT_OPPONENT = DEFAULT_PLAYER = "equilibrium"


@dataclass(frozen=True)
class Entry:
    """A built-in arranger or player. Its `Role` is named as text, to be imported on first use."""

    code: str
    summary: str
    usual_player: str = ""
    options: dict[str, object] = field(default_factory=dict)  # with their defaults
    simulates: bool = False  # if so, it also gets the option `play`: its player in those rollouts
    searches: bool = False  # if so, it reads hidden hands, and needs compiled opponents

    @property
    def defaults(self) -> dict[str, object]:
        """Its own options, and the noise that any quick role can be given."""
        return self.options if self.simulates else self.options | {"noise": 0}


_EXPERT_OPTIONS: dict[str, object] = {"against": DEFAULT_OPPONENT, "aim": "match", "learn": True}

ARRANGERS = {
    "random": Entry(
        "_strategies.baselines:RandomArranger",
        "any valid partition, each equally likely",
        "thrifty",
    ),
    "greedy": Entry(
        "_strategies.baselines:Greedy",
        "the strongest small group, then the strongest of the rest",
        "thrifty",
    ),
    "balanced": Entry(
        "_strategies.baselines:Balanced", "makes its weakest group as strong as it can", "thrifty"
    ),
    "peaks": Entry(
        "_strategies.baselines:Peaks",
        "its strongest possible group, and the weakest rest",
        "thrifty",
    ),
    "percentile": Entry(
        "_strategies.baselines:Percentile", "most tricks expected against random groups", "thrifty"
    ),
    "rule-of-thumb": Entry(
        "_strategies.baselines:RuleOfThumb",
        "scores that a person can add up, rounded from equilibrium's",
        "rule-of-thumb",
    ),
    "equilibrium": Entry(
        "_strategies.learnt:LearntArranger",
        "learnt by self-play; the strongest quick one",
        "equilibrium",
        {"model": ""},
    ),
    "monte-carlo": Entry(
        "_advice.simulating:MonteCarlo",
        "the evaluator's best partition",
        DEFAULT_PLAYER,
        {"samples": 256, "against": DEFAULT_OPPONENT},
        simulates=True,
    ),
    "expert": Entry(
        "_advice.simulating:MonteCarlo",
        "the evaluator with many samples, learning the table and playing for the match",
        "expert",
        {"samples": 8192, **_EXPERT_OPTIONS},
        simulates=True,
    ),
}

PLAYERS = {
    "strongest-first": Entry(
        "_strategies.baselines:StrongestFirst",
        "always its strongest small group; the big group last",
    ),
    "thrifty": Entry(
        "_strategies.baselines:Thrifty",
        "leads its strongest; follows with the weakest that takes the trick",
    ),
    "random": Entry("_strategies.baselines:RandomPlayer", "any group that it may lay"),
    "rule-of-thumb": Entry(
        "_strategies.baselines:RuleOfThumbPlayer",
        "leads the big group, then its weakest; follows as thrifty does",
    ),
    "equilibrium": Entry(
        "_strategies.learnt:LearntPlayer",
        "learnt by self-play, from what has been laid",
        options={"model": ""},
    ),
    "expert": Entry(
        "_reading.expert:Searcher",
        "searches over the hidden hands",
        options={"samples": 2048, **_EXPERT_OPTIONS},
        simulates=True,
        searches=True,
    ),
}


# The pool for a table whose habits are unknown, with each style's weight by the order of laying.
# It is our guess, and no data from people. In descending order the strongest group first is the
# natural way to arrange, so `greedy` counts for more there.
_POOL = {
    "equilibrium": {"free": 12, "descending": 20},
    "greedy": {"free": 1, "descending": 12},
    "balanced": {"free": 2, "descending": 1},
    "percentile": {"free": 2, "descending": 1},
    "rule-of-thumb": {"free": 1, "descending": 1},
    "equilibrium@noise=0.1": {"free": 1, "descending": 3},
    "greedy@noise=0.1": {"free": 1, "descending": 3},
    "percentile@noise=0.2": {"free": 1, "descending": 1},
}
# The bots of `hazari play`. The two lower ones need no training, so any match starts at once.
LEVELS = {"easy": "balanced", "medium": "percentile", "hard": "expert"}
# Whole strategies that are made from the others.
COMPOSED = {
    "mixed": "our pool of styles, for a table whose habits are unknown",
    "mix": "built-in strategies by weight, as in mix@greedy=2@equilibrium=1",
    "profile": "habits that `hazari profile` learnt: FILE.json, or profile@file=FILE@player=NAME",
    **{level: f"a bot of `hazari play`: {name}" for level, name in LEVELS.items()},
}
STRATEGY_NAMES = (*ARRANGERS, *COMPOSED)
MAX_MIXED = 100


def mix(weights: Mapping[Any, float]) -> Mix:
    """A strategy that draws one of several by weight.

    Seats that are given the same mix share one draw: one for each sampled deal in advice, and one
    for each match in the arena. It runs compiled if all its parts do.

    Parameters
    ----------
    weights
        Any strategies, each with a weight of 0 or more.

    Returns
    -------
    Mix
        It can be passed wherever a strategy can.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> table = hz.mix({"greedy": 2, "percentile@noise=0.1": 1})
    >>> hz.best_partition("AKQJT.A87.A53.82", against=table).against[0]
    'mix@greedy=2@(percentile@noise=0.1)=1'
    """
    if not isinstance(weights, Mapping) or not 1 <= len(weights) <= MAX_MIXED:
        raise StrategyError(
            f"a mix is 1 to {MAX_MIXED} weighted strategies, as in mix@greedy=2@peaks=1"
        )
    for strategy, weight in weights.items():
        if (
            isinstance(weight, bool)
            or not isinstance(weight, Real)
            or not 0 <= float(weight) < 1e300
        ):
            raise StrategyError(
                f"the weight of {quoted(strategy)} must be 0 or more, not {quoted(weight)}"
            )
        check_names(strategy)
    if not any(weights.values()):
        raise StrategyError("the weights of a mix are all zero; at least one must be above it")
    return Mix(tuple((strategy, float(weight)) for strategy, weight in weights.items()))


def strategies() -> dict[str, list[dict[str, object]]]:
    """The built-in strategies.

    Returns
    -------
    dict
        The lists `"arrangers"` and `"players"`. Each entry has a `name`, a `summary` and its
        `options` with their defaults; an arranger also has its `usual_player`.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> [each["name"] for each in hz.strategies()["players"]][:3]
    ['strongest-first', 'thrifty', 'random']
    """

    def listed(entries: dict[str, Entry]) -> list[dict[str, object]]:
        return [
            {"name": name, "summary": entry.summary, "options": dict(entry.defaults)}
            | ({"usual_player": entry.usual_player} if entry.usual_player else {})
            for name, entry in entries.items()
        ]

    return {"arrangers": listed(ARRANGERS), "players": listed(PLAYERS)}


@dataclass(frozen=True)
class Resolver:
    """Makes strategies for one set of rules. The threads serve any training that this needs."""

    rules: Rules
    threads: int | None = None

    def strategy(
        self, given: StrategyLike | Strategy | None, spare_arranger: str | None = None
    ) -> Strategy:
        """A user's class that only plays is refused, unless there is a spare arranger for it."""
        if isinstance(given, Strategy):
            return given
        first, second = _split(given)
        first = _as_level(first) if isinstance(first, RoleSpec) else first
        if whole := self._whole(first):
            if second is None:
                return whole
            role = self.player(second)
            return whole.with_player(role, f"{whole.name}/{role.name}")
        is_built_in = isinstance(first, RoleSpec) and not first.where
        if spare_arranger and not is_built_in and not _user_role(first).can("arrange"):
            return self.strategy((spare_arranger, cast(Any, first)))
        player = None if second is None else self.player(second)
        if is_built_in:
            _check_options(first, ARRANGERS)
            player = player or self.player(_usual_player(first))
            arranger = self._built_in(first, ARRANGERS[first.name], player)
        else:
            own = _user_role(first, "arrange")
            player = player or (own if own.can("play") else self.player("thrifty"))
            arranger = self._valued(own) if "value" in own.methods else own
        name = arranger.name if second is None else f"{arranger.name}/{player.name}"
        return Strategy(name, arranger, player)

    def opponents(self, against: OpponentsLike) -> tuple[Strategy, ...]:
        """Three strategies, from one or three."""
        listed = seats_of(against)
        return tuple(self.strategy(each) for each in listed) * (3 // len(listed))

    def player(self, given: RoleLike | RoleSpec | None) -> Role:
        if given is None:  # without a choice of order, a learnt player would add nothing
            given = _named(DEFAULT_PLAYER if self.rules.order == "free" else "strongest-first")
        if isinstance(given, Training):
            return self._trained(given).player
        spec = read_role(given) if isinstance(given, str) else given
        if not isinstance(spec, RoleSpec) or spec.where:
            return _user_role(spec, "play")
        _check_options(spec, PLAYERS)
        return self._built_in(spec, PLAYERS[spec.name], None)

    def model(self, path: str = "") -> Model:
        """The model in a file, or else the one for these rules: the nearest, or quick-trained."""
        from hazari_ai._strategies import learnt

        if path:
            return learnt.model_from_file(path, self.rules)
        if not learnt.gains_from_training(self.rules):
            nearest = learnt.nearest_shipped_model(self.rules)
            return learnt.carried_over(nearest, learnt.as_learnt(self.rules))
        from hazari_ai._learning.training import quick_trained

        return quick_trained(self.rules, self.threads)

    def prior(self) -> Prior:
        """What a table is taken to be before anything is seen of it."""
        from hazari_ai._strategies.fitted import Prior

        arrangers = {n: self.strategy(n) for n, each in ARRANGERS.items() if not each.simulates}
        players = {n: self.player(n) for n, each in PLAYERS.items() if not each.simulates}
        return Prior(self.rules, self.strategy("mixed"), arrangers, players)

    def stand_in(self, strategy: Strategy) -> Strategy:
        """The strategy if it is compiled, and else a compiled one that chooses much as it does."""
        if strategy.speed is Speed.COMPILED:
            return strategy
        from hazari_ai._learning.stand_in import stand_in

        return stand_in(strategy, self.prior())

    def stand_ins(self, table: Sequence[Strategy]) -> tuple[Strategy, ...]:
        """Seats with one strategy get one stand-in, and so share its draws."""
        made = {key: self.stand_in(each) for key, each in {id(s): s for s in table}.items()}
        return tuple(made[id(each)] for each in table)

    def stand_in_player(self, player: Role) -> Role:
        if player.speed is Speed.COMPILED:
            return player
        return self.stand_in(self.strategy(None).with_player(player, player.name)).styles[0].player

    def _valued(self, own: UserRole) -> Role:
        from hazari_ai._strategies.valued import ValuedArranger

        return ValuedArranger.of(own, self.rules)

    def _built_in(self, spec: RoleSpec, entry: Entry, player: Role | None) -> Role:
        readers: dict[str, Any] = {"model": self.model, "against": self.strategy}
        texts = {name: str(value) for name, value in entry.options.items()} | spec.options
        options = {name: readers.get(name, option_value)(text) for name, text in texts.items()}
        if entry.simulates:
            options["play"] = player if player and player.record is not None else self.player(None)
        if entry.searches:
            options["against"] = self.stand_in(options["against"])
        if options.get("learn") and "against" not in spec.options:
            options["prior"] = self.prior()
        code: type[Role] = resolve_name(f"hazari_ai.{entry.code}")
        is_plain = not entry.options and spec.text.lower() == spec.name
        role = code.build(spec.name if is_plain else spec.text, self.rules, options)
        if noise := options.get("noise"):
            from hazari_ai._strategies.mixed import with_noise

            return with_noise(role, noise)
        return role

    def _whole(self, given: object) -> Strategy | None:
        """The strategy, if what is given comes with its own player: trained, mixed or fitted."""
        if isinstance(given, Training):
            return self._trained(given)
        if isinstance(given, Mix):
            return self._mixed(given)
        if isinstance(given, Profile):
            name = given._label or given._player or "profile"
            return self._fitted(given._data, given._player, name)
        if not isinstance(given, RoleSpec) or given.where or given.name not in COMPOSED:
            return None
        _check_composed(given)
        if given.name == "profile":
            data = ProfileData.load(given.options["file"])
            return self._fitted(data, given.options.get("player"), given.text)
        pool = {style: weights[self.rules.order] for style, weights in _POOL.items()}
        return self._mixed(mix(pool) if given.name == "mixed" else _mix_in(given), given.text)

    def _trained(self, training: Training) -> Strategy:
        from hazari_ai._strategies.learnt import check_fits, learnt_strategy

        return learnt_strategy(check_fits(training._model, "this strategy", self.rules), "trained")

    def _mixed(self, given: Mix, name: str = "") -> Strategy:
        from hazari_ai._strategies.mixed import mixture

        weighted = [(self.strategy(each), weight) for each, weight in given.weights]
        parts = (f"@{bracketed(each.name)}={weight:g}" for each, weight in weighted)
        return mixture(name or "mix" + "".join(parts), weighted)

    def _fitted(self, data: ProfileData, player: str | None, name: str) -> Strategy:
        from hazari_ai._strategies.learnt import as_learnt

        if as_learnt(data.rules) != as_learnt(self.rules):
            raise StrategyError(
                f"the profile was made under {data.rules.name}, not {self.rules.name}; "
                "name those rules, or make it again"
            )
        return self.prior().strategy(name, data.habits_of(player).styles)


def seats_of(against: OpponentsLike) -> list[Any]:
    """The one strategy for all three opponents, or one for each."""
    listed: list[Any] = [against]
    if isinstance(against, str):
        listed = against.split(",")
    elif isinstance(against, list | tuple) and not _is_pair(against):
        listed = list(against)
    if len(listed) not in (1, 3):
        raise OptionError(f"expected one opponent strategy or three, not {len(listed)}")
    return listed


def check_names(given: object = None, play: object = None) -> None:
    """Refuse a mistyped built-in strategy or player before anything heavy is loaded or trained."""
    texts = given.split(",") if isinstance(given, str) else []
    for text in texts + [f"greedy/{play}"] * isinstance(play, str):
        for spec, known in zip(
            split_strategy(text, STRATEGY_NAMES), (ARRANGERS, PLAYERS), strict=True
        ):
            if spec and not spec.where:
                _check_options(_as_level(spec) if known is ARRANGERS else spec, known)


def _named(name: str) -> RoleSpec:
    return RoleSpec(name, name, "", {})


def _is_pair(given: object) -> bool:
    return isinstance(given, tuple) and len(given) == 2


def _split(given: Any) -> tuple[Any, Any]:
    """The arranger, and the player if one is given."""
    if given is None:
        return _named(DEFAULT_OPPONENT), None
    if isinstance(given, str):
        return split_strategy(given, STRATEGY_NAMES)
    first, second = given if _is_pair(given) else (given, None)
    return split_strategy(first, STRATEGY_NAMES)[0] if isinstance(first, str) else first, second


def _check_options(spec: RoleSpec, known: Mapping[str, Entry]) -> None:
    if spec.name in COMPOSED and known is ARRANGERS:
        return _check_composed(spec)
    if spec.name not in known:
        hint = nearest_name(spec.name, known if known is PLAYERS else STRATEGY_NAMES)
        if spec.name in PLAYERS:
            hint = f"that is a player, so give it an arranger, as in greedy/{spec.name}"
        role = "player" if known is PLAYERS else "strategy"
        raise StrategyError(f"unknown {role} '{spec.name}'; {hint}")
    defaults = known[spec.name].defaults
    _check_known(spec, defaults)
    for option, text in spec.options.items():
        value = option_value(text)
        if option == "samples":
            check_samples(value)
        if option == "learn" and not isinstance(value, bool):
            raise StrategyError(f"the option learn is true or false, not {quoted(text)}")
        if option == "noise" and not (type(value) in (int, float) and 0 <= float(text) <= 1):
            raise StrategyError(f"noise is a share from 0 to 1, such as 0.1, not {quoted(text)}")
        if option == "aim" and text not in ("match", "points"):
            raise StrategyError(f"the option aim is match or points, not '{text}'")


def _check_composed(spec: RoleSpec) -> None:
    if spec.name == "mix":
        _mix_in(spec)
        return
    _check_known(spec, ("file", "player") if spec.name == "profile" else ())
    if spec.name == "profile" and "file" not in spec.options:
        raise StrategyError("a profile needs its file, as in profile@file=table.json")


def _check_known(spec: RoleSpec, known: Collection[str]) -> None:
    for option in spec.options:
        if option not in known:
            hint = nearest_name(option, known) if known else "it has none"
            raise StrategyError(f"'{spec.name}' has no option '{option}'; {hint}")


def _mix_in(spec: RoleSpec) -> Mix:
    weights: dict[str, Any] = {name: option_value(text) for name, text in spec.options.items()}
    return mix(weights)


def _as_level(spec: RoleSpec) -> RoleSpec:
    """A level of `hazari play` as the strategy that it stands for."""
    return spec if spec.where else replace(spec, name=LEVELS.get(spec.name, spec.name))


def _usual_player(arranger: RoleSpec) -> RoleSpec:
    """It shares the arranger's options, except the number of samples."""
    name = ARRANGERS[arranger.name].usual_player
    shared = PLAYERS[name].defaults.keys() - {"samples"}
    options = {key: value for key, value in arranger.options.items() if key in shared}
    return replace(_named(name), options=options)


def _user_role(given: Any, method: str | None = None) -> UserRole:
    from hazari_ai._strategies.users import role_from_object, role_from_text

    if isinstance(given, RoleSpec):
        options = {key.replace("-", "_"): option_value(text) for key, text in given.options.items()}
        role = role_from_text(given.text, given.where, given.name, options)
    else:
        role = role_from_object(given)
    if method and not role.can(method):
        hint = ""
        if method == "arrange" and role.can("play"):
            hint = f"; a player needs an arranger, as in greedy/{role.name}"
        raise StrategyError(f"strategy '{role.name}' has no method {method}(view, rng){hint}")
    return role
