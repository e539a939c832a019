#pragma once

// One ray, in doubles. It crosses a block in one step if it stays above the block's top; if not, it drops to that top
// and goes on through smaller blocks, and at last through tiles. Over a tile, the gap between ray and ground is linear
// between the creases, so a change of sign gives the hit exactly. A gap that is already negative on entry is a wall.
//
// Both axes are mirrored so that the ray runs towards +x and +y, where cell `c` is the map's `c ^ flip`. Cells only
// ever step forwards, so rounding can neither skip a tile nor stall the march.

#include <elevation/surface/detail/direction_length.hpp>
#include <elevation/surface/detail/tile_shape.hpp>
#include <elevation/surface/detail/tilt_code.hpp>
#include <elevation/surface/hit.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Told of each height that a march reads. The benchmark counts them.
struct NoTally {
    void block() {}
    void tile() {}
};

/// Makes a hit at one side of its tile a hit on the wall there.
ELEVATION_INLINE void put_on_wall(Hit& hit, int side) {
    const Point2 middle = tile_points[first_middle + side];
    hit.point.x = side % 2 == 0 ? hit.tile.x + middle.x : hit.point.x;
    hit.point.y = side % 2 == 0 ? hit.point.y : hit.tile.y + middle.y;
    hit.normal = wall_normal(side);
    hit.kind = HitKind::wall;
}

/// A ray's course along x or y, mirrored.
struct RayAxis {
    double origin;
    double speed;
    double pace; ///< 1 / speed.
    std::int32_t flip;
    std::int32_t first; ///< The cells of the area.
    std::int32_t end;

    ELEVATION_INLINE RayAxis(double start, double direction, std::int32_t low, std::int32_t high)
        : speed(std::fabs(direction)), pace(1 / larger(speed, 1e-30)), flip(-static_cast<std::int32_t>(direction < 0)),
          first(smaller(low ^ flip, (high - 1) ^ flip)), end(first + high - low) {
        origin = start * (2 * flip + 1);
        if (speed < 1e-30 && origin == end) {
            origin -= 1e-9; // The area's far edge belongs to its last tiles.
        }
    }

    [[nodiscard]] ELEVATION_INLINE double time_at(std::int32_t line) const { return (line - origin) * pace; }

    /// The cell at time `t`, which is known to be from `low` to `high` − 1.
    [[nodiscard]] ELEVATION_INLINE std::int32_t cell_at(double t, std::int32_t low, std::int32_t high) const {
        return smaller(low + static_cast<std::int32_t>(larger(origin - low + t * speed, 0.0)), high - 1);
    }

    /// How far across a cell the ray is at time `t`, from the map's west or south.
    [[nodiscard]] ELEVATION_INLINE double across(double t, std::int32_t cell) const {
        return (origin - cell + t * speed) * (2 * flip + 1) - flip;
    }

    [[nodiscard]] ELEVATION_INLINE double velocity() const { return speed * (2 * flip + 1); }
};

template <class Tally = NoTally>
class RayMarch {
public:
    /// The ray is checked, the tables are the surface's, and `area` is on the map and not empty.
    ELEVATION_INLINE RayMarch(const Surface& surface, const PickTables& tables, const Ray& ray, Rect area, Hit& hit,
                              Tally tally = {})
        : RayMarch(surface, tables, ray.origin, of_modest_length(ray.direction), area, hit, tally) {}

    /// Leaves the hit as it was on a miss.
    ELEVATION_INLINE void run(double max_distance) {
        const double enter_x = x_.time_at(x_.first);
        const double enter_y = y_.time_at(y_.first);
        const double enter_z = rise_ < 0 ? (tables_.top - z_) * per_rise_ : 0;
        const double enter_area = larger(enter_x, enter_y);
        Cursor at{0, 0, larger(larger(enter_area, enter_z), 0.0), enter_x >= enter_y ? Entry::by_x : Entry::by_y,
                  false};
        at.entry = at.t == enter_area && at.t > 0 ? at.entry : Entry::within;

        const double leave_z = ((rise_ < 0 ? tables_.bottom : tables_.top) - z_) * per_rise_;
        const double leave_area = smaller(x_.time_at(x_.end), y_.time_at(y_.end));
        end_ = smaller(smaller(leave_area, max_distance / length_), larger(leave_z, at.t));
        if (at.t > end_ || leave_area <= 0) {
            return;
        }
        at.x = x_.cell_at(at.t, x_.first, x_.end);
        at.y = y_.cell_at(at.t, y_.first, y_.end);

        // Blocks so wide that the ray can cross only a few of them.
        const double reach = (end_ - at.t) * (x_.speed + y_.speed);
        std::int32_t depth = 0;
        for (double enough = 48; reach > enough && depth + 1 < tables_.depths; enough *= PickTables::block_side) {
            ++depth;
        }
        if (depth == 0) {
            cross_blocks<true>(at, 0, x_.end, y_.end);
        } else {
            cross_wide_blocks(at, depth, x_.end, y_.end);
        }
    }

private:
    enum class Entry : std::uint8_t { by_x, by_y, within };

