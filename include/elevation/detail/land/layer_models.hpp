#pragma once

// The layers of water, buildability and pollution. Each model checks its settings and writes any rectangle, so the
// pure functions and `Land` share every formula.

#include <elevation/detail/drainage/downstream.hpp>
#include <elevation/detail/drainage/flow_directions.hpp>
#include <elevation/detail/survey/points.hpp>
#include <elevation/survey/layers.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// A setting that is divided by.
[[nodiscard]] inline Status require_scale(const char* name, double value) {
    ELEVATION_TRY(require_positive(name, value));
    return require_between(name, value, 1e-9, 1e15);
}

struct WaterModel {
    Grid<const float> heights;
    Grid<const float> filled;
    Grid<const float> sea_passes;
    Grid<const float> runoff;
    SurfaceWaterOptions options;

    [[nodiscard]] Status validate() const {
        ELEVATION_TRY(allow_height("sea_level", options.sea_level));
        ELEVATION_TRY(require_scale("lake_depth", options.lake_depth));
        ELEVATION_TRY(require_scale("river_runoff", options.river_runoff));
        ELEVATION_TRY(require_scale("wet_depth", options.wet_depth));
        if (!options.depths_65536ths.empty() && !options.depths_in_metres.empty()) {
            return Error{ErrorCode::invalid_argument,
                         "depths_65536ths and depths_in_metres are both set, and only one may be"};
        }
        ELEVATION_TRY(allow_grid("depths_65536ths", options.depths_65536ths.cells(), heights.size()));
        return allow_grid("depths_in_metres", options.depths_in_metres.cells(), heights.size());
    }

    [[nodiscard]] bool is_given() const {
        return !options.depths_65536ths.empty() || !options.depths_in_metres.empty();
    }

    [[nodiscard]] WaterKind at(Tile sample) const {
        if (!all_finite(heights[sample], filled[sample], sea_passes[sample], runoff[sample]) ||
            (is_given() && given_depth(sample) < options.wet_depth)) {
            return WaterKind::dry;
        }
        if (sea_passes[sample] <= sea_threshold(options.sea_level)) {
            return WaterKind::sea;
        }
        if (is_given()) {
            return filled[sample] > heights[sample] ? WaterKind::lake : WaterKind::river;
        }
        if (filled[sample] - heights[sample] >= options.lake_depth) {
            return WaterKind::lake;
        }
        return runoff[sample] >= options.river_runoff ? WaterKind::river : WaterKind::dry;
    }

    /// The height of the surface of water of the kind that `at` gives.
    [[nodiscard]] float level(Tile sample, WaterKind kind) const {
        if (kind == WaterKind::dry) {
            return missing_height;
        }
        if (is_given()) {
            return heights[sample] + given_depth(sample);
        }
        return kind == WaterKind::sea ? sea_threshold(options.sea_level) : filled[sample];
    }

private:
    [[nodiscard]] float given_depth(Tile sample) const {
        const float metres = options.depths_65536ths.empty()
                                 ? options.depths_in_metres.cells()[sample]
                                 : static_cast<float>(options.depths_65536ths.cells()[sample]) * 0x1p-16F;
        return is_missing(metres) ? 0 : smaller(metres, static_cast<float>(largest_measure));
    }
};

[[nodiscard]] inline Status require_soil(const WaterTableOptions& options) {
    ELEVATION_TRY(require_scale("transmissivity", options.transmissivity));
    ELEVATION_TRY(require_scale("decay_depth", options.decay_depth));
    return require_amount("max_depth", options.max_depth);
}

/// TOPMODEL's steady state (Beven and Kirkby, 1979): the water table stands where the soil below it can just carry
/// away what arrives from upslope.
struct WetnessModel {
    Grid<const float> runoff;
    Grid<const float> slope;
    Grid<const WaterKind> water;
    double cell_size;
    WaterTableOptions options;

    [[nodiscard]] float at(Tile sample) const {
        if (!all_finite(runoff[sample], slope[sample])) {
            return missing_height;
        }
        const double soil = options.transmissivity * options.drainage.cells().value_or(sample, 1);
        const double capacity = soil * cell_size * larger(slope[sample] * 0.01, 0.001);
        if (water[sample] != WaterKind::dry || capacity <= runoff[sample]) {
            return 0;
        }
        const double depth =
            runoff[sample] > 0 ? options.decay_depth * std::log(capacity / runoff[sample]) : options.max_depth;
        return static_cast<float>(smaller(depth, options.max_depth));
    }
};

struct BuildabilityModel {
    Grid<const float> heights;
    Grid<const float> filled;
    Grid<const float> sea_passes;
    Grid<const float> slope;
    Grid<const WaterKind> water;
    BuildabilityOptions options;
    Grid<const float> pollution;

    [[nodiscard]] Status validate() const {
        ELEVATION_TRY(require_amount("easy_slope", options.easy_slope));
        ELEVATION_TRY(require_between("max_slope", options.max_slope, options.easy_slope + 1e-3, largest_measure));
        ELEVATION_TRY(allow_height("flood_level", options.flood_level));
        ELEVATION_TRY(require_scale("max_flood_depth", options.max_flood_depth));
        ELEVATION_TRY(require_scale("max_pollution", options.max_pollution.value_or(1)));
        if (!options.pollution.empty() && !options.max_pollution) {
            return Error{ErrorCode::invalid_argument, "pollution is set, and counts for nothing without max_pollution"};
        }
        ELEVATION_TRY(allow_grid("pollution", options.pollution.cells(), heights.size()));
        return allow_grid("protected_land", options.protected_land.cells(), heights.size());
    }

