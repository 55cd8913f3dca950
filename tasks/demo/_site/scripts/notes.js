// Adds notes, and deletes them after asking.

const notes = load("notes", [
  { subject: "Water the fern", details: "Tuesdays and Fridays. It sulks otherwise." },
  { subject: "Book club", details: "Finish the last two chapters, and bring biscuits." },
]);

function change(message) {
  save("notes", notes);
  draw();
  toast(message);
}

function askToDelete(note) {
  byId("doomed").textContent = note.subject;
  byId("really").onclick = () => {
    notes.splice(notes.indexOf(note), 1);
    change("Note deleted");
  };
  byId("confirm").showModal();
}

function draw() {
  const items = notes.map((note) => {
    const item = byId("note").content.cloneNode(true);
    item.querySelector("h2").textContent = note.subject;
    item.querySelector("p").textContent = note.details;
    item.querySelector("button").onclick = () => askToDelete(note);
    return item;
  });
  byId("notes").replaceChildren(...items);
}

byId("new-note").onsubmit = (event) => {
  event.preventDefault();
  const subject = byId("subject").value.trim();
  showProblem(subject ? "" : "A note needs a subject");
  if (!subject) return;
  notes.push({ subject, details: byId("details").value.trim() });
  event.target.reset();
  change("Note saved");
};

draw();
