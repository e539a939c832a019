#pragma once

// One falling ray, as a mouse gives. Its clock is its drop below the map's ceiling, in the steps that `headroom`
// counts, so one comparison of whole numbers tells whether it clears a tile. Only a tile that it does not clear is
// tested exactly. Whatever is unusual, or too close to call, is left to `RayMarch`.

#include <elevation/surface/detail/ray_contact.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

class RayFall {
public:
    /// The ray is checked.
    [[nodiscard]] static ELEVATION_INLINE bool takes(const Surface& surface, const PickTables& tables, const Ray& ray) {
        const Vector3 along = ray.direction;
        const double step = tables.scale.step;
        return (std::fabs(along.x) + std::fabs(along.y)) * step < -along.z * most_tiles_a_step && step <= 1 &&
               ray.origin.z > tables.bottom && has_modest_length(along) && surface.centres.empty();
    }

    /// `area` is on the map and not empty. Returns false, with `hit` as it was, if the march must decide. Inlined after
    /// the many checks of its arguments, it would look rare to GCC, and be compiled for size.
    [[nodiscard]] static ELEVATION_NOINLINE bool pick(const Surface& surface, const PickTables& tables, const Ray& ray,
                                                      const Rect& area, double max_distance, Hit& hit) {
        return RayFall{surface, tables, ray, max_distance}.follow(area, hit);
    }

private:
    /// A flatter ray is better off crossing whole blocks.
    static constexpr double most_tiles_a_step = 0.5;
    static constexpr std::int32_t most_tiles = 255; ///< More than such a ray can cross before it is below the map.

    /// A mark is a number of steps in fixed point, with a column or row in its lowest 16 bits.
    static constexpr int step_shift = 44;
    static constexpr auto marks_a_step = static_cast<double>(std::int64_t{1} << step_shift);
    static constexpr std::int64_t tile_bits = 0xFFFF;
    static_assert(max_side <= tile_bits);

    /// A gap this small where a ray comes into a tile may be rounding, and no wall.
    static constexpr double hair = 1.0 / 2048;

    /// Far enough below every tile for any drop beyond it to mean the same.
    [[nodiscard]] static ELEVATION_INLINE std::int64_t mark_of(double marks) {
        return static_cast<std::int64_t>(smaller(marks, 512 * marks_a_step)) & ~tile_bits;
    }

    struct Axis {
        std::int64_t next;   ///< Where the ray leaves its column or row, and which that is.
        std::int64_t stride; ///< What one more adds to both.
        std::int64_t last;   ///< Where it leaves the last that it may cross.

        /// `sink` is the marks that a unit of `direction` drops by.
        ELEVATION_INLINE Axis(double at, double direction, double sink, double start, std::int32_t low,
                              std::int32_t high) {
            const std::int32_t forward = direction < 0 ? 0 : 1;
            const double pace = sink / (std::fabs(direction) + least_speed);
            const auto tile = static_cast<std::int32_t>(at);
            const std::int32_t ahead = tile - low + ((high - 1 - tile - (tile - low)) & -forward);
            next = mark_of(start + std::fabs(tile + forward - at) * pace) + tile;
            stride = mark_of(pace) + (2 * forward - 1);
            last = next + stride * smaller(ahead, most_tiles);
        }

        [[nodiscard]] ELEVATION_INLINE std::int32_t tile() const { return static_cast<std::int32_t>(next & tile_bits); }
    };

    ELEVATION_INLINE RayFall(const Surface& surface, const PickTables& tables, const Ray& ray, double max_distance)
        : surface_(surface), tables_(tables), ray_(ray), max_distance_(max_distance),
          per_drop_(-1 / ray.direction.z), run_{ray.direction.x * per_drop_, ray.direction.y * per_drop_},
          top_(smaller<double>(ray.origin.z, tables.top)), start_{ray.origin.x + (ray.origin.z - top_) *
                                                                                     ray.direction.x * per_drop_,
                                                                  ray.origin.y + (ray.origin.z - top_) *
                                                                                     ray.direction.y * per_drop_} {}

