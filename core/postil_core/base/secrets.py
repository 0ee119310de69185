"""Finding credentials in text, and blanking them.

Every pattern either consumes what it scans or stops at the next place where it could start again, which keeps
the search linear. A pattern is compiled only once a text holds one of its cues.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from postil_core.base.placeholders import is_filled_in, is_opaque, is_password, is_url_password
from postil_core.base.token_shapes import ALNUM, BASE64, SHAPES, URLSAFE, TokenShape

REDACTED = "[REDACTED]"


@dataclass(frozen=True)
class Secret:
    """Where a credential is. It never holds the value, so it is safe to log."""

    kind: str
    start: int
    end: int


def find_secrets(text: str) -> list[Secret]:
    """The credentials in `text`, in order and without overlaps."""
    found: list[Secret] = []
    for secret in sorted(_matches(text), key=lambda secret: secret.start):
        if found and secret.start < found[-1].end:
            found[-1] = Secret(found[-1].kind, found[-1].start, max(found[-1].end, secret.end))
        else:
            found.append(secret)
    return found


def redact(text: str) -> str:
    """The text with each credential replaced. The result raises no alarm."""
    # Blanking one value can put a word boundary before another, so look again until nothing is left.
    while secrets := find_secrets(text):
        starts = [0, *(secret.end for secret in secrets)]
        ends = [*(secret.start for secret in secrets), len(text)]
        text = REDACTED.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    return text


def _matches(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for rule in dict.fromkeys(rule for cue, rule in _CUES if cue in lowered):
        for match in re.finditer(rule.pattern, text, re.ASCII):
            if rule.accepts(match["value"]):
                yield Secret(rule.kind, *match.span("value"))


@dataclass(frozen=True, eq=False)
class _Rule:
    kind: str
    cues: str
    pattern: str
    accepts: Callable[[str], bool]


# The start of a word, also after an escape in JSON or in a URL.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"


def _token(shape: TokenShape) -> _Rule:
    kind, prefixes, body, accepts = shape
    prefix = "|".join(map(re.escape, prefixes.split()))
    first = "".join({word[0] for word in prefixes.split()})
    return _Rule(kind, prefixes.lower(), rf"(?=[{first}]){_START}(?P<value>(?:{prefix}){body})", accepts)


def _marked(kind: str, cues: str, pattern: str) -> _Rule:
    """A token whose provider's mark is not at its start."""
    return _Rule(kind, cues, rf"{_START}(?P<value>{pattern})", is_filled_in)


def _after(kind: str, cues: str, lead: str, accepts: Callable[[str], bool]) -> _Rule:
    """A value that follows `lead`. It is only looked at, so that a name inside it gets its own turn."""
    quoted = r"""(?<=["'`])[^\s"'`\\]{8,}+(?=\\?["'`])"""
    bare = r"""(?>(?:(?!&\w{1,40}=|\.(?:\s|$))[^\s"'`\\,;:=|<>(){}\[\]\x80-\U0010ffff]){8,}=*)(?![(\[<{])"""
    return _Rule(kind, cues, rf"""(?i:{lead})(?=(?:\\?["'`])?(?P<value>{quoted}|{bare}))""", accepts)


def _assigned(kind: str, cues: str, name: str, accepts: Callable[[str], bool]) -> list[_Rule]:
    """`name = value` in code, config, Markdown or prose, and `--name value` on a command line."""
    closing = r"""[\\"'`*\]]{0,3}+"""
    annotation = r"(?::[ ]?&?(?:str|string)[ ]?(?==))?"
    operator = r"(?:[ \t]{0,40}+(?::=|=>|[:=：])\*{0,2}[ \t]{0,40}+|[ ]is:?[ ])"
    return [
        _after(kind, cues, rf"(?:{name}){closing}{annotation}{operator}", accepts),
        _after(kind, "--", rf"--(?:[a-z]{{1,20}}-){{0,3}}(?:{name})[ ]", accepts),
    ]


_KEY_LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_GAP = r"(?>(?:\s|\\[nr])+)"
_OPTIONS = r"(?:[ ][^\s|;&]{1,80}+){0,8}?[ ]"
_PASSWORD_ABROAD = (
    "密码 密碼 口令 パスワード 비밀번호 ароль passwort kennwort contraseña senha wachtwoord hasło"
)
_KEY_NAMES = "api|access|secret|private|auth|account|signing|encryption|master|license|client|app|service"

