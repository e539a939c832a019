#include <elevation/formats/fitted_terrain.hpp>

#include "formats.hpp"

using namespace elevation;
using namespace elevation::c;

struct ElvFittedTerrain : Handle<FittedTerrain> {};

static_assert(ELV_TERRAIN_IMPORTER_UNREAL == static_cast<int>(TerrainImporter::unreal) &&
              ELV_TERRAIN_IMPORTER_TERRAIN3D == static_cast<int>(TerrainImporter::terrain3d));

void elv_fit_terrain_defaults(ElvFitTerrainOptions* options, uint32_t size) {
    write_sized({size, 0, no_range}, options, size);
}

ElvStatus elv_fit_terrain(ElvContext* context, const ElvMap* map, int32_t importer, const ElvFitTerrainOptions* options,
                          ElvFittedTerrain** out) {
    return attempt_on(
        context, enumerator("importer", importer, TerrainImporter::terrain3d), {{"map", map}, {"out", out}},
        [&](TerrainImporter engine) -> Status {
            const Result<ElvFitTerrainOptions> given = read_sized("options", options, elv_fit_terrain_defaults);
            ELEVATION_TRY(given);
            const FitTerrainOptions wanted{range_of(given->range), given->fill_gaps != 0, context->limits};
            return hand_over(*context, fit_terrain(map->value, engine, wanted, context->allocator), out);
        });
}

ElvStatus elv_fitted_terrain_settings(ElvContext* context, const ElvFittedTerrain* terrain,
                                      ElvFittedTerrainSettings* out, uint32_t size) {
    return attempt(context, {{"terrain", terrain}, {"out", out}}, [&] {
        const FittedTerrain& fitted = terrain->value;
        return report_sized({size, fitted.section_quads, fitted.component_sections, fitted.region_size,
                             detail::same_bits<ElvHeightRange>(fitted.range),
                             detail::same_bits<ElvPoint3>(fitted.scale), detail::same_bits<ElvPoint3>(fitted.position),
                             detail::same_bits<ElvPoint3>(fitted.origin), view_of(fitted.heights.grid()),
                             view_of(fitted.r16_rows())},
                            out, size);
    });
}

void elv_fitted_terrain_destroy(ElvFittedTerrain* terrain) { destroy(terrain); }
