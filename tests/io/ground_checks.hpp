#pragma once

// The ground that tests/fixtures/make_heightmaps.sh writes.

#include <elevation/io.hpp>

#include "formats/sample_bytes.hpp"
#include "support/files.hpp"

#include <cmath>

namespace elevation::test {

inline constexpr double us_foot = 1200.0 / 3937;

inline Result<Heightmap> load(const std::string& name, const ReadOptions& options = {}) {
    return load_heightmap(fixture("heightmaps/" + name), options);
}

inline Values plane(float offset = 0, bool flipped = false) {
    Values values;
    for (std::int32_t y = 0; y < 18; ++y) {
        for (std::int32_t x = 0; x < 19; ++x) {
            values.push_back(static_cast<float>(100 + 3 * x + 70 * (flipped ? 17 - y : y)) + offset);
        }
    }
    return values;
}

/// Without its 103.
inline Values holed_plane() {
    Values values = plane();
    values[1] = gap;
    return values;
}

inline bool is_about(double value, double expected, double share = 1e-5) {
    UNSCOPED_INFO(value << " should be " << expected);
    return std::abs(value - expected) <= share * std::abs(expected);
}

inline std::string system_of(const Georeference& place) { return {place.system.begin(), place.system.end()}; }

} // namespace elevation::test
