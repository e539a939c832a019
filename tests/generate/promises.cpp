#include "generate/promises.hpp"

#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/crossing.hpp>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace elevation::test {
namespace {

template <class... Parts>
std::string say(const Parts&... parts) {
    return Error{ErrorCode{}, parts...}.message();
}

std::array<Tile, 4> beside(Tile t) { return {{{t.x + 1, t.y}, {t.x, t.y + 1}, {t.x - 1, t.y}, {t.x, t.y - 1}}}; }

std::int32_t squared_distance(Tile a, Tile b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

/// Two images from which all the others follow.
std::array<Tile, 2> images(Tile t, Symmetry symmetry, Size size) {
    const Tile far{size.width - 1 - t.x, size.height - 1 - t.y};
    switch (symmetry) {
    case Symmetry::mirror_x: return {{{far.x, t.y}, t}};
    case Symmetry::mirror_y: return {{{t.x, far.y}, t}};
    case Symmetry::mirror_xy: return {{{far.x, t.y}, {t.x, far.y}}};
    case Symmetry::diagonal: return {{{t.y, t.x}, t}};
    case Symmetry::rotate2: return {far, t};
    case Symmetry::rotate4: return {{{far.y, t.x}, t}};
    case Symmetry::dihedral: return {{{far.x, t.y}, {t.y, t.x}}};
    default: return {t, t};
    }
}

class Marks {
public:
    explicit Marks(Size size) : width_(size.width), marks_(size.area()) {}

    [[nodiscard]] bool has(Tile tile) const { return marks_[index(tile)] != 0; }

    /// False if it was marked already.
    bool add(Tile tile) { return std::exchange(marks_[index(tile)], 1) == 0; }

private:
    [[nodiscard]] std::size_t index(Tile tile) const { return static_cast<std::uint32_t>(tile.y * width_ + tile.x); }

    std::int32_t width_;
    std::vector<char> marks_;
};

template <class Passes>
std::vector<Tile> flood(Tile from, Size size, Marks& marks, Passes passes) {
    std::vector<Tile> found;
    if (marks.add(from)) {
        found.push_back(from);
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        const Tile here = found[i];
        for (const Tile next : beside(here)) {
            if (size.contains(next) && !marks.has(next) && passes(here, next)) {
                marks.add(next);
                found.push_back(next);
            }
        }
    }
    return found;
}

bool is_slope(const Tiers& tiers, Tile a, Tile b) {
    return tiers.is_open(a) && tiers.is_open(b) && std::abs(tiers.level[a] - tiers.level[b]) == 1 && tiers.is_ramp(a) &&
           tiers.is_ramp(b);
}

/// The ground around a tile that is at least as high.
struct Hill {
    std::vector<Tile> tiles;
    std::vector<Tile> ramp; ///< The tiles of its rim that lead down.
    std::int32_t cliff_edges = 0;
    std::int32_t ways_up = 0;
};

Hill hill_at(const Tiers& tiers, Tile top) {
    const auto is_high = [&](Tile, Tile tile) { return tiers.level[tile] >= tiers.level[top]; };
    Hill hill;
    Marks marks{tiers.size};
    hill.tiles = flood(top, tiers.size, marks, is_high);
    for (const Tile tile : hill.tiles) {
        for (const Tile foot : beside(tile)) {
            if (tiers.size.contains(foot) && !marks.has(foot) && is_slope(tiers, tile, foot)) {
                hill.ramp.push_back(tile);
            } else if (!tiers.size.contains(foot) || !marks.has(foot)) {
                ++hill.cliff_edges;
            }
        }
    }
    Marks on_ways{tiers.size};
    for (const Tile tile : hill.ramp) {
        hill.ways_up += on_ways.has(tile) ? 0 : 1;
        flood(tile, tiers.size, on_ways, [&](Tile, Tile next) {
            const auto touches = [next](Tile other) { return squared_distance(next, other) <= 1; };
            return tiers.is_ramp(next) && std::any_of(hill.ramp.begin(), hill.ramp.end(), touches);
        });
    }
    return hill;
}

bool is_pad(const Tiers& tiers, Tile centre, std::int32_t side) {
    const Rect pad = Rect::at(centre).grown(side / 2);
    for (std::int32_t y = pad.y0; y < pad.y1; ++y) {
        for (std::int32_t x = pad.x0; x < pad.x1; ++x) {
            if (!tiers.size.contains({x, y}) || tiers.level[{x, y}] != tiers.level[centre] || tiers.is_ramp({x, y})) {
                return false;
            }
        }
    }
    return true;
}

/// Whether `foot` is the lower terrace of high ground that keeps every promise.
bool is_high_ground(const Tiers& tiers, Tile foot, Symmetry symmetry) {
    const Hill lower = hill_at(tiers, foot);
    const auto by_level = [&](Tile a, Tile b) { return tiers.level[a] < tiers.level[b]; };
    const Tile top = *std::max_element(lower.tiles.begin(), lower.tiles.end(), by_level);
    const Hill upper = hill_at(tiers, top);
    const auto is_top = [&](Tile tile) { return tiers.level[tile] == tiers.level[top]; };
    const auto is_on_axis = [&](Tile tile) {
        const std::int32_t x = 2 * tile.x + 1 - tiers.size.width;
        const std::int32_t y = 2 * tile.y + 1 - tiers.size.height;
        const bool has_diagonal = symmetry == Symmetry::diagonal || symmetry == Symmetry::dihedral;
        return std::abs(x) <= 1 || std::abs(y) <= 1 || (has_diagonal && x == y) ||
               (symmetry == Symmetry::dihedral && x == -y);
    };
    return tiers.level[top] == tiers.level[foot] + 1 && lower.ways_up == 1 && upper.ways_up == 1 &&
           lower.cliff_edges > 0 && upper.cliff_edges > 0 &&
           std::count_if(lower.tiles.begin(), lower.tiles.end(), is_top) == std::ssize(upper.tiles) &&
           std::none_of(lower.tiles.begin(), lower.tiles.end(), is_on_axis);
}

/// The two tiles on either side of the edge from a corner to the next.
std::array<Tile, 2> sides_of(Tile a, Tile b) {
    const Tile tile{std::min(a.x, b.x), std::min(a.y, b.y)};
    return {tile, a.y == b.y ? Tile{tile.x, tile.y - 1} : Tile{tile.x - 1, tile.y}};
}

} // namespace

GenerateOptions random_request(std::uint64_t seed, detail::Random& random, std::int32_t least_side,
                               std::int32_t most_side) {
    GenerateOptions options{.seed = seed, .symmetry = all_symmetries[seed % 8], .smooth_amplitude_256ths = 0};
    options.width = random.between(least_side, most_side);
    options.height = random.between(least_side, most_side);
    if (!allows_symmetry(options.symmetry, {options.width, options.height})) {
        options.height = options.width;
    }
    return options;
}

std::string symmetry_fault(Grid<const std::uint8_t> grid, Symmetry symmetry) {
    for (std::int32_t y = 0; y < grid.height(); ++y) {
        for (std::int32_t x = 0; x < grid.width(); ++x) {
            for (const Tile image : images({x, y}, symmetry, grid.size())) {
                if (grid[image] != grid[{x, y}]) {
                    return say(Tile{x, y}, " differs from ", image);
                }
            }
        }
    }
    return kept;
}

std::string site_symmetry_fault(const Map& map, Symmetry symmetry) {
    const auto home_of = [&](Site site) { return map.starts[static_cast<std::size_t>(site.player)].tile; };
    for (const Buffer<Site>* sites : {&map.starts, &map.expansions}) {
        for (const Site site : *sites) {
            for (std::size_t i = 0; i < 2; ++i) {
                const auto is_image = [&](Site other) {
                    return other.tile == images(site.tile, symmetry, map.size)[i] &&
                           home_of(other) == images(home_of(site), symmetry, map.size)[i];
                };
                if (std::count_if(sites->begin(), sites->end(), is_image) != 1) {
                    return say("the site at ", site.tile, " lacks an image");
                }
            }
        }
    }
    return kept;
}

std::string terrace_fault(Grid<const std::uint8_t> level) {
    Marks in_block{level.size()};
    for (std::int32_t y = 1; y < level.height(); ++y) {
        for (std::int32_t x = 1; x < level.width(); ++x) {
            const auto [low, high] =
                std::minmax({level[{x, y}], level[{x - 1, y}], level[{x, y - 1}], level[{x - 1, y - 1}]});
            if (high - low > 1) {
                return say("a tall cliff by ", Tile{x, y});
            }
            for (std::int32_t i = 0; i < 4 && low == high; ++i) {
                in_block.add({x - i % 2, y - i / 2});
            }
        }
    }
    for (std::int32_t y = 0; y < level.height(); ++y) {
        for (std::int32_t x = 0; x < level.width(); ++x) {
            if (!in_block.has({x, y})) {
                return say(Tile{x, y}, " is in no block");
            }
        }
    }
    return kept;
}

std::string speckle_fault(const Tiers& tiers, std::int32_t width) {
    const auto along_slope = [&](Tile a, Tile b) { return is_slope(tiers, sides_of(a, b)[0], sides_of(a, b)[1]); };
    const auto along_cliff = [&](Tile a, Tile b) {
        const auto [left, right] = sides_of(a, b);
        return tiers.is_open(left) && tiers.is_open(right) && tiers.level[left] != tiers.level[right] &&
               !is_slope(tiers, left, right);
    };
    Marks corners{tiers.size.corners()};
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            if (tiers.ramp[{x, y}] == 0) {
                continue;
            }
            const std::array<Tile, 4> others = beside({x, y});
            const auto* const other = std::find_if(others.data(), others.data() + 4, [&](Tile t) {
                return is_slope(tiers, {x, y}, t);
            });
            if (other == others.data() + 4) {
                return say("the ramp at ", Tile{x, y}, " leads nowhere");
            }
            Rect bounds;
            bool goes_on = false;
            const Tile first{std::max(x, other->x), std::max(y, other->y)};
            for (const Tile corner : flood(first, tiers.size.corners(), corners, along_slope)) {
                bounds = bounds.joined(Rect::at(corner));
                const std::array<Tile, 4> next = beside(corner);
                goes_on |= std::count_if(next.begin(), next.end(), [&](Tile t) { return along_cliff(corner, t); }) == 1;
            }
            if (goes_on && std::max(bounds.size().width, bounds.size().height) - 1 < width) {
                return say("the ramp at ", Tile{x, y}, " is narrow");
            }
        }
    }
    return kept;
}

