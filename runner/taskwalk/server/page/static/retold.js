// Reasons and verdicts come from the API in English. These give a text that turns into the
// page's language once the server has retold it.

import { post } from "./api.js";
import { language } from "./text.js";

const MOST = 200;
const isEnglish = language === "en";
const known = new Map();
const waiting = new Map();

async function ask() {
  const texts = [...waiting.keys()].slice(0, MOST);
  const reply = await post("/internal/retold", { texts }).catch(() => null);
  texts.forEach((text, place) => {
    if (reply) known.set(text, reply.texts[place]);
    for (const node of waiting.get(text)) node.data = known.get(text) ?? text;
    waiting.delete(text);
  });
  if (waiting.size) ask();
}

export function retold(text) {
  if (!text || isEnglish) return text ?? "";
  if (known.has(text)) return known.get(text);
  const node = new Text(text);
  if (!waiting.size) queueMicrotask(ask);
  waiting.set(text, [...(waiting.get(text) ?? []), node]);
  return node;
}

// A verdict's sentence opens with its readiness, which the page has just said.
const grounds = (sentence) => sentence?.replace(/^[^:：]{1,24}[:：]\s*/, "") ?? "";

export function verdictOf(run, sentence) {
  if (!sentence || isEnglish) return grounds(sentence);
  const node = new Text(grounds(sentence));
  post("/internal/retold", { run }).then((reply) => (node.data = grounds(reply.verdict)), () => {});
  return node;
}
