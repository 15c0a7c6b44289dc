"""What a reading assumes of the opponents: their styles, and how often each of them errs."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from heapq import nlargest
from itertools import product

import numpy as np

from hazari_ai._engine.jit import Array, Record, stack_records
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SLOTS, SMALL_STRENGTHS
from hazari_ai._engine.reading.hidden_groups import NO_MELDS
from hazari_ai._engine.reading.likelihood import STYLE, TableModel
from hazari_ai._engine.tables import tables_for
from hazari_ai._game.ranking import CATEGORIES
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.baselines import STRONGEST_FIRST, RandomArranger, RuleOfThumb, with_noise
from hazari_ai._strategies.fitted import FittedArranger

# Every opponent is allowed these chances of making other melds and of laying a group at random, on
# top of its own noise, so that one odd choice rules nothing out.
ERROR, SLIP = 0.02, 0.02
_FITTED_ERROR = 0.3  # a fitted arranger is only a likeness of the player
# A hand has several other choices of melds, which share the chance of an error. One whose worth
# differs from the arranger's by this many points of the rule of thumb is a quarter as likely.
_GAP_SCALE, _CHOICES = 6.0, 4.0
# `mixed` gets a broad style too, for without one the least bad style of the pool would take all the
# weight at a table that is like none of them. It lays half of its groups at random. These are its
# rates of making other melds than the likeliest style would, each with its chance.
UNFAMILIAR = "unfamiliar"
_UNFAMILIAR_ERRORS, _UNFAMILIAR_SLIP = {1.0: 0.25, 0.3: 0.05}, 0.5
# Each hypothesis costs at least a thousand arranged hands, so the least likely are left out.
_MOST_HYPOTHESES, _LEAST_PRIOR = 32, 1e-6


@dataclass(frozen=True)
class Style:
    name: str
    arranger: Role  # without its noise, which is a part of `error`
    player: Role
    error: float
    slip: float


@dataclass(frozen=True)
class Opponents:
    """Hypotheses, each of which gives every opponent a style."""

    model: TableModel
    styles: tuple[Style, ...]  # in the model's order
    arrangers: tuple[Record, ...]
    priors: Array  # by hypothesis


@lru_cache(maxsize=8)
def assume(
    rules: Rules, against: tuple[Strategy, ...], play: Role, declared: frozenset[int]
) -> Opponents:
    """Seats are counted from the viewer, who is seat 0 and lays as `play` does."""
    hypotheses, priors = _hypotheses(against)
    at_random = RandomArranger("random", rules)
    for styles in hypotheses:
        # The viewer's arranger is never asked, so any will do.
        styles.insert(0, replace(styles[0], player=play))
        for seat in declared - {0}:  # a declarer may hold any partition that is all indi
            styles[seat] = replace(styles[seat], arranger=at_random)
        if rules.order == "descending":
            styles[:] = [replace(style, player=STRONGEST_FIRST) for style in styles]
    distinct = list(dict.fromkeys(style for styles in hypotheses for style in styles))
    arrangers = list(dict.fromkeys(style.arranger for style in distinct))
    players = list(dict.fromkeys(style.player for style in distinct))
    records = np.zeros(len(distinct), STYLE)
    for record, style in zip(records, distinct, strict=True):
        record["arranger"] = arrangers.index(style.arranger)
        record["player"], record["slip"] = players.index(style.player), style.slip
        if isinstance(style.arranger, RandomArranger):
            record["weakest_meld"], record["as_arranged"] = NO_MELDS, 1
        else:
            record["weakest_meld"], record["as_arranged"] = weakest_melds(rules), 1 - style.error
            record["otherwise"] = style.error / _CHOICES
        record["gap_scale"] = _GAP_SCALE
    model = TableModel(
        tables_for(rules),
        stack_records([player.record for player in players]),
        records,
        np.array([[distinct.index(style) for style in styles] for styles in hypotheses]),
        _worth(rules),
    )
    return Opponents(model, tuple(distinct), tuple(each.record for each in arrangers), priors)


def _hypotheses(against: tuple[Strategy, ...]) -> tuple[list[list[Style]], Array]:
    """The likeliest ways to give each opponent a style, and their chances."""
    # Seats with the same mixture share one draw.
    draw_of_seat = [
        strategy.arranger.fingerprint if len(strategy.styles) > 1 else seat
        for seat, strategy in enumerate(against)
    ]
    draws = dict(zip(draw_of_seat, map(_styles_of, against), strict=True))
    likeliest = nlargest(
        _MOST_HYPOTHESES,
        product(*(styles[:_MOST_HYPOTHESES] for styles in draws.values())),
        key=lambda drawn: math.prod(chance for _, chance in drawn),
    )
    priors = np.array([math.prod(chance for _, chance in drawn) for drawn in likeliest])
    priors = priors[priors >= _LEAST_PRIOR * priors[0]]
    places = [list(draws).index(draw) for draw in draw_of_seat]
    hypotheses = [[drawn[place][0] for place in places] for drawn in likeliest[: len(priors)]]
    return hypotheses, priors / priors.sum()


def _styles_of(strategy: Strategy) -> list[tuple[Style, float]]:
    styles = []
    for each, chance in zip(strategy.styles, strategy.chances, strict=True):
        arranger, noise = with_noise(each.arranger, 0), float(each.arranger.record["noise"])
        error = _FITTED_ERROR if isinstance(arranger, FittedArranger) else ERROR
        slip = min(float(each.player.record["noise"]) + SLIP, 1)
        style = Style(each.name, arranger, each.player, noise + (1 - noise) * error, slip)
        styles.append((style, chance))
    if strategy.name.partition("/")[0] != "mixed":
        return styles
    unfamiliar = [
        (replace(styles[0][0], name=UNFAMILIAR, error=error, slip=_UNFAMILIAR_SLIP), chance)
        for error, chance in _UNFAMILIAR_ERRORS.items()
    ]
    familiar = 1 - sum(_UNFAMILIAR_ERRORS.values())
    return [*((style, chance * familiar) for style, chance in styles), *unfamiliar]


def weakest_melds(rules: Rules) -> list[int]:
    """By slot, the strength of the weakest run, or of the weakest colour that needs four cards."""
    tables, run = tables_for(rules), CATEGORIES.index("run")
    big_kind = CATEGORIES.index("colour") if rules.big_group == "extended" else run
    small, big = np.argmax(tables["small_kind"] >= run), np.argmax(tables["big_kind"] >= big_kind)
    return [int(small)] * BIG_SLOT + [int(big)]


@lru_cache(maxsize=8)
def _worth(rules: Rules) -> Array:
    """The points that the rule of thumb gives a group, by slot and strength."""
    worth = np.zeros((SLOTS, BIG_STRENGTHS))
    worth[:BIG_SLOT, :SMALL_STRENGTHS], worth[BIG_SLOT] = RuleOfThumb("", rules).values()
    return 100 * worth
