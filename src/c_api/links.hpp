#pragma once

#include <elevation/move/links.hpp>
#include <elevation/move/place.hpp>

#include "bridge.hpp"

struct ElvLinks : elevation::c::Handle<elevation::Links> {};

namespace elevation::c {

static_assert(offsetof(ElvPlace, deck) == offsetof(Place, deck));
static_assert(offsetof(ElvLink, to) == offsetof(Link, to) && offsetof(ElvLink, cost) == offsetof(Link, cost) &&
              offsetof(ElvLink, kind) == offsetof(Link, kind));

inline Place place_of(const ElvPlace& place) { return {tile_of(place.tile), place.deck}; }

} // namespace elevation::c
