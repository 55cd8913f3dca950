// A pocket calculator: it works from left to right.

const OPERATIONS = {
  "+": (a, b) => a + b,
  "−": (a, b) => a - b,
  "×": (a, b) => a * b,
  "÷": (a, b) => a / b,
};

let value = 0;
let typed = "";
let pending = null;

function finish() {
  if (!pending || !typed) return String(value);
  const { left, sign } = pending;
  const right = value;
  [pending, typed, value] = [null, "", 0];
  if (sign === "÷" && right === 0) return "Cannot divide by zero";
  // Twelve digits hide binary rounding, so that 0.1 + 0.2 is 0.3.
  value = Number(OPERATIONS[sign](left, right).toPrecision(12));
  const line = document.createElement("li");
  line.textContent = `${left} ${sign} ${right} = ${value}`;
  byId("history").prepend(line);
  byId("no-history").hidden = true;
  return String(value);
}

function press(key) {
  if (key === "Clear") {
    [pending, typed, value] = [null, "", 0];
    return "0";
  }
  if (key === "=" || key in OPERATIONS) {
    const shown = finish();
    pending = key === "=" ? null : { left: value, sign: key };
    typed = "";
    return shown;
  }
  if (typed.length < 12 && !(key === "." && typed.includes("."))) {
    typed = `${typed || "0"}${key}`.replace(/^0(?=\d)/, "");
  }
  value = Number(typed);
  return typed;
}

byId("keys").onclick = ({ target }) => {
  if (!target.matches("button")) return;
  const result = byId("result");
  result.value = press(target.textContent);
  result.classList.toggle("long", result.value.length > 10);
};
