#include <elevation/formats/asc.hpp>
#include <elevation/io/file.hpp>
#include <elevation/io/map_files.hpp>

#include "file_system.hpp"

namespace elevation {

Result<Map> load_map(std::string_view path, const ReadOptions& options, Allocator allocator) {
    Buffer<std::byte> bytes;
    ELEVATION_TRY(detail::assign(bytes, read_file(path, options.limits, allocator)));
    Heightmap heightmap;
    ELEVATION_TRY(detail::assign(heightmap, detail::naming(path, decode_asc(bytes, options, allocator))));
    return detail::naming(path, to_map(std::move(heightmap)));
}

Result<Map> load_asc_tiers(std::string_view level_path, std::string_view ramp_path, std::string_view blocked_path,
                           const ReadOptions& options, Allocator allocator) {
    const auto read = [&](std::string_view path, Buffer<std::byte>& bytes) -> Status {
        ELEVATION_TRY(detail::assign(bytes, read_file(path, options.limits, allocator)));
        return bytes.empty() ? Error{ErrorCode::corrupt, path, ": it is empty"} : Status{};
    };
    Buffer<std::byte> level;
    Buffer<std::byte> ramp;
    Buffer<std::byte> blocked;
    ELEVATION_TRY(read(level_path, level));
    ELEVATION_TRY(ramp_path.empty() ? Status{} : read(ramp_path, ramp));
    ELEVATION_TRY(blocked_path.empty() ? Status{} : read(blocked_path, blocked));
    return decode_asc_tiers(level, ramp, blocked, options, allocator);
}

Status save_map(std::string_view path, const Map& /*map*/, Allocator /*allocator*/) {
    return Error{ErrorCode::unsupported, path, ": this build does not write .elev"};
}

} // namespace elevation
