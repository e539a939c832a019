#include <elevation/generate/generate.hpp>
#include <elevation/surface/height.hpp>
#include <elevation/surface/pick.hpp>

#include "surface/picker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace elevation::test {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr Vector3 down{0, 0, -1};

/// Through a point near the ground, at a pitch from 2° to 90°. Some run level or upwards, and some along an axis.
Ray random_ray(const Surface& surface, Random& random, double farthest) {
    const Point2 spot{uniform(random, 0, surface.size().width), uniform(random, 0, surface.size().height)};
    const float ground =
        height_at(surface, spot).value_or(surface.tier_height * static_cast<float>(surface.tiers.level_at({})));
    const Point3 target{spot.x, spot.y, ground + uniform(random, -0.5, 1)};
    const double pitches[]{2, 5, 30, 90, uniform(random, 2, 90), uniform(random, 2, 20), 0, uniform(random, -40, 0)};
    const double pitch = pitches[random.below(8)] * degree;
    const double heading = random.below(4) == 0 ? 45 * degree * random.below(8) : uniform(random, 0, 360) * degree;
    const Vector3 direction{std::cos(pitch) * std::cos(heading), std::cos(pitch) * std::sin(heading), -std::sin(pitch)};
    const Point3 origin = target + direction * -uniform(random, 0, random.below(4) == 0 ? farthest : 20);
    return {origin, direction * std::exp(uniform(random, -3, 3))};
}

/// Holds every way of picking to brute force. Returns how many rays met each kind of thing.
std::array<int, 4> check_against_mesh(const Surface& surface, std::span<const Ray> rays, const PickOptions& options) {
    const Triangles mesh{surface, options.area};
    const std::vector<std::vector<Hit>> ways = Picker{surface}.pick_all(rays, options);
    std::array<int, 4> kinds{};
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Point3 origin = rays[i].origin;
        const bool underground = options.area.contains(Frame{}.tile_at(origin)) &&
                                 origin.z < height_at(surface, {origin.x, origin.y}).value_or(-1e30F) - 1e-4;
        ++kinds[static_cast<std::size_t>(ways[0][i].kind)];
        for (std::size_t way = 0; way < ways.size(); ++way) {
            const Hit& hit = ways[way][i];
            const auto is_same = [&](const std::vector<Hit>& other) { return other[i] == hit; };
            if (std::any_of(ways.data(), &ways[way], is_same)) {
                continue;
            }
            std::string fault = underground != (hit.kind == HitKind::underground) ? "underground or not" : "";
            fault += underground ? "" : mesh.fault_of(hit, rays[i], options.max_distance);
            if (!fault.empty()) {
                FAIL("ray " << i << ", way " << way << ", kind " << int(hit.kind) << " at " << hit.distance << ": "
                            << fault);
            }
        }
    }
    return kinds;
}

std::vector<Ray> random_rays(const Surface& surface, std::uint64_t seed, std::size_t count, double farthest) {
    Random random{seed, 3};
    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        ray = random_ray(surface, random, farthest);
    }
    return rays;
}

} // namespace

TEST_CASE("a pick is the first triangle of the mesh, for any tier height and pitch") {
    std::array<int, 4> kinds{};
    for (std::uint64_t variant = 0; variant < 56; ++variant) {
        CAPTURE(variant);
        const Map map = random_scene(variant, variant < 6 ? awkward_sizes()[variant] : Size{21, 18});
        const StridedSurface strided{map};
        const PickOptions options{.max_distance = variant % 9 == 8 ? 12 : 1e10,
                                  .area = variant % 6 == 1 && variant > 6 ? Rect{3, 5, 14, 15} : everywhere};
        const std::array<int, 4> found =
            check_against_mesh(strided.surface(), random_rays(map.surface(), variant, 151, 1e5), options);
        for (std::size_t kind = 0; kind < 4; ++kind) {
            kinds[kind] += found[kind];
        }
    }
    CHECK(*std::min_element(kinds.begin(), kinds.end()) > 250);
}

