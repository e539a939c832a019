#pragma once

#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/detail/shape/tilt_code.hpp>

namespace elevation::detail {

/// Writes the tilt and `ceiling_level` of each tile of an area, and the bounds of its smallest blocks.
struct PickIndexJob {
    Surface surface;
    Grid<std::uint16_t> tilts;
    Grid<std::uint8_t> ceilings;
    Grid<float> tops;
    Grid<float> bottoms;
    Rect area; ///< Whole blocks, clipped to the map, and not empty.
};

inline namespace ELEVATION_ISA {

/// Bounds stay within this, so that no arithmetic on them overflows.
inline constexpr float farthest_bound = 1e30F;

/// A block's bounds come from the range of its levels and from that of its `smooth`, each taken apart from the other.
/// `sign` is 1 for the top and −1 for the bottom. The margin covers rounding in a kernel's floats.
template <class Real>
[[nodiscard]] ELEVATION_INLINE Real block_bound(const Surface& surface, Real level, Real smooth, float sign) {
    const Real height = clamped(ground_height(surface, level * Real{twelfths_per_level}, smooth), Real{-farthest_bound},
                                Real{farthest_bound});
    return height + Real{sign / 1024} + larger(height, -height) * Real{sign / 1e6F};
}

/// A level that no point of a tile is above.
[[nodiscard]] ELEVATION_INLINE std::uint8_t ceiling_level(std::uint8_t level, std::uint16_t code) {
    const unsigned rising = (((code & 0x7777U) + 0x7777U) & ~unsigned{code}) & 0x8888U;
    return static_cast<std::uint8_t>(smaller(level + (code == PickTables::irregular ? 2 : rising != 0 ? 1 : 0), 255));
}

struct SampleRange {
    float low = farthest_bound;
    float high = -farthest_bound;

    template <class At>
    void include(Grid<const float, At> samples) {
        for (std::int32_t y = 0; y < samples.height(); ++y) {
            for (std::int32_t x = 0; x < samples.width(); ++x) {
                if (const float sample = samples[{x, y}]; !is_missing(sample)) {
                    low = smaller(low, sample);
                    high = larger(high, sample);
                }
            }
        }
    }
};

inline void index_block(const PickIndexJob& job, Rect tiles) {
    const Surface& surface = job.surface;
    std::uint8_t ceiling = 0;
    for (Tile tile{0, tiles.y0}; tile.y < tiles.y1; ++tile.y) {
        for (tile.x = tiles.x0; tile.x < tiles.x1; ++tile.x) {
            const bool is_hole = surface.holes.value_or(tile, 0) != 0;
            job.tilts[tile] = is_hole ? PickTables::irregular : tilt_code_of(surface.tiers, tile);
            job.ceilings[tile] = ceiling_level(surface.tiers.level_at(tile), job.tilts[tile]);
            ceiling = larger(ceiling, job.ceilings[tile]);
        }
    }
    // Corners sink, and walls reach down, as far as the lowest neighbour.
    const Grid<const std::uint8_t> around = surface.tiers.level.window(tiles.grown(1));
    std::uint8_t floor = around.value_or({}, 0);
    for (std::int32_t y = 0; y < around.height(); ++y) {
        for (std::int32_t x = 0; x < around.width(); ++x) {
            floor = smaller(floor, around[{x, y}]);
        }
    }
    SampleRange range = surface.smooth.empty() ? SampleRange{0, 0} : SampleRange{};
    range.include(surface.smooth.window(tiles));
    range.include(surface.centres.window(tiles));
    const Tile block{tiles.x0 / PickTables::block_side, tiles.y0 / PickTables::block_side};
    job.tops[block] = block_bound(surface, static_cast<float>(ceiling), range.high, 1);
    job.bottoms[block] = block_bound(surface, static_cast<float>(floor), range.low, -1);
}

inline void run_scalar(const PickIndexJob& job) {
    constexpr std::int32_t side = PickTables::block_side;
    for (std::int32_t y = job.area.y0; y < job.area.y1; y += side) {
        for (std::int32_t x = job.area.x0; x < job.area.x1; x += side) {
            index_block(job, Rect::at({x, y}, {side, side}).clipped(job.area));
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
