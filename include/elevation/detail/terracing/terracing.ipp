#pragma once

// The new ground is the old plus `tier_height × (level − shelf)`. The shelf is a continuous copy of the levels, which
// climbs from one to the next exactly as fast as the ground does around their contour. So the ground lies level on both
// sides of a cliff, where subtracting the levels themselves would leave a ditch below it and a rampart above.
// The slope can give a cliff no more than a band of height, so the rest of a taller one is added to the relief.

#include <elevation/core/validate.hpp>
#include <elevation/detail/grid/infill.hpp>
#include <elevation/detail/terracing/bands.hpp>
#include <elevation/detail/terracing/mark_hole.hpp>
#include <elevation/generate/ramps.hpp>
#include <elevation/generate/terracing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::terracing {

/// The four tiles around a corner. At the map's edge some are repeated.
inline std::array<Tile, 4> tiles_around(Corner corner, Size size) {
    const std::int32_t west = larger(corner.x - 1, 0);
    const std::int32_t south = larger(corner.y - 1, 0);
    const std::int32_t east = smaller(corner.x, size.width - 1);
    const std::int32_t north = smaller(corner.y, size.height - 1);
    return {{{west, south}, {east, south}, {west, north}, {east, north}}};
}

/// In tiles, or missing. It is the mean of the tile's corners.
inline Result<float> height_of(const Surface& relief, Tile tile) {
    double sum = 0;
    bool is_hole = relief.holes.value_or(tile, 0) != 0 || is_missing(relief.centres.value_or(tile, 0));
    for (std::int32_t i = 0; i < 4; ++i) {
        const float height = relief.smooth.value_or({tile.x + i % 2, tile.y + i / 2}, 0);
        is_hole |= is_missing(height);
        sum += is_missing(height) ? 0 : height;
    }
    const double height = sum / 4 * relief.smooth_scale + double{relief.tier_height} * relief.tiers.level_at(tile);
    if (!is_hole && magnitude(height) > 1e9) {
        return Error{ErrorCode::invalid_argument,
                     "the ground at ",
                     tile,
                     " is ",
                     height,
                     " tiles high, and must be within 1e9 of 0: is that a mark for missing data?"};
    }
    return is_hole ? missing_height : static_cast<float>(height);
}

/// Writes each tile's height, and gives `map` the relief's holes and obstacles.
inline Status read_tiles(const Surface& relief, Grid<float> heights, Map& map, Allocator allocator) {
    ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::copy_of(relief.tiers.blocked, allocator)));
    for (std::uint8_t& reasons : map.blocked.cells()) {
        reasons &= static_cast<std::uint8_t>(~blocked_by::cliff_face);
    }
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            ELEVATION_TRY(assign(heights[{x, y}], height_of(relief, {x, y})));
            if (is_missing(heights[{x, y}])) {
                ELEVATION_TRY(mark_hole(map, {x, y}, allocator));
            }
        }
    }
    return {};
}

inline std::span<float> list_ground(Grid<const float> heights, Grid<const std::uint8_t> holes, float* list) {
    std::size_t count = 0;
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        for (std::int32_t x = 0; x < heights.width(); ++x) {
            if (holes.value_or({x, y}, 0) == 0) {
                list[count++] = heights[{x, y}];
            }
        }
    }
    return {list, count};
}

/// What a corner's `smooth` gains, in tiles: the relief's own levels, less the shelf.
inline double gain_at(Corner corner, const Surface& relief, Grid<const float> heights, const Bands& bands,
                      const Map& map) {
    double ground = 0;
    double old_level = 0;
    double lowest = UINT8_MAX;
    double highest = 0;
    for (const Tile tile : tiles_around(corner, map.size)) {
        ground += heights[tile] / 4;
        old_level += relief.tiers.level_at(tile) / 4.0;
        lowest = smaller<double>(lowest, map.level[tile]);
        highest = larger<double>(highest, map.level[tile]);
    }
    const double cut = smaller<double>(map.tier_height, bands.height);
    double shelf = 0;
    if (bands.count > 1) {
        const double position = bands.position_of(ground);
        const double contour = clamped<double>(std::round(position), 1, bands.count - 1);
        const double climb = (position - contour) * bands.height / cut;
        // Cleaning has moved some cliffs off their contours.
        shelf = clamped(contour - 0.5 + clamped(climb, -0.5, 0.5), highest - 0.5, lowest + 0.5);
    }
    return old_level * relief.tier_height - shelf * cut;
}

