"""What each C type is in C#, and how a value passes between the two."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from headers import Constant, Enum, Function, Header, Struct, UnbindableError, Value
from names import pascal, type_name

NUMBERS = {
    "int8_t": "sbyte",
    "uint8_t": "byte",
    "int16_t": "short",
    "uint16_t": "ushort",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "float": "float",
    "double": "double",
    "size_t": "nuint",
    "ptrdiff_t": "nint",
    "ElvStatus": "Status",
}

# Enums whose prefix would make a poor name. One that a struct has taken gains "Kind".
ENUM_NAMES = {
    "ELV": "Status",
    "ELV_AT": "Placement",
    "ELV_BRUSH": "BrushTool",
    "ELV_FILE_ACCESS": "WorldFileAccess",  # System.IO and Godot each have a FileAccess.
    "ELV_LAYER": "Layers",
    "ELV_SIGHT": "SightMode",
    "ELV_TYPE": "GridType",
    "ELV_VIEWER": "ViewerFlags",
}

# What stands for a struct of callbacks, and for a field that is one. Callbacks.cs has the code.
CALLBACKS = {"ElvHorizonSource": "HorizonSource", "ElvPageCallbacks": "IPageReader", "ElvRayCaster": "RayCast"}
CALLBACK_FIELDS = {"ElvErosionOptions's `progress`": "ErosionProgress"}


@dataclass(frozen=True)
class Form:
    """A type in C#. Its conversions are expressions of `{0}`, and may use `call` and `{owner}`."""

    type: str
    to_c: str = "{0}"
    from_c: str = "{0}"

    @property
    def is_same(self) -> bool:
        return self.to_c == self.from_c == "{0}"


