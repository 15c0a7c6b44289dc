"""`hazari match`, `hazari tournament` and `hazari sweep`."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, Option

import hazari_ai as hz
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, show, warn
from hazari_ai._formats.outputs import ARENA_RECORD, check_output

MatchesFlag = Annotated[
    int | None,
    Option(metavar="N", help="Matches a table, rounded up to whole rotations. Default: 1000."),
]
DealsFlag = Annotated[
    int | None, Option(metavar="N", help="Single deals a table, instead of matches.")
]
DealsFromFlag = Annotated[
    str | None,
    Option(metavar="FILE", help="Deals of your own instead: a hands file, four hands to a deal."),
]
PrecisionFlag = Annotated[
    float | None,
    Option(
        metavar="X",
        help="Stop once every interval is within X either side: a share of matches such as 0.01, "
        "or with --deals points a deal. --matches or --deals is then the most to play.",
    ),
]
OutFlag = Annotated[
    str | None,
    Option(metavar="DIR", help="Keep tables and plots here. The same command resumes or extends."),
]
RawFlag = Annotated[
    bool,
    Option("--raw", help="With --out, also write a row for each deal and seat, with its cards."),
]
ReplayFlag = Annotated[
    int | None,
    Option(metavar="DEAL", help="Play only the deal with this number in deals.csv, and show it."),
]
RecordFlag = Annotated[
    str | None,
    Option(metavar="FILE", help="Save the first match, or that of --replay, as a JSON record."),
]


def match(
    strategies: Annotated[
        list[str],
        Argument(
            metavar="S S S S",
            help="In the order of play. NAME=S names one. A partnership may be A+B C+D.",
        ),
    ],
    matches: MatchesFlag = None,
    deals: DealsFlag = None,
    deals_from: DealsFromFlag = None,
    precision: PrecisionFlag = None,
    rotate: Annotated[
        bool, Option(help="Play the same cards with the strategies moved through the seats.")
    ] = True,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    out: OutFlag = None,
    raw: RawFlag = False,
    replay: ReplayFlag = None,
    record: RecordFlag = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.SchedulerFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Matches or single deals at one table of four."""
    _run_contest(hz.match, locals())


def tournament(
    strategies: Annotated[
        list[str],
        Argument(
            metavar="S S...",
            help="Two or more. NAME=S names one. In a partnership, each may be a pair A+B.",
        ),
    ],
    matches: MatchesFlag = None,
    deals: DealsFlag = None,
    deals_from: DealsFromFlag = None,
    precision: PrecisionFlag = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    out: OutFlag = None,
    raw: RawFlag = False,
    replay: ReplayFlag = None,
    record: RecordFlag = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.SchedulerFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Rank any number of strategies."""
    _run_contest(hz.tournament, locals())


def sweep(
    strategy: Annotated[str, Argument(metavar="S", help="NAME=S names it.")],
    vary: Annotated[
        list[str],
        Option(
            metavar="NAME=A,B,C",
            help="An option of the strategy, a setting, or rules=A,(B,C). Repeat it for a grid.",
        ),
    ],
    against: Annotated[
        str | None,
        Option(metavar="S[,S,S]", help="The opponents, after S in play. Default: equilibrium."),
    ] = None,
    matches: MatchesFlag = None,
    deals: DealsFlag = None,
    deals_from: DealsFromFlag = None,
    precision: PrecisionFlag = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    out: OutFlag = None,
    raw: RawFlag = False,
    replay: ReplayFlag = None,
    record: RecordFlag = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.SchedulerFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """One strategy as its options, or the rules, vary."""
    _run_contest(hz.sweep, locals())


def _run_contest(function: Callable[..., hz.ArenaResult], given: dict[str, Any]) -> None:
    options = flags.as_options(given)
    replay, record, json = options.pop("replay"), options.pop("record"), given["json"]
    if options["raw"] and options["out"] is None:
        raise hz.OptionError("raw rows need a folder to go to: add --out DIR")
    check_output(record, ARENA_RECORD)
    with reporting():
        if replay is not None:
            from hazari_ai._arena.contests import replay_deal

            replayed = replay_deal(replay, function.__name__, options)
            return _show_replay(replay, *replayed, record, json)
        result = function(**options)
        if record is not None:
            check_output(record, ARENA_RECORD)  # The run may have written a file of that name.
            result.record().save(record)

    from hazari_ai._views.arena_display import timing_lines

    show(result.to_dict() if json else [str(result)])
    # Times differ from run to run, so they stay out of the answer.
    if timings := timing_lines(result):
        warn("\n".join(["", *timings]))
    if options["out"] is not None:
        warn(f"Tables and plots are in {options['out']}")


def _show_replay(
    number: int, record: hz.MatchRecord, step: int, path: str | None, json: bool
) -> None:
    from hazari_ai._views.arena_display import replay_lines

    if path is not None:
        record.save(path)
    if json:
        about = {"deal": number, "rules": record.rules.to_dict(), "players": record.players}
        show(about | record.to_dict()["deals"][step])
    else:
        show(replay_lines(record.deals[step], record.players))
