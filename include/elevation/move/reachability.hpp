#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/move/mover.hpp>
#include <elevation/tiers/regions.hpp>

namespace elevation {

/// Which places a mover can reach from which, when steps and links may go one way: `Regions` for a mover.
///
/// Places that can all reach each other form a group, and one-way moves lead from group to group. It takes about 8
/// bytes a place, and up to some 40 more for each link and one-way step. It holds no pointer to the mover.
class Reachability {
public:
    Reachability() = default;

    [[nodiscard]] static ELEVATION_API Result<Reachability> create(const Mover& mover, Workspace& workspace,
                                                                   Allocator allocator = {});

    /// Follows an edit to the exits or links of `dirty`, on any floor: pass what the updates of both returned, joined,
    /// in the map's coordinates. The floors must be the same in number and in place. Its time follows `dirty` and the
    /// number of regions, one-way steps and links; but of the links between two regions, as along a cliff, it reads
    /// only a few, unless the edit splits a region.
    ///
    /// It allocates only when it keeps more of those than ever before, or than `reserve` made room for. If that fails,
    /// the object has no places.
    [[nodiscard]] ELEVATION_API Status update(const Mover& mover, Rect dirty, Workspace& workspace);

    /// Makes room for `moves` links and one-way steps in all, among any number of regions. It takes up to 13 bytes a
    /// place, which are touched only as they are needed.
    [[nodiscard]] ELEVATION_API Status reserve(std::size_t moves);

    /// What `update` needs of a workspace, within that room.
    [[nodiscard]] static ELEVATION_API std::size_t scratch_bytes(const Mover& mover, std::size_t moves);

    /// The map's; empty for a default or moved-from object.
    [[nodiscard]] Size size() const { return floors_.empty() ? Size{} : floors_[0].area.size(); }

    /// Whether there is a route, as there is from any place to itself. False if either place does not exist.
    /// Within a group it takes constant time. Otherwise it searches the groups in memory of its own, so it allocates
    /// nothing, and is not for two threads at once.
    [[nodiscard]] ELEVATION_API bool can_reach(Place from, Place to);

    /// Whether there is a route each way, so that a unit that goes can come back.
    [[nodiscard]] ELEVATION_API bool can_go_and_return(Place from, Place to) const;

private:
    /// All floors lie side by side in one grid, the atlas, so that one `Regions` labels them.
    struct AtlasFloor {
        Rect area;   ///< On the map.
        Tile corner; ///< In the atlas.
    };

    /// A step that the regions do not account for.
    struct LoneStep {
        Place from;
        Direction direction;
    };

    /// An open link. It stands for all that join the same two regions, from and to the same two blocks of the map.
    struct KeptLink {
        Place from;
        Place to;
    };

    [[nodiscard]] ELEVATION_API Status read_steps(const Mover& mover, std::int32_t deck, Rect dirty);
    [[nodiscard]] ELEVATION_API Status read_links(const Mover& mover, Rect dirty);
    [[nodiscard]] ELEVATION_API Status find_groups(Workspace& workspace);
    [[nodiscard]] ELEVATION_API std::optional<Tile> in_atlas(Place place) const;
    [[nodiscard]] ELEVATION_API std::uint32_t node_of(Place place) const;

    Buffer<AtlasFloor> floors_;
    Layer<std::uint8_t> two_way_; ///< The atlas: the straight steps that go both ways.
    Regions regions_;
    Buffer<LoneStep> lone_steps_;
    Buffer<KeptLink> kept_links_;

    /// The graph's nodes are the regions, and then these: the places in no region where a move starts or ends.
    Buffer<std::uint32_t> lone_places_;
    Buffer<std::uint32_t> group_of_node_; ///< A move between groups leads to a lower number.
    Buffer<std::uint32_t> first_edge_;    ///< Of each group, and one more.
    Buffer<std::uint32_t> edges_;
    Buffer<std::uint32_t> found_; ///< For `can_reach`, as `is_found_` is.
    Buffer<bool> is_found_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/travel/reachability.ipp>
#endif
