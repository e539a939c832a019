#include "formats.hpp"

#include <elevation/formats/asc.hpp>
#include <elevation/formats/gaps.hpp>
#include <elevation/formats/heightmap.hpp>
#include <elevation/formats/moving_ai.hpp>
#include <elevation/formats/pgm.hpp>
#include <elevation/formats/raw.hpp>
#include <elevation/formats/resample.hpp>
#include <elevation/formats/warcraft.hpp>

using namespace elevation;
using namespace elevation::c;

struct ElvHeightmap : Handle<Heightmap> {};

static_assert(ELV_RAW_SAMPLE_UINT8 == static_cast<int>(RawSample::uint8) &&
              ELV_RAW_SAMPLE_UINT16 == static_cast<int>(RawSample::uint16) &&
              ELV_RAW_SAMPLE_INT16 == static_cast<int>(RawSample::int16) &&
              ELV_RAW_SAMPLE_FLOAT32 == static_cast<int>(RawSample::float32));
static_assert(ELV_BYTE_ORDER_BIG == static_cast<int>(ByteOrder::big) &&
              ELV_DECIMAL_MARK_COMMA == static_cast<int>(DecimalMark::comma) &&
              ELV_CELL_UNIT_FEET == static_cast<int>(CellUnit::feet) &&
              ELV_CELL_UNIT_DEGREES == static_cast<int>(CellUnit::degrees));

