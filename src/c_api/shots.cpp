#include <elevation/tactics/quantise.hpp>
#include <elevation/tactics/shots.hpp>

#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_MISSING_256THS == missing_256ths);
static_assert(offsetof(ElvShot, to) == offsetof(Shot, to) &&
              offsetof(ElvShot, arc_256ths) == offsetof(Shot, arc_256ths));
static_assert(ELV_IMPACT_GROUND == static_cast<int>(ImpactKind::ground) &&
              ELV_IMPACT_WALL == static_cast<int>(ImpactKind::wall) &&
              ELV_IMPACT_UNDERGROUND == static_cast<int>(ImpactKind::underground) &&
              ELV_IMPACT_OUT_OF_RANGE == static_cast<int>(ImpactKind::out_of_range));

namespace {

Result<ShotGround> ground_for_shots(const ElvTerrain* terrain, const ElvShotHeights* heights) {
    const Result<Surface> surface = surface_of(terrain);
    ELEVATION_TRY(surface);
    const Result<ElvShotHeights> given = read_sized("heights", heights, elv_shot_heights_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"smooth_256ths", &given->smooth_256ths, ELV_TYPE_INT32},
                               {"centres_256ths", &given->centres_256ths, ELV_TYPE_INT32}}));
    const ShotGround ground{surface->tiers, given->tier_height_256ths,
                            grid_of<const std::int32_t, Corner>(given->smooth_256ths),
                            grid_of<const std::int32_t>(given->centres_256ths), surface->holes};
    if (ground.tier_height_256ths == 0) {
        return shot_ground_of(*surface, ground.smooth_256ths, ground.centres_256ths);
    }
    ELEVATION_TRY(validate(ground));
    return ground;
}

FinePoint fine_point_of(ElvFinePoint point) { return detail::same_bits<FinePoint>(point); }

ElvImpact impact_for_c(const Impact& impact) {
    return {static_cast<std::int32_t>(impact.kind),
            detail::same_bits<ElvFinePoint>(impact.point),
            detail::same_bits<ElvTile>(impact.tile),
            impact.step,
            impact.steps,
            impact.normal_x,
            impact.normal_y};
}

} // namespace

ElvStatus elv_quantise_smooth(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* smooth_256ths,
                              const ElvGrid* centres_256ths, const ElvRect* area) {
    const ElvGrid& centres = *or_absent(centres_256ths);
    return attempt_on(context, surface_of(terrain),
                      {{"smooth_256ths", smooth_256ths, ELV_TYPE_INT32}, {"centres_256ths", &centres, ELV_TYPE_INT32}},
                      [&](const Surface& surface) {
                          return quantise_smooth(surface, grid_of<std::int32_t, Corner>(*smooth_256ths),
                                                 grid_of<std::int32_t>(centres), rect_of(area));
                      });
}

void elv_shot_heights_defaults(ElvShotHeights* heights, uint32_t size) {
    write_sized({size, 0, {}, {}}, heights, size);
}

ElvStatus elv_ground_height_256ths(ElvContext* context, const ElvTerrain* terrain, const ElvFinePoint* points,
                                   size_t count, int32_t* out, const ElvShotHeights* heights) {
    return attempt_on(
        context, ground_for_shots(terrain, heights), {array("points", points, count), array("out", out, count)},
        [&](const ShotGround& ground) {
            return answer_each<FinePoint>(points, count, out, [&](FinePoint point) {
                return ground_height_256ths(ground, point.x_256ths, point.y_256ths).value_or(missing_256ths);
            });
        });
}

ElvStatus elv_shot_validate(ElvContext* context, const ElvShot* shot) {
    return attempt(context, {{"shot", shot}}, [&] { return validate(detail::same_bits<Shot>(*shot)); });
}

ElvStatus elv_ballistic_shot(ElvContext* context, const ElvFinePoint* from, const ElvFinePoint* velocity,
                             int32_t gravity_256ths, int32_t ticks, ElvShot* out) {
    return attempt(context, {{"from", from}, {"velocity", velocity}, {"out", out}}, [&]() -> Status {
        const Result<Shot> shot = ballistic_shot(fine_point_of(*from), fine_point_of(*velocity), gravity_256ths, ticks);
        ELEVATION_TRY(shot);
        *out = detail::same_bits<ElvShot>(*shot);
        return {};
    });
}

ElvStatus elv_point_along(ElvContext* context, const ElvShot* shots, const int32_t* step, const int32_t* steps,
                          size_t count, ElvFinePoint* out) {
    return attempt(context,
                   {array("shots", shots, count), array("step", step, count), array("steps", steps, count),
                    array("out", out, count)},
                   [&] {
                       for (std::size_t i = 0; i < count; ++i) {
                           const FinePoint point = point_along(detail::same_bits<Shot>(shots[i]), step[i], steps[i]);
                           out[i] = detail::same_bits<ElvFinePoint>(point);
                       }
                       return Status{};
                   });
}

ElvStatus elv_first_impact(ElvContext* context, const ElvTerrain* terrain, const ElvShot* shots, size_t count,
                           ElvImpact* out, const ElvShotHeights* heights) {
    return attempt_on(context, ground_for_shots(terrain, heights),
                      {array("shots", shots, count), array("out", out, count)}, [&](const ShotGround& ground) {
                          return answer_each<Shot>(shots, count, out, [&](const Shot& shot) {
                              return impact_for_c(first_impact(ground, shot));
                          });
                      });
}

ElvStatus elv_lowest_arc_256ths(ElvContext* context, const ElvTerrain* terrain, const ElvFinePoint* from,
                                const ElvFinePoint* to, size_t count, int32_t highest_256ths, int32_t* out,
                                const ElvShotHeights* heights) {
    return attempt_on(
        context, ground_for_shots(terrain, heights),
        {array("from", from, count), array("to", to, count), array("out", out, count)}, [&](const ShotGround& ground) {
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = lowest_arc_256ths(ground, fine_point_of(from[i]), fine_point_of(to[i]), highest_256ths)
                             .value_or(missing_256ths);
            }
            return Status{};
        });
}
