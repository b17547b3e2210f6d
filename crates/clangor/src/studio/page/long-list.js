// A list of any length, which has elements only for the rows that can be seen.

import { element } from "./dom.js";

/**
 * An element, and a function that makes it show the row with some index.
 * @typedef {{ element: HTMLElement, show: (index: number) => void }} Row
 */

export class LongList {
  #container;
  #rowHeight;
  #makeRow;
  #spacer = element("div");
  /** @type {Row[]} */
  #rows = [];
  /** @type {WeakMap<Element, number>} */
  #indices = new WeakMap();
  #count = 0;
  /** The first row in view, and how many fit. They are kept so that drawing never has to measure. */
  first = 0;
  room = 0;

  /**
   * @param {HTMLElement} container
   * @param {number} rowHeight
   * @param {() => Row} makeRow
   */
  constructor(container, rowHeight, makeRow) {
    this.#container = container;
    this.#rowHeight = rowHeight;
    this.#makeRow = makeRow;
    container.append(this.#spacer);
    const measure = () => {
      this.first = Math.floor(container.scrollTop / rowHeight);
      this.room = Math.ceil(container.clientHeight / rowHeight) + 1;
      this.draw();
    };
    container.addEventListener("scroll", measure);
    new ResizeObserver(measure).observe(container);
  }

  /**
   * @param {number} count
   * @param {string} whenEmpty
   */
  setCount(count, whenEmpty) {
    this.#count = count;
    this.#spacer.style.height = `${count * this.#rowHeight}px`;
    if (count === 0) this.#container.dataset.empty = whenEmpty;
    else delete this.#container.dataset.empty;
    this.draw();
  }

  draw() {
    const wanted = Math.max(0, Math.min(this.room, this.#count - this.first));
    for (const row of this.#rows.splice(wanted)) row.element.remove();
    while (this.#rows.length < wanted) {
      const row = this.#makeRow();
      row.element.role = "option";
      row.element.style.height = `${this.#rowHeight}px`;
      this.#container.append(row.element);
      this.#rows.push(row);
    }
    this.#rows.forEach((row, place) => {
      const index = this.first + place;
      if (this.#indices.get(row.element) !== index) row.element.style.top = `${index * this.#rowHeight}px`;
      this.#indices.set(row.element, index);
      row.show(index);
    });
  }

  /**
   * Scrolls as little as will show a row.
   * @param {number} index
   */
  reveal(index) {
    const top = index * this.#rowHeight;
    const least = top + this.#rowHeight - this.#container.clientHeight;
    this.#container.scrollTop = Math.min(Math.max(this.#container.scrollTop, least), top);
  }

  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(index: number, event: HTMLElementEventMap[Type]) => void} listener
   */
  onRow(type, listener) {
    this.#container.addEventListener(type, (event) => {
      const row = event.target instanceof Element ? event.target.closest(".row") : null;
      const index = row ? this.#indices.get(row) : undefined;
      if (index !== undefined) listener(index, event);
    });
  }

  /**
   * Lets the up and down arrows choose a row.
   * @param {() => number} current
   * @param {(index: number) => void} choose
   */
  onArrows(current, choose) {
    this.#container.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      const index = current() + (event.key === "ArrowUp" ? -1 : 1);
      if (index < 0 || index >= this.#count) return;
      choose(index);
      this.reveal(index);
    });
  }
}
