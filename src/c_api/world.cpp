#include "world.hpp"
#include "arrays.hpp"

#include <elevation/world/page.hpp>
#include <elevation/world/stream_report.hpp>

#include "paint.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_PAGE_BORDER == page_border && ELV_FOOTING_NOT_LOADED == static_cast<int>(Footing::not_loaded));
static_assert(ELV_PAGE_STATE_STORED == static_cast<int>(PageState::stored) &&
              ELV_PAGE_STATE_LOADED == static_cast<int>(PageState::loaded) &&
              ELV_PAGE_STATE_DAMAGED == static_cast<int>(PageState::damaged));
static_assert(ELV_PAGE_EVENT_UNLOADED == static_cast<int>(PageEventKind::unloaded) &&
              ELV_PAGE_EVENT_CHANGED == static_cast<int>(PageEventKind::changed) &&
              ELV_PAGE_EVENT_DAMAGED == static_cast<int>(PageEventKind::damaged) &&
              ELV_PAGE_EVENT_UNSAVED == static_cast<int>(PageEventKind::unsaved));
static_assert(offsetof(ElvPageEvent, key) == offsetof(PageEvent, key) &&
              offsetof(ElvPageEvent, area) == offsetof(PageEvent, area));

namespace {

template <class Work>
ElvStatus attempt_on_page(ElvContext* context, const ElvWorld* world, std::uint32_t key, Named out, Work work) {
    return attempt(context, {{"world", world}, out}, [&]() -> Status {
        const std::optional<Page> page = world->value.page(PageKey::from_bits(key));
        return page ? work(*page) : detail::page_error(ErrorCode::not_found, PageKey::from_bits(key), " is not loaded");
    });
}

Result<WorldGrids> grids_of(const ElvWorldGrids* grids) {
    const Result<ElvWorldGrids> given = read_sized("out", grids, elv_world_grids_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"smooth", &given->smooth, ELV_TYPE_FLOAT},
                               {"centres", &given->centres, ELV_TYPE_FLOAT},
                               {"holes", &given->holes, ELV_TYPE_UINT8},
                               {"blocked", &given->blocked, ELV_TYPE_UINT8},
                               {"level", &given->level, ELV_TYPE_UINT8},
                               {"ramp", &given->ramp, ELV_TYPE_UINT8},
                               {"sight_blockers", &given->sight_blockers, ELV_TYPE_UINT8},
                               {"unbuildable", &given->unbuildable, ELV_TYPE_UINT8},
                               {"paint", &given->paint, ELV_TYPE_PAINT}}));
    return WorldGrids{.smooth = grid_of<float, Corner>(given->smooth),
                      .centres = grid_of<float>(given->centres),
                      .holes = grid_of<std::uint8_t>(given->holes),
                      .blocked = grid_of<std::uint8_t>(given->blocked),
                      .level = grid_of<std::uint8_t>(given->level),
                      .ramp = grid_of<std::uint8_t>(given->ramp),
                      .sight_blockers = grid_of<std::uint8_t>(given->sight_blockers),
                      .unbuildable = grid_of<std::uint8_t>(given->unbuildable),
                      .paint = grid_of<Paint>(given->paint)};
}

} // namespace

void elv_world_defaults(ElvWorldOptions* options, uint32_t size) {
    const WorldOptions usual;
    write_sized(
        {size, usual.map, usual.load_distance, usual.history_bytes, usual.max_focuses, usual.locked_by, 0, 0, 0, 0},
        options, size);
}

