// engine/words.ts
var Words = class {
  constructor(phrases) {
    this.phrases = phrases;
  }
  phrases;
  say(key, values = {}) {
    return this.phrases[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  }
  knows(key) {
    return key in this.phrases;
  }
  /** A figure in the language's own digits. Cards keep the digits that are printed on them. */
  figure(text) {
    const digits = this.say("digits");
    return String(text).replace(/\d/g, (digit) => digits[Number(digit)]).replace(" to ", this.say("to"));
  }
  counted(cards) {
    return this.say(cards === 1 ? "part.cards.one" : "part.cards", { count: this.figure(cards) });
  }
  listed(parts) {
    if (parts.length < 2) return parts.join("");
    return this.say("and", { first: parts.slice(0, -1).join(", "), last: parts[parts.length - 1] });
  }
  /** The error for wrong cards. Numbers among the values get the language's digits. */
  refusal(key, values = {}) {
    const shown = Object.entries(values).map(([name, value]) => {
      return [name, typeof value === "number" ? this.figure(value) : value];
    });
    return new Error(this.say(`refusal.${key}`, Object.fromEntries(shown)));
  }
};
function quoted(value) {
  const text = typeof value === "string" ? value : describe(value);
  const short = text.length > 60 ? `${text.slice(0, 60)}...` : text;
  return typeof value === "string" ? `'${short}'` : short;
}
function describe(value) {
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? `a list of ${value.length}` : "an object";
}
function fixed(value, digits) {
  const exact = value.toFixed(digits + 30);
  const isHalfAboveEven = /[02468]\.?50{29}$/.test(exact);
  const text = isHalfAboveEven ? exact.slice(0, -30).replace(/\.$/, "") : value.toFixed(digits);
  return text.replace(/^-(?=[0.]*$)/, "");
}
function withInterval({ value, low, high }, unit = "") {
  const figure = fixed(value, 1);
  if (Number.isNaN(high - low)) return `${figure} ± ?${unit}`;
  const shorter = Math.min(value - low, high - value);
  const longer = Math.max(value - low, high - value);
  const arm = fixed(longer, 1);
  let isEven = longer - shorter <= 1e-9 * longer || fixed(shorter, 1) === arm;
  if (unit === "%") {
    const [start, end] = [-1, 1].map((sign) => +fixed(+figure + sign * +arm, 1));
    const passesLimit = [-100, 0, 100].some(
      (limit) => start < limit && limit <= low || high <= limit && limit < end
    );
    isEven = longer <= 1.5 * shorter + 0.1 && !passesLimit;
  }
  if (isEven) return `${figure} ± ${arm}${unit}`;
  return `${figure}${unit} (${fixed(low, 1)} to ${fixed(high, 1)})`;
}

// engine/checks.ts
var SEATS = 4;
function checkFields(request, names2) {
  if (typeof request !== "object" || request === null || Array.isArray(request)) {
    throw new Error(`the request must be an object with ${names2[0]}, not ${quoted(request)}`);
  }
  const unknown = Object.keys(request).find((name) => name !== "language" && !names2.includes(name));
  if (unknown !== void 0) {
    throw new Error(`the request has no field ${quoted(unknown)}; ${oneOf(names2)}`);
  }
}
function oneOf(names2) {
  return `expected one of ${[...names2].join(", ")}`;
}
function whole(name, value, low, high) {
  if (typeof value !== "number" || !Number.isInteger(value) || value < low || value > high) {
    const range2 = `${low.toLocaleString("en")} to ${high.toLocaleString("en")}`;
    throw new Error(`${name} must be a whole number from ${range2}, not ${quoted(value)}`);
  }
  return value;
}
function list(name, value, most) {
  if (!Array.isArray(value) || value.length > most) {
    throw new Error(`${name} must be a list of at most ${most}, not ${quoted(value)}`);
  }
  return Array.from(value);
}
var MOST_CHARACTERS = 300;
function shortText(name, value) {
  if (typeof value !== "string" || value.length > MOST_CHARACTERS) {
    throw new Error(
      `${name} must be text of at most ${MOST_CHARACTERS} characters, not ${quoted(value)}`
    );
  }
  return value.trim();
}
function entry(table2, name) {
  return Object.keys(table2).includes(name) ? table2[name] : void 0;
}
function readSeed(seed) {
  return whole("seed", seed ?? 0, 0, Number.MAX_SAFE_INTEGER);
}
function readPlace(seat) {
  return seat == null ? null : whole("seat", seat, 1, SEATS);
}
function around(number) {
  return (number % SEATS + SEATS) % SEATS;
}
function range(count) {
  return Array.from({ length: count }, (_, at) => at);
}
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

// engine/cards.ts
var RANKS = "AKQJT98765432";
var SUITS = "SHDC";
var MOST_CHARACTERS2 = 2e3;
var MOST_ITEMS = 200;
var DIVIDERS = /[\s,;:.=|/'"`()[\]{}·•।、_–—-]+/;
var CARD = `[${RANKS}][${SUITS}]|[${SUITS}][${RANKS}]`;
var WORD = /[A-Z][a-z]+|[a-z]{2,}|[A-Z]{2,}|[\u0980-\u09e3]+/g;
var OF = /ের$/;
function cardName(card) {
  return RANKS[card >> 2] + SUITS[card & 3];
}
function cardsText(cards) {
  return cards.map(cardName).join(" ");
}
function sorted(cards) {
  return [...cards].sort((one, other) => one - other);
}
function repeatedIn(cards) {
  return cards.find((card, at) => cards.indexOf(card) < at);
}
var BY_NAME = /* @__PURE__ */ new Map();
for (let card = 0; card < 52; card++) {
  const [rank, suit] = cardName(card);
  BY_NAME.set(rank + suit, card).set(suit + rank, card);
}
var Notation = class {
  constructor(book, words) {
    this.book = book;
    this.words = words;
  }
  book;
  words;
  /** Any number of different cards, in the order given. */
  cards(given) {
    return this.different(this.read(this.asText(given)));
  }
  /** The cards of each group, from a list or from text with bars. */
  groups(given) {
    const isList = Array.isArray(given) && given.length <= MOST_ITEMS;
    const parts = isList ? Array.from(given) : groupTexts(this.asText(given));
    return parts.map((part) => this.cards(part)).filter((cards) => isList || cards.length);
  }
  different(cards) {
    const card = repeatedIn(cards);
    if (card !== void 0) throw this.words.refusal("repeated", { card: cardName(card) });
    return cards;
  }
  asText(given) {
    const items = Array.isArray(given) && given.length <= MOST_ITEMS ? Array.from(given) : [given];
    for (const item of items) {
      if (typeof item !== "string") throw this.words.refusal("not-text", { card: quoted(item) });
    }
    const text = items.join(" ");
    if (text.length > MOST_CHARACTERS2) {
      throw this.words.refusal("too-long", { count: text.length, limit: MOST_CHARACTERS2 });
    }
    return text;
  }
  read(given) {
    const usual = given.split(" ").map((word) => BY_NAME.get(word));
    if (usual.every((card) => card !== void 0)) return usual;
    const text = this.respelt(given);
    const typed = text.split(DIVIDERS).filter(Boolean);
    if (typed.length > 4 && typed.every((word) => /^\d\d?$/.test(word))) {
      throw this.words.refusal("bare-numbers", { text: quoted(given.trim()) });
    }
    const letters = typed.map((word) => this.toLetters(word));
    const unknown = letters.findIndex((word) => !RegExp(`^[${RANKS}${SUITS}]+$`).test(word));
    if (unknown >= 0) throw this.unknownCard(typed[unknown]);
    if (letters.length && !RegExp(`[${SUITS}]`).test(letters.join(""))) return this.byDots(text);
    const odd = firstUnpaired(letters);
    if (odd < 0) return named(letters.join("").match(RegExp(CARD, "g")) ?? []);
    const bySuit = suitBySuit(letters);
    if (!bySuit) throw this.unknownCard(typed[odd]);
    return bySuit;
  }
  /** Text with plain digits, and with each word for a rank or a suit as its letter. */
  respelt(text) {
    return text.normalize("NFKC").replace(new RegExp("\\p{Cf}|\\p{Variation_Selector}", "gu"), "").replace(/[০-৯]/g, (digit) => String("০১২৩৪৫৬৭৮৯".indexOf(digit))).replace(WORD, (word) => {
      const letter = entry(this.book.spellings, word.toLowerCase().replace(OF, ""));
      return letter === void 0 ? word : `${letter} `;
    }).replace(/\b0(?=[SHDC]\b)/gi, "10");
  }
  toLetters(word) {
    const letters = Array.from(word, (symbol) => this.book.symbols[symbol] ?? symbol);
    return letters.join("").replaceAll("10", "T");
  }
  /** A hand as bridge players write it: `AKQJT.A87.A53.82`. */
  byDots(text) {
    const holdings = text.split(".").map((each) => each.split(DIVIDERS));
    if (holdings.length !== SUITS.length) {
      throw this.words.refusal("no-suits", { text: quoted(text.trim()) });
    }
    return holdings.flatMap((words, suit) => {
      const ranks = words.map((word) => this.toLetters(word)).join("");
      return named(Array.from(ranks, (rank) => rank + SUITS[suit]));
    });
  }
  unknownCard(word) {
    const key = /[?\ufffd]/.test(word) ? "lost-suit" : "unknown-card";
    return this.words.refusal(key, { card: quoted(word) });
  }
};
function groupTexts(text) {
  const wordsIn = (piece) => piece.split(DIVIDERS).filter(Boolean).length;
  const dividers = /[|/]/.test(text) ? [] : [/[\])}]/, /\n/, /\t/, /;/, /,/];
  for (const divider of dividers) {
    const pieces = text.split(divider).filter(wordsIn);
    if (pieces.length > 1 && pieces.every((piece) => [3, 4].includes(wordsIn(piece))))
      return pieces;
  }
  return text.split(/[|/]/);
}
function named(names2) {
  return names2.map((name) => BY_NAME.get(name));
}
function firstUnpaired(words) {
  for (let at = 0; at < words.length; at++) {
    if (RegExp(`^(${CARD})+$`).test(words[at])) continue;
    if (!BY_NAME.has(words[at] + words[at + 1])) return at;
    at++;
  }
  return -1;
}
function suitBySuit(words) {
  const symbols = words.join("");
  const [suit, ranks] = [`[${SUITS}]`, `[${RANKS}]*`];
  const pattern = SUITS.includes(symbols[0]) ? suit + ranks : ranks + suit;
  const holdings = symbols.match(RegExp(pattern, "g")) ?? [];
  const suits = holdings.map((holding) => holding.replace(RegExp(ranks, "g"), ""));
  if (holdings.join("") !== symbols || new Set(suits).size < suits.length) return null;
  const names2 = holdings.flatMap((holding, at) => {
    return Array.from(holding.replace(suits[at], ""), (rank) => rank + suits[at]);
  });
  const hasWholeCard = words.some((word) => BY_NAME.has(word));
  const hasBareRank = words.some((word) => word.length === 1 && RANKS.includes(word));
  return names2.length <= 4 && hasWholeCard && hasBareRank ? null : named(names2);
}

