#pragma once

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/paint/paint_job.hpp>
#include <elevation/render/paint_weights.hpp>
#include <elevation/tiers/crossing.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/paint/paint_kernel.hpp>
#endif

namespace elevation {

ELEVATION_API float paint_share_at(Grid<const Paint> paint, Point2 point, std::uint8_t material, const Tiers& tiers) {
    if (paint.empty() || !detail::all_finite(point.x, point.y) || point.x < 0 || point.y < 0 ||
        point.x > paint.width() || point.y > paint.height()) {
        return 0;
    }
    const Tile own{detail::smaller(tile_at(point).x, paint.width() - 1),
                   detail::smaller(tile_at(point).y, paint.height() - 1)};
    const Point2 offset{point.x - centre_of(own).x, point.y - centre_of(own).y};
    const Tile across{own.x + (offset.x < 0 ? -1 : 1), own.y + (offset.y < 0 ? -1 : 1)};
    const Tile beside{across.x, own.y};
    const Tile ahead{own.x, across.y};
    const Tiers cliffs{paint.size(), tiers.level, tiers.ramp};
    const auto joins = [&](Tile a, Tile b) { return connects(cliffs, a, b); };
    const bool has_across =
        (joins(own, beside) && joins(beside, across)) || (joins(own, ahead) && joins(ahead, across));

    double total = 0;
    double share = 0;
    const auto add = [&](Tile tile, bool counts, double weight) {
        total += counts ? weight : 0;
        share += counts ? weight * paint[tile].weight_of(material) : 0;
    };
    const double u = detail::magnitude(offset.x);
    const double v = detail::magnitude(offset.y);
    add(own, true, (1 - u) * (1 - v));
    add(beside, joins(own, beside), u * (1 - v));
    add(ahead, joins(own, ahead), (1 - u) * v);
    add(across, has_across, u * v);
    return static_cast<float>(share / total / paint_total);
}

ELEVATION_API Status bake_splat_map(Grid<const Paint> paint, std::array<std::uint8_t, 4> materials,
                                    Grid<std::uint32_t> out, Workspace& workspace, Rect area) {
    if (paint.empty()) {
        return Error{ErrorCode::size_mismatch, "paint is absent"};
    }
    ELEVATION_TRY(detail::require_grid("paint", paint, paint.size()));
    ELEVATION_TRY(detail::require_grid("out", out, paint.size()));
    ELEVATION_TRY(detail::require_own_grid("out", out, "paint", paint));
    detail::dispatch(workspace.backend(), detail::SplatJob{paint.window(area),
                                                           {materials[0], materials[1], materials[2], materials[3]},
                                                           out.window(area)});
    return {};
}

} // namespace elevation
