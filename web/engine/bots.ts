// A strategy that is asked one question at a time, as in `_strategies/bot.py`.
import { cardName } from "./cards.ts";
import { around, list, readPlace, readSeed, SEATS, whole } from "./checks.ts";
import { Deal } from "./deal.ts";
import { category, type Game, type Group, names, type Partition } from "./game.ts";
import { checksum, subkeys } from "./keys.ts";
import { modelFor } from "./models.ts";
import { readTotals } from "./rules.ts";
import { arrangeHands } from "./simulation.ts";
import { draw, readStrategy, usesModel } from "./strategies.ts";
import type { Arranged, ArrangeRequest, Laid, LayRequest } from "./types.ts";

/** A bot's chance comes from the seed and the hand, so a mix arranges and lays in one style. */
function botFor(game: Game, request: ArrangeRequest | LayRequest, hand: number[]) {
  readTotals(request.totals, game.settings); // They are checked, though no quick strategy uses them.
  const name = request.strategy ?? "equilibrium";
  const strategy = readStrategy(game, name);
  const keys = game.machine.array("i8", [
    BigInt(readSeed(request.seed)) ^ (BigInt(checksum(hand)) << 31n),
  ]);
  const style = strategy.styles[strategy.styles.length > 1 ? draw(strategy, keys)[0] : 0];
  return { name, style, keys, isCarriedOver: usesModel(strategy) && modelFor(game).isCarriedOver };
}

export function arrange(game: Game, request: ArrangeRequest): Arranged {
  const hand = game.readHand(request.hand);
  const places = game.machine.array("i8", [(readPlace(request.seat) ?? 1) - 1]);
  const { name, style, keys, isCarriedOver } = botFor(game, request, hand);
  const { picks } = arrangeHands(
    game,
    style.arranger,
    game.asHands(hand),
    places,
    subkeys(keys, "arrange"),
  );
  const { groups, text } = game.partition(hand, picks.data);
  return {
    hand: hand.map(cardName),
    strategy: name,
    groups: groups.map(names),
    partition: text,
    categories: groups.map(category),
    declares: false, // Only the strategies that simulate ever declare All-Indi.
    carried_over: isCarriedOver,
  };
}

export function lay(game: Game, request: LayRequest): Laid {
  const { machine, tables } = game;
  const own = game.readPartition(request.partition);
  const { style, keys, isCarriedOver } = botFor(game, request, own.hand);
  const deal = positionOf(game, own, request);
  const inputs = machine.empty("i4", machine.constant("players.PLAYER_INPUTS"));
  const [key] = subkeys(keys, "play").data;
  const [move] = machine.call(
    "choose_move",
    tables,
    style.player.record(),
    deal.record,
    key,
    inputs,
  );
  const { legal } = deal;
  return { group: names(legal[Math.min(move, legal.length - 1)]), carried_over: isCarriedOver };
}

/** The deal as the partition's player sees it from seat 0, whose turn it must be. */
function positionOf(game: Game, own: Partition, request: LayRequest): Deal {
  const { words } = game;
  const laid = game.readGroups(request.laid ?? []);
  const isOwn = (group: Group) => own.groups.some((each) => each.text === group.text);
  const ownTurn = laid.slice(0, SEATS).findIndex(isOwn);
  const given = readPlace(request.seat);
  if (!given && ownTurn < 0 && laid.length >= SEATS) throw words.refusal("none-yours");
  const leader = around(1 - (given ?? 1 + (ownTurn < 0 ? laid.length : ownTurn)));
  const declared = list("declared", request.declared ?? [], game.settings.all_indi ? SEATS : 0).map(
    (place) => {
      return around(leader + whole("a place that declared", place, 1, SEATS) - 1);
    },
  );
  if (declared.includes(0) && !game.mayDeclare(own)) throw words.refusal("not-all-indi");

  const deal = new Deal(game, [own], leader);
  const seen = new Set(own.hand);
  const lastLaid: Group[] = [];
  for (const [at, group] of laid.entries()) {
    const card = isOwn(group) ? undefined : group.cards.find((each) => seen.has(each));
    if (card !== undefined)
      throw words.refusal("seen", { card: cardName(card), group: group.text });
    const before = lastLaid[deal.turn];
    const fault = faultIn(game, deal, group, isOwn(group), declared, before);
    if (fault) {
      throw words.refusal(`laid.${fault}`, {
        number: at + 1,
        group: group.text,
        before: before?.text,
      });
    }
    for (const each of group.cards) seen.add(each);
    lastLaid[deal.turn] = group;
    deal.lay(group);
  }
  if (laid.filter(isOwn).length === own.groups.length) throw words.refusal("all-laid");
  if (deal.turn) throw words.refusal("not-your-turn", { count: SEATS - deal.turn });
  return deal;
}

/** Why a group cannot be the next one laid, if it cannot. `before` is its player's last group. */
function faultIn(
  game: Game,
  deal: Deal,
  group: Group,
  isOwn: boolean,
  declared: number[],
  before?: Group,
): string {
  const { turn, table, moves } = deal;
  const isDescending = game.settings.order === "descending";
  if (deal.isOver) return "extra";
  if (isOwn !== (turn === 0)) return isOwn ? "theirs" : "yours";
  if (table.length && group.isBig !== table[0].isBig) return "size";
  if (!moves[Number(group.isBig)]) return isDescending && group.isBig ? "early" : "extra";
  if (isOwn && !deal.legal.some((each) => each.text === group.text)) return "early";
  if (declared.includes(turn) && category(group) !== "indi") return "no-indi";
  return isDescending && before && !group.isBig && group.strength > before.strength ? "order" : "";
}
