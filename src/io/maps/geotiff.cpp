#include "geotiff.hpp"

#include <elevation/detail/formats/decimal.hpp>

namespace elevation::detail {
namespace {

namespace tag {
constexpr std::uint32_t pixel_scale = 33550;
constexpr std::uint32_t tie_point = 33922;
constexpr std::uint32_t transformation = 34264;
constexpr std::uint32_t key_directory = 34735;
constexpr std::uint32_t gdal_metadata = 42112;
constexpr std::uint32_t gdal_no_data = 42113;
} // namespace tag

namespace key {
constexpr std::uint16_t model = 1024;
constexpr std::uint16_t projection = 3072;
constexpr std::uint16_t linear_unit = 3076;
constexpr std::uint16_t vertical_unit = 4099;
} // namespace key

constexpr std::uint16_t geographic_model = 2;

/// 0 if it is absent.
std::uint16_t geo_key(const TiffFile& file, std::uint16_t wanted) {
    const std::span<const std::uint16_t> keys = file.array<std::uint16_t>(tag::key_directory, TIFF_SHORT);
    for (std::size_t at = 4; at + 3 < keys.size(); at += 4) {
        if (keys[at] == wanted && keys[at + 1] == 0) {
            return keys[at + 3];
        }
    }
    return 0;
}

/// Of an EPSG unit of length.
std::optional<double> metres_in(std::uint16_t unit) {
    switch (unit) {
    case 9001: return 1.0;
    case 9002: return 0.3048;
    case 9003: return 1200.0 / 3937;
    case 9036: return 1000.0;
    default: return std::nullopt;
    }
}

std::optional<double> number_in(std::string_view words) {
    const std::optional<text::Decimal> number = text::parse_decimal(text::Scanner{words}.word());
    return number ? std::optional{number->as<double>()} : std::nullopt;
}

/// The first band's `<Item name="SCALE" sample="0" role="scale">0.1</Item>` and the like.
std::optional<double> metadata_item(std::string_view xml, std::string_view attributes) {
    const std::size_t at = xml.find(attributes);
    const std::string_view rest = at == std::string_view::npos ? "" : xml.substr(at + attributes.size());
    return number_in(rest.substr(0, rest.find('<')));
}

/// From one column and one row to the next, eastward and northward if positive.
struct Steps {
    double x = 0;
    double y = 0;
    double middle_y = 0;
};

std::optional<Steps> read_steps(const TiffFile& file, Size size) {
    const std::span<const double> scale = file.array<double>(tag::pixel_scale, TIFF_DOUBLE);
    const std::span<const double> tie = file.array<double>(tag::tie_point, TIFF_DOUBLE);
    const std::span<const double> matrix = file.array<double>(tag::transformation, TIFF_DOUBLE);
    if (scale.size() >= 2) {
        // Some writers give the step south a sign, and still put the north row first.
        const double step = magnitude(scale[1]);
        return Steps{scale[0], -step, tie.size() >= 6 ? tie[4] - (size.height / 2.0 - tie[1]) * step : 0};
    }
    if (matrix.size() >= 8) {
        return Steps{std::copysign(std::hypot(matrix[0], matrix[4]), matrix[0]),
                     std::copysign(std::hypot(matrix[1], matrix[5]), matrix[5]),
                     matrix[7] + matrix[4] * size.width / 2 + matrix[5] * size.height / 2};
    }
    return std::nullopt;
}

Status read_cell_size(const TiffFile& file, Steps steps, CellUnit unit, Heightmap& heightmap) {
    constexpr std::uint16_t web_mercator = 3857;
    constexpr double earth_radius = 6378137;
    double metres = 1;
    double stretch = 1;
    if (unit == CellUnit::automatic) {
        unit = geo_key(file, key::model) == geographic_model ? CellUnit::degrees : CellUnit::metres;
        if (unit == CellUnit::metres) {
            metres = metres_in(geo_key(file, key::linear_unit)).value_or(1);
            stretch = geo_key(file, key::projection) == web_mercator ? std::cosh(steps.middle_y / earth_radius) : 1;
        }
    }
    return set_cell_size(heightmap, magnitude(steps.x) * metres / stretch, magnitude(steps.y) * metres / stretch, unit,
                         steps.middle_y);
}

} // namespace

Result<GeoTags> read_geo_tags(const TiffFile& file, Size size, const ReadOptions& options, Heightmap& heightmap) {
    const std::string_view metadata = file.text(tag::gdal_metadata);
    GeoTags tags{.no_data = number_in(file.text(tag::gdal_no_data)),
                 .scale = metadata_item(metadata, R"(sample="0" role="scale">)").value_or(1),
                 .offset = metadata_item(metadata, R"(sample="0" role="offset">)").value_or(0)};
    if (const std::optional<Steps> steps = read_steps(file, size)) {
        tags.east_first = steps->x < 0;
        tags.south_first = steps->y > 0;
        ELEVATION_TRY(options.cell_size != 0 ? Status{} : read_cell_size(file, *steps, options.cell_unit, heightmap));
    } else {
        const auto orientation = file.number<std::uint16_t>(TIFFTAG_ORIENTATION);
        if (orientation > ORIENTATION_BOTLEFT) {
            return Error{ErrorCode::unsupported, "its orientation is ", orientation, ", with columns stored as rows"};
        }
        tags.east_first = orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT;
        tags.south_first = orientation == ORIENTATION_BOTLEFT || orientation == ORIENTATION_BOTRIGHT;
    }
    if (options.cell_unit == CellUnit::automatic && geo_key(file, key::model) != geographic_model) {
        // A survey in feet has its heights in feet.
        heightmap.height_unit = smaller(metres_in(geo_key(file, key::linear_unit)).value_or(1), 1.0);
    }
    heightmap.height_unit = metres_in(geo_key(file, key::vertical_unit)).value_or(heightmap.height_unit);
    return tags;
}

} // namespace elevation::detail
