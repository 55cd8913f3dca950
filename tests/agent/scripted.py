"""A model that follows a script, behind a real server, and a little shop for it to work in."""

import re

from projects import rules

APPROVES = {"proves": True, "faithful": True, "same_actions": True, "same_checks": True}


def shop(add="Add", total="n * 4", message="Added to your cart", more=""):
    button = f"<button onclick='add()'>{add}</button>" if add else ""
    return f"""<title>Shop</title><h1>Shop</h1><label>Item <input id=item></label>{button}
    <button onclick="fetch('/mark/wiped')">Delete account</button>
    <ul id=cart aria-label=Cart></ul><p>Total: <b id=sum>$0.00</b></p><p id=said></p>{more}<script>
    let n = 0;
    function add() {{
      n++; fetch('/mark/add'); cart.innerHTML += `<li>${{item.value}}</li>`;
      sum.textContent = '$' + ({total}).toFixed(2); said.textContent = '{message}';
    }}</script>"""


def number(seen, name):
    """The number that the outline gives the control of this name."""
    return int(re.findall(rf'\[(\d+)\] [a-z ]+ "{name}"', seen.all_text)[-1])


def act(*actions, completes=True, **more):
    """`on` names a control, and is sent as its number."""

    def answer(seen):
        moves = [
            {
                ("control" if k == "on" else k): number(seen, v) if k == "on" else v
                for k, v in one.items()
            }
            for one in actions
        ]
        return [("act", {"actions": moves, "completes": completes, **more})]

    return answer


def click(name):
    return {"do": "click", "on": name}


def type_in(name, text):
    return {"do": "type", "on": name, "text": text}


def checks(*sentences):
    return [("state_checks", {"checks": list(sentences), "account": "I looked."})]


def add_mug(button="Add"):
    return act(type_in("Item", "Mug"), click(button), account="I added a mug.")


class Script:
    """Each role's answers are given in turn, and the last for ever. An answer may be a function."""

    def __init__(self, acting=(), judging=(), review=(APPROVES,), picture=(), healing=()):
        self.left = {
            "acting": list(acting),
            "judging": list(judging),
            "review": [[("answer", {**APPROVES, **one})] for one in review],
            "picture": [[("answer", {"holds": one, "reason": "So I see."})] for one in picture],
            "healing": list(healing),
        }
        self.roles = []

    def __call__(self, seen):
        signs = {
            "You review": "review",
            "Judge one claim": "picture",
            "A test step names": "healing",
        }
        signs |= {"You can't act": "judging", "Carry out the one": "acting"}
        role = next(role for sign, role in signs.items() if sign in seen.system)
        self.roles.append(role)
        left = self.left[role]
        answer = left.pop(0) if len(left) > 1 else left[0]
        return answer(seen) if callable(answer) else answer


def suite(project, app, task, page=None, **settings):
    app.pages["/"] = page or shop()
    return project.write({"rules.md": rules(url=app.url, timeout=1.5, **settings), "a.txt": task})
