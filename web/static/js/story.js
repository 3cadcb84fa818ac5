// The story page's buttons that copy.

const status = document.querySelector("#copied");

// Over plain HTTP, as on a local network, browsers have no navigator.clipboard.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => true, () => false);
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    status.textContent = "";
    status.textContent = await copy(button.dataset.copy) ? status.dataset.done : status.dataset.failed;
  });
}
