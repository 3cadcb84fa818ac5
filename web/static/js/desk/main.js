// The review desk's commands, and the buttons and keys that give them.
import { ask } from "../forms.js";
import { Scan, boxesOf } from "../scan.js";
import { Editor } from "./editor.js";
import { chooseContinuation } from "./links.js";
import { dragInList, pointAtScan } from "./pointing.js";
import { correct, isSaving, save, saved } from "./saving.js";
import * as selection from "./selection.js";

const desk = document.querySelector("#desk");
const scan = new Scan(desk.querySelector(".scan"));
const editor = new Editor(scan);

// Saves what has been typed, and then the change.
function change(correction) {
  editor.commit();
  return correct(correction);
}

async function arrange(kind, fields = {}) {
  const blocks = selection.selectedIds();
  if (!blocks.length) return;
  selection.clear();
  if (!await change({ kind, blocks, ...fields })) return selection.add(blocks);
  if (getComputedStyle(desk).display === "grid") document.getElementById(blocks[0])?.closest(".card").scrollIntoView({ block: "nearest" });
}

function startAtLine(kind) {
  if (!editor.isOpen) return;
  change({ kind, line: editor.lineId });
  editor.close();
}

function judge(state) {
  editor.commit();
  editor.close();
  return save("judge", { state });
}

async function approve() {
  editor.commit();
  if (!await saved()) return;
  const { question, anyway } = document.querySelector("#approve")?.dataset ?? {};
  if (anyway && (!question || await ask(question, anyway))) judge("approved");
}

async function readLine(box) {
  editor.commit();
  const known = new Set([...document.querySelectorAll(".line")].map((line) => line.id));
  if (!await save("read", { box: JSON.stringify(box) })) return;
  const line = [...document.querySelectorAll(".line")].find(({ id }) => !known.has(id));
  editor.open(line?.firstElementChild, { wholeLine: true, pointed: true });
}

const commands = {
  "next-doubt": () => editor.step(1, true),
  "previous-doubt": () => editor.step(-1, true),
  "next-word": () => editor.step(1, false),
  "previous-word": () => editor.step(-1, false),
  line: () => editor.open(editor.word, { wholeLine: true }),
  split: () => startAtLine("split_story"),
  cut: () => startAtLine("cut_block"),
  story: () => arrange("make_story"),
  advert: () => arrange("make_item", { item: "advert" }),
  release: () => arrange("release"),
  approve,
  undo() {
    editor.commit();
    save("undo");
    // Enter must go to the open word, and not press Undo again.
    if (editor.isOpen) editor.focus();
  },
  close() {
    editor.close();
    selection.clear();
  },
  ...Object.fromEntries([1, 2, 3, 4].map((n) => [`alternative-${n}`, () => editor.takeAlternative(n)])),
};

const LETTERS = {
  n: "next-doubt", p: "previous-doubt", l: "line", s: "split", g: "story", a: "approve", u: "undo",
  1: "alternative-1", 2: "alternative-2", 3: "alternative-3", 4: "alternative-4",
};

function commandOf(event) {
  if (event.ctrlKey || event.metaKey || event.isComposing || document.querySelector("dialog[open]")) return null;
  // With Alt a key counts by its place, as a Hindi keyboard types another letter there.
  if (event.altKey) return LETTERS[event.code.replace(/^(Key|Digit)/, "").toLowerCase()];
  if (event.key === "Escape") return "close";
  if (event.target.matches("select")) return null;
  if (editor.isOpen) return { ArrowDown: "next-word", ArrowUp: "previous-word" }[event.key];
  return LETTERS[event.key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const command = commandOf(event);
  if (command) {
    event.preventDefault();
    if (!event.repeat || /^(next|previous)/.test(command)) commands[command]();
  } else if (editor.isOpen && /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey && !document.querySelector("dialog[open]")) {
    // Typing goes to the box even after a click on something else, such as a zoom button.
    editor.focus();
  }
});

async function link(article) {
  const continuation = await chooseContinuation();
  if (continuation) change({ kind: "link", article, continuation });
}

function press(button) {
  const data = button.dataset;
  if (data.command) commands[data.command]();
  else if (data.verdict) judge(data.verdict);
  else if (data.link) link(data.link);
  else if (data.change) change(JSON.parse(data.change));
  else if ("select" in data) {
    const own = selection.blocks(button.closest("[data-group]"));
    selection.toggle(own.map((block) => block.id));
    scan.reveal(scan.svg.querySelector(`.outline[data-group="${button.closest("[data-group]").id}"]`));
  }
}

async function leave(address) {
  editor.commit();
  if (await saved()) location.assign(address);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const [button, anchor] = [target.closest("button"), target.closest("a[href]:not([target])")];
  // The second click of a double click would repeat a change, or hit the button that took its place.
  if (button && (event.detail < 2 || button.dataset.command === "next-doubt")) press(button);
  else if (target.matches(".word")) editor.open(target);
  else if (anchor && (editor.isChanged || isSaving())) {
    event.preventDefault();
    leave(anchor.href);
  } else if (target.closest(".story > header") && !button) scan.mark(selection.blocks(target.closest(".story")).flatMap(boxesOf));
});

// A closed menu takes an arrow or a letter for a choice, which here would be carried out at once.
desk.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.dataset.action || !target.showPicker || event.ctrlKey || event.metaKey) return;
  if (!/^(\S|Arrow\w+|Page\w+|Home|End)$/.test(key)) return;
  event.preventDefault();
  target.showPicker();
});

desk.addEventListener("change", ({ target }) => {
  const { action, field, sentence } = target.dataset;
  if (action && target.value) {
    arrange(action, { [field]: target.value });
    target.value = "";
  } else if (sentence) change({ ...JSON.parse(sentence), keep: target.checked });
  else if (target.matches(".pick")) {
    const { id } = target.closest(".block");
    selection.toggle([id]);
    scan.reveal(scan.svg.querySelector(`.shape[data-block="${id}"]`));
  }
});

for (const type of ["mouseover", "focusin"]) {
  desk.addEventListener(type, ({ target }) => {
    const sentence = target.closest("label[data-boxes]");
    if (sentence) scan.mark(boxesOf(sentence));
  });
}

desk.addEventListener("editing", () => (document.querySelector("#brief").checked = false));
desk.addEventListener("selecting", () => {
  editor.commit();
  editor.close();
});
addEventListener("beforeunload", (event) => (editor.isChanged || isSaving()) && event.preventDefault());

const actions = {
  place(block, target, after) {
    selection.clear();
    change({ kind: "place_block", block, target, after });
  },
  edit: (word) => editor.open(word, { pointed: true }),
  readLine,
};
pointAtScan(scan, actions);
dragInList(actions);
