#pragma once

// Branch and bound, over the tiles in rings round the start. A tile's positions are a rectangle. If the body fits at
// the rectangle's nearest point, that is its best. If not, a wall is in the way there: the strip that the wall rules
// out is cut off, or else the rectangle is halved.

#include <elevation/detail/bodies/walls.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::bodies {

/// Moves in one side of `centres`, past all that overlaps the wall from end to end of it. Returns whether it moved.
/// The centres that overlap a wall are convex, so the two ends of a side speak for all of it.
inline bool trim_side(Body body, const Wall& wall, Bounds& centres, std::int64_t Fine::*axis, bool from_low) {
    const auto is_ruled_out = [&](std::int64_t at) {
        Bounds side = centres;
        side.low.*axis = side.high.*axis = at;
        return overlaps(body, side.low, wall) && overlaps(body, side.high, wall);
    };
    std::int64_t& edge = from_low ? centres.low.*axis : centres.high.*axis;
    if (!is_ruled_out(edge)) {
        return false;
    }
    const std::int64_t inward = from_low ? 1 : -1;
    for (std::int64_t stride = body_unit / 2; stride != 0; stride /= 2) {
        edge += is_ruled_out(edge + inward * stride) ? inward * stride : 0;
    }
    edge += inward;
    return true;
}

class FitSearch {
public:
    FitSearch(Body body, Fine start, std::int32_t reach)
        : body_(body), start_(start), least_(squared(Fine{reach, 0})) {}

    [[nodiscard]] const std::optional<Fine>& best() const { return best_; }

    /// Of a move between a position and the map, which may pass 2⁶³.
    [[nodiscard]] static std::uint64_t squared(Fine move) {
        return static_cast<std::uint64_t>(move.x * move.x) + static_cast<std::uint64_t>(move.y * move.y);
    }

    [[nodiscard]] bool is_too_far(std::uint64_t distance_squared) const { return distance_squared > least_; }

    [[nodiscard]] bool could_improve(const Bounds& centres) const {
        const Fine point = centres.nearest_to(start_);
        const std::uint64_t distance = squared(point - start_);
        if (distance != least_ || !best_) {
            return distance <= least_;
        }
        return point.y != best_->y ? point.y < best_->y : point.x < best_->x;
    }

    void search(const Walls& walls, const Bounds& tile) {
        std::array<Bounds, 17> pending{tile}; // A tile can be halved sixteen times.
        for (std::size_t count = 1; count != 0;) {
            Bounds& centres = pending[count - 1];
            if (centres.low.x > centres.high.x || centres.low.y > centres.high.y || !could_improve(centres)) {
                --count;
                continue;
            }
            const Fine point = centres.nearest_to(start_);
            bool has_room = true;
            const bool trimmed = walls.any_within(tiles_covered(body_, {point, point}), [&](const Wall& wall) {
                if (!wall.is_solid() || !overlaps(body_, point, wall)) {
                    return false;
                }
                has_room = false;
                return trim(wall, centres);
            });
            if (has_room) {
                best_ = point;
                least_ = squared(point - start_);
            } else if (!trimmed) {
                halve(centres, pending[count++]);
            }
        }
    }

private:
    bool trim(const Wall& wall, Bounds& centres) const {
        return trim_side(body_, wall, centres, &Fine::x, true) || trim_side(body_, wall, centres, &Fine::x, false) ||
               trim_side(body_, wall, centres, &Fine::y, true) || trim_side(body_, wall, centres, &Fine::y, false);
    }

    /// Moves the half that is nearer to the start into `nearer`.
    void halve(Bounds& centres, Bounds& nearer) const {
        const Fine size = centres.high - centres.low;
        std::int64_t Fine::*const axis = size.x >= size.y ? &Fine::x : &Fine::y;
        const std::int64_t middle = centres.low.*axis + size.*axis / 2;
        nearer = centres;
        nearer.high.*axis = middle;
        centres.low.*axis = middle + 1;
        if (start_.*axis > middle) {
            std::swap(centres, nearer);
        }
    }

    Body body_;
    Fine start_;
    std::uint64_t least_;
    std::optional<Fine> best_;
};

[[nodiscard]] inline Bounds positions_in(Rect tiles) {
    return {{std::int64_t{tiles.x0} * body_unit, std::int64_t{tiles.y0} * body_unit},
            {std::int64_t{tiles.x1} * body_unit - 1, std::int64_t{tiles.y1} * body_unit - 1}};
}

/// Calls `visit(tile)` for the tiles on the rim of `square` that lie in `area`.
template <class Visit>
void for_each_on_rim(Rect square, Rect area, Visit visit) {
    const Rect part = square.clipped(area);
    for (std::int32_t y = part.y0; y < part.y1; ++y) {
        if (y == square.y0 || y == square.y1 - 1) {
            for (std::int32_t x = part.x0; x < part.x1; ++x) {
                visit(Tile{x, y});
            }
            continue;
        }
        for (const Tile end : {Tile{square.x0, y}, Tile{square.x1 - 1, y}}) {
            if (area.contains(end)) {
                visit(end);
            }
        }
    }
}

} // namespace detail::inline ELEVATION_ISA::bodies

ELEVATION_API std::optional<Position> nearest_fit(const Mover& mover, Body body, Position from,
                                                  const FitOptions& options) {
    using namespace detail::bodies;
    if (!is_in_range(body) || from.deck < 0 || from.deck >= mover.floor_count() || options.reach_256ths < 0) {
        return std::nullopt;
    }
    const Floor& on = mover.floor_of(from.deck);
    const Rect area = on.area();
    const Fine start = fine_of(from);
    const Fine entry = positions_in(area).nearest_to(start);
    const Rect middle = Rect::at(tile_under(entry));
    const std::uint8_t level = on.tiers.level_at(on.local(tile_under(entry)));
    FitSearch nearest{body, start, options.reach_256ths};
    const auto search_tile = [&](Tile tile) {
        const Bounds centres = positions_in(Rect::at(tile));
        if (!on.tiers.is_open(on.local(tile)) || !nearest.could_improve(centres) ||
            (options.same_level && on.tiers.level_at(on.local(tile)) != level)) {
            return;
        }
        any_walls(mover, from.deck, tiles_covered(body, centres), [&](const Walls& walls) {
            if (walls.holds({tile, from.deck})) {
                nearest.search(walls, centres);
            }
            return false;
        });
    };
    for (std::int32_t ring = 0; middle.grown(ring - 1).clipped(area) != area.clipped(area); ++ring) {
        const Fine to_ring{std::int64_t{detail::larger(ring - 1, 0)} * body_unit, 0};
        if (nearest.is_too_far(FitSearch::squared(entry - start) + FitSearch::squared(to_ring))) {
            break;
        }
        for_each_on_rim(middle.grown(ring), area, search_tile);
    }
    const std::optional<Fine>& best = nearest.best();
    return best ? std::optional{on_deck(*best, from.deck)} : std::nullopt;
}

} // namespace elevation
