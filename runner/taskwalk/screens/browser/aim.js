// Finds the point at which a pointer reaches a node, once the node has come to rest.
// A `mark` is the node as it was seen: { token, id, name, box, runs }.
(page) => {
  const LONGEST_ARRIVAL_MS = 2000, LONGEST_FRAME_MS = 100, MOST_FRAMES = 40;
  const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85]];
  const CONTROL = "a[href], button, input, select, [role=button]";
  const FIELD = "input, textarea, select, [role=combobox], [contenteditable]";
  const CROSS = "[class*=remove i], [class*=clear i], [class*=delete i], [class*=close i]";
  const squeezed = (text) => text.replace(/\s+/g, "").toLowerCase();
  const after = (ms) => new Promise((done) => setTimeout(done, ms));
  // A tab in the background draws no frames.
  const frame = () => Promise.race([new Promise(requestAnimationFrame), after(LONGEST_FRAME_MS)]);

  function rectsOf(node) {
    if (node.nodeType !== Node.TEXT_NODE) return [...page.safe(node).getClientRects()];
    const range = document.createRange();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  }
  const placeOf = (node) => rectsOf(node).map(({ x, y, width, height }) => [x, y, width, height].map(Math.round)).join();

  // A list may give a row's elements to another row, so the words that picked it are read again.
  function isSame({ token, name, runs }, el, withOwn) {
    const label = withOwn && name && !page.safe(el).hasAttribute("aria-labelledby") && page.safe(el).getAttribute("aria-label");
    if (label && /\d/.test(label) && squeezed(label) !== squeezed(name)) return false;
    return runs.every(([id, holderId, text]) => {
      const run = page.nodeOf(token, id), holder = page.nodeOf(token, holderId);
      if (!withOwn && holder && page.holds(el, holder)) return true;
      if (run) return run.nodeType !== Node.TEXT_NODE || squeezed(run.data) === squeezed(text);
      const texts = holder && document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
      while (texts?.nextNode()) if (squeezed(texts.currentNode.data) === squeezed(text)) return true;
      return false;
    });
  }

  // What a widget draws over its own field: a placeholder, the chosen value, a checkbox's box.
  function isSkin(hit, el) {
    if (!hit || !page.safe(el).matches(FIELD)) return false;
    const tallest = Math.max(el.getBoundingClientRect().height, 24) + 32;
    for (let box = page.parentOf(el), up = 0; box && box !== document.body && up < 4; box = page.parentOf(box), up++) {
      if (page.safe(box).getBoundingClientRect().height > tallest) return false;
      if (!page.holds(box, hit)) continue;
      const control = page.safe(hit).closest(CONTROL);
      return !(control && page.holds(box, control)) && page.safe(box).querySelectorAll("input:not([type=hidden]), textarea, select:not([hidden])").length <= 1;
    }
    return false;
  }

  function takes(hit, el) {
    // A click that is to open a dropdown must not take a chosen value out of it.
    const cross = hit && page.safe(el).matches("[role=combobox], :has(input[role=combobox])") && page.safe(hit).closest(CROSS);
    if (cross && page.safe(cross).getBoundingClientRect().width < 40) return false;
    if (!page.reaches(hit, el)) return isSkin(hit, el);
    // A link or a button inside would take the click for itself.
    const inner = page.safe(hit).closest(CONTROL);
    return !inner || inner === el || !page.holds(el, inner) || el.localName === "label" || inner.role === "combobox"
      || page.safe(el).matches("[role=tab], [role=menuitem], [role=option], [role=combobox]")
      || (el.localName === "li" && squeezed(inner.textContent) === squeezed(el.textContent));
  }

  function freePoint(node) {
    const el = page.elementOf(node);
    let cover = null;
    for (const rect of rectsOf(node).filter((one) => one.width > 1 && one.height > 1)) {
      const left = Math.max(rect.left, 0), top = Math.max(rect.top, 0);
      const width = Math.min(rect.right, innerWidth) - left, height = Math.min(rect.bottom, innerHeight) - top;
      for (const [across, down] of width > 0 && height > 0 ? SPOTS : []) {
        // A page is told whole pixels.
        const x = Math.floor(left + width * across), y = Math.floor(top + height * down), hit = page.elementAt(x, y);
        if (takes(hit, el)) return { el, hit, x, y };
        if (!page.reaches(hit, el)) cover ||= hit;
      }
    }
    return { cover };
  }

  // A dialog that slides in ignores clicks, and may take the focus when it arrives, in the middle of a word.
  async function arrival(el, ignored) {
    const moving = [];
    for (el = page.parentOf(el); el; el = page.parentOf(el)) moving.push(...page.safe(el).getAnimations());
    const ending = moving.filter((one) => one.playState === "running" && !ignored.test(one.transitionProperty)
      && one.effect.getComputedTiming().endTime - one.currentTime <= LONGEST_ARRIVAL_MS);
    if (!ending.length) return;
    await Promise.race([Promise.allSettled(ending.map((one) => one.finished)), after(LONGEST_ARRIVAL_MS)]);
    await frame();
    await after(10);
  }

  // The first frame also lets a list redraw after scrolling.
  async function rest(node) {
    await frame();
    for (let frames = 0, place = placeOf(node); frames < MOST_FRAMES; frames++) {
      await frame();
      if (place === (place = placeOf(node))) return;
    }
  }

  const reveal = (node, block = "center") => page.safe(page.elementOf(node)).scrollIntoView({ block, inline: "nearest", behavior: "instant" });

  // Scripts move things too, without an animation that could be asked for.
  function hasMoved(node, box) {
    const [rect, ...more] = rectsOf(node);
    return Boolean(box && rect) && !more.length
      && [rect.x, rect.y, rect.width, rect.height].some((now, side) => Math.abs(now - box[side]) > 1);
  }

  async function search(ways) {
    let cover = null;
    // A sticky header or a toast covers one part of the view, and scrolling brings the node out.
    for (const block of [null, "center", "end", "start"]) {
      for (const way of ways) {
        if (block) {
          const place = placeOf(way);
          reveal(way, block);
          if (place === placeOf(way)) continue;
          await rest(way);
        }
        const point = way.isConnected ? freePoint(way) : {};
        if (point.el) return point;
        cover = point.cover || cover;
      }
    }
    return { cover };
  }

  const isHidden = (input) => input.type === "range" || input.offsetWidth < 2 || !input.checkVisibility({ opacityProperty: true });

  // { el, hit, x, y }, after scrolling if need be; or { problem }.
  async function locate(mark, { keys = false } = {}) {
    const replaced = { problem: "was replaced by the page", unsteady: true };
    const seen = page.nodeOf(mark.token, mark.id);
    if (!seen) return replaced;
    const node = (seen.localName === "option" && seen.closest("select")) || seen, el = page.elementOf(node);
    await arrival(el, keys ? /color|shadow/ : /color|shadow|opacity/);
    if (!keys && hasMoved(node, mark.box)) await rest(node);
    const skin = page.skinOf(el), label = page.visibleLabel(el);
    const point = await search((skin && isHidden(el) ? [skin, node, label] : [node, label, skin]).filter(Boolean));
    if (!seen.isConnected || !isSame(mark, el, true)) return replaced;
    if (point.el) return point;
    if (!point.cover || page.holds(point.cover, el)) return { problem: "doesn't take clicks" };
    const words = (page.safe(point.cover).innerText || "").trim().split("\n")[0];
    return { problem: words ? `is covered by "${words}"` : "is covered by something else" };
  }

  return { locate, takes, isSame, placeOf, reveal, arrival, frame };
}
