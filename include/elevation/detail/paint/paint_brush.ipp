#pragma once

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/edit/dab.hpp>
#include <elevation/detail/edit/falloff.hpp>
#include <elevation/detail/edit/fence.hpp>
#include <elevation/detail/grid/disjoint_sets.hpp>
#include <elevation/detail/paint/paint_job.hpp>
#include <elevation/render/paint_brush.hpp>
#include <elevation/tiers/crossing.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/paint/paint_kernel.hpp>
#endif

namespace elevation {
namespace detail {
inline namespace ELEVATION_ISA {
namespace painting {

/// The middle of the brush, where the middle of tile (0, 0) is the origin.
inline Point2 middle_of(const PaintBrush& brush) { return {brush.centre.x - 0.5, brush.centre.y - 0.5}; }

inline std::int32_t dither_of(const PaintBrush& brush, std::uint32_t step) {
    return brush.dab_number == 0 ? 1 << 15 : static_cast<std::int32_t>(brush.dab_number * step >> 16U);
}

/// Puts out of reach each tile under the brush that the crossing rule does not connect to `start`. `columns` has a row
/// for each of `rows`, and `parents` room for all their tiles.
inline void keep_connected(const Tiers& tiers, Tile start, Grid<float> columns, const float* rows,
                           std::int32_t* parents) {
    const DisjointSets<std::int32_t> sets{parents};
    const std::int32_t width = tiers.size.width;
    const auto is_under = [&](Tile tile) { return columns[tile] + rows[tile.y] < 1; };
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        std::int32_t joined_south = -1; // What the run so far has been joined to, so that it is joined once.
        for (std::int32_t x = 0, at = y * width; x < width; ++x, ++at) {
            const auto meets = [&](Tile other) { return connects(tiers, {x, y}, other) && is_under(other); };
            const bool continues = is_under({x, y}) && meets({x - 1, y});
            parents[at] = continues ? parents[at - 1] : at;
            joined_south = continues ? joined_south : -1;
            if (y > 0 && parents[at - width] != joined_south && is_under({x, y}) && meets({x, y - 1})) {
                sets.join(at, at - width);
                joined_south = parents[at - width];
            }
        }
    }
    const std::int32_t home = sets.root(start.y * width + start.x);
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0, at = y * width; x < width; ++x, ++at) {
            // No parent comes after its child, so each is a root by now.
            parents[at] = parents[parents[at]];
            columns[{x, y}] = parents[at] == home ? columns[{x, y}] : dab::out_of_reach;
        }
    }
}

/// Likewise each locked tile. `columns` and `locked` cover the same tiles.
inline void keep_unlocked(Grid<const std::uint8_t> locked, std::uint8_t locked_by, Grid<float> columns) {
    for (std::int32_t y = 0; y < locked.height(); ++y) {
        for (std::int32_t x = 0; x < locked.width(); ++x) {
            columns[{x, y}] = (locked[{x, y}] & locked_by) == 0 ? columns[{x, y}] : dab::out_of_reach;
        }
    }
}

inline Status require_ground(const EditableGround& ground, const PaintBrush& brush) {
    if (ground.paint.empty()) {
        return Error{ErrorCode::size_mismatch,
                     "paint is absent: give the ground a Layer<Paint> with one for each tile"};
    }
    ELEVATION_TRY(require_grids(ground));
    ELEVATION_TRY(require_grid("paint", ground.paint, ground.tiles()));
    if (brush.stop_at_cliffs) {
        ELEVATION_TRY(allow_grid("level", ground.level, ground.tiles()));
        ELEVATION_TRY(allow_grid("ramp", ground.ramp, ground.tiles()));
    }
    return {};
}

} // namespace painting
} // namespace ELEVATION_ISA

ELEVATION_API Rect paint_dab_reach(const PaintBrush& brush) {
    return dab::box_around(painting::middle_of(brush), brush.radius);
}

ELEVATION_API Rect paint_dab_tiles(const PaintBrush& brush) {
    return paint_dab_reach(brush).clipped(Fence{brush.within, Placement::tile_centres}.bounds());
}

