// The table of details: tick all files at once, or a run of them with Shift.

const boxes = [...document.querySelectorAll("[name=ticked]")];
const all = document.querySelector("#tick-all");
const every = document.querySelector("[name=every]");
let last;

// A draft may have brought ticks back.
if (all) all.checked = boxes.every((one) => one.checked);

function tickAll(checked) {
  for (const box of [all, ...boxes]) box.checked = checked;
  if (every && !checked) every.checked = false;
}

for (const box of [all, every]) box?.addEventListener("change", () => tickAll(box.checked));
boxes.forEach((box, index) => box.addEventListener("click", ({ shiftKey }) => {
  if (shiftKey && last !== undefined) {
    for (const between of boxes.slice(Math.min(last, index), Math.max(last, index) + 1)) between.checked = box.checked;
  }
  last = index;
  all.checked = boxes.every((one) => one.checked);
  if (every && !all.checked) every.checked = false;
}));
