// From a strategy's text to records for the kernels, as in `_strategies/resolver.py`.
import { entry, oneOf, shortText, sum } from "./checks.ts";
import type { Profile, StoredRole, StoredStyle } from "./data.ts";
import type { Game } from "./game.ts";
import { fractions, type Keys, subkeys } from "./keys.ts";
import type { Records } from "./machine.ts";
import { isLearntAlike, learntArranger, learntPlayer } from "./models.ts";
import { parseRole, parseStrategy, type RoleText } from "./strategy-text.ts";
import { fixed, quoted } from "./words.ts";

const PROFILE = /^(?:profile@file=)?(.+?)(?:@player=(.+))?$/;

/** An arranger or a player. */
export interface Role {
  name: string;
  noise: number;
  isLearnt: boolean;
  /** Its record is made on first use, since a bot's move needs only one of a mix's. */
  record(): Records;
}

export interface Style {
  name: string;
  chance: number;
  arranger: Role;
  player: Role;
}

export interface Strategy {
  name: string;
  /** The likeliest first. */
  styles: Style[];
}

export function readStrategy(game: Game, given: unknown): Strategy {
  const text = shortText("a strategy", given);
  return game.machine.kept(`strategy ${game.key} ${text}`, () => {
    return fromProfile(game, text) ?? builtIn(game, text);
  });
}

export function readPlayer(game: Game, given: unknown): Role {
  // Where the rules fix the order, a learnt player would add nothing.
  const usual = game.settings.order === "free" ? "equilibrium" : "strongest-first";
  return playerOf(game, parseRole(shortText("play", given ?? usual)));
}

/** For each key, the index of the style that it draws. */
export function draw({ styles }: Strategy, keys: Keys): Uint16Array {
  const parts = styles.map((style) => ` ${style.name} ${fixed(style.chance, 6)}`);
  const shares = fractions(subkeys(keys, `mix${parts.join("")}`));
  return Uint16Array.from(shares, (share) => {
    let drawn = 0;
    let bound = styles[0].chance;
    while (drawn < styles.length - 1 && share >= bound) bound += styles[++drawn].chance;
    return drawn;
  });
}

export function usesModel({ styles }: Strategy): boolean {
  return styles.some((style) => style.arranger.isLearnt || style.player.isLearnt);
}

/** The profile that a strategy's text names, if any. Its `.json` may be left out. */
export function profileIn(profiles: Record<string, Profile>, text: string): Profile | undefined {
  const name = PROFILE.exec(text)?.[1] ?? "";
  return entry(profiles, name) ?? entry(profiles, `${name}.json`);
}

function builtIn(game: Game, text: string): Strategy {
  const [first, second] = parseStrategy(text);
  const mix = composed(game, first);
  const whole = mix ?? single(game, first);
  if (!second) return whole;
  const player = playerOf(game, second);
  const name = `${whole.name}/${player.name}`;
  return {
    name,
    styles: whole.styles.map((style) => ({ ...style, player, ...(!mix && { name }) })),
  };
}

function single(game: Game, role: RoleText): Strategy {
  const { usual_players, levels } = game.data.book.tree;
  const name = entry(levels, role.name) ?? role.name;
  const usual = entry(usual_players, name);
  if (!usual) {
    const known = [...Object.keys(levels), ...Object.keys(usual_players), "mixed", "mix"];
    throw new Error(`no quick strategy is named ${quoted(role.name)}; ${oneOf(known)}`);
  }
  const noise = noiseOf(role);
  const arranger = arrangerOf(game, { name, noise, contents: null });
  arranger.name = name === role.name ? shownName(role, arranger.isLearnt) : role.text;
  const player = storedPlayer(game, { name: usual, noise, contents: null });
  return { name: arranger.name, styles: [{ name: arranger.name, chance: 1, arranger, player }] };
}

function composed(game: Game, role: RoleText): Strategy | undefined {
  if (role.name === "mix") {
    const parts = [...role.options].map(([part, weight]) => ({ part, weight: Number(weight) }));
    return mixture(game, role.text, parts);
  }
  if (role.name !== "mixed") return undefined;
  if (role.options.size) throw new Error("'mixed' has no options");
  const parts = Object.entries(game.data.book.tree.pool).map(([part, weights]) => {
    return { part, weight: weights[game.settings.order] };
  });
  return mixture(game, role.text, parts);
}

