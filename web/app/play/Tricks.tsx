// The tricks of a deal, laid one group at a time so that they can be followed.
import { useEffect, useState } from "preact/hooks";
import type { Refereed } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import { Backs, Cards } from "../../shared/Card.tsx";
import { type Group, type Groups, isSameGroup, placeOf, SEATS } from "../../shared/cards.ts";
import { Button, Problem, Title } from "../../shared/controls.tsx";
import { catalogue, figure, named } from "../../shared/language.ts";
import {
  asPlayed,
  choose,
  clearTrick,
  declare,
  declared,
  lastDeal,
  lay,
  type Match,
  YOU,
} from "./match.ts";
import { playerNames } from "./players.ts";

const say = catalogue({
  trick: ["Trick {number} of {count}", "পিঠ {number} / {count}"],
  deal: ["Deal {number}", "দান {number}"],
  turn: ["{name} to lay…", "এবার: {name}…"],
  lead: ["Your lead. Tap a group to lay it.", "আপনি শুরু করবেন। যে গ্রুপ ফেলবেন তাতে চাপুন।"],
  follow: ["Your turn. Tap a group to lay it.", "আপনার পালা। যে গ্রুপ ফেলবেন তাতে চাপুন।"],
  youTake: ["You take {points} points", "আপনি {points} পয়েন্ট নিলেন"],
  takes: ["{name} takes {points} points", "{name}: {points} পয়েন্ট নিল"],
  wasted: [
    "{name} declared, so nobody scores this trick",
    "{name}: অল-ইন্ডি, তাই এই পিঠের পয়েন্ট কেউ পাবে না",
  ],
  declared: ["All-Indi", "অল-ইন্ডি"],
  question: [
    "Your groups are all indi. Declare it, and score {score} whatever happens?",
    "আপনার সব গ্রুপ ইন্ডি। ডাকলে যা-ই হোক {score} পাবেন। ডাকবেন?",
  ],
  declare: ["Declare", "ডাকুন"],
  playOn: ["Play on", "খেলে যান"],
  hint: ["Hint", "ইঙ্গিত"],
  hinted: ["A strong player would lay the marked group.", "পাকা খেলোয়াড় চিহ্নিত গ্রুপটি ফেলতেন।"],
  yours: ["Your groups", "আপনার গ্রুপগুলো"],
  next: ["Next trick", "পরের পিঠ"],
  scores: ["See the scores", "পয়েন্ট দেখুন"],
});

const PAUSE = 650; // milliseconds before a group is laid
const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)");

