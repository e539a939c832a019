"""The Conan 2 recipe. docs/installing.md lists its options, and `./dev consumers use_conan` tests it."""

import re
from pathlib import Path
from typing import Any, ClassVar

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load, rmdir, save

required_conan_version = ">=2.5"

# What elevation::io needs from ConanCenter, and the option that asks for it. libgeotiff comes first because its recipe
# may pin libtiff and PROJ, and a range accepts a version that is already chosen.
IO_REQUIREMENTS = (
    ("with_proj", "libgeotiff/[>=1.6 <2]"),
    ("with_proj", "proj/[>=8 <10]"),
    ("with_io", "libtiff/[>=4.5 <5]"),
    ("with_io", "libpng/[>=1.6 <2]"),
    ("with_io", "zlib/[>=1.2.11 <2]"),
    ("with_io", "expat/[>=2.5 <3]"),
    ("with_io", "stormlib/[>=9.22 <10]"),
    ("with_exr", "openexr/[>=3.1 <4]"),
    ("with_simplify", "meshoptimizer/[>=0.18 <2]"),
)

# Each option that is one of CMake's.
SWITCHES = {
    "with_c": "ELEVATION_C",
    "with_io": "ELEVATION_IO",
    "with_proj": "ELEVATION_PROJ",
    "with_exr": "ELEVATION_EXR",
    "with_simplify": "ELEVATION_SIMPLIFY",
}


class Elevation(ConanFile):
    name = "elevation"
    description = "Height for tile games: cliffs, ramps, sight and picking"
    license = "MIT"
    topics = ("terrain", "heightmap", "pathfinding", "games")
    package_type = "library"
    # Conan replaces these two with objects of its own.
    settings: ClassVar[Any] = ("os", "arch", "compiler", "build_type")
    options: ClassVar[Any] = {name: [True, False] for name in ("shared", "fPIC", *SWITCHES)}
    default_options: ClassVar[dict[str, bool]] = {
        "shared": False,
        "fPIC": True,
        "with_c": True,
        "with_io": False,
        "with_proj": True,
        "with_exr": False,
        "with_simplify": False,
    }
    exports_sources = ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "shaders/*", "src/c_api/*", "src/io/*")
    test_package_folder = "tests/consumers/conan"

    def set_version(self) -> None:
        project = load(self, Path(self.recipe_folder, "CMakeLists.txt"))
        self.version = re.findall(r"project\(elevation VERSION (\S+)", project)[0]

    def config_options(self) -> None:
        if self.settings.os == "Windows":
            self.options.rm_safe("fPIC")

    def configure(self) -> None:
        if self.options.shared or self.options.with_c:  # The C interface is always a shared library.
            self.options.rm_safe("fPIC")
        if not self.options.with_io:
            for part in ("with_proj", "with_exr", "with_simplify"):
                self.options.rm_safe(part)

    def layout(self) -> None:
        cmake_layout(self)

    def _io_requirements(self) -> list[str]:
        return [reference for option, reference in IO_REQUIREMENTS if self.options.get_safe(option)]

    def requirements(self) -> None:
        self.requires("xsimd/[>=14.2.0 <15]", transitive_headers=True)  # Only elevation::header_only passes it on.
        for reference in self._io_requirements():
            self.requires(reference)

    def build_requirements(self) -> None:
        self.tool_requires("cmake/[>=3.25]")

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.user_presets_path = False
        variables = toolchain.cache_variables
        variables.update(ELEVATION_PROGRAMS=False, ELEVATION_TESTS=False)
        for option, switch in SWITCHES.items():  # Never AUTO, which would take whatever the machine has.
            variables[switch] = bool(self.options.get_safe(option))

        packages = CMakeDeps(self)
        packages.set_property("expat", "cmake_target_name", "EXPAT::EXPAT")  # As CMake's own module has it.
        if self.options.get_safe("with_proj"):
            # The build looks for these two as bare files, which would leave out what a static PROJ needs.
            finder = Path(self.generators_folder, "geodesy.cmake")
            for package, switch in (("proj", "ELEVATION_PROJ_LIBRARY"), ("libgeotiff", "ELEVATION_GEOTIFF_LIBRARY")):
                packages.set_property(package, "cmake_file_name", package)
                packages.set_property(package, "cmake_target_name", f"conan::{package}")
                variables[switch] = f"conan::{package}"
            save(self, finder, "find_package(proj CONFIG REQUIRED)\nfind_package(libgeotiff CONFIG REQUIRED)\n")
            variables["CMAKE_PROJECT_elevation_INCLUDE"] = finder.as_posix()
        packages.generate()
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        copy(self, "LICENSE", self.source_folder, package / "licenses")
        for folder in ("lib/cmake", "lib/pkgconfig", "share/doc"):  # Conan writes package files of its own.
            rmdir(self, package / folder)

    def _component(self, name: str, pkg_config_name: str) -> Any:
        component = self.cpp_info.components[name]
        component.set_property("cmake_target_name", f"elevation::{name}")
        component.set_property("pkg_config_name", pkg_config_name)
        return component

    def package_info(self) -> None:
        # Conan always adds a target for the whole package, and would call it elevation::elevation.
        self.cpp_info.set_property("cmake_target_name", "elevation::all")
        self.cpp_info.set_property("pkg_config_name", "elevation-all")

        core = self._component("core", "elevation")
        core.set_property("cmake_target_name", "elevation::elevation")
        core.libs = ["elevation"]
        core.defines = ["ELEVATION_DECLARATIONS_ONLY"] + (["ELEVATION_SHARED"] if self.options.shared else [])
        core.resdirs = ["share/elevation"]
        if self.settings.os in ("Linux", "FreeBSD"):
            core.system_libs = ["m"]

        header_only = self._component("header_only", "elevation-header-only")
        header_only.requires = ["xsimd::xsimd"]
        header_only.libdirs = []

        if self.options.with_io:
            io = self._component("io", "elevation-io")
            io.libs = ["elevation_io"]
            names = [reference.partition("/")[0] for reference in self._io_requirements()]
            io.requires = ["core"] + [f"{name}::{name}" for name in names]

        if self.options.with_c:
            self._component("c", "elevation-c").libs = ["elevation_c"]
            if not self.options.shared:  # Conan expects no shared library in a static package.
                loader = {"Windows": ("PATH", "bin"), "Macos": ("DYLD_LIBRARY_PATH", "lib")}
                variable, folder = loader.get(str(self.settings.os), ("LD_LIBRARY_PATH", "lib"))
                self.runenv_info.prepend_path(variable, str(Path(self.package_folder, folder)))
