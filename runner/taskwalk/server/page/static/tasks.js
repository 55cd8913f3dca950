// The tree of tasks, from which runs are started.

import { get, post } from "./api.js";
import { button, byId, el } from "./dom.js";
import { complain } from "./notice.js";
import { retold } from "./retold.js";
import { tr, trn } from "./text.js";

const KINDS = { setup: tr("Setup"), teardown: tr("Teardown") };

let folders = [];

async function run(paths) {
  try {
    location.hash = `/run/${(await post("/run", { paths })).session_id}`;
  } catch (problem) {
    complain(problem);
  }
}

const runButton = (text, name, path) =>
  button(text, () => run([path]), { ariaLabel: tr("Run {name}", { name }) });

const chip = (text) => el("span", { className: "kind" }, text);

// The cases of one file run together, so a file has one row.
function fileRow(path, items) {
  const [first] = items;
  const name = path.split("/").pop();
  const title = items.length === 1 ? first.title : name;
  const steps = items.reduce((sum, item) => sum + item.steps, 0);
  const remarks = (key, className) =>
    [...new Set(items.map((item) => item[key]))].map((text) => text && el("p", { className }, retold(text)));
  return el(
    "li",
    { className: first.kind },
    el(
      "div",
      {},
      el("span", { className: "title" }, title),
      KINDS[first.kind] && chip(KINDS[first.kind]),
      first.platform !== "browser" && chip(first.platform),
      ...[...new Set(items.flatMap((item) => item.tags))].map(chip),
      el("small", {}, items.length === 1 ? name : items.map((item) => item.title).join(" · ")),
      ...remarks("problem", "error marked"),
      ...remarks("skip", "skipped marked"),
    ),
    el("small", {}, trn("{count} step", "{count} steps", steps)),
    first.kind === "task" ? runButton(tr("Run"), title, path) : el("span"),
  );
}

function* cards(folder, fits) {
  const files = Map.groupBy(folder.items.filter(fits), (item) => item.path);
  const inner = folder.folders.flatMap((one) => [...cards(one, fits)]);
  if (!files.size && !inner.length) return;
  const record = `#/record/${encodeURIComponent(folder.path)}`;
  yield el(
    "section",
    { className: "folder" },
    el(
      "header",
      {},
      el("h2", {}, folder.path),
      el("a", { href: record }, tr("Record here")),
      runButton(tr("Run folder"), folder.path, folder.path),
    ),
    el("ul", { className: "rows" }, ...[...files].map(([path, items]) => fileRow(path, items))),
  );
  if (inner.length) yield el("div", { className: "inner" }, ...inner);
}

function draw() {
  const words = byId("task-filter").value.trim().toLowerCase();
  const fits = (item) => [item.title, item.id, ...item.tags].join("\n").toLowerCase().includes(words);
  const drawn = folders.flatMap((folder) => [...cards(folder, fits)]);
  byId("task-tree").replaceChildren(...drawn);
  byId("run-all").disabled = !drawn.length && !words;
  byId("no-tasks").hidden = drawn.length > 0;
  byId("no-tasks").textContent = words
    ? tr("No task fits those words.")
    : tr("There are no tasks yet. Put your test cases into the tasks folder, or record one.");
}

export async function showTasks(signal) {
  const tree = await get("/internal/tasks", signal);
  const warnings = byId("task-warnings");
  warnings.hidden = !tree.warnings.length;
  warnings.firstElementChild.textContent = trn("{count} warning", "{count} warnings", tree.warnings.length);
  warnings.lastElementChild.replaceChildren(...tree.warnings.map((text) => el("li", {}, retold(text))));
  folders = tree.folders;
  draw();
}

byId("task-filter").oninput = draw;
byId("run-all").onclick = () => run([]);
