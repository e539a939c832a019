#include <elevation/io.hpp>
#include <elevation/survey/contours.hpp>
#include <elevation/survey/slope.hpp>

#include "ground.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <cstdlib>

namespace elevation::test {
namespace {

constexpr double cell_size = 30;

/// The real heightmaps, or the middle 400 × 400 tiles of the larger ones, each handed to GDAL as raw floats.
class GdalTrial {
public:
    GdalTrial() {
        if (!runs("gdalinfo --version")) {
            SKIP("GDAL's programs are not on PATH");
        }
    }

    void for_each_heightmap(const std::function<void(CornerGrid<const float>)>& compare) const {
        std::int32_t count = 0;
        for (const std::string& path : entries_of(real_data("heightmaps"))) {
            if (path.ends_with(".tsv")) {
                continue;
            }
            CAPTURE(path);
            const PixelEncoding colours =
                path.ends_with("terrarium.png") ? PixelEncoding::terrarium : PixelEncoding::grey;
            const Map map = must(
                load_map(path, {.encoding = path.ends_with("terrainrgb.png") ? PixelEncoding::terrain_rgb : colours}));
            const CornerGrid<const float> heights =
                map.smooth.grid().window(Rect::at({map.size.width / 2, map.size.height / 2}).grown(200));
            hand_over(heights);
            compare(heights);
            ++count;
        }
        CHECK(count == 11);
    }

    /// Runs `program` on the heights, and returns the file that it wrote.
    [[nodiscard]] std::vector<std::byte> output_of(const std::string& program, const std::string& name) const {
        const TemporaryFolder out;
        REQUIRE(runs(program + " \"" + folder_ / "in.raw" + "\" \"" + out / name + "\""));
        return file_bytes(out / name);
    }

private:
    [[nodiscard]] bool runs(const std::string& command) const {
        // NOLINTNEXTLINE(bugprone-command-processor): running GDAL's programs is the point.
        return std::system((command + " > \"" + folder_ / "log" + "\" 2>&1").c_str()) == 0;
    }

    /// An ENVI file, in which sample (x, y) lies at 30 times (x, y).
    void hand_over(CornerGrid<const float> heights) const {
        CornerLayer<float> rows = must(CornerLayer<float>::copy_of(heights.flipped()));
        std::replace_if(
            rows.cells().begin(), rows.cells().end(), [](float height) { return is_missing(height); }, -9999.0F);
        put_file(folder_ / "in.raw", std::as_bytes(rows.cells()));
        put_file(folder_ / "in.hdr", "ENVI\nsamples = " + std::to_string(heights.width()) +
                                         "\nlines = " + std::to_string(heights.height()) +
                                         "\nbands = 1\ndata type = 4\nbyte order = 0\ndata ignore value = -9999\nmap "
                                         "info = {Arbitrary, 1, 1, -15, " +
                                         std::to_string(30 * heights.height() - 15) + ", 30, 30}\n");
    }

    TemporaryFolder folder_;
};

template <class T>
T read_at(const std::vector<std::byte>& bytes, std::size_t offset) {
    T value{};
    std::memcpy(&value, &bytes.at(offset + sizeof(T) - 1) - (sizeof(T) - 1), sizeof(T));
    return value;
}

/// A piece of contour within one cell. It has no direction: GDAL's lines run either way.
struct CellPiece {
    std::int64_t rung;
    Tile cell;
    Point2 middle;
    double length;

