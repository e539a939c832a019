/* Decks as they are built, drawn and picked. A deck is a small ElvMap of its own, and the tile of the real map where
 * its tile (0, 0) lies: its origin. It is edited, meshed and saved as any map is. To mesh it in its place, move the
 * frame's origin to where elv_points_to_engine puts the deck's. Units cross it through elv_mover_add_deck. */
#ifndef ELEVATION_C_DECKS_H
#define ELEVATION_C_DECKS_H

#include <elevation/c/maps.h>
#include <elevation/c/surface.h>

ELV_BEGIN

typedef struct ElvBridgeOptions {
    uint32_t size;
    int32_t width; /* In tiles. It widens to the north, or to the east, of the line between the banks. */
    int32_t apron; /* How far it runs on over each bank, in tiles: the side of your largest unit, less 1. */
} ElvBridgeOptions;

ELV_API void elv_bridge_defaults(ElvBridgeOptions* options, uint32_t size);

/* A straight deck over the tiles between two banks in one row or column, or through them, which makes a tunnel. If the
 * banks' levels differ, it has a ramp in its middle. elv_bake_landings joins it to them. */
ELV_API ElvStatus elv_make_bridge(ElvContext* context, const ElvTerrain* ground, const ElvTile* bank,
                                  const ElvTile* other_bank, ELV_OR_NULL const ElvBridgeOptions* options, ElvMap** deck,
                                  ElvTile* origin);

/* The ground, or one deck, as it is drawn. A list of them has the ground and then the decks, in a mover's order. */
typedef struct ElvFloorSurface {
    const ElvTerrain* terrain;
    ELV_OR_NULL const ElvPickIndex* index; /* Of `terrain`. Without one, picks pass through this floor. */
    ElvTile origin;
} ElvFloorSurface;

/* The height at each point of the map, on the floor that `decks` names for it. Beyond that floor's edges, and on a
 * floor that is not listed, it is ELV_FOOTING_OFF_MAP. */
ELV_API ElvStatus elv_floor_heights_at(ElvContext* context, ELV_ARRAY(floor_count) const ElvFloorSurface* floors,
                                       size_t floor_count, ELV_ARRAY(count) const ElvPoint2* points,
                                       ELV_ARRAY(count) const int32_t* decks, size_t count,
                                       ELV_ARRAY(count) ElvHeight* out);

/* The first floor that each ray meets, in the map's coordinates, and in `decks` which floor that is. Of two that are
 * flush, the later wins. A deck is a sheet, which a ray may pass under or meet from behind. To pick in a tunnel, leave
 * out the ground's index. It stops at the first ray that is refused, and the message gives its index. */
ELV_API ElvStatus elv_pick_floors(ElvContext* context, ELV_ARRAY(floor_count) const ElvFloorSurface* floors,
                                  size_t floor_count, ELV_ARRAY(count) const ElvRay* rays, size_t count,
                                  ELV_ARRAY(count) ElvHit* out, ELV_ARRAY(count) int32_t* decks,
                                  ELV_OR_NULL const ElvPickOptions* options);

ELV_END

#endif
