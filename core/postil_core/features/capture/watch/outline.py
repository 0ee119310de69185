"""Reducing a file to digests, so that versions can be compared and none has to be stored."""

from postil_core.base.secrets import find_secrets
from postil_core.code.parsing.source import Source, parse
from postil_core.code.parsing.tokens import digest_of, tokenize, tokenize_text
from postil_core.features.capture.watch.window import FileDigests

_IMPORTS = ("import", "use_declaration", "using_directive", "preproc_include")


def outline_of(path: str, text: str, known: FileDigests | None = None) -> FileDigests:
    """`known` spares the parsing if it is of this very text."""
    content = digest_of([text])
    if known and known.content == content:
        return known
    source = parse(path, text)
    if source is None:
        return FileDigests(content=content, code=digest_of(tokenize_text(text).texts), symbols={})
    symbols: dict[str, str] = {}
    for definition in source.definitions:
        if not find_secrets(definition.symbol):
            # Overloads share a symbol.
            symbols[definition.symbol] = digest_of([symbols.get(definition.symbol, ""), definition.digest])
    return FileDigests(content=content, code=_code_digest(source), symbols=symbols)


def _code_digest(source: Source) -> str:
    """Formatters sort and merge imports, so only the set of their words counts."""
    nodes = source.tree.root_node.children
    imports = [node for node in nodes if node.type.startswith(_IMPORTS)]
    rest = [node for node in nodes if not node.type.startswith(_IMPORTS)]
    imported = set(tokenize(imports, source.language).texts) - {"(", ")", "{", "}"}
    return digest_of([*sorted(imported), *tokenize(rest, source.language).texts])
