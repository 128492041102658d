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

/** @type {Record<string, string>} */
const KIND_NOUNS = { gate: "gate", "kubeadm-gate": "kubeadm gate", metric: "metric" };

/** @type {Record<string, string>} */
const PHASE_WORDS = {
  alpha: "alpha",
  beta: "beta",
  ga: "GA",
  deprecated: "deprecated",
  hidden: "not served",
  unknown: "stage unknown",
  removed: "removed",
};

const kinds = [...new Set(subjects.map((subject) => subject.kind))];
const sigs = [...new Set(subjects.flatMap((subject) => subject.sig ?? []))].sort();

/** @param {{kind: Kind, name: string}} subject */
const keyOf = (subject) => `${subject.kind}:${subject.name}`;
const subjectsByKey = new Map(subjects.map((subject) => [keyOf(subject), subject]));

/** @type {(subject: Subject, column: Column) => Run | undefined} */
const runAt = (subject, column) =>
  subject.runs.find((run) => run.first <= column && column <= run.last);

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name An event or a step, such as `beta_to_ga`. */
const inWords = (name) =>
  name === "hidden" ? "hidden (not served)" : name.replaceAll("_", " ").replace(/\bga\b/, "GA");

/** @param {boolean | undefined} value */
const onOff = (value) => (value === undefined ? "" : value ? "on" : "off");