    [[nodiscard]] std::tuple<std::int64_t, std::int32_t, std::int32_t> key() const { return {rung, cell.x, cell.y}; }
};

/// Leaves out where the two differ by design: GDAL splits every saddle the same way, runs its lines half a cell into
/// missing ground, and leaves specks where it nudges a sample that equals a contour's height. The margins are odd
/// numbers, which whole heights do not land on.
void add_pieces(CornerGrid<const float> heights, double level, double interval, std::span<const Point2> line,
                std::vector<CellPiece>& pieces) {
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Point2 middle{(line[i - 1].x + line[i].x) / 2, (line[i - 1].y + line[i].y) / 2};
        const Tile cell{static_cast<std::int32_t>(std::floor(middle.x + 1.7e-3)),
                        static_cast<std::int32_t>(std::floor(middle.y + 1.7e-3))};
        const double length = std::hypot(line[i].x - line[i - 1].x, line[i].y - line[i - 1].y);
        bool comparable = length > 0.0123;
        for_corners({4, 4}, [&](Corner at) {
            comparable &= !is_missing(heights.value_or({cell.x + at.x - 1, cell.y + at.y - 1}, gap));
        });
        for_corners({2, 2}, [&](Corner at) {
            const Corner first{static_cast<std::int32_t>(std::floor(middle.x + (at.x - 0.5) * 3.4e-3)),
                               static_cast<std::int32_t>(std::floor(middle.y + (at.y - 0.5) * 3.4e-3))};
            const auto high = [&](std::int32_t x, std::int32_t y) {
                return heights.value_or({first.x + x, first.y + y}, gap) >= level;
            };
            comparable &= high(0, 0) != high(1, 1) || high(0, 1) != high(1, 0) || high(0, 0) == high(0, 1);
        });
        // GDAL goes up and down a ridge of no width.
        for (const Corner along : {Corner{1, 0}, Corner{0, 1}}) {
            const Point2 end{middle.x - 0.5 * along.x, middle.y - 0.5 * along.y};
            const Corner first{static_cast<std::int32_t>(std::lround(end.x)),
                               static_cast<std::int32_t>(std::lround(end.y))};
            bool is_ridge = std::hypot(end.x - first.x, end.y - first.y) < 1e-3;
            for (const Corner at : {first, Corner{first.x + along.x, first.y + along.y}}) {
                is_ridge &= heights.value_or(at, gap) == level &&
                            heights.value_or({at.x + along.y, at.y + along.x}, gap) < level &&
                            heights.value_or({at.x - along.y, at.y - along.x}, gap) < level;
            }
            comparable &= !is_ridge;
        }
        if (comparable) {
            pieces.push_back({std::llround(level / interval), cell, middle, length});
        }
    }
}

/// The lines of a shapefile of PolyLineZ records, whose z is the contour's height.
std::vector<CellPiece> pieces_of_shapefile(const std::vector<std::byte>& file, CornerGrid<const float> heights,
                                           double interval) {
    std::vector<CellPiece> pieces;
    for (std::size_t record = 100; record < file.size();) {
        const std::size_t count = read_at<std::uint32_t>(file, record + 48);
        std::vector<Point2> line;
        for (std::size_t i = 0; i < count; ++i) {
            const auto point = read_at<Point2>(file, record + 56 + 16 * i);
            line.push_back({point.x / cell_size, point.y / cell_size});
        }
        add_pieces(heights, read_at<double>(file, record + 56 + 16 * count), interval, line, pieces);
        record += 72 + 24 * count;
    }
    return pieces;
}

std::size_t unmatched(std::span<const CellPiece> pieces, std::span<CellPiece> others) {
    const auto by_place = [](const CellPiece& a, const CellPiece& b) { return a.key() < b.key(); };
    std::sort(others.begin(), others.end(), by_place);
    std::size_t count = 0;
    for (const CellPiece& piece : pieces) {
        const auto [first, last] = std::equal_range(others.begin(), others.end(), piece, by_place);
        const bool found = std::any_of(first, last, [&piece](const CellPiece& other) {
            return is_close(piece.middle.x, other.middle.x, 1e-4) && is_close(piece.middle.y, other.middle.y, 1e-4) &&
                   is_close(piece.length, other.length, 1e-4);
        });
        count += found ? 0 : 1;
    }
    return count;
}

} // namespace

TEST_CASE("slope on the real heightmaps is what gdaldem gives") {
    const GdalTrial gdal;
    Workspace workspace;
    gdal.for_each_heightmap([&](CornerGrid<const float> heights) {
        const std::vector<std::byte> file = gdal.output_of("gdaldem slope -p -of ENVI", "slope.raw");
        CornerLayer<float> slope = blank<float>(heights.size());
        must(measure_slope(heights, cell_size, slope, workspace));
        std::size_t compared = 0;
        double worst = 0;
        for_corners(heights.size(), [&](Corner at) {
            const auto index =
                static_cast<std::size_t>(heights.height() - 1 - at.y) * static_cast<std::size_t>(heights.width()) +
                static_cast<std::size_t>(at.x);
            if (const auto theirs = read_at<float>(file, 4 * index); theirs >= 0) {
                // GDAL adds heights before it subtracts them, and so loses a few bits of large ones.
                const double error =
                    std::abs(slope[at] - theirs) / (1e-5 * theirs + 1e-6 * std::abs(heights[at]) + 1e-5);
                worst = error <= worst ? worst : error;
                ++compared;
            }
        });
        CHECK(worst <= 1);
        CHECK(compared > heights.size().area() / 3);
    });
}

TEST_CASE("contours of the real heightmaps are those of gdal_contour, piece by piece") {
    const GdalTrial gdal;
    Workspace workspace;
    gdal.for_each_heightmap([&](CornerGrid<const float> heights) {
        float low = 1e9F;
        float high = -1e9F;
        for_corners(heights.size(), [&](Corner at) {
            low = std::fmin(low, heights[at]);
            high = std::fmax(high, heights[at]);
        });
        const double interval = std::ceil((high - low) / 8);
        std::vector<CellPiece> theirs = pieces_of_shapefile(
            gdal.output_of("gdal_contour -3d -i " + std::to_string(std::lround(interval)), "lines.shp"), heights,
            interval);
        std::vector<CellPiece> ours;
        const Contours contours = must(find_contours(heights, workspace, {.interval = interval}));
        for (const Contour& line : contours.lines) {
            add_pieces(heights, line.height, interval, contours.points_of(line), ours);
        }
        CHECK(ours.size() > contours.points.size() / 3);
        CHECK(unmatched(ours, theirs) == 0);
        CHECK(unmatched(theirs, ours) == 0);
    });
}

} // namespace elevation::test
