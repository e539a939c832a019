"""Reads the C headers through Clang's syntax tree."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

Node = dict[str, Any]

# The marks of basics.h, as attributes that reach the syntax tree.
PRELUDE = """
#define MARK(name, argument) __attribute__((annotate("", name, argument)))
#define ELV_ARRAY(count) MARK("array", #count)
#define ELV_OR_NULL MARK("or_null", "")
#define ELV_LENT MARK("lent", "")
#define ELV_IN_OUT MARK("in_out", "")
#define ELV_KEPT MARK("kept", "")
#define ELV_REMADE MARK("remade", "")
#define ELV_ONE_OF(prefix) MARK("one_of", #prefix)
#define ELV_BITS(prefix) MARK("bits", #prefix)
#define ELV_BOOL MARK("bool", "")
#include <elevation/elevation.h>
"""
NOT_CONSTANTS = {"ELV_API", "ELV_BEGIN", "ELV_END", *PRELUDE.split()}


class UnbindableError(Exception):
    """The headers hold something that has no safe form in C#."""


@dataclass(frozen=True)
class Value:
    """A parameter, a field or a result."""

    name: str
    where: str  # For errors.
    base: str  # Its type, without `const`, stars or brackets. A pointer to a function is a `void*`.
    const: bool
    stars: int
    length: int  # Of an array inside a struct, or 0.
    marks: dict[str, str]
    comment: str = ""

    def refuse(self, reason: str) -> UnbindableError:
        return UnbindableError(f"{self.where}: {reason}")


@dataclass(frozen=True)
class Struct:
    name: str
    fields: list[Value]  # None in a handle.
    comment: str


@dataclass(frozen=True)
class Function:
    name: str
    result: Value
    parameters: list[Value]
    comment: str
    shared_comment: str  # The one over its paragraph, which may be about several functions.


@dataclass(frozen=True)
class Constant:
    name: str
    type: str
    value: int
    comment: str


@dataclass(frozen=True)
class Enum:
    constants: list[Constant]
    comment: str


@dataclass
class Header:
    name: str
    comment: str
    structs: list[Struct] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    enums: list[Enum] = field(default_factory=list)
    macros: list[Constant] = field(default_factory=list)


