#pragma once

// The links that terrain implies: jumps over cliffs, and the landings of decks. Each call replaces the links of its own
// kind and leaves the others. They read the mover's exits, so bake or update those first; `mover.links` is not read.

#include <elevation/move/mover.hpp>

namespace elevation {

struct JumpOptions {
    std::int32_t down = 255; ///< The most levels that one jump may drop: 0..255.
    std::int32_t up = 0;     ///< The most that it may rise.
    std::int32_t gap = 2;    ///< The most tiles of cliff face that it may cross: 0..255.

    /// The reasons for a blocked tile that it may pass over.
    std::uint8_t over = blocked_by::cliff_face;

    /// Added to 5 for each tile of its length, and the mover's cost for each level that it rises. At most 2³⁰.
    std::uint32_t cost = 20;
};

/// Makes a link of kind `jump` wherever the mover can leave the ground at a cliff, going east, north, west or south,
/// for the first place beyond it where it has room. That is on another level, with nothing higher than both ends in
/// between. Returns what `Links::replace` does.
[[nodiscard]] ELEVATION_API Result<Rect> bake_jumps(const Mover& mover, Links& links, Workspace& workspace,
                                                    const JumpOptions& options = {});

/// Follows an edit to the tiles of `dirty`.
[[nodiscard]] ELEVATION_API Result<Rect> update_jumps(const Mover& mover, Rect dirty, Links& links,
                                                      Workspace& workspace, const JumpOptions& options = {});

/// Makes a link of kind `landing` for each straight step from one floor to another that the crossing rule allows, at
/// the cost of that step. So a bridge joins the banks on its own level, and not the valley under it.
///
/// A big unit is wholly on one floor at a time. It needs a deck that runs on over each bank for `side` − 1 tiles.
[[nodiscard]] ELEVATION_API Result<Rect> bake_landings(const Mover& mover, Links& links, Workspace& workspace);

/// Follows an edit to the tiles or the weights of `dirty`, on any floor, or the coming of a deck there.
[[nodiscard]] ELEVATION_API Result<Rect> update_landings(const Mover& mover, Rect dirty, Links& links,
                                                         Workspace& workspace);

/// For any call here that makes up to `count` links.
[[nodiscard]] ELEVATION_API std::size_t link_making_scratch_bytes(std::size_t count);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/travel/link_making.ipp>
#endif
