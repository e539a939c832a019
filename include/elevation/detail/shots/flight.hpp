#pragma once

// A shot bends down, if at all, and a triangle is flat. So over one triangle the shot comes lowest at an end, and it
// is enough to test it where it crosses an edge. Those moments are fractions, and every test is exact.
//
// Ranges: a moment's denominator is at most 2²⁶, a height 2²³, and heights are compared at 256 times the denominator.

#include <elevation/detail/shots/solid_tile.hpp>

namespace elevation::detail::inline ELEVATION_ISA::shots {

inline constexpr std::int32_t most_steps = 1 << 26;

/// The share `part / whole` of a flight.
struct Moment {
    std::int64_t part;
    std::int64_t whole; ///< Above 0, but for `never`.

    [[nodiscard]] ELEVATION_INLINE bool is_before(Moment other) const {
        return part * other.whole < other.part * whole;
    }
    [[nodiscard]] ELEVATION_INLINE std::int64_t scale() const { return tile_width * whole; }
};

inline constexpr Moment never{1, 0};

/// How far an arc lifts a shot, at the moment's scale and rounded down.
[[nodiscard]] ELEVATION_INLINE std::int64_t lift_of(std::int64_t arc, Moment at) {
    const std::int64_t bow = 4 * at.part * (at.whole - at.part);
    return tile_width * arc * (bow / at.whole) + tile_width * arc * (bow % at.whole) / at.whole;
}

/// A place where the shot must be tested.
struct Crossing {
    Moment at;
    std::int64_t depth; ///< How far the straight line lies below the ground there, at the moment's scale.
    Tile tile;
    ImpactKind kind;
    Tile normal{};

    [[nodiscard]] ELEVATION_INLINE bool is_cleared_by(std::int64_t arc) const {
        return depth <= 0 || (arc != 0 && lift_of(arc, at) >= depth);
    }
};

/// The straight line between a shot's ends, which are in range, over the ground.
class Flight {
public:
    Flight(const ShotGround& ground, FinePoint from, FinePoint to)
        : ground_(ground), x_(from.x_256ths, to.x_256ths, ground.tiers.size.width),
          y_(from.y_256ths, to.y_256ths, ground.tiers.size.height), z_(from.z_256ths),
          rise_(to.z_256ths - from.z_256ths) {}

    /// Whether `passes(crossing)` holds for every crossing, in their order. Those of a tile that lies wholly below the
    /// shot are left out: that is, below the one with an arc of `arc`, which `passes` may raise.
    template <class Passes>
    [[nodiscard]] bool every_crossing(const std::int32_t& arc, const Passes& passes) const {
        Tile tile{x_.first, y_.first};
        Tile entered_by{x_.starts_on_edge() ? x_.way : 0, y_.starts_on_edge() ? y_.way : 0};
        const Tile behind{tile.x - entered_by.x, tile.y - entered_by.y};
        // A flight that goes on from another must meet the wall at which that one ended.
        if (entered_by == Tile{} || depth_over(behind, {0, 1}) > 0) {
            entered_by = {};
        }
        bool was_solid = entered_by != Tile{} && SolidTile{ground_, behind}.is_solid();
        for (Moment entry{0, 1}; !x_.has_left(tile.x) && !y_.has_left(tile.y);) {
            const Moment across = x_.moment_leaving(tile.x);
            const Moment along = y_.moment_leaving(tile.y);
            const Moment edge = along.is_before(across) ? along : across;
            const bool is_last = !edge.is_before({1, 1});
            const Moment exit = is_last ? Moment{1, 1} : edge;
            const SolidTile solid{ground_, tile};
            const bool by_corner = entered_by.x != 0 && entered_by.y != 0;
            if (by_corner && !passes(seam_before(tile, entered_by, entry))) {
                return false;
            }
            if (!by_corner && was_solid != solid.is_solid() && !passes(rim_before(tile, entered_by, entry))) {
                return false;
            }
            if (!crosses(solid, tile, entered_by, entry, exit, arc, passes)) {
                return false;
            }
            if (is_last) {
                break;
            }
            entered_by = {along.is_before(across) ? 0 : x_.way, across.is_before(along) ? 0 : y_.way};
            tile = {tile.x + entered_by.x, tile.y + entered_by.y};
            entry = exit;
            was_solid = solid.is_solid();
        }
        return true;
    }

    /// How far the line lies below a tile that it is over, or on the rim of.
    [[nodiscard]] ELEVATION_INLINE std::int64_t depth_over(const SolidTile& solid, Tile tile, Moment at) const {
        return solid.height(x_.within(tile.x, at), y_.within(tile.y, at), at.scale()) - line_height(at);
    }

private:
    /// The flight along x or y.
    struct Axis {
        Axis(std::int32_t from, std::int32_t to, std::int32_t count)
            : start(from), run(to - from), way(to > from ? 1 : (to < from ? -1 : 0)), tiles(count),
              first(way == 0 ? tile_holding(from, count) : (from - (way < 0 ? 1 : 0)) >> 8) {}

