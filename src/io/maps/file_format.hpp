#pragma once

#include <elevation/formats/read_options.hpp>

#include <string>

namespace elevation::detail {

enum class FileFormat : std::uint8_t { elev, w3e, warcraft_archive, moving_ai, png, tiff, exr, pgm, asc, hgt, raw };

[[nodiscard]] constexpr bool is_heightmap(FileFormat format) { return format >= FileFormat::png; }

/// In lower case, with its dot. Empty if the name has none.
[[nodiscard]] std::string extension_of(std::string_view name);

/// By content; failing that by the name, so that a damaged file gets its own format's error.
[[nodiscard]] Result<FileFormat> recognise(std::span<const std::byte> bytes, std::string_view name,
                                           const ReadOptions& options);

/// An option for another format must not pass unheeded: the file may not be what the caller thinks.
[[nodiscard]] Status require_options_of(FileFormat format, const ReadOptions& options);

/// Nor must one that asks to change a heightmap, when the file holds a whole map.
[[nodiscard]] Status require_no_reshaping(const ReadOptions& options);

} // namespace elevation::detail
