#include "live.hpp"
#include "arrays.hpp"

#include <elevation/live/changes.hpp>
#include <elevation/live/live_options.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_MAX_MOVER_KINDS == max_mover_kinds && ELV_MAX_BLOCKERS == max_blockers &&
              ELV_MAX_LIVE_LINKS == max_live_links && ELV_MAX_DIRTY_RECTS == DirtyRects::capacity);

namespace {

template <class Owner>
Owner* unless_empty(Owner& handle) {
    return handle.value.size().empty() ? nullptr : &handle;
}

template <class T>
T* pointer_to(std::optional<T>& handle) {
    return handle ? &*handle : nullptr;
}

Result<MoverKind> kind_of(const ElvMoverKind* kind) {
    const Result<ElvMoverKind> given = read_sized("its kind", kind, elv_mover_kind_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"weights", &given->weights, ELV_TYPE_UINT8}}));
    MoverKind wanted{.stops = reasons_of(given->stops),
                     .side = given->side,
                     .climb_cost = given->climb_cost,
                     .weights = grid_of<const std::uint8_t>(given->weights),
                     .clearance = given->clearance,
                     .regions = given->regions != 0,
                     .reachability = given->reachability != 0,
                     .jump_points = given->jump_points != 0,
                     .landmarks = given->landmarks != 0,
                     .search = given->search != 0,
                     .links = given->links};
    if (given->jumps != nullptr) {
        ELEVATION_TRY(assign(wanted.jumps.emplace(), jump_options_of(given->jumps)));
    }
    return wanted;
}

/// The caller's kinds may be shorter or longer than ours, so each lies its own `size` before the next.
Status read_kinds(const ElvLiveOptions& given, Buffer<MoverKind>& kinds) {
    ELEVATION_TRY(require_all({array("movers", given.movers, given.mover_count)}));
    if (given.mover_count > max_mover_kinds) {
        return Error{ErrorCode::too_large, given.mover_count, " kinds of mover are over the limit of ",
                     max_mover_kinds};
    }
    ELEVATION_TRY(kinds.resize(given.mover_count));
    const auto* next = reinterpret_cast<const std::byte*>(given.movers);
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (const Status read = assign(kinds[i], kind_of(reinterpret_cast<const ElvMoverKind*>(next))); !read) {
            return read.error().within("mover ", i);
        }
        std::uint32_t size = 0;
        std::memcpy(&size, next, sizeof(size));
        next += size;
    }
    return {};
}

Result<LiveMap> live_map_of(ElvContext& context, const Map& map, const ElvLiveOptions& given) {
    Buffer<MoverKind> kinds{context.allocator};
    ELEVATION_TRY(read_kinds(given, kinds));
    LiveOptions wanted{.movers = kinds,
                       .pick_index = given.pick_index != 0,
                       .spread = given.spread != 0,
                       .spread_stops = reasons_of(given.spread_stops),
                       .history_bytes = given.history_bytes,
                       .blockers = given.blockers,
                       .viewers = given.viewers,
                       .spread_sources = given.spread_sources};
    ELEVATION_TRY(assign(wanted.layers, layers_of(given.layers)));
    if (given.fog != nullptr) {
        ELEVATION_TRY(assign(wanted.fog.emplace(), fog_options_of(given.fog, given.sight)));
    }
    Result<Map> copy = map.clone(context.allocator);
    ELEVATION_TRY(copy);
    return LiveMap::create(*std::move(copy), wanted, context.workspace, context.allocator);
}

/// `attempt`, for work on one kind of mover.
template <class Work>
ElvStatus attempt_on_kind(ElvContext* context, const ElvLiveMap* live, std::size_t kind, Named out, Work work) {
    return attempt(context, {{"live", live}, out}, [&]() -> Status {
        const std::span<LentKind> kinds = live->kinds.all();
        if (kind >= kinds.size()) {
            return Error{ErrorCode::invalid_argument, "kind is ",   kind,
                         ", and the map has ",        kinds.size(), " kinds of mover, from 0"};
        }
        return work(kinds[kind]);
    });
}

Error not_kept(const char* field) { return Error{ErrorCode::not_found, "the live map was made without `", field, "`"}; }

/// `kept` is null if `field` was left out of the options.
template <class Kept, class Out>
Status pass_handle(const char* field, Kept* kept, Out** out) {
    if (kept == nullptr) {
        return not_kept(field);
    }
    *out = kept;
    return {};
}

Status pass_grid(const char* field, Grid<const std::uint8_t> kept, ElvGrid* out) {
    if (kept.empty()) {
        return not_kept(field);
    }
    *out = view_of(kept);
    return {};
}

