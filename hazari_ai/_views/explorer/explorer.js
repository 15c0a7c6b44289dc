// The explorer's page. It keeps the question (cards, menus, the person's own groups) and shows the
// kernel's answer. Cards are two characters, as in "TS". All text goes in as text, never as markup.

const RANKS = [..."AKQJT98765432"];
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
const SUITS = { S: ["♠", "spades"], H: ["♥", "hearts"], D: ["♦", "diamonds"], C: ["♣", "clubs"] };
const DECK = RANKS.flatMap((rank) => Object.keys(SUITS).map((suit) => rank + suit));
const AS_TEXT = "\ufe0e"; // or phones draw the suits as emoji
const SEATS = [["", "any"], ["1", "1 (leads)"], ["2", "2"], ["3", "3"], ["4", "4 (last)"]];

const rankOf = (card) => card[0].replace("T", "10");
const nameOf = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]][1]}`;
const sorted = (cards) => DECK.filter((card) => cards.includes(card));
const holds = (groups, cards) => Boolean(groups) && `${sorted(groups.flat())}` === `${cards}`;
const deckFor = (handSize) => DECK.slice(0, 4 * handSize);
const toggled = (items, item) =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

/** An element from "name.class.class", its attributes and `on…` handlers, and its children. */
function make(selector, attributes = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else element.setAttribute(key, value);
  }
  element.append(...children);
  return element;
}

function cardFace(name, card, attributes = {}) {
  return make(
    `${name}.hz-card.hz-${SUITS[card[1]][1]}`,
    { "aria-label": nameOf(card), "data-card": card, ...attributes },
    make("span", {}, rankOf(card)),
    make("span.hz-suit", {}, SUITS[card[1]][0] + AS_TEXT),
  );
}

function randomHand(size) {
  const deck = deckFor(size);
  const draw = () => deck.splice(Math.floor(Math.random() * deck.length), 1)[0];
  return sorted(Array.from({ length: size }, draw));
}

/** Make the buttons in `box` one tab stop, with arrow keys to move among them. */
function moveByArrows(box, rowLength = () => 0) {
  const buttons = () => [...box.querySelectorAll("button:not([hidden])")];
  box.addEventListener("focusin", ({ target }) => {
    for (const button of buttons()) button.tabIndex = button === target ? 0 : -1;
  });
  box.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.indexOf(event.target);
    const row = rowLength() || all.length;
    const down = rowLength() || 1;
    const first = at - (at % row);
    const to = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at - down,
      ArrowDown: at + down,
      Home: first,
      End: first + row - 1,
    }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    all[to]?.focus();
  });
}

/** Put new buttons in `box`, keeping the tab stop and the focus where they were. */
function refill(box, children) {
  const buttons = () => [...box.querySelectorAll("button")];
  const stop = Math.max(buttons().findIndex((button) => button.tabIndex === 0), 0);
  const hadFocus = box.matches(":focus-within");
  box.replaceChildren(...children);
  const fresh = buttons();
  const kept = fresh[stop] ?? fresh[0];
  for (const button of fresh) button.tabIndex = button === kept ? 0 : -1;
  if (hadFocus) kept?.focus({ preventScroll: true });
}

/** The question and its answer, as the parts of the page read and change them. */
class State {
  constructor(model) {
    this.model = model;
    this.menus = model.get("_menus");
  }

  get question() {
    return this.model.get("_question");
  }

  get answer() {
    return this.model.get("_answer");
  }

  get isAnswered() {
    return this.answer.question?.number === this.question.number;
  }

  /** A typed hand is known only once the kernel has read it. */
  get cards() {
    return (this.isAnswered && this.answer.cards) || this.question.cards;
  }

  get handSize() {
    return this.handSizeUnder(this.question);
  }

  /** The last advice, if it is for these cards, even if the menus have changed since. */
  get advice() {
    return String(this.answer.cards) === String(this.cards) ? this.answer : null;
  }

  get groups() {
    if (holds(this.question.groups, this.cards)) return this.question.groups;
    return this.advice?.yours.groups.map((group) => group.cards) ?? [];
  }

  handSizeUnder({ rules, variants }) {
    const { cards } = this.menus.rules.find((each) => each.name === rules);
    return variants.includes("ten-card") ? 10 : cards;
  }

  ask(changes) {
    const number = (this.question.number ?? 0) + 1;
    const question = { ...this.question, cards: this.cards, typed: "", ...changes, number };
    const size = this.handSizeUnder(question);
    question.cards = deckFor(size).filter((card) => question.cards.includes(card)).slice(0, size);
    if (!holds(question.groups, question.cards)) question.groups = null;
    this.model.set("_question", question);
    this.model.save_changes();
  }
}

// Each part of the page is an element and a function that brings it up to date.

function menusPart(state) {
  const menu = (key, label, options, read = (value) => value) => {
    const select = make(
      "select",
      { "aria-label": label, onchange: () => state.ask({ [key]: read(select.value) }) },
      ...options.map(([value, text]) => make("option", { value }, text)),
    );
    const update = () => (select.value = state.question[key] ?? "");
    return { element: make("label", {}, label, select), update };
  };
  const variant = (name) => {
    const onchange = () => state.ask({ variants: toggled(state.question.variants, name) });
    const box = make("input", { type: "checkbox", onchange });
    const update = () => (box.checked = state.question.variants.includes(name));
    return { element: make("label", {}, box, name), update };
  };
  const menus = [
    menu("rules", "Rules", state.menus.rules.map(({ name }) => [name, name])),
    menu("against", "Opponents", state.menus.against.map((name) => [name, name])),
    menu("seat", "Seat", SEATS, (value) => Number(value) || null),
  ];
  return together("div", [
    together("div.hz-row", menus),
    together("div.hz-row.hz-variants", state.menus.variants.map(variant)),
  ]);
}

function pickingPart(state) {
  const count = make("span.hz-muted");
  const typed = make("input.hz-typed", {
    type: "text",
    placeholder: "or type a hand and press Enter",
    "aria-label": "Type a hand",
    onkeydown: ({ key }) => key === "Enter" && state.ask({ typed: typed.value.trim() }),
  });
  const button = (text, cards) =>
    make("button.hz-button", { onclick: () => state.ask({ cards: cards() }) }, text);
  const element = make(
    "div.hz-row",
    {},
    make("div.hz-title", {}, "Hand"),
    count,
    button("Deal at random", () => randomHand(state.handSize)),
    button("Clear", () => []),
    typed,
  );
  const update = () => {
    count.textContent = `${state.cards.length} of ${state.handSize} cards`;
    if (state.isAnswered && !state.answer.error && typed.value.trim() === state.question.typed) {
      typed.value = "";
    }
  };
  return { element, update };
}

function deckPart(state) {
  const isOut = (card) => state.cards.length >= state.handSize && !state.cards.includes(card);
  const pick = (card) => isOut(card) || state.ask({ cards: toggled(state.cards, card) });
  const bySuit = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
  const buttons = bySuit.map((card) =>
    cardFace("button", card, { tabindex: -1, onclick: () => pick(card) }),
  );
  const element = make("div.hz-deck", { role: "group", "aria-label": "Deck" }, ...buttons);
  moveByArrows(element, () => state.handSize);
  const update = () => {
    const deck = deckFor(state.handSize);
    element.style.setProperty("--hz-ranks", state.handSize);
    bySuit.forEach((card, at) => {
      buttons[at].hidden = !deck.includes(card);
      buttons[at].setAttribute("aria-pressed", state.cards.includes(card));
      buttons[at].setAttribute("aria-disabled", isOut(card));
    });
    if (!buttons.some((button) => button.tabIndex === 0 && !button.hidden)) buttons[0].tabIndex = 0;
  };
  return { element, update };
}

function groupBox(faces, told) {
  const percent = told?.wins == null ? null : Math.round(100 * told.wins);
  const filled = make("span");
  filled.style.width = `${percent ?? 0}%`;
  return make(
    "div.hz-group",
    {},
    make("div.hz-cards", {}, ...faces),
    make("div.hz-meter", {}, filled),
    make(
      "div.hz-caption",
      {},
      make("span", {}, told?.kind ?? "…"),
      make("span.hz-muted", {}, percent === null ? "" : `wins ${percent}%`),
    ),
  );
}

/** Cards move by swapping, so every group always has its size. */
function splitPart(state) {
  let lifted = null;
  const swap = (one, other) => {
    lifted = null;
    if (state.groups.some((group) => group.includes(one) && group.includes(other))) return update();
    const moved = (card) => (card === one ? other : card === other ? one : card);
    state.ask({ groups: state.groups.map((group) => group.map(moved)) });
  };
  const lift = (card) => {
    lifted = card;
    update();
  };
  const face = (card) =>
    cardFace("button", card, {
      draggable: true,
      "aria-pressed": card === lifted,
      onclick: () => (lifted ? swap(lifted, card) : lift(card)),
      onkeydown: ({ key }) => key === "Escape" && lift(null),
      ondragstart: ({ dataTransfer }) => dataTransfer.setData("text/x-card", card),
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => {
        event.preventDefault();
        const dragged = event.dataTransfer.getData("text/x-card");
        if (state.cards.includes(dragged)) swap(dragged, card);
      },
    });
  const groups = make("div.hz-split", { role: "group", "aria-label": "Your split" });
  const [worth, verdict] = [make("b.hz-worth"), make("span.hz-verdict")];
  const result = make("div.hz-result", { "aria-live": "polite" }, worth, " ", verdict);
  const element = section("Your split", "Choose two cards, or drag one, to swap.", groups, result);
  moveByArrows(groups);

  function update() {
    const yours = state.advice?.yours;
    if (!state.cards.includes(lifted)) lifted = null;
    const told = (cards) => yours?.groups.find((each) => `${each.cards}` === `${sorted(cards)}`);
    refill(groups, state.groups.map((cards) => groupBox(cards.map(face), told(cards))));
    element.hidden = !yours;
    result.dataset.grade = yours?.grade ?? "";
    worth.textContent = yours?.worth ?? "";
    verdict.textContent = yours?.verdict ?? "";
  }
  return { element, update };
}

function rankedPart(state) {
  const row = ({ groups, worth, loss }, rank) => {
    const cards = groups.map((group) => group.cards);
    return make(
      "button.hz-choice",
      {
        "aria-current": keyOf(cards) === keyOf(state.groups),
        onclick: () => state.ask({ groups: cards }),
      },
      make("span.hz-muted", {}, `${rank + 1}`),
      ...groups.map(({ cards, kind }) =>
        make("span.hz-cards", { title: kind }, ...cards.map((card) => cardFace("span", card))),
      ),
      make("span.hz-figures", {}, rank ? loss : make("b", {}, worth)),
    );
  };
  const keyOf = (groups) => String(groups.map((group) => String(sorted(group))).sort());
  const rows = make("div.hz-ranked", { role: "group", "aria-label": "Best partitions" });
  const notes = make("div.hz-notes.hz-muted");
  const element = section("Best partitions", "Choose one to make it your split.", rows, notes);
  moveByArrows(rows);
  const update = () => {
    const { advice } = state;
    element.hidden = !advice;
    refill(rows, advice?.ranked.map(row) ?? []);
    notes.replaceChildren(...(advice?.notes ?? []).map((note) => make("div", {}, note)));
  };
  return { element, update };
}

function statusPart(state) {
  const element = make("div.hz-status", { role: "status" });
  const update = () => {
    const missing = state.handSize - state.cards.length;
    const error = state.isAnswered && state.answer.error;
    const waiting = state.isAnswered ? "" : state.model.get("_news") || "Working…";
    const picking = missing > 0 && `Pick ${missing} more card${missing > 1 ? "s" : ""}.`;
    element.textContent = error || picking || waiting;
    element.classList.toggle("hz-error", Boolean(error));
  };
  return { element, update };
}

function section(title, hint, ...children) {
  const top = [make("div.hz-title", {}, title), make("span.hz-muted", {}, hint)];
  return make("div.hz-section", {}, make("div.hz-row", {}, ...top), ...children);
}

function together(selector, parts) {
  const element = make(selector, {}, ...parts.map((part) => part.element));
  return { element, update: () => parts.forEach((part) => part.update()) };
}

function render({ model, el }) {
  const state = new State(model);
  const parts = [menusPart, pickingPart, deckPart, statusPart, splitPart, rankedPart];
  const page = together("div.hz-explorer.mathjax_ignore", parts.map((part) => part(state)));
  // Or JupyterLab would take the arrows, Enter and letters as commands for its cells.
  page.element.setAttribute("data-lm-suppress-shortcuts", "true");
  page.element.addEventListener("keydown", (event) => event.stopPropagation());
  const update = () => {
    page.update();
    page.element.setAttribute("aria-busy", !state.isAnswered);
  };
  const events = ["change:_question", "change:_answer", "change:_news"];
  for (const event of events) model.on(event, update);
  update();
  el.append(page.element);
  return () => events.forEach((event) => model.off(event, update));
}

export default { render };
