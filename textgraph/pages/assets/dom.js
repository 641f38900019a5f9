// The page's data, and the pieces that every page is made of. Strings only ever become text nodes.

export const contents = JSON.parse(document.getElementById("contents").textContent);
export const data = contents.data;

// Children may be nested in arrays. Those that are false, null, undefined or "" are left out.
export function element(tagAndClasses, properties = {}, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  if (classes.length) made.classList.add(...classes);
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return parent;
}

export const note = (...children) => element("p.note", {}, ...children);
export const button = (classes, onclick, ...children) => element(`button${classes}`, { type: "button", onclick }, ...children);
export const field = (title, control) => element("label.field", {}, element("span", {}, title), control);
export const count = (number) => number.toLocaleString("en");
export const percent = (number, decimals = 1) => `${number.toFixed(decimals)}%`;

export function tile(title, figure, detail) {
  return element("div.card.tile", {},
    element("h3", {}, title), element("p.figure", {}, figure), element("p.meta", {}, detail));
}

export function table(classes, headings, rows) {
  return element(`table${classes}`, {},
    element("thead", {}, element("tr", {}, headings.map((text) => text && element("th", { scope: "col" }, text)))),
    element("tbody", {}, rows));
}

export function press(pressed, within) {
  for (const other of within.querySelectorAll('[aria-pressed="true"]')) other.ariaPressed = "false";
  if (pressed) pressed.ariaPressed = "true";
}
