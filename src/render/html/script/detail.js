// @ts-check
// The detail panel: one subject's history, and the evidence for it.

/** A short life still gets a few columns, so that its bar keeps its proportions. */
const FEWEST_COLUMNS = 8;

/** @type {(old: Named & Pick<Subject, "replacement" | "replacement_basis">) => Content} */
const replacementLink = ({ kind, component, replacement: name, replacement_basis: basis }) =>
  name &&
  element("span", subjectLink({ kind, name, component }), basis === "inferred" && " (inferred)");

/** @param {{from: string, through: string}} span */
const spanInWords = ({ from, through }) => (from === through ? from : `${from} to ${through}`);

/** @param {Subject["needs_apis"][number]} need */
function apiNeedInWords(need) {
  const without = need.fails ? "kube-apiserver never gets ready" : "it does nothing";
  return `${need.apis.join(" or ")} in ${spanInWords(need)}, or ${without}`;
}

/** @param {Subject["needed_by_fields"][number]} need */
const fieldNeedInWords = (need) => `${need.field} of ${need.component} in ${spanInWords(need)}`;

/** @param {string[]} texts */
const lines = (texts) =>
  texts.length > 0 && element("div", ...texts.map((text) => element("div", ...breakable(text))));

/** @param {Subject} subject */
function facts(subject) {
  const { kind, kep, kep_title: title } = subject;
  /** @param {string[]} names */
  const links = (names) =>
    names.length > 0 &&
    element("span", ...names.flatMap((name, at) => [at > 0 && ", ", subjectLink({ kind, name })]));
  /** @type {[string, Content][]} */
  const entries = [
    ["Outlook", subject.outlook && capitalised(subject.outlook)],
    ["KEP", kep !== undefined && link(`KEP-${kep}${title ? `: ${title}` : ""}`, subject.kep_url)],
    ["SIG", subject.sig],
    ["Components", subject.components.join(", ")],
    ["Type", subject.metric_type],
    ["Labels", subject.labels?.join(", ")],
    ["Requires", links(subject.requires)],
    ["Needs the API", lines(subject.needs_apis.map(apiNeedInWords))],
    ["Needed by", lines(subject.needed_by_fields.map(fieldNeedInWords))],
    ["Guards", lines(subject.guards)],
    ["Former names", links(subject.former_names)],
    [subject.renamed ? "Renamed to" : "Replacement", replacementLink(subject)],
    ["First seen", subject.first_seen && `${subject.first_seen}; it may be older`],
  ];
  const known = entries.filter(([, value]) => value);
  return element(
    "dl",
    ...known.flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

/** @param {NonNullable<Step["stay"]>} stay */
function stayInWords(stay) {
  const time = count(stay.releases, "release") + (stay.days ? `, ${count(stay.days, "day")}` : "");
  return stay.ongoing ? `${time}, up to ${releases[releases.length - 1].version}` : time;
}

/** @type {(step: Step, index: number, steps: Step[]) => HTMLElement} */
function historyItem(step, index, steps) {
  const { label, date } = releases[step.at];
  const isNewRelease = steps[index - 1]?.at !== step.at;
  const isNewNote = !steps.slice(0, index).some((earlier) => earlier.note === step.note);
  return element(
    isNewRelease ? "li.dated" : "li",
    element(
      "span.when",
      isNewRelease && element("b", label),
      isNewRelease && element("small.quiet", date),
    ),
    element(
      "div",
      element(
        "p.line",
        element("b", capitalised(inWords(step.event))),
        step.patch && `in ${step.patch}`,
        basisTag(step.basis),
        prLink(step),
      ),
      step.stay && element("small.quiet", stayInWords(step.stay)),
      isNewNote && step.note && element("blockquote", ...withCode(step.note)),
    ),
  );
}

/** @param {Testimony} says */
function testimonyInWords(says) {
  if (says.event) return `${inWords(says.event)} (${says.confidence})`;
  const parts = [
    says.stage ? `is ${PHASE_WORDS[says.stage]}` : "exists",
    onOff(says.default),
    says.locked !== undefined && (says.locked ? "locked" : "unlocked"),
    says.deprecated_in && `deprecated in ${says.deprecated_in}`,
    says.through && (says.through === "open" ? "with no end" : `through ${says.through}`),
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Testimony} says */
function evidenceItem(says) {
  const tags = [...new Set(says.places.map(([release]) => release))];
  const when = tags.length > 1 ? `${tags[0]} … ${tags.at(-1)}` : tags[0];
  const places = says.places.map(([release, path, line]) =>
    element("li", `${release ?? ""} ${path}:${line}`),
  );
  return element(
    "details.testimony",
    element(
      "summary",
      testimonyInWords(says),
      element("small.quiet", ` ${says.format} ${when ?? ""}`),
    ),
    element("ul", says.pr !== undefined && element("li", prLink(says)), ...places),
  );
}

/** @param {Subject["conflicts"][number]} conflict */
function conflictItem({ version, field, winner, loser }) {
  /** @param {Side} side */
  const told = (side) => `${side.value} (${side.source}, ${side.basis})`;
  return element(
    "li",
    `${version}, ${inWords(field)}: ${told(winner)} is taken over ${told(loser)}.`,
  );
}

/** @type {(subject: Subject) => Content[]} */
function detailContent(subject) {
  const last = releases.length - 1;
  const first = Math.max(0, Math.min(subject.runs[0]?.first ?? last, last + 1 - FEWEST_COLUMNS));
  const span = { first, last };
  const close = withAttributes(element("button", "Close"), { type: "button", "data-open": "" });
  const name = withAttributes(element("h2", ...breakable(subject.name)), { id: "detail-name" });
  const { steps, conflicts, evidence } = subject;
  return [
    element("header", element("p.quiet", capitalised(kindInWords(subject))), close),
    name,
    subject.summary && element("p.about", ...withCode(subject.summary)),
    element("p.status", capitalised(subject.status)),
    chart(span, true, axis(span, 6), track(subject, span)),
    facts(subject),
    element("h3", "History"),
    steps.length > 0
      ? element("ol.history", ...steps.map(historyItem))
      : element("p.quiet", "No source dates a change."),
    conflicts.length > 0 && element("h3", "Where sources disagree"),
    conflicts.length > 0 && element("ul.conflicts", ...conflicts.map(conflictItem)),
    element("h3", "Evidence"),
    ...evidence.map(evidenceItem),
  ];
}
