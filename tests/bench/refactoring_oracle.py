"""What became of each method in real commits, whose refactorings people have validated.

`liu` is the Java set of Liu and others, "An Automated Approach to Discovering Software Refactorings by Comparing
Successive Versions" (2025), as Nikolaos Tsantalis corrected it. `tsantalis` is that of Tsantalis, Ketkar and Dig,
"RefactoringMiner 2.0" (2020). `python` and `kotlin` are RefactoringMiner's own. A clone of it holds all four, and the
commits' files.
"""

import json
import re
import zlib
from collections import defaultdict
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from postil_core.git.runner import Git

ORACLE = "HEAD:src/test/resources/oracle"
# As it stood in December 2019, for that paper.
_TSANTALIS_LABELS = "10211764ac8368629f78f0034383d6048515ff1c"

_METHOD = r"\w+ (?:abstract )?(?:[\w.<>]+\.)?([\w$]+)\((.*?)\)(?: : .*?)?"
_MOVED = re.compile(
    rf"(?:Move|Move And Rename|Pull Up|Push Down) Method {_METHOD} from class (\S+) to {_METHOD} from class (\S+)"
)
_RENAMED = re.compile(rf"Rename Method {_METHOD} (?:renamed )?to {_METHOD} in class (\S+)")
_CLASS = re.compile(r"(?:Move|Rename|Move And Rename) Class (\S+) [a-z ]+ to (\S+)")
# The labels start a module's name at folders of their own choosing.
_PYTHON_PACKAGE = re.compile(r"(?<= )(?:[a-z_]\w*\.)+?(?=[a-z_]\w*\.(?:_?[A-Z]|__module__))")
_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")


class Method(NamedTuple):
    owner: str
    name: str
    parameters: tuple[str, ...]


class Commit(NamedTuple):
    name: str
    is_held_out: bool
    before: dict[str, str]
    """Path to blob."""
    after: dict[str, str]
    refactorings: list[str]


def commits(clone, labelled_by):
    git, suffix = Git(clone), _SUFFIXES.get(labelled_by, ".java")
    rows = (row.split(None, 3) for row in git.paths("ls-tree", "-r", f"{ORACLE}/commits"))
    blobs = {path: blob for _, _, blob, path in rows}
    for labelled, true in SETS[labelled_by](git):
        project = labelled["repository"].rpartition("/")[2].removesuffix(".git")
        if not (listed := blobs.get(f"{project}-{labelled['sha1']}.json")):
            continue
        files = json.loads(git.require("cat-file", "blob", listed))
        before, after = (
            {
                path: blobs.get(f"{project}-{files[commit]}/{path}")
                for path in files[side]
                if path.endswith(suffix)
            }
            for commit, side in (("parentCommitId", "filesBefore"), ("currentCommitId", "filesCurrent"))
        )
        if before and all([*before.values(), *after.values()]):
            refactorings = [" ".join(each["description"].split()) for each in true]
            if suffix == ".py":
                refactorings = [_PYTHON_PACKAGE.sub("", text) for text in refactorings]
            name = f"{project}-{labelled['sha1'][:8]}"
            yield Commit(name, _is_held_out(labelled_by, project), before, after, refactorings)


def _is_held_out(labelled_by, project):
    """No weight was set on these, and their errors have not been read. Keep it so."""
    return labelled_by == "kotlin" or (labelled_by == "tsantalis" and zlib.crc32(project.encode()) % 4 == 3)


def _liu(git):
    for name in git.paths("ls-tree", "--name-only", f"{ORACLE}/tse-dataset"):
        for labelled in json.loads(git.require("show", f"{ORACLE}/tse-dataset/{name}"))["results"]:
            proposed = [each for part in labelled.values() if isinstance(part, list) for each in part]
            yield labelled, [each for each in proposed if each["validation"]]


def _validated(blob, git):
    for labelled in json.loads(git.require("cat-file", "blob", blob)):
        yield labelled, [each for each in labelled["refactorings"] if each["validation"] in ("TP", "CTP")]


_SUFFIXES = {"python": ".py", "kotlin": ".kt"}
SETS = {"liu": _liu, "tsantalis": partial(_validated, _TSANTALIS_LABELS)} | {
    name: partial(_validated, f"{ORACLE}/{name}-dataset/data.json") for name in _SUFFIXES
}


