#pragma once

// Exits, regions and route indexes take many times the memory of the map, and a rollback finds nearly all of them as
// they were. So a snapshot leaves them out, and restoring compares the grids, and updates where they differ.
// Landmarks cannot be left out, but they seldom change: a digest says when they need no copying.

#include <elevation/detail/base/digest.hpp>
#include <elevation/detail/grid/changed_cells.hpp>
#include <elevation/detail/live/mover_upkeep.hpp>
#include <elevation/live/live_map.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::rollback {

/// The lists of stale rectangles that a change to a grid belongs in.
using Marks = std::initializer_list<DirtyRects*>;

inline constexpr std::size_t viewer_bytes = sizeof(Slots<FogViewer, ViewerId>::Slot);
inline constexpr std::size_t goal_bytes = 64 * sizeof(PathTarget); ///< The room that a `PathSearch` starts with.
inline constexpr std::size_t source_bytes = sizeof(Slots<SpreadPatch, SpreadId>::Slot);

/// Room for `count` values. When it must grow, it takes `spare` more.
template <class T>
Status make_room(Buffer<T>& values, std::size_t count, std::size_t spare) {
    return count <= values.capacity() && values.capacity() != 0 ? Status{} : values.reserve(count + spare);
}

inline std::size_t landmark_bytes(const LiveMover& kept) {
    return kept.kind.landmarks ? kept.landmarks.snapshot_bytes() : 0;
}

inline std::uint64_t digest_of(const Landmarks& landmarks) {
    Digest digest;
    digest.add_number(landmarks.revision());
    digest.add(std::as_bytes(std::span{costs_of(landmarks), landmarks.place_count()}));
    return digest.value();
}

template <class T, class At>
void restore_grid(const std::byte* from, Layer<T, At>& layer, Rect map, Marks marks) {
    // A corner belongs to the tiles on its west and south too.
    constexpr std::int32_t rim = std::is_same_v<At, Corner> ? 1 : 0;
    copy_changed_cells(from, layer.grid(), [&](Rect cells) {
        for (DirtyRects* const stale : marks) {
            stale->add(Rect{cells.x0 - rim, cells.y0 - rim, cells.x1, cells.y1}.clipped(map));
        }
    });
}

} // namespace detail::inline ELEVATION_ISA::rollback

ELEVATION_API std::size_t LiveSnapshot::size_bytes() const {
    return grids_.size() + blockers_.size() * sizeof(blockers_[0]) + links_.size() * sizeof(Link) + landmarks_.size() +
           searches_.size() + fog_.size() + spread_.size() + history_.size();
}

/// Calls `visit(layer, marks)`, for absent layers too.
template <class Visit>
ELEVATION_PER_ISA void LiveMap::for_each_saved_grid(const Visit& visit) {
    using detail::rollback::Marks;
    visit(terrain_.level, Marks{&stale_tiers_, &stale_surface_});
    visit(terrain_.ramp, Marks{&stale_tiers_, &stale_surface_});
    visit(terrain_.blocked, Marks{});
    visit(terrain_.sight_blockers, Marks{});
    visit(blocked_, Marks{&stale_tiers_});
    visit(sight_blockers_, Marks{&changes_.tiles});
    visit(terrain_.unbuildable, Marks{&changes_.tiles});
    visit(terrain_.water_depth_256ths, Marks{&changes_.tiles});
    visit(terrain_.holes, Marks{&stale_surface_});
    visit(terrain_.smooth, Marks{&stale_surface_});
    visit(terrain_.centres, Marks{&stale_surface_});
    for (detail::LiveMover& own : movers_.all()) {
        visit(own.weights, Marks{&own.stale});
    }
}

/// A digest of all that a snapshot's layout and meaning depend on.
ELEVATION_API std::uint64_t LiveMap::shape() {
    detail::Digest digest;
    const auto add = [&](auto... numbers) { (digest.add_number(static_cast<std::int64_t>(numbers)), ...); };
    add(size().width, size().height, has_fog(), has_spread(), options_.spread_stops, history_.has_value());
    // These are not rolled back, and the heights would mean something else without them.
    add(detail::same_bits<std::uint32_t>(terrain_.tier_height), detail::same_bits<std::uint32_t>(terrain_.smooth_scale),
        terrain_.altitude.offsets.cells().size());
    for_each_saved_grid([&](const auto& layer, detail::rollback::Marks) { add(layer.cells().size()); });
    for (const detail::LiveMover& own : movers_.all()) {
        const MoverKind& kind = own.kind;
        const JumpOptions jumps = kind.jumps.value_or(JumpOptions{.down = -1});
        add(kind.stops, kind.side, kind.climb_cost, kind.regions, kind.jump_points, kind.landmarks,
            own.search.memory_bytes(), jumps.down, jumps.up, jumps.gap, jumps.over, jumps.cost);
    }
    return digest.value();
}

