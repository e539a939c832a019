#pragma once

// What a `LiveMap` keeps, and what can be placed on it.

#include <elevation/core/map.hpp>
#include <elevation/move/link_making.hpp>
#include <elevation/tiers/fog_options.hpp>

namespace elevation {

inline constexpr std::size_t max_mover_kinds = 64;

/// The most blockers that stand on one live map.
inline constexpr std::size_t max_blockers = std::size_t{1} << 20U;

/// The most links that one kind of mover has there.
inline constexpr std::size_t max_live_links = std::size_t{1} << 28U;

/// The chunk in which `LiveMap::save` puts all that is not terrain.
inline constexpr std::string_view live_tag = "LIVE";

/// One kind of unit on the ground. Its exits are always kept, at a byte a tile, and the rest on request.
struct MoverKind {
    std::uint8_t stops = blocked_by::anything; ///< The reasons that stop it.
    std::int32_t side = 1;                     ///< Of its footprint: 1..`max_footprint`.
    std::uint32_t climb_cost = 0;              ///< 0..`max_climb_cost`.
    Grid<const std::uint8_t> weights{};        ///< 1..255 for each tile. They are copied. Absent: all 1, for good.
    std::optional<JumpOptions> jumps{};        ///< The cliffs that it can jump. Their links follow each edit.

    std::int32_t clearance = 0; ///< The `limit` of `bake_clearance`, or 0 for no such grid.
    bool regions = true;        ///< They know of no links.
    bool reachability = false;
    bool jump_points = false;
    bool landmarks = false;
    bool search = false; ///< A `PathSearch` that may span ticks: it follows edits, and is rolled back.

    /// Room for this many links, with jumps: 0..`max_live_links`. To hold more, an edit allocates.
    std::size_t links = 0;
};

struct LiveOptions {
    std::span<const MoverKind> movers{}; ///< Up to `max_mover_kinds`, which are then numbered from 0.

    /// Layers to add for edits to write. `level`, `ramp` and `blocked` are always added.
    MapLayers layers{};

    bool pick_index = false;
    std::optional<FogOptions> fog{};
    bool spread = false;
    std::uint8_t spread_stops = blocked_by::anything; ///< Leave out the buildings' bit for creep that runs under them.

    std::size_t history_bytes = 0; ///< The budget of `History::create`, or 0 for no undo.

    /// Room that the map and each of its snapshots take at once. To hold more than this, they allocate.
    std::size_t blockers = 0;
    std::size_t viewers = 0;
    std::size_t spread_sources = 0;
};

/// Something that stands on the terrain for a time, and leaves it as it was: a building, a gate, a pier or smoke.
/// Blockers may overlap, and their order does not matter.
struct Blocker {
    Rect area{};                                 ///< At least one of its tiles is on the map.
    std::uint8_t reasons = blocked_by::obstacle; ///< The `blocked_by` bits that it sets.
    std::uint8_t lifts = 0;    ///< The terrain's bits that it covers, as a pier does `water`. Never another blocker's.
    bool blocks_sight = false; ///< The map needs its `sight_blockers` layer for this.

    friend constexpr bool operator==(const Blocker&, const Blocker&) = default;
};

/// Names a blocker until it is removed. `BlockerId{}` names none.
enum class BlockerId : std::uint64_t {};

} // namespace elevation
