#pragma once

#include <elevation/formats/heightmap.hpp>
#include <elevation/io/config.hpp>

namespace elevation {

/// Reads the first image of a TIFF or BigTIFF as a heightmap: integers or floats of 1 to 64 bits, in strips or tiles,
/// with any compression that libtiff has. It heeds a GeoTIFF's coordinate system, place and quarter turns, a mask, and
/// the band's no-data value, scale, offset and unit. Colours go by `options.encoding`; of other bands, the first is the
/// height. `load_heightmap` also reads the files beside it.
[[nodiscard]] ELEVATION_IO_API Result<Heightmap> decode_tiff(std::span<const std::byte> bytes,
                                                             const ReadOptions& options = {}, Allocator allocator = {});

} // namespace elevation
