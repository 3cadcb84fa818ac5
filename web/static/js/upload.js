// The upload form: dropped and chosen files, its limits, and the progress of sending.
import { showProblem, submit } from "./forms.js";
import { post, renewSession } from "./requests.js";

const NAMES_SHOWN = 5;
const form = document.querySelector("#upload");
const { file: input, layout, model } = form.elements;
const chosen = form.querySelector(".chosen");
const progress = form.querySelector("progress");

function showChosen() {
  const names = [...input.files].map((file) => file.name);
  const label = chosen.querySelector("span");
  const values = { count: names.length, names: names.slice(0, NAMES_SHOWN).join(", ") + (names.length > NAMES_SHOWN ? ", …" : "") };
  chosen.hidden = !names.length;
  label.textContent = label.dataset[names.length > 1 ? "many" : "one"].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  showProblem(form, null);
}

function acceptDrops() {
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const files = new DataTransfer();
    for (const file of [...input.files, ...event.dataTransfer.files]) files.items.add(file);
    input.files = files.files;
    showChosen();
    form.querySelector(".primary").focus();
  });
}

// Only the models that suit the chosen layout are on offer.
function offerModels() {
  for (const group of model.querySelectorAll("optgroup")) group.disabled = group.hidden = !group.dataset.layouts.includes(layout.value);
  if (model.selectedOptions[0].parentElement.hidden) model.value = "";
}

function reasonNotToSend(files) {
  const limits = form.dataset;
  if (!files.length) return limits.none;
  if (files.length > limits.mostFiles) return limits.tooManyFiles;
  return files.reduce((sum, file) => sum + file.size, 0) > limits.mostBytes ? limits.tooManyBytes : null;
}

async function send() {
  const reason = reasonNotToSend([...input.files]);
  if (reason) return { ok: false, message: reason };
  // Checked first, so that a long upload is not sent only to be refused.
  const session = await renewSession();
  if (!session.ok) return session;
  progress.hidden = false;
  const onProgress = ({ loaded, total }) => (loaded < total ? Object.assign(progress, { max: total, value: loaded }) : progress.removeAttribute("value"));
  const answer = await post(form.action, new FormData(form), { onProgress });
  progress.hidden = true;
  return answer;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(form, send);
});
addEventListener("beforeunload", (event) => progress.hidden || event.preventDefault());
input.addEventListener("change", showChosen);
chosen.querySelector("button").addEventListener("click", () => {
  input.value = "";
  showChosen();
});
layout.addEventListener("change", offerModels);
offerModels();
acceptDrops();
showChosen();
