// One set of rules as kernels read it, and the groups and partitions that it ranks.
import { cardName, cardsText, type Notation, sorted } from "./cards.ts";
import { range } from "./checks.ts";
import type { Data, KindOfTable } from "./data.ts";
import type { Machine, Numbers, Records } from "./machine.ts";
import type { Settings } from "./types.ts";
import type { Words } from "./words.ts";

export const SLOTS = 4;
export const BIG_SLOT = 3;
const SMALL = 3;
const BIG = 4;

export interface Group {
  cards: number[];
  isBig: boolean;
  /** Its strength, bonus and points in one number, as kernels take it. */
  packed: number;
  strength: number;
  /** Its category, with a low indi told apart. */
  kind: string;
  /** The rank that names it, which is 1 for a run of A-2-3. */
  topRank: number;
  text: string;
}

export interface Partition {
  hand: number[];
  /** The small groups from the strongest down, then the big one. */
  groups: Group[];
  /** By slot. With ten cards the third is empty. */
  packed: number[];
  isValid: boolean;
  text: string;
}

export function names(group: Group): string[] {
  return group.cards.map(cardName);
}

export function category(group: Group): string {
  return group.kind.replace("low-", "");
}

export class Game {
  readonly key: string;
  readonly kind: KindOfTable;
  readonly tables: Records;
  /** The slot of each of a partition's groups. */
  readonly slots: number[];
  readonly deck: number[];

  constructor(
    readonly machine: Machine,
    readonly data: Data,
    readonly settings: Settings,
    readonly notation: Notation,
    readonly words: Words,
  ) {
    const { tables, table_settings } = data.tables.tree;
    this.key = Object.values(settings).join();
    this.kind = tables[table_settings.map((name) => settings[name]).join(" ")];
    this.tables = machine.kept(`tables ${this.key}`, () => this.newTables());
    this.slots = [...range(this.tables.get("smalls")), BIG_SLOT];
    this.deck = range(4 * settings.cards);
  }

  private newTables(): Records {
    const { machine, settings } = this;
    const tables = machine.record("TABLES").fill(this.data.tables, this.kind.tables);
    tables.set("later_wins", settings.ties === "later");
    tables.set("partnership", settings.partnership);
    tables.set("bust_penalty", settings.bust_penalty);
    const amounts = [0];
    for (const [name, mark] of Object.entries(this.data.tables.tree.bonus_marks)) {
      amounts[mark] = Number(settings[name as keyof Settings]);
    }
    const shift = machine.constant("packing.BONUS_SHIFT");
    const mask = machine.constant("packing.BONUS_MASK") << shift;
    for (const groups of [tables.field("small_group").data, tables.field("big_group").data]) {
      groups.forEach((group, at) => {
        groups[at] = (group & ~mask) | (amounts[(group & mask) >> shift] << shift);
      });
    }
    return tables;
  }

  readHand(given: unknown): number[] {
    const cards = this.notation.cards(given);
    const size = this.settings.cards;
    if (cards.length !== size) {
      const key = cards.length === 10 ? "hand-size.ten-card" : "hand-size";
      throw this.words.refusal(key, { cards: this.words.counted(cards.length), size });
    }
    return sorted(this.inDeck(cards));
  }

  readGroups(given: unknown): Group[] {
    return this.notation.groups(given).map((cards) => {
      if (cards.length === SMALL || cards.length === BIG) return this.group(this.inDeck(cards));
      throw this.words.refusal(cards.length ? "group-size" : "empty-group", this.about(cards));
    });
  }

  /** A partition that the rules allow, from its groups in any order. */
  readPartition(given: unknown): Partition {
    const partition = this.readSplit(given);
    if (!partition.isValid) throw this.faultIn(partition);
    return partition;
  }

  /** A partition of the right shape, which the rules may yet forbid. */
  readSplit(given: unknown): Partition {
    const groups = this.notation.groups(given);
    const hand = sorted(this.notation.different(groups.flat()));
    this.checkShape(groups);
    this.inDeck(hand);
    const pickOf = this.tables.field("layout.pick").data;
    const picks = Array(SLOTS).fill(pickOf[0]);
    groups.sort((one, other) => one.length - other.length);
    groups.forEach((cards, at) => {
      const mask = cards.reduce((bits, card) => bits | (1 << hand.indexOf(card)), 0);
      picks[this.slots[at]] = pickOf[mask];
    });
    return this.partition(hand, picks);
  }

