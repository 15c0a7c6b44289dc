// Advice on a hand: choose on one set of deals and report from another, as in `_advice/evaluator.py`.
import { cardName } from "./cards.ts";
import { list, readPlace, readSeed, whole } from "./checks.ts";
import { Candidates, choose } from "./choosing.ts";
import type { Game, Partition } from "./game.ts";
import { distinct, errorsInInterval, FreshDeals, lossOf } from "./measuring.ts";
import { modelFor } from "./models.ts";
import { reasonFor } from "./reasons.ts";
import { readTotals } from "./rules.ts";
import { arrangeHands, laterScores, Situation } from "./simulation.ts";
import { type Role, readPlayer, readStrategy, type Strategy, usesModel } from "./strategies.ts";
import type { Advice, AdviceRequest, Grade, Scored } from "./types.ts";

const MOST_SAMPLES = 32_768;
const MOST_TOP = 50;

export function advise(
  game: Game,
  request: AdviceRequest,
  hand: number[],
  given?: Partition,
): Advice {
  const { machine, settings } = game;
  const top = whole("top", request.top ?? (given ? 1 : 5), 1, MOST_TOP);
  const situation = situationOf(game, request, hand);
  const { against, play, place, totals, seed, defaultSamples } = situation;
  const samples = whole("samples", request.samples ?? defaultSamples, 1, MOST_SAMPLES);

  // The reason compares the best with this one. A player first makes the strongest group.
  const rival = given ?? arrangedBy(readStrategy(game, "greedy").styles[0].arranger, situation);
  const include = [rival, arrangedBy(against[0].styles[0].arranger, situation)];
  const count = Math.max(top, machine.constant("evaluator.FEWEST_IDEAS"));
  const deals = Math.max(samples, machine.constant("evaluator.FEWEST_RACE_DEALS"));
  const wanted = count + machine.constant("evaluator.SPARE_IDEAS");
  const candidates = new Candidates(game, hand);
  const chosen = machine.briefly(() => choose(situation, candidates, deals, include, wanted));
  const likeRival = candidates.numberOf(rival);
  const raced = chosen.ranked.slice(0, 4 * count);
  const ideas = raced.map((each) => (each === likeRival ? rival : candidates.partition(each)));

  const { fresh, listed } = measureIdeas(situation, ideas, rival, count, samples);
  const loss = (scored: Scored) => lossOf(game, scored, samples);
  const declared =
    chosen.toDeclare < 0 ? null : fresh.declaring(candidates.partition(chosen.toDeclare));
  const shown = distinct([...(given ? [given] : []), ...listed.slice(0, top)]);
  const runnersUp = listed
    .slice(1, Math.max(top, 2))
    .filter((each, at) => !at || each.text !== given?.text);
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
    why: reasonFor(game, fresh, rival, loss(fresh.scored(rival)), given !== undefined),
    is_clear: runnersUp.every((each) => loss(fresh.scored(each)).low > 0),
    all_indi: declared && loss(declared).value < 0 ? declared : null,
  };
}

function situationOf(game: Game, request: AdviceRequest, hand: number[]): Situation {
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
    seed,
  );
  // What is kept holds on to all the memory below it, so it is made before the work takes any.
  for (const style of situation.styles) style.arranger.record();
  for (const player of situation.players) player.record();
  if (totals) laterScores(game, against[0]);
  return situation;
}

function readOpponents(game: Game, given: unknown): Strategy[] {
  const texts = typeof given === "string" ? given.split(",") : list("against", given, 3);
  if (texts.length !== 1 && texts.length !== 3) {
    throw new Error(`expected one opponent strategy or three, not ${texts.length}`);
  }
  return [0, 1, 2].map((at) => readStrategy(game, texts[at % texts.length]));
}

function arrangedBy(arranger: Role, { game, hand, place }: Situation): Partition {
  const places = game.machine.array("i8", [(place ?? 2) - 1]);
  return game.partition(
    hand,
    arrangeHands(game, arranger, game.asHands(hand), places, places).picks.data,
  );
}

/** An idea that clearly beats the best takes its place, and all is measured again on other deals. */
function measureIdeas(
  situation: Situation,
  raced: Partition[],
  rival: Partition,
  count: number,
  samples: number,
) {
  const { game } = situation;
  const { machine, tables } = game;
  let ideas = raced;
  for (let attempt = 0; ; attempt++) {
    const fresh = new FreshDeals(situation, ideas[0], samples, attempt);
    let listed: Partition[] = [];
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
        order,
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

/** Only a clear loss of points is a fault. */
export function grade(game: Game, { why, samples }: Advice): Grade {
  if (why.kind === "same") return "best";
  const { behind, behind_stderr } = why.other;
  const isClear = behind > (behind_stderr ?? Number.NaN) * errorsInInterval(game, samples);
  const faults = Object.entries(game.data.book.tree.faults);
  return (faults.find(([, least]) => isClear && behind >= least)?.[0] ?? "good") as Grade;
}
