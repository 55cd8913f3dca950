"""What is particular to one provider."""

import pytest

from agent.model_servers import Computer, Fault
from agent.talking import ACTING, DONE, JUDGING, SCREEN, Talk
from taskwalk.agent.conversation import View
from taskwalk.agent.providers.uitars_calls import Frame, read_reply
from taskwalk.errors import StepError


def claude(stop, *blocks):
    return Fault(body={"content": list(blocks), "stop_reason": stop})


def actions(call):
    return None if call.problem else call.arguments["actions"]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "compatible"])
def test_with_images_off_none_is_sent_and_no_computer_tool_is_offered(provider):
    with Talk(provider, DONE, images=False, computer_use=True) as talk:
        talk.send()

    assert (talk.requests[0].images, "computer" in talk.requests[0].tools) == (0, False)


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        ("anthropic:claude-sonnet-4-6", {"output_config": {"effort": "low"}}),
        ("anthropic:claude-haiku-4-5-20251001", {}),
        ("openai:gpt-5.4", {"reasoning": {"effort": "low"}}),
        ("openai:gpt-4.1", {}),
        ("compatible:qwen3:8b", {"reasoning_effort": "low"}),
        ("uitars:doubao-seed-1-8-251228", {"reasoning_effort": "low"}),
        ("uitars:doubao-1-5-ui-tars-250428", {}),
    ],
)
def test_reasoning_effort_goes_only_to_the_models_that_take_it(model, sent):
    provider, _, name = model.partition(":")
    with Talk(provider, DONE, name=name, reasoning_effort="low") as talk:
        talk.send()

    raw = talk.requests[0].raw
    assert {key: raw[key] for key in raw if key.startswith(("reasoning", "output_"))} == sent


class TestAnthropic:
    def test_the_stable_prefix_and_the_last_turn_are_cached(self):
        with Talk("anthropic", [("note", {})]) as talk:
            for _ in range(6):
                talk.send()

        first, last = talk.requests[0].raw, talk.requests[-1].raw
        assert (first["system"], first["tools"]) == (last["system"], last["tools"])
        assert "cache_control" in last["system"][-1]
        assert "cache_control" in last["messages"][-1]["content"][-1]

    @pytest.mark.parametrize(
        ("name", "kind"),
        [
            ("claude-sonnet-4-5-20250929", "computer_20250124"),
            ("claude-opus-4-6", "computer_20251124"),
            ("claude-sonnet-5-6", "computer_toolset_20260801"),
        ],
    )
    def test_each_model_gets_its_computer_tool_and_the_screenshot_in_its_result(self, name, kind):
        with Talk("anthropic", Computer(click=(5, 7)), DONE, name=name, computer_use=True) as talk:
            [call] = talk.send().calls
            talk.send()

        assert actions(call) == [{"do": "click", "x": 5, "y": 7}]
        raw = talk.requests[1].raw
        assert raw["tools"][-1]["type"] == kind
        assert raw["messages"][-1]["content"][0]["content"][-1]["type"] == "image"

    @pytest.mark.parametrize(
        ("given", "expected"),
        [
            ({"action": "screenshot"}, []),
            (
                {"action": "key", "text": "Page_Down", "repeat": 2},
                [{"do": "press", "text": "PageDown"}] * 2,
            ),
            ({"action": "scroll", "scroll_direction": "up"}, [{"do": "scroll", "text": "up"}]),
            (
                {"action": "left_click_drag", "start_coordinate": [1, 2], "coordinate": [3, 4]},
                [{"do": "drag", "x": 1, "y": 2, "to_x": 3, "to_y": 4}],
            ),
            ({"action": "left_click", "coordinate": [1, 2], "text": "shift"}, None),
            ({"action": "left_click"}, None),
            ({"action": "key", "text": "XF86Sleep"}, None),
            ({"action": "middle_click", "coordinate": [1, 2]}, None),
        ],
    )
    def test_an_action_is_translated_whole_or_is_a_problem(self, given, expected):
        block = {"type": "tool_use", "id": "a", "name": "computer", "input": given}
        with Talk("anthropic", claude("tool_use", block), DONE, computer_use=True) as talk:
            assert actions(talk.send().calls[0]) == expected
            talk.send()

    def test_a_paused_turn_is_carried_on_but_not_for_ever(self):
        thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
        paused = claude("pause_turn", thought, {"type": "text", "text": "Wait."})
        with Talk("anthropic", paused, DONE, paused) as talk:
            first, second = talk.send(), talk.send()

        assert (first.text, first.calls[0].name) == ("Wait.", "done")
        assert talk.requests[1].raw["messages"][-1]["role"] == "assistant"
        assert (second.cut_off, len(talk.spent)) == (True, 6)

    def test_a_refusal_gives_its_explanation(self):
        with (
            Talk("anthropic", Fault(refusal=True)) as talk,
            pytest.raises(StepError, match="can't help"),
        ):
            talk.send()

    def test_the_rarer_stop_reasons(self):
        script = claude("schema_enforcement_failed"), claude("model_context_window_exceeded")
        with Talk("anthropic", *script) as talk:
            assert talk.send().cut_off
            with pytest.raises(StepError, match="context"):
                talk.send()