// engine/game.ts
var SLOTS = 4;
var BIG_SLOT = 3;
var SMALL = 3;
var BIG = 4;
function names(group) {
  return group.cards.map(cardName);
}
function category(group) {
  return group.kind.replace("low-", "");
}
var Game = class {
  constructor(machine, data2, settings, notation, words) {
    this.machine = machine;
    this.data = data2;
    this.settings = settings;
    this.notation = notation;
    this.words = words;
    const { tables, table_settings } = data2.tables.tree;
    this.key = Object.values(settings).join();
    this.kind = tables[table_settings.map((name) => settings[name]).join(" ")];
    this.tables = machine.kept(`tables ${this.key}`, () => this.newTables());
    this.slots = [...range(this.tables.get("smalls")), BIG_SLOT];
    this.deck = range(4 * settings.cards);
  }
  machine;
  data;
  settings;
  notation;
  words;
  key;
  kind;
  tables;
  /** The slot of each of a partition's groups. */
  slots;
  deck;
  newTables() {
    const { machine, settings } = this;
    const tables = machine.record("TABLES").fill(this.data.tables, this.kind.tables);
    tables.set("later_wins", settings.ties === "later");
    tables.set("partnership", settings.partnership);
    tables.set("bust_penalty", settings.bust_penalty);
    const amounts = [0];
    for (const [name, mark] of Object.entries(this.data.tables.tree.bonus_marks)) {
      amounts[mark] = Number(settings[name]);
    }
    const shift = machine.constant("packing.BONUS_SHIFT");
    const mask = machine.constant("packing.BONUS_MASK") << shift;
    for (const groups of [tables.field("small_group").data, tables.field("big_group").data]) {
      groups.forEach((group, at) => {
        groups[at] = group & ~mask | amounts[(group & mask) >> shift] << shift;
      });
    }
    return tables;
  }
  readHand(given) {
    const cards = this.notation.cards(given);
    const size = this.settings.cards;
    if (cards.length !== size) {
      const key = cards.length === 10 ? "hand-size.ten-card" : "hand-size";
      throw this.words.refusal(key, { cards: this.words.counted(cards.length), size });
    }
    return sorted(this.inDeck(cards));
  }
  readGroups(given) {
    return this.notation.groups(given).map((cards) => {
      if (cards.length === SMALL || cards.length === BIG) return this.group(this.inDeck(cards));
      throw this.words.refusal(cards.length ? "group-size" : "empty-group", this.about(cards));
    });
  }
  /** A partition that the rules allow, from its groups in any order. */
  readPartition(given) {
    const partition = this.readSplit(given);
    if (!partition.isValid) throw this.faultIn(partition);
    return partition;
  }
  /** A partition of the right shape, which the rules may yet forbid. */
  readSplit(given) {
    const groups = this.notation.groups(given);
    const hand = sorted(this.notation.different(groups.flat()));
    this.checkShape(groups);
    this.inDeck(hand);
    const pickOf = this.tables.field("layout.pick").data;
    const picks = Array(SLOTS).fill(pickOf[0]);
    groups.sort((one, other) => one.length - other.length);
    groups.forEach((cards, at) => {
      const mask = cards.reduce((bits, card) => bits | 1 << hand.indexOf(card), 0);
      picks[this.slots[at]] = pickOf[mask];
    });
    return this.partition(hand, picks);
  }
  /** The partition with these picks of a sorted hand. */
  partition(hand, picks) {
    const { machine, tables } = this;
    const ordered = machine.array("u2", picks, 1, SLOTS);
    const packed = machine.empty("i4", 1, SLOTS);
    const isValid = machine.empty("u1", 1);
    machine.call("pack_each", tables, this.asHands(hand), ordered, packed, isValid);
    const maskOf = tables.field("layout.mask").data;
    const groups = this.slots.map((slot) => {
      const mask = maskOf[ordered.data[slot]];
      const cards = hand.filter((_, at) => mask >> at & 1);
      return this.described(cards, packed.data[slot]);
    });
    const text = groups.map((group) => group.text).join(" | ");
    return { hand, groups, packed: [...packed.data], isValid: isValid.data[0] > 0, text };
  }
  asHands(hand) {
    return this.machine.array("u1", hand, 1, hand.length);
  }
  /** Partitions as kernels take them: [partition, slot]. */
  asGroups(partitions) {
    const packed = partitions.flatMap((partition) => partition.packed);
    return this.machine.array("i4", packed, partitions.length, SLOTS);
  }
  mayDeclare(partition) {
    if (!this.settings.all_indi) return false;
    const totals = this.machine.zeros("i8", 1);
    return this.machine.call("best_all_indi", this.tables, this.asGroups([partition]), totals)[0] >= 0;
  }
  /** Why a partition is not valid. */
  faultIn({ groups }) {
    const [small, big] = groups.slice(-2);
    const [three] = big.cards.map((left) => this.group(big.cards.filter((card) => card !== left))).reverse().sort((one, other) => other.strength - one.strength);
    const kindOf = (group) => this.words.say(`kind.${group.kind}`);
    return this.words.refusal("big-weakest", {
      three: three.text,
      three_kind: kindOf(three),
      small: small.text,
      small_kind: kindOf(small)
    });
  }
  group(given) {
    const { machine, tables } = this;
    const cards = sorted(given);
    if (cards.length === BIG) {
      const [shape] = machine.call("big_shape", tables, ...cards);
      return this.described(cards, tables.field("big_group").data[shape]);
    }
    const strength = tables.field("small_strength").data[(cards[0] * 52 + cards[1]) * 52 + cards[2]];
    return this.described(cards, tables.field("small_group").data[strength]);
  }
  described(cards, packed) {
    const { machine, tables } = this;
    const isBig = cards.length === BIG;
    const strength = packed >> machine.constant("packing.STRENGTH_SHIFT");
    const name = tables.field(isBig ? "big_name" : "small_name").data[strength];
    const ranks = machine.constant("tables.RANKS_IN_NAME");
    const kind = machine.constant("tables.CATEGORIES")[Math.floor(name / ranks)];
    return { cards, isBig, packed, strength, kind, topRank: name % ranks, text: cardsText(cards) };
  }
  checkShape(groups) {
    const sizes = groups.map((cards) => cards.length);
    const small = this.slots.length - 1;
    if (sorted(sizes).join() === [...Array(small).fill(SMALL), BIG].join()) return;
    if (groups.length < 2 || sizes.every((size) => size === 1)) {
      throw this.words.refusal("no-groups", { ...this.about(groups.flat()), small });
    }
    const odd = groups.find((cards) => cards.length !== SMALL && cards.length !== BIG);
    if (odd) throw this.words.refusal("shape.group", { ...this.about(odd), small });
    throw this.words.refusal("shape", { sizes: this.words.figure(sizes.join(", ")), small });
  }
  about(cards) {
    return { group: cardsText(sorted(cards)), cards: this.words.counted(cards.length) };
  }
  inDeck(cards) {
    const card = cards.find((each) => each >= this.deck.length);
    if (card !== void 0) throw this.words.refusal("not-in-deck", { card: cardName(card) });
    return cards;
  }
};

// engine/keys.ts
function checksum(bytes) {
  let sum2 = ~0;
  for (const byte of bytes) {
    sum2 ^= byte;
    for (let bit = 0; bit < 8; bit++) sum2 = sum2 >>> 1 ^ (sum2 & 1 ? 3988292384 : 0);
  }
  return ~sum2 >>> 0;
}
var encoder = new TextEncoder();
function subkeys(keys, purpose) {
  const salted = keys.machine.empty("i8", keys.length);
  salted.data.set(keys.data);
  keys.machine.call("salt_keys", checksum(encoder.encode(purpose)), salted);
  return salted;
}
function dealKeys(machine, seed, purpose, count) {
  const [root] = subkeys(machine.array("i8", [seed]), purpose).data;
  const keys = machine.empty("i8", count);
  const numbers = keys.data;
  for (let at = 0; at < count; at++) numbers[at] = BigInt(at);
  machine.call("numbers_to_keys", root, keys);
  return keys;
}
function fractions(keys) {
  const halves = new Uint32Array(keys.machine.buffer, keys.address, 2 * keys.length);
  return Float64Array.from({ length: keys.length }, (_, at) => {
    return (halves[2 * at + 1] * 2 ** 21 + (halves[2 * at] >>> 11)) / 2 ** 53;
  });
}
function dealHands(pack, cards, keys) {
  const { machine } = keys;
  const hands = machine.empty("u1", keys.length, pack.length / cards, cards);
  const owners = machine.empty("u1", pack.length);
  machine.call("deal_each", machine.array("u1", pack), subkeys(keys, "cards"), owners, hands);
  return hands;
}

