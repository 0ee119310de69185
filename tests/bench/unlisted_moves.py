"""What the published Java labels leave out: methods that look deleted but went on, and copies.

unlisted_moves.tsv is model-labelled; docs/anchors.md has the method. A row has a commit, where a method was, and each
place that it went to, or `?` if that could not be decided.
"""

from pathlib import Path

_ROWS = [row.split("\t") for row in Path(__file__).with_suffix(".tsv").read_text().splitlines()]
_MOVES = {(commit, was): now for commit, was, *now in _ROWS}


def completed(commit, fate, before, after):
    """The fate's group and right answers with those gaps filled. The group is None if it cannot be decided."""
    group, file, definition, right = fate
    spots = {(f.path, d.symbol, d.line): (f, d) for spots in after.values() for f, d in spots}
    if group == "deleted":
        places = _MOVES.get((commit.name, _place(file, definition)), [])
        right = {key for key, spot in spots.items() if _place(*spot) in places} if places else set()
        return None if places == ["?"] else "unlisted" if right else group, right
    # Of a method that was copied to several places, a label names one.
    digests = {definition.digest, *(spots[key][1].digest for key in right)}
    return group, right | {
        (f.path, d.symbol, d.line)
        for method, spots in after.items()
        if method.name == definition.name and method not in before
        for f, d in spots
        if d.digest in digests and _is_a_copy_of(file, f)
    }


def _place(file, definition):
    return f"{'/'.join(file.path.split('/')[-2:])}:{definition.line}"


def _is_a_copy_of(original, file):
    """Equal methods prove little unless their files are much the same too."""
    ours, theirs = ({line.strip() for line in each.lines} for each in (original, file))
    return len(ours & theirs) >= 0.8 * max(len(ours), len(theirs))