    struct Cursor {
        std::int32_t x;
        std::int32_t y;
        double t;
        Entry entry; ///< How the ray came into this cell.
        bool aloft;  ///< Whether it is known to have come from above the ground.
    };

    /// A gap this small counts as touching, which closes the cracks that rounding could leave between tiles.
    static constexpr double touching = 1e-8;

    ELEVATION_INLINE RayMarch(const Surface& surface, const PickTables& tables, Point3 origin, Vector3 direction,
                              Rect area, Hit& hit, Tally tally)
        : surface_(surface), tables_(tables), hit_(hit), tally_(tally), x_(origin.x, direction.x, area.x0, area.x1),
          y_(origin.y, direction.y, area.y0, area.y1), z_(origin.z), rise_(direction.z),
          per_rise_(1 / std::copysign(larger(std::fabs(rise_), 1e-30), rise_ < 0 ? -1.0 : 1.0)),
          length_(std::sqrt(dot(direction, direction))) {}

    [[nodiscard]] static ELEVATION_INLINE Vector3 of_modest_length(Vector3 direction) {
        const double longest = longest_part(direction);
        return longest > 1e-6 && longest < 1e9 ? direction : unit_length(direction);
    }

    [[nodiscard]] ELEVATION_INLINE double z_at(double t) const { return z_ + t * rise_; }
    [[nodiscard]] ELEVATION_INLINE Tile tile_at(const Cursor& at) const { return {at.x ^ x_.flip, at.y ^ y_.flip}; }

    /// Moves the cursor to whichever of two lines comes first. Along the other axis it stays in its block.
    static ELEVATION_INLINE void step(Cursor& at, std::int32_t line_x, double time_x, std::int32_t line_y,
                                      double time_y) {
        const std::int32_t by_y = time_y < time_x ? 1 : 0;
        at.x += (line_x - at.x) & (by_y - 1);
        at.y += (line_y - at.y) & -by_y;
        at.t = larger(at.t, smaller(time_x, time_y));
        at.entry = static_cast<Entry>(by_y);
    }

    /// These march until the cursor reaches `end_x` or `end_y`, and return true if the ray has ended before that.
    ELEVATION_NOINLINE bool cross_wide_blocks(Cursor& at, std::int32_t depth, std::int32_t end_x, std::int32_t end_y) {
        return depth == 0 ? cross_blocks<true>(at, 0, end_x, end_y) : cross_blocks<false>(at, depth, end_x, end_y);
    }

    template <bool smallest>
    ELEVATION_INLINE bool cross_blocks(Cursor& at, std::int32_t depth, std::int32_t end_x, std::int32_t end_y) {
        const std::int32_t shift = PickTables::block_shift * (depth + 1);
        const std::int32_t within = (1 << shift) - 1;
        const Grid<const float> tops = tables_.tops[depth];
        do {
            tally_.block();
            const std::int32_t line_x = (at.x | within) + 1;
            const std::int32_t line_y = (at.y | within) + 1;
            const double time_x = x_.time_at(line_x);
            const double time_y = y_.time_at(line_y);
            const double top = tops[{tile_at(at).x >> shift, tile_at(at).y >> shift}];
            if (smaller(z_at(at.t), z_at(smaller(time_x, time_y))) > top) {
                step(at, line_x, time_x, line_y, time_y);
                at.aloft = true;
                continue;
            }
            const double t = rise_ < 0 ? larger(at.t, (top - z_) * per_rise_) : at.t;
            if (t > end_) {
                return true;
            }
            const std::int32_t inner_x = smaller(line_x, end_x);
            const std::int32_t inner_y = smaller(line_y, end_y);
            at = {x_.cell_at(t, at.x, inner_x), y_.cell_at(t, at.y, inner_y), t, at.entry, at.aloft};
            if (smallest ? cross_tiles(at, inner_x, inner_y) : cross_wide_blocks(at, depth - 1, inner_x, inner_y)) {
                return true;
            }
        } while (at.x < end_x && at.y < end_y && at.t <= end_);
        return at.t > end_;
    }

