"""Counts the model calls of a cold run of free-form tasks, with experience and without.

The model is a stand-in on loopback, behind Anthropic's SDK. It follows rules, reads the outline
that it is sent, and approves in every review. So this measures the runner, and no model's skill.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from taskwalk.results.model import RunResult

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from agent.model_servers import ModelServer, Seen

PAGE = """<title>Shop</title><main id=view></main><script>
const build = new URLSearchParams(location.search).get('build'), staff = build == 'staff';
const show = html => view.innerHTML = html;
show(`<h1>${staff ? 'Staff entrance' : 'Sign in'}</h1>
  <label>${staff ? 'Badge' : 'User'} <input id=who></label><button onclick=home()>Go on</button>`);
function home() {
  show(`<h1>Home</h1><p>${build == 'mute' ? '' : 'Hello, ' + who.value}</p>
    <button onclick=catalogue()>Catalogue</button>`);
}
function catalogue() {
  if (build != 'dead') show(`<h1>All parts</h1><label>Part <input id=part></label>
    <button onclick=order()>Order</button><p id=said role=status></p>`);
}
function order() { said.textContent = 'Ordered: ' + (build == 'mixup' ? 'nothing' : part.value) }
</script>"""
SIGN_INS = ("Sign in as the usual buyer", "Log on with the buyer's account", "Get into the shop")
# Every tenth task from each of these has that build. The last three must fail.
BUILDS = {3: "staff", 5: "mute", 7: "dead", 9: "mixup"}
FAULTY = ("mute", "dead", "mixup")


@dataclass(frozen=True)
class Side:
    calls: int
    outcomes: dict[str, str]
    reused: dict[str, list[int]]
    """For each task, the numbers of the steps that drew on a lesson."""


def build_of(number: int) -> str:
    return BUILDS.get(number % 10, "sound")


def name_of(number: int) -> str:
    return f"{number:02}_{build_of(number)}.txt"


def task(number: int) -> str:
    part = f"P-{100 + number}"
    return (
        f"---\nurl: _site/index.html?build={build_of(number)}\n---\n"
        f"{SIGN_INS[number % len(SIGN_INS)]}\nExpected: The shop greets the buyer\n"
        "Bring up what is for sale\n"
        f"Put in an order for {part}\nExpected: The shop confirms the order of {part}\n"
    )


def stand_in(seen: Seen, *, is_silent: bool) -> list[tuple[str, dict[str, object]]]:
    if "answer" in seen.tools:
        asked = ("proves", "faithful", "same_actions", "same_checks")
        of_reuse = () if is_silent else ("portable_actions", "portable_checks")
        return [("answer", dict.fromkeys((*asked, *of_reuse), True))]
    sentence = re.findall(r"(?m)^(?:Carry out|Claim): (.*)", seen.all_text)[0]
    screen, part = seen.text.rpartition("<screen>")[2], re.search(r"P-\d+", sentence)
    if "state_checks" in seen.tools:
        greets = "greets" in sentence
        wanted = f"Ordered: {part[0]}" if part else "Hello, bertha" if greets else "All parts"
        if wanted not in screen:
            return [("not_met", {"reason": f"“{wanted}” is not there."})]
        return [("state_checks", {"checks": [f'"{wanted}" is shown']})]
    fields, buttons = (re.findall(rf"\[(\d+)\] {kind}", screen) for kind in ("field", "button"))
    text = part[0] if part else "bertha"
    moves = [{"do": "type", "control": int(one), "text": text} for one in fields]
    moves.append({"do": "click", "control": int(buttons[0])})
    return [("act", {"actions": moves, "completes": True})]


def cold_run(
    folder: Path, numbers: list[int], *, experience: bool, workers: int = 1, is_silent: bool = False
) -> Side:
    settings = {"experience": experience, "screenshots": "failures", "images": False}
    settings |= {"timeout": 2, "settle": 30}
    files = {name_of(number): task(number) for number in numbers}
    files["_site/index.html"] = PAGE
    files["rules.md"] = f"---\n{json.dumps(settings)}\n---\nThe buyer's name is bertha.\n"
    for name, text in files.items():
        (path := folder / "tasks" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    with ModelServer("anthropic", partial(stand_in, is_silent=is_silent)) as server:
        flags = ("--model", server.model, "--output", "out.json", "--workers", str(workers))
        done = subprocess.run(
            [sys.executable, "-m", "taskwalk", "run", *flags],
            cwd=folder,
            env={**os.environ, **server.env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
    if server.rejected or not (folder / "out.json").is_file():
        sys.exit(f"The run broke:\n{done.stdout}{done.stderr}{''.join(server.rejected[:1])}")
    items = RunResult.model_validate_json((folder / "out.json").read_bytes()).items
    return Side(
        len(server.requests),
        {item.id: item.outcome for item in items},
        {item.id: [step.number for step in item.steps if step.reused] for item in items},
    )


def right_outcomes(numbers: list[int]) -> dict[str, str]:
    return {name_of(n): "failed" if build_of(n) in FAULTY else "passed" for n in numbers}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=50)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--silent-review", action="store_true", help="it says nothing of reuse")
    arguments = parser.parse_args()
    numbers = list(range(arguments.tasks))
    run = partial(cold_run, workers=arguments.workers, is_silent=arguments.silent_review)
    with tempfile.TemporaryDirectory(prefix="experience-") as scratch:
        without, learning = (
            run(Path(scratch, str(on)), numbers, experience=on) for on in (False, True)
        )
    right = right_outcomes(numbers)
    print(f"{len(right)} tasks, of which {list(right.values()).count('failed')} must fail")
    for name, side in (("without experience", without), ("with experience", learning)):
        agreed = sum(side.outcomes[one] == outcome for one, outcome in right.items())
        steps = sum(map(len, side.reused.values()))
        print(f"  {name:20}{side.calls:5} calls, {agreed} right verdicts, {steps} steps reused")
    print(f"  {'ratio of calls':20}{learning.calls / without.calls:5.2f}")
    is_right = without.outcomes == learning.outcomes == right
    return 0 if is_right and 2 * learning.calls <= without.calls else 1


if __name__ == "__main__":
    sys.exit(main())
