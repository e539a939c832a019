#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/tiers/coverage.hpp>
#include <elevation/tiers/distance.hpp>

namespace elevation {

ELEVATION_API Status coverage(const Tiers& tiers, std::span<const Tile> sources, Grid<std::uint8_t> out,
                              Workspace& workspace, const CoverageOptions& options) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("out", out, tiers));
    ELEVATION_TRY(detail::require_in_range("inner", options.inner, 0, UINT16_MAX - 1));
    ELEVATION_TRY(detail::require_in_range("outer", options.outer, options.inner + 1, UINT16_MAX));
    const std::uint32_t outer = options.outer;
    const std::uint32_t fade = outer - options.inner;

    detail::Scratch scratch{workspace};
    const Grid<std::uint16_t> distance = scratch.take_grid<std::uint16_t>(tiers.size);
    std::uint8_t* const weights = scratch.take<std::uint8_t>(outer + 1);
    ELEVATION_TRY(scratch.status());
    ELEVATION_TRY(
        walk_distance({tiers.size, tiers.level, tiers.ramp}, sources, distance, workspace, {.limit = outer - 1}));

    for (std::uint32_t cost = 0; cost <= outer; ++cost) {
        weights[cost] = static_cast<std::uint8_t>((255 * detail::smaller(outer - cost, fade) + fade / 2) / fade);
    }
    for (std::int32_t y = 0; y < out.height(); ++y) {
        for (std::int32_t x = 0; x < out.width(); ++x) {
            out[{x, y}] = weights[detail::smaller<std::uint32_t>(distance[{x, y}], outer)];
        }
    }
    return {};
}

ELEVATION_API std::size_t coverage_scratch_bytes(Size size) {
    return detail::Scratch::bytes_for<std::uint16_t>(size.area()) +
           detail::Scratch::bytes_for<std::uint8_t>(UINT16_MAX + 1) + walk_distance_scratch_bytes(size);
}

} // namespace elevation