ElvStatus elv_world_create(ElvContext* context, ElvPageStorage* storage, const ElvWorldOptions* options,
                           ElvWorld** out) {
    return attempt_on(context, read_sized("options", options, elv_world_defaults), {{"storage", storage}, {"out", out}},
                      [&](const ElvWorldOptions& given) -> Status {
                          const WorldOptions wanted{.map = given.map,
                                                    .load_distance = given.load_distance,
                                                    .max_focuses = given.max_focuses,
                                                    .history_bytes = static_cast<std::size_t>(
                                                        detail::smaller<std::uint64_t>(given.history_bytes, SIZE_MAX)),
                                                    .locked_by = reasons_of(given.locked_by),
                                                    .limits = context->limits,
                                                    .paint = given.paint != 0,
                                                    .sight_blockers = given.sight_blockers != 0,
                                                    .unbuildable = given.unbuildable != 0};
                          ELEVATION_TRY(
                              hand_over(*context, World::create(calls_of(*storage), wanted, context->allocator), out));
                          (*out)->storage = share(*storage);
                          return {};
                      });
}

void elv_world_destroy(ElvWorld* world) { destroy(world); }

size_t elv_world_scratch_bytes(double brush_radius) { return World::scratch_bytes(brush_radius); }

size_t elv_world_pool_pages(const ElvWorld* world) { return world == nullptr ? 0 : world->value.pool_pages(); }

ElvStatus elv_world_create_page(ElvContext* context, ElvWorld* world, uint32_t key, const ElvTerrain* source,
                                const ElvTile* origin, const ElvGrid* paint) {
    const ElvGrid& mixes = *or_absent(paint);
    return attempt_on(context, source == nullptr ? Result<Surface>{Surface{}} : surface_of(source),
                      {{"world", world}, {"paint", &mixes, ELV_TYPE_PAINT}}, [&](const Surface& surface) {
                          return world->value.create_page(PageKey::from_bits(key), surface,
                                                          origin == nullptr ? Tile{} : tile_of(*origin),
                                                          grid_of<const Paint>(mixes));
                      });
}

ElvStatus elv_world_delete_page(ElvContext* context, ElvWorld* world, uint32_t key) {
    return attempt(context, {{"world", world}}, [&] { return world->value.delete_page(PageKey::from_bits(key)); });
}

int32_t elv_world_state_of(const ElvWorld* world, uint32_t key) {
    return static_cast<std::int32_t>(world == nullptr ? PageState::absent
                                                      : world->value.state_of(PageKey::from_bits(key)));
}

ElvStatus elv_world_page_terrain(ElvContext* context, const ElvWorld* world, uint32_t key, ElvTerrain* out,
                                 uint32_t size) {
    return attempt_on_page(context, world, key, {"out", out},
                           [&](const Page& page) { return report_sized(terrain_of(page.surface), out, size); });
}

ElvStatus elv_world_page(ElvContext* context, const ElvWorld* world, uint32_t key, ElvPage* out, uint32_t size) {
    return attempt_on_page(context, world, key, {"out", out}, [&](const Page& page) {
        const Grid<Paint> paint{const_cast<Paint*>(page.paint.row(0)), page.paint.size(), page.paint.stride()};
        return report_sized({size, key, detail::same_bits<ElvTile>(page.origin()),
                             detail::same_bits<ElvRect>(Page::area), view_of(paint)},
                            out, size);
    });
}

ElvStatus elv_page_frame(ElvContext* context, uint32_t key, const ElvFrame* world, ElvFrame* out, uint32_t size) {
    return attempt_on(context, frame_of(world), {{"out", out}}, [&](const Frame& whole) -> Status {
        Result<ElvFrame> moved = read_sized("world", world, elv_frame_defaults);
        ELEVATION_TRY(moved);
        moved->origin = detail::same_bits<ElvPoint3>(Page{.key = PageKey::from_bits(key)}.frame(whole).origin);
        return report_sized(*moved, out, size);
    });
}

ElvStatus elv_world_page_hole_masks(ElvContext* context, const ElvWorld* world, uint32_t key, uint64_t* out,
                                    size_t count) {
    return attempt_on_page(context, world, key, {"out", out}, [&](const Page& page) -> Status {
        constexpr std::int32_t across = page_side / chunk_side;
        constexpr std::int32_t chunks = across * across;
        if (count != std::size_t{chunks}) {
            return Error{ErrorCode::size_mismatch, "count is ", count, ", and must be ", chunks};
        }
        for (std::int32_t chunk = 0; chunk < chunks; ++chunk) {
            out[chunk] = page.hole_mask(chunk % across, chunk / across);
        }
        return {};
    });
}

