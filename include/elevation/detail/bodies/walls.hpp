#pragma once

// The walls that a body can meet, and when it overlaps one.

#include <elevation/move/body.hpp>
#include <elevation/tiers/crossing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::bodies {

/// A position or a move, in 1/256 tile. It holds the difference of any two positions.
struct Fine {
    std::int64_t x = 0;
    std::int64_t y = 0;

    friend bool operator==(Fine, Fine) = default;
    friend Fine operator+(Fine a, Fine b) { return {a.x + b.x, a.y + b.y}; }
    friend Fine operator-(Fine a, Fine b) { return {a.x - b.x, a.y - b.y}; }
};

[[nodiscard]] inline std::int64_t dot_of(Fine a, Fine b) { return a.x * b.x + a.y * b.y; }
[[nodiscard]] inline Fine fine_of(Position position) { return {position.x_256ths, position.y_256ths}; }

[[nodiscard]] inline Position on_deck(Fine point, std::int32_t deck) {
    return {static_cast<std::int32_t>(point.x), static_cast<std::int32_t>(point.y), deck};
}

[[nodiscard]] inline Tile tile_under(Fine point) {
    return {static_cast<std::int32_t>(point.x >> 8), static_cast<std::int32_t>(point.y >> 8)};
}

/// The positions from `low` to `high`, both included.
struct Bounds {
    Fine low{};
    Fine high{};

    [[nodiscard]] static Bounds around(Fine a, Fine b) {
        return {{smaller(a.x, b.x), smaller(a.y, b.y)}, {larger(a.x, b.x), larger(a.y, b.y)}};
    }

    [[nodiscard]] Fine nearest_to(Fine point) const {
        return {clamped(point.x, low.x, high.x), clamped(point.y, low.y, high.y)};
    }
};

/// One side of one tile.
struct Wall {
    Bounds line{};
    Fine opens{}; ///< The unit step that may cross it, if it opens one way.

    [[nodiscard]] bool is_solid() const { return opens == Fine{}; }

    /// Whether it is in the way of a move that starts at `centre`. A centre on the line is east or north of it.
    [[nodiscard]] bool stops(Fine centre, Fine move) const {
        const bool is_past = dot_of(centre - line.low, opens) >= (opens.x + opens.y > 0 ? 0 : 1);
        return is_solid() || (is_past && dot_of(move, opens) < 0);
    }
};

[[nodiscard]] inline bool is_in_range(Body body) {
    return smaller(body.radius_x_256ths, body.radius_y_256ths) >= 1 &&
           larger(body.radius_x_256ths, body.radius_y_256ths) <= max_body_radius &&
           (!body.is_disc || body.radius_x_256ths == body.radius_y_256ths);
}

/// Whether the body overlaps the wall with its centre anywhere in `centres`.
[[nodiscard]] inline bool overlaps(Body body, const Bounds& centres, const Wall& wall) {
    const Fine gap{larger(larger(wall.line.low.x - centres.high.x, centres.low.x - wall.line.high.x), std::int64_t{0}),
                   larger(larger(wall.line.low.y - centres.high.y, centres.low.y - wall.line.high.y), std::int64_t{0})};
    const Fine radius{body.radius_x_256ths, body.radius_y_256ths};
    return gap.x < radius.x && gap.y < radius.y && (!body.is_disc || dot_of(gap, gap) < radius.x * radius.x);
}

[[nodiscard]] inline bool overlaps(Body body, Fine centre, const Wall& wall) {
    return overlaps(body, Bounds{centre, centre}, wall);
}

/// The tiles that the body's box covers from anywhere in `centres`.
[[nodiscard]] inline Rect tiles_covered(Body body, const Bounds& centres) {
    const Fine radius{body.radius_x_256ths, body.radius_y_256ths};
    const Tile first = tile_under(centres.low - radius);
    const Tile last = tile_under(centres.high + radius - Fine{1, 1});
    return {first.x, first.y, last.x + 1, last.y + 1};
}

/// Whether a link is a landing that the mover can take.
[[nodiscard]] inline bool is_open_landing(const Mover& mover, const Link& link) {
    return link.kind == link_kind::landing && mover.can_stand(link.from) && mover.can_stand(link.to);
}

