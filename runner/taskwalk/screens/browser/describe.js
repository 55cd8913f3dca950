// Says what one element is: its role, its name and its states.
(page) => {
  const ROLES = {
    article: "article", aside: "complementary", button: "button", dd: "definition", details: "group",
    dialog: "dialog", dt: "term", fieldset: "group", figure: "figure", form: "form", frame: "iframe",
    iframe: "iframe", img: "img", li: "listitem", main: "main", menu: "list", meter: "progressbar",
    nav: "navigation", ol: "list", output: "status", progress: "progressbar", search: "search",
    section: "region", summary: "button", svg: "img", table: "table", td: "cell",
    textarea: "textbox", tr: "row", ul: "list",
  };
  const INPUTS = {
    button: "button", checkbox: "checkbox", file: "button", image: "button", number: "spinbutton",
    radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
  };
  const NAMED_BY_CONTENT = /^(button|link|tab|menuitem\w*|option|checkbox|radio|switch)$/;
  const LOOKS = /(?:^|[-_])(row|card|tile|item|header|footer|sidebar|navbar|list)$/;
  const LOOKS_AS = { tile: "card", navbar: "navigation" };
  const CURRENT = /(?:^|\s|is-|--|Mui-)(?:active|selected|current)(?:\s|$)/;
  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
  const classesOf = (el) => el?.getAttribute("class") || "";
  const parentOf = (el) => page.safe(el.parentElement);
  const { signs } = page;

  function roleOf(el, style) {
    const tag = el.localName, given = tidy(el.getAttribute("role")).split(" ")[0];
    if (/^(none|presentation)$/.test(given) && !el.matches("input, button, a[href]")) return "generic";
    if (given && !/^(none|presentation|text|document)$/.test(given)) return given === "image" ? "img" : given;
    if (tag === "input") return INPUTS[el.type] || (el.list ? "combobox" : "textbox");
    if (tag === "select") return el.multiple || el.size > 1 ? "listbox" : "combobox";
    if (tag === "a" && el.hasAttribute("href")) return "link";
    if (/^h[1-6]$/.test(tag)) return "heading";
    if (el.isContentEditable && !parentOf(el)?.isContentEditable) return "textbox";
    if (tag === "th") {
      const besideData = el.scope !== "col" && !el.closest("thead")
        && [...el.parentElement.children].some((cell) => cell.localName === "td" && (cell.children.length || tidy(cell.textContent)));
      return el.scope === "row" || besideData ? "rowheader" : "columnheader";
    }
    if (/^(header|footer)$/.test(tag) && !parentOf(el)?.closest("article, aside, main, nav, section, dialog, [role=dialog]")) {
      return tag === "header" ? "banner" : "contentinfo";
    }
    if (style.position === "fixed" && /modal|dialog/i.test(classesOf(el) + el.id) && tidy(el.textContent)) return "dialog";
    if (signs.isLigature(el) && !el.closest("a, button, [role=button]")) return "img";
    return ROLES[tag] || "generic";
  }

  // The words in an element as a screen reader gets them, with those of its icons.
  function wordsIn(source, except, top = true) {
    const el = page.safe(source);
    if (el.nodeType === Node.TEXT_NODE) return el.data;
    if (el.nodeType !== Node.ELEMENT_NODE || source === except) return "";
    if (/^(script|style|select|textarea)$/.test(el.localName)) return "";
    if (signs.isLigature(el)) return ` ${el.getAttribute("aria-label") || ""} `;
    const style = getComputedStyle(source);
    if (!top && el.localName !== "title") {
      if (style.display === "none" || style.visibility !== "visible" || el.ariaHidden === "true") return "";
    }
    const inner = el.localName === "slot" ? el.assignedNodes({ flatten: true }) : (page.shadowOf(source) || el).childNodes;
    const words = el.getAttribute("aria-label") || el.getAttribute("alt")
      || [...inner].map((child) => wordsIn(child, except, false)).join("") || el.getAttribute("title") || "";
    return style.display === "inline" && el.localName !== "img" ? words : ` ${words} `;
  }

  function nameOf(source, role) {
    const el = page.safe(source);
    const join = (sources) => tidy([...sources].map((one) => (one ? wordsIn(one, one === source ? null : source) : "")).join(" "));
    const ids = el.getAttribute("aria-labelledby");
    const name = (ids && join(ids.split(/\s+/).map((id) => el.getRootNode().getElementById(id))))
      || tidy(el.getAttribute("aria-label")) || (el.labels && join(el.labels)) || tidy(el.getAttribute("alt"));
    if (name) return name;
    if (/^(fieldset|table|figure|svg|details)$/.test(el.localName)) {
      return join([el.querySelector(":scope > :is(legend, caption, figcaption, title, summary)")]);
    }
    if (el.localName === "input") return role === "button" && el.type !== "file" ? page.caption(el) : "";
    return NAMED_BY_CONTENT.test(role) ? tidy(wordsIn(source)) : role === "iframe" ? tidy(el.title) : "";
  }

  function statesOf(el, role, style, parentStyle) {
    const aria = (name) => el.getAttribute("aria-" + name);
    const own = role !== "generic", pressable = /^(link|button|tab|menuitem|option)$/.test(role);
    const wrapper = pressable && el.parentElement?.localName === "li" ? classesOf(el.parentElement) : "";
    const classes = pressable ? `${classesOf(el)} ${wrapper}` : "";
    const pointer = style.cursor === "pointer" && parentStyle.cursor !== "pointer";
    const clickable = !el.control && (pointer || Boolean(el.onclick) || el.localName === "a");
    const states = {
      clickable: clickable && el !== document.body,
      focused: el === el.getRootNode().activeElement && el !== document.body && (top === window || document.hasFocus()),
      disabled: (own || clickable) && (el.matches(":disabled") || Boolean(el.closest("[aria-disabled=true]")) || /(^|\s)disabled(\s|$)/.test(classes)),
    };
    if (own) {
      const typed = el.localName === "input" && /^(checkbox|radio)$/.test(el.type);
      Object.assign(states, {
        checked: typed ? el.checked : (aria("checked") ?? aria("pressed")) === "true",
        mixed: el.indeterminate || aria("checked") === "mixed",
        selected: aria("selected") ? aria("selected") === "true" : (aria("current") || "false") !== "false" || CURRENT.test(classes),
        expanded: aria("expanded") === "true" || (el.localName === "summary" && el.parentElement.open),
        masked: el.type === "password" || (style.webkitTextSecurity || "none") !== "none",
        readonly: el.readOnly || aria("readonly") === "true",
        required: el.required || aria("required") === "true",
        modal: /dialog/.test(role) && (aria("modal") === "true" || el.matches(":modal")),
        native: el.localName === "select" && role === "combobox",
        partial: holdsMore(el, aria),
      });
    }
    return Object.keys(states).filter((state) => states[state]);
  }

  function holdsMore(el, aria) {
    const rows = aria("rowcount"), size = aria("setsize");
    if (rows) return rows === "-1" || rows > el.querySelectorAll("tr, [role=row]").length;
    return Boolean(size) && (size === "-1" || size > el.parentElement.parentElement?.querySelectorAll("[aria-setsize]").length);
  }

  function valueOf(el, role) {
    if (el.localName === "select") return [...el.selectedOptions].map((option) => option.label).join(", ");
    if (el.type === "file") return [...el.files].map((file) => file.name).join(", ");
    if (/^(input|textarea)$/.test(el.localName)) return /^(checkbox|radio|button|switch)$/.test(role) ? null : el.value;
    if (/^(textbox|searchbox|combobox)$/.test(role)) return el.querySelector("input")?.value || el.innerText.trim();
    if (/^(slider|spinbutton|progressbar)$/.test(role)) {
      return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? String(el.value ?? "");
    }
    return null;
  }

  function looksOf(el) {
    if (el.localName === "tr") return { thead: "header", tfoot: "footer" }[el.parentElement?.localName] || "";
    for (const word of [el.localName, ...el.classList, el.id]) {
      const found = typeof word === "string" && LOOKS.exec(word.toLowerCase());
      if (found) return LOOKS_AS[found[1]] || found[1];
    }
    return "";
  }

  page.caption = (input) => input.value || { submit: "Submit", reset: "Reset" }[input.type] || "";

  page.options = (select, node) => [...select.options].filter((option) => !option.hidden).map((option) => ({
    role: "option", name: tidy(option.label), id: page.idOf(option), input_type: "option",
    states: [option.selected && "selected", (select.disabled || option.matches(":disabled")) && "disabled"].filter(Boolean),
    children: node.role === "listbox" ? [{ role: "text", text: option.label }] : [],
  }));

  function showsPlaceholder(el) {
    const style = getComputedStyle(el, "::placeholder");
    return page.alphaOf(style.color) > 0 && Number(style.opacity) >= 0.05 && style.visibility === "visible";
  }

  return (source, style, parentStyle) => {
    const el = page.safe(source);
    const role = roleOf(el, style), get = (name) => el.getAttribute(name);
    const node = { role, states: statesOf(el, role, style, parentStyle), hints: [] };
    if (role === "generic" && !el.hasAttributes()) return node;
    const isField = /^(input|textarea|select)$/.test(el.localName);
    const title = tidy(get("title"));
    const placeholder = tidy(get("placeholder") || get("aria-placeholder"));
    const facts = {
      name: nameOf(source, role) || (role === "img" || node.states.includes("clickable") ? title : ""),
      placeholder: placeholder && (!isField || showsPlaceholder(source)) ? placeholder : "",
      test_id: get("data-testid") || get("data-test-id") || get("data-test") || get("data-cy") || get("data-qa"),
      input_type: get("aria-pressed") ? "toggle" : el.localName === "input" || (el.localName === "button" && el.form) ? el.type : "",
      level: role === "heading" ? Number(get("aria-level") || el.localName[1]) || 2 : 0,
      looks_like: looksOf(el),
    };
    for (const fact of Object.keys(facts)) if (facts[fact]) node[fact] = facts[fact];
    const pressed = !isField && (NAMED_BY_CONTENT.test(role) || node.states.includes("clickable"));
    const ligatures = pressed || role === "img" ? signs.ligaturesIn(el) : [];
    const icons = pressed && !ligatures.length && !(node.name && role !== "generic") && !el.textContent.trim() ? signs.iconNames(el) : [];
    node.hints = [title, ...ligatures, isField && get("name"), get("id"), !facts.placeholder && placeholder, ...icons].filter(Boolean);
    if (signs.isBusy(el, role)) node.states.push("busy");
    const value = valueOf(el, role);
    if (value !== null) node.value = value;
    return node;
  };
}
