#pragma once

// What a `PathSearch` keeps from one call to the next.

#include <elevation/detail/path/radix_queue.hpp>
#include <elevation/move/goal.hpp>
#include <elevation/move/jump_points.hpp>
#include <elevation/move/landmarks.hpp>

namespace elevation {
class PathSearch;
} // namespace elevation

namespace elevation::detail {

/// There is one for every place, so it holds only what a neighbour asks.
struct PathMark {
    std::uint32_t cost = UINT32_MAX; ///< From the start. `UINT32_MAX` stands for that or more.
    std::uint32_t node = no_place;   ///< `no_place` until the search comes here.
};

/// A place that the search has come to. Nodes lie in the order in which they were made, so the live ones share a cache.
struct PathNode {
    std::uint32_t number;
    std::uint32_t key; ///< The cost from the start, and the estimate of the rest.
    std::uint32_t next;
    std::uint32_t previous;
    std::uint32_t source; ///< Twice the number of the place before it, and 1 more if a link led here.
    std::uint8_t ways;    ///< The directions to go on in.
    bool is_queued;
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

struct PathProgress {
    RadixLists queue{};
    PathPremises premises{};
    Place start{};
    Rect seen{};               ///< Around the places that were expanded, and the goals.
    std::uint64_t gap = 0;     ///< See `gap_between`.
    std::uint32_t arrival = 0; ///< The best end so far, or `no_place`.
    std::uint32_t node_count = 0;
    std::uint32_t flooded = 0; ///< How many nodes the flood has expanded; 0 if there has been none.
    PathStage stage = PathStage::idle;
};

struct PathState : PathProgress {
    Buffer<PathMark> marks;
    Buffer<PathNode> nodes; ///< Reserved for every place, and touched only as far as `node_count`.
    Buffer<PathTarget> targets;

    /// Clears the marks, in the time that it took to make them.
    void forget() {
        for (const PathNode& node : std::span{nodes.data(), std::size_t{std::exchange(node_count, 0)}}) {
            marks[node.number] = {};
        }
    }
};

inline PathState& state_of(PathSearch& search);

} // namespace elevation::detail