// engine/rules.ts
var MOST_TOTAL = 1e6;
var SWITCHES = { yes: "true", on: "true", no: "false", off: "false" };
function readRules(book, given) {
  const freeOrder = book.presets["free-order"];
  if (typeof given === "object" && given !== null && !Array.isArray(given)) {
    return { ...freeOrder, ...readSettings(book, Object.entries(given)) };
  }
  const parts = shortText("rules", given).split(/,| with (?=\w+=)/);
  let settings = freeOrder;
  let changedBy = "";
  for (const part of parts.map((each) => each.trim()).filter(Boolean)) {
    const preset = entry(book.presets, asWord(part));
    if (preset && changedBy) {
      throw new Error(
        `the preset ${part} sets everything, so it would undo '${changedBy}'; put the preset first`
      );
    }
    settings = preset ?? { ...settings, ...settingsIn(book, part) };
    changedBy = preset ? "" : part;
  }
  return { ...settings };
}
function settingsIn(book, part) {
  const variant = entry(book.variants, asWord(part));
  if (variant) return variant;
  const [name, ...value] = part.split("=");
  if (value.length) return readSettings(book, [[name, value.join("=")]]);
  const known = [...Object.keys(book.presets), ...Object.keys(book.variants)];
  throw new Error(`no preset or variant is named ${quoted(part)}; ${oneOf(known)}`);
}
function readSettings(book, given) {
  const pairs = given.map(([typed, value]) => {
    const name = asWord(typed).replaceAll("-", "_");
    const setting = entry(book.settings, name);
    if (!setting) {
      throw new Error(`unknown setting ${quoted(typed)}; ${oneOf(Object.keys(book.settings))}`);
    }
    const word = asWord(typeof value === "object" ? "" : String(value));
    if (!Array.isArray(setting)) {
      return [name, whole(name, /^\d+$/.test(word) ? +word : value, setting.low, setting.high)];
    }
    const meant = typeof setting[0] === "boolean" ? entry(SWITCHES, word) ?? word : word;
    const found = setting.find((each) => String(each) === meant);
    if (found === void 0)
      throw new Error(`${name} cannot be ${quoted(value)}; ${oneOf(setting)}`);
    return [name, found];
  });
  return Object.fromEntries(pairs);
}
function asWord(text) {
  return text.trim().toLowerCase().replace(/[\s_]+/g, "-");
}
function sidesOf(settings) {
  return settings.partnership ? [
    [0, 2],
    [1, 3]
  ] : [[0], [1], [2], [3]];
}
function readTotals(given, settings) {
  if (given == null) return null;
  const sides = sidesOf(settings);
  const numbers = typeof given === "string" ? given.split(",").map(asNumber) : given;
  if (!Array.isArray(numbers) || ![SEATS, sides.length].includes(numbers.length)) {
    throw new Error(
      `totals are four whole numbers, yours first, such as 940,610,880,450; not ${quoted(given)}`
    );
  }
  const totals = [...numbers, 0, 0].slice(0, SEATS).map((total) => whole("a total", total, -MOST_TOTAL, MOST_TOTAL));
  if (sides.some((side) => sum(side.map((seat) => totals[seat])) >= settings.target)) {
    throw new Error(
      `these totals have reached the target of ${settings.target}: the match is over`
    );
  }
  return totals;
}
function asNumber(text) {
  return /^\s*-?\d+\s*$/.test(text) ? Number(text) : text;
}

// engine/models.ts
function isLearntAlike(game, other) {
  const ignored = [...game.machine.constant("learnt.NOT_LEARNT")];
  if (other.big_group !== "extended") ignored.push("big_pair");
  return Object.entries(game.settings).every(([name, value]) => {
    return ignored.includes(name) || other[name] === value;
  });
}
function modelFor(game) {
  const { machine, data: data2, settings } = game;
  return machine.kept(`model ${game.key}`, () => {
    const trained = data2.book.tree.trained.find((each) => isLearntAlike(game, each.rules));
    if (trained) return { model: trained, archive: data2.book, isCarriedOver: false };
    const amounts = machine.constant("learnt.AMOUNTS");
    const gap = ({ rules }) => sum(amounts.map((name) => Math.abs(rules[name] - settings[name])));
    const sidesDiffer = ({ rules }) => Number(rules.partnership !== settings.partnership);
    const [model] = data2.tables.tree.models.filter((each) => each.name in game.kind.like_strengths).sort((one, other) => sidesDiffer(one) - sidesDiffer(other) || gap(one) - gap(other));
    return { model, archive: data2.tables, isCarriedOver: !isLearntAlike(game, model.rules) };
  });
}
function learntArranger(game) {
  const { model, archive } = modelFor(game);
  const arranger = game.machine.record("ARRANGER").fill(archive, model.arranger);
  arranger.fill(game.data.tables, game.kind.catalogues, "catalogues.");
  carryOver(game, arranger, ["small_value"], ["big_value", "big_unit_value"]);
  return arranger;
}
function learntPlayer(game) {
  const { model, archive } = modelFor(game);
  const player = game.machine.record("PLAYER").fill(archive, model.player);
  carryOver(game, player, [], []);
  return player;
}
function carryOver(game, record, smallFields, bigFields) {
  const { model, isCarriedOver } = modelFor(game);
  if (!isCarriedOver) return;
  const likes = game.kind.like_strengths[model.name];
  const [small, big] = likes.map((stored) => game.data.tables.numbers(stored));
  for (const name of ["quantiles.small", ...smallFields]) renumber(record.field(name), small);
  for (const name of ["quantiles.big", ...bigFields]) renumber(record.field(name), big);
}
function renumber({ data: data2 }, like) {
  const known = data2.slice();
  for (let at = 0; at < data2.length; at++) {
    const strength = at % like.length;
    data2[at] = known[at - strength + like[strength]];
  }
}

// engine/strategy-text.ts
function parseStrategy(text) {
  const [arranger, player, ...more] = splitOutsideBrackets(text.trim(), "/");
  if (more.length) {
    throw new Error(`${quoted(text)} has a '/' too many; a strategy is ARRANGER/PLAYER`);
  }
  return player === void 0 ? [parseRole(arranger)] : [parseRole(arranger), parseRole(player)];
}
function parseRole(given) {
  const text = given.trim();
  const [name, ...options] = splitOutsideBrackets(text, "@");
  if (!/^[\w-]+$/.test(name)) {
    throw new Error(`cannot read the strategy ${quoted(text)}; expected a name such as medium`);
  }
  const pairs = options.map((option) => {
    const [key, value, ...more] = splitOutsideBrackets(option, "=");
    if (!value || more.length) {
      throw new Error(`cannot read the options of ${quoted(text)}; expected @name=value`);
    }
    return [key.replace(/^\((.*)\)$/, "$1"), value];
  });
  return { text, name: name.toLowerCase(), options: new Map(pairs) };
}
function splitOutsideBrackets(text, divider) {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "(") depth++;
    if (character === ")") depth--;
    if (character === divider && !depth) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

// engine/strategies.ts
var PROFILE = /^(?:profile@file=)?(.+?)(?:@player=(.+))?$/;
function readStrategy(game, given) {
  const text = shortText("a strategy", given);
  return game.machine.kept(`strategy ${game.key} ${text}`, () => {
    return fromProfile(game, text) ?? builtIn(game, text);
  });
}
function readPlayer(game, given) {
  const usual = game.settings.order === "free" ? "equilibrium" : "strongest-first";
  return playerOf(game, parseRole(shortText("play", given ?? usual)));
}
function draw({ styles }, keys) {
  const parts = styles.map((style) => ` ${style.name} ${fixed(style.chance, 6)}`);
  const shares = fractions(subkeys(keys, `mix${parts.join("")}`));
  return Uint16Array.from(shares, (share) => {
    let drawn = 0;
    let bound = styles[0].chance;
    while (drawn < styles.length - 1 && share >= bound) bound += styles[++drawn].chance;
    return drawn;
  });
}
function usesModel({ styles }) {
  return styles.some((style) => style.arranger.isLearnt || style.player.isLearnt);
}
function profileIn(profiles, text) {
  const name = PROFILE.exec(text)?.[1] ?? "";
  return entry(profiles, name) ?? entry(profiles, `${name}.json`);
}
function builtIn(game, text) {
  const [first, second] = parseStrategy(text);
  const mix = composed(game, first);
  const whole2 = mix ?? single(game, first);
  if (!second) return whole2;
  const player = playerOf(game, second);
  const name = `${whole2.name}/${player.name}`;
  return {
    name,
    styles: whole2.styles.map((style) => ({ ...style, player, ...!mix && { name } }))
  };
}
function single(game, role) {
  const { usual_players, levels } = game.data.book.tree;
  const name = entry(levels, role.name) ?? role.name;
  const usual = entry(usual_players, name);
  if (!usual) {
    const known = [...Object.keys(levels), ...Object.keys(usual_players), "mixed", "mix"];
    throw new Error(`no quick strategy is named ${quoted(role.name)}; ${oneOf(known)}`);
  }
  const noise = noiseOf(role);
  const arranger = arrangerOf(game, { name, noise, contents: null });
  arranger.name = name === role.name ? shownName(role, arranger.isLearnt) : role.text;
  const player = storedPlayer(game, { name: usual, noise, contents: null });
  return { name: arranger.name, styles: [{ name: arranger.name, chance: 1, arranger, player }] };
}
function composed(game, role) {
  if (role.name === "mix") {
    const parts2 = [...role.options].map(([part, weight]) => ({ part, weight: Number(weight) }));
    return mixture(game, role.text, parts2);
  }
  if (role.name !== "mixed") return void 0;
  if (role.options.size) throw new Error("'mixed' has no options");
  const parts = Object.entries(game.data.book.tree.pool).map(([part, weights]) => {
    return { part, weight: weights[game.settings.order] };
  });
  return mixture(game, role.text, parts);
}
function mixture(game, name, parts) {
  if (!parts.every(({ weight }) => weight >= 0 && weight < 1e300) || !parts.some((each) => each.weight)) {
    throw new Error("a mix has weights of 0 or more, not all 0, as in mix@greedy=2@peaks=1");
  }
  const weighted = parts.flatMap(({ part, weight }) => {
    const { styles } = builtIn(game, part);
    return weight ? styles.map((style) => ({ ...style, chance: weight * style.chance })) : [];
  });
  const byName = (one, other) => Number(one.name > other.name) - Number(one.name < other.name);
  const rounded = (style) => Number(style.chance.toPrecision(10));
  weighted.sort((one, other) => rounded(other) - rounded(one) || byName(one, other));
  const total = sum(weighted.map((style) => style.chance));
  return { name, styles: weighted.map((style) => ({ ...style, chance: style.chance / total })) };
}
function fromProfile(game, text) {
  const profile = profileIn(game.data.book.tree.profiles, text);
  if (!profile) return void 0;
  if (!isLearntAlike(game, profile.rules)) {
    throw new Error(`the profile ${quoted(text)} was made under other rules; name those rules`);
  }
  const player = PROFILE.exec(text)?.[2];
  const stored = player ? entry(profile.players, player) : profile.styles;
  if (!stored) {
    throw new Error(
      `the profile has no player ${quoted(player)}; ${oneOf(Object.keys(profile.players))}`
    );
  }
  const styles = stored.map((style) => {
    return {
      ...style,
      arranger: arrangerOf(game, style.arranger),
      player: storedPlayer(game, style.player)
    };
  });
  return { name: text, styles };
}
function playerOf(game, role) {
  const { players } = game.data.tables.tree;
  if (entry(players, role.name) === void 0) {
    throw new Error(
      `no quick player is named ${quoted(role.name)}; ${oneOf(Object.keys(players))}`
    );
  }
  const player = storedPlayer(game, { name: role.name, noise: noiseOf(role), contents: null });
  return { ...player, name: shownName(role, player.isLearnt) };
}
function shownName(role, isLearnt) {
  return isLearnt || role.options.size ? role.text : role.name;
}
function noiseOf({ name, options }) {
  const unknown = [...options.keys()].find((option) => option !== "noise");
  if (unknown !== void 0)
    throw new Error(`'${name}' has no option ${quoted(unknown)} here, only noise`);
  const noise = Number(options.get("noise") ?? 0);
  if (!(noise >= 0 && noise <= 1)) {
    throw new Error(
      `noise is a share from 0 to 1, such as 0.1, not ${quoted(options.get("noise"))}`
    );
  }
  return noise;
}
function arrangerOf(game, role) {
  const contents = role.contents ?? game.kind.arrangers[role.name];
  const archive = role.contents ? game.data.book : game.data.tables;
  return keptRole(game, "arranger", role, !contents, () => {
    const { machine } = game;
    const record = contents ? machine.record("ARRANGER").fill(archive, contents) : learntArranger(game);
    machine.call("set_ceilings", record);
    return record;
  });
}
function storedPlayer(game, role) {
  const { book, tables } = game.data;
  const contents = role.contents ?? tables.tree.players[role.name];
  const archive = role.contents ? book : tables;
  return keptRole(game, "player", role, !contents, () => {
    return contents ? game.machine.record("PLAYER").fill(archive, contents) : learntPlayer(game);
  });
}
function keptRole(game, kind, role, isLearnt, make) {
  const key = `${kind} ${game.key} ${JSON.stringify(role)}`;
  const withNoise = () => {
    const record = make();
    record.set("noise", role.noise);
    return record;
  };
  const { machine } = game;
  return {
    name: role.name,
    noise: role.noise,
    isLearnt,
    record: () => machine.kept(key, withNoise)
  };
}