export function Tricks({ match, partitions }: { match: Match; partitions: Groups[] }) {
  const [deal, { rules }, names] = [lastDeal(match), match, playerNames(match)];
  const refereed = useReply("referee", { rules, ...asPlayed(deal) });
  const state = refereed.answer;
  const onTable = deal.laid.slice(4 * deal.cleared);
  const taken = state?.tricks[deal.cleared];
  const isAsked = deal.declares[YOU] === null;
  const isYourChoice = state && !taken && !isAsked && state.turn === YOU && state.legal.length > 1;
  const isAutomatic = state && !taken && !isAsked && !isYourChoice;
  const [hint, setHint] = useState({ turn: -1, group: [] as Group });
  const hinted = hint.turn === deal.laid.length ? hint.group : null;
  const [failure, setFailure] = useState("");
  const allIndiScore = useReply("table", isAsked ? { rules } : null).answer?.all_indi_score;

  useEffect(() => {
    if (!isAutomatic) return;
    const step = async () => lay(match, await choose(match, state));
    const pause = wantsStillness.matches ? 0 : PAUSE;
    const timer = setTimeout(() => step().catch(({ message }) => setFailure(message)), pause);
    return () => clearTimeout(timer);
  }, [match, isAutomatic]);

  if (!state) return <Problem>{refereed.error}</Problem>;

  const status = () => {
    if (isAsked) return allIndiScore === undefined ? "" : say("question", { score: allIndiScore });
    if (hinted) return say("hinted");
    if (isYourChoice) return say(onTable.length ? "follow" : "lead");
    if (!taken) return say("turn", { name: names[state.turn ?? YOU] });
    const key = deal.declares[taken.winner] ? "wasted" : taken.winner === YOU ? "youTake" : "takes";
    return say(key, { name: names[taken.winner], points: taken.points });
  };
  const askHint = async () =>
    setHint({ turn: deal.laid.length, group: await choose(match, state, "equilibrium") });
  const count = partitions[YOU].length;

  return (
    <>
      <section class="felt" aria-busy={isAutomatic}>
        <header>
          <Title>{say("trick", { number: deal.cleared + 1, count })}</Title>
          <span class="badge">{say("deal", { number: match.deals.length })}</span>
        </header>
        <Seats match={match} partitions={partitions} state={state} />
        <p class={taken ? "call taken" : "call"} role="status">
          {status()}
        </p>
        <fieldset class={isYourChoice ? "held choosing" : "held"} aria-label={say("yours")}>
          {partitions[YOU]
            .filter((group) => placeOf(group, deal.laid) < 0)
            .map((group) => {
              const mayLay = isYourChoice && placeOf(group, state.legal) >= 0;
              return (
                <button
                  key={`${group}`}
                  type="button"
                  class={hinted && isSameGroup(group, hinted) ? "hinted" : ""}
                  aria-disabled={!mayLay}
                  onClick={() => mayLay && lay(match, group)}
                >
                  <Cards cards={group} />
                </button>
              );
            })}
        </fieldset>
      </section>
      <Problem>{failure}</Problem>
      <div class="tools">
        {isAsked && <Button onClick={() => declare(match, true)}>{say("declare")}</Button>}
        {isAsked && <Button onClick={() => declare(match, false)}>{say("playOn")}</Button>}
        {isYourChoice && (
          <Button icon="advice" onClick={askHint}>
            {say("hint")}
          </Button>
        )}
        {!isAsked && !isYourChoice && (
          <Button look="main" isOff={!taken} onClick={() => clearTrick(match)}>
            {say(deal.cleared + 1 < count ? "next" : "scores")}
          </Button>
        )}
      </div>
    </>
  );
}

function Seats({
  match,
  partitions,
  state,
}: {
  match: Match;
  partitions: Groups[];
  state: Refereed;
}) {
  const [deal, { rules }, names] = [lastDeal(match), match, playerNames(match)];
  const onTable = deal.laid.slice(4 * deal.cleared);
  const leading = useReply(
    "compare",
    onTable.length > 1 ? { groups: onTable, rules } : null,
  ).answer;
  const holder = onTable[onTable.length > 1 ? (leading?.winner ?? -1) : 0];
  const tricks = state.tricks.slice(0, deal.cleared + 1);
  return (
    <ul class="seats">
      {SEATS.map((seat) => {
        const group = onTable.find((each) => placeOf(each, partitions[seat]) >= 0);
        const won = tricks.filter(({ winner }) => winner === seat && !deal.declares[seat]);
        return (
          <li key={seat} class={group && group === holder ? "ahead" : ""}>
            <span class="name">
              {names[seat]}
              {won.length > 0 && (
                <b> +{figure(won.reduce((sum, { points }) => sum + points, 0))}</b>
              )}
              {declared(deal).includes(seat) && <b> {say("declared")}</b>}
            </span>
            {group ? <Cards cards={group} /> : <Backs count={onTable[0]?.length ?? 3} />}
            <Kind match={match} partition={partitions[seat]} group={group} />
          </li>
        );
      })}
    </ul>
  );
}

function Kind({ match, partition, group }: { match: Match; partition: Groups; group?: Group }) {
  const split = useReply("split", { partition, rules: match.rules }).answer;
  return (
    <small>{split && group && named(`kind.${split.kinds[placeOf(group, split.groups)]}`)}</small>
  );
}
