// What taskwalk keeps inside a document: a number for each node, and how to aim at one.
(signs, describe, layers, look) => {
  const LONGEST_ARRIVAL_MS = 2000;
  const ids = new WeakMap(), nodes = new Map();
  const page = { token: Math.random().toString(36).slice(2, 10) };
  const early = window[Symbol.for("taskwalk.early")];

  // A form's fields hide its own properties: with <input name=id>, `form.id` is that input.
  const THROUGH_PROTOTYPE = {
    getPrototypeOf: () => null, // So that it is never wrapped twice.
    get(form, key) {
      const found = Reflect.get(HTMLFormElement.prototype, key, form);
      return typeof found === "function" ? found.bind(form) : found;
    },
  };
  page.safe = (el) => (el instanceof HTMLFormElement ? new Proxy(el, THROUGH_PROTOTYPE) : el);
  page.shadowOf = (el) => early?.roots.get(el) || page.safe(el).shadowRoot;
  page.alphaOf = (colour) => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);

  // The browser's own message at a field, such as "Please fill out this field."
  page.complaintAt = (field) => {
    const event = early?.complaints.get(field);
    return event && !event.defaultPrevented && field.getRootNode().activeElement === field ? field.validationMessage : "";
  };

  page.idOf = (node) => {
    if (!ids.has(node)) {
      ids.set(node, nodes.size + 1);
      nodes.set(nodes.size + 1, new WeakRef(node));
    }
    return ids.get(node);
  };
  const nodeOf = (token, id) => {
    const node = token === page.token && nodes.get(id)?.deref();
    return node && node.isConnected ? node : null;
  };

  page.parentOf = (node) => {
    const { assignedSlot, parentElement, parentNode } = page.safe(node);
    // A closed root doesn't tell its host's children which slot they are in.
    const slots = !assignedSlot && parentElement && early?.roots.get(parentElement)?.querySelectorAll("slot");
    const slot = assignedSlot || (slots && [...slots].find((one) => one.assignedNodes().includes(node)));
    return slot || parentElement || (parentNode instanceof ShadowRoot ? parentNode.host : null);
  };
  page.holds = (outer, el) => {
    while (el && el !== outer) el = page.parentOf(el);
    return Boolean(el);
  };
  page.elementAt = (x, y) => {
    let el = document.elementFromPoint(x, y);
    for (let inner; el && (inner = page.shadowOf(el)?.elementFromPoint(x, y)) && inner !== el;) el = inner;
    return el;
  };
  // Slotted text is hit as its host, which holds the element that shows it.
  page.reaches = (hit, el) => Boolean(hit) && (page.holds(el, hit) || hit === page.safe(el).getRootNode().host
    || [...(page.safe(el).labels || [])].some((label) => page.holds(label, hit)));
  page.visibleLabel = (el) => [...(page.safe(el).labels || [])].find((label) => {
    const rect = label.getBoundingClientRect();
    return rect.width > 1 && rect.height > 1 && label.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  });

  const elementOf = (node) => (node.nodeType === Node.TEXT_NODE ? page.parentOf(node) : node);
  function rectsOf(node) {
    if (node.nodeType !== Node.TEXT_NODE) return [...page.safe(node).getClientRects()];
    const range = document.createRange();
    range.selectNodeContents(node);
    return [...range.getClientRects()];
  }

  function freePoint(node) {
    const el = elementOf(node);
    let cover = null;
    for (const rect of rectsOf(node).filter((one) => one.width > 1 && one.height > 1)) {
      const left = Math.max(rect.left, 0), top = Math.max(rect.top, 0);
      const width = Math.min(rect.right, innerWidth) - left, height = Math.min(rect.bottom, innerHeight) - top;
      for (const [across, down] of width > 0 && height > 0 ? [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85]] : []) {
        const x = left + width * across, y = top + height * down, hit = page.elementAt(x, y);
        if (!page.reaches(hit, el)) { cover ||= hit; continue; }
        // A link or a button inside would take the click for itself.
        const inner = page.safe(hit).closest("a[href], button, input, select, [role=button]");
        if (inner && inner !== el && page.holds(el, inner) && el.localName !== "label" && !page.safe(el).matches("li, [role=tab], [role=menuitem], [role=option], [role=combobox]")) continue;
        // Playwright can't follow a closed root's slots, so there it is given what was hit.
        const root = page.safe(el).getRootNode();
        const target = root.mode !== "closed" && (page.holds(el, hit) || hit === root.host) ? el : hit;
        const box = page.safe(target).getBoundingClientRect();
        return { target, x: x - box.left - target.clientLeft, y: y - box.top - target.clientTop };
      }
    }
    return { cover };
  }

  const reveal = (node) => elementOf(node).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });

  page.reveal = (token, id) => {
    const node = nodeOf(token, id);
    if (node) reveal(node.localName === "option" ? node.closest("select") : node.getClientRects?.().length === 0 && page.visibleLabel(node) || node);
    return Boolean(node);
  };

  // Where a pointer reaches the node, after scrolling if need be; or what is in the way.
  page.aim = (token, id) => {
    let node = nodeOf(token, id);
    if (!node) return { problem: "was replaced by the page" };
    if (node.localName === "option") node = node.closest("select");
    const ways = [node, page.visibleLabel(node)].filter(Boolean);
    let cover = null;
    for (const way of ways) {
      let point = freePoint(way);
      if (!point.target) { reveal(way); point = freePoint(way); }
      if (point.target) {
        page.aimed = point.target;
        return { x: point.x, y: point.y };
      }
      cover ||= point.cover;
    }
    if (!cover || page.holds(cover, elementOf(node))) return { problem: "doesn't take clicks" };
    const words = (cover.innerText || "").trim().split("\n")[0];
    return { problem: words ? `is covered by "${words}"` : "is covered by something else" };
  };

  page.element = (token, id) => {
    const node = nodeOf(token, id);
    return node && elementOf(node);
  };

  // A dialog that slides in may take the focus when it arrives, in the middle of a word.
  page.arrival = async (field) => {
    const moving = [];
    for (let el = page.parentOf(field); el; el = page.parentOf(el)) moving.push(...page.safe(el).getAnimations());
    const ending = moving.filter((one) => one.playState === "running" && !/color|shadow/.test(one.transitionProperty)
      && one.effect.getComputedTiming().endTime - one.currentTime <= LONGEST_ARRIVAL_MS);
    if (!ending.length) return;
    const after = (ms) => new Promise((done) => setTimeout(done, ms));
    await Promise.race([Promise.allSettled(ending.map((one) => one.finished)), after(LONGEST_ARRIVAL_MS)]);
    await after(30);
  };

  page.scroll = (way) => {
    const across = way === "left" || way === "right";
    const room = (el) => (across ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight) > 1;
    let el = page.elementAt(innerWidth / 2, innerHeight / 2);
    while (el && !(room(el) && /auto|scroll/.test(getComputedStyle(el)[across ? "overflowX" : "overflowY"]))) el = page.parentOf(el);
    if (!el || el === document.body || (room(document.scrollingElement) && !el.closest("dialog, [role=dialog]"))) el = document.scrollingElement;
    const step = { top: -1e9, bottom: 1e9, up: -0.8, down: 0.8, left: -0.8, right: 0.8 }[way];
    el.scrollBy({ [across ? "left" : "top"]: step * (across ? el.clientWidth : el.clientHeight), behavior: "instant" });
  };

  page.signs = signs(page);
  page.describe = describe(page);
  page.layers = layers(page);
  page.look = look(page);
  return Object.defineProperty(window, Symbol.for("taskwalk"), { value: page })[Symbol.for("taskwalk")];
}
