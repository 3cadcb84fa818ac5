// What every page has: local times, confirmations, drag and drop, and live regions.

export function showLocalTimes(root) {
  const format = new Intl.DateTimeFormat(`${document.documentElement.lang}-IN`, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Fetches the page again and swaps in its #live element, for as long as that asks to be polled.
async function poll() {
  let live = document.querySelector("#live[data-poll]");
  let shown = "";
  for (let pause = 400; live?.hasAttribute("data-poll"); pause = Math.min(pause * 1.2, 3000)) {
    await new Promise((wake) => setTimeout(wake, pause));
    const response = await fetch(location.href).catch(() => null);
    if (!response || response.status >= 500) continue;
    const fresh = parse(await response.text()).querySelector("#live");
    if (!fresh || (live.hasAttribute("data-reload") && !fresh.hasAttribute("data-poll"))) return location.reload();
    // CSRF tokens differ from one answer to the next without anything having changed.
    const state = fresh.textContent + fresh.hasAttribute("data-poll");
    if (state === shown) continue;
    shown = state;
    showLocalTimes(fresh);
    live.replaceWith(fresh);
    live = fresh;
  }
}

function acceptDrops(form) {
  const input = form.querySelector("input[type=file]");
  const button = form.querySelector(".primary");
  const label = button.textContent;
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
    button.focus();
  });
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: form.dataset.busy }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
}

// Only the models that suit the chosen layout are on offer.
function offerModels({ elements: { layout, model } }) {
  const follow = () => {
    for (const group of model.querySelectorAll("optgroup")) group.disabled = group.hidden = !group.dataset.layouts.includes(layout.value);
    if (model.selectedOptions[0].parentElement.hidden) model.value = "";
  };
  layout.addEventListener("change", follow);
  addEventListener("pageshow", follow);
  follow();
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
document.querySelector("[data-print]")?.addEventListener("click", () => print());
const upload = document.querySelector("#upload");
if (upload) acceptDrops(upload);
if (upload) offerModels(upload);
showLocalTimes(document);
poll();
