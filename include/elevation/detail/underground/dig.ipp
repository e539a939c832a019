#pragma once

// A plan holds the blocks as they would become, and a digest of all that it read. Carrying it out is then a copy.

#include <elevation/detail/base/random.hpp>
#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/underground/dig_log.hpp>
#include <elevation/detail/underground/shapes.hpp>
#include <elevation/underground/dig.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::underground {

[[nodiscard]] inline Status require_options(const DigOptions& options) {
    for (std::size_t i = 0; i < material_count; ++i) {
        for (const Status& sound : {survey::require_amount("prices.dig", options.prices.dig.values[i]),
                                    survey::require_amount("prices.place", options.prices.place.values[i])}) {
            if (!sound) {
                return sound.error().within("for ", name_of(static_cast<DigMaterial>(i)));
            }
        }
    }
    ELEVATION_TRY(survey::require_amount("prices.wet_cut", options.prices.wet_cut));
    ELEVATION_TRY(survey::require_amount("prices.boring", options.prices.boring));
    ELEVATION_TRY(survey::require_amount("prices.haul", options.prices.haul));
    return require_between("clearance", options.clearance, 0, max_thickness);
}

inline Status remove_conduit(Excavation& site, Conduit conduit) {
    ELEVATION_TRY(require_conduit("it", conduit));
    const RunStore& store = site.state().blocks;
    const auto is_part = [conduit](const StoredRun& run) { return unpacked(run).conduit() == conduit; };
    for (const RunStore::Entry& entry : store.entries()) {
        if (const std::span<const StoredRun> runs = store.runs(entry); std::any_of(runs.begin(), runs.end(), is_part)) {
            ELEVATION_TRY(site.work_on(entry.key, [&](Tile) { site.remove(conduit); }));
        }
    }
    if (!site.has_worked()) {
        return Error{ErrorCode::not_found, "there is no ", name_of(conduit.kind), " ", conduit.id};
    }
    return site.end_job();
}

[[nodiscard]] inline Tile sample_of(const GradedSample& sample) { return {sample.column, sample.row}; }

/// Copies the samples that move, in the order of their blocks and places.
inline Status take_grading(Samples<const float> heights, std::span<const GradedSample> grading,
                           Buffer<GradedSample>& moved) {
    for (const GradedSample& sample : grading) {
        const Tile at = sample_of(sample);
        if (!heights.cells().contains(at)) {
            return Error{ErrorCode::invalid_argument, "sample ", at, " is off the heights of ", heights.size()};
        }
        if (const float now = heights.cells()[at];
            height_of(now) == no_height || is_missing(sample.before) || now != sample.before) {
            return Error{ErrorCode::invalid_argument, "sample ",    at, " is at ", now,
                         ", and is graded from ",     sample.before};
        }
        if (const Status sound = require_between("after", sample.after, -max_height, max_height); !sound) {
            return sound.error().within("sample ", at);
        }
        ELEVATION_TRY(sample.after != sample.before ? moved.push_back(sample) : Status{});
    }
    const auto rank = [](const GradedSample& sample) {
        return sample_key(sample_of(sample)) * block_places + place_of(sample_of(sample));
    };
    std::sort(moved.begin(), moved.end(),
              [&](const GradedSample& a, const GradedSample& b) { return rank(a) < rank(b); });
    for (std::size_t i = 1; i < moved.size(); ++i) {
        if (rank(moved[i - 1]) == rank(moved[i])) {
            return Error{ErrorCode::invalid_argument, "sample ", sample_of(moved[i]), " is given twice"};
        }
    }
    return {};
}

/// Calls `visit(key, samples)` for each block of samples that `take_grading` has sorted.
template <class Visit>
Status for_each_graded_block(std::span<const GradedSample> moved, Visit visit) {
    while (!moved.empty()) {
        const BlockKey key = sample_key(sample_of(moved[0]));
        std::size_t count = 1;
        while (count < moved.size() && sample_key(sample_of(moved[count])) == key) {
            ++count;
        }
        ELEVATION_TRY(visit(key, moved.first(count)));
        moved = moved.subspan(count);
    }
    return {};
}

inline Status store_new_heights(std::span<const GradedSample> moved, RunStore& graded) {
    return for_each_graded_block(moved, [&](BlockKey key, std::span<const GradedSample> samples) -> Status {
        std::array<StoredRun, block_places> runs{};
        for (std::size_t i = 0; i < samples.size(); ++i) {
            runs[i] = packed({height_of(samples[i].after)}, place_of(sample_of(samples[i])));
        }
        ELEVATION_TRY(graded.reserve(1, samples.size()));
        graded.put(key, {runs.data(), samples.size()});
        return {};
    });
}

