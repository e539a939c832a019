#include <elevation/core/image_origin.hpp>
#include <elevation/generate/altitude.hpp>
#include <elevation/generate/altitude_sources.hpp>
#include <elevation/generate/displacing.hpp>
#include <elevation/generate/flight.hpp>
#include <elevation/generate/footprint.hpp>
#include <elevation/generate/masks.hpp>
#include <elevation/generate/placing.hpp>
#include <elevation/generate/water.hpp>

#include "maps.hpp"
#include "surface.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvAltitude : Handle<Altitude> {};

static_assert(ELV_IMAGE_ORIGIN_BOTTOM_LEFT == static_cast<int>(ImageOrigin::bottom_left) &&
              ELV_IMAGE_ORIGIN_TOP_LEFT == static_cast<int>(ImageOrigin::top_left));
static_assert(offsetof(ElvIncline, rise_east) == offsetof(Incline, rise_east) &&
              offsetof(ElvIncline, rise_north) == offsetof(Incline, rise_north) &&
              offsetof(ElvMeshBounds, high) == offsetof(MeshBounds, high));

namespace {

Result<Pixels> pixels_of(const ElvGrid& grid) {
    const bool is_whole = grid.type == ELV_TYPE_UINT8 || grid.type == ELV_TYPE_UINT16;
    ELEVATION_TRY(require_all({{"pixels", &grid, is_whole ? grid.type : ELV_TYPE_FLOAT}}));
    switch (grid.type) {
    case ELV_TYPE_UINT8: return Pixels{grid_of<const std::uint8_t>(grid)};
    case ELV_TYPE_UINT16: return Pixels{grid_of<const std::uint16_t>(grid)};
    default: return Pixels{grid_of<const float>(grid)};
    }
}

Result<Water> water_of(const ElvStandingWater* water) {
    const Result<ElvStandingWater> given = read_sized("water", water, elv_standing_water_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"wet", &given->wet, ELV_TYPE_UINT8}, {"offsets", &given->offsets, ELV_TYPE_FLOAT}}));
    return Water{grid_of<const std::uint8_t>(given->wet), given->height, grid_of<const float, Corner>(given->offsets)};
}

ElvStatus sample_each(ElvContext* context, const ElvAltitude* altitude, const ElvPoint2* points, std::size_t count,
                      double* out, double (Altitude::*field)(Point2) const) {
    return attempt(context, {{"altitude", altitude}, array("points", points, count), array("out", out, count)}, [&] {
        for (const Point2 point : as_span_of<const Point2>(points, count)) {
            *out++ = (altitude->value.*field)(point);
        }
        return Status{};
    });
}

ElvStatus derive_mask(ElvContext* context, const ElvTerrain* terrain, const ElvStandingWater* water, const ElvGrid* out,
                      const ElvMaskOptions* options, decltype(&derive_blocked) derive) {
    return attempt_on(
        context, surface_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Surface& surface) -> Status {
            const Result<Water> wet = water_of(water);
            ELEVATION_TRY(wet);
            const Result<ElvMaskOptions> given = read_sized("options", options, elv_mask_defaults);
            ELEVATION_TRY(given);
            return derive(surface, *wet, grid_of<std::uint8_t>(*out),
                          {given->walk_slope, given->build_slope, given->wading_depth, rect_of(&given->area)});
        });
}

Status report_incline(const Result<Incline>& plane, ElvIncline* out) {
    ELEVATION_TRY(plane);
    *out = detail::same_bits<ElvIncline>(*plane);
    return {};
}

} // namespace

void elv_altitude_noise_defaults(ElvAltitudeNoise* noise, uint32_t size) {
    const AltitudeNoise usual;
    write_sized({size, 0, usual.seed, usual.bounds.low, usual.bounds.high, usual.frequency}, noise, size);
}

void elv_altitude_image_defaults(ElvAltitudeImage* image, uint32_t size) {
    const AltitudeImage usual;
    write_sized({size, static_cast<std::int32_t>(usual.origin), usual.bounds.low, usual.bounds.high, {}, {}}, image,
                size);
}

ElvStatus elv_fill_altitude_from_noise(ElvContext* context, const ElvAltitudeNoise* noise, const ElvGrid* out) {
    return attempt_on(context, read_sized("noise", noise, elv_altitude_noise_defaults), {{"out", out, ELV_TYPE_FLOAT}},
                      [&](const ElvAltitudeNoise& given) {
                          return fill_altitude(AltitudeNoise{given.seed, {given.low, given.high}, given.frequency},
                                               grid_of<float, Corner>(*out), context->workspace);
                      });
}