    ELEVATION_INLINE bool cross_tiles(Cursor& at, std::int32_t end_x, std::int32_t end_y) {
        do {
            tally_.tile();
            const double time_x = x_.time_at(at.x + 1);
            const double time_y = y_.time_at(at.y + 1);
            if (meets_tile(at, larger(at.t, smaller(smaller(time_x, time_y), end_)), time_x, time_y)) {
                return true;
            }
            step(at, at.x + 1, time_x, at.y + 1, time_y);
        } while (at.x < end_x && at.y < end_y && at.t <= end_);
        return at.t > end_;
    }

    /// The usual case: two plain triangles, and a ray that comes from above them or strikes their wall.
    ELEVATION_INLINE bool meets_tile(Cursor& at, double leave, double time_x, double time_y) {
        const Tile tile = tile_at(at);
        const unsigned code = tables_.tilts[tile];
        const std::int32_t level = surface_.tiers.level.empty() ? 0 : twelfths_per_level * surface_.tiers.level[tile];
        float corner[4];
        bool plain = code != PickTables::irregular && surface_.centres.empty();
        for (int i = 0; i < 4; ++i) {
            const float smooth = surface_.smooth.empty() ? 0 : surface_.smooth[corner_of(tile, i)];
            plain = plain && !is_missing(smooth);
            corner[i] =
                ground_height(surface_, static_cast<float>(level + twelfths_of_code[code >> (4 * i) & 15U]), smooth);
        }
        const double u = x_.across(at.t, at.x);
        const double v = y_.across(at.t, at.y);
        const auto gap_after = [&](double dt) {
            return z_at(at.t + dt) - split_height(corner, u + dt * x_.velocity(), v + dt * y_.velocity());
        };
        const double first_gap = gap_after(0);
        if (!plain || first_gap <= on_ground) {
            if (plain && at.aloft && first_gap < -on_ground) {
                return strike_wall(at, at.t, entry_side(at), false);
            }
            Cursor copy = at; // So that the cursor can stay in registers.
            const bool met = meets_any_tile(copy, leave, time_y < time_x ? Entry::by_y : Entry::by_x);
            at.aloft = copy.aloft;
            return met;
        }
        const double span = leave - at.t;
        const double crease = clamped(TilePath{{u, v}, {x_.velocity(), y_.velocity()}}.crossing(1, -1, 0), 0.0, span);
        const double gaps[3]{first_gap, gap_after(crease), gap_after(span)};
        at.aloft = true;
        if (smaller(gaps[1], gaps[2]) > 0) {
            return false;
        }
        const double times[3]{0, crease, span};
        const std::ptrdiff_t piece = gaps[1] > 0 ? 1 : 0;
        const double length = times[piece + 1] - times[piece];
        const double half_way = times[piece] + length / 2;
        const Gradient slope = split_gradient(corner, u + half_way * x_.velocity(), v + half_way * y_.velocity());
        const double t = at.t + times[piece] + length * gaps[piece] / (gaps[piece] - gaps[piece + 1]);
        record(at, t, normal_of(slope), HitKind::ground, false);
        hit_.point.z =
            clamped<double>(hit_.point.z, smaller(smaller(corner[0], corner[1]), smaller(corner[2], corner[3])),
                            larger(larger(corner[0], corner[1]), larger(corner[2], corner[3])));
        return true;
    }

