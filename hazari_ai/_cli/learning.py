"""`hazari train`, `hazari exploit` and `hazari profile`."""

from typing import Annotated

from typer import Argument, Option

import hazari_ai as hz
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, show
from hazari_ai._views import to_text


def train(
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    steps: Annotated[
        int | None,
        Option(metavar="N", help="Steps of 1,024 deals. Default: 3000; in descending order 2000."),
    ] = None,
    out: Annotated[
        str, Option(metavar="DIR", help="For the model, curve and checkpoint; the same resumes.")
    ] = "trained",
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.SchedulerFlag = None,
    json: flags.JsonFlag = False,
    against: Annotated[
        str | None,
        Option(metavar="S", help="Learn a reply to three of S, by default in 600 steps."),
    ] = None,
) -> None:
    """Learn the equilibrium strategy for any rules by self-play, or a reply to a strategy."""
    options = flags.as_options(locals())
    with reporting():
        result = hz.train(**options)
    from hazari_ai._views.learning_display import training_lines

    show(result.to_dict() if json else training_lines(result, out))


def exploit(
    strategy: Annotated[str, Argument(metavar="S", help="Any strategy, your own class too.")],
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    hands: Annotated[
        int, Option(metavar="N", help="Fresh hands, each played on up to 1,024 fresh deals.")
    ] = 128,
    samples: Annotated[
        int, Option(metavar="N", help="Simulated deals from which the reply arranges a hand.")
    ] = 8192,
    steps: Annotated[int, Option(metavar="N", help="Steps of training against S.")] = 150,
    searched_deals: Annotated[
        int, Option(metavar="N", help="Deals of each hand played with a search at every turn.")
    ] = 2,
    search_samples: Annotated[
        int, Option(metavar="N", help="Imagined deals for each turn of that search.")
    ] = 1024,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    scheduler: flags.SchedulerFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """What a best reply gains against three copies of a strategy."""
    options = flags.as_options(locals())
    with reporting():
        result = hz.exploit(**options)
    show(result.to_dict() if json else [to_text(result)])


def profile(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE...",
            help="Match records, typed deals, or partitions one a line; or a saved profile, to "
            "show it. - is standard input.",
        ),
    ] = None,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Save it, as table.json, for --against.")
    ] = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    strategy: Annotated[
        str | None,
        Option(metavar="S", help="In place of files: make a quick surrogate for this strategy."),
    ] = None,
    deals: Annotated[
        int | None,
        Option(metavar="N", help="The deals that S plays. Default: 256; 32 if S simulates."),
    ] = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Learn how a table arranges and lays, for advice that fits it."""
    options = flags.as_file_options(locals())
    with reporting():
        result = hz.profile(options.pop("files") or [], **options)
        worth = result.worth
    from hazari_ai._views.learning_display import saved_text

    if json:
        show(result.to_dict() | {"worth": worth.to_dict()})
    else:
        show([str(result), "", str(worth), *([saved_text(result, out)] if out else [])])
