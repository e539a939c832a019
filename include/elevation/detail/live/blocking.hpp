#pragma once

// What a blocker does to the grids that units read.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/live/live_options.hpp>

namespace elevation::detail::inline ELEVATION_ISA::blocking {

/// Clears some bits in each tile of a grid, and sets others.
inline void change_bits(Grid<std::uint8_t> tiles, std::uint8_t cleared, std::uint8_t set) {
    for (std::int32_t y = 0; y < tiles.height(); ++y) {
        for (std::uint8_t& bits : std::span{tiles.row(y), static_cast<std::size_t>(tiles.width())}) {
            bits = static_cast<std::uint8_t>((bits & ~cleared) | set);
        }
    }
}

inline void copy_window(Grid<const std::uint8_t> from, Grid<std::uint8_t> to, Rect area) {
    const Grid<const std::uint8_t> part = from.window(area);
    for (std::int32_t y = 0; y < part.height(); ++y) {
        std::copy_n(part.row(y), part.width(), to.window(area).row(y));
    }
}

inline void stamp(const Blocker& blocker, Rect area, Grid<std::uint8_t> blocked, Grid<std::uint8_t> sight_blockers) {
    if (const Rect part = blocker.area.clipped(area); !part.empty()) {
        change_bits(blocked.window(part), 0, blocker.reasons);
        change_bits(sight_blockers.window(part), 0, blocker.blocks_sight ? 1 : 0);
    }
}

inline Status require_blocker(const Blocker& blocker, const Tiers& tiers) {
    if (blocker.area.clipped(Rect::of(tiers.size)).empty()) {
        return Error{ErrorCode::invalid_argument, "area is ", blocker.area, ", and has no tile on the map of ",
                     tiers.size};
    }
    if (blocker.blocks_sight && tiers.sight_blockers.empty()) {
        return Error{ErrorCode::size_mismatch, "sight_blockers is absent: name it in the options' `layers`"};
    }
    return {};
}

inline Error stale(BlockerId id) {
    return Error{ErrorCode::not_found, "blocker ", static_cast<std::uint64_t>(id),
                 " was removed, or was never on this map"};
}

} // namespace elevation::detail::inline ELEVATION_ISA::blocking
