import pytest
from hypothesis import given
from hypothesis import strategies as st

from postil_core.base.limits import PARSED_SOURCE_BYTES
from postil_core.code.files.file import File
from postil_core.code.following.sketch import mark, sketch_of
from postil_core.code.parsing.languages import language_for
from postil_core.code.parsing.source import parse
from postil_core.features.capture.watch.outline import outline_of
from postil_core.features.capture.watch.window import compare

# path: (text, definitions as kind:symbol, imports as module|name|local)
SAMPLES = {
    "a.py": (
        "import os.path, numpy as np\nfrom .tax import rate as r\nfrom x import *\nLIMIT = 3\ntype Id = int\n"
        "class Cart:\n    MAX = 1\n    size = 2\n    @property\n    def total(self):\n        x = 1\n"
        "        def inner(): pass\n@t.overload\ndef stub(): ...\n",
        "constant:LIMIT type:Id class:Cart constant:Cart.MAX field:Cart.size method:Cart.total "
        "function:Cart.total.inner",
        "os.path||os.path numpy||np .tax|rate|r x|*|",
    ),
    "a.js": (
        "import d, {a as b} from './m'; import * as n from 'n'; const {x, y: z} = require('q');\n"
        "const fs = require('fs'); export const LIMIT = 3; const add = (a) => { const t = 1 };\n"
        "class Cart { total() {} pay = () => {}; #own() {} }\nCart.prototype.old = function () {};\n"
        "exports.run = function () {}; const api = { get() {}, put: () => {} }; it(() => { const q = 1 })",
        "constant:LIMIT function:add class:Cart method:Cart.total method:Cart.pay method:Cart.own "
        "method:Cart.old function:run constant:api method:api.get function:api.put",
        "./m|default|d ./m|a|b n||n q|x|x q|y|z fs||fs",
    ),
    "a.ts": (
        "export * from './all'; type Id = string; interface Priced { total(): number }\nenum Size { S }\n"
        "function f(a: string): void;\nfunction f(a: any) {}\n"
        "abstract class Cart<T> { abstract total(): T }\n"
        "namespace N { export const A = 1 }",
        "type:Id type:Priced method:Priced.total type:Size field:Size.S function:f class:Cart method:Cart.total "
        "module:N constant:N.A",
        "./all|*|",
    ),
    "a.tsx": ("export const View = () => <p>hi</p>;", "function:View", ""),
    "a.rs": (
        "use crate::shop::{Cart as C, tax::*, self};\nmod other;\nconst LIMIT: u8 = 3;\nstruct Cart<T>(T);\n"
        "impl<T> Show for &Cart<T> { fn total(&self) {} }\ntrait Show { fn show(); }\n"
        "mod tests { fn t() {} }",
        "constant:LIMIT type:Cart method:Cart.total type:Show method:Show.show module:tests function:tests.t",
        "crate::shop|Cart|C crate::shop::tax|*| crate|shop|shop",
    ),
    "a.go": (
        'package a\nimport (\n"net/http"\nt "x/tax/v2"\n)\nconst Limit = 3\ntype Cart[T any] struct{}\n'
        "type P interface { Total() int }\nfunc (c *Cart[T]) Total() int { var x = 1 }\nfunc New() {}\n",
        "constant:Limit type:Cart type:P method:P.Total method:Cart.Total function:New",
        "net/http||http x/tax/v2||t",
    ),
    "A.java": (
        "import a.b.Tax; import static a.M.*;\nclass Cart { static final int MAX = 1; int n; Cart() {}\n"
        "int total() {} int total(int a) {} enum Size { S } }",
        "class:Cart constant:Cart.MAX field:Cart.n method:Cart.Cart method:Cart.total method:Cart.total type:Cart.Size "
        "constant:Cart.Size.S",
        "a.b|Tax|Tax a.M|*|",
    ),
    "a.c": (
        '#include "cart.h"\n#define GUARD\n#define MAX 3\ntypedef struct cart { int n; } cart;\n'
        "static const int RATE = 2;\nint proto(void);\nstatic char **total(struct cart *c) { return 0; }",
        "constant:MAX type:cart field:cart.n constant:RATE function:total",
        "cart.h|*|",
    ),
    "a.cpp": (
        "namespace shop { template <class T> class Cart { int size() { return 1; } };\n"
        "template <class T> int &Cart<T>::total() { return n; }\nbool Cart::operator<(Cart o) { return 1; }\n"
        "Cart::~Cart() {}\nusing Id = int; }",
        "class:Cart method:Cart.size method:Cart.total method:Cart.operator< method:Cart.~Cart type:Id",
        "",
    ),
    "A.cs": (
        "using Shop.Tax; using C = Shop.Cart;\nnamespace Shop { class Cart { const int Max = 1; int n;\n"
        "int Size { get; } int Total() => 1; } interface IPriced {} }",
        "class:Cart constant:Cart.Max field:Cart.n method:Cart.Size method:Cart.Total type:IPriced",
        "Shop.Tax|*| Shop|Cart|C",
    ),
    "a.rb": (
        "require_relative 'tax'\nmodule Shop\n class A::Cart\n  MAX = 1\n  def total; end\n"
        "  def self.empty?; end\n  def [](i); end\n end\nend\n",
        "class:Shop class:Shop.A.Cart constant:Shop.A.Cart.MAX method:Shop.A.Cart.total "
        "method:Shop.A.Cart.empty? method:Shop.A.Cart.[]",
        "tax||",
    ),
    "a.lua": (
        "local tax = require('shop.tax')\nlocal Cart = {}\nfunction Cart:total() local x = 1 end\n"
        "Cart.pay = function() end\nlocal function helper() end\nreturn { run = function() end }",
        "constant:Cart method:Cart.total method:Cart.pay function:helper function:run",
        "shop.tax||tax",
    ),
    "a.sh": (
        "source ./lib.sh\nreadonly MAX=3\ntotal() { local A=1; }\nfunction pay { :; }\n",
        "constant:MAX function:total function:pay",
        "./lib.sh|*|",
    ),
    "a.kt": (
        "import a.b.Tax as T\nimport a.c.*\nconst val MAX = 1\ntypealias Id = Int\n"
        "class Cart(val n: Int, m: Int) {\n val size: Int get() { val q = 1; return q }\n"
        " constructor() : this(1, 2)\n fun total() = 1\n companion object {\n  val EMPTY = 1\n }\n}\n"
        "enum class Size { S }\nobject Shop {}\nfun List<T>.sum() = run { val y = 1 }\n",
        "constant:MAX type:Id class:Cart field:Cart.n field:Cart.size method:Cart.constructor method:Cart.total "
        "field:Cart.EMPTY class:Size field:Size.S class:Shop function:sum",
        "a.b|Tax|T a.c|*|",
    ),
    "a.swift": (
        "let limit = 1\nclass Cart {\n var size: Int { let q = 1; return q }\n init() {}\n}\n"
        "protocol Priced { func total() }\nenum Size { case s, m(Int) }\nextension Cart { func total() {} }\n",
        "constant:limit class:Cart field:Cart.size method:Cart.init type:Priced method:Priced.total type:Size "
        "field:Size.s field:Size.m method:Cart.total",
        "",
    ),
    "a.php": (
        "<p>x</p><?php namespace A; use B\\Tax as T; use C\\{D};\nclass Cart { const MAX = 1; public $n;\n"
        "function __construct(private int $id, $other) {} }\nenum Size { case S; } function total() {}",
        "class:Cart constant:Cart.MAX field:Cart.n method:Cart.__construct field:Cart.id type:Size field:Size.S "
        "function:total",
        "B|Tax|T C|D|D",
    ),
    "a.sql": (
        'CREATE TABLE shop."Orders" (id int);\nCREATE NONSENSE (;\n/*\ncreate view old as select 1;\n*/\n'
        "create view due as select 1;\ncreate index by_id on t (id);\n"
        "create function shop.total() returns int as $$ select 1 $$ language sql;",
        "type:shop.Orders field:shop.Orders.id type:due constant:by_id function:shop.total",
        "",
    ),
    "a.tf": (
        'resource "bucket" "logs" {\n rule "a" {}\n}\ndata "ami" "base" {}\nvariable "region" {}\n'
        'module "net" { source = "./net" }\nlocals { zone = 1 }\nterraform { version = 1 }\n',
        "constant:bucket.logs constant:data.ami.base constant:var.region constant:module.net constant:local.zone",
        "",
    ),
    "a.vue": (
        "<template><p>🧭 function no() {}</p></template>\n<!--\n<script>const old = 1</script>\n-->\n"
        '<script setup lang="ts" generic="T extends A<B>">\nimport { tax } from "./tax"\n'
        "function total(): number {}\n</script>\n",
        "function:total",
        "./tax|tax|tax",
    ),
    "a.svelte": (
        "<script module>\nexport const MAX = 1\n</script>\n<script>\nconst pay = () => {}\n</script>\n<p>{MAX}</p>",
        "constant:MAX function:pay",
        "",
    ),
}