TEST_CASE("long rays over generated maps hit the mesh") {
    for (const float tier_height : {0.25F, 4.0F}) {
        Map map = must(generate({.seed = 5, .width = 150, .height = 48}));
        map.tier_height = tier_height;
        CHECK(check_against_mesh(map.surface(), random_rays(map.surface(), 1, 100, 400), {})[1] > 25);
    }
}

TEST_CASE("every way of picking agrees with the scalar march over many rays") {
    const auto check_many = [](const Surface& surface, std::size_t count, const PickOptions& options) {
        const std::vector<Ray> rays = random_rays(surface, 6, count, 200);
        const std::vector<std::vector<Hit>> ways = Picker{surface}.pick_all(rays, options);
        std::vector<Ray> disputed;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const auto differs = [&](const std::vector<Hit>& hits) {
                const Hit& wanted = ways[0][i];
                return hits[i].kind != wanted.kind || length_of(hits[i].point - wanted.point) > 0.001 ||
                       length_of(vector_of(hits[i].normal) + vector_of(wanted.normal) * -1) > 0.001;
            };
            if (std::any_of(ways.begin(), ways.end(), differs)) {
                disputed.push_back(rays[i]);
            }
        }
        // A ray that all but touches the ground has more than one right answer.
        REQUIRE(disputed.size() < count / 300);
        check_against_mesh(surface, disputed, options);
    };
    check_many(must(generate({.seed = 3, .width = 70, .height = 45})).surface(), 30000, {});
    for (std::uint64_t variant = 0; variant < 32; ++variant) {
        CAPTURE(variant);
        check_many(
            random_scene(variant, {40, 33}).surface(), 2000,
            {.max_distance = variant % 5 == 4 ? 30 : 1e10, .area = variant % 3 == 2 ? Rect{3, 5, 34, 22} : everywhere});
    }
}

TEST_CASE("rays that start on the ground leave it alike in every way of picking") {
    for (std::uint64_t variant = 0; variant < 16; ++variant) {
        CAPTURE(variant);
        const Map map = random_scene(variant, {30, 25});
        Random random{variant, 9};
        std::vector<Ray> rays;
        for (int i = 0; i < 1500; ++i) {
            const Point2 anywhere{uniform(random, 0, 30), uniform(random, 0, 25)};
            const Point2 spot = i % 3 == 0 ? centre_of(tile_at(anywhere)) : anywhere;
            const Vector3 sun{uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -0.1, 1.5)};
            rays.push_back(
                {{spot.x, spot.y, height_at(map.surface(), spot).value_or(0)}, i % 5 == 0 ? Vector3{-1, 1, 0.9} : sun});
        }
        const std::vector<std::vector<Hit>> ways = Picker{map.surface()}.pick_all(rays);
        for (const std::vector<Hit>& hits : ways) {
            int differ = 0;
            for (std::size_t i = 0; i < rays.size(); ++i) {
                differ += hits[i].kind != ways[0][i].kind || length_of(hits[i].point - ways[0][i].point) > 0.01;
            }
            CHECK(differ == 0);
        }
    }
}

TEST_CASE("level, rising and sinking rays cross a long plain to the cliff at its end") {
    Map map;
    map.size = {1500, 3};
    map.level = must(Layer<std::uint8_t>::create(map.size));
    map.level[{1499, 1}] = 9;
    Picker picker{map.surface()};
    for (const double x : {-40.25, 0.25, 900.25, 1298.25, 1300.25, 1490.25}) {
        for (const double z : {2.0, 4.0, 7.0}) {
            const Point3 from{x, 1.25, 4};
            const Point3 to{1499, 1.75, z};
            picker.expect({from, to - from}, HitKind::wall, to);
        }
        picker.expect({{x, 1.25, 12}, Point3{1499, 1.75, 8} - Point3{x, 1.25, 12}}, HitKind::wall, {1499, 1.75, 8});
    }
}

