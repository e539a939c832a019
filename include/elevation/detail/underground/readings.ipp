#pragma once

#include <elevation/detail/grid/neighbours.hpp>
#include <elevation/detail/underground/columns.hpp>
#include <elevation/underground/readings.hpp>

namespace elevation {

ELEVATION_API Status read_voxels(const Underground& underground, Samples<const float> heights, const VoxelBox& box,
                                 std::span<DigMaterial> out) {
    using namespace detail::underground;
    ELEVATION_TRY(require_fit(underground.internal(), heights));
    ELEVATION_TRY(detail::require_between("bottom", box.bottom, -max_height, max_height));
    ELEVATION_TRY(detail::require_between("voxel_height", box.voxel_height, 0.001, max_thickness));
    ELEVATION_TRY(detail::require_in_range("count", box.count, 1, INT32_MAX));
    const Size size = box.columns.size();
    const auto count = static_cast<std::size_t>(box.count);
    const std::size_t layer = out.size() / count;
    if (out.size() % count != 0 || layer != static_cast<std::uint64_t>(std::int64_t{size.width} * size.height)) {
        return Error{ErrorCode::size_mismatch, "out has ", out.size(), " voxels, and the box ", size, " x ", count};
    }
    ColumnReader reader{underground.internal(), heights};
    Borehole column;
    const std::int64_t bottom = millimetres(box.bottom);
    const std::int64_t step = millimetres(box.voxel_height);
    std::size_t index = 0;
    detail::survey::for_samples(box.columns, [&](Tile at) {
        reader.read(at, column);
        for (std::int32_t z = 0; z < box.count; ++z) {
            const std::int64_t low = bottom + z * step;
            const std::optional<BoreholeInterval> conduit =
                highest_conduit(column, held_in_range(low), held_in_range(low + step));
            out[static_cast<std::size_t>(z) * layer + index] =
                conduit ? conduit->material : interval_at(column, held_in_range(low + step / 2)).material;
        }
        ++index;
    });
    return {};
}

ELEVATION_API Result<CrossSection> cross_section(const Underground& underground, Samples<const float> heights,
                                                 std::span<const Point2> line, const SectionOptions& options,
                                                 Allocator allocator) {
    using namespace detail::underground;
    using detail::survey::distance_between;
    const detail::UndergroundState& state = underground.internal();
    ELEVATION_TRY(require_fit(state, heights, options.water_table));
    const double spacing = options.spacing.value_or(underground.column_size() / 2);
    ELEVATION_TRY(detail::require_between("spacing", spacing, 1e-9, 1e9));
    double length = 0; // In tiles.
    for (std::size_t i = 0; i < line.size(); ++i) {
        ELEVATION_TRY(detail::survey::require_on_map("line", i, line[i], state.tiles));
        length += i != 0 ? distance_between(line[i - 1], line[i]) : 0;
    }
    if (length <= 0) {
        return Error{ErrorCode::invalid_argument, "line has fewer than 2 different points"};
    }
    const double steps = detail::larger(std::ceil(length * state.cell_size / spacing), 1.0);
    if (steps >= max_section_strips) {
        return Error{ErrorCode::too_large,          "at a spacing of ", spacing, " m the section has ", steps + 1,
                     " strips, over the limit of ", max_section_strips};
    }
    CrossSection section{Buffer<SectionStrip>{allocator}, Buffer<BoreholeInterval>{allocator}};
    ELEVATION_TRY(section.strips.resize(static_cast<std::size_t>(steps) + 1));
    ColumnReader reader{state, heights, options.water_table};
    Borehole column;
    std::size_t leg = 0;
    double leg_start = 0;
    for (std::size_t i = 0; i < section.strips.size(); ++i) {
        const double along = length * static_cast<double>(i) / steps;
        double leg_length = distance_between(line[leg], line[leg + 1]);
        while (leg + 2 < line.size() && along >= leg_start + leg_length) {
            leg_start += leg_length;
            ++leg;
            leg_length = distance_between(line[leg], line[leg + 1]);
        }
        const double share = leg_length > 0 ? detail::smaller((along - leg_start) / leg_length, 1.0) : 0;
        const Point2 at = detail::survey::part_way(line[leg], line[leg + 1], share);
        reader.read(column_under(state, at), column);
        section.strips[i] = {at,
                             along * state.cell_size,
                             static_cast<std::uint32_t>(section.intervals.size()),
                             static_cast<std::uint32_t>(column.count),
                             column.ground_mm,
                             column.groundwater_mm};
        ELEVATION_TRY(section.intervals.append(column.intervals()));
    }
    return section;
}

ELEVATION_API Status find_hardness(const Underground& underground, Samples<const float> heights, Samples<float> out,
                                   const HardnessOptions& options) {
    using namespace detail::underground;
    const detail::UndergroundState& state = underground.internal();
    ELEVATION_TRY(require_fit(state, heights));
    ELEVATION_TRY(detail::survey::require_separate_output(out, heights));
    ELEVATION_TRY(detail::require_between("depth", options.depth, 0.001, max_thickness));
    for (std::size_t i = 0; i < material_count; ++i) {
        if (const Status sound = detail::require_between("hardness", options.hardness.values[i], 0, 1); !sound) {
            return sound.error().within("for ", name_of(static_cast<DigMaterial>(i)));
        }
    }
    const ColumnReader reader{state, heights};
    const std::int32_t depth = millimetres(options.depth);
    Borehole column;
    detail::survey::for_samples(detail::survey::samples_owned_by(options.area, heights), [&](Tile sample) {
        const Horizons horizons = reader.at_sample(sample);
        const std::int32_t ground = horizons.heights[Horizons::ground];
        std::int64_t sum = 0; // In 65,536ths, so that erosion gets the same bits everywhere.
        if (ground != no_height) {
            reader.build(horizons, ground, reader.runs_of(column_under(state, heights.position(sample.x, sample.y))),
                         column);
            for (const BoreholeInterval& interval : column.intervals()) {
                sum += thickness_between(interval, ground - depth, ground) *
                       std::llround(options.hardness[interval.material] * 65536);
            }
        }
        const std::int64_t mean = sum / depth;
        out.cells()[sample] = static_cast<float>(mean) / 65536;
    });
    return {};
}

} // namespace elevation
