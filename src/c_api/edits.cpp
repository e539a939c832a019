#include "edits.hpp"

#include <elevation/edit/holes.hpp>
#include <elevation/edit/tier_edits.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_CLIFF_TOOL_RAISE == static_cast<int>(CliffTool::raise) &&
              ELV_CLIFF_TOOL_LOWER == static_cast<int>(CliffTool::lower) &&
              ELV_CLIFF_TOOL_SET == static_cast<int>(CliffTool::set));

namespace {

/// Calls `edit(map, area, rest...)`. Here a null `area` is a mistake, and not the whole map.
template <class Edit, class... Rest>
ElvStatus edit_map(ElvContext* context, ElvMap* map, const ElvRect* area, ElvRect* dirty, Edit edit, Rest... rest) {
    return attempt(context, {{"map", map}, {"area", area}},
                   [&] { return report(edit(map->value, rect_of(area), rest...), dirty); });
}

} // namespace

Result<CliffBrush> elevation::c::cliff_brush_of(const ElvCliffBrush* brush) {
    const Result<ElvCliffBrush> given = read_sized("brush", brush, elv_cliff_brush_defaults);
    ELEVATION_TRY(given);
    CliffBrush dab{.area = rect_of(&given->area),
                   .round = given->round != 0,
                   .level = given->level == ELV_NO_LEVEL ? std::nullopt : std::optional{given->level},
                   .max_step = given->max_step,
                   .marks_faces = given->marks_faces != 0};
    ELEVATION_TRY(assign(dab.tool, enumerator("tool", given->tool, CliffTool::set)));
    return dab;
}

ElvStatus elv_map_ground(ElvContext* context, ElvMap* map, ElvGround* out, uint32_t size) {
    return attempt(context, {{"map", map}, {"out", out}}, [&] {
        const EditableGround grids = EditableGround::of(map->value);
        ElvGround ground{};
        ground.placement = ELV_AT_CORNERS;
        ground.cell_size = map->value.cell_size;
        ground.heights = view_of(grids.heights.cells());
        ground.centres = view_of(grids.centres);
        ground.holes = view_of(grids.holes);
        ground.blocked = view_of(grids.blocked);
        ground.locked_by = grids.locked_by;
        ground.level = view_of(grids.level);
        ground.ramp = view_of(grids.ramp);
        ground.sight_blockers = view_of(grids.sight_blockers);
        ground.unbuildable = view_of(grids.unbuildable);
        ground.water_depth_256ths = view_of(grids.water_depth_256ths);
        return report_sized(ground, out, size);
    });
}

ElvStatus elv_set_level(ElvContext* context, ElvMap* map, const ElvRect* area, int32_t level, ElvHistory* history,
                        ElvRect* dirty) {
    return edit_map(context, map, area, dirty, set_level, level, held_by(history));
}

ElvStatus elv_carve_ramp(ElvContext* context, ElvMap* map, const ElvRect* area, uint32_t stops, ElvHistory* history,
                         ElvRect* dirty) {
    return edit_map(context, map, area, dirty, carve_ramp, reasons_of(stops), held_by(history));
}

ElvStatus elv_destroy_ramp(ElvContext* context, ElvMap* map, const ElvRect* area, ElvHistory* history, ElvRect* dirty) {
    return edit_map(context, map, area, dirty, destroy_ramp, held_by(history));
}

ElvStatus elv_place_blocker(ElvContext* context, ElvMap* map, const ElvRect* area, uint32_t reasons,
                            ElvHistory* history, ElvRect* dirty) {
    return edit_map(context, map, area, dirty, place_blocker, reasons_of(reasons), held_by(history));
}

ElvStatus elv_remove_blocker(ElvContext* context, ElvMap* map, const ElvRect* area, uint32_t reasons,
                             ElvHistory* history, ElvRect* dirty) {
    return edit_map(context, map, area, dirty, remove_blocker, reasons_of(reasons), held_by(history));
}

ElvStatus elv_place_sight_blocker(ElvContext* context, ElvMap* map, const ElvRect* area, ElvHistory* history,
                                  ElvRect* dirty) {
    return edit_map(context, map, area, dirty, place_sight_blocker, held_by(history));
}

ElvStatus elv_remove_sight_blocker(ElvContext* context, ElvMap* map, const ElvRect* area, ElvHistory* history,
                                   ElvRect* dirty) {
    return edit_map(context, map, area, dirty, remove_sight_blocker, held_by(history));
}

ElvStatus elv_fell(ElvContext* context, ElvMap* map, const ElvRect* area, uint32_t reasons, ElvHistory* history,
                   ElvRect* dirty) {
    return edit_map(context, map, area, dirty, fell, reasons_of(reasons), held_by(history));
}

void elv_cliff_brush_defaults(ElvCliffBrush* brush, uint32_t size) {
    const CliffBrush usual;
    write_sized({size, static_cast<std::int32_t>(usual.tool), detail::same_bits<ElvRect>(usual.area), usual.round,
                 ELV_NO_LEVEL, usual.max_step, usual.marks_faces},
                brush, size);
}

ElvStatus elv_sculpt_cliffs(ElvContext* context, const ElvGround* ground, const ElvCliffBrush* brush,
                            ElvHistory* history, ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"brush", brush}}, [&](const Ground& land) -> Status {
        const Result<CliffBrush> dab = cliff_brush_of(brush);
        ELEVATION_TRY(dab);
        return report(sculpt_cliffs(land, *dab, context->workspace, held_by(history)), dirty);
    });
}

ElvStatus elv_punch_holes(ElvContext* context, const ElvGround* ground, const ElvRect* area, ElvHistory* history,
                          ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"area", area}}, [&](const Ground& land) {
        return report(punch_holes(land, rect_of(area), held_by(history)), dirty);
    });
}

ElvStatus elv_repair_holes(ElvContext* context, const ElvGround* ground, const ElvRect* area, ElvHistory* history,
                           ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"area", area}}, [&](const Ground& land) {
        return report(repair_holes(land, rect_of(area), held_by(history)), dirty);
    });
}
