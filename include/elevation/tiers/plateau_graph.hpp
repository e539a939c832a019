#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// A ramp: a largest set of open ramp tiles that legal steps connect, in which some step changes level.
struct Chokepoint {
    std::span<const Tile> tiles{};             ///< Row by row from the south.
    std::span<const std::uint32_t> plateaus{}; ///< Those that a step leads to, ascending. Usually two.
    Tile foot{};                               ///< The middle one of the tiles from which its lowest climb starts.
    Tile top{};                                ///< The middle one of the tiles on which its highest climb ends.
    std::int32_t width = 0; ///< The fewest tiles on either side of any of its climbs: how many units go abreast.
};

/// A largest set of open tiles outside chokepoints that legal steps connect. Low ground is a plateau too.
struct Plateau {
    std::span<const std::uint32_t> chokepoints{}; ///< Its ways out, ascending.
    Tile first{};                                 ///< The westernmost of its southernmost tiles.
    Rect bounds{};
    std::int32_t area = 0; ///< In tiles.
    std::uint8_t level = 0;
};

/// A map as a bot sees it: plateaus, and the ramps that join them. Both are numbered from 0 in the order of their first
/// tiles. Make a new one when the terrain has changed. It holds 4 bytes a tile, and its spans last as long as it does.
class PlateauGraph {
public:
    PlateauGraph() = default;

    [[nodiscard]] static ELEVATION_API Result<PlateauGraph> create(const Tiers& tiers, Workspace& workspace,
                                                                   Allocator allocator = {});

    [[nodiscard]] std::span<const Plateau> plateaus() const { return plateaus_; }
    [[nodiscard]] std::span<const Chokepoint> chokepoints() const { return chokepoints_; }

    /// An open tile is in exactly one plateau or chokepoint. A blocked tile, or one off the map, is in neither.
    [[nodiscard]] ELEVATION_API std::optional<std::uint32_t> plateau_at(Tile tile) const;
    [[nodiscard]] ELEVATION_API std::optional<std::uint32_t> chokepoint_at(Tile tile) const;

private:
    [[nodiscard]] ELEVATION_API Status find_chokepoints(const Tiers& tiers, Grid<const std::uint8_t> exits,
                                                        Tile* queue);
    [[nodiscard]] ELEVATION_API Status find_plateaus(const Tiers& tiers, Grid<const std::uint8_t> exits, Tile* queue);
    [[nodiscard]] ELEVATION_API Status join(Grid<const std::uint8_t> exits);

    Layer<std::uint32_t> parts_;
    Buffer<Plateau> plateaus_;
    Buffer<Chokepoint> chokepoints_;
    Buffer<Tile> ramp_tiles_;
    Buffer<std::uint32_t> adjacent_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/analysis/plateau_graph.ipp>
#endif
