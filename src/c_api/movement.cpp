#include "movement.hpp"

#include <elevation/tiers/clearance.hpp>
#include <elevation/tiers/coverage.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/flow.hpp>
#include <elevation/tiers/level_distance.hpp>

using namespace elevation;
using namespace elevation::c;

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
    return attempt_on(context, tiers_of(terrain), {array("sources", sources, count), {"out", out, ELV_TYPE_UINT32}},
                      [&](const Tiers& tiers) -> Status {
                          const Result<ElvWalkOptions> given = read_sized("options", options, elv_walk_defaults);
                          ELEVATION_TRY(given);
                          ELEVATION_TRY(require_all({{"exits", &given->exits, ELV_TYPE_UINT8}}));
                          return walk_distance(
                              tiers, as_span_of<const Tile>(sources, count), grid_of<std::uint32_t>(*out),
                              context->workspace,
                              {.limit = given->limit, .exits = grid_of<const std::uint8_t>(given->exits)});
                      });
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
    return attempt(
        context,
        {{"exits", exits, ELV_TYPE_UINT8}, {"distance", distance, ELV_TYPE_UINT32}, {"out", out, ELV_TYPE_UINT8}}, [&] {
            return bake_flow_field(grid_of<const std::uint8_t>(*exits), grid_of<const std::uint32_t>(*distance),
                                   grid_of<std::uint8_t>(*out), context->workspace, rect_of(area));
        });
}

ElvStatus elv_regions_create(ElvContext* context, const ElvTerrain* terrain, ElvRegions** out) {
    return attempt_on(context, tiers_of(terrain), {{"out", out}}, [&](const Tiers& tiers) {
        return hand_over(*context, Regions::create(tiers, context->workspace, context->allocator), out);
    });
}

ElvStatus elv_regions_update(ElvContext* context, ElvRegions* regions, const ElvTerrain* terrain,
                             const ElvRect* dirty) {
    return attempt_on(context, tiers_of(terrain), {{"regions", regions}}, [&](const Tiers& tiers) {
        return regions->value.update(tiers, rect_of(dirty), context->workspace);
    });
}

void elv_regions_destroy(ElvRegions* regions) { destroy(regions); }

uint32_t elv_regions_count(const ElvRegions* regions) { return regions == nullptr ? 0 : regions->value.count(); }

ElvStatus elv_regions_at(ElvContext* context, const ElvRegions* regions, const ElvTile* tiles, size_t count,
                         uint32_t* out) {
    return attempt(context, {{"regions", regions}, array("tiles", tiles, count), array("out", out, count)}, [&] {
        for (std::size_t i = 0; i < count; ++i) {
            out[i] = regions->value.region_at(tile_of(tiles[i]));
        }
        return Status{};
    });
}

ElvStatus elv_regions_nearest_reachable(ElvContext* context, const ElvRegions* regions, const ElvTile* from,
                                        const ElvTile* target, size_t count, ElvTile* out) {
    return attempt(
        context,
        {{"regions", regions}, array("from", from, count), array("target", target, count), array("out", out, count)},
        [&] {
            for (std::size_t i = 0; i < count; ++i) {
                const Tile unit = tile_of(from[i]);
                out[i] = detail::same_bits<ElvTile>(
                    regions->value.nearest_reachable(unit, tile_of(target[i])).value_or(unit));
            }
            return Status{};
        });
}
