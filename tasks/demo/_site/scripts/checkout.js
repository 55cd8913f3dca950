// The checkout form.

if (cartLines().length === 0) location.replace("cart.html");

for (const line of cartLines()) {
  byId("lines").insertAdjacentHTML(
    "beforeend",
    `<p class="sum">
      <span>${line.quantity} × ${line.name}</span>
      <span>${dollars(line.cents * line.quantity)}</span>
    </p>`,
  );
}
byId("total").value = dollars(cartTotal());

byId("terms").onchange = ({ target }) => {
  byId("place").disabled = !target.checked;
};

byId("order").onsubmit = (event) => {
  event.preventDefault();
  const blank = [...event.target.elements].find((field) => field.required && !field.value.trim());
  showProblem(blank ? `${blank.labels[0].textContent} is required` : "");
  if (blank) return;
  const [name, country] = [byId("full-name").value, byId("country").value];
  byId("parcel").textContent = `A parcel is on its way to ${name} in ${country}.`;
  byId("ordering").hidden = true;
  byId("thanks").hidden = false;
  saveCart({});
};
