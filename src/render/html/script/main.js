// @ts-check
// Joins the controls, the URL fragment and the tabs.

/** @type {Record<string, (view: View) => Sheet>} */
const SHEETS = { timeline: timelineSheet, upgrade: upgradeSheet, statistics: statisticsSheet };
const CONTROLS = /** @type {const} */ (["search", "kind", "stage", "sig", "from", "to"]);
const NO_FILTERS = { search: "", kind: "", stage: "", sig: "" };

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

let currentView = OPENING_VIEW;
/** The releases as last picked. One gives way while the other is past it, and then returns. */
let picked = { from: OPENING_VIEW.from, to: OPENING_VIEW.to };

function drawHeader() {
  const project = capitalised(report.project);
  document.title = byId("title").textContent = `${project} feature gates and metrics`;
  const range = `${releases[0].label} to ${releases[releases.length - 1].label}`;
  const missing = report.missing_release
    ? ` ${report.missing_release} is out, but is not covered.`
    : "";
  byId("subtitle").textContent = `${range}.${missing} Written on ${report.generated}.`;
}

function drawChoices() {
  const versions = releases.map((release) => [release.version, release.label]).reverse();
  const choices = {
    kind: [[ALL_KINDS, "All"], ...kinds.map((kind) => [kind, `${KIND_NOUNS[kind]}s`])],
    stage: [["", "All"], ...Object.entries(PHASE_WORDS)],
    sig: [["", "All"], ...sigs.map((sig) => [sig, sig]), [NO_SIG, "No known SIG"]],
    from: versions,
    to: versions,
  };
  for (const [id, options] of Object.entries(choices)) {
    fill(
      byId(id),
      options.map(([value, text]) => new Option(text, value)),
    );
  }
}

/** @param {Content} [notice] */
function drawSheet(notice) {
  const view = currentView;
  const sheet = SHEETS[view.tab](view);
  for (const id of CONTROLS) control(id).value = id === "kind" ? kindShown(view) : view[id];
  for (const tab of document.querySelectorAll("nav button")) {
    tab.setAttribute("aria-current", String(tab.getAttribute("data-tab") === view.tab));
  }
  byId("filters").hidden = view.tab === "statistics";
  byId("reset").hidden =
    byId("filters").hidden || !(view.search || view.kind || view.stage || view.sig);
  byId("summary").textContent = sheet.summary;
  fill(byId("content"), [notice, ...sheet.content]);
  control("download").disabled = sheet.csv.length === 0;
  byId("download").onclick = () => downloadCsv(`${report.project}-${view.tab}.csv`, sheet.csv);
}

/** @param {Partial<View>} choice */
function choose(choice) {
  if (choice.tab === currentView.tab || choice.open === currentView.open) return;
  const view = { ...currentView, ...choice };
  if (choice.from || choice.to) {
    picked = { from: choice.from ?? picked.from, to: choice.to ?? picked.to };
    Object.assign(view, picked);
    if (columnOf(view.from) > columnOf(view.to)) view.from = view.to = choice.from ?? view.to;
  }
  currentView = view;
  if (choice.open) return openPanel(view);
  drawSheet();
  // A tab is a place to go back to; a keystroke is not.
  history[choice.tab ? "pushState" : "replaceState"](null, "", fragmentOf(view));
}

function followFragment() {
  const { view, ignored } = readView(location.hash);
  // The rows stay while the panel opens and closes, so that focus can return to one.
  const isDrawn =
    byId("content").hasChildNodes() &&
    VIEW_KEYS.every((key) => key === "open" || view[key] === currentView[key]);
  currentView = view;
  if (!isDrawn || ignored.length > 0) {
    picked = { from: view.from, to: view.to };
    const notice = `This report cannot show part of the link, and ignores it: ${ignored.join(", ")}`;
    drawSheet(ignored.length > 0 && element("p.notice", notice));
  }
  followPanel(view);
}

/** @param {MouseEvent} event */
function onClick({ target, detail }) {
  const { tab, open } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (tab) choose({ tab });
  // The second click of a double click lands on whatever the first one brought up.
  if (open === undefined || detail > 1) return;
  if (open) choose({ open });
  else closePanel();
}

/**
 * The stop above or below the focus, from the search field down through the rows in sight.
 * @param {number} step
 */
function neighbour(step) {
  const stops = [...document.querySelectorAll("#search, [data-row]")].filter(
    (stop) => !stop.closest("details:not([open]), [hidden]"),
  );
  const index = stops.findIndex((stop) => stop === document.activeElement);
  return index >= 0 && stops[index + step];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const next =
    (event.key === "/" && document.activeElement !== byId("search") && byId("search")) ||
    (event.key === "ArrowDown" && neighbour(1)) ||
    (event.key === "ArrowUp" && neighbour(-1));
  if (!(next instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  next.focus();
}

drawHeader();
drawChoices();
followFragment();
for (const id of CONTROLS)
  byId(id).addEventListener("input", () => choose({ [id]: control(id).value }));
byId("reset").addEventListener("click", () => {
  choose(NO_FILTERS);
  byId("search").focus();
});
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
narrowScreen.addEventListener("change", () => drawSheet());
addEventListener("hashchange", followFragment);
