#include <elevation/water/mesh.hpp>
#include <elevation/water/readings.hpp>
#include <elevation/water/rivers.hpp>
#include <elevation/water/wading.hpp>

#include "arrays.hpp"
#include "surface.hpp"
#include "water.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(sizeof(FlowTexel) == sizeof(std::uint32_t) && offsetof(FlowTexel, north) == 1 &&
              offsetof(FlowTexel, depth) == 2 && offsetof(FlowTexel, foam) == 3);

struct RiversForC {
    Buffer<ElvRiver> rivers;
    Buffer<ElvRiverStation> stations;
};

struct ElvRivers : Handle<RiversForC> {};

namespace {

Result<WaterMeshOptions> water_mesh_options_of(const ElvWaterMeshOptions* options) {
    const Result<ElvWaterMeshOptions> given = read_sized("options", options, elv_water_mesh_defaults);
    ELEVATION_TRY(given);
    WaterMeshOptions wanted{.least_depth = given->least_depth, .area = rect_of(&given->area)};
    ELEVATION_TRY(assign(wanted.frame, frame_of(given->frame)));
    return wanted;
}

ElvRiver river_for_c(const River& river) {
    return {static_cast<std::uint32_t>(river.first), static_cast<std::uint32_t>(river.count),
            river.joins ? static_cast<std::int32_t>(*river.joins) : ELV_NO_RIVER};
}

ElvRiverStation river_station_for_c(const RiverStation& station) {
    return {{station.at.x, station.at.y}, station.surface, station.width, station.discharge, 0};
}

Result<RiversForC> rivers_for_c(const Result<Rivers>& traced, Allocator allocator) {
    ELEVATION_TRY(traced);
    RiversForC all;
    ELEVATION_TRY(assign(all.rivers, convert_all<ElvRiver>("rivers", traced->rivers, allocator, river_for_c)));
    ELEVATION_TRY(assign(all.stations,
                         convert_all<ElvRiverStation>("stations", traced->stations, allocator, river_station_for_c)));
    return all;
}

Result<WadingOptions> wading_of(const ElvWadingOptions* options) {
    const Result<ElvWadingOptions> given = read_sized("options", options, elv_wading_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({{"dry_weights", &given->dry_weights, ELV_TYPE_UINT8}}));
    return WadingOptions{.wade_mm = given->wade_mm,
                         .swim_mm = given->swim_mm,
                         .swift_mm_per_second = given->swift_mm_per_second,
                         .wade_bits = given->wade_bits,
                         .swim_bits = given->swim_bits,
                         .wade_weight = given->wade_weight,
                         .swim_weight = given->swim_weight,
                         .dry_weights = grid_of<const std::uint8_t>(given->dry_weights),
                         .area = rect_of(&given->area)};
}

} // namespace

ElvStatus elv_water_at(ElvContext* context, const ElvWaterSimulation* water, const ElvPoint2* points, size_t count,
                       ElvWaterReading* out) {
    return attempt(context, {{"water", water}, array("points", points, count), array("out", out, count)}, [&] {
        for (std::size_t i = 0; i < count; ++i) {
            const WaterReading reading = water_at(water->value, {points[i].x, points[i].y});
            out[i] = {reading.depth, reading.surface, reading.east, reading.north};
        }
        return Status{};
    });
}

ElvStatus elv_write_water(ElvContext* context, const ElvWaterSimulation* water, const ElvGrid* depth,
                          const ElvGrid* surface, const ElvGrid* east, const ElvGrid* north, const ElvRect* area) {
    return attempt(context,
                   {{"water", water},
                    {"depth", or_absent(depth), ELV_TYPE_FLOAT},
                    {"surface", or_absent(surface), ELV_TYPE_FLOAT},
                    {"east", or_absent(east), ELV_TYPE_FLOAT},
                    {"north", or_absent(north), ELV_TYPE_FLOAT}},
                   [&] {
                       const WaterGrids out{water_samples<float>(depth, water), water_samples<float>(surface, water),
                                            water_samples<float>(east, water), water_samples<float>(north, water)};
                       return write_water(water->value, out, rect_of(area));
                   });
}

void elv_flow_texture_defaults(ElvFlowTextureOptions* options, uint32_t size) {
    const FlowTextureOptions usual;
    write_sized(
        {size, 0, usual.full_speed, usual.full_depth, usual.least_depth, detail::same_bits<ElvRect>(usual.area)},
        options, size);
}

