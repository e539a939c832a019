#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/walk/flow_job.hpp>
#include <elevation/tiers/flow.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/walk/flow_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

template <class Distance>
Status run_flow(FlowJob<Distance> job, Backend backend) {
    const Size size = job.exits.empty() ? job.out.size() : job.exits.size();
    ELEVATION_TRY(require_grid("exits", job.exits, size));
    ELEVATION_TRY(require_grid("distance", job.distance, size));
    ELEVATION_TRY(require_grid("out", job.out, size));
    ELEVATION_TRY(require_own_grid("out", job.out, "exits", job.exits));
    ELEVATION_TRY(require_own_grid("out", job.out, "distance", job.distance));
    job.area = job.area.clipped(Rect::of(size));
    if (!job.area.empty()) {
        dispatch(backend, job);
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status bake_flow_field(Grid<const std::uint8_t> exits, Grid<const std::uint16_t> distance,
                                     Grid<std::uint8_t> out, Workspace& workspace, Rect area) {
    return detail::run_flow<std::uint16_t>({exits, distance, out, area}, workspace.backend());
}

ELEVATION_API Status bake_flow_field(Grid<const std::uint8_t> exits, Grid<const std::uint32_t> distance,
                                     Grid<std::uint8_t> out, Workspace& workspace, Rect area) {
    return detail::run_flow<std::uint32_t>({exits, distance, out, area}, workspace.backend());
}

} // namespace elevation
