#pragma once

// The ESRI ASCII grid: a short header, then the rows as text, the north row first.

#include <elevation/core/samples.hpp>
#include <elevation/formats/heightmap.hpp>

namespace elevation {

/// Reads a grid as a heightmap. Byte order marks, UTF-16, any line ending, keyword case or spacing, comments, wrapped
/// rows and decimal commas all read as a clean file does. A grid names no coordinate system, so its cells are degrees
/// or metres by where they lie, unless `cell_unit` says. `load_heightmap` reads the `.prj` beside it.
[[nodiscard]] ELEVATION_API Result<Heightmap> decode_asc(std::span<const std::byte> bytes,
                                                         const ReadOptions& options = {}, Allocator allocator = {});

/// Builds a map from grids of one size, which hold whole numbers from 0 to 255. `ramp` and `blocked` may be empty.
/// A tile with no data in `level` is a hole, and in the others it is 0.
[[nodiscard]] ELEVATION_API Result<Map> decode_asc_tiers(std::span<const std::byte> level,
                                                         std::span<const std::byte> ramp,
                                                         std::span<const std::byte> blocked,
                                                         const ReadOptions& options = {}, Allocator allocator = {});

struct AscOptions {
    double cell_size = 1;                  ///< Above 0.
    std::optional<std::int64_t> missing{}; ///< The value in a grid of integers that means no data.
    Point2 origin{};                       ///< Where the map's south-west corner lies in the file's coordinates.

    /// From south to north, if it is not `cell_size`. The header then has `dx` and `dy`, which not every tool reads.
    std::optional<double> cell_size_y{};
};

/// Writes a grid so that every value reads back exactly. `NODATA_value` is −9999, unless the grid holds that.
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>>
encode_asc(Samples<const float> values, const AscOptions& options = {}, Allocator allocator = {});
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>>
encode_asc(Samples<const std::uint8_t> values, const AscOptions& options = {}, Allocator allocator = {});
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>>
encode_asc(Samples<const std::uint16_t> values, const AscOptions& options = {}, Allocator allocator = {});
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>>
encode_asc(Samples<const std::uint32_t> values, const AscOptions& options = {}, Allocator allocator = {});
[[nodiscard]] ELEVATION_API Result<Buffer<std::byte>>
encode_asc(Samples<const std::int32_t> values, const AscOptions& options = {}, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/asc.ipp>
#endif
