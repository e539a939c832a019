#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/detail/walk/walk_job.hpp>
#include <elevation/generate/fairness.hpp>
#include <elevation/tiers/graph.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace fairness {

inline constexpr std::uint32_t no_route = unreachable<std::uint32_t>;
inline constexpr std::uint16_t contested = UINT16_MAX;

inline Status require_on_map(const char* name, std::span<const Site> sites, Size size) {
    for (std::size_t i = 0; i < sites.size(); ++i) {
        if (!size.contains(sites[i].tile)) {
            return Error{ErrorCode::invalid_argument, name, " ", i, " is at ", sites[i].tile,
                         ", off the map of ",         size};
        }
    }
    return {};
}

inline bool keeps_terrain(const Motion& motion, const Tiers& tiers) {
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            const Tile tile{x, y};
            const Tile image = motion(tile, tiers.size);
            if (tiers.level_at(tile) != tiers.level_at(image) || tiers.is_ramp(tile) != tiers.is_ramp(image) ||
                tiers.is_open(tile) != tiers.is_open(image)) {
                return false;
            }
        }
    }
    return true;
}

inline Symmetry richest_symmetry(const Tiers& tiers) {
    for (const Symmetry symmetry : {Symmetry::dihedral, Symmetry::rotate4, Symmetry::mirror_xy, Symmetry::rotate2,
                                    Symmetry::mirror_x, Symmetry::mirror_y, Symmetry::diagonal}) {
        const std::span<const Motion> motions = motions_of(symmetry);
        bool holds = allows_symmetry(symmetry, tiers.size);
        for (std::size_t i = 1; holds && i < motions.size(); i *= 2) {
            holds = keeps_terrain(motions[i], tiers);
        }
        if (holds) {
            return symmetry;
        }
    }
    return Symmetry::none;
}

/// `marks` is any grid of the map's size, and is overwritten.
inline bool keeps_sites(Symmetry symmetry, std::span<const Site> sites, Grid<std::uint16_t> marks) {
    marks.fill(0);
    for (const Site& site : sites) {
        marks[site.tile] = 1;
    }
    bool kept = true;
    for (const Site& site : sites) {
        for (const Tile image : orbit_of(site.tile, symmetry, marks.size())) {
            kept &= marks[image] != 0;
        }
    }
    return kept;
}

/// A blocked site is reached as it is left: by the steps that it would have if it were open.
inline std::uint32_t cost_to(Tile site, const Tiers& tiers, Grid<const std::uint32_t> distance) {
    std::uint64_t cost = distance[site];
    for (const Step step : Steps{site, exits_if_open(tiers, site)}) {
        cost = smaller(cost, std::uint64_t{distance[step.to]} + step.cost);
    }
    return static_cast<std::uint32_t>(cost);
}

/// Takes the tiles to which a start is the nearest so far, and returns how many it can reach.
inline std::int32_t claim(std::uint16_t start, const Tiers& tiers, Grid<const std::uint32_t> distance,
                          Grid<std::uint32_t> nearest, Grid<std::uint16_t> owner) {
    std::int32_t reachable = 0;
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            const Tile tile{x, y};
            if (distance[tile] == no_route || !tiers.is_open(tile)) {
                continue;
            }
            ++reachable;
            if (distance[tile] <= nearest[tile]) {
                owner[tile] = distance[tile] < nearest[tile] ? start : contested;
                nearest[tile] = distance[tile];
            }
        }
    }
    return reachable;
}

} // namespace fairness
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<FairnessReport> assess_fairness(const Tiers& tiers, std::span<const Site> starts,
                                                     std::span<const Site> expansions, Workspace& workspace) {
    namespace fairness = detail::fairness;
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_in_range("the number of starts", static_cast<std::int64_t>(starts.size()), 0, 1024));
    ELEVATION_TRY(fairness::require_on_map("start", starts, tiers.size));
    ELEVATION_TRY(fairness::require_on_map("expansion", expansions, tiers.size));

    const Allocator allocator = workspace.allocator();
    FairnessReport report{.starts = Buffer<StartReport>{allocator}, .distances = Buffer<std::uint32_t>{allocator}};
    ELEVATION_TRY(report.starts.resize(starts.size()));
    ELEVATION_TRY(report.distances.resize(starts.size() * starts.size()));
    detail::Scratch scratch{workspace};
    const Size walked = starts.empty() ? Size{} : tiers.size;
    const Grid<std::uint32_t> distance = scratch.take_grid<std::uint32_t>(walked);
    const Grid<std::uint32_t> nearest = scratch.take_grid<std::uint32_t>(walked);
    const Grid<std::uint16_t> owner = scratch.take_grid<std::uint16_t>(tiers.size);
    ELEVATION_TRY(scratch.status());

    report.symmetry = fairness::richest_symmetry(tiers);
    report.sites_symmetric = fairness::keeps_sites(report.symmetry, starts, owner) &&
                             fairness::keeps_sites(report.symmetry, expansions, owner);
    nearest.fill(fairness::no_route);
    owner.fill(fairness::contested);
    for (std::size_t from = 0; from < starts.size(); ++from) {
        StartReport& start = report.starts[from];
        ELEVATION_TRY(walk_distance(tiers, std::span<const Tile>{&starts[from].tile, 1}, distance, workspace));
        start.reachable_tiles = fairness::claim(static_cast<std::uint16_t>(from), tiers, distance, nearest, owner);
        for (std::size_t to = 0; to < starts.size(); ++to) {
            const std::uint32_t cost = fairness::cost_to(starts[to].tile, tiers, distance);
            report.distances[from * starts.size() + to] = cost;
            report.starts_connected &= cost != fairness::no_route;
            start.nearest_rival = detail::smaller(start.nearest_rival, to == from ? fairness::no_route : cost);
        }
        for (const Site& site : expansions) {
            start.nearest_expansion =
                detail::smaller(start.nearest_expansion, fairness::cost_to(site.tile, tiers, distance));
        }
    }
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            report.open_tiles += tiers.is_open({x, y}) ? 1 : 0;
            if (owner[{x, y}] != fairness::contested) {
                ++report.starts[owner[{x, y}]].own_tiles;
            }
        }
    }
    return report;
}

} // namespace elevation