// engine/simulation.ts
var OPPONENTS = [1, 2, 3];
var CHUNK_DEALS = 1024;
var Situation = class {
  constructor(game, hand, against, play, place, totals, seed) {
    this.game = game;
    this.hand = hand;
    this.against = against;
    this.play = play;
    this.place = place;
    this.totals = totals;
    this.seed = seed;
    this.styles = [...new Set(against.flatMap((strategy) => strategy.styles))];
    this.players = [play, ...this.styles.map((style) => style.player)];
    if (game.settings.order === "descending") this.players.fill(readPlayer(game, null));
  }
  game;
  hand;
  against;
  play;
  place;
  totals;
  seed;
  /** The player of seat 0, and then that of each style that may take another seat. */
  players;
  styles;
  get defaultSamples() {
    const isMix = this.against.some((strategy) => strategy.styles.length > 1);
    const needsMore = isMix && this.game.settings.order === "descending";
    return this.game.machine.constant(needsMore ? "simulation.MORE_SAMPLES" : "simulation.SAMPLES");
  }
  /** Whether every player that may sit in a seat is this plain one. */
  seatIs(seat, name) {
    const styles = seat ? this.against[seat - 1].styles : [];
    const numbers = seat ? styles.map((style) => 1 + this.styles.indexOf(style)) : [0];
    return numbers.every((at) => this.players[at].name === name && !this.players[at].noise);
  }
  /** A bit for each seat that the quick kernels play as `thrifty`, not `strongest-first`. */
  get thriftySeats() {
    return range(SEATS).reduce(
      (bits, seat) => bits | +!this.seatIs(seat, "strongest-first") << seat,
      0
    );
  }
  /** Whether the kernel for players who only compare strengths gives the right scores. */
  get playersOnlyCompare() {
    const compares = (seat) => this.seatIs(seat, "strongest-first") || this.seatIs(seat, "thrifty");
    return range(SEATS).every(compares) && !this.game.settings.bust_penalty;
  }
};
function arrangeHands(game, arranger, hands, places, keys) {
  const { machine, tables } = game;
  const picks = machine.empty("u2", hands.length, SLOTS);
  const groups = machine.empty("i4", hands.length, SLOTS);
  const scratch = machine.record("ARRANGER_SCRATCH");
  machine.call(
    "arrange_each",
    tables,
    arranger.record(),
    scratch,
    hands,
    places,
    keys,
    picks,
    groups
  );
  return { picks, groups };
}
function arrangeSeat(game, arranger, seat, numbers, deals) {
  const { machine, settings } = game;
  const [, seats, cards] = deals.hands.shape;
  const hands = machine.empty("u1", numbers.length, settings.cards);
  const places = machine.empty("i8", numbers.length);
  const keys = machine.empty("i8", numbers.length);
  const [all, some] = [deals.hands.data, hands.data];
  const [allKeys, someKeys, somePlaces] = [deals.keys.data, keys.data, places.data];
  numbers.forEach((deal, row) => {
    const first = (deal * seats + seat - (SEATS - seats)) * cards;
    for (let at = 0; at < cards; at++) some[row * cards + at] = all[first + at];
    somePlaces[row] = BigInt(around(seat - deals.leaders[deal]));
    someKeys[row] = allKeys[deal];
  });
  const made = arrangeHands(game, arranger, hands, places, subkeys(keys, `arrange ${seat}`)).groups.data;
  const groups = deals.groups.data;
  numbers.forEach((deal, row) => {
    for (let slot = 0; slot < SLOTS; slot++) {
      groups[(deal * SEATS + seat) * SLOTS + slot] = made[row * SLOTS + slot];
    }
  });
}
var Deals = class {
  constructor(situation, purpose, count) {
    this.situation = situation;
    const { game, place, seed } = situation;
    const { machine } = game;
    this.keys = dealKeys(machine, seed, purpose, count);
    this.leaderList = range(count).map((deal) => around(place ? 1 - place : deal + seed % SEATS));
    this.leaders = machine.array("i8", this.leaderList);
    this.groups = machine.zeros("i4", count, SEATS, SLOTS);
    this.seated = machine.zeros("i8", count, SEATS);
  }
  situation;
  keys;
  leaders;
  groups;
  seated;
  leaderList;
  dealt = 0;
  dealUpTo(end) {
    const { game, hand, against, styles } = this.situation;
    const start = this.dealt;
    if (end <= start) return;
    this.dealt = end;
    game.machine.briefly(() => {
      const keys = this.keys.rows(start, end);
      const unseen = game.deck.filter((card) => !hand.includes(card));
      const hands = dealHands(unseen, game.settings.cards, keys);
      const leaders = this.leaderList.slice(start, end);
      const dealt = { keys, leaders, hands, groups: this.groups.rows(start, end) };
      const seated = this.seated.rows(start, end).data;
      for (const seat of OPPONENTS) {
        const strategy = against[seat - 1];
        const byStyle = strategy.styles.map(() => []);
        for (const [deal, drawn] of draw(strategy, keys).entries()) byStyle[drawn].push(deal);
        strategy.styles.forEach((style, at) => {
          const player = BigInt(1 + styles.indexOf(style));
          for (const deal of byStyle[at]) seated[deal * SEATS + seat] = player;
          if (byStyle[at].length) arrangeSeat(game, style.arranger, seat, byStyle[at], dealt);
        });
      }
    });
  }
  /** Scores [partition, deal, seat], and what each own group won [partition, deal, slot]. */
  playInFull(own, start, end) {
    const { game, players } = this.situation;
    const { machine, tables } = game;
    const distinct2 = players.map((player) => player.record());
    const stacked = machine.stack("PLAYER", distinct2);
    const scores = machine.empty("i2", own.length, end - start, SEATS);
    const gains = machine.empty("i2", own.length, end - start, SLOTS);
    const dealt = [this.groups, this.seated, this.leaders].map((each) => each.rows(start, end));
    dealt.push(subkeys(this.keys.rows(start, end), "play"));
    const scratch = [machine.record("PLAYOUT"), machine.record("MOVE_MEMORY")];
    machine.call("play_in_seat_0", tables, stacked, ...scratch, own, dealt, [scores, gains]);
    return { scores, gains };
  }
  playForScores(own, start, end) {
    const { game, playersOnlyCompare, thriftySeats } = this.situation;
    if (!playersOnlyCompare) return this.playInFull(own, start, end).scores;
    const { machine, tables } = game;
    const [partitions, deals] = [own.length, end - start];
    const won = machine.empty("i8", deals, partitions);
    const dealt = [this.groups.rows(start, end), this.leaders.rows(start, end)];
    const scratch = machine.empty("i8", 2, partitions);
    machine.call("compare_in_seat_0", tables, thriftySeats, own, ...dealt, scratch, won);
    const scores = machine.empty("i2", partitions, deals, SEATS);
    const byPartition = new BigInt64Array(machine.buffer, scores.address, partitions * deals);
    const byDeal = won.data;
    for (let at = 0; at < byDeal.length; at++) {
      byPartition[at % partitions * deals + Math.floor(at / partitions)] = byDeal[at];
    }
    return scores;
  }
  /** [objective, partition, deal]: the side's points and, with totals, its chance in the match. */
  objectives(scores, start, end) {
    const { game, totals } = this.situation;
    const { machine, settings } = game;
    const count = scores.length * (end - start);
    const objectives = machine.zeros("f8", totals ? 2 : 1, scores.length, end - start);
    const [values, bySeat2] = [objectives.data, scores.data];
    for (const seat of sidesOf(settings)[0]) {
      for (let at = 0; at < count; at++) values[at] += bySeat2[at * SEATS + seat];
    }
    if (!totals) return objectives;
    const step = settings.dealer_moves === "with-play" ? 1 : -1;
    const later = laterScores(game, this.situation.against[0]);
    const match = [machine.array("i8", totals), settings.target, settings.partnership, step, later];
    const keys = subkeys(this.keys.rows(start, end), "later deals");
    const wins = machine.empty("i8", scores.length, end - start);
    machine.call("count_wins", match, scores, this.leaders.rows(start, end), keys, wins);
    const certain = machine.constant("match_odds.CERTAIN");
    for (const [at, won] of wins.data.entries()) values[count + at] = Number(won) / certain;
    return objectives;
  }
};
function laterScores(game, opponent) {
  const { machine, tables, deck, settings } = game;
  const [{ arranger, player }] = opponent.styles;
  return machine.kept(`later scores ${game.key} ${opponent.name}`, () => {
    const count = machine.constant("simulation.LATER_DEALS");
    const scores = machine.empty("i4", count, SEATS);
    const players = Array(SEATS).fill(player.record());
    machine.briefly(() => {
      const keys = dealKeys(machine, 0, "later deals", count);
      const groups = machine.empty("i4", count, SEATS, SLOTS);
      const hands = dealHands(deck, settings.cards, keys);
      const dealt = { keys, leaders: Array(count).fill(0), hands, groups };
      for (const seat of range(SEATS)) arrangeSeat(game, arranger, seat, range(count), dealt);
      const played = [
        scores,
        machine.empty("i4", count, SEATS, SLOTS),
        machine.empty("u1", count, SEATS * SLOTS)
      ];
      const deals = [groups, machine.zeros("i8", count), subkeys(keys, "play")];
      machine.call("play_each", tables, players, machine.record("PLAYOUT"), ...deals, played);
    });
    return scores;
  });
}
function inChunks(game, start, end, size, work) {
  for (let first = start; first < end; first += size) {
    game.machine.briefly(() => work(first, Math.min(first + size, end)));
  }
}