std::string big_unit_fault(const Map& map, std::int32_t side) {
    const Tiers tiers = map.tiers();
    const Size positions{map.size.width - side + 1, map.size.height - side + 1};
    // A unit that fits, fits after a step if no tile of its leading side has a cliff behind it or beside it.
    const auto steps = [&](Tile from, Tile to) {
        const Tile along{std::abs(to.y - from.y), std::abs(to.x - from.x)};
        Tile lead{to.x + (to.x > from.x ? side - 1 : 0), to.y + (to.y > from.y ? side - 1 : 0)};
        for (std::int32_t i = 1; i <= side; ++i) {
            const Tile next{lead.x + along.x, lead.y + along.y};
            if (!can_step(tiers, lead, {lead.x + from.x - to.x, lead.y + from.y - to.y}) ||
                (i < side && !can_step(tiers, lead, next))) {
                return false;
            }
            lead = next;
        }
        return true;
    };
    const Tile first{std::min(map.starts[0].tile.x, positions.width - 1),
                     std::min(map.starts[0].tile.y, positions.height - 1)};
    if (!fits(tiers, Rect::at(first, {side, side}))) {
        return say("it does not fit at ", first);
    }
    Marks reached{positions};
    flood(first, positions, reached, steps);
    for (const Buffer<Site>* sites : {&map.starts, &map.expansions}) {
        for (const Site site : *sites) {
            for (std::int32_t i = 0; i < side * side; ++i) {
                const Tile position{site.tile.x - i % side, site.tile.y - i / side};
                if (positions.contains(position) && !reached.has(position)) {
                    return say("it cannot reach all of ", site.tile);
                }
            }
        }
    }
    return kept;
}

