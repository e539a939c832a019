#pragma once

#include <elevation/move/moves.hpp>

namespace elevation {

/// Where a route may end: any place of `area`, on one floor. A tile or a place converts to one.
struct Goal {
    Rect area{};
    std::int32_t deck = 0;

    constexpr Goal() = default;
    constexpr Goal(Rect tiles, std::int32_t on_deck = 0) : area(tiles), deck(on_deck) {}
    constexpr Goal(Place place) : area(Rect::at(place.tile)), deck(place.deck) {}
    constexpr Goal(Tile tile) : area(Rect::at(tile)) {}

    /// The places where a unit of `side` touches a building's footprint, by an edge or a corner.
    [[nodiscard]] static constexpr Goal beside(Rect footprint, std::int32_t side = 1, std::int32_t on_deck = 0) {
        const Rect behind = footprint.grown(side);
        const Rect ahead = footprint.grown(1);
        return {{behind.x0, behind.y0, ahead.x1, ahead.y1}, on_deck};
    }

    friend constexpr bool operator==(const Goal&, const Goal&) = default;
};

/// The cost of the walk between the nearest tiles of two rectangles, if nothing were in the way. Neither is empty.
[[nodiscard]] constexpr std::uint32_t walk_estimate_between(Rect from, Rect to) {
    const auto apart = [](std::int64_t from0, std::int64_t from1, std::int64_t to0, std::int64_t to1) {
        return detail::saturate_int32(detail::larger<std::int64_t>(detail::larger(to0 - from1, from0 - to1) + 1, 0));
    };
    return walk_estimate({}, {apart(from.x0, from.x1, to.x0, to.x1), apart(from.y0, from.y1, to.y0, to.y1)});
}

/// A heuristic for A* that needs no index. `walk_estimate` is too high where a link beats walking, as a portal does;
/// this allows for such links, so it is admissible and consistent for every mover.
[[nodiscard]] inline std::uint32_t travel_estimate(const Mover& mover, Tile from, Rect to) {
    const std::uint32_t on_foot = walk_estimate_between(Rect::at(from), to);
    if (mover.links == nullptr || mover.links->shortcuts().starts.empty()) {
        return on_foot;
    }
    const Shortcuts& by = mover.links->shortcuts();
    const std::uint64_t linked = std::uint64_t{walk_estimate_between(Rect::at(from), by.starts)} + by.least_cost +
                                 walk_estimate_between(by.ends, to);
    return static_cast<std::uint32_t>(detail::smaller<std::uint64_t>(on_foot, linked));
}

} // namespace elevation
