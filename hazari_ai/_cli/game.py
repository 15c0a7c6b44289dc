"""`hazari arrange`, `compare`, `rules` and `strategies`."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from hazari_ai._api import catalogue
from hazari_ai._api import game as api
from hazari_ai._api.authors import arrange_with
from hazari_ai._api.options import check_seat, check_seed
from hazari_ai._api.resolve import Resolver
from hazari_ai._cli import flags
from hazari_ai._cli.hands import (
    FileFlag,
    HandArgument,
    RandomFlag,
    answer_each,
    labelled,
    many_hands,
)
from hazari_ai._cli.output import reporting, say, say_json
from hazari_ai._engine.pools import open_workers
from hazari_ai._engine.workers import thread_count
from hazari_ai._game.cards import SEATS
from hazari_ai._game.errors import OptionError
from hazari_ai._game.hands_file import HandLine
from hazari_ai._game.notation import parse_hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.settings import describe
from hazari_ai._views.words import aligned, cards_text, kind_text


def arrange(
    hand: HandArgument = None,
    strategy: Annotated[
        str, Option(metavar="S", help="A built-in strategy, or ./file.py:Class.")
    ] = catalogue.DEFAULT_OPPONENT,
    file: FileFlag = None,
    random: RandomFlag = None,
    rules: flags.RulesFlag = None,
    set_: flags.SetFlag = None,
    seat: Annotated[int, Option(metavar="1-4", help="Its place in the first trick.")] = 1,
    seed: flags.SeedFlag = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.JsonFlag = False,
) -> None:
    """The partition that a strategy picks, as programs get it."""
    chosen, place, seed = flags.read_rules(rules, set_), check_seat(seat) or 1, check_seed(seed)
    lines = many_hands(hand, file, random, chosen, seed)
    typed = [HandLine(1, None, parse_hand(" ".join(hand), chosen), None)] if hand else []

    def show(line: HandLine, partition: Partition) -> None:
        if not json:
            return say(str(partition))
        groups = [[str(card) for card in group] for group in partition]
        fields = {"hand": list(map(str, partition.hand)), "strategy": strategy, "groups": groups}
        fields |= {"partition": str(partition), "categories": list(partition.categories)}
        return say_json(({} if typed else labelled(line)) | fields)

    with reporting() as reporter:
        made = Resolver(chosen, reporter, thread_count(threads)).strategy(strategy)
        answer = partial(arrange_with, made, rules=chosen, seat=place, seed=seed)
        with open_workers(threads if made.is_slow else 1) as workers:
            answer_each(lines or iter(typed), answer, show, workers, reporter)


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
    result = api.compare(text if {"|", "/"} & set(text) else groups, rules=chosen)
    if json:
        return say_json(result.to_dict())
    rows = [(cards_text(group), kind_text(group, chosen)) for group in result.groups]
    winner = cards_text(result.groups[result.winner])
    return say(*aligned(rows), f"{winner} takes the trick: {result.reason}.")


def rules(
    rules: flags.RulesFlag = None, set_: flags.SetFlag = None, json: flags.JsonFlag = False
) -> None:
    """The settings in force."""
    chosen = flags.read_rules(rules, set_)
    if json:
        return say_json(chosen.to_dict())
    return say(f"Rules: {chosen.name}", *aligned(describe(chosen)))


def strategies(json: flags.JsonFlag = False) -> None:
    """The strategies there are."""
    if json:
        return say_json(catalogue.strategies())
    for title, entries in (("Arrangers", catalogue.ARRANGERS), ("Players", catalogue.PLAYERS)):
        rows = []
        for name, entry in entries.items():
            usual = f" (plays as {entry.usual_player})" if entry.usual_player else ""
            rows.append((name, entry.summary + usual))
            if entry.options:
                options = (f"@{key}={value or 'FILE'}" for key, value in entry.options.items())
                rows.append(("", "options: " + " ".join(options)))
        say(f"{title}:", *aligned(rows), "")
    return say(
        "A strategy is ARRANGER or ARRANGER/PLAYER. Your own: ./file.py:Class, module:Class."
    )
