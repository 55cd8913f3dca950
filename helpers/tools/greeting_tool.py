"""An example to copy. A step calls it with: Use the greeting tool with name "Ada"."""

from taskwalk import Tool


class GreetingTool(Tool):
    def __init__(self) -> None:
        super().__init__(
            name="greeting",
            description="Greets a person by name.",
            input_schema={
                "type": "object",
                "properties": {"name": {"type": "string", "description": "Whom to greet."}},
                "required": ["name"],
            },
            is_cacheable=True,  # A recording may repeat the call without asking a model.
        )

    def __call__(self, name: str) -> str:
        return f"Hello, {name}!"