    /// Moves the start along the ray to just inside the area. Returns false if it does not plainly get there aloft.
    [[nodiscard]] ELEVATION_INLINE bool come_into(Rect area) {
        const auto drop_to = [](double at, double run, std::int32_t low, std::int32_t high) {
            constexpr double inset = 1e-9;
            return std::fabs(clamped(at, low + inset, high - inset) - at) / (std::fabs(run) + least_speed);
        };
        const double drop =
            larger(drop_to(start_.x, run_.x, area.x0, area.x1), drop_to(start_.y, run_.y, area.y0, area.y1));
        start_ = {start_.x + drop * run_.x, start_.y + drop * run_.y};
        top_ -= drop;
        return starts_in(area) && top_ > tables_.bottom;
    }

    [[nodiscard]] ELEVATION_INLINE bool starts_in(Rect area) const {
        return start_.x >= area.x0 && start_.x < area.x1 && start_.y >= area.y0 && start_.y < area.y1;
    }

    [[nodiscard]] ELEVATION_INLINE bool follow(Rect area, Hit& hit) {
        if (!starts_in(area) && !come_into(area)) [[unlikely]] {
            return false;
        }
        const double marks_a_tile = tables_.scale.per_step * marks_a_step;
        const double start = (tables_.scale.ceiling - top_) * marks_a_tile;
        const double sink = -ray_.direction.z * marks_a_tile;
        Axis x{start_.x, ray_.direction.x, sink, start, area.x0, area.x1};
        Axis y{start_.y, ray_.direction.y, sink, start, area.y0, area.y1};
        const std::int64_t end = smaller(x.last, y.last);
        const std::int64_t first = x.next + y.next;
        const auto start_mark = static_cast<std::int64_t>(start);
        const double drop_a_mark = tables_.scale.step * (1 / marks_a_step);
        for (;; step(x, y)) {
            const std::int64_t leave = skip_clear_tiles(x, y, end);
            const std::int64_t enter_x = x.next - x.stride;
            const std::int64_t enter_y = y.next - y.stride;
            const std::int64_t enter = larger(larger(enter_x, enter_y), start_mark);
            const Visit visit{{x.tile(), y.tile()},
                              static_cast<double>(enter - start_mark) * drop_a_mark,
                              static_cast<double>(leave - enter) * drop_a_mark,
                              enter_x > enter_y,
                              x.next + y.next != first};
            const Contact contact = meet(visit, hit);
            if (contact != Contact::none) {
                return contact == Contact::hit;
            }
            if (leave >= end) {
                return leave >> step_shift < tables_.headroom[visit.tile]; // If not, it may touch the area's rim.
            }
        }
    }

    /// Masks keep the choice of axis from becoming a branch, which no CPU could predict.
    static ELEVATION_INLINE void step(Axis& x, Axis& y) {
        const std::int64_t by_x = (x.next - y.next) >> 63;
        x.next += x.stride & by_x;
        y.next += y.stride & ~by_x;
    }

    /// Stops at a tile that the ray may touch, or at its last. Returns where it leaves that.
    [[nodiscard]] ELEVATION_INLINE std::int64_t skip_clear_tiles(Axis& x, Axis& y, std::int64_t end) const {
        const std::uint8_t* const headroom = tables_.headroom.row(0);
        const std::int64_t stride = tables_.headroom.stride();
        for (;; step(x, y)) {
            const std::int64_t leave = smaller(x.next, y.next);
            if (leave >> step_shift >= headroom[(y.next & tile_bits) * stride + (x.next & tile_bits)] || leave >= end) {
                return leave;
            }
        }
    }

    /// The ray over one tile, from a drop of `enter` below its start, for `span` more.
    struct Visit {
        Tile tile;
        double enter;
        double span;
        bool enters_by_x;
        bool aloft; ///< It comes from above another tile.
    };