@pytest.mark.parametrize(
    ("path", "text", "fields"),
    [
        (
            "a.py",
            "class A:\n a: int\n def __init__(self):\n  self.a = self.z = 1\n  self.b = 2\n  c = 3",
            "a b",
        ),
        ("a.js", "class A { a = 1; #b; c = () => {} }", "a b"),
        ("a.ts", "class A { a?: 1; constructor(private b: 1, readonly c: 1, d: 1) {} }", "a b c"),
        ("a.ts", "interface A { a: { deep: 1 } }\nenum A { b, c = 1 }\ntype A = B & { d: 1 }", "a b c d"),
        ("a.rs", "struct A { #[x] pub a: u8 }\nenum A { b, c { deep: u8 } }", "a b c"),
        ("a.go", "package a\ntype A struct { a, b int; Embedded; c struct { deep int } }", "a b c"),
        ("A.java", "record A(int a) {}\nenum A { X; int b, c; }", "a b c"),
        ("a.cpp", "struct A { int a, *b; int *proto(); int (*c)(int); };\nenum A { d };", "a b c d"),
        ("A.cs", "record A(int a);\nenum A { b }\nclass A(int no) { event E c; }", "a b c"),
        ("a.rb", "class A\n attr_reader :a, :b\n other :no\nend", "a b"),
    ],
)
def test_fields(path, text, fields):
    found = [d.symbol for d in parse(path, text).definitions if d.kind == "field"]
    assert found == [f"A.{name}" for name in fields.split()]