ELEVATION_API Status apply_paint_dab(const EditableGround& ground, Tile origin, const PaintBrush& brush,
                                     Workspace& workspace) {
    const bool has_cliffs = brush.stop_at_cliffs && !ground.level.empty();
    // The way round a cliff may lead outside the confines.
    const Rect box = shifted(has_cliffs ? paint_dab_reach(brush) : paint_dab_tiles(brush), -origin.x, -origin.y)
                         .clipped(Rect::of(ground.paint.size()));
    if (box.empty()) {
        return {};
    }
    const Size size = box.size();
    const Rect on_map = shifted(box, origin.x, origin.y);
    const bool is_masked = has_cliffs || !ground.locked.empty() || !brush.within.outline.empty();
    Scratch scratch{workspace};
    const Grid<float> columns = scratch.take_grid<float>({size.width + brush_overhang, is_masked ? size.height : 1});
    float* const rows = scratch.take<float>(static_cast<std::size_t>(size.height) + brush_overhang);
    std::int32_t* const parents = scratch.take<std::int32_t>(has_cliffs ? size.area() : 0);
    ELEVATION_TRY(scratch.status());

    const Point2 middle = painting::middle_of(brush);
    dab::square_offsets(columns.row(0), size.width, on_map.x0, middle.x, brush.radius);
    dab::square_offsets(rows, size.height, on_map.y0, middle.y, brush.radius);
    for (std::int32_t y = 1; y < columns.height(); ++y) {
        std::copy_n(columns.row(0), columns.width(), columns.row(y));
    }
    if (has_cliffs) {
        const Tile centre = tile_at(brush.centre);
        const Tile start{clamped(centre.x, on_map.x0, on_map.x1 - 1) - on_map.x0,
                         clamped(centre.y, on_map.y0, on_map.y1 - 1) - on_map.y0};
        painting::keep_connected({size, ground.level.window(box), ground.ramp.window(box)}, start, columns, rows,
                                 parents);
    }
    if (is_masked) {
        painting::keep_unlocked(ground.locked.window(box), ground.locked_by, columns);
        dab::shut_out(Fence{brush.within, Placement::tile_centres}, on_map, columns);
    }
    dispatch(workspace.backend(),
             PaintDabJob{ground.paint.window(box),
                         {columns.row(0), rows, dab::steepness_of(brush.softness), is_masked ? columns.stride() : 0},
                         static_cast<float>(smaller(brush.rate * brush.seconds, 1.0) * (paint_total << 16)),
                         brush.material,
                         brush.goal,
                         brush.under,
                         painting::dither_of(brush, dab::golden_dither_step),
                         painting::dither_of(brush, dab::root_two_dither_step)});
    return {};
}

} // namespace detail

ELEVATION_API Status validate(const PaintBrush& brush) {
    return validate(Brush{.centre = brush.centre,
                          .radius = brush.radius,
                          .softness = brush.softness,
                          .rate = brush.rate,
                          .seconds = brush.seconds,
                          .within = brush.within});
}

ELEVATION_API Result<Rect> paint_material(const EditableGround& ground, const PaintBrush& brush, Workspace& workspace,
                                          History* history) {
    ELEVATION_TRY(detail::painting::require_ground(ground, brush));
    ELEVATION_TRY(validate(brush));
    const Rect tiles = detail::paint_dab_tiles(brush).clipped(Rect::of(ground.tiles()));
    if (history != nullptr) {
        ELEVATION_TRY(history->remember_paint(ground, tiles));
    }
    ELEVATION_TRY(detail::apply_paint_dab(ground, {}, brush, workspace));
    return tiles;
}

ELEVATION_API std::size_t paint_material_scratch_bytes(double radius) {
    const auto rows = static_cast<std::size_t>(detail::dab_side(radius));
    const std::size_t columns = rows + std::size_t{detail::brush_overhang};
    return detail::Scratch::bytes_for<float>(rows * columns) + detail::Scratch::bytes_for<float>(columns) +
           detail::Scratch::bytes_for<std::int32_t>(rows * rows);
}

} // namespace elevation
