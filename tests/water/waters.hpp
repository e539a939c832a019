#pragma once

#include <elevation/water/simulation.hpp>

#include "support/maps.hpp"

#include <algorithm>

namespace elevation::test {

/// A heightmap of `samples`, with `height(x, y)` in metres.
template <class Height>
Map heightmap_of(Size samples, double cell_size, const Height& height) {
    Map map;
    map.size = {samples.width - 1, samples.height - 1};
    map.cell_size = cell_size;
    map.smooth_scale = static_cast<float>(1 / cell_size);
    map.smooth = must(CornerLayer<float>::create(samples));
    for (std::int32_t y = 0; y < samples.height; ++y) {
        for (std::int32_t x = 0; x < samples.width; ++x) {
            map.smooth[{x, y}] = static_cast<float>(height(x, y));
        }
    }
    return map;
}

inline Map level_ground(Size samples, double cell_size) {
    return heightmap_of(samples, cell_size, [](std::int32_t, std::int32_t) { return 0; });
}

/// Cells of 10 m. It falls 1% to the east, and its sides rise 5% from the middle row.
inline Map sloping_valley(Size samples) {
    return heightmap_of(samples, 10, [samples](std::int32_t x, std::int32_t y) {
        return 0.1 * (samples.width - x) + 0.5 * std::abs(y - samples.height / 2);
    });
}

inline double metres_deep(const WaterSimulation& water, Tile at) {
    return 1.0 * water.depths().cells()[at] / water_units_per_metre;
}

inline double water_level(const WaterSimulation& water, Tile at) {
    return metres_deep(water, at) + 1.0 * water.bed().cells()[at] / water_units_per_metre;
}

inline double cubic_metres(const WaterSimulation& water, std::int64_t volume) {
    return static_cast<double>(volume) / water_units_per_metre * water.cell_size() * water.cell_size();
}

inline double seconds_run(const WaterSimulation& water) {
    return static_cast<double>(water.steps_taken() * water.step_microseconds()) / 1e6;
}

/// Whether the water is still after at most this many steps.
inline bool comes_to_rest(WaterSimulation& water, std::int32_t steps) {
    Workspace workspace;
    for (; steps > 0; steps -= 100) {
        must(water.step(workspace, 99));
        if (must(water.step(workspace)).empty()) {
            return true;
        }
    }
    return false;
}

/// One of each kind, on a map of at least 12 × 7 samples.
inline void add_every_work(WaterSimulation& water) {
    must(water.add({.at = {5, 3}, .litres_per_second = 3000}));
    must(water.add({.kind = WaterworkKind::inflow, .at = {0, 2}, .size = {1, 3}, .litres_per_second = 5000}));
    must(water.add({.kind = WaterworkKind::drain, .at = {7, 3}, .size = {2, 2}, .litres_per_second = 700}));
    must(water.add({.kind = WaterworkKind::pump, .at = {4, 3}, .to = {9, 6}, .litres_per_second = 400}));
    must(water.add({.kind = WaterworkKind::weir, .at = {1, 3}, .to = {3, 1}, .level_mm = 500, .width_mm = 4000}));
    must(water.add({.kind = WaterworkKind::culvert, .at = {5, 3}, .to = {10, 1}, .one_way = true}));
}

} // namespace elevation::test
