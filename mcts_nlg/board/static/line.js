// The line between two structures. The whole line comes in one answer, so the slider waits for nothing.

import { Asker, post, showError } from "./asking.js";
import { byId, drawing, element, hue, markCurrent, moveByArrows, tokens } from "./elements.js";
import { showChanges, showMeasures, showTree } from "./elements.js";

const PAUSE_MS = 250; // While the user types, only the chosen point is said.

export class LineView {
  line = null;
  stretchAt = []; // for each point, the number of its stretch
  sentences = new Map(); // by skeleton. It is replaced when the content or the model changes.
  isSaying = false;
  changedAt = 0;
  asker = new Asker("line", ["a", "b"], (line) => this.show(line), () => byId("path").classList.add("stale"));

  constructor() {
    for (const field of ["a", "b"]) byId(field).addEventListener("input", () => this.asker.ask());
    byId("content").addEventListener("input", () => this.sayAnew());
    byId("along").addEventListener("input", () => this.showPoint());
    const moves = { ArrowLeft: (place) => place - 1, ArrowRight: (place) => place + 1 };
    moveByArrows(byId("strip"), moves, (stretch) => this.goTo(stretch));
  }

  update() {
    this.sentences = new Map();
    this.asker.ask();
  }

  get stretch() {
    return this.stretchAt[byId("along").valueAsNumber];
  }

  show(line) {
    const last = line.cosines.length - 1;
    const hadFocus = byId("strip").contains(document.activeElement); // A run in training sends new lines unasked.
    byId("along").max = last;
    if (!this.line) byId("along").value = last / 2;
    this.line = line;
    this.changedAt = performance.now();
    this.stretchAt = line.stretches.flatMap((stretch, number) => Array(stretch.nPoints).fill(number));
    byId("path").hidden = false;
    byId("path").classList.remove("stale");
    byId("track").style.setProperty("--points", last + 1);
    showTree(byId("from-tree"), line.ends[0], 0);
    showTree(byId("to-tree"), line.ends[1], 0);
    byId("stretches").replaceChildren(...line.stretches.map((stretch, number) => this.band(stretch, number)));
    byId("strip").replaceChildren(...line.stretches.map((stretch, number) => this.card(stretch, number)));
    this.showPoint();
    if (hadFocus) byId("strip").children[this.stretch].focus();
  }

  band(stretch, number) {
    const band = element("div", { style: `${hue(number)} flex: ${stretch.nPoints};` }, String(number + 1));
    band.addEventListener("click", () => this.goTo(number));
    return band;
  }

  card(stretch, number) {
    const caption = element("span", { class: "caption" });
    const card = element("button", { style: hue(number) }, element("b", {}, String(number + 1)), drawing(stretch), caption);
    card.addEventListener("click", () => this.goTo(number));
    return card;
  }

  goTo(stretch) {
    byId("along").value = Math.floor((this.stretchAt.indexOf(stretch) + this.stretchAt.lastIndexOf(stretch)) / 2);
    this.showPoint();
  }

  showPoint() {
    const { stretches, cosines } = this.line;
    const along = byId("along");
    const stretch = stretches[this.stretch];
    const percent = Math.round((100 * along.value) / along.max);
    along.setAttribute("aria-valuetext", `${percent}%, tree ${this.stretch + 1} of ${stretches.length}`);
    showTree(byId("tree"), stretch);
    byId("tokens").replaceChildren(...tokens(stretch));
    showChanges(byId("changes"), stretch, this.stretch ? `tree ${this.stretch}` : "From");
    showMeasures(byId("from-measures"), cosines[along.value][0], stretch.distances?.[0]);
    showMeasures(byId("to-measures"), cosines[along.value][1], stretch.distances?.[1]);
    const strip = byId("strip");
    const card = strip.children[this.stretch];
    markCurrent(strip, this.stretch);
    strip.scrollLeft = card.offsetLeft + (card.offsetWidth - strip.clientWidth) / 2;
    this.showSentences();
    this.say();
  }

  sayAnew() {
    this.sentences = new Map();
    this.changedAt = performance.now();
    if (this.line) this.showPoint();
  }

  get content() {
    return document.body.classList.contains("strings") ? "" : byId("content").value.trim();
  }

  /** Ask for the missing sentences one at a time, from the chosen point outward. */
  async say() {
    if (this.isSaying) return;
    this.isSaying = true;
    for (let like; (like = this.nextToSay()); ) {
      const sentences = this.sentences;
      sentences.set(like, await post("sentence", { content: this.content, like }));
      this.showSentences();
    }
    this.isSaying = false;
  }

  nextToSay() {
    if (!this.content) return null;
    const away = (stretch) => Math.abs(this.line.stretches.indexOf(stretch) - this.stretch);
    const missing = this.line.stretches.filter((stretch) => stretch.source && !this.sentences.has(stretch.source));
    const [next] = missing.sort((first, second) => away(first) - away(second));
    const pause = this.changedAt + PAUSE_MS - performance.now();
    if (next && away(next) && pause > 0) {
      setTimeout(() => this.say(), pause);
      return null;
    }
    return next?.source;
  }

  showSentences() {
    this.line.stretches.forEach((stretch, number) => {
      const text = this.sentences.get(stretch.source)?.text;
      byId("strip").children[number].lastChild.replaceChildren(...(text ? [text] : tokens(stretch)));
    });
    const source = this.line.stretches[this.stretch].source;
    const sentence = this.content && source ? this.sentences.get(source) : {};
    byId("said").classList.toggle("stale", !sentence);
    if (!sentence) return; // The last one stays, greyed, until this one comes.
    showError("content", Object.values(sentence.errors ?? {})[0]);
    if (byId("said").textContent !== (sentence.text ?? "")) byId("said").textContent = sentence.text ?? "";
    byId("note").textContent = sentence.note ?? "";
  }
}
