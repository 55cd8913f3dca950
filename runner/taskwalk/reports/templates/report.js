// Search, filters and copying. Every page is whole without this, as it is where Jenkins blocks it.
"use strict";

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = button.nextElementSibling;
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = button.dataset.copied;
    } catch {
      // A page that is served without https has no clipboard.
      getSelection().selectAllChildren(text);
      button.textContent = document.execCommand("copy") ? button.dataset.copied : button.dataset.selected;
    }
  });
}

const filters = document.querySelector(".filters");
if (filters) {
  const [search, show, tag, found] = ["search", "show", "tag", "found"].map((id) => document.getElementById(id));
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  let folders;

  const read = () =>
    [...document.querySelectorAll(".folder")].map((folder) => {
      const path = folder.querySelector("h3").firstChild.textContent.trim();
      const batches = [...folder.querySelectorAll(".batch")].map((batch) => ({
        batch,
        rows: [...batch.querySelectorAll("tbody tr")].map((row) => ({
          row,
          text: fold(`${row.textContent} ${path}/${row.querySelector(".source").textContent}`),
          is: row.dataset.is.split(" "),
          tags: row.dataset.tags.split(" "),
        })),
      }));
      return { folder, batches };
    });

  const apply = () => {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    const fits = ({ text, is, tags }) =>
      (!show.value || is.includes(show.value)) &&
      (!tag.value || tags.includes(tag.value)) &&
      words.every((word) => text.includes(word));
    let shown = 0;
    let all = 0;
    for (const { folder, batches } of (folders ??= read())) {
      for (const { batch, rows } of batches) {
        for (const one of rows) one.row.hidden = !fits(one);
        const left = rows.filter((one) => !one.row.hidden).length;
        batch.hidden = !left;
        shown += left;
        all += rows.length;
      }
      folder.hidden = batches.every(({ batch }) => batch.hidden);
    }
    const filtered = words.length || show.value || tag.value;
    const counts = { shown, all };
    const written = (_, name) => counts[name].toLocaleString(document.documentElement.lang);
    found.textContent = filtered ? found.dataset.says.replace(/\{(\w+)\}/g, written) : "";
  };

  filters.hidden = false;
  filters.addEventListener("input", apply);
  // Going back to the page restores the controls, and not what they did.
  addEventListener("pageshow", () => setTimeout(() => (search.value || show.value || tag.value) && apply()));
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[data-show], a[data-tag]");
    if (!link) return;
    [search.value, show.value, tag.value] = ["", link.dataset.show ?? "", link.dataset.tag ?? ""];
    apply();
  });
}
