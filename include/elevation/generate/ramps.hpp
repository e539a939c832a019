#pragma once

#include <elevation/core/tiers.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/generate/symmetry.hpp>

namespace elevation {

inline constexpr std::int32_t max_ramp_width = 32;

struct RampOptions {
    std::uint64_t seed = 0;
    Symmetry symmetry = Symmetry::none; ///< The levels and the blocked tiles must have it, and the ramps then do.
    std::int32_t share = 36; ///< The percentage of edge tiles to make ramps, 0..100. Reachability outranks it.
    std::int32_t width = 4;  ///< Of the narrowest ramp, in tiles, 1..32, wherever the cliff is that long.
};

struct RampReport {
    std::int32_t edge_tiles = 0; ///< Open tiles that share an edge with an open tile one level up or down.
    std::int32_t ramp_tiles = 0;
    std::int32_t regions = 0; ///< Of open ground. More than 1 where blocked tiles or taller cliffs cut some off.

    friend constexpr bool operator==(RampReport, RampReport) = default;
};

/// Writes 1 on ramps and 0 elsewhere, for any levels. Ramps are whole stretches of cliff one level tall, between open
/// tiles, chosen once for each orbit of the symmetry. They join all the ground that ramps can join.
/// `tiers.ramp` is not read, and may be `out`.
[[nodiscard]] ELEVATION_API Result<RampReport> generate_ramps(const Tiers& tiers, Grid<std::uint8_t> out,
                                                              Workspace& workspace, const RampOptions& options = {});

namespace detail {

/// An edge between two open tiles that are one level apart.
struct CliffEdge {
    Tile low;
    Tile high;

    friend constexpr bool operator==(CliffEdge, CliffEdge) = default;
};

/// The only ramp that a plateau may have up to it.
struct WayUp {
    CliffEdge middle;
    std::int32_t max_length; ///< In edges.
};

/// What a generated map asks of its ramps, once for each orbit.
struct RampRequests {
    std::span<const CliffEdge> open_hills; ///< A ramp starts at each, and runs all round its hill if the share allows.
    std::span<const WayUp> ways_up;
    bool hills_outrank_share = false;
};

/// `generate_ramps`, for arguments that are known to be sound.
[[nodiscard]] ELEVATION_API Result<RampReport> lay_ramps(const Tiers& tiers, Grid<std::uint8_t> out,
                                                         Workspace& workspace, const RampOptions& options,
                                                         const RampRequests& requests);

/// Adds to what `lay_ramps` wrote in `ramp`, until no cliff is left between two tiles of `area` or of its images.
/// The levels are terraces with nothing blocked. Of the options it takes `symmetry` and `width`.
ELEVATION_API void open_cliffs(const Tiers& tiers, Rect area, Grid<std::uint8_t> ramp, const RampOptions& options);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/ramps/ramps.ipp>
#endif
