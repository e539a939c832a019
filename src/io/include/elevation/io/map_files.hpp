#pragma once

#include <elevation/formats/heightmap.hpp>
#include <elevation/io/config.hpp>

namespace elevation {

/// Loads any file that the library reads: `.elev`; a Warcraft III map (`.w3x`, `.w3m`), its `.w3e` with the other
/// `WarcraftFiles` beside it, or a folder that holds `war3map.w3e`; or a heightmap. A format is known by its content,
/// and by its name only if it has no header.
[[nodiscard]] ELEVATION_IO_API Result<Map> load_map(std::string_view path, const ReadOptions& options = {},
                                                    Allocator allocator = {});

/// As `load_map`, for one file that is already in memory. `name` serves only formats with no header, and may be empty.
[[nodiscard]] ELEVATION_IO_API Result<Map> decode_map(std::span<const std::byte> bytes, std::string_view name = {},
                                                      const ReadOptions& options = {}, Allocator allocator = {});

/// Loads a PNG, TIFF, EXR, PGM, `.asc`, `.hgt` or RAW. Beside any of the first five, it reads a `.prj`, a world file
/// such as `.tfw`, and GDAL's `.aux.xml` and `.msk`.
[[nodiscard]] ELEVATION_IO_API Result<Heightmap> load_heightmap(std::string_view path, const ReadOptions& options = {},
                                                                Allocator allocator = {});

/// Builds a map from ESRI ASCII grids, as `decode_asc_tiers` does. `ramp_path` and `blocked_path` may be empty.
/// A `.prj` beside the levels gives the map its coordinate system.
[[nodiscard]] ELEVATION_IO_API Result<Map> load_asc_tiers(std::string_view level_path, std::string_view ramp_path,
                                                          std::string_view blocked_path,
                                                          const ReadOptions& options = {}, Allocator allocator = {});

/// Saves a map as `.elev`, whole or not at all.
[[nodiscard]] ELEVATION_IO_API Status save_map(std::string_view path, const Map& map, Allocator allocator = {});

} // namespace elevation