        [[nodiscard]] bool starts_on_edge() const { return start % tile_width == 0; }
        [[nodiscard]] bool has_left(std::int32_t tile) const {
            return (tile < 0 && way <= 0) || (tile >= tiles && way >= 0);
        }
        [[nodiscard]] ELEVATION_INLINE Moment moment_leaving(std::int32_t tile) const {
            return way == 0 ? never : Moment{((tile + (way > 0 ? 1 : 0)) * tile_width - start) * way, run * way};
        }
        /// From the tile's west or south side, at the moment's scale.
        [[nodiscard]] ELEVATION_INLINE std::int64_t within(std::int32_t tile, Moment at) const {
            return (start - tile * tile_width) * at.whole + run * at.part;
        }

        std::int64_t start;
        std::int64_t run;
        std::int32_t way;
        std::int32_t tiles; ///< Of the map.
        std::int32_t first;
    };

    [[nodiscard]] ELEVATION_INLINE std::int64_t line_height(Moment at) const {
        return tile_width * (z_ * at.whole + rise_ * at.part);
    }

    /// 0 where there is no ground.
    [[nodiscard]] std::int64_t depth_over(Tile tile, Moment at) const {
        const SolidTile solid{ground_, tile};
        return solid.is_solid() ? depth_over(solid, tile, at) : 0;
    }

    /// How far the line lies below the wall that a hole keeps toward lower ground. 0 if these two have none.
    [[nodiscard]] std::int64_t depth_under_rim(Tile one, Tile other, Moment at) const {
        const bool descends = ground_.tiers.level_at(one) > ground_.tiers.level_at(other);
        const Tile high = descends ? one : other;
        const Tile low = descends ? other : one;
        const bool stands = ground_.tiers.size.contains(high) && overlooks(ground_.tiers, high, low) &&
                            !SolidTile{ground_, high}.is_solid() && SolidTile{ground_, low}.is_solid();
        return stands ? depth_over(SolidTile::rim_of(ground_, high), high, at) : 0;
    }

    /// Where the shot goes into a hole, or out of one.
    [[nodiscard]] Crossing rim_before(Tile tile, Tile entered_by, Moment at) const {
        const Tile left{tile.x - entered_by.x, tile.y - entered_by.y};
        return {at, depth_under_rim(left, tile, at), tile, ImpactKind::wall, {-entered_by.x, -entered_by.y}};
    }

    /// Where the shot goes through a corner, by the easier of the two tiles beside it.
    [[nodiscard]] Crossing seam_before(Tile tile, Tile entered_by, Moment at) const {
        const Tile left{tile.x - entered_by.x, tile.y - entered_by.y};
        const auto depth_by = [&](Tile beside) {
            return larger(depth_over(beside, at),
                          larger(depth_under_rim(left, beside, at), depth_under_rim(beside, tile, at)));
        };
        return {at,
                smaller(depth_by({tile.x, left.y}), depth_by({left.x, tile.y})),
                {tile.x, left.y},
                ImpactKind::wall,
                {-entered_by.x, -entered_by.y}};
    }

    /// When the line meets one of a tile's creases.
    [[nodiscard]] Moment moment_at_crease(Tile tile, int crease) const {
        constexpr std::int64_t lines[4][3]{
            {1, -1, 0}, {1, 1, tile_width}, {1, 0, tile_width / 2}, {0, 1, tile_width / 2}};
        const std::int64_t(&line)[3] = lines[crease];
        const std::int64_t gap = line[2] - line[0] * x_.within(tile.x, {0, 1}) - line[1] * y_.within(tile.y, {0, 1});
        const std::int64_t rate = line[0] * x_.run + line[1] * y_.run;
        return rate == 0 ? never : Moment{rate < 0 ? -gap : gap, magnitude(rate)};
    }

    template <class Passes>
    [[nodiscard]] ELEVATION_INLINE bool crosses(const SolidTile& solid, Tile tile, Tile entered_by, Moment entry,
                                                Moment exit, std::int32_t arc, const Passes& passes) const {
        const auto clears_top = [&](Moment at) {
            return Crossing{at, solid.top() * at.scale() - line_height(at), tile, ImpactKind::none}.is_cleared_by(arc);
        };
        if (!solid.is_solid() || (clears_top(entry) && clears_top(exit))) {
            return true;
        }
        if (!passes(Crossing{entry,
                             depth_over(solid, tile, entry),
                             tile,
                             entered_by == Tile{} ? ImpactKind::underground : ImpactKind::wall,
                             {-entered_by.x, -entered_by.y}})) {
            return false;
        }
        for (Moment at = entry; at.is_before(exit);) {
            Moment next = exit;
            for (int crease = 0; crease < solid.creases(); ++crease) {
                const Moment meeting = moment_at_crease(tile, crease);
                next = at.is_before(meeting) && meeting.is_before(next) ? meeting : next;
            }
            at = next;
            if (!passes(Crossing{at, depth_over(solid, tile, at), tile, ImpactKind::ground})) {
                return false;
            }
        }
        return true;
    }

    const ShotGround& ground_;
    Axis x_;
    Axis y_;
    std::int64_t z_;
    std::int64_t rise_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::shots