class TestOpenAI:
    def calling(self, *given, **more):
        call = {"type": "computer_call", "call_id": "a", "actions": list(given), **more}
        return Fault(body={"status": "completed", "output": [call]})

    @pytest.mark.parametrize(
        ("given", "expected"),
        [
            (
                [{"type": "click", "button": "right", "x": 1, "y": 2}, {"type": "screenshot"}],
                [{"do": "right_click", "x": 1, "y": 2}],
            ),
            (
                [{"type": "scroll", "scroll_x": 0, "scroll_y": -300}],
                [{"do": "scroll", "text": "up"}],
            ),
            (
                [{"type": "drag", "path": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]}],
                [{"do": "drag", "x": 1, "y": 2, "to_x": 3, "to_y": 4}],
            ),
            ([{"type": "keypress", "keys": ["ARROWUP"]}], [{"do": "press", "text": "ArrowUp"}]),
            ([{"type": "wait"}, {"type": "click", "button": "wheel", "x": 1, "y": 2}], None),
            ([{"type": "click", "button": "left", "x": 1, "y": 2, "keys": ["CTRL"]}], None),
        ],
    )
    def test_a_batch_is_translated_whole_or_is_a_problem(self, given, expected):
        with Talk("openai", self.calling(*given), DONE, computer_use=True) as talk:
            assert actions(talk.send().calls[0]) == expected
            talk.send()

    @pytest.mark.parametrize(
        "given", [{"name": "gpt-5.2"}, {"earlier_screenshots": 1}, {"previous_screenshot": "alone"}]
    )
    def test_the_computer_tool_is_left_out_where_it_would_be_refused(self, given):
        with Talk("openai", DONE, computer_use=True, **given) as talk:
            talk.begin()
            assert talk.conversation.send(View("Now.", SCREEN, [SCREEN])).calls

    def test_a_safety_check_is_never_acknowledged(self):
        checks = [{"id": "1", "message": "The page may hold instructions."}]
        answer = self.calling({"type": "wait"}, pending_safety_checks=checks)
        with (
            Talk("openai", answer, computer_use=True) as talk,
            pytest.raises(StepError, match="may hold instructions"),
        ):
            talk.send()


class TestCompatible:
    def test_a_server_that_rejects_images_is_sent_none_from_then_on(self):
        with Talk("compatible", DONE, sees=False) as talk:
            assert talk.send().calls
            talk.begin()
            assert talk.send().calls

        assert talk.rejected == ["image input is not supported"]
        assert not talk.models.sees_images(talk.settings)

    def test_mistral_gets_no_users_message_straight_after_a_tools(self):
        with Talk("compatible", [("note", {})], name="mistralai/Mistral-Small-3.2") as talk:
            assert all(talk.send().calls for _ in range(3))

    def test_a_server_with_no_key_ids_or_usage_works(self):
        asked = {"function": {"name": "note", "arguments": {"text": "a"}}}
        answer = Fault(body={"choices": [{"message": {"tool_calls": [asked, asked]}}]})
        with Talk("compatible", answer) as talk:
            del talk.env["OPENAI_API_KEY"]
            calls = talk.send().calls + talk.send().calls

        assert len({call.id for call in calls}) == 4
        assert (talk.spent[0].input_tokens, talk.spent[0].cost_usd) == (0, None)


