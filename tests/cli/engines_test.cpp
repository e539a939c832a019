// Each importer's way of reading a file, written again from its source, and given the numbers that `export` prints.

#include <elevation/core/frame.hpp>
#include <elevation/io/map_files.hpp>

#include "cli/program.hpp"
#include "support/outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <sstream>

namespace elevation::test {
namespace {

/// In metres from the south-west corner. No turn or mirror leaves it the same.
double lopsided_height(double east, double north) { return -40 + 0.2 * east + 0.05 * north + 1e-4 * east * north; }

void save_lopsided(const Program& program, Size tiles, double cell_x, double cell_y) {
    Map map;
    map.size = tiles;
    map.cell_size = std::sqrt(cell_x * cell_y);
    map.cell_aspect = cell_x / cell_y;
    map.smooth_scale = static_cast<float>(1 / map.cell_size);
    must(map.add_layers({.smooth = true}));
    for (std::int32_t y = 0; y <= tiles.height; ++y) {
        for (std::int32_t x = 0; x <= tiles.width; ++x) {
            map.smooth[{x, y}] = static_cast<float>(lopsided_height(x * cell_x, y * cell_y));
        }
    }
    must(save_map(program.path("m.elev"), map));
}

/// The numbers on the rest of the line that holds `name`.
std::vector<double> setting(const std::string& printed, const std::string& name) {
    const std::size_t start = printed.rfind(name);
    REQUIRE(start != std::string::npos);
    std::string line = printed.substr(start + name.size(), printed.find('\n', start) - start - name.size());
    std::ranges::replace(line, ',', ' ');
    std::ranges::replace(line, 'x', ' ');
    std::istringstream words{line};
    std::vector<double> numbers;
    for (double number = 0; words >> number;) {
        numbers.push_back(number);
    }
    REQUIRE(!numbers.empty());
    return numbers;
}

/// In the file's own order.
std::vector<double> samples_in(const std::string& path) {
    std::vector<double> samples;
    if (path.ends_with(".png") || path.ends_with(".exr")) {
        const Heightmap picture = must(load_heightmap(path, {.image_origin = ImageOrigin::top_left}));
        samples.assign(picture.heights.cells().begin(), picture.heights.cells().end());
        return samples;
    }
    const std::vector<std::byte> bytes = file_bytes(path);
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        samples.push_back(std::to_integer<int>(bytes[i]) + 256 * std::to_integer<int>(bytes[i + 1]));
    }
    return samples;
}

struct Imported {
    Size size{};
    std::function<Point3(int column, int row, double sample)> place{};
};

Size size_setting(const std::string& printed, const std::string& name) {
    const std::vector<double> sides = setting(printed, name);
    return {static_cast<int>(sides.front()), static_cast<int>(sides.back())};
}

Imported as_unity(const std::string& printed) {
    const Size size = size_setting(printed, "Resolution");
    CHECK((size.width >= 33 && size.width <= 4097 && std::has_single_bit(static_cast<unsigned>(size.width - 1))));
    return {size, [last = size.width - 1, box = setting(printed, "Terrain Size"),
                   at = setting(printed, "Position")](int column, int row, double sample) {
                return Point3{at.at(0) + box.at(0) * column / last, at.at(1) + box.at(1) * sample / 65536,
                              at.at(2) + box.at(2) * row / last};
            }};
}

Imported as_unreal(const std::string& printed) {
    const int section = size_setting(printed, "Section Size").width;
    const int side = section * size_setting(printed, "Sections Per Component").width;
    const Size components = size_setting(printed, "Number of Components");
    const Size size{components.width * side + 1, components.height * side + 1};
    CHECK((section >= 7 && section <= 255 && std::has_single_bit(static_cast<unsigned>(section + 1))));
    CHECK((side <= 2 * section && std::max(components.width, components.height) <= 32));
    CHECK(size == size_setting(printed, "Overall Resolution"));
    const Tile shift{-components.width * side / 2, -components.height * side / 2};
    return {size, [shift, scale = setting(printed, "Scale"), at = setting(printed, "Location")](int column, int row,
                                                                                                double sample) {
                return Point3{at.at(0) + (column + shift.x) * scale.at(0), at.at(1) + (row + shift.y) * scale.at(1),
                              at.at(2) + (sample - 32768) / 128 * scale.at(2)};
            }};
}

Imported as_terrain3d(const std::string& printed) {
    const bool is_r16 = printed.find("R16") != std::string::npos;
    const double spacing = std::clamp(setting(printed, "  Vertex Spacing").at(0), 0.25, 100.0);
    return {size_setting(is_r16 ? printed : "^" + printed, is_r16 ? "R16 Size" : "^"),
            [=, range = is_r16 ? setting(printed, "R16 Range") : std::vector{0.0, 65535.0},
             at = setting(printed, "Import Position"), scale = setting(printed, "Import Scale").at(0),
             offset = setting(printed, "Height Offset").at(0)](int column, int row, double sample) {
                const double height = sample / 65535 * (range.at(1) - range.at(0)) + range.at(0);
                return Point3{at.at(0) + column * spacing, height * scale + offset, at.at(1) + row * spacing};
            }};
}

bool is_lacking(const Printed& printed) { return printed.err.find("this build lacks") != std::string::npos; }

} // namespace

