#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/formats/reshape.hpp>

#include "arrays.hpp"
#include "formats.hpp"
#include "storage.hpp"

using namespace elevation;
using namespace elevation::c;

namespace {

Result<Georeference> georeference_of(const ElvGeoreference* georeference, Allocator allocator) {
    const Result<ElvGeoreference> given = read_sized("georeference", georeference, elv_georeference_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({array("system", given->system, given->system_count)}));
    Georeference place{given->west, given->south, given->step_x, given->step_y, Buffer<char>{allocator}};
    ELEVATION_TRY(detail::elev::require_place(place));
    ELEVATION_TRY(place.system.assign(as_span_of<const char>(given->system, given->system_count)));
    return place;
}

Status report_place(const Georeference& place, ElvGeoreference* out, std::uint32_t size) {
    std::size_t count = 0;
    const std::uint8_t* const text = expose<std::uint8_t>(&place.system, &count);
    return report_sized({size, 0, place.west, place.south, place.step_x, place.step_y, text, count}, out, size);
}

} // namespace

void elv_georeference_defaults(ElvGeoreference* georeference, uint32_t size) { write_sized({}, georeference, size); }

ElvStatus elv_map_georeference(ElvContext* context, const ElvMap* map, ElvGeoreference* out, uint32_t size) {
    return attempt(context, {{"map", map}, {"out", out}},
                   [&] { return report_place(map->value.georeference, out, size); });
}

ElvStatus elv_map_set_georeference(ElvContext* context, ElvMap* map, const ElvGeoreference* georeference) {
    return attempt(context, {{"map", map}},
                   [&] { return assign(map->value.georeference, georeference_of(georeference, context->allocator)); });
}

ElvStatus elv_world_file_place(ElvContext* context, ElvPageStorage* file, int32_t map, ElvGeoreference* out,
                               uint32_t size, double* cell_aspect) {
    return attempt(context, {{"file", file}, {"out", out}}, [&]() -> Status {
        const Result<WorldFile*> opened = file_of(*file);
        ELEVATION_TRY(opened);
        Result<WorldPlace> place = (*opened)->place(map, context->allocator);
        ELEVATION_TRY(place);
        ELEVATION_TRY(report_place(place->georeference, out, size));
        keep_text(*file, std::move(place->georeference.system));
        if (cell_aspect != nullptr) {
            *cell_aspect = place->cell_aspect;
        }
        return {};
    });
}

ElvStatus elv_world_file_set_place(ElvContext* context, ElvPageStorage* file, int32_t map,
                                   const ElvGeoreference* georeference, double cell_aspect) {
    return attempt(context, {{"file", file}}, [&]() -> Status {
        const Result<WorldFile*> opened = file_of(*file);
        ELEVATION_TRY(opened);
        WorldPlace place{.cell_aspect = cell_aspect};
        ELEVATION_TRY(assign(place.georeference, georeference_of(georeference, context->allocator)));
        return (*opened)->set_place(map, place);
    });
}

ElvStatus elv_crop_map(ElvContext* context, const ElvMap* map, const ElvRect* area, ElvWarnings* warnings,
                       ElvMap** out) {
    return with_warnings(warnings, [&] {
        return attempt(context, {{"map", map}, {"area", area}, {"out", out}}, [&] {
            return hand_over(*context,
                             crop_map(map->value, rect_of(area), {.warnings = held_by(warnings)}, context->allocator),
                             out);
        });
    });
}

void elv_resample_defaults(ElvResampleOptions* options, uint32_t size) { write_sized({}, options, size); }

ElvStatus elv_resample_map(ElvContext* context, const ElvMap* map, int32_t width, int32_t height,
                           const ElvResampleOptions* options, ElvWarnings* warnings, ElvMap** out) {
    return with_warnings(warnings, [&] {
        return attempt_on(
            context, read_sized("options", options, elv_resample_defaults), {{"map", map}, {"out", out}},
            [&](const ElvResampleOptions& given) {
                ResampleOptions wanted{.limits = context->limits, .warnings = held_by(warnings)};
                if (given.has_extent != 0) {
                    wanted.extent = {detail::same_bits<Point2>(given.south_west),
                                     detail::same_bits<Point2>(given.north_east)};
                }
                return hand_over(*context, resample_map(map->value, {width, height}, wanted, context->allocator), out);
            });
    });
}

ElvStatus elv_find_chunk(ElvContext* context, const ElvMap* map, const char* tag, ElvBytes** out) {
    return attempt(context, {{"map", map}, {"tag", tag}, {"out", out}}, [&]() -> Status {
        const Result<std::span<const std::byte>> payload = find_chunk(map->value, tag);
        ELEVATION_TRY(payload);
        Buffer<std::byte> copy{context->allocator};
        ELEVATION_TRY(copy.assign(*payload));
        return hand_over(*context, Result<Buffer<std::byte>>{std::move(copy)}, out);
    });
}

ElvStatus elv_set_chunk(ElvContext* context, ElvMap* map, const char* tag, const void* payload, size_t count) {
    return attempt(context, {{"map", map}, {"tag", tag}, array("payload", payload, count)},
                   [&] { return set_chunk(ready_for_chunk(*context, *map), tag, bytes_of(payload, count)); });
}

ElvStatus elv_remove_chunk(ElvContext* context, ElvMap* map, const char* tag) {
    return attempt(context, {{"map", map}, {"tag", tag}}, [&] { return remove_chunk(map->value, tag); });
}
