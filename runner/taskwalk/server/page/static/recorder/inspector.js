// Outlines the part under the pointer and lists its properties, from the frame that is shown.

import { post } from "../api.js";
import { byId, el } from "../dom.js";
import { tr } from "../text.js";
import { frame, mirror, partAt, place, placeOf } from "./mirror.js";
import { mode } from "./modes.js";
import { shortened } from "./steps.js";

const DWELL_MS = 300;

let pointer = null;
let shown;
let dwelling;

function properties(part) {
  const [x, y, width, height] = part.box.map(Math.round);
  return [
    [tr("Role"), part.role],
    [tr("Name"), part.name],
    [tr("Value"), part.value],
    [tr("Id"), part.id],
    [tr("State"), part.states.join(", ")],
    [tr("Box"), tr("{width} × {height} at {x}, {y}", { x, y, width, height })],
  ].filter(([, value]) => value);
}

function inspect() {
  const at = pointer && placeOf(pointer);
  const part = at ? partAt(at) : undefined;
  if (part === shown) return;
  const isOther = JSON.stringify(part) !== JSON.stringify(shown);
  shown = part;
  place(byId("outline"), part?.box);
  byId("hint").hidden = Boolean(part);
  byId("properties").hidden = !part;
  if (!isOther) return;
  byId("preview").textContent = "";
  clearTimeout(dwelling);
  if (!part) return;
  const pairs = properties(part).map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value)));
  byId("properties").replaceChildren(...pairs);
  dwelling = setTimeout(() => preview(at), DWELL_MS);
}

// Naming a control takes a search of the whole tree, so only a pointer at rest asks for it.
async function preview(at) {
  const turn = dwelling;
  if (mode() !== "use" || !frame) return;
  const { sentence } = await post("/internal/recorder/preview", { frame: frame.number, at }).catch(() => ({}));
  if (!sentence || turn !== dwelling || !shown) return;
  byId("preview").textContent = tr("A click records: {sentence}", { sentence: shortened(sentence) });
}

mirror.addEventListener("pointermove", (event) => {
  pointer = event;
  inspect();
});
mirror.addEventListener("pointerleave", () => {
  pointer = null;
  inspect();
});
mirror.addEventListener("frame", inspect);
