#pragma once

// What the public classes of the underground hold.

#include <elevation/core/samples.hpp>
#include <elevation/detail/underground/run_store.hpp>
#include <elevation/underground/borehole.hpp>

namespace elevation::detail {

struct StoredStratum {
    DigMaterial material = DigMaterial::clay;
    bool has_grid = false;
    std::int32_t thickness_mm = 0;
};

struct UndergroundState {
    Size samples{};
    Size tiles{};
    Placement placement = Placement::corners;
    double cell_size = 0;
    std::int32_t columns_per_tile = 1;
    std::array<StoredStratum, max_strata> strata{};
    std::size_t strata_count = 0;
    DigMaterial bedrock = DigMaterial::hard_rock;
    bool has_natural_ground = false;
    Buffer<std::int32_t> grids{}; ///< In millimetres: the natural ground if it has it, then each stratum that has one.
    RunStore blocks{};
};

/// What a plan would do below the surface.
struct DigChanges {
    RunStore blocks{};          ///< As they would become.
    Buffer<BlockKey> visited{}; ///< The blocks that it was worked out from.
    std::uint64_t basis = 0;    ///< A digest of what those held, and of the ground over them.
};

/// The underground's side of a `DigHistory`. Its lists hold the strokes done, those undone, and then the open one.
struct DigLog {
    /// One block, whose runs before and then after lie in `runs` from `first`.
    struct Change {
        BlockKey key;
        std::size_t first;
        std::uint32_t before;
        std::uint32_t after;
    };

    struct Stroke {
        std::uint64_t number = 0;
        std::size_t first = 0; ///< Its part of `changes`.
        std::size_t count = 0;
        std::size_t surface_strokes = 0;
        std::uint64_t hash_before = 0;
        std::uint64_t hash_after = 0;
        Rect tiles{};
    };

    Buffer<Stroke> strokes{};
    Buffer<Change> changes{};
    Buffer<StoredRun> runs{};
    Stroke open{};
    std::size_t done = 0;
    std::size_t budget = 0;
    std::size_t surface_done = 0; ///< The surface strokes that the strokes done hold.
    std::size_t surface_seen = 0; ///< `History::undo_count` when it was last looked at.
    std::uint64_t last_number = 0;
    std::uint64_t last_forgotten = 0;

    [[nodiscard]] std::size_t bytes_used() const {
        return strokes.size() * sizeof(Stroke) + changes.size() * sizeof(Change) + runs.size() * sizeof(StoredRun);
    }
};

} // namespace elevation::detail
