#include <elevation/edit/cliff_brush.hpp>
#include <elevation/edit/sculpt.hpp>
#include <elevation/surface/hillshade.hpp>
#include <elevation/surface/mesh.hpp>
#include <elevation/tactics/areas.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/coverage.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/fog.hpp>
#include <elevation/tiers/level_distance.hpp>
#include <elevation/tiers/regions.hpp>
#include <elevation/tiers/sight.hpp>
#include <elevation/tiers/spread.hpp>

#include "bridge.hpp"

using namespace elevation;

size_t elv_bake_exits_scratch_bytes(int32_t width, int32_t height) { return bake_exits_scratch_bytes({width, height}); }

size_t elv_bake_footprint_exits_scratch_bytes(int32_t width, int32_t height) {
    return bake_footprint_exits_scratch_bytes({width, height});
}

size_t elv_bake_clearance_scratch_bytes(int32_t width, int32_t height) {
    return bake_clearance_scratch_bytes({width, height});
}

size_t elv_walk_distance_scratch_bytes(int32_t width, int32_t height) {
    return walk_distance_scratch_bytes({width, height});
}

size_t elv_coverage_scratch_bytes(int32_t width, int32_t height) { return coverage_scratch_bytes({width, height}); }

size_t elv_regions_scratch_bytes(int32_t width, int32_t height) { return Regions::scratch_bytes({width, height}); }

size_t elv_area_graph_scratch_bytes(int32_t width, int32_t height) { return AreaGraph::scratch_bytes({width, height}); }

size_t elv_hillshade_scratch_bytes(int32_t width, int32_t height) { return hillshade_scratch_bytes({width, height}); }

size_t elv_mesh_scratch_bytes(int32_t width, int32_t height) { return mesh_scratch_bytes({width, height}); }

size_t elv_level_distance_scratch_bytes(int32_t width, int32_t height, size_t source_count) {
    return level_distance_scratch_bytes({width, height}, source_count);
}

size_t elv_reveal_scratch_bytes() { return reveal_scratch_bytes(); }

size_t elv_fog_scratch_bytes() { return Fog::scratch_bytes(); }

size_t elv_spread_scratch_bytes(int32_t footprint_width, int32_t footprint_height, int32_t radius) {
    return Spread::scratch_bytes({.footprint = Rect::of({footprint_width, footprint_height}), .radius = radius});
}

size_t elv_sculpt_scratch_bytes(double radius) { return sculpt_scratch_bytes(radius); }

size_t elv_sculpt_cliffs_scratch_bytes(int32_t area_width, int32_t area_height, int32_t map_width, int32_t map_height) {
    return sculpt_cliffs_scratch_bytes({area_width, area_height}, {map_width, map_height});
}