TEST_CASE("precision holds along the longest maps, for lanes and for the march") {
    for (const std::int32_t length : {32000, max_side}) {
        Map map = random_scene(1, {length, 1});
        map.smooth[{9, 0}] = 4000;
        Random random{2};
        std::vector<Ray> rays;
        for (int i = 0; i < 16; ++i) {
            const Vector3 direction{i % 2 == 0 ? 1.0 : -1.0, uniform(random, -1e-6, 1e-6),
                                    -uniform(random, 0.002, 0.2)};
            const double x = i < 4 ? length - 1.5 : uniform(random, 0, length);
            const Point3 target{x, 0.4, height_at(map.surface(), {x, 0.4}).value_or(0) - 0.01};
            rays.push_back({target + direction * -uniform(random, 100, i < 8 ? 1000 : 4000), direction});
        }
        CHECK(check_against_mesh(map.surface(), rays, {})[0] == 0);
    }
}

TEST_CASE("a ray's hit does not depend on the rest of its batch") {
    Map map = must(generate({.seed = 9, .width = 200, .height = 200}));
    for (std::int32_t i = 0; i < 400; ++i) {
        map.smooth[{i % 20 * 10, i / 20 * 10}] = missing_height;
    }
    std::vector<Ray> rays = random_rays(map.surface(), 4, 3000, 300);
    for (std::size_t i = 0; i < rays.size(); i += 37) {
        rays[i].direction = rays[i].direction * (i % 2 == 0 ? 1e153 : 1e-87);
    }
    Picker picker{map.surface()};
    const std::vector<std::vector<Hit>> whole = picker.pick_all(rays);
    for (std::size_t first = 0, count = 1; first + count <= rays.size(); first += count, count += 13) {
        const std::vector<std::vector<Hit>> part = picker.pick_all({&rays[first], count});
        for (std::size_t way = 0; way < whole.size(); ++way) {
            CHECK(std::equal(part[way].begin(), part[way].end(), &whole[way][first]));
        }
    }
}

TEST_CASE("vertical rays hit on grid lines, corners, diagonals and the map's edge") {
    Picker picker{Surface{.tiers = {.size = {20, 20}}}};
    const Point2 spots[]{{5, 3.5}, {3.5, 8}, {4, 4}, {6.25, 6.25}, {0, 0}, {20, 20}, {20, 0.5}, {16, 0}};
    for (const Point2 spot : spots) {
        picker.expect({{spot.x, spot.y, 10}, down}, HitKind::ground, {spot.x, spot.y, 0});
        picker.expect({{spot.x, spot.y, 10}, {-0.0, -0.0, -1}}, HitKind::ground, {spot.x, spot.y, 0});
    }
    picker.expect({{20.001, 3, 10}, down}, HitKind::miss);
    picker.expect({{3, -1e-9, 10}, down}, HitKind::miss);
}

TEST_CASE("slanted rays hit the last row and column, from inside and out") {
    Picker picker{Surface{.tiers = {.size = {20, 20}}}};
    const Point3 targets[]{{19.9, 7, 0}, {7, 19.999, 0}, {0.001, 0.001, 0}, {19.5, 19.5, 0},
                           {10, 10, 0},  {20, 5, 0},     {0, 0, 0}};
    for (const Point3 target : targets) {
        for (const Point3 origin : {Point3{10, 10, 5}, Point3{-30, 7, 9}, Point3{45, 45, 2}, Point3{3, -1e8, 1e8}}) {
            picker.expect({origin, target - origin}, HitKind::ground, target);
        }
    }
}

TEST_CASE("a camera lower than a distant peak still hits the ground") {
    CornerLayer<float> heights = must(CornerLayer<float>::create({65, 65}));
    heights[{50, 50}] = 100;
    Picker picker{Surface::of(heights)};
    picker.expect({{30, 30, 10}, {-2, -1, -1}}, HitKind::ground, {10, 20, 0});
    picker.expect({{30, 50, 10}, {1, 0, 0}}, HitKind::ground, {49.1, 50, 10});
}

