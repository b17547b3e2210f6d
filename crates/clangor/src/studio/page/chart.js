// A curve of straight lines, with a mark at the input that it has now.

import { element, setAttribute, setText } from "./dom.js";
import { brief } from "./format.js";

/** @import { Point } from "./messages.js" */

const WIDTH = 300;
const MARGIN = { left: 34, right: 10, top: 9, bottom: 17 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) setAttribute(made, name, value);
  made.append(...children);
  return made;
}

/**
 * As the engine reads a graph: flat beyond its ends.
 * @param {Point[]} points
 * @param {number} x
 */
function heightAt(points, x) {
  const next = points.findIndex((point) => point[0] > x);
  if (next <= 0) return points[next === 0 ? 0 : points.length - 1][1];
  const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

/**
 * @param {object} chart
 * @param {string} chart.title
 * @param {string} chart.subtitle
 * @param {Point[]} chart.points
 * @param {Point} chart.range The inputs at its two sides.
 * @param {number} chart.height
 * @param {(y: number, x: number) => string} chart.describe
 */
export function makeChart({ title, subtitle, points, range: [left, right], height, describe }) {
  const heights = points.map((point) => point[1]);
  const bottom = Math.min(0, ...heights);
  const top = Math.max(...heights) > bottom ? Math.max(...heights) : bottom + 1;
  const across = (/** @type {number} */ x) =>
    MARGIN.left + (WIDTH - MARGIN.left - MARGIN.right) * Math.min(Math.max((x - left) / (right - left), 0), 1);
  const down = (/** @type {number} */ y) =>
    MARGIN.top + ((height - MARGIN.top - MARGIN.bottom) * (top - y)) / (top - bottom);

  const line = [[left, points[0][1]], ...points, [right, heightAt(points, Infinity)]]
    .map(([x, y]) => `${across(x)},${down(y)}`)
    .join(" ");
  const rules = [bottom, top].flatMap((y) => [
    shape("line", { class: "grid", x1: across(left), x2: across(right), y1: down(y), y2: down(y) }),
    shape("text", { x: MARGIN.left - 5, y: down(y) + 3, "text-anchor": "end" }, brief(y)),
  ]);
  const labels = ["start", "middle", "end"].map((anchor, place) => {
    const x = left + ((right - left) * place) / 2;
    return shape("text", { x: across(x), y: height - 4, "text-anchor": anchor }, brief(x));
  });
  const dot = shape("circle", { r: 3 });
  const mark = shape("g", {}, shape("line", { class: "cursor", y1: down(top), y2: down(bottom) }), dot);
  const area = `${across(left)},${down(0)} ${line} ${across(right)},${down(0)}`;
  const drawing = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${height}` },
    ...rules,
    ...labels,
    shape("polygon", { class: "area", points: area }),
    shape("polyline", { class: "curve", points: line }),
    mark,
  );
  const reading = element("output");
  const caption = element("figcaption", "", title, element("small", "", subtitle), reading);

  /** @param {number | null} x */
  function show(x) {
    setAttribute(mark, "visibility", x === null ? "hidden" : "visible");
    setText(reading, x === null ? "" : describe(heightAt(points, x), x));
    if (x === null) return;
    setAttribute(mark, "transform", `translate(${across(x).toFixed(1)})`);
    setAttribute(dot, "cy", down(heightAt(points, x)).toFixed(1));
  }
  show(null);
  return { element: element("figure", "chart", caption, drawing), show };
}
