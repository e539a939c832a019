/* The roads of one map, with their bridges and tunnels. The ground needs its `cell_size`, and heights in metres at
 * corners; a tunnel needs its `holes`. A road may follow locked ground, span it or bore under it, and never moves it.
 * An underground prices the digging, holds lines to keep clear of, and takes the tunnels: give it to every call or to
 * none. */
#ifndef ELEVATION_C_ROAD_NETWORK_H
#define ELEVATION_C_ROAD_NETWORK_H

#include <elevation/c/links.h>
#include <elevation/c/road_plans.h>

ELV_BEGIN

#define ELV_MAX_ROADS 1048576

/* In an underground the roads' tunnels have the ids from this up, in the order of the network's structures. */
#define ELV_FIRST_ROAD_CONDUIT 2097152

/* What else is known of the ground. Each grid is absent, or has a value for each height. */
typedef struct ElvRoadGround {
    uint32_t size;
    ELV_BITS(ELV_BLOCKED_BY) uint32_t stops; /* The bits of `blocked` that a road must bore under or keep off. */
    double sea_level;                        /* No roadway is lower. NaN: there is no sea. */
    ElvGrid water;       /* float: the surface of rivers and lakes, as elv_write_water has it: NaN where it is dry. */
    ElvGrid ponds;       /* float: likewise, of water that a road must stay above but may fill in. */
    ElvGrid directions;  /* uint8_t: where water flows. With `runoff`, they give the streams. */
    ElvGrid runoff;      /* float. */
    ElvGrid water_table; /* float: its depth, as an ElvLand has it. */
} ElvRoadGround;

ELV_API void elv_road_ground_defaults(ElvRoadGround* road_ground, uint32_t size);

/* A later road never changes the profile of an earlier one, and keeps the ground under it within its grade. */
typedef struct ElvRoadNetwork ElvRoadNetwork;

/* The streams and ponds that the shape of the land implies, for a game that runs no water of its own. */
typedef struct ElvRoadDrainage ElvRoadDrainage;

/* It takes time in proportion to the map, so do it once. A `sea_level` of NaN is none. With the roads that are
 * `built` it reads the ground as it was before them, and so does not take their embankments for dams. */
ELV_API ElvStatus elv_road_drainage_create(ElvContext* context, const ElvGround* ground, double sea_level,
                                           ELV_OR_NULL const ElvRoadNetwork* built, ElvRoadDrainage** out);
ELV_API void elv_road_drainage_destroy(ElvRoadDrainage* drainage);

/* Points `ponds`, `directions` and `runoff` at its own grids, which last as long as it does. */
ELV_API ElvStatus elv_road_drainage_add_to(ElvContext* context, const ElvRoadDrainage* drainage,
                                           ELV_IN_OUT ElvRoadGround* road_ground);

/* With no roads. `width` and `height` are in tiles, and `cell_size` in metres. */
ELV_API ElvStatus elv_road_network_create(ElvContext* context, int32_t width, int32_t height, double cell_size,
                                          ElvRoadNetwork** out);
ELV_API void elv_road_network_destroy(ElvRoadNetwork* network);

/* Finds a profile within the road's standard, with bridges and tunnels where they cost less than earthworks or where
 * nothing else will do. With no such road the status is ELV_IMPOSSIBLE, and the message names the place and the limit.
 */
ELV_API ElvStatus elv_road_network_plan(ElvContext* context, const ElvRoadNetwork* network,
                                        ELV_OR_NULL const ElvUnderground* underground, const ElvGround* ground,
                                        ELV_OR_NULL const ElvRoadGround* road_ground, const ElvRoadDesign* design,
                                        ELV_OR_NULL const ElvRoadOptions* options, ElvRoadPlan** out);

/* Carries out all of a plan or none, as one stroke of `history`. It refuses if the network, or the ground under the
 * road, has changed since the plan was made. */
