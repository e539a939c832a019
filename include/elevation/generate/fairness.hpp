#pragma once

#include <elevation/core/map.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/generate/symmetry.hpp>
#include <elevation/tiers/distance.hpp>

namespace elevation {

/// What one start has. Distances are walk costs, or `unreachable<std::uint32_t>`.
struct StartReport {
    std::int32_t reachable_tiles = 0; ///< Open tiles that it can walk to.
    std::int32_t own_tiles = 0;       ///< Those that are nearer to it than to any other start.
    std::uint32_t nearest_rival = unreachable<std::uint32_t>;
    std::uint32_t nearest_expansion = unreachable<std::uint32_t>;

    friend constexpr bool operator==(const StartReport&, const StartReport&) = default;
};

struct FairnessReport {
    /// The richest symmetry of the levels, the ramps and which tiles are open. Of those with two images, the first of
    /// `rotate2`, `mirror_x`, `mirror_y` and `diagonal`; of those with four, `rotate4` before `mirror_xy`.
    Symmetry symmetry = Symmetry::none;
    bool sites_symmetric = true;  ///< That symmetry takes each start to a start, and each expansion to an expansion.
    bool starts_connected = true; ///< Every start can walk to every other.
    std::int32_t open_tiles = 0;
    Buffer<StartReport> starts{};      ///< In the order given.
    Buffer<std::uint32_t> distances{}; ///< A row for each start, with its walk cost to each start.

    /// `unreachable<std::uint32_t>` if there is no route, or no such start.
    [[nodiscard]] std::uint32_t distance(std::size_t from, std::size_t to) const {
        return from < starts.size() && to < starts.size() ? distances[from * starts.size() + to]
                                                          : unreachable<std::uint32_t>;
    }
};

/// Measures how evenly a map treats its players, with one `walk_distance` for each of up to 1,024 starts.
/// Sites are on the map. One may be blocked, as a building is: routes then begin and end by the tiles beside it.
/// The report takes its memory from the workspace's allocator.
[[nodiscard]] ELEVATION_API Result<FairnessReport> assess_fairness(const Tiers& tiers, std::span<const Site> starts,
                                                                   std::span<const Site> expansions,
                                                                   Workspace& workspace);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mapgen/fairness.ipp>
#endif
