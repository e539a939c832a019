#pragma once

// Draws the land beside water to its height. The nearest shore sets how strongly. The height is a blend of all shores
// in reach, since taking the nearest alone would leave a step halfway between two waters.

#include <elevation/core/grid.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water_bodies {

/// What one corner knows of the shores around it.
struct Pull {
    float nearest; ///< In tiles; 0 in the water.
    float weight;
    float height;
};

struct ShoreWidths {
    double full; ///< Tiles inland.
    double none;
};

inline std::int32_t wet_tiles_at(Grid<const std::uint8_t> wet, Corner corner) {
    std::int32_t count = 0;
    for (std::int32_t i = 0; i < 4; ++i) {
        // Beyond the map, the edge goes on as it is.
        const Tile tile{clamped(corner.x - i % 2, 0, wet.width() - 1), clamped(corner.y - i / 2, 0, wet.height() - 1)};
        count += wet[tile] != 0 ? 1 : 0;
    }
    return count;
}

/// Makes one corner of a shore known to the dry ones within `reach`.
inline void spread(Corner shore, float height, float reach, CornerGrid<Pull> pulls) {
    const auto span = static_cast<std::int32_t>(reach);
    const Rect around = Rect::at({shore.x, shore.y}).grown(span).clipped(Rect::of(pulls.size()));
    for (std::int32_t y = around.y0; y < around.y1; ++y) {
        for (std::int32_t x = around.x0; x < around.x1; ++x) {
            const auto squared = static_cast<float>((x - shore.x) * (x - shore.x) + (y - shore.y) * (y - shore.y));
            if (Pull& pull = pulls[{x, y}]; pull.nearest > 0 && squared < reach * reach) {
                const float distance = std::sqrt(squared);
                const float weight = larger(reach - distance, 1e-6F) / squared;
                pull.nearest = smaller(pull.nearest, distance);
                // A running mean gives a lone lake's height to the bit.
                pull.weight += weight;
                pull.height += (height - pull.height) * (weight / pull.weight);
            }
        }
    }
}

/// `offsets` holds the water's height at wet corners, and the raw field elsewhere. `pulls` is scratch space.
inline void blend_shores(Grid<const std::uint8_t> wet, ShoreWidths widths, CornerGrid<Pull> pulls,
                         CornerGrid<float> offsets) {
    const auto reach = static_cast<float>(widths.none + 0.5);
    for (std::int32_t y = 0; y < pulls.height(); ++y) {
        for (std::int32_t x = 0; x < pulls.width(); ++x) {
            pulls[{x, y}] = {wet_tiles_at(wet, {x, y}) > 0 ? 0 : reach, 0, 0};
        }
    }
    for (std::int32_t y = 0; y < pulls.height(); ++y) {
        for (std::int32_t x = 0; x < pulls.width(); ++x) {
            if (pulls[{x, y}].nearest == 0 && wet_tiles_at(wet, {x, y}) < 4) {
                spread({x, y}, offsets[{x, y}], reach, pulls);
            }
        }
    }
    for (std::int32_t y = 0; y < pulls.height(); ++y) {
        for (std::int32_t x = 0; x < pulls.width(); ++x) {
            const Pull& pull = pulls[{x, y}];
            float& offset = offsets[{x, y}];
            if (pull.weight > 0 && pull.nearest <= widths.full) {
                offset = pull.height;
            } else if (pull.weight > 0 && pull.nearest < widths.none) {
                const double t = (widths.none - pull.nearest) / (widths.none - widths.full);
                offset = static_cast<float>(offset + (double{pull.height} - offset) * t * t * (3 - 2 * t));
            }
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::water_bodies