ElvStatus elv_write_flow_texture(ElvContext* context, const ElvWaterSimulation* water, const ElvGrid* out,
                                 const ElvFlowTextureOptions* options) {
    return attempt_on(context, read_sized("options", options, elv_flow_texture_defaults),
                      {{"water", water}, {"out", out, ELV_TYPE_UINT32}}, [&](const ElvFlowTextureOptions& given) {
                          return write_flow_texture(
                              water->value, water_samples<FlowTexel>(out, water),
                              {given.full_speed, given.full_depth, given.least_depth, rect_of(&given.area)});
                      });
}

void elv_water_mesh_defaults(ElvWaterMeshOptions* options, uint32_t size) {
    const WaterMeshOptions usual;
    write_sized({size, 0, usual.least_depth, detail::same_bits<ElvRect>(usual.area), nullptr, 0}, options, size);
}

ElvStatus elv_water_mesh_size(ElvContext* context, const ElvWaterSimulation* water, const ElvWaterMeshOptions* options,
                              ElvMeshSize* out) {
    return attempt_on(context, water_mesh_options_of(options), {{"water", water}, {"out", out}},
                      [&](const WaterMeshOptions& wanted) {
                          return report(water_mesh_size(water->value, context->workspace, wanted), out);
                      });
}

ElvStatus elv_write_water_mesh(ElvContext* context, const ElvWaterSimulation* water, ElvFloat3* positions,
                               ElvFloat3* normals, size_t vertex_count, uint32_t* indices, size_t index_count,
                               const ElvWaterMeshOptions* options, ElvMeshSize* written) {
    return attempt_on(
        context, water_mesh_options_of(options),
        {{"water", water}, array("positions", positions, vertex_count), array("indices", indices, index_count)},
        [&](const WaterMeshOptions& wanted) {
            const MeshBuffers buffers = mesh_buffers_of(positions, normals, vertex_count, indices, index_count);
            return report(write_water_mesh(water->value, buffers, context->workspace, wanted), written);
        });
}

ElvStatus elv_water_mesh_area_of(ElvContext* context, const ElvRect* moved, ElvRect* out) {
    return attempt(context, {{"out", out}}, [&] { return report(water_mesh_area_of(rect_of(moved)), out); });
}

size_t elv_water_mesh_scratch_bytes(int32_t width, int32_t height) { return water_mesh_scratch_bytes({width, height}); }

void elv_river_defaults(ElvRiverOptions* options, uint32_t size) {
    const RiverOptions usual;
    write_sized({size, usual.least_stations, usual.least_discharge, usual.least_depth}, options, size);
}

ElvStatus elv_trace_rivers(ElvContext* context, const ElvWaterSimulation* water, const ElvRiverOptions* options,
                           ElvRivers** out) {
    return attempt_on(context, read_sized("options", options, elv_river_defaults), {{"water", water}, {"out", out}},
                      [&](const ElvRiverOptions& given) {
                          const RiverOptions wanted{given.least_discharge, given.least_depth, given.least_stations};
                          return hand_over(
                              *context,
                              rivers_for_c(trace_rivers(water->value, context->workspace, wanted), context->allocator),
                              out);
                      });
}

const ElvRiver* elv_rivers_list(const ElvRivers* rivers, size_t* count) {
    return expose<ElvRiver>(rivers == nullptr ? nullptr : &rivers->value.rivers, count);
}

const ElvRiverStation* elv_rivers_stations(const ElvRivers* rivers, size_t* count) {
    return expose<ElvRiverStation>(rivers == nullptr ? nullptr : &rivers->value.stations, count);
}

void elv_rivers_destroy(ElvRivers* rivers) { destroy(rivers); }

void elv_wading_defaults(ElvWadingOptions* options, uint32_t size) {
    const WadingOptions usual;
    write_sized({size,
                 usual.wade_mm,
                 usual.swim_mm,
                 usual.swift_mm_per_second,
                 usual.wade_bits,
                 usual.swim_bits,
                 usual.wade_weight,
                 usual.swim_weight,
                 0,
                 detail::same_bits<ElvRect>(usual.area),
                 {}},
                options, size);
}

ElvStatus elv_update_wading(ElvContext* context, const ElvWaterSimulation* water, const ElvGrid* blocked,
                            const ElvGrid* weights, const ElvWadingOptions* options, ElvRect* dirty) {
    blocked = or_absent(blocked);
    weights = or_absent(weights);
    return attempt_on(context, wading_of(options),
                      {{"water", water}, {"blocked", blocked, ELV_TYPE_UINT8}, {"weights", weights, ELV_TYPE_UINT8}},
                      [&](const WadingOptions& wanted) {
                          return report(update_wading(water->value, grid_of<std::uint8_t>(*blocked),
                                                      grid_of<std::uint8_t>(*weights), wanted),
                                        dirty);
                      });
}
