"""`hazari compare`, `rules` and `strategies`."""

from typing import Annotated, Any

from typer import Argument

import hazari_ai as hz
from hazari_ai._base.errors import OptionError
from hazari_ai._cli import flags
from hazari_ai._cli.output import say, show
from hazari_ai._game.cards import SEATS
from hazari_ai._strategies.registry import COMPOSED
from hazari_ai._views import to_text
from hazari_ai._views.game_display import rules_lines
from hazari_ai._views.wording import aligned


def compare(
    groups: Annotated[
        list[str],
        Argument(metavar="GROUP GROUP...", help="Two to four groups in quotes, in the order laid."),
    ],
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """Which group takes a trick, and why."""
    text, chosen = " ".join(groups), flags.read_rules(rules, set_)
    if len(groups) > SEATS and not {"|", "/"} & set(text):
        raise OptionError("put each group in quotes, or / between groups: AS AH AD / KS QS JS")
    result = hz.compare(text if {"|", "/"} & set(text) else groups, rules=chosen)
    show(result.to_dict() if json else [to_text(result)])


def rules(
    rules: flags.RulesFlag = None, set_: flags.SetFlag = None, json: flags.JsonFlag = False
) -> None:
    """The settings in force, the ranking of groups, and the variants."""
    chosen = flags.read_rules(rules, set_)
    show(chosen.to_dict() if json else rules_lines(chosen))


def strategies(json: flags.JsonFlag = False) -> None:
    """The strategies there are."""
    listed = hz.strategies()
    if json:
        return show(listed)
    for title, entries in listed.items():
        rows = [row for each in entries for row in _rows(each)]
        say(f"{title.capitalize()}:", *aligned(rows), "")
    say("Composed:", *aligned(list(COMPOSED.items())), "")
    return say(
        "A strategy is ARRANGER or ARRANGER/PLAYER. Your own: ./file.py:Class, module:Class.",
        "With @noise=0.1, one that does not simulate errs on that share of its choices.",
    )


def _rows(entry: dict[str, Any]) -> list[tuple[str, str]]:
    usual = f" (plays as {entry['usual_player']})" if "usual_player" in entry else ""
    rows = [(entry["name"], entry["summary"] + usual)]
    own = {key: str(value).lower() for key, value in entry["options"].items() if key != "noise"}
    options = " ".join(f"@{key}={value or 'FILE'}" for key, value in own.items())
    return [*rows, ("", f"options: {options}")] if options else rows
