// The Syntax tab's entry point: it builds the page, and keeps it on the chosen model and theme.

import { Asker, listModels } from "./asking.js";
import { byId, element } from "./elements.js";
import { GridView } from "./grid.js";
import { LineView } from "./line.js";

const MODEL_POLL_MS = 5000;

export async function render() {
  const style = element("link", { rel: "stylesheet", href: "style.css" });
  const styled = new Promise((resolve) => style.addEventListener("load", resolve));
  document.head.append(style);
  document.documentElement.lang = "en";
  followTheme();
  const [page] = await Promise.all([fetch("page.html").then((response) => response.text()), styled]);
  document.body.innerHTML = page; // Our own file. Users' text goes in through textContent alone.
  new Tab().start();
}

function followTheme() {
  const host = window.parent.document.body;
  const follow = () => document.documentElement.classList.toggle("dark", host.classList.contains("dark-mode"));
  new MutationObserver(follow).observe(host, { attributeFilter: ["class"] });
  follow();
}

class Tab {
  views = { line: new LineView(), grid: new GridView() };
  models = [];
  example = null; // what the chosen model offered for the fields
  asker = new Asker("example", [], (example) => this.useExample(example));

  async start() {
    byId("model").addEventListener("change", () => this.openModel());
    byId("views").addEventListener("change", () => this.showView());
    await this.refreshModels();
    // TensorBoard keeps the frame of a tab that is not shown, with no height.
    setInterval(() => !document.hidden && window.innerHeight && this.refreshModels(), MODEL_POLL_MS);
  }

  /** List the models anew, and open the chosen one again if its run has saved a newer. */
  async refreshModels() {
    const models = await listModels();
    if (!models || JSON.stringify(models) === JSON.stringify(this.models)) return;
    const choice = byId("model");
    const before = this.models.find((model) => model.name === choice.value);
    const now = models.find((model) => model.name === choice.value) ?? models[0];
    this.models = models;
    choice.replaceChildren(...models.map((model) => element("option", { value: model.name }, model.title)));
    choice.value = now.name;
    if (now.name !== before?.name || now.version !== before.version) this.openModel();
  }

  openModel() {
    for (const result of document.querySelectorAll(".result")) result.classList.add("stale");
    this.asker.ask();
  }

  /** What the user typed stays, unless the new model reads another kind of text. */
  useExample(example) {
    const isSameKind = example.isEnglish === this.example?.isEnglish;
    for (const [field, text] of Object.entries(example.fields)) {
      if (!isSameKind || byId(field).value === this.example.fields[field]) byId(field).value = text;
    }
    this.example = example;
    document.body.classList.toggle("strings", !example.isEnglish);
    for (const hint of document.querySelectorAll(".hint")) {
      hint.textContent = example.isEnglish ? "a sentence, tags or a tree" : "a string of the grammar";
    }
    this.showView();
  }

  showView() {
    const chosen = document.querySelector("#views :checked").value;
    for (const name of Object.keys(this.views)) byId(name).hidden = name !== chosen;
    if (this.example) this.views[chosen].update();
  }
}
