// Regions, fog of war and changing terrain.

#include <elevation/edit/tier_edits.hpp>
#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/fog.hpp>
#include <elevation/tiers/regions.hpp>
#include <elevation/tiers/sight.hpp>

#include "harness/contest.hpp"
#include "peers/opencv.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <random>

namespace elevation::bench {
namespace {

/// From 0 to `count` − 1, and the same with every standard library.
std::int32_t below(std::mt19937& random, std::int32_t count) {
    return static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(count));
}

Tile random_tile(std::mt19937& random, Size size) { return {below(random, size.width), below(random, size.height)}; }

/// Labels the pieces of non-zero pixels from 1, in the order of their first pixels, by flooding each.
std::vector<std::int32_t> flooded_labels(Grid<const std::uint8_t> image, std::int32_t ways) {
    std::vector<std::int32_t> cells(image.size().area());
    const Grid<std::int32_t> labels{cells.data(), image.size()};
    std::int32_t count = 0;
    std::vector<Tile> waiting;
    for (std::int32_t i = 0; i < image.width() * image.height(); ++i) {
        const Tile first{i % image.width(), i / image.width()};
        if (image[first] != 0 && labels[first] == 0) {
            labels[first] = ++count;
            waiting.push_back(first);
        }
        while (!waiting.empty()) {
            const Tile tile = waiting.back();
            waiting.pop_back();
            for (const Direction direction : all_directions) {
                const Tile next = neighbour(tile, direction);
                if ((ways == 8 || !is_diagonal(direction)) && image.value_or(next, 0) != 0 && labels[next] == 0) {
                    labels[next] = count;
                    waiting.push_back(next);
                }
            }
        }
    }
    return cells;
}

/// Whether `found` has the same pieces as `flooded`, under whatever numbers.
template <class Label>
std::string fault_in_pieces(std::span<const Label> found, std::span<const std::int32_t> flooded) {
    std::vector<Label> names{0};
    for (std::size_t i = 0; i < found.size(); ++i) {
        const auto piece = static_cast<std::size_t>(flooded[i]);
        if (piece == names.size()) {
            names.push_back(found[i]);
        }
        if (found[i] != names[piece]) {
            return "a piece is split";
        }
    }
    std::sort(names.begin(), names.end());
    return std::adjacent_find(names.begin(), names.end()) == names.end() ? "" : "two pieces are joined";
}

/// Both sides start from their input grids and end with a 32-bit label for each tile. OpenCV labels the open tiles and
/// ignores cliffs, so we are held to its pieces on the map with its levels taken away, and to the scalar back end with
/// them.
void race_regions(Contest& contest) {
    const Tiers tiers = contest.map().tiers();
    const Size size = tiers.size;
    std::vector<std::uint8_t> image;
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            image.push_back(tiers.is_open({x, y}) ? 1 : 0);
        }
    }
    Workspace setup;
    Regions regions = must(Regions::create(tiers, setup));
    Layer<std::uint32_t> ours = must(Layer<std::uint32_t>::create(size));
    Layer<std::uint32_t> expected = must(Layer<std::uint32_t>::create(size));
    must(setup.set_backend(Backend::scalar));
    must(must(Regions::create(tiers, setup)).write(expected, setup));

    Race race{.job = "regions", .ours = [&](Workspace& workspace) {
                  must(regions.update(tiers, everywhere, workspace));
                  must(regions.write(ours, workspace));
              }};
    const auto flooded = [&](std::int32_t ways) { return flooded_labels({image.data(), size}, ways); };
    std::deque<std::vector<std::int32_t>> answers;
    for (const OpenCv& opencv : installed_opencvs(contest.settings())) {
        for (const std::int32_t ways : {4, 8}) {
            std::vector<std::int32_t>& labels = answers.emplace_back(size.area());
            const auto run = [&, opencv, ways] {
                opencv.connected_components(image.data(), size.width, size.height, ways, labels.data());
            };
            race.peers.push_back({.name = std::string{opencv.name} + " connectedComponents " + std::to_string(ways),
                                  .run = run,
                                  .fault = [&, ways] { return fault_in_pieces<std::int32_t>(labels, flooded(ways)); }});
        }
    }
    race.disagreement = [&](Workspace& workspace) {
        const std::string with_levels = take_answer(ours.cells(), expected.cells());
        must(must(Regions::create(Tiers{.size = size, .blocked = tiers.blocked}, workspace)).write(ours, workspace));
        return with_levels.empty() ? fault_in_pieces<std::uint32_t>(ours.cells(), flooded(4)) : with_levels;
    };
    contest.run(race);
}