    [[nodiscard]] float at(Tile sample) const {
        if (!all_finite(heights[sample], filled[sample], sea_passes[sample], slope[sample])) {
            return missing_height;
        }
        if (water[sample] != WaterKind::dry || options.protected_land.cells().value_or(sample, 0) != 0) {
            return 0;
        }
        const bool is_swamped = options.flood_level && *options.flood_level > sea_passes[sample];
        const double flood = (is_swamped ? *options.flood_level : double{filled[sample]}) - heights[sample];
        const double level = (options.max_slope - slope[sample]) / (options.max_slope - options.easy_slope);
        return static_cast<float>(clamped(level, 0.0, 1.0) * clamped(1 - flood / options.max_flood_depth, 0.0, 1.0) *
                                  cleanness(sample));
    }

    [[nodiscard]] double cleanness(Tile sample) const {
        return !options.max_pollution || is_missing(pollution[sample])
                   ? 1
                   : clamped(1 - pollution[sample] / *options.max_pollution, 0.0, 1.0);
    }
};

template <class Model, class T>
void write_layer(const Model& model, Grid<T> out, Rect area) {
    for_samples(area, [&](Tile sample) { out[sample] = model.at(sample); });
}

struct GroundPollutionModel {
    Samples<const float> heights;
    double cell_size;
    std::span<const PollutionSource> sources;

    [[nodiscard]] Status validate() const {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            if (const Status status = validate(sources[i]); !status) {
                return status.error().within("pollution source ", i);
            }
        }
        return {};
    }

    [[nodiscard]] static Status validate(const PollutionSource& source) {
        ELEVATION_TRY(require_finite_point("at", source.at));
        ELEVATION_TRY(require_scale("reach", source.reach));
        return require_between("strength", source.strength, 0, 1);
    }

    [[nodiscard]] Rect reach_of(const PollutionSource& source) const {
        return samples_around(heights, source.at, source.at, source.reach / cell_size);
    }

    void write(Grid<float> out, Rect area) const {
        out.window(area).fill(0);
        for (const PollutionSource& source : sources) {
            const double per_area = (cell_size / source.reach) * (cell_size / source.reach);
            for_samples(reach_of(source).clipped(area), [&](Tile at) {
                const double inside =
                    larger(1 - squared_distance(heights.position(at.x, at.y), source.at) * per_area, 0.0);
                out[at] = static_cast<float>(smaller(out[at] + source.strength * inside * inside, 1.0));
            });
        }
        for_samples(area, [&](Tile at) { out[at] = is_missing(heights.cells()[at]) ? missing_height : out[at]; });
    }
};

[[nodiscard]] constexpr bool is_standing(WaterKind kind) { return kind == WaterKind::lake || kind == WaterKind::sea; }

/// Two sums run downstream: the water, and the part of it that fell on polluted ground. A river's pollution is their
/// ratio at each sample. That of a lake or a sea is their ratio over the places where water leaves it.
struct WaterPollutionModel {
    Grid<const float> ground_pollution;
    Grid<const std::uint8_t> directions;
    Grid<const WaterKind> water;
    Grid<float> runoff;
    Grid<float> load;
    WaterPollutionOptions options;

    [[nodiscard]] Status validate() const { return require_amount("potency", options.potency); }

    /// Sets `runoff` and `load` at a sample whose tributaries have theirs.
    void accumulate(Tile at, const RainVolumes& rain) const {
        const float pollution = is_missing(ground_pollution[at]) ? 0 : clamped(ground_pollution[at], 0.0F, 1.0F);
        runoff[at] = total_at(directions, runoff, at, rain.at(at));
        load[at] = total_at(directions, load, at, rain.at(at) * pollution);
    }

    /// Writes `area`, and the whole of each body of standing water that reaches into it and that `bodies` has not
    /// found before. Calls `changed(row, differs)` for each run of those bodies.
    template <class Changed>
    void write(Grid<float> out, Rect area, PatchFinder& bodies, const Changed& changed) const {
        for_samples(area, [&](Tile at) {
            if (!has_ground(at)) {
                out[at] = missing_height;
            } else if (!is_standing(water[at])) {
                out[at] = water[at] == WaterKind::river ? concentration(load[at], runoff[at]) : 0;
            } else if (!bodies.is_taken(at)) {
                mix_body(out, at, bodies, changed);
            }
        });
    }

private:
    [[nodiscard]] bool has_ground(Tile at) const {
        return directions[at] != flow_missing && !is_missing(ground_pollution[at]);
    }

    [[nodiscard]] float concentration(double polluted, double volume) const {
        return volume > 0 ? static_cast<float>(smaller(options.potency * polluted / volume, 1.0)) : 0;
    }

    template <class Changed>
    void mix_body(Grid<float> out, Tile seed, PatchFinder& bodies, const Changed& changed) const {
        const WaterKind kind = water[seed];
        const std::span<const PatchFinder::Run> runs =
            bodies.take_patch(seed, [&](Tile at) { return water[at] == kind && has_ground(at); });
        double polluted = 0;
        double volume = 0;
        for (const PatchFinder::Run run : runs) {
            for (Tile at{run.x0, run.y}; at.x < run.x1; ++at.x) {
                if (const std::optional<Tile> next = receiver_of(directions, at); !next || water[*next] != kind) {
                    polluted += load[at];
                    volume += runoff[at];
                }
            }
        }
        const float mixed = concentration(polluted, volume);
        for (const PatchFinder::Run run : runs) {
            const Rect row{run.x0, run.y, run.x1, run.y + 1};
            std::uint32_t differs = 0;
            for_samples(row, [&](Tile at) {
                differs |= detail::same_bits<std::uint32_t>(std::exchange(out[at], mixed)) ^
                           detail::same_bits<std::uint32_t>(mixed);
            });
            changed(row, differs != 0);
        }
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
