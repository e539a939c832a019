#pragma once

// The map as a graph, for a pathfinder of your own. Nothing here allocates.

#include <elevation/tiers/crossing.hpp>

namespace elevation {

/// An edge of the graph.
struct Step {
    Tile to{};
    Direction direction{};
    std::uint32_t cost = 0; ///< 5 or 7, as in `walk_distance`.

    friend constexpr bool operator==(const Step&, const Step&) = default;
};

/// The steps out of one tile, for a range-based `for`: east first, then anticlockwise. It is its own iterator.
class Steps {
public:
    using value_type = Step;
    using difference_type = std::ptrdiff_t;

    constexpr Steps() = default;

    /// `exits` is a set of `exit_bit`s.
    constexpr Steps(Tile from, std::uint8_t exits) : from_(from), exits_(exits) {}

    [[nodiscard]] constexpr Steps begin() const { return *this; }
    [[nodiscard]] constexpr Steps end() const { return {from_, 0}; }
    [[nodiscard]] constexpr bool empty() const { return exits_ == 0; }

    /// The steps that are left, as `exit_bit`s.
    [[nodiscard]] constexpr std::uint8_t exits() const { return exits_; }

    /// The first step; there must be one.
    [[nodiscard]] constexpr Step front() const { return **this; }

    [[nodiscard]] constexpr Step operator*() const {
        // Multiplying by this de Bruijn sequence turns the lowest bit into the place of its number among the digits.
        const unsigned place = (((exits_ & (0U - exits_)) * 0x1DU) >> 5U) & 7U;
        const auto direction = static_cast<Direction>((0x34572610U >> (4 * place)) & 7U);
        return {neighbour(from_, direction), direction, step_cost(direction)};
    }

    constexpr Steps& operator++() {
        exits_ = static_cast<std::uint8_t>(exits_ & (exits_ - 1));
        return *this;
    }

    constexpr Steps operator++(int) {
        const Steps before = *this;
        ++*this;
        return before;
    }

    friend constexpr bool operator==(const Steps&, const Steps&) = default;

private:
    Tile from_{};
    std::uint8_t exits_ = 0;
};

/// The legal steps out of a tile, straight from the terrain. None if it is blocked or off the map.
[[nodiscard]] constexpr Steps steps_from(const Tiers& tiers, Tile tile) { return {tile, exits_at(tiers, tile)}; }

/// The same from baked exits, which is much faster, and serves big units too. No step ever leaves the grid.
[[nodiscard]] constexpr Steps steps_from(Grid<const std::uint8_t> exits, Tile tile) {
    // The three exits that face each way.
    constexpr unsigned east = 0x83;
    constexpr unsigned north = 0x0E;
    constexpr unsigned west = 0x38;
    constexpr unsigned south = 0xE0;
    const unsigned outwards = (tile.x == 0 ? west : 0U) | (tile.x == exits.width() - 1 ? east : 0U) |
                              (tile.y == 0 ? south : 0U) | (tile.y == exits.height() - 1 ? north : 0U);
    return {tile, static_cast<std::uint8_t>(exits.value_or(tile, 0) & ~outwards)};
}

/// The cost of the walk between two tiles if nothing were in the way: the heuristic for A*. It never overestimates,
/// and it is consistent, so no tile is expanded twice.
[[nodiscard]] constexpr std::uint32_t walk_estimate(Tile from, Tile to) {
    const std::int64_t dx = detail::magnitude(std::int64_t{to.x} - from.x);
    const std::int64_t dy = detail::magnitude(std::int64_t{to.y} - from.y);
    const std::int64_t cost =
        straight_cost * detail::larger(dx, dy) + (diagonal_cost - straight_cost) * detail::smaller(dx, dy);
    return static_cast<std::uint32_t>(detail::smaller<std::int64_t>(cost, UINT32_MAX));
}

} // namespace elevation
