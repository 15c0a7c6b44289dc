// A deal in progress. Kernels say whose turn it is, what may be laid and who takes each trick.
import { around, range, SEATS, sum } from "./checks.ts";
import { BIG_SLOT, type Game, type Group, names, type Partition, SLOTS } from "./game.ts";
import type { Numbers, Records } from "./machine.ts";
import type { Trick } from "./types.ts";

export class Deal {
  readonly record: Records;
  readonly tricks: Trick[] = [];
  /** The groups of the trick under way. */
  table: Group[] = [];
  private readonly records: Records;
  private readonly groups: Numbers<"i4">;
  private readonly unplayed: Group[][];

  /** The partitions are those of the first seats. The others' groups are known only once laid. */
  constructor(
    private readonly game: Game,
    partitions: Partition[],
    leader: number,
  ) {
    const { machine, tables } = game;
    this.unplayed = range(SEATS).map((seat) => [...(partitions[seat]?.groups ?? [])]);
    this.records = machine.record("DEAL", 1);
    this.record = this.records.at(0);
    const packed = range(SEATS).flatMap((seat) => partitions[seat]?.packed ?? [0, 0, 0, 0]);
    this.groups = machine.array("i4", packed, 1, SEATS, SLOTS);
    machine.call(
      "start_deal",
      tables,
      this.record,
      machine.array("i4", packed, SEATS, SLOTS),
      leader,
    );
  }

  get isOver(): boolean {
    return this.tricks.length === this.game.slots.length;
  }

  get turn(): number {
    return this.game.machine.call("mover", this.record)[0];
  }

  /** The seat whose group holds the trick, or took the last one. */
  get holder(): number {
    return this.record.get("holder");
  }

  /** How many of the mover's small groups may be laid, and whether the big one may. */
  get moves(): [small: number, big: number] {
    const [small, big] = this.game.machine.call("legal_moves", this.game.tables, this.record);
    return [small, big];
  }

  get legal(): Group[] {
    const [small, big] = this.moves;
    return this.unplayed[this.turn].filter((group, at) => (group.isBig ? big : at < small));
  }

  /** Lay a group that is legal, or that of a seat whose partition is not known. */
  lay(group: Group): void {
    const { machine, tables, data } = this.game;
    const seat = this.turn;
    const known = this.unplayed[seat].findIndex((each) => each.text === group.text);
    const move = group.isBig ? BIG_SLOT : Math.max(known, 0);
    if (known < 0) this.record.field("held").data[seat * SLOTS + move] = group.packed;
    else this.unplayed[seat].splice(known, 1);
    machine.call("lay", tables, this.record, move);
    this.table.push(group);
    if (this.table.length < SEATS) return;
    const cards = this.table.flatMap((each) => each.cards);
    const points = sum(cards.map((card) => data.book.tree.card_points[card]));
    this.tricks.push({
      leader: around(seat + 1),
      groups: this.table.map(names),
      winner: this.holder,
      points,
    });
    this.table = [];
  }

  /** The scores so far, and the tricks that each seat has won by a troy. */
  result(declared: number[]): { scores: number[]; troys: number[] } {
    const { machine, tables } = this.game;
    const rows = machine.record("ROW", 1);
    const flags = range(SEATS).map((seat) => Number(declared.includes(seat)));
    machine.call(
      "record_round",
      tables,
      this.records,
      this.groups,
      machine.array("u1", flags, 1, SEATS),
      rows,
    );
    const [scores, tricks, troys] = ["scores", "tricks", "troys"].map((name) =>
      rows.at(0).list(name),
    );
    // Nobody is bust until the last trick has been taken.
    const isSettled = (seat: number) => this.isOver || tricks[seat] || flags[seat];
    return { scores: scores.map((score, seat) => (isSettled(seat) ? score : 0)), troys };
  }
}
