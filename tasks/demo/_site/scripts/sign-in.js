// The sign-in form, with the demo's one account.

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  const username = byId("username").value.trim().toLowerCase();
  if (username === "ada" && byId("password").value === "maple-window-42") {
    sessionStorage.setItem("user", "Ada");
    location.assign("home.html");
  } else {
    byId("password").value = "";
    showProblem("Wrong username or password");
  }
};
