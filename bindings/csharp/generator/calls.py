"""Writes each C function as a method."""

from __future__ import annotations

from dataclasses import dataclass, replace

from forms import CALLBACKS, Api, Form, is_opaque, lent, pointee
from headers import Function, Value
from homes import STRUCTS, home_of
from names import block, camel, document, paragraphs, pascal, prefix_of, singular, type_name, verbatim
from structs import shared_length

# Their arrays are one thing, such as a line, so an overload for one value would mislead.
NOT_BATCHES = (
    "elv_drape_line",
    "elv_draped_line_size",
    "elv_links_create",
    "elv_live_map_set_links",
    "elv_map_set_expansions",
    "elv_map_set_starts",
)

# Handles that live on inside the one that the call makes, and so must their callbacks.
SHARED = ("elv_world_create's `storage`",)


def raw_function(api: Api, function: Function) -> list[str]:
    for value in (function.result, *function.parameters):
        if value.base in api.structs and not value.stars:
            raise value.refuse("runtimes disagree on how to pass a struct by value")
    parameters = ", ".join(f"{api.raw(each)} {verbatim(each.name)}" for each in function.parameters)
    return [
        "[DllImport(FileName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]",
        f"public static extern {api.raw(function.result)} {function.name}({parameters});",
    ]


@dataclass(frozen=True)
class Parameter:
    value: Value
    type: str
    default: str = ""
    element: str = ""  # Of a span.

    @property
    def name(self) -> str:
        return camel(self.value.name)


@dataclass(frozen=True)
class Result:
    name: str
    type: str
    expression: str


def result_name(value: Value, kind: str) -> str:
    """Its name in a tuple."""
    return kind if value.name == "out" else pascal(value.name)


