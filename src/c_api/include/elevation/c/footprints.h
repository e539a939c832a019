/* Where a big unit or a building can stand, and whether it would cut a route: integers only. */
#ifndef ELEVATION_C_FOOTPRINTS_H
#define ELEVATION_C_FOOTPRINTS_H

#include <elevation/c/movement.h>

ELV_BEGIN

/* Whether a unit can stand on each footprint: every tile is on the map and open, and no cliff runs between two of them.
 * It may lie across a ramp. An empty rectangle does not fit. */
ELV_API ElvStatus elv_fits(ElvContext* context, const ElvTerrain* terrain, ELV_ARRAY(count) const ElvRect* footprints,
                           size_t count, ELV_ARRAY(count) ELV_BOOL uint8_t* out);

enum {
    ELV_FOUNDATION_FIRM = 0,
    ELV_FOUNDATION_OFF_MAP = 1,    /* Some of it is off the map, or it is empty. */
    ELV_FOUNDATION_BLOCKED = 2,    /* One of its tiles is blocked by a reason in the terrain's `stops`. */
    ELV_FOUNDATION_UNEVEN = 3,     /* Its tiles are not all on one level. */
    ELV_FOUNDATION_BY_RAMP = 4,    /* It holds a ramp or touches one, even at a corner. */
    ELV_FOUNDATION_UNBUILDABLE = 5 /* One of its tiles is marked in the terrain's `unbuildable`. */
};

/* Whether a building can stand on each footprint, and if not, the first of those reasons. */
ELV_API ElvStatus elv_foundation_of(ElvContext* context, const ElvTerrain* terrain,
                                    ELV_ARRAY(count) const ElvRect* footprints, size_t count,
                                    ELV_ARRAY(count) ELV_ONE_OF(ELV_FOUNDATION) uint8_t* out);

/* One answer for all the footprints, which may overlap: whether blocking them together would part any two tiles outside
 * them that can reach each other now. For a big unit's regions, extend each by `side` - 1 to the west and south. */
ELV_API ElvStatus elv_regions_would_seal(ElvContext* context, const ElvRegions* regions,
                                         ELV_ARRAY(count) const ElvRect* footprints, size_t count,
                                         ELV_BOOL uint8_t* out);

/* Whether there is a route between two tiles now, and blocking all the footprints would leave none. */
ELV_API ElvStatus elv_regions_would_seal_between(ElvContext* context, const ElvRegions* regions,
                                                 ELV_ARRAY(count) const ElvRect* footprints, size_t count,
                                                 const ElvTile* from, const ElvTile* to, ELV_BOOL uint8_t* out);

ELV_END

#endif