@pytest.mark.parametrize("path", SAMPLES)
def test_definitions_and_imports(path):
    text, definitions, imports = SAMPLES[path]
    source = parse(path, text)
    assert [f"{d.kind}:{d.symbol}" for d in source.definitions] == definitions.split()
    assert [f"{i.module}|{i.name or ''}|{i.local or ''}" for i in source.imports] == imports.split()


@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 300), st.integers(0, 30), st.text(max_size=4))
def test_half_typed_code_is_read_without_failing(path, at, removed, typed):
    text = SAMPLES[path][0]
    source = parse(path, text[:at] + typed + text[at + removed :])
    assert all(d.name and d.digest and d.first_line <= d.last_line for d in source.definitions)
    assert all(i.line >= 1 for i in source.imports)
    assert len(source.tokens.texts) == len(source.tokens.lines)


def test_lines_take_in_decorators_whatever_the_line_ends():
    source = parse("a.py", "\ufeff# 🧭\r\n@cache\r\ndef total():\r\n    return 1\r\n\r\nx()\r\n")
    (total,) = source.definitions
    assert (total.first_line, total.line, total.last_line) == (2, 3, 4)
    assert source.enclosing(4) is total
    assert source.enclosing(6) is None


def test_languages_and_the_size_limit():
    assert language_for("bin/deploy", "#!/usr/bin/env bash\n") == "bash"
    assert language_for("bin/deploy", "#!/usr/bin/python3.11 -u\n") == "python"
    assert parse("notes.txt", "def a(): pass") is None
    assert parse("a.py", "#" * (PARSED_SOURCE_BYTES + 1)) is None


