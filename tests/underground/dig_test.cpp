#include <elevation/edit/holes.hpp>
#include <elevation/edit/sculpt.hpp>
#include <elevation/io/map_files.hpp>
#include <elevation/underground/readings.hpp>
#include <elevation/underground/saving.hpp>
#include <elevation/water/erosion.hpp>

#include "support/files.hpp"
#include "underground/plot.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

constexpr Conduit sewer{DigMaterial::sewer, 12};
constexpr std::array<Point3, 2> along_street{{{1, 5, 97}, {11, 5, 97}}};
constexpr std::array<Point3, 2> across_street{{{6, 1, 96}, {6, 9, 96}}};

std::vector<std::byte> every_bit(Plot& plot) {
    Map copy;
    copy.size = plot.map.size;
    must(store_underground(copy, plot.below));
    must(copy.unknown_chunks.append(std::as_bytes(plot.map.smooth.cells())));
    must(copy.unknown_chunks.append(std::as_bytes(plot.map.holes.cells())));
    must(copy.unknown_chunks.append(std::as_bytes(plot.map.blocked.cells())));
    return {copy.unknown_chunks.begin(), copy.unknown_chunks.end()};
}

TEST_CASE("untouched ground takes no memory, and has the usual strata") {
    Plot plot;
    CountingAllocator counter;
    const Underground below = must(Underground::create(plot.map.smooth, 10, {}, counter.hook()));
    const Borehole hole = below.borehole(plot.map.smooth, {12, 10});
    CHECK(counter.allocations == 0);
    CHECK(below.bytes_used() == 0);
    CHECK(hole.count == 5);
    CHECK(hole.at(100).material == DigMaterial::air);
    CHECK(hole.at(99.9) == BoreholeInterval{99'500, 100'000, DigMaterial::topsoil});
    CHECK(hole.at(90) == BoreholeInterval{88'000, 96'000, DigMaterial::soft_rock});
    CHECK(hole.at(-1e30).material == DigMaterial::hard_rock);
    CHECK(below.borehole(plot.map.smooth, {-0.1, 1}).count == 0);
    CHECK(below.borehole(plot.map.smooth, {NAN, 1}).at(0).material == DigMaterial::air);
    CHECK(Underground{}.borehole({}, {}).count == 0);
}

TEST_CASE("a pit is priced by what it goes through and by groundwater, as a borehole foretells") {
    Plot plot;
    const CornerLayer<float> water = must(CornerLayer<float>::create(plot.map.smooth.size(), 3));
    const std::vector<Point2> outline = box_outline(2, 2, 4, 3);
    const DigBill bill = must(plan_pit(plot.below, plot.map.smooth, {outline, 95}, {.water_table = water})).bill;
    CHECK(plot.below.hash() == 0);
    CHECK(bill.dug[DigMaterial::topsoil] == 100);
    CHECK(bill.dug[DigMaterial::clay] == 700);
    CHECK(bill.dug[DigMaterial::soft_rock] == 200);
    CHECK(bill.wet_cut == 400);
    CHECK(bill.cost == 100 * 5 + 700 * 8 + 200 * 25 + 400 * 25 + 1000 * 10);
    const Borehole hole = plot.below.borehole(plot.map.smooth, {3, 2.5}, water);
    CHECK(200 * hole.digging_cost(95, 500, {}) == bill.cost - bill.haul_cost);
}

