#pragma once

// Makes and updates all that one kind of mover keeps, each thing after those that it reads.

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/live/live_state.hpp>
#include <elevation/tiers/exits.hpp>

namespace elevation::detail::inline ELEVATION_ISA::mover_upkeep {

/// While a rollback is followed, the links of both states stand side by side.
inline constexpr std::size_t states_at_once = 2;

/// With `room` for links.
inline std::size_t scratch_bytes(const LiveMover& kept, const Tiers& tiers, std::size_t room) {
    const MoverKind& kind = kept.kind;
    const Size size = tiers.size;
    const std::size_t grids =
        larger(kind.side == 1 ? bake_exits_scratch_bytes(size) : bake_footprint_exits_scratch_bytes(size),
               kind.clearance != 0 ? bake_clearance_scratch_bytes(size) : 0);
    const std::size_t indexes = larger(kind.regions ? Regions::scratch_bytes(size) : 0,
                                       kind.landmarks ? Landmarks::scratch_bytes(kept.view(tiers)) : 0);
    const std::size_t links =
        larger(link_making_scratch_bytes(room),
               kind.reachability ? Reachability::scratch_bytes(kept.view(tiers), states_at_once * room) : 0);
    return larger(larger(grids, indexes), links);
}

/// Makes `room` for links in all that holds them.
inline Status reserve_links(LiveMover& kept, std::size_t room) {
    if (kept.links.size().empty()) {
        ELEVATION_TRY(assign(kept.links, Links::create(kept.exits.size(), {}, kept.own_links.allocator())));
    }
    ELEVATION_TRY(kept.own_links.reserve(room));
    ELEVATION_TRY(kept.links.reserve(states_at_once * room));
    return kept.reachability.size().empty() ? Status{} : kept.reachability.reserve(states_at_once * room);
}

inline Status make_reachability(LiveMover& kept, const Mover& mover, Workspace& workspace) {
    Result<Reachability> made = Reachability::create(mover, workspace, kept.own_links.allocator());
    ELEVATION_TRY(made);
    ELEVATION_TRY(made->reserve(states_at_once * kept.link_room));
    return assign(kept.reachability, std::move(made));
}

inline Status require_own_links(std::span<const Link> links, Size size) {
    for (const Link& link : links) {
        ELEVATION_TRY(validate(link, size));
        if (link.from.deck != 0 || link.to.deck != 0 || link.kind == link_kind::jump) {
            const char* const fault = link.kind == link_kind::jump ? "the kind's `jumps` makes the links of kind jump"
                                                                   : "a live map has no decks";
            return Error{ErrorCode::invalid_argument, fault}.within("the link from ", link.from.tile, " to ",
                                                                    link.to.tile);
        }
    }
    return {};
}

/// `links` are the game's own, and are sound.
inline Status create(LiveMover& kept, const MoverKind& kind, Buffer<Link> links, const Tiers& map,
                     Workspace& workspace) {
    const Allocator allocator = links.allocator();
    const Tiers tiers = map.stopped_by(kind.stops);
    ELEVATION_TRY(require_in_range("clearance", kind.clearance, 0, max_footprint));
    ELEVATION_TRY(allow_grid("weights", kind.weights, tiers.size));
    kept.kind = kind;
    kept.kind.weights = {};
    kept.own_links = std::move(links);
    ELEVATION_TRY(copy_into(kept.weights, kind.weights, allocator));
    ELEVATION_TRY(assign(kept.exits, Layer<std::uint8_t>::create(tiers.size, 0, allocator)));
    ELEVATION_TRY(validate(kept.view(map)));
    ELEVATION_TRY(bake_footprint_exits(tiers, kind.side, kept.exits, workspace));
    if (kind.jumps || !kept.own_links.empty()) {
        ELEVATION_TRY(assign(kept.links, Links::create(tiers.size, kept.own_links, allocator)));
    }
    if (kind.jumps) {
        ELEVATION_TRY(bake_jumps(kept.view(map), kept.links, workspace, *kind.jumps));
    }
    if (kind.clearance != 0) {
        ELEVATION_TRY(assign(kept.clearance, Layer<std::uint8_t>::create(tiers.size, 0, allocator)));
        ELEVATION_TRY(bake_clearance(tiers, kind.clearance, kept.clearance, workspace));
    }
    const Mover mover = kept.view(map);
    if (kind.regions) {
        ELEVATION_TRY(assign(kept.regions, kind.side == 1 ? Regions::create(tiers, workspace, allocator)
                                                          : Regions::create(mover.ground.exits, workspace, allocator)));
    }
    if (kind.reachability) {
        ELEVATION_TRY(make_reachability(kept, mover, workspace));
    }
    if (kind.search) {
        ELEVATION_TRY(assign(kept.search, PathSearch::create(mover, allocator)));
    }
    if (kind.jump_points) {
        ELEVATION_TRY(assign(kept.jump_points, JumpPoints::create(mover, allocator)));
    }
    return kind.landmarks ? assign(kept.landmarks, Landmarks::create(mover, workspace, allocator)) : Status{};
}

/// Updates the grids, regions and jumps, and marks where the route indexes are stale.
inline Status follow_tiers(LiveMover& kept, const Tiers& map, const DirtyRects& edited, Workspace& workspace) {
    const MoverKind& kind = kept.kind;
    const Tiers tiers = map.stopped_by(kind.stops);
    // All the exits come first, since what follows reads beyond one rectangle.
    DirtyRects rewritten;
    for (const Rect dirty : edited) {
        const Result<Rect> area = update_footprint_exits(tiers, kind.side, dirty, kept.exits, workspace);
        ELEVATION_TRY(area);
        rewritten.add(*area);
        kept.stale.add(*area);
    }
    for (const Rect dirty : edited) {
        if (kind.clearance != 0) {
            ELEVATION_TRY(update_clearance(tiers, kind.clearance, dirty, kept.clearance, workspace));
        }
        if (kind.regions && kind.side == 1) {
            ELEVATION_TRY(kept.regions.update(tiers, dirty, workspace));
        }
        if (kind.jumps) {
            const Result<Rect> relinked = update_jumps(kept.view(map), dirty, kept.links, workspace, *kind.jumps);
            ELEVATION_TRY(relinked);
            kept.stale.add(*relinked);
        }
    }
    if (kind.regions && kind.side != 1) {
        for (const Rect area : rewritten) {
            ELEVATION_TRY(kept.regions.update(kept.exits.grid(), area, workspace));
        }
    }
    return {};
}

/// `Reachability` reads three tiles beyond a rectangle, and must find no other that is stale there.
static_assert(DirtyRects::least_gap > 6);

/// `with_saved` is for the landmarks and the search, which a rollback has put right already.
inline Status follow_routes(LiveMover& kept, const Tiers& map, bool with_saved, Workspace& workspace) {
    const Mover mover = kept.view(map);
    if (kept.kind.reachability && kept.reachability.size().empty()) { // It ran out of memory before.
        ELEVATION_TRY(make_reachability(kept, mover, workspace));
    }
    for (const Rect dirty : kept.stale) {
        if (kept.kind.jump_points) {
            ELEVATION_TRY(kept.jump_points.update(mover, dirty));
        }
        if (kept.kind.reachability) {
            ELEVATION_TRY(kept.reachability.update(mover, dirty, workspace));
        }
        if (with_saved) {
            kept.search.update(dirty);
        }
        if (kept.kind.landmarks && with_saved) {
            const std::uint32_t before = kept.landmarks.revision();
            ELEVATION_TRY(kept.landmarks.update(mover, dirty, workspace));
            if (kept.landmarks.revision() != before) {
                kept.landmarks_digest.reset();
            }
        }
    }
    return {};
}

/// It cannot fail once there is room for the links.
inline Status set_links(LiveMover& kept, std::span<const Link> links, Workspace& workspace) {
    if (std::equal(links.begin(), links.end(), kept.own_links.begin(), kept.own_links.end())) {
        return {};
    }
    // The indexes find a link by either end, so what lies between the ends is not stale.
    const auto mark_ends = [&] {
        for (const Link& link : kept.own_links) {
            kept.stale.add(Rect::at(link.from.tile));
            kept.stale.add(Rect::at(link.to.tile));
        }
    };
    mark_ends();
    ELEVATION_TRY(kept.own_links.assign(links));
    mark_ends();
    for (;;) {
        const std::span<const Link> held = kept.links.all();
        const auto old = std::find_if(held.begin(), held.end(), [](Link link) { return link.kind != link_kind::jump; });
        if (old == held.end()) {
            break;
        }
        ELEVATION_TRY(kept.links.replace(old->kind, everywhere, {}, workspace));
    }
    ELEVATION_TRY(kept.links.add({kept.own_links.data(), kept.own_links.size()}, workspace));
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::mover_upkeep