// engine/choosing.ts
var Candidates = class {
  constructor(game, hand) {
    this.game = game;
    this.hand = hand;
    const { machine, tables, kind, data: data2 } = game;
    const rows = 1 << machine.constant("candidates.ROW_BITS");
    this.examples = machine.empty("u2", rows, SLOTS);
    const groups = machine.empty("i4", rows, SLOTS);
    const [valid, distinct2] = machine.briefly(() => {
      const every = kind.every_partition.map(({ shape, data: stored }, at) => {
        const array = machine.empty(at ? "u1" : "u2", ...shape);
        array.bytes.set(data2.tables.bytes(stored));
        return array;
      });
      const scratch = [machine.record("RANKED_HAND"), machine.zeros("i8", rows)];
      const out = [this.examples, groups, machine.empty("u2", 0, SLOTS), machine.empty("i4", 0)];
      return machine.call(
        "list_candidates",
        tables,
        machine.array("u1", hand),
        every,
        ...scratch,
        out
      );
    });
    this.valid = valid;
    this.groups = groups.rows(0, distinct2);
  }
  game;
  hand;
  /** How many valid partitions the hand has. */
  valid;
  groups;
  examples;
  numberOf({ packed }) {
    const groups = this.groups.data;
    let row = 0;
    while (row < groups.length && packed.some((group, slot) => groups[row + slot] !== group))
      row += SLOTS;
    return row / SLOTS;
  }
  partition(number) {
    return this.game.partition(this.hand, this.examples.rows(number, number + 1).data);
  }
};
function choose(situation, candidates, most, include, wanted) {
  const { machine, tables, settings } = situation.game;
  const share = Math.floor(most / machine.constant("choosing.SCREENING_SHARE"));
  const screened = Math.min(most, Math.max(machine.constant("choosing.SCREENING_DEALS"), share));
  const deals = new Deals(situation, "choose", most);
  deals.dealUpTo(screened);
  const totals = screen(situation, candidates, deals, screened);
  const count = candidates.groups.length;
  const late = sum(machine.constant("race.LATE_ENTRANTS"));
  const room = include.length + machine.constant("race.ENTRANTS") + 2 * wanted + late;
  const state = machine.record("RACE_STATE");
  state.set("wanted", wanted);
  state.set("most_deals", most);
  const contenders = machine.record("CONTENDER", room);
  const asked = machine.empty("i8", room);
  const utilities = machine.empty("f4", room, most);
  const scratch = [machine.empty("i8", count), machine.empty("i8", count)];
  const cells = machine.empty("i4", 1 << 32 - Math.clz32(count));
  const race = [state, candidates.groups, totals, contenders, asked, utilities, ...scratch, cells];
  const included = machine.array(
    "i8",
    include.map((each) => candidates.numberOf(each))
  );
  machine.call("start", tables, race, deals.groups.rows(0, screened), included);
  while (state.get("asked")) {
    const places = Array.from(asked.rows(0, state.get("asked")).data, Number);
    const own = machine.empty("i4", places.length, SLOTS);
    places.forEach((place, row) => {
      const candidate = contenders.at(place).get("candidate");
      own.data.set(candidates.groups.rows(candidate, candidate + 1).data, row * SLOTS);
    });
    deals.dealUpTo(state.get("end_deal"));
    inChunks(
      situation.game,
      state.get("first_deal"),
      state.get("end_deal"),
      CHUNK_DEALS,
      (start, end) => {
        const values = utilitiesOn(situation, deals, own, start, end);
        places.forEach((place, row) => {
          const size = end - start;
          utilities.data.set(values.subarray(row * size, (row + 1) * size), place * most + start);
        });
      }
    );
    machine.call("tell", tables, race);
  }
  const [ideas] = machine.call("finish", race);
  const [toDeclare] = settings.all_indi ? machine.call("best_all_indi", tables, candidates.groups, totals) : [-1];
  return { ranked: Array.from(asked.rows(0, ideas).data, Number), toDeclare };
}
function utilitiesOn(situation, deals, own, start, end) {
  const objectives = deals.objectives(deals.playForScores(own, start, end), start, end);
  const points = objectives.rows(0, 1).data;
  if (!situation.totals) return points;
  const worth = situation.game.machine.constant("simulation.CHANCE_FOR_A_POINT");
  return objectives.rows(1, 2).data.map((chance, at) => chance + points[at] * worth);
}
function screen(situation, candidates, deals, screened) {
  const { game, thriftySeats } = situation;
  const { machine, tables } = game;
  const count = candidates.groups.length;
  const hand = machine.record("HAND_LEVELS");
  const [order, byMiddle] = range(2).map(() => machine.empty("u4", count));
  const own = [
    hand,
    order,
    machine.empty("i4", count, SLOTS),
    machine.empty("u2", count, BIG_SLOT),
    byMiddle
  ];
  machine.call("fill_index", tables, candidates.groups, own);
  const levels = hand.get("count");
  const totals = machine.zeros("i8", count);
  inChunks(game, 0, screened, machine.constant("simulation.BATCH_DEALS"), (start, end) => {
    const boxes = (end - start) * machine.constant("screening.BOXES");
    const ranges = machine.zeros("i4", levels, end - start, 2);
    const changes = [machine.empty("u4", boxes), machine.empty("i8", boxes), ranges];
    const bigChanges = machine.zeros("i8", count + 1);
    const dealt = [deals.groups.rows(start, end), deals.leaders.rows(start, end)];
    machine.call(
      "play_boxes",
      tables,
      thriftySeats,
      own,
      ...dealt,
      machine.record("BANDING"),
      changes,
      bigChanges
    );
    const batch = machine.empty("i8", count);
    machine.call(
      "add_up_changes",
      own,
      changes,
      bigChanges,
      machine.zeros("i8", 2, levels * levels),
      batch
    );
    const [sums, parts] = [totals.data, batch.data];
    for (let at = 0; at < count; at++) sums[at] += parts[at];
  });
  return totals;
}

// engine/measuring.ts
function distinct(partitions) {
  return [...new Map(partitions.map((each) => [each.text, each])).values()];
}
function errorsInInterval({ machine, data: data2 }, observations) {
  const series = machine.constant("statistics.T_SERIES");
  const bySeries = sum(series.map((term, power) => term / (observations - 1) ** power));
  return data2.book.tree.student_t[observations] ?? bySeries;
}
function lossOf(game, scored, samples) {
  const value = scored.match_behind ?? scored.behind;
  const isForMatch = scored.match_behind !== void 0;
  const error = (isForMatch ? scored.match_behind_stderr : scored.behind_stderr) ?? Number.NaN;
  const half = error * errorsInInterval(game, samples);
  const most = isForMatch ? 1 : widestGap(game);
  return { value, low: Math.max(value - half, -most), high: Math.min(value + half, most) };
}
function widestGap({ machine, settings, data: data2, deck, slots }) {
  const bonuses = Object.keys(data2.tables.tree.bonus_marks);
  const points = sum(deck.map((card) => data2.book.tree.card_points[card]));
  const highest = points + slots.length * Math.max(...bonuses.map((name) => settings[name]));
  const declared = settings.all_indi ? machine.constant("deal.ALL_INDI_SCORE") : 0;
  return highest - sidesOf(settings)[0].length * Math.min(-settings.bust_penalty, declared);
}
var FreshDeals = class {
  constructor(situation, best, samples, attempt) {
    this.situation = situation;
    this.best = best;
    this.samples = samples;
    this.objective = situation.game.machine.constant(
      situation.totals ? "figures.MATCH" : "figures.POINTS"
    );
    this.deals = new Deals(situation, `report${" again".repeat(attempt)}`, samples);
    this.deals.dealUpTo(samples);
  }
  situation;
  best;
  samples;
  objective;
  deals;
  measured = /* @__PURE__ */ new Map();
  measure(partitions) {
    const unmeasured = [this.best, ...partitions].filter((each) => !this.measured.has(each.text));
    if (!unmeasured.length) return;
    const played = distinct([this.best, ...unmeasured]);
    const figures = this.play(played, false);
    for (const [at, each] of played.entries()) this.measured.set(each.text, figures.at(at));
  }
  figuresOf(partition) {
    return this.measured.get(partition.text);
  }
  figures(partitions) {
    const records = partitions.map((each) => this.figuresOf(each));
    return this.situation.game.machine.stack("FIGURES", records);
  }
  declaring(partition) {
    return this.scored(partition, this.play([this.best, partition], true).at(1));
  }
  scored(partition, figures = this.figuresOf(partition)) {
    const { game, totals } = this.situation;
    const known = (error) => Number.isNaN(error) ? null : error;
    const worth = figures.field("worth", "f8").data;
    const behind = figures.field("behind", "f8").data;
    const bySlot = (name) => game.slots.map((slot) => figures.list(name)[slot]);
    return {
      groups: partition.groups.map(names),
      categories: partition.groups.map(category),
      points: worth[0],
      stderr: known(worth[1]),
      behind: behind[0],
      behind_stderr: known(behind[1]),
      ...totals && {
        match_chance: worth[2],
        match_chance_stderr: known(worth[3]),
        match_behind: behind[2],
        match_behind_stderr: known(behind[3])
      },
      win_chances: bySlot("chances"),
      group_points: bySlot("gains")
    };
  }
  play(partitions, lastDeclares) {
    const { game } = this.situation;
    const { machine } = game;
    const own = game.asGroups(partitions);
    const sums = machine.zeros("f8", partitions.length, machine.constant("figures.SUMS"));
    inChunks(game, 0, this.samples, CHUNK_DEALS, (start, end) => {
      const { scores, gains } = this.deals.playInFull(own, start, end);
      if (lastDeclares) {
        const last = scores.rows(partitions.length - 1, partitions.length).data;
        const declared = machine.constant("deal.ALL_INDI_SCORE");
        for (let at = 0; at < last.length; at += SEATS) last[at] = declared;
      }
      machine.call("add_deals", this.deals.objectives(scores, start, end), gains, sums);
    });
    const figures = machine.record("FIGURES", partitions.length);
    partitions.forEach(({ packed, groups }, at) => {
      figures.at(at).field("groups").data.set(packed);
      const sets = new BigInt64Array(machine.buffer, figures.at(at).field("cards").address, SLOTS);
      groups.forEach(({ cards }, place) => {
        for (const card of cards) sets[game.slots[place]] |= 1n << BigInt(card);
      });
    });
    machine.call("estimate", sums, this.samples, figures);
    return figures;
  }
};

