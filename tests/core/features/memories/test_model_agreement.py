"""Random operations and hand edits against a simple model: the store, the index, MEMORY.md and shared notes agree."""

import os
import random
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass

import pytest

from postil_core.engine.in_place.kinds import id_in_place
from tests.support.notes import distinct_note


@dataclass(eq=False)
class Modelled:
    text: str
    pinned: bool
    retired: bool = False
    commanded_after: int = 0
    """How many buffers there were when a command last changed it."""
    typed_on: str | None = None


def generation_of(text):
    return re.search(r"generation (\S+):", text)[1]


class Run:
    def __init__(self, postil, seed):
        self.postil, self.random = postil, random.Random(seed)
        self.memories, self.dead_texts, self.buffers = [], [], []
        postil("edit")
        self.file = postil.summary

    def fresh_text(self, replacing=None):
        if replacing:
            self.dead_texts.append(replacing.text)
        return distinct_note(self.random.random())

    def pick(self, wanted):
        return self.random.choice([memory for memory in self.memories if wanted(memory)] or [None])

    def command(self, name, memory, *flags):
        memory.commanded_after = len(self.buffers)
        cards = self.postil("list", *(["--retired"] if memory.retired else []))["results"]
        self.postil(
            name, next(card["id"] for card in cards if card["content"] == memory.text), *flags, person=True
        )

    def add(self):
        self.memories.append(Modelled(self.fresh_text(), pinned=True))
        self.postil("add", self.memories[-1].text)

    def save(self):
        self.memories.append(Modelled(self.fresh_text(), pinned=False))
        self.postil("save", "--content", self.memories[-1].text)

    def update(self):
        if memory := self.pick(lambda each: not each.retired):
            text = self.fresh_text(memory)
            self.command("update", memory, "--content", text)
            memory.text = text

    def retire_or_restore(self):
        if memory := self.pick(lambda each: True):
            self.command("restore" if memory.retired else "retire", memory)
            memory.retired = not memory.retired

    def pin_or_unpin(self):
        if memory := self.pick(lambda each: not each.retired):
            self.command("unpin" if memory.pinned else "pin", memory)
            memory.pinned = not memory.pinned

    def purge(self):
        if memory := self.pick(lambda each: True):
            self.command("purge", memory)
            self.memories.remove(memory)
            self.dead_texts.append(memory.text)

    def reload(self):
        """As a person does who opens the file now, and may leave that buffer lying around."""
        self.postil("edit")
        listed = {each: each.text for each in self.memories if each.pinned and not each.retired}
        self.buffers.append((self.file.read_text(), listed))
        return self.buffers[-1][0]

    def type_bullet(self):
        text = self.reload()
        self.memories.append(Modelled(self.fresh_text(), pinned=True, typed_on=generation_of(text)))
        self.file.write_text(f"{text}{self.random.choice(['-', '*', '1.'])} {self.memories[-1].text}\n")

    def change_bullet(self):
        if memory := self.pick(lambda each: each.pinned and not each.retired):
            text = self.fresh_text(memory)
            self.file.write_text(self.reload().replace(memory.text, text))
            memory.text = text

    def remove_bullet(self):
        if memory := self.pick(lambda each: each.pinned and not each.retired):
            self.file.write_text(re.sub(f".*{memory.text}.*\n", "", self.reload()))
            memory.retired = True

    def save_old_buffer(self):
        """As an undo does, it takes back what was typed, and nothing that a command did."""
        self.reload()
        number = self.random.randrange(len(self.buffers))
        text, listed = self.buffers[number]
        self.file.write_text(text)
        for memory in (each for each in self.memories if each.commanded_after <= number):
            if memory in listed:
                self.dead_texts.append(memory.text)
                memory.text, memory.retired = listed[memory], False
            elif memory.typed_on == generation_of(text):
                memory.retired = True

    def lose_file(self):
        self.reload()
        self.file.unlink()

    def lose_index(self):
        shutil.rmtree(self.postil.home / "index", ignore_errors=True)

    def check(self):
        active = [memory for memory in self.memories if not memory.retired]
        texts = sorted(memory.text for memory in active)
        assert sorted(self.postil.contents("list")) == texts
        first_words = " ".join(
            text.split()[0] for text in [*(m.text for m in self.memories), *self.dead_texts]
        )
        assert sorted(self.postil.contents("query", first_words, "--limit", 100)) == texts
        shown = re.findall(r"(?m)^(?:[-*]|1\.) (.*)", self.postil("show")["project"]["text"])
        assert sorted(shown) == sorted(memory.text for memory in active if memory.pinned)


STEPS = [
    Run.add,
    Run.save,
    Run.update,
    Run.retire_or_restore,
    Run.pin_or_unpin,
    Run.purge,
    Run.type_bullet,
    Run.change_bullet,
    Run.remove_bullet,
    Run.save_old_buffer,
    Run.lose_file,
    Run.lose_index,
]


@pytest.mark.parametrize("seed", range(6))
def test_the_store_the_index_and_memory_md_agree(postil, seed):
    run = Run(postil, seed)
    for step in [Run.add, Run.add, *run.random.choices(STEPS, k=45)]:
        step(run)
        run.check()
    written = re.findall(r"(?m)^\S+ (.*) <!--id:", run.reload())
    assert sorted(written) == sorted(each.text for each in run.memories if each.pinned and not each.retired)


