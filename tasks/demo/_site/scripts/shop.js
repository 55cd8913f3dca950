// The product cards, in the chosen order.

const ORDERS = {
  featured: () => 0,
  cheapest: (a, b) => a.cents - b.cents,
  dearest: (a, b) => b.cents - a.cents,
  name: (a, b) => a.name.localeCompare(b.name),
};

function addToCart(product) {
  const cart = load("cart", {});
  saveCart({ ...cart, [product.id]: (cart[product.id] ?? 0) + 1 });
  toast(`${product.name} is in your cart`);
}

function draw() {
  const cards = [...PRODUCTS].sort(ORDERS[byId("sort").value]).map((product) => {
    const card = byId("product").content.cloneNode(true);
    card.querySelector("img").src = `pictures/${product.id}.svg`;
    card.querySelector("h2").textContent = product.name;
    card.querySelector("p").textContent = dollars(product.cents);
    card.querySelector("button").onclick = () => addToCart(product);
    return card;
  });
  byId("products").replaceChildren(...cards);
}

byId("sort").onchange = draw;
draw();
