#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/exits/clearance_job.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/crossing.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/exits/clearance_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// Turns each tile's exits into those that the `ahead`-th tile on shares with it, east and then north.
inline void share_exits(Grid<std::uint8_t> exits, std::int32_t ahead) {
    const std::int32_t width = exits.width();
    const std::int32_t shared = larger(width - ahead, 0);
    for (std::int32_t y = 0; y < exits.height(); ++y) {
        std::uint8_t* const row = exits.row(y);
        for (std::int32_t x = 0; x < shared; ++x) {
            row[x] &= row[x + ahead];
        }
        std::fill(row + shared, row + width, std::uint8_t{0});
    }
    for (std::int32_t y = 0; y + ahead < exits.height(); ++y) {
        std::uint8_t* const row = exits.row(y);
        const std::uint8_t* const above = exits.row(y + ahead);
        for (std::int32_t x = 0; x < width; ++x) {
            row[x] &= above[x];
        }
    }
    exits.window({0, exits.height() - ahead, width, exits.height()}).fill(0);
}

/// Turns a tile's exits into a 2 × 2 unit's. `blocks` is two tiles wider and higher than `exits`.
inline void widen_exits_to_blocks(Grid<std::uint8_t> exits, Grid<std::uint8_t> blocks) {
    const std::int32_t width = exits.width();
    blocks.fill(0);
    for (std::int32_t y = 0; y + 1 < exits.height(); ++y) {
        const std::uint8_t* const row = exits.row(y);
        const std::uint8_t* const above = exits.row(y + 1);
        std::uint8_t* const fit = blocks.row(y + 1) + 1;
        for (std::int32_t x = 0; x + 1 < width; ++x) {
            fit[x] = block_fits(row[x], above[x + 1]) ? 0xFF : 0;
        }
    }
    share_exits(exits, 1);
    // Four legal diagonal steps already prove that the block fits at both ends.
    constexpr std::uint8_t diagonals = 0xAA;
    for (std::int32_t y = 0; y < exits.height(); ++y) {
        std::uint8_t* const row = exits.row(y);
        const std::uint8_t* const south = blocks.row(y) + 1;
        const std::uint8_t* const here = blocks.row(y + 1) + 1;
        const std::uint8_t* const north = blocks.row(y + 2) + 1;
        for (std::int32_t x = 0; x < width; ++x) {
            const std::int32_t arrives =
                diagonals | (here[x + 1] & exit_bit(Direction::east)) | (north[x] & exit_bit(Direction::north)) |
                (here[x - 1] & exit_bit(Direction::west)) | (south[x] & exit_bit(Direction::south));
            row[x] = static_cast<std::uint8_t>(row[x] & here[x] & arrives);
        }
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API bool fits(const Tiers& tiers, Rect footprint) {
    if (footprint.empty() || footprint.clipped(Rect::of(tiers.size)) != footprint) {
        return false;
    }
    for (std::int32_t y = footprint.y0; y < footprint.y1; ++y) {
        for (std::int32_t x = footprint.x0; x < footprint.x1; ++x) {
            if (!tiers.is_open({x, y}) || (x > footprint.x0 && !connects(tiers, {x - 1, y}, {x, y})) ||
                (y > footprint.y0 && !connects(tiers, {x, y - 1}, {x, y}))) {
                return false;
            }
        }
    }
    return true;
}

ELEVATION_API Status bake_clearance(const Tiers& tiers, std::int32_t limit, Grid<std::uint8_t> out,
                                    Workspace& workspace, Rect area) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_in_range("limit", limit, 1, max_footprint));
    ELEVATION_TRY(detail::require_tier_output("out", out, tiers));
    area = area.clipped(Rect::of(tiers.size));
    if (area.empty()) {
        return {};
    }
    const Rect read = Rect{area.x0, area.y0, area.x1 + limit - 1, area.y1 + limit - 1}.clipped(Rect::of(tiers.size));
    const std::size_t row_bytes = static_cast<std::size_t>(read.size().width) + detail::clearance_row_padding;
    detail::Scratch scratch{workspace};
    std::uint8_t* const row = scratch.take<std::uint8_t>(row_bytes);
    const Result<Grid<std::uint8_t>> exits = detail::exits_within(tiers, read, scratch, workspace);
    ELEVATION_TRY(exits);
    std::memset(row, 0, row_bytes);
    detail::dispatch(workspace.backend(),
                     detail::ClearanceJob{*exits, tiers.blocked.window(read), tiers.stops,
                                          static_cast<std::uint8_t>(limit), out.window(area), row});
    return {};
}

ELEVATION_API Status bake_footprint_exits(const Tiers& tiers, std::int32_t side, Grid<std::uint8_t> out,
                                          Workspace& workspace, Rect area) {
    ELEVATION_TRY(detail::require_in_range("side", side, 1, max_footprint));
    if (side == 1) {
        return bake_exits(tiers, out, workspace, area);
    }
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("out", out, tiers));
    area = area.clipped(Rect::of(tiers.size));
    if (area.empty()) {
        return {};
    }
    const Rect read = Rect{area.x0 - 1, area.y0 - 1, area.x1 + side, area.y1 + side}.clipped(Rect::of(tiers.size));
    detail::Scratch scratch{workspace};
    const Grid<std::uint8_t> blocks = scratch.take_grid<std::uint8_t>(read.grown(1).size());
    const Result<Grid<std::uint8_t>> exits = detail::exits_within(tiers, read, scratch, workspace);
    ELEVATION_TRY(exits);
    detail::widen_exits_to_blocks(*exits, blocks);
    // A larger unit may step where all the smaller ones that cover it may, if they overlap.
    for (std::int32_t covered = 2; covered < side;) {
        const std::int32_t ahead = detail::smaller(covered - 1, side - covered);
        detail::share_exits(*exits, ahead);
        covered += ahead;
    }
    const Grid<std::uint8_t> wanted = exits->window(detail::seen_from(read, area));
    for (std::int32_t y = 0; y < wanted.height(); ++y) {
        std::copy_n(wanted.row(y), wanted.width(), out.row(area.y0 + y) + area.x0);
    }
    return {};
}

ELEVATION_API std::size_t bake_clearance_scratch_bytes(Size size) {
    return detail::exits_within_scratch_bytes(size) +
           detail::Scratch::bytes_for<std::uint8_t>(Size{size.width, 1}.area() + detail::clearance_row_padding);
}

ELEVATION_API std::size_t bake_footprint_exits_scratch_bytes(Size size) {
    return detail::exits_within_scratch_bytes(size) +
           detail::Scratch::bytes_for<std::uint8_t>(Rect::of(size).grown(1).size().area());
}

ELEVATION_API Result<Rect> update_clearance(const Tiers& tiers, std::int32_t limit, Rect dirty, Grid<std::uint8_t> out,
                                            Workspace& workspace) {
    const Rect area = dirty.grown(limit).clipped(Rect::of(tiers.size));
    ELEVATION_TRY(bake_clearance(tiers, limit, out, workspace, area));
    return area;
}

ELEVATION_API Result<Rect> update_footprint_exits(const Tiers& tiers, std::int32_t side, Rect dirty,
                                                  Grid<std::uint8_t> out, Workspace& workspace) {
    const Rect area = dirty.grown(side).clipped(Rect::of(tiers.size));
    ELEVATION_TRY(bake_footprint_exits(tiers, side, out, workspace, area));
    return area;
}

} // namespace elevation