/// A sample remembers its natural ground for as long as it lies at another height, unless the geology has it.
inline Status keep_natural_ground(Excavation& site, const ColumnReader& reader, BlockKey key,
                                  std::span<const GradedSample> samples) {
    const std::span<const StoredRun> before = site.state().blocks.runs(key);
    std::array<std::optional<std::int32_t>, block_places> natural{};
    for (const StoredRun& run : before) {
        natural[run.place()] = run.bottom_mm;
    }
    for (const GradedSample& sample : samples) {
        std::optional<std::int32_t>& kept = natural[place_of(sample_of(sample))];
        kept = kept.value_or(height_of(sample.before));
        if (kept == height_of(sample.after) || reader.given_natural_ground(sample_of(sample)) != no_height) {
            kept.reset();
        }
    }
    std::array<StoredRun, block_places> after{};
    std::size_t count = 0;
    for (std::uint32_t place = 0; place < block_places; ++place) {
        if (const std::optional<std::int32_t> kept = natural[place]) {
            after[count++] = packed({*kept}, place);
        }
    }
    return site.keep(key, before, {after.data(), count});
}

inline Status grade(Excavation& site, Samples<const float> heights, DigPlan& plan) {
    const UndergroundState& state = site.state();
    const std::span<const GradedSample> moved = plan.grading.samples;
    const std::int32_t per_tile = state.columns_per_tile;
    ELEVATION_TRY(admit_columns(static_cast<std::int64_t>(moved.size()) * per_tile * per_tile));
    Buffer<BlockKey> keys{site.allocator()};
    Status status;
    for (const GradedSample& sample : moved) {
        const Rect tiles = heights.tiles_touching(Rect::at(sample_of(sample)));
        const Rect columns{tiles.x0 * per_tile, tiles.y0 * per_tile, tiles.x1 * per_tile, tiles.y1 * per_tile};
        const std::int32_t margin = state.placement == Placement::corners ? 0 : divide_up(per_tile, 2);
        for_each_block(columns.grown(margin).clipped(all_columns(state)),
                       [&](BlockKey key) { status = status ? keys.push_back(key) : status; });
        ELEVATION_TRY(status);
        plan.grading.area = plan.grading.area.joined(tiles);
    }
    plan.area = plan.area.joined(plan.grading.area);
    sort_without_repeats(keys);
    for (const BlockKey key : keys) {
        ELEVATION_TRY(site.work_on(key, [&site](Tile) { site.grade(); }));
    }
    const ColumnReader reader{state, heights};
    ELEVATION_TRY(for_each_graded_block(moved, [&](BlockKey key, std::span<const GradedSample> samples) {
        return keep_natural_ground(site, reader, key, samples);
    }));
    site.end_grading();
    return site.end_job();
}

[[nodiscard]] inline std::uint64_t basis_of(const UndergroundState& state, Samples<const float> heights,
                                            std::span<const BlockKey> visited) {
    const ColumnReader reader{state, heights};
    std::uint64_t sum =
        mix(same_bits<std::uint64_t>(state.cell_size) + static_cast<std::uint32_t>(state.columns_per_tile));
    for (const BlockKey key : visited) {
        sum = mix(sum + RunStore::digest(key, state.blocks.runs(key)));
        const Rect columns = Rect::at(cell_of(key, 0), {block_side, block_side}).clipped(all_columns(state));
        const Rect samples = key >= of_samples || columns.empty() ? Rect{} : reader.samples_under(columns);
        survey::for_samples(samples, [&](Tile sample) {
            const Horizons horizons = reader.at_sample(sample);
            sum = mix(sum + static_cast<std::uint32_t>(horizons.heights[Horizons::ground]));
            sum = mix(sum + static_cast<std::uint32_t>(horizons.heights[Horizons::natural]));
        });
    }
    return sum;
}