TEST_CASE("a ray that starts underground says so, and one that starts on the ground does not") {
    const Map map = draw({"0003", "0003"});
    Picker picker{map.surface()};
    for (const Vector3 direction : {down, Vector3{0, 0, 1}, Vector3{-1, 0, 0}, Vector3{1, 2, 3}}) {
        for (const Point3 origin : {Point3{1.5, 0.5, -0.01}, Point3{3.5, 0.5, 2}, Point3{1, 1, -1e6}}) {
            picker.expect({origin, direction}, HitKind::underground, origin);
            picker.expect({origin, direction}, HitKind::underground, origin, {.max_distance = 0});
        }
    }
    picker.expect({{1.5, 0.5, 0}, {0, 0.2, 1}}, HitKind::miss);
    picker.expect({{1.5, 0.5, -1e-5}, {1, 0, 1}}, HitKind::wall, {3, 0.5, 1.5});
    picker.expect({{1.5, 0.5, 0}, down}, HitKind::ground, {1.5, 0.5, 0});
    picker.expect({{3, 0.5, 2}, {-1, 0, -1}}, HitKind::ground, {1, 0.5, 0});
}

TEST_CASE("a hit names its tile, its normal and its distance in tiles") {
    const Map map = draw({"002"});
    Workspace workspace;
    const PickIndex index = must(PickIndex::create(map.surface(), workspace));
    for (const double length : {1.0, 7.0, 1e-200, 1e200}) {
        const Ray ray{{-1, 0.5, 5}, Vector3{3, 0, -4} * length};
        const Picked hit = pick(map.surface(), index, ray);
        REQUIRE(hit);
        CHECK((hit->tile == Tile{2, 0} && hit->normal == Float3{-1, 0, 0} && std::abs(hit->distance - 5) < 1e-12));
        Picker picker{map.surface()};
        picker.expect(ray, HitKind::wall, {2, 0.5, 1}, {.max_distance = 5.001});
        picker.expect(ray, HitKind::wall, {2, 0.5, 1}, {.max_distance = std::numeric_limits<double>::infinity()});
        picker.expect(ray, HitKind::miss, {}, {.max_distance = 4.999});
        picker.expect(ray, HitKind::miss, {}, {.area = {}});
    }
}

TEST_CASE("a ray goes through a hole, and may then meet the surface from behind") {
    Map map = draw({"2220"});
    map.holes = must(Layer<std::uint8_t>::create(map.size));
    map.holes[{1, 0}] = 1;
    Picker picker{map.surface()};
    picker.expect({{1.5, 0.5, 9}, down}, HitKind::miss);
    const Ray slanted{{0.5, 0.5, 3}, {1, 0, -1}};
    picker.expect(slanted, HitKind::wall, {3, 0.5, 0.5});
    CHECK(picker.pick_all({&slanted, 1})[0][0].from_behind);
}

TEST_CASE("rays along the edges between tiles never slip through") {
    for (const std::uint64_t variant : {0U, 1U, 3U, 16U, 17U}) {
        CAPTURE(variant);
        const Map map = random_scene(variant, {9, 9});
        std::vector<Ray> rays;
        for (int i = 0; i < 9 * 81; ++i) {
            const Vector3 direction{i % 3 - 1.0, i / 3 % 3 - 1.0, -8};
            const Point3 target{2.5 + i / 9 % 9 * 0.5, 2.5 + static_cast<int>(i / 81) * 0.5,
                                2.0 + map.level[{0, 0}] * double{map.tier_height}};
            rays.push_back({target + direction * -4, direction});
        }
        for (const std::vector<Hit>& hits : Picker{map.surface()}.pick_all(rays)) {
            CHECK(std::all_of(hits.begin(), hits.end(), [](const Hit& hit) { return hit && !hit.from_behind; }));
        }
    }
}

TEST_CASE("no ray slips between the corners of a diagonal cliff") {
    Map map;
    map.size = {64, 64};
    map.level = must(Layer<std::uint8_t>::create(map.size));
    for (std::int32_t x = 0; x < 64; ++x) {
        map.level[{x, 63 - x}] = 3;
    }
    std::vector<Ray> rays;
    for (int i = 0; i < 3 * 20 * 400; ++i) {
        const Point3 from{20.5 + i % 20, 20.5, 2.5};
        const Point3 to{24.5 + i / 20 % 20, 24.5 + i / 400 % 20, 2.5 - static_cast<int>(i / 8000)};
        if (to.x + to.y > 64.5) {
            rays.push_back({from, to - from});
        }
    }
    const auto is_stopped = [](const Hit& hit) { return hit && hit.point.x + hit.point.y < 64.01; };
    for (const std::vector<Hit>& hits : Picker{map.surface()}.pick_all(rays)) {
        CHECK(std::all_of(hits.begin(), hits.end(), is_stopped));
    }
}

