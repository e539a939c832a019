// Fog that cliffs or trees cut short, for 600 viewers of radius 11 that all take a step each tick.

#include <elevation/tiers/direction.hpp>
#include <elevation/tiers/fog.hpp>

#include "harness/contest.hpp"
#include "peers/fog_by_lines.hpp"
#include "peers/tcod_sight.hpp"

#include <random>

namespace elevation::bench {
namespace {

/// Each viewer steps to and fro between two tiles that have no blocker.
class Patrols {
public:
    explicit Patrols(const Tiers& tiers) {
        std::minstd_rand random{11};
        const auto below = [&](std::int32_t count) {
            return static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(count));
        };
        const auto is_free = [&](Tile tile) {
            return tiers.size.contains(tile) && tiers.sight_blockers.value_or(tile, 0) == 0;
        };
        while (viewers_.size() < 600) {
            const Tile tile{below(tiers.size.width), below(tiers.size.height)};
            const Tile next = neighbour(tile, all_directions[below(8)]);
            if (is_free(tile) && is_free(next)) {
                viewers_.push_back({tile, 11 * sight_unit});
                other_tiles_.push_back(next);
            }
        }
    }

    [[nodiscard]] std::span<const Viewer> viewers() const { return viewers_; }

    /// Calls `moved(i, before, after)` for each.
    template <class Moved>
    void step(const Moved& moved) {
        for (std::size_t i = 0; i < viewers_.size(); ++i) {
            const Viewer before = viewers_[i];
            std::swap(viewers_[i].tile, other_tiles_[i]);
            moved(i, before, viewers_[i]);
        }
    }

private:
    std::vector<Viewer> viewers_;
    std::vector<Tile> other_tiles_;
};

class PatrolledFog {
public:
    PatrolledFog(const Tiers& tiers, SightMode mode)
        : tiers_(tiers), patrols_(tiers), fog_(must(Fog::create(tiers, {.mode = mode}))) {
        Workspace workspace;
        for (const Viewer& viewer : patrols_.viewers()) {
            ids_.push_back(must(fog_.add(0, viewer, workspace)));
        }
    }

    void tick(Workspace& workspace) {
        patrols_.step([&](std::size_t i, const Viewer& /*before*/, const Viewer& after) {
            must(fog_.move(ids_[i], after.tile, workspace));
        });
    }

    /// With a line to each tile.
    [[nodiscard]] std::string disagreement() const {
        const bool occluded = fog_.options().mode == SightMode::occluded;
        FogByLines lines{tiers_};
        for (const Viewer& viewer : occluded ? patrols_.viewers() : std::span<const Viewer>{}) {
            lines.count(viewer, 1);
        }
        for (std::int32_t y = 0; y < tiers_.size.height; ++y) {
            for (std::int32_t x = 0; x < tiers_.size.width; ++x) {
                const auto sees_it = [&](const Viewer& viewer) { return sees(tiers_, viewer, {x, y}); };
                const bool expected =
                    occluded ? lines.is_visible({x, y}) : std::ranges::any_of(patrols_.viewers(), sees_it);
                if (expected != (fog_.visibility(0, {x, y}) == Visibility::visible)) {
                    return "the fog and a line to each tile differ";
                }
            }
        }
        return {};
    }

private:
    Tiers tiers_;
    Patrols patrols_;
    Fog fog_;
    std::vector<ViewerId> ids_;
};

void race_occlusion(Contest& contest) {
    const Tiers tiers{contest.map().size, contest.map().level};
    if (tiers.level.empty() || tiers.size.area() == 1) {
        return;
    }
    PatrolledFog ours{tiers, SightMode::occluded};
    Patrols patrols{tiers};
    FogByLines lines{tiers};
    for (const Viewer& viewer : patrols.viewers()) {
        lines.count(viewer, 1);
    }
    const auto trace = [&] {
        patrols.step([&](std::size_t /*i*/, const Viewer& before, const Viewer& after) {
            lines.count(before, -1);
            lines.count(after, 1);
        });
    };
    contest.run({.job = "fog_occluded",
                 .ours = [&](Workspace& workspace) { ours.tick(workspace); },
                 .peers = {{"our first release's line to each tile", trace}},
                 .disagreement = [&](Workspace&) { return ours.disagreement(); }});
}

/// Round woods of up to `radius` that cover `percent` of the map.
struct Cover {
    const char* name;
    std::int32_t radius;
    std::size_t percent;
};

Layer<std::uint8_t> planted(Size size, Cover cover) {
    Layer<std::uint8_t> trees = must(Layer<std::uint8_t>::create(size));
    std::minstd_rand random{5};
    const auto below = [&](std::int32_t count) {
        return static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(count));
    };
    for (std::size_t count = 0; count * 100 < size.area() * cover.percent;) {
        const Tile middle{below(size.width), below(size.height)};
        const std::int32_t radius = below(cover.radius + 1);
        const Rect box = Rect::at(middle).grown(radius).clipped(Rect::of(size));
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            for (std::int32_t x = box.x0; x < box.x1; ++x) {
                const bool inside =
                    (x - middle.x) * (x - middle.x) + (y - middle.y) * (y - middle.y) <= radius * radius;
                if (inside && trees[{x, y}] == 0) {
                    trees[{x, y}] = 1;
                    ++count;
                }
            }
        }
    }
    return trees;
}

/// libtcod knows no levels, so the map is flat. It lies on level 1, where the fog still has to read them. A thicket is
/// the unkind case: shadowcasting stops at the first few trees, and we look at them all.
void race_blockers(Contest& contest) {
    constexpr Size size{256, 256};
    const Layer<std::uint8_t> level = must(Layer<std::uint8_t>::create(size, 1));
    for (const Cover cover : {Cover{"woods", 6, 25}, Cover{"lone trees", 0, 5}, Cover{"thicket", 0, 25}}) {
        const Layer<std::uint8_t> trees = planted(size, cover);
        const Tiers tiers{.size = size, .level = level, .sight_blockers = trees};
        PatrolledFog ours{tiers, SightMode::biased};
        Patrols patrols{tiers};
        Race race{.job = "fog_blockers",
                  .ours = [&](Workspace& workspace) { ours.tick(workspace); },
                  .peers = contest.settings().with_peers ? tcod_shadowcasters(tiers, patrols.viewers())
                                                         : std::vector<Peer>{},
                  .disagreement = [&](Workspace&) { return ours.disagreement(); }};
        for (Peer& peer : race.peers) {
            peer.run = [&, look = peer.run] {
                patrols.step([](std::size_t, const Viewer&, const Viewer&) {});
                look();
            };
        }
        for (Row& row : contest.measure(race)) {
            row.map = cover.name;
            contest.report(row);
        }
    }
}

const Entry occlusion{{"fog_occluded"}, Runs::on_each_map, race_occlusion};
const Entry blockers{{"fog_blockers"}, Runs::once, race_blockers};

} // namespace
} // namespace elevation::bench
