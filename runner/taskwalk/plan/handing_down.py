"""Reads a folder's rules and phrases, and adds them to what the folders above hand down."""

from dataclasses import dataclass, replace
from pathlib import Path

from taskwalk.errors import UnreadableFile
from taskwalk.language.phrase import Phrase
from taskwalk.plan.declared import BadSetting
from taskwalk.plan.layers import ProjectLayers
from taskwalk.plan.listing import Listing
from taskwalk.plan.model import Remark
from taskwalk.plan.phrases import read_phrases
from taskwalk.plan.procedures import read_procedures
from taskwalk.plan.readers.reading import Transcribe
from taskwalk.plan.rules import FolderRules, folder_rules
from taskwalk.plan.scope import Scope


@dataclass(frozen=True)
class Entered:
    scope: Scope
    rules: list[tuple[str, FolderRules]]
    """The folder's own, each with its file's id."""
    warnings: list[Remark]
    unread: list[tuple[Path, UnreadableFile | BadSetting]]
    """While there is one, nothing may run in this scope: it could lack a `never`."""


def above_root(root: Path, project: ProjectLayers, transcribe: Transcribe | None = None) -> Scope:
    home = project.toml.base
    return Scope(
        root,
        home,
        (project.toml,),
        project.overrides,
        procedures=read_procedures(root, home),
        transcribe=transcribe,
    )


def enter(path: Path, listing: Listing, outer: Scope) -> Entered:
    own: list[tuple[str, FolderRules]] = []
    phrases: list[Phrase] = []
    remarks: list[Remark] = []
    unread: list[tuple[Path, UnreadableFile | BadSetting]] = []
    for file in (*listing.special["rules"], *listing.special["phrases"]):
        id = outer.id_of(file)
        try:
            if file in listing.special["rules"]:
                own.append((id, rules := folder_rules(file, id)))
                remarks += (Remark(id, text) for text in rules.warnings)
            else:
                found, warnings = read_phrases(file, id, phrases)
                phrases += found
                remarks += (Remark(id, text) for text in warnings)
        except (UnreadableFile, BadSetting) as error:
            unread.append((file, error))
    scope = replace(
        outer,
        layers=(*outer.layers, *(rules.layer for _, rules in own)),
        rules=(*outer.rules, *(rules.prose for _, rules in own if rules.prose)),
        phrases=(*phrases, *outer.phrases),
    )
    chain = (outer.chain or outer.id_of(path) or ".") if scope.settings().chain else None
    return Entered(replace(scope, chain=chain), own, remarks, unread)
