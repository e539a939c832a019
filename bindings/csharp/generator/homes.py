"""Which class or struct each C function becomes a member of."""

from __future__ import annotations

from dataclasses import dataclass

from forms import Api
from headers import Function, Value
from names import pascal, prefix_of, type_name

# Handles aside, only these take the functions that begin with their names: elv_place_grass is not about a Place.
STRUCTS = ("CameraView", "DirtyRects", "Frustum", "Shot", "ViewFootprint")
STATIC_CLASSES = ("PageKey", "WorldFile")


@dataclass(frozen=True)
class Home:
    """Where a function belongs: `elv_fog_move` is `Fog.Move`, and `elv_pick` is `Context.Pick`."""

    type: str
    name: str
    this: Value | None


def home_of(api: Api, function: Function) -> Home:
    for name in STRUCTS + STATIC_CLASSES:
        if function.name.startswith(prefix := prefix_of(f"Elv{name}")):
            given = (each for each in function.parameters if each.const or "in_out" in each.marks)
            this = next((each for each in given if each.base == f"Elv{name}"), None)
            return Home(name, pascal(function.name.removeprefix(prefix)), this)
    handles = [each for each in function.parameters if api.is_handle(each.base)]
    for handle in sorted(handles, key=lambda each: (-len(each.base), each.stars)):
        if function.name.startswith(prefix := prefix_of(handle.base)):
            this = handle if handle.stars == 1 and "or_null" not in handle.marks else None
            return Home(type_name(handle.base), pascal(function.name.removeprefix(prefix)), this)
    context = next((each for each in handles if each.base == "ElvContext"), None)
    return Home("Context" if context else "Library", pascal(function.name.removeprefix("elv_")), context)
