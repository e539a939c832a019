#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/core/map.hpp>

#include "bridge.hpp"

struct ElvMap : elevation::c::Handle<elevation::Map> {};

namespace elevation::c {

/// From ELV_LAYER bits.
Result<MapLayers> layers_of(std::uint32_t layers);

} // namespace elevation::c
