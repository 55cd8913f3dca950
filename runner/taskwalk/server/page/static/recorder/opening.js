// The form that starts a recording.

import { get } from "../api.js";
import { byId, el } from "../dom.js";
import { retold } from "../retold.js";
import { send } from "./outbox.js";

const form = byId("opening");

const paths = (folder) => [folder.path, ...folder.folders.flatMap(paths)];

function showFields() {
  for (const label of form.querySelectorAll("[data-for]")) {
    label.hidden = !label.dataset.for.split(" ").includes(form.elements.platform.value);
    label.control.disabled = label.hidden;
  }
}

export async function fillOpening(suggested) {
  for (const [name, value] of Object.entries(suggested)) form.elements[name].value = value;
  showFields();
  const { folders } = await get("/internal/tasks").catch(() => ({ folders: [] }));
  byId("folders").replaceChildren(...folders.flatMap(paths).map((value) => el("option", { value })));
}

export function showOpening(state) {
  const isStarting = state.doing === "starting";
  form.hidden = state.open;
  byId("opening-trouble").replaceChildren(retold(state.trouble));
  byId("opening-trouble").hidden = !state.trouble;
  form.querySelector("button").disabled = isStarting;
  byId("opening-status").hidden = !isStarting;
}

form.elements.platform.onchange = showFields;
form.onsubmit = (event) => {
  event.preventDefault();
  send("start", Object.fromEntries(new FormData(form)));
};
