#pragma once

// From a picture and its notes to a heightmap that lies north up, with its true scale.

#include "raster_notes.hpp"

namespace elevation::detail {

/// Applies the no-data value, the scale and the offset, for a reader that knew nothing of them.
void rescale_samples(Heightmap& picture, const RasterNotes& notes);

/// Gives `heightmap` the cell size, unit of height and system that follow from its georeference and `notes`.
/// `samples` is its size.
[[nodiscard]] Status measure_cells(Heightmap& heightmap, Size samples, const RasterNotes& notes,
                                   const ReadOptions& options, Allocator allocator);

/// Turns and measures a picture that was read with its top row north, and applies the options for every heightmap.
[[nodiscard]] Result<Heightmap> place_picture(Heightmap picture, const RasterNotes& notes, const ReadOptions& options,
                                              Allocator allocator);

} // namespace elevation::detail
