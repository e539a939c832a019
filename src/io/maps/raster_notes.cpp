#include "raster_notes.hpp"

#include <elevation/core/missing.hpp>
#include <elevation/detail/formats/decimal.hpp>

#include <expat.h>

#include <memory>
#include <vector>

namespace elevation::detail {
namespace {

std::string ascii_of(std::span<const std::byte> bytes) {
    std::string ascii;
    for (text::Letters letters{bytes}; !letters.done();) {
        ascii += letters.next();
    }
    const std::size_t first = smaller(ascii.find_first_not_of(" \t\r\n"), ascii.size());
    return ascii.substr(first, ascii.find_last_not_of(std::string_view{" \t\r\n\0", 5}) + 1 - first);
}

/// The text of the elements near the root, each under a path such as "/PAMDataset/PAMRasterBand band=1/Scale".
class XmlTexts {
public:
    Status parse(const std::string& xml) {
        const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate("UTF-8"), XML_ParserFree};
        if (!parser) {
            return Error{ErrorCode::out_of_memory, "no memory for expat"};
        }
        XML_SetUserData(parser.get(), this);
        XML_SetElementHandler(parser.get(), open, close);
        XML_SetCharacterDataHandler(parser.get(), add);
        if (XML_Parse(parser.get(), xml.data(), static_cast<int>(smaller<std::size_t>(xml.size(), INT32_MAX)), 1) ==
            0) {
            return Error{ErrorCode::corrupt, "line ", XML_GetCurrentLineNumber(parser.get()), ": ",
                         XML_ErrorString(XML_GetErrorCode(parser.get()))};
        }
        return {};
    }

    /// Null if there is no such element.
    [[nodiscard]] const std::string* find(std::string_view path) const {
        for (const Element& element : closed_) {
            if (element.path == path) {
                return &element.text;
            }
        }
        return nullptr;
    }

    template <class Field>
    Status take_number(std::string_view path, Field& field) const {
        if (const std::string* const words = find(path); words != nullptr && !words->empty()) {
            const std::optional<double> number = number_in(*words);
            if (!number) {
                return Error{ErrorCode::corrupt, path, " is not a number"};
            }
            const double value = *number; // `field` may be optional, or not.
            field = value;
        }
        return {};
    }

    void take_text(std::string_view path, std::string& field) const {
        if (const std::string* const words = find(path)) {
            field = ascii_of(std::as_bytes(std::span{*words}));
        }
    }

private:
    struct Element {
        std::string path;
        std::string text;
    };

    static void open(void* data, const char* name, const char** attributes) {
        std::vector<Element>& open = static_cast<XmlTexts*>(data)->open_;
        std::string path = (open.empty() ? "" : open.back().path) + "/" + name;
        for (const std::string_view wanted : {"band", "sample", "role"}) {
            for (const char** pair = attributes; *pair != nullptr; pair += 2) {
                if (wanted == pair[0]) {
                    path.append(" ").append(wanted).append("=").append(pair[1]);
                }
            }
        }
        constexpr std::size_t longest_wanted = 64;
        open.push_back({path.substr(0, longest_wanted), {}});
    }

    static void add(void* data, const char* letters, int count) {
        static_cast<XmlTexts*>(data)->open_.back().text.append(letters, static_cast<std::size_t>(count));
    }

    static void close(void* data, const char* /*name*/) {
        XmlTexts& self = *static_cast<XmlTexts*>(data);
        if (self.open_.size() <= 5) {
            self.closed_.push_back(std::move(self.open_.back()));
        }
        self.open_.pop_back();
    }

