/* A map's ground as the heightmap that an engine's own terrain imports. */
#ifndef ELEVATION_C_FITTED_TERRAIN_H
#define ELEVATION_C_FITTED_TERRAIN_H

#include <elevation/c/formats.h>

ELV_BEGIN

enum { ELV_TERRAIN_IMPORTER_UNITY = 0, ELV_TERRAIN_IMPORTER_UNREAL = 1, ELV_TERRAIN_IMPORTER_TERRAIN3D = 2 };

typedef struct ElvFitTerrainOptions {
    uint32_t size;
    ELV_BOOL int32_t fill_gaps; /* Holes and missing heights are otherwise an error. */
    ElvHeightRange range;       /* The metres that 0 and 65535 stand for. NaN: the lowest and the highest. */
} ElvFitTerrainOptions;

/* The samples to write, and the numbers to type into the importer, in the engine's own axes and units. The views last
 * as long as their ElvFittedTerrain. */
typedef struct ElvFittedTerrainSettings {
    uint32_t size;
    int32_t section_quads;      /* Unreal's Section Size. */
    int32_t component_sections; /* Its Sections Per Component: 1 for 1 x 1, or 2 for 2 x 2. */
    int32_t region_size;        /* Terrain3D's Region Size. */
    ElvHeightRange range;       /* For elv_encode_r16. Also Terrain3D's R16 Range. */
    ElvPoint3 scale;            /* Unity's Terrain Size, Unreal's Scale, or in x and z Terrain3D's Vertex Spacing. */
    ElvPoint3 position;         /* Unity's Position, Unreal's Location, or Terrain3D's Import Position. */
    ElvPoint3 origin;           /* Of the engine's ElvFrame. */
    ElvGrid heights;            /* float, in metres, the south row first. */
    ElvGrid r16_rows;           /* float: the same in the importer's order, for elv_encode_r16. */
} ElvFittedTerrainSettings;

typedef struct ElvFittedTerrain ElvFittedTerrain;

ELV_API void elv_fit_terrain_defaults(ElvFitTerrainOptions* options, uint32_t size);

/* Fits a map's ground, levels included, to a size that an importer takes. A cliff becomes a slope one tile wide. */
ELV_API ElvStatus elv_fit_terrain(ElvContext* context, const ElvMap* map,
                                  ELV_ONE_OF(ELV_TERRAIN_IMPORTER) int32_t importer,
                                  ELV_OR_NULL const ElvFitTerrainOptions* options, ElvFittedTerrain** out);
ELV_API ElvStatus elv_fitted_terrain_settings(ElvContext* context, const ElvFittedTerrain* terrain,
                                              ElvFittedTerrainSettings* out, uint32_t size);
ELV_API void elv_fitted_terrain_destroy(ElvFittedTerrain* terrain);

ELV_END

#endif
