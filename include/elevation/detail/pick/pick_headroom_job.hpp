#pragma once

#include <elevation/detail/pick/pick_index_job.hpp>

namespace elevation::detail {

/// Turns the `ceiling_level` of each of an area's tiles into its headroom, in place.
struct HeadroomJob {
    Surface surface;
    Grid<std::uint8_t> headroom;
    HeadroomScale scale;
    Rect area; ///< On the map, and not empty.
};

inline namespace ELEVATION_ISA {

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
inline void write_ceiling_levels(const Tiers& tiers, Grid<const std::uint16_t> tilts, Grid<std::uint8_t> ceilings) {
    const std::int32_t width = ceilings.width();
    for (std::int32_t y = 0; y < ceilings.height(); ++y) {
        const std::uint8_t* const levels = tiers.level.empty() ? nullptr : tiers.level.row(y);
        const std::uint16_t* const codes = tilts.row(y);
        std::uint8_t* const out = ceilings.row(y);
        for (std::int32_t x = 0; x < width; ++x) {
            out[x] = ceiling_level(levels == nullptr ? std::uint8_t{0} : levels[x], codes[x]);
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

inline void write_headroom(const HeadroomJob& job, HeadroomRule rule, Rect tiles) {
    for (Tile tile{0, tiles.y0}; tile.y < tiles.y1; ++tile.y) {
        for (tile.x = tiles.x0; tile.x < tiles.x1; ++tile.x) {
            const auto at = [&](int corner) { return job.surface.smooth.value_or(corner_of(tile, corner), 0); };
            const float steps =
                rule.steps<float>(job.headroom[tile], larger(larger(at(0), at(1)), larger(at(2), at(3))));
            const bool fits =
                all_finite(at(0), at(1), at(2), at(3)) && same_bits<std::uint32_t>(steps) < HeadroomRule::too_many;
            job.headroom[tile] = static_cast<std::uint8_t>(fits ? steps : 0);
        }
    }
}

inline void run_scalar(const HeadroomJob& job) { write_headroom(job, HeadroomRule{job}, job.area); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
