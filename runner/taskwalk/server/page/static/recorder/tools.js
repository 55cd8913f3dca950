// What stands around the mirror: the device's buttons, the address, tabs and the browser's dialogs.

import { button, byId } from "../dom.js";
import { frame, mirror } from "./mirror.js";
import { send } from "./outbox.js";
import { flush } from "./pointer.js";

const { address } = byId("address").elements;
const dialog = byId("app-dialog");
const { answer, dismiss } = dialog.elements;

function act(name, body) {
  flush();
  return send(name, body);
}

export function showTools(platform) {
  for (const tool of document.querySelectorAll("[data-on]")) {
    tool.hidden = !tool.dataset.on.split(" ").includes(platform);
  }
  byId("screen").dataset.platform = platform;
}

function showTabs(tabs) {
  const holder = byId("tabs");
  holder.hidden = tabs.length < 2;
  if (holder.dataset.tabs === (holder.dataset.tabs = JSON.stringify(tabs))) return;
  holder.replaceChildren(...tabs.map((name) => button(name, () => act("tab", { name }), { title: name })));
}

function showDialog(asked) {
  const isNew = dialog.hidden || dialog.firstElementChild.textContent !== asked?.message;
  dialog.hidden = !asked;
  mirror.inert = Boolean(asked);
  if (!asked || !isNew) return;
  dialog.firstElementChild.textContent = asked.message;
  answer.hidden = asked.answer === null;
  answer.value = answer.defaultValue = asked.answer ?? "";
  dismiss.hidden = !asked.has_choice;
  (answer.hidden ? dialog.querySelector(".primary") : answer).focus();
}

mirror.addEventListener("frame", () => {
  if (document.activeElement !== address && frame.address) address.value = frame.address;
  showTabs(frame.tabs);
  showDialog(frame.dialog);
});

for (const key of document.querySelectorAll("[data-button]")) {
  key.onclick = () => act("button", { name: key.dataset.button });
}

byId("address").onsubmit = (event) => {
  event.preventDefault();
  act("open", { address: address.value });
  byId("keyboard").focus({ preventScroll: true });
};

dialog.onsubmit = (event) => {
  event.preventDefault();
  act("answer", { accept: true, text: answer.value === answer.defaultValue ? null : answer.value });
};
dismiss.onclick = () => act("answer", { accept: false });

const textDialog = byId("text-dialog");
const { text } = textDialog.firstElementChild.elements;
byId("send-text").onclick = () => {
  const isMasked = frame?.parts.some(({ states }) => states.includes("focused") && states.includes("masked"));
  text.type = isMasked ? "password" : "text";
  textDialog.showModal();
};
textDialog.onsubmit = () => act("text", { text: text.value, is_whole: true });
textDialog.onclose = () => (text.value = "");

byId("choose-apk").onclick = () => byId("apk").click();
byId("apk").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) await act(`apk?name=${encodeURIComponent(file.name)}`, file);
  target.value = "";
};