def read_headers(include: Path, clang: str) -> list[Header]:
    """Every header that elevation.h includes."""

    def run(source: str, *flags: str) -> str:
        command = [clang, "-xc", "-std=gnu99", f"-I{include}", *flags, "-"]
        return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout

    macros = dict(macros_in(run(PRELUDE, "-E", "-dD")))
    # Macros are gone before there is a tree, so the compiler is asked for the value and type of each.
    probes = "".join(f"enum {{ value_{name} = {name} }}; __typeof__({name}) type_{name};\n" for name in macros)
    nodes = declarations(run(PRELUDE + probes, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    named = {each.get("name"): each for node in nodes for each in [node, *children(node, "EnumConstantDecl")]}

    paths = sorted((include / "elevation/c").glob("*.h"))
    headers = {path: Header(path.stem, comment_after(path, 0)) for path in paths}
    for node in nodes:
        if header := headers.get(Path(place(node["loc"]).get("file", ""))):
            add_declaration(header, node)
    for name, path in macros.items():
        start = text_of(path).index(f"#define {name} ".encode())
        comment = comment_after(path, start) or comment_before(path, start)
        value = int(first_value(named[f"value_{name}"], "ConstantExpr"))
        headers[path].macros.append(Constant(name, named[f"type_{name}"]["type"]["desugaredQualType"], value, comment))
    for header in headers.values():
        if header == Header(header.name, header.comment):
            raise UnbindableError(f"{header.name}.h: elevation.h does not include it")
    return list(headers.values())


def macros_in(preprocessed: str) -> Iterator[tuple[str, Path]]:
    path = Path()
    for line in preprocessed.splitlines():
        if line.startswith("# "):
            path = Path(line.split('"')[1])
        elif line.startswith("#define ELV_") and path.suffix == ".h":
            name = line.split()[1]
            if "(" in name:
                raise UnbindableError(f"{name}: C# has no macros, so make it a function")
            if name not in NOT_CONSTANTS:
                yield name, path


def declarations(dump: str) -> list[Node]:
    last_file = ""

    def name_the_file(node: Node) -> Node:  # Clang names a file only where it changes.
        nonlocal last_file
        if "offset" in node:
            last_file = node.setdefault("file", last_file)
        return node

    return list(json.loads(dump, object_hook=name_the_file)["inner"])


def add_declaration(header: Header, node: Node) -> None:
    kind, name = node["kind"], node.get("name", "")
    path, start = start_of(node)
    if kind == "FunctionDecl" and not node.get("variadic"):
        result = value_of(node, name, node["type"]["qualType"].partition("(")[0])
        parameters = [value_of(each, name) for each in children(node, "ParmVarDecl")]
        paragraph = text_of(path).index(b"ELV_API", text_of(path).rindex(b"\n\n", 0, start))
        shared = "" if comment_of(node) else comment_before(path, paragraph)
        header.functions.append(Function(name, result, parameters, comment_of(node), shared))
    elif kind == "RecordDecl" and node["tagUsed"] == "struct" and name.startswith("Elv"):
        if any(each["kind"] != "FieldDecl" or each.get("isBitfield") for each in node.get("inner", [])):
            raise UnbindableError(f"{name}: a struct may hold only whole, named fields")
        fields = [value_of(each, name) for each in children(node, "FieldDecl")]
        header.structs.append(Struct(name, fields, comment_of(node)))
    elif kind == "EnumDecl" and not name:
        constants: list[Constant] = []
        for each in children(node, "EnumConstantDecl"):
            value = int(first_value(each, "ConstantExpr") or (constants[-1].value + 1 if constants else 0))
            constants.append(Constant(each["name"], "int", value, comment_of(each)))
        header.enums.append(Enum(constants, comment_before(path, start)))
    elif kind != "TypedefDecl" or not (name == "ElvStatus" or node["type"]["qualType"] == f"struct {name}"):
        raise UnbindableError(f"{header.name}.h: cannot bind the {kind} {name}")


def value_of(node: Node, parent: str, spelling: str = "") -> Value:
    spelling = spelling or node["type"]["qualType"]
    where = parent if node["kind"] == "FunctionDecl" else f"{parent}'s `{node['name']}`"
    spelling, _, length = ("void *" if "(*)" in spelling else spelling).partition("[")
    words = spelling.replace("*", " * ").split()
    base = " ".join(word for word in words if word not in ("const", "struct", "*"))
    marks = {}
    for attribute in children(node, "AnnotateAttr"):
        mark, argument = (json.loads(first_value(each, "StringLiteral")) for each in attribute["inner"])
        marks[mark] = argument
    if "[" in length:
        raise UnbindableError(f"{where}: cannot bind an array of arrays")
    comment = comment_of(node) if node["kind"] == "FieldDecl" else ""
    return Value(node["name"], where, base, "const" in words, words.count("*"), int(length[:-1] or 0), marks, comment)


def children(node: Node, kind: str) -> list[Node]:
    return [each for each in node.get("inner", []) if each.get("kind") == kind]


def first_value(node: Node, kind: str) -> str:
    if node.get("kind") == kind:
        return str(node["value"])
    return next(filter(None, (first_value(each, kind) for each in node.get("inner", []))), "")


def place(location: Node) -> Node:
    return dict(location.get("expansionLoc", location))


def start_of(node: Node) -> tuple[Path, int]:
    begin = place(node["range"]["begin"])
    return Path(begin["file"]), begin["offset"]


@cache
def text_of(path: Path) -> bytes:
    return path.read_bytes()


def comment_of(node: Node) -> str:
    """The comment on the lines above a declaration, and the one at its end."""
    path, start = start_of(node)
    end = place(node["range"]["end"])["offset"]
    is_enumerator = node["kind"] == "EnumConstantDecl"
    above = "" if is_enumerator and b"enum" in line_before(path, start) else comment_before(path, start)
    return f"{above} {comment_after(path, end)}".strip()


def line_before(path: Path, offset: int) -> bytes:
    return text_of(path)[text_of(path).rfind(b"\n", 0, offset) + 1 : offset]


def comment_before(path: Path, offset: int) -> str:
    above = text_of(path)[: offset - len(line_before(path, offset))].rstrip(b"\r\n ")
    start = above.rfind(b"/*")
    touches = text_of(path).count(b"\n", len(above), offset) == 1
    return words_of(above[start:]) if touches and above.endswith(b"*/") and not line_before(path, start).strip() else ""


def comment_after(path: Path, offset: int) -> str:
    text = text_of(path)
    start = text.find(b"/*", offset, text.find(b"\n", offset))
    return words_of(text[start : text.index(b"*/", start) + 2]) if start >= 0 else ""


def words_of(comment: bytes) -> str:
    return " ".join(line.strip().removeprefix("* ").strip("*") for line in comment[2:-2].decode().splitlines()).strip()
