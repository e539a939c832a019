#pragma once

#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation {

/// The samples of a heightmap file, and what the file says about them.
struct Heightmap {
    CornerLayer<float> heights{}; ///< In the file's own values, the south row first. `missing_height` in gaps.
    double cell_size_x = 0;       ///< Metres between samples from west to east, or 0 if the file does not say.
    double cell_size_y = 0;       ///< From south to north. The two differ in a grid of degrees.
    double height_unit = 1;       ///< Metres per unit of `heights`, such as 0.3048 for feet.

    /// The heights of black and white, such as 0 and 65535. Absent if the format has no fixed scale.
    std::optional<HeightRange> full_range{};

    /// Whether colours were read as their luma, which suggests that `ReadOptions::encoding` was wanted.
    bool from_colours = false;

    Georeference georeference{}; ///< Where the samples lie. Empty if the file does not say.
};

/// A map whose `smooth` is the heights: W × H samples, at least 2 × 2, are the corners of (W − 1) × (H − 1) tiles.
/// The cell size sets the scale. An oblong cell counts as the square of the same area, and `cell_aspect` keeps its
/// shape. Each tile with a missing corner is `blocked_by::hole`; without gaps, `blocked` is absent. A failure leaves
/// the heightmap as it was.
[[nodiscard]] ELEVATION_API Result<Map> to_map(Heightmap&& heightmap, Allocator allocator = {});

namespace detail {

/// `admit` for a file's claim in samples, each of which takes `bytes_per_sample` while it is read.
[[nodiscard]] ELEVATION_API Status admit_samples(const Limits& limits, std::int64_t width, std::int64_t height,
                                                 std::uint32_t bytes_per_sample = sizeof(float));

/// The heights in the order of a picture's rows.
[[nodiscard]] inline CornerGrid<float> top_row_first(CornerGrid<float> heights, ImageOrigin origin) {
    return origin == ImageOrigin::bottom_left ? heights.flipped() : heights;
}

/// Sets the cell size from steps in `unit`. Degrees are measured on the WGS 84 ellipsoid at `latitude`.
[[nodiscard]] ELEVATION_API Status set_cell_size(Heightmap& heightmap, double step_x, double step_y, CellUnit unit,
                                                 double latitude);

/// Sets the cell size from the georeference of a grid of `samples` that names no coordinate system. An automatic
/// `unit` is degrees or metres, or an error where it could be either.
[[nodiscard]] ELEVATION_API Status set_cell_size(Heightmap& heightmap, Size samples, CellUnit unit);

/// Gives `map` the cell size, its shape and the georeference of `heightmap`, which then lacks the last.
ELEVATION_API void hand_over_place(Heightmap& heightmap, Map& map);

/// The last step of every reader: applies the options that concern every heightmap.
[[nodiscard]] ELEVATION_API Result<Heightmap> finish_heightmap(Heightmap heightmap, const ReadOptions& options,
                                                               Allocator allocator);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/heightmap.ipp>
#endif