ELV_API ElvStatus elv_road_network_build(ElvContext* context, ElvRoadNetwork* network, const ElvRoadPlan* plan,
                                         ELV_OR_NULL ElvUnderground* underground, const ElvGround* ground,
                                         ELV_OR_NULL ElvDigHistory* history, ELV_OR_NULL ElvRect* dirty);

/* Call these in place of the history's own. They undo or redo one stroke, whatever made it, and the road if it was one.
 */
ELV_API ElvStatus elv_road_network_undo(ElvContext* context, ElvRoadNetwork* network,
                                        ELV_OR_NULL ElvUnderground* underground, const ElvGround* ground,
                                        ElvDigHistory* history, ELV_OR_NULL ElvRect* dirty);
ELV_API ElvStatus elv_road_network_redo(ElvContext* context, ElvRoadNetwork* network,
                                        ELV_OR_NULL ElvUnderground* underground, const ElvGround* ground,
                                        ElvDigHistory* history, ELV_OR_NULL ElvRect* dirty);

typedef struct ElvRoadNetworkInfo {
    uint32_t size;
    int32_t width; /* In tiles. */
    int32_t height;
    uint32_t road_count;
    double cell_size;
} ElvRoadNetworkInfo;

ELV_API ElvStatus elv_road_network_info(ElvContext* context, const ElvRoadNetwork* network, ElvRoadNetworkInfo* out,
                                        uint32_t size);
ELV_API ElvStatus elv_road_network_road(ElvContext* context, const ElvRoadNetwork* network, size_t road, ElvRoad* out,
                                        uint32_t size);

/* Each copies a list, in the order of the roads, and writes its length to `found`. */
ELV_API ElvStatus elv_road_network_stations_of(ElvContext* context, const ElvRoadNetwork* network, size_t road,
                                               ELV_ARRAY(capacity) ElvRoadStation* out, size_t capacity, size_t* found);
ELV_API ElvStatus elv_road_network_structures(ElvContext* context, const ElvRoadNetwork* network,
                                              ELV_ARRAY(capacity) ElvRoadStructure* out, size_t capacity,
                                              size_t* found);
ELV_API ElvStatus elv_road_network_piers(ElvContext* context, const ElvRoadNetwork* network,
                                         ELV_ARRAY(capacity) ElvPier* out, size_t capacity, size_t* found);
ELV_API ElvStatus elv_road_network_culverts(ElvContext* context, const ElvRoadNetwork* network,
                                            ELV_ARRAY(capacity) ElvRoadCulvert* out, size_t capacity, size_t* found);
ELV_API ElvStatus elv_road_network_crossings(ElvContext* context, const ElvRoadNetwork* network,
                                             ELV_ARRAY(capacity) ElvRoadCrossing* out, size_t capacity, size_t* found);

/* A bridge or a tunnel as units travel it: a small map, and where that lies. Give a mover all of them in order, so that
 * structure i is its deck i + 1. `side` is that of your largest unit, in tiles. */
ELV_API ElvStatus elv_make_road_deck(ElvContext* context, const ElvRoadNetwork* network, size_t structure, int32_t side,
                                     ElvMap** deck, ElvTile* origin);

/* The steps on and off those decks for a unit of `side` tiles, to use in place of elv_bake_landings. */
ELV_API ElvStatus elv_make_road_links(ElvContext* context, const ElvRoadNetwork* network, int32_t side,
                                      ELV_ARRAY(capacity) ElvLink* out, size_t capacity, size_t* found);

/* Writes a uint8_t for each tile: 1 where a road or a bridge covers any part of it, and otherwise 0. */
ELV_API ElvStatus elv_mark_roads(ElvContext* context, const ElvRoadNetwork* network, const ElvGrid* out);

/* Puts it among the chunks of a map of the same size, for elv_encode_elev, and reads it back: ELV_NOT_FOUND if the map
 * has none. What could be undone or redone is not kept. */
ELV_API ElvStatus elv_store_roads(ElvContext* context, ElvMap* map, const ElvRoadNetwork* network);
ELV_API ElvStatus elv_load_roads(ElvContext* context, const ElvMap* map, ElvRoadNetwork** out);

ELV_END

#endif
