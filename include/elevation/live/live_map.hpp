#pragma once

// One owner for a map that changes and for what is derived from it, so that nothing goes stale.

#include <elevation/detail/live/live_state.hpp>
#include <elevation/edit/cliff_brush.hpp>
#include <elevation/edit/sculpt.hpp>
#include <elevation/surface/pick_index.hpp>
#include <elevation/tiers/fog.hpp>
#include <elevation/tiers/spread.hpp>

namespace elevation {

/// A `LiveMap` as it was, in memory that is used again: keep one for each tick that a rollback may go back to.
/// It is for this program's memory, and not for a file or a peer.
class LiveSnapshot {
public:
    LiveSnapshot() = default;
    explicit LiveSnapshot(Allocator allocator)
        : grids_(allocator), blockers_(allocator), movers_(allocator), links_(allocator), landmarks_(allocator),
          searches_(allocator), fog_(allocator), spread_(allocator), history_(allocator) {}

    /// Until `LiveMap::snapshot` has written it.
    [[nodiscard]] bool empty() const { return grids_.empty(); }

    /// The bytes of state that it holds.
    [[nodiscard]] ELEVATION_API std::size_t size_bytes() const;

private:
    friend class LiveMap;

    std::uint64_t shape_ = 0;
    Buffer<std::byte> grids_;
    Buffer<detail::Slots<Blocker, BlockerId>::Slot> blockers_;
    Buffer<detail::SavedMover> movers_;
    Buffer<Link> links_;
    Buffer<std::byte> landmarks_;
    Buffer<std::byte> searches_;
    Buffer<std::byte> fog_;
    Buffer<std::byte> spread_;
    Buffer<std::byte> history_;
};

/// A map, the blockers on it, and whichever derived things were asked for. After each call here they are all up to
/// date, and equal a rebuild; but for landmarks, which stay admissible, and what the fog has explored.
///
/// An edit returns the tiles that it changed, and one that is refused changes nothing. Should memory run out after it
/// is made, it stands, and the next call follows it. Views, references and pointers last as long as this object, even
/// if it moves; but `fog`, `spread`, `pick_index`, `terrain` and `history` move with it.
/// A default or moved-from object has no tiles, and each call that can fail says so.
class LiveMap {
public:
    LiveMap() = default;

    /// A map that `save` made brings its blockers, weights, links, fog and spread, in place of the options' own.
    [[nodiscard]] static ELEVATION_API Result<LiveMap> create(Map map, const LiveOptions& options, Workspace& workspace,
                                                              Allocator allocator = {});

    /// The game, for `save_map` and then `create`: the bare terrain, with the blockers, weights, links, fog and spread
    /// in its chunk `live_tag`. Ids survive, and so do those that come next. The history and searches are left out.
    [[nodiscard]] ELEVATION_API Result<Map> save(Allocator allocator = {}) const;

    /// Each call that takes a workspace first reserves this much of it. It rises with the links, and only edits and
    /// `step_spread` may need more.
    [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }

    // The map as units find it, with its blockers.

    [[nodiscard]] Size size() const { return blocked_.size(); }

    [[nodiscard]] Tiers tiers() const {
        Tiers with_blockers = terrain_.tiers();
        with_blockers.size = size();
        with_blockers.blocked = blocked_;
        with_blockers.sight_blockers = sight_blockers_;
        return with_blockers;
    }

    [[nodiscard]] Surface surface() const {
        Surface with_blockers = terrain_.surface();
        with_blockers.tiers = tiers();
        return with_blockers;
    }

    // What is derived. `kind` counts `LiveOptions::movers`. What was not asked for is an object with no tiles.

    [[nodiscard]] std::size_t mover_kinds() const { return movers_.all().size(); }

    /// With its exits, weights and links. Take it again after an edit: it points to links only while it has some.
    [[nodiscard]] Mover mover(std::size_t kind) const { return kept(kind).view(tiers()); }

    /// For `find_path`: every index that this kind has.
    [[nodiscard]] ELEVATION_API PathOptions path_options(std::size_t kind) const;