ElvStatus elv_world_stream(ElvContext* context, ElvWorld* world, const ElvPoint2* focuses, size_t count, size_t budget,
                           ElvStreamReport* report, uint32_t size) {
    return attempt(context, {{"world", world}, array("focuses", focuses, count)}, [&]() -> Status {
        ELEVATION_TRY(require_report(report, size));
        const Result<StreamReport> done = world->value.stream(as_span_of<const Point2>(focuses, count), budget);
        ELEVATION_TRY(done);
        const std::span<ElvPageEvent> events =
            as_span_of<ElvPageEvent>(const_cast<PageEvent*>(done->events.data()), done->events.size());
        clear_reserved(events.data(), events.size());
        world->events = events;
        report_stream(*context, *done, report, size);
        return {};
    });
}

const ElvPageEvent* elv_world_events(const ElvWorld* world, size_t* count) {
    return expose<ElvPageEvent>(world == nullptr ? std::span<const ElvPageEvent>{} : world->events, count);
}

ElvStatus elv_world_flush(ElvContext* context, ElvWorld* world) {
    return attempt(context, {{"world", world}}, [&] { return world->value.flush(); });
}

ElvStatus elv_world_commit(ElvContext* context, ElvWorld* world) {
    return attempt(context, {{"world", world}}, [&] { return world->value.commit(); });
}

ElvStatus elv_world_store_horizon(ElvContext* context, ElvWorld* world, const ElvRect* area) {
    return attempt(context, {{"world", world}}, [&] { return world->value.store_horizon(rect_of(area)); });
}

ElvStatus elv_world_heights_at(ElvContext* context, const ElvWorld* world, const ElvPoint2* points, size_t count,
                               ElvHeight* out) {
    return attempt(context, {{"world", world}, array("points", points, count), array("out", out, count)}, [&] {
        for (const Point2 point : as_span_of<const Point2>(points, count)) {
            const Height height = world->value.height_at(point);
            *out++ = {height.z, static_cast<std::uint8_t>(height.footing), {}};
        }
        return Status{};
    });
}

ElvStatus elv_world_normals_at(ElvContext* context, const ElvWorld* world, const ElvPoint2* points, size_t count,
                               ElvFloat3* out) {
    return attempt(context, {{"world", world}, array("points", points, count), array("out", out, count)}, [&] {
        for (const Point2 point : as_span_of<const Point2>(points, count)) {
            *out++ = detail::same_bits<ElvFloat3>(world->value.normal_at(point));
        }
        return Status{};
    });
}

ElvStatus elv_world_can_step(ElvContext* context, const ElvWorld* world, const ElvTile* from, const ElvTile* to,
                             size_t count, uint32_t stops, uint8_t* out) {
    return attempt(
        context, {{"world", world}, array("from", from, count), array("to", to, count), array("out", out, count)}, [&] {
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = world->value.can_step(tile_of(from[i]), tile_of(to[i]), reasons_of(stops)) ? 1 : 0;
            }
            return Status{};
        });
}

ElvStatus elv_world_pick(ElvContext* context, ElvWorld* world, const ElvRay* rays, size_t count, ElvHit* out,
                         uint8_t* crossed_unloaded, const ElvPickOptions* options) {
    return attempt(context, {{"world", world}, array("rays", rays, count), array("out", out, count)}, [&] {
        return pick_each({rays, count}, out, options, [&](const Ray& ray, const PickOptions& wanted, std::size_t i) {
            const WorldPick picked = world->value.pick(ray, context->workspace, wanted);
            if (crossed_unloaded != nullptr) {
                crossed_unloaded[i] = picked.crossed_unloaded ? 1 : 0;
            }
            return Picked{picked.hit, picked.status};
        });
    });
}

void elv_world_grids_defaults(ElvWorldGrids* grids, uint32_t size) { write_sized({}, grids, size); }

