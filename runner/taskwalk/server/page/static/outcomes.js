// Outcomes and verdicts in words, with the marks and colours of the reports.

import { el } from "./dom.js";
import { tr } from "./text.js";

export const OUTCOMES = {
  passed: tr("Passed"),
  healed: tr("Passed after healing"),
  flaky: tr("Passed on a retry"),
  unchecked: tr("Checked nothing"),
  failed: tr("Failed"),
  known: tr("Known issue"),
  error: tr("Could not be tested"),
  blocked: tr("Blocked"),
  skipped: tr("Skipped"),
  not_run: tr("Not run"),
  running: tr("Running"),
};

export const READINESS = {
  ready: ["passed", tr("Ready")],
  not_ready: ["failed", tr("Not ready")],
  incomplete: ["error", tr("Incomplete")],
};

export function standing(item) {
  if (item.kind !== "task") return item.outcome;
  if (item.outcome === "failed" && item.known_issue) return "known";
  if (item.outcome !== "passed") return item.outcome;
  if (!item.verified) return "unchecked";
  if (item.steps.some((step) => step.how === "healed")) return "healed";
  return item.flaky ? "flaky" : "passed";
}

export const badge = (outcome, text = OUTCOMES[outcome]) =>
  el("span", { className: `badge ${outcome}` }, text);

export const mark = (outcome) =>
  el("span", {
    className: `badge alone ${outcome}`,
    role: "img",
    ariaLabel: OUTCOMES[outcome],
    title: OUTCOMES[outcome],
  });
