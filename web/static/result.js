// The result page: text and scan point at each other, and a slider sets each summary's length.
import { Scan, boxesOf } from "./scan.js";
import { parse } from "./site.js";

function linkToScan(root) {
  const scan = new Scan(root, (holds) => {
    const article = [...document.querySelectorAll("article")].find((one) => holds(one.dataset.outline));
    if (!article) return;
    scan.mark(boxesOf(article.dataset.outline), false);
    article.scrollIntoView({ behavior: "smooth" });
  });
  for (const type of ["mouseover", "focusin"]) {
    document.querySelector(".text").addEventListener(type, (event) => {
      const source = event.target.closest("[data-boxes]");
      if (source) scan.mark(boxesOf(source.dataset.boxes));
    });
  }
  const hit = root.querySelector(".hits rect");
  const named = document.getElementById(location.hash.slice(1));
  if (named?.dataset.outline) scan.mark(boxesOf(named.dataset.outline).slice(0, 1));
  else if (hit) scan.reveal(hit);
}

function follow(summary) {
  const slider = summary.querySelector("input[type=range]");
  slider.addEventListener("input", async () => {
    const wanted = slider.value;
    summary.querySelector("output").textContent = wanted;
    const response = await fetch(`${summary.dataset.url}?sentences=${wanted}`);
    const fresh = parse(await response.text()).querySelectorAll("li");
    if (!response.ok || response.redirected || slider.value !== wanted) return;
    summary.querySelectorAll("li").forEach((item, n) => {
      item.hidden = fresh[n].hidden;
      item.replaceChildren(...fresh[n].childNodes);
    });
  });
}

const scan = document.querySelector(".scan");
if (scan) linkToScan(scan);
document.querySelectorAll(".summary").forEach(follow);
