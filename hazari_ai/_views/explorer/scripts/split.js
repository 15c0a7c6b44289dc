// A split as cards, what it is worth, and why the best is better. Advice and drills both use these.

import { cardFace, sorted } from "./cards.js";
import { make, moveByArrows, refill, setText } from "./dom.js";
import { say } from "./words.js";

/** `told` is what an answer says of the group, if anything. */
function groupBox(faces, at, told) {
  const name = faces.length > 3 ? say("group.big") : say("group.small", { number: at + 1 });
  const percent = told?.wins == null ? null : Math.round(100 * told.wins);
  const chance = percent === null ? "" : say("wins", { percent });
  const filled = make("span");
  filled.style.width = `${percent ?? 0}%`;
  return make(
    "div.hz-group",
    { role: "group", "aria-label": [name, told?.kind, chance].filter(Boolean).join(", ") },
    make("div.hz-cards", {}, ...faces),
    make("div.hz-meter", {}, filled),
    make(
      "div.hz-caption",
      { "aria-hidden": true },
      make("span", {}, told?.kind ?? name),
      make("span.hz-muted.hz-figure", {}, chance),
    ),
  );
}

/** The groups of an answer, to be looked at. */
export const shownSplit = (groups) =>
  groups.map((told, at) =>
    groupBox(
      told.cards.map((card) => cardFace("span", card)),
      at,
      told,
    ),
  );

/** Cards move by swapping, so every group always has its size. */
export function swappingPart({ groups, told, onswap }) {
  const element = make("div.hz-split", { role: "group", "aria-label": say("yours") });
  let lifted = null;
  const lift = (card) => {
    lifted = card;
    update();
  };
  const swap = (one, other) => {
    lift(null);
    const moved = (card) => (card === one ? other : card === other ? one : card);
    const isInOneGroup = groups().some((group) => group.includes(one) && group.includes(other));
    if (!isInOneGroup) onswap(groups().map((group) => group.map(moved)));
  };
  const face = (card) =>
    cardFace("button", card, {
      "aria-pressed": card === lifted,
      onclick: () => (lifted ? swap(lifted, card) : lift(card)),
      onkeydown: ({ key }) => key === "Escape" && lift(null),
      ...dragging(card, (dragged) => groups().flat().includes(dragged) && swap(dragged, card)),
    });
  function update() {
    if (!groups().flat().includes(lifted)) lifted = null;
    const toldOf = (cards) => told()?.find((each) => `${each.cards}` === `${sorted(cards)}`);
    refill(
      element,
      groups().map((cards, at) => groupBox(cards.map(face), at, toldOf(cards))),
    );
  }
  moveByArrows(element);
  return { element, update };
}

const dragging = (card, onDrop) => ({
  draggable: true,
  ondragstart: ({ dataTransfer }) => dataTransfer.setData("text/x-card", card),
  ondragover: (event) => event.preventDefault(),
  ondrop: (event) => {
    event.preventDefault();
    onDrop(event.dataTransfer.getData("text/x-card"));
  },
});

/** What `yours()` is worth, under a `title` that a drill replaces with its grade. */
export function resultPart(yours, title = ({ worth }) => worth) {
  const [worth, verdict] = [make("b.hz-worth.hz-figure"), make("span.hz-verdict.hz-figure")];
  const element = make("div.hz-result", { "aria-live": "polite" }, worth, " ", verdict);
  const update = () => {
    element.dataset.grade = yours()?.grade ?? "";
    setText(worth, yours() ? title(yours()) : "");
    setText(verdict, yours()?.verdict ?? "");
  };
  return { element, update };
}

export function whyPart(why) {
  const element = make("div.hz-why.hz-figure");
  const update = () => {
    element.hidden = !why();
    setText(element, why() ?? "");
  };
  return { element, update };
}