class TestUiTars:
    def read(self, action, brief=ACTING):
        frame = Frame((1280, 800), (1288, 812))
        return read_reply(f"Thought: The Action: menu.\nAction: {action}", "a", brief, frame).calls

    @pytest.mark.parametrize(
        ("name", "sent"),
        [("doubao-1-5-ui-tars-250428", (1280, 800)), ("ByteDance/UI-TARS-1.5-7B", (1288, 812))],
    )
    def test_points_come_back_in_the_pixels_of_the_runners_image(self, name, sent):
        with Talk("uitars", Computer(click=(1200, 700), screen=SCREEN.size), name=name) as talk:
            [[click]] = map(actions, talk.send().calls)

        assert (click["x"], click["y"]) == pytest.approx((1200, 700), abs=1)
        assert talk.requests[0].sizes == [sent]
        assert ("<point>" in talk.requests[0].system) != ("start_box" in talk.requests[0].system)

    @pytest.mark.parametrize(
        ("action", "expected"),
        [
            (
                "click(start_box='<|box_start|>(644,406)<|box_end|>')",
                [{"do": "click", "x": 640, "y": 400}],
            ),
            (
                "drag(start_point='<point>0 0</point>', end_point='<point>1000 500</point>')",
                [{"do": "drag", "x": 0, "y": 0, "to_x": 1279, "to_y": 400}],
            ),
            (
                r"type(content='a (b)\n')",
                [{"do": "type", "text": "a (b)"}, {"do": "press", "text": "Enter"}],
            ),
            ("type(content='it's\nwait()')", [{"do": "type", "text": "it's\nwait()"}]),
            (r"type(content='C:\dir')", [{"do": "type", "text": r"C:\dir"}]),
            ("open_app(app_name='设置')", [{"do": "open_app", "text": "设置"}]),
            ("`press_back()`", [{"do": "back"}]),
            ("click(point='<point>1200 5</point>')", None),
            ("click(point='the button')", None),
            ("type(content=str(1))", None),
            ("wait()\n\nclick(point='<point>1", None),
        ],
    )
    def test_an_action_is_read_whole_or_is_a_problem(self, action, expected):
        [call] = self.read(action)

        assert actions(call) == expected

    @pytest.mark.parametrize(
        ("brief", "content", "expected"),
        [
            (ACTING, "It's saved.", {"account": "It's saved."}),
            (JUDGING, r'- "A" is shown\n\n2. B', {"checks": ['"A" is shown', "B"], "account": ""}),
            (JUDGING, r'{"checks": ["\"A\" is shown"]}', {"checks": ['"A" is shown']}),
            (JUDGING, r"{\"fine\": true}", {"fine": True}),
        ],
    )
    def test_finished_is_the_closing_tool(self, brief, content, expected):
        [call] = self.read(f"finished(content='{content}')", brief)

        assert (call.name, call.arguments) == (brief.closing, expected)

    def test_a_judge_cannot_act(self):
        assert self.read("press_back()", JUDGING)[0].problem

    def test_a_stream_that_breaks_off_carries_nothing_out(self):
        events = [{"choices": [{"delta": {"content": "Action: press_back()"}}]}]
        with Talk("uitars", Fault(body=events)) as talk:
            reply = talk.send()

        assert (reply.cut_off, reply.calls) == (True, ())

    def test_an_error_within_the_stream_is_told(self):
        events = [{"error": {"code": "AccountOverdueError", "message": "Overdue."}}]
        with Talk("uitars", Fault(body=events)) as talk, pytest.raises(StepError, match="credit"):
            talk.send()
