"""Assembles prompts from Markdown fragments: the project's own, else those of taskwalk."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from jinja2 import DictLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from taskwalk.bundled import bundled_folder
from taskwalk.errors import StepError


class Prompts:
    def __init__(self, project: Path) -> None:
        self._project = project

    @cached_property
    def _own(self) -> dict[str, str]:
        return _fragments(self._project / "prompts")

    @cached_property
    def fragments(self) -> dict[str, str]:
        return _fragments(bundled_folder() / "prompts") | self._own

    def system(self, role: str, platform: str, rules: Sequence[str]) -> str:
        names = [role]
        if role in ("acting", "judging"):
            device = f"device_information.{platform}"
            if device not in self._own and "device_information" in self._own:
                device = "device_information"
            names = ["system_capabilities", device, "ui_information", "report_format", role]
        return "\n\n".join(filter(None, [*map(self.fragments.get, names), *rules]))

    @cached_property
    def _templates(self) -> SandboxedEnvironment:
        loader = DictLoader({name: f"{text}\n" for name, text in self.fragments.items()})
        return SandboxedEnvironment(
            loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
        )

    def message(self, name: str, **facts: object) -> str:
        try:
            return self._templates.get_template(f"messages/{name}").render(facts).strip()
        except TemplateError as error:
            raise StepError(f"prompts/messages/{name}.md can't be filled in: {error}.") from None


def _fragments(folder: Path) -> dict[str, str]:
    fragments = {}
    for path in sorted(folder.rglob("*.md")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        try:
            data = path.read_bytes()
            encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            fragments[name] = "\n".join(data.decode(encoding).splitlines()).strip()
        except (OSError, UnicodeDecodeError):
            raise StepError(f"prompts/{name}.md can't be read. Save it as UTF-8 text.") from None
    return fragments
