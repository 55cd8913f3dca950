// The tasks of a run and their steps, kept up to date from the run's events.

import { button, el } from "./dom.js";
import { badge, mark, standing } from "./outcomes.js";
import { retold } from "./retold.js";
import { tr } from "./text.js";

export class ItemList {
  #entries = new Map();

  // `pick` hears of the step whose picture is wanted, or of none when the next task starts.
  constructor(holder, progress, pick) {
    Object.assign(this, { holder, progress, pick });
    this.plan([]);
  }

  plan(items, haveEnded = false) {
    this.#entries = new Map(
      items.map((item) => [item.id, { item, hasEnded: haveEnded, box: el("details") }]),
    );
    const entries = [...this.#entries.values()];
    for (const entry of entries) {
      // A run may have thousands of steps, so they are drawn only where they are open.
      entry.box.ontoggle = () => entry.isDrawn || this.#draw(entry);
      entry.box.open = haveEnded && (items.length === 1 || isBroken(entry.item));
      this.#draw(entry);
    }
    this.holder.replaceChildren(...entries.map((entry) => entry.box));
    this.#count();
  }

  hear(event) {
    if (event.event === "run_started") return this.plan(event.items);
    const entry = this.#entries.get(event.id ?? event.item?.id);
    if (!entry) return;
    const change = (number, how) => {
      const steps = entry.item.steps.map((step) => (step.number === number ? how(step) : step));
      entry.item = { ...entry.item, steps };
    };
    if (event.event === "item_started") {
      entry.item = { ...entry.item, outcome: "running" };
      entry.box.open = true;
      this.pick(null);
    } else if (event.event === "step_started") {
      change(event.number, (step) => ({ ...step, outcome: "running" }));
    } else if (event.event === "step_finished") {
      change(event.step.number, () => event.step);
    } else if (event.event === "item_finished") {
      Object.assign(entry, { item: event.item, hasEnded: true });
      entry.box.open = isBroken(event.item);
      this.#count();
    }
    this.#draw(entry);
  }

  #count() {
    const entries = [...this.#entries.values()];
    this.progress.max = entries.length || 1;
    this.progress.value = entries.filter((entry) => entry.hasEnded).length;
  }

  #draw(entry) {
    const { item, box } = entry;
    const outcome = standing(item);
    const isWaiting = outcome === "not_run" && !entry.hasEnded;
    const title = el("span", { className: "title" }, item.title, el("small", {}, item.id));
    const summary = box.firstElementChild ?? box.appendChild(el("summary"));
    summary.replaceChildren(title, isWaiting ? badge(outcome, tr("Waiting")) : badge(outcome));
    summary.nextElementSibling?.remove();
    entry.isDrawn = box.open;
    if (!box.open) return;
    const isExplained = item.steps.some((step) => step.reason);
    const reason = !isExplained && item.reason && el("p", { className: "reason" }, retold(item.reason));
    box.append(el("div", {}, reason, el("ol", {}, ...item.steps.map((step) => this.#step(step)))));
  }

  #step(step) {
    const { number, expected } = step;
    return el(
      "li",
      { className: step.outcome },
      mark(step.outcome),
      el(
        "div",
        {},
        step.action,
        expected && el("p", { className: "soft" }, tr("Expected: {expected}", { expected })),
        step.reason && el("p", { className: "reason" }, retold(step.reason)),
      ),
      step.screenshot &&
        button(tr("Picture"), () => this.pick(step), {
          className: "plain",
          ariaLabel: tr("Show the picture of step {number}", { number }),
        }),
    );
  }
}

const isBroken = (item) => ["failed", "error"].includes(item.outcome);
