// @ts-check
// From what the reader typed to subjects, as `gates history` and `gates search` find them.

/** The same measure and floor as the suggestions of `gates history`. */
const CLOSE_ENOUGH = 0.7;
const MOST_SUGGESTIONS = 5;

/**
 * Lower case, and without a pasted flag, a gate's value or a metric's selector.
 * @param {string} search
 */
const searchWords = (search) =>
  search
    .toLowerCase()
    .replace(/\bkep[\s#-]*(?=\d)/g, "")
    .replace(/--feature-gates[=\s]|=[^\s,]*|\{[^}]*\}?|["'`]/g, " ")
    .split(/[\s,]+/)
    .filter(Boolean);

/** @type {(subject: Subject, word: string) => boolean} */
function isNamedBy(subject, word) {
  const names = [subject.name, ...subject.former_names].map((name) => name.toLowerCase());
  const base = subject.kind === "metric" ? word.replace(/_(bucket|sum|count)$/, "") : word;
  const isKep = /^\d+$/.test(word) && subject.keps.includes(Number(word));
  return isKep || names.some((name) => name.includes(word) || name === base);
}

/** @type {(subject: Subject, word: string) => boolean} */
function isDescribedBy({ summary = "", kep_title = "" }, word) {
  const text = ` ${summary} ${kep_title}`.toLowerCase();
  return [" ", "(", "-", "/"].some((gap) => text.includes(gap + word));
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
 * Matches by name come before matches by description. Only when there is neither do near
 * spellings stand in.
 * @type {(search: string) => {found: Subject[], isGuess: boolean}}
 */
function findSubjects(search) {
  const words = searchWords(search);
  const named = subjects.filter((subject) => words.every((word) => isNamedBy(subject, word)));
  const described = subjects.filter((subject) =>
    words.every((word) => isNamedBy(subject, word) || isDescribedBy(subject, word)),
  );
  if (described.length > 0) return { found: [...new Set([...named, ...described])], isGuess: false };
  // Several whole names, as in a pasted list of gates.
  const listed = subjects.filter((subject) => words.includes(subject.name.toLowerCase()));
  if (listed.length > 1) return { found: listed, isGuess: false };
  const found = speltNearly(words.join(""));
  return { found, isGuess: found.length > 0 };
}
