#pragma once

// The heights of tiles are cut into bands, and those are cleaned into terraces.
//
// The new ground is the old plus `tier_height × (level − shelf)`. The shelf is a continuous copy of the levels, which
// climbs from one to the next exactly as fast as the ground does around their contour. So the ground lies level on both
// sides of a cliff, where subtracting the levels themselves would leave a ditch below it and a rampart above.
// The slope can give a cliff no more than a band of height, so the rest of a taller one is added to the relief.

#include <elevation/core/map.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/grid/infill.hpp>
#include <elevation/detail/terracing/mark_hole.hpp>
#include <elevation/generate/ramps.hpp>
#include <elevation/generate/terraces.hpp>
#include <elevation/generate/terracing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::terracing {

/// Equal slices of height, in tiles.
struct Bands {
    double low = 0;
    double height = 0; ///< Of one band; 0 on flat ground.
    std::int32_t count = 1;

    /// 2.5 is the middle of band 2.
    [[nodiscard]] double position_of(double ground) const { return height > 0 ? (ground - low) / height : 0.5; }
};

/// A five-tap binomial blur along one axis. The ground goes on at its own slope beyond the edge.
inline void blur_along(Grid<const float> from, Grid<float> to, std::int32_t dx, std::int32_t dy) {
    for (std::int32_t y = 0; y < from.height(); ++y) {
        for (std::int32_t x = 0; x < from.width(); ++x) {
            const double here = from[{x, y}];
            const auto pair = [&](std::int32_t reach) {
                const Tile before{x - reach * dx, y - reach * dy};
                const Tile after{x + reach * dx, y + reach * dy};
                return from.contains(before) && from.contains(after) ? double{from[before]} + from[after] : 2 * here;
            };
            to[{x, y}] = static_cast<float>((6 * here + 4 * pair(1) + pair(2)) / 16);
        }
    }
}

/// Takes out the noise that would fray a contour.
inline void soften(Grid<float> heights, Grid<float> spare) {
    for (std::int32_t round = 0; round < 2; ++round) {
        blur_along(heights, spare, 1, 0);
        blur_along(spare, heights, 0, 1);
    }
}

/// `count` bands over the heights of the ground, less a share of it at either end. `ground` is reordered.
inline Bands bands_over(std::span<float> ground, std::int32_t count, double trim) {
    const auto left_out = static_cast<std::ptrdiff_t>(static_cast<double>(ground.size()) * trim);
    const auto ranked = [ground](std::span<float>::iterator place) {
        std::nth_element(ground.begin(), place, ground.end());
        return double{*place};
    };
    const double low = ranked(ground.begin() + left_out);
    const double range = ranked(ground.end() - 1 - left_out) - low;
    return range < 1e-6 ? Bands{low} : Bands{low, range / count, count};
}

/// Writes `map.level`, and gives the number of levels that are left on the ground.
inline Result<std::int32_t> cut(Grid<const float> heights, const Bands& bands, Map& map, Workspace& workspace) {
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            const double position = bands.position_of(heights[{x, y}]);
            map.level[{x, y}] = static_cast<std::uint8_t>(clamped<double>(position, 0, bands.count - 1));
        }
    }
    // On a small map, rounding would take whole hills.
    if (smaller(map.size.width, map.size.height) >= 64) {
        ELEVATION_TRY(round_terraces(map.level, Rounding::hollows_and_spurs, workspace));
    }
    if (bands.count > 1) {
        ELEVATION_TRY(erode_terraces(map.level, workspace));
    }
    std::array<bool, 256> is_used{};
    for (std::size_t i = 0; i < map.size.area(); ++i) {
        is_used[map.level.cells()[i]] |= map.holes.empty() || map.holes.cells()[i] == 0;
    }
    return static_cast<std::int32_t>(std::count(is_used.begin(), is_used.end(), true));
}

/// Cleaning takes a level whole where that is only a needle or a pit, so the bands close in on the bulk of the ground
/// until all of them are left. `ground` holds the heights of the tiles that are not holes.
inline Result<Bands> cut_keeping_levels(Grid<const float> heights, std::span<float> ground, std::int32_t levels,
                                        Map& map, Workspace& workspace) {
    Bands best;
    std::int32_t most = 0;
    for (const double trim : {0.0, 0.002, 0.01, 0.04, 0.1}) {
        const Bands bands = bands_over(ground, levels, trim);
        std::int32_t kept = 0;
        ELEVATION_TRY(assign(kept, cut(heights, bands, map, workspace)));
        if (kept == levels) {
            return bands;
        }
        if (kept > most) {
            most = kept;
            best = bands;
        }
    }
    ELEVATION_TRY(cut(heights, best, map, workspace));
    return best;
}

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

/// Writes each tile's height, and gives `map` the relief's holes, obstacles and marks.
inline Status read_tiles(const Surface& relief, Grid<float> heights, Map& map, Allocator allocator) {
    ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::copy_of(relief.tiers.blocked, allocator)));
    ELEVATION_TRY(copy_into(map.sight_blockers, relief.tiers.sight_blockers, allocator));
    ELEVATION_TRY(copy_into(map.unbuildable, relief.tiers.unbuildable, allocator));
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