ELEVATION_API Status LiveMap::reserve_snapshot(LiveSnapshot& out) {
    namespace rollback = detail::rollback;
    std::size_t grids = 0;
    std::size_t links = 0;
    std::size_t asked_links = 0;
    std::size_t landmarks = 0;
    std::size_t searches = 0;
    std::size_t longest_searches = 0;
    for_each_saved_grid([&](const auto& layer, rollback::Marks) { grids += layer.cells().size_bytes(); });
    for (const detail::LiveMover& own : movers_.all()) {
        links += own.own_links.size();
        asked_links += own.kind.links;
        landmarks += rollback::landmark_bytes(own);
        searches += own.search.snapshot_bytes();
        longest_searches += own.kind.search ? own.search.memory_bytes() + rollback::goal_bytes : 0;
    }
    const std::size_t blockers = blockers_.all().size();
    const std::size_t fog = has_fog() ? fog_.snapshot_bytes() : 0;
    const std::size_t spread = has_spread() ? spread_.snapshot_bytes() : 0;
    // Some more than was asked for, or a game that gains a unit a tick would allocate on each.
    const auto spare = [](std::size_t bytes, std::size_t asked) { return bytes == 0 ? 0 : asked + 16384; };
    ELEVATION_TRY(out.grids_.reserve(grids));
    ELEVATION_TRY(out.movers_.reserve(mover_kinds()));
    ELEVATION_TRY(out.landmarks_.reserve(landmarks));
    ELEVATION_TRY(out.history_.reserve(history_ ? history_->max_snapshot_bytes() : 0));
    ELEVATION_TRY(rollback::make_room(out.searches_, searches, longest_searches));
    ELEVATION_TRY(rollback::make_room(out.links_, links, detail::larger(links, asked_links)));
    ELEVATION_TRY(rollback::make_room(out.blockers_, blockers, detail::larger(blockers, options_.blockers)));
    ELEVATION_TRY(rollback::make_room(out.fog_, fog, spare(fog, options_.viewers * rollback::viewer_bytes)));
    ELEVATION_TRY(
        rollback::make_room(out.spread_, spread, spare(spread, options_.spread_sources * rollback::source_bytes)));

    if (const std::uint64_t own_shape = shape(); std::exchange(out.shape_, own_shape) != own_shape) {
        out.movers_.clear();
    }
    ELEVATION_TRY(out.grids_.resize(grids));
    ELEVATION_TRY(out.movers_.resize(mover_kinds()));
    ELEVATION_TRY(out.landmarks_.resize(landmarks));
    ELEVATION_TRY(out.history_.resize(history_ ? history_->snapshot_bytes() : 0));
    ELEVATION_TRY(out.searches_.resize(searches));
    ELEVATION_TRY(out.fog_.resize(fog));
    return out.spread_.resize(spread);
}

ELEVATION_API Status LiveMap::snapshot(LiveSnapshot& out) {
    ELEVATION_TRY(require_sound());
    const std::span<detail::LiveMover> movers = movers_.all();
    if (!stale_tiers_.empty() ||
        std::any_of(movers.begin(), movers.end(), [](const detail::LiveMover& own) { return !own.stale.empty(); })) {
        return Error{ErrorCode::busy, "an edit failed before all had followed it: first call update"};
    }
    ELEVATION_TRY(reserve_snapshot(out));
    ELEVATION_TRY(has_fog() ? fog_.snapshot(out.fog_) : Status{});
    ELEVATION_TRY(has_spread() ? spread_.snapshot(out.spread_) : Status{});
    ELEVATION_TRY(history_ && !out.history_.empty() ? history_->snapshot(out.history_) : Status{});
    ELEVATION_TRY(out.blockers_.assign(blockers_.all()));
    std::byte* grid = out.grids_.data();
    for_each_saved_grid([&](const auto& layer, detail::rollback::Marks) {
        grid = std::copy_n(std::as_bytes(layer.cells()).data(), layer.cells().size_bytes(), grid);
    });

    out.links_.clear();
    std::span<std::byte> landmarks = out.landmarks_;
    std::span<std::byte> searches = out.searches_;
    for (std::size_t kind = 0; kind < movers.size(); ++kind) {
        detail::LiveMover& own = movers[kind];
        detail::SavedMover& saved = out.movers_[kind];
        ELEVATION_TRY(out.links_.append(own.own_links));
        if (own.kind.landmarks && !own.landmarks_digest) {
            own.landmarks_digest = detail::rollback::digest_of(own.landmarks);
        }
        if (saved.landmarks_digest != own.landmarks_digest) {
            ELEVATION_TRY(own.landmarks.snapshot(landmarks));
        }
        saved = {.own_links = own.own_links.size(),
                 .links = own.links.all().size(),
                 .search_bytes = own.search.snapshot_bytes(),
                 .goals = detail::state_of(own.search).targets.size(),
                 .landmarks_digest = own.landmarks_digest,
                 .landmarks = detail::costs_of(own.landmarks),
                 .jumps = detail::runs_of(own.jump_points)};
        ELEVATION_TRY(saved.search_bytes != 0 ? own.search.snapshot(searches) : Status{});
        searches = searches.subspan(saved.search_bytes);
        landmarks = landmarks.subspan(detail::rollback::landmark_bytes(own));
    }
    return {};
}