  /** The partition with these picks of a sorted hand. */
  partition(hand: number[], picks: ArrayLike<number>): Partition {
    const { machine, tables } = this;
    const ordered = machine.array("u2", picks, 1, SLOTS);
    const packed = machine.empty("i4", 1, SLOTS);
    const isValid = machine.empty("u1", 1);
    machine.call("pack_each", tables, this.asHands(hand), ordered, packed, isValid);
    const maskOf = tables.field("layout.mask").data;
    const groups = this.slots.map((slot) => {
      const mask = maskOf[ordered.data[slot]];
      const cards = hand.filter((_, at) => (mask >> at) & 1);
      return this.described(cards, packed.data[slot]);
    });
    const text = groups.map((group) => group.text).join(" | ");
    return { hand, groups, packed: [...packed.data], isValid: isValid.data[0] > 0, text };
  }

  asHands(hand: number[]): Numbers<"u1"> {
    return this.machine.array("u1", hand, 1, hand.length);
  }

  /** Partitions as kernels take them: [partition, slot]. */
  asGroups(partitions: Partition[]): Numbers<"i4"> {
    const packed = partitions.flatMap((partition) => partition.packed);
    return this.machine.array("i4", packed, partitions.length, SLOTS);
  }

  mayDeclare(partition: Partition): boolean {
    if (!this.settings.all_indi) return false;
    const totals = this.machine.zeros("i8", 1);
    return (
      this.machine.call("best_all_indi", this.tables, this.asGroups([partition]), totals)[0] >= 0
    );
  }

  /** Why a partition is not valid. */
  faultIn({ groups }: Partition): Error {
    const [small, big] = groups.slice(-2);
    const [three] = big.cards
      .map((left) => this.group(big.cards.filter((card) => card !== left)))
      .reverse()
      .sort((one, other) => other.strength - one.strength);
    const kindOf = (group: Group) => this.words.say(`kind.${group.kind}`);
    return this.words.refusal("big-weakest", {
      three: three.text,
      three_kind: kindOf(three),
      small: small.text,
      small_kind: kindOf(small),
    });
  }

  private group(given: number[]): Group {
    const { machine, tables } = this;
    const cards = sorted(given);
    if (cards.length === BIG) {
      const [shape] = machine.call("big_shape", tables, ...cards);
      return this.described(cards, tables.field("big_group").data[shape]);
    }
    const strength =
      tables.field("small_strength").data[(cards[0] * 52 + cards[1]) * 52 + cards[2]];
    return this.described(cards, tables.field("small_group").data[strength]);
  }

  private described(cards: number[], packed: number): Group {
    const { machine, tables } = this;
    const isBig = cards.length === BIG;
    const strength = packed >> machine.constant("packing.STRENGTH_SHIFT");
    const name = tables.field(isBig ? "big_name" : "small_name").data[strength];
    const ranks = machine.constant("tables.RANKS_IN_NAME");
    const kind = machine.constant<string[]>("tables.CATEGORIES")[Math.floor(name / ranks)];
    return { cards, isBig, packed, strength, kind, topRank: name % ranks, text: cardsText(cards) };
  }

  private checkShape(groups: number[][]): void {
    const sizes = groups.map((cards) => cards.length);
    const small = this.slots.length - 1;
    if (sorted(sizes).join() === [...Array(small).fill(SMALL), BIG].join()) return;
    if (groups.length < 2 || sizes.every((size) => size === 1)) {
      throw this.words.refusal("no-groups", { ...this.about(groups.flat()), small });
    }
    const odd = groups.find((cards) => cards.length !== SMALL && cards.length !== BIG);
    if (odd) throw this.words.refusal("shape.group", { ...this.about(odd), small });
    throw this.words.refusal("shape", { sizes: this.words.figure(sizes.join(", ")), small });
  }

  private about(cards: number[]): { group: string; cards: string } {
    return { group: cardsText(sorted(cards)), cards: this.words.counted(cards.length) };
  }

  private inDeck(cards: number[]): number[] {
    const card = cards.find((each) => each >= this.deck.length);
    if (card !== undefined) throw this.words.refusal("not-in-deck", { card: cardName(card) });
    return cards;
  }
}
