// The cart's table and its total.

function remove(id) {
  const cart = load("cart", {});
  delete cart[id];
  saveCart(cart);
}

function draw() {
  const rows = cartLines().map((line) => {
    const row = byId("line").content.cloneNode(true);
    const [, price, quantity, amount] = row.querySelectorAll("td");
    row.querySelector("img").src = `pictures/${line.id}.svg`;
    row.querySelector("strong").textContent = line.name;
    price.textContent = dollars(line.cents);
    quantity.textContent = line.quantity;
    amount.textContent = dollars(line.cents * line.quantity);
    row.querySelector("button").onclick = () => remove(line.id);
    return row;
  });
  byId("lines").replaceChildren(...rows);
  byId("total").value = dollars(cartTotal());
  byId("filled").hidden = rows.length === 0;
  byId("nothing").hidden = rows.length > 0;
}

byId("checkout").onclick = () => location.assign("checkout.html");
byId("empty").onclick = () => saveCart({});
addEventListener("cartchange", draw);
draw();
