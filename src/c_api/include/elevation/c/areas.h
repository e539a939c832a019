/* A map as a bot sees it: plateaus and the ramps that join them, or areas and the passes between them. Integers only.
 *
 * A graph numbers its parts from 0, in the order of their first tiles, row by row from the south. It keeps no pointer
 * to the terrain: make a new one when that has changed. Its arrays last as long as it does, and that of a number which
 * it does not have is empty. */
#ifndef ELEVATION_C_AREAS_H
#define ELEVATION_C_AREAS_H

#include <elevation/c/basics.h>

ELV_BEGIN

/* The number of a tile that is in no such part. */
#define ELV_NO_PLATEAU UINT32_MAX
#define ELV_NO_CHOKEPOINT UINT32_MAX
#define ELV_NO_AREA UINT32_MAX

/* A largest set of open tiles outside chokepoints that legal steps connect. Low ground is a plateau too. */
typedef struct ElvPlateau {
    ElvTile first; /* The westernmost of its southernmost tiles. */
    ElvRect bounds;
    int32_t area; /* In tiles. */
    int32_t level;
} ElvPlateau;

/* A ramp: a largest set of open ramp tiles that legal steps connect, in which some step changes level. */
typedef struct ElvChokepoint {
    ElvTile foot;  /* The middle one of the tiles from which its lowest climb starts. */
    ElvTile top;   /* The middle one of the tiles on which its highest climb ends. */
    int32_t width; /* How many units go abreast. */
} ElvChokepoint;

typedef struct ElvPlateauGraph ElvPlateauGraph;

ELV_API ElvStatus elv_plateau_graph_create(ElvContext* context, const ElvTerrain* terrain, ElvPlateauGraph** out);
ELV_API void elv_plateau_graph_destroy(ElvPlateauGraph* graph);

ELV_API ELV_ARRAY(count) const ElvPlateau* elv_plateau_graph_plateaus(const ElvPlateauGraph* graph, size_t* count);
ELV_API ELV_ARRAY(count) const ElvChokepoint* elv_plateau_graph_chokepoints(const ElvPlateauGraph* graph,
                                                                            size_t* count);

/* A plateau's ways out, ascending. */
ELV_API ELV_ARRAY(count) const uint32_t* elv_plateau_graph_chokepoints_of(const ElvPlateauGraph* graph,
                                                                          uint32_t plateau, size_t* count);

/* The plateaus that a step from a chokepoint leads to, ascending. Usually two. */
ELV_API ELV_ARRAY(count) const uint32_t* elv_plateau_graph_plateaus_of(const ElvPlateauGraph* graph,
                                                                       uint32_t chokepoint, size_t* count);

/* A chokepoint's tiles, row by row from the south. */
ELV_API ELV_ARRAY(count) const ElvTile* elv_plateau_graph_tiles_of(const ElvPlateauGraph* graph, uint32_t chokepoint,
                                                                   size_t* count);

/* An open tile is in exactly one plateau or chokepoint. A blocked tile, or one off the map, is in neither. */
ELV_API ElvStatus elv_plateau_graph_plateau_at(ElvContext* context, const ElvPlateauGraph* graph,
                                               ELV_ARRAY(count) const ElvTile* tiles, size_t count,
                                               ELV_ARRAY(count) uint32_t* out);
ELV_API ElvStatus elv_plateau_graph_chokepoint_at(ElvContext* context, const ElvPlateauGraph* graph,
                                                  ELV_ARRAY(count) const ElvTile* tiles, size_t count,
                                                  ELV_ARRAY(count) uint32_t* out);

typedef struct ElvAreaOptions {
    uint32_t size;
    int32_t pass_percent; /* A pass is at most this share of the widest place on each side of it: 1..99. */
    int32_t least_tiles;  /* A smaller area joins the neighbour to which it has the widest way. */
    int32_t ignored_side; /* A lone rock that fits in a square of this side makes no place narrower: 0..255. */
    int32_t unit_side;    /* 1..32. Each tile of the graph is the south-west one of a footprint that fits. */
} ElvAreaOptions;

ELV_API void elv_area_defaults(ElvAreaOptions* options, uint32_t size);

/* Open tiles that legal steps connect, with no pass among them. It may lie on several levels. */
typedef struct ElvArea {
    ElvTile centre; /* Its tile farthest from any wall. */
    ElvRect bounds;
    int32_t tile_count;
} ElvArea;

/* An unbroken stretch of the border between two areas: a ramp, or a gap between trees or lakes. */
typedef struct ElvPass {
    uint32_t areas[2];    /* The lower number first. */
    ElvCorner ends[2];    /* The first is on the left hand of a unit that takes its steps. */
    int32_t width_256ths; /* The straight distance between its ends, rounded down. */
    ElvTile middle;       /* Where its middle step starts. */
} ElvPass;

/* A legal straight step across a pass, from its first area into its second. */
typedef struct ElvPassStep {
    ElvTile from;
    ElvTile to;
} ElvPassStep;

typedef struct ElvAreaGraph ElvAreaGraph;

ELV_API ElvStatus elv_area_graph_create(ElvContext* context, const ElvTerrain* terrain,
                                        ELV_OR_NULL const ElvAreaOptions* options, ElvAreaGraph** out);
ELV_API void elv_area_graph_destroy(ElvAreaGraph* graph);

ELV_API ELV_ARRAY(count) const ElvArea* elv_area_graph_areas(const ElvAreaGraph* graph, size_t* count);
ELV_API ELV_ARRAY(count) const ElvPass* elv_area_graph_passes(const ElvAreaGraph* graph, size_t* count);

/* An area's ways out, ascending. */
ELV_API ELV_ARRAY(count) const uint32_t* elv_area_graph_passes_of(const ElvAreaGraph* graph, uint32_t area,
                                                                  size_t* count);

/* All of a pass's steps, from its first end to its second. */
ELV_API ELV_ARRAY(count) const ElvPassStep* elv_area_graph_steps_of(const ElvAreaGraph* graph, uint32_t pass,
                                                                    size_t* count);

/* A tile at which the unit fits is in exactly one area. Any other is in none. */
ELV_API ElvStatus elv_area_graph_area_at(ElvContext* context, const ElvAreaGraph* graph,
                                         ELV_ARRAY(count) const ElvTile* tiles, size_t count,
                                         ELV_ARRAY(count) uint32_t* out);

/* A view of each tile's area plus 1, or 0, as uint32_t. It must only be read. */
ELV_API ElvStatus elv_area_graph_grid(ElvContext* context, const ElvAreaGraph* graph, ElvGrid* out);

typedef struct ElvWallOffOptions {
    uint32_t size;
    int32_t reach;              /* How many straight steps behind the pass a wall may stand, on either side: 0..64. */
    ELV_BOOL int32_t firm_only; /* Only tiles with a firm foundation. If they cannot close it: ELV_IMPOSSIBLE. */
} ElvWallOffOptions;

ELV_API void elv_wall_off_defaults(ElvWallOffOptions* options, uint32_t size);

/* Writes the fewest tiles that close a pass when they are blocked, and their number. The terrain is the graph's, and
 * may have gained buildings since. It allocates. */
ELV_API ElvStatus elv_wall_off(ElvContext* context, const ElvTerrain* terrain, const ElvAreaGraph* graph, uint32_t pass,
                               ELV_ARRAY(capacity) ElvTile* out, size_t capacity,
                               ELV_OR_NULL const ElvWallOffOptions* options, size_t* found);

ELV_END

#endif