# Where two rules match at one place, the earlier one names the kind.
_RULES = [
    _Rule(
        "private key",
        "-----begin",
        rf"(?P<value>-----BEGIN{_KEY_LABEL}(?:(?>[\s\S]*?(?=-----|\Z))-----END{_KEY_LABEL}"
        rf"|(?:{_KEY_GAP}(?:{BASE64}{{16,}}+|[A-Z][\w-]{{1,20}}: [\w,-]++))+))",
        lambda block: re.search(rf"{BASE64}{{16}}|-{_KEY_GAP}{BASE64}++{_KEY_GAP}-", block) is not None,
    ),
    _Rule(
        "JSON Web Token",
        "eyj",
        rf"(?=e)(?<![_-]){_START}(?P<value>eyJ{URLSAFE}{{8,}}+\.{URLSAFE}{{8,}}+(?:\.{URLSAFE}++){{1,3}})",
        is_filled_in,
    ),
    *map(_token, SHAPES),
    _marked("Airtable token", "pat", rf"pat{ALNUM}{{14}}\.[a-f0-9]{{64,}}"),
    _marked("Azure key", "jqqj9", rf"{ALNUM}{{52}}JQQJ9{ALNUM}{{27,}}=*"),
    _marked(
        "Azure key", "+ast acdb azfu azse", r"[\w+/-]{42,76}(?:\+ASt|ACDb|AzFu|AzSe)[\w+/-]{6}=*(?![\w+/])"
    ),
    _marked("Azure client secret", "q~", r"[\w~.-]{3}\dQ~[\w~.-]{31,34}(?![\w~-])"),
    _marked("Terraform token", ".atlasv1.", rf"{ALNUM}{{14}}\.atlasv1\.[\w=-]{{60,}}"),
    _Rule("Telegram bot token", ":aa", rf"(?<!\d)(?P<value>\d{{8,10}}:AA{URLSAFE}{{32,}})", is_filled_in),
    _Rule(
        "password in a URL",
        "://",
        r"""://(?P<user>[^\s/:"'`]*+):(?!\d++[?#,]|(?P=user)@)(?P<value>[^\s/"'`]+)@(?=[\w\[$<{])""",
        is_url_password,
    ),
    _Rule("token in a URL", "://", r"(?<!ssh)://(?P<value>[\w-]{20,}+)(?::[\w-]*+)?@", is_opaque),
    _Rule(
        "password", "curl", r"""[ ](?:-u|--user)[ ]["']?[\w.@-]{1,80}+:(?P<value>[^\s"'`]++)""", is_password
    ),
    _after("authorization header", "bearer authorization", r"bearer[ ]|authorization: token[ ]", is_opaque),
    _after("authorization header", "authorization", r"""authorization["']?: ["']?basic[ ]""", is_filled_in),
    *_assigned("password", "pass pw", r"pass(?:word|wd|phrase)|_pass|_pwd|;pwd|\bpw", is_password),
    _after(
        "password",
        f"{_PASSWORD_ABROAD} passe",
        rf"(?:{_PASSWORD_ABROAD.replace(' ', '|')}|mot de passe)\*{{0,2}}"
        r"[ ]?(?:[:=：是为為は는][:：]?|(?:ist|lautet|es|est|é):?[ ])\*{0,2}[ \u3000]?",
        is_password,
    ),
    _after(
        "password",
        "password identified",
        r"password (?:for|of|to|on)(?: [\w.@/-]{1,40}+){1,4}?(?: is:?|:)[ ]|(?:with|and)(?: the)? password[ ]"
        r"|(?:password|identified by)[ ](?=')",
        is_password,
    ),
    # A user and a password, as in "login: admin / …".
    _after(
        "password",
        "login log-in logon account cred /pass",
        r"(?:log-?in|logon|account|credentials|creds|/pass(?:word)?)(?: (?:for|to|on) [\w.-]{1,40}+)?"
        r"(?:\*{0,2}[:：]\*{0,2}| is| are)[ ]?`?(?-i:[a-z])[\w.@+-]{1,60}+`?(?:[ ]/[ ]|/(?![\w-]*+[./]\w))",
        is_password,
    ),
    _after(
        "password",
        "mysql maria sshpass mongo redis-cli login",
        rf"(?:mysql\w{{0,8}}|mariadb[\w-]{{0,8}}){_OPTIONS}(?-i:-p)"
        rf"|(?:sshpass|mongo\w{{0,8}}|(?:docker|podman|az|oc) login){_OPTIONS}(?-i:-p)[ ]?|redis-cli{_OPTIONS}-a[ ]",
        is_password,
    ),
    *_assigned(
        "secret value",
        "secret token key credential auth sig=",
        rf"(?:{_KEY_NAMES})[_ .-]?key(?:_base)?|secret|(?<!publickey)token|credentials?|_auth"
        r"|[?&](?:sig|key)",
        is_opaque,
    ),
]
_CUES = [(cue, rule) for rule in _RULES for cue in rule.cues.split()]
