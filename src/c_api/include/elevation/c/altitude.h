/* A field of offsets under a map that lifts all of it and blocks nothing, and what stands on it: water, props, meshes,
 * flyers and bases. Heights are in tiles. */
#ifndef ELEVATION_C_ALTITUDE_H
#define ELEVATION_C_ALTITUDE_H

#include <elevation/c/maps.h>
#include <elevation/c/surface.h>

ELV_BEGIN

/* Stretched so that its lowest corner lies at `low` and its highest at `high`. */
typedef struct ElvAltitudeNoise {
    uint32_t size;
    uint32_t reserved;
    uint64_t seed;
    float low;
    float high;
    double frequency; /* Cells of the noise's lattice per tile; from 0.001 to 0.5. */
} ElvAltitudeNoise;

/* The full range of the pixels' type maps onto `low` to `high`. */
typedef struct ElvAltitudeImage {
    uint32_t size;
    ELV_ONE_OF(ELV_IMAGE_ORIGIN) int32_t origin; /* Where the first pixel lies. */
    float low;
    float high;
    ElvRect footprint; /* The tiles that the image is stretched over. All zeros: the map. */
    ElvGrid pixels;    /* uint8_t, uint16_t, or float from 0 to 1. */
} ElvAltitudeImage;

ELV_API void elv_altitude_noise_defaults(ElvAltitudeNoise* noise, uint32_t size);
ELV_API void elv_altitude_image_defaults(ElvAltitudeImage* image, uint32_t size);

/* Each writes a float for each corner of a map, with the same bits on every machine. */
ELV_API ElvStatus elv_fill_altitude_from_noise(ElvContext* context, ELV_OR_NULL const ElvAltitudeNoise* noise,
                                               const ElvGrid* out);
ELV_API ElvStatus elv_fill_altitude_from_image(ElvContext* context, const ElvAltitudeImage* image, const ElvGrid* out);

/* It keeps nothing of its source, or of any map. */
typedef struct ElvAltitude ElvAltitude;

/* From a float for each corner: those of the calls above, or your own. */
ELV_API ElvStatus elv_altitude_create(ElvContext* context, const ElvGrid* raw, ElvAltitude** out);

/* The one that was applied to a map, as after loading it. If there is none it is off: 0 everywhere, with no grids. */
ELV_API ElvStatus elv_altitude_of(ElvContext* context, const ElvMap* map, ElvAltitude** out);
ELV_API void elv_altitude_destroy(ElvAltitude* altitude);

typedef struct ElvLevelWaterOptions {
    uint32_t size;
    uint32_t reserved;
    double max_grade;   /* A river's steepest, in percent. */
    double shore_width; /* Land within this many tiles of water takes the water's offset. */
    double fade_width;  /* Land this far from water keeps the raw field; up to 32. */
    ElvGrid flowing;    /* uint8_t, non-zero on wet tiles that flow. Absent: a whole body flows or is still. */
    ELV_ARRAY(spring_count) const ElvTile* springs; /* Wet tiles that their water runs away from. */
    size_t spring_count;
    ELV_ARRAY(outlet_count) const ElvTile* outlets; /* Wet tiles that it runs to. */
    size_t outlet_count;
} ElvLevelWaterOptions;

ELV_API void elv_level_water_defaults(ElvLevelWaterOptions* options, uint32_t size);

/* Corrects the offsets so that lakes lie flat and rivers run downhill. `wet` is uint8_t, non-zero on water, or absent.
 * It starts from the raw field each time. */
ELV_API ElvStatus elv_altitude_level_water(ElvContext* context, ELV_REMADE ElvAltitude* altitude, const ElvGrid* wet,
                                           ELV_OR_NULL const ElvLevelWaterOptions* options);

/* Add a prop's offset to its height on the relief. The raw field is as it was before water was levelled. */
ELV_API ElvStatus elv_altitude_offsets_at(ElvContext* context, const ElvAltitude* altitude,
                                          ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                          ELV_ARRAY(count) double* out);
ELV_API ElvStatus elv_altitude_raw_at(ElvContext* context, const ElvAltitude* altitude,
                                      ELV_ARRAY(count) const ElvPoint2* points, size_t count,
                                      ELV_ARRAY(count) double* out);

/* Views of a float for each corner, only to be read. They last until water is next levelled. */
ELV_API ElvStatus elv_altitude_grids(ElvContext* context, const ElvAltitude* altitude, ELV_OR_NULL ElvGrid* offsets,
                                     ELV_OR_NULL ElvGrid* raw);

/* Adds the offsets to a map's `smooth`, in place of any altitude that it has, and takes them away again. Both may make
 * or free that grid, so call elv_map_terrain afterwards. */
ELV_API ElvStatus elv_apply_altitude(ElvContext* context, const ElvAltitude* altitude, ELV_REMADE ElvMap* map);
ELV_API ElvStatus elv_remove_altitude(ElvContext* context, ELV_REMADE ElvMap* map);

