#include "movement.hpp"
#include "arrays.hpp"

#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/coverage.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/direction.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/flow.hpp>
#include <elevation/tiers/level_distance.hpp>
#include <elevation/tiers/straight_walk.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_DIRECTION_NORTH == static_cast<int>(Direction::north) &&
              ELV_DIRECTION_SOUTH_EAST == static_cast<int>(Direction::south_east) &&
              ELV_EXIT_NORTH == exit_bit(Direction::north) && ELV_EXIT_SOUTH_EAST == exit_bit(Direction::south_east));
static_assert(ELV_STRAIGHT_COST == straight_cost && ELV_DIAGONAL_COST == diagonal_cost);
static_assert(ELV_UNREACHABLE == unreachable<std::uint32_t> && ELV_UNREACHABLE_16 == unreachable<std::uint16_t>);

namespace {

/// Distances may be either of two types.
Named distances(const char* name, const ElvGrid* grid) {
    return {name, grid, grid != nullptr && grid->type == ELV_TYPE_UINT16 ? ELV_TYPE_UINT16 : ELV_TYPE_UINT32};
}

template <class Work>
Status with_distances(const ElvGrid& grid, Work work) {
    return grid.type == ELV_TYPE_UINT16 ? work(grid_of<std::uint16_t>(grid)) : work(grid_of<std::uint32_t>(grid));
}

ElvStatus walk(ElvContext* context, const ElvTerrain* terrain, const ElvTile* sources, std::size_t count,
               const ElvGrid* out, const ElvWalkOptions* options, bool toward) {
    return attempt_on(context, tiers_of(terrain), {array("sources", sources, count), distances("out", out)},
                      [&](const Tiers& tiers) -> Status {
                          const Result<ElvWalkOptions> given = read_sized("options", options, elv_walk_defaults);
                          ELEVATION_TRY(given);
                          ELEVATION_TRY(require_all({{"exits", &given->exits, ELV_TYPE_UINT8}}));
                          const WalkOptions wanted{given->limit, grid_of<const std::uint8_t>(given->exits), toward};
                          return with_distances(*out, [&](auto costs) {
                              return walk_distance(tiers, as_span_of<const Tile>(sources, count), costs,
                                                   context->workspace, wanted);
                          });
                      });
}

/// `Terrain` is tiers, or a grid of exits.
template <class Terrain>
ElvStatus straighten(ElvContext* context, const Result<Terrain>& terrain, ElvTile* path, std::size_t count,
                     std::size_t* kept) {
    return attempt_on(context, terrain, {array("path", path, count), {"kept", kept}}, [&](const Terrain& ground) {
        *kept = straighten_path(ground, as_span_of<Tile>(path, count)).size();
        return Status{};
    });
}

} // namespace

Result<Grid<const std::uint8_t>> elevation::c::byte_grid_of(const char* name, const ElvGrid* grid) {
    ELEVATION_TRY(require_all({{name, grid, ELV_TYPE_UINT8}}));
    const Grid<const std::uint8_t> bytes = grid_of<const std::uint8_t>(*grid);
    if (bytes.empty()) {
        return Error{ErrorCode::size_mismatch, name, " is absent, and must have a value for each tile"};
    }
    ELEVATION_TRY(detail::require_map_size(bytes.size()));
    ELEVATION_TRY(detail::require_grid(name, bytes, bytes.size()));
    return bytes;
}

ElvStatus elv_can_step(ElvContext* context, const ElvTerrain* terrain, const ElvTile* from, const ElvTile* to,
                       size_t count, uint8_t* out) {
    return answer_pairs(context, terrain, from, to, count, out,
                        [](const Tiers& tiers, Tile a, Tile b) { return can_step(tiers, a, b); });
}

ElvStatus elv_can_fly(ElvContext* context, const ElvTerrain* terrain, const ElvTile* from, const ElvTile* to,
                      size_t count, uint8_t* out) {
    return answer_pairs(context, terrain, from, to, count, out,
                        [](const Tiers& tiers, Tile a, Tile b) { return can_fly(tiers, a, b); });
}

ElvStatus elv_connects(ElvContext* context, const ElvTerrain* terrain, const ElvTile* from, const ElvTile* to,
                       size_t count, uint8_t* out) {
    return answer_pairs(context, terrain, from, to, count, out,
                        [](const Tiers& tiers, Tile a, Tile b) { return connects(tiers, a, b); });
}

ElvStatus elv_exits_at(ElvContext* context, const ElvTerrain* terrain, const ElvTile* tiles, size_t count,
                       uint8_t* out) {
    return attempt_on(context, tiers_of(terrain), {array("tiles", tiles, count), array("out", out, count)},
                      [&](const Tiers& tiers) {
                          return answer_each<Tile>(tiles, count, out, [&](Tile tile) { return exits_at(tiers, tile); });
                      });
}

ElvStatus elv_can_walk_straight(ElvContext* context, const ElvTerrain* terrain, const ElvTile* from, const ElvTile* to,
                                size_t count, uint8_t* out) {
    return answer_pairs(context, terrain, from, to, count, out,
                        [](const Tiers& tiers, Tile a, Tile b) { return can_walk_straight(tiers, a, b); });
}

ElvStatus elv_can_walk_straight_from_exits(ElvContext* context, const ElvGrid* exits, const ElvTile* from,
                                           const ElvTile* to, size_t count, uint8_t* out) {
    return attempt_on(context, byte_grid_of("exits", exits),
                      {array("from", from, count), array("to", to, count), array("out", out, count)},
                      [&](Grid<const std::uint8_t> ways) {
                          for (std::size_t i = 0; i < count; ++i) {
                              out[i] = can_walk_straight(ways, tile_of(from[i]), tile_of(to[i])) ? 1 : 0;
                          }
                          return Status{};
                      });
}

