import pathlib


def warm_up() -> None:
    "Fails the first time."
    if not (mark := pathlib.Path("warm")).exists():
        mark.touch()
        raise RuntimeError("The till is still cold.")


def get_agent_tools():
    return [warm_up]