/// Eight teams of 250, scattered over the map, with radii of 6 to 12 tiles. Each tick another tenth takes a step.
class Armies {
public:
    static constexpr std::size_t teams = 8;
    static constexpr std::size_t team_size = 250;

    explicit Armies(const Tiers& tiers)
        : tiers_(tiers), fog_(must(Fog::create(tiers, {.teams = static_cast<std::int32_t>(teams)}))) {
        std::mt19937 random{1};
        Workspace workspace;
        for (std::size_t unit = 0; unit < teams * team_size; ++unit) {
            viewers_.push_back({random_tile(random, tiers.size), (3 + below(random, 4)) * 2 * sight_unit});
            ids_.push_back(must(fog_.add(static_cast<std::int32_t>(unit / team_size), viewers_.back(), workspace)));
            const Tile next = neighbour(viewers_.back().tile, all_directions[below(random, 8)]);
            other_tiles_.push_back(tiers.size.contains(next) ? next : random_tile(random, tiers.size));
        }
        for (std::size_t team = 0; team < teams; ++team) {
            revealed_.push_back(must(Layer<std::uint64_t>::create(bit_words(tiers.size))));
        }
    }

    void tick(Workspace& workspace) {
        for (std::size_t unit = ticks_++ % 10; unit < viewers_.size(); unit += 10) {
            std::swap(viewers_[unit].tile, other_tiles_[unit]);
            must(fog_.move(ids_[unit], viewers_[unit].tile, workspace));
        }
    }

    void reveal_all(Workspace& workspace) {
        for (std::size_t team = 0; team < teams; ++team) {
            std::fill(revealed_[team].cells().begin(), revealed_[team].cells().end(), 0);
            must(reveal(tiers_, std::span{viewers_}.subspan(team * team_size, team_size), BitGrid{revealed_[team]},
                        workspace));
        }
    }

    std::string disagreement(Workspace& workspace) {
        reveal_all(workspace);
        for (std::size_t team = 0; team < teams; ++team) {
            for (std::int32_t y = 0; y < tiers_.size.height; ++y) {
                for (std::int32_t x = 0; x < tiers_.size.width; ++x) {
                    const bool visible =
                        fog_.visibility(static_cast<std::int32_t>(team), {x, y}) == Visibility::visible;
                    if (visible != BitGrid{revealed_[team]}.test({x, y})) {
                        return "the fog and a full reveal differ";
                    }
                }
            }
        }
        return {};
    }

private:
    Tiers tiers_;
    Fog fog_;
    std::vector<Viewer> viewers_;
    std::vector<ViewerId> ids_;
    std::vector<Tile> other_tiles_;
    std::vector<Layer<std::uint64_t>> revealed_;
    std::size_t ticks_ = 0;
};

/// Our own slow way, once for each back end.
std::vector<Peer> on_each_backend(const std::string& name, const std::function<void(Workspace&)>& run) {
    std::vector<Peer> peers;
    for (const Backend backend : all_backends) {
        if (is_available(backend) && (backend != Backend::scalar || best_backend() == backend)) {
            const std::shared_ptr<Workspace> workspace = std::make_shared<Workspace>();
            must(workspace->set_backend(backend));
            peers.push_back({name, [run, workspace] { run(*workspace); }, backend == Backend::avx512});
        }
    }
    return peers;
}

