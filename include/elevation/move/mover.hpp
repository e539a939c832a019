#pragma once

// How one kind of unit travels: where it may step, what each step costs, and its links and decks.

#include <elevation/move/links.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

inline constexpr std::uint32_t max_climb_cost = 65535;

/// The number of a place that does not exist.
inline constexpr std::uint32_t no_place = UINT32_MAX;

/// The ground, or one deck, as a kind of mover finds it. Its grids all have the size of `tiers`.
struct Floor {
    Tiers tiers{};                      ///< A deck's levels count from the same zero as the ground's.
    Grid<const std::uint8_t> exits{};   ///< From `bake_exits` or `bake_footprint_exits`. Clear a bit to go one way.
    Grid<const std::uint8_t> weights{}; ///< 1..255 times the cost of a step into each tile. Absent: all 1.
    Tile origin{};                      ///< Where the grids' tile (0, 0) lies on the map. The ground's is (0, 0).

    /// The tiles of the map that it spans.
    [[nodiscard]] ELEVATION_INLINE constexpr Rect area() const { return Rect::at(origin, tiers.size); }

    /// From the map's coordinates to those of the grids.
    [[nodiscard]] ELEVATION_INLINE constexpr Tile local(Tile tile) const {
        return {static_cast<std::int32_t>(static_cast<std::uint32_t>(tile.x) - static_cast<std::uint32_t>(origin.x)),
                static_cast<std::int32_t>(static_cast<std::uint32_t>(tile.y) - static_cast<std::uint32_t>(origin.y))};
    }

    /// What a step from a tile of the grids costs, legal or not.
    [[nodiscard]] ELEVATION_INLINE constexpr std::uint32_t cost_of_step(Tile from, Direction direction,
                                                                        std::uint32_t climb_cost) const {
        const Tile to = neighbour(from, direction);
        const std::int32_t rise = climb_cost == 0 ? 0 : tiers.level_at(to) - tiers.level_at(from);
        return step_cost(direction) * weights.value_or(to, 1) +
               climb_cost * static_cast<std::uint32_t>(detail::larger(rise, 0));
    }
};

/// How one kind of unit travels. It owns nothing, and sees each edit to the grids and links that it points to.
///
/// A step costs 5, or 7 on a diagonal, times the weight of the tile that it enters, plus `climb_cost` for each level
/// that it rises. A big unit's place is its south-west tile, and it pays that tile's weight and climb.
struct Mover {
    Floor ground{};
    std::span<const Floor> decks{}; ///< Deck 1 comes first. Each lies within the map, and is reached by links alone.
    const Links* links = nullptr;
    std::uint32_t climb_cost = 0; ///< 0..`max_climb_cost`. Going down is free.
    std::int32_t side = 1;        ///< Of the unit's footprint, which the exits were baked for: 1..`max_footprint`.

    /// The map's.
    [[nodiscard]] ELEVATION_INLINE constexpr Size size() const { return ground.tiers.size; }

    /// The ground and the decks.
    [[nodiscard]] constexpr std::int32_t floor_count() const { return static_cast<std::int32_t>(decks.size()) + 1; }

    /// `deck` is 0 for the ground, and below `floor_count()`.
    [[nodiscard]] constexpr const Floor& floor_of(std::int32_t deck) const {
        return deck == 0 ? ground : decks[static_cast<std::size_t>(deck) - 1];
    }

    /// Whether the place exists, open or not.
    [[nodiscard]] constexpr bool contains(Place place) const {
        return place.deck >= 0 && place.deck < floor_count() &&
               floor_of(place.deck).tiers.size.contains(floor_of(place.deck).local(place.tile));
    }

    /// Whether the unit has room at a place.
    [[nodiscard]] ELEVATION_PER_ISA bool can_stand(Place place) const {
        if (!contains(place)) {
            return false;
        }
        const Floor& on = floor_of(place.deck);
        const Tile tile = on.local(place.tile);
        if (on.exits.value_or(tile, 0) != 0) {
            return true;
        }
        return side == 1 ? on.tiers.is_open(tile) : fits(on.tiers, Rect::at(tile, {side, side}));
    }

    /// What a step from a place costs, legal or not. The place's deck must exist.
    [[nodiscard]] constexpr std::uint32_t cost_of_step(Place from, Direction direction) const {
        const Floor& on = floor_of(from.deck);
        return on.cost_of_step(on.local(from.tile), direction, climb_cost);
    }

    /// Places are numbered from 0: the ground row by row from the south, and then each deck in the same way. So one
    /// array holds a value for every place, and it begins with an ordinary grid of the map.
    [[nodiscard]] constexpr std::uint32_t place_count() const { return first_number(floor_count()); }

    /// The number of a floor's south-west place. It adds up the floors before it.
    [[nodiscard]] constexpr std::uint32_t first_number(std::int32_t deck) const {
        std::size_t number = 0;
        for (std::int32_t before = 0; before < deck; ++before) {
            number += floor_of(before).tiers.size.area();
        }
        return static_cast<std::uint32_t>(number);
    }

    /// `no_place` unless `contains(place)`.
    [[nodiscard]] constexpr std::uint32_t number_of(Place place) const {
        if (!contains(place)) {
            return no_place;
        }
        const Floor& on = floor_of(place.deck);
        const Tile tile = on.local(place.tile);
        return first_number(place.deck) + static_cast<std::uint32_t>(tile.y * on.tiers.size.width + tile.x);
    }

    /// From `place_count()` up, a place off the map.
    [[nodiscard]] constexpr Place place_at(std::uint32_t number) const {
        for (std::int32_t deck = 0; deck < floor_count(); ++deck) {
            const Floor& on = floor_of(deck);
            if (number < on.tiers.size.area()) {
                const auto within = static_cast<std::int32_t>(number);
                return {{on.origin.x + within % on.tiers.size.width, on.origin.y + within / on.tiers.size.width}, deck};
            }
            number -= static_cast<std::uint32_t>(on.tiers.size.area());
        }
        return Tile{-1, -1};
    }

    /// One floor's share of an array of `place_count()` values, as a grid in that floor's own coordinates.
    template <class T>
    [[nodiscard]] constexpr Grid<T> grid_of(T* values, std::int32_t deck = 0) const {
        return {values + first_number(deck), floor_of(deck).tiers.size};
    }
};

/// Whether a mover is sound: every grid of its floor's size, every deck on the map, and the costs in range; and, within
/// `area`, no weight of 0 and no link that starts there with an end on a deck that is missing. After an edit, pass its
/// rectangle. Bulk calls check all this themselves; call it once before point queries.
[[nodiscard]] ELEVATION_API Status validate(const Mover& mover, Rect area = everywhere);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/travel/mover.ipp>
#endif
