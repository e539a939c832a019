#pragma once

// A tile may end above a neighbour by `max_step`, or by as much as it was. The map as it stands obeys that rule, so
// raising has a lowest answer that does too: lift the brush's tiles, and let each tile pull its neighbours up. Lowering
// is the same on levels turned upside down. The work is done on a copy of a window, which doubles until nothing near
// its border moves.

#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/edit/layer_view.hpp>
#include <elevation/detail/grid/cliff_faces.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/edit/cliff_brush.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::cliff_dab {

using survey::for_neighbours;
using survey::for_samples;

/// Levels follow for at most 255 tiles. Ramps and faces change one further out, and look at one more.
inline constexpr std::int32_t quiet_border = 2;
inline constexpr std::int32_t widest_margin = 255 + quiet_border;

inline Status require_brush(const CliffBrush& brush) {
    ELEVATION_TRY(require_in_range("tool", static_cast<std::int64_t>(brush.tool), 0, 2));
    ELEVATION_TRY(require_in_range("level", brush.level.value_or(0), 0, 255));
    ELEVATION_TRY(require_in_range("max_step", brush.max_step, 1, 255));
    if (brush.tool == CliffTool::set && !brush.level) {
        return Error{ErrorCode::invalid_argument, "level is absent, and the tool `set` needs one"};
    }
    const Size size = brush.area.size();
    if (brush.round && larger(size.width, size.height) > max_side) {
        return Error{ErrorCode::invalid_argument, "area is ", size, ", and a round one may be ", max_side, " a side"};
    }
    return {};
}

inline Status require_ground(const EditableGround& ground, const CliffBrush& brush) {
    if (ground.level.empty() || (brush.marks_faces && ground.blocked.empty())) {
        const char* const name = ground.level.empty() ? "level" : "blocked";
        return Error{ErrorCode::size_mismatch, name, " is absent: first make that layer with add_layers"};
    }
    ELEVATION_TRY(require_grids(ground));
    ELEVATION_TRY(require_grid("level", ground.level, ground.tiles()));
    ELEVATION_TRY(allow_grid("ramp", ground.ramp, ground.tiles()));
    ELEVATION_TRY(require_own_grid("level", ground.level, "ramp", ground.ramp));
    ELEVATION_TRY(require_own_grid("level", ground.level, "blocked", ground.blocked));
    return require_own_grid("ramp", ground.ramp, "blocked", ground.blocked);
}

/// A dab worked out within one window. Its tiles count from the window's first.
class Dab {
public:
    Dab(const EditableGround& ground, const CliffBrush& brush, Rect window, Scratch& scratch)
        : ground_(ground), brush_(brush), window_(window), all_(Rect::of(window.size())),
          old_(ground.level.window(window)), level_(scratch.take_grid<std::uint8_t>(window.size())),
          start_(scratch.take_grid<std::uint8_t>(window.size())), ramp_(start_),
          blocked_(scratch.take_grid<std::uint8_t>(window.size())) {}

    /// Finds the new levels. False if they reach too near the window's border to be trusted.
    [[nodiscard]] bool find_levels() {
        for_samples(all_, [&](Tile tile) { level_[tile] = old_[tile]; });
        return (brush_.tool == CliffTool::lower || lift(0)) && (brush_.tool == CliffTool::raise || lift(0xFF));
    }

