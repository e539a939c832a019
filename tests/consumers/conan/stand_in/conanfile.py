"""Stands in for one of ConanCenter's packages with what is installed, so that the recipe is tested with no network."""

import os
from pathlib import Path

from conan import ConanFile

# For each name, the CMake package and target that ConanCenter gives it, and the system's libraries.
PACKAGES = {
    "xsimd": ("xsimd", "xsimd", []),
    "zlib": ("ZLIB", "ZLIB::ZLIB", ["z"]),
    "libpng": ("PNG", "PNG::PNG", ["png"]),
    "libtiff": ("TIFF", "TIFF::TIFF", ["tiff"]),
    "expat": ("expat", "expat::expat", ["expat"]),
    "stormlib": ("StormLib", "StormLib::storm", ["storm"]),
    "proj": ("proj", "PROJ::proj", ["proj"]),
    "libgeotiff": ("geotiff", "geotiff_library", ["geotiff"]),
    "openexr": ("OpenEXR", "OpenEXR::OpenEXRCore", ["OpenEXRCore"]),
    "meshoptimizer": ("meshoptimizer", "meshoptimizer::meshoptimizer", ["meshoptimizer"]),
}


class StandIn(ConanFile):
    def configure(self) -> None:
        self.package_type = "header-library" if self.name == "xsimd" else "shared-library"

    def package_info(self) -> None:
        info = self.cpp_info
        package, target, info.system_libs = PACKAGES[self.name]
        info.set_property("cmake_file_name", package)
        info.set_property("cmake_target_name", target)
        info.includedirs, info.libdirs, info.bindirs = [], [], []
        if self.name == "xsimd":
            info.includedirs = [str(Path(os.environ["XSIMD_PREFIX"], "include"))]
        elif self.name == "openexr":
            info.includedirs = ["/usr/include/OpenEXR"]
        elif self.name == "expat":  # CMake's own name for it is in a module.
            info.set_property("cmake_find_mode", "both")
            info.set_property("cmake_module_file_name", "EXPAT")
            info.set_property("cmake_module_target_name", "EXPAT::EXPAT")
