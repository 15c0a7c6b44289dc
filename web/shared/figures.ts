// A split's figures in words: in points, or in the chance to win the match where totals were given.

import type { Scored } from "../engine/types.ts";
import { catalogue, figure, percent } from "./language.ts";

const Z = 1.96; // standard errors to each side of a 95% interval

const say = catalogue({
  points: ["{amount} points", "{amount} পয়েন্ট"],
  chance: ["{amount} to win", "জয়ের সম্ভাবনা {amount}"],
  lessPoints: ["Loses {amount} points a deal", "প্রতি দানে {amount} পয়েন্ট ক্ষতি"],
  lessChance: ["Loses {amount} of the chance to win", "জয়ের সম্ভাবনা {amount} কম"],
  equal: ["As good as the best, within {amount}", "সেরাটির সমান, তফাত বড়জোর {amount}"],
});

type Measure = [value: number, stderr: number];

function measures(scored: Scored) {
  const { match_chance, match_chance_stderr, match_behind, match_behind_stderr } = scored;
  const isMatch = typeof match_chance === "number";
  const worth = isMatch ? [match_chance, match_chance_stderr] : [scored.points, scored.stderr];
  const loss = isMatch
    ? [match_behind, match_behind_stderr]
    : [scored.behind, scored.behind_stderr];
  return {
    isMatch,
    worth: worth as Measure,
    loss: loss as Measure,
    show: isMatch ? percent : figure,
  };
}

/** What a split is worth: rounded, or exactly and with its interval. */
export function worthText(scored: Scored, isExact = false): string {
  const { isMatch, worth, show } = measures(scored);
  const amount = isExact ? `${show(worth[0], 1)} ± ${show(Z * worth[1], 1)}` : show(worth[0]);
  return say(isMatch ? "chance" : "points", { amount });
}

/** How a split stands beside the best. */
export function lossText(scored: Scored, isExact = false): string {
  const { isMatch, loss, show } = measures(scored);
  const [behind, margin] = [loss[0], Z * loss[1]];
  if (behind <= margin) return say("equal", { amount: show(Math.abs(behind) + margin, 1) });
  const amount = show(behind, 1) + (isExact ? ` ± ${show(margin, 1)}` : "");
  return say(isMatch ? "lessChance" : "lessPoints", { amount });
}

/** The engine's reason without its interval, which is shown among the figures. */
export const plainReason = (text: string): string => text.replace(/ ± [^\s%]+/g, "");
