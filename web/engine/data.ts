// The shape of what `hazari_ai/_export/` writes for the engine.
import type { Archive, Stored } from "./archive.ts";
import type { Language, Settings } from "./types.ts";

/** A kernel's type of argument: a name such as `int64` or `u2[][]`, or a list for a tuple. */
export type Kind = string | Kind[];
export type Field = [offset: number, element: string, shape: number[]];

export interface Kernels {
  code: Stored;
  signatures: Record<string, { takes: Kind[]; gives: Kind }>;
  records: Record<string, { size: number; fields: Record<string, Field> }>;
  constants: Record<string, unknown>;
}

/** A record's fields by name. Those that are left out are zero. */
export type Contents = Record<string, Stored>;

export interface Model {
  name: string;
  rules: Settings;
  is_quick: boolean;
  arranger: Contents;
  player: Contents;
}

/** What depends on the ranking of groups, on the order of laying and on the deck. */
export interface KindOfTable {
  tables: Contents;
  every_partition: { shape: number[]; data: Stored }[];
  rankings: [small: Stored, big: Stored];
  catalogues: Contents;
  arrangers: Record<string, Contents | null>;
  like_strengths: Record<string, [small: Stored, big: Stored]>;
}

export interface Tables {
  tables: Record<string, KindOfTable>;
  table_settings: (keyof Settings)[];
  bonus_marks: Record<string, number>;
  models: Model[];
  players: Record<string, Contents | null>;
}

export interface StoredRole {
  name: string;
  noise: number;
  contents: Contents | null;
}

export interface StoredStyle {
  name: string;
  chance: number;
  arranger: StoredRole;
  player: StoredRole;
}

export interface Profile {
  rules: Settings;
  styles: StoredStyle[];
  players: Record<string, StoredStyle[]>;
}

export interface RuleBook {
  settings: Record<string, (string | number | boolean)[] | { low: number; high: number }>;
  presets: Record<string, Settings>;
  variants: Record<string, Partial<Settings>>;
  card_points: number[];
  spellings: Record<string, string>;
  symbols: Record<string, string>;
  phrases: Record<Language, Record<string, string>>;
  faults: Record<string, number>;
  student_t: number[];
  constants: Record<string, unknown>;
  usual_players: Record<string, string>;
  levels: Record<string, string>;
  pool: Record<string, Record<Settings["order"], number>>;
  version: string;
  rules: Settings | null;
  trained: Model[];
  profiles: Record<string, Profile>;
}

export interface Data {
  tables: Archive<Tables>;
  book: Archive<RuleBook>;
}
