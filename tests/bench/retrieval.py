"""Recall@10 on folders in the BEIR layout, through Postil's own import and query, beside SQLite FTS5.

    python -m tests.bench.retrieval FOLDER... [--model DIR]

Folders whose names differ only in a last `-N` are one set, and their questions are averaged together.
"""

import argparse
import csv
import json
import os
import re
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from tests.support.cli import POSTIL
from tests.support.wire import Wire


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", type=Path, help="also measure with the embedding model in this folder")
    options = parser.parse_args()
    recalls = defaultdict(lambda: defaultdict(list))
    for folder in options.folders:
        documents, questions = read_beir(folder)
        found = {
            "SQLite FTS5": with_fts5(documents, questions),
            **with_postil(documents, questions, options.model),
        }
        for method, answers in found.items():
            recalls[re.sub(r"-\d+$", "", folder.name)][method] += [
                len(relevant & set(ids)) / len(relevant)
                for (_, relevant), ids in zip(questions, answers, strict=True)
            ]
    for name, methods in recalls.items():
        for method, each in methods.items():
            print(f"{name:12} {method:12} {mean(each):.3f}  ({len(each)} questions)")


def read_beir(folder):
    def rows(name):
        with (folder / name).open(encoding="utf-8") as file:
            return [json.loads(line) for line in file if line.strip()]

    relevant = defaultdict(set)
    qrels = next(file for file in (folder / "qrels.tsv", folder / "qrels" / "test.tsv") if file.exists())
    for question, document, score in list(csv.reader(qrels.read_text("utf-8").splitlines(), delimiter="\t"))[
        1:
    ]:
        if float(score) > 0:
            relevant[question].add(document)
    documents = {row["_id"]: f"{row.get('title', '')}\n{row['text']}".strip() for row in rows("corpus.jsonl")}
    return documents, [
        (row["text"], relevant[row["_id"]]) for row in rows("queries.jsonl") if relevant[row["_id"]]
    ]


def with_fts5(documents, questions):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, text, tokenize = 'porter unicode61')")
    db.executemany("INSERT INTO notes VALUES (?, ?)", documents.items())
    asked = (" OR ".join(f'"{word}"' for word in re.findall(r"\w+", text)) for text, _ in questions)
    sql = "SELECT id FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10"
    return [[id_ for (id_,) in db.execute(sql, (words,))] for words in asked]


def with_postil(documents, questions, model):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        env = {**os.environ, "POSTIL_HOME": str(folder / "store"), "XDG_CONFIG_HOME": str(folder)}
        # A name that is one meaningless word, so that it tells the documents apart and helps no query.
        id_of = {f"doc{number}x": id_ for number, id_ in enumerate(documents)}
        rows = (json.dumps({"name": name, "content": documents[id_]}) for name, id_ in id_of.items())
        (folder / "corpus.jsonl").write_text("\n".join(rows))

        def postil(*arguments):
            subprocess.run([POSTIL, *arguments], cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)

        def answers():
            with Wire.lsp([POSTIL, "lsp"], folder, env=env) as wire:
                found = [wire.request("memory/query", {"text": text, "limit": 10}) for text, _ in questions]
            return [[id_of[card["name"]] for card in each["results"]] for each in found]

        postil("import", "corpus.jsonl", "--keep-similar", "--redact-secrets")
        found = {"default": answers()}
        if model:
            (folder / "store" / "config.toml").write_text(f"[semantic]\nmodel_dir = '{model.absolute()}'\n")
            postil("semantic", "index")
            found["semantic"] = answers()
        return found


if __name__ == "__main__":
    main()
