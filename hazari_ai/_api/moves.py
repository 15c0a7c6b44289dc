"""Which group to lay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hazari_ai._api.advice import Adviser
from hazari_ai._base.running import running, thread_count
from hazari_ai._formats.notation import CardsLike, PartitionLike
from hazari_ai._formats.positions import read_position
from hazari_ai._game.rules import RulesLike
from hazari_ai._reading.move_advice import MoveAdvice
from hazari_ai._strategies.base import Role, Speed, Strategy
from hazari_ai._strategies.resolver import OpponentsLike, Resolver, RoleLike, rules_for

MOVE_SAMPLES = 8192


def move(
    partition: PartitionLike,
    laid: str | Sequence[CardsLike] = (),
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    declared: Sequence[int] = (),
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> MoveAdvice:
    """Rank the groups that you may lay now. Nothing is kept between calls.

    Parameters
    ----------
    partition
        Your own groups.
    laid
        Every group laid in this deal so far, yours too, in order.
    seat
        Your place in the first trick, from 1. Default: as `laid` shows.
    declared
        The places of those who declared All-Indi.
    samples
        How many deals of the hidden cards a figure rests on. Default: 8,192.
    rules, against, play, totals, seed, threads
        As for `best_partition`.

    Returns
    -------
    MoveAdvice
        `best` is the group to lay, and `moves` has the figures of each legal one.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> mine = "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C"
    >>> hz.move(mine, "KH QD JC | 9S 6H 2D | QC 6C 3H", samples=256).best
    <Group KS QS JS>
    """
    view = read_position(
        partition, laid, rules_for(rules, against, play, cards=[partition]), seat, declared
    )
    adviser = Adviser.of(view.rules, against, play, None, totals, samples, 1, seed, threads)

    from hazari_ai._reading.best_move import advise_move

    resolver = Resolver(view.rules, thread_count(threads))
    table, player = resolver.stand_ins(adviser.against), resolver.stand_in_player(adviser.play)
    situation = replace(adviser, against=table, play=player).situation(view.hand)
    with running(adviser.seed, threads) as run:
        advice = advise_move(view, situation, adviser.samples or MOVE_SAMPLES, run)
    assumed: list[Strategy | Role] = [*adviser.against, adviser.play]
    in_python = (each.name for each in assumed if each.speed < Speed.COMPILED)
    return replace(advice, stand_ins=tuple(dict.fromkeys(in_python)))