    /// Finds the ramps and faces that go with those levels, and writes all three.
    [[nodiscard]] Result<Rect> apply(History* history) {
        const Rect near_moved = moved_from(old_).grown(1).clipped(all_);
        const Grid<std::uint8_t> ramp = ground_.ramp.window(window_);
        const Grid<std::uint8_t> blocked = ground_.blocked.window(window_);
        bool removes_cliff = false;
        for_samples(near_moved, [&](Tile tile) { removes_cliff = removes_cliff || touched_at(tile).loses_one; });
        Rect changed{};
        for_samples(near_moved, [&](Tile tile) {
            ramp_[tile] = ramp.value_or(tile, 0);
            blocked_[tile] = blocked.value_or(tile, 0);
            mend(tile, ramp, removes_cliff);
            if (level_[tile] != old_[tile] || ramp_[tile] != ramp.value_or(tile, 0) ||
                blocked_[tile] != blocked.value_or(tile, 0)) {
                changed = changed.joined(Rect::at(tile));
            }
        });
        const Rect dirty = changed.empty() ? Rect{} : shifted(changed, window_.x0, window_.y0);
        if (history != nullptr) {
            ELEVATION_TRY(history->remember(ground_, dirty, {.level = true, .ramp = true, .blocked = true}));
        }
        for_samples(changed, [&](Tile tile) { old_[tile] = level_[tile]; });
        for_samples(ramp.empty() ? Rect{} : changed, [&](Tile tile) { ramp[tile] = ramp_[tile]; });
        for_samples(blocked.empty() ? Rect{} : changed, [&](Tile tile) { blocked[tile] = blocked_[tile]; });
        return dirty;
    }

private:
    [[nodiscard]] Tile on_map(Tile tile) const { return {tile.x + window_.x0, tile.y + window_.y0}; }
    [[nodiscard]] bool is_held(Tile tile) const { return is_locked(ground_, on_map(tile)); }

    [[nodiscard]] bool is_under_brush(Tile tile) const {
        const Tile at = on_map(tile);
        if (!brush_.round || !brush_.area.contains(at)) {
            return brush_.area.contains(at);
        }
        const std::int64_t width = brush_.area.size().width;
        const std::int64_t height = brush_.area.size().height;
        const std::int64_t east = (2 * (at.x - brush_.area.x0) + 1 - width) * height;
        const std::int64_t north = (2 * (at.y - brush_.area.y0) + 1 - height) * width;
        return east * east + north * north <= width * height * width * height;
    }

    /// Where the brush alone would lift a tile, among levels turned by `flip`.
    [[nodiscard]] std::uint8_t goal_of(Tile tile, std::int32_t flip) const {
        const std::int32_t from = start_[tile];
        if (!is_under_brush(tile) || is_held(tile)) {
            return start_[tile];
        }
        const std::int32_t top = brush_.level ? *brush_.level ^ flip : 255;
        return static_cast<std::uint8_t>(larger(from, brush_.tool == CliffTool::set ? top : smaller(from + 1, top)));
    }

    [[nodiscard]] std::int32_t drop_allowed(Tile high, Tile low) const {
        return larger(brush_.max_step, start_[high] - start_[low]);
    }

    /// Whether that is a change.
    bool move_to(Tile tile, std::int32_t level) {
        return std::exchange(level_[tile], static_cast<std::uint8_t>(level)) != level;
    }

    /// Sweeps to and fro until `bound(tile, neighbour)` changes no level. Only lifted tiles have any say.
    template <class Bound>
    void settle(const Bound& bound) {
        for (bool moved = true, backwards = false; moved; backwards = !backwards) {
            moved = false;
            for_samples(all_, [&](Tile at) {
                const Tile tile = backwards ? Tile{all_.x1 - 1 - at.x, all_.y1 - 1 - at.y} : at;
                if (level_[tile] != start_[tile]) {
                    for_neighbours(all_.size(), tile, [&](Tile other, Direction) { moved |= bound(tile, other); });
                }
            });
        }
    }

    void pull_neighbours_up() {
        settle([&](Tile tile, Tile other) {
            const std::int32_t lowest = level_[tile] - drop_allowed(tile, other);
            return move_to(other, larger<std::int32_t>(level_[other], lowest));
        });
    }

    /// Puts locked tiles back, and lowers whatever they then leave too high. False if none had moved.
    bool hold_back() {
        bool holds = false;
        for_samples(all_, [&](Tile tile) {
            if (level_[tile] != start_[tile] && is_held(tile)) {
                level_[tile] = start_[tile];
                holds = true;
            }
        });
        if (holds) {
            settle([&](Tile tile, Tile other) {
                const std::int32_t highest = level_[other] + drop_allowed(tile, other);
                return move_to(tile, smaller<std::int32_t>(level_[tile], highest));
            });
        }
        return holds;
    }

