#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/analysis/level_distance_job.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/tiers/level_distance.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/analysis/level_distance_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA::by_level {

struct Source {
    std::uint16_t x;
    std::uint16_t y;
    std::uint16_t level;
};

/// The lengths of the scratch arrays.
struct Needs {
    std::size_t sources;
    std::size_t counters;
    std::size_t columns;
    std::size_t row_gaps;
    std::size_t blocks;
};

inline Needs needs_of(Size size, std::size_t source_count) {
    const auto width = static_cast<std::size_t>(size.width);
    return {source_count, static_cast<std::size_t>(larger(larger(size.width, size.height), 256)) + 1,
            smaller(source_count, 256 * width), smaller(source_count, width), width / side + 1};
}

/// A stable counting sort by a field that is less than `values`.
inline void sort_by(std::uint16_t Source::*field, std::int32_t values, std::span<const Source> from, Source* to,
                    std::uint32_t* counters) {
    std::memset(counters, 0, (static_cast<std::size_t>(values) + 1) * sizeof(std::uint32_t));
    for (const Source& source : from) {
        ++counters[source.*field + 1];
    }
    for (std::int32_t value = 1; value < values; ++value) {
        counters[value] += counters[value - 1];
    }
    for (const Source& source : from) {
        to[counters[source.*field]++] = source;
    }
}

} // namespace detail::inline ELEVATION_ISA::by_level

ELEVATION_API Status level_distance(const Tiers& tiers, std::span<const Tile> sources, Grid<std::uint32_t> out,
                                    Workspace& workspace, Rect area) {
    using detail::by_level::Source;
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_grid("out", out, tiers.size));
    ELEVATION_TRY(detail::require_apart_from("out", out, tiers));
    if (sources.size() > INT32_MAX) {
        return Error{ErrorCode::too_large, sources.size(), " sources are over the limit of ", INT32_MAX};
    }
    ELEVATION_TRY(detail::require_sources(sources, tiers.size));

    const detail::by_level::Needs needs = detail::by_level::needs_of(tiers.size, sources.size());
    detail::Scratch scratch{workspace};
    Source* const spare = scratch.take<Source>(needs.sources);
    Source* const sorted = scratch.take<Source>(needs.sources);
    std::uint16_t* const rows = scratch.take<std::uint16_t>(needs.sources);
    std::uint32_t* const counters = scratch.take<std::uint32_t>(needs.counters);
    detail::SourceColumn* const columns = scratch.take<detail::SourceColumn>(needs.columns);
    std::int32_t* const column_x = scratch.take<std::int32_t>(needs.columns);
    detail::BandValues* const row_gaps = scratch.take<detail::BandValues>(needs.row_gaps);
    detail::LevelRange* const ranges = scratch.take<detail::LevelRange>(needs.blocks);
    ELEVATION_TRY(scratch.status());

    for (std::size_t i = 0; i < sources.size(); ++i) {
        spare[i] = {static_cast<std::uint16_t>(sources[i].x), static_cast<std::uint16_t>(sources[i].y),
                    tiers.level_at(sources[i])};
    }
    detail::by_level::sort_by(&Source::y, tiers.size.height, {spare, sources.size()}, sorted, counters);
    detail::by_level::sort_by(&Source::x, tiers.size.width, {sorted, sources.size()}, spare, counters);
    detail::by_level::sort_by(&Source::level, 256, {spare, sources.size()}, sorted, counters);

    std::uint32_t first_column[257];
    std::uint32_t column_count = 0;
    std::uint32_t i = 0;
    for (std::int32_t level = 0; level <= 256; ++level) {
        first_column[level] = column_count;
        while (i < sources.size() && sorted[i].level == level) {
            const std::uint32_t begin = i;
            for (; i < sources.size() && sorted[i].level == level && sorted[i].x == sorted[begin].x; ++i) {
                rows[i] = sorted[i].y;
            }
            column_x[column_count] = sorted[begin].x;
            columns[column_count++] = {begin, begin, i};
        }
    }
    if (const Rect inside = area.clipped(Rect::of(tiers.size)); !inside.empty()) {
        detail::dispatch(workspace.backend(), detail::LevelDistanceJob{tiers.level, out, inside, rows, columns,
                                                                       column_x, first_column, row_gaps, ranges});
    }
    return {};
}

ELEVATION_API std::size_t level_distance_scratch_bytes(Size size, std::size_t source_count) {
    using detail::Scratch;
    if (!detail::require_map_size(size)) {
        return 0;
    }
    const detail::by_level::Needs needs = detail::by_level::needs_of(size, source_count);
    return 2 * Scratch::bytes_for<detail::by_level::Source>(needs.sources) +
           Scratch::bytes_for<std::uint16_t>(needs.sources) + Scratch::bytes_for<std::uint32_t>(needs.counters) +
           Scratch::bytes_for<detail::SourceColumn>(needs.columns) + Scratch::bytes_for<std::int32_t>(needs.columns) +
           Scratch::bytes_for<detail::BandValues>(needs.row_gaps) +
           Scratch::bytes_for<detail::LevelRange>(needs.blocks);
}

} // namespace elevation
