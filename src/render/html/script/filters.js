// @ts-check
// Applying the search and the filters to the subjects, and saying what the filters hide.

/** @param {View} view */
const isSearch = (view) => searchWords(view.search).length > 0;

/**
 * Until a kind is chosen, the chart shows gates; a search or an upgrade leaves nothing out.
 * @param {View} view
 */
function kindShown(view) {
  const isBrowsing = view.tab === "timeline" && !isSearch(view);
  return view.kind || (isBrowsing && kinds.includes("gate") ? "gate" : ALL_KINDS);
}

/** @type {(view: View, among: Subject[]) => Subject[]} */
function filtered(view, among) {
  const [kind, to] = [kindShown(view), columnOf(view.to)];
  return among.filter(
    (subject) =>
      (kind === ALL_KINDS || subject.kind === kind) &&
      (!view.sig || (subject.sig ?? NO_SIG) === view.sig) &&
      (!view.stage || runAt(subject, to)?.phase === view.stage),
  );
}

/** @type {(text: string, action: string, choice: Partial<View>) => HTMLElement} */
function offer(text, action, choice) {
  const button = withAttributes(element("button.inline", action), { type: "button" });
  button.onclick = () => choose(choice);
  return element("p.notice", `${text} `, button);
}

/** A page of unknown names would make each keystroke slow. */
const MOST_RESPELT = 10;

/** @type {(word: string, index: number) => string} */
function withClosest(word, index) {
  const [closest] = index < MOST_RESPELT ? speltNearly(word.toLowerCase()) : [];
  return closest ? `${word} (did you mean ${closest.name}?)` : word;
}

/**
 * A name with no row may still be dead, so each comes with where it stands.
 * @type {(view: View, names: Subject[]) => Content}
 */
function unchangedNotice(view, names) {
  /** @param {Subject} subject */
  const standing = (subject) => {
    const phase = runAt(subject, columnOf(view.to))?.phase;
    const words = phase ? PHASE_WORDS[phase] : "not known to exist";
    return subject.runs.length > 0 && ` (${phase === "removed" ? "already removed" : words})`;
  };
  const items = names.flatMap((it, index) => [index > 0 && ", ", subjectLink(it), standing(it)]);
  const lead = view.tab === "upgrade" ? `No change from ${view.from} to ${view.to}` : "No timeline";
  return names.length > 0 && element("p.notice", `${lead}: `, ...items, ".");
}

/**
 * The subjects to show, of those that the tab has a row for, and notices about the others.
 * @type {(view: View, hasRow: (subject: Subject) => boolean) => {shown: Subject[], notices: Content[]}}
 */
function selection(view, hasRow) {
  const { found, asked, unknown, isGuess } = findSubjects(view.search);
  const candidates = found.filter(hasRow);
  const shown = filtered(view, candidates);
  const hidden = isSearch(view) ? candidates.length - shown.length : 0;
  const isOneSig = view.sig && view.sig !== NO_SIG;
  const unowned = isOneSig ? filtered({ ...view, sig: NO_SIG }, candidates).length : 0;
  const unfiltered = { kind: "", stage: "", sig: "" };
  const notices = [
    isGuess && element("p.notice", "No name is spelt that way. These are the closest."),
    unknown.length > 0 &&
      element("p.notice", `Not known to this report: ${unknown.map(withClosest).join(", ")}.`),
    unchangedNotice(
      view,
      asked.filter((subject) => !hasRow(subject)),
    ),
    hidden > 0 &&
      offer(`The filters hide ${count(hidden, "name")} that the search found.`, "Show", unfiltered),
    unowned > 0 &&
      offer(`Left out: ${count(unowned, "name")} with no known SIG.`, "Show", { sig: NO_SIG }),
  ];
  return { shown, notices };
}
