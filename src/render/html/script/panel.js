// @ts-check
// Opening and closing the detail panel. An open panel is one entry in the browser's history,
// so Back closes it, and every other way of closing it goes back.

const panel = /** @type {HTMLDialogElement} */ (byId("detail"));
const PANEL_ENTRY = "panel";

let isGoingBack = false;
let isPressOnBackdrop = false;

/** @param {View} view */
function drawPanel(view) {
  isGoingBack = false;
  const subject = subjectsByKey.get(view.open);
  if (!subject) return panel.close();
  if (history.state !== PANEL_ENTRY) {
    history.replaceState(null, "", fragmentOf({ ...view, open: "" }));
    history.pushState(PANEL_ENTRY, "", fragmentOf(view));
  } else {
    history.replaceState(PANEL_ENTRY, "", fragmentOf(view));
  }
  fill(panel, [element("article", ...detailContent(subject))]);
  if (panel.open) panel.querySelector("button")?.focus();
  else panel.showModal();
  panel.scrollTop = 0;
}

function closePanel() {
  if (isGoingBack || history.state !== PANEL_ENTRY) return;
  isGoingBack = true;
  history.back();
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