std::string start_fault(const Map& map, std::int32_t pad, bool is_open) {
    for (std::size_t player = 0; player < map.starts.size(); ++player) {
        const Site start = map.starts[player];
        if (start.player != static_cast<std::int32_t>(player) || !is_pad(map.tiers(), start.tile, pad)) {
            return say("no pad at ", start.tile);
        }
        const Hill hill = hill_at(map.tiers(), start.tile);
        if (hill.ramp.empty() || hill.tiles.size() > 1600 || (is_open && hill.cliff_edges > 0)) {
            return say("no open hill at ", start.tile);
        }
    }
    return kept;
}

std::string expansion_fault(const Map& map) {
    for (const Site site : map.expansions) {
        if (!is_pad(map.tiers(), site.tile, 7)) {
            return say("no pad at ", site.tile);
        }
        const auto shares_owner = [site](Site other) { return other.player == site.player; };
        const auto owned = std::count_if(map.expansions.begin(), map.expansions.end(), shares_owner);
        if (static_cast<std::size_t>(owned) * map.starts.size() != map.expansions.size()) {
            return say("player ", site.player, " has ", owned, " expansions");
        }
        const Tile home = map.starts[static_cast<std::size_t>(site.player)].tile;
        for (const Site start : map.starts) {
            if (squared_distance(site.tile, start.tile) < squared_distance(site.tile, home)) {
                return say(site.tile, " is nearer to a rival");
            }
        }
    }
    return kept;
}

