// The dialog in which a reviewer chooses the story, on another page, that continues one of this page.
import { ask } from "../forms.js";
import { get, parse } from "../requests.js";

const dialog = document.querySelector("#linker");
const pageNumber = dialog.querySelector("input");
const otherFile = dialog.querySelector("select");
const list = dialog.querySelector("ul");

function query() {
  const page = otherFile.selectedOptions[0]?.dataset.page ?? pageNumber.value;
  return String(new URLSearchParams({ file: otherFile.value, page }));
}

async function listStories() {
  const wanted = query();
  pageNumber.closest("label").hidden = Boolean(otherFile.value);
  list.replaceChildren();
  const answer = await get(`${document.querySelector("#desk").dataset.url}/continuations?${wanted}`);
  if (wanted !== query()) return;
  const problem = document.createElement("li");
  problem.append(answer.message ?? "");
  list.replaceChildren(...(answer.ok ? parse(answer.text).querySelectorAll("li") : [problem]));
}

// Resolves to the id of the chosen story, or to "".
export function chooseContinuation() {
  dialog.returnValue = "";
  dialog.showModal();
  listStories();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

pageNumber.addEventListener("input", listStories);
otherFile.addEventListener("change", listStories);
list.addEventListener("click", async ({ target }) => {
  const { continuation, question, anyway } = target.closest("button")?.dataset ?? {};
  // A part that continues another story is taken from it only if the reviewer agrees.
  if (continuation && (!question || await ask(question, anyway))) dialog.close(continuation);
});
