// Screening a hand's candidates and driving their race, as in `_advice/choosing.py`.
import { range, sum } from "./checks.ts";
import { BIG_SLOT, type Game, type Partition, SLOTS } from "./game.ts";
import type { Numbers } from "./machine.ts";
import { CHUNK_DEALS, Deals, inChunks, type Situation } from "./simulation.ts";

/** The partitions of a hand that play differently from each other. */
export class Candidates {
  /** How many valid partitions the hand has. */
  readonly valid: number;
  readonly groups: Numbers<"i4">;
  private readonly examples: Numbers<"u2">;

  constructor(
    private readonly game: Game,
    private readonly hand: number[],
  ) {
    const { machine, tables, kind, data } = game;
    const rows = 1 << machine.constant("candidates.ROW_BITS");
    this.examples = machine.empty("u2", rows, SLOTS);
    const groups = machine.empty("i4", rows, SLOTS);
    const [valid, distinct] = machine.briefly(() => {
      const every = kind.every_partition.map(({ shape, data: stored }, at) => {
        const array = machine.empty(at ? "u1" : "u2", ...shape);
        array.bytes.set(data.tables.bytes(stored));
        return array;
      });
      const scratch = [machine.record("RANKED_HAND"), machine.zeros("i8", rows)];
      const out = [this.examples, groups, machine.empty("u2", 0, SLOTS), machine.empty("i4", 0)];
      return machine.call(
        "list_candidates",
        tables,
        machine.array("u1", hand),
        every,
        ...scratch,
        out,
      );
    });
    this.valid = valid;
    this.groups = groups.rows(0, distinct);
  }

  numberOf({ packed }: Partition): number {
    const groups = this.groups.data;
    let row = 0;
    while (row < groups.length && packed.some((group, slot) => groups[row + slot] !== group))
      row += SLOTS;
    return row / SLOTS;
  }

  partition(number: number): Partition {
    return this.game.partition(this.hand, this.examples.rows(number, number + 1).data);
  }
}

export interface Chosen {
  /** The best candidate of each idea, from the best idea down. */
  ranked: number[];
  /** The best candidate with which All-Indi could be declared, or -1. */
  toDeclare: number;
}

/** Race on at most this many deals. Partitions to `include` enter whatever their screening. */
export function choose(
  situation: Situation,
  candidates: Candidates,
  most: number,
  include: Partition[],
  wanted: number,
): Chosen {
  const { machine, tables, settings } = situation.game;
  const share = Math.floor(most / machine.constant("choosing.SCREENING_SHARE"));
  const screened = Math.min(most, Math.max(machine.constant("choosing.SCREENING_DEALS"), share));
  const deals = new Deals(situation, "choose", most);
  deals.dealUpTo(screened);
  const totals = screen(situation, candidates, deals, screened);

  const count = candidates.groups.length;
  const late = sum(machine.constant<number[]>("race.LATE_ENTRANTS"));
  const room = include.length + machine.constant("race.ENTRANTS") + 2 * wanted + late;
  const state = machine.record("RACE_STATE");
  state.set("wanted", wanted);
  state.set("most_deals", most);
  const contenders = machine.record("CONTENDER", room);
  const asked = machine.empty("i8", room);
  const utilities = machine.empty("f4", room, most);
  const scratch = [machine.empty("i8", count), machine.empty("i8", count)];
  const cells = machine.empty("i4", 1 << (32 - Math.clz32(count)));
  const race = [state, candidates.groups, totals, contenders, asked, utilities, ...scratch, cells];

  const included = machine.array(
    "i8",
    include.map((each) => candidates.numberOf(each)),
  );
  machine.call("start", tables, race, deals.groups.rows(0, screened), included);
  while (state.get("asked")) {
    const places = Array.from(asked.rows(0, state.get("asked")).data, Number);
    const own = machine.empty("i4", places.length, SLOTS);
    places.forEach((place, row) => {
      const candidate = contenders.at(place).get("candidate");
      own.data.set(candidates.groups.rows(candidate, candidate + 1).data, row * SLOTS);
    });
    deals.dealUpTo(state.get("end_deal"));
    inChunks(
      situation.game,
      state.get("first_deal"),
      state.get("end_deal"),
      CHUNK_DEALS,
      (start, end) => {
        const values = utilitiesOn(situation, deals, own, start, end);
        places.forEach((place, row) => {
          const size = end - start;
          utilities.data.set(values.subarray(row * size, (row + 1) * size), place * most + start);
        });
      },
    );
    machine.call("tell", tables, race);
  }
  const [ideas] = machine.call("finish", race);
  const [toDeclare] = settings.all_indi
    ? machine.call("best_all_indi", tables, candidates.groups, totals)
    : [-1];
  return { ranked: Array.from(asked.rows(0, ideas).data, Number), toDeclare };
}

/** [partition, deal]: points, or with totals the chance to win the match. */
function utilitiesOn(
  situation: Situation,
  deals: Deals,
  own: Numbers<"i4">,
  start: number,
  end: number,
) {
  const objectives = deals.objectives(deals.playForScores(own, start, end), start, end);
  const points = objectives.rows(0, 1).data;
  if (!situation.totals) return points;
  const worth = situation.game.machine.constant("simulation.CHANCE_FOR_A_POINT");
  return objectives.rows(1, 2).data.map((chance, at) => chance + points[at] * worth);
}

/** Every candidate's total over the first deals, by the quick scorer. */
function screen(
  situation: Situation,
  candidates: Candidates,
  deals: Deals,
  screened: number,
): Numbers<"i8"> {
  const { game, thriftySeats } = situation;
  const { machine, tables } = game;
  const count = candidates.groups.length;
  const hand = machine.record("HAND_LEVELS");
  const [order, byMiddle] = range(2).map(() => machine.empty("u4", count));
  const own = [
    hand,
    order,
    machine.empty("i4", count, SLOTS),
    machine.empty("u2", count, BIG_SLOT),
    byMiddle,
  ];
  machine.call("fill_index", tables, candidates.groups, own);
  const levels = hand.get("count");
  const totals = machine.zeros("i8", count);
  inChunks(game, 0, screened, machine.constant("simulation.BATCH_DEALS"), (start, end) => {
    const boxes = (end - start) * machine.constant("screening.BOXES");
    const ranges = machine.zeros("i4", levels, end - start, 2);
    const changes = [machine.empty("u4", boxes), machine.empty("i8", boxes), ranges];
    const bigChanges = machine.zeros("i8", count + 1);
    const dealt = [deals.groups.rows(start, end), deals.leaders.rows(start, end)];
    machine.call(
      "play_boxes",
      tables,
      thriftySeats,
      own,
      ...dealt,
      machine.record("BANDING"),
      changes,
      bigChanges,
    );
    const batch = machine.empty("i8", count);
    machine.call(
      "add_up_changes",
      own,
      changes,
      bigChanges,
      machine.zeros("i8", 2, levels * levels),
      batch,
    );
    const [sums, parts] = [totals.data, batch.data];
    for (let at = 0; at < count; at++) sums[at] += parts[at];
  });
  return totals;
}