std::string high_ground_fault(const Map& map, Symmetry symmetry) {
    for (std::size_t i = 0; i < map.expansions.size(); i += map.expansions.size() / map.starts.size()) {
        const Tile site = map.expansions[i].tile;
        std::vector<Tile> higher;
        const Rect near = Rect::at(site).grown(20).clipped(Rect::of(map.size));
        for (std::int32_t y = near.y0; y < near.y1; ++y) {
            for (std::int32_t x = near.x0; x < near.x1; ++x) {
                if (map.level[{x, y}] == map.level[site] + 1 && map.ramp[{x, y}] != 0) {
                    higher.push_back({x, y});
                }
            }
        }
        std::sort(higher.begin(), higher.end(),
                  [site](Tile a, Tile b) { return squared_distance(a, site) < squared_distance(b, site); });
        if (std::none_of(higher.begin(), higher.end(),
                         [&](Tile t) { return is_high_ground(map.tiers(), t, symmetry); })) {
            return say("no high ground by ", site);
        }
    }
    return kept;
}

double ramp_share(const Tiers& tiers) {
    std::int32_t edges = 0;
    std::int32_t ramps = 0;
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            const std::uint8_t own = tiers.level[{x, y}];
            bool is_edge = false;
            for (const Tile other : beside({x, y})) {
                is_edge |= tiers.level.value_or(other, own) != own;
            }
            edges += is_edge ? 1 : 0;
            ramps += is_edge && tiers.is_ramp({x, y}) ? 1 : 0;
        }
    }
    return 100.0 * ramps / edges;
}

std::int32_t count_regions(const Tiers& tiers) {
    const auto passes = [&](Tile a, Tile b) {
        return tiers.is_open(b) && (tiers.level_at(a) == tiers.level_at(b) || is_slope(tiers, a, b));
    };
    Marks marks{tiers.size};
    std::int32_t regions = 0;
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            if (!marks.has({x, y}) && tiers.is_open({x, y})) {
                flood({x, y}, tiers.size, marks, passes);
                ++regions;
            }
        }
    }
    return regions;
}

std::size_t start_hill_area(const Map& map) { return hill_at(map.tiers(), map.starts[0].tile).tiles.size(); }

} // namespace elevation::test
