#pragma once

// The area is baked in bands of rows. A band's layers are staged with a rim, where there is no ground off the map,
// so no lane needs a test for an edge.

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/render/texture_job.hpp>
#include <elevation/render/normal_map.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/render/texture_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA::texturing {

inline constexpr std::int32_t band_rows = 16;

[[nodiscard]] constexpr Size staged_size(std::int32_t texels) { return {texels + 2 + texture_overhang, band_rows + 2}; }

inline Status require_normal_map(const Surface& surface, Samples<std::uint32_t> out) {
    ELEVATION_TRY(validate(surface));
    const bool at_corners = out.placement() == Placement::corners;
    ELEVATION_TRY(require_grid("out", out.cells(), at_corners ? surface.size().corners() : surface.size()));
    if (at_corners && !surface.tiers.level.empty()) {
        return Error{ErrorCode::invalid_argument,
                     "the surface has levels, and a corner on a cliff has two normals: give out one for each tile"};
    }
    ELEVATION_TRY(require_own_grid("out", out.cells(), "smooth", surface.smooth));
    return require_own_grid("out", out.cells(), "centres", surface.centres);
}

/// Cell (0, 0) of both grids stands for the first of `rimmed`. A height is read only for a tile that has ground, so
/// those off the map are left as they are.
inline void stage(const Surface& surface, Rect rimmed, Grid<float> heights, Grid<std::uint8_t> holes, Backend backend) {
    const Rect tiles = Rect{rimmed.x0, rimmed.y0, rimmed.x1 - 1, rimmed.y1 - 1}.clipped(Rect::of(surface.size()));
    const Tile first{tiles.x0 - rimmed.x0, tiles.y0 - rimmed.y0};
    const CornerGrid<const float> smooth = surface.smooth.window(tiles);
    for (std::int32_t y = 0; y < smooth.height(); ++y) {
        std::copy_n(smooth.row(y), smooth.width(), heights.row(first.y + y) + first.x);
    }
    holes.fill(255);
    dispatch(backend, MarkHolesJob{smooth, surface.centres.window(tiles), surface.holes.window(tiles),
                                   holes.window(Rect::at(first, tiles.size()))});
}

/// Likewise for levels or ramps, which repeat the last tile off the map.
inline void stage_tiers(Grid<const std::uint8_t> layer, Rect rimmed, Grid<std::uint8_t> out) {
    const std::int32_t west = larger(rimmed.x0, 0);
    const std::int32_t east = smaller(rimmed.x1, layer.width());
    for (std::int32_t y = rimmed.y0; y < rimmed.y1; ++y) {
        const std::uint8_t* const from = layer.row(clamped(y, 0, layer.height() - 1));
        std::uint8_t* const row = out.row(y - rimmed.y0);
        row[0] = from[west];
        std::fill_n(std::copy(from + west, from + east, row + (west - rimmed.x0)), rimmed.x1 - east, from[east - 1]);
    }
}

} // namespace detail::inline ELEVATION_ISA::texturing

ELEVATION_API Status bake_normals(const Surface& surface, Samples<std::uint32_t> out, Workspace& workspace, Rect area) {
    namespace texturing = detail::texturing;
    ELEVATION_TRY(texturing::require_normal_map(surface, out));
    Rect texels = area.clipped(Rect::of(surface.size()));
    if (texels.empty()) {
        return {};
    }
    texels.x1 = texels.x1 == surface.size().width ? out.size().width : texels.x1;
    texels.y1 = texels.y1 == surface.size().height ? out.size().height : texels.y1;
    detail::Scratch scratch{workspace};
    const Size staged = texturing::staged_size(texels.size().width);
    const bool tilts = !surface.tiers.level.empty() && !surface.tiers.ramp.empty();
    const Grid<float> heights = scratch.take_grid<float>(staged);
    const Grid<std::uint8_t> holes = scratch.take_grid<std::uint8_t>(staged);
    const Grid<std::uint8_t> level = scratch.take_grid<std::uint8_t>(tilts ? staged : Size{});
    const Grid<std::uint8_t> ramp = scratch.take_grid<std::uint8_t>(tilts ? staged : Size{});
    ELEVATION_TRY(scratch.status());
    heights.fill(0);
    level.fill(0);
    ramp.fill(0);
    for (std::int32_t south = texels.y0; south < texels.y1; south += texturing::band_rows) {
        const Rect band{texels.x0, south, texels.x1, detail::smaller(south + texturing::band_rows, texels.y1)};
        texturing::stage(surface, band.grown(1), heights, holes, workspace.backend());
        if (tilts) {
            texturing::stage_tiers(surface.tiers.level, band.grown(1), level);
            texturing::stage_tiers(surface.tiers.ramp, band.grown(1), ramp);
        }
        const Rect inside = Rect::at({1, 1}, band.size());
        detail::dispatch(workspace.backend(),
                         detail::BakeNormalsJob{heights.window(inside), holes.window(inside), level.window(inside),
                                                ramp.window(inside), surface.smooth_scale, surface.tier_height,
                                                out.placement() == Placement::corners, out.cells().window(band)});
    }
    return {};
}

ELEVATION_API Result<Rect> update_normals(const Surface& surface, Rect dirty, Samples<std::uint32_t> out,
                                          Workspace& workspace) {
    const Rect tiles = dirty.grown(out.placement() == Placement::corners ? 2 : 1).clipped(Rect::of(surface.size()));
    ELEVATION_TRY(bake_normals(surface, out, workspace, tiles));
    return tiles;
}

ELEVATION_API std::size_t bake_normals_scratch_bytes(Size size) {
    const std::size_t cells = detail::texturing::staged_size(detail::clamped(size.width, 0, max_side) + 1).area();
    return detail::Scratch::bytes_for<float>(cells) + 3 * detail::Scratch::bytes_for<std::uint8_t>(cells);
}

} // namespace elevation