inline Status keep_remainder(const Surface& relief, Grid<const float> heights, const Bands& bands, Map& map,
                             Allocator allocator) {
    const auto add = [&map](float& height, double gain) {
        height = is_missing(height) ? height : static_cast<float>(height + gain / map.smooth_scale);
    };
    ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(map.size.corners(), 0, allocator)));
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            map.smooth[{x, y}] = relief.smooth.value_or({x, y}, 0);
            add(map.smooth[{x, y}], gain_at({x, y}, relief, heights, bands, map));
        }
    }
    ELEVATION_TRY(assign(map.centres, Layer<float>::copy_of(relief.centres, allocator)));
    for (std::int32_t y = 0; y < map.centres.size().height; ++y) {
        for (std::int32_t x = 0; x < map.centres.size().width; ++x) {
            const double south_west = gain_at({x, y}, relief, heights, bands, map);
            add(map.centres[{x, y}], (south_west + gain_at({x + 1, y + 1}, relief, heights, bands, map)) / 2);
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA::terracing

ELEVATION_API Result<Map> terrace(const Surface& relief, Workspace& workspace, const TerracingOptions& options) {
    using namespace detail::terracing;
    ELEVATION_TRY(validate(relief));
    ELEVATION_TRY(detail::require_in_range("levels", options.levels, 1, 256));
    ELEVATION_TRY(detail::require_positive("tier_height", options.tier_height.value_or(1.0F)));
    ELEVATION_TRY(detail::require_between("tier_height", options.tier_height.value_or(1.0F), 0, 1e6));
    ELEVATION_TRY(detail::require_in_range("ramp_share", options.ramp_share, 0, 100));
    ELEVATION_TRY(detail::require_in_range("ramp_width", options.ramp_width, 1, 32));

    const Allocator allocator = workspace.allocator();
    Map map;
    map.size = relief.size();
    map.smooth_scale = relief.smooth_scale;
    ELEVATION_TRY(assign(map.level, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    ELEVATION_TRY(assign(map.ramp, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    detail::Scratch scratch{workspace};
    const Grid<float> heights = scratch.take_grid<float>(map.size);
    const Grid<float> spare = scratch.take_grid<float>(map.size);
    ELEVATION_TRY(scratch.status());

    ELEVATION_TRY(read_tiles(relief, heights, map, allocator));
    if (!map.holes.empty()) {
        // Terraces run on under the holes, or cleaning would drag the ground down around each.
        ELEVATION_TRY(detail::infill::fill(heights, workspace));
    }
    soften(heights, spare);
    const std::span<float> ground = list_ground(heights, map.holes, spare.row(0));
    if (ground.empty()) {
        return Error{ErrorCode::impossible, "the relief has no ground: each of its ", map.size, " tiles is a hole"};
    }
    const std::int32_t levels = detail::smaller(map.size.width, map.size.height) < 2 ? 1 : options.levels;
    Bands bands;
    ELEVATION_TRY(assign(bands, cut_keeping_levels(heights, ground, levels, map, workspace)));
    const double usual_height = bands.count > 1 ? detail::smaller(bands.height / 2, 1.0) : 1;
    map.tier_height = options.tier_height.value_or(static_cast<float>(usual_height));

    ELEVATION_TRY(
        generate_ramps(map.tiers(), map.ramp, workspace, {.share = options.ramp_share, .width = options.ramp_width}));
    ELEVATION_TRY(keep_remainder(relief, heights, bands, map, allocator));
    return map;
}

} // namespace elevation
