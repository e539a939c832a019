#include "paint.hpp"

#include <elevation/render/paint_chunk.hpp>
#include <elevation/render/paint_weights.hpp>

using namespace elevation;
using namespace elevation::c;

Result<PaintBrush> elevation::c::paint_brush_of(const ElvPaintBrush* brush) {
    const Result<ElvPaintBrush> given = read_sized("brush", brush, elv_paint_brush_defaults);
    ELEVATION_TRY(given);
    PaintBrush dab{.material = given->material,
                   .radius = given->radius,
                   .softness = given->softness,
                   .rate = given->rate,
                   .seconds = given->seconds,
                   .goal = given->goal,
                   .under = given->under,
                   .dab_number = given->dab_number,
                   .stop_at_cliffs = given->stop_at_cliffs != 0};
    ELEVATION_TRY(assign(dab.within, confines_of(given->within)));
    return dab;
}

void elv_paint_brush_defaults(ElvPaintBrush* brush, uint32_t size) {
    const PaintBrush usual;
    const ElvConfines within{detail::same_bits<ElvRect>(usual.within.area), nullptr, 0};
    write_sized({size, usual.material, usual.goal, usual.under, usual.stop_at_cliffs, usual.radius, usual.softness,
                 usual.rate, usual.seconds, usual.dab_number, 0, within},
                brush, size);
}

ElvStatus elv_paint_material(ElvContext* context, const ElvGround* ground, const ElvPaintBrush* brush,
                             const ElvPoint2* centres, size_t count, ElvHistory* history, ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"brush", brush}, array("centres", centres, count)},
                      [&](const Ground& land) {
                          return dab_each(paint_brush_of(brush), {centres, count}, dirty, [&](const PaintBrush& dab) {
                              return paint_material(land, dab, context->workspace, held_by(history));
                          });
                      });
}

size_t elv_paint_material_scratch_bytes(double radius) { return paint_material_scratch_bytes(radius); }

ElvStatus elv_paint_shares_at(ElvContext* context, const ElvGrid* paint, const ElvPoint2* points, size_t count,
                              uint8_t material, const ElvTerrain* terrain, float* out) {
    return attempt_on(context, terrain == nullptr ? Result<Tiers>{Tiers{}} : tiers_of(terrain),
                      {{"paint", paint, ELV_TYPE_PAINT}, array("points", points, count), array("out", out, count)},
                      [&](const Tiers& tiers) -> Status {
                          const Grid<const Paint> mixes = grid_of<const Paint>(*paint);
                          ELEVATION_TRY(
                              detail::require_grid("paint", mixes, terrain == nullptr ? mixes.size() : tiers.size));
                          for (const Point2 point : as_span_of<const Point2>(points, count)) {
                              *out++ = paint_share_at(mixes, point, material, tiers);
                          }
                          return {};
                      });
}

ElvStatus elv_bake_splat_map(ElvContext* context, const ElvGrid* paint, uint32_t materials, const ElvGrid* out,
                             const ElvRect* area) {
    return attempt(context, {{"paint", paint, ELV_TYPE_PAINT}, {"out", out, ELV_TYPE_UINT32}}, [&] {
        const auto byte = [materials](unsigned place) { return static_cast<std::uint8_t>(materials >> 8 * place); };
        return bake_splat_map(grid_of<const Paint>(*paint), {byte(0), byte(1), byte(2), byte(3)},
                              grid_of<std::uint32_t>(*out), context->workspace, rect_of(area));
    });
}

ElvStatus elv_store_paint(ElvContext* context, ElvMap* map, const ElvGrid* paint) {
    return attempt(context, {{"map", map}, {"paint", paint, ELV_TYPE_PAINT}},
                   [&] { return store_paint(ready_for_chunk(*context, *map), grid_of<const Paint>(*paint)); });
}

ElvStatus elv_load_paint(ElvContext* context, const ElvMap* map, const ElvGrid* out) {
    return attempt(context, {{"map", map}, {"out", out, ELV_TYPE_PAINT}}, [&]() -> Status {
        const Grid<Paint> mixes = grid_of<Paint>(*out);
        ELEVATION_TRY(detail::require_grid("out", mixes, map->value.size));
        const Result<Layer<Paint>> stored = load_paint(map->value, context->limits, context->allocator);
        ELEVATION_TRY(stored);
        for (std::int32_t y = 0; y < mixes.height(); ++y) {
            std::memcpy(mixes.row(y), stored->grid().row(y), sizeof(Paint) * static_cast<std::size_t>(mixes.width()));
        }
        return {};
    });
}
