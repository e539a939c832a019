#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/skylake.hpp>
#include <elevation/detail/exits/exits_window.hpp>
#include <elevation/detail/walk/two_way_job.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>
#include <elevation/detail/walk/walk_job.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/walk/two_way_kernel.hpp>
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

/// Only the scalar search follows steps that are one-way, or that cut a corner.
inline Backend walk_backend(Grid<const std::uint8_t> exits, Backend wanted) {
    OddStep odd;
    if (wanted != Backend::scalar && !exits.empty()) {
        dispatch(wanted, TwoWayJob{exits, &odd});
    }
    return odd.kind == OddStep::Kind::none ? wanted : Backend::scalar;
}

/// Turns every step round.
inline void reverse_exits(Grid<const std::uint8_t> exits, Grid<std::uint8_t> out) {
    out.fill(0);
    for (const Direction direction : all_directions) {
        const Tile step = neighbour({}, direction);
        const std::uint8_t back = exit_bit(opposite(direction));
        const std::uint8_t forth = exit_bit(direction);
        const std::int32_t end = out.width() - larger(step.x, 0);
        for (std::int32_t y = larger(-step.y, 0); y < out.height() - larger(step.y, 0); ++y) {
            const std::uint8_t* const next = exits.row(y + step.y);
            std::uint8_t* const row = out.row(y);
            for (std::int32_t x = larger(-step.x, 0); x < end; ++x) {
                row[x] |= (next[x + step.x] & back) != 0 ? forth : std::uint8_t{0};
            }
        }
    }
}

template <class Distance>
Status search_from(std::span<const Tile> sources, const Tiers& tiers, Grid<Distance> out, Workspace& workspace,
                   const WalkOptions& options) {
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(allow_grid("exits", options.exits, tiers.size));
    ELEVATION_TRY(require_grid("out", out, tiers.size));
    ELEVATION_TRY(require_apart_from("out", out, tiers));
    ELEVATION_TRY(require_own_grid("out", out, "exits", options.exits));
    ELEVATION_TRY(require_sources(sources, tiers.size));

    const Avx2OnSkylake narrowed{workspace};
    const Rect window = walk_window(sources, options.limit, tiers.size);
    if (!window.empty()) {
        const Tiers part = tiers_within(tiers, window);
        Grid<const std::uint8_t> exits = options.exits.window(window);
        const Backend backend = walk_backend(exits, workspace.backend());
        const bool reversed = options.toward && backend == Backend::scalar;
        Scratch scratch{workspace};
        const Grid<std::uint8_t> baked =
            scratch.take_grid<std::uint8_t>(exits.empty() || reversed ? part.size : Size{});
        std::byte* const memory = scratch.take<std::byte>(walk_search_bytes<Distance>(part.size, backend));
        ELEVATION_TRY(scratch.status());
        if (exits.empty()) {
            ELEVATION_TRY(bake_exits(part, baked, workspace));
            exits = baked;
        } else if (reversed) {
            reverse_exits(exits, baked);
            exits = baked;
        }

        bool overflowed = false;
        dispatch(backend, WalkJob<Distance>{part, exits, sources.data(), sources.size(), Tile{window.x0, window.y0},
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
