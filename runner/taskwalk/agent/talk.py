"""Holds conversations with a model for one task: their limits, their cost, what is sent."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from PIL import Image

from taskwalk.agent import apps, view
from taskwalk.agent.album import Album
from taskwalk.agent.body import Body
from taskwalk.agent.conversation import ACT, Brief, Call, Conversation, Result, ToolSpec, View
from taskwalk.agent.filters.lens import LIST, LIST_SCHEMA, Lens, is_filtering
from taskwalk.agent.models import Models, forbids_model
from taskwalk.agent.prompts import Prompts
from taskwalk.agent.transcript import Transcript
from taskwalk.errors import StepError
from taskwalk.results.model import Usage
from taskwalk.settings import Settings

_MOST_NUDGES = 2
_SEES_APPS = ("acting", "judging")

Schema = Mapping[str, Any]


def schema(required: Sequence[str], **properties: str | Schema) -> Schema:
    typed = {
        name: {"type": one} if isinstance(one, str) else one for name, one in properties.items()
    }
    return {"type": "object", "properties": typed, "required": list(required)}


def own_tools(prompts: Prompts, schemas: Mapping[str, Schema]) -> list[ToolSpec]:
    described = ((name, " ".join(prompts.fragments[f"tools/{name}"].split())) for name in schemas)
    return [ToolSpec(name, text, schemas[name]) for name, text in described]


def with_listing(schemas: Mapping[str, Schema], settings: Settings) -> Mapping[str, Schema]:
    """Offered on small screens too, so that the tools stay the same from step to step."""
    return {**schemas, LIST: LIST_SCHEMA} if is_filtering(settings) else schemas


@dataclass
class Agent:
    models: Models
    prompts: Prompts
    settings: Settings
    rules: Sequence[str]
    body: Body
    usage: Usage = field(default_factory=Usage)
    """The task's so far."""
    step_usage: Usage = field(default_factory=Usage)
    accounts: list[str] = field(default_factory=list)
    """The model's own words in this step."""
    folder: Path | None = None
    """The task's own, where its conversations are saved."""
    warn: Callable[[str], None] = logging.getLogger(__name__).warning
    album: Album = field(default_factory=Album)

    def __post_init__(self) -> None:
        self.prompts = self.prompts.under(self.settings)

    def new_step(self) -> None:
        self.step_usage, self.accounts = Usage(), []
        settings = self.settings
        is_wanted = settings.earlier_screenshots or settings.previous_screenshot != "off"
        if is_wanted and not forbids_model(settings) and self.models.sees_images(settings):
            self.album.new_step(self.body, settings.earlier_screenshots)

    def talk(
        self,
        role: str,
        schemas: Mapping[str, Schema],
        closing: str,
        more: Sequence[ToolSpec] = (),
        *,
        about: str = "",
    ) -> "Talk":
        """Controls are filtered only `about` a sentence. No call that judges may give one."""
        for warning in self.prompts.misspelt:
            self.warn(warning)
        lens = Lens(self.settings, self.prompts.project, self.body, self.warn, about)
        schemas = with_listing(schemas, self.settings) if about else schemas
        known = self.prompts.apps if role in _SEES_APPS else ()
        in_front = apps.in_front(known, self.body.look().address) if known else []
        offered = apps.offered(more, known, in_front)
        system = self.body.veil(self.prompts.system(role, self.rules, in_front))
        tools = [*own_tools(self.prompts, schemas), *offered]
        brief = Brief(system, tools, closing, self.prompts.fragments)
        conversation = self.models.begin(self.settings, brief, self._spent)
        if self.settings.save_conversation and self.folder:
            conversation = Transcript(conversation, self.folder, role, brief, self.body.veil)
        untold = [app for app in known if app not in in_front]
        withheld = {tool.name for tool in more if tool not in offered}
        return Talk(self, conversation, schemas, lens, untold, withheld)

    def note(self, account: object) -> None:
        if isinstance(account, str) and account.strip():
            self.accounts.append(account.strip())

    def _spent(self, usage: Usage) -> None:
        self.usage += usage
        self.step_usage += usage