// engine/reasons.ts
var RANKS2 = "23456789TJQKA";
var FORMS = {
  quad: "set",
  troy: "set",
  pair: "set",
  "low-indi": "set",
  "two-pair": "two-pair"
};
var DECIDERS = {
  "two-pair": "two-pair",
  pair: "pair",
  "low-indi": "pair"
};
function reasonFor(game, fresh, other, loss, isGiven) {
  const { machine, tables, slots, words } = game;
  const found = machine.record("REASON");
  machine.call(
    "find_reason",
    tables,
    fresh.figuresOf(fresh.best),
    fresh.figuresOf(other),
    loss.low > 0,
    found
  );
  const place = (slot) => slots.includes(slot) ? slots.indexOf(slot) : null;
  const places = (bits) => [...slots.keys()].filter((at) => bits >> slots[at] & 1);
  const facts = {
    kind: machine.constant("reason.KINDS")[found.get("kind")],
    other: fresh.scored(other),
    is_given: isGiven,
    made: places(found.get("made")),
    broken: places(found.get("broken")),
    into_big: place(found.get("into_big")),
    out_of_big: place(found.get("out_of_big")),
    gainer: place(found.get("gainer")),
    twins: slots.map((slot) => place(found.list("twin")[slot]))
  };
  const whose = isGiven ? "given" : "natural";
  if (facts.kind === "same" || facts.kind === "equal") {
    return { text: words.say(`why.${facts.kind}.${whose}`), ...facts };
  }
  const steps = words.listed(stepsOf(facts, fresh.best.groups, other.groups, words));
  const purpose = purposeOf(facts, fresh.best.groups, fresh.scored(fresh.best), words);
  const advice = words.say(`why.${facts.kind}${steps ? "" : ".alone"}`, { steps, ...purpose });
  const gain = words.say(`why.gain.${whose}`, { gain: gainOf(facts.other, loss, words) });
  return { text: `${advice[0].toUpperCase()}${advice.slice(1)} ${gain}`, ...facts };
}
function stepsOf(facts, best, other, words) {
  const steps = [];
  if (facts.broken.length) {
    const broken = facts.broken.map((at) => nameOf(other[at], words));
    steps.push(words.say("why.break", { groups: words.listed(broken) }));
  }
  if (facts.out_of_big !== null) {
    steps.push(words.say("why.out-of-big", { group: nameOf(best[facts.out_of_big], words) }));
  }
  if (facts.into_big !== null) {
    steps.push(words.say("why.into-big", { group: nameOf(other[facts.into_big], words) }));
  }
  return steps;
}
function purposeOf(facts, best, scored, words) {
  if (facts.kind === "makes") {
    const made = facts.made.map((at) => best[at]);
    const kinds = `kinds.${made[0].kind}`;
    if (made.length > 1 && made.every((each) => each.kind === made[0].kind) && words.knows(kinds)) {
      return { groups: words.say(`several.${made.length}`, { kinds: words.say(kinds) }) };
    }
    return { groups: words.listed(made.map((group) => nameOf(group, words))) };
  }
  const { gainer } = facts;
  const twin = gainer === null ? null : facts.twins[gainer];
  if (gainer === null || twin === null) return {};
  const lastMoved = facts.into_big === null ? facts.out_of_big : best.length - 1;
  const percent = (share) => words.figure(`${fixed(100 * share, 0)}%`);
  return {
    group: gainer === lastMoved ? words.say("why.it") : nameOf(best[gainer], words),
    chance: percent(scored.win_chances[gainer]),
    before: percent(facts.other.win_chances[twin])
  };
}
function gainOf(other, loss, words) {
  if (other.match_chance === void 0) {
    return words.say("why.points", { points: words.figure(withInterval(loss)) });
  }
  const percents = { value: 100 * loss.value, low: 100 * loss.low, high: 100 * loss.high };
  return words.say("why.chance", { chance: words.figure(withInterval(percents, "%")) });
}
function nameOf({ kind, topRank, isBig }, words) {
  const top = RANKS2[Math.max(topRank - 2, 0)];
  const name = words.say(`name.${topRank === 1 ? "ace-low" : FORMS[kind] ?? "high"}`, {
    kind: words.say(kind === "low-indi" ? "kind.pair" : `kind.${kind}`),
    rank: words.say(`rank.${top}`),
    ranks: words.say(`ranks.${top}`)
  });
  return words.say(isBig ? "name.big" : "name.small", { name });
}
function comparisonText(game, best, others) {
  const { words, settings } = game;
  const [second] = [...others].sort((one, other) => other.strength - one.strength);
  const kinds = { best: words.say(`a.${best.kind}`), second: words.say(`a.${second.kind}`) };
  if (best.strength === second.strength) return words.say(`compare.equal.${settings.ties}`);
  if (best.kind !== second.kind) {
    return words.say(
      second.kind === "low-indi" ? "compare.beats.low-indi" : "compare.beats",
      kinds
    );
  }
  const [ours, theirs] = [best, second].map((group) => decidersOf(game, group));
  const at = ours.findIndex((rank, each) => rank !== theirs[each]);
  const hasKicker = best.isBig && settings.big_group === "best-three-kicker";
  if (hasKicker && at === ours.length - 1) return words.say("compare.by.kicker", kinds);
  if (best.kind.endsWith("run")) return words.say("compare.by.run", kinds);
  const isSet = best.kind === "troy" || best.kind === "quad";
  const decider = isSet ? "rank" : `${DECIDERS[best.kind] ?? "card"}.${at}`;
  return words.say("compare.by", { decider: words.say(`decider.${decider}`), ...kinds });
}
function decidersOf({ kind, data: data2 }, { isBig, strength }) {
  const number = data2.tables.numbers(kind.rankings[Number(isBig)])[strength - 1];
  return [15, 10, 5, 0].map((shift) => number >> shift & 31).filter(Boolean);
}

// engine/advice.ts
var MOST_SAMPLES = 32768;
var MOST_TOP = 50;
function advise(game, request, hand, given) {
  const { machine, settings } = game;
  const top = whole("top", request.top ?? (given ? 1 : 5), 1, MOST_TOP);
  const situation = situationOf(game, request, hand);
  const { against, play, place, totals, seed, defaultSamples } = situation;
  const samples = whole("samples", request.samples ?? defaultSamples, 1, MOST_SAMPLES);
  const rival = given ?? arrangedBy(readStrategy(game, "greedy").styles[0].arranger, situation);
  const include = [rival, arrangedBy(against[0].styles[0].arranger, situation)];
  const count = Math.max(top, machine.constant("evaluator.FEWEST_IDEAS"));
  const deals = Math.max(samples, machine.constant("evaluator.FEWEST_RACE_DEALS"));
  const wanted = count + machine.constant("evaluator.SPARE_IDEAS");
  const candidates = new Candidates(game, hand);
  const chosen = machine.briefly(() => choose(situation, candidates, deals, include, wanted));
  const likeRival = candidates.numberOf(rival);
  const raced = chosen.ranked.slice(0, 4 * count);
  const ideas = raced.map((each) => each === likeRival ? rival : candidates.partition(each));
  const { fresh, listed } = measureIdeas(situation, ideas, rival, count, samples);
  const loss = (scored) => lossOf(game, scored, samples);
  const declared = chosen.toDeclare < 0 ? null : fresh.declaring(candidates.partition(chosen.toDeclare));
  const shown = distinct([...given ? [given] : [], ...listed.slice(0, top)]);
  const runnersUp = listed.slice(1, Math.max(top, 2)).filter((each, at) => !at || each.text !== given?.text);
  const isLearnt = play.isLearnt || against.some(usesModel);
  return {
    hand: hand.map(cardName),
    rules: settings,
    against: against.map((strategy) => strategy.name),
    play: play.name,
    seat: place,
    totals,
    quick_trained: isLearnt && modelFor(game).model.is_quick,
    carried_over: isLearnt && modelFor(game).isCarriedOver,
    seed,
    samples,
    valid: candidates.valid,
    partitions: shown.map((each) => fresh.scored(each)),
    why: reasonFor(game, fresh, rival, loss(fresh.scored(rival)), given !== void 0),
    is_clear: runnersUp.every((each) => loss(fresh.scored(each)).low > 0),
    all_indi: declared && loss(declared).value < 0 ? declared : null
  };
}
function situationOf(game, request, hand) {
  const place = readPlace(request.seat);
  const totals = readTotals(request.totals, game.settings);
  const seed = readSeed(request.seed);
  const against = readOpponents(game, request.against ?? "mixed");
  const situation = new Situation(
    game,
    hand,
    against,
    readPlayer(game, request.play),
    place,
    totals,
    seed
  );
  for (const style of situation.styles) style.arranger.record();
  for (const player of situation.players) player.record();
  if (totals) laterScores(game, against[0]);
  return situation;
}
function readOpponents(game, given) {
  const texts = typeof given === "string" ? given.split(",") : list("against", given, 3);
  if (texts.length !== 1 && texts.length !== 3) {
    throw new Error(`expected one opponent strategy or three, not ${texts.length}`);
  }
  return [0, 1, 2].map((at) => readStrategy(game, texts[at % texts.length]));
}
function arrangedBy(arranger, { game, hand, place }) {
  const places = game.machine.array("i8", [(place ?? 2) - 1]);
  return game.partition(
    hand,
    arrangeHands(game, arranger, game.asHands(hand), places, places).picks.data
  );
}
function measureIdeas(situation, raced, rival, count, samples) {
  const { game } = situation;
  const { machine, tables } = game;
  let ideas = raced;
  for (let attempt = 0; ; attempt++) {
    const fresh = new FreshDeals(situation, ideas[0], samples, attempt);
    let listed = [];
    let measured = 0;
    while (listed.length < count && measured < ideas.length) {
      measured += count - listed.length;
      const some = ideas.slice(0, measured);
      fresh.measure([...some, rival]);
      const order = machine.empty("i8", some.length);
      const [found] = machine.call(
        "list_ideas",
        tables,
        fresh.figures(some),
        fresh.objective,
        order
      );
      listed = Array.from(order.rows(0, found).data, (at) => some[Number(at)]);
    }
    const compared = [...ideas.slice(0, measured), rival];
    const errors = errorsInInterval(game, samples);
    const [ahead] = machine.call("overtaker", fresh.figures(compared), fresh.objective, errors);
    if (!ahead || attempt + 1 === machine.constant("evaluator.MOST_ATTEMPTS"))
      return { fresh, listed };
    ideas = distinct([compared[ahead], ...ideas]);
  }
}
function grade(game, { why, samples }) {
  if (why.kind === "same") return "best";
  const { behind, behind_stderr } = why.other;
  const isClear = behind > (behind_stderr ?? Number.NaN) * errorsInInterval(game, samples);
  const faults = Object.entries(game.data.book.tree.faults);
  return faults.find(([, least]) => isClear && behind >= least)?.[0] ?? "good";
}

