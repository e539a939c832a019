#pragma once

// What a `PathSearch` keeps from one call to the next.

#include <elevation/detail/path/radix_queue.hpp>
#include <elevation/move/goal.hpp>
#include <elevation/move/jump_points.hpp>
#include <elevation/move/landmarks.hpp>

namespace elevation::detail {

/// What a search knows of one place.
struct PathNode {
    std::uint32_t cost = 0; ///< From the start. `UINT32_MAX` stands for that or more.
    std::uint32_t key = 0;  ///< That and the estimate of the rest.
    std::uint32_t next = 0;
    std::uint32_t previous = 0;
    std::uint32_t source = 0; ///< Twice the number of the place before it, and 1 more if a link led here.
    std::uint16_t stamp = 0;  ///< The rest means nothing unless this is the search's own.
    std::uint8_t ways = 0;    ///< The directions to go on in.
    bool is_queued = false;
};

/// A goal, and what the search needs in order to aim at it.
struct PathTarget {
    Goal goal{};
    Rect ends{};           ///< Around the places where a route may end. On the map, or empty.
    LandmarkCosts costs{}; ///< The least of each among those places.
    bool has_costs = false;
};

enum class PathStage : std::uint8_t {
    idle,
    begin,  ///< Nothing is known but the start and the goals.
    search, ///< A*, toward the places within `gap` of a goal.
    flood   ///< None of those can be reached, so all that can is visited, to learn the least gap.
};

/// What a search has relied on, apart from the map's tiles.
struct PathPremises {
    const LandmarkCosts* landmarks = nullptr;
    std::uint32_t revision = 0;
    const JumpRun* jumps = nullptr;
    Shortcuts shortcuts{};
    Size size{};
    std::uint32_t places = 0;
    bool or_nearest = false;

    friend constexpr bool operator==(const PathPremises&, const PathPremises&) = default;
};

struct PathState {
    Buffer<PathNode> nodes;
    Buffer<PathTarget> targets;
    RadixLists queue{};
    PathPremises premises{};
    Place start{};
    Rect seen{};               ///< Around the places that were expanded, and the goals.
    std::uint64_t gap = 0;     ///< See `gap_between`.
    std::uint32_t arrival = 0; ///< The best end so far, or `no_place`.
    std::uint32_t flood_next = 0;
    std::uint32_t flood_last = 0;
    std::uint16_t stamp = 0;
    PathStage stage = PathStage::idle;
};

} // namespace elevation::detail
