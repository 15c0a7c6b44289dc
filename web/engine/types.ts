/** A card as two characters, such as `AS` or `TH`. In a request, `10H` and `10♥` do too. */
export type Card = string;
/** Cards as a list, or as text with spaces between them. */
export type Cards = string | readonly Card[];
/** Groups as a list, or as text with `|` between them. */
export type Groups = string | readonly Cards[];
export type Language = "en" | "bn";

export interface Settings {
  order: "free" | "descending";
  big_group: "extended" | "best-three" | "best-three-kicker";
  big_pair: "low-indi" | "pair";
  big_weakest: boolean;
  ace_low_run: "no" | "lowest" | "second" | "highest";
  ties: "later" | "earlier";
  dealer_moves: "against-play" | "with-play";
  target: number;
  tie_break: "troys-then-deal" | "deal";
  cards: 13 | 10;
  partnership: boolean;
  all_indi: boolean;
  bonus_ace_troy: number;
  bonus_face_troy: number;
  bonus_top_colour_run: number;
  bust_penalty: number;
}

/** Text such as `traditional,short,ties=earlier`, or the settings that differ from free order. */
export type Rules = string | Partial<Settings>;

export interface Request {
  rules?: Rules | null;
  /** The language of reasons, and of refusals about cards. */
  language?: Language | null;
}

export interface SeatRequest extends Request {
  /** The place in the first trick, from 1. */
  seat?: number | null;
  /** The totals of the match, from this player on. */
  totals?: string | readonly number[] | null;
  seed?: number | null;
}

export interface ArrangeRequest extends SeatRequest {
  hand: Cards;
  /** A level, or any quick strategy's text. The default is `equilibrium`. */
  strategy?: string | null;
}

export interface Arranged {
  hand: Card[];
  strategy: string;
  /** The small groups from the strongest down, then the big group. */
  groups: Card[][];
  partition: string;
  categories: string[];
  declares: boolean;
  /** Whether it used a model that was trained for other rules. */
  carried_over: boolean;
}

export interface LayRequest extends SeatRequest {
  partition: Groups;
  /** Every group laid in this deal, in order. */
  laid?: Groups | null;
  /** The places that declared All-Indi. */
  declared?: readonly number[] | null;
  strategy?: string | null;
}

export interface Laid {
  group: Card[];
  carried_over: boolean;
}

export interface AdviceRequest extends SeatRequest {
  /** One strategy or three. The default is `mixed`. */
  against?: string | readonly string[] | null;
  play?: string | null;
  samples?: number | null;
  top?: number | null;
}

export interface BestRequest extends AdviceRequest {
  hand: Cards;
}

export interface ScoreRequest extends AdviceRequest {
  partition: Groups;
}

/** A partition's figures. A standard error is null if it rests on one deal. */
export interface Scored {
  groups: Card[][];
  categories: string[];
  points: number;
  stderr: number | null;
  behind: number;
  behind_stderr: number | null;
  /** These four are there only if `totals` were given. */
  match_chance?: number;
  match_chance_stderr?: number | null;
  match_behind?: number;
  match_behind_stderr?: number | null;
  win_chances: number[];
  group_points: number[];
}

/** Why the best beats `other`: the given partition, or else the one that a player makes first. */
export interface Reason {
  text: string;
  kind: "same" | "equal" | "makes" | "likelier" | "richer" | "rearranges";
  other: Scored;
  is_given: boolean;
  made: number[];
  broken: number[];
  into_big: number | null;
  out_of_big: number | null;
  gainer: number | null;
  twins: (number | null)[];
}

export interface Advice {
  hand: Card[];
  rules: Settings;
  against: string[];
  play: string;
  seat: number | null;
  totals: number[] | null;
  quick_trained: boolean;
  carried_over: boolean;
  seed: number;
  samples: number;
  valid: number;
  /** The best first. The answer of `score` has the given partition before it. */
  partitions: Scored[];
  why: Reason;
  is_clear: boolean;
  /** The best declaration of All-Indi, if it scores more than the best partition. */
  all_indi: Scored | null;
}

