"""Labels, markers and columns of print that documents have besides the usual ones."""

import io
import weakref

import pytest
from reportlab.pdfgen.canvas import Canvas

from plan.documents_made import as_docx
from taskwalk.plan.build import collecting_seldom
from taskwalk.plan.readers.documents.word.opening import open_document

TWO = [("Open the cart", ""), ("Click Pay", "It is paid")]
STEPS = "1. Open the cart\n2. Click Pay\n"


@pytest.mark.parametrize(
    "text",
    [
        f"【测试步骤】\n{STEPS}【预期结果】It is paid\n【实际结果】\nIt crashed",
        f"[Steps]\n{STEPS}[Expected]\nIt is paid\n[Actual]\nIt crashed",
        f"Steps:\n{STEPS}Expected behavior: It is paid\nCurrent behavior:\nIt crashed",
        f"Steps:\n{STEPS}Excepted result: It is paid\nActaul result: It crashed",
        f"Étapes :\n{STEPS}Résultat attendu : It is paid\nRésultat constaté : It crashed",
        "1.- Open the cart\n2.- Click Pay, Resultado esperado: It is paid; Resultado real: No",
        "Dado que Open the cart\nQuando Click Pay\nEntão It is paid",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_what_an_earlier_run_saw_is_left_out_in_any_wording(steps, name, text):
    assert steps(name, text) == TWO


def test_a_then_line_is_no_title(steps, read):
    assert steps("a.txt", f"Then I get a receipt\n{STEPS}")[0] == ("Then I get a receipt", "")
    problem = read("b.txt", f"Then I get a receipt\nSteps:\n{STEPS}").problem
    assert "outside the Steps section" in problem


def test_a_pdf_in_two_columns_is_read_a_column_at_a_time(plan):
    saved = io.BytesIO()
    canvas = Canvas(saved)
    for number, left in enumerate((50, 310), 1):
        lines = f"TC-{number}: Pay\nSteps:\n{STEPS}Expected result: It is paid".split("\n")
        for index, line in enumerate(lines):
            canvas.drawString(left, 700 - 15 * index, line)
    canvas.save()
    made = plan({"a.pdf": saved.getvalue()})
    assert [[(s.action, s.expected) for s in task.steps] for task in made.items()] == [TWO, TWO]
    assert "set in columns" in str(made.warnings)


def test_endless_ids_are_refused_before_the_rest_is_read(read):
    too_long_a_step = "x" * 100_001
    text = "".join(f"# TC-{number}\n" for number in range(70_001)) + too_long_a_step
    assert "20,000 cases" in read("a.txt", text).problem


@pytest.mark.parametrize("results", ["1. It is full 2. It is paid", "\n- Step 1: It is full"])
def test_results_find_their_steps_on_one_line_or_in_bullets(steps, results):
    found = steps("a.md", f"Steps:\n{STEPS}\nExpected: {results}")
    assert found[0] == ("Open the cart", "It is full")


def test_what_follows_the_results_is_not_one_of_them(steps):
    rest = "Fail criteria:\nNo receipt\nObservations:\nIt crashed"
    assert steps("a.txt", f"Steps:\n{STEPS}Expected:\nIt is paid\n{rest}") == TWO
    assert steps("b.txt", f"Steps:\n{STEPS}Expected:\nIt is paid\nTested by: Ada") == TWO


def test_a_word_file_is_let_go_of_without_the_collector():
    data = as_docx([])
    with collecting_seldom():
        part = weakref.ref(open_document(data).styles)
        assert part() is None