    [[nodiscard]] Grid<const std::uint8_t> exits(std::size_t kind) const { return kept(kind).exits; }
    [[nodiscard]] Grid<const std::uint8_t> clearance(std::size_t kind) const { return kept(kind).clearance; }
    [[nodiscard]] const Regions& regions(std::size_t kind) const { return kept(kind).regions; }
    [[nodiscard]] Reachability& reachability(std::size_t kind) { return kept(kind).reachability; }

    /// For `find_path` and `resume_path` with a budget. Its route arrives on the same tick for every peer.
    [[nodiscard]] PathSearch& search(std::size_t kind) { return kept(kind).search; }

    [[nodiscard]] const PickIndex& pick_index() const { return pick_index_; }

    /// Add, move and remove viewers and sources yourself.
    [[nodiscard]] Fog& fog() { return fog_; }
    [[nodiscard]] const Fog& fog() const { return fog_; }
    [[nodiscard]] Spread& spread() { return spread_; }
    [[nodiscard]] const Spread& spread() const { return spread_; }

    /// `Spread::step`, stopped by `LiveOptions::spread_stops`.
    [[nodiscard]] ELEVATION_API Result<Rect> step_spread(Workspace& workspace);

    /// All that has changed since the last such call, which for the first is the whole map. Make it once a frame.
    [[nodiscard]] LiveChanges take_changes() { return std::exchange(changes_, {}); }

    // Blockers. They are no part of the terrain, so its edits and undo pass under them. A stale id is an
    // `ErrorCode::not_found`. Each call reads every blocker's rectangle, but for placing one that lifts nothing.

    [[nodiscard]] ELEVATION_API Result<BlockerId> place(const Blocker& blocker, Workspace& workspace);

