#pragma once

// A map as rooms and the narrow places between them. Only what stops a step counts, so a gap between trees or lakes is
// a pass just as a ramp is.

#include <elevation/core/layer.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

struct AreaOptions {
    /// A narrow place is a pass if it is at most this share of the widest place on each side of it. 1..99.
    std::int32_t pass_percent = 75;

    /// An area with fewer tiles joins the neighbour to which it has the widest way, if it has one. 1 or more.
    std::int32_t least_tiles = 64;

    /// A rock or a clump of trees that stands alone, and fits in a square of this side, makes no place narrower.
    /// 0..255.
    std::int32_t ignored_side = 3;

    /// The side of the unit, in tiles: 1..32. A gap that it cannot go through is no pass. Each tile of the graph is
    /// then a position at which it `fits`: the south-west tile of its footprint. A pass's ends and width stay the
    /// map's.
    std::int32_t unit_side = 1;
};

/// A legal straight step across a pass, from its first area into its second.
struct PassStep {
    Tile from{};
    Tile to{};

    friend constexpr bool operator==(PassStep, PassStep) = default;
};

/// An unbroken stretch of the border between two areas. Two areas may have several.
struct Pass {
    std::array<std::uint32_t, 2> areas{}; ///< The lower number first.

    /// Where it meets a cliff, a blocked tile, the map's edge or a third area, each moved up to two tiles along its
    /// wall if the gap is narrower there. The first is on the left hand of a unit that takes its steps.
    std::array<Corner, 2> ends{};

    std::int32_t width_256ths = 0;     ///< The straight distance between its ends, rounded down.
    Tile middle{};                     ///< Where its middle step starts.
    std::span<const PassStep> steps{}; ///< All of them, from the first end to the second.
};

/// Open tiles that legal steps connect, with no pass among them. It may lie on several levels.
struct Area {
    std::span<const std::uint32_t> passes{}; ///< Its ways out, ascending.
    Tile centre{}; ///< Its tile farthest from any wall, ignored ones apart. Ties go south, then west.
    Rect bounds{};
    std::int32_t tile_count = 0;
};

/// The areas of a map, and the passes that join them. Both are numbered from 0, in the order of their first tiles, row
/// by row from the south. Make a new one when the terrain has changed.
/// It holds 4 bytes a tile, and its spans last as long as it does.
class AreaGraph {
public:
    AreaGraph() = default;

    [[nodiscard]] static ELEVATION_API Result<AreaGraph>
    create(const Tiers& tiers, Workspace& workspace, const AreaOptions& options = {}, Allocator allocator = {});

    /// What `create` needs of a workspace: about 40 bytes a tile.
    [[nodiscard]] static ELEVATION_API std::size_t scratch_bytes(Size size);

    [[nodiscard]] Size size() const { return numbers_.size(); }
    [[nodiscard]] std::int32_t unit_side() const { return unit_side_; }
    [[nodiscard]] std::span<const Area> areas() const { return areas_; }
    [[nodiscard]] std::span<const Pass> passes() const { return passes_; }

    /// A tile at which the unit fits is in exactly one area. Any other, on the map or off it, is in none.
    [[nodiscard]] ELEVATION_API std::optional<std::uint32_t> area_at(Tile tile) const;

    /// Each tile's area plus 1, and 0 where it has none.
    [[nodiscard]] Grid<const std::uint32_t> grid() const { return numbers_; }

private:
    Layer<std::uint32_t> numbers_;
    Buffer<Area> areas_;
    Buffer<Pass> passes_;
    Buffer<PassStep> steps_;
    Buffer<std::uint32_t> ways_out_;
    std::int32_t unit_side_ = 1;
};

inline constexpr std::int32_t max_wall_off_reach = 64;

struct WallOffOptions {
    /// How many straight steps behind the pass a wall may stand, on either side. 0..`max_wall_off_reach`.
    std::int32_t reach = 6;

    /// Use only tiles whose `foundation_of` is firm, and so keep off ramps. If no such wall exists: `impossible`.
    bool firm_only = false;
};

/// The fewest tiles that close a pass when they are blocked, row by row from the south. Of equally short walls, it is
/// one with the least sum of steps from the pass. Tiles that touch at a corner are enough: no unit cuts a corner.
///
/// The wall stands in the pass's two areas, within `options.reach` steps of it, and nearer to it than that area's
/// centre unless the centre is on the pass. No unit can then come into that ground on one side, cross this pass, and
/// leave it on the other.
///
/// For a larger `unit_side` it is the positions of such a wall that are closed, each by a tile of the footprint there.
/// That leaves gaps for smaller units, and takes few tiles but not always the fewest.
///
/// `tiers` is the graph's map. It may have gained buildings since, and the result is then what is left to block.
[[nodiscard]] ELEVATION_API Result<Buffer<Tile>> wall_off(const Tiers& tiers, const AreaGraph& graph,
                                                          std::uint32_t pass, Workspace& workspace,
                                                          const WallOffOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/areas/areas.ipp>
#endif
