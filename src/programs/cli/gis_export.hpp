#pragma once

// Grids that a GIS opens in the map's own place.

#include <elevation/formats/asc.hpp>

#include "cli/files.hpp"

namespace elevation::cli {

/// An .asc to be written. The calls that make one refuse and warn, so they come before any long work.
struct AscOutput {
    std::string path{};
    AscOptions options{};
    Buffer<std::byte> prj{}; ///< Empty if it gets none.

    /// `grid` was encoded with `options`.
    void write(const Result<Buffer<std::byte>>& grid) const;
};

/// In the place of `map`, as read from `source`. Only a `path` that ends in .asc gets a .prj.
[[nodiscard]] AscOutput asc_in_place(const MapArgument& source, const Map& map, const std::string& path);

/// From (0, 0) in square tiles, wherever the map lies.
[[nodiscard]] AscOutput asc_at_origin(const Map& map, const std::string& path);

/// Whether `output` is named as a GeoTIFF or an .asc.
[[nodiscard]] bool is_for_gis(const std::string& output);

/// Writes `ground`, which is that of `map` as read from `source`, in the map's own place.
void export_for_gis(const MapArgument& source, const Map& map, CornerGrid<const float> ground,
                    const std::string& output);

} // namespace elevation::cli
