#include "file_format.hpp"

#include <elevation/detail/formats/decimal.hpp>
#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/detail/formats/text_scanner.hpp>

#include <cmath>

namespace elevation::detail {
namespace {

using namespace std::string_view_literals;

struct Mark {
    std::string_view text;
    FileFormat format;
};

/// A format's usual first eight bytes come before the fewer that all its files have.
constexpr std::array signatures{Mark{elev::signature, FileFormat::elev},
                                Mark{"\x89PNG\r\n\x1A\n", FileFormat::png},
                                Mark{"W3E!\x0B\0\0\0"sv, FileFormat::w3e},
                                Mark{"W3E!\x0C\0\0\0"sv, FileFormat::w3e},
                                Mark{"HM3W\0\0\0\0"sv, FileFormat::warcraft_archive},
                                Mark{"MPQ\x1A\x20\0\0\0"sv, FileFormat::warcraft_archive},
                                Mark{"II*\0\x08\0\0\0"sv, FileFormat::tiff},
                                Mark{"MM\0*\0\0\0\x08"sv, FileFormat::tiff},
                                Mark{"II+\0\x08\0\0\0"sv, FileFormat::tiff},
                                Mark{"MM\0+\0\x08\0\0"sv, FileFormat::tiff},
                                Mark{"v/1\x01\x02\0\0\0"sv, FileFormat::exr},
                                Mark{"v/1\x01\x02\x02\0\0"sv, FileFormat::exr},
                                Mark{"v/1\x01", FileFormat::exr},
                                Mark{"W3E!", FileFormat::w3e},
                                Mark{"MPQ\x1B", FileFormat::warcraft_archive},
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
                                Mark{".map", FileFormat::moving_ai},
                                Mark{".png", FileFormat::png},
                                Mark{".tif", FileFormat::tiff},
                                Mark{".tiff", FileFormat::tiff},
                                Mark{".exr", FileFormat::exr},
                                Mark{".pgm", FileFormat::pgm},
                                Mark{".asc", FileFormat::asc},
                                Mark{".hgt", FileFormat::hgt},
                                Mark{".raw", FileFormat::raw},
                                Mark{".r8", FileFormat::raw},
                                Mark{".r16", FileFormat::raw},
                                Mark{".r32", FileFormat::raw}};

/// A kind of file that people try, and what to tell them.
struct NearMiss {
    std::string_view signature;
    std::string_view name;
    std::string_view advice;
};

constexpr std::string_view unpack = ": unpack it first";
constexpr std::string_view to_png = ", which cannot be read: convert it to PNG";
constexpr std::string_view to_tiff = ", which cannot be read: convert it to TIFF, as `gdal_translate IN OUT.tif` does";
constexpr std::string_view to_grid = ", not a grid of heights: make a GeoTIFF of it first";

constexpr std::array near_misses{NearMiss{"PK\x03\x04", "a zip archive", unpack},
                                 NearMiss{"\x1F\x8B", "compressed with gzip", unpack},
                                 NearMiss{"BZh", "compressed with bzip2", unpack},
                                 NearMiss{"\xFD\x37zXZ", "compressed with xz", unpack},
                                 NearMiss{"\x28\xB5\x2F\xFD", "compressed with zstd", unpack},
                                 NearMiss{"7z\xBC\xAF", "a 7z archive", unpack},
                                 NearMiss{"Rar!", "a RAR archive", unpack},
                                 NearMiss{"\xFF\xD8\xFF", "a JPEG", to_png},
                                 NearMiss{"GIF8", "a GIF", to_png},
                                 NearMiss{"RIFF", "a WebP picture or other RIFF file", to_png},
                                 NearMiss{"8BPS", "a Photoshop file", to_png},
                                 NearMiss{"DDS ", "a DDS texture", to_png},
                                 NearMiss{"P6\n", "a colour PPM", to_png},
                                 NearMiss{"P3\n", "a colour PPM", to_png},
                                 NearMiss{"\0\0\0\x0CjP  "sv, "a JPEG 2000", to_tiff},
                                 NearMiss{"CDF\x01", "netCDF", to_tiff},
                                 NearMiss{"CDF\x02", "netCDF", to_tiff},
                                 NearMiss{"\x89HDF\r\n\x1A\n", "HDF5 or netCDF", to_tiff},
                                 NearMiss{"EHFA_HEADER", "an ERDAS image", to_tiff},
                                 NearMiss{"SQLite format", "a GeoPackage or other SQLite file", to_tiff},
                                 NearMiss{"TERRAGEN", "a Terragen terrain", to_tiff},
                                 NearMiss{"binterr", "a BT terrain", to_tiff},
                                 NearMiss{"UHL1", "DTED", to_tiff},
                                 NearMiss{"LASF", "a lidar point cloud", to_grid},
                                 NearMiss{"glTF", "a glTF model", to_grid},
                                 NearMiss{"%PDF", "a PDF", to_grid},
                                 NearMiss{"MP3W", "a map's pathing alone", ": open the .w3e beside it"}};

/// The first letters of a file, in lower case.
std::string start_of(std::span<const std::byte> bytes) {
    constexpr std::size_t header_letters = 4096;
    std::string start;
    for (text::Letters letters{bytes}; !letters.done() && start.size() < header_letters;) {
        start += text::lower(letters.next());
    }
    return start;
}

/// One word could as well be samples.
bool is_prose(std::string_view start) {
    const auto is_control = [](char letter) { return letter < ' ' && !text::is_space(letter); };
    return std::none_of(start.begin(), start.end(), is_control) &&
           std::any_of(start.begin(), start.end(), text::is_space) &&
           4 * static_cast<std::size_t>(std::count(start.begin(), start.end(), '?')) < start.size();
}

bool is_markup(std::string_view start) {
    const std::string_view first = text::Scanner{start}.word();
    return first.starts_with("<?xml") || first.starts_with("<!doctype") || first.starts_with("<html") ||
           (first.starts_with('<') && is_prose(start) && start.find("</") != std::string_view::npos);
}

/// A PGM's first word and three numbers, the first two large enough for a map.
bool has_pgm_header(std::string_view start) {
    text::Scanner scanner{start};
    const std::string_view first = scanner.word();
    bool holds = first == "p2" || first == "p5";
    for (const std::int64_t least : {2, 2, 1}) {
        holds = holds && text::parse_whole(scanner.word()).value_or(0) >= least;
    }
    return holds;
}

/// Whether a file is as long as a square of samples of one, two or four bytes.
bool fits_a_square(std::uint64_t bytes) {
    const auto is_square = [](std::uint64_t count) {
        const auto side = static_cast<std::uint64_t>(std::llround(std::sqrt(static_cast<double>(count))));
        return side * side == count;
    };
    return is_square(bytes) || is_square(2 * bytes);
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
    const bool said_raw = options.raw_size != Size{} || options.raw_sample != RawSample::automatic;
    named = !named && said_raw ? FileFormat::raw : named;
    // Any samples may start a headerless file. So a short signature outweighs its name only if the length does too.
    const bool headerless = named == FileFormat::raw || named == FileFormat::hgt;
    const bool may_be_samples = headerless && (said_raw || fits_a_square(bytes.size()));
    const auto starts_with = [&](std::string_view signature) {
        return as_text(bytes).starts_with(signature) && (!may_be_samples || signature.size() >= 8);
    };
    for (const Mark& mark : signatures) {
        if (starts_with(mark.text)) {
            return mark.format;
        }
    }
    for (const NearMiss& miss : near_misses) {
        if (starts_with(miss.signature)) {
            return Error{ErrorCode::unsupported, "it is ", miss.name, miss.advice};
        }
    }
    const std::string start = start_of(bytes);
    const auto mentions = [&start](std::string_view word) { return start.find(word) != std::string::npos; };
    if ((headerless || !named) && is_markup(start)) {
        return Error{ErrorCode::unsupported,
                     "it is XML or a web page, and holds no grid of heights: open the raster that it describes, or "
                     "download that again"};
    }
    const std::string_view first = text::Scanner{start}.word();
    if (headerless ? has_pgm_header(start) : first == "p2" || first == "p5") {
        return FileFormat::pgm;
    }
    if (!headerless && (first == "type" || mentions("octile")) && mentions("height") && !mentions("ncols")) {
        return FileFormat::moving_ai;
    }
    if (mentions("ncols") && (!headerless || mentions("nrows"))) {
        return FileFormat::asc;
    }
    if (named) {
        return *named;
    }
    if (is_prose(start)) {
        return Error{ErrorCode::unsupported,
                     "it is text with no .asc or PGM header: put the lines 'ncols W' and 'nrows H' above rows of "
                     "heights, or convert another kind of grid, or rows of x y z, with gdal_translate"};
    }
    if (as_text(bytes).starts_with("BM") && bytes.size() > 6 && read_number<std::uint32_t>(&bytes[2]) == bytes.size()) {
        return Error{ErrorCode::unsupported, "it is a BMP", to_png};
    }
    return Error{ErrorCode::unsupported,
                 "it is not .elev, Warcraft III, Moving AI, PNG, TIFF, EXR, PGM, .asc or .hgt: convert it to "
                 "TIFF with gdal_translate, or if it is raw samples, set the option raw_sample"};
}

Status require_options_of(FileFormat format, const ReadOptions& options) {
    struct Use {
        bool asked;
        const char* name;
        bool heeded;
        const char* formats;
    };
    const bool warcraft = format == FileFormat::w3e || format == FileFormat::warcraft_archive;
    const bool coloured = format == FileFormat::png || format == FileFormat::tiff || format == FileFormat::exr;
    const bool raw = format == FileFormat::raw;
    const ReadOptions usual;
    const Use uses[]{{options.ramp_rule != usual.ramp_rule, "ramp_rule", warcraft, "Warcraft III maps"},
                     {options.dense_levels, "dense_levels", warcraft, "Warcraft III maps"},
                     {options.trees, "trees", warcraft, "Warcraft III maps"},
                     {options.encoding != usual.encoding, "encoding", coloured, "PNG, TIFF and EXR"},
                     {options.image_origin != usual.image_origin, "image_origin", coloured || format == FileFormat::pgm,
                      "PNG, TIFF, EXR and PGM"},
                     {options.raw_size != usual.raw_size, "raw_size", raw || format == FileFormat::hgt, "RAW and .hgt"},
                     {options.raw_sample != usual.raw_sample, "raw_sample", raw, "RAW"},
                     {options.raw_byte_order != usual.raw_byte_order, "raw_byte_order", raw, "RAW"},
                     {options.raw_north_first, "raw_north_first", raw, "RAW"},
                     {options.decimal_mark != usual.decimal_mark, "decimal_mark", format == FileFormat::asc, ".asc"},
                     {options.cell_unit != usual.cell_unit, "cell_unit", is_heightmap(format), "heightmaps"}};
    for (const Use& use : uses) {
        if (use.asked && !use.heeded) {
            return Error{ErrorCode::invalid_argument, "the option ", use.name, " is only for ", use.formats};
        }
    }
    return {};
}

Status require_no_reshaping(const ReadOptions& options) {
    const std::array<std::pair<bool, const char*>, 6> changes{{{options.no_data.has_value(), "no_data"},
                                                               {options.cell_size != 0, "cell_size"},
                                                               {options.range.has_value(), "range"},
                                                               {options.fill_gaps, "fill_gaps"},
                                                               {options.square_cells, "square_cells"},
                                                               {options.resample != Size{}, "resample"}}};
    for (const auto& [asked, name] : changes) {
        if (asked) {
            return Error{ErrorCode::invalid_argument, "it is a whole map, and the option ", name, " is for heightmaps"};
        }
    }
    return {};
}

} // namespace elevation::detail
