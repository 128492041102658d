// @ts-check
// Opening and closing the detail panel. Each name that it shows is one entry in the browser's
// history. Back returns to the name before, and every way of closing it goes back past them all.

const panel = /** @type {HTMLDialogElement} */ (byId("detail"));

let isGoingBack = false;
let isPressOnBackdrop = false;

/** @type {() => number} How many entries back the page without a panel is. */
const panelDepth = () => history.state?.panelDepth ?? 0;

/** @param {View} view */
function openPanel(view) {
  history.pushState({ panelDepth: panelDepth() + 1 }, "", fragmentOf(view));
  drawPanel(view);
}

/** @param {View} view One that Back, Forward or a link has led to. */
function followPanel(view) {
  isGoingBack = false;
  if (!view.open || panelDepth() > 0) return drawPanel(view);
  // A link to a panel has no entry under it yet.
  history.replaceState(null, "", fragmentOf({ ...view, open: "" }));
  openPanel(view);
}

/** @param {View} view */
function drawPanel(view) {
  const subject = subjectsByKey.get(view.open);
  if (!subject) return panel.close();
  fill(panel, [element("article", ...detailContent(subject))]);
  if (panel.open) panel.querySelector("button")?.focus();
  else panel.showModal();
  panel.scrollTop = 0;
}

function closePanel() {
  if (isGoingBack || panelDepth() === 0) return;
  isGoingBack = true;
  history.go(-panelDepth());
}

// The backdrop also gets the second click of a double click on a name, and the click that ends
// a selection which began inside. Neither is a first press on it.
panel.addEventListener("mousedown", ({ target, detail }) => {
  isPressOnBackdrop = target === panel && detail <= 1;
});
panel.addEventListener("click", ({ target }) => {
  if (target === panel && isPressOnBackdrop) closePanel();
});
panel.addEventListener("close", () => panel.open || closePanel());
