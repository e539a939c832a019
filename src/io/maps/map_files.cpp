#include <elevation/core/validate.hpp>
#include <elevation/formats/asc.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/formats/moving_ai.hpp>
#include <elevation/formats/pgm.hpp>
#include <elevation/formats/raw.hpp>
#include <elevation/io/exr.hpp>
#include <elevation/io/file.hpp>
#include <elevation/io/map_files.hpp>
#include <elevation/io/png.hpp>
#include <elevation/io/world_file.hpp>

#include "file_format.hpp"
#include "geotiff.hpp"
#include "placement.hpp"
#include "sidecar_files.hpp"
#include "system/file_system.hpp"
#include "system/locked_file.hpp"
#include "warcraft_archive.hpp"
#include "warcraft_parts.hpp"
#include "world_signature.hpp"

namespace elevation {
namespace {

using detail::FileFormat;
using detail::require_no_reshaping;
using detail::require_options_of;

/// A file whose format is known, and the options as its name and its neighbours complete them.
struct Source {
    std::span<const std::byte> bytes{};
    std::string_view name{};
    ReadOptions options{};
    FileFormat format{};
    bool on_disk = false; ///< Whether `name` is its path.
    detail::Sidecars sidecars{};
};

Result<Source> identify(std::span<const std::byte> bytes, std::string_view name, const ReadOptions& options) {
    Source source{bytes, name, options};
    ELEVATION_TRY(assign(source.format, detail::recognise(bytes, name, options)));
    ELEVATION_TRY(require_options_of(source.format, options));
    if (const std::string extension = detail::extension_of(name); options.raw_sample == RawSample::automatic) {
        source.options.raw_sample = extension == ".r8"    ? RawSample::uint8
                                    : extension == ".r16" ? RawSample::uint16
                                    : extension == ".r32" ? RawSample::float32
                                                          : RawSample::automatic;
    }
    return source;
}

Result<Heightmap> decode_alone(const Source& source, Allocator allocator) {
    switch (source.format) {
    case FileFormat::png: return decode_png(source.bytes, source.options, allocator);
    case FileFormat::tiff: return detail::read_tiff(source.bytes, source.sidecars, source.options, allocator);
    case FileFormat::exr: return decode_exr(source.bytes, source.options, allocator);
    case FileFormat::pgm: return decode_pgm(source.bytes, source.options, allocator);
    case FileFormat::asc: return decode_asc(source.bytes, source.options, allocator);
    case FileFormat::hgt: return decode_hgt(source.bytes, source.name, source.options, allocator);
    case FileFormat::raw: return decode_raw(source.bytes, source.options, allocator);
    default: return Error{ErrorCode::invalid_argument, "it is a whole map, not a heightmap"};
    }
}

/// Only those that decide what the samples are, and a cell size that keeps a reader from judging the file's own.
ReadOptions for_samples_alone(const ReadOptions& options) {
    return {
        .encoding = options.encoding, .decimal_mark = options.decimal_mark, .cell_size = 1, .limits = options.limits};
}

/// A grid's own header says where it lies.
Result<detail::RasterNotes> notes_for_grid(detail::Sidecars sidecars) {
    detail::RasterNotes notes;
    sidecars.world = {};
    ELEVATION_TRY(detail::note_sidecars(sidecars, notes));
    notes.transform.reset();
    return notes;
}

Result<Heightmap> heightmap_of(const Source& source, Allocator allocator) {
    if (source.sidecars.empty() || source.format == FileFormat::tiff) {
        return decode_alone(source, allocator);
    }
    detail::RasterNotes notes;
    ELEVATION_TRY(source.format == FileFormat::asc ? assign(notes, notes_for_grid(source.sidecars))
                                                   : detail::note_sidecars(source.sidecars, notes));
    Source samples = source;
    samples.options = for_samples_alone(source.options);
    Heightmap picture;
    ELEVATION_TRY(assign(picture, decode_alone(samples, allocator)));
    picture.cell_size_x = 0;
    picture.cell_size_y = 0;
    ELEVATION_TRY(detail::apply_mask_file(source.sidecars.mask, picture, source.options.limits, allocator));
    detail::rescale_samples(picture, notes);
    return detail::place_picture(std::move(picture), notes, source.options, allocator);
}

Result<Map> map_of(const Source& source, Allocator allocator) {
    if (detail::is_heightmap(source.format)) {
        Heightmap heightmap;
        ELEVATION_TRY(assign(heightmap, heightmap_of(source, allocator)));
        return to_map(std::move(heightmap), allocator);
    }
    ELEVATION_TRY(require_no_reshaping(source.options));
    if (source.format == FileFormat::elev) {
        return decode_elev(source.bytes, source.options, allocator);
    }
    if (source.format == FileFormat::moving_ai) {
        return decode_moving_ai(source.bytes, source.options, allocator);
    }
    if (source.format == FileFormat::w3e) {
        const auto fetch = [&source](const char* extension, Buffer<std::byte>& part) {
            return source.on_disk ? detail::read_beside(source.name, {extension}, source.options.limits, part)
                                  : Status{};
        };
        return detail::decode_with_parts(source.bytes, fetch, source.options, allocator);
    }
    return detail::decode_warcraft_archive(source.bytes, source.options, allocator);
}

/// Gives a map of tiers the scale and system that the files beside its grid of levels name.
Status measure_tiles(Map& map, const detail::Sidecars& sidecars, const ReadOptions& options, Allocator allocator) {
    detail::RasterNotes notes;
    ELEVATION_TRY(assign(notes, notes_for_grid(sidecars)));
    Heightmap corners{.georeference = std::move(map.georeference)};
    ELEVATION_TRY(detail::measure_cells(corners, map.size.corners(), notes, options, allocator));
    detail::hand_over_place(corners, map);
    map.cell_size = options.cell_size != 0 ? options.cell_size : map.cell_size;
    return {};
}

/// Reads the file at `path`, with those beside it that belong to it, and hands them to `decode`.
template <class T>
Result<T> load(std::string_view path, const ReadOptions& options, Allocator allocator,
               Result<T> (*decode)(const Source&, Allocator)) {
    if (is_world_file(path)) {
        return Error{ErrorCode::unsupported, path,
                     ": it is a streamed world, not a map: use `elevation world info`, `elevation world render` or "
                     "`elevation import`, or WorldFile::open"};
    }
    Buffer<std::byte> bytes;
    detail::SidecarFiles sidecars{allocator};
    ELEVATION_TRY(assign(bytes, read_file(path, options.limits, allocator)));
    Result<Source> identified = detail::naming(path, identify(bytes, path, options));
    if (options.raw_size == Size{} && (!identified || identified->format == FileFormat::raw)) {
        ELEVATION_TRY(detail::require_no_header_beside(path, options.limits, allocator));
    }
    Source source;
    ELEVATION_TRY(assign(source, std::move(identified)));
    source.on_disk = true;
    if (detail::is_heightmap(source.format) && source.format != FileFormat::raw && source.format != FileFormat::hgt) {
        ELEVATION_TRY(sidecars.read(path, options.limits));
        source.sidecars = sidecars.contents();
    }
    return detail::naming(path, decode(source, allocator));
}

} // namespace

Result<Map> load_map(std::string_view path, const ReadOptions& options, Allocator allocator) {
    if (detail::kind_of(std::string{path}) != detail::PathKind::folder) {
        return load(path, options, allocator, map_of);
    }
    for (const char* const name : {"war3map.w3e", "WAR3MAP.W3E"}) {
        const std::string terrain = std::string{path} + (path.ends_with('/') ? "" : "/") + name;
        if (detail::kind_of(terrain) == detail::PathKind::file) {
            return load(terrain, options, allocator, map_of);
        }
    }
    return Error{ErrorCode::not_found, path, ": it is a folder with no war3map.w3e in it"};
}

Result<Map> decode_map(std::span<const std::byte> bytes, std::string_view name, const ReadOptions& options,
                       Allocator allocator) {
    Source source;
    ELEVATION_TRY(assign(source, identify(bytes, name, options)));
    return map_of(source, allocator);
}

Result<Heightmap> load_heightmap(std::string_view path, const ReadOptions& options, Allocator allocator) {
    return load(path, options, allocator, heightmap_of);
}

Result<Map> load_asc_tiers(std::string_view level_path, std::string_view ramp_path, std::string_view blocked_path,
                           const ReadOptions& options, Allocator allocator) {
    const auto read = [&](std::string_view path, Buffer<std::byte>& bytes) -> Status {
        ELEVATION_TRY(assign(bytes, read_file(path, options.limits, allocator)));
        return bytes.empty() ? Error{ErrorCode::corrupt, path, ": it is empty"} : Status{};
    };
    ReadOptions unscaled = options;
    unscaled.cell_size = 0;
    ELEVATION_TRY(detail::naming(level_path, require_no_reshaping(unscaled)));
    ELEVATION_TRY(detail::naming(level_path, require_options_of(FileFormat::asc, options)));
    Buffer<std::byte> level;
    Buffer<std::byte> ramp;
    Buffer<std::byte> blocked;
    ELEVATION_TRY(read(level_path, level));
    ELEVATION_TRY(ramp_path.empty() ? Status{} : read(ramp_path, ramp));
    ELEVATION_TRY(blocked_path.empty() ? Status{} : read(blocked_path, blocked));
    detail::SidecarFiles sidecars{allocator};
    ELEVATION_TRY(sidecars.read(level_path, options.limits));
    if (sidecars.contents().empty()) {
        return decode_asc_tiers(level, ramp, blocked, options, allocator);
    }
    Map map;
    ELEVATION_TRY(detail::require_between("cell_size", options.cell_size, 0, 1e8));
    ELEVATION_TRY(assign(map, decode_asc_tiers(level, ramp, blocked, for_samples_alone(options), allocator)));
    ELEVATION_TRY(detail::naming(level_path, measure_tiles(map, sidecars.contents(), options, allocator)));
    return map;
}

bool is_world_file(std::string_view path) {
    detail::LockedFile file;
    if (!detail::require_path(path) || !file.open(std::string{path}, detail::LockedFile::Mode::peek)) {
        return false;
    }
    std::array<std::byte, detail::world_layout::data_start> start{};
    const auto present = static_cast<std::size_t>(detail::smaller<std::uint64_t>(start.size(), file.size()));
    return file.read(0, {start.data(), present}) && detail::world_layout::has_signature(start);
}

Status save_map(std::string_view path, const Map& map, Allocator allocator) {
    return write_file(path, encode_elev(map, allocator));
}

} // namespace elevation
