// Runs before a document's own scripts, to keep what can't be asked for afterwards.
(() => {
  const roots = new WeakMap(), complaints = new WeakMap();
  Object.defineProperty(window, Symbol.for("taskwalk.early"), { value: { roots, complaints } });
  const wrap = (type, name, apply) => {
    type.prototype[name] = new Proxy(type.prototype[name], { apply });
  };

  // The browser shows its message at the invalid field that it gives the focus to.
  let onlyAsking = 0;
  function hearComplaints(scope) {
    scope.addEventListener("invalid", (event) => {
      const field = event.target;
      if (onlyAsking) return;
      complaints.set(field, event);
      setTimeout(() => field.getRootNode().activeElement === field || complaints.delete(field));
    }, true);
    scope.addEventListener("focusout", (event) => complaints.delete(event.target), true);
  }
  hearComplaints(window);

  // This fires the same event, and shows nothing.
  for (const type of [HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
    wrap(type, "checkValidity", (check, el) => {
      onlyAsking++;
      try {
        return check.call(el);
      } finally {
        onlyAsking--;
      }
    });
  }

  wrap(Element, "attachShadow", (attach, host, given) => {
    const root = attach.apply(host, given);
    roots.set(host, root);
    hearComplaints(root);
    return root;
  });
})();
