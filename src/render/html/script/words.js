// @ts-check
// Text as a set of stems, as `stems.rs` makes them for `gates search`.

const STEM_LENGTH = 6;

/** @param {string} word */
const stemOf = (word) =>
  word
    .replace(/(?<=..[^s])s$/, "")
    .replace(/(?<=...)(ing|ion|ed|er|or|e)$/, "")
    .slice(0, STEM_LENGTH)
    .replaceAll("y", "i")
    .toLowerCase();

/** @param {string} text `ExclusiveCPUsAPI` gives the stems of `Exclusive`, `CPUs` and `API`. */
const allStems = (text) =>
  text
    .split(/[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])/)
    .filter(Boolean)
    .map(stemOf);

const EMPTY_STEMS = new Set(allStems(report.empty_words));

/** @param {string} text */
const stemsOf = (text) => allStems(text).filter((stem) => !EMPTY_STEMS.has(stem));
