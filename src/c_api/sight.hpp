#pragma once

#include <elevation/tiers/fog.hpp>

#include "bridge.hpp"

struct ElvFog : elevation::c::Handle<elevation::Fog> {};

namespace elevation::c {

Result<Viewer> viewer_of(const ElvViewer& viewer);
Result<SightOptions> sight_options_of(const ElvSightOptions* options);
Result<FogOptions> fog_options_of(const ElvFogOptions* options, const ElvSightOptions* sight);

} // namespace elevation::c
