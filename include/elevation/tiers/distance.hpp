#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// The distance of a tile that no source reaches: the largest value of the output's type.
template <class Distance>
inline constexpr Distance unreachable = static_cast<Distance>(~Distance{0});

struct WalkOptions {
    /// The highest cost to report, at 5 a straight step. Only the tiles within it are searched.
    std::uint32_t limit = UINT32_MAX;

    /// The result of `bake_exits` if you keep one, or a big unit's exits. Absent: the call bakes its own.
    /// Any byte may stand anywhere: a step is legal if the tile that it leaves has its bit, and it stays on the map.
    /// With a one-way step, or a diagonal that lacks a straight step beside it, the search runs at the scalar speed.
    Grid<const std::uint8_t> exits{};

    /// Costs are of routes from the sources, or with this of routes toward them, as a flow field needs.
    /// The two differ only where `exits` has one-way steps.
    bool toward = false;
};

/// Writes each tile's walking cost from its nearest source, over legal steps: 5 a straight step, 7 a diagonal.
/// Tiles with no route, or beyond `options.limit`, get `unreachable`.
///
/// Sources are on the map, and cost 0. One may be blocked, as a building is: its routes then start with the steps that
/// it would have if it alone were open.
[[nodiscard]] ELEVATION_API Status walk_distance(const Tiers& tiers, std::span<const Tile> sources,
                                                 Grid<std::uint32_t> out, Workspace& workspace,
                                                 const WalkOptions& options = {});

/// The same in half the memory, and faster. A cost never wraps: if one within the limit is over 65,534, which is
/// 13,106 straight steps, the call fails with `ErrorCode::too_large`.
[[nodiscard]] ELEVATION_API Status walk_distance(const Tiers& tiers, std::span<const Tile> sources,
                                                 Grid<std::uint16_t> out, Workspace& workspace,
                                                 const WalkOptions& options = {});

/// Enough for either output, on any back end.
[[nodiscard]] ELEVATION_API std::size_t walk_distance_scratch_bytes(Size size);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/walk/distance.ipp>
#endif
