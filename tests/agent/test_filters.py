"""Filters shorten what an acting model is shown, and never what anything is concluded from."""

import importlib.util
import json
import re

import pytest
from PIL import Image, ImageDraw

from agent.desk import DONE, GOODS, Drawn, agent_at, carry_out, control, large, node
from agent.scripted import act, click
from taskwalk.agent import judging, opinions
from taskwalk.agent.body import GaveUp, Job, TaskFacts
from taskwalk.ui.snapshot import Box, Snapshot

TEXT = {"control_filter": ["text"], "filter_top": 4}
CANNOT = [("cannot", {"reason": "It is not there.", "cause": "app_fault"})]
WAIT = act({"do": "wait"})


def first_view(sentence, body, project, **settings):
    body = Drawn(body) if isinstance(body, Snapshot) else body
    return carry_out(sentence, body, project, WAIT, **settings).requests[0].text


def listed(text):
    return re.findall(r'\[\d+\] (?:link|button|field|menu item) "([^"]+)"', text)


def test_a_namesake_keeps_its_row_and_its_number_presses_it(tmp_path):
    body = Drawn(large())

    def press(seen):
        (number,) = re.findall(r'Crate tt .*\[(\d+)\] link "Edit" \(20 of 26\)', seen.text)
        return [("act", {"actions": [{"do": "click", "control": int(number)}], "completes": True})]

    (seen,) = carry_out("Edit crate tt", body, tmp_path, press, **TEXT).requests

    assert "Crate tt" in body.snapshot.around(body.pressed[0])[2].lines
    assert "48 of 52 controls are not listed" in seen.text.rpartition("</screen>")[2]


def test_a_namesake_is_not_put_under_the_heading_of_the_card_before(tmp_path):
    cards = [node("generic", control("button", "Drop"), node("heading", one)) for one in GOODS]

    text = first_view("Drop crate tt", Snapshot(node("document", *cards)), tmp_path, **TEXT)

    assert re.search(r'Drop Crate tt: \[\d+\] button "Drop" \(20 of 26\)', text)
    assert "Crate ss" not in text


@pytest.mark.parametrize(("top", "count"), [(3, 3), (9, 9), (26, 52)])
def test_filter_top_is_how_many_are_listed_and_a_small_screen_is_whole(tmp_path, top, count):
    text = first_view("Edit crate tt", large(), tmp_path, **TEXT | {"filter_top": top})

    assert (len(listed(text)), "Filtered" in text) == (count, count < 52)


def test_a_step_that_shares_no_word_with_the_screen_gets_all_of_it(tmp_path):
    assert len(listed(first_view("Zzz", large(), tmp_path, **TEXT))) == 52


def test_words_without_spaces_are_matched(tmp_path):
    page = large(*[control("link", name) for name in ("删除订单", "打印发票", "联系我们")])

    text = first_view("请点击打印发票链接", page, tmp_path, **TEXT | {"filter_top": 1})

    assert listed(text) == ["打印发票"]


@pytest.mark.parametrize("steps", [1, 2])
def test_filter_steps_lets_later_steps_count(tmp_path, steps):
    body = Drawn(large(control("link", "Invoices")), TaskFacts("A", later=["Open the invoices"]))

    text = first_view("Edit or move crate tt", body, tmp_path, filter_steps=steps, **TEXT)

    assert ("Invoices" in listed(text)) == (steps == 2)


def test_control_types_leaves_the_others_as_text(tmp_path):
    page = large(control("button", "Print"))

    text = first_view("Print", page, tmp_path, control_types=["Button"])

    assert listed(text) == ["Print"]
    assert "Crate tt | Edit Move" in text
    assert "52 of 53 controls are not listed" in text


def test_messages_and_texts_that_the_step_is_about_are_kept(tmp_path):
    page = large(node("alert", "Out of stock"), node("generic", "Freight: 12.50"), node("p", "Hi!"))

    text = first_view("Edit crate tt and note the freight", page, tmp_path, **TEXT)

    assert "message: Out of stock" in text
    assert "text: Freight: 12.50" in text
    assert "Hi!" not in text


