#pragma once

#include <elevation/core/workspace.hpp>
#include <elevation/edit/brush.hpp>
#include <elevation/edit/history.hpp>

namespace elevation {

/// Applies one dab, and returns the tiles that it may have changed. Missing heights stay missing, and locked tiles
/// stay as they are. A centre height keeps its offset from the mean of its corners, which `level` and `smooth` wear
/// away. With a `history`, the dab joins its open stroke. Every back end gives the same bits.
[[nodiscard]] ELEVATION_API Result<Rect> sculpt(const EditableGround& ground, const Brush& brush, Workspace& workspace,
                                                History* history = nullptr);

/// Enough for any dab of this radius.
[[nodiscard]] ELEVATION_API std::size_t sculpt_scratch_bytes(double radius);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/sculpt.ipp>
#endif
