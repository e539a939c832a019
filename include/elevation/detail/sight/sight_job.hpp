#pragma once

#include <elevation/detail/sight/ground_in_reach.hpp>
#include <elevation/detail/sight/shadow_job.hpp>
#include <elevation/tiers/bit_grid.hpp>

namespace elevation::detail {

/// The vector kernel keeps its stencils in this much scratch memory.
inline constexpr std::size_t sight_stencil_bytes = std::size_t{192} * 1024;

/// A `LowGround` follows them.
inline constexpr std::size_t sight_ground_bytes = std::size_t{18} * 1024;

/// All that a map with no sight blockers needs.
inline constexpr std::size_t sight_open_bytes = sight_stencil_bytes + sight_ground_bytes;

struct SightJob {
    Tiers tiers;
    const Viewer* viewers;
    std::size_t viewer_count;
    SightOptions options;
    Rect area; ///< On the map, and not empty.
    std::uint8_t* scratch;
    ShadowTables* tables; ///< Null if the map has no sight blockers.
    BitGrid bits;         ///< What is seen goes to these or to `bytes`, and the other is absent.
    Grid<std::uint8_t> bytes;

    // The scalar code, so that no kernel needs a copy of its own.
    void (*tile_by_tile)(const SightJob&, Viewer, std::int32_t drop);
    void (*scalar_shadows)(const ShadowJob&);

