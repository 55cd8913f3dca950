// What the app remembers. There is no server: it all lives in the browser's storage.

const PRODUCTS = [
  { id: "lamp", name: "Desk lamp", cents: 4800 },
  { id: "notebook", name: "Linen notebook", cents: 1250 },
  { id: "fern", name: "Potted fern", cents: 2200 },
  { id: "mug", name: "Stoneware mug", cents: 1600 },
  { id: "pencils", name: "Pencil set", cents: 675 },
  { id: "calculator", name: "Pocket calculator", cents: 2900 },
];

const byId = (id) => document.getElementById(id);
const load = (key, otherwise) => JSON.parse(localStorage.getItem(key)) ?? otherwise;
const save = (key, value) => localStorage.setItem(key, JSON.stringify(value));
const dollars = (cents) => `$${(cents / 100).toFixed(2)}`;

const bug = new URLSearchParams(location.search).get("bug");
if (bug !== null) save("bug", bug === "on");

function cartLines() {
  return Object.entries(load("cart", {})).map(([id, quantity]) => ({
    ...PRODUCTS.find((product) => product.id === id),
    quantity,
  }));
}

function cartTotal() {
  // The planted bug: after ?bug=on the total forgets quantities.
  const buggy = load("bug", false);
  return cartLines().reduce((sum, line) => sum + line.cents * (buggy ? 1 : line.quantity), 0);
}

function saveCart(cart) {
  save("cart", cart);
  dispatchEvent(new Event("cartchange"));
}
