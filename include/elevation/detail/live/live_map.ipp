#pragma once

// An edit marks rectangles as stale, and `catch_up` hands them to everything that is derived. Each of those steps can
// be taken twice, so a mark is dropped only when all have succeeded.

#include <elevation/detail/live/mover_upkeep.hpp>
#include <elevation/live/live_map.hpp>
#include <elevation/surface/mesh.hpp>

namespace elevation {

ELEVATION_API Result<LiveMap> LiveMap::create(Map map, const LiveOptions& options, Workspace& workspace,
                                              Allocator allocator) {
    ELEVATION_TRY(validate(map.surface()));
    if (options.movers.size() > max_mover_kinds) {
        return Error{ErrorCode::too_large, options.movers.size(), " kinds of mover are over the limit of ",
                     max_mover_kinds};
    }
    if (options.blockers > max_blockers) {
        return Error{ErrorCode::too_large, options.blockers, " blockers are over the limit of ", max_blockers};
    }
    LiveMap live;
    live.options_ = options;
    live.options_.movers = {};
    MapLayers layers = options.layers;
    layers.level = layers.ramp = layers.blocked = true;
    ELEVATION_TRY(map.add_layers(layers, allocator));
    live.terrain_ = std::move(map);
    ELEVATION_TRY(detail::copy_into(live.blocked_, live.terrain_.blocked, allocator));
    ELEVATION_TRY(detail::copy_into(live.sight_blockers_, live.terrain_.sight_blockers, allocator));
    live.blockers_ = detail::Slots<Blocker, BlockerId>{allocator};
    ELEVATION_TRY(live.blockers_.reserve(options.blockers));

    const Tiers tiers = live.tiers();
    ELEVATION_TRY(assign(live.movers_, detail::LiveMovers::create(options.movers.size(), allocator)));
    for (std::size_t kind = 0; kind < options.movers.size(); ++kind) {
        detail::LiveMover& kept = live.movers_.all()[kind];
        if (const Status made = detail::mover_upkeep::create(kept, options.movers[kind], tiers, workspace, allocator);
            !made) {
            return made.error().within("mover ", kind);
        }
        live.scratch_bytes_ = detail::larger(live.scratch_bytes_, detail::mover_upkeep::scratch_bytes(kept, tiers));
    }
    if (options.pick_index) {
        ELEVATION_TRY(assign(live.pick_index_, PickIndex::create(live.surface(), workspace, allocator)));
    }
    if (options.fog) {
        ELEVATION_TRY(assign(live.fog_, Fog::create(tiers, *options.fog, allocator)));
        ELEVATION_TRY(live.fog_.reserve(options.viewers));
        live.scratch_bytes_ = detail::larger(live.scratch_bytes_, Fog::scratch_bytes());
    }
    if (options.spread) {
        ELEVATION_TRY(assign(live.spread_, Spread::create(tiers.size, allocator)));
        ELEVATION_TRY(live.spread_.reserve(options.spread_sources));
    }
    if (options.history_bytes != 0) {
        ELEVATION_TRY(assign(live.history_.emplace(), History::create(options.history_bytes, allocator)));
    }
    ELEVATION_TRY(live.prepare(workspace));
    for (DirtyRects* const all :
         {&live.changes_.tiles, &live.changes_.meshes, &live.changes_.routes, &live.changes_.spread}) {
        all->add(Rect::of(tiers.size));
    }
    return live;
}

ELEVATION_API Status LiveMap::require_sound() const {
    ELEVATION_TRY(detail::require_made("LiveMap", size()));
    ELEVATION_TRY(validate(terrain_.surface()));
    if (terrain_.size != size() || terrain_.blocked.empty() ||
        terrain_.sight_blockers.empty() != sight_blockers_.empty()) {
        return Error{ErrorCode::size_mismatch,
                     "the terrain's size or layers have changed: name the layers in LiveOptions::layers instead"};
    }
    if ((has_fog() && fog_.size() != size()) || (has_spread() && spread_.size() != size())) {
        return Error{ErrorCode::size_mismatch, "the fog or the spread was replaced by one that is not ", size()};
    }
    return {};
}

ELEVATION_API Status LiveMap::prepare(Workspace& workspace) const {
    ELEVATION_TRY(require_sound());
    return workspace.reserve(scratch_bytes_);
}

ELEVATION_API Status LiveMap::catch_up(Workspace& workspace, Follow follow) {
    const Tiers map = tiers();
    for (const Rect dirty : stale_surface_) {
        changes_.tiles.add(dirty);
        changes_.meshes.add(mesh_area_of(dirty).clipped(Rect::of(size())));
        if (options_.pick_index) {
            ELEVATION_TRY(pick_index_.update(surface(), dirty, workspace));
        }
    }
    stale_surface_.clear();

    for (const Rect dirty : stale_tiers_) {
        changes_.tiles.add(dirty);
        if (has_fog() && follow == Follow::everything) {
            ELEVATION_TRY(fog_.update(map, dirty, workspace));
        }
        if (has_spread() && follow == Follow::everything) {
            const Result<Rect> repainted = spread_.update(map.stopped_by(options_.spread_stops), dirty, workspace);
            ELEVATION_TRY(repainted);
            changes_.spread.add(*repainted);
        }
    }
    for (detail::LiveMover& kept : movers_.all()) {
        ELEVATION_TRY(detail::mover_upkeep::follow_tiers(kept, map, stale_tiers_, workspace));
        ELEVATION_TRY(detail::mover_upkeep::follow_routes(kept, map, follow == Follow::everything, workspace));
        for (const Rect dirty : kept.stale) {
            changes_.routes.add(dirty);
        }
        kept.stale.clear();
    }
    stale_tiers_.clear();
    return {};
}

ELEVATION_API PathOptions LiveMap::path_options(std::size_t kind) const {
    const detail::LiveMover& own = kept(kind);
    return {.landmarks = own.kind.landmarks ? &own.landmarks : nullptr,
            .jump_points = own.kind.jump_points ? &own.jump_points : nullptr,
            .regions = own.regions.size().empty() ? nullptr : &own.regions};
}

ELEVATION_API Result<Rect> LiveMap::step_spread(Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    ELEVATION_TRY(catch_up(workspace));
    Result<Rect> repainted = spread_.step(tiers().stopped_by(options_.spread_stops), workspace);
    ELEVATION_TRY(repainted);
    changes_.spread.add(*repainted);
    return repainted;
}

ELEVATION_API Status LiveMap::require_kind(std::size_t kind) const {
    if (kind >= mover_kinds()) {
        return Error{ErrorCode::invalid_argument, "kind is ",    kind,
                     ", and the map has ",        mover_kinds(), " kinds of mover, from 0"};
    }
    return {};
}

ELEVATION_API Status LiveMap::set_weight(std::size_t kind, Rect area, std::int32_t weight, Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    ELEVATION_TRY(require_kind(kind));
    ELEVATION_TRY(detail::require_in_range("weight", weight, 1, 255));
    detail::LiveMover& own = movers_.all()[kind];
    if (own.weights.empty()) {
        return Error{ErrorCode::size_mismatch, "mover ", kind, " has no weights: give its MoverKind a grid of them"};
    }
    own.weights.grid().window(area).fill(static_cast<std::uint8_t>(weight));
    own.stale.add(area.clipped(Rect::of(size())));
    return catch_up(workspace);
}

ELEVATION_API Status LiveMap::set_links(std::size_t kind, std::span<const Link> links, Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    ELEVATION_TRY(require_kind(kind));
    for (const Link& link : links) {
        ELEVATION_TRY(validate(link, size()));
        if (link.from.deck != 0 || link.to.deck != 0 || link.kind == link_kind::jump) {
            const char* const fault = link.kind == link_kind::jump ? "MoverKind::jumps makes the links of kind jump"
                                                                   : "a live map has no decks";
            return Error{ErrorCode::invalid_argument, fault}.within("the link from ", link.from.tile, " to ",
                                                                    link.to.tile);
        }
    }
    detail::LiveMover& own = movers_.all()[kind];
    ELEVATION_TRY(detail::mover_upkeep::reserve_links(own, links.size(), workspace));
    ELEVATION_TRY(detail::mover_upkeep::set_links(own, links, workspace));
    return catch_up(workspace);
}

ELEVATION_API Status LiveMap::rebuild_landmarks(Workspace& workspace) {
    ELEVATION_TRY(prepare(workspace));
    ELEVATION_TRY(catch_up(workspace));
    for (detail::LiveMover& own : movers_.all()) {
        if (own.kind.landmarks) {
            own.landmarks_digest.reset();
            ELEVATION_TRY(own.landmarks.rebuild(own.view(tiers()), workspace));
        }
    }
    return {};
}

} // namespace elevation
