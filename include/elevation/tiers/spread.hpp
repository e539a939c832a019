#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/detail/base/slots.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation {

/// Something that spreads creep or corruption over the ground around it.
struct SpreadSource {
    Rect footprint{};                  ///< On the map, and 1..64 tiles a side. It may be blocked, as a building is.
    std::int32_t radius = 8;           ///< How far it gets from the footprint, in straight steps of walking: 1..1,024.
    std::int32_t pace = straight_cost; ///< The walk cost that each `step` adds or withdraws, from 1. 5 is a tile.
    std::uint8_t kinds = 1;            ///< The bits that it sets, such as one for each team. Not 0.

    friend constexpr bool operator==(const SpreadSource&, const SpreadSource&) = default;
};

/// Names a source until it is removed, across saving too. `SpreadId{}` names none.
enum class SpreadId : std::uint64_t {};

/// The most sources, living or withdrawing, that one spread holds.
inline constexpr std::size_t max_spread_sources = 65536;

namespace detail {

struct SpreadPatch {
    SpreadSource source{};
    std::int32_t extent = 0; ///< The walk cost that it has grown to. At 0 it covers nothing.
    bool withdrawing = false;
    bool needs_paint = false; ///< Only during a call.
};

} // namespace detail

/// Creep, blight or corruption. Each source covers the open tiles within a walk distance, which grows step by step to
/// its radius, and shrinks again once it is removed. So spread follows ramps, and never lies where a unit could not
/// walk from its source.
///
/// Once `reserve` has made room for the sources and the workspace has `scratch_bytes`, nothing allocates.
/// A default or moved-from object has no tiles, and each call that can fail says so.
class Spread {
public:
    Spread() = default;

    [[nodiscard]] static ELEVATION_API Result<Spread> create(Size size, Allocator allocator = {});

    [[nodiscard]] ELEVATION_API Status reserve(std::size_t sources);

    /// For sources whose footprint and radius are no larger than those of `largest`. No footprint counts as a tile.
    [[nodiscard]] static ELEVATION_API std::size_t scratch_bytes(const SpreadSource& largest);

    /// It starts to grow at the next `step`.
    [[nodiscard]] ELEVATION_API Result<SpreadId> add(const SpreadSource& source);

    /// It starts to withdraw at the next `step`. A stale id is an `ErrorCode::not_found`.
    [[nodiscard]] ELEVATION_API Status remove(SpreadId id);

    /// Grows or withdraws each source by its pace. Returns bounds on the tiles that changed: empty once all is still.
    [[nodiscard]] ELEVATION_API Result<Rect> step(const Tiers& tiers, Workspace& workspace);

    /// Follows an edit to the tiles of `dirty`, at once: spread leaves ground that was cut off, and fills ground that
    /// has come within reach. Returns bounds on the tiles that changed.
    [[nodiscard]] ELEVATION_API Result<Rect> update(const Tiers& tiers, Rect dirty, Workspace& workspace);

    /// The `kinds` of all the sources that cover a tile; 0 if there are none, and off the map.
    [[nodiscard]] std::uint8_t at(Tile tile) const { return grid().value_or(tile, 0); }

    /// `at` for every tile. The view lasts as long as this object.
    [[nodiscard]] Grid<const std::uint8_t> grid() const { return kinds_; }
    [[nodiscard]] Size size() const { return kinds_.size(); }

    /// The sources and how far each has grown, as bytes that are the same on every machine.
    [[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> save(Allocator allocator = {}) const;

    /// The terrain is not saved: `tiers` is the map as it was then. Every `SpreadId` means what it did.
    [[nodiscard]] static ELEVATION_API Result<Spread> restore(std::span<const std::byte> saved, const Tiers& tiers,
                                                              Workspace& workspace, Allocator allocator = {});

    /// What `snapshot` writes now. It grows with the most sources that the spread has held at once.
    [[nodiscard]] ELEVATION_API std::size_t snapshot_bytes() const;

    /// Copies the whole spread to the start of `out`, for rolling back. It allocates nothing. The bytes are for this
    /// process only: `save` is for files and checksums.
    [[nodiscard]] ELEVATION_API Status snapshot(std::span<std::byte> out) const;

    /// Goes back to a `snapshot` of a spread of this size, and returns bounds on the tiles that changed. Bytes after it
    /// are ignored. The same ids are given out again. It allocates only for more sources than this one has held.
    [[nodiscard]] ELEVATION_API Result<Rect> restore(std::span<const std::byte> snapshot);

private:
    Layer<std::uint8_t> kinds_;
    detail::Slots<detail::SpreadPatch, SpreadId> patches_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/spread/spread.ipp>
#endif
