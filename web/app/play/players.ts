// What the players of a match are called. Play passes to the right.
import { catalogue } from "../../shared/language.ts";
import type { Match } from "./match.ts";

const say = catalogue({
  you: ["You", "আপনি"],
  right: ["Right", "ডান"],
  across: ["Across", "সামনে"],
  partner: ["Partner", "সঙ্গী"],
  left: ["Left", "বাম"],
});

export const playerNames = ({ rules }: Match): string[] =>
  (["you", "right", rules.partnership ? "partner" : "across", "left"] as const).map((key) =>
    say(key),
  );
