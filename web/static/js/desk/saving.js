// Sends the desk's changes in order, each exactly once, and swaps in the page that the server renders.
// Typing goes on meanwhile. A refusal drops the changes that wait, and stops the desk until it is seen.
import { showLocalTimes } from "../live.js";
import { get, parse, pause, post } from "../requests.js";

const RETRY_PAUSE = 2000;
const TIMEOUT = 60_000;
// After these the request is sent again. Its key keeps the server from doing it twice.
const PASSING = ["no_answer", "unauthorized", "other_user", "unavailable"];

const desk = document.querySelector("#desk");
const outcome = document.querySelector("#outcome");
const refusal = document.querySelector("#refusal");
const waiting = [];
let revision = Number(document.querySelector("#sheet").dataset.revision);
let working = Promise.resolve(true);

export const isSaving = () => waiting.length > 0;

// Resolves, once nothing waits, to whether the latest changes were saved.
export const saved = () => (isSaving() ? working : Promise.resolve(true));

export function say(text, tone = "") {
  outcome.className = `note ${tone}`;
  outcome.role = tone === "bad" ? "alert" : "status";
  outcome.replaceChildren(text);
  outcome.hidden = !text;
}

// `typed` is text that the reviewer would lose if the change were refused.
export function save(action, fields = {}, typed = "") {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  if (waiting.push({ action, fields: { ...fields, key }, typed }) === 1) working = work();
  return working;
}

export const correct = (change, typed) => save("correct", { change: JSON.stringify(change) }, typed);

export function stop(reason, typed) {
  refusal.querySelector(".reason-given").replaceChildren(reason);
  refusal.querySelector(".unsaved").hidden = !typed.length;
  refusal.querySelector(".unsaved b").textContent = typed.join(" · ");
  if (!refusal.open) refusal.showModal();
}

async function untilAnswered(request) {
  for (;;) {
    const answer = await request();
    if (!PASSING.includes(answer.code)) return answer;
    say(answer.code === "no_answer" ? desk.dataset.unanswered : answer.message, "bad");
    await pause(RETRY_PAUSE);
  }
}

async function work() {
  say(desk.dataset.saving);
  for (;;) {
    const { action, fields } = waiting[0];
    const body = new URLSearchParams({ ...fields, revision });
    const answer = await untilAnswered(() => post(`${desk.dataset.url}/${action}`, body, { timeout: TIMEOUT }));
    if (!answer.ok) return refuse(answer);
    const page = parse(answer.text);
    const sheet = page.querySelector("#sheet").dataset;
    // The page may also hold someone else's change, which the waiting ones must not overwrite.
    const isChanged = "changed" in sheet;
    revision += isChanged;
    waiting.shift();
    if (isSaving()) continue;
    say(sheet.outcome, isChanged ? "good" : "");
    show(page);
    return true;
  }
}

async function refuse({ code, message }) {
  // Changes that are made while the page is fetched still wait, and are dropped with the rest.
  const current = await untilAnswered(() => get(desk.dataset.url));
  const dropped = waiting.splice(0);
  const typed = dropped.map((change) => change.typed).filter(Boolean);
  say(message, "bad");
  // Without the dialog the box must stay open, or the rest of a word would be typed as commands.
  const stops = code === "conflict" || typed.length || dropped.length > 1;
  if (stops) desk.dispatchEvent(new CustomEvent("refused", { detail: typed }));
  if (current.ok) show(parse(current.text));
  if (stops) stop(message, typed);
  return false;
}

function show(page) {
  const sheet = document.querySelector("#sheet");
  const [top, focused] = [sheet.scrollTop, document.activeElement.id];
  for (const open of sheet.querySelectorAll("details[open]")) page.getElementById(open.id)?.setAttribute("open", "");
  showLocalTimes(page);
  for (const old of document.querySelectorAll("[data-fresh]")) old.replaceWith(page.getElementById(old.id));
  const fresh = document.querySelector("#sheet");
  fresh.scrollTop = top;
  revision = Number(fresh.dataset.revision);
  document.getElementById(focused)?.focus({ preventScroll: true });
  desk.dispatchEvent(new Event("shown"));
}
