// Says what one element is: its role, its name and its states.
(page, widgets) => {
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
  const PRESSABLE = /^(link|button|tab|menuitem|option|treeitem)$/;
  const TOGGLE = /^(checkbox|radio|switch|menuitem(checkbox|radio))$/;
  const FIELD_TAG = /^(input|textarea|select)$/;
  // Without attributes, these have no name, value or state of their own.
  const SIMPLE = new Set("div span p td tr li ul ol tbody thead b i em strong small code pre dd dt dl".split(" "));
  const LOOKS = /(?:^|[-_])(row|card|tile|item|header|footer|sidebar|navbar|list)$/;
  const TITLE = /(?:^|\s|(?:page|screen|view|header|toolbar)[_-]*)title(?:\s|$)/i;
  const LOOKS_AS = { tile: "card", navbar: "navigation" };
  const CURRENT = /(?:^|\s|is-|--|Mui-|(?:tab|item|option)-)(?:active|selected|current)(?:\s|$)/;
  const CHECKED = /(?:^|\s|is-|--|Mui-|(?:checkbox|radio|switch)-)checked(?:\s|$)/;
  const DISABLED = /(?:^|\s|is-|--|(?:Mui|\bp|state|btn|button|item|option|tab)-)disabled(?:\s|$)/;
  const MESSAGE = /(?:^|[\s_-])(?:(?:message|error)list|errornote|(?:messages?|msg|alert|toast|snackbar|notice|notification|flash|feedback)(?:$|[\s_-]))|(?:^|\s)(?:error|warning|success)(?:$|\s)/i;
  const NO_ATTRIBUTES = Object.freeze(Object.create(null));
  const tidy = (text) => (text ? text.replace(/\s+/g, " ").trim() : "");
  const classesOf = (el) => el?.getAttribute("class") || "";
  const parentOf = (el) => page.safe(el.parentElement);
  const { signs } = page;
  // Of this look: the elements that have the focus, and what each list of classes suggests.
  let focused, looks;

  function begin() {
    focused = new Set(), looks = new Map();
    let el = top === window || document.hasFocus() ? document.activeElement : null;
    for (; el && (el !== document.body || el.isContentEditable); el = page.shadowOf(el)?.activeElement) focused.add(el);
  }

  function attributesOf(el) {
    if (!el.hasAttributes()) return NO_ATTRIBUTES;
    const has = Object.create(null);
    for (const name of el.getAttributeNames()) has[name] = name === "style" || name === "d" ? "" : el.getAttribute(name);
    return has;
  }

  function roleOf(el, tag, has, position, pointer, isLigature) {
    const given = has.role && tidy(has.role).split(" ")[0];
    if (given) {
      if (/^(none|presentation)$/.test(given) && !el.matches("input, button, a[href]")) return "generic";
      if (given === "listbox" && tag === "input") return "combobox";
      if (!/^(none|presentation|text|document)$/.test(given)) return given === "image" ? "img" : given;
    }
    if (tag === "input") return INPUTS[el.type] || (el.list || widgets.searchesDropdown(el) ? "combobox" : "textbox");
    if (tag === "select") return el.multiple || el.size > 1 ? "listbox" : "combobox";
    if (tag === "a" && "href" in has) return "link";
    if (/^h[1-6]$/.test(tag)) return "heading";
    const mayEdit = "contenteditable" in has || tag === "body";
    if (mayEdit && el.isContentEditable && (tag === "body" || !parentOf(el)?.isContentEditable)) return "textbox";
    if (tag === "th") {
      const besideData = el.scope !== "col" && !el.closest("thead")
        && [...el.parentElement.children].some((cell) => cell.localName === "td" && (cell.children.length || tidy(cell.textContent)));
      return el.scope === "row" || besideData ? "rowheader" : "columnheader";
    }
    if ((tag === "header" || tag === "footer") && !parentOf(el)?.closest("article, aside, main, nav, section, dialog, [role=dialog]")) {
      return tag === "header" ? "banner" : "contentinfo";
    }
    if (position === "fixed" && /modal|dialog/i.test(`${has.class} ${has.id}`) && tidy(el.textContent)) return "dialog";
    if (isLigature && !el.closest("a, button, [role=button]")) return "img";
    if (pointer && tag === "div" && has.class && widgets.isDropdown(el)) return "combobox";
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

  function nameOf({ source, el, tag }, role, has) {
    const join = (sources) => tidy([...sources].map((one) => (one ? wordsIn(one, one === source ? null : source) : "")).join(" "));
    const ids = has["aria-labelledby"];
    const labels = mayBeLabelled(el, tag, has) ? el.labels : null;
    const mayReplace = /^(combobox|textbox|searchbox|iframe)$/.test(role) && tag !== "select" && !labels?.length;
    const name = (mayReplace && join(widgets.labelsOfReplaced(source))) || (ids && join(labelsById(el, ids, role)))
      || tidy(has["aria-label"]) || (labels && join(labels)) || tidy(has.alt);
    if (name) return name;
    if (/^(fieldset|table|figure|svg|details)$/.test(tag)) {
      return join([el.querySelector(":scope > :is(legend, caption, figcaption, title, summary)")]);
    }
    if (tag === "input") return role === "button" && el.type !== "file" ? page.caption(el) : "";
    if (!NAMED_BY_CONTENT.test(role)) return role === "iframe" ? tidy(has.title) : "";
    const isPlain = !el.firstElementChild && tag !== "slot" && !page.shadowOf(source) && !signs.isLigature(el, has.class || "");
    return (isPlain && tidy(el.textContent)) || tidy(wordsIn(source));
  }

  // A dropdown lists itself among its labels, so that its value is spoken too.
  function labelsById(el, ids, role) {
    const labels = ids.split(/\s+/).map((id) => el.getRootNode().getElementById(id));
    return role === "combobox" ? labels.filter((label) => !el.contains(label)) : labels;
  }

  // To list an element's labels, the browser searches the whole document.
  const mayBeLabelled = (el, tag, has) => (tag === "button" || FIELD_TAG.test(tag) || /^(output|meter|progress)$/.test(tag))
    && ("id" in has || el.closest("label"));

  function isDisabled(el, has, classes) {
    if (el.matches(":disabled") || DISABLED.test(classes)) return true;
    if ("data-disabled" in has && has["data-disabled"] !== "false") return true;
    if (el.closest("[aria-disabled=true]")) return true;
    return "disabled" in has && has.disabled !== "false" && el.localName.includes("-");
  }

  function isChecked(el, tag, role, has) {
    if (tag === "input" && /^(checkbox|radio)$/.test(el.type)) return el.checked;
    const said = has["aria-checked"] ?? has["aria-pressed"];
    if (said !== undefined || !TOGGLE.test(role)) return said === "true";
    const box = el.querySelector("input:is([type=checkbox], [type=radio])");
    return box ? box.checked : /^(checked|on)$/.test(has["data-state"]) || CHECKED.test(has.class || "");
  }

  function addStates({ source, el, tag, style }, role, has, clickable, knob, states) {
    const own = role !== "generic", pressable = PRESSABLE.test(role) || (clickable && !own);
    const parent = pressable && el.parentElement;
    const classes = pressable ? `${has.class || ""} ${parent?.localName === "li" ? classesOf(parent) : ""}` : "";
    if (clickable) states.push("clickable");
    if (focused.has(source)) states.push("focused");
    if (has.class && !pressable && !FIELD_TAG.test(tag) && MESSAGE.test(has.class)) states.push("message");
    if (!own && !clickable) return;
    if (isDisabled(el, has, classes)) states.push("disabled");
    const selected = has["aria-selected"];
    if (selected ? selected === "true" : (has["aria-current"] || "false") !== "false" || CURRENT.test(classes)) states.push("selected");
    // Some dropdowns call the option under the pointer selected.
    if (role === "option" && selected === "true" && /highlighted/.test(classes) && !CURRENT.test(classes)) states.push("mixed");
    const open = tag === "summary" ? String(el.parentElement.open) : has["aria-expanded"];
    if (open) states.push(open === "true" ? "expanded" : "collapsed");
    if (!own) return;
    const typable = FIELD_TAG.test(tag) || role === "textbox";
    if (knob ? knob === "checked" : isChecked(el, tag, role, has)) states.push("checked");
    if ((typable && el.indeterminate) || has["aria-checked"] === "mixed" || knob === "mixed") states.push("mixed");
    if (typable && (el.type === "password" || (style.webkitTextSecurity || "none") !== "none")) states.push("masked");
    if ((typable && el.readOnly) || has["aria-readonly"] === "true") states.push("readonly");
    if ((typable && el.required) || has["aria-required"] === "true") states.push("required");
    if (role.endsWith("dialog") && (has["aria-modal"] === "true" || el.matches(":modal"))) states.push("modal");
    if (tag === "select" && role === "combobox") states.push("native");
    if (holdsMore(el, has)) states.push("partial");
  }

  function holdsMore(el, has) {
    const rows = has["aria-rowcount"], size = has["aria-setsize"];
    if (rows) return rows === "-1" || rows > el.querySelectorAll("tr, [role=row]").length;
    return Boolean(size) && (size === "-1" || size > el.parentElement.parentElement?.querySelectorAll("[aria-setsize]").length);
  }

  function valueOf(el, tag, role, has) {
    if (tag === "select") return [...el.selectedOptions].map((option) => option.label).join(", ");
    if (tag === "input" && el.type === "file") return [...el.files].map((file) => file.name).join(", ");
    if (tag === "input" || tag === "textarea") {
      if (/^(checkbox|radio|button|switch)$/.test(role)) return null;
      return el.value || widgets.chosenBeside(el, role === "combobox" || "aria-autocomplete" in has);
    }
    if (/^(textbox|searchbox|combobox)$/.test(role)) return widgets.valueIn(el, role);
    if (role === "group") return widgets.valueOfParts(el);
    if (/^(slider|spinbutton|progressbar)$/.test(role)) return has["aria-valuetext"] ?? has["aria-valuenow"] ?? String(el.value ?? "");
    return null;
  }

  function looksOf(el, tag, has) {
    if (tag === "tr") return { thead: "header", tfoot: "footer" }[el.parentElement?.localName] || (widgets.isTitleRow(el) ? "header" : "");
    const words = `${tag} ${has.class || ""} ${has.id || ""}`;
    if (!looks.has(words)) {
      const found = words.toLowerCase().split(/\s+/).map((word) => LOOKS.exec(word)).find(Boolean);
      looks.set(words, found ? LOOKS_AS[found[1]] || found[1] : "");
    }
    return looks.get(words);
  }

  page.skinOf = widgets.skinOf;
  page.caption = (input) => input.value || { submit: "Submit", reset: "Reset" }[input.type] || "";

  page.options = (select, node) => [...select.options].filter((option) => !option.hidden).map((option) => ({
    role: "option", name: tidy(option.label), id: page.idOf(option), facts: { input_type: "option" },
    states: [option.selected && "selected", (select.disabled || option.matches(":disabled")) && "disabled"].filter(Boolean),
    children: node.role === "listbox" ? [{ role: "text", text: option.label, id: 0, states: [] }] : [],
  }));

  function showsPlaceholder(el) {
    const style = getComputedStyle(el, "::placeholder");
    return page.alphaOf(style.color) > 0 && Number(style.opacity) >= 0.05 && style.visibility === "visible";
  }

  const note = (node, fact, value) => value && ((node.facts ??= {})[fact] = value);

  // `known` is what look.js keeps of the element. `pointer` is whether the cursor turns into a hand on it.
  function element(known, position, pointer) {
    const { source, el, tag } = known, has = attributesOf(el);
    const isLigature = "class" in has && signs.isLigature(el, has.class);
    const marked = roleOf(el, tag, has, position, pointer, isLigature);
    const maySwitch = (marked === "button" || (marked === "generic" && pointer)) && !has["aria-pressed"];
    const knob = maySwitch && widgets.knobOf(known), role = knob ? "switch" : marked;
    const node = {
      role, name: "", states: [], hints: [], children: [], facts: null, rect: null, id: 0,
      isLigature, inert: "inert" in has, unread: false, sticks: false, rowNumber: role === "row" && has["aria-rowindex"],
    };
    const clickable = (pointer || tag === "a" || Boolean(el.onclick)) && tag !== "body" && !(tag === "label" && el.control);
    if (tag === "tr" || has !== NO_ATTRIBUTES || !SIMPLE.has(tag)) {
      note(node, "looks_like", looksOf(el, tag, has) || (widgets.isCard(known, has) && "card")
        || (role === "generic" && TITLE.test(has.class || "") && parseFloat(known.style.fontSize) >= 18 && "title"));
    }
    if (tag === "td" && !node.facts?.looks_like) note(node, "looks_like", signs.isOnlyIcon(el) && "picture");
    if (has === NO_ATTRIBUTES && !clickable && SIMPLE.has(tag)) return node;
    addStates(known, role, has, clickable, knob, node.states);
    const isField = FIELD_TAG.test(tag), title = tidy(has.title);
    const placeholder = tidy(has.placeholder || has["aria-placeholder"]);
    const placeholderShows = placeholder && (!isField || showsPlaceholder(source));
    node.name = nameOf(known, role, has) || (role === "img" || clickable ? title : "");
    if (isField && mayBeLabelled(el, tag, has) && (el.labels.length > 1 || "aria-label" in has || "aria-labelledby" in has) && el.labels.length) {
      note(node, "labels", [...el.labels].map((label) => tidy(wordsIn(label, source))));
    }
    note(node, "placeholder", placeholderShows && placeholder);
    note(node, "test_id", has["data-testid"] || has["data-test-id"] || has["data-test"] || has["data-cy"] || has["data-qa"]);
    note(node, "input_type", has["aria-pressed"] ? "toggle" : (tag === "input" || (tag === "button" && el.form)) && el.type);
    note(node, "level", role === "heading" && (Number(has["aria-level"] || tag[1]) || 2));
    const pressed = !isField && (clickable || NAMED_BY_CONTENT.test(role));
    const ligatures = pressed || role === "img" ? signs.ligaturesIn(el, isLigature) : [];
    const words = pressed && !ligatures.length && (node.name && el.firstElementChild ? el.innerText ?? "" : el.textContent);
    // An icon may wear a count.
    const isIcon = words !== false && (!/[\p{L}\p{N}]/u.test(words) || (el.firstElementChild && /^\s*\d\d?\+?\s*$/.test(words)));
    const icons = isIcon ? signs.iconNames(el) : [];
    // The dropdown that sorts a list seldom has a label.
    const sorts = tag === "select" && !node.name && /(?:^|[\s_-])sort/i.test(has.class || "") && "sort";
    node.hints = [title, ...ligatures, isField && has.name, has.id, !placeholderShows && placeholder, ...icons, sorts].filter(Boolean);
    if (signs.isBusy(el, tag, role, has)) node.states.push("busy");
    if (tag === "img" && el.complete && el.currentSrc && !el.naturalWidth) node.states.push("broken");
    const value = role === "generic" ? null : valueOf(el, tag, role, has);
    if (value && tag === "input") note(node, "shown", widgets.asShown(el));
    if (value !== null) (node.facts ??= {}).value = value;
    return node;
  }

  return { begin, element };
}
