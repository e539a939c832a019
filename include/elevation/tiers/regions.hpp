#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/detail/regions/region_chunk.hpp>

namespace elevation {

/// The region of a blocked tile, and of one off the map.
inline constexpr std::uint32_t no_region = 0;

/// Which tiles can reach which. A region is a largest set of open tiles that legal steps connect.
///
/// Regions are numbered from 1 in the order of their first tiles, row by row from the south, so the numbers depend on
/// the terrain alone and never on the edits that led to it. All memory is taken by `create`: under 7 bytes a tile, for
/// the map rounded up to 64 tiles a side. A default or moved-from object has no tiles, and each call that
/// can fail says so.
class Regions {
public:
    Regions() = default;

    [[nodiscard]] static ELEVATION_API Result<Regions> create(const Tiers& tiers, Workspace& workspace,
                                                              Allocator allocator = {});

    /// From baked exits, such as a big unit's from `bake_footprint_exits`. A tile with no exit is then in no region.
    /// A one-way step, or a diagonal that lacks a straight step beside it, is an error here and in `update`.
    [[nodiscard]] static ELEVATION_API Result<Regions> create(Grid<const std::uint8_t> exits, Workspace& workspace,
                                                              Allocator allocator = {});

    /// Follows an edit to the tiles of `dirty`. The cost is that of the 64 × 64 chunks that it touches, on a map
    /// of any size. If it splits a region or joins two, add a search that is about as wide as the smaller part.
    /// `tiers` has the `stops` that these regions were made with: keep one `Regions` for each kind of mover.
    [[nodiscard]] ELEVATION_API Status update(const Tiers& tiers, Rect dirty, Workspace& workspace);

    /// For regions made from exits. `dirty` is what `update_exits` or `update_footprint_exits` returned.
    [[nodiscard]] ELEVATION_API Status update(Grid<const std::uint8_t> exits, Rect dirty, Workspace& workspace);

    /// What any call here needs of a workspace, on a map of this size.
    [[nodiscard]] static ELEVATION_API std::size_t scratch_bytes(Size size);

    [[nodiscard]] Size size() const { return state_.before_band.empty() ? Size{} : size_; }
    [[nodiscard]] std::uint32_t count() const {
        return state_.before_band.empty() ? 0 : state_.before_band[state_.before_band.size() - 1];
    }

    /// From 1 to `count()`, or `no_region`. Constant time.
    [[nodiscard]] ELEVATION_API std::uint32_t region_at(Tile tile) const;

    /// Whether a route exists. Constant time. False if either tile is in no region.
    [[nodiscard]] ELEVATION_PER_ISA bool can_reach(Tile from, Tile to) const {
        const std::uint32_t name = name_at(from);
        return name != no_region && name == name_at(to);
    }

    /// Where to send a unit at `from` that is ordered to `target`, which may be anywhere, even off the map: the tile of
    /// its region that is nearest in a straight line. Ties go south, then west. Nothing if `from` is in no region.
    [[nodiscard]] ELEVATION_API std::optional<Tile> nearest_reachable(Tile from, Tile target) const;

    /// Whether blocking `footprint` would part any two tiles outside it that can reach each other now.
    /// It costs what `update` would.
    /// For a big unit's regions, extend a building by `side` − 1 to the west and south: it cannot stand there either.
    [[nodiscard]] ELEVATION_API Result<bool> would_seal(Rect footprint, Workspace& workspace) const;

    /// Whether there is a route between two tiles now, and blocking `footprint` would leave none.
    [[nodiscard]] ELEVATION_API Result<bool> would_seal(Rect footprint, Tile from, Tile to, Workspace& workspace) const;

    /// The same two for several buildings at once, which may overlap: a wall seals what none of its parts would.
    /// The cost is that of one footprint that holds them all. They are templates only so that `{}` means a `Rect`.
    template <class = void>
    [[nodiscard]] ELEVATION_PER_ISA Result<bool> would_seal(std::span<const Rect> footprints,
                                                            Workspace& workspace) const {
        return would_part_any(footprints, workspace);
    }

    template <class = void>
    [[nodiscard]] ELEVATION_PER_ISA Result<bool> would_seal(std::span<const Rect> footprints, Tile from, Tile to,
                                                            Workspace& workspace) const {
        return would_part(footprints, from, to, workspace);
    }

    /// Writes `region_at` for every tile.
    [[nodiscard]] ELEVATION_API Status write(Grid<std::uint32_t> out, Workspace& workspace) const;

private:
    [[nodiscard]] static ELEVATION_API Result<Regions> allocate(Size size, Allocator allocator);
    [[nodiscard]] ELEVATION_API Status refresh(const Tiers& tiers, Grid<const std::uint8_t> exits, Rect dirty,
                                               Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<bool> would_part_any(std::span<const Rect> footprints,
                                                            Workspace& workspace) const;
    [[nodiscard]] ELEVATION_API Result<bool> would_part(std::span<const Rect> footprints, Tile from, Tile to,
                                                        Workspace& workspace) const;

    /// Tells regions apart as `region_at` does, without working out their numbers.
    [[nodiscard]] ELEVATION_API std::uint32_t name_at(Tile tile) const;

    detail::RegionState state_;
    Size size_{};
    std::optional<std::uint8_t> stops_{}; ///< Nothing for regions made from exits.
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/regions/regions.ipp>
#endif