typedef struct ElvIncline {
    ElvPoint3 through;
    double rise_east; /* Per tile. */
    double rise_north;
} ElvIncline;

/* The plane of each patch of grass, `width` tiles across, that lay level at its pivot. After a failure the earlier
 * ones stay written. */
ELV_API ElvStatus elv_place_grass(ElvContext* context, const ElvAltitude* altitude,
                                  ELV_ARRAY(count) const ElvPoint3* pivots, size_t count, double width,
                                  ELV_ARRAY(count) ElvIncline* out);

/* Where to draw the deck of a rigid bridge between two landings on the relief. */
ELV_API ElvStatus elv_place_bridge(ElvContext* context, const ElvAltitude* altitude, const ElvPoint3* landing,
                                   const ElvPoint3* other_landing, ElvIncline* out);

typedef struct ElvDisplaceOptions {
    uint32_t size;
    uint32_t reserved;
    double transform[12]; /* From the mesh's own space to the engine's: three rows, each ending in its translation. */
} ElvDisplaceOptions;

typedef struct ElvMeshBounds {
    ElvFloat3 low;
    ElvFloat3 high;
} ElvMeshBounds;

ELV_API void elv_displace_defaults(ElvDisplaceOptions* options, uint32_t size);

/* Moves each vertex of your own mesh straight up by its offset, and makes its normal again. Calls add up. */
ELV_API ElvStatus elv_displace_mesh(ElvContext* context, const ElvAltitude* altitude,
                                    ELV_IN_OUT ELV_ARRAY(vertex_count) ElvFloat3* positions,
                                    ELV_IN_OUT ELV_OR_NULL ELV_ARRAY(vertex_count) ElvFloat3* normals,
                                    size_t vertex_count, ELV_ARRAY(index_count) const uint32_t* indices,
                                    size_t index_count, ELV_OR_NULL const ElvFrame* frame,
                                    ELV_OR_NULL const ElvDisplaceOptions* options, ELV_OR_NULL ElvMeshBounds* bounds);

/* Where water lies, and how high: at `height` plus `offsets`. Null is no water. */
typedef struct ElvStandingWater {
    uint32_t size;
    float height;
    ElvGrid wet;     /* uint8_t, non-zero on water. */
    ElvGrid offsets; /* float, at corners: an altitude's, after levelling. Absent: zeros. */
} ElvStandingWater;

typedef struct ElvMaskOptions {
    uint32_t size;
    float walk_slope;   /* The steepest that a unit can cross, in percent. */
    float build_slope;  /* The steepest that a building can stand on. */
    float wading_depth; /* The deepest water that a unit can cross. */
    ElvRect area;       /* The tiles to write. After an edit, one more on each side than it changed. */
} ElvMaskOptions;

ELV_API void elv_standing_water_defaults(ElvStandingWater* water, uint32_t size);
ELV_API void elv_mask_defaults(ElvMaskOptions* options, uint32_t size);

/* Each writes a uint8_t for each tile. The first is the terrain's `blocked`, with steep ground, deep water and holes
 * added. The second is 1 on ground that is open, gentle, dry and clear of ramps. They round floats, so lockstep peers
 * share the result and not the call. */
ELV_API ElvStatus elv_derive_blocked(ElvContext* context, const ElvTerrain* terrain,
                                     ELV_OR_NULL const ElvStandingWater* water, const ElvGrid* out,
                                     ELV_OR_NULL const ElvMaskOptions* options);
ELV_API ElvStatus elv_derive_buildable(ElvContext* context, const ElvTerrain* terrain,
                                       ELV_OR_NULL const ElvStandingWater* water, const ElvGrid* out,
                                       ELV_OR_NULL const ElvMaskOptions* options);

typedef struct ElvFlightOptions {
    uint32_t size;
    float clearance;
    ELV_BITS(ELV_BLOCKED_BY) uint32_t ignored; /* The reasons that mark a peak to fly round, not over. */
} ElvFlightOptions;

ELV_API void elv_flight_defaults(ElvFlightOptions* options, uint32_t size);

/* Writes a float for each corner: the height at which to draw flyers, over the ground or the water, with no steps. */
ELV_API ElvStatus elv_bake_flight_surface(ElvContext* context, const ElvTerrain* terrain,
                                          ELV_OR_NULL const ElvStandingWater* water, const ElvGrid* out,
                                          ELV_OR_NULL const ElvFlightOptions* options);

typedef struct ElvFootprintOptions {
    uint32_t size;
    int32_t margin; /* The tiles over which `smooth` eases back to what it was; 0..64. */
} ElvFootprintOptions;

ELV_API void elv_footprint_defaults(ElvFootprintOptions* options, uint32_t size);

/* Makes a base's footprint dead level, and removes the ramps on it and next to it. */
ELV_API ElvStatus elv_level_footprint(ElvContext* context, ElvMap* map, const ElvRect* footprint,
                                      ELV_OR_NULL const ElvFootprintOptions* options, ELV_OR_NULL ElvRect* dirty);

ELV_END

#endif