export interface CompareRequest extends Request {
  groups: Groups;
}

export interface Comparison {
  rules: Settings;
  groups: Card[][];
  categories: string[];
  winner: number;
  reason: string;
}

export interface RefereeRequest extends Request {
  /** One a seat. Here seats count from 0. */
  partitions: readonly Groups[];
  leader?: number | null;
  laid?: Groups | null;
  declare?: readonly number[] | null;
}

export interface Trick {
  leader: number;
  groups: Card[][];
  winner: number;
  points: number;
}

export interface Refereed {
  tricks: Trick[];
  scores: number[];
  turn: number | null;
  legal: Card[][];
}

export interface MatchRequest extends Request {
  /** The seat that dealt first. The default is 3, so that seat 0 leads. */
  first_dealer?: number | null;
  /** Each deal as it was played, or only its scores and the tricks that each seat won by a troy. */
  deals: readonly (
    | Omit<RefereeRequest, keyof Request>
    | { scores: readonly number[]; troys?: readonly number[] }
  )[];
}

export interface Standing {
  /** A total a seat. Deals that broke a tie add nothing. */
  totals: number[];
  /** The seats of each side, and each side's total. */
  sides: number[][];
  side_totals: number[];
  /** The sides that can still win, once the target is reached. Several mean a deal to decide. */
  contenders: number[];
  /** An index into `sides`, or null while the match goes on. */
  winner: number | null;
  /** How many of the deals counted. Any after the end of the match do not. */
  deals: number;
  /** The seats that deal and lead next. */
  dealer: number;
  leader: number;
}

export interface Table {
  settings: Settings;
  /** The cards to deal from, and their points in all. */
  deck: Card[];
  points: number;
  /** The seats of each side. */
  sides: number[][];
  all_indi_score: number;
  /** Whether `equilibrium` uses a model that was trained for other rules. */
  carried_over: boolean;
}

export interface Split {
  /** The small groups from the strongest down, then the big group. */
  groups: Card[][];
  /** As `categories`, but a low indi is told apart. */
  kinds: string[];
  /** Where each group stood in the request. */
  order: number[];
  may_declare: boolean;
  /** Why the rules forbid it, or null if they allow it. */
  fault: string | null;
}

export type Grade = "best" | "good" | "doubtful" | "mistake" | "blunder";

export interface Hazari {
  /** The partition that a strategy picks. */
  arrange(request: ArrangeRequest): Arranged;
  /** The group that a strategy lays. */
  lay(request: LayRequest): Laid;
  /** The best partitions of a hand, with a reason. */
  best(request: BestRequest): Advice;
  /** What a partition is worth, and what it loses to the best. */
  score(request: ScoreRequest): Advice;
  /** Which of two to four groups takes the trick, and why. */
  compare(request: CompareRequest): Comparison;
  /** A deal as far as it has been laid: its tricks, its scores and who lays next. */
  referee(request: RefereeRequest): Refereed;

  /** A match after these deals. */
  standing(request: MatchRequest): Standing;
  /** All the settings of some rules, and what follows from them. */
  table(request: Request): Table;
  /** A partition put in order and named, whether or not the rules allow it. */
  split(request: Request & { partition: Groups }): Split;
  /** Cards as players type them, in any notation. Text that has no groups gives one list. */
  read(request: { text: string; language?: Language | null }): Card[][];
  /** The grade that a review gives the partition that `score` was asked about. */
  grade(advice: Advice): Grade;
  /** What was named at export. Its rules, if any, are those of a request that names none. */
  readonly offered: {
    version: string;
    rules: Settings | null;
    profiles: Record<string, { rules: Settings; players: string[] }>;
    presets: Record<string, Settings>;
    variants: Record<string, Partial<Settings>>;
    /** The strategy of each level. */
    levels: Record<string, string>;
  };
}
