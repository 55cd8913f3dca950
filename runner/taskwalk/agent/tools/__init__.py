"""Tools: what one is, the built-in ones, a project's own, and the toolbox that calls them."""

from collections.abc import Mapping
from typing import Any


class Tool:
    """Subclass it, describe the tool to `__init__`, and do the work in `__call__`.

    `__call__` takes the properties of `input_schema` as keywords. It returns text, None, a PIL
    image or a list of those, and raises an exception to say that it could not do its work.
    """

    is_cacheable: bool = False
    """Whether a recording may repeat a model's call, with the same arguments, without the model."""

    def __init__(
        self,
        name: str,
        description: str,
        input_schema: Mapping[str, Any] | None = None,
        *,
        is_cacheable: bool = False,
    ) -> None:
        self.name = name
        self.description = description
        self.input_schema = dict(input_schema or {"type": "object", "properties": {}})
        # A subclass may have said so already, in its body.
        self.is_cacheable = is_cacheable or self.is_cacheable

    def __call__(self, *args: Any, **kwargs: Any) -> object:
        raise NotImplementedError(f"The tool {self.name} has no __call__ method.")