    std::vector<Element> open_;
    std::vector<Element> closed_;
};

/// Lines above the first number are a title.
Result<std::array<double, 6>> six_numbers(std::string_view words) {
    std::array<double, 6> numbers{};
    std::size_t count = 0;
    text::Scanner scanner{words};
    for (std::string_view word = scanner.word(); !word.empty(); word = scanner.word()) {
        const std::optional<text::Decimal> number = text::parse_decimal(word);
        if (!number && count == 0 && !text::is_digit(word[0])) {
            scanner.skip_line();
        } else if (!number) {
            return text::fault_at(scanner, "'", text::excerpt(word), "' is not a number");
        } else if (text::groups_thousands(word, ',') && words.find('.') != std::string_view::npos) {
            return text::fault_at(scanner, "'", text::excerpt(word), "' may hold a thousands separator");
        } else if (++count <= numbers.size()) {
            numbers[count - 1] = number->as<double>();
        }
    }
    if (count != numbers.size()) {
        return Error{ErrorCode::corrupt, "it holds ", count, " numbers, and needs 6"};
    }
    return numbers;
}

Status note_scale(const XmlTexts& texts, std::string_view scale_path, std::string_view offset_path,
                  RasterNotes& notes) {
    ELEVATION_TRY(texts.take_number(scale_path, notes.scale));
    ELEVATION_TRY(texts.take_number(offset_path, notes.offset));
    if (notes.scale == 0 || !all_finite(notes.scale, notes.offset)) {
        return Error{ErrorCode::corrupt, "a scale of ",
                     notes.scale,        " and an offset of ",
                     notes.offset,       " leave no heights: set others with gdal_translate -a_scale 1 -a_offset 0"};
    }
    return {};
}

Status note_aux(const std::string& xml, RasterNotes& notes) {
    XmlTexts texts;
    ELEVATION_TRY(texts.parse(xml));
    std::string system;
    texts.take_text("/PAMDataset/SRS", system);
    // ArcGIS has a place of its own for it.
    texts.take_text("/PAMDataset/Metadata/GeodataXform/SpatialReference/WKT", system);
    if (!system.empty()) {
        notes.system = system;
        notes.system_fault.reset();
    }
    if (const std::string* const words = texts.find("/PAMDataset/GeoTransform")) {
        std::string spaced = *words;
        std::replace(spaced.begin(), spaced.end(), ',', ' ');
        std::array<double, 6> at{};
        ELEVATION_TRY(assign(at, six_numbers(spaced)));
        notes.transform = PixelTransform{at[0], at[1], at[2], at[3], at[4], at[5]};
    }
    notes.has_control_points |= texts.find("/PAMDataset/GCPList") != nullptr ||
                                texts.find("/PAMDataset/Metadata/GeodataXform/SourceGCPs") != nullptr;
    texts.take_text("/PAMDataset/PAMRasterBand band=1/UnitType", notes.unit);
    ELEVATION_TRY(texts.take_number("/PAMDataset/PAMRasterBand band=1/NoDataValue", notes.no_data));
    return note_scale(texts, "/PAMDataset/PAMRasterBand band=1/Scale", "/PAMDataset/PAMRasterBand band=1/Offset",
                      notes);
}

Status note_world_file(const std::string& words, RasterNotes& notes) {
    std::array<double, 6> at{};
    ELEVATION_TRY(assign(at, six_numbers(words)));
    notes.transform = PixelTransform{at[4], at[0], at[2], at[5], at[1], at[3]};
    notes.transform->move_to_corner();
    return {};
}

/// ArcInfo's .prj is lines such as "Units FEET", which PROJ does not read. False unless its units tell all: in degrees,
/// and in the survey grids, which are true to scale.
bool note_arcinfo(std::string_view lower_case, RasterNotes& notes) {
    const auto value_of = [lower_case](std::string_view keyword) {
        text::Scanner scanner{lower_case};
        for (std::string_view word = scanner.word(); !word.empty() && word != keyword;) {
            word = scanner.word();
        }
        return scanner.word();
    };
    const std::string_view projection = value_of("projection");
    const std::string_view stated = value_of("units");
    const std::string_view units = stated.empty() && projection == "utm" ? "meters" : stated;
    const bool is_grid = projection == "utm" || projection == "stateplane" || projection == "transverse" ||
                         projection == "albers" || projection.starts_with("lambert") || projection == "unknown";
    notes.cell_unit = projection == "geographic" && (units == "dd" || units.empty()) ? CellUnit::degrees
                      : is_grid && units == "meters"                                 ? CellUnit::metres
                      : is_grid && units == "feet"                                   ? CellUnit::feet
                                                                                     : CellUnit::automatic;
    if (const std::string_view up = value_of("zunits"); notes.unit.empty() && up != "no") {
        notes.unit = up;
    }
    return notes.cell_unit != CellUnit::automatic;
}

void note_prj(const std::string& words, RasterNotes& notes) {
    // Lines above well-known text are a title.
    const std::size_t bracket = words.find('[');
    const std::size_t start = bracket == std::string::npos ? 0 : words.find_last_of("\r\n", bracket) + 1;
    std::string system = ascii_of(std::as_bytes(std::span{words}.subspan(start)));
    std::string lower_case = system;
    std::transform(lower_case.begin(), lower_case.end(), lower_case.begin(), text::lower);
    const auto has = [&lower_case](std::string_view word) { return lower_case.find(word) != std::string::npos; };
    constexpr std::string_view esri_for_unknown = "{b286c06b-0879-11d2-aaca-00c04fa33c20}";
    if (has(esri_for_unknown) || lower_case == "unknown" ||
        (lower_case.starts_with("projection") && note_arcinfo(lower_case, notes))) {
        return;
    }
    // Text that gives a unit and no more is too little for PROJ, except as a local system.
    if (lower_case.starts_with("geogcs") && !has("datum") && has("unit[\"degree")) {
        notes.cell_unit = CellUnit::degrees;
        return;
    }
    const bool only_unit = lower_case.starts_with("projcs") && !has("projection") && has("unit[");
    notes.system = only_unit ? system.replace(0, 6, "LOCAL_CS") : system;
    notes.system_fault.reset();
}

} // namespace

std::optional<double> number_in(std::string_view words) {
    const std::string_view word = text::Scanner{words}.word();
    if (const std::optional<text::Decimal> number = text::parse_decimal(word)) {
        return number->as<double>();
    }
    return text::means_missing(word) ? std::optional<double>{missing_height} : std::nullopt;
}

Status note_gdal_metadata(std::string_view xml, RasterNotes& notes) {
    if (xml.find("role") == std::string_view::npos) {
        return {};
    }
    XmlTexts texts;
    if (const Status status = texts.parse(ascii_of(std::as_bytes(std::span{xml}))); !status) {
        return status.error().within("its GDAL metadata");
    }
    texts.take_text("/GDALMetadata/Item sample=0 role=unittype", notes.unit);
    return note_scale(texts, "/GDALMetadata/Item sample=0 role=scale", "/GDALMetadata/Item sample=0 role=offset",
                      notes);
}

Status note_sidecars(const Sidecars& sidecars, RasterNotes& notes) {
    if (const std::string xml = ascii_of(sidecars.aux); !xml.empty()) {
        if (const Status status = note_aux(xml, notes); !status) {
            return status.error().within("the .aux.xml beside it");
        }
    }
    if (const std::string words = ascii_of(sidecars.world); !words.empty() && !notes.transform) {
        if (const Status status = note_world_file(words, notes); !status) {
            return status.error().within("the world file beside it");
        }
    }
    if (const std::string words = ascii_of(sidecars.prj); !words.empty() && notes.system.empty()) {
        note_prj(words, notes);
    }
    return {};
}

} // namespace elevation::detail