class Method:
    """Sorts a function's parameters into those that C# passes, those that it returns, and those that it works out."""

    def __init__(self, api: Api, function: Function) -> None:
        self.api, self.function, self.home = api, function, home_of(api, function)
        self.parameters: list[Parameter] = []
        self.results: list[Result] = []
        self.before: list[str] = []
        self.pins: list[str] = []
        self.after: list[str] = []

        given = [each for each in function.parameters if api.is_handle(each.base) and each.stars == 1]
        self.context = next((self.name_of(each) for each in given if each.base == "ElvContext"), "")
        owners = sorted((each for each in given if each.base != "ElvContext"), key=lambda each: each != self.home.this)
        self.owner = self.name_of(owners[0]) if owners else ""
        self.made = ""

        arguments = [self.argument(index, each) for index, each in enumerate(function.parameters)]
        if self.only_lends():
            arguments = [each.replace("call.Change(", "call.Use(") for each in arguments]
        self.keep(arguments)
        self.call = self.finish(f"{function.name}({', '.join(arguments)})")

    def name_of(self, value: Value) -> str:
        return "this" if value is self.home.this else camel(value.name)

    def only_lends(self) -> bool:
        """Such a call takes a handle that is not const, yet leaves its views valid."""
        views = any(self.points_inside(each) for each in self.function.parameters)
        lends = any("lent" in each.marks for each in (self.function.result, *self.function.parameters))
        return lends or (views and all(each.value.base == "ElvContext" for each in self.parameters))

    def points_inside(self, value: Value) -> bool:
        held = self.api.reachable(iter([value]))
        fields = (field for name in held for field in self.api.structs[name].fields)
        return not value.const and any(each.stars for each in fields)

    def argument(self, index: int, value: Value) -> str:
        api, name = self.api, self.name_of(value)
        arrays = [each for each in self.function.parameters if each.marks.get("array") == value.name]
        earlier = self.function.parameters[index - 1]
        if arrays:
            if value.stars:
                raise value.refuse("the count of an array that is passed cannot be a pointer")
            checks, length = shared_length([(each, camel(each.name)) for each in arrays])
            self.before += checks
            return f"checked(({api.raw(value)}){length})"
        if self.function.result.marks.get("array") == value.name:
            self.before.append(f"{api.raw(pointee(value))} {name} = 0;")
            return f"&{name}"
        if (
            value.name.endswith("size")
            and value.base == "uint32_t"
            and api.is_sized(earlier.base)
            and not earlier.const
        ):
            return f"(uint)sizeof({earlier.base})"
        if "array" in value.marks:
            return self.array(value)
        if api.is_handle(value.base) and value.stars == 2:
            self.before.append(f"{value.base}* {name} = null;")
            self.results.append(self.handle(pointee(value), name))
            return f"&{name}"
        if value.stars and not (value.const or api.is_handle(value.base) or is_opaque(value)):
            return self.output(value)

        follows_values = index and earlier.stars and not (api.is_handle(earlier.base) or api.is_mirrored(earlier.base))
        if follows_values and value.base == "size_t" and value.name.endswith(("count", "capacity")):
            raise value.refuse("no ELV_ARRAY names it, so the library would read or write past one value")
        form = api.form(value)
        optional = "or_null" in value.marks
        kind = form.type if optional else form.type.removesuffix("?")
        if value is not self.home.this:
            is_object = api.is_handle(value.base) or value.base in ("char", *CALLBACKS)
            passed = f"in {kind}" if api.is_mirrored(value.base) and not is_object else kind
            self.parameters.append(Parameter(value, passed, "default" * optional))
            if not optional and is_object:
                self.before.append(f"Call.Require({name}, nameof({name}));")
        return form.to_c.format(name)

    def array(self, value: Value) -> str:
        if not any(each.name == value.marks["array"] for each in self.function.parameters):
            raise value.refuse(f"ELV_ARRAY names `{value.marks['array']}`, which is no parameter")
        if "kept" in value.marks:
            raise value.refuse("a span is pinned only during the call, so the library must copy it")
        name, element, raw = camel(value.name), self.api.element(value), self.api.raw(value)
        pointer = f"{name.lstrip('@')}First"
        span = f"{'ReadOnly' * value.const}Span<{element.type}>"
        self.parameters.append(Parameter(value, span, "default" * ("or_null" in value.marks), element.type))
        if not self.api.is_mirrored(value.base):
            # The compiler can neither pin nor index a ReadOnlySpan of Debian's Mono.
            self.pins.append(f"fixed ({element.type}* {pointer} = &MemoryMarshal.GetReference({name}))")
            return f"{name}.IsEmpty ? null : " * ("or_null" in value.marks) + f"({raw}){pointer}"
        if value.base == "ElvGrid":
            raise value.refuse("cannot bind an array of grids")
        self.before.append(f"{raw} {pointer} = Elevation.{element.type}.ToNative(call, {name});")
        if not value.const:
            self.after.append(
                f"for (int i = 0; i < {name}.Length; ++i) {name}[i] = {self.read(value, f'{pointer}[i]')};"
            )
        return pointer

    def read(self, pointer: Value, raw: str) -> str:
        if self.points_inside(pointer) and not self.owner:
            raise pointer.refuse("it points into memory, and the call takes no handle that could own that")
        return self.written(pointer).from_c.format(raw, owner=self.owner or "null")

    def written(self, pointer: Value) -> Form:
        return self.api.form(replace(pointee(pointer), comment=self.function.comment or self.function.shared_comment))

    def output(self, value: Value) -> str:
        if value.stars > 1:
            raise value.refuse("cannot bind a pointer to a pointer, other than a handle's")
        name, form = self.name_of(value), self.written(value)
        raw = f"{camel(value.name).lstrip('@')}Raw"
        if "in_out" in value.marks:
            if value is not self.home.this:
                self.parameters.append(Parameter(value, f"ref {form.type}"))
            self.before.append(f"{self.api.raw(pointee(value))} {raw} = {form.to_c.format(name)};")
            self.read_back(value, raw)
        else:
            self.before.append(f"{self.api.raw(pointee(value))} {raw} = default;")
            if self.api.is_sized(value.base):
                self.before.append(f"{raw}.size = (uint)sizeof({value.base});")
            self.results.append(Result(result_name(value, form.type), form.type, self.read(value, raw)))
        return f"&{raw}"

    def read_back(self, value: Value, raw: str) -> None:
        """A grid that the call has pointed elsewhere is its handle's, and the others keep their owners."""
        name, now = self.name_of(value), camel(value.name + "_now")
        self.after.append(f"{self.api.form(pointee(value)).type} {now} = {self.read(value, raw)};")
        for field in self.api.structs[value.base].fields if self.points_inside(value) else []:
            if field.base == "ElvGrid" and not field.stars:
                grid = pascal(field.name)
                same = f"{raw}.{verbatim(field.name)}.data == ((AnyGrid){name}.{grid}).Raw.data"
                self.after.append(f"if ({same}) {now}.{grid} = {name}.{grid};")
            elif field.stars or self.points_inside(field):
                raise value.refuse(f"cannot tell who owns `{field.name}` after the call")
        self.after.append(f"{name} = {now};")

    def handle(self, value: Value, pointer: str) -> Result:
        name, optional = type_name(value.base), "or_null" in value.marks
        if "lent" in value.marks:
            if not self.owner:
                raise value.refuse("it is lent, and the call takes no handle that could own it")
            made = lent(value, pointer, self.owner)
        elif not any(each.name == f"{prefix_of(value.base)}destroy" for each in self.api.functions):
            raise value.refuse(f"there is no {prefix_of(value.base)}destroy, so it needs ELV_LENT")
        else:
            made = f"new {name}({pointer})"
        local = f"{pointer.lstrip('@')}Handle"
        self.made = self.made or local
        self.after.append(f"{name}{'?' * optional} {local} = {f'{pointer} == null ? null : ' * optional}{made};")
        return Result(result_name(value, name), name + "?" * optional, local)

    def keep(self, arguments: list[str]) -> None:
        """What is marked ELV_KEPT is converted first, so that all that the call holds by then can be handed on."""
        kept = [index for index, each in enumerate(self.function.parameters) if "kept" in each.marks]
        for index in kept:
            value = self.function.parameters[index]
            if not (self.made or self.owner):
                raise value.refuse("it is kept, and the call has no handle that could keep it")
            self.before.append(f"{self.api.raw(value)} {camel(value.name + '_kept')} = {arguments[index]};")
            arguments[index] = camel(value.name + "_kept")
        if kept:
            self.before.append("int kept = call.Held;")
            self.after.append(f"call.HandOn(kept, {self.made or self.owner});")
        for value in self.function.parameters:
            if value.where in SHARED:
                self.after.append(f"{self.made}.KeepAllOf({self.name_of(value)});")

    def finish(self, call: str) -> str:
        api, result = self.api, self.function.result
        if result.base == "ElvStatus" and self.context:  # Without one a status is an answer, and no failure.
            return f"call.Finish({self.context}, {call});"
        if "call." in call:
            self.after.insert(0, "call.Finish();")
        if result.base == "void" and not result.stars:
            return f"{call};"
        if "array" in result.marks:
            element, count = api.element(result).type, camel(result.marks["array"])
            if api.is_mirrored(result.base):
                raise result.refuse(f"cannot view an array of {result.base}")
            view = f"new View<{element}>(result, checked((int){count}), {self.owner or 'null'})"
            returned = Result("result", f"View<{element}>", view)
        elif api.is_handle(result.base):
            returned = self.handle(result, "result")
        elif result.stars and result.base != "char":
            raise result.refuse("a pointer that is returned needs ELV_ARRAY")
        else:
            form = api.form(result)
            returned = Result("result", form.type, form.from_c.format("result") + "!" * (form.type == "string"))
        self.results.insert(0, replace(returned, name="Result"))
        return f"{api.raw(result)} result = {call};"

    def returned(self) -> str:
        if len(self.results) < 2:
            return self.results[0].type if self.results else "void"
        return f"({', '.join(f'{each.type} {each.name}' for each in self.results)})"

    def head(self, returned: str, parameters: list[Parameter] | None) -> str:
        this = self.home.this
        modifier = "static " if this is None else "readonly " * (this.const and self.home.type in STRUCTS)
        head = f"public {modifier}{returned} {self.home.name}"
        if parameters is None:
            return head
        listed: list[str] = []
        optional = True
        for each in reversed(parameters):
            optional = optional and bool(each.default)
            listed.insert(0, f"{each.type} {each.name}{f' = {each.default}' * optional}")
        return f"{head}({', '.join(listed)})"

    def comment(self) -> list[str]:
        source = f"<remarks>Calls <c>{self.function.name}</c>.</remarks>"
        if shared := self.function.shared_comment:
            return [f"/// {source}", *document(f"Of its group, the header says: {shared}", self.api.names)]
        return [*document(self.function.comment, self.api.names), f"/// {source}"]

    def write(self) -> list[str]:
        body = [self.call, *self.after]
        if self.results:
            expressions = ", ".join(each.expression for each in self.results)
            body.append(f"return ({expressions});" if len(self.results) > 1 else f"return {expressions};")
        if self.pins:
            body = [*self.pins[:-1], *block(self.pins[-1], body)]
        body = self.before + body
        if any("call." in line or "(call" in line for line in body):
            body.insert(0, "using Call call = Call.Begin();")
        this = self.home.this
        reads = this is None or this.const or "lent" in self.function.result.marks
        if reads and not self.parameters and len(self.results) == 1:
            method = block(self.head(self.returned(), None), block("get", body))
        else:
            method = block(self.head(self.returned(), self.parameters), body)
        return paragraphs([self.comment() + method, self.for_one()])

    def for_one(self) -> list[str]:
        """A call that answers for a batch gets an overload for one value, which returns the answer."""
        spans = [each for each in self.parameters if each.value.marks.get("array") == "count"]
        written = [each for each in spans if not each.value.const and "in_out" not in each.value.marks]
        is_batch = len(spans) > 1 or any(each.value.name.endswith("s") for each in spans)
        if (
            not is_batch
            or self.function.name in NOT_BATCHES
            or len(written) == len(spans)
            or len(written) + bool(written and self.results) > 1
            or any(each.default or each.value.base in ("void", "char") for each in spans)
        ):
            return []
        parameters, arguments = [], []
        for each in self.parameters:
            if each not in spans:
                parameters.append(each)
                arguments.append("ref " * each.type.startswith("ref ") + each.name)
                continue
            one = each
            if each not in written:
                one = replace(each, type="ref " * (not each.value.const) + each.element)
                if all(other.value.name != singular(each.value.name) for other in self.parameters):
                    one = replace(one, value=replace(each.value, name=singular(each.value.name)))
                parameters.append(one)
            arguments.append(f"MemoryMarshal.CreateSpan(ref {one.name}, 1)")
        call = f"{self.home.name}({', '.join(arguments)});"
        if written:
            returned, answer = written[0].element, written[0].name
            body = [f"{returned} {answer} = default;", call, f"return {answer};"]
        else:
            returned, body = self.returned(), ["return " * bool(self.results) + call]
        return self.comment() + block(self.head(returned, parameters), body)
