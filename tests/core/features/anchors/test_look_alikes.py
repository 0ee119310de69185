"""A note on lines stays on its own when blocks that look like theirs come and go. FUZZ_SEED picks other cases."""

import os
import random

from tests.support.noted_files import follow_all

NAMES = "web db cache queue worker proxy mail search auth billing cron admin".split()  # noqa: SIM905
SETTINGS = {
    "replicas": "1 1 2",
    "timeout": "30 30 60",
    "retries": "3 5",
    "debug": "false true",
    "port": "80 443",
}
SENTENCES = ["Run `make {}` first.", "It waits {} seconds.", "Set it to {}.", "Ask before you change {}."]


def pairs(form):
    return lambda settings: [form.format(*each) for each in settings.items()]


def sentences(settings):
    return [SENTENCES[len(key) % 4].format(f"{key} {value}") for key, value in settings.items()]


# A suffix, what the file begins with, and a block's lines above its settings, as settings, and below them.
FORMS = [
    (".yml", "services:\n", "  {}:\n", pairs("    {}: {}"), ""),
    (".yaml", "", "{}:\n  deploy:\n", pairs("    {}: {}"), "\n"),
    (".yml", "steps:\n", "- name: {}\n  with:\n", pairs("    {}: {}"), ""),
    (".yaml", "", "---\nkind: Service\nmetadata:\n  name: {}\nspec:\n", pairs("  {}: {}"), ""),
    (".yml", "hosts:\n", "  - zone: north\n", pairs("    {}: {}"), "    host: {}\n"),
    (".toml", 'title = "Shop"\n\n', "[{}]\n", pairs("{} = {}"), "\n"),
    (".toml", "", "[[server]]\n", pairs("{} = {}"), 'name = "{}"\n\n'),
    (".toml", "", "[[server]]\n", pairs("{} = {}"), 'host = "{}"\n'),
    (".md", "# Manual\n\n", "## {}\n\n", sentences, "\n"),
    (".md", "", "## {}\n\n### Settings\n\n", pairs("- `{}` is {}"), "\n"),
]


def case(rng, number, *, own_line):
    """The place, the file before and after, and the line afterwards. `own_line` says what becomes of that."""
    suffix, start, above, written, below = rng.choice(FORMS)
    keys = rng.sample(sorted(SETTINGS), rng.randint(1, 4))

    def settings():
        return {key: rng.choice(SETTINGS[key].split()) for key in keys}

    names = rng.sample(NAMES, 8)
    blocks = [(name, written(settings())) for name in names[: rng.randint(1, 5)]]
    own, row = rng.randrange(len(blocks)), rng.randrange(len(keys))
    own_name, own_lines = blocks[own]

    def text():
        parts = [
            above.format(name) + "".join(f"{line}\n" for line in lines) + below.format(name)
            for name, lines in blocks
        ]
        at = next(n for n, (name, _) in enumerate(blocks) if name == own_name)
        return start + "".join(parts), (start + "".join(parts[:at]) + above).count("\n") + row + 1

    before, line = text()
    for name in names[5 : 5 + rng.randint(1, 2)]:
        alike = list(own_lines) if rng.random() < 0.7 else written(settings())
        blocks.insert(rng.choice([own, own + 1, rng.randint(0, len(blocks))]), (name, alike))
    if own_line == "edited":
        own_lines[row] = own_lines[row].replace(" ", " 9", 1) if suffix == ".md" else own_lines[row] + "9"
    elif own_line == "deleted":
        del own_lines[row]
    after, line_now = text()
    return f"case{number}{suffix}:{line}", before, after, line_now


def outcomes(postil, repo, count, own_line):
    rng = random.Random(int(os.environ.get("FUZZ_SEED", "1")))
    cases = [case(rng, number, own_line=own_line) for number in range(count)]
    for way, answers in follow_all(postil, repo, [each[:3] for each in cases]).items():
        rows = [
            (state, (path, line) == (place.partition(":")[0], own), place, before, after, line)
            for (state, path, line), (place, before, after, own) in zip(answers, cases, strict=True)
        ]
        print(
            f"{own_line}, {way}: {sum(row[1] and row[0] != 'detached' for row in rows)} of {count} on their own line"
        )
        yield way, rows


def test_a_note_stays_on_its_own_line_when_look_alikes_are_put_in(postil, repo):
    for way, rows in outcomes(postil, repo, 200, "kept"):
        assert [row for row in rows if row[0] != "detached" and not row[1]] == [], way
        assert sum(row[0] == "fresh" for row in rows) >= 0.95 * len(rows), way


def test_a_look_alike_does_not_vouch_for_an_edited_line(postil, repo):
    for way, rows in outcomes(postil, repo, 60, "edited"):
        assert [row for row in rows if row[0] == "fresh"] == [], way
        if way != "shared, at depth 1":
            assert [row for row in rows if row[0] == "changed" and not row[1]] == [], way


def test_a_look_alike_does_not_inherit_the_note_of_a_deleted_line(postil, repo):
    for way, rows in outcomes(postil, repo, 60, "deleted"):
        assert [row for row in rows if row[0] == "fresh"] == [], way
