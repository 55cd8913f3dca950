// Reads a document into the nodes of ui/snapshot.py, in one pass. Only what a person could see,
// scrolling allowed, becomes a node. `page` is what page.js shares between the scripts.
(page) => {
  const MOST_NODES = 60000;
  // Deeper than these, first plain wrappers and then all containers give way to what they hold.
  const DEEP = 100, DEEPEST = 180;
  const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  const SKIPPED = new Set(
    "script style template noscript head title desc defs metadata datalist symbol".split(" "));
  const LEAVES = new Set("input textarea select iframe frame canvas video audio".split(" "));
  const CONTROL = /^(button|link|tab|menuitem\w*|option|checkbox|radio|switch|textbox|searchbox|spinbutton|combobox)$/;
  const PRESSED = /^(button|link|tab|menuitem\w*|option)$/;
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
  // `parts` is kept only under a layer that fills the view, and `hidden` is what that layer hides.
  let view, count, lastRun, controls, parts, hidden;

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

  function isClear(node, style) {
    if (page.alphaOf(style.webkitTextFillColor) > 0 || parseFloat(style.webkitTextStrokeWidth) > 0) return false;
    for (let el = page.parentOf(node); el; el = page.parentOf(el)) {
      if (/text/.test(getComputedStyle(el).backgroundClip)) return false;
    }
    return true;
  }

  // The back of a card that can be flipped.
  function facesAway(el, style) {
    if (style.backfaceVisibility !== "hidden") return false;
    let turn = new DOMMatrix(style.transform);
    while ((el = page.parentOf(el)) && (style = getComputedStyle(el)).transformStyle === "preserve-3d") {
      turn = new DOMMatrix(style.transform).multiply(turn);
    }
    return turn.m33 < 0;
  }

  // Why a control that is not marked as disabled can't be used: by "itself", or by what is "around".
  function unusable(el, node, style, at) {
    const deaf = PRESSED.test(node.role) && style.pointerEvents === "none";
    if (el.inert || (deaf && at.style.pointerEvents !== "none")) return "itself";
    return at.inert || deaf ? "around" : "";
  }

  function textRun(node, at, out) {
    const { style } = at;
    if (at.faded || hidden?.has(node) || style.visibility !== "visible") return;
    const keepsLines = /^(pre|break-spaces)/.test(style.whiteSpace);
    let text = node.data.replace(keepsLines ? /[ \t]+/g : /[ \t\n\r\f]+/g, " ");
    if (!text.trim()) {
      if (text && out.length) out.push({ role: "text", text });
      return;
    }
    range.selectNodeContents(node);
    const rect = range.getBoundingClientRect();
    if (isClear(node, style) || !showsIn(rect, at.area.reach)) return;
    // Neighbouring runs that a margin holds apart are two words.
    if (lastRun && lastRun.top === rect.top) {
      if (Math.max(rect.left - lastRun.right, lastRun.left - rect.right) > 2.5) text = " " + text;
    }
    lastRun = rect;
    at.span.top = Math.min(at.span.top, rect.top);
    at.span.bottom = Math.max(at.span.bottom, rect.bottom);
    at.span.runs++;
    const states = showsIn(rect, at.area.view) ? [] : ["offscreen"];
    if (at.struck) states.push("struck");
    if (page.signs.saysWait(text)) states.push("busy");
    const run = { role: "text", text, box: boxOf(rect), states, id: page.idOf(node) };
    parts?.push({ source: node, el: page.parentOf(node), node: run, rect, fixed: at.fixed, inert: at.inert });
    out.push(run);
  }

  function drawnText(el, which, out) {
    const style = getComputedStyle(el, which);
    if (style.content[0] !== '"' || style.display === "none") return;
    if (style.visibility !== "visible" || Number(style.opacity) < 0.05) return;
    // Icon fonts draw with private-use characters.
    const text = style.content.replace(/ \/ .*/, "").replace(/^"|"$|\\a ?|\\|[\ue000-\uf8ff]/g, "");
    if (text.trim()) out.push({ role: "text", text });
  }

  function childrenOf(source, style) {
    const el = page.safe(source);
    if (style.contentVisibility === "hidden") return [];
    if (el.localName === "details" && !el.open) return el.querySelectorAll(":scope > summary");
    if (el.localName === "slot" && el.assignedNodes().length) return el.assignedNodes();
    return (page.shadowOf(source) || el).childNodes;
  }

  // A list that draws only the rows in view leaves most of its scrolling height without text.
  function isVirtual(el, span, screens) {
    const empty = el.scrollHeight - (span.bottom - span.top);
    return span.runs >= 5 && empty > screens * el.clientHeight && empty > el.scrollHeight / 2;
  }

  function element(source, at, out) {
    const el = page.safe(source), tag = el.localName;
    if (SKIPPED.has(tag) || count > MOST_NODES) return;
    if (tag === "br") return void out.push({ role: "text", text: "\n" });
    const style = getComputedStyle(source);
    const standsIn = tag === "input" && /^(checkbox|radio|file)$/.test(el.type);
    if (style.display === "none" && !standsIn) return;
    let rect = el.getBoundingClientRect();
    const area = areaOf(style, at);
    const clipped = /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath);
    const transformed = style.transform !== "none";
    const faded = at.faded || clipped || Number(style.opacity) < 0.05
      || ((transformed || at.transformed) && facesAway(source, style));
    const buried = hidden?.has(source);
    const drawn = !buried && style.visibility === "visible" && showsIn(rect, area.reach);
    let seen = drawn && !faded;
    if (!seen && !buried && !at.faded && (standsIn || tag === "select")) {
      // A styled checkbox hides the real one behind its label, or makes it transparent.
      const label = page.visibleLabel(el);
      if (label && standsIn) rect = label.getBoundingClientRect();
      seen = drawn || Boolean(label && standsIn);
    }

    const node = page.describe(source, style, at.style);
    const scrolls = /auto|scroll/.test(style.overflowY) && el.scrollHeight > el.clientHeight + 1;
    const inside = areaInside(el, style, rect, area);
    const within = {
      style, faded, area: inside, transformed: at.transformed || transformed,
      positioned: style.position !== "static" || transformed ? inside : at.positioned,
      depth: at.depth + 1, inert: at.inert || el.inert,
      struck: at.struck || style.textDecorationLine.includes("line-through"),
      fixed: at.fixed || style.position === "fixed",
      span: scrolls && el !== document.body ? { top: Infinity, bottom: -Infinity, runs: 0 } : at.span,
    };
    const children = [];
    if (tag === "select" && seen) {
      children.push(...page.options(el, node));
    } else if (tag === "input" && node.role === "button" && el.type !== "file") {
      if (seen && el.type !== "image") children.push({ role: "text", text: page.caption(el) });
    } else if (!LEAVES.has(tag) && !(node.role === "textbox" && el.isContentEditable) && !page.signs.isLigature(el)) {
      if (seen) drawnText(source, "::before", children);
      for (const child of childrenOf(source, style)) {
        if (child.nodeType === Node.TEXT_NODE) textRun(child, within, children);
        else if (child.nodeType === Node.ELEMENT_NODE) element(child, within, children);
      }
      if (seen) drawnText(source, "::after", children);
    }

    const inline = /^(inline|contents|ruby)/.test(style.display) && !(CONTROL.test(node.role) && style.display !== "inline");
    if (!children.some((child) => child.role !== "text" || child.text.trim())) {
      const laidOut = !faded && !buried && style.visibility === "visible" && el.getClientRects().length > 0
        && rect.top <= area.reach.bottom && area.reach.bottom - area.reach.top > 1;
      const matters = CONTROL.test(node.role) || node.states.includes("clickable") || node.name || node.test_id
        || node.states.includes("busy") || (node.role === "img" && page.signs.isLigature(el));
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
    const isControl = CONTROL.test(node.role) || node.states.includes("clickable");
    const floats = Boolean(parts) && /fixed|absolute/.test(style.position);
    if (at.depth > DEEP && children.length && !isControl && (at.depth > DEEPEST || (plain && !floats))) {
      if (!inline) out.push({ role: "text", text: "\n" });
      for (const child of children) out.push(child);
      return void (inline || out.push({ role: "text", text: "\n" }));
    }
    const only = children.length === 1 && children[0];
    if (plain && !floats && !node.states.length && only && only.role !== "text" && !only.states.includes("inline")) {
      return void out.push(only);
    }
    count++;
    Object.assign(node, { children, box: boxOf(rect), id: page.idOf(source) });
    if (node.role === "iframe") {
      node.origin = [
        rect.left + el.clientLeft + parseFloat(style.paddingLeft),
        rect.top + el.clientTop + parseFloat(style.paddingTop),
      ];
    }
    if (isControl || /dialog|listbox|menu/.test(node.role)) {
      controls.push({ el: source, node, rect, fixed: within.fixed, unusable: unusable(el, node, style, at) });
    }
    parts?.push({ source, el: source, node, rect, fixed: within.fixed, inert: within.inert, floats, isControl });
    out.push(node);
    const complaint = node.states.includes("focused") && page.complaintAt(source);
    if (complaint) out.push({ role: "text", text: `\n${complaint}\n` });
  }

  // Old libraries give arrays a toJSON of their own, which would turn each into a string.
  function toJson(value) {
    const own = [Array.prototype, Object.prototype].map((type) => [type, Object.getOwnPropertyDescriptor(type, "toJSON")]);
    for (const [type, added] of own) if (added) delete type.toJSON;
    try {
      return JSON.stringify(value);
    } finally {
      for (const [type, added] of own) if (added) Object.defineProperty(type, "toJSON", added);
    }
  }

  function walk(html, root, veil) {
    count = 0, lastRun = null, controls = [], parts = veil ? [] : null;
    const style = getComputedStyle(html);
    const reach = { ...EVERYWHERE, top: -scrollY };
    if (style.direction === "ltr" && !document.dir && !document.body?.dir) reach.left = -scrollX;
    const area = { reach, view };
    const span = { top: Infinity, bottom: -Infinity, runs: 0 };
    element(document.body || html, { style, area, positioned: area, span, depth: 0 }, root.children = []);
    return count > MOST_NODES || isVirtual(document.scrollingElement || html, span, 10);
  }

  return () => {
    const html = document.documentElement, { layers } = page;
    view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const root = { role: "document", states: [], children: [], id: 0 };
    if (html) {
      const veil = layers.findVeil(), wall = veil && layers.findWall();
      hidden = null;
      let partial = walk(html, root, veil);
      hidden = wall && layers.hiddenBy(wall, parts);
      if (hidden?.size) partial = walk(html, root, veil);
      if (partial) root.states.push("partial");
      if (veil) {
        layers.markCovered(veil, controls);
        layers.markDialog(parts);
      }
      layers.markUnusable(controls, parts || []);
    }
    controls = parts = hidden = null;
    return toJson({
      root, token: page.token, address: location.href,
      title: Reflect.get(Document.prototype, "title", document),
      loaded: document.readyState === "complete",
      status: performance.getEntriesByType("navigation")[0]?.responseStatus || 0,
    });
  };
}
