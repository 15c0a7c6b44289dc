// Finding the next drill: a miss that is due, or a new hand whose natural split goes wrong.
import type { Settings } from "../../engine/types.ts";
import { dealHands } from "../../shared/cards.ts";
import { language } from "../../shared/language.ts";
import { dealRulesText } from "../../shared/rules.ts";
import { isFault, NATURAL } from "../Arranging.tsx";
import { engine, offered } from "../engine.ts";
import { isSameDeal, opponentsFor } from "../preferences.ts";
import { due, misses, type Problem, progress, type Result } from "./progress.ts";

const LEAST_LOSS = 5; // points a deal that the natural split of a new drill must lose
const MOST_DEALT = 1000;
const MOST_MEASURED = 40;

/** What the engine is asked about a drill. A profile that this app lacks gives way to unknown people. */
export function situationOf({ table }: Problem, rules: Settings) {
  const against =
    table.against in offered.levels ? table.against : opponentsFor(rules, table.against);
  return { rules, against, seat: table.seat, language };
}

/** The misses that were made under these rules. */
export async function missesUnder(rules: Settings): Promise<Result[]> {
  const all = misses(progress.value.results);
  const same: string[] = [];
  for (const text of new Set(all.map(({ table }) => table.rules))) {
    const { answer } = await engine.reply("table", { rules: text });
    if (answer && isSameDeal(answer.settings, rules)) same.push(text);
  }
  return all.filter(({ table }) => same.includes(table.rules));
}

/** Null if no hand turned up, or if the search was called off. */
export async function nextProblem(
  rules: Settings,
  mayRepeat: boolean,
  isWanted: () => boolean,
): Promise<Problem | null> {
  const miss = mayRepeat && due(await missesUnder(rules), progress.value.results);
  if (miss) return { table: miss.table, cards: miss.cards, source: "again" };

  const table = {
    rules: dealRulesText(rules, offered.presets),
    against: opponentsFor(rules),
    seat: null,
  };
  const { settings } = await engine.ask("table", { rules: table.rules });
  let measured = 0;
  for (let dealt = 0; dealt < MOST_DEALT && measured < MOST_MEASURED && isWanted(); dealt++) {
    const problem: Problem = { table, cards: dealHands(rules.cards)[0], source: "new" };
    const split = (strategy: string) =>
      engine.ask("arrange", { hand: problem.cards, rules, strategy });
    const [natural, learnt] = [await split(NATURAL), await split("equilibrium")];
    // Measuring is slow, so it is kept for hands on which a strong bot makes other kinds of group.
    if (`${natural.categories}` === `${learnt.categories}`) continue;
    measured++;
    const advice = await engine.ask("score", {
      partition: natural.groups,
      ...situationOf(problem, settings),
    });
    const isClear = isFault(await engine.ask("grade", advice));
    if (isClear && advice.partitions[0].behind >= LEAST_LOSS) return problem;
  }
  return null;
}
