// What every page shares: the header, the cookie banner, toasts and form errors.

const user = sessionStorage.getItem("user");

function signOut() {
  sessionStorage.removeItem("user");
  location.assign("index.html");
}

function toast(text) {
  document.querySelector(".toast")?.remove();
  const message = Object.assign(document.createElement("p"), { className: "toast" });
  message.setAttribute("role", "status");
  message.textContent = text;
  document.body.append(message);
  setTimeout(() => message.remove(), 4000);
}

function showProblem(text) {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
}

function addHeader() {
  const links = ["Home", "Calculator", "Notes", "Shop", "Cart"].map((name) => {
    const file = `${name.toLowerCase()}.html`;
    const current = location.pathname.endsWith(file) ? ' aria-current="page"' : "";
    return `<a href="${file}"${current}>${name}</a>`;
  });
  document.body.insertAdjacentHTML(
    "afterbegin",
    `<header>
      <p class="brand"><img src="pictures/logo.svg" alt="">Fernway</p>
      <nav aria-label="Main">
        ${links.join("")}
        <output id="count" class="count" aria-label="Items in cart"></output>
      </nav>
      <button id="sign-out">Sign out</button>
    </header>`,
  );
  const count = () => {
    byId("count").value = cartLines().reduce((sum, line) => sum + line.quantity, 0);
  };
  count();
  addEventListener("cartchange", count);
  byId("sign-out").onclick = signOut;
}

function addCookieBanner() {
  document.body.insertAdjacentHTML(
    "beforeend",
    `<div id="cookies" class="veil">
      <section class="panel" aria-label="Cookies">
        <p><strong>Just one cookie.</strong> It keeps this banner away.</p>
        <button id="accept" class="primary">Accept cookies</button>
      </section>
    </div>`,
  );
  byId("accept").onclick = () => {
    document.cookie = "cookies=accepted; path=/; max-age=31536000; samesite=lax";
    byId("cookies").remove();
  };
}

if (!document.body.classList.contains("entrance")) {
  if (user) addHeader();
  else location.replace("index.html");
}
if (!document.cookie.includes("cookies=accepted")) addCookieBanner();