def methods_in(files):
    """Method to [(file, definition)], less constructors and the methods of local and anonymous classes."""
    found = defaultdict(list)
    for file in files:
        for d in file.definitions:
            if d.kind in ("function", "method") and (owner := _owner(file, d)):
                found[Method(owner, d.name, _parameters(d))].append((file, d))
    return found


def _owner(file, definition):
    """As the labels spell it."""
    path, owner = PurePosixPath(file.path), definition.owner
    if definition.language == "java":
        if definition.node.type != "method_declaration" or not _is_member(definition.node):
            return None
    elif owner and not all(d.kind in ("class", "type") for d in file.by_symbol.get(owner) or [definition]):
        return None
    if definition.language == "python":
        return f"{path.stem}.{owner or '__module__'}"
    package = re.search(r"^\s*package\s+([\w.]+)", file.text, re.MULTILINE)
    if definition.language == "kotlin":
        is_in_companion = owner and definition.node.parent.parent.type == "companion_object"
        owner = f"{owner}.Companion" if is_in_companion else owner or f"{path.stem}.module"
    return f"{package[1]}.{owner}" if package else owner


def _parameters(definition):
    """Only Java's overloads are told apart. The others are left out."""
    written = (
        definition.node.child_by_field_name("parameters").named_children
        if definition.language == "java"
        else []
    )
    return tuple(re.findall(r"[\w$]+", p.text.decode())[-1] for p in written if "parameter" in p.type)


def fates(commit, before, after):
    """For each method that left its place: its group, its file and definition, and every right answer."""
    is_java = next(iter(commit.before)).endswith(".java")
    classes, moves, doubted = _labels(commit.refactorings, is_java)
    if not is_java:
        # A label that is spelled in some other way must not leave its method looking deleted.
        known = {*before, *(method._replace(owner=_mapped(method.owner, classes)) for method in before)}
        doubted |= {method.name for method in moves if method not in known}
    namesakes = defaultdict(list)
    for method, spots in after.items():
        namesakes[method[:2]] += spots
    for method, spots in before.items():
        now = method._replace(owner=_mapped(method.owner, classes))
        if len(spots) > 1 or doubted & {method.name, method.owner.rpartition(".")[2]}:
            continue
        if targets := moves.get(method) or moves.get(now):
            group, right = "refactored", [spot for target in targets for spot in after.get(target, [])]
            # It is also still there, as a stub or as an override, and that is where a note stays.
            if not right or namesakes[now[:2]]:
                continue
        elif now in after:
            group, right = "carried", after[now]
            if any(file.path == spots[0][0].path and d.symbol == spots[0][1].symbol for file, d in right):
                continue
        elif namesakes[now[:2]]:
            continue
        else:
            group, right = "deleted", []
        yield group, *spots[0], {(file.path, d.symbol, d.line) for file, d in right}


def _labels(refactorings, with_parameters):
    classes, moves, doubted = {}, defaultdict(list), set()

    def method(owner, name, parameters):
        names = re.findall(r"(?:^|, )([\w$]+) ", parameters) if with_parameters else []
        return Method(owner, name, tuple(names))

    for text in refactorings:
        if text.startswith(("Split ", "Merge ")) and text.split()[1] in ("Method", "Class"):
            doubted.update(re.findall(r"[\w$]+", text))
        elif found := _CLASS.fullmatch(text):
            classes[found[1]] = found[2]
        elif found := _MOVED.fullmatch(text):
            moves[method(*found.group(3, 1, 2))].append(method(*found.group(6, 4, 5)))
        elif found := _RENAMED.fullmatch(text):
            moves[method(*found.group(5, 1, 2))].append(method(*found.group(5, 3, 4)))
    return classes, moves, doubted


def _mapped(owner, classes):
    outer, dot, inner = owner.rpartition(".")
    return classes.get(owner) or (_mapped(outer, classes) + dot + inner if outer else owner)


def _is_member(node):
    while (node := node.parent).type != "program":
        if node.type not in _TYPES and not node.type.endswith(("_body", "_body_declarations")):
            return False
    return True
