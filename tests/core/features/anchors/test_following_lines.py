import pytest

from tests.support.shops import PYTHON, noted, places

CONFIG = """\
web:
  host: shop.example
  timeout: 30
  workers: 4
queue:
  broker: local
  timeout: 30
  retries: 5
"""


@pytest.mark.parametrize(
    ("edited", "state", "line"),
    [
        ("# Settings\n\n" + CONFIG, "fresh", 9),
        (CONFIG.replace("  ", "    ").replace("\n", "\r\n"), "fresh", 7),
        (CONFIG.replace("30\n  retries", "90\n  retries"), "changed", 7),
        (CONFIG.replace("30\n  workers", "90\n  workers"), "fresh", 7),
        (CONFIG.replace("  timeout: 30\n  retries", "  retries"), "detached", 7),
        (CONFIG.partition("queue")[0], "detached", 7),
        ("queue" + CONFIG.partition("queue")[2] + CONFIG.partition("queue")[0], "fresh", 3),
    ],
)
def test_a_line_is_known_by_its_surroundings(postil, repo, edited, state, line):
    noted(postil, repo, place="app.yml:7", files={"app.yml": CONFIG})
    repo.write({"app.yml": edited})
    assert places(postil) == [(state, "app.yml", line)]


STEPS = ["npm ci", "npm run lint", "npm run test", "npm run build"]


@pytest.mark.parametrize(
    ("steps", "form"),
    [
        (STEPS, "  - run: {}\n"),
        ([*STEPS[:3], "npm run lint:css"], "  - run: {}\n"),
        (["install", "lint", "test", "build"], "  - {}\n"),
    ],
)
def test_a_note_goes_with_its_line(postil, repo, steps, form):
    def text(*order):
        return "steps:\n" + "".join(form.format(steps[n]) for n in order)

    noted(postil, repo, place="ci.yml:3", files={"ci.yml": text(0, 1, 2, 3)})
    repo.write({"ci.yml": text(0, 2, 1, 3)})
    assert places(postil) == [("fresh", "ci.yml", 4)]


@pytest.mark.parametrize(
    ("block", "count"),
    [("job_{}:\n  retries: 3\n", 4), ("job_{}:\n  retries: 3\n", 40), ("-\n  retries: 3\n", 40)],
)
def test_a_line_with_twins_is_changed_in_place(postil, repo, block, count):
    blocks, middle = [block.format(n) for n in range(count)], count // 2
    noted(postil, repo, place=f"ci.yml:{2 * middle + 2}", files={"ci.yml": "".join(blocks)})
    blocks[middle] = blocks[middle].replace(": 3", ": 5")
    repo.write({"ci.yml": "".join(blocks)})
    assert places(postil) == [("changed", "ci.yml", 2 * middle + 2)]


def test_a_twin_does_not_inherit_the_note_of_a_deleted_line(postil, repo):
    blocks = [f"job_{n}:\n  image: base\n  retries: 3\n  stage: test\n" for n in range(12)]
    noted(postil, repo, place="ci.yml:23", files={"ci.yml": "".join(blocks)})
    repo.write({"ci.yml": "".join(blocks[:5] + blocks[6:])})
    assert places(postil)[0][0] == "detached"
    repo.write({"ci.yml": "".join(blocks[:4] + blocks[5:])})
    assert places(postil) == [("fresh", "ci.yml", 19)]


def test_a_line_is_followed_as_it_drifts_from_commit_to_commit(postil, repo):
    words = [f"word{n}" for n in range(12)]
    noted(postil, repo, place="a.txt:2", files={"a.txt": f"first\n{' '.join(words[:6])}\nlast\n"})
    for n in (2, 4, 6):
        repo.commit({"a.txt": f"first\n{' '.join(words[n : n + 6])}\nlast\n"})
    assert places(postil) == [("changed", "a.txt", 2)]


def test_lines_of_code_outlast_a_formatter_and_a_move(postil, repo):
    text = PYTHON.text(Cart=["size", "total"])
    noted(postil, repo, place="src/cart.py:5-6", files={"src/cart.py": text})
    repo.git("mv", "src/cart.py", "src/basket.py")
    repo.write({"src/basket.py": PYTHON.reformatted(text)})
    assert [(a["state"], a["path"], a["line"], a["lastLine"]) for a in postil("check")["anchors"]] == [
        ("fresh", "src/basket.py", 5, 8)
    ]


@pytest.mark.parametrize(
    "line", ["limit = base times two", "limit = base times two less a tenth of the rest"]
)
def test_a_line_that_gains_an_ending_has_changed(postil, repo, line):
    noted(postil, repo, place="a.txt:2", files={"a.txt": f"first line\n{line}\nlast line\n"})
    repo.write({"a.txt": f"first line\n{line} plus one\nlast line\n"})
    assert places(postil) == [("changed", "a.txt", 2)]


@pytest.mark.parametrize(("name", "data"), [("app.yml", CONFIG.encode()), ("logo.png", b"\x89PNG\0\1\2")])
def test_a_whole_file_is_followed(postil, repo, name, data):
    noted(postil, repo, place=name, files={name: data, f"copy-{name}": data})
    repo.git("mv", name, f"new-{name}")
    repo.commit()
    assert places(postil) == [("fresh", f"new-{name}", None)]
    repo.write({f"new-{name}": data + b"more"})
    assert places(postil) == [("changed", f"new-{name}", None)]
    (repo.root / f"new-{name}").unlink()
    assert places(postil)[0][0] == "detached"
