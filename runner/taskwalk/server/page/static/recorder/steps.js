// The list of steps: editing, deleting and reordering them, and writing one by hand.

import { button, byId, el } from "../dom.js";
import { mark } from "../outcomes.js";
import { retold } from "../retold.js";
import { tr } from "../text.js";
import { send } from "./outbox.js";

const list = byId("steps");
const scroller = byId("scroller");
const { sentence: written } = byId("say").elements;

let drawn = "";
let latest = null;
let isEditing = false;
let dragged = null;

// A point's fingerprint means nothing to a reader.
export const shortened = (sentence) => sentence.replace(/ that looks like "\d+x\d+ \d+ [\w+/]+"/g, "");

function edit(step, holder) {
  const field = el("input", { value: step.sentence, ariaLabel: tr("The step's sentence") });
  const end = async (keeps) => {
    field.onblur = field.onkeydown = null;
    const sentence = field.value.trim();
    isEditing = false;
    drawn = "";
    showSteps(latest);
    if (keeps && sentence && sentence !== step.sentence) await send("steps/edit", { id: step.id, sentence });
  };
  field.onblur = () => end(true);
  field.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    end(event.key === "Enter");
  };
  isEditing = true;
  holder.closest("li").draggable = false;
  holder.replaceWith(field);
  field.focus();
}

function row(step, place, steps) {
  const { id } = step;
  const number = place + 1;
  const tool = (sign, label, onclick, disabled = false) =>
    button(sign, onclick, { className: "plain", ariaLabel: label, title: label, disabled });
  const move = (to) => () => send("steps/move", { id, to });
  const words = button(shortened(step.sentence), () => edit(step, words), {
    className: "sentence",
    title: tr("Edit this step"),
  });
  const item = el(
    "li",
    { className: `${step.outcome} ${step.checks ? "check" : ""}`, draggable: true },
    mark(step.outcome),
    el("div", {}, words, step.reason && el("p", { className: "reason" }, retold(step.reason))),
    el(
      "span",
      { className: "handles" },
      tool("↑", tr("Move step {number} up", { number }), move(place - 1), !place),
      tool("↓", tr("Move step {number} down", { number }), move(place + 1), number === steps.length),
      tool("✕", tr("Delete step {number}", { number }), () => send("steps/delete", { id })),
    ),
  );
  item.dataset.id = id;
  item.ondragstart = () => (dragged = id);
  item.ondragend = () => (dragged = null);
  item.ondragover = (event) => dragged !== null && event.preventDefault();
  item.ondrop = (event) => {
    event.preventDefault();
    send("steps/move", { id: dragged, to: place });
  };
  return item;
}

// The keyboard's place in the list outlives the drawing of it.
function keepingFocus(redraw) {
  const item = list.contains(document.activeElement) && document.activeElement.closest("li");
  const controls = (one) => [...one.querySelectorAll("button, input")];
  const [place, control] = item ? [[...list.children].indexOf(item), controls(item).indexOf(document.activeElement)] : [];
  redraw();
  const same = item && (list.querySelector(`[data-id="${item.dataset.id}"]`) ?? list.children[place] ?? list.lastElementChild);
  if (same) [controls(same)[control], controls(same)[0]].find((one) => !one.disabled).focus();
}

export function showSteps(state) {
  latest = state;
  const { steps, running, draft } = state;
  const pending = byId("pending");
  const typing = draft?.text && tr("Typing: {text}", { text: draft.text });
  const key = JSON.stringify(steps);
  const hasGrown = steps.length > list.children.length || (pending.hidden && (running || typing));
  pending.textContent = shortened(running) || typing || "";
  pending.hidden = !pending.textContent;
  byId("no-steps").hidden = steps.length > 0 || !pending.hidden;
  byId("restore").hidden = !state.can_restore;
  if (key !== drawn && !isEditing) {
    drawn = key;
    keepingFocus(() => list.replaceChildren(...steps.map(row)));
  }
  if (hasGrown || list.querySelector("li.running")) showNewest();
}

function showNewest() {
  const current = list.querySelector("li:is(.running, .failed, .error):not(:has(~ .passed))");
  scroller.scrollTop = current ? current.offsetTop - scroller.clientHeight / 2 : scroller.scrollHeight;
}

// A date or a file is chosen outside the picture, so its step is filled in by hand.
export function outlineStep(sentence) {
  written.value = sentence;
  written.focus();
  const start = sentence.indexOf('"') + 1;
  written.setSelectionRange(start, sentence.indexOf('"', start));
}

byId("say").onsubmit = async (event) => {
  event.preventDefault();
  const sentence = written.value;
  written.value = "";
  if (!(await send("say", { sentence }))) written.value ||= sentence;
};
// Remarks come and go below the list, and must not push out of view what they are about.
new ResizeObserver(() => list.matches(":hover, :focus-within") || showNewest()).observe(scroller);
byId("restore").onclick = () => send("steps/restore");