void race_fog(Contest& contest) {
    Armies armies{contest.map().tiers()};
    contest.run(
        {.job = "fog_tick",
         .ours = [&](Workspace& workspace) { armies.tick(workspace); },
         .peers = on_each_backend("our full reveal", [&](Workspace& workspace) { armies.reveal_all(workspace); }),
         .disagreement = [&](Workspace& workspace) { return armies.disagreement(workspace); }});
}

/// What a blocker changes: exits, clearance and regions.
struct Derived {
    static constexpr std::int32_t largest_unit = 8;

    Layer<std::uint8_t> exits;
    Layer<std::uint8_t> clearance;
    Regions regions;

    Derived(const Tiers& tiers, Workspace& workspace)
        : exits(must(Layer<std::uint8_t>::create(tiers.size))),
          clearance(must(Layer<std::uint8_t>::create(tiers.size))), regions(must(Regions::create(tiers, workspace))) {
        update(tiers, everywhere, workspace);
    }

    void update(const Tiers& tiers, Rect dirty, Workspace& workspace) {
        must(update_exits(tiers, dirty, exits, workspace));
        must(update_clearance(tiers, largest_unit, dirty, clearance, workspace));
        must(regions.update(tiers, dirty, workspace));
    }

    [[nodiscard]] bool operator==(const Derived& other) const {
        bool equal = true;
        for (std::int32_t y = 0; y < exits.size().height; ++y) {
            for (std::int32_t x = 0; x < exits.size().width; ++x) {
                const Tile tile{x, y};
                equal &= exits[tile] == other.exits[tile] && clearance[tile] == other.clearance[tile] &&
                         regions.region_at(tile) == other.regions.region_at(tile);
            }
        }
        return equal;
    }
};

/// One run places or removes a blocker at each of 64 places in turn, and the time is that of one.
void race_local_edit(Contest& contest) {
    if (contest.map().size.area() < std::size_t{1024} * 1024) {
        return; // The ratio grows with the map, so it is quoted for one size.
    }
    constexpr std::size_t edits = 64;
    constexpr std::uint8_t reason = 0x80;
    Map map = must(contest.map().clone());
    must(map.add_layers({.blocked = true}));
    Workspace setup;
    Derived kept{map.tiers(), setup};
    Derived rebuilt{map.tiers(), setup};
    std::vector<Rect> places;
    std::mt19937 random{2};
    for (std::size_t tries = 0; places.size() < edits; ++tries) {
        const Rect place = Rect::at(random_tile(random, map.size), {4, 4});
        if (tries == 100 * edits) {
            return;
        }
        if (fits(map.tiers(), place) && !must(kept.regions.would_seal(place, setup))) {
            places.push_back(place);
        }
    }
    const auto edit_each_place = [&](Workspace& workspace) {
        for (const Rect place : places) {
            const bool taken = (map.tiers().blocked.value_or({place.x0, place.y0}, 0) & reason) != 0;
            const Rect dirty = must(taken ? remove_blocker(map, place, reason) : place_blocker(map, place, reason));
            kept.update(map.tiers(), dirty, workspace);
        }
    };
    const auto rebuild = [&](Workspace& workspace) { rebuilt.update(map.tiers(), everywhere, workspace); };
    const auto disagreement = [&](Workspace& workspace) -> std::string {
        rebuild(workspace);
        return kept == rebuilt ? "" : "the updated grids differ from rebuilt ones";
    };
    for (Row row : contest.measure({.job = "edit_local",
                   .ours = edit_each_place,
                   .peers = on_each_backend("our rebuild", rebuild),
                   .disagreement = disagreement})) {
        row.ours /= edits;
        contest.report(row);
    }
}

const Entry regions_entry{{"regions"}, Runs::on_each_map, race_regions};
const Entry fog_entry{{"fog_tick"}, Runs::on_each_map, race_fog};
const Entry edit_entry{{"edit_local"}, Runs::on_each_map, race_local_edit};

} // namespace
} // namespace elevation::bench
