// Marks stories' tone with a tap, or with one key that also moves on to the next story.
import { showProblem } from "./forms.js";
import { post } from "./requests.js";

// Keys are known by their places, so that they also work with a Hindi layout.
const TONES = { 1: "positive", 2: "neutral", 3: "negative", 0: "" };
const STEPS = { KeyJ: 1, KeyK: -1 };
const SAVE_MILLISECONDS = 30_000;
// The last save that each control has asked for, until it is answered.
const saves = new Map();

const stories = () => [...document.querySelectorAll("[data-tone-story]:has(.tone)")].filter((story) => story.offsetParent);

function show(control, tone) {
  for (const button of control.querySelectorAll("[aria-pressed]")) button.ariaPressed = String(button.value === tone);
}

// A control's saves are sent one after another, so that the last choice is the one that stays.
async function mark(control, tone) {
  show(control, tone);
  showProblem(control, null);
  const send = () => post(control.dataset.url, new URLSearchParams({ tone }), { timeout: SAVE_MILLISECONDS });
  const save = (saves.get(control) ?? Promise.resolve()).then(send);
  saves.set(control, save);
  const answer = await save;
  if (answer.ok) control.dataset.saved = tone;
  if (saves.get(control) !== save) return;
  saves.delete(control);
  if (answer.ok) return;
  show(control, control.dataset.saved);
  const problem = document.createDocumentFragment();
  problem.append(control.dataset.failed);
  // The usual words for no answer promise that what was entered is still there.
  if (answer.code !== "no_answer") problem.append(" ", answer.message);
  showProblem(control, problem);
}

function makeCurrent(story) {
  document.querySelector("[data-tone-story].current")?.classList.remove("current");
  story.classList.add("current");
}

function moveTo(story) {
  story.tabIndex = -1;
  story.focus({ preventScroll: true });
  story.scrollIntoView({ block: "nearest" });
}

function isInView(story) {
  const { top, bottom } = story.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function onKey(event) {
  const tone = TONES[event.code.replace(/^(Digit|Numpad)/, "")], step = STEPS[event.code];
  const isModified = event.ctrlKey || event.altKey || event.metaKey || event.shiftKey;
  const isTyping = event.target.closest("input, textarea, select, dialog");
  if ((tone === undefined && !step) || isModified || isTyping) return;
  // Without Num Lock the number pad scrolls, and a key that is held must not mark the whole page.
  if (!step && (event.key.length > 1 || event.repeat)) return;
  const all = stories(), current = all.find((story) => story.matches(".current"));
  if (!all.length) return;
  event.preventDefault();
  // A story that cannot be seen is never marked.
  if (!current || !isInView(current)) return moveTo(all.find(isInView) ?? all[0]);
  if (!step) mark(current.querySelector(".tone"), tone);
  moveTo(all[all.indexOf(current) + (step ?? 1)] ?? current);
}

function follow({ target }) {
  const story = target.closest?.("[data-tone-story]:has(.tone)");
  if (story) makeCurrent(story);
}

document.addEventListener("focusin", follow);
document.addEventListener("click", (event) => {
  follow(event);
  const button = event.target.closest(".tone button");
  if (button) mark(button.closest(".tone"), button.value);
});
document.addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => saves.size && event.preventDefault());
const [first] = stories();
if (first) {
  makeCurrent(first);
  document.querySelector(".tone-help")?.removeAttribute("hidden");
}
