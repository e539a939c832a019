#pragma once

#include <elevation/tiers/regions.hpp>

#include "bridge.hpp"

struct ElvRegions : elevation::c::Handle<elevation::Regions> {};

namespace elevation::c {

/// A grid of bytes that stands for a whole map, as baked exits do. It must be there.
Result<Grid<const std::uint8_t>> byte_grid_of(const char* name, const ElvGrid* grid);

} // namespace elevation::c
