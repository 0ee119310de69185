"""Made-up, varied memories and the repository that a tenth of them are anchored in."""

import itertools
import json
import random

from tests.support.repos import Repo

FUNCTIONS_PER_FILE = 20
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_FILLER = ["the", "a", "is", "to", "of", "when", "in", "for", "and", "with", "before", "never", "always"]
_TYPES = ["project"] * 6 + ["feedback", "preference", "reference", "user"]


class Corpus:
    """Words follow Zipf's law over a vocabulary of 30,000, so that some are in thousands of memories."""

    def __init__(self, seed):
        shared = random.Random(0)
        self._words = ["".join(shared.choices(_SYLLABLES, k=shared.randint(2, 4))) for _ in range(30_000)]
        self._weights = list(itertools.accumulate(1 / (rank + 20) for rank in range(len(self._words))))
        self._random = random.Random(seed)

    def words(self, count):
        return self._random.choices(self._words, cum_weights=self._weights, k=count)

    def function(self, number):
        return f"{self._words[number]}_{self._words[-number - 1]}"

    def path(self, number):
        return f"src/part_{number // FUNCTIONS_PER_FILE}.py"

    def note(self):
        words = self.words(self._random.randint(6, 30)) + self._random.choices(
            _FILLER, k=self._random.randint(2, 10)
        )
        self._random.shuffle(words)
        if self._random.random() < 0.3:
            words.append(f"`{'_'.join(self.words(2))}`")
        return " ".join(words).capitalize() + "."

    def write_repository(self, root, size):
        repo, files = Repo.create(root), {}
        for number in range(size // 10):
            first, second, third = self.words(3)
            body = f"    {third}_total = {first}_in * {number} + len({second}_all)\n    return {third}_total\n\n\n"
            files.setdefault(self.path(number), []).append(
                f"def {self.function(number)}({first}_in, {second}_all):\n{body}"
            )
        repo.commit({path: "".join(functions) for path, functions in files.items()})

    def write_memories(self, file, size, *, anchored=True):
        """As JSON Lines. Returns the texts."""
        rows = []
        for number in range(size):
            row = {"content": self.note(), "type": self._random.choice(_TYPES), "tags": self.words(2)}
            if anchored and number % 10 == 0:
                row["at"] = f"{self.path(number // 10)}::{self.function(number // 10)}"
            rows.append(row | {"pinned": anchored and number < 30})
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return [row["content"] for row in rows]
