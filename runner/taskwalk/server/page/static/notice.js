// The one place where the page says that something did not work.

import { byId } from "./dom.js";

const notice = byId("notice");

export function complain(problem) {
  if (problem.name === "AbortError") return;
  notice.hidden = false;
  notice.firstElementChild.textContent = problem.message;
}

export function hush() {
  notice.hidden = true;
}

notice.lastElementChild.onclick = hush;
