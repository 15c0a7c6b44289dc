"""Compiled surrogates for strategies that are too slow to be simulated millions of times."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from hazari_ai._base.running import Run, current_progress
from hazari_ai._game.cards import SEATS
from hazari_ai._learning.profiling import own_deals
from hazari_ai._strategies.base import Role, Speed, Strategy
from hazari_ai._strategies.fitted import Prior
from hazari_ai._strategies.inference import Seen, fit, see_deal
from hazari_ai._strategies.mixed import mixture
from hazari_ai._strategies.users import UserRole

_DEALS = 64  # A surrogate is fitted to this many of the strategy's own deals.
_MOST_KEPT = 64

_kept: dict[Hashable, Strategy] = {}


def surrogate(strategy: Strategy, prior: Prior) -> Strategy:
    """The strategy, with a compiled role in place of each that is not."""
    styles = [_for_style(style, prior) for style in strategy.styles]
    if len(styles) == 1 and len(styles[0].styles) == 1:
        return replace(styles[0].styles[0], name=strategy.name)
    return mixture(strategy.name, zip(styles, strategy.chances, strict=True))


def _for_style(style: Strategy, prior: Prior) -> Strategy:
    """`equilibrium` stands in for our own roles that simulate, and a profile for a user's."""
    usual = prior.arrangers["equilibrium"]
    arranger = usual.arranger if style.arranger.speed is Speed.SIMULATING else style.arranger
    player = usual.player if style.player.speed is Speed.SIMULATING else style.player
    quick = Strategy(style.name, arranger, player)
    if quick.speed is Speed.COMPILED:
        return quick
    roles = (_identity(quick.arranger), _identity(quick.player))
    if None in roles:
        return _fitted(quick, prior)
    if (key := (prior, *roles)) not in _kept:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = _fitted(quick, prior)
    return _kept[key]


def _identity(role: Role) -> Hashable | None:
    """None for a user's object, which may have changed since it was last seen."""
    if not isinstance(role, UserRole):
        return role
    return None if role.is_object else (role.name, role.fingerprint, role.file_hashes)


def _fitted(style: Strategy, prior: Prior) -> Strategy:
    progress = current_progress()
    progress.note(
        f"'{style.name}' runs in Python, so a profile of {_DEALS} of its deals stands in "
        "for it where millions of decisions are needed."
    )
    deals = own_deals(style, prior.rules, _DEALS, Run(progress=progress))
    seen = sum((see_deal(each, at, prior) for each in deals for at in range(SEATS)), Seen())
    profile = prior.strategy(style.name, fit(seen, prior).styles)
    weights: dict[Strategy, float] = {}
    for fitted, chance in zip(profile.styles, profile.chances, strict=True):
        arranger = style.arranger if style.arranger.speed is Speed.COMPILED else fitted.arranger
        player = style.player if style.player.speed is Speed.COMPILED else fitted.player
        each = Strategy(style.name, arranger, player)
        weights[each] = weights.get(each, 0) + chance
    return mixture(style.name, weights.items())
