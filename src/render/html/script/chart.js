// @ts-check
// Drawing a subject's releases as a bar. Letters and shapes repeat all that colour says.

/** @type {Record<string, string>} */
const MARKS = {
  default_on: "default on",
  default_off: "default off",
  locked: "locked",
  removed: "removed",
};

/** @type {Record<string, [roomy: string, tight: string]>} */
const BAR_LABELS = {
  alpha: ["alpha", "α"],
  beta: ["beta", "β"],
  ga: ["GA", "G"],
  deprecated: ["depr.", "D"],
  hidden: ["not served", "N"],
  unknown: ["?", "?"],
  accepted: ["accepted", "A"],
};

/** With more columns than this, a bar has room for one letter only. */
const ROOMY_COLUMNS = 18;
const LETTERS_PER_COLUMN = 6;

/** @typedef {{first: Column, last: Column}} Span The releases that a chart shows. */

/**
 * @param {Span} span
 * @param {boolean} isNarrow
 * @param {Content[]} children
 */
function chart(span, isNarrow, ...children) {
  const columns = span.last - span.first + 1;
  const node = element("div.chart", ...children);
  node.classList.toggle("tight", isNarrow || columns > ROOMY_COLUMNS);
  return withVariables(node, { columns });
}

/** @type {(node: HTMLElement, span: Span, first: Column, last?: Column) => HTMLElement} */
function placed(node, span, first, last = first) {
  node.style.gridColumn = `${Math.max(first, span.first) - span.first + 1} / ${last - span.first + 2}`;
  return node;
}

/**
 * @param {Span} span
 * @param {number} room How many versions can be written side by side.
 */
function axis(span, room) {
  const shown = releases.slice(span.first, span.last + 1);
  const every = Math.ceil(shown.length / room);
  const ticks = shown.map((release, index) => {
    const isWritten = (shown.length - 1 - index) % every === 0;
    const text = release.version + (release.prerelease ? "*" : "");
    const title = [release.label, release.date].filter(Boolean).join(", ");
    return withAttributes(element("span.tick", isWritten && text), { title });
  });
  return element("span.track.ticks", ...ticks);
}

/** @param {Step} step */
function mark(step) {
  const node = element(`i.mark.${step.event}`);
  node.classList.toggle("inferred", step.basis === "inferred");
  node.title = `${MARKS[step.event]} in ${releases[step.at].label} (${step.basis})`;
  return node;
}

/** @type {(run: Run, span: Span, isLabelled: boolean, marks: number) => HTMLElement} */
function bar(run, span, isLabelled, marks) {
  const node = element(`span.bar.${run.phase}`);
  node.classList.toggle("inferred", run.inferred);
  node.classList.toggle("clipped", run.first < span.first);
  const range = `${releases[run.first].label} to ${releases[run.last].label}`;
  node.title = `${PHASE_WORDS[run.phase]}, ${range}${run.inferred ? " (inferred)" : ""}`;
  const [words, letter] = BAR_LABELS[run.phase];
  const fits = words.length <= LETTERS_PER_COLUMN * (run.last - Math.max(run.first, span.first) + 1);
  if (isLabelled) [node.dataset.roomy, node.dataset.tight] = [fits ? words : letter, letter];
  return placed(withVariables(node, { marks }), span, run.first, run.last);
}

/** @type {(subject: Subject, span: Span) => HTMLElement} */
function track(subject, span) {
  const steps = subject.steps.filter((step) => step.event in MARKS && step.at >= span.first);
  /** @param {Column} column */
  const stepsAt = (column) => steps.filter((step) => step.at === column);
  const runs = subject.runs.filter((run) => run.phase !== "removed" && run.last >= span.first);
  const bars = runs.map((run, index) => {
    const continues =
      runs[index - 1]?.phase === run.phase && runs[index - 1].last + 1 === run.first;
    return bar(run, span, !continues, stepsAt(Math.max(run.first, span.first)).length);
  });
  const marks = [...new Set(steps.map((step) => step.at))].map((column) =>
    placed(element("span.marks", ...stepsAt(column).map(mark)), span, column),
  );
  return withAttributes(element("span.track", ...bars, ...marks), { "aria-hidden": "true" });
}

/** @param {Subject[]} shown Only the phases that these have are explained. */
function legend(shown) {
  const phases = new Set(shown.flatMap((subject) => subject.runs.map((run) => `${run.phase}`)));
  const bars = Object.entries(BAR_LABELS)
    .filter(([phase]) => phases.has(phase))
    .map(([phase, [, letter]]) =>
      element("li", element(`span.swatch.${phase}`, letter), PHASE_WORDS[phase]),
    );
  return element(
    "ul.legend",
    ...bars,
    element("li", element("span.swatch.inferred"), "inferred"),
    ...Object.entries(MARKS).map(([event, words]) =>
      element("li", element(`i.mark.${event}`), words),
    ),
    releases.some((release) => release.prerelease) && element("li", "* pre-release"),
  );
}