ElvStatus elv_fill_altitude_from_image(ElvContext* context, const ElvAltitudeImage* image, const ElvGrid* out) {
    return attempt_on(context, read_sized("image", image, elv_altitude_image_defaults),
                      {{"image", image}, {"out", out, ELV_TYPE_FLOAT}}, [&](const ElvAltitudeImage& given) -> Status {
                          AltitudeImage wanted{.bounds = {given.low, given.high}};
                          ELEVATION_TRY(assign(wanted.pixels, pixels_of(given.pixels)));
                          ELEVATION_TRY(
                              assign(wanted.origin, enumerator("origin", given.origin, ImageOrigin::top_left)));
                          if (const Rect footprint = rect_of(&given.footprint); footprint != Rect{}) {
                              wanted.footprint = footprint;
                          }
                          return fill_altitude(wanted, grid_of<float, Corner>(*out), context->workspace);
                      });
}

ElvStatus elv_altitude_create(ElvContext* context, const ElvGrid* raw, ElvAltitude** out) {
    return attempt(context, {{"raw", raw, ELV_TYPE_FLOAT}, {"out", out}}, [&] {
        return hand_over(*context, Altitude::create(grid_of<const float, Corner>(*raw), context->allocator), out);
    });
}

ElvStatus elv_altitude_of(ElvContext* context, const ElvMap* map, ElvAltitude** out) {
    return attempt(context, {{"map", map}, {"out", out}},
                   [&] { return hand_over(*context, Altitude::of(map->value, context->allocator), out); });
}

void elv_altitude_destroy(ElvAltitude* altitude) { destroy(altitude); }

void elv_level_water_defaults(ElvLevelWaterOptions* options, uint32_t size) {
    const LevelWaterOptions usual;
    write_sized({size, 0, usual.max_grade, usual.shore_width, usual.fade_width, {}, nullptr, 0, nullptr, 0}, options,
                size);
}

ElvStatus elv_altitude_level_water(ElvContext* context, ElvAltitude* altitude, const ElvGrid* wet,
                                   const ElvLevelWaterOptions* options) {
    return attempt_on(
        context, read_sized("options", options, elv_level_water_defaults),
        {{"altitude", altitude}, {"wet", wet, ELV_TYPE_UINT8}}, [&](const ElvLevelWaterOptions& given) -> Status {
            ELEVATION_TRY(require_all({{"flowing", &given.flowing, ELV_TYPE_UINT8},
                                       array("springs", given.springs, given.spring_count),
                                       array("outlets", given.outlets, given.outlet_count)}));
            const LevelWaterOptions wanted{.max_grade = given.max_grade,
                                           .shore_width = given.shore_width,
                                           .fade_width = given.fade_width,
                                           .flowing = grid_of<const std::uint8_t>(given.flowing),
                                           .springs = as_span_of<const Tile>(given.springs, given.spring_count),
                                           .outlets = as_span_of<const Tile>(given.outlets, given.outlet_count)};
            return altitude->value.level_water(grid_of<const std::uint8_t>(*wet), context->workspace, wanted);
        });
}

ElvStatus elv_altitude_offsets_at(ElvContext* context, const ElvAltitude* altitude, const ElvPoint2* points,
                                  size_t count, double* out) {
    return sample_each(context, altitude, points, count, out, &Altitude::offset_at);
}

ElvStatus elv_altitude_raw_at(ElvContext* context, const ElvAltitude* altitude, const ElvPoint2* points, size_t count,
                              double* out) {
    return sample_each(context, altitude, points, count, out, &Altitude::raw_at);
}

ElvStatus elv_altitude_grids(ElvContext* context, const ElvAltitude* altitude, ElvGrid* offsets, ElvGrid* raw) {
    return attempt(context, {{"altitude", altitude}}, [&] {
        if (offsets != nullptr) {
            *offsets = view_of(altitude->value.offsets());
        }
        if (raw != nullptr) {
            *raw = view_of(altitude->value.raw());
        }
        return Status{};
    });
}

ElvStatus elv_apply_altitude(ElvContext* context, const ElvAltitude* altitude, ElvMap* map) {
    return attempt(context, {{"altitude", altitude}, {"map", map}},
                   [&] { return apply_altitude(altitude->value, map->value, context->allocator); });
}

ElvStatus elv_remove_altitude(ElvContext* context, ElvMap* map) {
    return attempt(context, {{"map", map}}, [&] { return remove_altitude(map->value); });
}

ElvStatus elv_place_grass(ElvContext* context, const ElvAltitude* altitude, const ElvPoint3* pivots, size_t count,
                          double width, ElvIncline* out) {
    return attempt(context, {{"altitude", altitude}, array("pivots", pivots, count), array("out", out, count)},
                   [&]() -> Status {
                       for (const Point3 pivot : as_span_of<const Point3>(pivots, count)) {
                           ELEVATION_TRY(report_incline(place_grass(altitude->value, pivot, width), out++));
                       }
                       return {};
                   });
}

