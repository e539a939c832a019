#pragma once

// Land value reads its surroundings twice: for the nearest clean water, and for the horizon. Both are grids of their
// own, with a bounded reach, so that any rectangle can be brought up to date alone.

#include <elevation/detail/land/layer_models.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// How much it is worth to live beside a sample, in whole steps so that a trace of pollution changes nothing.
inline constexpr std::int32_t full_appeal = 32;

[[nodiscard]] inline std::uint8_t appeal_of(WaterKind water, float pollution) {
    const float clean = is_missing(pollution) ? 0 : 1 - clamped(pollution, 0.0F, 1.0F);
    return water == WaterKind::dry
               ? std::uint8_t{0}
               : static_cast<std::uint8_t>(static_cast<std::int32_t>(clean * 2 * full_appeal + 1) / 2);
}

/// The value at a sample of a grid that is by the sample or by the tile.
template <class T>
[[nodiscard]] T market_at(Samples<const T> grid, Tile sample, T if_absent) {
    const Size size = grid.size();
    return grid.empty() ? if_absent
                        : grid.cells()[{smaller(sample.x, size.width - 1), smaller(sample.y, size.height - 1)}];
}

[[nodiscard]] inline double demand_in_zone(const LandValueOptions& options, std::size_t zone) {
    return zone < options.zone_demand.size() ? options.zone_demand[zone] : 1;
}

/// Checks the values of `demand` only within `area`.
[[nodiscard]] inline Status require_market(const LandValueOptions& options, Samples<const float> heights, Rect area) {
    const auto size_for = [heights](auto grid) {
        return grid.placement() == Placement::tile_centres && grid.size() != heights.size() ? heights.tiles()
                                                                                            : heights.size();
    };
    if (options.zone_demand.size() > 256) {
        return Error{ErrorCode::too_large, "zone_demand has ", options.zone_demand.size(),
                     " zones, over the limit of 256"};
    }
    for (std::size_t zone = 0; zone < options.zone_demand.size(); ++zone) {
        if (const Status status = require_amount("zone_demand", options.zone_demand[zone]); !status) {
            return status.error().within("zone ", zone);
        }
    }
    ELEVATION_TRY(allow_grid("zoning", options.zoning.cells(), size_for(options.zoning)));
    return allow_factors("demand", options.demand, size_for(options.demand), area, [](Tile) { return true; });
}

struct LandValueModel {
    Grid<const float> heights;
    Grid<const float> slope;
    Grid<const WaterKind> water;
    Grid<const float> ground_pollution;
    Grid<const std::uint8_t> appeal;
    Grid<std::int32_t> nearness; ///< The best appeal in reach, less the way to it, out of `full_nearness`.
    Grid<float> view;            ///< From 0, hemmed in, through 0.5 on a plain, to 1 on a summit.
    double cell_size;
    LandValueOptions options;

    [[nodiscard]] Status validate() const {
        ELEVATION_TRY(require_amount("slope_weight", options.slope_weight));
        ELEVATION_TRY(require_amount("water_weight", options.water_weight));
        ELEVATION_TRY(require_amount("view_weight", options.view_weight));
        ELEVATION_TRY(require_scale("the sum of the weights", total_weight()));
        ELEVATION_TRY(require_scale("max_slope", options.max_slope));
        ELEVATION_TRY(require_scale("water_reach", options.water_reach));
        ELEVATION_TRY(require_scale("view_reach", options.view_reach));
        return require_between("pollution_loss", options.pollution_loss, 0, 1);
    }

    /// How many samples away a change of appeal, or of height, can matter.
    [[nodiscard]] std::int32_t water_margin() const { return full_nearness / step_cost(1); }
    [[nodiscard]] std::int32_t view_margin() const { return view_steps(1); }

    /// A chamfer transform of `area`, which starts from the values around it. Those must be right.
    void write_nearness(Rect area) const {
        const std::int32_t straight = step_cost(1);
        const std::int32_t diagonal = step_cost(std::sqrt(2.0));
        for_samples(area, [&](Tile at) { nearness[at] = appeal[at] * (full_nearness / full_appeal); });
        const Rect rim = area.grown(1).clipped(Rect::of(nearness.size()));
        for (const std::int32_t sweep : {1, -1}) {
            for (std::int32_t i = 0; i < area.y1 - area.y0; ++i) {
                const std::int32_t y = sweep > 0 ? area.y0 + i : area.y1 - 1 - i;
                std::int32_t* const row = nearness.row(y);
                if (y - sweep >= rim.y0 && y - sweep < rim.y1) {
                    const std::int32_t* const before = nearness.row(y - sweep);
                    raise(row, before, 0, straight, area.x0, area.x1);
                    raise(row, before, -1, diagonal, rim.x0 + 1, area.x1);
                    raise(row, before, 1, diagonal, area.x0, rim.x1 - 1);
                }
                raise(row, row, -1, straight, rim.x0 + 1, area.x1);
                for (std::int32_t x = rim.x1 - 2; x >= area.x0; --x) {
                    row[x] = larger(row[x], row[x + 1] - straight);
                }
            }
        }
    }

