// Reports presses and the wheel on the mirror. The recorder decides what each one means.

import { post } from "../api.js";
import { byId } from "../dom.js";
import { complain, hush } from "../notice.js";
import { tr } from "../text.js";
import { isChoosing, offer } from "./choices.js";
import { frame, hold, mirror, placeOf } from "./mirror.js";
import { mode, setMode } from "./modes.js";
import { send } from "./outbox.js";
import { outlineStep } from "./steps.js";

const DOUBLE_MS = 280;
const NEAR = 8;
const WHEEL_MS = 200;
const LEAST_WHEEL = 20;

const trail = byId("trail");

let press = null;
// A click is kept back for a moment, as it may be the first of two.
let single = null;
let wheel = null;

const isNear = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) <= NEAR;

async function sendStroke(stroke, event) {
  const reply = await send("stroke", stroke);
  if (reply?.choices?.length) offer(tr("Choose an option"), reply.choices, event);
  if (reply?.outline) outlineStep(reply.outline);
}

// Whatever comes next must reach the app after what is being kept back.
export function flush() {
  if (single) {
    clearTimeout(single.timer);
    sendStroke(single.stroke, single.event);
  }
  if (wheel) {
    clearTimeout(wheel.timer);
    const { across, down } = wheel;
    if (Math.hypot(across, down) >= LEAST_WHEEL) send("wheel", { across, down });
  }
  single = wheel = null;
}

async function offerChecks(number, at, event) {
  hush();
  try {
    const { choices } = await post("/internal/recorder/checks", { frame: number, at });
    offer(tr("Choose what to check"), choices, event);
    setMode("use");
  } catch (problem) {
    complain(problem);
  }
}

function drawTrail(from, to) {
  trail.style.visibility = from && !isNear(from, to) ? "visible" : "";
  if (!from) return;
  const shares = [...placeOf(from), ...placeOf(to)];
  ["x1", "y1", "x2", "y2"].forEach((name, n) => trail.firstElementChild.setAttribute(name, `${100 * shares[n]}%`));
}

mirror.addEventListener("pointerdown", (event) => {
  if (!frame || !event.isPrimary || ![0, 2].includes(event.button)) return;
  event.preventDefault();
  if (isChoosing()) return; // This press only closes the menu.
  const first = single && isNear(single.event, event) && !event.button && !event.shiftKey && single;
  if (first) {
    clearTimeout(first.timer);
    single = null;
  }
  flush();
  hold(true);
  mirror.setPointerCapture(event.pointerId);
  // On a touch screen this would raise the keyboard at every tap.
  if (event.pointerType !== "touch") byId("keyboard").focus({ preventScroll: true });
  press = { event, first, start: placeOf(event), number: frame.number };
});

mirror.addEventListener("pointermove", (event) => press && drawTrail(press.event, event));

mirror.addEventListener("pointerup", (event) => {
  if (!press) return;
  const { event: down, first, start, number } = press;
  release();
  if (mode() === "check" || down.shiftKey) return offerChecks(number, start, event);
  const { width, height } = mirror.getBoundingClientRect();
  const stroke = {
    frame: number,
    start,
    end: placeOf(event),
    mirror: [width, height],
    seconds: (event.timeStamp - down.timeStamp) / 1000,
    is_secondary: down.button === 2,
    hovers: mode() === "hover",
  };
  const isStill = isNear(down, event);
  if (first && isStill) return sendStroke({ ...first.stroke, clicks: 2 }, event);
  if (first) sendStroke(first.stroke, first.event);
  single = { stroke, event, timer: setTimeout(flush, DOUBLE_MS) };
  if (!isStill || stroke.is_secondary || stroke.hovers) flush();
  setMode("use");
});

function release() {
  press = null;
  drawTrail(null);
  hold(false);
}

mirror.addEventListener("pointercancel", release);
mirror.addEventListener("contextmenu", (event) => event.preventDefault());

mirror.addEventListener("wheel", (event) => {
  if (event.ctrlKey || !frame) return; // That zooms this page.
  event.preventDefault();
  if (single) flush();
  const unit = event.deltaMode ? LEAST_WHEEL : 1;
  clearTimeout(wheel?.timer);
  wheel = {
    across: (wheel?.across ?? 0) + event.deltaX * unit,
    down: (wheel?.down ?? 0) + event.deltaY * unit,
    timer: setTimeout(flush, WHEEL_MS),
  };
}, { passive: false });
