"""Which group to lay, and the review of the choices in finished deals."""

from collections.abc import Sequence
from dataclasses import replace

from hazari_ai._advice.adviser import Adviser
from hazari_ai._base.checks import check_samples, check_seed
from hazari_ai._base.running import running, thread_count
from hazari_ai._formats.notation import CardsLike, PartitionLike
from hazari_ai._formats.played import Played, Source
from hazari_ai._formats.positions import read_position
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._reading.move_advice import MoveAdvice
from hazari_ai._review.assumptions import assumed_opponents, check_assumptions
from hazari_ai._review.results import Review
from hazari_ai._strategies.base import Role, Speed, Strategy
from hazari_ai._strategies.resolver import (
    OpponentsLike,
    Resolver,
    RoleLike,
    StrategyLike,
    carried_rules,
    rules_for,
)

MOVE_SAMPLES = 8192


def review(
    source: Source | Sequence[Source],
    *,
    rules: RulesLike = None,
    default_rules: RulesLike = None,
    player: str | int | None = None,
    against: StrategyLike | None = None,
    play: RoleLike | None = None,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Review:
    """Grade each partition and play, and tell each player's luck from their skill.

    Parameters
    ----------
    source
        A file, a `MatchRecord`, a deal from `play_deal`, or typed deals as lines of text; or a
        list of these, of one table. Of a deal typed in part, only the partitions are graded.
    rules, default_rules
        Both are for typed deals that name none. A source that names other rules is refused under
        `rules`, and overrides `default_rules`. Failing both, a profile in `against` supplies them.
    player
        A name, or a seat from 0. Default: all four.
    against
        Each choice is judged as if the other three were this. Default: the quick built-in bots
        that a match record names, seat by seat, `equilibrium` for other bots, and `mixed` for
        a person.
    play
        How the player is taken to go on laying groups. Default: `equilibrium`.
    samples
        How many deals a loss rests on. Default: 2,048.
    seed, threads
        As for `best_partition`.

    Returns
    -------
    Review
        With a verdict in `decisions` for each real choice, and the sums in `players`.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> record = hz.match(["random"] * 4, rules="traditional", deals=4).record()
    >>> hz.review(record, player=0, samples=256).decisions[0].is_fault
    True
    """
    required = None if rules is None else Rules.parse(rules)
    check_assumptions(against, play)
    default = carried_rules(against) if default_rules is None else Rules.parse(default_rules)
    played = Played.of(source, required, default)
    seats, seed = played.seats_of(player), check_seed(seed)
    samples = None if samples is None else check_samples(samples)
    resolver = Resolver(played.rules, thread_count(threads))
    opponents, strategies = assumed_opponents(played, against, resolver)

    from hazari_ai._review.judge import Judge, review_deals

    judge = Judge.of(resolver, strategies, resolver.player(play), samples)
    with running(seed, threads) as run:
        return review_deals(played, seats, opponents, judge, run)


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
    given = adviser.situation
    table, player = resolver.surrogates(given.against), resolver.surrogate_player(given.play)
    situation = replace(given, hand=view.hand, against=table, play=player)
    with running(adviser.seed, threads) as run:
        advice = advise_move(view, situation, adviser.samples or MOVE_SAMPLES, run)
    assumed: list[Strategy | Role] = [*given.against, given.play]
    in_python = (each.name for each in assumed if each.speed < Speed.COMPILED)
    return replace(advice, stand_ins=tuple(dict.fromkeys(in_python)))
