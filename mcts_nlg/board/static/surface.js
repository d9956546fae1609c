// The cosine of each cell to the centre, drawn as a surface that is seen from above the grid's last row.

import { svgElement } from "./elements.js";

const [WIDTH, HEIGHT] = [300, 230];
const ORIGIN = [112, 128]; // of the first cell, at the lowest cosine
const ALONG_ROW = [180, 28];
const ALONG_COLUMN = [-62, 66];
const RISE = 130; // from the lowest cosine to 1
const AXIS_X = 44;

export function surface(cosines, side, chosen) {
  const lowest = Math.min(...cosines);
  const heights = cosines.map((cosine) => (lowest < 1 ? (cosine - lowest) / (1 - lowest) : 1));
  const place = (cell, height = heights[cell]) => {
    const [down, across] = [Math.floor(cell / side) / (side - 1), (cell % side) / (side - 1)];
    const [x, y] = ORIGIN.map((start, axis) => start + across * ALONG_ROW[axis] + down * ALONG_COLUMN[axis]);
    return [x, y - RISE * height];
  };
  const corners = [0, side - 1, side * side - 1, side * (side - 1)];
  const floor = svgElement("polygon", { class: "floor", points: corners.map((cell) => place(cell, 0)).join(" ") });
  // Row by row is from back to front, so nearer facets cover those behind them.
  const firsts = [...cosines.keys()].filter((cell) => (cell + 1) % side && cell < side * (side - 1));
  const facets = firsts.map((cell) => {
    const around = [cell, cell + 1, cell + side + 1, cell + side];
    const height = around.reduce((sum, corner) => sum + heights[corner], 0) / around.length;
    const points = around.map((corner) => place(corner)).join(" ");
    return svgElement("polygon", { class: "facet", points, style: `--height: ${height};` });
  });
  const [cx, cy] = place(chosen);
  const dot = svgElement("circle", { cx, cy, r: 4.5 });
  const label = `The cosine falls from 1 at the centre to ${lowest.toFixed(3)} at the edge.`;
  const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label };
  return svgElement("svg", frame, floor, ...axis(place(corners[3], 0), lowest), ...facets, dot);
}

/** Return an upright scale that stands on the floor's nearest left corner. */
function axis([x, y], lowest) {
  const tick = (cosine, rise) => svgElement("text", { x: AXIS_X, y: y - rise + 4 }, cosine.toFixed(3));
  return [svgElement("path", { d: `M${x} ${y}v${-RISE}` }), tick(lowest, 0), tick(1, RISE)];
}
