// Tests of an exported package, whose folder HAZARI_EXPORT names. `tests/export` runs them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const { load } = await import(pathToFileURL(join(process.env.HAZARI_EXPORT, "engine/index.js")));
const hazari = await load();

const hand = "AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C";
const partition = "AS AH AD | KS QS JS | TS 8H 8C | 7H 5D 3D 2C";
const partitions = [
  partition,
  "KH KD KC | 9S 9H 9D | QH JD TC | 9C 4S 4H 2S",
  "7S 7D 7C | 6S 6H 6D | AC QD QC | 8S 5S 3S 2H",
  "JH TH 5H | 6C 5C 4C | TD 8D 4D | JC 3H 3C 2D",
];
const SEAT = { seat: 1, totals: [0, 0, 0, 0], seed: 1, rules: "free-order", language: "bn" };
const ADVICE = { ...SEAT, against: "greedy", play: "thrifty", samples: 8, top: 1 };
const GOOD = {
  arrange: { hand, strategy: "mixed", ...SEAT },
  lay: { partition, laid: [], declared: [], strategy: "hard", ...SEAT },
  best: { hand, ...ADVICE },
  score: { partition, ...ADVICE },
  compare: { groups: "AS KS QS | 2S 2H 2D", rules: {} },
  referee: { partitions, leader: 0, laid: "AS AH AD", declare: [] },
  standing: { deals: [{ scores: [90, 90, 90, 90] }], first_dealer: 0 },
  split: { partition },
};
const WRONG = [
  ...[-1, 0.5, 1e300, Number.NaN, 7n, true, Symbol("x"), () => 0, "?", "constructor"],
  ...["AS ".repeat(1000), [[]], [0.5], Array(4), Array(300).fill("AS"), { length: 4 }],
];

test("a wrong value in any field is refused, and the engine then answers as before", () => {
  for (const [name, good] of Object.entries(GOOD)) {
    const before = hazari[name](good);
    for (const wrong of WRONG) {
      const requests = Object.keys({ ...good, unknown: 0 }).map((key) => ({
        ...good,
        [key]: wrong,
      }));
      for (const [at, request] of [...requests, wrong].entries()) {
        const isRefusal = (error) => error.constructor === Error && !/kernel/.test(error.message);
        assert.throws(() => hazari[name](request), isRefusal, `${name}, field ${at}`);
      }
    }
    assert.deepEqual(hazari[name](good), before);
  }
});

test("a refusal names the cause, in the language asked for", () => {
  assert.throws(() => hazari.best({ hand: "AS KH" }), /the hand has 2 cards; expected 13/);
  assert.throws(() => hazari.best({ hand: "AS KH", language: "bn" }), /২/);
  assert.throws(() => hazari.arrange({ hand, strategy: "expert" }), /no quick strategy/);
  assert.throws(() => hazari.arrange({ hand, rules: { bust_penalty: 1001 } }), /0 to 1,000/);
});

test("changing an answer changes no later one", () => {
  hazari.table({}).settings.cards = 10;
  hazari.offered.presets["free-order"].cards = 10;
  assert.equal(hazari.table({}).deck.length, 52);
});

test("more sets of rules than the memory could keep get the same answers", () => {
  const before = hazari.arrange({ hand });
  for (let bust_penalty = 1; bust_penalty <= 300; bust_penalty++) {
    assert.ok(hazari.arrange({ hand, rules: { bust_penalty } }).carried_over);
  }
  assert.deepEqual(hazari.arrange({ hand }), before);
  assert.equal(before.carried_over, false);
});

test("the largest request fits in memory", () => {
  const request = { hand, samples: 32768, top: 50, totals: [900, 0, 0, 0], rules: "traditional" };
  assert.ok(hazari.best(request).partitions.length > 5);
});

test("a tie at the target goes to the troys, and then to a deal that adds nothing", () => {
  const tie = { scores: [150, 150, 60, 0] };
  const standing = (...deals) => hazari.standing({ deals, rules: { target: 100 } });
  assert.deepEqual(standing(tie).contenders, [0, 1]);
  assert.equal(standing({ ...tie, troys: [0, 1, 2, 0] }).winner, 1);
  const decided = standing(tie, { scores: [10, 0, 350, 0] }, tie);
  assert.deepEqual([decided.winner, decided.totals, decided.deals], [0, tie.scores, 2]);
});

test("a split is put in order, and told what forbids it", () => {
  const split = hazari.split({
    partition: "8H 8C 5D | AS AH AD TS | KS QS JS | 7H 3D 2C",
    rules: "traditional",
  });
  assert.deepEqual(split.order, [2, 0, 3, 1]);
  assert.deepEqual(split.kinds, ["colour-run", "pair", "indi", "troy"]);
  assert.match(split.fault, /AS AH AD \(troy\), beat the small group 7H 3D 2C/);
});

test("typed groups need no bars", () => {
  const sizes = (text) => hazari.read({ text }).map((cards) => cards.length);
  assert.deepEqual(sizes(partition.replaceAll(" |", ",")), [3, 3, 3, 4]);
  assert.deepEqual(sizes("AS, KH, QD"), [3]);
});

test("the best split and a ruinous one get the two extreme grades", () => {
  const gradeOf = (given) => hazari.grade(hazari.score({ partition: given, rules: "traditional" }));
  assert.equal(gradeOf(hazari.best({ hand, rules: "traditional" }).partitions[0].groups), "best");
  assert.equal(gradeOf("AS 8H 3D | AH KS 7H | AD QS 8C | JS TS 5D 2C"), "blunder");
});
