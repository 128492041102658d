// The shape of `query::report::Report`, for checking the scripts. It is not part of the page.

type Kind = string;
type Phase = "alpha" | "beta" | "ga" | "deprecated" | "hidden" | "unknown" | "accepted" | "removed";
type Basis = "verified" | "documented" | "mined" | "inferred";
/** An index into `releases`. */
type Column = number;

interface GatesReport {
  project: string;
  generated: string;
  missing_release?: string;
  releases: Release[];
  opening: { from: Column; to: Column; supported: boolean };
  change_groups: { change: string; words: string; dangerous: boolean }[];
  subjects: Subject[];
  kinds: [kind: Kind, noun: string][];
  upgrades: Upgrade[];
  diff_columns: string[];
  empty_words: string;
  stats: {
    gates: number;
    method: string[];
    durations: Durations[];
    transitions: Activity[];
    waiting: Waiting[];
  };
}

interface Release {
  version: string;
  label: string;
  date?: string;
  prerelease: boolean;
  thinly_known: Kind[];
  lacks_start_up: boolean;
}

interface Named {
  kind: Kind;
  name: string;
  /** Whose flag, admission plugin or API version it is. */
  component?: string;
}

interface Subject extends Named {
  summary?: string;
  status: string;
  outlook?: string;
  sig?: string;
  kep?: number;
  kep_title?: string;
  kep_url?: string;
  /** Its own KEP, and the others that list it. */
  keps: number[];
  components: string[];
  requires: string[];
  needs_apis: { from: string; through: string; apis: string[]; fails: boolean }[];
  needed_by_fields: { from: string; through: string; component: string; field: string }[];
  guards: string[];
  former_names: string[];
  renamed: boolean;
  replacement?: string;
  replacement_basis?: Basis;
  metric_type?: string;
  labels?: string[];
  first_seen?: string;
  runs: Run[];
  steps: Step[];
  conflicts: { version: string; field: string; winner: Side; loser: Side }[];
  evidence: Testimony[];
}

interface Cited {
  pr?: number;
  pr_url?: string;
}

interface Run {
  first: Column;
  last: Column;
  phase: Phase;
  inferred: boolean;
}

interface Step extends Cited {
  at: Column;
  patch?: string;
  event: string;
  basis: Basis;
  stay?: { releases: number; days?: number; ongoing: boolean };
  note?: string;
}

/** A row of `gates diff`. */
interface DiffRow extends Named, Cited, CsvRow {
  change: string;
  version: string;
  before: string;
  after: string;
  basis: Basis;
  replacement?: string;
  replacement_basis?: Basis;
  patch?: string;
  feature_stays: boolean;
}

interface Upgrade {
  row: DiffRow;
  first_from: Column;
  last_from: Column;
  first_to: Column;
  last_to: Column;
}

interface Side {
  value: string;
  basis: Basis;
  source: string;
}

interface Testimony extends Cited {
  format: string;
  event?: string;
  confidence?: string;
  stage?: Phase;
  default?: boolean;
  locked?: boolean;
  deprecated_in?: string;
  through?: string;
  places: [release: string | null, path: string, line: number][];
}

interface Durations {
  by: "all" | "sig" | "year";
  group?: string;
  step: string;
  finished: number;
  median_releases?: number;
  p90_releases?: number;
  median_days?: number;
  p90_days?: number;
  inferred: number;
  in_prerelease: number;
  waiting: number;
  dropped: number;
  skipped: number;
  undated: number;
}

interface Activity extends Record<"alpha" | "beta" | "ga" | "deprecated" | "removed", number> {
  total: number;
  inferred: number;
  evidence: string;
}

interface Waiting {
  name: string;
  stage: Phase;
  since: string;
  releases: number;
  days?: number;
  at_least: boolean;
  default?: boolean;
  sig?: string;
  basis: Basis;
  prerelease: boolean;
}

/** What the URL fragment holds. An empty string is no choice. */
interface View {
  tab: string;
  search: string;
  kind: string;
  stage: string;
  sig: string;
  from: string;
  to: string;
  open: string;
}

/** What a search found. */
interface Matches {
  found: Subject[];
  /** Those that it named in full, each of which gets a row or a notice. */
  asked: Subject[];
  /** The words of a pasted list that name nothing. */
  unknown: string[];
  /** `found` holds near spellings only. */
  isGuess: boolean;
}

type Content = Node | string | false | undefined;
type CsvRow = Record<string, string | number | boolean | undefined>;

/** What a tab shows. */
interface Sheet {
  summary: string;
  content: Content[];
  csv: CsvRow[];
}
