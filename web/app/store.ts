// What the browser keeps between visits: an entry of `localStorage` a subject, as JSON with a version.
import type { Check } from "./shapes.ts";

export type StorageProblem = "refused" | "newer" | "damaged";

export interface Format<Value> {
  version: number;
  empty: Value;
  isSound: Check;
  /** Turns an entry of an older version into one of this version. */
  migrate?: (old: never) => Value;
}

export const stores: Pick<Store<object>, "problem" | "follow">[] = [];
/** Fires `change` whenever any store does. */
export const changes = new EventTarget();

/** A text's value in the format's own version, or why it has none. */
export function parse<Value>(text: string, format: Format<Value>): Value | "newer" | "damaged" {
  try {
    const { version, ...fields } = JSON.parse(text);
    if (version > format.version) return "newer";
    const value = version === format.version ? fields : format.migrate?.(fields as never);
    return Number.isInteger(version) && format.isSound(value) ? value : "damaged";
  } catch {
    return "damaged";
  }
}

export class Store<Value extends object> {
  value: Value;
  problem: StorageProblem | null = null;
  /** The entry as it was last read or written. */
  private text: string | null = null;

  constructor(
    private readonly key: string,
    private readonly format: Format<Value>,
  ) {
    this.value = format.empty;
    this.follow();
    stores.push(this);
  }

  /** Takes up what another tab has written or removed. What cannot be read is never written over. */
  follow(): void {
    try {
      const text = localStorage.getItem(this.key);
      if (text === this.text) return;
      const found = text === null ? this.format.empty : parse(text, this.format);
      if (found === "damaged") {
        localStorage.setItem(`${this.key}-damaged`, text ?? "");
        localStorage.removeItem(this.key);
      }
      this.text = found === "damaged" ? null : text;
      this.problem = typeof found === "string" ? found : null;
      if (typeof found !== "string") this.value = found;
    } catch {
      this.problem = "refused";
    }
  }

  /** `changed` makes the new fields from the latest ones. If storing fails, they last until the page closes. */
  change(changed: (latest: Value) => Partial<Value>): void {
    this.follow();
    this.value = { ...this.value, ...changed(this.value) };
    if (this.problem !== "newer") this.write();
    changes.dispatchEvent(new Event("change"));
  }

  set(fields: Partial<Value>): void {
    this.change(() => fields);
  }

  toJSON(): object {
    return { version: this.format.version, ...this.value };
  }

  private write(): void {
    try {
      // An entry that differs here is a damaged one, for which there was no room elsewhere.
      if (localStorage.getItem(this.key) !== this.text) return;
      const text = JSON.stringify(this);
      localStorage.setItem(this.key, text);
      this.text = text;
      if (this.problem === "refused") this.problem = null;
    } catch {
      this.problem = "refused";
    }
  }
}

function followAll(): void {
  for (const store of stores) store.follow();
  changes.dispatchEvent(new Event("change"));
}

// A page that comes back from the browser's cache has missed the events of other tabs.
for (const event of ["storage", "pageshow"]) window.addEventListener(event, followAll);
