"""Makes a tool of a plain function, from its signature and its docstring."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

import docstring_parser
from pydantic import ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from taskwalk.agent.tools import Tool


class _Untitled(GenerateJsonSchema):
    """A title only repeats the name, and costs tokens in every request."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class FunctionTool(Tool):
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self._parameters = [
            parameter
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        ]
        docstring = docstring_parser.parse(inspect.getdoc(function) or "")
        told = {one.arg_name: one.description for one in docstring.params if one.description}
        types = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {}
        for place, parameter in enumerate(self._parameters):
            name = parameter.name
            about = Field(alias=name, description=told[name]) if name in told else Field(alias=name)
            default = ... if parameter.default is parameter.empty else parameter.default
            # By alias, since a parameter may have a name that pydantic keeps, such as `json`.
            fields[f"p{place}"] = (Annotated[types.get(name, Any), about], default)
        self._model = create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields)
        schema = self._model.model_json_schema(schema_generator=_Untitled)
        del schema["title"]
        paragraphs = (docstring.short_description, docstring.long_description)
        super().__init__(
            function.__name__,
            "\n".join(filter(None, paragraphs)),
            schema,
            is_cacheable=bool(getattr(function, "is_cacheable", False)),
        )

    def __call__(self, /, **arguments: Any) -> object:
        try:
            # This turns JSON into what the function declares: a date, an enum, a model.
            values = self._model.model_validate(arguments)
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        by_place, by_name = [], {}
        for parameter, (_, value) in zip(self._parameters, values, strict=True):
            if parameter.kind is parameter.POSITIONAL_ONLY:
                by_place.append(value)
            else:
                by_name[parameter.name] = value
        return self._function(*by_place, **by_name)
