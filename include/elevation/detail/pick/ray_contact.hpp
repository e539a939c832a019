#pragma once

// A ray against one tile. The gap between ray and ground is linear between the tile's creases, so a change of sign
// gives the hit exactly, with no step size. A gap that is already negative where the ray comes in may be a wall.

#include <elevation/detail/pick/ray_course.hpp>
#include <elevation/detail/shape/tilt_code.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// A gap this small counts as touching, which closes the cracks that rounding could leave between tiles.
inline constexpr double touching_gap = 1e-8;

enum class Contact : std::uint8_t { none, hit, unusual };

/// A tile as two triangles, from its short form.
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
        is_plain = code != PickTables::irregular && !is_missing(twist);
    }
};

/// The usual case: two plain triangles, and a ray that comes from above them or strikes their wall.
[[nodiscard]] ELEVATION_INLINE Contact meet_plain_tile(const Surface& surface, const PickTables& tables,
                                                       const RayCourse& ray, const RayCursor& at, double leave,
                                                       Hit& hit) {
    const Tile tile = ray.tile_at(at);
    const PlainTile ground{surface, tables, tile};
    const double east = ground.east;
    const double north = ground.north;
    const double twist = ground.twist;
    if (!ground.is_plain || !surface.centres.empty()) [[unlikely]] {
        return Contact::unusual;
    }

    // The gap above the plane of three corners changes steadily. The twist takes the rest.
    const TilePath path = ray.path_over(tile, at.t);
    const double above = ray.z_at(at.t) - ground.south_west - (path.start.x * east + path.start.y * north);
    const double first_gap = above - twist * smaller(path.start.x, path.start.y);
    if (first_gap <= RayCourse::on_ground) [[unlikely]] {
        if (!at.aloft || first_gap >= -RayCourse::on_ground) {
            return Contact::unusual;
        }
        hit = ray.wall_hit_at(tile, at.t, ray.side_of(at.entry));
        return Contact::hit;
    }
    const double climb = ray.rise - (path.velocity.x * east + path.velocity.y * north);
    const double span = leave - at.t;
    const double drift = path.velocity.x - path.velocity.y;
    const double to_diagonal = (path.start.y - path.start.x) * (1 / (drift + std::copysign(least_speed, drift)));
    const double crease = smaller(std::fabs(to_diagonal), span); // One that lies behind only splits a straight piece.
    const double crease_gap = above + crease * climb - twist * smaller(path.at(crease).x, path.at(crease).y);
    const double last_gap = above + span * climb - twist * smaller(path.at(span).x, path.at(span).y);
    if (smaller(crease_gap, last_gap) > touching_gap) {
        return Contact::none;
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
    return Contact::hit;
}

/// Steps under a plain tile that the ray stays well below, and that has no wall where it passes. Returns false, and
/// does nothing, for any other.
[[nodiscard]] ELEVATION_INLINE bool pass_under_tile(const Surface& surface, const PickTables& tables,
                                                    const RayCourse& ray, RayCursor& at) {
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
    if (!ground.is_plain || !surface.centres.empty() || at.entry == Entry::within ||
        larger(above_plane(at.t), above_plane(next.t)) > smaller(ground.twist, 0.0) - RayCourse::on_ground ||
        has_wall(ray.side_of(at.entry)) || has_wall(ray.side_of(next.entry) ^ 2)) {
        return false;
    }
    at = next;
    return true;
}

/// Any tile at all: a hole or a fan, from above or below, or the one in which the ray starts.
class TileContact {
public:
    TileContact(const Surface& surface, RayCourse& ray, RayCursor& at)
        : surface_(surface), ray_(ray), at_(at), tile_(ray.tile_at(at)), path_(ray.path_over(tile_, at.t)),
          shape_(shape_of(surface, tile_)) {}

    /// After a miss, the cursor is at the next tile.
    [[nodiscard]] Hit meet() {
        const double time_x = ray_.x.time_at(at_.x + 1);
        const double time_y = ray_.y.time_at(at_.y + 1);
        double gap = shape_.solid ? gap_after(0) : 0;
        if (shape_.solid && at_.entry == Entry::within && gap < RayCourse::on_ground) {
            // A height that has been through a float is still on the ground.
            if (gap < -1e-4 - 2e-7 * std::fabs(ray_.z)) {
                return ray_.hit_at(tile_, at_.t, normal_after(0), HitKind::underground);
            }
            ray_.z += RayCourse::on_ground - gap;
            gap = RayCourse::on_ground;
        }
        if (at_.entry != Entry::within && gap <= 0 && is_on_wall(at_.t, ray_.side_of(at_.entry))) {
            return ray_.wall_hit_at(tile_, at_.t, ray_.side_of(at_.entry));
        }
        if (shape_.solid) {
            if (const Hit hit = meet_ground(gap, larger(smaller(smaller(time_x, time_y), ray_.end) - at_.t, 0.0))) {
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

    [[nodiscard]] Hit meet_ground(double gap, double span) const {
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
        return ray_.z_at(t) >= height(wall.foot) - touching_gap && ray_.z_at(t) <= height(wall.top);
    }

    const Surface& surface_;
    RayCourse& ray_;
    RayCursor& at_;
    Tile tile_;
    TilePath path_;
    TileShape shape_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