    static constexpr bool is_narrow = true;
};

inline namespace ELEVATION_ISA {

ELEVATION_INLINE void mark_seen(const SightJob& job, Tile tile) {
    if (job.bytes.empty()) {
        job.bits.set(tile);
    } else {
        job.bytes[tile] = 1;
    }
}

/// Finds the floor of each viewer of a job, and reveals its pits. The ground is measured only for a viewer that stands
/// high: once for all such, or around each if they are few and far apart.
class FloorFinder {
public:
    /// No tile to be revealed is below `lowest`.
    FloorFinder(const SightJob& job, std::uint8_t lowest, low_ground::LowerColumns lower)
        : job_(job), lower_(lower), lowest_(lowest),
          shallow_drop_(low_ground::drop_within(low_ground::shallow_gain, job.options)),
          nearby_drop_(low_ground::drop_within(low_ground::nearby_gain, job.options)) {
        ground_.level = job.tiers.level;
    }

    /// How far the floor lies below a viewer on the map, which stands on `level`.
    ELEVATION_INLINE std::int32_t drop_for(const Viewer& viewer, std::int32_t level) {
        if (!is_high(viewer, level)) {
            return larger(viewer.flying ? 0 : level - lowest_, 0);
        }
        const std::uint64_t key = district_key(viewer, level);
        const std::size_t slot = district_slot(key);
        const bool known = crowded_ && district_keys_[slot] == key && districts_[slot].pit_count == 0;
        return known ? districts_[slot].drop : search(viewer, level);
    }

private:
    static constexpr std::int32_t district_shift = 8;
    static constexpr std::int32_t district_side = 1 << district_shift;
    static constexpr std::size_t district_slots = 256;
    static constexpr std::uint32_t radius_step = 16 * sight_unit;

    /// What serves all the viewers on one level of a square of the map, up to some radius.
    struct District {
        static constexpr std::int32_t most_pits = 4;

        std::int32_t drop;
        std::int32_t pit_count; ///< Over `most_pits` if each viewer must search for itself.
        std::int32_t pits[most_pits][2];
    };

    [[nodiscard]] ELEVATION_INLINE bool is_high(const Viewer& viewer, std::int32_t level) const {
        return level - lowest_ > shallow_drop_ && !viewer.flying;
    }

    ELEVATION_INLINE void reveal_pit(const Viewer& viewer, Tile pit) const {
        if (job_.tables == nullptr || passes_blockers(job_.tiers, viewer.tile, pit)) {
            mark_seen(job_, pit);
        }
    }

    /// All that it could see.
    [[nodiscard]] ELEVATION_INLINE Rect box_of(const Viewer& viewer, std::int32_t level) const {
        const std::int32_t reach = sight_reach(viewer, level - lowest_, job_.options);
        const Tile at = viewer.tile;
        return Rect{at.x - reach, at.y - reach, at.x + reach + 1, at.y + reach + 1}.clipped(job_.area);
    }

    void measure(Rect area) {
        std::int32_t shift = area.size().area() > Size{512, 512}.area() ? 6 : 5;
        while (low_ground::bytes_for(area.size(), shift) > sight_ground_bytes) {
            ++shift;
        }
        low_ground::lay_out(ground_, area, shift, job_.scratch + sight_stencil_bytes);
        low_ground::measure(ground_, area, lower_);
    }

    /// `first` is the first viewer that stands high. Returns whether it has measured the ground for them all.
    bool measure_for_all(const Viewer* first) {
        Rect bounds{};
        std::uint64_t tiles_apart = 0;
        for (const Viewer* viewer = first; viewer != job_.viewers + job_.viewer_count; ++viewer) {
            if (const std::int32_t level = job_.tiers.level_at(viewer->tile); is_high(*viewer, level)) {
                const Rect box = box_of(*viewer, level);
                bounds = bounds.joined(box);
                tiles_apart += box.size().area();
            }
            if (tiles_apart >= job_.area.size().area() * std::uint64_t{2} &&
                2 * bounds.size().area() > job_.area.size().area()) {
                bounds = job_.area;
                break;
            }
        }
        if (bounds.empty() || bounds.size().area() > tiles_apart) {
            return false;
        }
        measure(bounds);
        lowest_ = bounds == job_.area ? low_ground::lowest_of_all(ground_) : lowest_;
        return true;
    }

    [[nodiscard]] static ELEVATION_INLINE std::uint32_t radius_steps(const Viewer& viewer) {
        return static_cast<std::uint32_t>(viewer.radius_256ths) / radius_step + 1;
    }

    /// Never 0.
    [[nodiscard]] static ELEVATION_INLINE std::uint64_t district_key(const Viewer& viewer, std::int32_t level) {
        const std::int32_t place =
            level << 16 | (viewer.tile.y >> district_shift) << 8 | viewer.tile.x >> district_shift;
        return std::uint64_t{radius_steps(viewer)} << 24U | static_cast<std::uint32_t>(place);
    }

    /// Districts of up to 8 × 8 squares on four levels in a row have a slot each.
    [[nodiscard]] static ELEVATION_INLINE std::size_t district_slot(std::uint64_t key) {
        return static_cast<std::size_t>((key + (key >> 5U) + (key >> 10U) + (key >> 24U) * 37) % district_slots);
    }

    /// A viewer in the middle of the square, with a radius that is longer by the way to its corners, sees all that
    /// they do. Its floor serves them if it is not deep.
    const District& district_of(const Viewer& viewer, std::int32_t level) {
        const Tile square{viewer.tile.x >> district_shift, viewer.tile.y >> district_shift};
        const std::uint64_t key = district_key(viewer, level);
        const std::size_t slot = district_slot(key);
        District& district = districts_[slot];
        if (district_keys_[slot] != key) {
            district_keys_[slot] = key;
            const Viewer middle{
                {square.x * district_side + district_side / 2, square.y * district_side + district_side / 2},
                static_cast<std::int32_t>(radius_steps(viewer) * radius_step) + district_side * sight_unit * 3 / 4};
            const GroundInReach ground{ground_, job_.options, middle, static_cast<std::uint8_t>(level)};
            district.drop = level - ground.floor();
            district.pit_count = district.drop > nearby_drop_ ? District::most_pits + 1 : 0;
            ground.for_each_pit([&district](Tile pit) {
                if (const std::int32_t i = district.pit_count++; i < District::most_pits) {
                    district.pits[i][0] = pit.x;
                    district.pits[i][1] = pit.y;
                }
            });
        }
        return district;
    }

    ELEVATION_NOINLINE std::int32_t search(const Viewer& viewer, std::int32_t level) {
        if (!planned_) {
            planned_ = true;
            measured_for_all_ = measure_for_all(&viewer);
            crowded_ = measured_for_all_ &&
                       job_.viewer_count >= 4 * low_ground::squares_over(ground_.area.size(), district_shift).area();
            std::memset(district_keys_, 0, crowded_ ? sizeof district_keys_ : 0);
        }
        if (crowded_) {
            if (const District& district = district_of(viewer, level); district.pit_count <= District::most_pits) {
                for (std::int32_t i = 0; i < district.pit_count; ++i) {
                    const Tile pit{district.pits[i][0], district.pits[i][1]};
                    if (in_sight(viewer, pit, level - ground_.level[pit], job_.options)) {
                        reveal_pit(viewer, pit);
                    }
                }
                return district.drop;
            }
        }
        if (!crowded_ && level - lowest_ <= nearby_drop_) {
            return larger(level - lowest_, 0); // A search of its own would cost more than it saves.
        }
        if (!measured_for_all_) {
            const Rect box = box_of(viewer, level);
            if (box.empty()) {
                return 0;
            }
            measure(box);
        }
        const GroundInReach ground{ground_, job_.options, viewer};
        ground.for_each_pit([&](Tile pit) { reveal_pit(viewer, pit); });
        return level - ground.floor();
    }

    const SightJob& job_;
    low_ground::LowerColumns lower_;
    std::int32_t lowest_;
    std::int32_t shallow_drop_;
    std::int32_t nearby_drop_;
    bool planned_ = false;
    bool measured_for_all_ = false;
    bool crowded_ = false; ///< Enough viewers share each district to repay a search for it.
    LowGround ground_{};
    std::uint64_t district_keys_[district_slots];
    District districts_[district_slots];
};

ELEVATION_INLINE ShadowJob shadow_job(const SightJob& job, Tile eye, std::int32_t reach, Shadows& out) {
    return {&job.tiers, eye, smaller(reach, Shadows::longest_reach), false, 0, 0, job.tables, &out, job.scalar_shadows};
}

/// Reveals the tiles of `box` that are in range, and for which `is_clear(tile)`.
template <class IsClear>
ELEVATION_INLINE void reveal_in_range(SightJob job, const Viewer viewer, Rect box, const IsClear& is_clear) {
    job.tiers.sight_blockers = {};
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        for (std::int32_t x = box.x0; x < box.x1; ++x) {
            if (sees(job.tiers, viewer, {x, y}, job.options) && is_clear(Tile{x, y})) {
                mark_seen(job, {x, y});
            }
        }
    }
}

/// As far as the viewer sees ground that lies `drop` levels down.
inline void reveal_tile_by_tile(const SightJob& job, const Viewer viewer, std::int32_t drop) {
    const std::int32_t reach = sight_reach(viewer, drop, job.options);
    const Rect box = Rect::at(viewer.tile).grown(reach).clipped(job.area);
    if (job.tables == nullptr || viewer.flying || box.empty()) {
        return reveal_in_range(job, viewer, box, [](Tile /*tile*/) { return true; });
    }
    Shadows shadows;
    run_scalar(shadow_job(job, viewer.tile, reach, shadows));
    reveal_in_range(job, viewer, box, [&](Tile tile) {
        const std::int32_t dx = tile.x - viewer.tile.x;
        const std::int32_t dy = tile.y - viewer.tile.y;
        return shadows.covers(dx, dy) ? !shadows.hides(dx, dy) : passes_blockers(job.tiers, viewer.tile, tile);
    });
}

inline void run_scalar(const SightJob& job) {
    FloorFinder floors{job, 0, low_ground::lower_columns};
    for (std::size_t i = 0; i < job.viewer_count; ++i) {
        if (const Viewer& viewer = job.viewers[i]; job.tiers.size.contains(viewer.tile)) {
            reveal_tile_by_tile(job, viewer, floors.drop_for(viewer, job.tiers.level_at(viewer.tile)));
        }
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