TEST_CASE("a negative zero in a direction is zero, even on a cliff's edge") {
    const Map map = draw({"03", "00"});
    Picker picker{map.surface()};
    for (const Vector3 direction : {down, Vector3{-0.0, -0.0, -1}}) {
        picker.expect({{1, 1.5, 10}, direction}, HitKind::ground, {1, 1.5, 3});
        picker.expect({{1.5, 1, 1}, direction}, HitKind::underground, {1.5, 1, 1});
    }
}

TEST_CASE("a hit on the steepest ground stays on its ray") {
    CornerLayer<float> heights = must(CornerLayer<float>::create({9, 9}));
    Random random{8};
    for (float& height : heights.cells()) {
        height = static_cast<float>(uniform(random, -3000, 3000));
    }
    const std::vector<Ray> rays = random_rays(Surface::of(heights), 5, 6000, 50);
    for (const std::vector<Hit>& hits : Picker{Surface::of(heights)}.pick_all_and_in_beams(rays)) {
        double worst = 0;
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const Point3 reached =
                rays[i].origin + rays[i].direction * (hits[i].distance / length_of(rays[i].direction));
            worst = std::max(worst, hits[i] ? length_of(reached - hits[i].point) : 0);
        }
        CHECK(worst < 0.001);
    }
}

TEST_CASE("a ray that is not finite, or has no direction, is an error") {
    const Map map = draw({"01"});
    const double infinity = std::numeric_limits<double>::infinity();
    const std::pair<Ray, const char*> faults[]{{{{missing_height, 0, 1}, down}, "origin is (nan"},
                                               {{{0, 0, infinity}, down}, "origin"},
                                               {{{0, -2e9, 0}, down}, "origin"},
                                               {{{0, 0, 1}, {0, missing_height, -1}}, "direction"},
                                               {{{0, 0, 1}, {-infinity, 0, 0}}, "direction"},
                                               {{{0, 0, 1}, {}}, "direction is (0, 0, 0)"}};
    for (Workspace& workspace : every_backend()) {
        const PickIndex index = must(PickIndex::create(map.surface(), workspace));
        for (const auto& [ray, words] : faults) {
            const Picked picked = pick(map.surface(), index, ray);
            CHECK((!picked && fails(picked.status, ErrorCode::invalid_argument, words)));
            for (const std::size_t bad : {0U, 133U, 298U}) {
                std::vector<Ray> rays(299, {{0.5, 0.5, 3}, down});
                rays[bad] = ray;
                std::vector<Hit> hits(rays.size());
                CHECK(fails(pick(map.surface(), index, rays, hits, workspace), ErrorCode::invalid_argument,
                            "rays[" + std::to_string(bad) + "]"));
                CHECK((hits == std::vector<Hit>(rays.size())));
            }
        }
        const Ray ray{{}, down};
        for (const double limit : {-1.0, double{missing_height}}) {
            CHECK(fails(pick(map.surface(), index, ray, {limit}).status, ErrorCode::invalid_argument, "max_distance"));
        }
        CHECK(fails(pick(map.surface(), index, {&ray, 1}, {}, workspace), ErrorCode::size_mismatch, "out holds 0"));
    }
}

TEST_CASE("heights at the limits of a float leave picks elsewhere alone") {
    CornerLayer<float> heights = must(CornerLayer<float>::create({12, 12}));
    heights[{9, 9}] = std::numeric_limits<float>::lowest();
    heights[{9, 8}] = std::numeric_limits<float>::max();
    for (const float scale : {1.0F, 8.0F}) {
        Picker picker{Surface::of(heights, scale)};
        picker.expect({{1, 1, 2}, {1, 1, -1}}, HitKind::ground, {3, 3, 0});
        CHECK(picker.pick_all(random_rays(Surface{.tiers = {.size = {11, 11}}}, 1, 200, 50))[0].size() == 200);
    }
}

} // namespace elevation::test
