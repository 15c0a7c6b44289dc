// The text of a quick strategy, `ARRANGER@option=value/PLAYER@option=value`.
import { quoted } from "./words.ts";

export interface RoleText {
  text: string;
  name: string;
  /** For a mix, the keys are its parts and the values their weights. */
  options: Map<string, string>;
}

export function parseStrategy(text: string): [arranger: RoleText, player?: RoleText] {
  const [arranger, player, ...more] = splitOutsideBrackets(text.trim(), "/");
  if (more.length) {
    throw new Error(`${quoted(text)} has a '/' too many; a strategy is ARRANGER/PLAYER`);
  }
  return player === undefined ? [parseRole(arranger)] : [parseRole(arranger), parseRole(player)];
}

export function parseRole(given: string): RoleText {
  const text = given.trim();
  const [name, ...options] = splitOutsideBrackets(text, "@");
  if (!/^[\w-]+$/.test(name)) {
    throw new Error(`cannot read the strategy ${quoted(text)}; expected a name such as medium`);
  }
  const pairs = options.map((option): [string, string] => {
    const [key, value, ...more] = splitOutsideBrackets(option, "=");
    if (!value || more.length) {
      throw new Error(`cannot read the options of ${quoted(text)}; expected @name=value`);
    }
    return [key.replace(/^\((.*)\)$/, "$1"), value];
  });
  return { text, name: name.toLowerCase(), options: new Map(pairs) };
}

function splitOutsideBrackets(text: string, divider: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "(") depth++;
    if (character === ")") depth--;
    if (character === divider && !depth) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}
