"""The reason for advice, in any language. The kernels chose it, and this fills in phrases."""

from hazari_ai._advice.results import Reason
from hazari_ai._game.cards import Group
from hazari_ai._game.ranking import rank_group
from hazari_ai._game.rules import Rules
from hazari_ai._views.phrases import Words
from hazari_ai._views.wording import percent_with_error, with_error

_RANKS = "23456789TJQKA"
_NAME_OF_KIND = {"quad": "set", "troy": "set", "pair": "set", "two-pair": "two-pair"}


def why_text(reason: Reason, words: Words) -> str:
    whose = "given" if reason.is_given else "natural"
    if reason.kind in ("same", "equal"):
        return words.say(f"why.{reason.kind}.{whose}")
    steps = _listed(_steps(reason, words), words)
    key = f"why.{reason.kind}" if steps else f"why.{reason.kind}.alone"
    advice = words.say(key, steps=steps, **_purpose(reason, words))
    gain = words.say(f"why.gain.{whose}", gain=_gain(reason, words))
    return f"{advice[0].upper()}{advice[1:]} {gain}"


def _steps(reason: Reason, words: Words) -> list[str]:
    """What to do to the other partition."""
    best, other, steps = reason.best.partition, reason.other.partition, []
    if reason.broken:
        broken = [_name(other.groups[at], other.rules, words) for at in reason.broken]
        steps.append(words.say("why.break", groups=_listed(broken, words)))
    for key, partition, at in (
        ("why.out-of-big", best, reason.out_of_big),
        ("why.into-big", other, reason.into_big),
    ):
        if at is not None:
            steps.append(words.say(key, group=_name(partition.groups[at], best.rules, words)))
    return steps


def _purpose(reason: Reason, words: Words) -> dict[str, str]:
    """The values for the phrase of this kind of reason."""
    best, rules = reason.best.partition, reason.best.partition.rules
    if reason.kind == "makes":
        made = [best.groups[at] for at in reason.made]
        kind, *other_kinds = {rank_group(group, rules).kind for group in made}
        if len(made) > 1 and not other_kinds and words.knows(f"kinds.{kind}"):
            return {"groups": words.say(f"several.{len(made)}", kinds=words.say(f"kinds.{kind}"))}
        return {"groups": _listed([_name(group, rules, words) for group in made], words)}
    if reason.gainer is None or (twin := reason.twins[reason.gainer]) is None:
        return {}
    last_moved = reason.out_of_big if reason.into_big is None else len(best.small)
    name = _name(best.groups[reason.gainer], rules, words)
    return {
        "group": words.say("why.it") if reason.gainer == last_moved else name,
        "chance": words.figure(f"{reason.best.win_chances[reason.gainer]:.0%}"),
        "before": words.figure(f"{reason.other.win_chances[twin]:.0%}"),
    }


def _gain(reason: Reason, words: Words) -> str:
    other = reason.other
    if other.match_chance is None:
        points = with_error(other.loss)
        return words.say("why.points", points=words.figure(points))
    chance = percent_with_error(other.loss)
    return words.say("why.chance", chance=words.figure(chance))


def _name(group: Group, rules: Rules, words: Words) -> str:
    """A group as players name it, such as "the troy of fours"."""
    ranking = rank_group(group, rules)
    form = "ace-low" if ranking.is_ace_low else _NAME_OF_KIND.get(ranking.kind, "high")
    kind, top = words.say(f"kind.{ranking.kind}"), _RANKS[max(ranking.top_rank - 2, 0)]
    if ranking.kind == "low-indi":
        form, kind = "set", words.say("kind.pair")
    name = words.say(
        f"name.{form}", kind=kind, rank=words.say(f"rank.{top}"), ranks=words.say(f"ranks.{top}")
    )
    return words.say("name.big" if group.is_big else "name.small", name=name)


def _listed(parts: list[str], words: Words) -> str:
    if len(parts) < 2:
        return "".join(parts)
    return words.say("and", first=", ".join(parts[:-1]), last=parts[-1])
