// The zoomable scan. Boxes are [left, top, right, bottom] in the page's own pixels.

export const boxesOf = (text) => (text ? text.split(" ").map((box) => box.split(",").map(Number)) : []);

export function placeRect(rect, [left, top, right, bottom]) {
  for (const [name, value] of Object.entries({ x: left, y: top, width: right - left, height: bottom - top })) rect.setAttribute(name, value);
  return rect;
}

export class Scan {
  constructor(root, onPick) {
    this.viewport = root.querySelector(".viewport");
    this.svg = root.querySelector("svg");
    this.zoom = 1;
    for (const button of root.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => this.zoomBy(Number(button.dataset.zoom)));
    this.viewport.addEventListener("keydown", (event) => {
      const factor = { "+": 1.5, "=": 1.5, "-": 0.67 }[event.key];
      if (factor && !event.ctrlKey && !event.metaKey) this.zoomBy(factor);
    });
    this.viewport.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150), event.clientX, event.clientY);
    }, { passive: false });

    let travelled = 0;
    this.svg.addEventListener("pointerdown", () => (travelled = 0));
    this.svg.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons !== 1) return;
      travelled += Math.abs(event.movementX) + Math.abs(event.movementY);
      this.viewport.scrollBy(-event.movementX, -event.movementY);
    });
    this.svg.addEventListener("click", (event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
      const holds = ([left, top, right, bottom]) => left <= x && x <= right && top <= y && y <= bottom;
      if (travelled < 5) onPick((boxes) => boxesOf(boxes).some(holds));
    });

    const image = this.svg.querySelector("image");
    const plain = image.getAttribute("href");
    const overlay = root.querySelector("[data-overlay]");
    overlay.addEventListener("change", () => image.setAttribute("href", overlay.checked ? `${overlay.dataset.overlay}?at=${Date.now()}` : plain));
  }

  // Keeps the given point of the window, by default the middle of the view, where it is.
  zoomBy(factor, x, y) {
    const view = this.viewport.getBoundingClientRect();
    const before = this.svg.getBoundingClientRect();
    x ??= view.left + view.width / 2;
    y ??= view.top + view.height / 2;
    const zoom = Math.max(1, Math.min(16, this.zoom * factor));
    const growth = zoom / this.zoom - 1;
    const [left, top] = [this.viewport.scrollLeft, this.viewport.scrollTop];
    this.zoom = zoom;
    this.svg.style.width = `${100 * zoom}%`;
    this.viewport.scrollTo(left + (x - before.left) * growth, top + (y - before.top) * growth);
  }

  mark(boxes, reveal = true) {
    const marks = this.svg.querySelector(".marks");
    marks.replaceChildren(...boxes.map((box) => placeRect(document.createElementNS(this.svg.namespaceURI, "rect"), box)));
    if (reveal && boxes.length) this.reveal(marks.firstChild);
  }

  reveal(element) {
    const view = this.viewport.getBoundingClientRect();
    const box = element.getBoundingClientRect();
    if (box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom) return;
    this.viewport.scrollBy(box.left - view.left - Math.max(0, view.width - box.width) / 2, box.top - view.top - view.height / 3);
  }
}
