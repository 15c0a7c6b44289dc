// The engine's functions. Each checks its request, and frees its memory whatever happens.
import { advise, grade } from "./advice.ts";
import { Archive, unzipEach } from "./archive.ts";
import { arrange, lay } from "./bots.ts";
import { cardName, Notation } from "./cards.ts";
import { checkFields, entry, sum } from "./checks.ts";
import type { Data, Kernels } from "./data.ts";
import { Game, names } from "./game.ts";
import { Machine } from "./machine.ts";
import { modelFor } from "./models.ts";
import { compare, DEAL_FIELDS, referee, standing } from "./referee.ts";
import { readRules, sidesOf } from "./rules.ts";
import { profileIn } from "./strategies.ts";
import type { AdviceRequest, Groups, Hazari, Request, Settings, Split, Table } from "./types.ts";
import { quoted, Words } from "./words.ts";

const SEAT = ["rules", "seat", "totals", "seed"];
const ADVICE = [...SEAT, "against", "play", "samples", "top"];

/** The engine, from the bytes that `hazari export` made. */
export async function open(bytes: Uint8Array): Promise<Hazari> {
  const [kernels, tables, book] = await unzipEach(bytes);
  const data: Data = { tables: new Archive(tables), book: new Archive(book) };
  const machine = await Machine.start(new Archive<Kernels>(kernels), data.book.tree.constants);

  /** A function whose request may have these fields, and must have the first. */
  function route<Asked extends Request, Answer>(
    fields: string[],
    answer: (game: Game, request: Asked) => Answer,
  ) {
    return (request: Asked): Answer => {
      checkFields(request, fields);
      if (fields[0] !== "rules" && request[fields[0] as keyof Asked] == null) {
        throw new Error(`the request needs ${fields[0]}`);
      }
      return machine.answer(() => answer(gameFor(machine, data, request), request));
    };
  }

  const { version, rules, profiles, presets, variants, levels } = data.book.tree;
  const tablesOffered = Object.entries(profiles).map(([name, profile]) => {
    return [name, { rules: profile.rules, players: Object.keys(profile.players) }];
  });
  const offered = {
    version,
    rules,
    profiles: Object.fromEntries(tablesOffered),
    presets,
    variants,
    levels,
  };
  return {
    arrange: route(["hand", "strategy", ...SEAT], arrange),
    lay: route(["partition", "laid", "declared", "strategy", ...SEAT], lay),
    best: route(["hand", ...ADVICE], (game, request) =>
      advise(game, request, game.readHand(request.hand)),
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
    grade: (advice) =>
      machine.answer(() => grade(gameFor(machine, data, { rules: advice.rules }), advice)),
    offered: JSON.parse(JSON.stringify(offered)),
  };
}

function gameFor(machine: Machine, data: Data, request: Request): Game {
  const book = data.book.tree;
  const language = request.language ?? "en";
  const phrases = typeof language === "string" && entry(book.phrases, language);
  if (!phrases) throw new Error(`language cannot be ${quoted(language)}; expected en or bn`);
  const words = new Words(phrases);
  const settings = readRules(book, request.rules ?? usualRules(data, request));
  return new Game(machine, data, settings, new Notation(book, words), words);
}

/** For a request that names no rules: those named at export, or a profile's, or free order. */
function usualRules(
  { book }: Data,
  request: AdviceRequest & { strategy?: unknown },
): Partial<Settings> {
  const texts = [request.strategy, request.against]
    .flat()
    .filter((each) => typeof each === "string");
  const named = texts
    .flatMap((text) => text.split(","))
    .map((text) => profileIn(book.tree.profiles, text));
  return book.tree.rules ?? named.find(Boolean)?.rules ?? {};
}

function table(game: Game): Table {
  const { machine, settings, deck, data } = game;
  return {
    settings,
    deck: deck.map(cardName),
    points: sum(deck.map((card) => data.book.tree.card_points[card])),
    sides: sidesOf(settings),
    all_indi_score: machine.constant("deal.ALL_INDI_SCORE"),
    carried_over: modelFor(game).isCarriedOver,
  };
}

function split(game: Game, request: Request & { partition: Groups }): Split {
  const partition = game.readSplit(request.partition);
  const given = game.readGroups(request.partition).map((group) => group.text);
  return {
    groups: partition.groups.map(names),
    kinds: partition.groups.map((group) => group.kind),
    order: partition.groups.map((group) => given.indexOf(group.text)),
    may_declare: partition.isValid && game.mayDeclare(partition),
    fault: partition.isValid ? null : game.faultIn(partition).message,
  };
}
