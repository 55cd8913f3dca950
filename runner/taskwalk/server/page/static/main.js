// Shows the view that the address names, and ends the one before it.

import { takeToken } from "./api.js";
import { byId } from "./dom.js";
import { complain, hush } from "./notice.js";
import { showRecorder } from "./recorder/studio.js";
import { showRun } from "./run.js";
import { showRuns } from "./runs.js";
import { showTasks } from "./tasks.js";

const VIEWS = new Map([
  ["tasks", showTasks],
  ["runs", showRuns],
  ["run", showRun],
  ["record", showRecorder],
]);

let leaving = new AbortController();

async function route() {
  takeToken();
  const [, asked, detail = ""] = location.hash.split("/");
  const name = VIEWS.has(asked) ? asked : "tasks";
  leaving.abort();
  leaving = new AbortController();
  hush();
  for (const view of VIEWS.keys()) byId(`view-${view}`).hidden = view !== name;
  for (const link of document.querySelectorAll(".bar a")) {
    link.ariaCurrent = link.hash.startsWith(`#/${name}`) ? "page" : null;
  }
  await VIEWS.get(name)(leaving.signal, decodeURIComponent(detail));
}

for (const closer of document.querySelectorAll("[data-closes]")) {
  closer.onclick = () => closer.closest("dialog").close();
}
addEventListener("hashchange", () => route().catch(complain));
route().catch(complain);
