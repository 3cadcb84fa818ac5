// The review desk. The server renders the text; each change is posted, and its answer swapped in.
import { Scan, boxesOf, placeRect } from "./scan.js";
import { parse, showLocalTimes } from "./site.js";

const desk = document.querySelector("#desk");
const editor = document.querySelector("#editor");
const input = editor.querySelector("input");
const problem = document.querySelector("#problem");
const sheet = () => document.querySelector("#sheet");
const words = () => [...sheet().querySelectorAll(".word")];
const scan = new Scan(desk.querySelector(".scan"), (holds) => select(words().find((word) => holds(word.dataset.boxes))));

let current = null;
let wholeLine = false;
// Keys and clicks wait their turn, so that a fast typist never acts on a stale page.
let turn = Promise.resolve();
const inTurn = (action) => (turn = turn.then(action).catch(console.error));

function select(word, line = false) {
  current?.classList.remove("current");
  [current, wholeLine] = [word ?? null, line || !word?.id];
  editor.hidden = !current;
  if (!current) return scan.mark([]);
  const source = wholeLine ? current.parentElement : current;
  const [box] = boxesOf(source.dataset.boxes);
  const [left, top, right, bottom] = box;
  const height = bottom - top;
  const spare = wholeLine ? height / 3 : 2 * height;
  editor.querySelector("svg").setAttribute("viewBox", [left - spare, top - height / 4, right - left + 2 * spare, 1.5 * height].join(" "));
  placeRect(editor.querySelector("rect"), box);
  input.value = source.textContent.trim().replace(/\s+/g, " ");
  const alternatives = wholeLine ? [] : JSON.parse(current.dataset.alternatives ?? "[]");
  editor.querySelector(".alternatives").replaceChildren(...alternatives.map((text, n) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: `${text} ` });
    button.dataset.key = n + 1;
    button.append(Object.assign(document.createElement("kbd"), { textContent: n + 1 }));
    return button;
  }));
  current.classList.add("current");
  current.scrollIntoView({ block: "nearest" });
  scan.mark([box]);
  // Enter must go to the word, and not press whichever button was clicked last.
  document.activeElement.blur();
  if (wholeLine) input.focus();
}

function step(direction, onlyDoubtful) {
  const all = direction > 0 ? words() : words().reverse();
  const at = all.indexOf(current);
  select([...all.slice(at + 1), ...all.slice(0, at + 1)].find((word) => !onlyDoubtful || word.matches(".doubtful")));
}

function show(html) {
  const page = parse(html);
  const old = sheet();
  const fresh = page.querySelector("#sheet");
  for (const open of old.querySelectorAll("details[open]")) page.getElementById(open.id)?.setAttribute("open", "");
  const [top, focused] = [old.scrollTop, document.activeElement.id];
  const [wordId, lineId] = [current?.id, current?.parentElement.id];
  showLocalTimes(fresh);
  old.replaceWith(fresh);
  fresh.scrollTop = top;
  document.querySelector("#state").replaceWith(page.querySelector("#state"));
  current = document.getElementById(wordId) ?? document.getElementById(lineId)?.firstElementChild;
  current?.classList.add("current");
  document.getElementById(focused)?.focus();
}

async function post(action, fields = {}) {
  const body = new URLSearchParams({ ...fields, revision: sheet().dataset.revision, csrf_token: desk.dataset.csrf });
  const response = await fetch(`${desk.dataset.url}/${action}`, { method: "POST", body, headers: { Accept: "application/json" } }).catch(() => null);
  problem.hidden = Boolean(response?.ok);
  if (response?.ok) {
    show(await response.text());
    return true;
  }
  problem.textContent = (await response?.json().catch(() => null))?.error.message ?? desk.dataset.offline;
  // What the reviewer typed stays in the editor, to be accepted again.
  if ([409, 422].includes(response?.status)) show(await (await fetch(desk.dataset.url)).text());
  return false;
}

const correct = (change) => post("correct", { change: JSON.stringify(change) });

async function accept(text) {
  if (!current) return;
  const target = wholeLine ? { kind: "line", line: current.parentElement.id } : { kind: "word", word: current.id };
  if (await correct({ ...target, text })) step(1, true);
}

function takeAlternative(n) {
  const text = !wholeLine && JSON.parse(current?.dataset.alternatives ?? "[]")[n - 1];
  return text ? accept(text) : null;
}

const keys = {
  n: () => step(1, true),
  p: () => step(-1, true),
  arrowright: () => step(1, false),
  arrowleft: () => step(-1, false),
  enter: () => accept(input.value),
  e: () => current && (input.focus(), input.select()),
  l: () => select(current, true),
  s: () => current && correct({ kind: "split", line: current.parentElement.id }),
  u: async () => (await post("undo")) && select(current),
  escape: () => select(null),
  ...Object.fromEntries([1, 2, 3, 4].map((n) => [n, () => takeAlternative(n)])),
};

document.addEventListener("keydown", (event) => {
  // By position too, as a Hindi keyboard layout types other letters there.
  const key = [event.key.toLowerCase(), event.code.replace(/^(Key|Digit)/, "").toLowerCase()].find((name) => name in keys);
  const typing = event.target.matches("input:not([type=checkbox]), select");
  const pressing = key === "enter" && event.target.matches("button, a, summary");
  if (!key || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || pressing || (typing && key !== "escape")) return;
  event.preventDefault();
  inTurn(keys[key]);
});

editor.addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(keys.enter);
});

document.addEventListener("click", ({ target }) => {
  const { key, verdict, change } = target.closest("button")?.dataset ?? {};
  if (key) inTurn(keys[key]);
  else if (verdict) inTurn(() => post("judge", { state: verdict }));
  else if (change) inTurn(() => correct(JSON.parse(change)));
  else if (target.matches(".word")) select(target);
});

desk.addEventListener("change", ({ target }) => {
  const { change, field } = target.dataset;
  if (field) inTurn(() => correct({ ...JSON.parse(change), [field]: target.type === "checkbox" ? target.checked : target.value || null }));
});

for (const type of ["mouseover", "focusin"]) {
  desk.addEventListener(type, ({ target }) => {
    const sentence = target.closest("label[data-boxes]");
    if (sentence) scan.mark(boxesOf(sentence.dataset.boxes));
  });
}
