// The page's side of an action: it guards a click, focuses a field, sets a value, and scrolls.
(page, aim) => {
  const PRESS = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu".split(" ");
  const LONGEST_GUARD_MS = 10000;
  const REPLACED = { problem: "was replaced by the page", unsteady: true };
  const fire = (el, ...types) => types.forEach((type) => el.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" })));
  // `leads` is "away" once a new document is on its way, and "out" once a new tab is.
  let press = null, leads = "", lastClick = null;

  // The page may change between aiming and pressing. A press that would miss reaches nothing.
  function guard(event) {
    if (event.type === "click") lastClick = { event, link: event.composedPath().find((one) => one.matches?.("a[href]")) };
    if (!press || !event.isTrusted || performance.now() > press.until) return;
    const { mark, el, subject } = press;
    if (!press.began) {
      press.began = true;
      press.stopped = !el.isConnected || !aim.takes(page.elementAt(event.clientX, event.clientY), el) || !aim.isSame(mark, subject, false);
    } else if (event.type === "click" && !press.ended && !press.stopped && page.holds(el, event.composedPath()[0])) {
      // The press took the focus from a field, which may have sorted the rows anew.
      press.ended = true;
      // Or it has turned a cell into an editor.
      const active = document.activeElement, isEdited = active !== el && page.holds(el, active) && active.matches(":read-write");
      press.stopped = !isEdited && !aim.isSame(mark, subject, false);
    }
    if (!press.stopped) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  const leave = () => { leads = "away"; };
  // Again for each action, because `document.open` drops all listeners.
  function listen() {
    leads = "", press = lastClick = null;
    for (const type of PRESS) addEventListener(type, guard, true);
    addEventListener("beforeunload", leave);
  }
  window.open = new Proxy(window.open, {
    apply(open, self, given) {
      const opened = open.apply(self, given);
      if (!/^_(self|top|parent)$/.test(given[1])) leads ||= "out";
      return opened;
    },
  });

  // A message that appears when a field loses the focus moves the button from under the pointer.
  function finishClick({ mark, el, subject, place, began, ended, stopped, plain }) {
    const isButton = page.safe(el).matches("button, a[href], label, input:is([type=submit], [type=button], [type=checkbox], [type=radio])");
    const slipped = plain && began && !ended && !stopped && isButton && el.isConnected && !el.matches("[aria-haspopup], [aria-expanded]")
      && aim.placeOf(el) !== place && aim.placeOf(el) && lastClick && page.holds(lastClick.event.target, el) && lastClick.event.target !== el;
    if (slipped && aim.isSame(mark, subject, true)) el.click();
  }

  // `gesture` is empty where nothing is to be pressed.
  async function point(mark, gesture) {
    const found = await aim.locate(mark);
    if (found.problem) return found;
    const { el, hit, x, y } = found, subject = page.element(mark.token, mark.id);
    listen();
    if (gesture) {
      if (page.safe(subject).matches(":disabled")) return { problem: "is disabled", unsteady: true };
      press = { mark, el, subject, place: aim.placeOf(el), plain: gesture === "click", until: performance.now() + LONGEST_GUARD_MS };
    }
    // In a frame Playwright is given an element. It can't follow a closed root's slots.
    const root = page.safe(el).getRootNode();
    page.aimed = root.mode !== "closed" && (page.holds(el, hit) || hit === root.host) ? el : hit;
    const box = page.safe(page.aimed).getBoundingClientRect();
    return { x, y, inside: { x: x - box.left - page.aimed.clientLeft, y: y - box.top - page.aimed.clientTop } };
  }

  async function outcome() {
    const last = press;
    press = null;
    if (last) finishClick(last);
    // A form is sent a task later.
    await new Promise((done) => setTimeout(done));
    const { event, link } = lastClick || {};
    if (link?.target === "_blank" && /^https?:/.test(link.href) && !link.hasAttribute("download") && !event.defaultPrevented) leads ||= "out";
    if (link && !/^(https?|file|javascript):/.test(link.href)) leads = "";
    return { stopped: Boolean(last?.stopped), leads };
  }

  const hasFocus = (el) => el.contains(el.getRootNode().activeElement);

  async function focus(mark) {
    const found = await aim.locate(mark, { keys: true }), el = page.element(mark.token, mark.id);
    if (found.problem) return found;
    const field = el.matches("input, textarea") || el.isContentEditable ? el : el.querySelector("input:not([type=hidden]), textarea, [contenteditable]") || el;
    if (window !== top) window.focus();
    field.focus({ preventScroll: true });
    if (!hasFocus(el)) return { problem: "doesn't take the keyboard's focus" };
    return { holds: Boolean(field.value ?? field.firstChild), rich: field.isContentEditable };
  }

  // Keys that name no field go where the focus is.
  async function ready(mark, waits) {
    const el = mark && page.element(mark.token, mark.id);
    if (mark && !el) return REPLACED;
    if (el && waits) await aim.arrival(el, /color|shadow/);
    listen();
    return {};
  }

  // For inputs that take a whole value, where keys would depend on the browser's language.
  async function fill(mark, value) {
    const focused = await focus(mark), el = page.element(mark.token, mark.id);
    if (focused.problem) return focused;
    const trial = Object.assign(document.createElement("input"), { type: el.type, value });
    if (el.type === "range" ? !value.trim() || isNaN(value) : trial.value !== value.toLowerCase() && !trial.value) return { malformed: true };
    // React hears of a change only where its own setter was passed by.
    Reflect.set(HTMLInputElement.prototype, "value", value, el);
    fire(el, "input", "change");
    return {};
  }

  async function choose(mark) {
    const found = await aim.locate(mark), option = page.nodeOf(mark.token, mark.id);
    if (found.problem) return found;
    const select = option.closest("select");
    if (option.matches(":disabled") || select.matches(":disabled")) return { problem: "is disabled", unsteady: true };
    listen();
    select.focus({ preventScroll: true });
    option.selected = true;
    fire(select, "input", "change");
    return {};
  }

  // Whether the place took the file.
  async function drop(mark, name, type, base64) {
    const found = await aim.locate(mark);
    if (found.problem) return found;
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type }));
    const send = (kind) => !page.elementAt(found.x, found.y).dispatchEvent(
      new DragEvent(kind, { dataTransfer, bubbles: true, cancelable: true, composed: true, clientX: found.x, clientY: found.y }));
    send("dragenter");
    const taken = send("dragover");
    send(taken ? "drop" : "dragleave");
    return { taken };
  }

  function reveal(token, id) {
    const node = page.nodeOf(token, id);
    if (node) aim.reveal(node.localName === "option" ? node.closest("select") : node.getClientRects?.().length === 0 && page.visibleLabel(node) || node);
    return Boolean(node);
  }

  // The box that scrolls a node: itself, one that all but fills it, or one around it.
  function scrollerOf(el, scrolls) {
    const height = page.safe(el).clientHeight;
    const inner = [el, ...page.safe(el).querySelectorAll("*")].slice(0, 400).find((one) => one.clientHeight >= height / 2 && scrolls(one));
    for (; !inner && el && el !== document.body; el = page.parentOf(el)) if (scrolls(el)) return el;
    return inner;
  }

  async function scroll(mark, way) {
    const across = way === "left" || way === "right", root = document.scrollingElement;
    const room = (el) => (across ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight);
    const overflow = (el) => getComputedStyle(el)[across ? "overflowX" : "overflowY"];
    const scrolls = (el) => room(el) > 1 && /auto|scroll/.test(overflow(el));
    let el = mark ? page.element(mark.token, mark.id) : page.elementAt(innerWidth / 2, innerHeight / 2);
    if (mark && !el) return REPLACED;
    // Some lists draw a scroll bar of their own.
    if (mark) el = scrollerOf(el, (one) => scrolls(one) || (overflow(one) === "hidden" && one.clientHeight > 50 && room(one) > one.clientHeight));
    else while (el && !scrolls(el)) el = page.parentOf(el);
    if (!el || (el === document.body && room(root) > 1) || (!mark && room(root) > 1 && !page.safe(el).closest("dialog, [role=dialog]"))) el = root;
    const step = { top: -1e9, bottom: 1e9, up: -0.8, down: 0.8, left: -0.8, right: 0.8 }[way];
    el.scrollBy({ [across ? "left" : "top"]: step * (across ? el.clientWidth : el.clientHeight), behavior: "instant" });
    // The page hears of it with the next frame, and redraws by the one after.
    await aim.frame();
    await aim.frame();
    return {};
  }

  return { point, outcome, focus, ready, fill, choose, drop, reveal, scroll, frame: aim.frame };
}
