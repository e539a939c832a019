// What a map holds besides its grids' values: its set of layers, its sites and its scales.

#include <elevation/detail/formats/elev_layout.hpp>

#include "maps.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(offsetof(ElvSite, player) == offsetof(Site, player));

namespace {

ElvStatus set_sites(ElvContext* context, ElvMap* map, Buffer<Site> Map::*field, const char* name, const ElvSite* given,
                    std::size_t count) {
    return attempt(context, {{"map", map}, array(name, given, count)}, [&]() -> Status {
        const std::span<const Site> sites = as_span_of<const Site>(given, count);
        ELEVATION_TRY(detail::elev::require_sites(name, sites, map->value.size));
        Buffer<Site> copy{context->allocator};
        ELEVATION_TRY(copy.assign(sites));
        map->value.*field = std::move(copy);
        return {};
    });
}

} // namespace

Result<MapLayers> elevation::c::layers_of(std::uint32_t layers) {
    if (layers >= 2 * ELV_LAYER_UNBUILDABLE) {
        return too_new("layers", "an unknown bit");
    }
    const auto has = [&](std::uint32_t bit) { return (layers & bit) != 0; };
    return MapLayers{.level = has(ELV_LAYER_LEVEL),
                     .ramp = has(ELV_LAYER_RAMP),
                     .smooth = has(ELV_LAYER_SMOOTH),
                     .blocked = has(ELV_LAYER_BLOCKED),
                     .holes = has(ELV_LAYER_HOLES),
                     .sight_blockers = has(ELV_LAYER_SIGHT_BLOCKERS),
                     .unbuildable = has(ELV_LAYER_UNBUILDABLE)};
}

ElvStatus elv_map_create_empty(ElvContext* context, int32_t width, int32_t height, uint32_t layers, ElvMap** out) {
    return attempt_on(context, layers_of(layers), {{"out", out}}, [&](const MapLayers& chosen) -> Status {
        // Each layer takes a byte a tile, but for the floats of `smooth`.
        std::uint32_t bytes_per_tile = chosen.smooth ? 3 : 0;
        for (std::uint32_t bits = layers; bits != 0; bits >>= 1U) {
            bytes_per_tile += bits & 1U;
        }
        ELEVATION_TRY(detail::admit(context->limits, width, height, bytes_per_tile));
        Map map;
        map.size = {width, height};
        ELEVATION_TRY(map.add_layers(chosen, context->allocator));
        return hand_over(*context, Result<Map>{std::move(map)}, out);
    });
}

ElvStatus elv_map_add_layers(ElvContext* context, ElvMap* map, uint32_t layers) {
    return attempt_on(context, layers_of(layers), {{"map", map}},
                      [&](const MapLayers& chosen) { return map->value.add_layers(chosen, context->allocator); });
}

ElvStatus elv_map_clone(ElvContext* context, const ElvMap* map, ElvMap** out) {
    return attempt(context, {{"map", map}, {"out", out}},
                   [&] { return hand_over(*context, map->value.clone(context->allocator), out); });
}

ElvStatus elv_map_set_starts(ElvContext* context, ElvMap* map, const ElvSite* starts, size_t count) {
    return set_sites(context, map, &Map::starts, "starts", starts, count);
}

ElvStatus elv_map_set_expansions(ElvContext* context, ElvMap* map, const ElvSite* expansions, size_t count) {
    return set_sites(context, map, &Map::expansions, "expansions", expansions, count);
}

double elv_map_cell_aspect(const ElvMap* map) { return map == nullptr ? 1 : map->value.cell_aspect; }

ElvStatus elv_map_set_cell_size(ElvContext* context, ElvMap* map, double cell_size, double cell_aspect) {
    return attempt(context, {{"map", map}}, [&]() -> Status {
        ELEVATION_TRY(detail::require_between("cell_size", cell_size, 0, 1e30));
        ELEVATION_TRY(detail::require_positive("cell_aspect", cell_aspect));
        map->value.cell_size = cell_size;
        map->value.cell_aspect = cell_aspect;
        return {};
    });
}

ElvStatus elv_map_set_scales(ElvContext* context, ElvMap* map, float tier_height, float smooth_scale) {
    return attempt(context, {{"map", map}}, [&]() -> Status {
        ELEVATION_TRY(detail::require_positive("tier_height", tier_height));
        ELEVATION_TRY(detail::require_positive("smooth_scale", smooth_scale));
        map->value.tier_height = tier_height;
        map->value.smooth_scale = smooth_scale;
        return {};
    });
}

double elv_map_sea_level(const ElvMap* map) {
    return map == nullptr ? missing_height : map->value.sea_level.value_or(missing_height);
}

ElvStatus elv_map_set_sea_level(ElvContext* context, ElvMap* map, double sea_level) {
    return attempt(context, {{"map", map}}, [&]() -> Status {
        if (is_missing(sea_level)) {
            map->value.sea_level.reset();
            return {};
        }
        ELEVATION_TRY(detail::require_between("sea_level", sea_level, -1e38, 1e38));
        map->value.sea_level = static_cast<float>(sea_level);
        return {};
    });
}
