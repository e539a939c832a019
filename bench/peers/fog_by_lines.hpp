#pragma once

// Occluded fog as the first release counts it: a line to each tile in range, once to take a viewer off and once to put
// it back, but none to a tile that is as high, and seen from as high, as anything in reach.

#include <elevation/tiers/line_of_sight.hpp>
#include <elevation/tiers/sight.hpp>

#include "common/must.hpp"

#include <algorithm>
#include <vector>

namespace elevation::bench {

class FogByLines {
public:
    /// The map has levels.
    explicit FogByLines(const Tiers& tiers) : tiers_(tiers), seen_(tiers.size.area()), counts_(tiers.size.area()) {
        for (std::int32_t y = 0; y < tiers.size.height; ++y) {
            lowest_ = std::min(lowest_, *std::min_element(tiers.level.row(y), tiers.level.row(y) + tiers.size.width));
        }
    }

    /// `change` is 1 or −1.
    void count(const Viewer& viewer, std::int32_t change) {
        const Grid<const std::uint8_t> level = tiers_.level;
        const Grid<std::uint8_t> seen{seen_.data(), tiers_.size};
        const Grid<std::int16_t> counts{counts_.data(), tiers_.size};
        const auto reach = static_cast<std::int32_t>(sight_range(viewer, level[viewer.tile] - lowest_) / sight_unit);
        const Rect box = Rect::at(viewer.tile).grown(reach).clipped(Rect::of(tiers_.size));
        program::must(reveal(tiers_, viewer, seen, workspace_, {}, box));
        std::uint8_t highest = 0;
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            highest = std::max(highest, *std::max_element(level.row(y) + box.x0, level.row(y) + box.x1));
        }
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            for (std::int32_t x = box.x0; x < box.x1; ++x) {
                if (seen[{x, y}] != 0 && std::min(level[viewer.tile], level[{x, y}]) < highest &&
                    !line_of_sight(tiers_, viewer.tile, {x, y})) {
                    seen[{x, y}] = 0;
                }
            }
        }
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            std::int16_t* const row = counts.row(y);
            std::uint8_t* const marks = seen.row(y);
            for (std::int32_t x = box.x0; x < box.x1; ++x) {
                row[x] = static_cast<std::int16_t>(row[x] + (marks[x] != 0 ? change : 0));
                marks[x] = 0;
            }
        }
    }

    [[nodiscard]] bool is_visible(Tile tile) const {
        return Grid<const std::int16_t>{counts_.data(), tiers_.size}[tile] != 0;
    }

private:
    Tiers tiers_;
    std::uint8_t lowest_ = 255;
    std::vector<std::uint8_t> seen_;
    std::vector<std::int16_t> counts_;
    Workspace workspace_;
};

} // namespace elevation::bench
