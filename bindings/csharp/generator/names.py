"""C's names and comments, in the style of C#."""

from __future__ import annotations

import re
import textwrap
from html import escape

KEYWORDS = """abstract as base bool byte catch checked class decimal delegate event explicit false finally fixed
    foreach implicit in interface internal is lock namespace new null object operator out override params private
    protected public readonly ref sbyte sealed stackalloc string this throw true try typeof uint ulong unchecked
    unsafe ushort using virtual"""

CAPITALS = {word.lower(): word for word in ("GeoJson", "Terrain3D", "UInt", "UInt8", "UInt16", "UInt32", "XY")}
SINGULARS = {"distances_256ths": "distance_256ths", "focuses": "focus", "vertices": "vertex"}


def pascal(name: str) -> str:
    return "".join(CAPITALS.get(word.lower(), word.capitalize()) for word in name.split("_"))


def singular(name: str) -> str:
    return SINGULARS.get(name, name.removesuffix("s"))


def camel(name: str) -> str:
    words = "output" if name == "out" else pascal(name)
    return verbatim(words[0].lower() + words[1:])


def verbatim(name: str) -> str:
    return f"@{name}" if name in KEYWORDS.split() else name


def type_name(struct: str) -> str:
    return struct.removeprefix("Elv")


def prefix_of(struct: str) -> str:
    """`elv_pick_index_` for `ElvPickIndex`."""
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in struct)[1:] + "_"


def document(comment: str, names: dict[str, str], tag: str = "summary") -> list[str]:
    """A header's comment as an XML one, with each name from C as C# has it."""

    def rename(match: re.Match[str]) -> str:
        word = match[0].strip("`")
        if word in names:
            return f"<c>{names[word]}</c>"
        return f"<c>{camel(word).lstrip('@')}</c>" if word != match[0] else word

    if not comment:
        return []
    text = re.sub(r"`[a-z]\w*`|\w+", rename, escape(comment, quote=False))
    lines = textwrap.wrap(f"<{tag}>{text}</{tag}>", 108, break_long_words=False, break_on_hyphens=False)
    return [f"/// {line}" for line in lines]


def block(head: str, body: list[str]) -> list[str]:
    return [head, "{", *(f"    {line}" if line else "" for line in body), "}"]


def paragraphs(parts: list[list[str]]) -> list[str]:
    return [line for part in parts if part for line in ["", *part]][1:]
