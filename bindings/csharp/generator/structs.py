"""Writes structs and enums."""

from __future__ import annotations

from dataclasses import replace

from forms import Api, Form, is_opaque, member_name
from headers import Constant, Struct, Value
from names import block, camel, document, paragraphs, pascal, type_name, verbatim

CONSTANT_TYPES = {"int": "int", "unsigned int": "uint", "long": "long", "unsigned long": "ulong"}


def enum(api: Api, prefix: str) -> list[str]:
    is_bits = any(value.marks.get("bits") == prefix for value in api.values())
    constants = api.enums[prefix].constants
    members = ["None = 0,"] if is_bits and all(each.value for each in constants) else []
    for each in constants:
        members += [*document(each.comment, api.names), f"{member_name(each, prefix)} = {each.value},"]
    head = f"public enum {api.enum_name(prefix)} : {api.enum_base(prefix)}".removesuffix(" : int")
    return [*document(api.enums[prefix].comment, api.names), *["[Flags]"] * is_bits, *block(head, members)]


def constant(api: Api, each: Constant) -> list[str]:
    number = CONSTANT_TYPES[each.type.replace("long long", "long")]
    return [*document(each.comment, api.names), f"public const {number} {pascal(each.name[4:])} = {each.value};"]


def raw_struct(api: Api, struct: Struct) -> list[str]:
    fields = [f"public {api.raw(each)} {verbatim(each.name)};" for each in struct.fields]
    return ["[StructLayout(LayoutKind.Sequential)]", *block(f"public struct {struct.name}", fields)]


def inline_array(api: Api, value: Value) -> list[str]:
    name, element = api.raw(value), api.raw(replace(value, length=0))
    first = f"fixed ({element}* first = &e0)"
    place = "first[Call.Index(index, Length)]"
    indexer = [f"readonly get {{ {first} return {place}; }}", f"set {{ {first} {place} = value; }}"]
    body = [
        [f"public const int Length = {value.length};"],
        [f"private {element} {', '.join(f'e{i}' for i in range(value.length))};"],
        block(f"public {element} this[int index]", indexer),
    ]
    return ["[StructLayout(LayoutKind.Sequential)]", *block(f"public unsafe struct {name}", paragraphs(body))]


def property_name(struct: Struct, field: Value) -> str:
    """C# lets no member have the name of its type."""
    return "Value" if pascal(field.name) == type_name(struct.name) else pascal(field.name)


def is_reserved(field: Value) -> bool:
    return field.name.startswith("reserved")


def plain_struct(api: Api, struct: Struct) -> list[str]:
    """One that has the very bytes of C's, so that arrays of it are passed as they are."""
    name = type_name(struct.name)
    members: list[list[str]] = []
    shown: list[tuple[Value, str, Form]] = []
    for field in struct.fields:
        form, public, private = api.form(field), property_name(struct, field), camel(field.name)
        comment = document(field.comment, api.names)
        if is_reserved(field):
            members.append([f"private readonly {api.raw(field)} {private};"])
            continue
        shown.append((field, public, form))
        if form.is_same:
            members.append([*comment, f"public {form.type} {public};"])
        else:
            get, put = form.from_c.format(private), form.to_c.format("value")
            members.append([f"private {api.raw(field)} {private};"])
            members.append(
                [*comment, f"public {form.type} {public} {{ readonly get => {get}; set => {private} = {put}; }}"]
            )

    parameters = ", ".join(f"{form.type} {camel(field.name)}" for field, _, form in shown)
    if len(shown) > 1 and not shown[-1][0].marks.keys().isdisjoint(("bits", "bool")):
        parameters += " = default"
    members.append(block(f"public {name}({parameters}) : this()", [f"{p} = {camel(f.name)};" for f, p, _ in shown]))
    base = ""
    if not any(field.length for field, _, _ in shown):
        base = f" : IEquatable<{name}>"
        members += equality(name, [public for _, public, _ in shown])
    head = block(f"public unsafe partial struct {name}{base}", paragraphs(members))
    attributes = f"[{'Serializable, ' * is_open(api, struct)}StructLayout(LayoutKind.Sequential)]"
    return [*document(struct.comment, api.names), attributes, *head]


def is_open(api: Api, struct: Struct) -> bool:
    """Whether all of it is in public fields. Unity would save the others as zeros, and say nothing."""
    return all(
        api.form(each).is_same
        and not each.length
        and (each.base not in api.structs or is_open(api, api.structs[each.base]))
        for each in struct.fields
        if not is_reserved(each)
    )


def equality(name: str, fields: list[str]) -> list[list[str]]:
    equal = " && ".join(f"{each} == other.{each}" for each in fields)
    hashed = ["HashCode hash = default;", *(f"hash.Add({each});" for each in fields), "return hash.ToHashCode();"]
    shown = ", ".join(f"{each} = {{{each}}}" for each in fields)
    return [
        [
            f"public static bool operator ==({name} a, {name} b) => a.Equals(b);",
            f"public static bool operator !=({name} a, {name} b) => !a.Equals(b);",
            f"public readonly bool Equals({name} other) => {equal};",
            f"public override readonly bool Equals(object? obj) => obj is {name} other && Equals(other);",
            f'public override readonly string ToString() => FormattableString.Invariant($"({shown})");',
        ],
        block("public override readonly int GetHashCode()", hashed),
    ]


