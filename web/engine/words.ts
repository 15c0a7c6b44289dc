// The catalogue of phrases that Python uses too, and figures as text.

type Values = Record<string, string | number>;

export class Words {
  constructor(private readonly phrases: Record<string, string>) {}

  say(key: string, values: Values = {}): string {
    return this.phrases[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  }

  knows(key: string): boolean {
    return key in this.phrases;
  }

  /** A figure in the language's own digits. Cards keep the digits that are printed on them. */
  figure(text: string | number): string {
    const digits = this.say("digits");
    return String(text)
      .replace(/\d/g, (digit) => digits[Number(digit)])
      .replace(" to ", this.say("to"));
  }

  counted(cards: number): string {
    return this.say(cards === 1 ? "part.cards.one" : "part.cards", { count: this.figure(cards) });
  }

  listed(parts: string[]): string {
    if (parts.length < 2) return parts.join("");
    return this.say("and", { first: parts.slice(0, -1).join(", "), last: parts[parts.length - 1] });
  }

  /** The error for wrong cards. Numbers among the values get the language's digits. */
  refusal(key: string, values: Values = {}): Error {
    const shown = Object.entries(values).map(([name, value]) => {
      return [name, typeof value === "number" ? this.figure(value) : value];
    });
    return new Error(this.say(`refusal.${key}`, Object.fromEntries(shown)));
  }
}

/** A user's value as it goes into a message. */
export function quoted(value: unknown): string {
  const text = typeof value === "string" ? value : describe(value);
  const short = text.length > 60 ? `${text.slice(0, 60)}...` : text;
  return typeof value === "string" ? `'${short}'` : short;
}

function describe(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? `a list of ${value.length}` : "an object";
}

/** As `toFixed`, but an exact half goes to the even digit, as it does in Python. */
export function fixed(value: number, digits: number): string {
  const exact = value.toFixed(digits + 30);
  const isHalfAboveEven = /[02468]\.?50{29}$/.test(exact);
  const text = isHalfAboveEven ? exact.slice(0, -30).replace(/\.$/, "") : value.toFixed(digits);
  return text.replace(/^-(?=[0.]*$)/, "");
}

/** A figure with its 95% interval, whose ends are NaN if it rests on one deal. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** A lopsided interval is spelt out, since 100 ± 15% would mislead. */
export function withInterval({ value, low, high }: Estimate, unit = ""): string {
  const figure = fixed(value, 1);
  if (Number.isNaN(high - low)) return `${figure} ± ?${unit}`;
  const shorter = Math.min(value - low, high - value);
  const longer = Math.max(value - low, high - value);
  const arm = fixed(longer, 1);
  let isEven = longer - shorter <= 1e-9 * longer || fixed(shorter, 1) === arm;
  if (unit === "%") {
    const [start, end] = [-1, 1].map((sign) => +fixed(+figure + sign * +arm, 1));
    const passesLimit = [-100, 0, 100].some(
      (limit) => (start < limit && limit <= low) || (high <= limit && limit < end),
    );
    isEven = longer <= 1.5 * shorter + 0.1 && !passesLimit;
  }
  if (isEven) return `${figure} ± ${arm}${unit}`;
  return `${figure}${unit} (${fixed(low, 1)} to ${fixed(high, 1)})`;
}
