#pragma once

#include <elevation/underground/dig.hpp>

#include "support/outcomes.hpp"

#include <vector>

namespace elevation::test {

/// A map with its underground and their history: level at 100 m, unless it is given a slope to the east.
struct Plot {
    explicit Plot(Size tiles = {12, 10}, double cell_size = 10, const Geology& geology = {}, float rise_per_tile = 0) {
        map.size = tiles;
        map.cell_size = cell_size;
        must(map.add_layers({.smooth = true, .blocked = true, .holes = true}));
        for (std::int32_t y = 0; y <= tiles.height; ++y) {
            for (std::int32_t x = 0; x <= tiles.width; ++x) {
                map.smooth[{x, y}] = 100 + rise_per_tile * static_cast<float>(x);
            }
        }
        below = must(Underground::create(map.smooth, cell_size, geology));
    }

    [[nodiscard]] EditableGround ground() { return EditableGround::of(map); }
    [[nodiscard]] Borehole borehole(Point2 at) const { return below.borehole(map.smooth, at); }

    [[nodiscard]] Result<DigPlan> plan(const DigPassage& passage, const DigOptions& options = {}) const {
        return plan_passage(below, map.smooth, passage, options);
    }

    /// One stroke.
    DigBill act(const DigPlan& dig) {
        must(apply_dig(dig, below, ground(), &history));
        must(history.end_stroke(ground()));
        return dig.bill;
    }

    DigBill lay(const DigPassage& passage, const DigOptions& options = {}) { return act(must(plan(passage, options))); }

    /// Takes a range of samples to one height.
    [[nodiscard]] std::vector<GradedSample> levelled(Rect samples, float height) const {
        std::vector<GradedSample> grading;
        for (std::int32_t y = samples.y0; y < samples.y1; ++y) {
            for (std::int32_t x = samples.x0; x < samples.x1; ++x) {
                grading.push_back({x, y, map.smooth[{x, y}], height});
            }
        }
        return grading;
    }

    DigBill level(Rect samples, float height) {
        return act(must(plan_dig(below, map.smooth, {.grading = levelled(samples, height)})));
    }

    Map map;
    Underground below;
    DigHistory history = must(DigHistory::create(1 << 20));
};

[[nodiscard]] inline std::vector<Point2> box_outline(double x0, double y0, double x1, double y1) {
    return {{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}};
}

} // namespace elevation::test