    /// Any tile at all: a hole or a fan, from above or below, or the one in which the ray starts.
    ELEVATION_NOINLINE bool meets_any_tile(Cursor& at, double leave, Entry exit) {
        const TileShape shape = shape_of(surface_, tile_at(at));
        const bool has_ground = shape.solid;
        double gap = has_ground ? z_at(at.t) - shape.height(x_.across(at.t, at.x), y_.across(at.t, at.y)) : 0;
        if (has_ground && at.entry == Entry::within && gap < on_ground) {
            // A height that has been through a float is still on the ground.
            if (gap < -1e-4 - 2e-7 * std::fabs(z_)) {
                const Gradient slope = shape.gradient(x_.across(at.t, at.x), y_.across(at.t, at.y));
                return record(at, at.t, normal_of(slope), HitKind::underground, false);
            }
            z_ += on_ground - gap;
            gap = on_ground;
        }
        if (at.entry != Entry::within && gap <= 0 && is_on_wall(at, at.t, entry_side(at))) {
            return strike_wall(at, at.t, entry_side(at), false);
        }
        if (has_ground && meets_ground(at, shape, gap, leave)) {
            return true;
        }
        at.aloft = has_ground && gap > 0;
        const int exit_side = entry_side({0, 0, 0, exit, false}) ^ 2;
        const bool gets_there = (exit == Entry::by_x ? x_.time_at(at.x + 1) : y_.time_at(at.y + 1)) <= end_;
        return !at.aloft && gets_there && is_on_wall(at, leave, exit_side) && strike_wall(at, leave, exit_side, true);
    }

    bool meets_ground(const Cursor& at, const TileShape& shape, double gap, double leave) {
        const TilePath path{{x_.across(at.t, at.x), y_.across(at.t, at.y)}, {x_.velocity(), y_.velocity()}};
        const double span = leave - at.t;
        const bool below = gap < -touching;
        double from = 0;
        do {
            const double to = shape.next_crease(path, from, span);
            const double next_gap = z_at(at.t + to) - shape.height(path.at(to).x, path.at(to).y);
            const bool touches = std::fabs(gap) <= touching;
            if (touches || (below ? next_gap >= -touching : next_gap <= touching)) {
                const double dt = from + (to - from) * (touches ? 0 : clamped(gap / (gap - next_gap), 0.0, 1.0));
                const Point2 half_way = path.at((from + to) / 2);
                record(at, at.t + dt, normal_of(shape.gradient(half_way.x, half_way.y)), HitKind::ground, below);
                hit_.point.z = shape.height(hit_.point.x - hit_.tile.x, hit_.point.y - hit_.tile.y);
                return true;
            }
            from = to;
            gap = next_gap;
        } while (from < span);
        return false;
    }

    [[nodiscard]] ELEVATION_INLINE int entry_side(const Cursor& at) const {
        return at.entry == Entry::by_x ? 2 + 2 * x_.flip : 3 + 2 * y_.flip;
    }

    /// Whether the ray, which is at one side of the cursor's tile at time `t`, is on a wall of that tile's.
    [[nodiscard]] bool is_on_wall(const Cursor& at, double t, int side) const {
        const WallShape wall = wall_of(surface_, tile_at(at), side);
        const double north_or_east = clamped(side % 2 == 0 ? y_.across(t, at.y) : x_.across(t, at.x), 0.0, 1.0);
        const double along = side == 0 || side == 3 ? north_or_east : 1 - north_or_east;
        const auto height = [&](const float(&line)[3]) {
            const double middle = wall.notched ? line[1] : (double{line[0]} + line[2]) / 2;
            return middle + (line[along < 0.5 ? 0 : 2] - middle) * std::fabs(2 * along - 1);
        };
        return wall.stands && z_at(t) >= height(wall.foot) - touching && z_at(t) <= height(wall.top);
    }

    ELEVATION_INLINE bool strike_wall(const Cursor& at, double t, int side, bool from_behind) {
        record(at, t, {}, HitKind::wall, from_behind);
        put_on_wall(hit_, side);
        return true;
    }

    ELEVATION_INLINE bool record(const Cursor& at, double t, Float3 normal, HitKind kind, bool from_behind) {
        const Tile tile = tile_at(at);
        const Point3 point{tile.x + clamped(x_.across(t, at.x), 0.0, 1.0),
                           tile.y + clamped(y_.across(t, at.y), 0.0, 1.0), z_at(t)};
        hit_ = {point, t * length_, tile, normal, kind, from_behind};
        return true;
    }

    /// How far above the ground a ray starts if it starts on it.
    static constexpr double on_ground = 1e-6;

    const Surface& surface_;
    const PickTables& tables_;
    Hit& hit_;
    Tally tally_;
    RayAxis x_;
    RayAxis y_;
    double z_;
    double rise_;
    double per_rise_;
    double length_;
    double end_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA
