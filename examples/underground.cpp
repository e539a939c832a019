// Grades a site, digs a basement, lays lines and bores a tunnel, and draws a section through them to underground.png.
//
//   underground [MAP [X Y]]    a heightmap in metres, and the tile where the section starts; it runs 320 m east

#include <elevation/io/map_files.hpp>
#include <elevation/survey/land.hpp>
#include <elevation/underground/dig.hpp>

#include "common/countryside.hpp"
#include "common/must.hpp"
#include "picture/overlays/section.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace {

using namespace elevation;
using program::must;

/// The ground along the section, in metres east and north of its start.
struct Street {
    Map& map;
    Underground below;
    Point2 start;

    [[nodiscard]] Point2 at(double east, double north) const {
        return {start.x + east / map.cell_size, start.y + north / map.cell_size};
    }

    [[nodiscard]] Point3 at(double east, double north, double z) const {
        return {at(east, north).x, at(east, north).y, z};
    }

    [[nodiscard]] std::array<Point2, 4> plot(double west, double east, double half_width) const {
        return {at(west, -half_width), at(east, -half_width), at(east, half_width), at(west, half_width)};
    }

    [[nodiscard]] double ground(double east) const {
        return below.borehole(map.smooth, at(east, 0)).ground_mm / 1000.0;
    }

    /// Carries out a plan and prints its bill, or says why not.
    void build(const char* name, const DigPlan& dig) {
        if (const Result<Rect> done = apply_dig(dig, below, EditableGround::of(map)); !done) {
            fmt::print("{:<9} refused: {}\n", name, done.error().message());
            return;
        }
        fmt::print("{:<9} costs {:>9.0f} for {:.0f} m3, {:.0f} of them wet:", name, dig.bill.cost, dig.bill.cut,
                   dig.bill.wet_cut);
        for (std::size_t i = 0; i < material_count; ++i) {
            if (dig.bill.dug.values[i] > 0) {
                fmt::print("  {} {:.0f}", name_of(static_cast<DigMaterial>(i)), dig.bill.dug.values[i]);
            }
        }
        fmt::print("\n");
    }
};

} // namespace

int main(int argc, char** argv) {
    Workspace workspace;
    Map map = must(argc > 1 ? load_map(argv[1]) : program::countryside(1, {64, 64}, workspace));
    const Point2 start =
        argc > 3 ? Point2{std::strtod(argv[2], nullptr), std::strtod(argv[3], nullptr)} : Point2{20, 32};
    Street street{map, must(Underground::create(map.smooth, map.cell_size)), start};
    const LandInputs inputs{.heights = map.smooth, .cell_size = map.cell_size};
    Land land = must(Land::create(inputs, workspace));
    const DigOptions options{.water_table = land.water_table()};

    const Earthworks pad = must(plan_pad(map.smooth, map.cell_size, street.plot(50, 170, 30), {}, workspace));
    const std::array<Point2, 4> outline = street.plot(95, 125, 10);
    const DigPit basement{outline, pad.pad_height.value_or(0) - 6};
    street.build("site",
                 must(plan_dig(street.below, map.smooth, {.grading = pad.samples, .pits = {&basement, 1}}, options)));
    must(land.update(inputs, pad.area, workspace));

    const std::array<Point3, 2> across{street.at(230, -40, -4.5), street.at(230, 40, -4.5)};
    const std::array<Point3, 2> along{street.at(180, 0, -2), street.at(310, 0, -2)};
    const std::array<Point3, 2> deep{street.at(10, -10, street.ground(10) - 24),
                                     street.at(310, 10, street.ground(310) - 24)};
    const std::array<Point3, 2> careless{street.at(270, -20, -3), street.at(270, 20, -3)};
    const auto lay = [&](const char* name, const DigPassage& passage) {
        street.build(name, must(plan_passage(street.below, map.smooth, passage, options)));
    };
    lay("sewer", {.path = across, .width = 3, .height = 1.5, .holds = {DigMaterial::sewer, 1}, .follows_ground = true});
    lay("main", {.path = along, .height = 0.6, .holds = {DigMaterial::water_main, 1}, .follows_ground = true});
    lay("tunnel",
        {.path = deep, .width = 10, .height = 6, .holds = {DigMaterial::tunnel, 1}, .method = DigMethod::bored});
    lay("trench", {.path = careless, .follows_ground = true});

    const std::array<Point2, 2> line{street.at(0, 0), street.at(320, 0)};
    const CrossSection section =
        must(cross_section(street.below, map.smooth, line, {.water_table = land.water_table()}));
    must(picture::section_picture(section, {.title = "A graded site, a basement, two lines and a tunnel"})
             .save("underground.png"));
    fmt::print("The underground holds {} bytes. Wrote underground.png\n", street.below.bytes_used());
}
