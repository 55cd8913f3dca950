import json

from projects import rules

FILES = {
    "a.md": """
        1. Click "Shop"
        2. Put 2 of "Milk" in the basket
        3. Verify that the basket looks full
        4. Sign the book
           Expected: The ink is dry
        5. Judge: it is pretty
    """,
    "b.md": """
        1. The user put 13 of 'Rye bread' in a basket.
        2. Put 1 of "Tea" in the basket
           Expected: The basket looks full
        3. Sign the book
           Expected: Judge: it is legible
    """,
}


def check(project, **options):
    return json.loads(project.run("check", "--json", **options).output)


def test_check_ends_with_the_share_and_the_wordings_that_free_most_steps(project):
    lines = project.write(FILES).run("check").output.splitlines()

    assert lines[-6:] == [
        "Steps that need no model: 1 of 8 (12%).",
        "These would gain most from a phrase in phrases.md:",
        "  Put {number} of {text} in the basket  (used in 3 steps, frees 2; first in a.md, step 2)",
        "  the basket looks full  (used in 2 steps, frees 1; first in a.md, step 3)",
        "  Sign the book  (used in 2 steps, frees 0; first in a.md, step 4)",
        "  The ink is dry  (used in 1 step, frees 0; first in a.md, step 4)",
    ]


def test_a_suggested_phrase_frees_as_many_steps_as_was_said(project):
    before = check(project.write(FILES))
    best = before["phrase_gains"][0]

    after = check(project.write({"phrases.md": f'## {best["wording"]}\n1. Click "{{text}}"'}))

    assert after["share"]["no_model"] == before["share"]["no_model"] + best["frees"] == 3


def test_no_part_of_a_secret_is_in_a_wording(project):
    task = rules(mask=["open 4711 sesame"]) + "Whisper open 4711 sesame to the door"

    found = check(project.write({"a.txt": task}))

    assert [one["wording"] for one in found["phrase_gains"]] == ["Whisper ••• to the door"]
