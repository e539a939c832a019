#include "edits.hpp"
#include "live.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvLiveSnapshot : Handle<LiveSnapshot> {};

namespace {

/// `attempt`, for `edit(map, workspace)`. The lent movers follow even a failure, after which the edit may stand.
template <class Edit>
ElvStatus edit_live(ElvContext* context, ElvLiveMap* live, std::initializer_list<Named> required, Edit edit) {
    return attempt(context, required, [&]() -> Status {
        ELEVATION_TRY(require_all({{"live", live}}));
        Status status = edit(live->value, context->workspace);
        std::size_t kind = 0;
        for (LentKind& own : live->kinds.all()) {
            own.view = live->value.mover(kind++);
        }
        return status;
    });
}

Result<Blocker> blocker_of(const ElvBlocker* blocker) {
    const Result<ElvBlocker> given = read_sized("blocker", blocker, elv_blocker_defaults);
    ELEVATION_TRY(given);
    return Blocker{rect_of(&given->area), reasons_of(given->reasons), reasons_of(given->lifts),
                   given->blocks_sight != 0};
}

ElvBlocker converted(const Blocker& blocker) {
    return {sizeof(ElvBlocker), detail::same_bits<ElvRect>(blocker.area), blocker.reasons, blocker.lifts,
            blocker.blocks_sight};
}

} // namespace

void elv_blocker_defaults(ElvBlocker* blocker, uint32_t size) { write_sized(converted(Blocker{}), blocker, size); }

ElvStatus elv_live_map_place(ElvContext* context, ElvLiveMap* live, const ElvBlocker* blocker, uint64_t* id) {
    return edit_live(context, live, {{"blocker", blocker}, {"id", id}},
                     [&](LiveMap& map, Workspace& workspace) -> Status {
                         const Result<Blocker> wanted = blocker_of(blocker);
                         ELEVATION_TRY(wanted);
                         const Result<BlockerId> placed = map.place(*wanted, workspace);
                         ELEVATION_TRY(placed);
                         *id = static_cast<std::uint64_t>(*placed);
                         return {};
                     });
}

ElvStatus elv_live_map_change(ElvContext* context, ElvLiveMap* live, uint64_t id, const ElvBlocker* blocker) {
    return edit_live(context, live, {{"blocker", blocker}}, [&](LiveMap& map, Workspace& workspace) -> Status {
        const Result<Blocker> wanted = blocker_of(blocker);
        ELEVATION_TRY(wanted);
        return map.change(BlockerId{id}, *wanted, workspace);
    });
}

ElvStatus elv_live_map_remove(ElvContext* context, ElvLiveMap* live, uint64_t id) {
    return edit_live(context, live, {},
                     [&](LiveMap& map, Workspace& workspace) { return map.remove(BlockerId{id}, workspace); });
}

ElvStatus elv_live_map_blocker(ElvContext* context, const ElvLiveMap* live, uint64_t id, ElvBlocker* out,
                               uint32_t size) {
    return attempt(context, {{"live", live}, {"out", out}}, [&]() -> Status {
        const std::optional<Blocker> found = live->value.blocker(BlockerId{id});
        if (!found) {
            return Error{ErrorCode::not_found, "no blocker has the id ", id};
        }
        return report_sized(converted(*found), out, size);
    });
}

ElvStatus elv_live_map_set_level(ElvContext* context, ElvLiveMap* live, const ElvRect* area, int32_t level,
                                 ElvRect* dirty) {
    return edit_live(context, live, {{"area", area}}, [&](LiveMap& map, Workspace& workspace) {
        return report(map.set_level(rect_of(area), level, workspace), dirty);
    });
}

ElvStatus elv_live_map_carve_ramp(ElvContext* context, ElvLiveMap* live, const ElvRect* area, uint32_t stops,
                                  ElvRect* dirty) {
    return edit_live(context, live, {{"area", area}}, [&](LiveMap& map, Workspace& workspace) {
        return report(map.carve_ramp(rect_of(area), workspace, reasons_of(stops)), dirty);
    });
}

ElvStatus elv_live_map_destroy_ramp(ElvContext* context, ElvLiveMap* live, const ElvRect* area, ElvRect* dirty) {
    return edit_live(context, live, {{"area", area}}, [&](LiveMap& map, Workspace& workspace) {
        return report(map.destroy_ramp(rect_of(area), workspace), dirty);
    });
}

ElvStatus elv_live_map_sculpt_cliffs(ElvContext* context, ElvLiveMap* live, const ElvCliffBrush* brush,
                                     ElvRect* dirty) {
    return edit_live(context, live, {{"brush", brush}}, [&](LiveMap& map, Workspace& workspace) -> Status {
        const Result<CliffBrush> dab = cliff_brush_of(brush);
        ELEVATION_TRY(dab);
        return report(map.sculpt_cliffs(*dab, workspace), dirty);
    });
}

