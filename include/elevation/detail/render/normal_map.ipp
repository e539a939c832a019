#pragma once

// The area is baked in bands of rows. A band's heights and holes are staged with a rim, where there is no ground off
// the map, so no lane needs a test for an edge. Levels tilt only the tiles at ramps, and those few are written again.

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/render/texture_job.hpp>
#include <elevation/detail/shape/tilt.hpp>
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

inline bool has_ramps(Grid<const std::uint8_t> ramp) {
    std::uint8_t any = 0;
    for (std::int32_t y = 0; y < ramp.height(); ++y) {
        for (const std::uint8_t tile : std::span{ramp.row(y), static_cast<std::size_t>(ramp.width())}) {
            any |= tile;
        }
    }
    return any != 0;
}

/// `job` has baked the tiles of `band`.
inline void tilt_ramps(const Surface& surface, Rect band, const BakeNormalsJob& job) {
    constexpr std::int32_t block = 30; // With its rim, a whole number of vectors.
    const float twelfth = smaller(surface.tier_height, 1e15F) / twelfths_per_level;
    for (std::int32_t west = band.x0; west < band.x1; west += block) {
        const Rect tiles{west, band.y0, smaller(west + block, band.x1), band.y1};
        if (!has_ramps(surface.tiers.ramp.window(tiles.grown(1)))) {
            continue;
        }
        for (Tile tile{west, tiles.y0}; tile.y < tiles.y1; ++tile.y) {
            for (tile.x = west; tile.x < tiles.x1; ++tile.x) {
                const Tile at{tile.x - band.x0, tile.y - band.y0};
                if (job.holes[at] == 0 && touches_ramp(surface.tiers, tile)) {
                    const Tilt tilt = tilt_of(neighbourhood_of(surface.tiers, tile));
                    job.out[at] = Normals<OneTexel>::at_middle(
                        job, at.x, at.y, static_cast<float>(tilt.twelfths[3] - tilt.twelfths[0]) * twelfth,
                        static_cast<float>(tilt.twelfths[1] - tilt.twelfths[2]) * twelfth);
                }
            }
        }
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
    const Grid<float> heights = scratch.take_grid<float>(texturing::staged_size(texels.size().width));
    const Grid<std::uint8_t> holes = scratch.take_grid<std::uint8_t>(texturing::staged_size(texels.size().width));
    ELEVATION_TRY(scratch.status());
    heights.fill(0);
    for (std::int32_t south = texels.y0; south < texels.y1; south += texturing::band_rows) {
        const Rect band{texels.x0, south, texels.x1, detail::smaller(south + texturing::band_rows, texels.y1)};
        texturing::stage(surface, band.grown(1), heights, holes, workspace.backend());
        const Rect inside = Rect::at({1, 1}, band.size());
        const detail::BakeNormalsJob job{heights.window(inside), holes.window(inside), surface.smooth_scale,
                                         out.placement() == Placement::corners, out.cells().window(band)};
        detail::dispatch(workspace.backend(), job);
        if (!surface.tiers.level.empty()) {
            texturing::tilt_ramps(surface, band, job);
        }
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
    return detail::Scratch::bytes_for<float>(cells) + detail::Scratch::bytes_for<std::uint8_t>(cells);
}

} // namespace elevation
