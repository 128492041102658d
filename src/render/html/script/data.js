// @ts-check
// The report's facts, and the words for them.

/**
 * Undoes `pack.rs`.
 * @param {{strings: string[], shapes: string[][], root: unknown}} packed
 * @returns {any}
 */
function unpack({ strings, shapes, root }) {
  /** @type {(value: unknown) => unknown} */
  const expand = (value) => {
    if (typeof value === "string") return strings[parseInt(value, 36)];
    if (!Array.isArray(value)) return value;
    const items = value.slice(1).map(expand);
    if (value[0] === 0) return items;
    return Object.fromEntries(shapes[value[0] - 1].map((key, index) => [key, items[index]]));
  };
  return expand(root);
}

/** @type {GatesReport} */
const report = unpack(JSON.parse(document.getElementById("data")?.textContent ?? ""));
const { releases, subjects } = report;

const KIND_NOUNS = Object.fromEntries(
  report.kinds.map(([kind, noun]) => [kind, noun.replace("feature gate", "gate")]),
);

/** @type {Record<string, string>} */
const PHASE_WORDS = {
  alpha: "alpha",
  beta: "beta",
  ga: "GA",
  deprecated: "deprecated",
  hidden: "not served",
  unknown: "stage unknown",
  accepted: "accepted",
  removed: "removed",
};

/** @param {Named} named */
const keyOf = ({ kind, name, component }) => [kind, name, component].filter(Boolean).join(":");
/** Those that have a timeline, and so a panel. */
const subjectsByKey = new Map(subjects.map((subject) => [keyOf(subject), subject]));

/** @type {Map<string, Subject>} What only the upgrades name, such as a setting whose default changes. */
const bareSubjects = new Map();
const EMPTY_LISTS = { keps: [], former_names: [], guards: [], runs: [] };
const upgrades = report.upgrades.map((upgrade) => {
  const { kind, name, component } = upgrade.row;
  const key = keyOf(upgrade.row);
  if (!subjectsByKey.has(key) && !bareSubjects.has(key)) {
    bareSubjects.set(key, /** @type {any} */ ({ kind, name, component, ...EMPTY_LISTS }));
  }
  const subject = /** @type {Subject} */ (subjectsByKey.get(key) ?? bareSubjects.get(key));
  return { ...upgrade, subject };
});
subjects.push(...bareSubjects.values());

const kinds = Object.keys(KIND_NOUNS).filter((kind) => subjects.some((it) => it.kind === kind));
const sigs = [...new Set(subjects.flatMap((subject) => subject.sig ?? []))].sort();

/** @type {(subject: Subject, column: Column) => Run | undefined} */
const runAt = (subject, column) =>
  subject.runs.find((run) => run.first <= column && column <= run.last);

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Named} named */
const kindInWords = ({ kind, component }) => KIND_NOUNS[kind] + (component ? ` of ${component}` : "");

/** @param {string} name An event or a step, such as `beta_to_ga`. */
const inWords = (name) =>
  name === "hidden" ? "hidden (not served)" : name.replaceAll("_", " ").replace(/\bga\b/, "GA");

/** @param {boolean | undefined} value */
const onOff = (value) => (value === undefined ? "" : value ? "on" : "off");
