"""Lists the tools that this project's steps may use."""

from helpers.tools.greeting_tool import GreetingTool
from taskwalk import Tool


def get_agent_tools() -> list[Tool]:
    return [GreetingTool()]
