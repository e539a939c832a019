#pragma once

// Jump-point search (Harabor and Grastien, 2011 and 2014) for maps whose walls lie between tiles. It makes a
// search quicker, and has nothing to do with units that jump off cliffs: those are `bake_jumps`.

#include <elevation/move/moves.hpp>

namespace elevation {

class JumpPoints;

/// The end of a run of steps one way: the next tile where a shortest route may turn.
struct JumpPoint {
    Tile tile{};
    std::uint32_t cost = 0;  ///< Of the run.
    std::uint8_t onward = 0; ///< The `exit_bit`s of the ways to try from `tile`.

    friend constexpr bool operator==(const JumpPoint&, const JumpPoint&) = default;
};

namespace detail {

/// A tile's run in one direction, whatever the goal.
struct JumpRun {
    static constexpr std::int32_t longest = 127; ///< So an edit changes nothing over twice this far away.

    std::uint8_t steps = 0;
    std::uint8_t onward = 0; ///< 0 at a dead end.

    friend ELEVATION_INLINE constexpr bool operator==(JumpRun, JumpRun) = default;
};

/// The ways on over open ground: ahead, and after a diagonal, along either of its sides.
[[nodiscard]] ELEVATION_INLINE constexpr std::uint8_t natural_ways(Direction way) {
    return static_cast<std::uint8_t>(0xC1'40'70'10'1C'04'07'01U >> (8 * static_cast<unsigned>(way)));
}

/// After how many steps a run enters `goal`, or a diagonal one comes in line with it. `INT32_MAX` for never.
/// Both `from` and `goal` are on the map.
[[nodiscard]] ELEVATION_INLINE constexpr std::int32_t steps_to_face(Tile from, Direction way, Rect goal) {
    const Tile by = neighbour({}, way);
    // Seen along the run, the goal spans these steps on each axis.
    const std::int32_t first_x = by.x < 0 ? from.x - goal.x1 + 1 : goal.x0 - from.x;
    const std::int32_t first_y = by.y < 0 ? from.y - goal.y1 + 1 : goal.y0 - from.y;
    const std::int32_t last_x = first_x + goal.x1 - goal.x0 - 1;
    const std::int32_t last_y = first_y + goal.y1 - goal.y0 - 1;
    if (by.y == 0) {
        return first_y <= 0 && last_y >= 0 && last_x > 0 ? larger(first_x, 1) : INT32_MAX;
    }
    if (by.x == 0) {
        return first_x <= 0 && last_x >= 0 && last_y > 0 ? larger(first_y, 1) : INT32_MAX;
    }
    return last_x > 0 && last_y > 0 ? larger(smaller(first_x, first_y), 1) : INT32_MAX;
}

/// Eight for each tile.
inline const JumpRun* runs_of(const JumpPoints& points);

} // namespace detail

/// For each tile of the ground and each direction, how far a route can run before it may need to turn.
///
/// A turn is skipped only where the mover's own exits and costs offer a way round it that is no dearer. So runs are
/// right beside cliffs, through exits that you edited, and with weights and climbing, and they stop wherever a link
/// starts. They are long where weights are even. It takes 16 bytes a tile. A default or moved-from object has no tiles.
///
/// In your A*, try all eight ways from the start and from the end of a link, and the `onward` ways from a jump point.
/// When a tile is reached again at the same cost, try that run's ways too. Use `moves_from` for links, and on decks.
class JumpPoints {
public:
    JumpPoints() = default;

    [[nodiscard]] static ELEVATION_API Result<JumpPoints> create(const Mover& mover, Allocator allocator = {});

    /// Follows an edit to the exits, weights, levels or links of `dirty`, and then equals a rebuild.
    [[nodiscard]] ELEVATION_API Status update(const Mover& mover, Rect dirty);

    [[nodiscard]] Size size() const { return runs_.empty() ? Size{} : size_; }
    [[nodiscard]] std::size_t memory_bytes() const { return runs_.size() * sizeof(detail::JumpRun); }

    /// The end of the run from a tile, cut short where it meets `goal` or can turn straight for it. Nothing if that way
    /// is shut, or is a dead end. For several goals, take the nearest of their points.
    [[nodiscard]] std::optional<JumpPoint> next(const Mover& mover, Tile from, Direction way, Rect goal) const {
        if (!size().contains(from)) {
            return std::nullopt;
        }
        const detail::JumpRun run =
            runs_[static_cast<std::size_t>(from.y * size_.width + from.x) * 8 + static_cast<std::size_t>(way)];
        const Rect on_map = goal.clipped(Rect::of(size_));
        const std::int32_t facing = on_map.empty() ? INT32_MAX : detail::steps_to_face(from, way, on_map);
        if (facing > run.steps && run.onward == 0) {
            return std::nullopt;
        }
        const std::int32_t steps = detail::smaller<std::int32_t>(facing, run.steps);
        const Tile by = neighbour({}, way);
        return JumpPoint{{from.x + by.x * steps, from.y + by.y * steps},
                         static_cast<std::uint32_t>(steps) * mover.cost_of_step(from, way),
                         static_cast<std::uint8_t>(detail::natural_ways(way) | (steps == run.steps ? run.onward : 0))};
    }

private:
    friend const detail::JumpRun* detail::runs_of(const JumpPoints& points);

    Buffer<detail::JumpRun> runs_;
    Size size_{};
};

inline const detail::JumpRun* detail::runs_of(const JumpPoints& points) { return points.runs_.data(); }

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/path/jump_points.ipp>
#endif
