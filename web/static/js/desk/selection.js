// The blocks that are selected, shown alike on the scan and in the list.
import { boxesOf } from "../scan.js";

const desk = document.querySelector("#desk");
const bar = document.querySelector("#selection");
const selected = new Set();

export const blocks = (root = document) => [...root.querySelectorAll(".block")];
export const selectedIds = () => [...selected];
export const isSelected = (id) => selected.has(id);

function show() {
  for (const id of selected) if (!document.getElementById(id)) selected.delete(id);
  for (const element of desk.querySelectorAll(".block, .shape")) element.classList.toggle("selected", selected.has(element.dataset.block));
  for (const block of blocks()) block.querySelector(".pick").checked = selected.has(block.id);
  bar.hidden = !selected.size;
  bar.querySelector(".count").textContent = selected.size;
}

export function clear() {
  selected.clear();
  show();
}

export function add(ids) {
  desk.dispatchEvent(new Event("selecting"));
  for (const id of ids) selected.add(id);
  show();
}

// Selects the blocks or, if they all are selected, lets them go.
export function toggle(ids) {
  if (!ids.every(isSelected)) return add(ids);
  for (const id of ids) selected.delete(id);
  show();
}

// Returns the blocks that lie at least half inside the box, or that the box lies mostly inside.
export function blocksIn([left, top, right, bottom]) {
  return blocks().filter((block) => {
    const [[l, t, r, b]] = boxesOf(block);
    const shared = Math.max(0, Math.min(r, right) - Math.max(l, left)) * Math.max(0, Math.min(b, bottom) - Math.max(t, top));
    return shared > 0 && shared >= Math.min((r - l) * (b - t), (right - left) * (bottom - top)) / 2;
  });
}

desk.addEventListener("shown", show);
desk.addEventListener("editing", () => selected.size && clear());
