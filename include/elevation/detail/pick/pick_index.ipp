#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/pick/pick_index_job.hpp>
#include <elevation/surface/pick_index.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/pick/pick_index_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// The blocks of the next depth that hold some of `cells`.
[[nodiscard]] inline Rect blocks_over(Rect cells) {
    constexpr std::int32_t side = PickTables::block_side;
    return {cells.x0 / side, cells.y0 / side, divide_up(cells.x1, side), divide_up(cells.y1, side)};
}

[[nodiscard]] inline Rect cells_under(Rect blocks, Size cells) {
    constexpr std::int32_t side = PickTables::block_side;
    return Rect{blocks.x0 * side, blocks.y0 * side, blocks.x1 * side, blocks.y1 * side}.clipped(Rect::of(cells));
}

/// Gives each of `blocks` the most extreme bound of the 4 × 4 below it. Past the edge, the last of those repeats.
template <class Extreme>
void merge_bounds(Grid<const float> fine, Grid<float> coarse, Rect blocks, Extreme extreme) {
    constexpr std::int32_t side = PickTables::block_side;
    for (std::int32_t y = blocks.y0; y < blocks.y1; ++y) {
        const float* rows[side];
        for (std::int32_t i = 0; i < side; ++i) {
            rows[i] = fine.row(smaller(y * side + i, fine.height() - 1));
        }
        const auto column = [&](std::int32_t wanted) {
            const std::int32_t x = smaller(wanted, fine.width() - 1);
            return extreme(extreme(rows[0][x], rows[1][x]), extreme(rows[2][x], rows[3][x]));
        };
        for (std::int32_t x = blocks.x0; x < blocks.x1; ++x) {
            coarse[{x, y}] = extreme(extreme(column(x * side), column(x * side + 1)),
                                     extreme(column(x * side + 2), column(x * side + 3)));
        }
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<PickIndex> PickIndex::create(const Surface& surface, Workspace& workspace, Allocator allocator) {
    ELEVATION_TRY(validate(surface));
    PickIndex index;
    detail::PickTables& tables = index.tables_;
    Size sizes[detail::PickTables::most_depths];
    std::size_t blocks = 0;
    for (Size size = surface.size(); tables.depths == 0 || size.area() > 1; ++tables.depths) {
        size = detail::blocks_over(Rect::of(size)).size();
        sizes[tables.depths] = size;
        blocks += size.area();
    }
    index.tilts_ = Buffer<std::uint16_t>{allocator};
    index.headroom_ = Buffer<std::uint8_t>{allocator};
    index.bounds_ = Buffer<float>{allocator};
    ELEVATION_TRY(index.tilts_.resize(surface.size().area()));
    ELEVATION_TRY(index.headroom_.resize(surface.size().area()));
    ELEVATION_TRY(index.bounds_.resize(2 * blocks));
    tables.tilts = {index.tilts_.data(), surface.size()};
    tables.headroom = {index.headroom_.data(), surface.size()};
    tables.backend = workspace.backend();
    float* next = index.bounds_.data();
    for (std::int32_t depth = 0; depth < tables.depths; ++depth) {
        tables.tops[depth] = {next, sizes[depth]};
        tables.bottoms[depth] = {next + blocks, sizes[depth]};
        next += sizes[depth].area();
    }
    ELEVATION_TRY(index.update(surface, everywhere, workspace));
    return index;
}

ELEVATION_API Status PickIndex::update(const Surface& surface, Rect dirty, Workspace& workspace) {
    ELEVATION_TRY(validate(surface));
    if (size() != surface.size()) {
        return Error{ErrorCode::size_mismatch, "the index is for ", size(), " tiles, and the surface has ",
                     surface.size()};
    }
    const bool rescaled = tables_.tier_height != surface.tier_height || tables_.smooth_scale != surface.smooth_scale;
    const Rect changed = (rescaled ? everywhere : dirty.grown(1)).clipped(Rect::of(size()));
    if (changed.empty()) {
        return {};
    }
    Rect blocks = detail::blocks_over(changed);
    Rect tiles = detail::cells_under(blocks, size());
    detail::dispatch(workspace.backend(), detail::PickIndexJob{surface, tables_.tilts, tables_.headroom,
                                                               tables_.tops[0], tables_.bottoms[0], tiles});
    for (std::int32_t depth = 1; depth < tables_.depths; ++depth) {
        blocks = detail::blocks_over(blocks);
        detail::merge_bounds(tables_.tops[depth - 1], tables_.tops[depth], blocks,
                             [](float a, float b) { return detail::larger(a, b); });
        detail::merge_bounds(tables_.bottoms[depth - 1], tables_.bottoms[depth], blocks,
                             [](float a, float b) { return detail::smaller(a, b); });
    }
    tables_.top = tables_.tops[tables_.depths - 1][{0, 0}];
    tables_.bottom = tables_.bottoms[tables_.depths - 1][{0, 0}];
    const detail::HeadroomScale scale = detail::headroom_scale(tables_.bottom, tables_.top);
    if (scale != tables_.scale && tiles != Rect::of(size())) {
        tiles = Rect::of(size());
        detail::write_top_levels(surface.tiers, tables_.tilts, tables_.headroom);
    }
    detail::dispatch(workspace.backend(), detail::HeadroomJob{surface, tables_.headroom, scale, tiles});
    tables_.scale = scale;
    tables_.tier_height = surface.tier_height;
    tables_.smooth_scale = surface.smooth_scale;
    return {};
}

} // namespace elevation
