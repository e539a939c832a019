#include "sidecar_files.hpp"

#include <elevation/detail/formats/text_scanner.hpp>
#include <elevation/io/file.hpp>

#include "file_format.hpp"
#include "system/file_system.hpp"

namespace elevation::detail {
namespace {

/// As it is spelled in `path`, with its dot.
std::string own_extension(std::string_view path) {
    return std::string{path.substr(path.size() - extension_of(path).size())};
}

} // namespace

Status read_beside(std::string_view path, const std::vector<std::string>& extensions, const Limits& limits,
                   Buffer<std::byte>& bytes) {
    const std::string stem{path.substr(0, path.size() - extension_of(path).size())};
    for (const std::string& extension : extensions) {
        std::string upper = extension;
        for (char& letter : upper) {
            letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        }
        for (const std::string& name : {stem + extension, stem + upper}) {
            if (name != path && kind_of(name) == PathKind::file) {
                return assign(bytes, read_file(name, limits, bytes.allocator()));
            }
        }
    }
    return {};
}

Status SidecarFiles::read(std::string_view path, const Limits& limits) {
    const std::string own = own_extension(path);
    const std::string lower = extension_of(path);
    if (lower.size() > 2) { // Of .tif, they are .tfw and .tifw.
        ELEVATION_TRY(
            read_beside(path, {lower.substr(0, 2) + lower.back() + 'w', lower + 'w', ".wld"}, limits, world_));
    }
    ELEVATION_TRY(read_beside(path, {".prj"}, limits, prj_));
    ELEVATION_TRY(read_beside(path, {own + ".aux.xml"}, limits, aux_));
    return read_beside(path, {own + ".msk"}, limits, mask_);
}

Status require_no_header_beside(std::string_view path, const Limits& limits, Allocator allocator) {
    Buffer<std::byte> header{allocator};
    ELEVATION_TRY(read_beside(path, {".hdr", own_extension(path) + ".hdr"}, limits, header));
    text::Scanner scanner{as_text(header).substr(0, 4096)};
    for (std::string_view word = scanner.word(); !word.empty(); word = scanner.word()) {
        if (word == "ENVI" || text::same_word(word, "nrows")) {
            return Error{ErrorCode::unsupported, path,
                         ": the .hdr beside it makes it an ESRI or ENVI raster, which cannot be read: convert it with "
                         "gdal_translate IN OUT.tif, or set the option raw_size to read it as RAW"};
        }
    }
    return {};
}

} // namespace elevation::detail
