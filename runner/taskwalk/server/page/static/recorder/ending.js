// Playing back, saving and closing, and what a person should know before each.

import { post } from "../api.js";
import { byId, el } from "../dom.js";
import { complain } from "../notice.js";
import { retold } from "../retold.js";
import { language, tr } from "../text.js";
import { send } from "./outbox.js";
import { flush } from "./pointer.js";

const dialog = byId("save-dialog");
const form = dialog.firstElementChild;

let state = null;

const remark = (outcome, text) => el("p", { className: `marked ${outcome}` }, text);

function doubts() {
  const { steps, played } = state;
  const isProved = steps.every((step) => ["passed", "skipped"].includes(step.outcome));
  const reason = steps.some((step) => step.reason) ? "" : played?.reason;
  return [
    steps.length && !steps.some((step) => step.checks) &&
      remark("unchecked", tr("This task checks nothing yet, so it can't tell whether the app is right. Add a check.")),
    played && !["passed", "not_run"].includes(played.outcome) &&
      remark(played.outcome, el("span", {}, tr("The playback did not pass."), " ", retold(reason))),
    !isProved && (!played || played.outcome === "not_run") && state.doing !== "playing" &&
      remark("error", tr("Some steps have not passed in this order. Play them back.")),
  ].filter(Boolean);
}

function news() {
  const { played, saved, unset_secrets: names } = state;
  return [
    played?.outcome === "passed" && !saved && remark("passed", tr("The playback passed.")),
    saved && remark("passed", tr("Saved as {files}", { files: new Intl.ListFormat(language).format(saved) })),
    ...names.map((name) =>
      remark("known", tr("The password is not saved. Before a run, set the variable {name}, or add {name}=… to the project's .env file.", { name }))),
  ].filter(Boolean);
}

export function showEnding(now) {
  state = now;
  const isPlaying = state.doing === "playing";
  const remarks = [...doubts(), ...news()];
  const words = remarks.map((one) => one.textContent).join("");
  if (words !== byId("remarks").textContent) byId("remarks").replaceChildren(...remarks);
  const isEmpty = !state.steps.length && !state.draft;
  const hadFocus = [byId("play"), byId("stop")].includes(document.activeElement);
  byId("play").hidden = isPlaying;
  byId("stop").hidden = !isPlaying;
  byId("play").disabled = isEmpty;
  byId("save").disabled = isEmpty || isPlaying;
  byId("close").disabled = isPlaying;
  if (hadFocus) byId(isPlaying ? "stop" : "play").focus();
}

byId("play").onclick = () => {
  flush();
  send("play");
};
byId("stop").onclick = () => post("/internal/recorder/stop").catch(complain);

byId("save").onclick = () => {
  flush();
  form.elements.title.value = state.title;
  form.elements.overwrite.checked = false;
  byId("overwrite").hidden = true;
  byId("save-folder").textContent = tr("It is saved in {folder}", { folder: state.folder });
  byId("save-remarks").replaceChildren(...doubts());
  dialog.showModal();
};

form.onsubmit = async (event) => {
  event.preventDefault();
  const { title, teaches, as_python, overwrite } = form.elements;
  const asked = {
    title: title.value,
    teaches: teaches.checked,
    as_python: as_python.checked,
    overwrite: overwrite.checked,
  };
  const refused = (problem) => {
    byId("overwrite").hidden &&= problem.status !== 409;
    byId("save-remarks").replaceChildren(remark("failed", retold(problem.message)));
  };
  if (await send("save", asked, refused)) dialog.close();
};

byId("close").onclick = () => {
  if (state.steps.length && !state.saved) byId("close-dialog").showModal();
  else send("close");
};
byId("close-dialog").onsubmit = () => send("close");