ELEVATION_API Status LiveMap::restore(const LiveSnapshot& saved, Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    if (saved.empty()) {
        return Error{ErrorCode::invalid_argument, "the snapshot is empty: nothing has been written to it"};
    }
    if (saved.shape_ != shape()) {
        return Error{ErrorCode::size_mismatch,
                     "the snapshot is of a live map with another size, scales, layers or options"};
    }
    for (std::size_t kind = 0; kind < mover_kinds(); ++kind) {
        detail::LiveMover& own = movers_.all()[kind];
        ELEVATION_TRY(
            make_link_room(own, detail::larger(own.links.all().size(), saved.movers_[kind].links), workspace));
        ELEVATION_TRY(detail::state_of(own.search).targets.reserve(saved.movers_[kind].goals));
    }
    ELEVATION_TRY(history_ ? detail::prepare_restore(*history_, saved.history_) : Status{});
    ELEVATION_TRY(blockers_.reserve(saved.blockers_.size()));
    if (has_spread()) {
        ELEVATION_TRY(spread_.reserve((saved.spread_.size() - size().area()) / detail::rollback::source_bytes));
    }
    // The last call that can refuse, and the first that writes.
    ELEVATION_TRY(has_fog() ? fog_.restore(saved.fog_) : Status{});

    if (has_spread()) {
        const Result<Rect> repainted = spread_.restore(saved.spread_);
        ELEVATION_TRY(repainted);
        changes_.spread.add(*repainted);
    }
    ELEVATION_TRY(blockers_.resize(saved.blockers_.size()));
    std::copy(saved.blockers_.begin(), saved.blockers_.end(), blockers_.all().begin());
    const std::byte* grid = saved.grids_.data();
    for_each_saved_grid([&](auto& layer, detail::rollback::Marks marks) {
        detail::rollback::restore_grid(grid, layer, Rect::of(size()), marks);
        grid += layer.cells().size_bytes();
    });
    ELEVATION_TRY(history_ ? history_->restore(saved.history_) : Status{});
    ELEVATION_TRY(restore_movers(saved, workspace));
    return catch_up(workspace, Follow::unsaved_only);
}

ELEVATION_API Status LiveMap::restore_movers(const LiveSnapshot& saved, Workspace& workspace) {
    std::span<const Link> links = saved.links_;
    std::span<const std::byte> landmarks = saved.landmarks_;
    std::span<const std::byte> searches = saved.searches_;
    for (std::size_t kind = 0; kind < mover_kinds(); ++kind) {
        detail::LiveMover& own = movers_.all()[kind];
        const detail::SavedMover& was = saved.movers_[kind];
        ELEVATION_TRY(detail::mover_upkeep::set_links(own, links.first(was.own_links), workspace));
        if (std::exchange(own.landmarks_digest, was.landmarks_digest) != was.landmarks_digest) {
            ELEVATION_TRY(own.landmarks.restore(landmarks));
        }
        ELEVATION_TRY(was.search_bytes != 0 ? own.search.restore(searches) : Status{});
        detail::PathPremises& premises = detail::state_of(own.search).premises;
        premises.landmarks = premises.landmarks == was.landmarks ? detail::costs_of(own.landmarks) : premises.landmarks;
        premises.jumps = premises.jumps == was.jumps ? detail::runs_of(own.jump_points) : premises.jumps;
        links = links.subspan(was.own_links);
        landmarks = landmarks.subspan(detail::rollback::landmark_bytes(own));
        searches = searches.subspan(was.search_bytes);
    }
    return {};
}

} // namespace elevation
