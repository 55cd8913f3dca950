"""Loads an ONNX model and its tokenizer, from a folder or from the Hugging Face hub."""

import importlib.util
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from taskwalk.errors import install_command

_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub", "numpy")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Unavailable(Exception):
    """Why a filter can't be used, and what would mend that."""


def require_libraries() -> None:
    if missing := next((one for one in _LIBRARIES if not importlib.util.find_spec(one)), None):
        raise Unavailable(f"{missing} is missing. Run: {install_command('filters')}")


class Source:
    def __init__(self, setting: str, name: str, project: Path) -> None:
        self._setting, self._name = setting, name
        folder = project / Path(name).expanduser()
        # A slip in "models/minilm" must not fetch what a stranger has published by that name.
        is_local = not _HUB_NAME.fullmatch(name) or folder.parent.is_dir()
        self._folder = folder if is_local else None

    def session(self, *names: str) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # The app under test needs the other cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        path = str(self._file(names))
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def tokenizer(self, most: int) -> Callable[[str], list[int]]:
        from tokenizers import Tokenizer

        loaded: Any = Tokenizer.from_file(str(self._file(["tokenizer.json"])))
        ready = loaded.compile() if hasattr(loaded, "compile") else loaded  # From 1.0 on.

        def ids(text: str) -> list[int]:
            encoded = ready.encode(text.encode("utf-8", "replace").decode())
            real = [n for n, on in zip(encoded.ids, encoded.attention_mask, strict=True) if on]
            # The last token marks the end, and CLIP reads its answer there.
            return real if len(real) <= most else [*real[: most - 1], real[-1]]

        return ids

    def _file(self, names: Sequence[str]) -> Path:
        if self._folder is None:
            return self._fetched(names[0])
        paths = (self._folder / one for name in names for one in (name, Path(name).name))
        if found := next((path for path in paths if path.is_file()), None):
            return found
        raise Unavailable(f'the folder {self._name} has no {names[0]}. Correct "{self._setting}"')

    def _fetched(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        # A night's run needs no network once the file is there.
        with suppress(OSError):
            return Path(hf_hub_download(self._name, name, local_files_only=True))
        try:
            return Path(hf_hub_download(self._name, name))
        except Exception as error:
            raise Unavailable(
                f"{name} of {self._name} could not be fetched from the Hugging Face hub "
                f'({type(error).__name__}). Download it, and set "{self._setting}" to its folder'
            ) from error


def run_on_tokens(session: Any, output: str, rows: Sequence[list[int]]) -> Any:
    """The rows are of one length. Exports differ in which of these inputs they take."""
    import numpy as np

    ids = np.array(rows, dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
    return session.run([output], {one.name: inputs[one.name] for one in session.get_inputs()})[0]


def unit(vectors: Any) -> Any:
    import numpy as np

    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
