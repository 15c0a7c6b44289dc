"""`hazari move`."""

from __future__ import annotations

from typing import Annotated, Any

from typer import Argument, Option

import hazari_ai as hz
from hazari_ai._base.errors import OptionError
from hazari_ai._base.files import read_text
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, show


def move(
    position: Annotated[
        list[str] | None,
        Argument(metavar="PARTITION", help="Your partition; or a whole position as a JSON object."),
    ] = None,
    laid: Annotated[
        list[str] | None,
        Option(metavar="G|G|...", help="Every group laid in this deal, yours too, in order."),
    ] = None,
    file: Annotated[
        str | None, Option(metavar="FILE", help="The position as JSON; - is standard input.")
    ] = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    against: flags.AgainstFlag = None,
    play: flags.PlayFlag = None,
    seat: Annotated[
        int | None,
        Option(metavar="1-4", help="Your place in the first trick. Default: as --laid shows."),
    ] = None,
    totals: flags.TotalsFlag = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="Deals of the hidden cards. Default: 8192.")
    ] = None,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Which group to lay next, given what has been laid."""
    from hazari_ai._formats.positions import read_position_json

    if bool(position) == (file is not None):
        raise OptionError("give your partition, a position as JSON, or --file FILE")
    text = read_text(file) if file is not None else flags.partition_text(position or [])
    is_json = file or text.lstrip().startswith("{")
    given: dict[str, Any] = read_position_json(text) if is_json else {"partition": text}
    if "rules" not in given:
        given["rules"] = flags.named_rules(rules, set_)
    elif rules or set_:
        raise OptionError("the position names its rules, so --rules and --set cannot be given too")
    by_flag = {"laid": laid and "|".join(laid), "seat": seat, "totals": totals}
    given |= {name: value for name, value in by_flag.items() if value is not None}
    with reporting():
        advice = hz.move(
            **given, against=against, play=play, samples=samples, seed=seed, threads=threads
        )
    show(advice.to_dict() if json else [str(advice)])
