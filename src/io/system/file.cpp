#include <elevation/io/file.hpp>

#include "file_system.hpp"

namespace elevation {

Status detail::require_path(std::string_view path) {
    if (path.empty()) {
        return Error{ErrorCode::invalid_argument, "the path is empty"};
    }
    if (path.find('\0') != std::string_view::npos) {
        return Error{ErrorCode::invalid_argument, path, ": a path cannot hold a zero byte"};
    }
    return {};
}

Result<Buffer<std::byte>> read_file(std::string_view path, const Limits& limits, Allocator allocator) {
    ELEVATION_TRY(detail::require_path(path));
    Buffer<std::byte> bytes{allocator};
    ELEVATION_TRY(detail::naming(path, detail::read_whole(std::string{path}, limits, bytes)));
    return bytes;
}

Status write_file(std::string_view path, std::span<const std::byte> bytes) {
    ELEVATION_TRY(detail::require_path(path));
    return detail::naming(path, detail::replace_whole(std::string{path}, bytes));
}

Status write_file(std::string_view path, const Result<Buffer<std::byte>>& encoded) {
    if (!encoded) {
        return encoded.error().within(path);
    }
    return write_file(path, *encoded);
}

} // namespace elevation
