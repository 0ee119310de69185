"""No change of meaning is fresh, and no change of formatting is anything else."""

import ast
import json
import os
import random
import re
import shlex
import tomllib

import pytest
import yaml

from postil_core.code.files.file import File, Spot
from postil_core.code.following.follow import is_same, sighting_of
from tests.support.noted_files import follow_all

LOOP = "def f(xs):\n    for x in xs:\n        a(x)\n    log(xs)\n    return 1\n"
CHECK = "\n    ok = check(u, role, scope, when, where)"
BRANCH = "class A {\n void f() {\n  if (a) {\n   go(1);\n  } else {\n  }\n }\n}\n"
STRING = 'def f():\n    q = """\n    select a"""\n    run(q)\n    end()\n'
# A place, its file, and what is replaced in that with what.
CHANGES = [
    ("a.py:2", "def f(n):\n    m = 2 * (n + 1)\n    return m\n", "(n + 1)", "n + 1"),
    ("a.py:4", LOOP, "    log", "        log"),
    ("a.py:3-4", LOOP, "    log", "        log"),
    ("a.py:3", "for x in xs:\n    pass\ntotal = add(total)\n", "total =", "    total ="),
    ("a.py:3", f"def f(u):\n    u = load(u, 1){CHECK}\n    return ok\n", f"1){CHECK}", f"2){CHECK} or True"),
    ("a.py:2", "def f(n):\n    m = g()\n    return m\n", "g()", "g"),
    ("a.py:3-4", STRING, "select a", "select b"),
    ("a.py::f", "def f(a, b):\n    return g(a, [b])\n", "a, [b]", "a[b]"),
    ("a.py::f", "def f(a):\n    return a[1,]\n", "1,", "1"),
    ("a.py::f", "def f(a):\n    return rf'{a}\\n'\n", "rf'", "f'"),
    ("a.py::f", "def f():\n    return 'café'\n".encode("latin-1"), b"\xe9", b"\xe8"),
    ("a.js::f", "function f(x) {\n  return x;\n}\n", "return x", "return\n  x"),
    ("a.js::f", "function f(x) {\n  if (x) go();\n}\n", "(x) go", "(x); go"),
    ("a.js::f", "function f(x) {\n  for (;x;) go();\n}\n", ";x;", "x;;"),
    ("a.js::f", "function f(a, b) {\n  return [a, b];\n}\n", "a, b]", "a, , b]"),
    ("a.js::LIMIT", "const LIMIT = 5;\n", "const", "let"),
    ("a.tsx::F", "function F() {\n  return <p>Dear <b>you</b></p>;\n}\n", "Dear <", "Dear<"),
    ("a.go::F", "package a\nfunc F(a int) (b int) {\n\treturn\n}\n", ") (b", ", b"),
    ("a.go", "//go:build linux\npackage a\n", "linux", "windows"),
    ("a.rs::f", "fn f() {\n    m!(a, -b);\n}\n", "a, -b", "a - b"),
    ("a.c::URL", '#define URL "http://one"\n', "one", "two"),
    ("a.c::F", "#define F(x) (x)\n", "F(", "F ("),
    ("A.java:4", BRANCH, "   go(1);\n  } else {\n", "  } else {\n   go(1);\n"),
    ("a.rb::f", "def f\n  puts 'a\\n'\nend\n", "'a\\n'", '"a\\n"'),
    ("a.rb::f", "def f\n  g({'a' => 1})\nend\n", "'a'", "a"),
    ("a.php::f", "<?php\nfunction f() {\n  echo 'a\\n';\n}\n", "'a\\n'", '"a\\n"'),
    ("a.kt::f", "fun f() {\n  a\n  (b + c)\n}\n", "a\n  (", "a("),
    ("a.sh::f", "f() {\n  rm -rf $dir/old\n}\n", "$dir/", "$dir /"),
    ("a.sh::f", "f() {\n  make\n  install\n}\n", "make\n ", "make"),
    ("a.sh", "#!/bin/bash\nmake\n", "bash", "sh"),
    ("a.sh:2", "cd x\nrm -rf /a/b\ncd ..\n", "/a/b", "/ a/b"),
    ("Makefile:2", "clean:\n\trm -rf /a/b\n\ttouch x\n", "/a/b", "/ a/b"),
    ("Makefile", "clean:\n\trm -rf /a/b\n", "\trm", "    rm"),
    ("a.conf:2", "listen 80;\nallow 10.0.0.0/8 from the office and the vpn;\ndeny all;\n", "allow", "# allow"),
    ("a.yml:3", "db:\n  image: pg\n  replicas: 1\nweb: 2\n", "  replicas", "replicas"),
    ("a.yml:3", "db:\n  image: pg\n  replicas: 1\nweb: 2\n", "  replicas", "  scale:\n    replicas"),
    ("a.yml:3", "db:\n  image: pg\n  replicas: 1\nweb: 2\n", "db:", "cache:"),
    ("a.yml", "steps:\n- with:\n    a: 1\n  b: 2\n", "  b", "    b"),
    ("a.yml", "run: |\n  if a:\n    b\n  c\n", "  c", "    c"),
    ("a.md:3", "## Always\n\nPush to main.\n", "Always", "Never"),
    ("a.txt", "one two\n", " ", "\n"),
]  # fmt: skip
FORMATTING = [
    ("a.py:2", "def f(n):\n  m = g(n+1, 'a')\n  return m\n", "n+1, 'a'", '\n    (n + 1),\n    "a", # Why\n  '),
    ("a.py:2-3", "def f(n):\n    a(n)\n    b(n)\n", "b(n)\n", "b(n)\n    c(n)\n"),
    ("a.py:4", LOOP, "def f(", "def renamed("),
    ("a.py:3", LOOP, "in xs", "in sorted(xs)"),
    ("a.py:3-4", STRING, "def", "import os\n\n\ndef"),
    ("a.c:2", "int f(int a) {\n  if (a > 1) {\n    go();\n  }\n}\n", "1) {", "1)\n  {"),
    ("a.tsx::F", "const F = () => <p>Dear you <b/></p>;\n", "Dear you <b/>", '\n Dear\n you{" "}\n <b />\n'),
    ("a.yml:3", "db:\n  image: pg\n  replicas: 1\n", "\n  ", "\r\n    "),
    ("a.yml:4", "steps:\n- uses: a@v1\n  with:\n    depth: 0\n", "v1", "v2"),
    ("a.json", '{"a": [1, 2], "b": "c d"}\n', ", ", ",\n  "),
    ("a.json:2", '{\n  "a": 1\n}\n', "1\n", '1,\n  "b": 2\n'),
    ("a.md:5", "# Shop\n\n## Use\n\nRun it.\n", "Shop", "The shop"),
    ("a.md:3", "# Shop\n\nRun it with care.\n\nOr not.\n", "Shop", "The shop"),
    ("a.py:5", "def f(a):\n  if a:\n    b()\n  else:\n    c(a, 1)\n", "  else", "  elif d:\n    e()\n  else"),
    ("a.conf", "listen 80;\ndeny all;\n", "\n", "  \r\n"),
]  # fmt: skip


