"""The C interface from Python, with nothing but ctypes. The argument is the shared library."""

import subprocess
import sys
import unittest
from ctypes import (
    CDLL,
    POINTER,
    Structure,
    byref,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_size_t,
    c_ssize_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
    cast,
    sizeof,
)

UNREACHABLE = 0xFFFFFFFF
TYPE_UINT32 = 2
ROTATE2 = 5
HIT_GROUND = 1


class Tile(Structure):
    _fields_ = (("x", c_int32), ("y", c_int32))


class Site(Structure):
    _fields_ = (("tile", Tile), ("player", c_int32))


class Grid(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("width", c_int32),
        ("height", c_int32),
        ("stride", c_ssize_t),
        ("type", c_int32),
        ("reserved", c_uint32),
    )


class Terrain(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("width", c_int32),
        ("height", c_int32),
        ("stops", c_uint32),
        ("tier_height", c_float),
        ("smooth_scale", c_float),
        *((name, Grid) for name in ("level", "ramp", "blocked", "smooth", "centres", "holes")),
    )


class GenerateOptions(Structure):
    """Only the first fields: the others keep their defaults."""

    _fields_ = (
        ("size", c_uint32),
        ("version", c_uint32),
        ("seed", c_uint64),
        *((name, c_int32) for name in ("width", "height", "symmetry", "players")),
    )


class Height(Structure):
    _fields_ = (("z", c_float), ("footing", c_uint8), ("reserved", c_uint8 * 3))


class Hit(Structure):
    _fields_ = (
        ("point", c_double * 3),
        ("distance", c_double),
        ("tile", Tile),
        ("normal", c_float * 3),
        ("kind", c_uint8),
        ("from_behind", c_uint8),
        ("reserved", c_uint8 * 2),
    )


library = sys.argv.pop(1)
elv = CDLL(library)
elv.elv_context_create.restype = c_void_p
elv.elv_error_message.restype = c_char_p
elv.elv_map_starts.restype = POINTER(Site)


class GeneratedMap(unittest.TestCase):
    def setUp(self) -> None:
        self.context = c_void_p(elv.elv_context_create(None))
        self.addCleanup(elv.elv_context_destroy, self.context)
        self.options = GenerateOptions()
        elv.elv_generate_defaults(byref(self.options), sizeof(self.options))
        self.options.seed, self.options.width, self.options.height, self.options.symmetry = 7, 96, 64, ROTATE2
        self.map = c_void_p()
        self.call("generate", byref(self.options), byref(self.map))
        self.addCleanup(elv.elv_map_destroy, self.map)
        self.terrain = Terrain()
        self.call("map_terrain", self.map, byref(self.terrain), sizeof(self.terrain))

    def call(self, name: str, *arguments: object) -> None:
        if getattr(elv, f"elv_{name}")(self.context, *arguments) != 0:
            raise RuntimeError(elv.elv_error_message(self.context).decode())

    def test_every_tile_is_reached_and_the_starts_are_equally_placed(self) -> None:
        starts = elv.elv_map_starts(self.map, None)
        walks = []
        for player in range(2):
            cost = (c_uint32 * (96 * 64))()
            out = Grid(cast(cost, c_void_p), 96, 64, 0, TYPE_UINT32)
            self.call("walk_distance", byref(self.terrain), byref(starts[player].tile), c_size_t(1), byref(out), None)
            walks.append(list(cost))
        self.assertNotIn(UNREACHABLE, walks[0])
        self.assertEqual(walks[0], walks[1][::-1])

    def test_a_batch_of_picks_lands_at_the_batch_of_heights(self) -> None:
        points = [(x + 0.25, x / 2 + 0.6) for x in range(96)]
        count = c_size_t(len(points))
        heights, hits, index = (Height * 96)(), (Hit * 96)(), c_void_p()
        self.call("heights_at", byref(self.terrain), (c_double * 2 * 96)(*points), count, heights)
        self.call("pick_index_create", byref(self.terrain), byref(index))
        self.addCleanup(elv.elv_pick_index_destroy, index)
        rays = (c_double * 6 * 96)(*((x, y, 50, 0, 0, -1) for x, y in points))
        self.call("pick", byref(self.terrain), index, rays, count, hits, None)
        for x, (hit, height) in enumerate(zip(hits, heights)):
            self.assertEqual((hit.kind, hit.tile.x), (HIT_GROUND, x))
            self.assertAlmostEqual(hit.point[2], height.z, places=3)

    def test_an_error_names_its_cause(self) -> None:
        self.options.symmetry = 99
        with self.assertRaisesRegex(RuntimeError, "symmetry is 99"):
            self.call("generate", byref(self.options), byref(c_void_p()))


@unittest.skipUnless(sys.platform == "linux", "it reads /proc")
class Unloading(unittest.TestCase):
    def test_an_editor_can_unload_the_library(self) -> None:
        script = "import _ctypes as c, sys; c.dlclose(c.dlopen(sys.argv[1])); print(open('/proc/self/maps').read())"
        mapped = subprocess.check_output([sys.executable, "-c", script, library], text=True)
        self.assertIn("libc", mapped)
        self.assertNotIn("libelevation_c", mapped)


if __name__ == "__main__":
    unittest.main()
