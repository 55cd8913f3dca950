// The one place where the page says that something did not work.

import { retold } from "./retold.js";
import { byId } from "./dom.js";

const notice = byId("notice");

export function complain(problem) {
  if (problem.name === "AbortError") return;
  notice.hidden = false;
  notice.firstElementChild.replaceChildren(retold(problem.message));
}

export function hush() {
  notice.hidden = true;
}

notice.lastElementChild.onclick = hush;
