"use strict";

// Children that are strings become text nodes; nothing on this page is ever parsed as markup.
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function clip(text, length) {
  const points = [...text];
  return points.length > length ? points.slice(0, length - 1).join("") + "…" : text;
}

const count = (number) => number.toLocaleString("en-US");

const table = (heads, rows) =>
  html("table", {},
    html("thead", {}, html("tr", {}, heads.map((head) => html("th", { scope: "col" }, head)))),
    html("tbody", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))))));

const badge = (word) => html("span", { class: "badge", "data-word": word }, word);
