// @ts-check
// From what the reader typed to subjects, as `gates history` and `gates search` find them.

/** The same measure and floor as the suggestions of `gates history`. */
const CLOSE_ENOUGH = 0.7;
const MOST_SUGGESTIONS = 5;

/** @type {Map<string, Subject[]>} By each lower-case name, present or former. */
const subjectsByName = new Map();
for (const subject of subjects) {
  for (const name of [subject.name, ...subject.former_names]) {
    const namesakes = subjectsByName.get(name.toLowerCase()) ?? [];
    subjectsByName.set(name.toLowerCase(), [...namesakes, subject]);
  }
}

/** @param {string} word A whole name, or a series such as `name_bucket`. */
function calledExactly(word) {
  const name = word.toLowerCase();
  const base = subjectsByName.get(name.replace(/_(bucket|sum|count)$/, "")) ?? [];
  return subjectsByName.get(name) ?? base.filter((subject) => subject.kind === "metric");
}

/**
 * Without `--feature-gates`, values and selectors. A value that is itself a name stays, as the
 * plugin does in `--enable-admission-plugins=NodeRestriction`.
 * @param {string} search
 */
const searchWords = (search) =>
  search
    .replace(/\bkep[\s#-]*(?=\d)/gi, "")
    .replace(/(?<=\w)\{[^}]*\}?|["'`\\{}[\]]/g, " ")
    .replace(/(--)?feature[-_]?gates\s*[=:]|--feature-gates|\bkube:|:\s*(true|false)\b/gi, " ")
    .split(/[\s,]+/)
    .flatMap((setting) => {
      if (calledExactly(setting).length > 0) return [setting];
      const parts = setting.replace(/^[+-](?!-)/, "").split("=");
      const isValue = (/** @type {number} */ at) => at > 0 && at === parts.length - 1;
      return parts.filter((part, at) => !isValue(at) || calledExactly(part).length > 0);
    })
    .filter((word) => /[\p{L}\p{N}]/u.test(word));

/** @param {string} text */
const lettersOf = (text) => text.toLowerCase().replace(/[ _-]/g, "");

/** What a search compares with, worked out at the first one. */
const searchable = new Map();

/** @type {(subject: Subject) => {names: string[], stems: Set<string>, prose: string}} */
function searchableOf(subject) {
  if (!searchable.has(subject)) {
    const names = [subject.name, ...subject.former_names];
    const prose = [...names, ...subject.guards, subject.summary, subject.kep_title].join(" ");
    const stems = new Set(stemsOf(prose));
    searchable.set(subject, { names: names.map(lettersOf), stems, prose: prose.toLowerCase() });
  }
  return searchable.get(subject);
}

/** @type {(word: string) => (subject: Subject) => boolean} */
function isNamedBy(word) {
  const [letters, exact] = [lettersOf(word), calledExactly(word)];
  const kep = /^\d+$/.test(word) ? Number(word) : NaN;
  return (subject) =>
    exact.includes(subject) ||
    subject.keps.includes(kep) ||
    searchableOf(subject).names.some((name) => name.includes(letters));
}

/** @type {(word: string) => (subject: Subject) => boolean} */
function isDescribedBy(word) {
  const [wanted, isNamed, begun] = [stemsOf(word), isNamedBy(word), ` ${word.toLowerCase()}`];
  return (subject) => {
    const { stems, prose } = searchableOf(subject);
    const hasStems = wanted.length > 0 && wanted.every((stem) => stems.has(stem));
    // The reader may be halfway through the word.
    return isNamed(subject) || hasStems || prose.includes(begun);
  };
}

/**
 * Insertions, deletions, replacements and swaps of neighbours.
 * @type {(typed: string, known: string) => number}
 */
function editDistance(typed, known) {
  const rows = [Array.from({ length: known.length + 1 }, (_, index) => index)];
  for (let i = 1; i <= typed.length; i++) {
    const row = [i];
    for (let j = 1; j <= known.length; j++) {
      const replaced = rows[i - 1][j - 1] + Number(typed[i - 1] !== known[j - 1]);
      row[j] = Math.min(replaced, rows[i - 1][j] + 1, row[j - 1] + 1);
      if (i > 1 && j > 1 && typed[i - 1] === known[j - 2] && typed[i - 2] === known[j - 1]) {
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
      }
    }
    rows.push(row);
  }
  return rows[typed.length][known.length];
}

/** @param {string} typed */
function speltNearly(typed) {
  /** @param {string} known */
  const closeness = (known) => {
    const longer = Math.max(known.length, typed.length);
    const isComparable = Math.min(known.length, typed.length) / longer >= CLOSE_ENOUGH;
    return isComparable ? 1 - editDistance(typed, known) / longer : 0;
  };
  return subjects
    .map((subject) => ({ subject, score: closeness(subject.name.toLowerCase()) }))
    .filter(({ score }) => score >= CLOSE_ENOUGH)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ subject }) => subject);
}

/**
 * Whole names come first, then parts of names, then descriptions. Only when there is none of these
 * do near spellings stand in. A pasted list gives each of its names, or says that it is unknown.
 * @type {(search: string) => Matches}
 */
function findSubjects(search) {
  const words = searchWords(search);
  const unknown = [...new Set(words.filter((word) => calledExactly(word).length === 0))];
  const exact = [...new Set(words.flatMap(calledExactly))];
  const telling = words.filter((word) => stemsOf(word).length > 0);
  /** @param {typeof isNamedBy} test */
  const matching = (test) => {
    const tests = (telling.length > 0 ? telling : words).map(test);
    return subjects.filter((subject) => tests.every((passes) => passes(subject)));
  };
  const described = matching(isDescribedBy);
  const names = words.filter((word) => !unknown.includes(word)).length;
  const looksListed = /=|:\s*(true|false)/i.test(search) || (names > 0 && search.includes(","));
  const isList = looksListed || names > 1 || (names > 0 && described.length === 0);
  if (words.length > 1 && isList) return { found: exact, asked: exact, unknown, isGuess: false };
  const asked = words.length === 1 ? exact : [];
  const found = [...new Set([...asked, ...matching(isNamedBy), ...described])];
  if (found.length > 0) {
    return { found, asked, unknown: looksListed ? unknown : [], isGuess: false };
  }
  const near = speltNearly(words.join("").toLowerCase());
  return {
    found: near,
    asked,
    unknown: near.length > 0 ? [] : [words.join(" ")],
    isGuess: near.length > 0,
  };
}
