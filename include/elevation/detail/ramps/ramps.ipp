#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/ramps/images_job.hpp>
#include <elevation/generate/ramps.hpp>

#include <elevation/detail/ramps/ramp_planner.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/ramps/images_kernel.hpp>
#endif

namespace elevation {
namespace detail {
inline namespace ELEVATION_ISA {
namespace ramp_orbits {

/// Compares bytes as `MatchJob` does, and names the first tile that differs from an image.
inline Status require_symmetric(const char* name, Grid<const std::uint8_t> grid, std::uint8_t mask,
                                std::uint8_t ceiling, Symmetry symmetry, Backend backend) {
    const std::span<const Motion> motions = motions_of(symmetry);
    const auto value_at = [&](Tile tile) { return smaller<std::int32_t>(grid[tile] & mask, ceiling); };
    for (std::size_t i = 1; i < motions.size() && !grid.empty(); i *= 2) {
        bool matches = false;
        dispatch(backend, MatchJob{grid, motions[i], mask, ceiling, &matches});
        for (std::int32_t y = 0; !matches && y < grid.height(); ++y) {
            for (std::int32_t x = 0; x < grid.width(); ++x) {
                if (const Tile image = motions[i]({x, y}, grid.size()); value_at({x, y}) != value_at(image)) {
                    return Error{ErrorCode::invalid_argument,
                                 name,
                                 " lacks symmetry ",
                                 name_of(symmetry),
                                 ": ",
                                 Tile{x, y},
                                 " differs from ",
                                 image};
                }
            }
        }
    }
    return {};
}

} // namespace ramp_orbits
} // namespace ELEVATION_ISA

ELEVATION_API Result<RampReport> lay_ramps(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                           const RampOptions& options, const RampWishes& wishes) {
    Scratch scratch{workspace};
    ramp_orbits::Cliffs cliffs{tiers};
    ELEVATION_TRY(cliffs.survey(options.symmetry, workspace.backend(), scratch));
    return ramp_orbits::RampPlanner{tiers, cliffs, out, options}.run(wishes, scratch);
}

} // namespace detail

ELEVATION_API Result<RampReport> generate_ramps(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                                const RampOptions& options) {
    using detail::ramp_orbits::require_symmetric;
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("out", out, {tiers.size, tiers.level, {}, tiers.blocked}));
    ELEVATION_TRY(detail::require_in_range("share", options.share, 0, 100));
    ELEVATION_TRY(detail::require_in_range("width", options.width, 1, max_ramp_width));
    ELEVATION_TRY(detail::require_fit(options.symmetry, tiers.size));
    ELEVATION_TRY(require_symmetric("level", tiers.level, 0xFF, 0xFF, options.symmetry, workspace.backend()));
    ELEVATION_TRY(require_symmetric("blocked", tiers.blocked, tiers.stops, 1, options.symmetry, workspace.backend()));
    return detail::lay_ramps(tiers, out, workspace, options, {});
}

} // namespace elevation
