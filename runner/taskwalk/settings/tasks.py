"""The settings that describe a task, and those that guard it."""

from pydantic import Field

from taskwalk.settings.topic import Topic


class TaskSettings(Topic):
    """Tasks"""

    vars: dict[str, str] = Field(default_factory=dict)
    """Values for `${name}` in steps. Names ignore letter case."""
    tags: tuple[str, ...] = ()
    """Names for `--tag` and `gate` to select by."""
    columns: dict[str, str] = Field(default_factory=dict)
    """What a table's headers mean, where that is ambiguous: `{Result: expected}`."""
    examples: str | None = None
    """A file of test data, such as `_data/users.csv`. The task runs once for each row."""
    chain: bool = False
    """Whether the cases of this file or folder continue one another."""
    skip: str | None = None
    """`true`, or the reason. It reaches a setup or teardown only from that file itself."""
    known_issue: str | None = None
    """A link to the ticket for which the task is expected to fail."""
    on_request: bool = False
    """In a folder's rules: the folder runs only when it, or something in it, is named."""


class GuardSettings(Topic):
    """Guards"""

    dismiss: tuple[str, ...] = ()
    """Controls that are pressed whenever they are in the way."""
    never: tuple[str, ...] = ()
    """Controls that nothing may press."""
    allow: tuple[str, ...] | None = None
    """The sites that steps may visit, such as `"*.shop.test"`. Unset, only a model is bound."""
    rewrite_urls: dict[str, str] = Field(default_factory=dict)
    """Addresses to swap, for cases that name production: `{"https://a.com": "https://a.test"}`."""
    mask: tuple[str, ...] = ()
    """Texts to hide in all output, such as a password written into an old case."""
    confirm_sensitive: bool = True
    """`false` lets a model press a sensitive control unasked. `never` still binds it."""
