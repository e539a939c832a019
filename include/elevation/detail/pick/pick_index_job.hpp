#pragma once

#include <elevation/detail/pick/pick_tables.hpp>
#include <elevation/detail/shape/tile_shape.hpp>

namespace elevation::detail {

/// Writes the tilt and `top_level` of each tile of an area, and the bounds of its smallest blocks.
struct PickIndexJob {
    Surface surface;
    Grid<std::uint16_t> tilts;
    Grid<std::uint8_t> top_levels;
    Grid<float> tops;
    Grid<float> bottoms;
    Rect area; ///< Whole blocks, clipped to the map, and not empty.
};

/// Turns the `top_level` of each of an area's tiles into its headroom, in place.
struct HeadroomJob {
    Surface surface;
    Grid<std::uint8_t> headroom;
    HeadroomScale scale;
    Rect area; ///< On the map, and not empty.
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
    return height + Real{sign * PickTables::margin} + larger(height, -height) * Real{sign / 1e6F};
}

/// A level that no point of a tile is above.
[[nodiscard]] ELEVATION_INLINE std::uint8_t top_level(std::uint8_t level, std::uint16_t code) {
    const unsigned rising = (((code & 0x7777U) + 0x7777U) & ~unsigned{code}) & 0x8888U;
    return static_cast<std::uint8_t>(smaller(level + (code == irregular_tilt ? 2 : rising != 0 ? 1 : 0), 255));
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
    std::uint8_t top = 0;
    for (Tile tile{0, tiles.y0}; tile.y < tiles.y1; ++tile.y) {
        for (tile.x = tiles.x0; tile.x < tiles.x1; ++tile.x) {
            job.tilts[tile] = tilt_code_of(surface.tiers, tile);
            job.top_levels[tile] = top_level(surface.tiers.level_at(tile), job.tilts[tile]);
            top = larger(top, job.top_levels[tile]);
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
    job.tops[block] = block_bound(surface, static_cast<float>(top), range.high, 1);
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

/// Every tile's headroom changes with the scale, so its ends are round numbers, which few edits move.
[[nodiscard]] inline HeadroomScale headroom_scale(double bottom, double top) {
    double unit = 0.25;
    while (16 * unit < top - bottom) {
        unit *= 2;
    }
    const double ceiling = std::ceil(top / unit) * unit;
    const double range = larger(ceiling - std::floor(bottom / unit) * unit, unit);
    return {ceiling, range / 255, 255 / range};
}

/// Starts every tile afresh, for a new scale.
inline void write_top_levels(const Tiers& tiers, Grid<const std::uint16_t> tilts, Grid<std::uint8_t> top_levels) {
    const std::int32_t width = top_levels.width();
    for (std::int32_t y = 0; y < top_levels.height(); ++y) {
        const std::uint8_t* const levels = tiers.level.empty() ? nullptr : tiers.level.row(y);
        const std::uint16_t* const codes = tilts.row(y);
        std::uint8_t* const out = top_levels.row(y);
        for (std::int32_t x = 0; x < width; ++x) {
            out[x] = top_level(levels == nullptr ? std::uint8_t{0} : levels[x], codes[x]);
        }
    }
}

/// Steps below the ceiling, for a level and a value of `smooth`.
class HeadroomRule {
public:
    explicit HeadroomRule(const HeadroomJob& job)
        : per_level_(job.surface.tier_height * static_cast<float>(job.scale.per_step)),
          per_smooth_(job.surface.smooth_scale * static_cast<float>(job.scale.per_step)) {
        // It covers rounding, here and in the mesh, even where a high level and a deep `smooth` cancel.
        const double margin = 1.0 / 1024 + 1e-6 * (std::fabs(job.scale.ceiling) + 255 * job.scale.step) +
                              (job.surface.tiers.level.empty() ? 0 : 2e-4 * job.surface.tier_height);
        ceiling_ = static_cast<float>((job.scale.ceiling - margin) * job.scale.per_step);
    }

    /// `Real` is a float or a batch of them.
    template <class Real>
    [[nodiscard]] ELEVATION_INLINE Real steps(Real level, Real smooth) const {
        return (Real{ceiling_} - level * Real{per_level_}) - smooth * Real{per_smooth_};
    }

    /// The bits of NaN and of a negative number are above these. The low byte of 256 is no headroom.
    static constexpr std::uint32_t too_many = same_bits<std::uint32_t>(256.0F);

private:
    float per_level_;
    float per_smooth_;
    float ceiling_ = 0;
};

ELEVATION_NOINLINE inline void write_headroom(const HeadroomJob& job, HeadroomRule rule, Rect tiles) {
    for (Tile tile{0, tiles.y0}; tile.y < tiles.y1; ++tile.y) {
        for (tile.x = tiles.x0; tile.x < tiles.x1; ++tile.x) {
            const auto at = [&](int corner) { return job.surface.smooth.value_or(corner_of(tile, corner), 0); };
            const float centre = job.surface.centres.value_or(tile, at(0));
            const float highest = larger(larger(larger(at(0), at(1)), larger(at(2), at(3))), centre);
            const float steps = rule.steps<float>(job.headroom[tile], highest);
            const bool fits = all_finite(at(0), at(1), at(2), at(3), centre) &&
                              same_bits<std::uint32_t>(steps) < HeadroomRule::too_many;
            job.headroom[tile] = static_cast<std::uint8_t>(fits ? steps : 0);
        }
    }
}

inline void run_scalar(const HeadroomJob& job) { write_headroom(job, HeadroomRule{job}, job.area); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
