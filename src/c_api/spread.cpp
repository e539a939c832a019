#include "spread.hpp"
#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

void elv_spread_source_defaults(ElvSpreadSource* source, uint32_t size) {
    const SpreadSource usual;
    write_sized({size, detail::same_bits<ElvRect>(usual.footprint), usual.radius, usual.pace, usual.kinds}, source,
                size);
}

ElvStatus elv_spread_create(ElvContext* context, int32_t width, int32_t height, ElvSpread** out) {
    return attempt(context, {{"out", out}}, [&] {
        return hand_over(*context, Spread::create({width, height}, context->allocator), out);
    });
}

void elv_spread_destroy(ElvSpread* spread) { destroy(spread); }

ElvStatus elv_spread_reserve(ElvContext* context, ElvSpread* spread, size_t sources) {
    return attempt(context, {{"spread", spread}}, [&] { return spread->value.reserve(sources); });
}

ElvStatus elv_spread_add(ElvContext* context, ElvSpread* spread, const ElvSpreadSource* source, uint64_t* id) {
    return attempt_on(
        context, read_sized("source", source, elv_spread_source_defaults),
        {{"spread", spread}, {"source", source}, {"id", id}}, [&](const ElvSpreadSource& given) -> Status {
            ELEVATION_TRY(detail::require_in_range("kinds", given.kinds, 1, 255));
            const Result<SpreadId> added = spread->value.add(
                {rect_of(&given.footprint), given.radius, given.pace, static_cast<std::uint8_t>(given.kinds)});
            ELEVATION_TRY(added);
            *id = static_cast<std::uint64_t>(*added);
            return {};
        });
}

ElvStatus elv_spread_remove(ElvContext* context, ElvSpread* spread, uint64_t id) {
    return attempt(context, {{"spread", spread}}, [&] { return spread->value.remove(SpreadId{id}); });
}

ElvStatus elv_spread_step(ElvContext* context, ElvSpread* spread, const ElvTerrain* terrain, ElvRect* changed) {
    return attempt_on(context, tiers_of(terrain), {{"spread", spread}}, [&](const Tiers& tiers) {
        return report(spread->value.step(tiers, context->workspace), changed);
    });
}

ElvStatus elv_spread_update(ElvContext* context, ElvSpread* spread, const ElvTerrain* terrain, const ElvRect* dirty,
                            ElvRect* changed) {
    return attempt_on(context, tiers_of(terrain), {{"spread", spread}}, [&](const Tiers& tiers) {
        return report(spread->value.update(tiers, rect_of(dirty), context->workspace), changed);
    });
}

ElvStatus elv_spread_at(ElvContext* context, const ElvSpread* spread, const ElvTile* tiles, size_t count,
                        uint8_t* out) {
    return attempt(context, {{"spread", spread}, array("tiles", tiles, count), array("out", out, count)}, [&] {
        return answer_each<Tile>(tiles, count, out, [&](Tile tile) { return spread->value.at(tile); });
    });
}

ElvStatus elv_spread_grid(ElvContext* context, const ElvSpread* spread, ElvGrid* out) {
    return attempt(context, {{"spread", spread}, {"out", out}}, [&] {
        *out = view_of(spread->value.grid());
        return Status{};
    });
}

ElvStatus elv_spread_save(ElvContext* context, const ElvSpread* spread, ElvBytes** out) {
    return attempt(context, {{"spread", spread}, {"out", out}},
                   [&] { return hand_over(*context, spread->value.save(context->allocator), out); });
}

ElvStatus elv_spread_restore(ElvContext* context, const void* bytes, size_t count, const ElvTerrain* terrain,
                             ElvSpread** out) {
    return attempt_on(
        context, tiers_of(terrain), {array("bytes", bytes, count), {"out", out}}, [&](const Tiers& tiers) {
            const std::span<const std::byte> saved = bytes_of(bytes, count);
            return hand_over(*context, Spread::restore(saved, tiers, context->workspace, context->allocator), out);
        });
}

size_t elv_spread_snapshot_bytes(const ElvSpread* spread) {
    return spread == nullptr ? 0 : spread->value.snapshot_bytes();
}

ElvStatus elv_spread_snapshot(ElvContext* context, const ElvSpread* spread, void* out, size_t capacity) {
    return attempt(context, {{"spread", spread}, array("out", out, capacity)}, [&] {
        return spread->value.snapshot({static_cast<std::byte*>(out), capacity});
    });
}

ElvStatus elv_spread_restore_snapshot(ElvContext* context, ElvSpread* spread, const void* snapshot, size_t count,
                                      ElvRect* changed) {
    return attempt(context, {{"spread", spread}, array("snapshot", snapshot, count)},
                   [&] { return report(spread->value.restore(bytes_of(snapshot, count)), changed); });
}
