#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/detail/walk/walk_job.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/walk/walk_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// A need that a 32-bit `size_t` cannot hold becomes one that any allocator refuses.
template <class Distance>
std::size_t walk_search_bytes(Size size, Backend backend) {
    const std::uint64_t bytes =
        backend == Backend::scalar ? walk_queues_bytes<Distance>(size) : walk_blocks_bytes<Distance>(size);
    return static_cast<std::size_t>(smaller<std::uint64_t>(bytes, SIZE_MAX / 2));
}

template <class Distance>
Status search_from(std::span<const Tile> sources, const Tiers& tiers, Grid<Distance> out, Workspace& workspace,
                   const WalkOptions& options) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(allow_grid("exits", options.exits, tiers.size));
    ELEVATION_TRY(require_grid("out", out, tiers.size));
    ELEVATION_TRY(require_sources(sources, tiers.size));

    const Rect window = walk_window(sources, options.limit, tiers.size);
    if (!window.empty()) {
        const Tiers part = tiers_within(tiers, window);
        Scratch scratch{workspace};
        const Grid<std::uint8_t> baked = scratch.take_grid<std::uint8_t>(options.exits.empty() ? part.size : Size{});
        std::byte* const memory = scratch.take<std::byte>(walk_search_bytes<Distance>(part.size, workspace.backend()));
        ELEVATION_TRY(scratch.status());
        Grid<const std::uint8_t> exits = options.exits.window(window);
        if (exits.empty()) {
            ELEVATION_TRY(bake_exits(part, baked, workspace));
            exits = baked;
        }

        bool overflowed = false;
        dispatch(workspace.backend(),
                 WalkJob<Distance>{part, exits, sources.data(), sources.size(), Tile{window.x0, window.y0},
                                   options.limit, memory, out.window(window), &overflowed});
        if (overflowed) {
            return Error{ErrorCode::too_large, "a route costs more than the ", unreachable<Distance> - 1,
                         " that out can hold: set a limit", sizeof(Distance) == 2 ? ", or use 32 bits" : ""};
        }
    }
    fill_around(out, window, unreachable<Distance>);
    return {};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status walk_distance(const Tiers& tiers, std::span<const Tile> sources, Grid<std::uint32_t> out,
                                   Workspace& workspace, const WalkOptions& options) {
    return detail::search_from(sources, tiers, out, workspace, options);
}

ELEVATION_API Status walk_distance(const Tiers& tiers, std::span<const Tile> sources, Grid<std::uint16_t> out,
                                   Workspace& workspace, const WalkOptions& options) {
    return detail::search_from(sources, tiers, out, workspace, options);
}

ELEVATION_API std::size_t walk_distance_scratch_bytes(Size size) {
    if (!detail::require_map_size(size)) {
        return 0;
    }
    const std::size_t search = detail::larger(detail::walk_search_bytes<std::uint32_t>(size, Backend::scalar),
                                              detail::walk_search_bytes<std::uint32_t>(size, Backend::sse2));
    return detail::Scratch::bytes_for<std::uint8_t>(size.area()) + detail::Scratch::bytes_for<std::byte>(search) +
           bake_exits_scratch_bytes(size);
}

} // namespace elevation
