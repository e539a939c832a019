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
    Grid<float> resting; ///< The height of the water table, before shores draw it.
    double cell_size;
    Rainfall rainfall;
    WaterTableOptions options;

    [[nodiscard]] Status validate() const {
        ELEVATION_TRY(require_soil(options));
        ELEVATION_TRY(require_scale("reach", options.reach));
        ELEVATION_TRY(allow_height("sea_level", options.sea_level));
        return allow_grid("natural_ground", options.natural_ground.cells(), heights.size());
    }

    /// How many samples away a change of open water, or of the ground, can matter.
    [[nodiscard]] std::int32_t water_margin() const { return floor_of(reach()) + larger(radius(), 1); }
    [[nodiscard]] std::int32_t ground_margin() const { return 2 * radius(); }

    /// With no `natural_ground`, a sample keeps the first height that it had.
    void write_natural(Rect area) const {
        for_samples(area, [&](Tile at) {
            const float known = options.natural_ground.cells().value_or(at, natural[at]);
            natural[at] = is_missing(known) || is_missing(heights[at]) ? heights[at] : known;
        });
    }

    /// Whether open water at this level, which may be missing, hides the natural ground from `write_resting`.
    [[nodiscard]] bool covers(Tile at, float level) const {
        return !is_missing(level) && !is_missing(natural[at]) && level > natural[at];
    }

    /// The lowest ground within a radius, blurred over the same radius, is smooth and nowhere above the ground.
    /// Nothing drains to below the sea. Lower land is pumped, by no more than it lies lower, which leaves no step.
    void write_resting(Rect area, const GroundwaterScratch& work) const {
        if (area.empty()) {
            return;
        }
        const std::int32_t side = radius();
        const Rect whole = Rect::of(heights.size());
        const Rect blurred = area.grown(side).clipped(whole);
        const Rect read = blurred.grown(side).clipped(whole);
        constexpr float no_ground = (std::numeric_limits<float>::max)();
        const auto lower = [](float least, float height, float) { return smaller(least, height); };
        const auto add = [](float sum, float term, float share) { return sum + term * share; };
        const bool is_even = rainfall.pattern.empty() && options.drainage.empty();
        const float even_depth = is_even ? level_depth({}) : 0;
        const float sea = sea_threshold(options.sea_level);

        for_samples(read, [&](Tile at) { work.second[at] = is_missing(natural[at]) ? no_ground : top_of(at, sea); });
        sweep(work.second, work.first, {blurred.x0, read.y0, blurred.x1, read.y1}, {1, 0}, no_ground, lower);
        sweep(work.first, work.second, blurred, {0, 1}, no_ground, lower);
        for_samples(blurred, [&](Tile at) {
            const bool has_ground = !is_missing(natural[at]);
            const float lowest = has_ground ? work.second[at] : 0;
            const float depth = has_ground ? (is_even ? even_depth : level_depth(at)) : 0;
            work.second[at] = lowest - (options.sea_level ? smaller(depth, magnitude(lowest - sea)) : depth);
            work.weight[at] = has_ground ? 1 : 0;
        });
        for (const Grid<float> sums : {work.second, work.weight}) {
            sweep(sums, work.first, {area.x0, blurred.y0, area.x1, blurred.y1}, {1, 0}, 0, add);
            sweep(work.first, sums, area, {0, 1}, 0, add);
        }
        for_samples(area, [&](Tile at) { resting[at] = work.second[at] / larger(work.weight[at], 1.0F); });
    }

    /// The nearest shore decides how far the table is drawn, and the shores in reach, by nearness, to what level.
    void write_depth(Grid<float> out, Rect area, const GroundwaterScratch& work) const {
        if (area.empty()) {
            return;
        }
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
            const float strength = strength_of(shore);
            for_samples(Rect::at(shore).grown(side).clipped(area), [&](Tile at) {
                const std::int32_t east = at.x - shore.x;
                const std::int32_t north = at.y - shore.y;
                const auto square = static_cast<float>(larger(east * east + north * north, 1));
                const float inside = larger(1 - (square - 1) * per_square, 0.0F);
                const float weight = strength * inside * inside / (square * square);
                pull[at] = larger(pull[at], strength * inside * inside);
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

    /// The metres from which level ground drains to its ditches.
    static constexpr double drain_spacing = 100;

    /// In samples.
    [[nodiscard]] double reach() const { return smaller<double>(options.reach / cell_size, max_water_table_reach); }
    [[nodiscard]] std::int32_t radius() const { return floor_of(reach() / 3 + 0.5); }

private:
    /// Folds the samples within a radius along `axis`, each with a share that falls evenly with its distance.
    template <class Fold>
    void sweep(Grid<const float> from, Grid<float> to, Rect area, Tile axis, float start, const Fold& fold) const {
        const std::int32_t side = radius();
        to.window(area).fill(start);
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            for (std::int32_t offset = -side; offset <= side; ++offset) {
                if (!from.contains({0, y + offset * axis.y})) {
                    continue;
                }
                const float* const terms = from.row(y + offset * axis.y);
                float* const row = to.row(y);
                const auto share = static_cast<float>(side + 1 - magnitude(offset));
                const std::int32_t shift = offset * axis.x;
                const std::int32_t end = smaller(area.x1, from.width() - shift);
                for (std::int32_t x = larger(area.x0, -shift); x < end; ++x) {
                    row[x] = fold(row[x], terms[x + shift], share);
                }
            }
        }
    }

    /// What the table lies under. A bed counts as its water's surface, and reclaimed land as the sea's, or the table
    /// would dive beside a deep shore.
    [[nodiscard]] float top_of(Tile at, float sea) const {
        const float ground = heights[at] > sea ? larger(natural[at], sea) : natural[at];
        return is_wet(at) ? larger(ground, water_level[at]) : ground;
    }

    /// Where the soil below can just carry the rain away.
    [[nodiscard]] float level_depth(Tile at) const {
        const double rain = rainfall.depth * rainfall.pattern.cells().value_or(at, 1) * drain_spacing * drain_spacing;
        const double capacity = options.transmissivity * options.drainage.cells().value_or(at, 1) * options.decay_depth;
        const double depth = rain > 1e-9 ? options.decay_depth * std::log(1 + capacity / rain) : options.max_depth;
        return static_cast<float>(smaller(depth, options.max_depth));
    }

    /// Water on more fill than it is deep, such as a puddle on a raised pad, is perched above the table.
    [[nodiscard]] bool is_wet(Tile at) const {
        return !water_level.empty() && !is_missing(water_level[at]) && !is_missing(heights[at]) &&
               heights[at] - natural[at] <= larger(water_level[at] - heights[at], 0.0F);
    }

    /// From nearly 0 for a puddle to 1 for water that goes on for a radius or more, however narrow it is.
    [[nodiscard]] float strength_of(Tile shore) const {
        const auto has_water = [&](std::int32_t east, std::int32_t north) {
            const Tile at{shore.x + east, shore.y + north};
            return heights.contains(at) && is_wet(at);
        };
        std::int32_t rings = 1;
        for (bool goes_on = true; goes_on && rings <= radius(); rings += goes_on ? 1 : 0) {
            goes_on = false;
            for (std::int32_t i = -rings; i <= rings && !goes_on; ++i) {
                goes_on = has_water(i, rings) || has_water(i, -rings) || has_water(rings, i) || has_water(-rings, i);
            }
        }
        const float share = static_cast<float>(rings) / static_cast<float>(radius() + 1);
        return share * share;
    }

    [[nodiscard]] bool is_shore(Tile at) const {
        bool beside_land = false;
        if (is_wet(at)) {
            for_neighbours(heights.size(), at,
                           [&](Tile next, Direction) { beside_land |= !is_wet(next) && !is_missing(heights[next]); });
        }
        return beside_land;
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