def field_form(api: Api, struct: Struct, field: Value) -> Form:
    if "array" not in field.marks:
        form = api.form(field)
        if field.stars and form.from_c in ("null", "default") and struct.name in api.written:
            raise field.refuse("cannot bind a pointer to one value in a struct that the library writes")
        return replace(form, type="string?") if form.type == "string" else form
    element, raw = api.element(field).type, api.raw(field)
    if api.is_mirrored(field.base):
        if not field.const or struct.name in api.written:
            raise field.refuse(f"an array of {field.base} in a struct can only be read by the library")
        return Form(f"ReadOnlyMemory<{element}>", f"Elevation.{element}.ToNative(call, {{0}}.Span)", "default")
    if struct.name in api.written:
        count = f"checked((int)raw.{verbatim(field.marks['array'])})"
        return Form(f"View<{element}>", f"({raw})call.Use({{0}})", f"new View<{element}>({{0}}, {count}, {{owner}})")
    return Form(f"{'ReadOnly' * field.const}Memory<{element}>", f"({raw})call.Pin<{element}>({{0}})", "default")


def mirrored_struct(api: Api, struct: Struct) -> list[str]:
    """C# 9 starts every struct as zeros, so the properties of one that has defaults read as those until one is set."""
    name, defaults = type_name(struct.name), api.defaults_of(struct.name)
    members: list[list[str]] = []
    reads, writes, copies = ["this = default;"], [f"{struct.name} raw = {'native' if defaults else 'default'};"], []
    arrays = [(each, f"this.{property_name(struct, each)}") for each in struct.fields if "array" in each.marks]
    for array, _ in arrays:
        if not any(each.name == array.marks["array"] for each in struct.fields):
            raise array.refuse(f"ELV_ARRAY names `{array.marks['array']}`, which is no field")
    for field in struct.fields:
        raw, public = f"raw.{verbatim(field.name)}", property_name(struct, field)
        if field is struct.fields[0] and api.is_sized(struct.name):
            writes.append(f"raw.size = (uint)sizeof({struct.name});")
        elif counted := [pair for pair in arrays if pair[0].marks["array"] == field.name]:
            checks, length = shared_length(counted)
            given = [*checks, f"{raw} = checked(({api.raw(field)}){length});"]
            for array, own in counted:
                given.append(f"raw.{verbatim(array.name)} = {field_form(api, struct, array).to_c.format(own)};")
            # An array that was never set keeps the library's default, which an empty one replaces.
            is_set = " || ".join(f"!{own}.Equals(default)" for _, own in counted)
            writes += block(f"if ({is_set})", given) if defaults and struct.name not in api.written else given
        elif not (is_reserved(field) or (is_opaque(field) and field.name == "user")):  # A delegate has its own.
            form, comment, stored = field_form(api, struct, field), document(field.comment, api.names), public
            if defaults and not field.stars and field.base != "ElvGrid":
                stored = camel(field.name)
                get = f"readonly get => isSet ? this.{stored} : defaults.{stored};"
                members.append([f"private {form.type} {stored};"])
                members.append(
                    comment + block(f"public {form.type} {public}", [get, f"set {{ Set(); this.{stored} = value; }}"])
                )
                copies.append(f"this.{stored} = defaults.{stored};")
            else:
                members.append([*comment, f"public {form.type} {public};"])
            reads.append(f"this.{stored} = {form.from_c.format(raw, owner='owner')};")
            if "array" not in field.marks:
                writes.append(f"{raw} = {form.to_c.format(f'this.{public}')};")

    if defaults:
        fetch = [f"{struct.name} raw;", f"{defaults.name}(&raw, (uint)sizeof({struct.name}));", "return raw;"]
        members.insert(0, [f"private static readonly {struct.name} native = ReadDefaults();"])
        members.append(block(f"private static {struct.name} ReadDefaults()", fetch))
    if copies:
        reads.append("isSet = true;")
        members[0] += [f"private static readonly {name} defaults = new {name}(native, null);", "private bool isSet;"]
        members.append(block("private void Set()", ["if (isSet) return;", "isSet = true;", *copies]))
    members.append(block(f"internal {name}(in {struct.name} raw, Handle? owner)", reads))
    members.append(block(f"internal readonly {struct.name} ToNative(Call call)", [*writes, "return raw;"]))
    if any(each.base == struct.name and "array" in each.marks for each in api.values()):
        copy = [
            f"{struct.name}* raw = call.Room<{struct.name}>(values.Length);",
            "for (int i = 0; i < values.Length; ++i) raw[i] = MemoryMarshal.GetReference(values[i..]).ToNative(call);",
            "return raw;",
        ]
        members.append(block(f"internal static {struct.name}* ToNative(Call call, ReadOnlySpan<{name}> values)", copy))
    return [*document(struct.comment, api.names), *block(f"public unsafe partial struct {name}", paragraphs(members))]


def shared_length(arrays: list[tuple[Value, str]]) -> tuple[list[str], str]:
    """The checks on arrays that have one count, and that count. Those that are only written may be longer."""

    def is_read(array: Value) -> bool:
        return array.const or "in_out" in array.marks

    (first, source), *others = sorted(arrays, key=lambda pair: ("or_null" in pair[0].marks, not is_read(pair[0])))
    length = f"{source}.Length"
    if "or_null" in first.marks:
        for _, other in others:
            length = f"Math.Max({length}, {other}.Length)"
        others = arrays if others else []
    checks = []
    for array, other in others:
        test = "RequireSame" if is_read(array) else "RequireRoom"
        unless = f"if ({other}.Length != 0) " if "or_null" in array.marks else ""
        checks.append(f"{unless}Call.{test}({other}.Length, nameof({other}), {length});")
    return checks, length
