// Reads a document into the nodes of ui/snapshot.py, in one pass. Only what a person could see,
// scrolling allowed, becomes a node. `page` is what page.js shares between the scripts.
(page) => {
  const MOST_NODES = 60000;
  const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  const SKIPPED = new Set(
    "script style template noscript head title desc defs metadata datalist symbol".split(" "));
  const LEAVES = new Set("input textarea select iframe frame canvas video audio".split(" "));
  const CONTROL = /^(button|link|tab|menuitem\w*|option|checkbox|radio|switch|textbox|searchbox|spinbutton|combobox)$/;
  const KEPT_EMPTY = /^(list|listbox|table|grid|row|cell|gridcell|\w+header|definition|status|iframe|slider|progressbar)$/;

  const cut = (a, b) => ({
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  });
  const showsIn = (rect, clip) => {
    const both = cut(rect, clip);
    return both.right - both.left > 1.01 && both.bottom - both.top > 1.01;
  };
  const boxOf = (rect) => [rect.left, rect.top, rect.width, rect.height].map(Math.round);
  const range = document.createRange();
  let view, count, lastRun, controls;

  // `area.reach` is where content can be brought into view; `area.view` is what is in view now.
  function areaOf(style, at) {
    if (style.position === "fixed" && !at.transformed) return { reach: view, view };
    return /absolute|fixed/.test(style.position) ? at.positioned : at.area;
  }

  function areaInside(el, style, rect, area) {
    const root = el === document.body || el === document.documentElement;
    const open = style.overflowX === "visible" && style.overflowY === "visible";
    if (root || open || /^(inline|contents)$/.test(style.display)) return area;
    const seen = showsIn(rect, area.reach);
    const reach = { ...area.reach }, now = { ...area.view };
    for (const [overflow, from, to] of [
      [style.overflowX, "left", "right"], [style.overflowY, "top", "bottom"],
    ]) {
      if (overflow === "visible") continue;
      const scrolls = seen && /auto|scroll/.test(overflow);
      reach[from] = scrolls ? -Infinity : Math.max(reach[from], rect[from]);
      reach[to] = scrolls ? Infinity : Math.min(reach[to], rect[to]);
      now[from] = Math.max(now[from], rect[from]);
      now[to] = Math.min(now[to], rect[to]);
    }
    return { reach, view: now };
  }

  function textRun(node, at, out) {
    const { style } = at;
    if (at.faded || style.visibility !== "visible") return;
    const keepsLines = /^(pre|break-spaces)/.test(style.whiteSpace);
    let text = node.data.replace(keepsLines ? /[ \t]+/g : /[ \t\n\r\f]+/g, " ");
    if (!text.trim()) {
      if (text && out.length) out.push({ role: "text", text });
      return;
    }
    const clear = /^rgba\(.*, 0\)$/.test(style.color) && !/text/.test(style.backgroundClip);
    range.selectNodeContents(node);
    const rect = range.getBoundingClientRect();
    if (clear || !showsIn(rect, at.area.reach)) return;
    // Neighbouring runs that a margin holds apart are two words.
    if (lastRun && lastRun.top === rect.top) {
      if (Math.max(rect.left - lastRun.right, lastRun.left - rect.right) > 2.5) text = " " + text;
    }
    lastRun = rect;
    at.span.top = Math.min(at.span.top, rect.top);
    at.span.bottom = Math.max(at.span.bottom, rect.bottom);
    at.span.runs++;
    const states = showsIn(rect, at.area.view) ? [] : ["offscreen"];
    out.push({ role: "text", text, box: boxOf(rect), states, id: page.idOf(node) });
  }

  function drawnText(el, which, out) {
    const style = getComputedStyle(el, which);
    if (style.content[0] !== '"' || style.display === "none") return;
    if (style.visibility !== "visible" || Number(style.opacity) < 0.05) return;
    // Icon fonts draw with private-use characters.
    const text = style.content.replace(/ \/ .*/, "").replace(/^"|"$|\\a ?|\\|[\ue000-\uf8ff]/g, "");
    if (text.trim()) out.push({ role: "text", text });
  }

  function childrenOf(el, style) {
    if (style.contentVisibility === "hidden") return [];
    if (el.localName === "details" && !el.open) return el.querySelectorAll(":scope > summary");
    if (el.localName === "slot" && el.assignedNodes().length) return el.assignedNodes();
    return (el.shadowRoot || el).childNodes;
  }

  // A list that draws only the rows in view leaves most of its scrolling height without text.
  function isVirtual(el, span, screens) {
    const empty = el.scrollHeight - (span.bottom - span.top);
    return span.runs >= 5 && empty > screens * el.clientHeight && empty > el.scrollHeight / 2;
  }

  function element(el, at, out) {
    const tag = el.localName;
    if (SKIPPED.has(tag) || count > MOST_NODES) return;
    if (tag === "br") return void out.push({ role: "text", text: "\n" });
    const style = getComputedStyle(el);
    const standsIn = tag === "input" && /^(checkbox|radio|file)$/.test(el.type);
    if (style.display === "none" && !standsIn) return;
    let rect = el.getBoundingClientRect();
    const area = areaOf(style, at);
    const clipped = /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath);
    const faded = at.faded || clipped || Number(style.opacity) < 0.05;
    const drawn = style.visibility === "visible" && showsIn(rect, area.reach);
    let seen = drawn && !faded;
    if (!seen && !at.faded && (standsIn || tag === "select")) {
      // A styled checkbox hides the real one behind its label, or makes it transparent.
      const label = page.visibleLabel(el);
      if (label && standsIn) rect = label.getBoundingClientRect();
      seen = drawn || Boolean(label && standsIn);
    }

    const node = page.describe(el, style, at.style);
    const scrolls = /auto|scroll/.test(style.overflowY) && el.scrollHeight > el.clientHeight + 1;
    const inside = areaInside(el, style, rect, area);
    const transformed = style.transform !== "none";
    const within = {
      style, faded, area: inside, transformed: at.transformed || transformed,
      positioned: style.position !== "static" || transformed ? inside : at.positioned,
      fixed: at.fixed || style.position === "fixed",
      span: scrolls && el !== document.body ? { top: Infinity, bottom: -Infinity, runs: 0 } : at.span,
    };
    const children = [];
    if (tag === "select" && seen) {
      children.push(...page.options(el, node));
    } else if (tag === "input" && node.role === "button" && el.type !== "file") {
      if (seen && el.type !== "image") children.push({ role: "text", text: page.caption(el) });
    } else if (!LEAVES.has(tag) && !(node.role === "textbox" && el.isContentEditable)) {
      if (seen) drawnText(el, "::before", children);
      for (const child of childrenOf(el, style)) {
        if (child.nodeType === Node.TEXT_NODE) textRun(child, within, children);
        else if (child.nodeType === Node.ELEMENT_NODE) element(child, within, children);
      }
      if (seen) drawnText(el, "::after", children);
    }

    const inline = /^(inline|contents|ruby)/.test(style.display) && !(CONTROL.test(node.role) && style.display !== "inline");
    if (!children.some((child) => child.role !== "text" || child.text.trim())) {
      const laidOut = !faded && style.visibility === "visible" && el.getClientRects().length > 0
        && rect.top <= area.reach.bottom && area.reach.bottom - area.reach.top > 1;
      const matters = CONTROL.test(node.role) || node.states.includes("clickable") || node.name || node.test_id;
      if (el.type === "file" && !seen && !at.faded) node.role = "generic";
      else if (!(seen && matters) && !(laidOut && (KEPT_EMPTY.test(node.role) && !/frame/.test(tag) || seen && node.role === "iframe"))) {
        if (!inline || children.length || rect.width > 2) out.push({ role: "text", text: inline ? " " : "\n" });
        return;
      }
    } else if (!seen && (faded || style.visibility !== "visible")) {
      // It is unseen itself, though something inside it is not.
      return void out.push(...children);
    }

    if (inline) node.states.push("inline");
    if (!showsIn(rect, area.view)) node.states.push("offscreen");
    if (within.span !== at.span) {
      if (isVirtual(el, within.span, 2)) node.states.push("partial");
      at.span.top = Math.min(at.span.top, rect.top);
      at.span.bottom = Math.max(at.span.bottom, rect.bottom);
    }
    const plain = node.role === "generic" && !node.name && !node.test_id && !node.looks_like && !node.hints.length;
    const only = children.length === 1 && children[0];
    if (plain && !node.states.length && only && only.role !== "text" && !only.states.includes("inline")) {
      return void out.push(only);
    }
    count++;
    Object.assign(node, { children, box: boxOf(rect), id: page.idOf(el) });
    if (node.role === "iframe") {
      node.origin = [
        rect.left + el.clientLeft + parseFloat(style.paddingLeft),
        rect.top + el.clientTop + parseFloat(style.paddingTop),
      ];
    }
    if (CONTROL.test(node.role) || /dialog|listbox|menu/.test(node.role) || node.states.includes("clickable")) {
      controls.push({ el, node, rect, fixed: within.fixed });
    }
    out.push(node);
  }

  function findVeil() {
    for (const [x, y] of [[2, 2], [view.right - 3, view.bottom - 3]]) {
      for (let el = page.elementAt(x, y); el && el !== document.body; el = page.parentOf(el)) {
        const rect = el.getBoundingClientRect();
        const fills = rect.width * rect.height >= 0.9 * view.right * view.bottom;
        if (fills && /fixed|absolute/.test(getComputedStyle(el).position)) return el;
      }
    }
    return null;
  }

  // Marks what lies behind a backdrop, for dialogs whose markup doesn't say that they are modal.
  function markCovered() {
    const veil = findVeil();
    if (!veil) return;
    const outside = controls.filter(({ el }) => !page.holds(veil, el));
    let covered = 0, free = 0;
    for (const { el, node, rect, fixed } of outside) {
      if (node.states.includes("offscreen")) continue;
      const part = cut(rect, view);
      const hit = page.elementAt((part.left + part.right) / 2, (part.top + part.bottom) / 2);
      if (page.reaches(hit, el)) free += !fixed;
      else covered += Boolean(node.states.push("covered"));
    }
    for (const { node, fixed } of covered && !free ? outside : []) {
      if (!fixed && node.states.includes("offscreen")) node.states.push("covered");
    }
  }

  return () => {
    const html = document.documentElement;
    view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    count = 0, lastRun = null, controls = [];
    const root = { role: "document", states: [], children: [], id: 0 };
    if (html) {
      const style = getComputedStyle(html);
      const reach = { ...EVERYWHERE, top: -scrollY };
      if (style.direction === "ltr" && !document.dir && !document.body?.dir) reach.left = -scrollX;
      const area = { reach, view };
      const span = { top: Infinity, bottom: -Infinity, runs: 0 };
      element(document.body || html, { style, area, positioned: area, span }, root.children);
      markCovered();
      if (count > MOST_NODES || isVirtual(document.scrollingElement || html, span, 10)) {
        root.states.push("partial");
      }
    }
    controls = null;
    return JSON.stringify({
      root, token: page.token, address: location.href, title: document.title,
      loaded: document.readyState === "complete",
      status: performance.getEntriesByType("navigation")[0]?.responseStatus || 0,
    });
  };
}
