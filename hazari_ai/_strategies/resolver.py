"""The way from a strategy as a user gives it, as text or as an object, to one that plays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeAlias

from hazari_ai._base.errors import OptionError, RulesError, StrategyError
from hazari_ai._base.files import expanded
from hazari_ai._formats.profiles import ProfileData
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._learning.results import Profile, Training
from hazari_ai._strategies.base import Mix, OwnStrategy, Role, Speed, Strategy
from hazari_ai._strategies.registry import (
    DEFAULT_OPPONENT,
    DEFAULT_PLAYER,
    FITTED_ARRANGERS,
    PLAYERS,
    POOL,
    Entry,
)
from hazari_ai._strategies.strategy_text import (
    RoleSpec,
    StrategySpec,
    bracketed,
    option_value,
    parse_player,
    parse_strategy,
)

if TYPE_CHECKING:
    from hazari_ai._strategies.fitted import Prior
    from hazari_ai._strategies.learnt import Model
    from hazari_ai._strategies.users import UserRole

RoleLike: TypeAlias = str | Training | OwnStrategy | type[OwnStrategy]
# A pair is an arranger and a player.
StrategyLike: TypeAlias = RoleLike | Mix | Profile | tuple[RoleLike | Mix | Profile, RoleLike]
OpponentsLike: TypeAlias = StrategyLike | Sequence[StrategyLike] | None


@dataclass(frozen=True)
class Resolver:
    """Makes strategies for one set of rules. The threads serve any training that this needs."""

    rules: Rules
    threads: int | None = None

    def strategy(
        self, given: StrategyLike | StrategySpec | Strategy | None, spare_arranger: str = ""
    ) -> Strategy:
        """A user's class that only plays is refused, unless there is a spare arranger for it."""
        if isinstance(given, Strategy):
            return given
        first, second = _roles_of(given)
        if whole := self._with_own_player(first):
            if second is None:
                return whole
            role = self.player(second)
            return whole.with_player(role, f"{whole.name}/{role.name}")
        entry = first.entry if isinstance(first, RoleSpec) else None
        if spare_arranger and not entry and not _user_role(first).can("arrange"):
            return self.strategy((spare_arranger, first))
        player = None if second is None else self.player(second)
        if entry:
            player = player or self.player(_usual_player(first, entry))
            arranger = self._built_in(first, entry, player)
        else:
            own = _user_role(first, "arrange")
            player = player or (own if own.can("play") else self.player("thrifty"))
            arranger = self._valued(own) if "value" in own.methods else own
        name = arranger.name if second is None else f"{arranger.name}/{player.name}"
        return Strategy(name, arranger, player)

    def opponents(self, against: OpponentsLike) -> tuple[Strategy, ...]:
        """The three opponents, from one strategy or three."""
        listed = seats_of(against)
        return tuple(self.strategy(each) for each in listed) * (3 // len(listed))

    def player(self, given: RoleLike | RoleSpec | None) -> Role:
        if given is None:  # Where the rules fix the order, a learnt player would add nothing.
            given = DEFAULT_PLAYER if self.rules.order == "free" else "strongest-first"
        if isinstance(given, Training):
            return self._trained(given).player
        spec = parse_player(given) if isinstance(given, str) else given
        if isinstance(spec, RoleSpec) and not spec.where:
            spec.check()
            return self._built_in(spec, PLAYERS[spec.name], None)
        return _user_role(spec, "play")

    def model(self, path: str = "") -> Model:
        """The model in a file, or else the one for these rules: the nearest, or quick-trained."""
        from hazari_ai._strategies import learnt

        if path:
            return learnt.check_fits(learnt.Model.load(expanded(path)), path, self.rules)
        if not learnt.gains_from_training(self.rules):
            nearest = learnt.nearest_shipped_model(self.rules)
            return learnt.carried_over(nearest, learnt.as_learnt(self.rules))
        from hazari_ai._learning.training import quick_trained

        return quick_trained(self.rules, self.threads)

    def prior(self) -> Prior:
        """What a table is taken to be before anything is seen of it."""
        from hazari_ai._strategies.fitted import Prior

        arrangers = {name: self.strategy(name) for name in FITTED_ARRANGERS}
        players = {name: self.player(name) for name, each in PLAYERS.items() if not each.simulates}
        return Prior(self.rules, self.strategy("mixed"), arrangers, players)

    def surrogate(self, strategy: Strategy) -> Strategy:
        """The strategy if it is compiled, and else a compiled one that chooses much as it does."""
        if strategy.speed is Speed.COMPILED:
            return strategy
        from hazari_ai._learning.profiling import surrogate

        return surrogate(strategy, self.prior())

    def surrogates(self, table: Sequence[Strategy]) -> tuple[Strategy, ...]:
        """Seats with one strategy get one surrogate, and so share its draws."""
        distinct = {id(each): each for each in table}
        made = {key: self.surrogate(each) for key, each in distinct.items()}
        return tuple(made[id(each)] for each in table)

    def surrogate_player(self, player: Role) -> Role:
        if player.speed is Speed.COMPILED:
            return player
        whole = self.strategy(None).with_player(player, player.name)
        return self.surrogate(whole).styles[0].player

    def _valued(self, own: UserRole) -> Role:
        from hazari_ai._strategies.valued import valued_arranger

        return valued_arranger(own, self.rules)

    def _built_in(self, spec: RoleSpec, entry: Entry, player: Role | None) -> Role:
        given = {name: option_value(text) for name, text in spec.options.items()}
        options: dict[str, Any] = entry.options | given
        if "model" in options:
            options["model"] = self.model(spec.options.get("model", ""))
        if entry.simulates:
            options["against"] = self.strategy(spec.inner.get("against"))
            options["play"] = player if player and player.record is not None else self.player(None)
        if entry.searches:
            options["against"] = self.surrogate(options["against"])
        if options.get("learn") and "against" not in spec.options:
            options["prior"] = self.prior()
        code = resolve_name(f"hazari_ai.{entry.code}")
        is_plain = not entry.options and spec.text.lower() == spec.built_in_name
        role = code.build(spec.name if is_plain else spec.text, self.rules, options)
        made: Role = replace(role, noise=options["noise"]) if "noise" in options else role
        return made

    def _with_own_player(self, given: object) -> Strategy | None:
        """The strategy, if what is given comes with its own player: trained, mixed or fitted."""
        if isinstance(given, Training):
            return self._trained(given)
        if isinstance(given, Mix):
            return self._mixed(given.weights)
        if isinstance(given, Profile):
            name = given._label or given._player or "profile"
            return self._fitted(given._data, given._player, name)
        if not isinstance(given, RoleSpec) or not given.is_composed:
            return None
        if given.name == "profile":
            data = ProfileData.load(given.options["file"])
            return self._fitted(data, given.options.get("player"), given.text)
        if given.name == "mixed":
            pool = [(style, weights[self.rules.order]) for style, weights in POOL.items()]
            return self._mixed(pool, given.text)
        parts = [(given.inner[part], float(weight)) for part, weight in given.options.items()]
        return self._mixed(parts, given.text)

    def _trained(self, training: Training) -> Strategy:
        from hazari_ai._strategies.learnt import check_fits, learnt_strategy

        return learnt_strategy(check_fits(training._model, "this strategy", self.rules), "trained")

    def _mixed(self, weights: Iterable[tuple[Any, float]], name: str = "") -> Strategy:
        from hazari_ai._strategies.mixed import mixture

        weighted = [(self.strategy(each), weight) for each, weight in weights]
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


def rules_for(rules: RulesLike, *strategies: object, cards: Iterable[object] = ()) -> Rules:
    """The rules that are named; or else those of any `Partition` in `cards`; or a strategy's."""
    if rules is not None:
        return Rules.parse(rules)
    made_under = {each.rules.name: each.rules for each in cards if isinstance(each, Partition)}
    if len(made_under) > 1:
        raise RulesError(
            f"the partitions were made under {' and '.join(made_under)}: name the rules"
        )
    return next(iter(made_under.values()), None) or carried_rules(*strategies) or Rules()


def carried_rules(*strategies: object) -> Rules | None:
    """The rules of the first profile or trained strategy. Others are checked as they are made."""
    return next(_carried_by(strategies), None)


def _carried_by(given: object) -> Iterator[Rules]:
    if isinstance(given, Profile | Training):
        yield given.rules
    elif isinstance(given, str):
        for text in given.split(","):
            yield from (ProfileData.load(file).rules for file in parse_strategy(text).profiles)
    elif isinstance(given, Mix):
        yield from _carried_by([strategy for strategy, _ in given.weights])
    elif isinstance(given, list | tuple):
        for each in given:
            yield from _carried_by(each)


def _is_pair(given: object) -> bool:
    return isinstance(given, tuple) and len(given) == 2


def _roles_of(given: Any) -> tuple[Any, Any]:
    """The arranger, and the player if one is given. An arranger's text comes back checked."""
    if given is None:
        given = DEFAULT_OPPONENT
    first, second = given if _is_pair(given) else (given, None)
    if isinstance(first, str):
        first = parse_strategy(first)
    if not isinstance(first, StrategySpec):
        return first, second
    first.arranger.check()
    return first.arranger, second if _is_pair(given) else first.player


def _usual_player(arranger: RoleSpec, entry: Entry) -> RoleSpec:
    """The player shares its arranger's options, except the number of samples."""
    name = entry.usual_player
    shared = PLAYERS[name].defaults.keys() - {"samples"}
    options = {key: value for key, value in arranger.options.items() if key in shared}
    return replace(arranger, text=name, name=name, is_player=True, options=options)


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