    [[nodiscard]] bool lift(std::uint8_t flip) {
        for_samples(all_, [&](Tile tile) {
            start_[tile] = level_[tile] ^ flip;
            level_[tile] = goal_of(tile, flip);
        });
        pull_neighbours_up();
        const Rect reach = shifted(moved_from(start_), window_.x0, window_.y0).grown(quiet_border);
        if (window_.joined(reach.clipped(Rect::of(ground_.level.size()))) != window_) {
            return false;
        }
        if (hold_back()) {
            // Those that followed a height which was not reached go back.
            for_samples(all_, [&](Tile tile) { level_[tile] = smaller(level_[tile], goal_of(tile, flip)); });
            pull_neighbours_up();
        }
        for_samples(all_, [&](Tile tile) { level_[tile] ^= flip; });
        return true;
    }

    [[nodiscard]] Rect moved_from(Grid<const std::uint8_t> before) const {
        Rect moved{};
        for_samples(all_,
                    [&](Tile tile) { moved = level_[tile] != before[tile] ? moved.joined(Rect::at(tile)) : moved; });
        return moved;
    }

    [[nodiscard]] cliff_faces::Touched touched_at(Tile tile) const {
        return cliff_faces::touched_by(
            old_, [&](Tile at) { return level_[at]; }, tile);
    }

    [[nodiscard]] bool still_climbs(Tile tile, Grid<const std::uint8_t> ramp) const {
        bool climbs = false;
        for_neighbours(all_.size(), tile, [&](Tile other, Direction direction) {
            const std::int32_t rise = old_[other] - old_[tile];
            climbs |= !is_diagonal(direction) && rise != 0 && level_[other] - level_[tile] == rise &&
                      crossable(old_[tile], old_[other], true, ramp[other] != 0);
        });
        return climbs;
    }

    void mend(Tile tile, Grid<const std::uint8_t> ramp, bool removes_cliff) {
        if (is_held(tile)) {
            return;
        }
        const cliff_faces::Touched touched = touched_at(tile);
        if (ramp_[tile] != 0 && touched.is_disturbed && !still_climbs(tile, ramp)) {
            ramp_[tile] = 0;
        }
        if (!touched.keeps_face(removes_cliff && is_under_brush(tile))) {
            blocked_[tile] &= static_cast<std::uint8_t>(~blocked_by::cliff_face);
        } else if (brush_.marks_faces && touched.is_disturbed && touched.is_below && ramp_[tile] == 0) {
            blocked_[tile] |= blocked_by::cliff_face;
        }
    }

    const EditableGround& ground_;
    const CliffBrush& brush_;
    Rect window_; ///< On the map.
    Rect all_;
    Grid<std::uint8_t> old_; ///< The map's own levels.
    Grid<std::uint8_t> level_;
    Grid<std::uint8_t> start_; ///< The levels when this lift began.
    Grid<std::uint8_t> ramp_;  ///< Takes over the memory of `start_`.
    Grid<std::uint8_t> blocked_;
};

} // namespace detail::inline ELEVATION_ISA::cliff_dab

ELEVATION_API Result<Rect> sculpt_cliffs(const EditableGround& ground, const CliffBrush& brush, Workspace& workspace,
                                         History* history) {
    ELEVATION_TRY(detail::cliff_dab::require_ground(ground, brush));
    ELEVATION_TRY(detail::cliff_dab::require_brush(brush));
    const Rect map = Rect::of(ground.level.size());
    const Rect area = brush.area.clipped(map);
    for (std::int32_t margin = 4; !area.empty();
         margin = detail::smaller(2 * margin, detail::cliff_dab::widest_margin)) {
        detail::Scratch scratch{workspace};
        detail::cliff_dab::Dab dab{ground, brush, area.grown(margin).clipped(map), scratch};
        ELEVATION_TRY(scratch.status());
        if (dab.find_levels()) {
            return dab.apply(history);
        }
    }
    return Rect{};
}

ELEVATION_API std::size_t sculpt_cliffs_scratch_bytes(Size area, Size map) {
    const Size window = Rect::of(area).grown(detail::cliff_dab::widest_margin).size();
    const Size on_map{detail::smaller(window.width, map.width), detail::smaller(window.height, map.height)};
    return 3 * detail::Scratch::bytes_for<std::uint8_t>(on_map.area());
}

} // namespace elevation
