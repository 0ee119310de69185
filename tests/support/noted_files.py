"""Many notes, each in a file of its own, and their states as each kind of clone sees them. One run checks them all."""

from postil_core.code.files.trees import LiveTree
from postil_core.code.following.follow import Follower
from postil_core.code.following.serialize_places import serialize_places
from postil_core.features.anchors.new_anchors import anchors_at
from postil_core.formats.shared_note import parse_note
from tests.support.team import Member

WAYS = ("personal", "personal, on unsaved work", "shared", "shared, at depth 1")


def follow_all(postil, repo, cases):
    """Each case is a place, and its file before and after. Gives a (state, path, line) for each, by way."""
    paths = [place.partition(":")[0] for place, _, _ in cases]
    repo.commit({path: before for path, (_, before, _) in zip(paths, cases, strict=True)})
    with LiveTree(repo.root) as tree:
        anchors = [anchors_at(tree, repo.root, [place])[0] for place, _, _ in cases]
    notes = {}
    for number, anchor in enumerate(anchors):
        places, seen = serialize_places(repo.root, {}, [anchor])
        notes[f".postil/notes/n{number}.md"] = parse_note("").edited(
            {"at": places, "seen": " ".join(seen)}, "Mind it."
        )
    repo.commit(notes)
    repo.commit({path: after for path, (_, _, after) in zip(paths, cases, strict=True)})
    with LiveTree(repo.root) as tree:
        follower = Follower(tree)
        unsaved = [anchor.model_copy(update={"commit": None}) for anchor in anchors]
        found = [[follower.follow(each).location for each in some] for some in (anchors, unsaved)]
    answers = [[(at.state, at.path, at.line) for at in some] for some in found]
    ada = Member(repo, postil)
    for member in (ada, ada.clone("shallow", "--depth=1")):
        by_name = {a["name"]: (a["state"], a["path"], a["line"]) for a in member.postil("check")["anchors"]}
        answers.append([by_name[f"n{number}"] for number in range(len(cases))])
    return dict(zip(WAYS, answers, strict=True))
