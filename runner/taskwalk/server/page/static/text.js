// Looks the page's texts up in its catalog. Each is whole, with {names} for its values.

const catalog = JSON.parse(document.getElementById("catalog").textContent);

export const language = document.documentElement.lang;

const fill = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

export const tr = (text, values = {}) => fill(catalog[text]?.[0] ?? text, values);

export const trn = (one, several, count, values = {}) =>
  fill(catalog[one]?.[0] ?? (count === 1 ? one : several), { count, ...values });
