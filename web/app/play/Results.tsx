// After a deal: its scores and the grade of the player's split. After the last, the match's too.
import { useLayoutEffect } from "preact/hooks";
import type { Standing } from "../../engine/types.ts";
import { useReply } from "../../shared/asking.ts";
import { type Groups, SEATS } from "../../shared/cards.ts";
import { Button, Fold, Icon, Problem, Title } from "../../shared/controls.tsx";
import { catalogue, figure, language } from "../../shared/language.ts";
import { Captioned, Compared, GradeMark, isFault, Verdict } from "../Arranging.tsx";
import { LinkRow, sideName } from "../parts.tsx";
import {
  asPlayed,
  costliest,
  dealAgain,
  keepGrade,
  lastDeal,
  type Match,
  playing,
  situationOf,
  YOU,
} from "./match.ts";
import { playerNames } from "./players.ts";

const say = catalogue({
  deal: ["Deal {number}", "দান {number}"],
  grading: ["Grading your split…", "আপনার সাজ যাচাই হচ্ছে…"],
  hinted: ["You had a hint.", "আপনি ইঙ্গিত নিয়েছিলেন।"],
  onlySplit: [
    "The grade is for the split, and not for luck or for the order in which you laid.",
    "এই মান শুধু সাজের; ভাগ্যের বা কোন ক্রমে ফেলেছেন তার নয়।",
  ],
  splits: ["Everyone's splits", "সবার সাজ"],
  next: ["Next deal", "পরের দান"],
  tied: ["A tie. One more deal decides it.", "পয়েন্ট সমান। আরও এক দানে ফয়সালা হবে।"],
  youWon: ["You won the match", "আপনি ম্যাচ জিতেছেন"],
  won: ["{name} won the match", "ম্যাচ জিতল: {name}"],
  costliest: ["Your costliest splits", "আপনার সবচেয়ে ক্ষতির সাজ"],
  lost: ["Deal {number}: {loss} points", "দান {number}: {loss} পয়েন্ট"],
  flawless: ["None of your splits clearly lost points.", "আপনার কোনো সাজেই স্পষ্ট ক্ষতি হয়নি।"],
  practise: ["Practise them", "এগুলো অনুশীলন করুন"],
  added: ["They are in your drills now", "এগুলো অনুশীলনে যোগ হয়েছে"],
  another: ["New match", "নতুন ম্যাচ"],
});

interface Props {
  match: Match;
  partitions: Groups[];
  standing: Standing;
}

export function Results({ match, partitions, standing }: Props) {
  const [deal, names] = [lastDeal(match), playerNames(match)];
  const scores = useReply("referee", { rules: match.rules, ...asPlayed(deal) }).answer?.scores;
  const request = { partition: partitions[YOU], ...situationOf(match, deal), language };
  const { answer: advice, error } = useReply("score", request);
  const grade = useReply("grade", advice ?? null).answer;
  const { winner, sides, contenders } = standing;

  useLayoutEffect(() => {
    if (!advice || !grade || deal.judged) return;
    const [yours, best = yours] =
      grade === "best" ? advice.partitions.slice(0, 1) : advice.partitions;
    keepGrade(match, grade, yours.behind, best.groups, winner !== null);
  }, [grade, deal]);
  const isSettled = Boolean(deal.judged || error);

  return (
    <>
      {winner !== null && (
        <section class="felt">
          <p class="winner" role="status">
            <Icon name="cup" />
            {say(sides[winner].includes(YOU) ? "youWon" : "won", {
              name: sideName(sides[winner], names),
            })}
          </p>
        </section>
      )}
      <section class="panel stack" aria-busy={!grade && !error}>
        <Title>{say("deal", { number: match.deals.length })}</Title>
        <ul class="scores">
          {scores?.map((score, seat) => (
            <li key={seat}>
              {names[seat]}
              <b>{(score > 0 ? "+" : "") + figure(score)}</b>
            </li>
          ))}
        </ul>
        <Problem>{error}</Problem>
        <div class="stack" aria-live="polite">
          {advice && grade ? (
            <Verdict
              grade={grade}
              advice={advice}
              reason={isFault(grade) ? advice.why.text : undefined}
            />
          ) : (
            !error && <p class="muted">{say("grading")}</p>
          )}
        </div>
        <p class="muted">
          {deal.hinted && `${say("hinted")} `}
          {say("onlySplit")}
        </p>
      </section>
      {contenders.length > 1 && <p class="notice">{say("tied")}</p>}
      {winner !== null && deal.judged && <Costliest match={match} />}
      <div class="pinned">
        <Button
          look="main"
          isOff={!isSettled}
          onClick={() =>
            winner === null ? dealAgain(match, standing) : playing.set({ match: null })
          }
        >
          {say(winner === null ? "next" : "another")}
        </Button>
      </div>
      <Fold title={say("splits")}>
        {SEATS.map((seat) => (
          <Captioned key={seat} caption={names[seat]} groups={partitions[seat]} />
        ))}
      </Fold>
    </>
  );
}

function Costliest({ match }: { match: Match }) {
  const faults = costliest(match);
  return (
    <>
      <section class="panel stack costliest">
        <h3>{say("costliest")}</h3>
        {!faults.length && <p>{say("flawless")}</p>}
        {faults.map(({ deal, number, grade, loss, best }) => (
          <article key={number} class="stack">
            <p class="verdict">
              <GradeMark grade={grade} /> <b>{say("lost", { number, loss: figure(-loss, 1) })}</b>
            </p>
            <Compared yours={deal.partitions?.[YOU] ?? []} best={best} />
          </article>
        ))}
      </section>
      {faults.length > 0 && (
        <LinkRow to={{ view: "drills" }} title={say("practise")} note={say("added")} />
      )}
    </>
  );
}