def test_what_an_action_has_opened_is_listed(tmp_path):
    page = large()
    menu = node("menu", control("menuitem", "Quarantine"))
    body = Drawn(page, after=Snapshot(node("document", *page.root.children, menu)))

    agent = carry_out(
        "Edit crate tt", body, tmp_path, act(click("Edit"), completes=False), DONE, **TEXT
    )

    assert "Quarantine" in listed(agent.requests[1].text)


def test_a_secret_is_masked_before_its_row_is_cut_short(tmp_path):
    page = large(goods=[*GOODS, f"Vault {'x' * 62} hunter2-and-a-long-tail"])

    text = first_view("Edit the vault", page, tmp_path, **TEXT)

    assert "Vault" in text
    assert "hunter" not in text


@pytest.mark.parametrize("asked", [{}, {"about": "imprint"}])
@pytest.mark.parametrize("provider", ["compatible", "anthropic"])
def test_the_model_can_ask_for_the_rest_and_numbers_stay(tmp_path, asked, provider):
    body = Drawn(large(control("link", "Imprint")))
    script = [("list_controls", asked)], act(click("Imprint"))

    first, second = carry_out(
        "Edit or move crate tt", body, tmp_path, *script, provider=provider, **TEXT
    ).requests

    assert "Imprint" not in first.text
    assert body.pressed[0].name == "Imprint"
    assert (len(listed(second.text)) == 53) == (not asked)
    (edit,) = re.findall(r'Crate tt .*(\[\d+\] link "Edit")', first.text)
    assert asked or f"Crate tt | {edit}" in second.text


def test_asking_for_the_rest_may_come_with_other_calls(tmp_path):
    both = [("act", {"actions": []}), ("list_controls", {})]

    agent = carry_out("Edit crate tt", Drawn(large()), tmp_path, both, DONE, **TEXT)

    assert len(listed(agent.requests[1].text)) == 52


@pytest.mark.parametrize("settings", [TEXT, {"control_types": ["button"]}])
@pytest.mark.parametrize(
    "conclusion",
    [CANNOT, DONE, [("act", {"actions": [{"do": "back"}], "by_data": True, "completes": True})]],
    ids=["absent", "already so", "by data"],
)
def test_nothing_is_concluded_from_part_of_a_screen(tmp_path, conclusion, settings):
    body = Drawn(large(control("link", "Imprint")))

    agent = carry_out(
        "Edit or move crate tt", body, tmp_path, conclusion, act(click("Imprint")), **settings
    )

    assert [one.name for one in body.pressed] == ["Imprint"]
    assert "only part of the screen" in agent.requests[1].text
    assert len(listed(agent.requests[1].text)) == 53


@pytest.mark.parametrize(
    ("sentence", "count"),
    [("Move every crate", 52), ("Edit the oldest crate", 52), ('Move crate tt to "All"', 4)],
)
def test_a_sentence_about_all_rows_is_not_filtered(tmp_path, sentence, count):
    assert len(listed(first_view(sentence, large(), tmp_path, **TEXT))) == count


def test_giving_up_stands_once_the_whole_screen_has_been_seen(tmp_path):
    with pytest.raises(GaveUp):
        carry_out("Edit crate tt", Drawn(large()), tmp_path, CANNOT, step_turns=2, **TEXT)


def test_judging_and_healing_see_everything(tmp_path):
    script = [("answer", {"control": 0})], [("not_met", {"reason": "No."})]
    with agent_at(Drawn(large()), tmp_path, *script, control_types=["tab"], **TEXT) as agent:
        opinions.equivalent(agent, Job("Edit crate tt"), "Edit")
        with pytest.raises(GaveUp):
            judging.state_checks(agent, Job("Crate tt is gone"))

    assert [len(listed(seen.text)) for seen in agent.requests] == [52, 52]
    assert not any("list_controls" in seen.tools for seen in agent.requests)