class Api:
    """The headers, and all that must be known of the whole to write any part."""

    def __init__(self, headers: list[Header]) -> None:
        self.functions = [function for header in headers for function in header.functions]
        self.structs: dict[str, Struct] = {}
        for struct in (struct for header in headers for struct in header.structs):
            if struct.fields or struct.name not in self.structs:
                self.structs[struct.name] = struct
        self.enums: dict[str, Enum] = {}
        for enum in (enum for header in headers for enum in header.enums):
            if prefix := self.prefix_of(enum):
                if prefix in self.enums:
                    raise UnbindableError(f"{enum.constants[0].name}: another enum has the prefix {prefix}")
                self.enums[prefix] = enum
        self.names = {**NUMBERS, **{name: type_name(name) for name in self.structs}, **CALLBACKS}
        self.names["SIZE_MAX"] = "long.MaxValue"
        del self.names["float"], self.names["double"]
        for prefix, enum in self.enums.items():
            self.names[prefix] = self.enum_name(prefix)
            for each in enum.constants:
                self.names[each.name] = f"{self.enum_name(prefix)}.{member_name(each, prefix)}"
        self.written = self.reachable(each for f in self.functions if not is_defaults(f) for each in outputs(f))

    def values(self) -> Iterator[Value]:
        for function in self.functions:
            yield from (function.result, *function.parameters)
        for struct in self.structs.values():
            yield from struct.fields

    def reachable(self, values: Iterator[Value]) -> set[str]:
        found = {value.base for value in values if value.base in self.structs}
        return found.union(*(self.reachable(iter(self.structs[name].fields)) for name in found))

    def prefix_of(self, enum: Enum) -> str:
        """What its constants begin with. Without one they are no enum, but loose numbers."""
        names = [each.name for each in enum.constants]
        marked = {value.marks.get("one_of") or value.marks.get("bits") or "" for value in self.values()}
        common = os.path.commonprefix(names).rpartition("_")[0]
        fitting = [prefix for prefix in marked if prefix and f"{common}_".startswith(f"{prefix}_")]
        if fitting and (len(names) == 1 or common in fitting):
            return max(fitting, key=len)
        return common if names[0] == "ELV_OK" or (len(names) > 1 and common != "ELV") else ""

    def enum_name(self, prefix: str) -> str:
        name = pascal(prefix.removeprefix("ELV_"))
        return ENUM_NAMES.get(prefix, f"{name}Kind" if f"Elv{name}" in self.structs else name)

    def enum_base(self, prefix: str) -> str:
        """An array of them fixes their width."""
        marked = [each for each in self.values() if prefix in (each.marks.get("one_of"), each.marks.get("bits"))]
        widths = {NUMBERS[each.base] for each in marked if "array" in each.marks}
        if len(widths) > 1:
            raise UnbindableError(f"{prefix}: arrays of it must all have one type")
        return widths.pop() if widths else "int"

    def is_handle(self, name: str) -> bool:
        return name in self.structs and not self.structs[name].fields

    def is_sized(self, name: str) -> bool:
        fields = self.structs[name].fields if name in self.structs else []
        return bool(fields) and (fields[0].name, fields[0].base) == ("size", "uint32_t")

    def is_mirrored(self, name: str) -> bool:
        """Whether C# has a struct of its own for it, which holds on to what the one from C would point at."""
        fields = self.structs[name].fields if name in self.structs else []
        points = any((each.stars and not is_opaque(each)) or self.is_mirrored(each.base) for each in fields)
        return name == "ElvGrid" or name in CALLBACKS or self.is_sized(name) or points

    def defaults_of(self, name: str) -> Function | None:
        return next((each for each in self.functions if is_defaults(each) and each.parameters[0].base == name), None)

    def raw(self, value: Value) -> str:
        """Its type in the raw declarations."""
        if value.length:
            element = self.raw(replace(value, length=0))
            return f"{element if value.base in self.structs else pascal(element)}Array{value.length}"
        if value.base in self.structs:
            is_raw = self.is_handle(value.base) or self.is_mirrored(value.base)
            return (value.base if is_raw else type_name(value.base)) + "*" * value.stars
        if value.base in NUMBERS or value.base == "void" or (value.base == "char" and value.stars):
            return NUMBERS.get(value.base, value.base.replace("char", "byte")) + "*" * value.stars
        raise value.refuse(f"`{value.base}` is no number of a fixed width, and no struct of the library's")

    def element(self, array: Value) -> Form:
        """Of an array. Unless it is mirrored, its bytes are read where they lie."""
        if array.stars != 1 or self.is_handle(array.base):
            raise array.refuse("cannot bind an array of pointers")
        if array.base in ("void", "char"):
            return Form("byte")
        one = pointee(array)
        if self.is_mirrored(array.base) or not one.marks.keys().isdisjoint(("one_of", "bits")):
            return self.form(one)
        return Form("bool" if "bool" in array.marks and array.base == "uint8_t" else self.raw(one))

    def form(self, value: Value) -> Form:
        raw = self.raw(value)
        if value.stars:
            return self.pointer_form(value)
        if self.is_handle(value.base) or (value.length and self.is_mirrored(value.base)):
            raise value.refuse(f"cannot hold {value.base} in place")
        if value.length:
            return Form(raw)
        if value.base == "ElvGrid":
            grid = grid_type(value)
            return Form(grid, "call.Use({0})", f"new {grid}({{0}}, {{owner}})")
        if self.is_mirrored(value.base):
            return Form(type_name(raw), "{0}.ToNative(call)", f"new {type_name(raw)}({{0}}, {{owner}})")
        if "bool" in value.marks:
            return Form("bool", f"({raw})({{0}} ? 1 : 0)", "{0} != 0")
        if prefix := value.marks.get("one_of") or value.marks.get("bits"):
            if prefix not in self.enums:
                raise value.refuse(f"the constants of no enum begin with {prefix}")
            return Form(self.enum_name(prefix), f"checked(({raw}){{0}})", f"({self.enum_name(prefix)}){{0}}")
        if value.base == "size_t":
            number = "long" if {"bytes", "budget", "memory"} & set(value.name.split("_")) else "int"
            return Form(number, "Call.Size({0})", f"checked(({number}){{0}})")
        return Form(raw)

    def pointer_form(self, value: Value) -> Form:
        """Of a pointer that the library reads through."""
        raw, optional = self.raw(value), "or_null" in value.marks
        if "array" in value.marks or value.stars > 1:
            raise value.refuse("cannot bind this pointer here")
        if callback := CALLBACKS.get(value.base) or CALLBACK_FIELDS.get(value.where):
            return Form(f"{callback}?", "Callbacks.ToNative(call, {0})", "null")
        if is_opaque(value):
            return Form("IntPtr", "(void*){0}", "(IntPtr){0}")
        if value.base == "char" and value.const:
            return Form("string?" if optional else "string", "call.Text({0})", "Call.String({0})")
        if self.is_handle(value.base):
            use = "Use" if value.const else "Enter" if value.base == "ElvContext" else "Change"
            moves = ", movesGrids: true" * ("remade" in value.marks)
            from_c = f"{{0}} == null ? null : {lent(value, '{0}', '{owner}!')}"
            return Form(f"{type_name(value.base)}?", f"({raw})call.{use}({{0}}{moves})", from_c)
        if not value.const or value.base not in {*self.structs, *NUMBERS}:
            raise value.refuse("a pointer that is written needs ELV_ARRAY here")
        one = self.form(pointee(value))
        if not optional:
            return Form(one.type, f"call.Store({one.to_c})", "default")
        given = one.to_c.format("{0}.GetValueOrDefault()")
        return Form(f"{one.type}?", f"{{0}}.HasValue ? call.Store({given}) : null", "null")


def lent(handle: Value, pointer: str, owner: str) -> str:
    wrap = f"address => new {type_name(handle.base)}(({handle.base}*)address, isLent: true)"
    return f"{owner}.Lend({pointer}, isConst: {str(handle.const).lower()}, {wrap})"


def grid_type(grid: Value) -> str:
    """That of a field or a result is the one that its comment names. An argument's is checked by the call."""
    if grid.const:
        return "AnyGrid"
    types = {**NUMBERS, "ElvPaint": "Paint"}
    named = set(re.findall(r"\w+", grid.comment)) & types.keys()
    if not named:
        raise grid.refuse("its comment must name the type of its values")
    return f"Grid<{types[named.pop()]}>" if len(named) == 1 else "AnyGrid"


def member_name(constant: Constant, prefix: str) -> str:
    name = pascal(constant.name.removeprefix(f"{prefix}_"))
    return name if name[0].isalpha() else pascal(prefix.rpartition("_")[2]) + name


def pointee(value: Value) -> Value:
    return replace(value, stars=value.stars - 1)


def is_opaque(value: Value) -> bool:
    """A callback, or the pointer that is handed back to one."""
    return (value.base, value.stars, value.const) == ("void", 1, False) and "array" not in value.marks


def is_defaults(function: Function) -> bool:
    return function.name.endswith("_defaults") and [each.stars for each in function.parameters] == [1, 0]


def outputs(function: Function) -> list[Value]:
    return [function.result, *(each for each in function.parameters if each.stars and not each.const)]