Result<DirtyRects> dirty_rects_of(const ElvDirtyRects* given) {
    ELEVATION_TRY(require_all({{"dirty", given}}));
    ELEVATION_TRY(detail::require_in_range("dirty->count", given->count, 0, ELV_MAX_DIRTY_RECTS));
    DirtyRects all;
    for (const ElvRect& area : std::span{given->rects}.first(given->count)) {
        all.add(rect_of(&area));
    }
    return all;
}

ElvDirtyRects converted(const DirtyRects& all) {
    ElvDirtyRects out{};
    for (const Rect area : all) {
        out.rects[out.count++] = detail::same_bits<ElvRect>(area);
    }
    return out;
}

} // namespace

LentKind::LentKind(LiveMap& live, std::size_t kind)
    : view(live.mover(kind)), regions(lent_unless_null<ElvRegions>(live.path_options(kind).regions)),
      landmarks(lent_unless_null<ElvLandmarks>(live.path_options(kind).landmarks)),
      jump_points(lent_unless_null<ElvJumpPoints>(live.path_options(kind).jump_points)),
      reachability(lent_unless_null<ElvReachability>(
          live.reachability(kind).size().empty() ? nullptr : &live.reachability(kind))),
      search(lent_unless_null<ElvPathSearch>(live.search(kind).memory_bytes() == 0 ? nullptr : &live.search(kind))) {}

Status LentKinds::lend(LiveMap& live, Allocator allocator) {
    static_assert(alignof(LentKind) <= detail::block_alignment);
    memory_ = Buffer<std::byte>{allocator};
    ELEVATION_TRY(memory_.resize(live.mover_kinds() * sizeof(LentKind)));
    auto* const first = reinterpret_cast<LentKind*>(memory_.data());
    for (std::size_t kind = 0; kind < live.mover_kinds(); ++kind) {
        LentKind& made = *::new (first + kind) LentKind{live, kind};
        made_ = {first, kind + 1};
        ELEVATION_TRY(made.search ? made.search->reserve_route(made.view, allocator) : Status{});
    }
    return {};
}

void elv_mover_kind_defaults(ElvMoverKind* kind, uint32_t size) {
    const MoverKind usual;
    ElvMoverKind defaults{};
    defaults.stops = usual.stops;
    defaults.side = usual.side;
    defaults.regions = usual.regions ? 1 : 0;
    write_sized(defaults, kind, size);
}

void elv_live_defaults(ElvLiveOptions* options, uint32_t size) {
    ElvLiveOptions defaults{};
    defaults.spread_stops = LiveOptions{}.spread_stops;
    write_sized(defaults, options, size);
}

ElvStatus elv_live_map_create(ElvContext* context, const ElvMap* map, const ElvLiveOptions* options, ElvLiveMap** out) {
    return attempt_on(context, read_sized("options", options, elv_live_defaults), {{"map", map}, {"out", out}},
                      [&](const ElvLiveOptions& given) -> Status {
                          ElvLiveMap* made = nullptr;
                          ELEVATION_TRY(hand_over(*context, live_map_of(*context, map->value, given), &made));
                          if (Status ready = made->kinds.lend(made->value, context->allocator); !ready) {
                              destroy(made);
                              return ready;
                          }
                          *out = made;
                          return {};
                      });
}

void elv_live_map_destroy(ElvLiveMap* live) { destroy(live); }

ElvStatus elv_live_map_save(ElvContext* context, const ElvLiveMap* live, ElvMap** out) {
    return attempt(context, {{"live", live}, {"out", out}},
                   [&] { return hand_over(*context, live->value.save(context->allocator), out); });
}

size_t elv_live_map_scratch_bytes(const ElvLiveMap* live) { return live == nullptr ? 0 : live->value.scratch_bytes(); }

size_t elv_live_map_mover_kinds(const ElvLiveMap* live) { return live == nullptr ? 0 : live->value.mover_kinds(); }

ElvStatus elv_live_map_terrain(ElvContext* context, const ElvLiveMap* live, ElvTerrain* out, uint32_t size) {
    return attempt(context, {{"live", live}, {"out", out}},
                   [&] { return report_sized(terrain_of(live->value.surface()), out, size); });
}

ElvStatus elv_live_map_mover(ElvContext* context, const ElvLiveMap* live, size_t kind, const ElvMover** out) {
    return attempt_on_kind(context, live, kind, {"out", out},
                           [&](LentKind& own) { return pass_handle("movers", &own.mover, out); });
}

ElvStatus elv_live_map_path_options(ElvContext* context, const ElvLiveMap* live, size_t kind, ElvPathOptions* out,
                                    uint32_t size) {
    return attempt_on_kind(context, live, kind, {"out", out}, [&](LentKind& own) {
        ElvPathOptions options{};
        elv_path_defaults(&options, sizeof(options));
        options.landmarks = pointer_to(own.landmarks);
        options.jump_points = pointer_to(own.jump_points);
        options.regions = pointer_to(own.regions);
        return report_sized(options, out, size);
    });
}

