// Finds, makes and updates elements. Text is only ever set as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} named ${id}`);
}

/** @param {string} id */
export function byId(id) {
  return find(id, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => void} onClick
 */
export function button(label, title, onClick) {
  const made = element("button", "", label);
  made.title = title;
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Most updates change nothing, and then cost no layout.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {Element} target
 * @param {string} name
 * @param {string | number | boolean} value
 */
export function setAttribute(target, name, value) {
  if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
}

/**
 * Fills a part of a bar, from 0 to 1.
 * @param {HTMLElement} fill
 * @param {number} part
 */
export function setFill(fill, part) {
  fill.style.transform = `scaleX(${Math.min(Math.max(part, 0), 1).toFixed(3)})`;
}

/** @param {Element} target */
export function isPressed(target) {
  return target.getAttribute("aria-pressed") === "true";
}

/**
 * Makes a button stay down until it is clicked again.
 * @param {string} id
 * @param {() => void} [onChange]
 */
export function latch(id, onChange) {
  const target = byId(id);
  target.addEventListener("click", () => {
    setAttribute(target, "aria-pressed", !isPressed(target));
    onChange?.();
  });
  return target;
}
