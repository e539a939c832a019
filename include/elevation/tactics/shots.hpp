#pragma once

// The ground's height below a tile, and shots that fly over it. All is in integers of 1/256 tile, gives the same bits
// on every machine, and allocates nothing.

#include <elevation/core/result.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/surface/fine_point.hpp>

namespace elevation {

/// The most that a height may be on either side of 0, and that an arc may be: 32,768 tiles.
inline constexpr std::int32_t max_shot_height = max_side * 256;

/// The most that a shot's x and y may be on either side of 0, which leaves room all round the largest map.
inline constexpr std::int32_t max_shot_reach = 2 * max_side * 256;

/// Stands for a missing height in a quantised grid.
inline constexpr std::int32_t missing_256ths = INT32_MIN;

/// A `Surface` in integers, with the same triangles and walls. It owns nothing. `{map.tiers()}` is slabs and ramps a
/// tile a level, and `tactics/quantise.hpp` makes the rest. Heights beyond `max_shot_height` count as that.
struct ShotGround {
    Tiers tiers{};                                  ///< Only `level` and `ramp` count. What is `blocked` stops no shot.
    std::int32_t tier_height_256ths = 256;          ///< Of a level: 1..32,768.
    CornerGrid<const std::int32_t> smooth_256ths{}; ///< Absent: rolling ground does not count.
    Grid<const std::int32_t> centres_256ths{};

    /// A hole, like a tile that lacks a height, is a shaft with no bottom. It keeps its walls toward lower ground, as
    /// in the mesh. They have no thickness, and stop a shot from either side, or one that starts in them.
    Grid<const std::uint8_t> holes{};
};

/// Whether the height of a level is in range, and each grid is absent or fits. Queries do not check this.
[[nodiscard]] ELEVATION_API Status validate(const ShotGround& ground);

/// The height of the ground, rounded up, so that a point at this height is never below it. Absent off the map and over
/// a hole. A point on an edge belongs to the tile east or north of it, as for `height_at`.
[[nodiscard]] ELEVATION_API std::optional<std::int32_t>
ground_height_256ths(const ShotGround& ground, std::int32_t x_256ths, std::int32_t y_256ths);

/// A flight at an even pace over the ground: a parabola, or with no arc a straight line. Its ends may be off the map.
struct Shot {
    FinePoint from{};
    FinePoint to{};
    std::int32_t arc_256ths = 0; ///< How far above the straight line it is at half way: 0..`max_shot_height`.
};

/// Names a field that is out of range.
[[nodiscard]] ELEVATION_API Status validate(const Shot& shot);

/// The first `ticks` of a flight that starts with a velocity, in 1/256 tile a tick, and loses `gravity_256ths` of its
/// upward speed in each. The end's height and the arc are rounded to the nearest. It fails if they are out of range.
[[nodiscard]] ELEVATION_API Result<Shot> ballistic_shot(FinePoint from, FinePoint velocity, std::int32_t gravity_256ths,
                                                        std::int32_t ticks);

/// Where a shot is after `step` of `steps` equal times, to the nearest. `steps` is held to 1..2²⁶, and `step` to
/// 0..`steps`. A shot that is out of range stays at `from`.
[[nodiscard]] ELEVATION_API FinePoint point_along(const Shot& shot, std::int32_t step, std::int32_t steps);

/// What a shot met. The numbers never change.
enum class ImpactKind : std::uint8_t {
    none = 0,         ///< It arrived.
    ground = 1,       ///< A ramp's slope too.
    wall = 2,         ///< A cliff; or the side of the ground, from a hole or from off the map.
    underground = 3,  ///< It starts below the ground, and has not moved.
    out_of_range = 4, ///< `validate(shot)` says why. It has not moved.
};

struct Impact {
    ImpactKind kind = ImpactKind::none;
    FinePoint point{}; ///< `point_along(shot, step, steps)`: under 1½/256 tile from the impact along each axis.
    Tile tile{};       ///< That was hit: for a wall, the one behind it. With no impact, the one under `point`.

    /// The flight is cut into `steps` so short that none moves more than 1/256 tile along any axis, and `step` is the
    /// last that is not past the impact. A flight of T ticks ends in tick T × `step` / `steps`.
    std::int32_t step = 0;
    std::int32_t steps = 1;

    std::int32_t normal_x = 0; ///< −1, 0 or 1, away from a wall. Both are set at a corner, and neither for the ground.
    std::int32_t normal_y = 0;

    explicit constexpr operator bool() const { return kind != ImpactKind::none; }

    friend constexpr bool operator==(const Impact&, const Impact&) = default;
};

/// Where a shot first goes below the ground. The whole curve is tested exactly, not points along it, so nothing is too
/// thin to be hit at any speed. Time follows the tiles that it crosses.
///
/// A shot that only touches the ground passes, and so arrives at a target that lies on it. One that goes exactly
/// through a corner is stopped if both tiles beside it are higher. One that runs along an edge is over the tiles east
/// or north of it.
[[nodiscard]] ELEVATION_API Impact first_impact(const ShotGround& ground, const Shot& shot);

/// The least `Shot::arc_256ths` with which a shot has no impact. Every higher arc clears too. Absent if that is above
/// `highest_256ths`, or an end is out of range or below the ground.
[[nodiscard]] ELEVATION_API std::optional<std::int32_t>
lowest_arc_256ths(const ShotGround& ground, FinePoint from, FinePoint to,
                  std::int32_t highest_256ths = max_shot_height);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/shots/shots.ipp>
#endif