/// The places of the mover's footprints that cover a tile of `tiles`.
[[nodiscard]] inline Rect footprints_over(const Mover& mover, Rect tiles) {
    const std::int32_t back = clamped(mover.side, 1, max_footprint) - 1;
    return Rect{tiles.x0 - back, tiles.y0 - back, tiles.x1, tiles.y1}.clipped(Rect::of(mover.size()));
}

/// The ground with up to two decks laid over it, which hide what is under their open tiles. That is one flat world, in
/// which the edge between two floors is a wall unless a landing crosses it. A body fits if it does so in any such world
/// that has its own floor under its centre: the bare ground under a bridge, or the ground and the bridge at its end.
class Walls {
public:
    Walls(const Mover& mover, std::int32_t own_deck, std::int32_t other_deck)
        : mover_(mover), own_deck_(own_deck), other_deck_(other_deck) {}

    [[nodiscard]] bool has_two_decks() const { return own_deck_ != 0 && other_deck_ != 0; }

    [[nodiscard]] std::int32_t deck_at(Tile tile) const {
        if (own_deck_ != 0 && is_open({tile, own_deck_})) {
            return own_deck_;
        }
        return other_deck_ != 0 && is_open({tile, other_deck_}) ? other_deck_ : 0;
    }

    /// Whether a centre may be at `place`. Where two floors are flush, it is on both.
    [[nodiscard]] bool holds(Place place) const {
        const Place seen{place.tile, deck_at(place.tile)};
        return is_open(place) && (seen == place || (is_open(seen) && is_flush(place.tile, place.deck, seen.deck)));
    }

    /// Calls `visit(wall)` for the walls between the tiles of `tiles`, until it returns true.
    template <class Visit>
    bool any_within(Rect tiles, Visit visit) const {
        for (std::int32_t y = tiles.y0; y < tiles.y1; ++y) {
            for (std::int32_t x = tiles.x0; x < tiles.x1; ++x) {
                if ((x + 1 < tiles.x1 && visit_side<Direction::east>({x, y}, visit)) ||
                    (y + 1 < tiles.y1 && visit_side<Direction::north>({x, y}, visit))) {
                    return true;
                }
            }
        }
        return false;
    }

    [[nodiscard]] bool leave_room(Body body, Fine centre) const {
        return !any_within(tiles_covered(body, {centre, centre}),
                           [&](const Wall& wall) { return wall.is_solid() && overlaps(body, centre, wall); });
    }

private:
    /// Whether an edge may be crossed to the east or north, and the other way.
    struct Ways {
        bool forth = false;
        bool back = false;
    };

    template <Direction Side, class Visit>
    bool visit_side(Tile tile, Visit& visit) const {
        constexpr Tile step = neighbour({}, Side);
        const Tile next{tile.x + step.x, tile.y + step.y};
        const Ways ways = own_deck_ == 0 && other_deck_ == 0
                              ? ways_on(mover_.ground, tile, next, Side)
                              : ways_between({tile, deck_at(tile)}, {next, deck_at(next)}, Side);
        if (ways.forth && ways.back) {
            return false;
        }
        const std::int64_t sign = (ways.forth ? 1 : 0) - (ways.back ? 1 : 0);
        const Fine low{std::int64_t{next.x} * body_unit, std::int64_t{next.y} * body_unit};
        const Fine along{std::int64_t{step.y} * body_unit, std::int64_t{step.x} * body_unit};
        return visit(Wall{{low, low + along}, {sign * step.x, sign * step.y}});
    }

    [[nodiscard]] bool is_open(Place place) const {
        const Floor& on = mover_.floor_of(place.deck);
        return on.tiers.is_open(on.local(place.tile));
    }

    /// `a` and `b` are in the floor's own coordinates.
    [[nodiscard]] ELEVATION_INLINE Ways ways_on(const Floor& on, Tile a, Tile b, Direction side) const {
        if (!on.tiers.is_open(a) || !on.tiers.is_open(b)) {
            return {};
        }
        if (mover_.side != 1 || on.exits.empty()) {
            const bool joined = connects(on.tiers, a, b);
            return {joined, joined};
        }
        return {(on.exits.value_or(a, 0) & exit_bit(side)) != 0,
                (on.exits.value_or(b, 0) & exit_bit(opposite(side))) != 0};
    }

