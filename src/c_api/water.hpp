#pragma once

#include <elevation/water/ledger.hpp>
#include <elevation/water/simulation.hpp>
#include <elevation/water/waterworks.hpp>
#include <elevation/water/weather.hpp>

#include "bridge.hpp"

struct ElvWaterSimulation : elevation::c::Handle<elevation::WaterSimulation> {};

namespace elevation::c {

/// A grid with a value for each of the water's samples.
template <class T>
Samples<T> water_samples(const ElvGrid* grid, const ElvWaterSimulation* water) {
    return {grid_of<T>(*or_absent(grid)), water->value.bed().placement()};
}

} // namespace elevation::c
