#pragma once

// Lays a surface on a page's layers.

#include <elevation/core/validate.hpp>
#include <elevation/detail/world/page_pool.hpp>
#include <elevation/detail/world/sheet_copy.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

[[nodiscard]] inline Status require_source(const Surface& source, Tile origin, const WorldScale& scale) {
    ELEVATION_TRY(validate(source));
    ELEVATION_TRY(require_in_range("origin.x", origin.x, world_bounds.x0 - max_side, world_bounds.x1));
    ELEVATION_TRY(require_in_range("origin.y", origin.y, world_bounds.y0 - max_side, world_bounds.y1));
    if (!source.tiers.level.empty() && source.tier_height != scale.tier_height) {
        return Error{ErrorCode::invalid_argument, "the source's tier_height is ", source.tier_height,
                     ", and the world's ", scale.tier_height};
    }
    if (!(source.smooth.empty() && source.centres.empty()) && source.smooth_scale != scale.smooth_scale) {
        return Error{ErrorCode::invalid_argument, "the source's smooth_scale is ", source.smooth_scale,
                     ", and the world's ", scale.smooth_scale};
    }
    return {};
}

template <class At>
[[nodiscard]] bool lacks_some(Grid<const float, At> heights) {
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        const float* const row = heights.row(y);
        if (std::any_of(row, row + heights.width(), [](float height) { return is_missing(height); })) {
            return true;
        }
    }
    return false;
}

/// The layers that stamping `source` changes.
[[nodiscard]] inline std::uint32_t kinds_stamped(const Surface& source) {
    const bool blocks = !source.holes.empty() || !source.tiers.blocked.empty() || lacks_some(source.smooth) ||
                        lacks_some(source.centres);
    return (source.smooth.empty() ? 0 : height_kinds) | (source.centres.empty() ? 0 : bit_of(SheetKind::centres)) |
           (blocks ? hole_kinds : 0) | (source.tiers.level.empty() ? 0 : bit_of(SheetKind::level)) |
           (source.tiers.ramp.empty() ? 0 : bit_of(SheetKind::ramp));
}

inline void centre_on_corners(const Sheets& sheets, Rect tiles) {
    const Sheets part = sheets_within(sheets, tiles.clipped(sheets[index_of(SheetKind::centres)].cells));
    const Grid<const float> corners = grid_of<float>(part[index_of(SheetKind::heights)]);
    const Grid<float> centres = grid_of<float>(part[index_of(SheetKind::centres)]);
    for (std::int32_t y = 0; y < centres.height(); ++y) {
        const float* const south = corners.row(y);
        const float* const north = corners.row(y + 1);
        for (std::int32_t x = 0; x < centres.width(); ++x) {
            centres[{x, y}] = all_finite(south[x], south[x + 1], north[x], north[x + 1])
                                  ? ((south[x] + south[x + 1]) + (north[x] + north[x + 1])) * 0.25F
                                  : missing_height;
        }
    }
}

/// Makes holes 0 or 1, and blocks them and the tiles that lack a height. `unblock` also takes that reason from the
/// rest.
inline void block_holes(const Sheets& sheets, Rect tiles, bool unblock) {
    const Sheets part = sheets_within(sheets, tiles.clipped(sheets[index_of(SheetKind::holes)].cells));
    const Grid<const float> corners = grid_of<float>(part[index_of(SheetKind::heights)]);
    const Grid<const float> centres = grid_of<float>(part[index_of(SheetKind::centres)]);
    const Grid<std::uint8_t> holes = grid_of<std::uint8_t>(part[index_of(SheetKind::holes)]);
    const Grid<std::uint8_t> blocked = grid_of<std::uint8_t>(part[index_of(SheetKind::blocked)]);
    const int kept = unblock ? ~blocked_by::hole : blocked_by::anything;
    for (std::int32_t y = 0; y < holes.height(); ++y) {
        for (std::int32_t x = 0; x < holes.width(); ++x) {
            holes[{x, y}] = holes[{x, y}] != 0 ? 1 : 0;
            const bool is_ground =
                holes[{x, y}] == 0 && all_finite(centres[{x, y}], corners[{x, y}], corners[{x + 1, y}],
                                                 corners[{x, y + 1}], corners[{x + 1, y + 1}]);
            blocked[{x, y}] = static_cast<std::uint8_t>((blocked[{x, y}] & kept) | (is_ground ? 0 : blocked_by::hole));
        }
    }
}

/// Copies the layers that `source` has.
inline void stamp(const Surface& source, Tile origin, const Sheets& sheets) {
    const auto copy = [&](SheetKind kind, auto grid) {
        copy_overlap(ConstSheet::of(kind, grid, origin), sheets[index_of(kind)]);
    };
    copy(SheetKind::heights, source.smooth);
    copy(SheetKind::centres, source.centres);
    copy(SheetKind::holes, source.holes);
    copy(SheetKind::blocked, source.tiers.blocked);
    copy(SheetKind::level, source.tiers.level);
    copy(SheetKind::ramp, source.tiers.ramp);
    if (!source.smooth.empty() && source.centres.empty()) {
        centre_on_corners(sheets, Rect::at(origin, source.size()));
    }
}

/// Gives each cell outside `tiles` the value of the nearest inside, some of which the sheet covers.
inline void extend_outwards(const Sheet& sheet, Rect tiles) {
    const Rect known = cells_of(sheet.kind, tiles).clipped(sheet.cells);
    for (std::int32_t y = sheet.cells.y0; known != sheet.cells && y < sheet.cells.y1; ++y) {
        for (std::int32_t x = sheet.cells.x0; x < sheet.cells.x1; ++x) {
            std::memmove(sheet.at(x, y),
                         sheet.at(clamped(x, known.x0, known.x1 - 1), clamped(y, known.y0, known.y1 - 1)),
                         cell_bytes(sheet.kind));
        }
    }
}

/// A whole new page: its part of `source`, and holes beyond that. They carry its edge outwards, so that no wall rises
/// there and a brush finds no sudden drop.
inline void stamp_page(const Surface& source, Tile origin, const Sheets& sheets) {
    for (const Sheet& sheet : sheets) {
        cell_bytes(sheet.kind) == 1 ? fill_sheet(sheet, 0) : grid_of<float>(sheet).fill(0);
    }
    if (source.size().empty()) {
        return;
    }
    const Rect tiles = Rect::at(origin, source.size());
    fill_sheet(sheets[index_of(SheetKind::holes)], 1);
    fill_sheet(sheets[index_of(SheetKind::holes)].within(tiles), 0);
    stamp(source, origin, sheets);
    for (const SheetKind kind : {SheetKind::heights, SheetKind::centres, SheetKind::level, SheetKind::ramp}) {
        extend_outwards(sheets[index_of(kind)], tiles);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA
