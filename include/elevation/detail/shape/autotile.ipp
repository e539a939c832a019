#pragma once

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/shape/lip_bits.hpp>
#include <elevation/surface/autotile.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

template <class Source>
void write_autotiles(const Source& source, Grid<std::uint8_t> out, Rect area) {
    const Rect inside = area.clipped(Rect::of(out.size()));
    for (std::int32_t y = inside.y0; y < inside.y1; ++y) {
        for (std::int32_t x = inside.x0; x < inside.x1; ++x) {
            out[{x, y}] = autotile_at(source, {x, y});
        }
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API std::uint8_t autotile_at(const Tiers& tiers, Tile tile) {
    return tiers.size.contains(tile) ? autotile_codes[detail::lips_of(tiers, tile) ^ 0xFFU] : std::uint8_t{0};
}

ELEVATION_API std::uint8_t autotile_at(const TileKinds& kinds, Tile tile) {
    if (!kinds.grid.contains(tile)) {
        return 0;
    }
    const std::uint8_t own = kinds.grid[tile];
    unsigned merging = 0;
    for (const Direction direction : all_directions) {
        if (((kinds.grid.value_or(neighbour(tile, direction), own) ^ own) & kinds.bits) == 0) {
            merging |= exit_bit(direction);
        }
    }
    return autotile_codes[merging];
}

ELEVATION_API Status bake_autotiles(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& /*workspace*/, Rect area) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("out", out, tiers));
    detail::write_autotiles(tiers, out, area);
    return {};
}

ELEVATION_API Status bake_autotiles(const TileKinds& kinds, Grid<std::uint8_t> out, Workspace& /*workspace*/,
                                    Rect area) {
    if (kinds.grid.empty()) {
        return Error{ErrorCode::size_mismatch, "kinds is absent, and must have a value for each tile"};
    }
    ELEVATION_TRY(detail::require_grid("kinds", kinds.grid, kinds.grid.size()));
    ELEVATION_TRY(detail::require_grid("out", out, kinds.grid.size()));
    ELEVATION_TRY(detail::require_own_grid("out", out, "kinds", kinds.grid));
    detail::write_autotiles(kinds, out, area);
    return {};
}

ELEVATION_API Result<Rect> update_autotiles(const Tiers& tiers, Rect dirty, Grid<std::uint8_t> out,
                                            Workspace& workspace) {
    const Rect area = dirty.grown(1).clipped(Rect::of(tiers.size));
    ELEVATION_TRY(bake_autotiles(tiers, out, workspace, area));
    return area;
}

ELEVATION_API Result<Rect> update_autotiles(const TileKinds& kinds, Rect dirty, Grid<std::uint8_t> out,
                                            Workspace& workspace) {
    const Rect area = dirty.grown(1).clipped(Rect::of(kinds.grid.size()));
    ELEVATION_TRY(bake_autotiles(kinds, out, workspace, area));
    return area;
}

} // namespace elevation
