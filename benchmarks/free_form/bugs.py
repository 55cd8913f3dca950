"""For each task, one bug that makes its expected result untrue, as a patch to a copy of its app."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Bug:
    description: str
    file: str
    old: str
    new: str


def auditor(description: str, kind: str, statement: str) -> Bug:
    """A bug that changes the `values` of a Roundup item as an edit to it is saved."""
    return Bug(
        description,
        "detectors/statusauditor.py",
        "def init(db):\n",
        f"def planted(db, cl, nodeid, values):\n    {statement}\n\n"
        f"def init(db):\n    db.{kind}.audit('set', planted)\n",
    )


BUGS = {
    "todomvc/01_add_items.md": Bug(
        "The third todo goes to the top of the list",
        "js/store.js",
        "todos.push(updateData);",
        "todos.splice(todos.length < 2 ? todos.length : 0, 0, updateData);",
    ),
    "todomvc/02_counter.txt": Bug(
        "The counter includes completed todos",
        "js/controller.js",
        "'updateElementCount', todos.active",
        "'updateElementCount', todos.total",
    ),
    "todomvc/03_active_filter.csv": Bug(
        "The Active filter lets completed todos through",
        "js/controller.js",
        "read({ completed: false }, ",
        "read(",
    ),
    "todomvc/04_rename.json": Bug(
        "An edit is shown but never stored",
        "js/controller.js",
        "update(id, {title: title}, ",
        "update(id, {}, ",
    ),
    "todomvc/05_delete.md": Bug(
        "Deleting a todo also deletes the one below it",
        "js/controller.js",
        "that.removeItem(item.id);\n\t\t});\n\n\t\tthat.view.bind('itemToggle'",
        "var next = qs('[data-id=\"' + item.id + '\"]').nextSibling;\n"
        "if (next) { that.removeItem(next.dataset.id); }\n"
        "that.removeItem(item.id);\n\t\t});\n\n\t\tthat.view.bind('itemToggle'",
    ),
    "todomvc/06_complete_all.txt": Bug(
        "Completing all leaves the third row unticked, although the counter goes to zero",
        "js/view.js",
        "qs('input', listItem).checked = completed;",
        "qs('input', listItem).checked = completed && listItem !== this.$todoList.children[2];",
    ),
    "todomvc/07_clear_completed.csv": Bug(
        "The Clear completed button does nothing",
        "js/controller.js",
        "that.removeCompletedItems();",
        "",
    ),
    "todomvc/08_completed_look.md": Bug(
        "A completed todo is grey but not struck through",
        "bower_components/todomvc-common/base.css",
        "text-decoration: line-through;",
        "",
    ),
    "todomvc/09_cancel_edit.json": Bug(
        "Escape saves the edit",
        "js/view.js",
        "this.dataset.iscanceled = true;",
        "return this.blur();",
    ),
    "todomvc/10_blank_todo.txt": Bug(
        "A todo of spaces is accepted",
        "js/controller.js",
        "if (title.trim() === '') {",
        "if (title === '') {",
    ),
    "roundup/01_file_issue.md": Bug(
        "The confirmation gives the number of the previous issue",
        "html/page.html",
        'tal:repeat="m options/ok_message"',
        "tal:repeat=\"m python:[m.replace('issue 6', 'issue 5') for m in options['ok_message']]\"",
    ),
    "roundup/02_missing_title.txt": Bug(
        "Error messages are not shown",
        "html/page.html",
        'tal:condition="options/error_message | nothing"',
        'tal:condition="nothing"',
    ),
    "roundup/03_resolve.csv": Bug(
        "Show All lets resolved issues through",
        "html/page.html",
        "string:-1,1,2,3,4,5,6,7;",
        "string:-1,1,2,3,4,5,6,7,8;",
    ),
    "roundup/04_sort.json": Bug(
        "The Descending box of a sort is ignored",
        "html/issue.index.html",
        "'@sortdir%d'%n",
        "'sortdir%d'%n",
    ),
    "roundup/05_search.md": Bug(
        "A search that finds anything also lists the payroll issue",
        "html/issue.index.html",
        'tal:repeat="i batch"',
        "tal:repeat=\"i python:list(batch) + [db.issue.getItem('3')]"
        ' if request.search_text and batch.sequence_length else batch"',
    ),
    "roundup/06_comment.txt": Bug(
        "Comments lose their last word",
        "detectors/messagesummary.py",
        "    newvalues['summary'] = summary\n",
        "    newvalues['summary'] = summary\n"
        "    newvalues['content'] = newvalues['content'].rsplit(None, 1)[0]\n",
    ),
    "roundup/07_assign.csv": auditor(
        "An issue is assigned to tom, whoever was chosen",
        "issue",
        "if values.get('assignedto'): values['assignedto'] = db.user.lookup('tom')",
    ),
    "roundup/08_total.json": Bug(
        "A new issue starts as resolved, so the list's total stays the same",
        "detectors/statusauditor.py",
        "newvalues['status'] = unread_id",
        "newvalues['status'] = db.status.lookup('resolved')",
    ),
    "roundup/09_profile.md": auditor(
        "A phone number loses its leading zero",
        "user",
        "if values.get('phone'): values['phone'] = values['phone'].lstrip('0')",
    ),
    "roundup/10_priority.txt": auditor(
        "A changed priority is saved one level too low",
        "issue",
        "if values.get('priority'): values['priority'] = str(min(int(values['priority']) + 1, 5))",
    ),
}


def plant(bug: Bug, app: Path) -> None:
    file = app / bug.file
    text = file.read_text(encoding="utf-8")
    if (found := text.count(bug.old)) != 1:
        raise ValueError(f"{bug.file} must hold {bug.old!r} once, but holds it {found} times.")
    file.write_text(text.replace(bug.old, bug.new), encoding="utf-8")
