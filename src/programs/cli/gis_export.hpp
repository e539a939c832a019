#pragma once

#include "cli/files.hpp"

namespace elevation::cli {

/// Whether `output` is named as a GeoTIFF or an .asc.
[[nodiscard]] bool is_for_gis(const std::string& output);

/// Writes `ground`, which is that of `map` as read from `source`, in the map's own place.
void export_for_gis(const MapArgument& source, const Map& map, CornerGrid<const float> ground,
                    const std::string& output);

} // namespace elevation::cli