ElvStatus elv_live_map_exits(ElvContext* context, const ElvLiveMap* live, size_t kind, ElvGrid* out) {
    return attempt_on_kind(context, live, kind, {"out", out},
                           [&](const LentKind& own) { return pass_grid("movers", own.view.ground.exits, out); });
}

ElvStatus elv_live_map_clearance(ElvContext* context, const ElvLiveMap* live, size_t kind, ElvGrid* out) {
    return attempt_on_kind(context, live, kind, {"out", out},
                           [&](const LentKind&) { return pass_grid("clearance", live->value.clearance(kind), out); });
}

ElvStatus elv_live_map_weights(ElvContext* context, const ElvLiveMap* live, size_t kind, ElvGrid* out) {
    return attempt_on_kind(context, live, kind, {"out", out},
                           [&](const LentKind& own) { return pass_grid("weights", own.view.ground.weights, out); });
}

ElvStatus elv_live_map_regions(ElvContext* context, const ElvLiveMap* live, size_t kind, const ElvRegions** out) {
    return attempt_on_kind(context, live, kind, {"out", out},
                           [&](LentKind& own) { return pass_handle("regions", pointer_to(own.regions), out); });
}

ElvStatus elv_live_map_reachability(ElvContext* context, ElvLiveMap* live, size_t kind, ElvReachability** out) {
    return attempt_on_kind(context, live, kind, {"out", out}, [&](LentKind& own) {
        return pass_handle("reachability", pointer_to(own.reachability), out);
    });
}

ElvStatus elv_live_map_search(ElvContext* context, ElvLiveMap* live, size_t kind, ElvPathSearch** out) {
    return attempt_on_kind(context, live, kind, {"out", out},
                           [&](LentKind& own) { return pass_handle("search", pointer_to(own.search), out); });
}

ElvStatus elv_live_map_pick_index(ElvContext* context, const ElvLiveMap* live, const ElvPickIndex** out) {
    return attempt(context, {{"live", live}, {"out", out}},
                   [&] { return pass_handle("pick_index", unless_empty(live->pick_index), out); });
}

ElvStatus elv_live_map_fog(ElvContext* context, ElvLiveMap* live, ElvFog** out) {
    return attempt(context, {{"live", live}, {"out", out}},
                   [&] { return pass_handle("fog", unless_empty(live->fog), out); });
}

ElvStatus elv_live_map_spread(ElvContext* context, ElvLiveMap* live, ElvSpread** out) {
    return attempt(context, {{"live", live}, {"out", out}},
                   [&] { return pass_handle("spread", unless_empty(live->spread), out); });
}

ElvStatus elv_live_map_bare_map(ElvContext* context, ElvLiveMap* live, ElvMap** out) {
    return attempt(context, {{"live", live}, {"out", out}}, [&] { return pass_handle("map", &live->bare_map, out); });
}

ElvStatus elv_live_map_history(ElvContext* context, ElvLiveMap* live, ElvHistory** out) {
    return attempt(context, {{"live", live}, {"out", out}},
                   [&] { return pass_handle("history_bytes", pointer_to(live->history), out); });
}

ElvStatus elv_dirty_rects_add(ElvContext* context, ElvDirtyRects* dirty, const ElvRect* areas, size_t count) {
    return attempt_on(context, dirty_rects_of(dirty), {array("areas", areas, count)}, [&](DirtyRects& all) {
        for (const ElvRect& area : std::span{areas, count}) {
            all.add(rect_of(&area));
        }
        *dirty = converted(all);
        return Status{};
    });
}

ElvStatus elv_dirty_rects_meets(ElvContext* context, const ElvDirtyRects* dirty, const ElvRect* areas, size_t count,
                                uint8_t* out) {
    return answer_with(context, dirty_rects_of(dirty), {array("areas", areas, count)}, count, out,
                       [&](const DirtyRects& all, std::size_t i) { return all.meets(rect_of(&areas[i])); });
}

ElvStatus elv_dirty_rects_bounds(ElvContext* context, const ElvDirtyRects* dirty, ElvRect* out) {
    return attempt_on(context, dirty_rects_of(dirty), {{"out", out}},
                      [&](const DirtyRects& all) { return report(all.bounds(), out); });
}

ElvStatus elv_live_map_take_changes(ElvContext* context, ElvLiveMap* live, ElvLiveChanges* out, uint32_t size) {
    return attempt(context, {{"live", live}, {"out", out}}, [&]() -> Status {
        ELEVATION_TRY(require_sizeof<ElvLiveChanges>("out", "'s size", size)); // Before they are lost.
        const LiveChanges taken = live->value.take_changes();
        write_sized(
            {size, converted(taken.tiles), converted(taken.meshes), converted(taken.routes), converted(taken.spread)},
            out, size);
        return {};
    });
}
