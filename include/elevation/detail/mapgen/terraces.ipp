#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/mapgen/terraces_job.hpp>
#include <elevation/generate/terraces.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/mapgen/terraces_kernel.hpp>
#endif

namespace elevation {
namespace detail {
inline namespace ELEVATION_ISA {
namespace terraces {

/// A grid with a spare column on each side.
inline Grid<std::uint8_t> take_padded(Scratch& scratch, Size size) {
    return scratch.take_grid<std::uint8_t>({size.width + 2, size.height}).window(Rect::at({1, 0}, size));
}

} // namespace terraces
} // namespace ELEVATION_ISA

ELEVATION_API Status round_terraces(Grid<std::uint8_t> level, Rounding rounding, Workspace& workspace) {
    Scratch scratch{workspace};
    const RoundTerracesJob job{level, terraces::take_padded(scratch, level.size()),
                               terraces::take_padded(scratch, level.size()), rounding == Rounding::hollows_and_spurs};
    ELEVATION_TRY(scratch.status());
    dispatch(workspace.backend(), job);
    return {};
}

} // namespace detail

ELEVATION_API Status erode_terraces(Grid<std::uint8_t> level, Workspace& workspace) {
    const Size size = level.size();
    ELEVATION_TRY(detail::require_map_size(size));
    ELEVATION_TRY(detail::require_grid("level", level, size));
    if (size.width < 2 || size.height < 2) {
        return Error{ErrorCode::impossible, "level is ", size, ", and a terrace needs at least 2 x 2 tiles"};
    }
    detail::Scratch scratch{workspace};
    const detail::ErodeTerracesJob job{level, detail::terraces::take_padded(scratch, size),
                                       detail::terraces::take_padded(scratch, size),
                                       detail::terraces::take_padded(scratch, size),
                                       scratch.take<std::int32_t>(static_cast<std::size_t>(size.height))};
    ELEVATION_TRY(scratch.status());
    detail::dispatch(workspace.backend(), job);
    return {};
}

} // namespace elevation