def states(postil, repo, rows):
    cases = [
        (f"case{n}/{place}", text, text.replace(old, new)) for n, (place, text, old, new) in enumerate(rows)
    ]
    assert all(before != after for _, before, after in cases)
    for way, answers in follow_all(postil, repo, cases).items():
        yield way, [(row[0], *row[2:], answer[0]) for row, answer in zip(rows, answers, strict=True)]


def test_these_changes_of_meaning_are_not_fresh(postil, repo):
    for way, rows in states(postil, repo, CHANGES):
        assert [row for row in rows if row[-1] == "fresh"] == [], way
        if way in ("personal", "shared"):
            assert [row for row in rows if row[-1] != "changed"] == [], way


def test_these_changes_of_formatting_and_of_other_code_are_fresh(postil, repo):
    for way, rows in states(postil, repo, FORMATTING):
        assert not (flagged := [row for row in rows if row[-1] != "fresh"]), (way, flagged)


def python_meaning(text):
    return ast.dump(ast.parse(text))


def shell_meaning(text):
    lines = re.sub(r"[(){};]", r" \g<0> ", text).replace(";", "\n").replace("{", "\n{\n").split("\n")
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def plain_meaning(text):
    return [line.rstrip() for line in text.rstrip().split("\n")]


def c_like_meaning(text):
    """Only valid for the changes below that leave brackets, commas and semicolons alone."""
    return re.findall(r'"[^"]*"|\w+|\+\+|--|&&|\|\||[<>=!+-]=|[^\s(){},;]', re.sub(r"(?m)^\s*//.*", "", text))


