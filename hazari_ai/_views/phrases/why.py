"""Why advice is best and why a group takes a trick, in any language."""

from hazari_ai._advice.results import Comparison, Reason
from hazari_ai._game.cards import Group
from hazari_ai._game.ranking import is_troy, rank_group
from hazari_ai._game.rules import Rules
from hazari_ai._views.phrases import Words
from hazari_ai._views.wording import percent_with_error, with_error

_RANKS = "23456789TJQKA"
_NAME_OF_KIND = {"quad": "set", "troy": "set", "pair": "set", "two-pair": "two-pair"}
_DECIDERS_OF_KIND = {"two-pair": "two-pair", "pair": "pair", "low-indi": "pair"}


def comparison_text(result: Comparison, words: Words) -> str:
    """Why the winner beats the best of the other groups."""
    rules = result.rules
    rankings = [rank_group(group, rules) for group in result.groups]
    best = rankings.pop(result.winner)
    second = max(rankings)
    kinds = {"best": words.say(f"a.{best.kind}"), "second": words.say(f"a.{second.kind}")}
    if best.strength == second.strength:
        return words.say(f"compare.equal.{rules.ties}")
    if best.kind != second.kind:
        key = "compare.beats.low-indi" if second.kind == "low-indi" else "compare.beats"
        return words.say(key, **kinds)
    at = next(at for at, rank in enumerate(best.deciders) if rank != second.deciders[at])
    has_kicker = result.groups[0].is_big and rules.big_group == "best-three-kicker"
    if has_kicker and at == len(best.deciders) - 1:
        return words.say("compare.by.kicker", **kinds)
    if best.kind.endswith("run"):
        return words.say("compare.by.run", **kinds)
    decider = "rank" if is_troy(best) else f"{_DECIDERS_OF_KIND.get(best.kind, 'card')}.{at}"
    return words.say("compare.by", decider=words.say(f"decider.{decider}"), **kinds)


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
