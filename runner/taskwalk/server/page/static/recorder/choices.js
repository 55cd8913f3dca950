// A menu at the pointer: a dropdown's options, or the checks that can be made there.

import { button, byId, el } from "../dom.js";
import { send } from "./outbox.js";

const MARGIN = 8;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

const menu = byId("choices");

export const isChoosing = () => menu.matches(":popover-open");

export function offer(title, choices, { clientX, clientY }) {
  const items = choices.map(({ label, sentence }) => {
    const choose = () => {
      menu.hidePopover();
      send("say", { sentence });
    };
    return button(label, choose, { role: "menuitem", className: "plain" });
  });
  menu.ariaLabel = title;
  menu.replaceChildren(el("small", { ariaHidden: "true" }, title), ...items);
  menu.showPopover();
  const fitted = (wanted, size, room) => `${Math.max(MARGIN, Math.min(wanted, room - size - MARGIN))}px`;
  menu.style.left = fitted(clientX, menu.offsetWidth, document.documentElement.clientWidth);
  menu.style.top = fitted(clientY + MARGIN, menu.offsetHeight, innerHeight);
  items[0].focus();
}

menu.onkeydown = (event) => {
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  const items = [...menu.querySelectorAll("button")];
  items.at((items.indexOf(document.activeElement) + STEPS[event.key]) % items.length).focus();
};
