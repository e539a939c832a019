#include <elevation/detail/land/groundwater.hpp>
#include <elevation/gpu/survey.hpp>

#include "batch.hpp"
#include "shaders.hpp"

namespace elevation::gpu {
namespace {

using host::Batch;
using host::GpuBuffer;

// The structs of layers.wgsl and water_table.wgsl.

struct Building {
    float easy_slope;
    float max_slope;
    float flood_level;
    float max_flood_depth;
    float per_pollution;
};

struct Source {
    Tile nearest;
    float offset_x;
    float offset_y;
    float per_area;
    float strength;
};

struct Soil {
    std::int32_t radius;
    std::int32_t side;
    float per_square;
    float rain;
    float capacity;
    float decay_depth;
    float max_depth;
    float sea_level;
    std::uint32_t given;
};

struct Input {
    const char* name;
    const host::Words& words;
    bool may_be_absent = false;
};

/// The first input sets the size and the device.
Status require_textures(std::initializer_list<Input> inputs, const host::Words& out) {
    const host::Words& first = inputs.begin()->words;
    for (const Input& input : inputs) {
        if (input.words.texture || !input.may_be_absent) {
            ELEVATION_TRY(host::require_texture(input.name, input.words, first));
            if (input.words.texture == out.texture) {
                return Error{ErrorCode::invalid_argument, "out is also ", input.name,
                             ", and must be a texture of its own"};
            }
        }
    }
    return host::require_texture("out", out, first);
}

template <class T>
Status refuse_grid(const char* name, Samples<T> grid) {
    return grid.empty() ? Status{}
                        : Error{ErrorCode::unsupported, name, " is a grid on the CPU, which a shader cannot read"};
}

/// Says what is wrong with directions, in the CPU's words. That is rare, so it may as well read them all.
Status explain_fault(const Texture<std::uint8_t>& directions) {
    std::vector<std::uint8_t> ways(directions.size().area());
    const Grid<std::uint8_t> grid{ways.data(), directions.size()};
    ELEVATION_TRY(directions.read(grid));
    ELEVATION_TRY(detail::survey::require_directions(grid));
    Workspace workspace;
    return detail::survey::with_flow_order(grid, workspace, [](std::span<const detail::survey::Spot>) {});
}

} // namespace

Status measure_slope(const Texture<float>& heights, double cell_size, const Texture<float>& out) {
    ELEVATION_TRY(require_textures({{"heights", heights.internal()}}, out.internal()));
    ELEVATION_TRY(detail::survey::require_cell_size(cell_size));
    Batch batch{out.internal().device};
    batch.run(shaders::layers, "measure_slope", out.size(),
              {{0, heights}, {1, out}, {2, batch.uniform(static_cast<float>(100 / (8 * cell_size)))}});
    return batch.submit();
}

Status find_flow_directions(const Texture<float>& filled, const Texture<std::uint8_t>& out,
                            std::optional<double> sea_level) {
    ELEVATION_TRY(require_textures({{"filled", filled.internal()}}, out.internal()));
    ELEVATION_TRY(detail::survey::allow_height("sea_level", sea_level));
    const Size size = out.size();
    const host::Shader& shader = shaders::flow_directions;
    Batch batch{out.internal().device};
    const GpuBuffer ways = batch.grid(size);
    const GpuBuffer to_exit = batch.grid(size);
    const GpuBuffer from_bank = batch.grid(size);
    const GpuBuffer changed = batch.buffer("a flag", 4);
    batch.run(shader, "descend", size,
              {{0, filled}, {1, batch.uniform(detail::survey::sea_threshold(sea_level))}, {2, ways}});
    batch.run(shader, "seed_flats", size, {{0, filled}, {2, ways}, {3, to_exit}, {4, from_bank}});
    const host::Kernel spread =
        batch.bind(shader, "spread_flats", {{0, filled}, {2, ways}, {3, to_exit}, {4, from_bank}, {5, changed}});
    std::uint32_t flag[1]{1};
    for (std::int32_t passes = 4; flag[0] != 0; passes = std::min(2 * passes, 32)) {
        flag[0] = 0;
        batch.write(changed, std::as_bytes(std::span{flag}));
        for (std::int32_t i = 0; i < passes; ++i) {
            batch.run(spread, size);
        }
        ELEVATION_TRY(batch.read(changed, flag));
    }
    batch.run(shader, "cross_flats", size, {{0, filled}, {2, ways}, {3, to_exit}, {4, from_bank}, {6, out}});
    return batch.submit();
}

Status accumulate_flow(const Texture<std::uint8_t>& directions, const Texture<float>& out) {
    return accumulate_runoff(directions, 1, out, {.depth = 1});
}

Status accumulate_runoff(const Texture<std::uint8_t>& directions, double cell_size, const Texture<float>& out,
                         const Rainfall& rainfall) {
    ELEVATION_TRY(require_textures({{"directions", directions.internal()}}, out.internal()));
    ELEVATION_TRY(detail::survey::require_cell_size(cell_size));
    ELEVATION_TRY(refuse_grid("rainfall.pattern", rainfall.pattern));
    const Size size = out.size();
    ELEVATION_TRY(detail::survey::require_rainfall(rainfall, size, everywhere, [](Tile) { return true; }));
    const host::Shader& shader = shaders::flow_totals;
    Batch batch{out.internal().device};
    const GpuBuffer counts[2]{batch.grid(size), batch.grid(size)};
    const GpuBuffer links[2]{batch.grid(size), batch.grid(size)};
    const GpuBuffer fault = batch.buffer("a flag", 4);
    batch.run(shader, "link", size, {{0, directions}, {1, counts[0]}, {2, links[0]}});
    std::size_t now = 0;
    for (std::uint64_t steps = 1; steps < size.area(); steps *= 2, now ^= 1U) {
        batch.run(shader, "leap", size,
                  {{0, directions}, {1, counts[now]}, {2, links[now]}, {3, counts[now ^ 1U]}, {4, links[now ^ 1U]}});
    }
    batch.run(shader, "find_faults", size, {{0, directions}, {2, links[now]}, {5, fault}});
    std::uint32_t flag[1]{};
    ELEVATION_TRY(batch.read(fault, flag));
    ELEVATION_TRY(flag[0] != 0 ? explain_fault(directions) : Status{});
    const float rain = static_cast<float>(detail::survey::RainVolumes{rainfall, cell_size}.at({}));
    batch.run(shader, "write_totals", size, {{0, directions}, {1, counts[now]}, {6, batch.uniform(rain)}, {7, out}});
    return batch.submit();
}

Status find_water_table(const Texture<float>& heights, const Texture<float>& water_level, double cell_size,
                        const Texture<float>& out, const Rainfall& rainfall, const WaterTableOptions& options,
                        const WaterTableTextures& more) {
    ELEVATION_TRY(require_textures({{"heights", heights.internal()},
                                    {"water_level", water_level.internal(), true},
                                    {"rainfall_pattern", more.rainfall_pattern.internal(), true},
                                    {"drainage", more.drainage.internal(), true},
                                    {"natural_ground", more.natural_ground.internal(), true}},
                                   out.internal()));
    ELEVATION_TRY(detail::survey::require_cell_size(cell_size));
    ELEVATION_TRY(refuse_grid("rainfall.pattern", rainfall.pattern));
    ELEVATION_TRY(refuse_grid("options.drainage", options.drainage));
    ELEVATION_TRY(refuse_grid("options.natural_ground", options.natural_ground));
    const Size size = out.size();
    ELEVATION_TRY(detail::survey::require_rainfall(rainfall, size, everywhere, [](Tile) { return true; }));
    const detail::survey::GroundwaterModel model{{}, {}, {}, {}, cell_size, rainfall, options};
    ELEVATION_TRY(model.validate());

    Batch batch{out.internal().device};
    const GpuBuffer settings = batch.uniform(
        Soil{model.radius(), static_cast<std::int32_t>(model.reach()),
             static_cast<float>(1 / std::max(model.reach() * model.reach(), 1.0)),
             static_cast<float>(rainfall.depth * model.drain_spacing * model.drain_spacing),
             static_cast<float>(options.transmissivity * options.decay_depth), static_cast<float>(options.decay_depth),
             static_cast<float>(options.max_depth), detail::survey::sea_threshold(options.sea_level),
             (water_level.empty() ? 0U : 1U) | (more.rainfall_pattern.empty() ? 0U : 2U) |
                 (more.drainage.empty() ? 0U : 4U)});
    const GpuBuffer scratch[3]{batch.grid(size), batch.grid(size), batch.grid(size)};
    const auto or_heights = [&heights](std::uint32_t number, const Texture<float>& given) {
        return host::Binding{number, given.empty() ? heights : given};
    };
    const host::Binding soil{0, settings};
    const host::Binding ground{1, heights};
    const host::Binding natural = or_heights(2, more.natural_ground);
    const host::Binding level = or_heights(3, water_level);
    const host::Binding across{6, scratch[0]};
    const host::Binding resting{7, scratch[1]};
    const host::Binding weights{8, scratch[2]};
    const host::Shader& shader = shaders::water_table;
    batch.run(shader, "lower_rows", size, {soil, ground, natural, level, across});
    batch.run(shader, "lower_columns", size,
              {soil, ground, or_heights(4, more.rainfall_pattern), or_heights(5, more.drainage), across, resting});
    batch.run(shader, "blur_rows", size, {soil, ground, across, resting, weights});
    batch.run(shader, "blur_columns", size, {soil, ground, across, resting, weights});
    batch.run(shader, "find_shores", size, {soil, ground, natural, level, weights});
    batch.run(shader, "write_depths", size, {soil, ground, natural, level, resting, weights, {9, out}});
    return batch.submit();
}

Status rate_buildability(const Texture<float>& heights, const Texture<float>& filled, const Texture<float>& slope,
                         const Texture<WaterKind>& water, const Texture<float>& out, const BuildabilityOptions& options,
                         const BuildabilityTextures& more) {
    ELEVATION_TRY(require_textures({{"heights", heights.internal()},
                                    {"filled", filled.internal()},
                                    {"slope", slope.internal()},
                                    {"water", water.internal()},
                                    {"sea_passes", more.sea_passes.internal(), true},
                                    {"protected_land", more.protected_land.internal(), true},
                                    {"pollution", more.pollution.internal(), !options.max_pollution}},
                                   out.internal()));
    ELEVATION_TRY(refuse_grid("options.protected_land", options.protected_land));
    ELEVATION_TRY(refuse_grid("options.pollution", options.pollution));
    ELEVATION_TRY(detail::survey::BuildabilityModel{{}, {}, {}, {}, {}, options, {}}.validate());
    if (!more.pollution.empty() && !options.max_pollution) {
        return Error{ErrorCode::invalid_argument, "pollution is set, and counts for nothing without max_pollution"};
    }
    const Building building{static_cast<float>(options.easy_slope), static_cast<float>(options.max_slope),
                            detail::survey::sea_threshold(options.flood_level),
                            static_cast<float>(options.max_flood_depth),
                            options.max_pollution ? static_cast<float>(1 / *options.max_pollution) : 0};
    Batch batch{out.internal().device};
    batch.run(shaders::layers, "rate_buildability", out.size(),
              {{0, heights},
               {1, out},
               {3, batch.uniform(building)},
               {4, filled},
               {5, more.sea_passes.empty() ? filled : more.sea_passes},
               {6, slope},
               {7, water},
               {8, batch.or_zeros(more.protected_land)},
               {9, batch.or_zeros(more.pollution)}});
    return batch.submit();
}

Status spread_ground_pollution(const Texture<float>& heights, double cell_size,
                               std::span<const PollutionSource> sources, const Texture<float>& out) {
    ELEVATION_TRY(require_textures({{"heights", heights.internal()}}, out.internal()));
    ELEVATION_TRY(detail::survey::require_cell_size(cell_size));
    ELEVATION_TRY(detail::survey::GroundPollutionModel{{}, cell_size, sources}.validate());
    const double inset = heights.placement() == Placement::corners ? 0 : 0.5;
    std::vector<Source> packed(1); // One of no strength, since a binding may not be empty.
    for (const PollutionSource& source : sources) {
        const Point2 at{source.at.x - inset, source.at.y - inset};
        const Tile nearest = tile_at({at.x + 0.5, at.y + 0.5});
        const double per_sample = std::min(cell_size / source.reach, 1e9);
        packed.push_back({nearest, static_cast<float>(at.x - nearest.x), static_cast<float>(at.y - nearest.y),
                          static_cast<float>(per_sample * per_sample), static_cast<float>(source.strength)});
    }
    Batch batch{out.internal().device};
    batch.run(shaders::layers, "spread_ground_pollution", out.size(),
              {{0, heights}, {1, out}, {10, batch.copy_of("the sources", packed)}});
    return batch.submit();
}

} // namespace elevation::gpu
