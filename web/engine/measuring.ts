// The figures of partitions, from deals that did not choose them, as in `_advice/measuring.py`.
import { SEATS, sum } from "./checks.ts";
import { category, type Game, names, type Partition, SLOTS } from "./game.ts";
import type { Records } from "./machine.ts";
import { sidesOf } from "./rules.ts";
import { CHUNK_DEALS, Deals, inChunks, type Situation } from "./simulation.ts";
import type { Scored } from "./types.ts";
import type { Estimate } from "./words.ts";

export function distinct(partitions: Partition[]): Partition[] {
  return [...new Map(partitions.map((each) => [each.text, each])).values()];
}

/** How many standard errors make half of a 95% interval, by Student's t. */
export function errorsInInterval({ machine, data }: Game, observations: number): number {
  const series = machine.constant<number[]>("statistics.T_SERIES");
  const bySeries = sum(series.map((term, power) => term / (observations - 1) ** power));
  return data.book.tree.student_t[observations] ?? bySeries;
}

/** How far a partition is behind: in the chance to win the match if that is known. */
export function lossOf(game: Game, scored: Scored, samples: number): Estimate {
  const value = scored.match_behind ?? scored.behind;
  const isForMatch = scored.match_behind !== undefined;
  const error = (isForMatch ? scored.match_behind_stderr : scored.behind_stderr) ?? Number.NaN;
  const half = error * errorsInInterval(game, samples);
  const most = isForMatch ? 1 : widestGap(game);
  return { value, low: Math.max(value - half, -most), high: Math.min(value + half, most) };
}

/** No interval that is shown passes the gap between a side's best score and its worst. */
function widestGap({ machine, settings, data, deck, slots }: Game): number {
  const bonuses = Object.keys(data.tables.tree.bonus_marks) as "bonus_ace_troy"[];
  const points = sum(deck.map((card) => data.book.tree.card_points[card]));
  const highest = points + slots.length * Math.max(...bonuses.map((name) => settings[name]));
  const declared = settings.all_indi ? machine.constant("deal.ALL_INDI_SCORE") : 0;
  return highest - sidesOf(settings)[0].length * Math.min(-settings.bust_penalty, declared);
}

/** Deals on which partitions are measured against the best. Each attempt has other deals. */
export class FreshDeals {
  readonly objective: number;
  private readonly deals: Deals;
  private readonly measured = new Map<string, Records>();

  constructor(
    private readonly situation: Situation,
    readonly best: Partition,
    private readonly samples: number,
    attempt: number,
  ) {
    this.objective = situation.game.machine.constant(
      situation.totals ? "figures.MATCH" : "figures.POINTS",
    );
    this.deals = new Deals(situation, `report${" again".repeat(attempt)}`, samples);
    this.deals.dealUpTo(samples);
  }

  measure(partitions: Partition[]): void {
    const unmeasured = [this.best, ...partitions].filter((each) => !this.measured.has(each.text));
    if (!unmeasured.length) return;
    const played = distinct([this.best, ...unmeasured]);
    const figures = this.play(played, false);
    for (const [at, each] of played.entries()) this.measured.set(each.text, figures.at(at));
  }

  figuresOf(partition: Partition): Records {
    return this.measured.get(partition.text) as Records;
  }

  figures(partitions: Partition[]): Records {
    const records = partitions.map((each) => this.figuresOf(each));
    return this.situation.game.machine.stack("FIGURES", records);
  }

  declaring(partition: Partition): Scored {
    return this.scored(partition, this.play([this.best, partition], true).at(1));
  }

  scored(partition: Partition, figures = this.figuresOf(partition)): Scored {
    const { game, totals } = this.situation;
    const known = (error: number) => (Number.isNaN(error) ? null : error);
    const worth = figures.field("worth", "f8").data;
    const behind = figures.field("behind", "f8").data;
    const bySlot = (name: string) => game.slots.map((slot) => figures.list(name)[slot]);
    return {
      groups: partition.groups.map(names),
      categories: partition.groups.map(category),
      points: worth[0],
      stderr: known(worth[1]),
      behind: behind[0],
      behind_stderr: known(behind[1]),
      ...(totals && {
        match_chance: worth[2],
        match_chance_stderr: known(worth[3]),
        match_behind: behind[2],
        match_behind_stderr: known(behind[3]),
      }),
      win_chances: bySlot("chances"),
      group_points: bySlot("gains"),
    };
  }

  private play(partitions: Partition[], lastDeclares: boolean): Records {
    const { game } = this.situation;
    const { machine } = game;
    const own = game.asGroups(partitions);
    const sums = machine.zeros("f8", partitions.length, machine.constant("figures.SUMS"));
    inChunks(game, 0, this.samples, CHUNK_DEALS, (start, end) => {
      const { scores, gains } = this.deals.playInFull(own, start, end);
      if (lastDeclares) {
        const last = scores.rows(partitions.length - 1, partitions.length).data;
        const declared = machine.constant("deal.ALL_INDI_SCORE");
        for (let at = 0; at < last.length; at += SEATS) last[at] = declared;
      }
      machine.call("add_deals", this.deals.objectives(scores, start, end), gains, sums);
    });
    const figures = machine.record("FIGURES", partitions.length);
    partitions.forEach(({ packed, groups }, at) => {
      figures.at(at).field("groups").data.set(packed);
      const sets = new BigInt64Array(machine.buffer, figures.at(at).field("cards").address, SLOTS);
      groups.forEach(({ cards }, place) => {
        for (const card of cards) sets[game.slots[place]] |= 1n << BigInt(card);
      });
    });
    machine.call("estimate", sums, this.samples, figures);
    return figures;
  }
}
