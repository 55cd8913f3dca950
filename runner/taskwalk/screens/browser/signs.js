// Reads what a page says without words of its own: icons, spinners, and what its styles draw.
(page) => {
  const LIGATURE = /(?:^|\s)(?:material-(?:icons|symbols)|google-symbols)/;
  const SETS = "fa|bi|bxs?|la|mdi|pi|ri|ti|ph|oi|icon|glyphicon|lucide|feather|anticon|octicon|codicon|ion|(?:el|ui|tabler|icon)-icon|icon-tabler";
  const ICON = new RegExp(`^(?:${SETS})-(.+)$`);
  const VARIANT = /(?:[-_ ]?(?:icon|filled|fill|line|outlined?|rounded|sharp|twotone|solid|\d+(?:px)?)|[-_](?:alt|can|o))+$/i;
  const MEANINGLESS = /^(?:btn|button|icon|fa[bsrl]?|bi|solid|regular|light|brands|fw|xs|sm|lg|xl|primary|secondary)$/;
  const SPINNER = /(?:^|[\s_-])(?:spin|spinner|loader|loading|skeleton)(?:[\s_-]|$)/i;
  const WAITING = /^\s*(?:loading|saving|deleting|updating|processing|please wait)[\w ]{0,24}(?:…|\.\.\.)\s*$/i;
  const HOSTS = /^(article|aside|blockquote|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
  const LARGEST_ICON = 100, LARGE_PAGE = 2000;
  const classesOf = (el) => page.safe(el).getAttribute("class") || "";
  const classesIn = (els) => els.flatMap((el) => classesOf(el).split(/\s+/));

  // An icon font draws the word "delete" as a bin.
  const isLigature = (el, classes = classesOf(el)) => LIGATURE.test(classes) && !el.firstElementChild;

  function ligaturesIn(el, isOne) {
    const icons = isOne ? [el] : el.firstElementChild ? [...el.querySelectorAll("[class*=-icons], [class*=-symbols]")] : [];
    return icons.filter((icon) => isLigature(icon)).map((icon) => icon.textContent.trim().replaceAll("_", " "));
  }

  // What the markup calls the picture that an element draws: "trash" for `fa fa-trash`.
  function picturesOf(el) {
    const get = (name) => el.getAttribute(name) || "";
    const source = /^(use|img)$/.test(el.localName) ? get("href") || get("xlink:href") || get("src") : "";
    return [
      ...classesIn([el]).map((word) => ICON.exec(word)?.[1]), get("data-icon"), get("data-lucide"), get("data-feather"),
      /^(\w+)Icon$/.exec(get("data-testid"))?.[1], el.localName.endsWith("-icon") && (get("name") || get("icon")),
      source.length < 300 && /(?:^|[#/])(?:icon[-_])?([\w-]+)(?:\.(?:svg|png|gif))?$/.exec(source)?.[1],
    ].filter(Boolean).map((name) => name.replace(/^.*:/, "").replace(VARIANT, ""));
  }

  // A font's icon is no node of the snapshot, so its cell would pass for an empty one.
  function isOnlyIcon(el) {
    if (!el.firstElementChild || el.textContent.trim()) return false;
    return [...el.querySelectorAll("*")].slice(0, 8).some((inner) => inner.localName === "svg" || picturesOf(inner).length);
  }

  // What the markup calls a control that has no words.
  function iconNames(source) {
    const el = page.safe(source), meaningful = (words) => words.filter((word) => /^[a-z][a-z_-]*$/i.test(word) && !MEANINGLESS.test(word));
    const icons = meaningful([el, ...[...el.querySelectorAll(":not(path, g)")].slice(0, 8)].flatMap(picturesOf));
    const own = classesIn([el]).map((word) => word.replace(/^(?:btn|button)-|[-_](?:btn|button|icon|link)$/, ""));
    // A long list of classes is styling.
    return icons.length || own.length > 3 ? icons : meaningful(own).filter((word) => word.length > 1);
  }

  function isBusy(el, tag, role, has) {
    if (has["aria-busy"] === "true") return true;
    if (tag === "progress") return el.position < 0;
    if (role === "progressbar" && tag !== "meter") {
      return !el.matches("[aria-valuenow], [aria-valuetext], [style*='%']") && !/\d/.test(el.textContent);
    }
    const classes = has.class;
    if (!classes || !SPINNER.test(classes)) return false;
    return (/^(spinner|loader)$/.test(classes) && !el.firstElementChild)
      || el.getAnimations({ subtree: true }).some((one) => one.effect.getTiming().iterations === Infinity);
  }

  // Marks an element that seems empty, and may show words that can't be read.
  function markUnread({ source, el, tag, style }, rect, node) {
    if (Math.min(rect.width, rect.height) < 10) return;
    if (tag === "canvas") {
      if (Math.min(rect.width, rect.height) < LARGEST_ICON) return;
      node.facts = { ...node.facts, looks_like: "canvas" };
      node.unread = true;
    } else if (/^(embed|object)$/.test(tag) ? Math.min(rect.width, rect.height) >= LARGEST_ICON : hasClosedRoot(source, el, tag, style)) {
      node.states.push("partial");
      node.unread = true;
    }
  }

  // A root that the markup declares closed leaves one trace: room that nothing else explains.
  function hasClosedRoot(source, el, tag, style) {
    if (el.firstElementChild || !(tag.includes("-") || HOSTS.test(tag)) || page.shadowOf(source)) return false;
    const hasText = (style.whiteSpace === "normal" ? /[^ \t\r\n]/ : /[^]/).test(el.textContent);
    if (hasText || !el.computedStyleMap || el.isContentEditable || /^(absolute|fixed)$/.test(style.position)) return false;
    const given = el.computedStyleMap();
    const sized = style.borderWidth !== "0px" || style.padding !== "0px"
      || ["height", "min-height", "aspect-ratio", "content", "contain-intrinsic-height"].some((name) => !/^(auto|none|normal|0px)$/.test(given.get(name)));
    let outer = page.parentOf(source);
    while (outer && getComputedStyle(outer).display === "contents") outer = page.parentOf(outer);
    if (sized || !outer || /flex|grid|box/.test(getComputedStyle(outer).display) || !/^(inline|block|inline-block)$/.test(style.display)) return false;
    return ["::before", "::after"].every((which) => /^(none|normal)$/.test(getComputedStyle(source, which).content));
  }

  // The elements to which a style sheet may add words, or null for any. On a large page, to read
  // the sheets is quicker than to ask about both ends of each element.
  function decorated() {
    if (document.getElementsByTagName("*").length < LARGE_PAGE) return null;
    const selectors = ["q"];
    function read(rules) {
      for (const rule of rules) {
        const content = rule.style?.content;
        if (content && !/^(none|normal|"[\s\ue000-\uf8ff]*")$/.test(content)) {
          if (!rule.selectorText || /&|:scope/.test(rule.selectorText)) throw new RangeError("It depends on the rule around it.");
          selectors.push(rule.selectorText.replace(/(^|[\s>+~])(?=::)/g, "$1*").replace(/::?(before|after)\b/g, ""));
        }
        const inner = rule.styleSheet?.cssRules || rule.cssRules;
        if (inner?.length) read(inner);
      }
    }
    try {
      for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) read(sheet.cssRules);
      return new Set(document.querySelectorAll(selectors.join()));
    } catch {
      return null; // As for a sheet of another origin.
    }
  }

  return { isLigature, ligaturesIn, iconNames, isOnlyIcon, isBusy, markUnread, decorated, saysWait: (text) => WAITING.test(text) };
}
