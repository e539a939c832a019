#pragma once

// One ray over a grid, in doubles. Both axes are mirrored so that it runs towards +x and +y, where cell `c` is the
// map's `c ^ flip`. Cells only ever step forwards, so rounding can neither skip a tile nor stall a march.

#include <elevation/detail/shape/arguments.hpp>
#include <elevation/detail/shape/pick_tables.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/surface/hit.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Added to a speed, it changes none that matters and leaves none at zero.
inline constexpr double least_speed = 1e-30;

struct RayAxis {
    double start; ///< These two are not mirrored.
    double velocity;
    double origin;
    double pace; ///< The time that a tile takes.
    std::int32_t flip;
    std::int32_t first; ///< The cells of the area.
    std::int32_t end;

    ELEVATION_INLINE RayAxis(double from, double direction, std::int32_t low, std::int32_t high)
        : start(from), velocity(direction), origin(from), pace(1 / (std::fabs(direction) + least_speed)),
          flip(-static_cast<std::int32_t>(direction < 0)), first(low - ((low + high) & flip)), end(first + high - low) {
        origin *= 2 * flip + 1;
        if (std::fabs(direction) < least_speed && origin == end) [[unlikely]] {
            origin -= 1e-9; // The area's far edge belongs to its last tiles.
        }
    }

    [[nodiscard]] ELEVATION_INLINE double time_at(std::int32_t line) const { return (line - origin) * pace; }

    /// The cell at time `t`, which is known to be from `low` to `high` − 1.
    [[nodiscard]] ELEVATION_INLINE std::int32_t cell_at(double t, std::int32_t low, std::int32_t high) const {
        return clamped(low + static_cast<std::int32_t>(origin - low + t * std::fabs(velocity)), low, high - 1);
    }

    /// The same, but on a line it is the cell before. A ray through a corner so still crosses one edge at a time.
    [[nodiscard]] ELEVATION_INLINE std::int32_t cell_before(double t, std::int32_t low, std::int32_t high) const {
        return clamped(low + static_cast<std::int32_t>(origin - low - 1e-6 + t * std::fabs(velocity)), low, high - 1);
    }

    /// How far across a column or row of the map the ray is at time `t`.
    [[nodiscard]] ELEVATION_INLINE double across(double t, std::int32_t tile) const {
        return start - tile + t * velocity;
    }
};

enum class Entry : std::uint8_t { by_x, by_y, within };

/// How far a march has come.
struct RayCursor {
    std::int32_t x;
    std::int32_t y;
    double t;
    Entry entry; ///< How the ray came into this cell.
    bool aloft;  ///< Whether it is known to have come from above the ground.

    /// Moves to whichever of two lines comes first.
    ELEVATION_INLINE void step(std::int32_t line_x, double time_x, std::int32_t line_y, double time_y) {
        const std::int32_t by_y = time_y < time_x ? 1 : 0;
        x += (line_x - x) & (by_y - 1);
        y += (line_y - y) & -by_y;
        t = larger(t, smaller(time_x, time_y));
        entry = static_cast<Entry>(by_y);
    }
};

/// Makes a hit at one side of its tile a hit on the wall there.
ELEVATION_INLINE void put_on_wall(Hit& hit, int side) {
    const Point2 middle = tile_points[first_middle + side];
    hit.point.x = side % 2 == 0 ? hit.tile.x + middle.x : hit.point.x;
    hit.point.y = side % 2 == 0 ? hit.point.y : hit.tile.y + middle.y;
    hit.normal = wall_normal(side);
    hit.kind = HitKind::wall;
}

struct RayCourse {
    /// How far above the ground a ray starts if it starts on it.
    static constexpr double on_ground = 1e-6;

    RayAxis x;
    RayAxis y;
    double z;
    double rise;
    double per_rise;
    double length;  ///< Of the direction, which is the unit of time.
    double end = 0; ///< When nothing more can be hit.

    /// The direction has a modest length.
    ELEVATION_INLINE RayCourse(Point3 origin, Vector3 direction, Rect area)
        : x(origin.x, direction.x, area.x0, area.x1), y(origin.y, direction.y, area.y0, area.y1), z(origin.z),
          rise(direction.z), per_rise(1 / (rise + (rise < 0 ? -least_speed : least_speed))),
          length(std::sqrt(dot(direction, direction))) {}

    /// Sets `end`, and puts the cursor where the ray first could hit. Returns false if it never can.
    [[nodiscard]] ELEVATION_INLINE bool launch(const PickTables& tables, double max_distance, RayCursor& at) {
        const double enter_x = x.time_at(x.first);
        const double enter_y = y.time_at(y.first);
        const double at_top = time_at_height(tables.top);
        at = {0, 0, at_top, Entry::within, false};
        if (const double enter_area = larger(enter_x, enter_y); rise >= 0 || at_top < 0 || at_top <= enter_area)
            [[unlikely]] {
            at.t = larger(enter_area, 0.0);
            at.entry = enter_area <= 0 ? Entry::within : enter_x >= enter_y ? Entry::by_x : Entry::by_y;
        }
        const double leave_heights = rise < 0 ? time_at_height(tables.bottom) : at_top;
        const double leave_area = smaller(x.time_at(x.end), y.time_at(y.end));
        end = smaller(leave_area, larger(leave_heights, at.t));
        if (end * length > max_distance) {
            end = max_distance / length;
        }
        if (at.t > end || leave_area <= 0) {
            return false;
        }
        at.x = x.cell_at(at.t, x.first, x.end);
        at.y = y.cell_at(at.t, y.first, y.end);
        return true;
    }

    [[nodiscard]] ELEVATION_INLINE double z_at(double t) const { return z + t * rise; }
    [[nodiscard]] ELEVATION_INLINE double time_at_height(double height) const { return (height - z) * per_rise; }
    [[nodiscard]] ELEVATION_INLINE Tile tile_at(const RayCursor& at) const { return {at.x ^ x.flip, at.y ^ y.flip}; }

    /// Over a tile, from time `t` on.
    [[nodiscard]] ELEVATION_INLINE TilePath path_over(Tile tile, double t) const {
        return {{x.across(t, tile.x), y.across(t, tile.y)}, {x.velocity, y.velocity}};
    }

    /// The side of a tile that the ray comes in by.
    [[nodiscard]] ELEVATION_INLINE int side_of(Entry entry) const {
        return entry == Entry::by_x ? 2 + 2 * x.flip : 3 + 2 * y.flip;
    }

    [[nodiscard]] ELEVATION_INLINE Hit hit_at(Tile tile, double t, Float3 normal, HitKind kind) const {
        const Point3 point{tile.x + clamped(x.across(t, tile.x), 0.0, 1.0),
                           tile.y + clamped(y.across(t, tile.y), 0.0, 1.0), z_at(t)};
        return {point, t * length, tile, normal, kind, false};
    }

    [[nodiscard]] ELEVATION_INLINE Hit wall_hit_at(Tile tile, double t, int side) const {
        Hit hit = hit_at(tile, t, {}, HitKind::wall);
        put_on_wall(hit, side);
        return hit;
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA
