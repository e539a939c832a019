#pragma once

// An edit marks rectangles as stale, and `catch_up` hands them to everything that is derived. Each of those steps can
// be taken twice, so a mark is dropped only when all have succeeded.

#include <elevation/detail/live/mover_upkeep.hpp>
#include <elevation/detail/live/saved_game.hpp>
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

    detail::SavedGame saved;
    ELEVATION_TRY(assign(saved, detail::saved_game::open(live.terrain_)));
    const Tiers tiers = live.tiers();
    ELEVATION_TRY(detail::saved_game::read_blockers(saved, tiers, live.blockers_));
    live.lay_blockers(everywhere);
    live.stale_tiers_.clear();

    ELEVATION_TRY(live.create_movers(options.movers, saved, workspace, allocator));
    if (options.pick_index) {
        ELEVATION_TRY(assign(live.pick_index_, PickIndex::create(live.surface(), workspace, allocator)));
    }
    if (options.fog || !saved.fog.empty()) {
        ELEVATION_TRY(assign(live.fog_, saved.fog.empty()
                                            ? Fog::create(tiers, options.fog.value_or(FogOptions{}), allocator)
                                            : Fog::restore(saved.fog, tiers, workspace, allocator)));
        ELEVATION_TRY(live.fog_.reserve(options.viewers));
        live.scratch_bytes_ = detail::larger(live.scratch_bytes_, Fog::scratch_bytes());
    }
    if (options.spread || !saved.spread.empty()) {
        const Tiers soil = tiers.stopped_by(options.spread_stops);
        ELEVATION_TRY(assign(live.spread_, saved.spread.empty()
                                               ? Spread::create(tiers.size, allocator)
                                               : Spread::restore(saved.spread, soil, workspace, allocator)));
        ELEVATION_TRY(live.spread_.reserve(options.spread_sources));
    }
    // It would soon be out of date, and a save of the bare terrain would bring it back.
    ELEVATION_TRY(saved.is_present ? remove_chunk(live.terrain_, live_tag) : Status{});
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

ELEVATION_API Status LiveMap::create_movers(std::span<const MoverKind> kinds, const detail::SavedGame& saved,
                                            Workspace& workspace, Allocator allocator) {
    ELEVATION_TRY(detail::saved_game::require_kinds(saved, kinds.size()));
    ELEVATION_TRY(assign(movers_, detail::LiveMovers::create(kinds.size(), allocator)));
    const auto create_one = [&](detail::LiveMover& own, MoverKind kind, const detail::SavedGame::Kind& was) -> Status {
        Buffer<Link> links{allocator};
        ELEVATION_TRY(detail::saved_game::read_links(was.links, size(), links));
        kind.weights = was.weights.empty() ? kind.weights : was.weights;
        ELEVATION_TRY(detail::mover_upkeep::create(own, kind, std::move(links), tiers(), workspace));
        scratch_bytes_ = detail::larger(scratch_bytes_, detail::mover_upkeep::scratch_bytes(own, tiers(), 0));
        return make_link_room(own, detail::larger(kind.links, own.links.all().size()), workspace);
    };
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        if (const Status made = create_one(movers_.all()[kind], kinds[kind], saved.kinds[kind]); !made) {
            return made.error().within("mover ", kind);
        }
    }
    return {};
}

/// Each state that a mover has been in has had room, so that going back to one needs no more.
ELEVATION_API Status LiveMap::make_link_room(detail::LiveMover& own, std::size_t links, Workspace& workspace) {
    if (links <= own.link_room) {
        return {};
    }
    if (links > max_live_links) {
        return Error{ErrorCode::too_large, links, " links are over the limit of ", max_live_links};
    }
    const std::size_t room = links <= own.kind.links ? links : detail::smaller(links + links / 2, max_live_links);
    const std::size_t scratch = detail::larger(scratch_bytes_, detail::mover_upkeep::scratch_bytes(own, tiers(), room));
    ELEVATION_TRY(detail::mover_upkeep::reserve_links(own, room));
    ELEVATION_TRY(workspace.reserve(scratch));
    scratch_bytes_ = scratch;
    own.link_room = room;
    return {};
}

ELEVATION_API Result<Map> LiveMap::save(Allocator allocator) const {
    ELEVATION_TRY(require_sound());
    Buffer<std::byte> saved_fog;
    Buffer<std::byte> saved_spread;
    ELEVATION_TRY(has_fog() ? assign(saved_fog, fog_.save(allocator)) : Status{});
    ELEVATION_TRY(has_spread() ? assign(saved_spread, spread_.save(allocator)) : Status{});
    const Result<Buffer<std::byte>> chunk =
        detail::saved_game::write(size(), blockers_, saved_fog, saved_spread, movers_.all(), allocator);
    ELEVATION_TRY(chunk);
    Result<Map> map = terrain_.clone(allocator);
    ELEVATION_TRY(map);
    ELEVATION_TRY(set_chunk(*map, live_tag, *chunk));
    return map;
}

ELEVATION_API Status LiveMap::require_sound() const {
    ELEVATION_TRY(detail::require_made("LiveMap", size()));
    ELEVATION_TRY(validate(terrain_.surface()));
    if (terrain_.size != size() || terrain_.blocked.empty() ||
        terrain_.sight_blockers.empty() != sight_blockers_.empty()) {
        return Error{ErrorCode::size_mismatch,
                     "the terrain's size or layers have changed: name them in the options' `layers` instead"};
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
        ELEVATION_TRY(make_link_room(kept, kept.links.all().size(), workspace));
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
    ELEVATION_TRY(detail::mover_upkeep::require_own_links(links, size()));
    detail::LiveMover& own = movers_.all()[kind];
    ELEVATION_TRY(make_link_room(own, own.links.all().size() - own.own_links.size() + links.size(), workspace));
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
