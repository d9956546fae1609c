// The pieces that both views are built from. A `view` is a tree as the plugin describes it.

const LARGEST_ZOOM = 1.7;
const SMALLEST_ZOOM = 0.8; // A tree that would be smaller than this scrolls.
const GOLDEN_ANGLE = 137.5; // Hues this far apart seldom look alike.

export const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function element(name, attributes = {}, ...children) {
  return filled(document.createElement(name), attributes, children);
}

export function svgElement(name, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The style that gives the tree of this number its colour. */
export function hue(number) {
  return `--hue: ${(210 + number * GOLDEN_ANGLE) % 360};`;
}

export function drawing(view) {
  if (!view.svg) return element("p", { class: "notice" }, view.notice);
  const svg = new DOMParser().parseFromString(view.svg, "image/svg+xml").documentElement;
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", view.source ?? "Its tree");
  return svg;
}

/** Draw a tree as large as its place allows, within what can be read. */
export function showTree(place, view, smallestZoom = SMALLEST_ZOOM) {
  const drawn = drawing(view);
  if (view.svg) {
    const [width, height] = ["width", "height"].map((side) => drawn.getAttribute(side));
    drawn.style.cssText = `max-width: ${width * LARGEST_ZOOM}px; max-height: ${height * LARGEST_ZOOM}px;
      min-width: ${width * smallestZoom}px; min-height: ${height * smallestZoom}px;`;
  }
  place.replaceChildren(drawn);
}

/** Return the tags, or the string, with each new token marked. */
export function tokens(view) {
  return (view.tokens ?? []).flatMap(([text, mark]) => [mark ? element("mark", {}, text) : text, view.space]);
}

export function showChanges(place, view, since) {
  const part = (mark, name, labels = []) =>
    element("span", {}, element("span", { class: `key ${mark}` }, name), ` ${labels.join(" ")} `);
  const parts = [];
  if (view.added?.length) parts.push(part("new", "new", view.added));
  if (view.removed?.length) parts.push(part("gone", "gone", view.removed));
  if (view.isRegrouped) parts.push(part("regrouped", "children changed"));
  const lead = parts.length ? `Against ${since}: ` : `The same as ${since}.`;
  place.replaceChildren(...(view.svg ? [lead, ...parts] : []));
}

export function showMeasures(place, cosine, distance) {
  const rows = { cosine: cosine.toFixed(3), "tree distance": String(distance ?? "none") };
  const pair = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  place.replaceChildren(...Object.entries(rows).map(pair));
}

/** Make buttons one stop for the Tab key. `moves` maps each arrow key to a function from place to place. */
export function moveByArrows(group, moves, onMove) {
  group.addEventListener("keydown", (event) => {
    if (!(event.key in moves)) return;
    event.preventDefault();
    const buttons = [...group.children];
    const place = moves[event.key](buttons.indexOf(event.target));
    if (!buttons[place]) return;
    onMove(place);
    buttons[place].focus();
  });
}

export function markCurrent(group, current) {
  [...group.children].forEach((button, place) => {
    button.tabIndex = place === current ? 0 : -1;
    button.setAttribute("aria-current", place === current);
  });
}
