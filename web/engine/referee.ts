// Tricks, deals and matches of which every card is known.
import { cardName, repeatedIn } from "./cards.ts";
import { around, checkFields, list, SEATS, sum, whole } from "./checks.ts";
import { Deal } from "./deal.ts";
import { category, type Game, names } from "./game.ts";
import { comparisonText } from "./reasons.ts";
import { sidesOf } from "./rules.ts";
import type {
  CompareRequest,
  Comparison,
  MatchRequest,
  Refereed,
  RefereeRequest,
  Standing,
} from "./types.ts";

const MOST_DEALS = 1000;
const MOST_SCORE = 30_000;
export const DEAL_FIELDS = ["partitions", "leader", "laid", "declare"];

export function compare(game: Game, request: CompareRequest): Comparison {
  const groups = game.readGroups(request.groups);
  if (groups.length < 2 || groups.length > SEATS) {
    throw game.words.refusal("compare.count", { count: groups.length });
  }
  if (groups.some((group) => group.isBig !== groups[0].isBig))
    throw game.words.refusal("compare.sizes");
  const deal = new Deal(game, [], 0);
  for (const group of groups) deal.lay(group);
  const winner = deal.holder;
  return {
    rules: game.settings,
    groups: groups.map(names),
    categories: groups.map(category),
    winner,
    reason: comparisonText(
      game,
      groups[winner],
      groups.filter((_, at) => at !== winner),
    ),
  };
}

export function referee(game: Game, request: RefereeRequest): Refereed {
  const { deal, scores } = replay(game, request);
  const turn = deal.isOver ? null : deal.turn;
  return { tricks: deal.tricks, scores, turn, legal: deal.legal.map(names) };
}

function replay(game: Game, request: RefereeRequest) {
  const { words } = game;
  const leader = whole("leader", request.leader ?? 0, 0, SEATS - 1);
  if (!Array.isArray(request.partitions) || request.partitions.length !== SEATS) {
    throw words.refusal("four-partitions");
  }
  const partitions = Array.from(request.partitions, (each) => game.readPartition(each));
  const card = repeatedIn(partitions.flatMap((partition) => partition.hand));
  if (card !== undefined) throw words.refusal("dealt-twice", { card: cardName(card) });
  const declared = list("declare", request.declare ?? [], SEATS).map((seat) => {
    return whole("a seat that declares", seat, 0, SEATS - 1);
  });
  if (
    repeatedIn(declared) !== undefined ||
    declared.some((seat) => !game.mayDeclare(partitions[seat]))
  ) {
    throw words.refusal("cannot-declare");
  }
  const deal = new Deal(game, partitions, leader);
  for (const group of game.readGroups(request.laid ?? [])) {
    if (deal.isOver) throw new Error(`${group.text} cannot be laid, as the deal is over`);
    const legal = deal.legal.map((each) => each.text);
    if (!legal.includes(group.text)) {
      const either = legal.reduceRight((last, first) => words.say("part.or", { first, last }));
      throw words.refusal("illegal", { group: group.text, legal: either });
    }
    deal.lay(group);
  }
  return { deal, ...deal.result(declared) };
}

export function standing(game: Game, request: MatchRequest): Standing {
  const { machine, settings } = game;
  const firstDealer = whole("first_dealer", request.first_dealer ?? SEATS - 1, 0, SEATS - 1);
  const sides = sidesOf(settings);
  const byTroys = settings.tie_break === "troys-then-deal";
  const match = machine.record("MATCH_SCORE", 1, 1);
  const rows = machine.record("ROW", 1);
  const row = rows.at(0);
  const totals = [0, 0, 0, 0];
  let deals = 0;
  for (const given of list("deals", request.deals, MOST_DEALS)) {
    const { scores, troys } = machine.briefly(() => resultOf(game, given));
    if (row.get("is_last")) continue;
    row.field("scores").data.set(scores);
    row.field("troys").data.set(troys);
    machine.call("add_to_matches", sides.length, settings.target, byTroys, match, rows);
    if (!row.get("is_tie_break")) for (const seat of totals.keys()) totals[seat] += scores[seat];
    deals++;
  }
  const dealer = around(firstDealer + (settings.dealer_moves === "with-play" ? deals : -deals));
  return {
    totals,
    sides,
    side_totals: sides.map((side) => sum(side.map((seat) => totals[seat]))),
    contenders: [...sides.keys()].filter((side) => (match.at(0).get("contenders") >> side) & 1),
    winner: row.get("is_last") ? row.get("winner") : null,
    deals,
    dealer,
    leader: around(dealer + 1),
  };
}

function resultOf(game: Game, given: unknown): { scores: number[]; troys: number[] } {
  checkFields(given, ["scores", "troys", ...DEAL_FIELDS]);
  const { scores, troys } = given as { scores?: unknown; troys?: unknown };
  if (scores !== undefined) {
    return {
      scores: bySeat("scores", scores, -MOST_SCORE, MOST_SCORE),
      troys: bySeat("troys", troys ?? [0, 0, 0, 0], 0, game.slots.length),
    };
  }
  const played = replay(game, given as RefereeRequest);
  if (!played.deal.isOver) throw new Error("a deal of a match must be laid to its end");
  return played;
}

function bySeat(name: string, given: unknown, low: number, high: number): number[] {
  const numbers = list(name, given, SEATS);
  if (numbers.length < SEATS) throw new Error(`${name} needs a number for each of the four seats`);
  return numbers.map((number) => whole(`each of the ${name}`, number, low, high));
}
