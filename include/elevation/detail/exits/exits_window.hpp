#pragma once

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/exits/walk_window.hpp>
#include <elevation/tiers/exits.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// `area` as seen from the south-west corner of `frame`.
inline Rect seen_from(Rect frame, Rect area) {
    return {area.x0 - frame.x0, area.y0 - frame.y0, area.x1 - frame.x0, area.y1 - frame.y0};
}

/// The exits of `tiers_within(tiers, area)`, in memory from `scratch`.
inline Result<Grid<std::uint8_t>> exits_within(const Tiers& tiers, Rect area, Scratch& scratch, Workspace& workspace) {
    const Grid<std::uint8_t> exits = scratch.take_grid<std::uint8_t>(area.size());
    ELEVATION_TRY(scratch.status());
    ELEVATION_TRY(bake_exits(tiers_within(tiers, area), exits, workspace));
    return exits;
}

inline std::size_t exits_within_scratch_bytes(Size size) {
    return Scratch::bytes_for<std::uint8_t>(size.area()) + bake_exits_scratch_bytes(size);
}

} // namespace elevation::detail::inline ELEVATION_ISA
