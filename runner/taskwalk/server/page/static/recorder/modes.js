// What a click on the mirror does: use the app, add a check, or hover.

import { byId } from "../dom.js";
import { tr } from "../text.js";

const HINTS = {
  use: tr("Click, type, drag and scroll as you would in the app. Hold Shift and click to add a check."),
  check: tr("Click what should be there, and choose what to check. The app is not touched."),
  hover: tr("Click what the pointer should rest on, such as a menu that opens by itself."),
};

const modes = byId("modes");

export const mode = () => modes.querySelector(":checked").value;

export function setMode(name) {
  modes.querySelector(`[value=${name}]`).checked = true;
  byId("mirror").dataset.mode = name;
  byId("hint").textContent = HINTS[name];
}

modes.onchange = () => setMode(mode());
setMode("use");
