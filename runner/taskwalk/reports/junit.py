"""The run as JUnit XML, for Jenkins and GitLab."""

import posixpath
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from taskwalk.reports import changes, joining, model_work, outline, standings, wording
from taskwalk.reports.escaping import one_line, printable
from taskwalk.results.history import Past
from taskwalk.results.model import ItemResult, Outcome, RunResult
from taskwalk.retelling import retold
from taskwalk.translation import tr

# `blocked` and `not_run` are errors, not skips: a CI server shows a run with skips as green.
_ELEMENTS: dict[Outcome, str] = {
    "failed": "failure",
    "error": "error",
    "blocked": "error",
    "not_run": "error",
    "skipped": "skipped",
}
_TOP = "tasks"


def junit(result: RunResult, run_folder: Path) -> str:
    attached_from = _from_the_project(run_folder)
    root = Element("testsuites", name="taskwalk", time=f"{result.run.seconds:.3f}")
    for folder, items in outline.by_folder(result).items():
        if shown := [item for item in items if _is_a_case(item)]:
            seconds = sum(item.seconds for item in items)
            suite = SubElement(root, "testsuite", name=folder or _TOP, time=f"{seconds:.3f}")
            suite.set("timestamp", result.run.started[:19])
            suite.extend([_case(item, attached_from) for item in shown])
    # Even when every item had finished, such a run must not look whole.
    missing = ", ".join(result.run.missing_shards)
    if result.run.interrupted or missing:
        suite = SubElement(root, "testsuite", name="taskwalk", time="0.000")
        case = SubElement(suite, "testcase", classname="taskwalk.run", name="The run finishes")
        text = tr("The run was interrupted.")
        if missing:
            text = tr("These shards are missing: {shards}.", shards=missing)
        kind = "missing_shard" if missing else "interrupted"
        SubElement(case, "error", type=kind, message=text).text = text
    _tell_apart(root)
    for suite in root:
        _count(suite)
        suite.set("skipped", str(len(suite.findall(".//skipped"))))
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{printable(tostring(root, "unicode"))}\n'


def _is_a_case(item: ItemResult) -> bool:
    """Setups and teardowns would swell the number of tests, so only those in trouble count."""
    return item.kind == "task" or item.outcome not in ("passed", "skipped")


def _from_the_project(run_folder: Path) -> str | None:
    """GitLab finds a screenshot among a job's artifacts by its path from the project."""
    try:
        return run_folder.absolute().relative_to(Path.cwd()).as_posix()
    except (ValueError, OSError):
        return None


def _tell_apart(root: Element) -> None:
    """`a.b.md` and `a_b.md` have one class, and both servers would keep one case of the two."""
    seen: Counter[tuple[str | None, str | None]] = Counter()
    for case in root.iter("testcase"):
        key = case.get("classname"), case.get("name")
        seen[key] += 1
        if seen[key] > 1:
            case.set("name", f"{key[1]} ({seen[key]})")


def _case(item: ItemResult, attached_from: str | None) -> Element:
    file, case_id = outline.file_and_case(item)
    # Jenkins splits the class at its last dot, and GitLab merges cases of equal class and name.
    folder, name = posixpath.split(file.replace(".", "_"))
    prefix = case_id if item.kind == "task" else f"{item.kind.capitalize()} {case_id}".strip()
    case = Element(
        "testcase",
        classname=f"{folder.replace('/', '.') or _TOP}.{name}",
        name=one_line(f"{prefix}: {outline.title(item)}" if prefix else outline.title(item)),
        time=f"{item.seconds:.3f}",
    )
    standing, reason = standings.standing(item), retold(item.reason)
    if standing == "known":
        # As pytest's expected failures are, so that the job's colour agrees with the exit status.
        said = one_line(tr("Known issue {issue}: {reason}", issue=item.known_issue, reason=reason))
        SubElement(case, "skipped", message=said).text = f"{said}\n\n{_account(item)}"
    elif tag := _ELEMENTS.get(item.outcome):
        problem = SubElement(case, tag, message=one_line(reason))
        problem.text = reason if tag == "skipped" else _account(item)
        if tag != "skipped":
            problem.set("type", item.outcome)
    for attempt in (one for one in item.other_attempts if one.outcome != "passed"):
        # Surefire's elements, which the Jenkins schema has and GitLab passes over.
        tag = "flaky" if item.outcome == "passed" else "rerun"
        tag += "Failure" if attempt.outcome == "failed" else "Error"
        earlier = SubElement(
            case, tag, type=attempt.outcome, message=one_line(retold(attempt.reason))
        )
        SubElement(earlier, "stackTrace").text = _account(attempt)
    notes = [
        tr(wording.CHECKED_NOTHING) if standing == "unchecked" else "",
        *changes.told(item, Past()),
        *model_work.of_item(item),
        wording.known_issue(item),
        item.worker and tr("Run by {worker}", worker=retold(item.worker)),
        item.video and joining.labelled(tr("Video"), item.video),
        joining.labelled(tr("Report"), outline.page(item)),
    ]
    # No text of a tester's may name a file for the server to attach.
    told = [one_line(note).replace("[[", "[ [") for note in notes if note]
    picture = outline.evidence(item) if standing in ("failed", "error") else None
    if picture and attached_from and not {*"[]|"} & {*attached_from, *picture}:
        told.append(f"[[ATTACHMENT|{attached_from}/{picture}]]")
    SubElement(case, "system-out").text = "\n".join(told)
    return case


def _account(item: ItemResult) -> str:
    """The reason and the steps, since GitLab shows an element's text and not its message."""
    told = [retold(item.reason), ""]
    for step in item.steps:
        told.append(f"{step.number}. [{wording.step_label(step)}] {one_line(step.action)}")
        details = [
            (tr("Expected"), step.expected),
            (tr("Seen"), outline.seen(step)),
            (tr("Why"), retold(step.reason)),
        ]
        details += outline.unseen_troubles(step)
        told += ["   " + joining.labelled(name, one_line(text)) for name, text in details if text]
    return "\n".join(told).strip()


def _count(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
