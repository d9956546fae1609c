// Questions to the plugin, and their refusals shown beside the fields.

import { byId } from "./elements.js";

const PATIENCE_MS = 600;
const NO_ANSWER = "TensorBoard did not answer. See whether it is running, and what it printed.";
let nSlow = 0;

export async function listModels() {
  try {
    const models = await (await fetch("models")).json();
    if (byId("page-error").textContent === NO_ANSWER) showError("page", "");
    return models;
  } catch {
    showError("page", NO_ANSWER);
    return null;
  }
}

/** Return the answer about the chosen model, or an object whose `errors` has a message for each field at fault. */
export async function post(route, fields) {
  let isSlow = false;
  const timer = setTimeout(() => ((isSlow = true), countSlow(1)), PATIENCE_MS);
  try {
    const body = JSON.stringify({ ...fields, model: byId("model").value });
    const response = await fetch(route, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    return await response.json();
  } catch {
    return { errors: { page: NO_ANSWER } };
  } finally {
    clearTimeout(timer);
    if (isSlow) countSlow(-1);
  }
}

function countSlow(change) {
  nSlow += change;
  byId("status").textContent = nSlow ? "Working… A model takes some seconds to load." : "";
}

export function showError(field, message = "") {
  const place = byId(`${field}-error`);
  if (place && place.textContent !== message) place.textContent = message;
  byId(field)?.setAttribute("aria-invalid", Boolean(message));
}

/** Asks one question about some fields. It has one request out at a time, and shows only the newest answer. */
export class Asker {
  isWaiting = false;
  isOutdated = false;

  constructor(route, fields, onAnswer, onRefusal = () => {}) {
    Object.assign(this, { route, fields, onAnswer, onRefusal });
  }

  async ask() {
    this.isOutdated = true;
    if (this.isWaiting) return;
    this.isWaiting = true;
    let answer;
    while (this.isOutdated) {
      this.isOutdated = false;
      answer = await post(this.route, Object.fromEntries(this.fields.map((field) => [field, valueOf(byId(field))])));
    }
    this.isWaiting = false;
    for (const field of [...this.fields, "model", "page"]) showError(field, answer.errors?.[field]);
    if (answer.errors) this.onRefusal();
    else this.onAnswer(answer);
  }
}

function valueOf(input) {
  return input.type === "range" ? input.valueAsNumber : input.value;
}