class SharedRun:
    """The model has each note's text, and every text that Postil has overwritten or deleted."""

    NAMES = ("bank", "cart", "till")

    def __init__(self, postil, repo, seed, killed):
        self.killed = killed
        self.postil, self.repo, self.random = postil, repo, random.Random(seed)
        self.notes, self.own, self.displaced, self.words = {}, {}, defaultdict(list), []
        self.branches = ["main", "work"]
        repo.git("branch", "work")

    def fresh_text(self):
        text = distinct_note(self.random.random())
        self.words.append(text.split()[0])
        return text

    def names(self, *, present):
        """One name or none."""
        fitting = [name for name in self.NAMES if (name in self.notes) == present and name not in self.own]
        return self.random.sample(fitting, bool(fitting))

    def displace(self, name):
        self.displaced[name].append(text := self.notes.pop(name))
        return text

    def on_disk(self):
        return {file.stem: file.read_text().strip() for file in self.repo.root.glob(".postil/notes/*")}

    def save(self):
        if (name := self.random.choice(self.NAMES)) not in self.own:
            if name in self.notes:
                self.displace(name)
            self.notes[name] = self.fresh_text()
            self.postil("save", "--shared", "--force", "--name", name, "--content", self.notes[name])

    def update(self):
        for name in self.names(present=True):
            self.displace(name)
            self.notes[name] = self.fresh_text()
            self.postil("update", name, "--content", self.notes[name])

    def type_by_hand(self):
        if (name := self.random.choice(self.NAMES)) not in self.own:
            self.notes[name] = self.fresh_text()
            self.repo.write({f".postil/notes/{name}.md": f"{self.notes[name]}\n"})

    def retire(self):
        for name in self.names(present=True):
            text = self.displace(name)
            self.postil("retire", name)
            if self.random.random() < 0.3:
                self.postil("restore", name)
                self.notes[name] = text

    def supersede(self):
        for old, new in zip(self.names(present=True), self.names(present=False), strict=False):
            self.displace(old)
            self.notes[new] = self.fresh_text()
            self.postil("supersede", old, "--new-name", new, "--content", self.notes[new])

    def go_back(self):
        for name in self.names(present=True):
            version = self.random.choice(self.postil("history", name)["revisions"])
            self.postil("restore", name, "--rev", version["rev"])
            if version["content"] != self.notes[name]:
                self.displace(name)
                self.notes[name] = version["content"]

    def unshare_or_share(self):
        if not self.own:
            for name in self.names(present=True):
                self.own[name] = self.displace(name)
                self.postil("unshare", name, person=True)
        elif (name := next(iter(self.own))) not in self.notes:
            self.notes[name] = self.own.pop(name)
            self.postil("share", name, person=True)

    def purge(self):
        for name in self.names(present=True):
            self.displace(name)
            self.postil("retire", name)
            self.postil("purge", name, person=True)
            for text in self.displaced.pop(name):
                assert self.postil.files_holding(text.split()[0]) == []

    def kill_a_write(self):
        for name, other in zip(self.names(present=True), self.names(present=False), strict=False):
            text, rest = self.fresh_text(), {key: old for key, old in self.notes.items() if key != name}
            command, *ends = self.random.choice(
                [
                    (["update", name, "--content", text], {name: text}),
                    (["retire", name], {}),
                    (
                        ["supersede", name, "--new-name", other, "--content", text],
                        {name: text},
                        {other: text},
                    ),
                ]
            )
            self.killed(self.postil, self.random.randrange(6), *command)
            if (now := self.on_disk()) != self.notes:
                assert now in [rest | end for end in ends]
                self.displace(name)
                self.notes = now

    def git(self, *commands):
        """What git does to the files is the user's own doing, so the model takes their word."""
        for command in commands:
            self.repo.git(*command.split())
        self.notes = self.on_disk()

    def commit(self):
        self.git("add -A", f"commit -q --allow-empty -m Change {self.random.choice(['', '', '--amend'])}")

    def clean(self):
        self.git(self.random.choice(["clean -fdq", "reset -q --hard", "stash -q -u"]))

    def check_out(self):
        self.branches.reverse()
        self.git(f"checkout -qf {self.branches[0]}")

    def merge(self):
        """It ends with the other branch's files, so that no merge has a conflict."""
        other = self.branches[1]
        merge = f"merge -q -s ours --no-ff --no-commit --allow-unrelated-histories {other}"
        self.git(
            "reset -q --hard", merge, f"read-tree --reset -u {other}", "commit -q --allow-empty -m Merge"
        )

    def lose_runtime(self):
        shutil.rmtree(self.postil.home / "runtime", ignore_errors=True)

    def check(self):
        assert self.on_disk() == self.notes
        texts = sorted([*self.notes.values(), *self.own.values()])
        assert sorted(self.postil.contents("query", " ".join(["any", *self.words]))) == texts

    def check_history(self):
        for name, texts in self.displaced.items():
            id_ = id_in_place("shared", name)
            assert {each["content"] for each in self.postil("history", id_)["revisions"]} >= set(texts)


SHARED_STEPS = [
    *[SharedRun.save, SharedRun.update, SharedRun.commit, SharedRun.kill_a_write] * 2,
    SharedRun.type_by_hand,
    SharedRun.retire,
    SharedRun.supersede,
    SharedRun.go_back,
    SharedRun.unshare_or_share,
    SharedRun.purge,
    SharedRun.clean,
    SharedRun.check_out,
    SharedRun.merge,
    SharedRun.lose_runtime,
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", "3"))))
def test_shared_notes_agree_with_their_files_and_no_text_is_lost(postil, repo, seed, killed):
    run = SharedRun(postil, repo, seed, killed)
    for step in [SharedRun.save, SharedRun.save, *run.random.choices(SHARED_STEPS, k=40)]:
        step(run)
        run.check()
    run.check_history()
