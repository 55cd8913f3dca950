// Reads what a page says without words: icons and spinners.
(page) => {
  const LIGATURE = /(?:^|\s)(?:material-(?:icons|symbols)|google-symbols)/;
  const ICON = /^(?:fa|bi|bx|la|mdi|pi|ri|ti|icon|glyphicon|lucide|feather)-(.+?)\d?(?:-(?:fill|line|outline|alt|can|o))?$/;
  const MEANINGLESS = /^(?:btn|button|icon|fa[bsrl]?|bi|solid|regular|light|brands|fw|xs|sm|lg|xl|primary|secondary)$/;
  const SPINNER = /(?:^|[\s_-])(?:spin|spinner|loader|loading|skeleton)(?:[\s_-]|$)/i;
  const WAITING = /^\s*(?:loading|saving|deleting|updating|processing|please wait)[\w ]{0,24}(?:…|\.\.\.)\s*$/i;
  const classesOf = (el) => page.safe(el).getAttribute("class") || "";
  const classesIn = (els) => els.flatMap((el) => classesOf(el).split(/\s+/));

  // An icon font draws the word "delete" as a bin.
  const isLigature = (el) => LIGATURE.test(classesOf(el)) && !el.firstElementChild;

  const ligaturesIn = (el) => [el, ...(el.firstElementChild ? el.querySelectorAll("[class*=-icons], [class*=-symbols]") : [])]
    .filter(isLigature).map((icon) => icon.textContent.trim().replaceAll("_", " "));

  // What its classes call a control that has no words: "trash" for `fa fa-trash`.
  function iconNames(el) {
    const icons = classesIn([el, ...el.querySelectorAll("i, span, svg")]).map((word) => ICON.exec(word)?.[1]);
    const own = classesIn([el]).map((word) => word.replace(/^(?:btn|button)-|-(?:btn|button|icon)$/, ""));
    const meaningful = (words) => words.filter((word) => word && /^[a-z][a-z_-]+$/i.test(word) && !MEANINGLESS.test(word));
    // A long list of classes is styling.
    return meaningful(icons.some(Boolean) || own.length > 3 ? icons : own);
  }

  function isBusy(el, role) {
    if (el.getAttribute("aria-busy") === "true") return true;
    if (el.localName === "progress") return el.position < 0;
    if (role === "progressbar" && el.localName !== "meter") {
      return !el.matches("[aria-valuenow], [aria-valuetext], [style*='%']") && !/\d/.test(el.textContent);
    }
    const classes = classesOf(el);
    if (!SPINNER.test(classes)) return false;
    return (/^(spinner|loader)$/.test(classes) && !el.firstElementChild)
      || el.getAnimations({ subtree: true }).some((one) => one.effect.getTiming().iterations === Infinity);
  }

  return { isLigature, ligaturesIn, iconNames, isBusy, saysWait: (text) => WAITING.test(text) };
}