    void write_view(Rect area) const {
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            for (std::int32_t x = area.x0; x < area.x1; x += run) {
                write_view_run({x, y}, smaller(area.x1 - x, run));
            }
        }
    }

    [[nodiscard]] std::uint8_t zone_at(Tile sample) const { return market_at(options.zoning, sample, std::uint8_t{0}); }

    [[nodiscard]] float at(Tile sample) const {
        if (!all_finite(heights[sample], slope[sample], ground_pollution[sample])) {
            return missing_height;
        }
        if (water[sample] != WaterKind::dry) {
            return 0;
        }
        const double worth = options.slope_weight * clamped(1 - slope[sample] / options.max_slope, 0.0, 1.0) +
                             options.water_weight * nearness[sample] / full_nearness +
                             options.view_weight * view[sample];
        const double kept = 1 - options.pollution_loss * clamped(ground_pollution[sample], 0.0F, 1.0F);
        const double demand = market_at(options.demand, sample, 1.0F) * demand_in_zone(options, zone_at(sample));
        return static_cast<float>(worth / total_weight() * kept * demand);
    }

private:
    static constexpr std::int32_t full_nearness = 1 << 24;
    static constexpr std::int32_t run = 128;

    /// A horizon this steep, up or down, leaves no view or a full one.
    static constexpr float steep_horizon = 0.15F;

    [[nodiscard]] double total_weight() const {
        return options.slope_weight + options.water_weight + options.view_weight;
    }

    [[nodiscard]] std::int32_t step_cost(double cells) const {
        return floor_of(
            clamped<double>(full_nearness * cells * cell_size / options.water_reach + 0.5, 1, full_nearness));
    }

    [[nodiscard]] std::int32_t view_steps(double share) const {
        return floor_of(clamped<double>(share * options.view_reach / cell_size + 0.5, 1, max_side));
    }

    static void raise(std::int32_t* row, const std::int32_t* from, std::int32_t shift, std::int32_t cost,
                      std::int32_t x0, std::int32_t x1) {
        for (std::int32_t x = x0; x < x1; ++x) {
            row[x] = larger(row[x], from[x + shift] - cost);
        }
    }

    /// The horizon in each of eight directions is the highest of four probes. With no ground that way, it is level.
    void write_view_run(Tile first, std::int32_t count) const {
        constexpr float unseen = -1e30F;
        const float* const eye = &heights[first];
        std::array<float, run> openness{};
        for (const Direction direction : all_directions) {
            const Tile unit = neighbour({}, direction);
            const double length = is_diagonal(direction) ? std::sqrt(2.0) : 1;
            std::array<float, run> horizon{};
            horizon.fill(unseen);
            for (const double share : {0.125, 0.25, 0.5, 1.0}) {
                const std::int32_t steps = view_steps(share / length);
                const Tile probe{first.x + unit.x * steps, first.y + unit.y * steps};
                if (probe.y < 0 || probe.y >= heights.height()) {
                    continue;
                }
                const float* const row = heights.row(probe.y);
                const auto per_metre = static_cast<float>(1 / (steps * length * cell_size));
                float* const highest = horizon.data();
                for (std::int32_t i = larger(-probe.x, 0), end = smaller(count, heights.width() - probe.x); i < end;
                     ++i) {
                    const float tangent = (row[probe.x + i] - eye[i]) * per_metre;
                    highest[i] = larger(highest[i], either(is_missing(row[probe.x + i]), unseen, tangent));
                }
            }
            for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
                openness[i] -= either(horizon[i] == unseen, 0, clamped(horizon[i], -steep_horizon, steep_horizon));
            }
        }
        for (std::int32_t i = 0; i < count; ++i) {
            view[{first.x + i, first.y}] =
                clamped(0.5F + openness[static_cast<std::size_t>(i)] / (16 * steep_horizon), 0.0F, 1.0F);
        }
    }

    /// A choice by masks, which compilers vectorise where a branch on floats might trap.
    static ELEVATION_INLINE float either(bool first, float a, float b) {
        const std::int32_t mask = first ? -1 : 0;
        return detail::same_bits<float>((detail::same_bits<std::int32_t>(a) & mask) |
                                        (detail::same_bits<std::int32_t>(b) & ~mask));
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