// engine/archive.ts
var Archive = class {
  tree;
  arrays;
  constructor(contents) {
    const end = 4 + lengthAt(contents, 0);
    this.tree = JSON.parse(new TextDecoder().decode(contents.subarray(4, end)));
    this.arrays = contents.subarray(end);
  }
  /** An array's bytes, as they lie in memory. */
  bytes([start, width, length, isDifferenced]) {
    const bytes = new Uint8Array(width * length);
    for (let plane = 0; plane < width; plane++) {
      const first = start + plane * length;
      for (let at = 0; at < length; at++) bytes[at * width + plane] = this.arrays[first + at];
    }
    if (isDifferenced) {
      const numbers = unsigned(bytes, width);
      for (let at = 1; at < length; at++) numbers[at] += numbers[at - 1];
    }
    return bytes;
  }
  numbers(stored) {
    return unsigned(this.bytes(stored), stored[1]);
  }
};
function unsigned(bytes, width) {
  if (width === 1) return bytes;
  return width === 2 ? new Uint16Array(bytes.buffer) : new Uint32Array(bytes.buffer);
}
function lengthAt(bytes, at) {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(at, true);
}
function unzipEach(data2) {
  const parts = [];
  for (let at = 0; at < data2.length; at += 4 + lengthAt(data2, at)) {
    parts.push(unzip(data2.slice(at + 4, at + 4 + lengthAt(data2, at))));
  }
  return Promise.all(parts);
}
async function unzip(zipped) {
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const reader = stream.getReader();
  const contents = new Uint8Array(lengthAt(zipped, zipped.length - 4));
  for (let filled = 0; filled < contents.length; ) {
    const { value } = await reader.read();
    if (!value) throw new Error("the engine's data is cut short");
    contents.set(value, filled);
    filled += value.length;
  }
  return contents;
}

// engine/deal.ts
var Deal = class {
  /** The partitions are those of the first seats. The others' groups are known only once laid. */
  constructor(game, partitions, leader) {
    this.game = game;
    const { machine, tables } = game;
    this.unplayed = range(SEATS).map((seat) => [...partitions[seat]?.groups ?? []]);
    this.records = machine.record("DEAL", 1);
    this.record = this.records.at(0);
    const packed = range(SEATS).flatMap((seat) => partitions[seat]?.packed ?? [0, 0, 0, 0]);
    this.groups = machine.array("i4", packed, 1, SEATS, SLOTS);
    machine.call(
      "start_deal",
      tables,
      this.record,
      machine.array("i4", packed, SEATS, SLOTS),
      leader
    );
  }
  game;
  record;
  tricks = [];
  /** The groups of the trick under way. */
  table = [];
  records;
  groups;
  unplayed;
  get isOver() {
    return this.tricks.length === this.game.slots.length;
  }
  get turn() {
    return this.game.machine.call("mover", this.record)[0];
  }
  /** The seat whose group holds the trick, or took the last one. */
  get holder() {
    return this.record.get("holder");
  }
  /** How many of the mover's small groups may be laid, and whether the big one may. */
  get moves() {
    const [small, big] = this.game.machine.call("legal_moves", this.game.tables, this.record);
    return [small, big];
  }
  get legal() {
    const [small, big] = this.moves;
    return this.unplayed[this.turn].filter((group, at) => group.isBig ? big : at < small);
  }
  /** Lay a group that is legal, or that of a seat whose partition is not known. */
  lay(group) {
    const { machine, tables, data: data2 } = this.game;
    const seat = this.turn;
    const known = this.unplayed[seat].findIndex((each) => each.text === group.text);
    const move = group.isBig ? BIG_SLOT : Math.max(known, 0);
    if (known < 0) this.record.field("held").data[seat * SLOTS + move] = group.packed;
    else this.unplayed[seat].splice(known, 1);
    machine.call("lay", tables, this.record, move);
    this.table.push(group);
    if (this.table.length < SEATS) return;
    const cards = this.table.flatMap((each) => each.cards);
    const points = sum(cards.map((card) => data2.book.tree.card_points[card]));
    this.tricks.push({
      leader: around(seat + 1),
      groups: this.table.map(names),
      winner: this.holder,
      points
    });
    this.table = [];
  }
  /** The scores so far, and the tricks that each seat has won by a troy. */
  result(declared) {
    const { machine, tables } = this.game;
    const rows = machine.record("ROW", 1);
    const flags = range(SEATS).map((seat) => Number(declared.includes(seat)));
    machine.call(
      "record_round",
      tables,
      this.records,
      this.groups,
      machine.array("u1", flags, 1, SEATS),
      rows
    );
    const [scores, tricks, troys] = ["scores", "tricks", "troys"].map(
      (name) => rows.at(0).list(name)
    );
    const isSettled = (seat) => this.isOver || tricks[seat] || flags[seat];
    return { scores: scores.map((score, seat) => isSettled(seat) ? score : 0), troys };
  }
};