    [[nodiscard]] ELEVATION_INLINE Contact meet(const Visit& visit, Hit& hit) const {
        const PlainTile ground{surface_, tables_, visit.tile};
        const Point2 corner{static_cast<double>(visit.tile.x), static_cast<double>(visit.tile.y)};
        const double u = start_.x - corner.x + visit.enter * run_.x;
        const double v = start_.y - corner.y + visit.enter * run_.y;

        // The gap above the plane of three corners closes steadily. The twist takes the rest.
        const double above = (top_ - visit.enter - ground.south_west) - (u * ground.east + v * ground.north);
        const double closing = (1 + run_.x * ground.east) + run_.y * ground.north;
        const double first_gap = above - ground.twist * smaller(u, v);
        if (!ground.is_plain) {
            return Contact::unusual;
        }
        if (first_gap < hair) {
            return visit.aloft && first_gap < -hair ? meet_wall(visit, hit) : Contact::unusual;
        }

        // The two triangles' planes agree on the diagonal, so a ray comes down on both on the same side of it. Only
        // the triangle on that side can be hit.
        const double south_east =
            (u - v) * closing + (run_.x - run_.y) * above + ground.twist * (u * run_.y - v * run_.x);
        const double half_twist = ground.twist / 2;
        const double eastward_twist = half_twist - half_twist * std::copysign(1.0, south_east);
        const double northward_twist = half_twist + half_twist * std::copysign(1.0, south_east);
        const double gap = above - (u * eastward_twist + v * northward_twist);
        const double rate = closing + (run_.x * eastward_twist + run_.y * northward_twist);
        if (gap > rate * visit.span || gap <= 0) {
            return Contact::none;
        }
        const Gradient slope{ground.east + eastward_twist, ground.north + northward_twist};
        const double drop = gap / rate;
        const double distance = distance_at(visit.enter + drop);
        if (distance > max_distance_) {
            return Contact::hit; // The search ends, with a miss.
        }
        const Point2 at{clamped(start_.x + (visit.enter + drop) * run_.x, corner.x, corner.x + 1),
                        clamped(start_.y + (visit.enter + drop) * run_.y, corner.y, corner.y + 1)};
        // Level ground gives its own height, with no rounding from the ray's.
        const double z = ground.south_west + (slope.x * (at.x - corner.x) + slope.y * (at.y - corner.y));
        hit = {{at.x, at.y, z}, distance, visit.tile, normal_of(slope), HitKind::ground, false};
        return Contact::hit;
    }

    [[nodiscard]] ELEVATION_INLINE Contact meet_wall(const Visit& visit, Hit& hit) const {
        const Tile tile = visit.tile;
        const double run = visit.enters_by_x ? run_.x : run_.y;
        const std::int32_t backward = run < 0 ? 1 : 0;
        const double way = visit.enters_by_x ? tile.x + backward - start_.x : tile.y + backward - start_.y;
        if (std::fabs(run) < 1e-6) {
            return Contact::unusual;
        }
        const double drop = way / run;
        if (distance_at(drop) > max_distance_) {
            return Contact::hit;
        }
        const Point3 point{clamped<double>(start_.x + drop * run_.x, tile.x, tile.x + 1),
                           clamped<double>(start_.y + drop * run_.y, tile.y, tile.y + 1), top_ - drop};
        hit = {point, distance_at(drop), tile, {}, HitKind::wall, false};
        put_on_wall(hit, (visit.enters_by_x ? 2 : 3) - 2 * backward);
        return Contact::hit;
    }

    [[nodiscard]] ELEVATION_INLINE double distance_at(double drop) const {
        return (ray_.origin.z - top_ + drop) * (per_drop_ * std::sqrt(dot(ray_.direction, ray_.direction)));
    }

    const Surface& surface_;
    const PickTables& tables_;
    const Ray& ray_;
    double max_distance_;
    double per_drop_; ///< The ray's own time for a drop of one tile.
    Point2 run_;      ///< How far it goes in that time.
    double top_;      ///< The height at which it starts to matter.
    Point2 start_;    ///< Where it is then.
};

} // namespace elevation::detail::inline ELEVATION_ISA
