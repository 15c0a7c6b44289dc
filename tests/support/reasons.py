"""Reading the English of a reason back, to check it by the plain rules and the advice's figures."""

import re
from collections import Counter

from hazari_ai._game.ranking import rank_group

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king", "ace"]
PLURALS = [
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "sevens",
    "eights",
    "nines",
    "tens",
    "jacks",
    "queens",
    "kings",
    "aces",
]
NUMBERS = {"two": 2, "three": 3, "four": 4}


def name_of(group, rules):
    ranking = rank_group(group, rules)
    kind, top = ranking.kind.replace("low-indi", "pair").replace("-", " "), ranking.top_rank - 2
    if ranking.is_ace_low:
        name = f"ace-low {kind}"
    elif kind == "two pair":
        name = f"two pair, {PLURALS[top]} up"
    elif kind in ("quad", "troy", "pair"):
        name = f"{kind} of {PLURALS[top]}"
    else:
        name = f"{RANKS[top]}-high {kind}"
    return "big " * group.is_big + name


def groups_by_name(scored):
    rules = scored.partition.rules
    rows = zip(scored.partition, scored.win_chances, strict=True)
    return [(name_of(group, rules), group, chance) for group, chance in rows]


def names_in(text):
    return [each.strip() for each in re.split(r"(?:^|, | and )the ", text) if each.strip()]


def is_within(small, big):
    return not Counter(card.rank for card in small) - Counter(card.rank for card in big)


def about_groups(text, best, other):
    ours, theirs = groups_by_name(best), groups_by_name(other)
    in_best, in_other = (Counter(name for name, *_ in each) for each in (ours, theirs))
    claims = {}
    if found := re.search(r"break (.*?)(?:, to |, so |(?:,| and) (?:move|take) |\. )", text):
        for name in names_in(found[1]):
            claims[f"break {name}"] = in_other[name] > in_best[name]
    if found := re.search(r"move the (.*?) into the big group", text):
        small = [group for name, group, _ in theirs if name == found[1]]
        claims[found[0]] = any(is_within(group, best.partition.big) for group in small)
    if found := re.search(r"take the (.*?) out of the big group", text):
        small = [group for name, group, _ in ours if name == found[1]]
        claims[found[0]] = any(is_within(group, other.partition.big) for group in small)
    winning = Counter(name for name, _, chance in ours if chance >= 0.05)
    if "same winning groups" in text:
        claims["the same winning groups"] = not winning - in_other
    if found := re.search(r"make (two|three|four) (.*?)s\. ", text):
        new = (in_best - in_other) & winning
        of_kind = sum(n for name, n in new.items() if re.search(f"{found[2]}($| of)", name))
        claims[found[0]] = of_kind >= NUMBERS[found[1]]
    elif found := re.search(r"(?:^|to )make (.*?)\. ", text):
        for name in names_in(found[1]):
            claims[f"make {name}"] = in_best[name] > in_other[name] and winning[name] > 0
    return claims


def about_figures(text, best, other):
    ours, theirs, claims = groups_by_name(best), groups_by_name(other), {}
    if found := re.search(r"so that (?:the )?(.*?) wins (\d+%) of the time, not (\d+%)", text):
        now = [chance for name, _, chance in ours if found[1] in (name, "it")]
        before = [chance for name, _, chance in theirs if found[1] in (name, "it") or "big" in text]
        claims[found[0]] = any(
            (f"{a:.0%}", f"{b:.0%}") == (found[2], found[3]) and a > b for a in now for b in before
        )
    if found := re.search(r"more points in the (.*?)\. ", text):
        now, before = ([g.points for n, g, _ in each if n == found[1]] for each in (ours, theirs))
        claims[found[0]] = max(now, default=0) > min(before, default=100)
    if found := re.search(r"gains ([\d.]+) ± [\d.]+ points", text):
        gain = best.points - other.points
        claims[found[0]] = other.is_clearly_behind and abs(float(found[1]) - gain) < 0.051
    if "about as well" in text:
        claims["about as well"] = not (other.is_clearly_behind or other.loss.high < 0)
    if "split is" in text:
        claims["is the best"] = other.points == best.points
    return claims


def contradictions(advice, text=None):
    """The statements of the reason that are not so."""
    given = (text or advice.why.text).lower(), advice.ranked[0], advice.why.other
    claims = about_groups(*given) | about_figures(*given)
    return [claim for claim, holds in claims.items() if not holds] if claims else ["says nothing"]
