#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/sight/sight_job.hpp>
#include <elevation/tiers/sight.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/sight/sight_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

inline Status reveal_into(BitGrid bits, Grid<std::uint8_t> bytes, const Tiers& tiers, std::span<const Viewer> viewers,
                          Workspace& workspace, const SightOptions& options, Rect area) {
    ELEVATION_TRY(validate(options));
    for (std::size_t i = 0; i < viewers.size(); ++i) {
        if (viewers[i].radius_256ths < 0 || viewers[i].radius_256ths > max_sight) {
            return require_in_range("radius_256ths", viewers[i].radius_256ths, 0, max_sight)
                .error()
                .within("viewer ", i);
        }
    }
    Scratch scratch{workspace};
    std::uint8_t* const memory = scratch.take<std::uint8_t>(sight_open_bytes);
    ShadowTables* const tables = tiers.sight_blockers.empty() ? nullptr : scratch.take<ShadowTables>(1);
    ELEVATION_TRY(scratch.status());
    if (tables != nullptr) {
        tables->clear();
    }
    if (const Rect inside = area.clipped(Rect::of(tiers.size)); !inside.empty()) {
        dispatch(workspace.backend(), SightJob{tiers, viewers.data(), viewers.size(), options, inside, memory, tables,
                                               bits, bytes, reveal_tile_by_tile, run_scalar});
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status reveal(const Tiers& tiers, std::span<const Viewer> viewers, BitGrid visible, Workspace& workspace,
                            const SightOptions& options, Rect area) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_grid("visible.words", visible.words, bit_words(tiers.size)));
    return detail::reveal_into(visible, {}, tiers, viewers, workspace, options, area);
}

ELEVATION_API Status reveal(const Tiers& tiers, std::span<const Viewer> viewers, Grid<std::uint8_t> visible,
                            Workspace& workspace, const SightOptions& options, Rect area) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("visible", visible, tiers));
    ELEVATION_TRY(detail::require_own_grid("visible", visible, "sight_blockers", tiers.sight_blockers));
    return detail::reveal_into({}, visible, tiers, viewers, workspace, options, area);
}

ELEVATION_API std::size_t reveal_scratch_bytes() {
    return detail::Scratch::bytes_for<std::uint8_t>(detail::sight_open_bytes) +
           detail::Scratch::bytes_for<detail::ShadowTables>(1);
}

ELEVATION_API Status validate(const SightOptions& options) {
    ELEVATION_TRY(detail::require_in_range("bias_down_256ths", options.bias_down_256ths, 0, max_sight));
    ELEVATION_TRY(detail::require_in_range("bias_up_256ths", options.bias_up_256ths, 0, max_sight));
    ELEVATION_TRY(detail::require_in_range("max_gain_256ths", options.max_gain_256ths, 0, max_sight));
    return detail::require_in_range("max_loss_256ths", options.max_loss_256ths, 0, max_sight);
}

} // namespace elevation
