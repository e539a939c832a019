/* The C interface, for C99 and for any language that can call it. Each call is a C++ one of about the same name, whose
 * header has the full rules. docs/c-interface.md is the guide.
 *
 * - A call that can fail takes a context and returns an ElvStatus. elv_error_message then says why.
 * - A struct that begins with `size` may gain fields. Fill it with its elv_*_defaults call, passing its sizeof, and
 *   then change what you need. Null options are the defaults, and a null `area` is the whole map, as is a null
 *   `dirty` that a call reads.
 * - A field named `reserved` must be zero, and is written as zero.
 * - Each elv_*_destroy accepts null. */
#ifndef ELEVATION_ELEVATION_H
#define ELEVATION_ELEVATION_H

#include <elevation/c/altitude.h>
#include <elevation/c/areas.h>
#include <elevation/c/basics.h>
#include <elevation/c/bodies.h>
#include <elevation/c/camera.h>
#include <elevation/c/decks.h>
#include <elevation/c/digging.h>
#include <elevation/c/drainage.h>
#include <elevation/c/drape.h>
#include <elevation/c/edits.h>
#include <elevation/c/erosion.h>
#include <elevation/c/exports.h>
#include <elevation/c/fitted_terrain.h>
#include <elevation/c/footprints.h>
#include <elevation/c/formats.h>
#include <elevation/c/ground.h>
#include <elevation/c/horizon.h>
#include <elevation/c/land.h>
#include <elevation/c/links.h>
#include <elevation/c/live.h>
#include <elevation/c/live_edits.h>
#include <elevation/c/lod.h>
#include <elevation/c/maps.h>
#include <elevation/c/movement.h>
#include <elevation/c/movers.h>
#include <elevation/c/paint.h>
#include <elevation/c/paths.h>
#include <elevation/c/places.h>
#include <elevation/c/pollution.h>
#include <elevation/c/profiles.h>
#include <elevation/c/render.h>
#include <elevation/c/road_network.h>
#include <elevation/c/road_plans.h>
#include <elevation/c/scratch.h>
#include <elevation/c/shots.h>
#include <elevation/c/sight.h>
#include <elevation/c/sites.h>
#include <elevation/c/spread.h>
#include <elevation/c/sprites.h>
#include <elevation/c/storage.h>
#include <elevation/c/surface.h>
#include <elevation/c/terraces.h>
#include <elevation/c/travel.h>
#include <elevation/c/underground.h>
#include <elevation/c/water.h>
#include <elevation/c/water_readings.h>
#include <elevation/c/world.h>

#endif