namespace {

Result<ReadOptions> read_options_of(const ElvReadOptions* options, const Limits& limits) {
    const Result<ElvReadOptions> given = read_sized("options", options, elv_read_defaults);
    ELEVATION_TRY(given);
    ReadOptions wanted{.dense_levels = given->dense_levels != 0,
                       .raw_size = {given->raw_width, given->raw_height},
                       .raw_north_first = given->raw_north_first != 0,
                       .no_data = unless_missing(given->no_data),
                       .cell_size = given->cell_size,
                       .range = range_of(given->range),
                       .fill_gaps = given->fill_gaps != 0,
                       .square_cells = given->square_cells != 0,
                       .resample = {given->resample_width, given->resample_height},
                       .limits = limits,
                       .trees = given->trees != 0};
    ELEVATION_TRY(assign(wanted.ramp_rule, enumerator("ramp_rule", given->ramp_rule, RampRule::pathing)));
    ELEVATION_TRY(assign(wanted.image_origin, enumerator("image_origin", given->image_origin, ImageOrigin::top_left)));
    ELEVATION_TRY(assign(wanted.raw_sample, enumerator("raw_sample", given->raw_sample, RawSample::float32)));
    ELEVATION_TRY(assign(wanted.raw_byte_order, enumerator("raw_byte_order", given->raw_byte_order, ByteOrder::big)));
    ELEVATION_TRY(assign(wanted.decimal_mark, enumerator("decimal_mark", given->decimal_mark, DecimalMark::comma)));
    ELEVATION_TRY(assign(wanted.cell_unit, enumerator("cell_unit", given->cell_unit, CellUnit::degrees)));
    return wanted;
}

/// Hands over what `decode(options)` makes.
template <class Owner, class Decode>
ElvStatus attempt_to_read(ElvContext* context, std::initializer_list<Named> required, const ElvReadOptions* options,
                          Owner** out, Decode decode) {
    return attempt(context, required, [&]() -> Status {
        ELEVATION_TRY(require_all({{"out", out}}));
        const Result<ReadOptions> wanted = read_options_of(options, context->limits);
        ELEVATION_TRY(wanted);
        return hand_over(*context, decode(*wanted), out);
    });
}

template <class Owner, class Made>
ElvStatus decode_file(ElvContext* context, const void* bytes, std::size_t count, const ElvReadOptions* options,
                      Owner** out, Result<Made> (*decode)(std::span<const std::byte>, const ReadOptions&, Allocator)) {
    return attempt_to_read(context, {array("bytes", bytes, count)}, options, out, [&](const ReadOptions& wanted) {
        return decode(bytes_of(bytes, count), wanted, context->allocator);
    });
}

Result<WarcraftFiles> files_of(const ElvWarcraftFiles* files) {
    const Result<ElvWarcraftFiles> given = read_sized("files", files, elv_warcraft_files_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(require_all({array("w3e", given->w3e, given->w3e_count), array("wpm", given->wpm, given->wpm_count),
                               array("w3i", given->w3i, given->w3i_count), array("doo", given->doo, given->doo_count),
                               array("w3b", given->w3b, given->w3b_count)}));
    return WarcraftFiles{bytes_of(given->w3e, given->w3e_count), bytes_of(given->wpm, given->wpm_count),
                         bytes_of(given->w3i, given->w3i_count), bytes_of(given->doo, given->doo_count),
                         bytes_of(given->w3b, given->w3b_count)};
}

Result<Heightmap> heightmap_of(CornerGrid<const float> heights, double cell_size_x, double cell_size_y,
                               double height_unit, const ElvContext& context) {
    ELEVATION_TRY(detail::require_between("cell_size_x", cell_size_x, 0, 1e9));
    ELEVATION_TRY(detail::require_between("cell_size_y", cell_size_y, 0, 1e9));
    ELEVATION_TRY(detail::require_positive("height_unit", height_unit));
    ELEVATION_TRY(detail::require_grid("heights", heights, heights.size()));
    ELEVATION_TRY(detail::admit_samples(context.limits, heights.width(), heights.height()));
    Heightmap made{.cell_size_x = cell_size_x, .cell_size_y = cell_size_y, .height_unit = height_unit};
    ELEVATION_TRY(detail::copy_into(made.heights, heights, context.allocator));
    return made;
}

} // namespace

void elv_read_defaults(ElvReadOptions* options, uint32_t size) {
    ElvReadOptions defaults{};
    defaults.no_data = missing_height;
    defaults.range = no_range;
    write_sized(defaults, options, size);
}

ElvStatus elv_warnings_create(ElvContext* context, ElvWarnings** out) {
    return attempt(context, {{"out", out}},
                   [&] { return hand_over(*context, Result<Buffer<Error>>{Buffer<Error>{context->allocator}}, out); });
}

void elv_warnings_destroy(ElvWarnings* warnings) { destroy(warnings); }

size_t elv_warnings_count(const ElvWarnings* warnings) { return warnings == nullptr ? 0 : warnings->value.size(); }

ElvStatus elv_warnings_status(const ElvWarnings* warnings, size_t index) {
    return index < elv_warnings_count(warnings) ? static_cast<ElvStatus>(warnings->value[index].code()) : ELV_OK;
}

const char* elv_warnings_message(const ElvWarnings* warnings, size_t index) {
    return index < elv_warnings_count(warnings) ? warnings->value[index].message() : "";
}

void elv_warnings_clear(ElvWarnings* warnings) {
    if (warnings != nullptr) {
        warnings->value.clear();
    }
}

void elv_warcraft_files_defaults(ElvWarcraftFiles* files, uint32_t size) { write_sized({}, files, size); }

ElvStatus elv_decode_warcraft(ElvContext* context, const ElvWarcraftFiles* files, const ElvReadOptions* options,
                              ElvWarnings* warnings, ElvMap** out) {
    return with_warnings(warnings, [&] {
        return attempt_to_read(context, {{"files", files}}, options, out, [&](ReadOptions wanted) -> Result<Map> {
            const Result<WarcraftFiles> parts = files_of(files);
            ELEVATION_TRY(parts);
            wanted.warnings = held_by(warnings);
            return decode_warcraft(*parts, wanted, context->allocator);
        });
    });
}

ElvStatus elv_decode_moving_ai(ElvContext* context, const void* bytes, size_t count, const ElvReadOptions* options,
                               ElvMap** out) {
    return decode_file(context, bytes, count, options, out, decode_moving_ai);
}

ElvStatus elv_decode_asc_tiers(ElvContext* context, const void* level, size_t level_count, const void* ramp,
                               size_t ramp_count, const void* blocked, size_t blocked_count,
                               const ElvReadOptions* options, ElvMap** out) {
    return attempt_to_read(
        context,
        {array("level", level, level_count), array("ramp", ramp, ramp_count), array("blocked", blocked, blocked_count)},
        options, out, [&](const ReadOptions& wanted) {
            return decode_asc_tiers(bytes_of(level, level_count), bytes_of(ramp, ramp_count),
                                    bytes_of(blocked, blocked_count), wanted, context->allocator);
        });
}

ElvStatus elv_decode_asc(ElvContext* context, const void* bytes, size_t count, const ElvReadOptions* options,
                         ElvHeightmap** out) {
    return decode_file(context, bytes, count, options, out, decode_asc);
}

ElvStatus elv_decode_pgm(ElvContext* context, const void* bytes, size_t count, const ElvReadOptions* options,
                         ElvHeightmap** out) {
    return decode_file(context, bytes, count, options, out, decode_pgm);
}

ElvStatus elv_decode_raw(ElvContext* context, const void* bytes, size_t count, const ElvReadOptions* options,
                         ElvHeightmap** out) {
    return decode_file(context, bytes, count, options, out, decode_raw);
}

ElvStatus elv_decode_hgt(ElvContext* context, const void* bytes, size_t count, const char* name,
                         const ElvReadOptions* options, ElvHeightmap** out) {
    return attempt_to_read(context, {array("bytes", bytes, count), {"name", name}}, options, out,
                           [&](const ReadOptions& wanted) {
                               return decode_hgt(bytes_of(bytes, count), name, wanted, context->allocator);
                           });
}

ElvStatus elv_heightmap_create(ElvContext* context, const ElvGrid* heights, double cell_size_x, double cell_size_y,
                               double height_unit, ElvHeightmap** out) {
    return attempt(context, {{"heights", heights, ELV_TYPE_FLOAT}, {"out", out}}, [&] {
        const CornerGrid<const float> samples = grid_of<const float, Corner>(*heights);
        return hand_over(*context, heightmap_of(samples, cell_size_x, cell_size_y, height_unit, *context), out);
    });
}

void elv_heightmap_destroy(ElvHeightmap* heightmap) { destroy(heightmap); }

ElvStatus elv_heightmap_samples(ElvContext* context, ElvHeightmap* heightmap, ElvHeightmapSamples* out, uint32_t size) {
    return attempt(context, {{"heightmap", heightmap}, {"out", out}}, [&] {
        Heightmap& file = heightmap->value;
        const ElvHeightRange range = file.full_range ? detail::same_bits<ElvHeightRange>(*file.full_range) : no_range;
        return report_sized(
            {size, 0, file.cell_size_x, file.cell_size_y, file.height_unit, range, view_of(file.heights.grid())}, out,
            size);
    });
}

ElvStatus elv_heightmap_to_map(ElvContext* context, const ElvHeightmap* heightmap, ElvMap** out) {
    return attempt(context, {{"heightmap", heightmap}, {"out", out}}, [&]() -> Status {
        // From a copy, since C may still hold a view of the heights.
        const Heightmap& file = heightmap->value;
        Result<Heightmap> copy =
            heightmap_of(file.heights.grid(), file.cell_size_x, file.cell_size_y, file.height_unit, *context);
        ELEVATION_TRY(copy);
        const Georeference& place = file.georeference;
        copy->georeference = {place.west, place.south, place.step_x, place.step_y, Buffer<char>{context->allocator}};
        ELEVATION_TRY(copy->georeference.system.assign(place.system));
        return hand_over(*context, to_map(*std::move(copy), context->allocator), out);
    });
}

ElvStatus elv_fill_gaps(ElvContext* context, const ElvGrid* heights, size_t* filled) {
    return attempt(context, {{"heights", heights, ELV_TYPE_FLOAT}}, [&] {
        std::size_t unwanted = 0;
        return assign(filled == nullptr ? unwanted : *filled, fill_gaps(grid_of<float>(*heights), context->allocator));
    });
}

ElvStatus elv_resample(ElvContext* context, const ElvGrid* heights, const ElvGrid* out) {
    return attempt(context, {{"heights", heights, ELV_TYPE_FLOAT}, {"out", out, ELV_TYPE_FLOAT}}, [&]() -> Status {
        const CornerGrid<float> samples = grid_of<float, Corner>(*out);
        ELEVATION_TRY(detail::require_grid("out", samples, samples.size()));
        const Result<CornerLayer<float>> made =
            resample(grid_of<const float, Corner>(*heights), samples.size(), context->allocator);
        ELEVATION_TRY(made);
        for (std::int32_t y = 0; y < samples.height(); ++y) {
            std::memcpy(samples.row(y), made->grid().row(y), sizeof(float) * static_cast<std::size_t>(samples.width()));
        }
        return {};
    });
}
