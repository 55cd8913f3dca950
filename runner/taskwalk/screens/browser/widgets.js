// Reads the names and values of controls that a script has built out of other elements.
(page) => {
  const CHIP = /chip|tag\b|token|badge|pill|(single|multi)[-_]?value|select(ion|ed)[-_]+(item|choice|option|value)/i;
  const NO_VALUE = "label, legend, input, textarea, svg, [role=listbox], [role=menu], [aria-live], [class*=placeholder i],"
    + " [id*=placeholder i], [class*=remove i], [class*=clear i], [class*=adornment i], [class*=prefix i], [class*=suffix i],"
    + " [data-slate-placeholder], .default.text, [class*=material-icons], [class*=material-symbols]";
  const DATES = { date: { year: "numeric", month: "2-digit", day: "2-digit" }, time: { hour: "2-digit", minute: "2-digit" } };
  const LARGEST_SKIN = 48;
  const tidy = (text) => text.replace(/[\s\ufeff\u200b]+/g, " ").trim();
  const isSeen = (el) => {
    const { width, height } = page.safe(el).getBoundingClientRect();
    return width > 1 && height > 1 && page.safe(el).checkVisibility({ opacityProperty: true, visibilityProperty: true });
  };

  // A dropdown's open list may be inside its frame in the markup, though not on the screen.
  function liesIn(el, frame) {
    const inner = el.getBoundingClientRect(), outer = frame.getBoundingClientRect();
    return !inner.height || (inner.top < outer.bottom - 4 && inner.bottom > outer.top + 4);
  }

  function* holdersOf(el, most) {
    while (most-- && (el = page.parentOf(el)) && !/^(form|body|td|fieldset)$/.test(page.safe(el).localName)) yield el;
  }

  // An editor or a dropdown that stands in for a hidden field has that field's label.
  function labelsOfReplaced(el) {
    // The browser ignores a label that points to what is no field of its own.
    const pointing = el.id && !el.labels && el.getRootNode().querySelector(`label[for="${CSS.escape(el.id)}"]`);
    if (pointing) return [pointing];
    for (const holder of [el, ...holdersOf(el, 6)]) {
      const before = holder.previousElementSibling;
      if (/^(select|textarea)$/.test(before?.localName) && !isSeen(before)) return before.labels;
      if (before && page.safe(before).querySelector("label")) break;
    }
    return [];
  }

  // Each piece of text that a person would read as a part of the value.
  function piecesIn(el, frame) {
    if (frame && !liesIn(el, frame)) return [];
    if (el.matches(NO_VALUE) || (!isSeen(el) && getComputedStyle(el).display !== "contents")) return [];
    const own = tidy([...el.childNodes].map((child) => (child.nodeType === Node.TEXT_NODE ? child.data : "")).join(""));
    if (!/[\p{L}\p{N}]/u.test(own)) return [...el.children].flatMap((child) => piecesIn(child, frame));
    const apart = [...el.children].filter((child) => child.matches(NO_VALUE) || child.localName === "button");
    return [tidy(apart.reduce((text, child) => text.replace(child.innerText || "", ""), el.innerText ?? own))];
  }

  function isFramed(el) {
    const style = getComputedStyle(el);
    if (parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none" || el.querySelector(":scope > fieldset")) return true;
    // All that a frame holds inherits its cursor.
    return el.localName !== "input" && style.cursor === "text" && getComputedStyle(page.parentOf(el)).cursor !== "text";
  }

  // One element may show the prompt and then the choice, which alone has the colour of typed text.
  function piecesOfChip(chip, input) {
    const isChosen = chip.matches("[class*=placeholder i]") && getComputedStyle(chip).color === getComputedStyle(input).color;
    return isChosen && isSeen(chip) ? [tidy(chip.innerText)] : piecesIn(chip);
  }

  // An autocomplete shows what was chosen beside its empty input, within the same frame.
  function chosenBeside(input, isCombobox) {
    if (isFramed(input)) return "";
    for (const holder of holdersOf(input, 4)) {
      if ([...holder.querySelectorAll("input, select, textarea")].some((other) => other !== input && isSeen(other))) break;
      const isChip = (el) => CHIP.test(el.getAttribute("class") || "")
        || (el.matches("[role=option][aria-selected=true]") && isFramed(holder) && liesIn(el, holder));
      const chips = [...holder.querySelectorAll("[class], [role=option]")].filter((el) => isChip(el) && !el.contains(input));
      const outermost = chips.filter((chip) => !chips.some((other) => other !== chip && other.contains(chip)));
      if (outermost.length) return isCombobox || isFramed(holder) ? outermost.flatMap((chip) => piecesOfChip(chip, input)).join(", ") : "";
      if (isFramed(holder)) {
        const isTight = holder.offsetHeight <= 3 * input.offsetHeight && !holder.querySelector("label");
        return isCombobox && isTight ? piecesIn(holder, holder).join(", ") : "";
      }
    }
    return "";
  }

  // What is drawn in the place of an input that can't be seen: a dropdown's frame, a slider's
  // thumb, a switch's track.
  function skinOf(input) {
    if (input.localName !== "input" || !input.checkVisibility({ visibilityProperty: true })) return null;
    const isSmall = (el) => el && isSeen(el) && el.offsetHeight <= LARGEST_SKIN && el.offsetWidth <= 2 * LARGEST_SKIN;
    if (input.type === "range") return [...holdersOf(input, 2)].find((el) => isSmall(el) && getComputedStyle(el).position === "absolute");
    if (/^(checkbox|radio)$/.test(input.type)) {
      const next = input.nextElementSibling, isLabelled = page.visibleLabel(input) && input.role !== "switch";
      const track = !isLabelled && next && !input.closest("label") && [next, next.nextElementSibling].find((el) => isSmall(el)
        && !el.matches("label, a, button, input, [role]") && getComputedStyle(el).cursor === "pointer" && page.alphaOf(getComputedStyle(el).backgroundColor) > 0);
      return track && track.parentElement.querySelectorAll("input").length === 1 && track.parentElement.offsetHeight <= LARGEST_SKIN ? track : null;
    }
    for (const holder of input.role === "combobox" && !isFramed(input) ? holdersOf(input, 4) : []) {
      if (holder.querySelector("label") || holder.querySelectorAll("input:not([type=hidden])").length > 1) break;
      const isPressed = getComputedStyle(holder).cursor === "pointer" && getComputedStyle(page.parentOf(holder)).cursor !== "pointer";
      if (isFramed(holder) || isPressed) return isSeen(holder) ? holder : null;
    }
    return null;
  }

  // A frame that keeps its choice in a hidden field.
  function keepsChoice(frame) {
    if (!frame || !/dropdown|select|combo/i.test(frame.getAttribute("class") || "")) return false;
    const kept = frame.querySelector(":scope > :is(select, input[type=hidden])");
    return Boolean(kept) && !isSeen(kept) && isFramed(frame);
  }

  // Where such a frame has an input to search with, that is the dropdown.
  const searchesDropdown = (input) => keepsChoice(page.safe(input.parentElement)) && !isFramed(input);
  const isDropdown = (el) => keepsChoice(el) && !el.querySelector("input:not([type=hidden]), button, [role]");

  // A round knob in a track is a switch, whatever its markup says. Gives the state that its side shows.
  function knobOf({ el, style }) {
    const knob = el.childElementCount === 1 && el.firstElementChild;
    if (!knob || tidy(el.textContent)) return "";
    const track = el.getBoundingClientRect(), ratio = track.width / track.height;
    const isRound = (drawn, height) => parseFloat(drawn.borderTopLeftRadius) >= height / 2 - 1 && page.alphaOf(drawn.backgroundColor) > 0;
    if (!(track.height >= 12 && track.height <= LARGEST_SKIN && ratio >= 1.5 && ratio <= 2.8 && isRound(style, track.height))) return "";
    const { x, width, height } = knob.getBoundingClientRect();
    if (Math.abs(width - height) > 2 || height < 0.55 * track.height || !isRound(getComputedStyle(knob), height) || !isSeen(knob)) return "";
    if (el.closest("[role=switch], [role=checkbox]") || el.parentElement?.querySelector(":scope > input, :scope > * > input[type=checkbox]")) return "";
    const way = (x - track.x) / (track.width - width), along = style.direction === "rtl" ? 1 - way : way;
    return along > 0.65 ? "checked" : along < 0.35 ? "off" : "mixed";
  }

  // What a dropdown or an editor shows, without its prompt and its buttons.
  function valueIn(el, role) {
    const input = el.querySelector("input");
    if (input?.value && (isSeen(input) || !tidy(el.innerText))) return input.value;
    if (role === "combobox" && !el.isContentEditable) return el.matches("[data-placeholder]") ? "" : piecesIn(el, keepsChoice(el) && el).join(", ");
    const prompt = el.querySelector("[data-slate-placeholder], .cm-placeholder")?.innerText || "";
    return el.innerText.replace(prompt, "").replace(/[\ufeff\u200b]/g, "").trim();
  }

  // A date of which each part is a spin button of its own.
  function valueOfParts(group) {
    const parts = [...group.querySelectorAll("[role=spinbutton]:not(input)")];
    if (parts.length < 2 || group.querySelector("[role=group]")) return null;
    const span = document.createRange();
    span.setStartBefore(parts[0]);
    span.setEndAfter(parts.at(-1));
    return /\d/.test(span) ? tidy(String(span)) : "";
  }

  // The browser writes a date as its language does, whatever the field's value says.
  function asShown({ type, value }) {
    const format = type === "datetime-local" ? { ...DATES.date, ...DATES.time } : DATES[type];
    if (!format || !value) return "";
    const moment = new Date({ date: `${value}T00:00Z`, time: `2000-01-01T${value}Z` }[type] || `${value}Z`);
    return Number.isNaN(moment.getTime()) ? "" : moment.toLocaleString(navigator.language, { ...format, timeZone: "UTC" });
  }

  // One of a pile of boxes that are drawn alike, or that can be dragged.
  function isCard({ el, tag, style }, has) {
    if (tag !== "div" || !el.firstChild) return false;
    if (has.draggable === "true" || "data-rbd-draggable-id" in has || "data-rfd-draggable-id" in has) return true;
    const twin = has.class && [el.nextElementSibling, el.previousElementSibling].find((one) => one && page.safe(one).className === has.class);
    if (!twin || twin.offsetLeft !== el.offsetLeft) return false;
    return style.boxShadow !== "none" || (parseFloat(style.borderTopWidth) > 0 && parseFloat(style.borderLeftWidth) > 0)
      || (parseFloat(style.borderTopLeftRadius) > 0 && page.alphaOf(style.backgroundColor) > 0);
  }

  function isBold(cell) {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) if (tidy(texts.currentNode.data) && getComputedStyle(texts.currentNode.parentElement).fontWeight < 600) return false;
    return true;
  }

  // A table's first row, whose plain cells are titles only by being bold.
  function isTitleRow(row) {
    const next = !row.previousElementSibling && row.nextElementSibling;
    if (!next || row.cells.length < 2 || next.cells?.length !== row.cells.length || row.querySelector("th, table, input, select")) return false;
    const worded = [...row.cells].filter((cell) => tidy(cell.textContent));
    const isTitle = (cell) => !/\d|:\s*$/.test(cell.textContent) && isBold(cell);
    return worded.length > 1 && row.rowIndex === 0 && worded.every(isTitle) && !isBold(next.cells[0]);
  }

  return { isTitleRow, skinOf, searchesDropdown, isDropdown, knobOf, labelsOfReplaced, chosenBeside, valueIn, valueOfParts, asShown, isCard };
}