    [[nodiscard]] Ways ways_between(Place a, Place b, Direction side) const {
        const auto ways_of = [&](std::int32_t deck) {
            const Floor& on = mover_.floor_of(deck);
            return ways_on(on, on.local(a.tile), on.local(b.tile), side);
        };
        if (a.deck == b.deck) {
            return ways_of(a.deck);
        }
        if (!is_open(a) || !is_open(b)) {
            return {};
        }
        // The body takes a landing over the edge, or changes floor where they are flush, just before or after it.
        const Ways on_a = ways_of(a.deck);
        const Ways on_b = ways_of(b.deck);
        const auto crosses = [&](Place from, Place to, bool on_old_floor, bool on_new_floor) {
            return has_landing<false>(from, to.deck, footprints_over(mover_, Rect::at(to.tile))) ||
                   (on_old_floor && is_flush(to.tile, from.deck, to.deck)) ||
                   (on_new_floor && is_flush(from.tile, from.deck, to.deck));
        };
        return {crosses(a, b, on_a.forth, on_b.forth), crosses(b, a, on_b.back, on_a.back)};
    }

    /// Whether two floors are one at a tile, as where a bridge runs on over its bank: they are on one level there, and
    /// landings lead out of the first and into the second.
    [[nodiscard]] bool is_flush(Tile tile, std::int32_t from_deck, std::int32_t to_deck) const {
        const Floor& from = mover_.floor_of(from_deck);
        const Floor& to = mover_.floor_of(to_deck);
        return from.tiers.level_at(from.local(tile)) == to.tiers.level_at(to.local(tile)) &&
               has_landing<false>({tile, from_deck}, to_deck, everywhere) &&
               has_landing<true>({tile, to_deck}, from_deck, everywhere);
    }

    /// Whether a footprint that covers `place` has a landing to, or from, one of `places` on another floor.
    template <bool Inward>
    [[nodiscard]] bool has_landing(Place place, std::int32_t deck, Rect places) const {
        const Rect own = mover_.links != nullptr ? footprints_over(mover_, Rect::at(place.tile)) : Rect{};
        for (std::int32_t y = own.y0; y < own.y1; ++y) {
            for (std::int32_t x = own.x0; x < own.x1; ++x) {
                const Place end{{x, y}, place.deck};
                for (const Link& link : Inward ? mover_.links->into(end) : mover_.links->from(end)) {
                    const Place other = Inward ? link.from : link.to;
                    if (other.deck == deck && places.contains(other.tile) && is_open_landing(mover_, link)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    const Mover& mover_;
    std::int32_t own_deck_;
    std::int32_t other_deck_;
};

/// Calls `visit(walls)` for each world that a body on `deck` may be in while it covers `tiles`, until it returns true:
/// its own floor first, and then with each deck that lands on that floor there.
template <class Visit>
bool any_walls(const Mover& mover, std::int32_t deck, Rect tiles, Visit visit) {
    if (visit(Walls{mover, deck, 0})) {
        return true;
    }
    if (mover.decks.empty() || mover.links == nullptr) {
        return false;
    }
    std::int32_t last = 0;
    const auto visit_other = [&](const Link& link, std::int32_t other) {
        return other != 0 && other != deck && other != last && is_open_landing(mover, link) &&
               visit(Walls{mover, deck, last = other});
    };
    const Rect places = footprints_over(mover, tiles);
    for (std::int32_t y = places.y0; y < places.y1; ++y) {
        for (std::int32_t x = places.x0; x < places.x1; ++x) {
            for (const Link& link : mover.links->from({{x, y}, deck})) {
                if (visit_other(link, link.to.deck)) {
                    return true;
                }
            }
            for (const Link& link : mover.links->into({{x, y}, deck})) {
                if (visit_other(link, link.from.deck)) {
                    return true;
                }
            }
        }
    }
    return false;
}

} // namespace elevation::detail::inline ELEVATION_ISA::bodies
