/* Places on the ground and on decks, and the edges between them that are not steps: jumps, lifts, portals, landings. */
#ifndef ELEVATION_C_LINKS_H
#define ELEVATION_C_LINKS_H

#include <elevation/c/basics.h>

ELV_BEGIN

#define ELV_MAX_DECKS 1023
#define ELV_MAX_LINK_COST 2147483647

/* Somewhere to stand. */
typedef struct ElvPlace {
    ElvTile tile; /* In the map's coordinates, also on a deck. */
    int32_t deck; /* 0 is the ground. Decks count from 1. */
} ElvPlace;

enum {
    ELV_LINK_KIND_PLAIN = 0,
    ELV_LINK_KIND_JUMP = 1,    /* Up or down a cliff. */
    ELV_LINK_KIND_LANDING = 2, /* A step onto a deck, or off it. */
    ELV_LINK_KIND_USER = 16    /* This and all above it are the game's own. */
};

/* A one-way edge. A mover can take it while it has room to stand at both ends. */
typedef struct ElvLink {
    ElvPlace from;
    ElvPlace to;
    uint32_t cost; /* 0..ELV_MAX_LINK_COST. No weight and no climb is added to it. */
    ELV_ONE_OF(ELV_LINK_KIND) uint32_t kind;
} ElvLink;

/* The links of one kind of mover. Their order never depends on the order in which they were given. */
typedef struct ElvLinks ElvLinks;

/* For a map of `width` x `height` tiles. It copies `links`. */
ELV_API ElvStatus elv_links_create(ElvContext* context, int32_t width, int32_t height,
                                   ELV_ARRAY(count) const ElvLink* links, size_t count, ElvLinks** out);
ELV_API void elv_links_destroy(ElvLinks* links);

/* Makes room for `count` links in all. Edits allocate only to hold more than that. */
ELV_API ElvStatus elv_links_reserve(ElvContext* context, ElvLinks* links, size_t count);

/* Removes the links of `kind` that start in `area`, on any deck, and adds `added`, which may be of any kind and
 * anywhere. Here and below, `changed` gets the tiles around both ends of the links that came or went. */
ELV_API ElvStatus elv_links_replace(ElvContext* context, ElvLinks* links, ELV_ONE_OF(ELV_LINK_KIND) uint32_t kind,
                                    ELV_OR_NULL const ElvRect* area, ELV_ARRAY(count) const ElvLink* added,
                                    size_t count, ELV_OR_NULL ElvRect* changed);
ELV_API ElvStatus elv_links_add(ElvContext* context, ElvLinks* links, ELV_ARRAY(count) const ElvLink* added,
                                size_t count, ELV_OR_NULL ElvRect* changed);

/* What to give elv_reserve for an edit that adds `count` links. */
ELV_API size_t elv_links_scratch_bytes(size_t count);

/* Every link, by where it starts or by where it ends: row by row from the south, then by deck. These arrays, and the
 * next two, last until the next edit. */
ELV_API ELV_ARRAY(count) const ElvLink* elv_links_all(const ElvLinks* links, size_t* count);
ELV_API ELV_ARRAY(count) const ElvLink* elv_links_all_by_end(const ElvLinks* links, size_t* count);

/* The links that start, or end, at a place, whether they are open or not. */
ELV_API ELV_ARRAY(count) const ElvLink* elv_links_from(const ElvLinks* links, const ElvPlace* place, size_t* count);
ELV_API ELV_ARRAY(count) const ElvLink* elv_links_into(const ElvLinks* links, const ElvPlace* place, size_t* count);

/* A summary of the links that cost less than the walk between their ends would: what a heuristic must allow for. */
typedef struct ElvShortcuts {
    uint32_t size;
    uint32_t least_cost;
    ElvRect starts; /* Empty if there are none. */
    ElvRect ends;
} ElvShortcuts;

/* Fills `out`, whose sizeof is `size`. */
ELV_API ElvStatus elv_links_shortcuts(ElvContext* context, const ElvLinks* links, ElvShortcuts* out, uint32_t size);

ELV_END

#endif
