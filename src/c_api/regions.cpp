#include "movement.hpp"

using namespace elevation;
using namespace elevation::c;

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

ElvStatus elv_regions_create_from_exits(ElvContext* context, const ElvGrid* exits, ElvRegions** out) {
    return attempt_on(context, byte_grid_of("exits", exits), {{"out", out}}, [&](Grid<const std::uint8_t> ways) {
        return hand_over(*context, Regions::create(ways, context->workspace, context->allocator), out);
    });
}

ElvStatus elv_regions_update_from_exits(ElvContext* context, ElvRegions* regions, const ElvGrid* exits,
                                        const ElvRect* dirty) {
    return attempt_on(
        context, byte_grid_of("exits", exits), {{"regions", regions}},
        [&](Grid<const std::uint8_t> ways) { return regions->value.update(ways, rect_of(dirty), context->workspace); });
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

ElvStatus elv_regions_write(ElvContext* context, const ElvRegions* regions, const ElvGrid* out) {
    return attempt(context, {{"regions", regions}, {"out", out, ELV_TYPE_UINT32}},
                   [&] { return regions->value.write(grid_of<std::uint32_t>(*out), context->workspace); });
}

ElvStatus elv_regions_can_reach(ElvContext* context, const ElvRegions* regions, const ElvTile* from, const ElvTile* to,
                                size_t count, uint8_t* out) {
    return attempt(context,
                   {{"regions", regions}, array("from", from, count), array("to", to, count), array("out", out, count)},
                   [&] {
                       for (std::size_t i = 0; i < count; ++i) {
                           out[i] = regions->value.can_reach(tile_of(from[i]), tile_of(to[i])) ? 1 : 0;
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