TEST_CASE("grading leaves the rock where it is, and a cutting is not mended by filling it") {
    Plot plot;
    const DigBill cutting = plot.level({3, 3, 7, 7}, 90);
    CHECK(std::abs(cutting.cut - 16 * 100 * 10) < 16);
    CHECK(plot.borehole({5, 5}).at(89) == BoreholeInterval{88'000, 90'000, DigMaterial::soft_rock});
    CHECK(plot.below.bytes_used() < 400);

    const DigBill refill = plot.level({3, 3, 7, 7}, 100);
    CHECK(std::abs(refill.placed[DigMaterial::fill] - cutting.cut) < 0.01);
    plot.level({3, 3, 7, 7}, 104);
    CHECK(plot.borehole({5, 5}).at(95) == BoreholeInterval{90'000, 104'000, DigMaterial::fill});
    CHECK(plot.borehole({5, 5}).at(80).top_mm == 88'000);
}

TEST_CASE("a line is never cut unawares") {
    Plot plot;
    plot.lay({along_street, 1, 0.5, sewer});
    CHECK(plot.borehole({6, 5}).conduit_between(90, 100) == BoreholeInterval{97'000, 97'500, DigMaterial::sewer, 12});
    CHECK(plot.borehole({6, 5}).at(99).material == DigMaterial::fill);
    const std::vector<std::byte> before = every_bit(plot);
    const DigPassage trench{across_street};
    CHECK(fails(apply_dig(must(plot.plan(trench)), plot.below, plot.ground()), ErrorCode::impossible,
                "would cut sewer 12 at (6.05, 5.05), at a height of 97.5 m"));
    const DigPlan cutting =
        must(plan_dig(plot.below, plot.map.smooth, {.grading = plot.levelled({5, 4, 8, 7}, 97.2F)}));
    CHECK(fails(apply_dig(cutting, plot.below, plot.ground(), &plot.history), ErrorCode::impossible, "sewer 12"));
    CHECK(every_bit(plot) == before);

    const DigPassage bore{across_street, 1, 0.8, {DigMaterial::cable, 12}, DigMethod::bored};
    CHECK(must(plot.plan(bore, {.clearance = 0.2})).conflicts.empty());
    CHECK(must(plot.plan(bore, {.clearance = 0.3})).conflicts.size() == 1);
    CHECK(plot.lay(trench, {.around = {&sewer, 1}}).dug[DigMaterial::sewer] == 0);
    CHECK(plot.lay(trench, {.through = {&sewer, 1}}).dug[DigMaterial::sewer] == 0.5);
}

TEST_CASE("the thinnest lines cannot slip past each other or a section, at any angle") {
    for (std::int32_t turn = 0; turn < 24; ++turn) {
        const auto through_middle = [](double angle) {
            const Vector3 half{std::cos(angle), std::sin(angle), 0};
            return std::array<Point3, 2>{Point3{6, 5, 97} + half * -1, Point3{6, 5, 97} + half};
        };
        const double angle = turn * std::atan(1) / 3;
        Plot plot;
        plot.lay({through_middle(angle), 0.1, 0.1, sewer, DigMethod::bored});
        CHECK(plot.borehole({6, 5}).conduit_between(90, 100));
        const std::array<Point3, 2> other = through_middle(angle + std::atan(1) * 2);
        CHECK(must(plot.plan({other, 0.1, 0.1, {DigMaterial::cable}, DigMethod::bored})).conflicts.size() == 1);
        const std::array<Point2, 2> line{flattened(other[0]), flattened(other[1])};
        const CrossSection section = must(cross_section(plot.below, plot.map.smooth, line));
        CHECK(std::any_of(section.intervals.begin(), section.intervals.end(),
                          [](const BoreholeInterval& interval) { return interval.conduit() == sewer; }));
    }
}

TEST_CASE("a tunnel's volume depends neither on where it falls nor on how its path is divided") {
    const Plot plot;
    for (const double north : {0.0, 1.5, 6.0}) {
        const double volume = std::hypot(60, 10 * north) * 8 * 5;
        for (const double shift : {0.0, 0.03, 0.05, 0.5}) {
            for (const std::int32_t legs : {1, 50}) {
                std::vector<Point3> path;
                for (std::int32_t i = 0; i <= legs; ++i) {
                    path.push_back({2 + 6.0 * i / legs, 2 + shift + north * i / legs, 70 + 3.0 * i / legs});
                }
                const DigBill bill = must(plot.plan({path, 8, 5, {DigMaterial::tunnel}, DigMethod::bored})).bill;
                CAPTURE(north, shift, legs);
                CHECK(std::abs(bill.bored / volume - 1) < (north == 0 ? 1e-9 : 0.04));
                CHECK(bill.placed[DigMaterial::tunnel] == bill.dug[DigMaterial::hard_rock]);
            }
        }
    }
}

TEST_CASE("a passage has round bends, and may pass under itself") {
    Plot plot;
    const std::array<Point3, 5> loop{{{1, 5, 80}, {9, 5, 75}, {9, 8, 72}, {5, 8, 68}, {5, 1, 60}}};
    const DigBill bill = plot.lay({loop, 8, 4, {DigMaterial::tunnel, 1}, DigMethod::bored});
    CHECK(std::abs(bill.cut - 4 * (220 * 8 - 3 * (16 - 4 * std::acos(-1)))) < 12);
    CHECK(plot.borehole({9.25, 4.75}).at(76).material == DigMaterial::tunnel);
    CHECK(plot.borehole({9.35, 4.65}).at(76).material == DigMaterial::hard_rock);
    const Borehole crossing = plot.borehole({5, 5});
    CHECK(crossing.at(79).material == DigMaterial::tunnel);
    CHECK(crossing.at(72).material == DigMaterial::hard_rock);
    CHECK(crossing.at(66).material == DigMaterial::tunnel);
}

TEST_CASE("one undo takes back a whole road on real ground: grading, tunnel and portal") {
    Plot plot;
    plot.map = must(load_map(real_data("heightmaps/srtm_colorado.asc")));
    Map& map = plot.map;
    must(map.add_layers({.blocked = true, .holes = true}));
    plot.below = must(Underground::create(map.smooth, map.cell_size, {.column_size = 4}));
    const std::vector<std::byte> before = every_bit(plot);

    Workspace workspace;
    const std::array<Point2, 2> centreline{{{10, 10}, {22, 15}}};
    const Buffer<Station> profile =
        must(fit_profile(must(ground_profile(map.smooth, map.cell_size, centreline)), {.max_grade = 30}));
    const Earthworks road = must(plan_pad(map.smooth, map.cell_size, box_outline(8, 8, 12, 12), {}, workspace));
    const std::array<Point3, 2> path{{{10, 10, profile[0].height - 60}, {22, 15, profile.back().height - 60}}};
    const DigPassage tunnel{path, 12, 6, {DigMaterial::tunnel, 1}, DigMethod::bored};
    const DigPlan dig = must(plan_dig(plot.below, map.smooth, {.grading = road.samples, .passages = {&tunnel, 1}}));
    REQUIRE(dig.bills.size() == 2);
    CHECK(dig.bills[0].cost + dig.bills[1].cost == dig.bill.cost);
    const double spoil = dig.bills[0].cut - dig.bills[0].placed[DigMaterial::fill];
    CHECK(std::abs(spoil - (road.bill.cut - road.bill.fill)) < 0.002 * road.bill.cut);

    must(apply_dig(dig, plot.below, plot.ground(), &plot.history));
    must(punch_holes(plot.ground(), Rect::at({30, 30}), &plot.history.surface()));
    const std::vector<std::byte> after = every_bit(plot);
    CHECK(must(plot.history.undo(plot.below, plot.ground())) == dig.area.joined(Rect::at({30, 30})));
    CHECK(every_bit(plot) == before);
    must(plot.history.redo(plot.below, plot.ground()));
    CHECK(every_bit(plot) == after);
}

TEST_CASE("a full history forgets above and below together") {
    Plot plot{{40, 40}, 2};
    plot.history = must(DigHistory::create(8192));
    Workspace workspace;
    std::vector<std::vector<std::byte>> moments{every_bit(plot)};
    for (std::int32_t i = 0; i < 90; ++i) {
        const double x = 3 + i % 30;
        if (i % 3 != 0 || i > 60) {
            must(sculpt(plot.ground(), {.centre = {x, 4}, .radius = 3}, workspace, &plot.history.surface()));
        }
        if (i % 3 != 1 && i < 80) {
            const std::vector<Point2> outline = box_outline(x, 20, x + 1, 22);
            must(apply_dig(must(plan_pit(plot.below, plot.map.smooth, {outline, 99.0 - i})), plot.below, plot.ground(),
                           &plot.history));
        }
        must(plot.history.end_stroke(plot.ground()));
        moments.push_back(every_bit(plot));
        if (i % 10 == 9) {
            const std::size_t kept = plot.history.undo_count();
            CHECK((kept > 1 && kept < 40));
            for (std::size_t step = 0; step < 2 * (kept + 1); ++step) {
                must(step <= kept ? plot.history.undo(plot.below, plot.ground())
                                  : plot.history.redo(plot.below, plot.ground()));
                REQUIRE(every_bit(plot) == moments[static_cast<std::size_t>(plot.history.stroke_number())]);
            }
            REQUIRE(plot.history.stroke_number() == moments.size() - 1);
        }
    }
}

TEST_CASE("a stroke can be cancelled, and a stale plan or history is refused") {
    Plot plot;
    const DigPlan line = must(plot.plan({along_street, 1, 0.5, sewer}));
    const std::vector<std::byte> before = every_bit(plot);
    const DigPlan mound = must(plan_dig(plot.below, plot.map.smooth, {.grading = plot.levelled({5, 5, 6, 6}, 101)}));
    must(apply_dig(mound, plot.below, plot.ground(), &plot.history));
    CHECK(fails(validate(line, plot.below, plot.ground()), ErrorCode::invalid_argument, "has changed since"));
    CHECK(must(plot.history.cancel_stroke(plot.below, plot.ground())) == mound.area);
    CHECK(every_bit(plot) == before);
    CHECK(plot.history.redo_count() == 0);

    plot.act(line);
    CHECK(must(plot.history.cancel_stroke(plot.below, plot.ground())).empty());
    CHECK(fails(apply_dig(line, plot.below, plot.ground()), ErrorCode::invalid_argument, "has changed since"));
    must(apply_dig(must(plan_dig(plot.below, plot.map.smooth, {.removals = {&sewer, 1}})), plot.below, plot.ground()));
    CHECK(plot.borehole({6, 5}).at(97.2) == BoreholeInterval{97'000, 100'000, DigMaterial::fill});
    CHECK(fails(plot.history.undo(plot.below, plot.ground()), ErrorCode::invalid_argument, "without the history"));

    const Layer<std::uint8_t> locks = must(Layer<std::uint8_t>::create(plot.map.size, 1));
    CHECK(fails(validate(mound, plot.below, {.heights = plot.map.smooth, .locked = locks}), ErrorCode::impossible,
                "locked"));
}

TEST_CASE("a dig that runs out of memory changes nothing") {
    for (std::size_t allowed = 0;; ++allowed) {
        CountingAllocator counter;
        Plot plot{{12, 10}, 2};
        plot.below = must(Underground::create(plot.map.smooth, 2, {}, counter.hook()));
        plot.history = must(DigHistory::create(1 << 16, counter.hook()));
        const std::vector<std::byte> before = every_bit(plot);
        const DigPassage line{along_street, 1, 0.5, sewer};
        counter.refuse_after = counter.allocations + allowed;
        const Result<DigPlan> dig =
            plan_dig(plot.below, plot.map.smooth, {.grading = plot.levelled({2, 2, 4, 4}, 99), .passages = {&line, 1}},
                     {}, counter.hook());
        const Result<Rect> done = dig ? apply_dig(*dig, plot.below, plot.ground(), &plot.history) : dig.error();
        counter.refuse_after = SIZE_MAX;
        if (done) {
            break;
        }
        REQUIRE(done.error().code() == ErrorCode::out_of_memory);
        must(plot.history.end_stroke(plot.ground()));
        REQUIRE((every_bit(plot) == before && plot.history.undo_count() == 0));
    }
}

TEST_CASE("bad digs and geologies are named") {
    Plot plot;
    const auto refuses = [&](const DigPassage& passage, std::string_view words, const DigOptions& options = {}) {
        return fails(plot.plan(passage, options), ErrorCode::invalid_argument, words);
    };
    using Path = std::vector<Point3>;
    CHECK(refuses({Path{{1, 1, 90}, {13, 1, 90}}}, "passage 0: point 1 of path is (13, 1), off the map"));
    CHECK(refuses({Path{{1, 1, 90}, {2, 1, NAN}}}, "point 1 of path: z"));
    CHECK(refuses({Path{{1, 1, 90}, {1, 1, 80}}}, "shaft"));
    CHECK(refuses({Path{{1, 1, 90}}}, "fewer than 2"));
    CHECK(refuses({along_street, 0}, "width"));
    CHECK(refuses({along_street, 1, 1, {DigMaterial::clay}}, "holds names clay"));
    CHECK(refuses({along_street, 1, 1, {DigMaterial::cable, max_conduit_id + 1}}, "id 4194304"));
    CHECK(refuses({along_street}, "prices.wet_cut", {.prices = {.wet_cut = -1}}));
    const std::array<GradedSample, 2> twice{{{1, 1, 100, 99}, {1, 1, 100, 98}}};
    CHECK(fails(plan_dig(plot.below, plot.map.smooth, {.grading = twice}), ErrorCode::invalid_argument, "twice"));
    CHECK(fails(plan_dig(plot.below, Plot{{3, 3}}.map.smooth, {}), ErrorCode::size_mismatch, "heights"));
    const Plot wide{{200, 200}, 64};
    CHECK(fails(plan_pit(wide.below, wide.map.smooth, {box_outline(0, 0, 200, 200)}), ErrorCode::too_large, "columns"));

    std::vector<Path> paths;
    std::vector<DigPassage> stacked;
    paths.reserve(17);
    stacked.reserve(17);
    for (std::uint32_t i = 0; i < 17; ++i) {
        stacked.push_back({paths.emplace_back(Path{{1, 1, 2.0 * i}, {2, 1, 2.0 * i}}), 1, 1, sewer, DigMethod::bored});
    }
    CHECK(fails(plan_dig(plot.below, plot.map.smooth, {.passages = stacked}), ErrorCode::too_large, "more than 16"));

    const std::array<Stratum, 1> pipes{{{DigMaterial::sewer, 1}}};
    CHECK(fails(Underground::create(plot.map.smooth, 10, {pipes}), ErrorCode::invalid_argument, "stratum 0: material"));
    CHECK(fails(Underground::create(plot.map.smooth, 0), ErrorCode::invalid_argument, "cell_size"));
    plot.map.smooth[{5, 5}] = missing_height;
    CHECK(refuses({along_street}, "the ground is missing"));
    const Underground taken = std::move(plot.below);
    CHECK(!plot.plan({along_street}).ok());
}

TEST_CASE("erosion wears soil sooner than the rock that it lays bare") {
    const Plot natural{{24, 24}, 10, {}, 3};
    std::array<double, 2> eroded{};
    for (const bool is_stripped : {false, true}) {
        Plot plot{{24, 24}, 10, {.natural_ground = natural.map.smooth}, 3};
        CornerLayer<float> hardness = must(CornerLayer<float>::create(plot.map.smooth.size()));
        for (float& height : plot.map.smooth.cells()) {
            height -= is_stripped ? 20.0F : 0.0F;
        }
        must(find_hardness(plot.below, plot.map.smooth, hardness));
        CHECK(std::abs(hardness[{24, 24}] - (is_stripped ? 0.95 : 0.175)) < 1e-4);
        Workspace workspace;
        eroded[is_stripped ? 1 : 0] =
            must(erode(plot.ground(), workspace, {.cell_size = 10, .steps = 5, .hardness = hardness})).eroded;
    }
    CHECK(eroded[0] > 5 * eroded[1]);
}

TEST_CASE("a section follows its line, and coarse voxels keep a thin one") {
    Plot plot{{12, 10}, 10, {}, 1};
    const std::array<Point3, 2> buried{{{1, 5, -2}, {11, 5, -2}}};
    plot.lay({.path = buried, .height = 0.1, .holds = sewer, .follows_ground = true});
    const std::array<Point2, 4> line{{{2, 1}, {2, 8}, {2, 8}, {5, 8}}};
    const CrossSection section = must(cross_section(plot.below, plot.map.smooth, line, {.spacing = 10}));
    REQUIRE(section.strips.size() == 11);
    CHECK(section.strips[9].at == Point2{4, 8});
    CHECK(section.strips[9].distance == 90);
    CHECK(std::ranges::equal(section.intervals_of(section.strips[9]), plot.borehole({4, 8}).intervals()));
    CHECK(fails(cross_section(plot.below, plot.map.smooth, line, {.spacing = 1e-5}), ErrorCode::too_large, "strips"));

    std::array<DigMaterial, 3> voxels{};
    must(read_voxels(plot.below, plot.map.smooth, {Rect::at({60, 50}), 98, 4, 3}, voxels));
    CHECK(voxels == std::array{DigMaterial::soft_rock, DigMaterial::sewer, DigMaterial::air});
    CHECK(fails(read_voxels(plot.below, plot.map.smooth, {everywhere, 0, 1, 3}, voxels), ErrorCode::size_mismatch,
                "out"));
}

} // namespace
} // namespace elevation::test
