// The runs that are going on, and the reports of those that have ended.

import { get } from "./api.js";
import { byId, el, sleep } from "./dom.js";
import { READINESS, badge } from "./outcomes.js";
import { verdictOf } from "./retold.js";
import { language, tr } from "./text.js";

const moments = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

function row(mark, started, sentence, link) {
  const when = new Date(started);
  const title = el("span", { className: "title" }, isNaN(when) ? started : moments.format(when));
  return el("li", {}, mark, el("div", {}, title, el("small", {}, sentence)), link);
}

function liveRow(session) {
  const mark = session.waiting ? badge("not_run", tr("Waiting")) : badge("running");
  const link = el("a", { href: `#/run/${session.session_id}` }, tr("Watch"));
  return row(mark, session.start_time, "", link);
}

function pastRow(run) {
  const mark = badge(...READINESS[run.verdict?.readiness ?? "incomplete"]);
  const link = { href: `${run.files}index.html`, target: "_blank", rel: "noopener" };
  const sentence = verdictOf(run.run, run.verdict?.sentence);
  return row(mark, run.started, sentence, el("a", link, tr("Open the report")));
}

export async function showRuns(signal) {
  let drawn = "";
  while (!signal.aborted) {
    const sessions = await get("/sessions", signal);
    const live = sessions.filter((session) => session.status === "running");
    const key = JSON.stringify(live.map((session) => [session.session_id, session.waiting]));
    if (key !== drawn) {
      const rows = [...live.map(liveRow), ...(await get("/internal/runs", signal)).map(pastRow)];
      byId("run-list").replaceChildren(...rows);
      byId("run-list").hidden = !rows.length;
      byId("no-runs").hidden = rows.length > 0;
      drawn = key;
    }
    await sleep(2000);
  }
}
