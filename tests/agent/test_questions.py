"""The model asks for what it lacks: a person answers, or the step is an error."""

import os
import re
import select
import subprocess
import sys

import pytest

from agent.model_servers import ModelServer
from agent.paper_shop import Brain
from agent.scripted import act, shop, type_in
from projects import rules

QUESTION = "Which voucher shall I use?"
PASSWORD = "tr0ub4dor-xk29"


def asking(sentence, question=QUESTION, field="Voucher", **more):
    def types(seen):
        return act(type_in(field, re.search("The answer is: (.*)", seen.text)[1]))(seen)

    return {sentence: ([("ask_person", {"question": question, "name": "code", **more})], types)}


def task(sentence):
    return f'{sentence}\nExpected: "Shop" is shown'


class Person:
    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    def __call__(self, question):
        return False

    def answer(self, question, *, hidden):
        self.asked.append(hidden)
        return self.answers.pop(0)


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_unattended_the_report_has_the_question_and_its_advice_works(paper):
    paper.project.write({"a.txt": task("Redeem a voucher")})
    model = Brain(asking("Redeem a voucher"))

    item = paper.run(model)["a"]

    assert (item.outcome, item.steps[0].questions[0].text) == ("error", QUESTION)
    assert "--var code=VALUE" in item.reason
    for ending in (".md", ".html"):
        assert QUESTION in (paper.folder / item.report).with_suffix(ending).read_text("utf-8")
    assert paper.run(model, vars={"code": "SPRING"})["a"].outcome == "passed"
    assert paper.done == ["Voucher=SPRING"]


def test_with_questions_off_the_model_cannot_ask(paper):
    paper.project.write({"a.txt": task("Redeem a voucher")})
    ask = asking("Redeem a voucher")["Redeem a voucher"][0]
    model = Brain({"Redeem a voucher": (ask, [("cannot", {"reason": "No code."})])})

    item = paper.run(model, confirm=(person := Person()), questions=False)["a"]

    assert (item.outcome, person.asked) == ("error", [])
    assert "ask_person" not in model.asked[0][1].tools


@pytest.mark.parametrize(("keep", "kept"), [(2, ["B2", "C3"]), (0, [])])
def test_only_the_last_answers_are_kept_and_they_serve_unattended(paper, keep, kept):
    answers = {}
    for name in "abcd":
        paper.project.write({f"{name}.txt": task(f"Redeem voucher {name}")})
        answers |= asking(f"Redeem voucher {name}", f"Which is {name.replace('d', 'c')}?")
    person = Person("A1", "B2", "C3")

    paper.run(Brain(answers), "a.txt", "b.txt", "c.txt", confirm=person, keep_answers=keep)
    item = paper.run(model := Brain(answers), "d.txt", keep_answers=keep)["d"]

    assert re.findall("Answer: (.*)", model.asked[0][1].text) == kept
    assert (item.outcome, paper.done) == (("passed", ["Voucher=C3"]) if keep else ("error", []))


def test_a_password_is_known_by_its_question_and_is_never_stored_or_sent(paper, monkeypatch):
    paper.project.write({"a.txt": task("Unlock the till"), "b.txt": task("Open the safe")})
    model = Brain(
        asking("Unlock the till", "What is the till's password?")
        | asking("Open the safe", "What is the safe's password?")
    )

    paper.run(model, confirm=(person := Person(PASSWORD, "other-one-77")))

    assert (person.asked, paper.done) == (
        [True] * 2,
        [f"Voucher={PASSWORD}", "Voucher=other-one-77"],
    )
    assert not any(PASSWORD in seen.all_text for _, seen in model.asked)
    assert PASSWORD.encode() not in on_disk(paper.project.folder)

    unattended = paper.run(None, "a.txt")["a"]
    assert (unattended.outcome, unattended.steps[0].questions[0].answer) == ("error", "")
    assert "the till's password" in unattended.reason
    assert "ANSWER_CODE," in unattended.reason
    assert paper.run(None, "a.txt", confirm=Person(PASSWORD))["a"].outcome == "passed"
    monkeypatch.setenv("ANSWER_CODE", PASSWORD)
    assert paper.run(None, "a.txt")["a"].outcome == "passed"
    assert paper.done == [f"Voucher={PASSWORD}"]


def test_a_question_reads_no_other_environment_variable(paper, monkeypatch):
    monkeypatch.setenv("CODE", PASSWORD)
    paper.project.write({"a.txt": task("Unlock the till")})

    item = paper.run(Brain(asking("Unlock the till", secret=True)))["a"]

    assert (item.outcome, paper.done) == ("error", [])


def test_an_answer_that_changes_is_neither_kept_nor_recorded(paper):
    paper.project.write({"a.txt": task("Give tonight's number")})
    model = Brain(asking("Give tonight's number", changes=True))

    for answer in ("482913", "771204"):
        assert paper.run(model, confirm=Person(answer))["a"].outcome == "passed"
        assert paper.done == [f"Voucher={answer}"]
        assert answer.encode() not in on_disk(paper.project.folder / "recordings")


@pytest.mark.browser
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_a_person_answers_at_a_real_terminal(project, app):
    import pty

    app.pages["/"] = shop(more="<label>Key <input type=password></label>")
    settings = rules(url=app.url, save_experience="ask", screenshots="failures")
    steps = 'Fill in my favourite\nExpected: The Item field contains "Teapot"\n' + task("Unlock")
    project.write({"rules.md": settings, "a.txt": steps})
    model = Brain(
        asking("Fill in my favourite", "Which [b]item?", "Item")
        | asking("Unlock", "What unlocks it?", "Key", secret=True)
    )
    replies = [("Your answer: ", "Teapot"), ("not shown or saved: ", PASSWORD), ("[y/n]", "y")]
    ours, theirs = pty.openpty()
    output = ""
    with ModelServer("compatible", model) as server:
        process = subprocess.Popen(
            [sys.executable, "-m", "taskwalk", "--model", server.model],
            cwd=project.folder,
            env={**os.environ, **server.env, "TERM": "xterm", "COLUMNS": "200"},
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        )
        os.close(theirs)
        try:
            while select.select([ours], [], [], 120)[0] and (data := os.read(ours, 4096)):
                output += data.decode(errors="replace")
                if replies and replies[0][0] in output:
                    os.write(ours, f"{replies.pop(0)[1]}\n".encode())
        except OSError:  # The other end has closed.
            process.wait(60)
        finally:
            process.kill()
            os.close(ours)

    assert (process.wait(), replies) == (0, []), output
    assert "a.txt asks: Which [b]item?" in output
    assert PASSWORD not in output
    assert PASSWORD.encode() not in on_disk(project.folder)
    assert "answer: Teapot" in (project.folder / "recordings/_answers.yaml").read_text("utf-8")
    assert list(project.folder.glob("recordings/_experience/*/*.yaml"))