    /// Opens a gate, or lets smoke drift.
    [[nodiscard]] ELEVATION_API Status change(BlockerId id, const Blocker& blocker, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Status remove(BlockerId id, Workspace& workspace);

    /// Nothing if the id is stale.
    [[nodiscard]] ELEVATION_API std::optional<Blocker> blocker(BlockerId id) const;

    // Edits to the terrain, as the free functions of the same names make them. They join the history's open stroke.

    [[nodiscard]] ELEVATION_API Result<Rect> set_level(Rect area, std::int32_t level, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> carve_ramp(Rect area, Workspace& workspace,
                                                        std::uint8_t stops = blocked_by::anything);
    [[nodiscard]] ELEVATION_API Result<Rect> destroy_ramp(Rect area, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> sculpt_cliffs(const CliffBrush& brush, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> sculpt(const Brush& brush, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> punch_holes(Rect area, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> repair_holes(Rect area, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> fell(Rect area, Workspace& workspace,
                                                  std::uint8_t reasons = blocked_by::obstacle);

    /// As `History` does them. They need `LiveOptions::history_bytes`.
    [[nodiscard]] ELEVATION_API Status end_stroke();
    [[nodiscard]] ELEVATION_API Result<Rect> undo(Workspace& workspace);
    [[nodiscard]] ELEVATION_API Result<Rect> redo(Workspace& workspace);

    /// The map without its blockers, which only `save` keeps. For any other edit, write to it, with `history()` if that
    /// is to be undone, and then call `update`. Its size and its set of layers must stay as they are.
    [[nodiscard]] Map& terrain() { return terrain_; }
    [[nodiscard]] const Map& terrain() const { return terrain_; }

    /// Null without `LiveOptions::history_bytes`.
    [[nodiscard]] History* history() { return history_ ? &*history_ : nullptr; }

    /// Follows an edit to the terrain's tiles of `dirty`, or to their corners.
    [[nodiscard]] ELEVATION_API Status update(Rect dirty, Workspace& workspace);

    // Edits to one kind of mover. They are not undone.

    /// `weight` is 1..255. The kind must have been given weights.
    [[nodiscard]] ELEVATION_API Status set_weight(std::size_t kind, Rect area, std::int32_t weight,
                                                  Workspace& workspace);

    /// Replaces all the links that the game gave it, such as portals. Both ends are on the ground, and none is a
    /// `jump`.
    [[nodiscard]] ELEVATION_API Status set_links(std::size_t kind, std::span<const Link> links, Workspace& workspace);

    /// Lets all landmarks learn of new walls, after which they too equal a rebuild. Peers call it on the same tick.
    [[nodiscard]] ELEVATION_API Status rebuild_landmarks(Workspace& workspace);

    // Rollback. It covers the terrain's layers, the history and all that is derived, but not the `Map`'s other fields.

    /// It changes nothing that can be read. It allocates the first time that it writes `out`, and then only beyond the
    /// room that `LiveOptions` asked for.
    [[nodiscard]] ELEVATION_API Status snapshot(LiveSnapshot& out);

    /// Goes back, or forward, to a snapshot of this map, or of one with the same size, scales, layers and options.
    /// Every id then means what it did, the ids given out next are those that were, and `undo` does what it would have.
    /// It costs a pass over the snapshot, and an update of the tiles that differ. On the same map, with a workspace of
    /// `scratch_bytes`, it allocates nothing.
    [[nodiscard]] ELEVATION_API Status restore(const LiveSnapshot& saved, Workspace& workspace);

private:
    enum class Touches : std::uint8_t { tiers, surface, both };

    /// Which of the things that snapshots hold are to follow an edit. After a rollback, none needs to.
    enum class Follow : std::uint8_t { everything, unsaved_only };

    [[nodiscard]] const detail::LiveMover& kept(std::size_t kind) const {
        return kind < mover_kinds() ? movers_.all()[kind] : no_mover_;
    }

    [[nodiscard]] detail::LiveMover& kept(std::size_t kind) {
        return kind < mover_kinds() ? movers_.all()[kind] : no_mover_;
    }

    // A game that is loaded brings its own, whatever the options were.
    [[nodiscard]] bool has_fog() const { return !fog_.size().empty(); }
    [[nodiscard]] bool has_spread() const { return !spread_.size().empty(); }

    template <class Edit>
    [[nodiscard]] ELEVATION_PER_ISA Result<Rect> edit_terrain(Touches touches, Workspace& workspace, const Edit& edit);

    template <class Visit>
    ELEVATION_PER_ISA void for_each_saved_grid(const Visit& visit);

    [[nodiscard]] ELEVATION_API Status create_movers(std::span<const MoverKind> kinds, const detail::SavedGame& saved,
                                                     Workspace& workspace, Allocator allocator);
    [[nodiscard]] ELEVATION_API Status make_link_room(detail::LiveMover& own, std::size_t links, Workspace& workspace);
    [[nodiscard]] ELEVATION_API Status require_sound() const;
    [[nodiscard]] ELEVATION_API Status require_kind(std::size_t kind) const;
    [[nodiscard]] ELEVATION_API Status require_history() const;
    [[nodiscard]] ELEVATION_API Status prepare(Workspace& workspace) const;
    [[nodiscard]] ELEVATION_API std::uint64_t shape();
    [[nodiscard]] ELEVATION_API Status reserve_snapshot(LiveSnapshot& out);
    [[nodiscard]] ELEVATION_API Status restore_movers(const LiveSnapshot& saved, Workspace& workspace);
    ELEVATION_API void lay_blockers(Rect area);
    [[nodiscard]] ELEVATION_API Status catch_up(Workspace& workspace, Follow follow = Follow::everything);

    Map terrain_;
    Layer<std::uint8_t> blocked_; ///< These two are the terrain's, with the blockers laid over them.
    Layer<std::uint8_t> sight_blockers_;
    detail::Slots<Blocker, BlockerId> blockers_;
    detail::LiveMovers movers_;
    detail::LiveMover no_mover_;
    PickIndex pick_index_;
    Fog fog_;
    Spread spread_;
    std::optional<History> history_;

    LiveOptions options_{}; ///< Without its movers, which were the caller's.
    std::size_t scratch_bytes_ = 0;
    DirtyRects stale_tiers_; ///< What has yet to be followed. Between calls, only after a failure.
    DirtyRects stale_surface_;
    LiveChanges changes_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/live/live_edits.ipp>
#include <elevation/detail/live/live_map.ipp>
#include <elevation/detail/live/rollback.ipp>
#endif
