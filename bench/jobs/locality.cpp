// Jobs whose time should not depend on what lies far away. Each has a row for an easy map and for harder ones,
// and the times should be alike.

#include <elevation/detail/base/random.hpp>
#include <elevation/survey/land.hpp>
#include <elevation/tiers/fog.hpp>
#include <elevation/tiers/regions.hpp>
#include <elevation/tiers/sight.hpp>

#include "harness/contest.hpp"

#include <cstdlib>
#include <tuple>

namespace elevation::bench {
namespace {

void report_on(Contest& contest, const std::string& map, const Race& race) {
    for (Row row : contest.measure(race)) {
        row.map = map;
        contest.report(row);
    }
}

/// An army on a map of two levels from `base` up, whose south-west tile is on level `corner`.
class Highland {
public:
    static constexpr Size size{1024, 1024};
    static constexpr std::size_t army = 1000;

    Highland(std::int32_t base, std::uint8_t corner) {
        for (std::int32_t y = 0; y < size.height; ++y) {
            for (std::int32_t x = 0; x < size.width; ++x) {
                level_[{x, y}] = static_cast<std::uint8_t>(base + (x / 24 + y / 40) % 2);
            }
        }
        level_[{0, 0}] = corner;
        fog_ = must(Fog::create({size, level_}));
        Workspace workspace;
        detail::Random random{1};
        for (std::size_t i = 0; i < army; ++i) {
            viewers_.push_back(
                {{random.between(0, size.width - 1), random.between(0, size.height - 1)}, 8 * sight_unit});
            ids_.push_back(must(fog_.add(0, viewers_.back(), workspace)));
        }
    }

    void look(Workspace& workspace) { must(reveal({size, level_}, viewers_, BitGrid{seen_}, workspace)); }

    void march(Workspace& workspace) {
        for (std::size_t i = 0; i < army; ++i) {
            viewers_[i].tile.x ^= 1;
            must(fog_.move(ids_[i], viewers_[i].tile, workspace));
        }
    }

private:
    Layer<std::uint8_t> level_ = must(Layer<std::uint8_t>::create(size));
    Layer<std::uint64_t> seen_ = must(Layer<std::uint64_t>::create(bit_words(size)));
    std::vector<Viewer> viewers_;
    std::vector<ViewerId> ids_;
    Fog fog_;
};

void lifted_sight(Contest& contest) {
    for (const auto& [name, base, corner] :
         {std::tuple{"levels 0-1", 0, 0}, std::tuple{"levels 0-1, one at 255", 0, 255},
          std::tuple{"levels 127-128", 127, 127}, std::tuple{"levels 127-128, one at 0", 127, 0}}) {
        Highland land{base, static_cast<std::uint8_t>(corner)};
        report_on(contest, name,
                  {.job = "sight_lifted",
                   .ours = [&](Workspace& workspace) { land.look(workspace); },
                   .items = Highland::army});
        report_on(contest, name,
                  {.job = "fog_lifted",
                   .ours = [&](Workspace& workspace) { land.march(workspace); },
                   .items = Highland::army});
    }
}

constexpr std::int32_t site_count = 16;

/// The same few places in the middle of a map of any size. Some lie across the borders of chunks.
Rect site_on(Size map, std::int32_t number) {
    return Rect::at({map.width / 2 - 100 + number * 37 % 200, map.height / 2 - 100 + number * 83 % 200}, {4, 4});
}

/// A blocker of 4 × 4 among 20% trees, placed and taken away.
void regions_edits(Contest& contest) {
    for (const std::int32_t side : {256, 1024, 4096}) {
        Layer<std::uint8_t> blocked = must(Layer<std::uint8_t>::create({side, side}));
        detail::Random random{1};
        for (std::uint8_t& tile : blocked.cells()) {
            tile = random.below(5) == 0 ? blocked_by::obstacle : std::uint8_t{0};
        }
        const Tiers tiers{.size = blocked.size(), .blocked = blocked};
        Workspace first;
        Regions regions = must(Regions::create(tiers, first));
        const auto build_and_raze = [&](Workspace& workspace) {
            for (std::int32_t i = 0; i < 2 * site_count; ++i) {
                const Rect site = site_on(tiers.size, i / 2);
                for (std::int32_t tile = 0; tile < 16; ++tile) {
                    blocked[{site.x0 + tile % 4, site.y0 + tile / 4}] ^= blocked_by::user;
                }
                must(regions.update(tiers, site, workspace));
            }
        };
        const auto ask = [&](Workspace& workspace) {
            for (std::int32_t i = 0; i < site_count; ++i) {
                const bool seals = must(regions.would_seal(site_on(tiers.size, i), workspace));
                keep(&seals);
            }
        };
        const std::string name = std::to_string(side) + ", 20% trees";
        report_on(contest, name, {.job = "regions_update", .ours = build_and_raze, .items = 2 * site_count});
        report_on(contest, name, {.job = "regions_would_seal", .ours = ask, .items = site_count});
    }
}

/// Valleys that run west to the edge of the map, and a mound of 4 × 4 that is raised and levelled.
void land_edits(Contest& contest) {
    for (const std::int32_t side : {256, 4096}) {
        CornerLayer<float> heights = must(CornerLayer<float>::create(Size{side, side}.corners()));
        for (std::int32_t y = 0; y <= side; ++y) {
            const auto valley = static_cast<float>(std::abs(y % 32 - 16));
            for (std::int32_t x = 0; x <= side; ++x) {
                heights[{x, y}] = valley + static_cast<float>(x) / 4;
            }
        }
        const LandInputs inputs{.heights = heights.grid(), .cell_size = 30};
        Workspace first;
        Land land = must(Land::create(inputs, first));
        const auto raise_and_level = [&](Workspace& workspace) {
            for (std::int32_t i = 0; i < 2 * site_count; ++i) {
                const Rect site = site_on({side, side}, i / 2);
                for (std::int32_t corner = 0; corner < 16; ++corner) {
                    heights[{site.x0 + corner % 4, site.y0 + corner / 4}] += i % 2 == 0 ? 2.0F : -2.0F;
                }
                must(land.update(inputs, site, workspace));
            }
        };
        const auto idle = [&](Workspace& workspace) { must(land.update(inputs, {}, workspace)); };
        report_on(contest, std::to_string(side) + ", a mound",
                  {.job = "land_update", .ours = raise_and_level, .items = 2 * site_count});
        report_on(contest, std::to_string(side) + ", no edit", {.job = "land_update", .ours = idle});
    }
}

const Entry lifted_entry{{"sight_lifted", "fog_lifted"}, Runs::once, lifted_sight};
const Entry regions_edits_entry{{"regions_update", "regions_would_seal"}, Runs::once, regions_edits};
const Entry land_edits_entry{{"land_update"}, Runs::once, land_edits};

} // namespace
} // namespace elevation::bench
