// Shows the latest frame. Its picture and its parts change together, and never under a press.

import { get } from "../api.js";
import { byId, el } from "../dom.js";
import { tr } from "../text.js";

export const mirror = byId("mirror");
export let frame = null;

let wanted = null;
let isHeld = false;
let isFetching = false;

export function want(number) {
  wanted = number;
  if (number === null) {
    frame = null;
    byId("picture").replaceChildren();
  } else if (!isFetching) {
    catchUp();
  }
}

export function hold(held) {
  isHeld = held;
  if (!held && wanted !== null) want(wanted);
}

async function catchUp() {
  isFetching = true;
  while (wanted !== null && wanted !== frame?.number && !isHeld) {
    const number = wanted;
    try {
      await show(await get(`/internal/recorder/frames/${number}`));
    } catch {
      if (wanted === number) break; // The next state names a newer one.
    }
  }
  isFetching = false;
}

async function show(next) {
  const image = next.picture && el("img", { src: next.picture, alt: tr("The screen"), draggable: false });
  await image?.decode();
  if (isHeld || wanted === null) return;
  frame = next;
  mirror.style.setProperty("--ratio", next.size[0] / next.size[1]);
  byId("picture").replaceChildren(...(image ? [image] : sketch()));
  place(byId("focus"), next.focus);
  mirror.dataset.frame = next.number;
  mirror.dispatchEvent(new Event("frame"));
}

// Some screens may not be pictured, such as a bank's. Their parts can still be used.
function sketch() {
  return frame.parts.toReversed().map((part) => place(el("div", {}, part.name), part.box));
}

export function place(element, box) {
  element.hidden = !(box && frame);
  if (element.hidden) return element;
  const [left, top, width, height] = box.map((pixels, n) => `${(100 * pixels) / frame.size[n % 2]}%`);
  Object.assign(element.style, { left, top, width, height });
  return element;
}

// As shares of the mirror's width and height, so that neither zoom nor density matters.
export function placeOf({ clientX, clientY }) {
  const { left, top, width, height } = mirror.getBoundingClientRect();
  const within = (share) => Math.min(Math.max(share, 0), 1);
  return [within((clientX - left) / width), within((clientY - top) / height)];
}

// The parts come in the order in which the recorder itself tries them.
export function partAt(place) {
  if (!frame) return undefined;
  const [x, y] = place.map((share, n) => Math.min(Math.floor(share * frame.size[n]), frame.size[n] - 1));
  return frame.parts.find(({ box: [left, top, width, height] }) =>
    left <= x && x <= left + width && top <= y && y <= top + height);
}