TEST_CASE("each importer, given the printed numbers, puts every sample at its place and height") {
    struct Export {
        const char* engine;
        const char* file;
        Imported (*import)(const std::string&);
        Frame metres;
    };
    const std::array exports{Export{"unity", "t.raw", as_unity, Frame::unity()},
                             Export{"unreal", "t.png", as_unreal, Frame::unreal()},
                             Export{"unreal", "t.r16", as_unreal, Frame::unreal()},
                             Export{"terrain3d", "t.r16", as_terrain3d, Frame::godot()},
                             Export{"terrain3d", "t.exr", as_terrain3d, Frame::godot()}};
    const Program program;
    for (const auto& [tiles, cell_x, cell_y] :
         {std::tuple{Size{32, 32}, 10.0, 10.0}, {Size{70, 21}, 4.0, 4.0}, {Size{21, 42}, 6.0, 9.0}}) {
        save_lopsided(program, tiles, cell_x, cell_y);
        for (const Export& to : exports) {
            const Printed printed = program.run(std::string{"export m.elev --for "} + to.engine + " -o " + to.file);
            if (is_lacking(printed)) {
                continue;
            }
            CAPTURE(tiles, to.file, printed.out, printed.err);
            REQUIRE((printed.status == 0 && printed.err.empty()));
            const Imported imported = to.import(printed.out);
            const std::vector<double> samples = samples_in(program.path(to.file));
            REQUIRE(samples.size() == imported.size.area());
            const std::vector<double> origin = setting(printed.out, "lies at");
            Frame frame = to.metres;
            frame.origin = {origin.at(0), origin.at(1), origin.at(2)};
            double worst = 0;
            Point2 low{1e9, 1e9};
            Point2 high{-1e9, -1e9};
            for (int i = 0; i < imported.size.width * imported.size.height; ++i) {
                const Point3 at = frame.to_map(imported.place(i % imported.size.width, i / imported.size.width,
                                                              samples[static_cast<std::size_t>(i)]));
                worst = std::max(worst, std::abs(at.z - lopsided_height(at.x, at.y)));
                low = {std::min(low.x, at.x), std::min(low.y, at.y)};
                high = {std::max(high.x, at.x), std::max(high.y, at.y)};
            }
            CHECK(worst < 0.001); // Half a step of 16 bits is 0.0007 m.
            CHECK(std::hypot(low.x, low.y) < 1e-4);
            CHECK(std::hypot(high.x - tiles.width * cell_x, high.y - tiles.height * cell_y) < 1e-4);
        }
    }
}

TEST_CASE("export --for heeds a range, and refuses a file that the importer cannot read") {
    const Program program;
    save_lopsided(program, {8, 8}, 10, 10);
    const std::string printed = program.output_of("export m.elev --for terrain3d --output-range=-100,900 -o t.r16");
    CHECK(setting(printed, "R16 Range") == std::vector{-100.0, 900.0});
    CHECK(program.run("export m.elev --for unity -o t.png").is_failure(".raw for Unity"));
    CHECK(program.run("export m.elev --for terrain3d -o t.png").is_failure("for Terrain3D"));
    CHECK(program.run("export m.elev --for blender -o t.png").is_failure("unity|unreal|terrain3d"));
    CHECK(program.run("export m.elev --output-range 0,9 -o t.exr").is_failure("--output-range"));
    put_file(program.path("gap.asc"), "ncols 2 nrows 2 cellsize 1 nodata_value 0 1 2 0 4");
    CHECK(program.run("export gap.asc --for unreal -o t.png").is_failure("--fill-gaps"));
    program.output_of("export gap.asc --for unreal --fill-gaps -o t.png");
}

TEST_CASE("mesh writes texture coordinates, metres and fewer triangles") {
    const Program program;
    save_lopsided(program, {8, 4}, 4, 9);
    program.output_of("mesh m.elev --metres -o m.obj");
    const std::string obj = file_text(program.path("m.obj"));
    CHECK(obj.find("\nv 32 36 -31.68") != std::string::npos);
    CHECK(obj.find("\nvt 1 1\nvn ") != std::string::npos);
    CHECK(obj.find("\nf 1/1/1 2/2/2 4/4/4\n") != std::string::npos);
    program.output_of("mesh m.elev --metres --area 2,1,4x2 -o m.obj");
    CHECK(file_text(program.path("m.obj")).starts_with("v 8 9 -37.94"));
    CHECK(file_text(program.path("m.obj")).find("\nvt 0 0\nvt 0.25 0\nvt 0 0.5\n") != std::string::npos);
    program.output_of("mesh m.elev --metres --no-uvs --frame unreal -o m.obj");
    CHECK(file_text(program.path("m.obj")).find("\nv 3200 -3600 -3168.") != std::string::npos);
    CHECK(file_text(program.path("m.obj")).find("vt") == std::string::npos);

    // The first vertex is the south-west corner, which is the bottom left of a picture. Its uv follows the normals.
    program.output_of("mesh m.elev --metres -o m.glb");
    const std::string glb = file_text(program.path("m.glb"));
    CHECK(glb.find(R"("TEXCOORD_0":2},"indices":3)") != std::string::npos);
    std::array<float, 4> uvs{};
    std::memcpy(uvs.data(), &glb.at(glb.find("BIN") + 4 + std::size_t{45} * 24), sizeof uvs);
    CHECK(uvs == std::array{0.0F, 1.0F, 0.125F, 1.0F});

    CHECK(program.run("mesh m.elev --metres --tile-size 2 -o m.obj").is_failure("--metres"));
    CHECK(program.run("mesh m.elev --metres --max-error=-1 -o m.obj").is_failure("--max-error"));
    program.output_of("generate --size 64x64 -o g.elev");
    CHECK(program.run("mesh g.elev --metres -o m.obj").is_failure("cell size"));
    if (const Printed printed = program.run("mesh m.elev --metres --max-error 0.5 -o m.glb"); !is_lacking(printed)) {
        CHECK(setting(printed.err, "elevation:").at(0) < 40);
        CHECK(setting(printed.err, "of 64 triangles, at most").at(0) <= 0.5);
        CHECK(file_text(program.path("m.glb")).size() < glb.size());
    }
}

} // namespace elevation::test
