#pragma once

#include "raster_notes.hpp"

#include <vector>

namespace elevation::detail {

/// Reads the first file there is that has one of `extensions`, in lower or upper case, in place of that of `path`.
/// `bytes` stays empty if there is none.
[[nodiscard]] Status read_beside(std::string_view path, const std::vector<std::string>& extensions,
                                 const Limits& limits, Buffer<std::byte>& bytes);

/// Holds the files beside a raster.
class SidecarFiles {
public:
    explicit SidecarFiles(Allocator allocator)
        : prj_(allocator), world_(allocator), aux_(allocator), mask_(allocator) {}

    [[nodiscard]] Status read(std::string_view path, const Limits& limits);
    [[nodiscard]] Sidecars contents() const { return {prj_, world_, aux_, mask_}; }

private:
    Buffer<std::byte> prj_;
    Buffer<std::byte> world_;
    Buffer<std::byte> aux_;
    Buffer<std::byte> mask_;
};

/// Samples that a .hdr describes would be misread as plain RAW: upside down, and with no scale or no-data value.
[[nodiscard]] Status require_no_header_beside(std::string_view path, const Limits& limits, Allocator allocator);

} // namespace elevation::detail