template <class Job, class Do>
Status for_each_job(const char* name, std::span<const Job> jobs, Excavation& site, Do act) {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (const Status done = act(site, jobs[i]); !done) {
            return done.error().within(name, " ", i);
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA::underground

ELEVATION_API Result<DigPlan> plan_dig(const Underground& underground, Samples<const float> heights,
                                       const DigJobs& jobs, const DigOptions& options, Allocator allocator) {
    using namespace detail::underground;
    const detail::UndergroundState& state = underground.internal();
    ELEVATION_TRY(require_fit(state, heights, options.water_table));
    ELEVATION_TRY(require_options(options));
    DigPlan plan{.bills = Buffer<DigBill>{allocator},
                 .conflicts = Buffer<DigConflict>{allocator},
                 .grading = {.samples = Buffer<GradedSample>{allocator}, .grid = state.samples},
                 .internal = {detail::RunStore{allocator}, Buffer<detail::BlockKey>{allocator}}};
    if (const Status sound = take_grading(heights, jobs.grading, plan.grading.samples); !sound) {
        return sound.error().within("grading");
    }
    detail::RunStore graded{allocator};
    ELEVATION_TRY(store_new_heights(plan.grading.samples, graded));

    Excavation site{state, heights, options, graded, plan};
    ELEVATION_TRY(for_each_job("removal", jobs.removals, site, remove_conduit));
    if (const Status done = jobs.grading.empty() ? Status{} : grade(site, heights, plan); !done) {
        return done.error().within("grading");
    }
    ELEVATION_TRY(for_each_job("pit", jobs.pits, site, dig_pit));
    ELEVATION_TRY(for_each_job("passage", jobs.passages, site, dig_passage));
    sort_without_repeats(plan.internal.visited);
    plan.internal.basis = basis_of(state, heights, plan.internal.visited);
    return plan;
}

ELEVATION_API Result<DigPlan> plan_pit(const Underground& underground, Samples<const float> heights, const DigPit& pit,
                                       const DigOptions& options, Allocator allocator) {
    return plan_dig(underground, heights, {.pits = {&pit, 1}}, options, allocator);
}

ELEVATION_API Result<DigPlan> plan_passage(const Underground& underground, Samples<const float> heights,
                                           const DigPassage& passage, const DigOptions& options, Allocator allocator) {
    return plan_dig(underground, heights, {.passages = {&passage, 1}}, options, allocator);
}

ELEVATION_API Status validate(const DigPlan& plan, const Underground& underground, const EditableGround& ground) {
    using namespace detail::underground;
    ELEVATION_TRY(require_fit(underground.internal(), ground.heights));
    ELEVATION_TRY(validate(plan.grading, ground));
    if (basis_of(underground.internal(), ground.heights, plan.internal.visited) != plan.internal.basis) {
        return Error{ErrorCode::invalid_argument, "the ground has changed since the plan was made, above or below ",
                     plan.area};
    }
    if (!plan.conflicts.empty()) {
        const auto& [conduit, at] = plan.conflicts[0];
        const Error place{ErrorCode::impossible, "(", at.x, ", ", at.y, "), at a height of ", at.z, " m"};
        return Error{ErrorCode::impossible,
                     "the work would cut ",
                     name_of(conduit.kind),
                     " ",
                     conduit.id,
                     " at ",
                     place.message(),
                     plan.conflicts.size() > 1 ? ", and others" : ""};
    }
    return {};
}

ELEVATION_API Result<Rect> apply_dig(const DigPlan& plan, Underground& underground, const EditableGround& ground,
                                     DigHistory* history) {
    using namespace detail::underground;
    ELEVATION_TRY(validate(plan, underground, ground));
    const detail::RunStore& changes = plan.internal.blocks;
    detail::RunStore& store = underground.internal().blocks;
    if (history != nullptr) {
        if (history->internal().budget == 0) {
            return Error{ErrorCode::invalid_argument, "the history was moved from, or not made by DigHistory::create"};
        }
        ELEVATION_TRY(prepare_record(history->internal(), store, changes));
        for (const GradedSample& sample : plan.grading.samples) {
            const Rect tiles = ground.heights.tiles_touching(Rect::at(sample_of(sample)));
            ELEVATION_TRY(history->surface().remember(ground, tiles, {.smooth = true}));
        }
    }
    std::size_t blocks = 0;
    std::size_t runs = 0;
    for (const detail::RunStore::Entry& entry : changes.entries()) {
        blocks += entry.key != detail::RunStore::vacant ? 1U : 0U;
        runs += entry.count;
    }
    ELEVATION_TRY(store.reserve(blocks, runs));
    ELEVATION_TRY(apply_earthworks(plan.grading, ground));
    for (const detail::RunStore::Entry& entry : changes.entries()) {
        if (entry.key != detail::RunStore::vacant) {
            if (history != nullptr) {
                record(history->internal(), store, entry.key, changes.runs(entry));
            }
            store.put(entry.key, changes.runs(entry));
        }
    }
    if (history != nullptr) {
        history->internal().open.tiles = history->internal().open.tiles.joined(plan.area);
    }
    return plan.area;
}

} // namespace elevation
