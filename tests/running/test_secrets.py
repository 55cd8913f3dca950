"""No secret leaves the runner: not in text, in an encoded form, or in a picture."""

import base64
import html
import json
import zipfile
from urllib.parse import quote, quote_plus

import pytest
from PIL import Image

from projects import rules
from taskwalk.errors import StepError
from taskwalk.running.masking import presentable
from taskwalk.secrets import Secrets

SECRET = 'zq7<"Wx &é/k9vv'
# Red stands nowhere else on these pages, so a red pixel is a secret showing.
PAGE = """<style>input, .s { color: #f00; font: bold 40px sans-serif; width: 600px }</style>
<form action="/sent">
<label>Token <input name=t oninput="echo.textContent = this.value"></label></form>
<label>Short <input maxlength=7></label><p>Echo: <b class=s id=echo></b></p>
<p class=s>old-<i>pass</i>word</p>
<iframe srcdoc="<h1 style='color:#f00'>old-password</h1>"></iframe>"""


def red_pixels(path):
    colours = Image.open(path).convert("RGB").getcolors(1 << 24)
    return sum(count for count, (r, g, b) in colours if r > 220 and g < 45 and b < 45)


@pytest.mark.browser
def test_a_secret_is_typed_and_judged_and_appears_in_no_output(project, app):
    app.pages["/"] = PAGE
    files = {
        "rules.md": rules(url=app.url, timeout=1, mask=["old-password"]),
        "a.txt": 'Type "${secret:TOKEN}" into Token\nExpected: The Echo shows "${secret:TOKEN}"\n'
        'Report the Echo\nType "${secret:TOKEN}" into Short\nThe Short field contains "other"',
        "b.txt": 'Type "${secret:TOKEN}" into Token and press Enter\nThe URL contains /other',
        "c.txt": '"old-password" is not displayed',
    }

    run = project.write(files).run("--debug", env={"TOKEN": SECRET})
    checked = project.run("check", "--json", env={"TOKEN": SECRET})

    assert [step["outcome"] for step in run["a.txt"]["steps"]] == [*["passed"] * 3, "failed"]
    assert "/sent?t=•••" in run["b.txt"]["reason"]
    texts = [run.output, checked.output]
    pictures = [path for path in run.folder.rglob("*") if path.suffix in (".jpg", ".png")]
    with zipfile.ZipFile(sheets := run.folder / "results.xlsx") as archive:
        texts += [archive.read(name).decode() for name in archive.namelist()]
    texts += [p.read_text("utf-8") for p in run.folder.rglob("*.*") if p not in (*pictures, sheets)]
    assert [text for text in texts if "zq7" in text or "k9vv" in text or "old-pass" in text] == []
    assert len(pictures) == 10
    assert [path.name for path in pictures if red_pixels(path)] == []


@pytest.mark.browser
def test_without_masking_those_pictures_do_show_red(project, app):
    app.pages["/"] = PAGE

    run = project.write({"a.txt": rules(url=app.url) + 'Type "plain" into Token'}).run()

    assert red_pixels(run.folder / "a" / "step-1.jpg") > 500


@pytest.mark.parametrize(
    "encode",
    [
        str.upper,
        html.escape,
        json.dumps,
        quote,
        quote_plus,
        lambda text: quote(text, safe="/&<"),
        lambda text: base64.b64encode(text.encode()).decode(),
        lambda text: base64.b64encode(f"ada:{text}".encode()).decode(),
        lambda text: base64.urlsafe_b64encode(f"user:{text}!".encode()).decode(),
    ],
)
def test_encoded_forms_are_masked(encode):
    secrets = Secrets({"TOKEN": SECRET})
    secrets.get("TOKEN")

    masked = secrets.mask(encode(SECRET))

    assert "•••" in masked
    assert len(masked) < 16


@pytest.mark.browser
def test_a_secret_is_painted_over_in_whatever_shape_it_is_shown(project, app):
    box = '<input maxlength=1 oninput="this.nextElementSibling?.focus()">'
    app.pages["/"] = f"""<style>input, p {{ color: #f00; font: bold 40px sans-serif }}</style>
    <label>Pin {box * 6}</label><p>4242 9876 1234 5678<p>Zebra9Quartz4L…<p>Zebra9Quartz4Lemo<br>n77
    <p id=h></p>
    <script>h.attachShadow({{mode: "closed"}}).append("Zebra9Quartz4Lemon77")</script>"""
    settings = rules(url=app.url, mask=["4242987612345678", "Zebra9Quartz4Lemon77"])
    project.write({"a.txt": settings + 'Type "${secret:PIN}" into the first field'})

    run = project.run(env={"PIN": "739184"})

    assert run.outcomes == {"a.txt": "passed"}
    assert red_pixels(run.folder / "a" / "step-1.jpg") == 0


@pytest.mark.parametrize(
    ("secret", "shown", "masked"),
    [
        ("4242987612345678", "Card 4242 9876 1234 5678.", "Card •••."),
        ("4242 9876 1234 5678", "4242987612345678 or 4242-9876-12", "••• or •••"),
        ("4242987612345678", "Ends in 5678", "Ends in 5678"),
        ("Zebra9Quartz4Lemon77", "Zebra9Quartz4L… and …artz4Lemon77", "•••… and …•••"),
        ("password123", "Wrong password: password123", "Wrong password: •••"),
        ("correct-horse-7", "The correct horse", "The correct horse"),
        ("1234", "1 2 3 4", "1 2 3 4"),
    ],
)
def test_a_respaced_or_shortened_secret_is_masked_and_plain_words_are_not(secret, shown, masked):
    secrets = Secrets({})
    secrets.add([secret])

    assert secrets.mask(shown) == masked


def test_long_text_is_cut_only_after_masking():
    secrets = Secrets({})
    secrets.add(["abcdefghijklmnop"])

    for padding in range(250, 280):
        assert "abc" not in presentable(
            "x" * padding + "abcdefghijklmnop" + "y" * 300, secrets, "observed"
        )


@pytest.mark.parametrize(
    ("name", "says"), [("MISSING", "is not set"), ("ANTHROPIC_API_KEY", "a model's key")]
)
def test_a_missing_secret_and_a_models_key_are_refused(name, says):
    with pytest.raises(StepError, match=says):
        Secrets({"ANTHROPIC_API_KEY": "key"}).get(name)
