#include "file_format.hpp"

#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/detail/formats/text_scanner.hpp>

namespace elevation::detail {
namespace {

using namespace std::string_view_literals;

struct Mark {
    std::string_view text;
    FileFormat format;
};

constexpr std::array signatures{Mark{elev::signature, FileFormat::elev},
                                Mark{"\x89PNG\r\n\x1A\n", FileFormat::png},
                                Mark{"W3E!", FileFormat::w3e},
                                Mark{"MPQ\x1A", FileFormat::warcraft_archive},
                                Mark{"HM3W", FileFormat::warcraft_archive},
                                Mark{"II*\0"sv, FileFormat::tiff},
                                Mark{"MM\0*"sv, FileFormat::tiff},
                                Mark{"II+\0"sv, FileFormat::tiff},
                                Mark{"MM\0+"sv, FileFormat::tiff}};

constexpr std::array extensions{Mark{".elev", FileFormat::elev},
                                Mark{".w3e", FileFormat::w3e},
                                Mark{".w3x", FileFormat::warcraft_archive},
                                Mark{".w3m", FileFormat::warcraft_archive},
                                Mark{".png", FileFormat::png},
                                Mark{".tif", FileFormat::tiff},
                                Mark{".tiff", FileFormat::tiff},
                                Mark{".pgm", FileFormat::pgm},
                                Mark{".asc", FileFormat::asc},
                                Mark{".hgt", FileFormat::hgt},
                                Mark{".raw", FileFormat::raw},
                                Mark{".r8", FileFormat::raw},
                                Mark{".r16", FileFormat::raw},
                                Mark{".r32", FileFormat::raw}};

/// Files that people try, and what to tell them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> near_misses{
    {{"PK\x03\x04", "it is a zip archive: unpack it first"},
     {"\x1F\x8B", "it is compressed with gzip: unpack it first"},
     {"\xFF\xD8\xFF", "it is a JPEG, which cannot be read: convert it to PNG"},
     {"MP3W", "it is a map's pathing alone: open the .w3e beside it"}}};

std::optional<FileFormat> text_format(std::span<const std::byte> bytes) {
    constexpr std::size_t header_letters = 4096;
    std::string start;
    for (text::Letters letters{bytes}; !letters.done() && start.size() < header_letters;) {
        start += text::lower(letters.next());
    }
    const std::string_view first = text::Scanner{start}.word();
    if (first == "p2" || first == "p5") {
        return FileFormat::pgm;
    }
    return start.find("ncols") != std::string::npos ? std::optional{FileFormat::asc} : std::nullopt;
}

} // namespace

std::string extension_of(std::string_view name) {
    const std::size_t dot = name.find_last_of("./\\");
    std::string extension{dot != std::string_view::npos && name[dot] == '.' ? name.substr(dot) : ""};
    std::transform(extension.begin(), extension.end(), extension.begin(), text::lower);
    return extension;
}

Result<FileFormat> recognise(std::span<const std::byte> bytes, std::string_view name, const ReadOptions& options) {
    if (bytes.empty()) {
        return Error{ErrorCode::corrupt, "it is empty"};
    }
    const std::string extension = extension_of(name);
    std::optional<FileFormat> named;
    for (const Mark& mark : extensions) {
        named = mark.text == extension ? mark.format : named;
    }
    if (!named && (options.raw_size != Size{} || options.raw_sample != RawSample::automatic)) {
        named = FileFormat::raw;
    }
    // Any samples may start a headerless file, so only a long signature outweighs its name.
    const bool headerless = named == FileFormat::raw || named == FileFormat::hgt;
    for (const Mark& mark : signatures) {
        if (as_text(bytes).starts_with(mark.text) && (!headerless || mark.text.size() >= 8)) {
            return mark.format;
        }
    }
    if (headerless) {
        return *named;
    }
    for (const auto& [signature, advice] : near_misses) {
        if (as_text(bytes).starts_with(signature)) {
            return Error{ErrorCode::unsupported, advice};
        }
    }
    if (const std::optional<FileFormat> format = text_format(bytes); format || named) {
        return format ? *format : *named;
    }
    return Error{ErrorCode::unsupported, "it is not .elev, Warcraft III, PNG, TIFF, PGM, .asc or .hgt; if it is raw "
                                         "samples, set the option raw_sample"};
}

} // namespace elevation::detail