ElvStatus elv_straighten_path(ElvContext* context, const ElvTerrain* terrain, ElvTile* path, size_t count,
                              size_t* kept) {
    return straighten(context, tiers_of(terrain), path, count, kept);
}

ElvStatus elv_straighten_path_from_exits(ElvContext* context, const ElvGrid* exits, ElvTile* path, size_t count,
                                         size_t* kept) {
    return straighten(context, byte_grid_of("exits", exits), path, count, kept);
}

ElvStatus elv_bake_exits(ElvContext* context, const ElvTerrain* terrain, const ElvGrid* out, const ElvRect* area) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return bake_exits(tiers, grid_of<std::uint8_t>(*out), context->workspace, rect_of(area));
    });
}

ElvStatus elv_bake_footprint_exits(ElvContext* context, const ElvTerrain* terrain, int32_t side, const ElvGrid* out,
                                   const ElvRect* area) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return bake_footprint_exits(tiers, side, grid_of<std::uint8_t>(*out), context->workspace, rect_of(area));
    });
}

ElvStatus elv_bake_clearance(ElvContext* context, const ElvTerrain* terrain, int32_t limit, const ElvGrid* out,
                             const ElvRect* area) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return bake_clearance(tiers, limit, grid_of<std::uint8_t>(*out), context->workspace, rect_of(area));
    });
}

ElvStatus elv_update_exits(ElvContext* context, const ElvTerrain* terrain, const ElvRect* dirty, const ElvGrid* out,
                           ElvRect* written) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return report(update_exits(tiers, rect_of(dirty), grid_of<std::uint8_t>(*out), context->workspace), written);
    });
}

ElvStatus elv_update_footprint_exits(ElvContext* context, const ElvTerrain* terrain, int32_t side, const ElvRect* dirty,
                                     const ElvGrid* out, ElvRect* written) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return report(
            update_footprint_exits(tiers, side, rect_of(dirty), grid_of<std::uint8_t>(*out), context->workspace),
            written);
    });
}

ElvStatus elv_update_clearance(ElvContext* context, const ElvTerrain* terrain, int32_t limit, const ElvRect* dirty,
                               const ElvGrid* out, ElvRect* written) {
    return attempt_on(context, tiers_of(terrain), {{"out", out, ELV_TYPE_UINT8}}, [&](const Tiers& tiers) {
        return report(update_clearance(tiers, limit, rect_of(dirty), grid_of<std::uint8_t>(*out), context->workspace),
                      written);
    });
}

void elv_walk_defaults(ElvWalkOptions* options, uint32_t size) {
    write_sized({size, WalkOptions{}.limit, {}}, options, size);
}

ElvStatus elv_walk_distance(ElvContext* context, const ElvTerrain* terrain, const ElvTile* sources, size_t count,
                            const ElvGrid* out, const ElvWalkOptions* options) {
    return walk(context, terrain, sources, count, out, options, false);
}

ElvStatus elv_walk_distance_toward(ElvContext* context, const ElvTerrain* terrain, const ElvTile* sources, size_t count,
                                   const ElvGrid* out, const ElvWalkOptions* options) {
    return walk(context, terrain, sources, count, out, options, true);
}

ElvStatus elv_level_distance(ElvContext* context, const ElvTerrain* terrain, const ElvTile* sources, size_t count,
                             const ElvGrid* out, const ElvRect* area) {
    return attempt_on(context, tiers_of(terrain), {array("sources", sources, count), {"out", out, ELV_TYPE_UINT32}},
                      [&](const Tiers& tiers) {
                          return level_distance(tiers, as_span_of<const Tile>(sources, count),
                                                grid_of<std::uint32_t>(*out), context->workspace, rect_of(area));
                      });
}

void elv_coverage_defaults(ElvCoverageOptions* options, uint32_t size) {
    const CoverageOptions usual;
    write_sized({size, usual.inner, usual.outer}, options, size);
}

ElvStatus elv_coverage(ElvContext* context, const ElvTerrain* terrain, const ElvTile* sources, size_t count,
                       const ElvGrid* out, const ElvCoverageOptions* options) {
    return attempt_on(context, tiers_of(terrain), {array("sources", sources, count), {"out", out, ELV_TYPE_UINT8}},
                      [&](const Tiers& tiers) -> Status {
                          const Result<ElvCoverageOptions> given =
                              read_sized("options", options, elv_coverage_defaults);
                          ELEVATION_TRY(given);
                          return coverage(tiers, as_span_of<const Tile>(sources, count), grid_of<std::uint8_t>(*out),
                                          context->workspace, {given->inner, given->outer});
                      });
}

ElvStatus elv_bake_flow_field(ElvContext* context, const ElvGrid* exits, const ElvGrid* distance, const ElvGrid* out,
                              const ElvRect* area) {
    return attempt(context,
                   {{"exits", exits, ELV_TYPE_UINT8}, distances("distance", distance), {"out", out, ELV_TYPE_UINT8}},
                   [&] {
                       return with_distances(*distance, [&](auto costs) {
                           return bake_flow_field(grid_of<const std::uint8_t>(*exits), costs,
                                                  grid_of<std::uint8_t>(*out), context->workspace, rect_of(area));
                       });
                   });
}
