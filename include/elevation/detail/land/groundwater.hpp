#pragma once

// The water table is a subdued copy of the natural ground, drawn towards open water nearby. Both halves have a bounded
// reach and sum in a fixed order, so any rectangle can be brought up to date alone, to the very bits.

#include <elevation/detail/land/layer_models.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Three grids of the map's size, of which a call touches only the part near its area.
struct GroundwaterScratch {
    GroundwaterScratch(Scratch& scratch, Size size)
        : first(scratch.take_grid<float>(size)), second(scratch.take_grid<float>(size)),
          weight(scratch.take_grid<float>(size)) {}

    Grid<float> first;
    Grid<float> second;
    Grid<float> weight;
};

struct GroundwaterModel {
    Grid<const float> heights;
    Grid<const float> water_level;
    Grid<float> natural; ///< Missing exactly where `heights` are.
    Grid<float> resting; ///< The height of the water table, were there no open water.
    double cell_size;
    Rainfall rainfall;
    WaterTableOptions options;

    [[nodiscard]] Status validate() const {
        ELEVATION_TRY(require_soil(options));
        ELEVATION_TRY(require_scale("reach", options.reach));
        return allow_grid("natural_ground", options.natural_ground.cells(), heights.size());
    }

    /// How many samples away a change of open water, or of the ground, can matter.
    [[nodiscard]] std::int32_t water_margin() const { return floor_of(reach()) + 1; }
    [[nodiscard]] std::int32_t ground_margin() const { return 2 * radius(); }

    /// With no `natural_ground`, a sample keeps the first height that it had.
    void write_natural(Rect area) const {
        for_samples(area, [&](Tile at) {
            const float known = options.natural_ground.cells().value_or(at, natural[at]);
            natural[at] = is_missing(known) || is_missing(heights[at]) ? heights[at] : known;
        });
    }

    /// The lowest ground within a radius, blurred over the same radius, is smooth and nowhere above the ground.
    void write_resting(Rect area, const GroundwaterScratch& work) const {
        const std::int32_t side = radius();
        const Rect whole = Rect::of(heights.size());
        const Rect blurred = area.grown(side).clipped(whole);
        const auto along_row = [&](Tile at) {
            return Rect{at.x - side, at.y, at.x + side + 1, at.y + 1}.clipped(whole);
        };
        const auto along_column = [&](Tile at) {
            return Rect{at.x, at.y - side, at.x + 1, at.y + side + 1}.clipped(whole);
        };
        const auto tent = [side](std::int32_t offset) { return static_cast<double>(side + 1 - magnitude(offset)); };
        const bool is_even = rainfall.pattern.empty() && options.drainage.empty();
        const float even_depth = is_even ? level_depth({}) : 0;

        for_samples(Rect{blurred.x0, blurred.y0 - side, blurred.x1, blurred.y1 + side}.clipped(whole),
                    [&](Tile at) { work.first[at] = lowest(natural, along_row(at)); });
        for_samples(blurred, [&](Tile at) {
            work.second[at] = is_missing(natural[at])
                                  ? missing_height
                                  : lowest(work.first, along_column(at)) - (is_even ? even_depth : level_depth(at));
        });
        for_samples({area.x0, blurred.y0, area.x1, blurred.y1}, [&](Tile at) {
            Mean mean;
            for_samples(along_row(at), [&](Tile next) { mean.add(work.second[next], tent(next.x - at.x)); });
            work.first[at] = mean.value();
            work.weight[at] = static_cast<float>(mean.weight);
        });
        for_samples(area, [&](Tile at) {
            Mean mean;
            for_samples(along_column(at),
                        [&](Tile next) { mean.add(work.first[next], work.weight[next] * tent(next.y - at.y)); });
            resting[at] = mean.value();
        });
    }

    /// The nearest shore decides how far the table is drawn, and the shores in reach, by nearness, to what level.
    void write_depth(Grid<float> out, Rect area, const GroundwaterScratch& work) const {
        const Grid<float> pull = work.first;
        const Grid<float> levels = work.second;
        for (const Grid<float> sums : {pull, levels, work.weight}) {
            sums.window(area).fill(0);
        }
        const std::int32_t side = floor_of(reach());
        const auto per_square = static_cast<float>(1 / larger(reach() * reach(), 1.0));
        for_samples(area.grown(side).clipped(Rect::of(heights.size())), [&](Tile shore) {
            if (!is_shore(shore)) {
                return;
            }
            const float level = water_level[shore];
            for_samples(Rect::at(shore).grown(side).clipped(area), [&](Tile at) {
                const std::int32_t east = at.x - shore.x;
                const std::int32_t north = at.y - shore.y;
                const auto square = static_cast<float>(larger(east * east + north * north, 1));
                const float inside = larger(1 - (square - 1) * per_square, 0.0F);
                const float weight = inside * inside / (square * square);
                pull[at] = larger(pull[at], inside * inside);
                levels[at] += weight * level;
                work.weight[at] += weight;
            });
        });
        for_samples(area, [&](Tile at) {
            if (is_missing(heights[at]) || is_wet(at)) {
                out[at] = is_missing(heights[at]) ? missing_height : 0;
                return;
            }
            const float rise = work.weight[at] > 0 ? pull[at] * (levels[at] / work.weight[at] - resting[at]) : 0;
            out[at] = clamped(heights[at] - resting[at] - rise, 0.0F, static_cast<float>(options.max_depth));
        });
    }

private:
    /// The metres from which level ground drains to its ditches.
    static constexpr double drain_spacing = 100;

    struct Mean {
        double sum = 0;
        double weight = 0;

        void add(float term, double share) {
            if (!is_missing(term)) {
                sum += term * share;
                weight += share;
            }
        }
        [[nodiscard]] float value() const { return weight > 0 ? static_cast<float>(sum / weight) : missing_height; }
    };

    /// In samples.
    [[nodiscard]] double reach() const { return smaller<double>(options.reach / cell_size, max_water_table_reach); }
    [[nodiscard]] std::int32_t radius() const { return floor_of(reach() / 3 + 0.5); }

    [[nodiscard]] static float lowest(Grid<const float> values, Rect area) {
        float least = (std::numeric_limits<float>::max)();
        for_samples(area, [&](Tile at) { least = is_missing(values[at]) ? least : smaller(least, values[at]); });
        return least;
    }

    /// Where the soil below can just carry the rain away.
    [[nodiscard]] float level_depth(Tile at) const {
        const double rain = rainfall.depth * rainfall.pattern.cells().value_or(at, 1) * drain_spacing * drain_spacing;
        const double capacity = options.transmissivity * options.drainage.cells().value_or(at, 1) * options.decay_depth;
        const double depth = rain > 1e-9 ? options.decay_depth * std::log(1 + capacity / rain) : options.max_depth;
        return static_cast<float>(smaller(depth, options.max_depth));
    }

    [[nodiscard]] bool is_wet(Tile at) const {
        return !water_level.empty() && !is_missing(water_level[at]) && !is_missing(heights[at]);
    }

    [[nodiscard]] bool is_shore(Tile at) const {
        bool beside_land = false;
        if (is_wet(at)) {
            for_neighbours(heights.size(), at, [&](Tile next, Direction) {
                beside_land |= is_missing(water_level[next]) && !is_missing(heights[next]);
            });
        }
        return beside_land;
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
