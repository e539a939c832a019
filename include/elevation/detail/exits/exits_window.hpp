#pragma once

// A search with a limit works in a window of the map, so its cost follows the limit and not the map.

#include <elevation/core/tiers.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/tiers/direction.hpp>
#include <elevation/tiers/exits.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Holds every tile within `limit` of a source. It is empty if there is no source.
[[nodiscard]] inline Rect walk_window(std::span<const Tile> sources, std::uint32_t limit, Size size) {
    Rect bounds{INT32_MAX, INT32_MAX, 0, 0};
    for (const Tile source : sources) {
        bounds = {smaller(bounds.x0, source.x), smaller(bounds.y0, source.y), larger(bounds.x1, source.x + 1),
                  larger(bounds.y1, source.y + 1)};
    }
    return bounds.grown(static_cast<std::int32_t>(limit / straight_cost)).clipped(Rect::of(size));
}

/// The part of a map in `window`, as a map of its own.
[[nodiscard]] inline Tiers tiers_within(const Tiers& tiers, Rect window) {
    return {window.size(), tiers.level.window(window), tiers.ramp.window(window), tiers.blocked.window(window),
            tiers.stops};
}

/// Fills all of `out` but `window`, with a value whose bytes are all the same.
template <class T>
void fill_around(Grid<T> out, Rect window, T value) {
    const auto fill = [value](T* from, std::size_t count) {
        std::memset(from, static_cast<std::uint8_t>(value), count * sizeof(T));
    };
    if (window.size() == out.size()) {
        return;
    }
    if (out.stride() == out.width() && !window.empty()) {
        // With no padding, each gap runs on from one row of the window to the next.
        T* from = out.row(0);
        for (std::int32_t y = window.y0; y < window.y1; ++y) {
            if (T* const to = out.row(y) + window.x0; to != from) {
                fill(from, static_cast<std::size_t>(to - from));
            }
            from = out.row(y) + window.x1;
        }
        return fill(from, static_cast<std::size_t>(out.row(out.height()) - from));
    }
    for (std::int32_t y = 0; y < out.height(); ++y) {
        const Rect kept = y >= window.y0 && y < window.y1 ? window : Rect{};
        fill(out.row(y), static_cast<std::size_t>(kept.x0));
        fill(out.row(y) + kept.x1, static_cast<std::size_t>(out.width() - kept.x1));
    }
}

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