@pytest.mark.slow
def test_the_semantic_filter_finds_a_control_by_other_words(tmp_path):
    page = large(*[control("link", one) for one in ("Careers", "Doctor", "Weather", "Recipes")])
    settings = {"control_filter": ["semantic"], "filter_top": 1}

    assert listed(first_view("See a physician", page, tmp_path, **settings)) == ["Doctor"]
    assert listed(first_view("Apply for a job", page, tmp_path, **settings)) == ["Careers"]


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({}, 'the folder models/mini has no tokenizer.json. Correct "semantic_model"'),
        ({"tokenizer.json": "{", "model.onnx": ""}, "is damaged, or another kind of model"),
    ],
)
def test_a_filter_without_its_model_is_left_out_with_a_warning(tmp_path, files, says):
    (tmp_path / "models" / "mini").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "models" / "mini" / name).write_text(text)
    settings = {"control_filter": ["semantic"], "semantic_model": "models/mini"}

    agent = carry_out("Edit crate tt", Drawn(large()), tmp_path, WAIT, **settings)

    assert says in agent.warnings[0]
    assert len(listed(agent.requests[0].text)) == 52


def test_a_missing_extra_is_named_and_the_text_filter_goes_on(tmp_path, monkeypatch):
    real = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *more: name != "onnxruntime" and real(name, *more)
    )
    settings = TEXT | {"control_filter": ["text", "semantic"]}

    agent = carry_out("Edit crate tt", Drawn(large()), tmp_path, WAIT, **settings)

    assert "onnxruntime is missing. Run: " in agent.warnings[0]
    assert '-m pip install "taskwalk[filters]"' in agent.warnings[0]
    assert len(listed(agent.requests[0].text)) == 4


def tiny_clip(folder):
    """Has the inputs and outputs of CLIP's export. It sees colours, and knows three words."""
    import onnx
    import onnx.parser

    graphs = {
        "text": """(int64[b, n] input_ids) => (float[b, 3] text_embeds)
            <float[4, 3] words = {0,0,0, 1,0,0, 0,1,0, 0,0,1}> {
                each = Gather(words, input_ids)
                text_embeds = ReduceMean<axes=[1], keepdims=0>(each) }""",
        "vision": """(float[b, 3, 224, 224] pixel_values) => (float[b, 3] image_embeds) {
                image_embeds = ReduceMean<axes=[2, 3], keepdims=0>(pixel_values) }""",
    }
    (folder / "onnx").mkdir(parents=True)
    for name, graph in graphs.items():
        model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 13]> {name} {graph}')
        onnx.save(model, folder / "onnx" / f"{name}_model_quantized.onnx")
    vocabulary = {"?": 0, "red": 1, "green": 2, "blue": 3}
    tokenizer = {
        "version": "1.0",
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


@pytest.mark.parametrize("colour", ["red", "blue"])
def test_the_icon_filter_finds_a_control_by_its_picture(tmp_path, colour):
    tiny_clip(tmp_path / "clip")
    image, icons = Image.new("RGB", (1280, 800), "white"), {}
    for place, paint in enumerate(("red", "lime", "blue")):
        ImageDraw.Draw(image).rectangle((place * 50, 0, place * 50 + 30, 30), fill=paint)
        icons[paint] = node("button", box=Box(place * 50, 0, 30, 30))
    body = Drawn(large(*icons.values()), image=image)
    settings = {"control_filter": ["icon"], "icon_model": "clip", "filter_top": 1, "images": False}
    press = [("act", {"actions": [{"do": "click", "control": 1}], "completes": True})]

    agent = carry_out(f"Press the {colour} one", body, tmp_path, press, **settings)

    assert agent.warnings == []
    assert body.pressed == [icons[colour]]