// engine/bots.ts
function botFor(game, request, hand) {
  readTotals(request.totals, game.settings);
  const name = request.strategy ?? "equilibrium";
  const strategy = readStrategy(game, name);
  const keys = game.machine.array("i8", [
    BigInt(readSeed(request.seed)) ^ BigInt(checksum(hand)) << 31n
  ]);
  const style = strategy.styles[strategy.styles.length > 1 ? draw(strategy, keys)[0] : 0];
  return { name, style, keys, isCarriedOver: usesModel(strategy) && modelFor(game).isCarriedOver };
}
function arrange(game, request) {
  const hand = game.readHand(request.hand);
  const places = game.machine.array("i8", [(readPlace(request.seat) ?? 1) - 1]);
  const { name, style, keys, isCarriedOver } = botFor(game, request, hand);
  const { picks } = arrangeHands(
    game,
    style.arranger,
    game.asHands(hand),
    places,
    subkeys(keys, "arrange")
  );
  const { groups, text } = game.partition(hand, picks.data);
  return {
    hand: hand.map(cardName),
    strategy: name,
    groups: groups.map(names),
    partition: text,
    categories: groups.map(category),
    declares: false,
    // Only the strategies that simulate ever declare All-Indi.
    carried_over: isCarriedOver
  };
}
function lay(game, request) {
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
    inputs
  );
  const { legal } = deal;
  return { group: names(legal[Math.min(move, legal.length - 1)]), carried_over: isCarriedOver };
}
function positionOf(game, own, request) {
  const { words } = game;
  const laid = game.readGroups(request.laid ?? []);
  const isOwn = (group) => own.groups.some((each) => each.text === group.text);
  const ownTurn = laid.slice(0, SEATS).findIndex(isOwn);
  const given = readPlace(request.seat);
  if (!given && ownTurn < 0 && laid.length >= SEATS) throw words.refusal("none-yours");
  const leader = around(1 - (given ?? 1 + (ownTurn < 0 ? laid.length : ownTurn)));
  const declared = list("declared", request.declared ?? [], game.settings.all_indi ? SEATS : 0).map(
    (place) => {
      return around(leader + whole("a place that declared", place, 1, SEATS) - 1);
    }
  );
  if (declared.includes(0) && !game.mayDeclare(own)) throw words.refusal("not-all-indi");
  const deal = new Deal(game, [own], leader);
  const seen = new Set(own.hand);
  const lastLaid = [];
  for (const [at, group] of laid.entries()) {
    const card = isOwn(group) ? void 0 : group.cards.find((each) => seen.has(each));
    if (card !== void 0)
      throw words.refusal("seen", { card: cardName(card), group: group.text });
    const before = lastLaid[deal.turn];
    const fault = faultIn(game, deal, group, isOwn(group), declared, before);
    if (fault) {
      throw words.refusal(`laid.${fault}`, {
        number: at + 1,
        group: group.text,
        before: before?.text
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
function faultIn(game, deal, group, isOwn, declared, before) {
  const { turn, table: table2, moves } = deal;
  const isDescending = game.settings.order === "descending";
  if (deal.isOver) return "extra";
  if (isOwn !== (turn === 0)) return isOwn ? "theirs" : "yours";
  if (table2.length && group.isBig !== table2[0].isBig) return "size";
  if (!moves[Number(group.isBig)]) return isDescending && group.isBig ? "early" : "extra";
  if (isOwn && !deal.legal.some((each) => each.text === group.text)) return "early";
  if (declared.includes(turn) && category(group) !== "indi") return "no-indi";
  return isDescending && before && !group.isBig && group.strength > before.strength ? "order" : "";
}

// engine/machine.ts
var PAGE = 1 << 16;
var PAGES = 1536;
var STACK_TOP = 1 << 20;
var RESULT = STACK_TOP;
var EXCEPTION = RESULT + 64;
var HEAP = EXCEPTION + 64;
var MOST_KEPT = 16 << 20;
var ALIGNMENT = 64;
var VIEWS = {
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  i8: BigInt64Array,
  f4: Float32Array,
  f8: Float64Array
};
var Block = class {
  constructor(machine, address, element, shape) {
    this.machine = machine;
    this.address = address;
    this.element = element;
    this.shape = shape;
  }
  machine;
  address;
  element;
  shape;
  get length() {
    return this.shape[0];
  }
  get bytes() {
    return new Uint8Array(this.machine.buffer, this.address, bytesOf(this.element, this.shape));
  }
};
var Numbers = class _Numbers extends Block {
  get data() {
    const View = VIEWS[this.element];
    return new View(this.machine.buffer, this.address, countOf(this.shape));
  }
  rows(start, end) {
    const row = this.shape.slice(1);
    const address = this.address + start * bytesOf(this.element, row);
    return new _Numbers(this.machine, address, this.element, [end - start, ...row]);
  }
};
var Records = class _Records extends Block {
  constructor(machine, address, type, shape) {
    super(machine, address, `V${machine.layout(type).size}`, shape);
    this.type = type;
  }
  type;
  at(index) {
    const address = this.address + index * bytesOf(this.element, []);
    return new _Records(this.machine, address, this.type, []);
  }
  /** A field. One that holds inner records is seen as the numbers that `as` names. */
  field(name, as) {
    const found = this.machine.layout(this.type).fields[name];
    if (!found) throw new Error(`the record ${this.type} has no field ${name}`);
    const [offset, element, shape] = found;
    const seen = as ? [bytesOf(element, shape) / bytesOf(as, [])] : shape;
    return new Numbers(this.machine, this.address + offset, as ?? element, seen);
  }
  get(name) {
    return Number(this.field(name).data[0]);
  }
  list(name) {
    return Array.from(this.field(name).data, Number);
  }
  set(name, value) {
    const field = this.field(name);
    field.data[0] = field.element === "i8" ? BigInt(value) : Number(value);
  }
  fill(archive, contents, prefix = "") {
    for (const [name, stored] of Object.entries(contents)) {
      this.field(prefix + name).bytes.set(archive.bytes(stored));
    }
    return this;
  }
};
function countOf(shape) {
  return shape.reduce((count, size) => count * size, 1);
}
function bytesOf(element, shape) {
  return Number(element.slice(1)) * countOf(shape);
}
var Machine = class _Machine {
  constructor(memory, exports, kernels, constants) {
    this.exports = exports;
    this.kernels = kernels;
    this.constants = constants;
    this.buffer = memory.buffer;
  }
  exports;
  kernels;
  constants;
  buffer;
  top = HEAP;
  keptTop = HEAP;
  cache = /* @__PURE__ */ new Map();
  static async start(archive, constants) {
    const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
    const stack = new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP);
    const env = { __linear_memory: memory, __stack_pointer: stack };
    const { tree } = archive;
    const { instance } = await WebAssembly.instantiate(archive.bytes(tree.code), { env });
    return new _Machine(memory, instance.exports, tree, { ...tree.constants, ...constants });
  }
  /** A constant of the Python package, as `module.NAME`. */
  constant(name) {
    if (!(name in this.constants)) throw new Error(`the engine has no constant ${name}`);
    return this.constants[name];
  }
  layout(type) {
    return this.kernels.records[type];
  }
  /** An array whose contents are left as they were. */
  empty(element, ...shape) {
    return new Numbers(this, this.take(bytesOf(element, shape)), element, shape);
  }
  zeros(element, ...shape) {
    const array = this.empty(element, ...shape);
    array.bytes.fill(0);
    return array;
  }
  array(element, values, ...shape) {
    const array = this.empty(element, ...shape.length ? shape : [values.length]);
    const data2 = array.data;
    for (let at = 0; at < values.length; at++) {
      data2[at] = element === "i8" ? BigInt(values[at]) : values[at];
    }
    return array;
  }
  /** A zeroed record, or an array of them. */
  record(type, ...shape) {
    const address = this.take(this.layout(type).size * countOf(shape));
    const record = new Records(this, address, type, shape);
    record.bytes.fill(0);
    return record;
  }
  /** Copies of records, as an array from which a kernel can pick. */
  stack(type, records) {
    const stacked = this.record(type, records.length);
    for (const [at, record] of records.entries()) stacked.at(at).bytes.set(record.bytes);
    return stacked;
  }
  /** What `make` gives, which stays in memory for later requests. */
  kept(key, make) {
    if (!this.cache.has(key)) {
      this.cache.set(key, make());
      this.keptTop = this.top;
    }
    return this.cache.get(key);
  }
  /** Do some work, and free the memory that it took. */
  briefly(work) {
    const top = this.top;
    try {
      return work();
    } finally {
      this.top = Math.max(top, this.keptTop);
    }
  }
  answer(request) {
    if (this.keptTop > MOST_KEPT) {
      this.cache.clear();
      this.top = this.keptTop = HEAP;
    }
    return this.briefly(request);
  }
  /** Call a kernel, and return the whole numbers that it gives. */
  call(name, ...given) {
    const { takes, gives } = this.kernels.signatures[name];
    const spread = [RESULT, EXCEPTION];
    spreadOut(takes, given, spread, name);
    this.exports[name](...spread);
    if (gives === "none") return [];
    const count = Array.isArray(gives) ? gives.length : 1;
    return Array.from(new BigInt64Array(this.buffer, RESULT, count), Number);
  }
  take(bytes) {
    const address = this.top;
    const top = address + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    if (top > PAGES * PAGE) throw new Error("this request needs more memory than the engine has");
    this.top = top;
    return address;
  }
};
function spreadOut(kind, value, out, kernel) {
  if (Array.isArray(kind) && Array.isArray(value) && kind.length === value.length) {
    for (let at = 0; at < kind.length; at++) spreadOut(kind[at], value[at], out, kernel);
  } else if (value instanceof Block && kind === value.element + "[]".repeat(value.shape.length)) {
    spreadBlock(value, out);
  } else if (typeof value !== "object" && kind === "int64") {
    out.push(BigInt(value));
  } else if (typeof value !== "object" && (kind === "float64" || kind === "bool")) {
    out.push(Number(value));
  } else {
    throw new Error(`the kernel ${kernel} takes ${kind}, and was given something else`);
  }
}
function spreadBlock({ address, element, shape }, out) {
  if (!shape.length) {
    out.push(address);
    return;
  }
  out.push(0, 0, BigInt(countOf(shape)), BigInt(bytesOf(element, [])), address);
  for (const size of shape) out.push(BigInt(size));
  for (let axis = 1; axis <= shape.length; axis++) {
    out.push(BigInt(bytesOf(element, shape.slice(axis))));
  }
}

// engine/referee.ts
var MOST_DEALS = 1e3;
var MOST_SCORE = 3e4;
var DEAL_FIELDS = ["partitions", "leader", "laid", "declare"];
function compare(game, request) {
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
      groups.filter((_, at) => at !== winner)
    )
  };
}
function referee(game, request) {
  const { deal, scores } = replay(game, request);
  const turn = deal.isOver ? null : deal.turn;
  return { tricks: deal.tricks, scores, turn, legal: deal.legal.map(names) };
}
function replay(game, request) {
  const { words } = game;
  const leader = whole("leader", request.leader ?? 0, 0, SEATS - 1);
  if (!Array.isArray(request.partitions) || request.partitions.length !== SEATS) {
    throw words.refusal("four-partitions");
  }
  const partitions = Array.from(request.partitions, (each) => game.readPartition(each));
  const card = repeatedIn(partitions.flatMap((partition) => partition.hand));
  if (card !== void 0) throw words.refusal("dealt-twice", { card: cardName(card) });
  const declared = list("declare", request.declare ?? [], SEATS).map((seat) => {
    return whole("a seat that declares", seat, 0, SEATS - 1);
  });
  if (repeatedIn(declared) !== void 0 || declared.some((seat) => !game.mayDeclare(partitions[seat]))) {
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
function standing(game, request) {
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
    contenders: [...sides.keys()].filter((side) => match.at(0).get("contenders") >> side & 1),
    winner: row.get("is_last") ? row.get("winner") : null,
    deals,
    dealer,
    leader: around(dealer + 1)
  };
}
function resultOf(game, given) {
  checkFields(given, ["scores", "troys", ...DEAL_FIELDS]);
  const { scores, troys } = given;
  if (scores !== void 0) {
    return {
      scores: bySeat("scores", scores, -MOST_SCORE, MOST_SCORE),
      troys: bySeat("troys", troys ?? [0, 0, 0, 0], 0, game.slots.length)
    };
  }
  const played = replay(game, given);
  if (!played.deal.isOver) throw new Error("a deal of a match must be laid to its end");
  return played;
}
function bySeat(name, given, low, high) {
  const numbers = list(name, given, SEATS);
  if (numbers.length < SEATS) throw new Error(`${name} needs a number for each of the four seats`);
  return numbers.map((number) => whole(`each of the ${name}`, number, low, high));
}

// engine/open.ts
var SEAT = ["rules", "seat", "totals", "seed"];
var ADVICE = [...SEAT, "against", "play", "samples", "top"];
async function open(bytes) {
  const [kernels, tables, book] = await unzipEach(bytes);
  const data2 = { tables: new Archive(tables), book: new Archive(book) };
  const machine = await Machine.start(new Archive(kernels), data2.book.tree.constants);
  function route(fields, answer) {
    return (request) => {
      checkFields(request, fields);
      if (fields[0] !== "rules" && request[fields[0]] == null) {
        throw new Error(`the request needs ${fields[0]}`);
      }
      return machine.answer(() => answer(gameFor(machine, data2, request), request));
    };
  }
  const { version, rules, profiles, presets, variants, levels } = data2.book.tree;
  const tablesOffered = Object.entries(profiles).map(([name, profile]) => {
    return [name, { rules: profile.rules, players: Object.keys(profile.players) }];
  });
  const offered = {
    version,
    rules,
    profiles: Object.fromEntries(tablesOffered),
    presets,
    variants,
    levels
  };
  return {
    arrange: route(["hand", "strategy", ...SEAT], arrange),
    lay: route(["partition", "laid", "declared", "strategy", ...SEAT], lay),
    best: route(
      ["hand", ...ADVICE],
      (game, request) => advise(game, request, game.readHand(request.hand))
    ),
    score: route(["partition", ...ADVICE], (game, request) => {
      const given = game.readPartition(request.partition);
      return advise(game, request, given.hand, given);
    }),
    compare: route(["groups", "rules"], compare),
    referee: route([...DEAL_FIELDS, "rules"], referee),
    standing: route(["deals", "first_dealer", "rules"], standing),
    table: route(["rules"], table),
    split: route(["partition", "rules"], split),
    read: route(["text"], ({ notation }, { text }) => {
      const groups = notation.groups(String(text));
      notation.different(groups.flat());
      return groups.map((cards) => cards.map(cardName));
    }),
    grade: (advice) => machine.answer(() => grade(gameFor(machine, data2, { rules: advice.rules }), advice)),
    offered: JSON.parse(JSON.stringify(offered))
  };
}
function gameFor(machine, data2, request) {
  const book = data2.book.tree;
  const language = request.language ?? "en";
  const phrases = typeof language === "string" && entry(book.phrases, language);
  if (!phrases) throw new Error(`language cannot be ${quoted(language)}; expected en or bn`);
  const words = new Words(phrases);
  const settings = readRules(book, request.rules ?? usualRules(data2, request));
  return new Game(machine, data2, settings, new Notation(book, words), words);
}
function usualRules({ book }, request) {
  const texts = [request.strategy, request.against].flat().filter((each) => typeof each === "string");
  const named2 = texts.flatMap((text) => text.split(",")).map((text) => profileIn(book.tree.profiles, text));
  return book.tree.rules ?? named2.find(Boolean)?.rules ?? {};
}
function table(game) {
  const { machine, settings, deck, data: data2 } = game;
  return {
    settings,
    deck: deck.map(cardName),
    points: sum(deck.map((card) => data2.book.tree.card_points[card])),
    sides: sidesOf(settings),
    all_indi_score: machine.constant("deal.ALL_INDI_SCORE"),
    carried_over: modelFor(game).isCarriedOver
  };
}
function split(game, request) {
  const partition = game.readSplit(request.partition);
  const given = game.readGroups(request.partition).map((group) => group.text);
  return {
    groups: partition.groups.map(names),
    kinds: partition.groups.map((group) => group.kind),
    order: partition.groups.map((group) => given.indexOf(group.text)),
    may_declare: partition.isValid && game.mayDeclare(partition),
    fault: partition.isValid ? null : game.faultIn(partition).message
  };
}

// engine/index.ts
import data from "./packed.js";
async function load() {
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return open(bytes);
}
export {
  load
};