function mixture(game: Game, name: string, parts: { part: string; weight: number }[]): Strategy {
  if (
    !parts.every(({ weight }) => weight >= 0 && weight < 1e300) ||
    !parts.some((each) => each.weight)
  ) {
    throw new Error("a mix has weights of 0 or more, not all 0, as in mix@greedy=2@peaks=1");
  }
  const weighted = parts.flatMap(({ part, weight }) => {
    const { styles } = builtIn(game, part);
    return weight ? styles.map((style) => ({ ...style, chance: weight * style.chance })) : [];
  });
  const byName = (one: Style, other: Style) =>
    Number(one.name > other.name) - Number(one.name < other.name);
  const rounded = (style: Style) => Number(style.chance.toPrecision(10));
  weighted.sort((one, other) => rounded(other) - rounded(one) || byName(one, other));
  const total = sum(weighted.map((style) => style.chance));
  return { name, styles: weighted.map((style) => ({ ...style, chance: style.chance / total })) };
}

function fromProfile(game: Game, text: string): Strategy | undefined {
  const profile = profileIn(game.data.book.tree.profiles, text);
  if (!profile) return undefined;
  if (!isLearntAlike(game, profile.rules)) {
    throw new Error(`the profile ${quoted(text)} was made under other rules; name those rules`);
  }
  const player = PROFILE.exec(text)?.[2];
  const stored: StoredStyle[] | undefined = player
    ? entry(profile.players, player)
    : profile.styles;
  if (!stored) {
    throw new Error(
      `the profile has no player ${quoted(player)}; ${oneOf(Object.keys(profile.players))}`,
    );
  }
  const styles = stored.map((style) => {
    return {
      ...style,
      arranger: arrangerOf(game, style.arranger),
      player: storedPlayer(game, style.player),
    };
  });
  return { name: text, styles };
}

function playerOf(game: Game, role: RoleText): Role {
  const { players } = game.data.tables.tree;
  if (entry(players, role.name) === undefined) {
    throw new Error(
      `no quick player is named ${quoted(role.name)}; ${oneOf(Object.keys(players))}`,
    );
  }
  const player = storedPlayer(game, { name: role.name, noise: noiseOf(role), contents: null });
  return { ...player, name: shownName(role, player.isLearnt) };
}

function shownName(role: RoleText, isLearnt: boolean): string {
  return isLearnt || role.options.size ? role.text : role.name;
}

function noiseOf({ name, options }: RoleText): number {
  const unknown = [...options.keys()].find((option) => option !== "noise");
  if (unknown !== undefined)
    throw new Error(`'${name}' has no option ${quoted(unknown)} here, only noise`);
  const noise = Number(options.get("noise") ?? 0);
  if (!(noise >= 0 && noise <= 1)) {
    throw new Error(
      `noise is a share from 0 to 1, such as 0.1, not ${quoted(options.get("noise"))}`,
    );
  }
  return noise;
}

function arrangerOf(game: Game, role: StoredRole): Role {
  const contents = role.contents ?? game.kind.arrangers[role.name];
  const archive = role.contents ? game.data.book : game.data.tables;
  return keptRole(game, "arranger", role, !contents, () => {
    const { machine } = game;
    const record = contents
      ? machine.record("ARRANGER").fill(archive, contents)
      : learntArranger(game);
    machine.call("set_ceilings", record);
    return record;
  });
}

function storedPlayer(game: Game, role: StoredRole): Role {
  const { book, tables } = game.data;
  const contents = role.contents ?? tables.tree.players[role.name];
  const archive = role.contents ? book : tables;
  return keptRole(game, "player", role, !contents, () => {
    return contents ? game.machine.record("PLAYER").fill(archive, contents) : learntPlayer(game);
  });
}

function keptRole(
  game: Game,
  kind: string,
  role: StoredRole,
  isLearnt: boolean,
  make: () => Records,
): Role {
  const key = `${kind} ${game.key} ${JSON.stringify(role)}`;
  const withNoise = () => {
    const record = make();
    record.set("noise", role.noise);
    return record;
  };
  const { machine } = game;
  return {
    name: role.name,
    noise: role.noise,
    isLearnt,
    record: () => machine.kept(key, withNoise),
  };
}
