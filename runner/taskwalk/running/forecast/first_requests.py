"""What would be sent to a model for a sentence, as far as that is known without a screen."""

import json
from pathlib import Path

from taskwalk.agent import acting, apps, judging
from taskwalk.agent.body import Earlier, Job
from taskwalk.agent.prompts import Prompts
from taskwalk.agent.talk import own_tools, with_listing
from taskwalk.agent.tools.built_in import Desktop
from taskwalk.agent.tools.toolbox import Desk, ProjectTools, Toolbox
from taskwalk.language.understand import Line
from taskwalk.plan.model import Task
from taskwalk.running.learning.body import facts_of, step_text
from taskwalk.running.values import Values
from taskwalk.secrets import Secrets


def first_request(
    task: Task, number: int, line: Line, project: Path, secrets: Secrets
) -> dict[str, str]:
    """The screen, and what earlier steps did, follow the message when the step runs."""
    settings = task.settings
    values, prompts = Values(task, secrets, {}, {}), Prompts(project).under(settings)
    start = settings.url if settings.platform == "browser" else settings.app
    in_front = apps.in_front(prompts.apps, values.plain(start or ""))
    earlier = [
        Earlier(text) for text in (*task.preconditions, *map(step_text, task.steps[: number - 1]))
    ]
    facts = facts_of(values, earlier, task.steps[number:], [])
    ensure = task.kind != "task" and line.ensures
    job = Job(line.sentence, task.steps[number - 1].action, ensure=ensure)
    if line.is_claim and not ensure:
        role, message, tools = "judging", "judge", own_tools(prompts, judging.SCHEMAS)
    else:
        idle = Desk(task.file.parent, project, lambda: None, str, print, print)
        idle.desktop = Desktop() if settings.platform == "desktop" else None
        more = apps.offered(Toolbox(ProjectTools(project), idle).specs(), prompts.apps, in_front)
        own = own_tools(prompts, with_listing(acting.schemas(settings), settings))
        role, message, tools = "acting", "act", [*own, *more]
    listed = (f"{tool.name}: {tool.description} {json.dumps(tool.schema)}" for tool in tools)
    return {
        "system": values.veil(prompts.system(role, task.rules, in_front)),
        "tools": "\n".join(listed),
        "message": values.veil(prompts.message(message, task=facts, job=job)),
    }
