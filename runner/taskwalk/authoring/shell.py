"""The shell: a sentence runs at once, and a line that starts with a slash is a command."""

from collections.abc import Callable, Mapping

import click

from taskwalk.authoring.attended import Attended
from taskwalk.authoring.boundary import Stopped, Unready
from taskwalk.authoring.completion import Suggestions, controls_on
from taskwalk.authoring.design import Design, Progress
from taskwalk.authoring.display import Display, shortest
from taskwalk.authoring.history import History, may_hold_secret
from taskwalk.authoring.keyboard import Keyboard, Lines, Pipe
from taskwalk.authoring.library import Library
from taskwalk.authoring.saving import Exists, as_steps, existing, save_task, url_from
from taskwalk.authoring.typed_passwords import TypedPasswords
from taskwalk.errors import TaskwalkError, UsageError, did_you_mean
from taskwalk.plan.model import Step
from taskwalk.plan.unwritten import plan_unwritten
from taskwalk.results.attempts import BROKEN
from taskwalk.retelling import retold
from taskwalk.running.values import Values
from taskwalk.translation import marked, tr

COMMANDS = {
    "/create NAME": marked(
        "Describe what to test. The agent explores the app and drafts the task."
    ),
    "/save [NAME]": marked("Save the draft, or else the sentences that have passed, as a task."),
    "/cancel": marked("Leave design mode without saving."),
    "/run NAME": marked("Run a task. A step that doesn't pass asks: retry, skip or stop."),
    "/list": marked("List the tasks."),
    "/view [NAME]": marked("Show a task's steps, or those that /save would write."),
    "/edit NAME": marked("Open a task in your editor."),
    "/screen": marked("Show where the app is, and the names of its controls."),
    "/undo": marked("Leave the last sentence out of what /save would write."),
    "/restart": marked("Start afresh, with a clean screen and no sentences."),
    "/help": marked("Show this."),
    "/exit": marked("Run the teardowns and leave. So does Ctrl-D."),
}
_NOT_TEXT = {".pdf", ".docx", ".xlsx", ".xlsm", ".xls", ".ods"}
_WORST_FIRST = (("not_run", 130), ("failed", 1), ("usage", 2), ("error", 3), ("blocked", 3))


