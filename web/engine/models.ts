// The learnt model for some rules, chosen and carried over as in `_strategies/learnt.py`.
import type { Archive } from "./archive.ts";
import { sum } from "./checks.ts";
import type { Model } from "./data.ts";
import type { Game } from "./game.ts";
import type { Numbers, Records } from "./machine.ts";
import type { Settings } from "./types.ts";

export interface ChosenModel {
  model: Model;
  archive: Archive<unknown>;
  /** Whether it was trained for other rules. */
  isCarriedOver: boolean;
}

/** Whether two sets of rules differ only in settings that cannot change what is learnt. */
export function isLearntAlike(game: Game, other: Settings): boolean {
  const ignored = [...game.machine.constant<string[]>("learnt.NOT_LEARNT")];
  if (other.big_group !== "extended") ignored.push("big_pair");
  return Object.entries(game.settings).every(([name, value]) => {
    return ignored.includes(name) || other[name as keyof Settings] === value;
  });
}

/** A model that was trained at export for these rules, or else the nearest shipped one. */
export function modelFor(game: Game): ChosenModel {
  const { machine, data, settings } = game;
  return machine.kept(`model ${game.key}`, () => {
    const trained = data.book.tree.trained.find((each) => isLearntAlike(game, each.rules));
    if (trained) return { model: trained, archive: data.book, isCarriedOver: false };
    const amounts = machine.constant<"bust_penalty"[]>("learnt.AMOUNTS");
    const gap = ({ rules }: Model) =>
      sum(amounts.map((name) => Math.abs(rules[name] - settings[name])));
    const sidesDiffer = ({ rules }: Model) => Number(rules.partnership !== settings.partnership);
    const [model] = data.tables.tree.models
      .filter((each) => each.name in game.kind.like_strengths)
      .sort((one, other) => sidesDiffer(one) - sidesDiffer(other) || gap(one) - gap(other));
    return { model, archive: data.tables, isCarriedOver: !isLearntAlike(game, model.rules) };
  });
}

export function learntArranger(game: Game): Records {
  const { model, archive } = modelFor(game);
  const arranger = game.machine.record("ARRANGER").fill(archive, model.arranger);
  arranger.fill(game.data.tables, game.kind.catalogues, "catalogues.");
  carryOver(game, arranger, ["small_value"], ["big_value", "big_unit_value"]);
  return arranger;
}

export function learntPlayer(game: Game): Records {
  const { model, archive } = modelFor(game);
  const player = game.machine.record("PLAYER").fill(archive, model.player);
  carryOver(game, player, [], []);
  return player;
}

/** Give each strength the figures of the model's strength that beats as many random groups. */
function carryOver(game: Game, record: Records, smallFields: string[], bigFields: string[]): void {
  const { model, isCarriedOver } = modelFor(game);
  if (!isCarriedOver) return;
  const likes = game.kind.like_strengths[model.name];
  const [small, big] = likes.map((stored) => game.data.tables.numbers(stored));
  for (const name of ["quantiles.small", ...smallFields]) renumber(record.field(name), small);
  for (const name of ["quantiles.big", ...bigFields]) renumber(record.field(name), big);
}

function renumber({ data }: Numbers<"i4">, like: ArrayLike<number>): void {
  const known = data.slice();
  for (let at = 0; at < data.length; at++) {
    const strength = at % like.length;
    data[at] = known[at - strength + like[strength]];
  }
}
