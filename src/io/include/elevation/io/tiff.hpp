#pragma once

#include <elevation/formats/heightmap.hpp>
#include <elevation/io/config.hpp>

namespace elevation {

/// Reads the first image of a TIFF or BigTIFF as a heightmap: integers or floats of 8 to 64 bits, in strips or tiles,
/// with any compression that libtiff has. It takes a GeoTIFF's cell size and units, and GDAL's no-data value, scale and
/// offset. Colours go by `options.encoding`; of other bands, the first is the height.
[[nodiscard]] ELEVATION_IO_API Result<Heightmap> decode_tiff(std::span<const std::byte> bytes,
                                                             const ReadOptions& options = {}, Allocator allocator = {});

} // namespace elevation
