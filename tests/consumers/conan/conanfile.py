"""The test package: `conan create` builds and runs a game against each target."""

from pathlib import Path

from conan import ConanFile
from conan.tools.build import can_run
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout


class Games(ConanFile):
    settings = ("os", "arch", "compiler", "build_type")
    generators = ("CMakeDeps", "VirtualRunEnv")

    def requirements(self) -> None:
        self.requires(self.tested_reference_str)

    def layout(self) -> None:
        cmake_layout(self)

    def _flavours(self) -> list[str]:
        options = self.dependencies["elevation"].options
        return ["elevation", "header_only"] + [part for part in ("c", "io") if options.get_safe(f"with_{part}")]

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.user_presets_path = False
        toolchain.cache_variables["FLAVOURS"] = ";".join(self._flavours())
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def test(self) -> None:
        if can_run(self):
            for flavour in self._flavours():
                game = Path(self.build_folder, self.cpp.build.bindir, f"game_{flavour}")
                self.run(f'"{game}"', env="conanrun")
