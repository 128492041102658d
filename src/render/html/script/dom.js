// @ts-check
// Building the page. Data only ever becomes text nodes and attribute values, never markup.

/**
 * @param {string} selector A tag and its classes, such as `span.quiet`.
 * @param {Content[]} children
 */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(" ");
  fill(node, children);
  return node;
}

/** @type {(node: HTMLElement, children: Content[]) => void} */
function fill(node, children) {
  node.replaceChildren();
  for (const child of children) if (child) node.append(child);
}

/** About a screenful. */
const ROWS_AT_ONCE = 40;

/**
 * Draws the first rows now and the rest in later tasks, so that typing never waits for a long list.
 * @type {<Row>(node: HTMLElement, rows: Row[], draw: (row: Row) => HTMLElement) => HTMLElement}
 */
function withRows(node, rows, draw) {
  node.append(...rows.slice(0, ROWS_AT_ONCE).map(draw));
  const rest = rows.slice(ROWS_AT_ONCE);
  if (rest.length > 0) setTimeout(() => node.isConnected && withRows(node, rest, draw));
  return withAttributes(node, { "aria-busy": String(rest.length > 0) });
}

/** @type {(node: HTMLElement, attributes: Record<string, string>) => HTMLElement} */
function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/** @type {(node: HTMLElement, variables: Record<string, number>) => HTMLElement} */
function withVariables(node, variables) {
  for (const [name, value] of Object.entries(variables)) {
    node.style.setProperty(`--${name}`, String(value));
  }
  return node;
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(text: string, url: string | undefined) => Content} */
const link = (text, url) =>
  url ? withAttributes(element("a", text), { href: url, target: "_blank", rel: "noopener" }) : text;

/** @param {string} name A long one wraps after an underscore, a dot or a slash. */
const breakable = (name) => name.split(/(?<=[_./])/).flatMap((part) => [part, element("wbr")]);

/** @param {Cited} cited */
const prLink = ({ pr, pr_url }) => pr !== undefined && link(`#${pr}`, pr_url);

/** @param {Basis} basis */
const basisTag = (basis) => element(`span.basis.${basis}`, basis);

/** @param {Phase} phase */
const phaseTag = (phase) => element(`span.tag.${phase}`, PHASE_WORDS[phase]);

/**
 * A button that opens a subject's detail panel.
 * @type {(selector: string, subject: Named, ...children: Content[]) => HTMLElement}
 */
const detailButton = (selector, subject, ...children) =>
  withAttributes(element(selector, ...children), { type: "button", "data-open": keyOf(subject) });

/**
 * A name that opens its own panel, if the report has one.
 * @param {Named} named
 */
const subjectLink = (named) =>
  subjectsByKey.has(keyOf(named))
    ? detailButton("button.name", named, ...breakable(named.name))
    : withAttributes(element("span.name", ...breakable(named.name)), { tabindex: "-1" });

/**
 * A note's Markdown, with its code as code and its links as their words.
 * @type {(text: string) => Content[]}
 */
const withCode = (text) =>
  text.split(/(`+)([^]+?)\1(?!`)/).map((piece, index) => {
    if (index % 3 === 0) return piece.replace(/\[([^\]]+)\]\([^)\s]+\)/g, "$1");
    return index % 3 === 2 && element("code", piece.trim());
  });

/**
 * Each cell carries its column's name, for the narrow layout that has no header.
 * @type {<Row>(selector: string, header: string[], rows: Row[], cells: (row: Row) => Content[]) => HTMLElement}
 */
function table(selector, header, rows, cells) {
  /** @type {(content: Content, index: number) => HTMLElement} */
  const cell = (content, index) =>
    withAttributes(element("td", content), { "data-label": header[index] });
  return element(
    selector,
    element("thead", element("tr", ...header.map((name) => element("th", name)))),
    withRows(element("tbody"), rows, (row) => element("tr", ...cells(row).map(cell))),
  );
}
