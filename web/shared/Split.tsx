// A split on the felt, a group to a row. Cards move by swapping, so each group keeps its size.
import { useState } from "preact/hooks";
import type { Scored, Settings } from "../engine/types.ts";
import { useReply } from "./asking.ts";
import { Backs, CardButton, Cards } from "./Card.tsx";
import { deckFor, type Groups, inGroups, placeOf, swapped } from "./cards.ts";
import { useArrows } from "./keyboard.ts";
import { catalogue, language, named, percent } from "./language.ts";

const say = catalogue({
  trick: ["Trick {number}", "পিঠ {number}"],
  group: ["Group {number}", "গ্রুপ {number}"],
  wins: ["wins {chance}", "জেতে {chance}"],
  swap: ["Tap two cards to swap them.", "দুটি তাসে চাপলে তারা জায়গা বদলাবে।"],
  forbidden: [
    "Not allowed: the group of four must be your weakest, but it beats the {kind}.",
    "এভাবে চলবে না: চার তাসের গ্রুপ সবচেয়ে দুর্বল হতে হবে, কিন্তু সেটি আপনার {kind} গ্রুপের চেয়ে বড়।",
  ],
});

interface Props {
  groups: Groups;
  rules: Settings;
  /** The figures of this split, once they are known. */
  scored?: Scored;
  /** A hand that lies as it was dealt is not yet the player's mistake. */
  isAsDealt?: boolean;
  /** Without it, the cards are only looked at. */
  onSwap?: (groups: Groups) => void;
}

export function Split({ groups, rules, scored, isAsDealt, onSwap }: Props) {
  const layout = useReply("split", { partition: groups, rules, language }).answer;
  const isForbidden = layout?.fault && !isAsDealt;
  const cards = groups.flat();
  const [chosen, lift] = useState<string | null>(null);
  const lifted = chosen && cards.includes(chosen) ? chosen : null;
  const arrows = useArrows(cards.length);

  const swap = (one: string, other: string) => {
    const isInOneGroup = groups.some((group) => group.includes(one) && group.includes(other));
    lift(isInOneGroup && one !== other ? other : null);
    if (!isInOneGroup && cards.includes(one)) onSwap?.(swapped(groups, one, other));
  };
  // A button belongs to a place and not to a card, so that the focus stays put in a swap.
  const button = (card: string, place: number) => (
    <CardButton
      key={place}
      card={card}
      aria-pressed={card === lifted}
      {...arrows.stop(cards.indexOf(card))}
      onClick={() => (lifted ? swap(lifted, card) : lift(card))}
      onKeyDown={({ key }) => key === "Escape" && lift(null)}
      draggable
      onDragStart={({ dataTransfer }) => dataTransfer?.setData("text/x-card", card)}
      onDragOver={(event) => event.preventDefault()}
      onDrop={({ dataTransfer }) => swap(dataTransfer?.getData("text/x-card") ?? "", card)}
    />
  );

  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from its buttons. */}
      <div class="split" onKeyDown={arrows.onKeyDown}>
        {groups.map((group, at) => {
          const chance = scored?.win_chances[placeOf(group, scored.groups)];
          const place = placeOf(group, layout?.groups ?? []);
          return (
            <fieldset key={at} class="group" aria-label={say("group", { number: at + 1 })}>
              {onSwap ? <span class="cards">{group.map(button)}</span> : <Cards cards={group} />}
              <span class="about">
                {layout && rules.order === "descending" && (
                  <small>{say("trick", { number: place + 1 })}</small>
                )}
                <b>{layout && named(`kind.${layout.kinds[place]}`)}</b>
                {chance !== undefined && <Chance chance={chance} />}
              </span>
            </fieldset>
          );
        })}
      </div>
      {onSwap && (
        <p class={isForbidden ? "foot forbidden" : "foot"} aria-live="polite">
          {isForbidden
            ? say("forbidden", { kind: named(`kind.${layout.kinds[groups.length - 2]}`) })
            : say("swap")}
        </p>
      )}
    </>
  );
}

function Chance({ chance }: { chance: number }) {
  return (
    <>
      <span class="meter">
        <span style={{ width: `${100 * chance}%` }} />
      </span>
      <small>{say("wins", { chance: percent(chance) })}</small>
    </>
  );
}

/** Holds the place of a split that is being worked out. */
export function FaceDown({ handSize }: { handSize: number }) {
  return (
    <>
      <div class="split face-down">
        {inGroups(deckFor(handSize).slice(0, handSize)).map((group) => (
          <div key={group[0]} class="group">
            <Backs count={group.length} />
          </div>
        ))}
      </div>
      <p class="foot" />
    </>
  );
}
