#include "placement.hpp"

#include <elevation/detail/formats/height_scale.hpp>
#include <elevation/detail/formats/text_scanner.hpp>

#include "geodesy/geodesy.hpp"

namespace elevation::detail {
namespace {

constexpr double foot = 0.3048;
constexpr double survey_foot = 1200.0 / 3937;

/// A band's unit is free text. These are its usual spellings, in letters alone and with no plural s.
constexpr std::array<std::pair<std::string_view, double>, 8> height_units{
    {{" m metre meter masl ", 1},
     {" ft foot feet internationalfoot internationalfeet footinternational ", foot},
     {" ussurveyfoot ussurveyfeet usfoot usfeet usft ftu footu feetu ", survey_foot},
     {" mm millimetre millimeter ", 0.001},
     {" cm centimetre centimeter ", 0.01},
     {" dm decimetre decimeter ", 0.1},
     {" km kilometre kilometer ", 1000},
     {" fathom ", 6 * foot}}};

constexpr std::string_view no_unit = " unknown unspecified none na elevation height ";

/// Digits stay, so that "0.1 m" is no spelling of a metre.
std::string spelling_of(std::string_view unit) {
    std::string letters{" "};
    for (const char letter : unit) {
        letters.append(text::is_letter(letter) || text::is_digit(letter) ? 1 : 0, text::lower(letter));
    }
    return letters.substr(0, letters.size() - (letters.size() > 3 && letters.ends_with('s') ? 1 : 0)) + " ";
}

/// The "metres" of "metres above sea level". All of "metres x 100" or "metres below sea level", which are not metres.
std::string_view without_remark(std::string_view unit) {
    text::Scanner scanner{unit};
    const std::string_view first = scanner.word();
    const std::string_view second = scanner.word();
    const bool alters = second.find_first_of("0123456789*/x") == 0 || text::same_word(second, "below");
    return alters ? unit : first;
}

/// In metres. Absent if neither the band nor the system names one.
Result<std::optional<double>> unit_of_heights(const RasterNotes& notes, const CoordinateSystem& system) {
    const std::string_view unit = notes.unit;
    if (unit.empty() || unit == system.unit_up_name || no_unit.find(spelling_of(unit)) != std::string_view::npos) {
        return system.unit_up;
    }
    for (const std::string& spelling : {spelling_of(unit), spelling_of(without_remark(unit))}) {
        for (const auto& [spellings, metres] : height_units) {
            if (spellings.find(spelling) != std::string_view::npos) {
                return std::optional{metres};
            }
        }
    }
    return Error{ErrorCode::ambiguous, "its heights are in '",
                 text::excerpt(unit.substr(0, unit.find_first_of("\r\n"))),
                 "', which is no known unit of length: set the option cell_unit to that of its cells and heights"};
}

Result<PictureTurn> turn_of(const PixelTransform& at, Size picture) {
    // Whether the other axis drifts by a tenth of a cell from one edge to the other.
    const auto drifts = [](double drift, std::int32_t count, double step) {
        return magnitude(drift) * count > magnitude(step) / 10;
    };
    if (!drifts(at.x_per_row, picture.height, at.x_per_column) &&
        !drifts(at.y_per_column, picture.width, at.y_per_row)) {
        return PictureTurn{false, at.x_per_column < 0, at.y_per_row <= 0};
    }
    if (!drifts(at.x_per_column, picture.width, at.x_per_row) &&
        !drifts(at.y_per_row, picture.height, at.y_per_column)) {
        return PictureTurn{true, at.x_per_row < 0, at.y_per_column < 0};
    }
    const double radians = at.y_per_column != 0 ? std::atan2(at.y_per_column, at.x_per_column)
                                                : std::atan2(at.x_per_row, magnitude(at.y_per_row));
    constexpr double hundredths_of_a_degree = 5729.578;
    return Error{ErrorCode::unsupported, "it is turned or sheared by ",
                 std::round(magnitude(radians) * hundredths_of_a_degree) / 100,
                 " degrees: warp it to north up with gdalwarp -r bilinear -dstalpha IN OUT.tif, or set the option "
                 "cell_size to leave it as it lies"};
}

Status turn_north_up(CornerLayer<float>& heights, PictureTurn turn, const Limits& limits, Allocator allocator) {
    const CornerGrid<float> picture = heights.grid().flipped();
    const Size size = picture.size();
    if (turn.rows_run_north) {
        CornerLayer<float> turned;
        ELEVATION_TRY(admit_bytes(limits, std::uint64_t{size.area()} * 2 * sizeof(float)));
        ELEVATION_TRY(assign(turned, CornerLayer<float>::create({size.height, size.width}, 0, allocator)));
        for (std::int32_t row = 0; row < size.height; ++row) {
            for (std::int32_t column = 0; column < size.width; ++column) {
                turned[{row, size.width - 1 - column}] = picture[{column, row}];
            }
        }
        heights = std::move(turned);
    }
    const CornerGrid<float> grid = heights.grid();
    for (std::int32_t y = 0; turn.east_first && y < grid.height(); ++y) {
        std::reverse(grid.row(y), grid.row(y) + grid.width());
    }
    for (std::int32_t y = 0; !turn.north_first && y < grid.height() / 2; ++y) {
        std::swap_ranges(grid.row(y), grid.row(y) + grid.width(), grid.row(grid.height() - 1 - y));
    }
    return {};
}

/// `samples` is the size once it is north up.
Georeference georeference_of(const PixelTransform& at, PictureTurn turn, Size samples) {
    const double step_x = magnitude(turn.rows_run_north ? at.x_per_row : at.x_per_column);
    const double step_y = magnitude(turn.rows_run_north ? at.y_per_column : at.y_per_row);
    return {at.x + step_x * (turn.east_first ? 0.5 - samples.width : 0.5),
            at.y + step_y * (turn.north_first ? 0.5 - samples.height : 0.5), step_x, step_y};
}

Result<CoordinateSystem> system_of(const RasterNotes& notes) {
    if (notes.system_fault) {
        return *notes.system_fault;
    }
    return notes.system.empty() ? CoordinateSystem{} : read_coordinate_system(notes.system);
}

} // namespace

void rescale_samples(Heightmap& picture, const RasterNotes& notes) {
    if (!notes.no_data && !notes.is_scaled()) {
        return;
    }
    const float marker = to_height(notes.no_data.value_or(missing_height));
    for (float& height : picture.heights.cells()) {
        height = height == marker ? missing_height : to_height(height * notes.scale + notes.offset);
    }
    if (notes.is_scaled()) {
        picture.full_range.reset();
    }
}

Status measure_cells(Heightmap& heightmap, Size samples, const RasterNotes& notes, const ReadOptions& options,
                     Allocator allocator) {
    using Across = CoordinateSystem::Across;
    // The caller's word for the unit stands in for whatever cannot be read.
    const bool told = options.cell_unit != CellUnit::automatic;
    Georeference& place = heightmap.georeference;
    const bool has_cells = options.cell_size == 0 && (notes.transform || !place.empty());
    const bool needs_units = !told && (has_cells || options.cell_size != 0);
    CoordinateSystem system;
    if (const Status status = assign(system, system_of(notes)); !status && needs_units) {
        return status;
    }
    const Result<std::optional<double>> unit_up = unit_of_heights(notes, system);
    if (!unit_up.ok() && needs_units) {
        return unit_up.error();
    }

    const CellUnit unit = told ? options.cell_unit : notes.cell_unit;
    const auto counts_in = [&system](double metres) {
        return system.across == Across::length && magnitude(system.unit_across - metres) < 0.001;
    };
    // Where only the heights needed the caller's word, a system in that unit still knows its own scale.
    const bool agrees = unit == CellUnit::degrees ? system.across == Across::angle
                                                  : !unit_up.ok() && counts_in(unit == CellUnit::feet ? foot : 1);
    const bool by_system = told ? agrees : system.across != Across::unknown;
    if (has_cells && by_system) {
        GroundScale scale;
        ELEVATION_TRY(assign(scale, measure_ground(system, place.west + place.step_x * (samples.width - 1) / 2,
                                                   place.south + place.step_y * (samples.height - 1) / 2)));
        ELEVATION_TRY(set_cell_size(heightmap, place.step_x * scale.x, place.step_y * scale.y, CellUnit::metres, 0));
    } else if (has_cells) {
        ELEVATION_TRY(set_cell_size(heightmap, samples, unit));
    }

    // A survey in any kind of foot has its heights in that foot, unless it says otherwise.
    const double implied = by_system && counts_in(foot) ? system.unit_across : unit == CellUnit::feet ? foot : 1;
    heightmap.height_unit = unit_up.ok() ? unit_up->value_or(implied) : implied;
    if (system.counts_depth) {
        rescale_samples(heightmap, {.no_data = options.no_data, .scale = -1});
    }
    if (notes.system_fault) {
        place = {}; // The keys that could not be read may move it by half a cell.
    }
    place.system = Buffer<char>{allocator};
    return place.empty() ? Status{} : place.system.assign(system.wkt);
}

Result<Heightmap> place_picture(Heightmap picture, const RasterNotes& notes, const ReadOptions& options,
                                Allocator allocator) {
    PictureTurn turn = notes.turn;
    bool placed = false;
    if (notes.transform) {
        const Status status = assign(turn, turn_of(*notes.transform, picture.heights.size()));
        ELEVATION_TRY(options.cell_size == 0 ? status : Status{});
        placed = status.ok();
    } else if (notes.has_control_points && options.cell_size == 0) {
        return Error{ErrorCode::unsupported, "only control points say where it lies: warp it to a grid with "
                                             "gdalwarp -r bilinear -dstalpha IN OUT.tif, or set the option cell_size"};
    }
    const bool mirrored = options.image_origin == ImageOrigin::top_left;
    ELEVATION_TRY(turn_north_up(picture.heights, {turn.rows_run_north, turn.east_first, turn.north_first != mirrored},
                                options.limits, allocator));
    if (placed) {
        picture.georeference = georeference_of(*notes.transform, turn, picture.heights.size());
    }
    ELEVATION_TRY(measure_cells(picture, picture.heights.size(), notes, options, allocator));
    if (mirrored) {
        picture.georeference = {};
    }
    return finish_heightmap(std::move(picture), options, allocator);
}

} // namespace elevation::detail
