#pragma once

// What the generator promises, checked the slow and obvious way. Each check gives the first fault, or `kept`.

#include <elevation/detail/base/random.hpp>
#include <elevation/generate/generate.hpp>

#include <string>

namespace elevation::test {

inline constexpr const char* kept = "";

/// Each symmetry in turn, with a size that allows it, and no `smooth`.
GenerateOptions random_request(std::uint64_t seed, detail::Random& random, std::int32_t least_side,
                               std::int32_t most_side);

std::string symmetry_fault(Grid<const std::uint8_t> grid, Symmetry symmetry);

/// Starts and expansions, and whose they are.
std::string site_symmetry_fault(const Map& map, Symmetry symmetry);

/// Neighbours within one level, and each tile in a 2 × 2 block of its own.
std::string terrace_fault(Grid<const std::uint8_t> level);

/// Every ramp tile leads to another level, by a stretch that is `width` wide or else the whole of its cliff.
std::string speckle_fault(const Tiers& tiers, std::int32_t width);

/// A level pad of `pad` × `pad` tiles, on a hill whose rim is all ramp if `is_open`, and has some ramp if not.
std::string start_fault(const Map& map, std::int32_t pad, bool is_open);

/// Level pads, dealt equally, each nearest to its owner.
std::string expansion_fault(const Map& map);

/// Two terraces with one ramp each, off the axes, beside the first expansion of each player.
std::string high_ground_fault(const Map& map, Symmetry symmetry);

/// A square unit fits wherever it covers a site and is on the map, and can walk between all those places.
std::string big_unit_fault(const Map& map, std::int32_t side);

/// Of the tiles with an edge neighbour on another level, the percentage that are ramps.
double ramp_share(const Tiers& tiers);

/// The pieces of open ground that a walker cannot leave.
std::int32_t count_regions(const Tiers& tiers);

/// The number of tiles of the hill under the first start.
std::size_t start_hill_area(const Map& map);

} // namespace elevation::test