class Talk:
    def __init__(
        self,
        agent: Agent,
        conversation: Conversation,
        schemas: Mapping[str, Schema],
        lens: Lens,
        untold: Sequence[apps.App],
        withheld: Collection[str],
    ) -> None:
        """`untold` are the apps that were not in front, and `withheld` their tools."""
        self._agent, self._conversation, self._schemas = agent, conversation, schemas
        self._lens, self._untold, self._withheld = lens, list(untold), withheld
        self._shown: Image.Image | None = None
        self._answered: list[Result] = []
        """What was answered here, of a reply whose other calls were handed on."""
        self.numbers = view.Numbers()
        self.scale = 1.0
        """Of the last screenshot that the model was shown."""

    def screen(self, opening: str = "", *, with_marks: bool = True) -> View:
        agent, body = self._agent, self._agent.body
        snapshot = body.look()
        picture = body.picture() if agent.models.sees_images(agent.settings) else None

        def data(text: str) -> str:
            return view.as_data(body.veil(text))

        listing = self._lens.listing(snapshot, self.numbers, picture)
        text = agent.prompts.message(
            "screen",
            address=data(snapshot.address),
            title=data(snapshot.title),
            tabs=[data(tab.title) for tab in snapshot.tabs] if len(snapshot.tabs) > 1 else [],
            downloads=list(map(data, snapshot.downloads)),
            fleeting=list(map(data, body.fleeting())),
            outline=listing.text,
        )
        arrived = apps.in_front(self._untold, snapshot.address)
        self._untold = [app for app in self._untold if app not in arrived]
        parts = [opening, *(app.text for app in arrived), text]
        if listing.left_out:
            parts.append(agent.prompts.message("filtered", listing=listing))
        said = View("\n\n".join(filter(None, parts)))
        if not picture:
            return said
        self.scale, plain = view.scale_of(picture), view.scaled(picture)
        colours = agent.settings.mark_colors
        image = view.marked(picture, snapshot, self.numbers, colours) if with_marks else plain
        before, self._shown = self._shown, plain
        return agent.album.added_to(
            replace(said, image=image), before, agent.settings, agent.prompts, acts=with_marks
        )

    def ask(self, said: View, results: Sequence[Result] = ()) -> tuple[Call, ...]:
        """The model's next calls. One whose arguments are wrong comes with its `problem`."""
        while True:
            calls = self._ask(said, [*self._answered, *results])
            self._answered = []
            if self._lens.is_too_little_for(calls):
                again = self._agent.prompts.message("unfiltered")
                results = [Result(call, again, is_error=True) for call in calls]
            elif any(call.name == LIST and LIST in self._schemas for call in calls):
                results = [self._lens.answer(call) for call in calls if call.name == LIST]
                if others := tuple(call for call in calls if call.name != LIST):
                    self._answered = results
                    return others
            else:
                return calls
            said = self.screen()

    def _ask(self, said: View, results: Sequence[Result]) -> tuple[Call, ...]:
        agent, veil = self._agent, self._agent.body.veil
        for _ in range(_MOST_NUDGES + 1):
            self._count_turn()
            veiled = [replace(result, text=veil(result.text)) for result in results]
            reply = self._conversation.send(replace(said, text=veil(said.text)), veiled)
            if reply.calls:
                return tuple(map(self._validated, reply.calls))
            said, results = View(agent.prompts.message("nudge", cut_off=reply.cut_off)), ()
        agent.note(reply.text)
        how = (
            "kept breaking off" if reply.cut_off else "answered only in words, which prove nothing"
        )
        raise StepError(f"The model {how}.")

    def _validated(self, call: Call) -> Call:
        if call.name in self._withheld:
            return replace(call, problem="That tool belongs to another app.")
        if call.problem or call.name not in self._schemas:
            return call
        # Many models write null for what they leave out.
        arguments = _without_nulls(dict(call.arguments))
        from jsonschema import Draft202012Validator

        validator = Draft202012Validator(self._schemas[call.name])
        error = next(validator.iter_errors(arguments), None)
        problem = f"{error.json_path}: {error.message}" if error else ""
        if not problem and call.name == ACT and self._points_at_the_past(arguments["actions"]):
            problem = "That point is in the earlier screenshot. The screen as it is now is at left."
        return replace(call, arguments=arguments, problem=problem)

    def _points_at_the_past(self, moves: Sequence[Mapping[str, Any]]) -> bool:
        if self._agent.settings.previous_screenshot != "beside" or self._shown is None:
            return False
        return any(move.get(x, 0) >= self._shown.width for move in moves for x in ("x", "to_x"))

    def _count_turn(self) -> None:
        agent, settings = self._agent, self._agent.settings
        for scope, used, limit in (
            ("step", agent.step_usage, settings.step_turns),
            ("task", agent.usage, settings.task_turns),
        ):
            if used.model_calls >= limit:
                raise StepError(
                    f"The model had not finished after {limit} calls, which is the limit for a "
                    f'{scope}. Split the {scope}, or raise "{scope}_turns".'
                )


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(one) for key, one in value.items() if one is not None}
    return [_without_nulls(one) for one in value] if isinstance(value, list) else value
