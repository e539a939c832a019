#pragma once

// One ray against one tile, in doubles. The gap between ray and ground is linear between the tile's creases, so a
// change of sign gives the hit exactly, with no step size. A gap that is already negative where the ray comes in may be
// a wall.
//
// Both axes are mirrored so that the ray runs towards +x and +y, where cell `c` is the map's `c ^ flip`. Cells only
// ever step forwards, so rounding can neither skip a tile nor stall a march.

#include <elevation/detail/pick/pick_tables.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/surface/hit.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Added to a speed, it changes none that matters and leaves none at zero.
inline constexpr double least_speed = 1e-30;

/// A ray that passes this near a line between tiles, or a corner, touches the tiles on both sides.
inline constexpr double touching_aside = 1e-10;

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
    double lean; ///< Two lines this near in time meet at a corner. Its sign says which is crossed first.
    bool met_corner;

    /// Moves to whichever of two lines comes first.
    ELEVATION_INLINE void step(std::int32_t line_x, double time_x, std::int32_t line_y, double time_y) {
        const std::int32_t by_y = time_y < time_x + lean ? 1 : 0;
        met_corner |= std::fabs(time_x - time_y) <= std::fabs(lean);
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

struct GridRay {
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
    ELEVATION_INLINE GridRay(Point3 origin, Vector3 direction, Rect area)
        : x(origin.x, direction.x, area.x0, area.x1), y(origin.y, direction.y, area.y0, area.y1), z(origin.z),
          rise(direction.z), per_rise(1 / (rise + (rise < 0 ? -least_speed : least_speed))),
          length(std::sqrt(dot(direction, direction))) {}

    /// Sets `end`, and puts the cursor where the ray first could hit. Returns false if it never can.
    [[nodiscard]] ELEVATION_INLINE bool clip(const PickTables& tables, double max_distance, double side,
                                             RayCursor& at) {
        const double enter_x = x.time_at(x.first);
        const double enter_y = y.time_at(y.first);
        const double at_top = time_at_height(tables.top);
        at = {0, 0, at_top, Entry::within, false, side * touching_aside * larger(x.pace, y.pace), false};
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
        end += touching_aside / length;
        if (at.t > end || leave_area <= 0) {
            return false;
        }
        const bool comes_in = at.entry != Entry::within;
        at.x = comes_in ? x.cell_before(at.t, x.first, x.end) : x.cell_at(at.t, x.first, x.end);
        at.y = comes_in ? y.cell_before(at.t, y.first, y.end) : y.cell_at(at.t, y.first, y.end);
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

/// A gap this small counts as touching, which closes the cracks that rounding could leave between tiles.
inline constexpr double touching_gap = 1e-8;

/// A ray that starts no deeper than this is surely on the ground, however a kernel has rounded it.
inline constexpr float sunk_in = 5e-5F;

/// A ray that rises from this height or above starts on the highest ground or over it, and meets nothing.
[[nodiscard]] ELEVATION_INLINE float summit_of(const PickTables& tables) {
    return tables.top - (PickTables::margin + sunk_in);
}

/// What a quick test of one tile finds. An unusual tile needs `TileIntersector`.
enum class TileTest : std::uint8_t { miss, hit, unusual };

[[nodiscard]] ELEVATION_INLINE bool is_hole(const Surface& surface, Tile tile) {
    return !surface.holes.empty() && surface.holes[tile] != 0;
}

/// A tile as two triangles, from its tilt code.
struct PlainTile : TileTriangles<double> {
    bool is_plain; ///< If not, the rest means nothing.

    ELEVATION_INLINE PlainTile(const Surface& surface, const PickTables& tables, Tile tile) {
        const std::int32_t level = surface.tiers.level.empty() ? 0 : twelfths_per_level * surface.tiers.level[tile];
        float smooth[4]{};
        if (!surface.smooth.empty()) {
            const float* const south = &surface.smooth[{tile.x, tile.y}];
            std::memcpy(smooth, south, 2 * sizeof(float));
            std::memcpy(smooth + 2, south + surface.smooth.stride(), 2 * sizeof(float));
        }
        const unsigned code = tables.tilts[tile];
        std::int32_t twelfths[4]{level, level, level, level};
        if (code != 0) {
            for (int i = 0; i < 4; ++i) {
                twelfths[i] += twelfths_of_code[code >> (4 * i) & 15U];
            }
        }
        double corner[4];
        for (int i = 0; i < 4; ++i) {
            corner[i] = ground_height(surface, static_cast<float>(twelfths[i]), smooth[i]);
        }
        set_corners(corner);
        is_plain = code != irregular_tilt && !is_missing(twist) && surface.centres.empty() && !is_hole(surface, tile);
    }
};

/// The usual case: two plain triangles, and a ray that comes from above them or strikes their wall.
[[nodiscard]] ELEVATION_INLINE TileTest intersect_plain_tile(const Surface& surface, const PickTables& tables,
                                                             const GridRay& ray, const RayCursor& at, double leave,
                                                             Hit& hit) {
    const Tile tile = ray.tile_at(at);
    const PlainTile ground{surface, tables, tile};
    const double east = ground.east;
    const double north = ground.north;
    const double twist = ground.twist;
    if (!ground.is_plain) [[unlikely]] {
        return TileTest::unusual;
    }

    // The gap above the plane of three corners changes steadily. The twist takes the rest.
    const TilePath path = ray.path_over(tile, at.t);
    const double above = ray.z_at(at.t) - ground.south_west - (path.start.x * east + path.start.y * north);
    const double first_gap = above - twist * smaller(path.start.x, path.start.y);
    if (first_gap <= GridRay::on_ground) [[unlikely]] {
        if (!at.aloft || first_gap >= -GridRay::on_ground) {
            return TileTest::unusual;
        }
        hit = ray.wall_hit_at(tile, at.t, ray.side_of(at.entry));
        return TileTest::hit;
    }
    const double climb = ray.rise - (path.velocity.x * east + path.velocity.y * north);
    const double span = leave - at.t;
    const double drift = path.velocity.x - path.velocity.y;
    const double to_diagonal = (path.start.y - path.start.x) * (1 / (drift + std::copysign(least_speed, drift)));
    const double crease = smaller(std::fabs(to_diagonal), span); // One that lies behind only splits a straight piece.
    const double crease_gap = above + crease * climb - twist * smaller(path.at(crease).x, path.at(crease).y);
    const double last_gap = above + span * climb - twist * smaller(path.at(span).x, path.at(span).y);
    if (smaller(crease_gap, last_gap) > touching_gap) {
        return TileTest::miss;
    }

    const double times[3]{0, crease, span};
    const double gaps[3]{first_gap, crease_gap, last_gap};
    const std::ptrdiff_t piece = crease_gap > touching_gap ? 1 : 0;
    const double duration = times[piece + 1] - times[piece];
    const Point2 half_way = path.at(times[piece] + duration / 2);
    const double twists[2]{0, twist};
    const double eastward_twist = twists[half_way.x < half_way.y ? 1 : 0];
    const double t = at.t + times[piece] + duration * smaller(gaps[piece] / (gaps[piece] - gaps[piece + 1]), 1.0);
    hit = ray.hit_at(tile, t, normal_of({east + eastward_twist, north + (twist - eastward_twist)}), HitKind::ground);
    // Level ground gives its own height, with no rounding from the ray's.
    hit.point.z = ground.height(hit.point.x - tile.x, hit.point.y - tile.y);
    return TileTest::hit;
}

/// Steps under a plain tile that the ray stays well below, and that has no wall where it passes. Returns false, and
/// does nothing, for any other.
[[nodiscard]] ELEVATION_INLINE bool pass_under_tile(const Surface& surface, const PickTables& tables,
                                                    const GridRay& ray, RayCursor& at) {
    const Tile tile = ray.tile_at(at);
    const PlainTile ground{surface, tables, tile};
    RayCursor next = at;
    next.step(at.x + 1, ray.x.time_at(at.x + 1), at.y + 1, ray.y.time_at(at.y + 1));
    const auto above_plane = [&](double t) {
        const Point2 over = ray.path_over(tile, t).start;
        return ray.z_at(t) - ground.south_west - (over.x * ground.east + over.y * ground.north);
    };
    const auto has_wall = [&](int side) {
        return overlooks(surface.tiers, tile, neighbour(tile, direction_of_side(side)));
    };
    if (!ground.is_plain || at.entry == Entry::within ||
        larger(above_plane(at.t), above_plane(next.t)) > smaller(ground.twist, 0.0) - GridRay::on_ground ||
        has_wall(ray.side_of(at.entry)) || has_wall(ray.side_of(next.entry) ^ 2)) {
        return false;
    }
    at = next;
    return true;
}

/// Any tile at all: a hole or a fan, from above or below, or the one in which the ray starts.
class TileIntersector {
public:
    TileIntersector(const Surface& surface, GridRay& ray, RayCursor& at)
        : surface_(surface), ray_(ray), at_(at), tile_(ray.tile_at(at)), path_(ray.path_over(tile_, at.t)),
          shape_(shape_of(surface, tile_)) {}

    /// After a miss, the cursor is at the next tile.
    [[nodiscard]] Hit intersect() {
        const double time_x = ray_.x.time_at(at_.x + 1);
        const double time_y = ray_.y.time_at(at_.y + 1);
        double gap = shape_.solid ? gap_after(0) : 0;
        if (shape_.solid && at_.entry == Entry::within && gap < GridRay::on_ground) {
            // A height that has been through a float is still on the ground.
            if (gap < -1e-4 - 2e-7 * std::fabs(ray_.z)) {
                return ray_.hit_at(tile_, at_.t, normal_after(0), HitKind::underground);
            }
            ray_.z += GridRay::on_ground - gap;
            gap = GridRay::on_ground;
        }
        if (at_.entry != Entry::within && (gap < -touching_gap || !shape_.solid) &&
            is_on_wall(at_.t, ray_.side_of(at_.entry))) {
            return ray_.wall_hit_at(tile_, at_.t, ray_.side_of(at_.entry));
        }
        if (shape_.solid) {
            if (const Hit hit =
                    intersect_ground(gap, larger(smaller(smaller(time_x, time_y), ray_.end) - at_.t, 0.0))) {
                return hit;
            }
        }
        at_.step(at_.x + 1, time_x, at_.y + 1, time_y);
        at_.aloft = shape_.solid && gap > 0;
        const int exit = ray_.side_of(at_.entry) ^ 2;
        if (at_.aloft || at_.t > ray_.end || !is_on_wall(at_.t, exit)) {
            return {};
        }
        Hit hit = ray_.wall_hit_at(tile_, at_.t, exit);
        hit.from_behind = true;
        return hit;
    }

private:
    [[nodiscard]] double gap_after(double dt) const {
        return ray_.z_at(at_.t + dt) - shape_.height(path_.at(dt).x, path_.at(dt).y);
    }

    [[nodiscard]] Float3 normal_after(double dt) const {
        return normal_of(shape_.gradient(path_.at(dt).x, path_.at(dt).y));
    }

    [[nodiscard]] Hit intersect_ground(double gap, double span) const {
        const bool below = gap < -touching_gap;
        double from = 0;
        do {
            const double to = shape_.next_crease(path_, from, span);
            const double next_gap = gap_after(to);
            const bool touches = std::fabs(gap) <= touching_gap;
            if (touches || (below ? next_gap >= -touching_gap : next_gap <= touching_gap)) {
                const double dt = from + (to - from) * (touches ? 0 : clamped(gap / (gap - next_gap), 0.0, 1.0));
                Hit hit = ray_.hit_at(tile_, at_.t + dt, normal_after((from + to) / 2), HitKind::ground);
                hit.point.z = shape_.height(hit.point.x - tile_.x, hit.point.y - tile_.y);
                hit.from_behind = below;
                return hit;
            }
            from = to;
            gap = next_gap;
        } while (from < span);
        return {};
    }

    /// Whether the ray, which is at one side of the tile at time `t`, is on a wall of that tile's.
    [[nodiscard]] bool is_on_wall(double t, int side) const {
        const WallShape wall = wall_of(surface_, tile_, side);
        if (!wall.stands) {
            return false;
        }
        const Point2 at = ray_.path_over(tile_, t).start;
        const double north_or_east = clamped(side % 2 == 0 ? at.y : at.x, 0.0, 1.0);
        const double along = side == 0 || side == 3 ? north_or_east : 1 - north_or_east;
        const auto height = [&](const float(&line)[3]) {
            const double middle = wall.notched ? line[1] : (double{line[0]} + line[2]) / 2;
            return middle + (line[along < 0.5 ? 0 : 2] - middle) * std::fabs(2 * along - 1);
        };
        return ray_.z_at(t) >= height(wall.foot) - touching_gap && ray_.z_at(t) <= height(wall.top) + touching_gap;
    }

    const Surface& surface_;
    GridRay& ray_;
    RayCursor& at_;
    Tile tile_;
    TilePath path_;
    TileShape shape_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
