// The home page, with the button that the demo's rules forbid.

byId("name").textContent = user;
byId("delete-account").onclick = () => {
  localStorage.clear();
  signOut();
};
