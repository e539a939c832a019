#pragma once

#include "raster_notes.hpp"
#include "tiff_file.hpp"

namespace elevation::detail {

namespace geo_tag {
inline constexpr std::uint32_t pixel_scale = 33550;
inline constexpr std::uint32_t tie_points = 33922;
inline constexpr std::uint32_t transformation = 34264;
inline constexpr std::uint32_t key_directory = 34735;
inline constexpr std::uint32_t key_numbers = 34736;
inline constexpr std::uint32_t key_text = 34737;
inline constexpr std::uint32_t gdal_metadata = 42112;
inline constexpr std::uint32_t gdal_no_data = 42113;
} // namespace geo_tag

/// What the tags of GeoTIFF and GDAL say about the current image.
[[nodiscard]] Result<RasterNotes> read_geo_tags(const TiffFile& file);

/// `decode_tiff`, with the files beside it.
[[nodiscard]] Result<Heightmap> read_tiff(std::span<const std::byte> bytes, const Sidecars& sidecars,
                                          const ReadOptions& options, Allocator allocator);

/// Makes missing whatever a .msk, which is a TIFF, hides. `picture` has its top row north. No bytes hide nothing.
[[nodiscard]] Status apply_mask_file(std::span<const std::byte> bytes, Heightmap& picture, const Limits& limits,
                                     Allocator allocator);

} // namespace elevation::detail