ElvStatus elv_live_map_punch_holes(ElvContext* context, ElvLiveMap* live, const ElvRect* area, ElvRect* dirty) {
    return edit_live(context, live, {{"area", area}}, [&](LiveMap& map, Workspace& workspace) {
        return report(map.punch_holes(rect_of(area), workspace), dirty);
    });
}

ElvStatus elv_live_map_repair_holes(ElvContext* context, ElvLiveMap* live, const ElvRect* area, ElvRect* dirty) {
    return edit_live(context, live, {{"area", area}}, [&](LiveMap& map, Workspace& workspace) {
        return report(map.repair_holes(rect_of(area), workspace), dirty);
    });
}

ElvStatus elv_live_map_fell(ElvContext* context, ElvLiveMap* live, const ElvRect* area, uint32_t reasons,
                            ElvRect* dirty) {
    return edit_live(context, live, {{"area", area}}, [&](LiveMap& map, Workspace& workspace) {
        return report(map.fell(rect_of(area), workspace, reasons_of(reasons)), dirty);
    });
}

ElvStatus elv_live_map_sculpt(ElvContext* context, ElvLiveMap* live, const ElvBrush* brush, const ElvPoint2* centres,
                              size_t count, ElvRect* dirty) {
    return edit_live(context, live, {{"brush", brush}, array("centres", centres, count)},
                     [&](LiveMap& map, Workspace& workspace) {
                         return dab_each(brush_of(brush), {centres, count}, dirty,
                                         [&](const Brush& dab) { return map.sculpt(dab, workspace); });
                     });
}

ElvStatus elv_live_map_end_stroke(ElvContext* context, ElvLiveMap* live) {
    return attempt(context, {{"live", live}}, [&] { return live->value.end_stroke(); });
}

ElvStatus elv_live_map_undo(ElvContext* context, ElvLiveMap* live, ElvRect* dirty) {
    return edit_live(context, live, {},
                     [&](LiveMap& map, Workspace& workspace) { return report(map.undo(workspace), dirty); });
}

ElvStatus elv_live_map_redo(ElvContext* context, ElvLiveMap* live, ElvRect* dirty) {
    return edit_live(context, live, {},
                     [&](LiveMap& map, Workspace& workspace) { return report(map.redo(workspace), dirty); });
}

ElvStatus elv_live_map_update(ElvContext* context, ElvLiveMap* live, const ElvRect* dirty) {
    return edit_live(context, live, {},
                     [&](LiveMap& map, Workspace& workspace) { return map.update(rect_of(dirty), workspace); });
}

ElvStatus elv_live_map_step_spread(ElvContext* context, ElvLiveMap* live, ElvRect* dirty) {
    return edit_live(context, live, {},
                     [&](LiveMap& map, Workspace& workspace) { return report(map.step_spread(workspace), dirty); });
}

ElvStatus elv_live_map_set_weight(ElvContext* context, ElvLiveMap* live, size_t kind, const ElvRect* area,
                                  int32_t weight) {
    return edit_live(context, live, {{"area", area}}, [&](LiveMap& map, Workspace& workspace) {
        return map.set_weight(kind, rect_of(area), weight, workspace);
    });
}

ElvStatus elv_live_map_set_links(ElvContext* context, ElvLiveMap* live, size_t kind, const ElvLink* links,
                                 size_t count) {
    return edit_live(context, live, {array("links", links, count)}, [&](LiveMap& map, Workspace& workspace) {
        return map.set_links(kind, as_span_of<const Link>(links, count), workspace);
    });
}

ElvStatus elv_live_map_rebuild_landmarks(ElvContext* context, ElvLiveMap* live) {
    return edit_live(context, live, {},
                     [](LiveMap& map, Workspace& workspace) { return map.rebuild_landmarks(workspace); });
}

ElvStatus elv_live_snapshot_create(ElvContext* context, ElvLiveSnapshot** out) {
    return attempt(context, {{"out", out}},
                   [&] { return hand_over(*context, Result<LiveSnapshot>{LiveSnapshot{context->allocator}}, out); });
}

void elv_live_snapshot_destroy(ElvLiveSnapshot* snapshot) { destroy(snapshot); }

size_t elv_live_snapshot_size_bytes(const ElvLiveSnapshot* snapshot) {
    return snapshot == nullptr ? 0 : snapshot->value.size_bytes();
}

ElvStatus elv_live_map_snapshot(ElvContext* context, ElvLiveMap* live, ElvLiveSnapshot* snapshot) {
    return attempt(context, {{"live", live}, {"snapshot", snapshot}},
                   [&] { return live->value.snapshot(snapshot->value); });
}

ElvStatus elv_live_map_restore_snapshot(ElvContext* context, ElvLiveMap* live, const ElvLiveSnapshot* snapshot) {
    return edit_live(context, live, {{"snapshot", snapshot}},
                     [&](LiveMap& map, Workspace& workspace) { return map.restore(snapshot->value, workspace); });
}
