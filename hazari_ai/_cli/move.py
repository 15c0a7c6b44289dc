"""`hazari move`."""

import json as json_text
from typing import Annotated, Any

from typer import Argument, Option

from hazari_ai._api.advice import Adviser
from hazari_ai._api.move import advise_in, read_position
from hazari_ai._cli import flags
from hazari_ai._cli.output import reporting, say, say_json
from hazari_ai._game.errors import OptionError, nearest_name, quoted
from hazari_ai._game.files import read_text
from hazari_ai._game.rules import Rules
from hazari_ai._views.move_text import move_lines

_FIELDS = ("partition", "laid", "seat", "totals", "declared", "rules")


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
    if bool(position) == (file is not None):
        raise OptionError("give your partition, a position as JSON, or --file FILE")
    text = read_text(file) if file is not None else flags.partition_text(position or [])
    given: dict[str, Any] = (
        _fields_of(text) if file or text.lstrip().startswith("{") else {"partition": text}
    )
    by_flag = {"laid": laid and "|".join(laid), "seat": seat, "totals": totals}
    given |= {name: value for name, value in by_flag.items() if value is not None}
    chosen = _rules_of(given.get("rules"), rules, set_)
    history = (given.get("laid", ()), chosen, given.get("seat"), given.get("declared", ()))
    view = read_position(given["partition"], *history)
    with reporting() as reporter:
        options = (against, play, None, given.get("totals"), samples, 1, seed, threads)
        advice = advise_in(view, Adviser.of(chosen, *options, reporter), threads, reporter)
    return say_json(advice.to_dict()) if json else say(*move_lines(advice))


def _fields_of(text: str) -> dict[str, Any]:
    try:
        fields = json_text.loads(text)
    except (ValueError, RecursionError) as error:
        raise OptionError(f"the position is not valid JSON: {error}") from error
    if not isinstance(fields, dict):
        raise OptionError("the position must be a JSON object with a partition")
    for name in fields.keys() - set(_FIELDS):
        raise OptionError(f"a position has no field {quoted(name)}; {nearest_name(name, _FIELDS)}")
    if fields.get("partition") is None:
        raise OptionError("the position needs a partition")
    return {name: value for name, value in fields.items() if value is not None}


def _rules_of(in_position: object, rules: list[str] | None, set_: list[str] | None) -> Rules:
    if in_position is None:
        return flags.read_rules(rules, set_)
    if rules or set_:
        raise OptionError("the position names its rules, so --rules and --set cannot be given too")
    if isinstance(in_position, dict):
        return Rules.from_dict(Rules().to_dict() | in_position)
    return Rules.parse(str(in_position))
