#pragma once

// Shortest routes, for any mover.

#include <elevation/detail/path/search_state.hpp>
#include <elevation/move/goal.hpp>
#include <elevation/move/jump_points.hpp>
#include <elevation/move/landmarks.hpp>
#include <elevation/tiers/regions.hpp>

namespace elevation {

inline constexpr std::uint32_t max_path_cost = UINT32_MAX - 1;

/// A goal lies within this many tiles of the map's south-west corner, on either axis.
inline constexpr std::int32_t max_goal_offset = 1 << 30;

/// The indexes are optional. Each is made for the same mover, and has followed every edit.
struct PathOptions {
    const Landmarks* landmarks = nullptr;    ///< Aims the search. The route is the same with any landmarks, or none.
    const JumpPoints* jump_points = nullptr; ///< Skips even ground. It may pick another route of the same cost.

    /// Spares a search of all that the unit can reach, when the goal is walled off. Ignored if the mover has links.
    const Regions* regions = nullptr;

    /// If no goal can be reached, go to the place that is nearest to one in a straight line.
    bool or_nearest = true;

    std::uint32_t budget = UINT32_MAX; ///< The most places that this call may expand: 1 or more.
};

enum class PathOutcome : std::uint8_t {
    none,    ///< The unit has no room at the start; or no goal can be reached, and `or_nearest` is off.
    goal,    ///< The route ends at a goal.
    nearest, ///< The route ends as near to a goal as the unit can get.
    pending  ///< The budget ran out. Call `resume_path`.
};

struct PathResult {
    PathOutcome outcome = PathOutcome::none;
    std::uint32_t cost = 0;     ///< Of the route, if there is one.
    std::uint32_t expanded = 0; ///< How much of its budget this call used.

    /// Whether there is a route to follow.
    [[nodiscard]] constexpr bool has_route() const {
        return outcome == PathOutcome::goal || outcome == PathOutcome::nearest;
    }
};

/// The memory of one search: 32 bytes a place. Keep one for each thread, and one for each search that spans ticks.
/// A search clears only what it touched, so a short trip on a huge map costs what it costs on a small one.
class PathSearch {
public:
    /// `create` touches 8 of them. The rest are touched only for the places that a search comes to.
    static constexpr std::size_t bytes_per_place = sizeof(detail::PathMark) + sizeof(detail::PathNode);

    PathSearch() = default;

    /// It serves every mover that has no more places than this one. It has room for 64 goals, and grows for more.
    [[nodiscard]] static ELEVATION_API Result<PathSearch> create(const Mover& mover, Allocator allocator = {});

    [[nodiscard]] bool is_pending() const { return !state_.marks.empty() && state_.stage != detail::PathStage::idle; }

    /// Follows an edit to the exits, weights, levels or links of `dirty`. If the pending search has looked there, it
    /// is stale: this returns true, and `resume_path` begins it again.
    ELEVATION_API bool update(Rect dirty);

    [[nodiscard]] std::size_t memory_bytes() const { return state_.marks.size() * bytes_per_place; }

    /// For rolling back with the map, as `Fog` does it, so that a route arrives on the same tick. A snapshot takes
    /// about 4 KiB, and `bytes_per_place` for each place that a pending search has come to. Its bytes are for this
    /// process only, and those after it are ignored. `restore` allocates only for more goals than this search has had
    /// room for.
    [[nodiscard]] ELEVATION_API std::size_t snapshot_bytes() const;
    [[nodiscard]] ELEVATION_API Status snapshot(std::span<std::byte> out) const;
    [[nodiscard]] ELEVATION_API Status restore(std::span<const std::byte> snapshot);

private:
    friend detail::PathState& detail::state_of(PathSearch& search);

    detail::PathState state_;
};

inline detail::PathState& detail::state_of(PathSearch& search) { return search.state_; }

/// Finds the cheapest route from `start` to any of `goals`, and writes every place of it, both ends included. With no
/// route, `route` is left empty. Nothing is allocated once `route` has the capacity.
///
/// Ties break by position, so every machine finds the same route, under any budget. `start` must exist. A goal may be
/// blocked, or off the map. The time for each place grows with the number of goals: for hundreds, use a flow field.
/// A route that costs over `max_path_cost` is `ErrorCode::too_large`.
[[nodiscard]] ELEVATION_API Result<PathResult> find_path(const Mover& mover, Place start, std::span<const Goal> goals,
                                                         Buffer<Place>& route, PathSearch& search,
                                                         const PathOptions& options = {});

[[nodiscard]] ELEVATION_PER_ISA inline Result<PathResult> find_path(const Mover& mover, Place start, Goal goal,
                                                                    Buffer<Place>& route, PathSearch& search,
                                                                    const PathOptions& options = {}) {
    return find_path(mover, start, std::span<const Goal>{&goal, 1}, route, search, options);
}

/// Goes on with a pending search, for the same mover. Only the budget should differ from the options that began it:
/// with others, it begins again.
[[nodiscard]] ELEVATION_API Result<PathResult> resume_path(const Mover& mover, Buffer<Place>& route, PathSearch& search,
                                                           const PathOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/path/path.ipp>
#include <elevation/detail/path/search_snapshot.ipp>
#endif
