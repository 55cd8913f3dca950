"""Groups the tasks that must share one live screen."""

from taskwalk.errors import UsageError
from taskwalk.plan.model import Plan, Task


def chains_of(plan: Plan) -> list[list[Task]]:
    """The tasks, those that continue one another together. Raises `UsageError`."""
    chains: dict[tuple[bool, str], list[Task]] = {}
    for task in (one for one in plan.items() if one.kind == "task"):
        chain = chains.setdefault((bool(task.chain), task.chain or task.id), [])
        if chain and chain[0].file.parent != task.file.parent:
            name, first = task.id, chain[0].id
            raise UsageError(
                f'{name} continues from {first}, in another folder. Only "taskwalk run" follows '
                "a chain across folders."
            )
        chain.append(task)
    return list(chains.values())
