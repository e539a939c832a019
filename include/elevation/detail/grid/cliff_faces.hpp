#pragma once

// `blocked_by::cliff_face` marks the ground that a cliff takes up, usually at its foot, and so goes with that cliff.
// A face that touches no other level marks a ridge too thin to have tiles of its own, or a steep slope. It goes only
// from an area in which cliffs are being levelled.

#include <elevation/core/tiers.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::cliff_faces {

/// The cliffs that a tile touches, even at a corner, before and after an edit of levels.
struct Touched {
    bool was_below = false;
    bool was_above = false;
    bool is_below = false;
    bool is_above = false;
    bool loses_one = false;
    bool is_disturbed = false; ///< Some step to a neighbour has changed.

    /// Whether a face on the tile still has its cliff. One that never had any stays unless `clears_ridge`.
    [[nodiscard]] bool keeps_face(bool clears_ridge) const {
        const bool is_ridge = !was_below && !was_above;
        return is_below || (is_ridge ? !clears_ridge : !was_below && is_above);
    }
};

template <class LevelAfter>
Touched touched_by(Grid<const std::uint8_t> levels, const LevelAfter& level_after, Tile tile) {
    Touched touched;
    for (const Direction direction : all_directions) {
        if (const Tile other = neighbour(tile, direction); levels.contains(other)) {
            const std::int32_t before = levels[other] - levels[tile];
            const std::int32_t after = level_after(other) - level_after(tile);
            touched.was_below |= before > 0;
            touched.was_above |= before < 0;
            touched.is_below |= after > 0;
            touched.is_above |= after < 0;
            touched.loses_one |= before != 0 && after == 0;
            touched.is_disturbed |= before != after;
        }
    }
    return touched;
}

/// For putting an area on one level.
inline Touched touched_by(Grid<const std::uint8_t> levels, Rect area, std::uint8_t level, Tile tile) {
    return touched_by(
        levels, [&](Tile at) { return area.contains(at) ? level : levels[at]; }, tile);
}

inline bool removes_cliff(Grid<const std::uint8_t> levels, Rect area, std::uint8_t level) {
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            if (levels[{x, y}] != level && touched_by(levels, area, level, {x, y}).loses_one) {
                return true;
            }
        }
    }
    return false;
}

/// Call this just before putting `area` on `level`. Returns the tiles that lost their face, in it or next to it.
inline Rect clear_for(Grid<const std::uint8_t> levels, Rect area, std::uint8_t level, Grid<std::uint8_t> blocked) {
    area = area.clipped(Rect::of(levels.size()));
    const Rect reach = area.grown(1).clipped(Rect::of(blocked.size()));
    const bool clears_ridges = !reach.empty() && removes_cliff(levels, area, level);
    Rect dirty{};
    for (std::int32_t y = reach.y0; y < reach.y1; ++y) {
        for (std::int32_t x = reach.x0; x < reach.x1; ++x) {
            if ((blocked[{x, y}] & blocked_by::cliff_face) == 0) {
                continue;
            }
            if (!touched_by(levels, area, level, {x, y}).keeps_face(clears_ridges && area.contains({x, y}))) {
                blocked[{x, y}] &= static_cast<std::uint8_t>(~blocked_by::cliff_face);
                dirty = dirty.joined(Rect::at({x, y}));
            }
        }
    }
    return dirty;
}

} // namespace elevation::detail::inline ELEVATION_ISA::cliff_faces
