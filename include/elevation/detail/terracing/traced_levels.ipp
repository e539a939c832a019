#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/detail/terracing/mark_hole.hpp>
#include <elevation/detail/terracing/traced_edges.hpp>
#include <elevation/generate/traced_levels.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::traced_levels {

struct Extent {
    double low = 1e30;
    double high = -1e30;
};

inline Result<Extent> extent_of(Grid<const TracedTile> traced) {
    Extent extent;
    for (std::int32_t y = 0; y < traced.height(); ++y) {
        for (std::int32_t x = 0; x < traced.width(); ++x) {
            for (const float height : traced[{x, y}].heights) {
                if (const Status status = require_between("a height", height, -2e9, 2e9); !status) {
                    return status.error().within("traced at ", Tile{x, y});
                }
            }
            if (const std::optional<double> mean = mean_of(traced[{x, y}])) {
                extent = {smaller(extent.low, *mean), larger(extent.high, *mean)};
            }
        }
    }
    if (extent.low > extent.high) {
        return Error{ErrorCode::impossible, "the trace has no ground: every ray missed"};
    }
    return extent;
}

/// The mean of what the tiles around a corner stand above their levels there.
inline float remainder_at(Grid<const TracedTile> traced, Corner corner, const Map& map) {
    double sum = 0;
    double count = 0;
    for (int i = 0; i < 4; ++i) {
        const Tile tile{corner.x - i % 2, corner.y - i / 2};
        const std::optional<double> mean = map.size.contains(tile) ? mean_of(traced[tile]) : std::nullopt;
        if (mean) {
            const auto ray = static_cast<unsigned>(i);
            const double level = static_cast<double>(tilt_of(map.tiers(), tile).twelfths[i]) / twelfths_per_level;
            sum += (was_hit(traced[tile], ray) ? traced[tile].heights[ray] : *mean) - level * map.tier_height;
            count += 1;
        }
    }
    return static_cast<float>(sum / larger(count, 1.0));
}

inline Result<float> tier_height_for(Extent extent, const TracedLevelOptions& options) {
    const double range = extent.high - extent.low;
    if (!options.tier_height) {
        ELEVATION_TRY(require_in_range("levels", options.levels, 1, 256));
        // Engines' rays are noisy, and a flat floor must not become levels.
        const bool is_flat = options.levels == 1 || range < 0.01;
        return static_cast<float>(is_flat ? larger(4 * range, 1.0) : range / (options.levels - 1));
    }
    ELEVATION_TRY(require_positive("tier_height", *options.tier_height));
    if (range >= 255.5 * *options.tier_height) {
        return Error{ErrorCode::too_large,     "tier_height is ", *options.tier_height, ", and the trace spans ", range,
                     " tiles: over 256 levels"};
    }
    return *options.tier_height;
}

} // namespace detail::inline ELEVATION_ISA::traced_levels

ELEVATION_API Result<Map> levels_from_trace(Grid<const TracedTile> traced, const TracedLevelOptions& options,
                                            Allocator allocator) {
    using namespace detail::traced_levels;
    const Size size = traced.size();
    ELEVATION_TRY(detail::require_map_size(size));
    ELEVATION_TRY(detail::require_grid("traced", traced, size));
    Extent extent;
    ELEVATION_TRY(assign(extent, extent_of(traced)));
    Map map;
    map.size = size;
    ELEVATION_TRY(assign(map.tier_height, tier_height_for(extent, options)));
    ELEVATION_TRY(assign(map.level, Layer<std::uint8_t>::create(size, 0, allocator)));
    ELEVATION_TRY(assign(map.ramp, Layer<std::uint8_t>::create(size, 0, allocator)));
    ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(size.corners(), 0, allocator)));

    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            if (const std::optional<double> mean = mean_of(traced[{x, y}])) {
                map.level[{x, y}] = static_cast<std::uint8_t>(std::round((*mean - extent.low) / map.tier_height));
            } else {
                ELEVATION_TRY(detail::terracing::mark_hole(map, {x, y}, allocator));
            }
        }
    }
    ELEVATION_TRY(TracedEdges(traced, extent.low, extent.high, map).settle(allocator));
    for (std::int32_t y = 0; y <= size.height; ++y) {
        for (std::int32_t x = 0; x <= size.width; ++x) {
            map.smooth[{x, y}] = remainder_at(traced, {x, y}, map);
        }
    }
    return map;
}

} // namespace elevation
