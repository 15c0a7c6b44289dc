// The language in use: its phrases, numbers and dates. Each subject has a catalogue of its own,
// with the English and the Bengali side by side. The names of cards and groups are the engine's.
import bn from "../../hazari_ai/_views/phrases/bn.json";
import en from "../../hazari_ai/_views/phrases/en.json";

export type Language = "en" | "bn";
type Values = Record<string, string | number>;

const LOCALES = { en: "en-GB", bn: "bn-BD-u-nu-beng" };
const NAMES: Record<Language, Record<string, string>> = { en, bn };
const PLURALS = new Intl.PluralRules("en");
const formats = new Map<string, Intl.NumberFormat>();

export let language: Language = "en";

export function speak(chosen: Language): void {
  language = chosen;
}

/** A phrase marks a value as `{count}`, and an English plural as `{count|card|cards}`. */
function filled(phrase: string, values: Values): string {
  return phrase.replace(/\{(.+?)\}/g, (_, place: string) => {
    const [name, one, other] = place.split("|");
    const value = values[name];
    if (one) return PLURALS.select(Number(value)) === "one" ? one : other;
    return typeof value === "number" ? figure(value) : value;
  });
}

export function catalogue<Key extends string>(phrases: Record<Key, [string, string]>) {
  return (key: Key, values: Values = {}): string =>
    filled(phrases[key][language === "en" ? 0 : 1], values);
}

/** A phrase of the engine's catalogue, such as `kind.troy`. */
export const named = (key: string, values: Values = {}): string =>
  filled(NAMES[language][key], values);

export function figure(value: number, decimals = 0): string {
  const key = `${language} ${decimals}`;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const format = formats.get(key) ?? new Intl.NumberFormat(LOCALES[language], digits);
  formats.set(key, format);
  // Adding zero turns a rounded −0 into 0.
  return format.format(Number(value.toFixed(decimals)) + 0).replace("-", "−");
}

export const percent = (share: number, decimals = 0): string => `${figure(100 * share, decimals)}%`;

export const day = (time: string): string =>
  new Date(time).toLocaleDateString(LOCALES[language], { dateStyle: "medium" });

/** A whole number in Latin or Bengali digits. Any other text, the empty one too, gives null. */
export function wholeNumber(text: string): number | null {
  const latin = text.replace(/[০-৯]/g, (digit) => `${bn.digits.indexOf(digit)}`).trim();
  return /^(\d{1,5}|\d{1,2},\d{3})$/.test(latin) ? Number(latin.replace(",", "")) : null;
}