def test_deep_nesting_does_not_overflow():
    assert len(parse("a.py", "X = " + "1 + " * 5000 + "1").definitions[0].tokens) > 10_000


def only_formatting(path, before, after):
    return File(path, before.encode()).tokens.texts == File(path, after.encode()).tokens.texts


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (
            "a.py",
            "def f(a,b):\n  '''Doc'''\n  return a+b",
            "def f(\n a,\n b,\n):\n # Why\n return (\n a + b\n)",
        ),
        ("a.py", "x = 'it\\'s', 0XFF, 1., f'{a}b', 'a' 'b'", 'x = ("it\'s", 0xff, 1.0, f"{a}b", "ab")'),
        ("a.py", "class A():\n for (a,b) in c: pass", "class A:\n for a, b in c:\n  pass"),
        ("a.js", "f(x => x, {'a': 1}, new A)", "f((x) => x, { a: 1, }, new A());"),
        ("a.ts", "type A = 'a' | 'b'; f(x => x)", 'type A =\n | "a"\n | "b";\nf((x) => x);'),
        ("a.tsx", "a = <p>one two <b/></p>", 'a = (<p>\n one\n two{" "}\n <b />\n</p>);'),
        ("a.rs", "fn f(){match a{A=>b(),}; return 1}", "fn f() { match a { A => { b() } }; return 1; }"),
        ("a.go", "func f() (int) { if (a) { b(); } }", "func f() int {\n if a {\n b()\n }\n}"),
        ("a.c", "#define A (1+2)\nint f(){}", "#define A \\\n (1 + 2)\nint\nf() { /* x */ }"),
        ("a.py", "for a in b: pass", "for (a) in b: pass"),
        ("a.ts", "x = await f() as T", "x = (await f()) as T;"),
        ("A.java", 'class A { String s = a + "one two"; }', 'class A { String s = a + "one " +\n "two"; }'),
        ("a.lua", "a = require 'x'", 'a = require("x")'),
        ("a.sh", "if a\nthen b=`c`\nfi", "if a; then\n b=$(c)\nfi"),
        ("a.txt", "one two\r\n", "one\n  two"),
    ],
)
def test_formatting_is_not_a_change(path, before, after):
    assert only_formatting(path, before, after)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
        ("a.py", "(a + b) * c", "a + b * c"),
        ("a.py", "x = (a,)", "x = (a)"),
        ("a.py", "x = 'a b'", "x = 'a  b'"),
        ("a.py", "x = f()", "x = f"),
        ("a.py", "x = f'{a}\\n one'", "x = f'{a}\\n two'"),
        ("a.js", "x = `a${b}c`", "x = `a${b}d`"),
        ("a.js", "x = a + (b + 'c')", "x = a + b + 'c'"),
        ("a.js", "x = (await a).b", "x = await a.b"),
        ("a.rs", "fn f() { a() }", "fn f() { a(); }"),
        ("a.go", 'var a = "x\\ny"', 'var a = "x\\nz"'),
        ("a.sh", 'echo "a $b c"', 'echo "a $b d"'),
        ("a.rb", 'x = "a#{b}c"', 'x = "a#{b}d"'),
    ],
)
def test_meaning_is_a_change(path, before, after):
    assert not only_formatting(path, before, after)


def test_the_innermost_changed_definitions_are_named():
    before = "class Cart:\n    def total(self): return 1\n    def size(self): return 2\n"
    after = before.replace("1", "5").replace("return 2", "return (2)") + "def new(): pass\n"
    (change,) = compare({"a.py": outline_of("a.py", before)}, {"a.py": outline_of("a.py", after)})
    assert change.symbols == ["Cart.total", "new"]


@pytest.mark.parametrize("filler", [0, 3, 20])
def test_the_sketch_of_a_long_text_is_its_two_ends(filler):
    words = [f"word{number}" for number in range(7000)]
    tokens = [token for word in words for token in (word, *["self"] * filler)]
    assert sketch_of(tokens) == "".join(map(mark, words[:600] + words[-600:]))
