// Passes keys on to the app. They go through an unseen field, so that pasting and IMEs work.

import { byId } from "../dom.js";
import { place } from "./mirror.js";
import { send } from "./outbox.js";
import { flush } from "./pointer.js";

const NAMED = /^(Enter|Escape|Tab|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+|F[1-46-9]|F10)$/;
// Pasting, and reloading this page.
const LEFT_ALONE = /^[vr]$/i;

const keyboard = byId("keyboard");

function pass() {
  const text = keyboard.value;
  keyboard.value = "";
  if (!text) return;
  flush();
  send("text", { text });
}

keyboard.addEventListener("input", (event) => event.isComposing || pass());
keyboard.addEventListener("compositionend", pass);

keyboard.addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (event.isComposing || event.keyCode === 229) return;
  // AltGr comes as Ctrl and Alt, and writes a character.
  const isShortcut = ((ctrlKey && !altKey) || metaKey) && /^[a-z\d]$/i.test(key) && !LEFT_ALONE.test(key);
  if (!isShortcut && !NAMED.test(key)) return;
  event.preventDefault();
  if (ctrlKey && key.toLowerCase() === "m") return byId("say").elements.sentence.focus();
  const held = [ctrlKey && "Ctrl", altKey && "Alt", shiftKey && "Shift", metaKey && "Meta"];
  flush();
  send("key", { key: [...held.filter(Boolean), key].join("+") });
});

// What has been typed is shown in its field until the app itself has it.
export function showDraft(draft) {
  const text = place(byId("draft"), draft?.box).firstElementChild;
  text.textContent = draft?.text ?? "";
  text.className = draft?.is_selected ? "selected" : "";
}
