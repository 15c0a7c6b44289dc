// A set of rules as a preset and its house rules: in words, and as the text that the engine reads.

import type { Settings } from "../engine/types.ts";
import { catalogue } from "./language.ts";

export type Presets = Record<string, Settings>;

const MATCH_SETTINGS = ["target", "tie_break", "dealer_moves"];

const say = catalogue({
  traditional: ["Traditional", "প্রচলিত"],
  "free-order": ["Any order", "যেকোনো ক্রমে"],
  house: ["{preset}, {count} house {count|rule|rules}", "{preset}, {count}টি ঘরোয়া নিয়ম"],
});

export const presetOf = (rules: Settings) =>
  rules.order === "descending" ? "traditional" : "free-order";

/** The settings that differ from the preset's. */
export function houseRules(rules: Settings, presets: Presets): [string, unknown][] {
  const usual = Object.entries(presets[presetOf(rules)]);
  return usual.flatMap(([name, value]) => {
    const own = rules[name as keyof Settings];
    return own === value ? [] : [[name, own] as [string, unknown]];
  });
}

export function rulesName(rules: Settings, presets: Presets): string {
  const [preset, count] = [say(presetOf(rules)), houseRules(rules, presets).length];
  return count ? say("house", { preset, count }) : preset;
}

/** The settings that bear on a single deal, as in `traditional,ties=earlier`. */
export function dealRulesText(rules: Settings, presets: Presets): string {
  const changes = houseRules(rules, presets).filter(([name]) => !MATCH_SETTINGS.includes(name));
  return [presetOf(rules), ...changes.map((change) => change.join("="))].join(",");
}
