"""Gives the planner the text of scanned pages: from the recordings, else from the model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from taskwalk.agent.models import Models
from taskwalk.agent.prompts import Prompts
from taskwalk.agent.transcribing import transcribe_page
from taskwalk.errors import StepError, UnreadableFile
from taskwalk.plan.declared import printable
from taskwalk.plan.readers.reading import OTHER_WAYS, Transcription
from taskwalk.recordings import transcriptions
from taskwalk.recordings.transcriptions import Stored
from taskwalk.results.model import Usage
from taskwalk.settings import Settings

_LONG_EDGE = 1568
"""Pixels. The services scale a larger picture down to this."""


@dataclass(frozen=True)
class Transcriber:
    project: Path
    models: Models
    may_spend: bool
    spent: list[Usage] = field(default_factory=list)
    """On all the files so far, also on those that came to nothing."""

    def __call__(
        self, settings: Settings, file: Path, pdf: bytes, numbers: Sequence[int]
    ) -> Transcription:
        path = transcriptions.path_for(self.project / settings.cache_dir, pdf)
        keeps = settings.cache_strategy != "none"
        shown = path.relative_to(self.project) if path.is_relative_to(self.project) else path
        before = len(self.spent)
        try:
            stored = (transcriptions.load(path) if keeps else None) or Stored("", "")
            for number in (each for each in numbers if each not in stored.pages):
                stored.file, stored.model = printable(file.name), self._model(settings)
                stored.pages[number] = self._page(settings, pdf, number, stored)
                if keeps:
                    transcriptions.save(path, stored)
        except StepError as error:
            cause = str(error).replace(str(path), shown.as_posix())
            raise UnreadableFile(f"its transcription can't be used: {cause}") from None
        kept_in = shown.as_posix() if keeps else ""
        return Transcription(stored.pages, stored.model, kept_in, sum(self.spent[before:], Usage()))

    def _model(self, settings: Settings) -> str:
        """Its name, if it may be asked."""
        if settings.engine == "literal" or settings.cache_strategy == "execute":
            why, fix = "this run may call no model", "Run it once with a model"
        elif why := self.models.why_not(settings):
            fix = "Run it once with a model"
        elif not self.models.sees_images(settings):
            why, fix = "the model gets no pictures", "Run it once with a model that does"
        elif not self.may_spend:
            raise UnreadableFile(
                'is not transcribed yet. "taskwalk run" has the model '
                f"{self.models.named(settings)} do that once, with a call for each page."
            )
        else:
            return str(self.models.named(settings))
        raise UnreadableFile(f"{why}. {fix}, {OTHER_WAYS}.")

    def _page(self, settings: Settings, pdf: bytes, number: int, stored: Stored) -> str:
        try:
            text = transcribe_page(
                _picture(pdf, number),
                number,
                stored.pages.get(number - 1, ""),
                models=self.models,
                prompts=Prompts(self.project),
                settings=settings,
                spent=self.spent.append,
            )
        except StepError as error:
            raise UnreadableFile(f"the model did not transcribe page {number}. {error}") from None
        return transcriptions.as_kept(text)


def _picture(pdf: bytes, number: int) -> Image.Image:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(pdf) as document:
            page = document[number - 1]
            bitmap = page.render(scale=_LONG_EDGE / max(*page.get_size(), 1))
            picture: Image.Image = bitmap.to_pil().convert("RGB")
    except (pypdfium2.PdfiumError, ValueError):
        raise UnreadableFile(f"page {number} is damaged. Scan it again.") from None
    return picture