class Shell:
    def __init__(self, library: Library, display: Display, history: History | None) -> None:
        """Without a history, it reads a pipe and asks nothing."""
        self._live, self._library, self._display = library.live, library, display
        about = {usage.partition(" ")[0]: tr(text) for usage, text in COMMANDS.items()}
        self._commands: Mapping[str, Callable[[str], None]] = {
            name: getattr(self, f"_{name[1:]}") for name in about
        }
        suggestions = Suggestions(self._live, lambda: about, library.files)
        self._keyboard = Keyboard(history, suggestions) if history else None
        self._lines: Lines = self._keyboard or Pipe()
        self._typed: list[str] = []
        self._passwords = TypedPasswords(self._live)
        self._design: tuple[str, Design] | None = None
        self._outcomes: list[str] = []
        self._is_elsewhere = False
        """Whether the screen is not where the typed sentences have left it."""

    def run(self) -> int:
        """Gives the exit status. A person has seen every result, so for a terminal it is 0."""
        if self._keyboard:
            self._display.say(tr('Type a sentence, such as Click "Save", or /help. Tab completes.'))
            self._attempt(self._restart, "")
        has_input = False
        while self._keyboard or "not_run" not in self._outcomes:
            try:
                if line := self._lines.read("design> " if self._design else "> ").strip():
                    has_input = True
                    self._take(line)
            except EOFError:
                break
            except UsageError as error:
                self._refuse(error)
        if not (self._keyboard or self._outcomes or has_input):
            self._refuse(UsageError("There is no terminal, and no line came from the input."))
        self._attempt(lambda _: self._leave_screen(), "")
        statuses = (status for outcome, status in _WORST_FIRST if outcome in self._outcomes)
        has_only_skipped = set(self._outcomes) == {"skipped"}
        return 0 if self._keyboard else next(statuses, 2 if has_only_skipped else 0)

    def _take(self, line: str) -> None:
        name, _, argument = line.partition(" ")
        before, count = self._live.latest, len(self._outcomes)
        if name.lower() in self._commands:
            self._attempt(self._commands[name.lower()], argument.strip())
        elif line.startswith("/"):
            hint = did_you_mean(name, self._commands)
            self._refuse(UsageError(f'There is no command "{name}".{hint} /help lists them.'))
        else:
            self._attempt(self._revise if self._design else self._sentence, line)
        if self._keyboard and set(self._outcomes[count:]) - {"passed", "skipped"}:
            self._keyboard.discard()
        if not may_hold_secret(line, self._live, (before, self._live.latest)):
            self._lines.keep(line)

    def _attempt(self, work: Callable[[str], None], argument: str) -> None:
        try:
            work(argument)
        except (Stopped, KeyboardInterrupt):
            self._outcomes.append("not_run")
            self._display.say(tr("Stopped."), "dim")
        except TaskwalkError as error:
            self._refuse(error)

    def _refuse(self, error: TaskwalkError) -> None:
        kind = "usage" if isinstance(error, UsageError) else "error"
        self._outcomes.append(error.outcome if isinstance(error, Unready) else kind)
        self._display.say(retold(self._live.project.secrets.mask(str(error))), "yellow")

    def _sentence(self, line: str) -> None:
        live = self._live
        if self._is_elsewhere or not live.is_open:
            self._start()
        found, result = len(live.findings()), live.do(line)
        line = self._passwords.conceal_last(line)
        self._outcomes.append(result.outcome)
        self._display.step(result, live.folder)
        self._display.findings(live.findings()[found:])
        if result.outcome in ("passed", "skipped"):
            self._typed.append(live.stepper.body.veil(line))

    def _leave_screen(self) -> None:
        """The typed sentences end as a task does, which may yet show a crash or a wrong healing."""
        if self._live.is_open and self._typed and not self._is_elsewhere:
            outcome, reason = self._live.ending()
            if outcome != "passed":
                self._outcomes.append(outcome)
                self._display.verdict(outcome, retold(reason))
        self._is_elsewhere = True
        self._outcomes += (one.outcome for one in self._live.leave() if one.outcome in BROKEN)

    def _start(self) -> None:
        self._leave_screen()
        if self._typed:
            self._display.say(
                tr("The screen starts afresh. /save still has the earlier sentences.")
            )
        self._live.start()
        self._is_elsewhere = False

    def _restart(self, _: str) -> None:
        self._leave_screen()
        self._typed.clear()
        self._start()

    def _undo(self, _: str) -> None:
        if not self._typed:
            raise UsageError("No sentence has passed yet.")
        last = self._typed.pop()
        self._display.say(tr("/save leaves out “{last}”. The screen stays as it is.", last=last))

    def _screen(self, _: str) -> None:
        snapshot, secrets = self._live.snapshot(), self._live.project.secrets
        self._display.say(secrets.mask(f"{snapshot.title}  {snapshot.address}".strip()), "bold")
        roles: dict[str, list[str]] = {}
        for name, role in controls_on(snapshot, secrets).items():
            roles.setdefault(role, []).append(f'"{name}"')
        for role, names in roles.items():
            self._display.headline(f"{role} ", ", ".join(names))

    def _help(self, _: str) -> None:
        self._display.say(tr('A sentence runs at once: Open /cart · Click "Pay" · "Paid" is shown'))
        self._display.say(tr("Ctrl-C stops the step that is running."))
        self._display.say()
        for usage, text in COMMANDS.items():
            self._display.headline(usage.ljust(14), tr(text), "bold")

    def _exit(self, _: str) -> None:
        raise EOFError

    def _list(self, _: str) -> None:
        names = list(self._library.files())
        self._display.say(
            "\n".join(names) or tr("There are no tasks yet. /create or /save makes one.")
        )

    def _view(self, name: str) -> None:
        if not name:
            self._display.steps(self._unsaved()[1])
            return
        file = self._library.file(name)
        for task in (one for one in self._library.plan(file).items() if one.file == file):
            veil = Values(task, self._live.project.secrets, {}, {}).veil
            self._display.say(veil(f"{task.title}  ({task.id})"), "bold")
            for text in filter(None, (task.problem, task.skip, task.objective)):
                self._display.say(veil(text))
            for text in map(veil, task.preconditions):
                self._display.say(tr("Precondition: {text}", text=text))
            self._display.steps([Step(veil(one.action), veil(one.expected)) for one in task.steps])

    def _edit(self, name: str) -> None:
        file = self._library.file(name)
        if file.suffix.lower() in _NOT_TEXT or not self._keyboard:
            path = shortest(file)
            raise UsageError(f"{path} can't be edited from here. Open it in its own program.")
        try:
            click.edit(filename=str(file))
        except click.ClickException as error:
            cause = error.message
            raise UsageError(f"{cause}. Set EDITOR to the command of your editor.") from None
        self._view(name)

    def _run(self, name: str) -> None:
        plan = self._library.plan(self._library.file(name))
        self._leave_screen()
        choose = self._keyboard.choose if self._keyboard else None
        self._outcomes += Attended(self._live, self._display, choose).run(plan)

    def _create(self, name: str) -> None:
        if self._design:
            raise UsageError("Another task is being designed. /save it, or /cancel it.")
        if old := existing(self._live.task_folder, name):
            raise Exists(old)
        display, live = self._display, self._live
        progress = Progress(
            lambda text: display.headline(tr("explore"), text),
            lambda: display.say(tr("Playing the draft back from a clean start."), "bold"),
            lambda result: display.step(result, live.folder, result.number),
        )
        if cause := (design := Design(live, progress)).why_not():
            raise UsageError(f'Design mode needs a model, but {cause}. See "taskwalk configure".')
        self._design = name, design
        display.say(tr("What should this task test? Say what to do, and what should come of it."))

    def _revise(self, line: str) -> None:
        assert self._design
        design = self._design[1]
        self._leave_screen()
        try:
            draft = design.ask(line)
        except TaskwalkError:
            if design.draft:
                self._display.say(tr("The draft stays as it was before this request."), "dim")
            raise
        self._outcomes.append("passed")
        self._display.say()
        self._display.say(draft.title, "bold")
        self._display.steps(draft.steps)
        self._display.say()
        self._display.say(draft.account)
        calls = design.usage.model_calls
        self._display.say(tr("Model calls so far: {calls}.", calls=calls), "dim")
        self._display.say(tr("It has played back. Say what to change, or /save it, or /cancel."))

    def _cancel(self, _: str) -> None:
        if not self._design:
            raise UsageError("No task is being designed. /create starts one.")
        self._design = None

    def _unsaved(self) -> tuple[str, list[Step]]:
        conceal = self._passwords.conceal
        if not self._design:
            if not self._typed:
                raise UsageError("No sentence has passed yet.")
            return "", as_steps(map(conceal, self._typed))
        if not (draft := self._design[1].draft):
            raise UsageError("No draft has played back yet. Say what to test, or /cancel.")
        steps = [Step(conceal(one.action), conceal(one.expected)) for one in draft.steps]
        return conceal(draft.title), steps

    def _save(self, name: str) -> None:
        live, (title, steps) = self._live, self._unsaved()
        name = name or (self._design[0] if self._design else "")
        secrets, own = live.project.secrets, self._front_matter()
        file = save_task(
            live.task_folder, name, steps, secrets=secrets, title=title, front_matter=own
        )
        path, stem, self._design = shortest(file), file.stem, None
        self._display.say(tr('Saved {path}. "/run {stem}" runs it.', path=path, stem=stem), "green")
        for variable in self._passwords.lend(file.read_text("utf-8")):
            said = tr("It holds no password. Before a run, set {name} in .env.", name=variable)
            self._display.say(said, "yellow")

    def _front_matter(self) -> dict[str, object]:
        """What only this shell's flags say of the app, which the task would lack without them."""
        live, flags = self._live, self._library.flags
        plain = plan_unwritten(
            live.task_folder if live.task_folder.is_dir() else None,
            project=live.project.folder,
            root=self._library.root,
            flags={},
            environ={k: v for k, v in live.environ.items() if not k.endswith("_PLATFORM")},
            front_matter={},
        ).task.settings
        now, own = live.unwritten.task.settings, dict[str, object]()
        if now.platform != plain.platform:
            own["platform"] = now.platform
        if flags.get("url") and not plain.url:
            url = url_from(live.task_folder, str(flags["url"]), live.project.folder)
            own["url"] = self._passwords.conceal(url)
        if flags.get("app") and not plain.app:
            own["app"] = flags["app"]
        if names := [name for name in now.vars if name not in plain.vars]:
            own["vars"] = {name: self._passwords.conceal_value(now.vars[name]) for name in names}
        return own
