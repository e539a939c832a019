#pragma once

#include <elevation/formats/heightmap.hpp>

#include "tiff_file.hpp"

namespace elevation::detail {

/// What the tags of GeoTIFF and GDAL say about a picture's samples.
struct GeoTags {
    std::optional<double> no_data{};
    double scale = 1;
    double offset = 0;
    bool south_first = false;
    bool east_first = false;
};

/// Also gives `heightmap` its cell size and the unit of its heights.
[[nodiscard]] Result<GeoTags> read_geo_tags(const TiffFile& file, Size size, const ReadOptions& options,
                                            Heightmap& heightmap);

} // namespace elevation::detail
