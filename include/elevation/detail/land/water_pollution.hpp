#pragma once

// Two sums run downstream: the water, and the part of it that fell on polluted ground. A river's pollution is their
// ratio at each sample. That of a lake or a sea is their ratio over the places where water leaves it.

#include <elevation/detail/drainage/downstream.hpp>
#include <elevation/survey/layers.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

[[nodiscard]] constexpr bool is_standing(WaterKind kind) { return kind == WaterKind::lake || kind == WaterKind::sea; }

struct WaterPollutionModel {
    Grid<const float> ground_pollution;
    Grid<const std::uint8_t> directions;
    Grid<const WaterKind> water;
    Grid<float> runoff;
    Grid<float> load;
    WaterPollutionOptions options;

    [[nodiscard]] Status validate() const { return require_amount("potency", options.potency); }

    /// Sets `runoff` and `load` at a sample whose tributaries have theirs.
    void accumulate(Tile at, const RainGauge& rain) const {
        const float pollution = is_missing(ground_pollution[at]) ? 0 : clamped(ground_pollution[at], 0.0F, 1.0F);
        runoff[at] = total_at(directions, runoff, at, rain.at(at));
        load[at] = total_at(directions, load, at, rain.at(at) * pollution);
    }

    /// Writes `area`, and the whole of each body of standing water that reaches into it and that `bodies` has not
    /// found before. Calls `changed` with rectangles that cover the values that differ.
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

    [[nodiscard]] float concentration(double fouled, double volume) const {
        return volume > 0 ? static_cast<float>(smaller(options.potency * fouled / volume, 1.0)) : 0;
    }

    template <class Changed>
    void mix_body(Grid<float> out, Tile seed, PatchFinder& bodies, const Changed& changed) const {
        const WaterKind kind = water[seed];
        const std::span<const PatchFinder::Run> runs =
            bodies.take_patch(seed, [&](Tile at) { return water[at] == kind && has_ground(at); });
        double fouled = 0;
        double volume = 0;
        for (const PatchFinder::Run run : runs) {
            for (Tile at{run.x0, run.y}; at.x < run.x1; ++at.x) {
                if (const std::optional<Tile> next = receiver_of(directions, at); !next || water[*next] != kind) {
                    fouled += load[at];
                    volume += runoff[at];
                }
            }
        }
        const float mixed = concentration(fouled, volume);
        for (const PatchFinder::Run run : runs) {
            const Rect row{run.x0, run.y, run.x1, run.y + 1};
            std::uint32_t differs = 0;
            for_samples(row, [&](Tile at) {
                differs |= detail::same_bits<std::uint32_t>(std::exchange(out[at], mixed)) ^
                           detail::same_bits<std::uint32_t>(mixed);
            });
            if (differs != 0) {
                changed(row);
            }
        }
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
