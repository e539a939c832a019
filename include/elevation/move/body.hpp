#pragma once

// Units that move by less than a tile: boxes and discs that stop at walls, or slide along them.
//
// A wall is an edge between tiles that the mover's exits do not cross, the side of a blocked tile, or the edge of the
// map or of a deck. It has no thickness, and a body may touch it. A landing is a gap in a deck's edge. Other links are
// the game's to take.
//
// An edge that opens one way lets a body through that way. It stops a body that moves against it, once the body's
// centre is past it.
//
// Any body may go with any mover. If the mover has no exits, or a `side` above 1, whose exits are not those of single
// tiles, the crossing rule gives the walls. All is in integers of 1/256 tile, and nothing allocates.

#include <elevation/move/mover.hpp>

namespace elevation {

/// Bodies are measured in 1/256 tile: a radius of half a tile is `body_unit / 2`.
inline constexpr std::int32_t body_unit = 256;

/// The most that a body may reach from its centre along an axis: it then fills the largest footprint.
inline constexpr std::int32_t max_body_radius = max_footprint * body_unit / 2;

/// A disc, or a box with its sides along the axes. One with a radius out of range fits nowhere.
struct Body {
    std::int32_t radius_x_256ths = body_unit / 2; ///< Half its width: 1..`max_body_radius`.
    std::int32_t radius_y_256ths = body_unit / 2; ///< Half its height. A disc's two radii are equal.
    bool is_disc = true;

    [[nodiscard]] static constexpr Body disc(std::int32_t radius_256ths) {
        return {radius_256ths, radius_256ths, true};
    }

    [[nodiscard]] static constexpr Body box(std::int32_t half_width_256ths, std::int32_t half_height_256ths) {
        return {half_width_256ths, half_height_256ths, false};
    }

    /// The side of the smallest footprint that holds it: the `Mover::side` to plan its routes with.
    [[nodiscard]] constexpr std::int32_t side() const {
        return (detail::larger(detail::larger(radius_x_256ths, radius_y_256ths), 1) - 1) / (body_unit / 2) + 1;
    }
};

/// Where a body's centre is.
struct Position {
    std::int32_t x_256ths = 0;
    std::int32_t y_256ths = 0;
    std::int32_t deck = 0; ///< The floor under the centre. 0 is the ground.

    friend constexpr bool operator==(Position, Position) = default;
};

/// The centre of a unit of `side` × `side` tiles at a place.
[[nodiscard]] constexpr Position position_of(Place place, std::int32_t side = 1) {
    const std::int64_t half = std::int64_t{side} * (body_unit / 2);
    return {detail::saturate_int32(std::int64_t{place.tile.x} * body_unit + half),
            detail::saturate_int32(std::int64_t{place.tile.y} * body_unit + half), place.deck};
}

/// The place of such a unit whose centre is nearest. For side 1, that is the tile under the position.
[[nodiscard]] constexpr Place place_of(Position position, std::int32_t side = 1) {
    const std::int64_t back = (std::int64_t{side} - 1) * (body_unit / 2);
    return {{detail::saturate_int32((position.x_256ths - back) >> 8), //
             detail::saturate_int32((position.y_256ths - back) >> 8)},
            position.deck};
}

/// The position `distance_256ths` along the line from `from` to `to`, or `to` if that is nearer, with the deck of `to`.
/// It knows no walls: it makes the target of one tick's `slide_body`. It is rounded, and many short moves add up to a
/// drift. To keep to a line, measure each tick's target from the line's start.
[[nodiscard]] ELEVATION_API Position position_toward(Position from, Position to, std::int32_t distance_256ths);

/// Names a radius that is out of range.
[[nodiscard]] ELEVATION_API Status validate(Body body);

/// Whether a body has room: its centre is on an open tile, and it overlaps no wall.
[[nodiscard]] ELEVATION_API bool body_fits(const Mover& mover, Body body, Position position);

enum class SweepOutcome : std::uint8_t {
    clear,   ///< It met no wall.
    wall,    ///< It met one.
    no_room, ///< It did not fit where it began, and has not moved. `nearest_fit` gets it out.
};

struct SweepResult {
    Position position{}; ///< Where the body is left. It fits there, unless the outcome is `no_room`.
    SweepOutcome outcome = SweepOutcome::clear;
    std::int32_t normal_x = 0; ///< Points away from the last wall that it met, for a bounce. It has any length.
    std::int32_t normal_y = 0;
};

/// Moves a body straight from `from` toward `to`, and leaves it at the last position before the first wall, however far
/// apart they are. The line is every 1/256 tile along its longer axis, with the other axis rounded to the nearest.
///
/// The body changes deck as its centre crosses a landing. `to.deck` matters only where both floors go on, as where a
/// bridge runs on over its bank: it then picks the way.
[[nodiscard]] ELEVATION_API SweepResult sweep_body(const Mover& mover, Body body, Position from, Position to);

/// The same, but a wall takes away only the part of the move that goes into it. The body slides along a flat wall, and
/// a disc rolls round a corner, at any speed. It turns at up to four walls in one call, and never turns back.
[[nodiscard]] ELEVATION_API SweepResult slide_body(const Mover& mover, Body body, Position from, Position to);

struct FitOptions {
    std::int32_t reach_256ths = INT32_MAX; ///< How far to look. Time follows the tiles that are searched.
    bool same_level = false;               ///< Keeps the centre on the level that it has, and so off a cliff's foot.
};

/// The position nearest to `from`, on its deck, where a body fits: `from` itself if it fits there. The distance is a
/// straight line, whatever lies between, so `from` may be inside a building or off the map. Ties go south, then west.
[[nodiscard]] ELEVATION_API std::optional<Position> nearest_fit(const Mover& mover, Body body, Position from,
                                                                const FitOptions& options = {});

/// Drops places of a route that a body can skip, and returns the waypoints that are left, which it has moved to the
/// front of `route`. The body goes straight from one `position_of(waypoint, mover.side)` to the next.
///
/// A shortcut is clear for the body, is legal by the mover's exits, and costs no more than the steps that it replaces,
/// both being measured by their true length over each weight, plus their climbs. The route's ends stay, and so do both
/// ends of each link. A step that is too tight for the body stays as it is, so plan with a side of `body.side()`.
[[nodiscard]] ELEVATION_API std::span<Place> straighten_route(const Mover& mover, Body body, std::span<Place> route);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/bodies/nearest_fit.ipp>
#include <elevation/detail/bodies/straighten.ipp>
#include <elevation/detail/bodies/sweep.ipp>
#endif
