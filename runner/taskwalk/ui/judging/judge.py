"""Hands a check to the judge of its kind, and holds back what a broken screen can't prove."""

from dataclasses import replace

from taskwalk.ui import checks
from taskwalk.ui.judging.apps import judge_app
from taskwalk.ui.judging.instead import instead_of
from taskwalk.ui.judging.misreading import weigh
from taskwalk.ui.judging.places import judge_place
from taskwalk.ui.judging.presence import judge_present
from taskwalk.ui.judging.rows import judge_count, judge_rows
from taskwalk.ui.judging.states import judge_state
from taskwalk.ui.judging.texts import judge_before, judge_shown
from taskwalk.ui.judging.values import judge_value
from taskwalk.ui.snapshot import Snapshot
from taskwalk.ui.verdict import BLANK, Verdict


def judge(check: checks.Check, snapshot: Snapshot) -> Verdict:
    if snapshot.crash:
        return Verdict(False, snapshot.crash, "the app has crashed")
    if isinstance(check, checks.Running | checks.WindowOpen):
        return judge_app(check, snapshot)
    if getattr(check, "in_view", False):
        snapshot = replace(snapshot, is_paged=True)
    verdict = _judge(check, snapshot)
    if verdict.missing and not snapshot.dialog:
        verdict = replace(verdict, why=verdict.why + instead_of(verdict.missing, snapshot))
    verdict = weigh(check, verdict, snapshot)
    if snapshot.astray:
        verdict = _astray(check, verdict, snapshot)
    if snapshot.dialog and (not verdict.holds or checks.claims_absence(check)):
        if _is_about_dialog(check) and verdict.holds is False:
            return verdict
        said = next(iter(snapshot.dialog.lines), "")
        why = f'a dialog that says "{said}" is open, and hides the page. Accept or dismiss it first'
        return Verdict(None, said, why)
    # Everything is absent from a page that has crashed.
    if verdict.holds and checks.claims_absence(check):
        if snapshot.status >= 500:
            why = (
                f"the server answered with an error page ({snapshot.status}), which proves nothing"
            )
            return Verdict(None, " ".join(snapshot.root.lines[:2]), why)
        if snapshot.root.is_blank:
            return BLANK
    return verdict


def _astray(check: checks.Check, verdict: Verdict, snapshot: Snapshot) -> Verdict:
    astray, modal = snapshot.astray, snapshot.modal
    is_in_dialog = modal and verdict.nodes and modal in snapshot.around(verdict.nodes[0])
    if verdict.holds and is_in_dialog:
        return verdict
    if verdict.holds and checks.claims_absence(check):
        return Verdict(None, verdict.observed, f"{astray}, so this proves nothing about the app")
    if verdict.holds:
        return replace(verdict, observed=f"{verdict.observed} ({astray})")
    return replace(verdict, why=f"{verdict.why}. Note that {astray}")


def _is_about_dialog(check: checks.Check) -> bool:
    match check:
        case checks.Shown():
            return True
        case checks.Present(target=target) | checks.Value(target=target):
            return target.kind == "dialog"
    return False


def _judge(check: checks.Check, snapshot: Snapshot) -> Verdict:
    match check:
        case checks.Shown():
            return judge_shown(check, snapshot)
        case checks.Present():
            return judge_present(check, snapshot)
        case checks.Value():
            return judge_value(check, snapshot)
        case checks.Count():
            return judge_count(check, snapshot)
        case checks.Before():
            return judge_before(check, snapshot)
        case checks.State():
            return judge_state(check, snapshot)
        case checks.Every() | checks.EveryState() | checks.Sorted() | checks.Amount():
            return judge_rows(check, snapshot)
        case checks.Running() | checks.WindowOpen():
            return judge_app(check, snapshot)
        case _:
            return judge_place(check, snapshot)
