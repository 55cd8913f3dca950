// Follows one run as it happens. A late visitor is sent what was missed.

import { get, listen, post } from "./api.js";
import { byId, sleep } from "./dom.js";
import { complain } from "./notice.js";
import { READINESS } from "./outcomes.js";
import { ItemList } from "./run-items.js";
import { retold, verdictOf } from "./retold.js";
import { tr } from "./text.js";

const cancel = byId("run-cancel");
const report = byId("run-report");

function headline(outcome, text, summary = "") {
  Object.assign(byId("run-headline"), { className: `marked ${outcome}`, textContent: text });
  byId("run-summary").replaceChildren(summary);
}

function picture(source, caption) {
  const image = byId("run-picture");
  image.hidden = !source;
  if (source) image.src = source;
  byId("run-caption").textContent = caption;
}

function showGoing(session) {
  cancel.textContent = session.cancelled ? tr("Stop at once") : tr("Cancel the run");
  if (session.cancelled) headline("running", tr("Stopping"), tr("The teardowns are still run."));
  else if (session.waiting) headline("not_run", tr("Waiting"), tr("Another run has the device."));
  else headline("running", tr("Running"));
}

async function showEnd(session, items, signal) {
  cancel.hidden = byId("run-progress").hidden = true;
  const results = session.run && (await get(`/runs/${session.run}`, signal).catch(() => null));
  if (results?.verdict) {
    headline(...READINESS[results.verdict.readiness], verdictOf(session.run, results.verdict.sentence));
    items.plan(results.items, true);
    Object.assign(report, { hidden: false, href: `${session.files}index.html` });
  } else {
    headline("error", tr("The run did not reach its end"), retold(session.error));
  }
}

// Gives the session once it has finished, or nothing where the line broke first.
function follow(id, hear, signal) {
  const socket = listen(`/internal/ws/${id}`);
  signal.addEventListener("abort", () => socket.close());
  return new Promise((done) => {
    socket.onclose = () => done(null);
    socket.onmessage = ({ data: text }) => {
      const { type, data } = JSON.parse(text);
      if (type === "finished") done(data);
      else hear(type, data);
    };
  });
}

export async function showRun(signal, name) {
  const id = encodeURIComponent(name);
  let session;
  let isPinned = false;
  const items = new ItemList(byId("run-items"), byId("run-progress"), async (step) => {
    isPinned = Boolean(step);
    if (!step) return;
    if (!session.files) session = await get(`/session/${id}`, signal);
    const path = step.screenshot.split("/").map(encodeURIComponent).join("/");
    picture(session.files + path, step.action || step.expected);
  });
  const hear = (type, data) => {
    if (type === "screenshot" && !isPinned) picture(data.image, tr("The screen, as it was last seen."));
    if (type !== "event") return;
    if (data.event === "run_started") showGoing({ ...session, waiting: false });
    items.hear(data);
  };
  report.hidden = cancel.hidden = true;
  headline("not_run", tr("Not run"));
  picture(null, tr("Pictures of the screen appear here."));
  cancel.onclick = () => post(`/session/${id}/cancel`).then((now) => {
    session = now;
    if (now.status === "running" && !cancel.hidden) showGoing(now);
  }, complain);
  while (!signal.aborted) {
    session = await get(`/session/${id}`, signal);
    cancel.hidden = byId("run-progress").hidden = false;
    showGoing(session);
    const ended = await follow(id, hear, signal);
    if (ended) return showEnd((session = ended), items, signal);
    await sleep(1000);
  }
}