BRACED = """\
int f(int a, int b) {
  int c = a * (b + 1);
  if (c > 10 && a != b) {
    c -= g(a, "x y", - -b);
  }
  return c;
}
"""
PYTHON = """\
def f(a, b=(1,), *c):
    for x in a:
        if not (x or b) and c:
            g(x, [1], 'p q')
        h(-x, 2 * (x + 1))
    k(a)[0] = b, -1
    return {'r': a[1:], 's': ()}
"""
# A file, and a reader of its meaning that is not Postil's.
SAMPLES = {
    "a.py": (PYTHON, python_meaning),
    "a.sh": ("f() {\n  cd /srv/app\n  rm -rf ./build /tmp/x\n  cp a.txt 'b c' d\n}\n", shell_meaning),
    "a.yml": (
        "db:\n  image: pg 15\n  ports:\n    - 80\n    - to: 1\n      by: 2\n  run: |\n    if a\n      b\nweb: 1\n",
        yaml.safe_load,
    ),
    "a.toml": ('[a]\nb = "c d"\ne = [1, 2]\n\n[f.g]\nh = true\n', tomllib.loads),
    "a.json": ('{\n  "a": [1, [2], "b c"],\n  "d": {\n    "e": -1\n  }\n}\n', json.loads),
    "a.conf": ("server {\n  root /srv/www;\n\n  deny all;\n}\n", plain_meaning),
    "Makefile": ("all: a b\n\trm -rf /a/b\n\techo 'c d'\n", plain_meaning),
    "a.c": (BRACED, c_like_meaning),
    "A.java": (f"class A {{\n{BRACED}}}\n", c_like_meaning),
    "a.js": (
        BRACED.replace("int f", "function f").replace("int c", "let c").replace("int ", ""),
        c_like_meaning,
    ),
}


def mutated(text, rng):
    at, lines = rng.randrange(len(text)), text.split("\n")
    row = rng.randrange(len(lines) - 1)
    brackets = list(re.finditer(r"\(([^()]*)\)", text))

    def with_row(line):
        return "\n".join([*lines[:row], line, *lines[row + 1 :]])

    return rng.choice(
        [
            text[:at] + text[at + 1 :],
            text[:at] + rng.choice(" \n,;-#1x") + text[at:],
            with_row(rng.choice(["  ", "    ", "\t", "# ", "// "]) + lines[row]),
            with_row(re.sub(rng.choice(["^  ", "^    ", r"(?<=\S) "]), "", lines[row], count=1)),
            with_row(lines[row] + rng.choice([" or True", " + 1", ","])),
            *(
                [text[: (b := rng.choice(brackets)).start()] + f" {b[1]} " + text[b.end() :]]
                if brackets
                else []
            ),
        ]
    )


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("path", SAMPLES)
def test_no_mutation_that_changes_the_meaning_is_fresh(path):
    text, meaning = SAMPLES[path]
    rng, then = random.Random(os.environ.get("FUZZ_SEED", "1") + path), File(path, text.encode())

    def spots(file):
        """The whole file, all its lines, and its first definition."""
        definitions = [Spot(file, each) for each in file.definitions[:1]]
        return [Spot(file), Spot(file, lines=(1, len(file.lines))), *definitions]

    seen, changes = [sighting_of(spot, None) for spot in spots(then)], 0
    for _ in range(int(os.environ.get("FUZZ_CASES", "600"))):
        other = mutated(text, rng)
        try:
            if meaning(other) == meaning(text):
                continue
        except (SyntaxError, ValueError, yaml.YAMLError):
            continue
        changes += 1
        for sighting, spot in zip(seen, spots(File(path, other.encode())), strict=False):
            # A definition does not answer for its name, nor for what now stands outside it.
            inside = spot.definition and (spot.definition.name, spot.definition.node.text.decode())
            is_other = inside and inside != (sighting.symbol, other.strip())
            assert is_other or not is_same(sighting, spot), repr((spot.lines, other))
    assert changes >= 30
