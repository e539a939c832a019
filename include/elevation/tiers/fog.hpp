#pragma once

#include <elevation/core/workspace.hpp>
#include <elevation/detail/fog/fog_state.hpp>
#include <elevation/tiers/fog_options.hpp>

namespace elevation {

/// What a team knows of a tile. The numbers never change.
enum class Visibility : std::uint8_t { hidden = 0, explored = 1, visible = 2 };

/// The byte that a fog texture holds for each `Visibility`.
struct FogShades {
    std::uint8_t hidden = 0;
    std::uint8_t explored = 128;
    std::uint8_t visible = 255;
};

/// Fog of war. It counts each team's viewers on each tile, so a tick costs only the viewers that moved.
///
/// It keeps its own copy of the levels, and holds about 2 bytes a tile for each team, and 2 more. Once `reserve` has
/// made room for the viewers and the workspace has `scratch_bytes()`, nothing allocates. A stale `ViewerId` is an
/// `ErrorCode::not_found`. A default or moved-from object has no tiles and no teams, and each call that can fail
/// says so.
///
/// With `Tiers::sight_blockers` it holds a byte more a tile. With those or `SightMode::occluded`, it also holds 278 KiB
/// of tables, and about half a KiB for each viewer.
class Fog {
public:
    Fog() = default;

    /// Everything starts hidden.
    [[nodiscard]] static ELEVATION_API Result<Fog> create(const Tiers& tiers, const FogOptions& options = {},
                                                          Allocator allocator = {});

    [[nodiscard]] ELEVATION_API Status reserve(std::size_t viewers);
    [[nodiscard]] static ELEVATION_API std::size_t scratch_bytes();

    [[nodiscard]] Size size() const { return state_.cells.empty() ? Size{} : state_.size; }
    [[nodiscard]] std::int32_t teams() const { return state_.cells.empty() ? 0 : state_.options.teams; }
    [[nodiscard]] const FogOptions& options() const { return state_.options; }

    /// A viewer off the map sees nothing, which suits a unit in a transport.
    [[nodiscard]] ELEVATION_API Result<ViewerId> add(std::int32_t team, const Viewer& viewer, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Status move(ViewerId id, Tile to, Workspace& workspace);

    /// `move`, with a new radius or a take-off or landing too.
    [[nodiscard]] ELEVATION_API Status change(ViewerId id, const Viewer& viewer, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Status remove(ViewerId id, Workspace& workspace);

    /// Nothing if the id is stale.
    [[nodiscard]] ELEVATION_API std::optional<Viewer> viewer(ViewerId id) const;

    /// Follows an edit to the levels or the sight blockers of `dirty`. What was explored stays so. It allocates only
    /// when `tiers` has a grid of sight blockers for the first time.
    [[nodiscard]] ELEVATION_API Status update(const Tiers& tiers, Rect dirty, Workspace& workspace);

    /// While `shared`, `to` knows all that the viewers of `from` see and have seen. It works one way, so allies call it
    /// twice, and it is not passed on to an ally's allies.
    [[nodiscard]] ELEVATION_API Status share_sight(std::int32_t from, std::int32_t to, bool shared = true);

    /// Marks an area as explored, as for a game that starts with the terrain known.
    [[nodiscard]] ELEVATION_API Status explore(std::int32_t team, Rect area);

    /// Hidden off the map, and for a team that does not exist.
    [[nodiscard]] ELEVATION_API Visibility visibility(std::int32_t team, Tile tile) const;

    /// Writes a team's fog texture, a byte a tile. Only the tiles of `area` are written. It needs no scratch memory.
    [[nodiscard]] ELEVATION_API Status write(std::int32_t team, Grid<std::uint8_t> out, Workspace& workspace,
                                             FogShades shades = {}, Rect area = everywhere) const;

    /// Options, sharing, viewers and what is explored, as bytes that are the same on every machine.
    [[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> save(Allocator allocator = {}) const;

    /// The terrain is not saved: `tiers` is the map as it was then. Every `ViewerId` means what it did.
    [[nodiscard]] static ELEVATION_API Result<Fog> restore(std::span<const std::byte> saved, const Tiers& tiers,
                                                           Workspace& workspace, Allocator allocator = {});

    /// What `snapshot` writes now. It grows with the most viewers that the fog has held at once, and when it is
    /// first given sight blockers.
    [[nodiscard]] ELEVATION_API std::size_t snapshot_bytes() const;

    /// Copies the whole fog, with its terrain, to the start of `out`, for rolling back. It allocates nothing. The bytes
    /// are for this process only, and equal fogs need not give equal bytes: `save` is for files and checksums.
    [[nodiscard]] ELEVATION_API Status snapshot(std::span<std::byte> out) const;

    /// Goes back to a `snapshot` of this fog, or of one with the same size and options. Bytes after it are ignored. The
    /// same ids are given out again. It allocates only for a snapshot of another fog that held more than this one has.
    [[nodiscard]] ELEVATION_API Status restore(std::span<const std::byte> snapshot);

private:
    detail::FogState state_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/fog/fog.ipp>
#endif
