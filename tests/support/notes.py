"""Made-up notes and secrets."""

import random
import string


def distinct_note(key):
    """A note that is like no other, and whose first word finds it."""
    letters = random.Random(f"note {key}")
    return " ".join("".join(letters.choices("bcdfghjklmnpqrtvwxz", k=9)) for _ in range(5))


def made_up_token():
    return "gh" + "p_" + "".join(random.Random("token").choices(string.ascii_letters + string.digits, k=36))