ElvStatus elv_world_read(ElvContext* context, const ElvWorld* world, const ElvRect* area, const ElvWorldGrids* out) {
    return attempt_on(context, grids_of(out), {{"world", world}, {"area", area}, {"out", out}},
                      [&](const WorldGrids& grids) { return world->value.read(rect_of(area), grids); });
}

ElvStatus elv_world_copy(ElvContext* context, const ElvWorld* world, const ElvRect* area, ElvMap** out) {
    return attempt(context, {{"world", world}, {"area", area}, {"out", out}},
                   [&] { return hand_over(*context, world->value.copy(rect_of(area), context->allocator), out); });
}

ElvStatus elv_world_sculpt(ElvContext* context, ElvWorld* world, const ElvBrush* brush, const ElvPoint2* centres,
                           size_t count, ElvRect* dirty) {
    return attempt(context, {{"world", world}, {"brush", brush}, array("centres", centres, count)}, [&] {
        return dab_each(brush_of(brush), {centres, count}, dirty,
                        [&](const Brush& dab) { return world->value.sculpt(dab, context->workspace); });
    });
}

ElvStatus elv_world_paint_material(ElvContext* context, ElvWorld* world, const ElvPaintBrush* brush,
                                   const ElvPoint2* centres, size_t count, ElvRect* dirty) {
    return attempt(context, {{"world", world}, {"brush", brush}, array("centres", centres, count)}, [&] {
        return dab_each(paint_brush_of(brush), {centres, count}, dirty,
                        [&](const PaintBrush& dab) { return world->value.paint_material(dab, context->workspace); });
    });
}

ElvStatus elv_world_punch_holes(ElvContext* context, ElvWorld* world, const ElvRect* area, ElvRect* dirty) {
    return attempt(context, {{"world", world}, {"area", area}},
                   [&] { return report(world->value.punch_holes(rect_of(area)), dirty); });
}

ElvStatus elv_world_repair_holes(ElvContext* context, ElvWorld* world, const ElvRect* area, ElvRect* dirty) {
    return attempt(context, {{"world", world}, {"area", area}},
                   [&] { return report(world->value.repair_holes(rect_of(area)), dirty); });
}

ElvStatus elv_world_write(ElvContext* context, ElvWorld* world, const ElvTerrain* source, const ElvTile* origin,
                          ElvRect* dirty) {
    return attempt_on(context, surface_of(source), {{"world", world}, {"origin", origin}}, [&](const Surface& surface) {
        return report(world->value.write(surface, tile_of(*origin)), dirty);
    });
}

ElvStatus elv_world_write_paint(ElvContext* context, ElvWorld* world, const ElvGrid* source, const ElvTile* origin,
                                ElvRect* dirty) {
    return attempt(context, {{"world", world}, {"source", source, ELV_TYPE_PAINT}, {"origin", origin}}, [&] {
        return report(world->value.write_paint(grid_of<const Paint>(*source), tile_of(*origin)), dirty);
    });
}

ElvStatus elv_world_end_stroke(ElvContext* context, ElvWorld* world) {
    return attempt(context, {{"world", world}}, [&] {
        world->value.end_stroke();
        return Status{};
    });
}

ElvStatus elv_world_undo(ElvContext* context, ElvWorld* world, ElvRect* dirty) {
    return attempt(context, {{"world", world}}, [&] { return report(world->value.undo(), dirty); });
}

ElvStatus elv_world_redo(ElvContext* context, ElvWorld* world, ElvRect* dirty) {
    return attempt(context, {{"world", world}}, [&] { return report(world->value.redo(), dirty); });
}

ElvStatus elv_world_blend(ElvContext* context, ElvWorld* world, double amount, ElvRect* dirty) {
    return attempt(context, {{"world", world}}, [&] { return report(world->value.blend(amount), dirty); });
}

size_t elv_world_undo_count(const ElvWorld* world) { return world == nullptr ? 0 : world->value.undo_count(); }
size_t elv_world_redo_count(const ElvWorld* world) { return world == nullptr ? 0 : world->value.redo_count(); }
