// The recorder's view. All its state is the server's, so reloading the page loses nothing.

import { get } from "../api.js";
import { byId, sleep } from "../dom.js";
import { complain, hush } from "../notice.js";
import { retold } from "../retold.js";
import { tr } from "../text.js";
import { showEnding } from "./ending.js";
import "./inspector.js";
import { showDraft } from "./keyboard.js";
import { want } from "./mirror.js";
import { fillOpening, showOpening } from "./opening.js";
import { send } from "./outbox.js";
import { showSteps } from "./steps.js";
import { showTools } from "./tools.js";

const DOING = {
  starting: tr("Opening the app…"),
  playing: tr("Playing back…"),
  installing: tr("Installing…"),
  closing: tr("Closing…"),
};

function show(state) {
  showOpening(state);
  byId("studio").hidden = !state.open;
  want(state.frame ?? null);
  if (!state.open) return;
  const isTaken = state.doing in DOING;
  byId("studio").dataset.doing = state.doing;
  byId("doing").textContent = DOING[state.doing] ?? tr("Recording");
  byId("doing").className = isTaken ? "working" : "recording";
  for (const id of ["screen", "steps", "say"]) byId(id).inert = isTaken;
  byId("trouble").replaceChildren(retold(state.trouble));
  byId("trouble").hidden = !state.trouble;
  byId("pauses").checked = state.keeps_pauses;
  showTools(state.platform);
  showDraft(state.draft);
  showSteps(state);
  showEnding(state);
}

export async function showRecorder(signal, folder) {
  const { suggested } = await get("/internal/recorder", signal);
  byId("no-recorder").hidden = Boolean(suggested);
  if (!suggested) return;
  fillOpening({ ...suggested, ...(folder && { folder }) });
  let version = -1;
  let wasLost = false;
  while (!signal.aborted) {
    // The screen is pictured only while a page asks for it.
    while (document.hidden) await sleep(300);
    try {
      const state = await get(`/internal/recorder/state?after=${version}`, signal);
      if (wasLost) hush();
      [version, wasLost] = [state.version, false];
      show(state);
    } catch (problem) {
      complain(problem);
      [version, wasLost] = [-1, true];
      await sleep(2000);
    }
  }
}

byId("pauses").onchange = ({ target }) => send("pauses", { keeps: target.checked });
