// Reasons as data and as text. Kernels choose them, and this fills in phrases as `phrases/why.py` does.
import type { Game, Group, Partition } from "./game.ts";
import type { FreshDeals } from "./measuring.ts";
import type { Reason, Scored } from "./types.ts";
import { type Estimate, fixed, type Words, withInterval } from "./words.ts";

const RANKS = "23456789TJQKA";
const FORMS: Record<string, string> = {
  quad: "set",
  troy: "set",
  pair: "set",
  "low-indi": "set",
  "two-pair": "two-pair",
};
const DECIDERS: Record<string, string> = {
  "two-pair": "two-pair",
  pair: "pair",
  "low-indi": "pair",
};

type Facts = Omit<Reason, "text">;

export function reasonFor(
  game: Game,
  fresh: FreshDeals,
  other: Partition,
  loss: Estimate,
  isGiven: boolean,
): Reason {
  const { machine, tables, slots, words } = game;
  const found = machine.record("REASON");
  machine.call(
    "find_reason",
    tables,
    fresh.figuresOf(fresh.best),
    fresh.figuresOf(other),
    loss.low > 0,
    found,
  );
  const place = (slot: number) => (slots.includes(slot) ? slots.indexOf(slot) : null);
  const places = (bits: number) => [...slots.keys()].filter((at) => (bits >> slots[at]) & 1);
  const facts: Facts = {
    kind: machine.constant<Reason["kind"][]>("reason.KINDS")[found.get("kind")],
    other: fresh.scored(other),
    is_given: isGiven,
    made: places(found.get("made")),
    broken: places(found.get("broken")),
    into_big: place(found.get("into_big")),
    out_of_big: place(found.get("out_of_big")),
    gainer: place(found.get("gainer")),
    twins: slots.map((slot) => place(found.list("twin")[slot])),
  };
  const whose = isGiven ? "given" : "natural";
  if (facts.kind === "same" || facts.kind === "equal") {
    return { text: words.say(`why.${facts.kind}.${whose}`), ...facts };
  }
  const steps = words.listed(stepsOf(facts, fresh.best.groups, other.groups, words));
  const purpose = purposeOf(facts, fresh.best.groups, fresh.scored(fresh.best), words);
  const advice = words.say(`why.${facts.kind}${steps ? "" : ".alone"}`, { steps, ...purpose });
  const gain = words.say(`why.gain.${whose}`, { gain: gainOf(facts.other, loss, words) });
  return { text: `${advice[0].toUpperCase()}${advice.slice(1)} ${gain}`, ...facts };
}

/** What to do to the other partition. */
function stepsOf(facts: Facts, best: Group[], other: Group[], words: Words): string[] {
  const steps = [];
  if (facts.broken.length) {
    const broken = facts.broken.map((at) => nameOf(other[at], words));
    steps.push(words.say("why.break", { groups: words.listed(broken) }));
  }
  if (facts.out_of_big !== null) {
    steps.push(words.say("why.out-of-big", { group: nameOf(best[facts.out_of_big], words) }));
  }
  if (facts.into_big !== null) {
    steps.push(words.say("why.into-big", { group: nameOf(other[facts.into_big], words) }));
  }
  return steps;
}

/** The values for the phrase of this kind of reason. */
function purposeOf(
  facts: Facts,
  best: Group[],
  scored: Scored,
  words: Words,
): Record<string, string> {
  if (facts.kind === "makes") {
    const made = facts.made.map((at) => best[at]);
    const kinds = `kinds.${made[0].kind}`;
    if (made.length > 1 && made.every((each) => each.kind === made[0].kind) && words.knows(kinds)) {
      return { groups: words.say(`several.${made.length}`, { kinds: words.say(kinds) }) };
    }
    return { groups: words.listed(made.map((group) => nameOf(group, words))) };
  }
  const { gainer } = facts;
  const twin = gainer === null ? null : facts.twins[gainer];
  if (gainer === null || twin === null) return {};
  const lastMoved = facts.into_big === null ? facts.out_of_big : best.length - 1;
  const percent = (share: number) => words.figure(`${fixed(100 * share, 0)}%`);
  return {
    group: gainer === lastMoved ? words.say("why.it") : nameOf(best[gainer], words),
    chance: percent(scored.win_chances[gainer]),
    before: percent(facts.other.win_chances[twin]),
  };
}

function gainOf(other: Scored, loss: Estimate, words: Words): string {
  if (other.match_chance === undefined) {
    return words.say("why.points", { points: words.figure(withInterval(loss)) });
  }
  const percents = { value: 100 * loss.value, low: 100 * loss.low, high: 100 * loss.high };
  return words.say("why.chance", { chance: words.figure(withInterval(percents, "%")) });
}

/** A group as players name it, such as "the troy of fours". */
function nameOf({ kind, topRank, isBig }: Group, words: Words): string {
  const top = RANKS[Math.max(topRank - 2, 0)];
  const name = words.say(`name.${topRank === 1 ? "ace-low" : (FORMS[kind] ?? "high")}`, {
    kind: words.say(kind === "low-indi" ? "kind.pair" : `kind.${kind}`),
    rank: words.say(`rank.${top}`),
    ranks: words.say(`ranks.${top}`),
  });
  return words.say(isBig ? "name.big" : "name.small", { name });
}

/** Why a group that took a trick beats the best of the others. */
export function comparisonText(game: Game, best: Group, others: Group[]): string {
  const { words, settings } = game;
  const [second] = [...others].sort((one, other) => other.strength - one.strength);
  const kinds = { best: words.say(`a.${best.kind}`), second: words.say(`a.${second.kind}`) };
  if (best.strength === second.strength) return words.say(`compare.equal.${settings.ties}`);
  if (best.kind !== second.kind) {
    return words.say(
      second.kind === "low-indi" ? "compare.beats.low-indi" : "compare.beats",
      kinds,
    );
  }
  const [ours, theirs] = [best, second].map((group) => decidersOf(game, group));
  const at = ours.findIndex((rank, each) => rank !== theirs[each]);
  const hasKicker = best.isBig && settings.big_group === "best-three-kicker";
  if (hasKicker && at === ours.length - 1) return words.say("compare.by.kicker", kinds);
  if (best.kind.endsWith("run")) return words.say("compare.by.run", kinds);
  const isSet = best.kind === "troy" || best.kind === "quad";
  const decider = isSet ? "rank" : `${DECIDERS[best.kind] ?? "card"}.${at}`;
  return words.say("compare.by", { decider: words.say(`decider.${decider}`), ...kinds });
}

/** What the rule book compares in turn within a kind. They are its strength's digits in base 32. */
function decidersOf({ kind, data }: Game, { isBig, strength }: Group): number[] {
  const number = data.tables.numbers(kind.rankings[Number(isBig)])[strength - 1];
  return [15, 10, 5, 0].map((shift) => (number >> shift) & 31).filter(Boolean);
}