ElvStatus elv_place_bridge(ElvContext* context, const ElvAltitude* altitude, const ElvPoint3* landing,
                           const ElvPoint3* other_landing, ElvIncline* out) {
    return attempt(context,
                   {{"altitude", altitude}, {"landing", landing}, {"other_landing", other_landing}, {"out", out}}, [&] {
                       return report_incline(place_bridge(altitude->value, detail::same_bits<Point3>(*landing),
                                                          detail::same_bits<Point3>(*other_landing)),
                                             out);
                   });
}

void elv_displace_defaults(ElvDisplaceOptions* options, uint32_t size) {
    ElvDisplaceOptions defaults{};
    const DisplaceOptions usual;
    std::memcpy(defaults.transform, usual.transform.data(), sizeof(defaults.transform));
    write_sized(defaults, options, size);
}

ElvStatus elv_displace_mesh(ElvContext* context, const ElvAltitude* altitude, ElvFloat3* positions, ElvFloat3* normals,
                            size_t vertex_count, const uint32_t* indices, size_t index_count, const ElvFrame* frame,
                            const ElvDisplaceOptions* options, ElvMeshBounds* bounds) {
    return attempt_on(
        context, frame_of(frame),
        {{"altitude", altitude}, array("positions", positions, vertex_count), array("indices", indices, index_count)},
        [&](const Frame& engine) -> Status {
            const Result<ElvDisplaceOptions> given = read_sized("options", options, elv_displace_defaults);
            ELEVATION_TRY(given);
            DisplaceOptions wanted{.frame = engine};
            std::memcpy(wanted.transform.data(), given->transform, sizeof(given->transform));
            const DisplacedMesh mesh{as_span_of<Float3>(positions, vertex_count),
                                     as_span_of<Float3>(normals, normals == nullptr ? 0 : vertex_count),
                                     {indices, index_count}};
            const Result<MeshBounds> box = displace_mesh(altitude->value, mesh, context->workspace, wanted);
            ELEVATION_TRY(box);
            if (bounds != nullptr) {
                *bounds = detail::same_bits<ElvMeshBounds>(*box);
            }
            return {};
        });
}

void elv_standing_water_defaults(ElvStandingWater* water, uint32_t size) { write_sized({}, water, size); }

void elv_mask_defaults(ElvMaskOptions* options, uint32_t size) {
    const MaskOptions usual;
    write_sized({size, usual.walk_slope, usual.build_slope, usual.wading_depth, detail::same_bits<ElvRect>(usual.area)},
                options, size);
}

ElvStatus elv_derive_blocked(ElvContext* context, const ElvTerrain* terrain, const ElvStandingWater* water,
                             const ElvGrid* out, const ElvMaskOptions* options) {
    return derive_mask(context, terrain, water, out, options, derive_blocked);
}

ElvStatus elv_derive_buildable(ElvContext* context, const ElvTerrain* terrain, const ElvStandingWater* water,
                               const ElvGrid* out, const ElvMaskOptions* options) {
    return derive_mask(context, terrain, water, out, options, derive_buildable);
}

void elv_flight_defaults(ElvFlightOptions* options, uint32_t size) {
    const FlightOptions usual;
    write_sized({size, usual.clearance, usual.ignored}, options, size);
}

ElvStatus elv_bake_flight_surface(ElvContext* context, const ElvTerrain* terrain, const ElvStandingWater* water,
                                  const ElvGrid* out, const ElvFlightOptions* options) {
    return attempt_on(context, surface_of(terrain), {{"out", out, ELV_TYPE_FLOAT}},
                      [&](const Surface& surface) -> Status {
                          const Result<Water> wet = water_of(water);
                          ELEVATION_TRY(wet);
                          const Result<ElvFlightOptions> given = read_sized("options", options, elv_flight_defaults);
                          ELEVATION_TRY(given);
                          return bake_flight_surface(surface, *wet, grid_of<float, Corner>(*out), context->workspace,
                                                     {given->clearance, reasons_of(given->ignored)});
                      });
}

void elv_footprint_defaults(ElvFootprintOptions* options, uint32_t size) {
    write_sized({size, FootprintOptions{}.margin}, options, size);
}

ElvStatus elv_level_footprint(ElvContext* context, ElvMap* map, const ElvRect* footprint,
                              const ElvFootprintOptions* options, ElvRect* dirty) {
    return attempt_on(context, read_sized("options", options, elv_footprint_defaults),
                      {{"map", map}, {"footprint", footprint}}, [&](const ElvFootprintOptions& given) {
                          return report(level_footprint(map->value, rect_of(footprint), {given.margin}), dirty);
                      });
}
