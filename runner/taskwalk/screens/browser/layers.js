// Works out what lies over what: backdrops, the dialogs on them, and overlays that hide the page.
// A `part` is what look.js found: { el, node, rect, fixed, … }, and `source`, its element or text.
(page) => {
  const rectOf = (el) => page.safe(el).getBoundingClientRect();
  const fills = (el, share) => {
    const rect = rectOf(el);
    const width = Math.min(rect.right, innerWidth) - Math.max(rect.left, 0);
    const height = Math.min(rect.bottom, innerHeight) - Math.max(rect.top, 0);
    return width > 0 && width * height >= share * innerWidth * innerHeight;
  };
  const floats = (el) => /fixed|absolute/.test(getComputedStyle(el).position);
  const middleOf = (rect) => [
    (Math.max(rect.left, 0) + Math.min(rect.right, innerWidth)) / 2,
    (Math.max(rect.top, 0) + Math.min(rect.bottom, innerHeight)) / 2,
  ];
  const corners = () => [[2, 2], [innerWidth - 20, innerHeight - 20]];
  const inView = ({ node }) => !node.states.includes("offscreen");
  const isDialog = ({ node }) => /dialog/.test(node.role);

  // How much of what lies behind it an element hides, from 0 to 1.
  function density(el) {
    const style = getComputedStyle(el);
    let alpha = page.alphaOf(style.backgroundColor) || (style.backdropFilter === "none" ? 0 : 0.5);
    for (; el; el = page.parentOf(el)) alpha *= Number(getComputedStyle(el).opacity);
    return alpha;
  }

  function findAtCorners(fits) {
    for (const [x, y] of corners()) {
      for (let el = page.elementAt(x, y); el && el !== document.body; el = page.parentOf(el)) {
        if (fills(el, 0.9) && floats(el) && fits(el)) return el;
      }
    }
    return null;
  }

  // An opaque layer over the whole view, which no scrolling moves aside.
  function findWall() {
    const scrolls = () => document.scrollingElement?.scrollHeight > innerHeight + 1;
    return findAtCorners((el) => fills(el, 0.98) && density(el) > 0.99 && (getComputedStyle(el).position === "fixed" || !scrolls()));
  }

  function isUnder(layer, { el, rect, inert }) {
    const point = middleOf(rect);
    if (page.holds(el, page.elementAt(...point))) return false;
    const stack = page.safe(el).getRootNode().elementsFromPoint(...point);
    const place = stack.findIndex((hit) => page.holds(el, hit));
    // What takes no pointer is not hit at all. It may be a toast on top, unless it is inert.
    return place < 0 ? Boolean(inert) && stack.includes(layer) : stack.slice(0, place).includes(layer);
  }

  function hiddenBy(wall, parts) {
    const outside = parts.filter(({ el, source }) => !page.holds(wall, el) && (source !== el || !page.holds(el, wall)));
    const hidden = new Set(outside.filter((part) => inView(part) && isUnder(wall, part)));
    const flowing = outside.filter((part) => !part.fixed);
    // Scrolling brings the rest of the page under the same wall.
    if (flowing.some((part) => hidden.has(part))) {
      for (const part of flowing) if (!inView(part)) hidden.add(part);
    }
    return new Set([...hidden].map((part) => part.source));
  }

  // Marks what lies behind a backdrop, for dialogs whose markup doesn't say that they are modal.
  function markCovered(veil, controls) {
    const outside = controls.filter(({ el }) => !page.holds(veil, el));
    let covered = 0, free = 0;
    for (const { el, node, rect, fixed } of outside.filter(inView)) {
      if (page.reaches(page.elementAt(...middleOf(rect)), el)) free += !fixed;
      else covered += Boolean(node.states.push("covered"));
    }
    for (const { node, fixed } of covered && !free ? outside : []) {
      if (!fixed && node.states.includes("offscreen")) node.states.push("covered");
    }
  }

  // A backdrop that dims the page makes a dialog of what it holds, or of what floats above it.
  function markDialog(parts) {
    const stack = corners().flatMap((point) => document.elementsFromPoint(...point));
    const shade = stack.find((el) => fills(el, 0.9) && floats(el) && density(el) > 0.05);
    if (!shade || density(shade) > 0.99) return;
    const texts = parts.filter((part) => part.node.role === "text" && inView(part));
    const onTop = ({ el, rect }) => page.reaches(page.elementAt(...middleOf(rect)), el);
    const leaves = parts.filter((part) => inView(part) && (part.node.role === "text" || part.isControl));
    const covers = leaves.some((part) => !page.holds(shade, part.el) && isUnder(shade, part));
    // Over an empty page, only its dimming tells a backdrop from an app's shell.
    const dims = getComputedStyle(shade).position === "fixed" && density(shade) < 0.85
      && parts.every(({ el, node }) => !/^(main|navigation|banner)$/.test(node.role) && (page.holds(shade, el) || page.holds(el, shade)));
    if (!covers && !dims) return;
    const front = texts.filter(onTop);
    const holdsFront = ({ el }) => front.some((text) => page.holds(el, text.el));
    const layers = parts.filter((part) => part.source === part.el && part.floats && holdsFront(part));
    const centre = page.elementAt(innerWidth / 2, innerHeight / 2);
    const above = layers.filter(({ el }) => !page.holds(el, shade) && (page.holds(el, centre) || page.parentOf(el) === page.parentOf(shade)));
    // Parts come innermost first.
    const dialog = layers.find(({ el }) => el === shade) || above.findLast(({ el }) => page.holds(el, centre)) || above.at(-1);
    if (!dialog) return;
    const inside = parts.filter(({ el }) => page.holds(dialog.el, el));
    const onlyWaits = inside.some(({ node }) => node.states.includes("busy")) && !inside.some((part) => part.isControl);
    const isMarked = parts.some((part) => isDialog(part) && !part.node.states.includes("covered")
      && (page.holds(dialog.el, part.el) || page.holds(part.el, dialog.el) || holdsFront(part)));
    if (dialog.node.role === "generic" && !onlyWaits && !isMarked) dialog.node.role = "dialog";
  }

  // A dialog or an open menu may put the whole page out of use. That disables no one control.
  function markUnusable(controls, parts) {
    const unusable = controls.filter((part) => part.unusable && !part.node.states.includes("disabled"));
    if (!unusable.length) return;
    const body = document.body, opens = ({ node }) => node.states.includes("expanded");
    const pageWide = body.inert || getComputedStyle(body).pointerEvents === "none"
      || [...controls, ...parts].some((part) => isDialog(part) && !part.unusable && !part.inert)
      || (controls.some(opens) && controls.some((part) => /^(menu|listbox)$/.test(part.node.role) && !part.unusable));
    for (const { node, unusable: why } of unusable) {
      if (!isDialog({ node }) && (why === "itself" || !pageWide)) node.states.push("disabled");
    }
  }

  return { findVeil: () => findAtCorners(() => true), findWall, hiddenBy, markCovered, markDialog, markUnusable };
}
