// @ts-check
// The Timeline tab: a row for each gate or metric.

const narrowScreen = matchMedia("(max-width: 60rem)");

/**
 * The recent releases, and older ones as far as the choice or a search reaches.
 * @type {(view: View, shown: Subject[]) => Span}
 */
function timelineSpan(view, shown) {
  const recent = releases.length - (narrowScreen.matches ? 10 : 16);
  const found = isSearch(view) ? shown : [];
  const starts = found.map((subject) => subject.runs[0]?.first ?? recent);
  const first = starts.reduce((a, b) => Math.min(a, b), Math.min(recent, columnOf(view.from)));
  return { first: Math.max(0, first), last: releases.length - 1 };
}

/** @type {(subject: Subject, span: Span, withSummary: boolean) => HTMLElement} */
function timelineRow(subject, span, withSummary) {
  const owner = subject.kind === "kubeadm-gate" ? "kubeadm" : subject.component;
  const name = element("span.name", ...breakable(subject.name));
  if (owner) name.append(element("small.quiet", ` ${owner}`));
  const row = detailButton("button.row", subject, name, track(subject, span));
  if (subject.summary && withSummary) {
    row.append(element("small.aside.about-row", ...withCode(subject.summary)));
  } else if (subject.summary) name.title = subject.summary;
  return withAttributes(row, { "aria-label": `${subject.name}: ${subject.status}`, "data-row": "" });
}

/** @type {(view: View, shown: Subject[]) => HTMLElement} */
function timelineChart(view, shown) {
  const span = timelineSpan(view, shown);
  const isSearched = isSearch(view);
  const head = element(
    "div.row.head",
    element("span.name"),
    axis(span, narrowScreen.matches ? 6 : 18),
  );
  const rows = withRows(element("div.rows"), shown, (it) => timelineRow(it, span, isSearched));
  const chosen = { from: columnOf(view.from) - span.first, to: columnOf(view.to) - span.first + 1 };
  return withVariables(chart(span, narrowScreen.matches, head, rows), chosen);
}

/** @type {(view: View, shown: number) => string} */
function timelineSummary(view, shown) {
  const kind = kindShown(view);
  const rows = count(shown, kind === ALL_KINDS ? "name" : KIND_NOUNS[kind]);
  const stage = view.stage ? `; ${PHASE_WORDS[view.stage]} at ${view.to}` : "";
  if (isSearch(view)) return `${rows} found, in any release${stage}`;
  const isOpening = view.from === OPENING_VIEW.from && view.to === OPENING_VIEW.to;
  const supported = isOpening && report.opening.supported ? "the supported releases, " : "";
  return `${rows} in ${supported}${view.from} to ${view.to}${stage}`;
}

/** @type {(subject: Subject, to: Column) => CsvRow} */
function timelineCsvRow(subject, to) {
  const run = runAt(subject, to);
  const steps = subject.steps.map(
    (step) => `${releases[step.at].label} ${step.event} (${step.basis})`,
  );
  return {
    project: report.project,
    kind: subject.kind,
    name: subject.name,
    version: releases[to].version,
    stage: run?.phase === "unknown" ? undefined : run?.phase,
    inferred: run?.inferred,
    prerelease: releases[to].prerelease,
    sig: subject.sig,
    kep: subject.kep,
    history: steps.join("; "),
    summary: subject.summary,
    component: subject.component,
  };
}

/** @type {(view: View) => Sheet} */
function timelineSheet(view) {
  const [from, to] = [columnOf(view.from), columnOf(view.to)];
  /** @param {Run} run */
  const isInRange = (run) => run.phase !== "removed" && run.first <= to && run.last >= from;
  const isSearched = isSearch(view);
  const { shown, notices } = selection(view, (subject) =>
    isSearched ? subjectsByKey.has(keyOf(subject)) : subject.runs.some(isInRange),
  );
  const drawing =
    shown.length > 0
      ? [legend(shown), timelineChart(view, shown)]
      : [element("p.empty", "Nothing matches.")];
  return {
    summary: timelineSummary(view, shown.length),
    content: [caveats(view), ...notices, ...drawing],
    csv: shown.map((subject) => timelineCsvRow(subject, to)),
  };
}
