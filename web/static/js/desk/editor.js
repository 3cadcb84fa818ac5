// The box in which a word or a line is retyped. While it is open it has the focus, and what is
// typed in it is saved unless the reviewer closes it.
import { boxesOf, placeRect } from "../scan.js";
import { correct, stop } from "./saving.js";

const desk = document.querySelector("#desk");
const form = document.querySelector("#editor");
const input = form.querySelector("input");
const textOf = (element) => element.textContent.trim().replace(/\s+/g, " ");
export const words = () => [...document.querySelectorAll("#sheet .word")];

export class Editor {
  constructor(scan) {
    this.scan = scan;
    // The open word, the word or line that is being retyped, and the text that it had.
    this.word = this.source = null;
    this.original = "";
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.accept();
    });
    // The second click of a double click, or a held key, would confirm the next doubt unseen.
    // The button may have moved by then, so that click is caught wherever it lands.
    let beganOnAccept = false;
    document.addEventListener("click", (event) => {
      if (event.detail < 2) beganOnAccept = form.querySelector(".primary").contains(event.target);
      if (event.detail < 2 || !beganOnAccept) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.focus();
    }, true);
    input.addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && event.preventDefault());
    desk.addEventListener("shown", () => this.followChange());
    desk.addEventListener("refused", ({ detail: typed }) => {
      if (this.isChanged) typed.push(input.value);
      this.close();
    });
  }

  get isOpen() { return Boolean(this.word); }

  get isChanged() { return this.isOpen && input.value.trim() !== this.original; }

  get lineId() { return this.word?.parentElement.id; }

  // `pointed` says that the word is in view on the scan already.
  open(word, { wholeLine = false, pointed = false } = {}) {
    const line = word?.parentElement;
    this.commit();
    this.close();
    if (!word) return;
    // Saving a whole line has replaced its words.
    this.word = word.isConnected ? word : line.firstElementChild;
    this.source = wholeLine || !this.word.id ? line : this.word;
    input.value = this.original = textOf(this.source);
    desk.dispatchEvent(new Event("editing"));
    form.hidden = false;
    this.showCrop();
    this.showAlternatives();
    this.word.classList.add("current");
    this.word.scrollIntoView({ block: "nearest" });
    this.scan.mark(boxesOf(this.source), !pointed);
    this.focus();
    if (this.source === this.word) input.select();
  }

  focus() {
    input.focus({ preventScroll: true });
  }

  close() {
    this.word?.classList.remove("current");
    this.word = this.source = null;
    form.hidden = true;
    this.scan.mark([]);
  }

  // Saves the box's text if it has been changed.
  commit() {
    if (this.isChanged) this.save(input.value);
  }

  // Saves the text even if it is unchanged, which confirms it, and goes to the next doubt.
  accept(text = input.value) {
    if (!this.isOpen) return;
    this.save(text);
    this.step(1, true);
  }

  takeAlternative(number) {
    const text = this.alternatives[number - 1];
    if (text) this.accept(text);
  }

  // With no doubt left the box stays open, so that further typing is never taken for commands.
  step(direction, onlyDoubtful) {
    this.commit();
    const all = direction > 0 ? words() : words().reverse();
    const after = all.indexOf(this.word) + 1;
    const following = [...all.slice(after), ...all.slice(0, after)].filter((word) => !word.matches(".deleted"));
    const found = following.find((word) => !onlyDoubtful || word.matches(".doubtful"));
    if (found) this.open(found);
    else if (this.isOpen) this.open(this.word.matches(".deleted") ? following[0] : this.word);
  }

  save(typed) {
    const text = typed.trim();
    const isWord = this.source === this.word;
    correct(isWord ? { kind: "word", word: this.word.id, text } : { kind: "line", line: this.source.id, text }, text === this.original ? "" : text);
    // Until the server answers, a retyped line or several words are one piece, retyped by the line.
    if (!isWord) {
      this.word.dataset.boxes = this.source.dataset.boxes;
      this.source.replaceChildren(this.word);
    }
    if (!isWord || text.includes(" ")) this.word.removeAttribute("id");
    this.word.textContent = input.value = this.original = text;
    this.word.className = `word current unsaved${text ? "" : " deleted"}`;
  }

  // Finds the open word in the page that the server has sent, and leaves the typing as it is.
  followChange() {
    if (!this.isOpen) return;
    const line = document.getElementById(this.lineId);
    const source = document.getElementById(this.source.id);
    if (source && textOf(source) === this.original.normalize()) {
      this.word = source === line ? line.firstElementChild : source;
      this.source = source;
      this.word.classList.add("current");
      return;
    }
    const typed = this.isChanged && input.value;
    this.close();
    if (typed) stop(desk.dataset.changed, [typed]);
    else this.open(source === line || !source ? line?.firstElementChild : source, { wholeLine: source === line });
  }

  get alternatives() {
    return this.source === this.word ? JSON.parse(this.word?.dataset.alternatives ?? "[]") : [];
  }

  showAlternatives() {
    form.querySelector(".alternatives").replaceChildren(...this.alternatives.map((text, n) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: text });
      button.append(Object.assign(document.createElement("kbd"), { textContent: `Alt ${n + 1}` }));
      button.addEventListener("click", (event) => event.detail > 1 || this.accept(text));
      return button;
    }));
  }

  showCrop() {
    const [box] = boxesOf(this.source);
    const [left, top, right, bottom] = box;
    const height = bottom - top;
    const spare = this.source === this.word ? 2 * height : height / 3;
    form.querySelector("svg").setAttribute("viewBox", [left - spare, top - height / 4, right - left + 2 * spare, 1.5 * height].join(" "));
    placeRect(form.querySelector("rect"), box);
  }
}
