// Sends what a person does to the recorder, one thing at a time and in order.

import { post } from "../api.js";
import { complain, hush } from "../notice.js";

const waiting = [];
let isSending = false;

// Gives the reply, or null where it was refused. `heard` takes the problem instead of the page.
export function send(name, body = {}, heard = complain) {
  const last = waiting.at(-1);
  if (name === "text" && last?.name === "text" && !last.body.is_whole && !body.is_whole) {
    last.body.text += body.text;
    return last.reply;
  }
  const letter = { name, body, heard };
  letter.reply = new Promise((answer) => (letter.answer = answer));
  waiting.push(letter);
  if (!isSending) deliver();
  return letter.reply;
}

async function deliver() {
  isSending = true;
  hush();
  while (waiting.length) {
    const { name, body, heard, answer } = waiting.shift();
    try {
      answer((await post(`/internal/recorder/${name}`, body)) ?? {});
    } catch (problem) {
      // What came after it was meant for a screen that never came to be.
      for (const dropped of waiting.splice(0)) dropped.answer(null);
      heard(problem);
      answer(null);
    }
  }
  isSending = false;
}
