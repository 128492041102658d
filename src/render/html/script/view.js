// @ts-check
// What the reader has chosen: kept in the URL fragment.

const TABS = ["timeline", "upgrade", "statistics"];
const ALL_KINDS = "all";
const NO_SIG = "unknown";

/** @type {View} */
const OPENING_VIEW = {
  tab: "timeline",
  search: "",
  kind: "",
  stage: "",
  sig: "",
  from: releases[report.opening.from].version,
  to: releases[report.opening.to].version,
  open: "",
};

/** @param {string} version */
const columnOf = (version) => releases.findIndex((release) => release.version === version);

/** @type {Record<keyof View, (value: string) => boolean>} */
const IS_VALID = {
  tab: (value) => TABS.includes(value),
  search: () => true,
  kind: (value) => [ALL_KINDS, ...kinds].includes(value),
  stage: (value) => Object.hasOwn(PHASE_WORDS, value),
  sig: (value) => [NO_SIG, ...sigs].includes(value),
  from: (value) => columnOf(value) >= 0,
  to: (value) => columnOf(value) >= 0,
  open: (value) => subjectsByKey.has(value),
};
const VIEW_KEYS = /** @type {(keyof View)[]} */ (Object.keys(OPENING_VIEW));

/**
 * People write `1.33` or a whole tag where the report writes `v1.33`.
 * @param {string} written
 */
const minorOf = (written) => written.trim().replace(/^v?(\d+\.\d+)([.+-].*)?$/i, "v$1");

/**
 * A link may come from another report, so what does not apply here is named and left out.
 * @param {string} fragment
 */
function readView(fragment) {
  const given = new URLSearchParams(fragment.slice(1));
  const view = { ...OPENING_VIEW };
  const ignored = [];
  for (const key of VIEW_KEYS) {
    const written = given.get(key) ?? "";
    const value = key === "from" || key === "to" ? minorOf(written) : written;
    if (value && IS_VALID[key](value)) view[key] = value;
    else if (value) ignored.push(`${key}=${written}`);
  }
  if (columnOf(view.from) > columnOf(view.to)) [view.from, view.to] = [view.to, view.from];
  return { view, ignored };
}

/**
 * The releases are always written, because a later report opens on other ones.
 * @param {View} view
 */
function fragmentOf(view) {
  const kept = VIEW_KEYS.filter(
    (key) => key === "from" || key === "to" || view[key] !== OPENING_VIEW[key],
  );
  return `#${new URLSearchParams(kept.map((key) => [key, view[key]]))}`;
}

/**
 * What the data lacks, for the chosen releases and kinds.
 * @param {View} view
 */
function caveats(view) {
  const ends = [...new Set([view.from, view.to])].map((version) => releases[columnOf(version)]);
  const gaps = kinds
    .filter((kind) => [kind, ALL_KINDS].includes(kindShown(view)))
    .flatMap((kind) => {
      const thin = ends.filter((release) => release.thinly_known.includes(kind));
      const versions = thin.map((release) => release.version).join(" and ");
      return thin.length > 0 ? `${KIND_NOUNS[kind]}s in ${versions}` : [];
    });
  const sentences = ends
    .filter((release) => release.prerelease)
    .map((release) => `${release.version} is a pre-release, so its facts may still change.`);
  if (gaps.length > 0) {
    const evidence = "Known only from changelogs or neighbouring releases, so incomplete";
    sentences.push(`${evidence}: ${gaps.join("; ")}.`);
  }
  const untabled = ends.filter((release) => release.lacks_start_up).map((it) => it.version);
  if (view.tab === "upgrade" && untabled.length > 0) {
    sentences.push(`No table has the flags, plugins and APIs of ${untabled.join(" and ")}.`);
  }
  return sentences.length > 0 && element("p.notice", sentences.join(" "));
}
