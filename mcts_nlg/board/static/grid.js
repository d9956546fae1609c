// The plane around one structure: its grid of trees, and the cell that the user points at.

import { Asker } from "./asking.js";
import { byId, drawing, element, hue, markCurrent, moveByArrows, svgElement, tokens } from "./elements.js";
import { showChanges, showMeasures, showTree } from "./elements.js";
import { surface } from "./surface.js";

const LABEL_MIDDLE = 4; // above its baseline

/** A cell is too small for labels, and 81 trees' labels are slow to lay out, so each becomes a dot. */
function outline(view) {
  const drawn = drawing(view);
  const labels = [...drawn.querySelectorAll("text")];
  const dots = labels.map((label) => `M${label.getAttribute("x")} ${label.getAttribute("y") - LABEL_MIDDLE}h0`);
  for (const label of labels) label.remove();
  drawn.append(svgElement("path", { class: "dots", d: dots.join("") }));
  return drawn;
}

export class GridView {
  grid = null;
  side = 0;
  asker = new Asker("grid", ["centre", "spread"], (grid) => this.show(grid), () => byId("plane").classList.add("stale"));

  constructor() {
    for (const field of ["centre", "spread"]) byId(field).addEventListener("input", () => this.update());
    const moves = {
      ArrowLeft: (cell) => (cell % this.side ? cell - 1 : cell),
      ArrowRight: (cell) => ((cell + 1) % this.side ? cell + 1 : cell),
      ArrowUp: (cell) => cell - this.side,
      ArrowDown: (cell) => cell + this.side,
    };
    moveByArrows(byId("cells"), moves, (cell) => this.showCell(cell));
  }

  update() {
    this.asker.ask();
  }

  show(grid) {
    const cells = byId("cells");
    const hadFocus = cells.contains(document.activeElement);
    const middle = (grid.cells.length - 1) / 2;
    this.grid = grid;
    this.side = Math.sqrt(grid.cells.length);
    byId("plane").hidden = false;
    byId("plane").classList.remove("stale");
    byId("step").textContent = `steps of ${grid.step.toPrecision(3)}`;
    cells.style.setProperty("--side", this.side);
    const drawings = grid.trees.map(outline);
    cells.replaceChildren(...grid.cells.map((tree, cell) => this.button(cell, drawings[tree].cloneNode(true))));
    cells.children[middle].classList.add("centre");
    this.showCell(middle);
    if (hadFocus) cells.children[middle].focus();
  }

  button(cell, drawn) {
    const number = this.grid.cells[cell];
    const place = `Row ${Math.floor(cell / this.side) + 1}, column ${(cell % this.side) + 1}`;
    const label = `${place}: tree ${number + 1}, cosine ${this.grid.cosines[cell].toFixed(3)}`;
    const button = element("button", { style: hue(number), "aria-label": label }, element("b", {}, String(number + 1)), drawn);
    // Not mouseenter, which would also fire when a new grid appears under a pointer at rest.
    button.addEventListener("mousemove", () => button.tabIndex && this.showCell(cell));
    button.addEventListener("click", () => this.moveCentre(this.grid.trees[number]));
    return button;
  }

  moveCentre(tree) {
    if (!tree.source) return;
    byId("centre").value = tree.source;
    this.update();
  }

  showCell(cell) {
    const { trees, cells, cosines } = this.grid;
    const tree = trees[cells[cell]];
    markCurrent(byId("cells"), cell);
    showTree(byId("cell-tree"), tree);
    byId("cell-tokens").replaceChildren(...tokens(tree));
    showChanges(byId("cell-changes"), tree, "the centre");
    showMeasures(byId("cell-measures"), cosines[cell], tree.distances?.[0]);
    byId("surface").replaceChildren(surface(cosines, this.side, cell));
  }
}
