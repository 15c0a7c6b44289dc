// The language, the theme and how the player's table plays.
import type { Settings } from "../engine/types.ts";
import type { Language } from "../shared/language.ts";
import { BUILT_IN } from "../shared/opponents.tsx";
import { dealRulesText } from "../shared/rules.ts";
import { engine, offered } from "./engine.ts";
import { isRules, isText, objectOf, oneOf, orNull } from "./shapes.ts";
import { Store } from "./store.ts";

export type Theme = "light" | "dark" | null;

interface Preferences {
  /** Null follows the device, as it does for the theme. */
  language: Language | null;
  theme: Theme;
  /** Null until the player has said. Version 1 held names, which `settleRules` looks up. */
  rules: Settings | string | null;
  against: string;
}

/** How version 1 held rules, here and in the drills. */
export interface NamedRules {
  rules: string;
  variants: string[];
}

export const namedRulesText = ({ rules, variants }: NamedRules): string =>
  [rules, ...variants].join(",");

type Version1 = Partial<Preferences> & { table?: NamedRules & { against: string } };

export const preferences = new Store<Preferences>("hazari-preferences", {
  version: 2,
  empty: { language: null, theme: null, rules: null, against: "mixed" },
  isSound: objectOf({
    language: oneOf("en", "bn", null),
    theme: oneOf("light", "dark", null),
    rules: orNull((rules) => isText(rules) || isRules(rules)),
    against: isText,
  }),
  migrate: ({ language = null, theme = null, table }: Version1) => ({
    language,
    theme,
    rules: table ? namedRulesText(table) : null,
    against: table?.against ?? "mixed",
  }),
});

export async function settleRules(): Promise<void> {
  const { rules } = preferences.value;
  if (typeof rules !== "string") return;
  const { answer } = await engine.reply("table", { rules });
  preferences.set({ rules: answer?.settings ?? null });
}

export function tableRules(): Settings | null {
  const { rules } = preferences.value;
  return typeof rules === "string" ? null : rules;
}

export const chosenLanguage = (): Language =>
  preferences.value.language ?? (navigator.language.startsWith("bn") ? "bn" : "en");

export const isSameRules = (one: Settings, other: Settings): boolean =>
  Object.entries(one).every(([name, value]) => other[name as keyof Settings] === value);

/** Whether two sets of rules differ only in how a match runs. */
export const isSameDeal = (one: Settings, other: Settings): boolean =>
  dealRulesText(one, offered.presets) === dealRulesText(other, offered.presets);

/** A profile holds only under the rules that it was made for. */
export const profilesFor = (rules: Settings): string[] =>
  Object.keys(offered.profiles).filter((name) => isSameDeal(offered.profiles[name].rules, rules));

/** These opponents if they are on offer, and else people whom we do not know. */
export const opponentsFor = (rules: Settings, name = preferences.value.against): string =>
  [...BUILT_IN, ...profilesFor(rules)].includes(name) ? name : "mixed";
