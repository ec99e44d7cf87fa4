// What the server sends. The Rust side is in src/view/.

interface Category {
  symbol: string;
  name: string;
  colour: string;
  definition: string;
}
interface Band {
  name: string;
  colour: string;
}
interface Taxonomy {
  name: string;
  unit: "turn" | "action" | "run";
  question: string;
  rules: string[];
  categories: Category[];
  bands: Band[];
}

interface Config {
  name: string;
  runs: number;
  resolved: number;
  unresolved: number;
  stalled: number;
  stages: number[];
  success: number | null;
  cost: number | null;
  median: number | null;
  labellers: string[];
  /** For each step, the runs in each band. */
  counts: number[][];
}
interface Group {
  title: string;
  taxonomy: Taxonomy;
  steps: number;
  beyond: number;
  grid: (string | null)[][];
  configs: Config[];
}
interface Study {
  mode: "browse";
  title: string | null;
  groups: Group[];
  stages: Taxonomy;
  failures: number;
}
interface Comparison {
  config: string;
  baseline: string;
  pairs: number;
  wins: number;
  losses: number;
  q: number;
  significant: boolean;
}
interface Flip {
  task: string;
  won: boolean;
  shares: number[];
  runs: (RunFacts | null)[];
}

interface RunFacts {
  id: string;
  config: string;
  task: string;
  attempt: number;
  outcome: string;
  stop: string;
  stage: number | null;
  stalled: boolean;
  length: number;
  cost: number | null;
  /** Each stretch's band and length. */
  ribbon: [number, number][];
}
interface RunList {
  total: number;
  page: number;
  unsearched: number;
  runs: RunFacts[];
}

interface Label {
  category: number;
  confidence: number | null;
  by: string;
  reason: string;
}
interface Excerpt {
  text: string;
  cut: boolean;
}
interface Action {
  number: number;
  tool: string;
  call: Excerpt;
  result: Excerpt | null;
  failed: boolean;
  label: Label | null;
}
interface Turn {
  number: number;
  thought: Excerpt;
  reasoning: Excerpt;
  feedback: Excerpt;
  actions: Action[];
  label: Label | null;
}
interface BlindRun {
  id: string;
  task: string;
  turns: number;
  page: number;
  prompt: string;
  patch: string | null;
  rebuilt: boolean;
  gold: string | null;
}
interface Run extends BlindRun {
  facts: RunFacts;
  source: string;
  parent: string | null;
  subagents: string[];
  stage: Label | null;
  turnOfAction: number | null;
}

interface Unit {
  run: string;
  turn: number | null;
  action: number | null;
}
interface Answer {
  category: number | null;
  note: string;
}
interface Sheet {
  mode: "annotate" | "adjudicate";
  annotator: string;
  file: string;
  taxonomy: Taxonomy;
  units: Unit[];
  votes: [string, number][][];
}

interface Replies {
  study: Study | Sheet;
  comparisons: Comparison[];
  flips: Flip[];
  runs: RunList;
  run: Run;
  turns: Turn[];
  text: Excerpt;
  answers: { revision: number; answers: Answer[] | null };
}

type Params = Record<string, string | number | null | undefined>;
type Child = Node | string | number | null | undefined | false | Child[];

interface View {
  title: string;
  content: Child;
  /** Called once the content is on the page. */
  shown?: () => unknown;
  keys?: Record<string, () => unknown>;
  /** Whether its keys change labels, so that one held down must count once. */
  writes?: boolean;
}
