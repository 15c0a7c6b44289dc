// A match as the record that `hazari review` and `hazari profile` open.
import type { Groups } from "../../shared/cards.ts";
import { engine } from "../engine.ts";
import { asPlayed, type Deal, declared, isFinished, lastDeal, type Match, YOU } from "./match.ts";

const groupTexts = (groups: Groups) => groups.map((group) => group.join(" "));
const splitText = (groups: Groups) => groupTexts(groups).join(" | ");

function inProgress(deal: Deal) {
  const hasAnswered = deal.partitions && deal.declares[YOU] === false;
  return {
    hands: groupTexts(deal.hands),
    partitions: deal.partitions?.map(splitText) ?? deal.hands.map(() => null),
    declared: declared(deal),
    declined: hasAnswered ? [YOU] : [],
    laid: groupTexts(deal.laid),
  };
}

export async function recordOf(match: Match): Promise<string> {
  const { rules, level, strategy, seed, firstDealer } = match;
  const played = async (deal: Deal) => ({
    leader: deal.leader,
    partitions: deal.partitions?.map(splitText),
    declared: declared(deal),
    laid: groupTexts(deal.laid),
    scores: (await engine.ask("referee", { rules, ...asPlayed(deal) })).scores,
  });
  const record = {
    format: "hazari-match",
    version: 2,
    rules,
    players: ["You", level, level, level],
    levels: { [level]: strategy },
    person: YOU,
    seed,
    first_dealer: firstDealer,
    deals: await Promise.all(match.deals.filter(isFinished).map(played)),
    in_progress: isFinished(lastDeal(match)) ? null : inProgress(lastDeal(match)),
  };
  return `${JSON.stringify(record, null, 1)}\n`;
}
