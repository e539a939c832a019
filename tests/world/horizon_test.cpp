#include "world/horizons.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::test {
namespace {

constexpr Hills far_hills{.seed = 5, .amplitude = 300, .feature_size = 200};

Status fill_far_hills(void* /*context*/, Corner origin, std::int32_t step, CornerGrid<float> out,
                      Workspace& workspace) {
    return generate_hills(far_hills, origin, step, out, workspace);
}

constexpr HorizonOptions endless_view{
    .distance = 900, .patch_quads = 8, .detail_distance = 40, .source = {nullptr, fill_far_hills}};

/// The sides of patches that meet no other patch's side, end to end. Every vertex on a rim is tried.
std::vector<std::pair<Point3, Point3>> open_edges(const Horizon& horizon, std::span<const HorizonPatch> patches) {
    using Key = std::array<std::int64_t, 4>;
    const auto key_of = [](Point3 a, Point3 b) {
        return Key{std::llround(a.x * 1e5), std::llround(a.y * 1e5), std::llround(b.x * 1e5), std::llround(b.y * 1e5)};
    };
    std::map<Key, std::pair<Point3, Point3>> open;
    const std::int32_t quads = horizon.patch_quads();
    for (const HorizonPatch& patch : patches) {
        Corner at{};
        Point3 from = horizon.vertex(patch, 0, 0);
        for (std::int32_t i = 0; i < 4 * quads; ++i) {
            const std::int32_t side = i / quads;
            (side % 2 == 0 ? at.x : at.y) += side < 2 ? 1 : -1;
            const Point3 to = horizon.vertex(patch, at.x, at.y);
            const auto twin = open.find(key_of(to, from));
            if (twin != open.end() && std::abs(twin->second.first.z - to.z) < 1e-6 &&
                std::abs(twin->second.second.z - from.z) < 1e-6) {
                open.erase(twin);
            } else if (!(from == to)) {
                open[key_of(from, to)] = {from, to};
            }
            from = to;
        }
    }
    std::vector<std::pair<Point3, Point3>> edges;
    edges.reserve(open.size());
    for (const auto& [key, edge] : open) {
        edges.push_back(edge);
    }
    return edges;
}

/// An open edge with ground beyond it is a crack. In a `whole` view, so is any other that is in sight.
std::size_t cracks_in(const Horizon& horizon, std::span<const HorizonPatch> patches, Point2 eye, bool whole) {
    std::size_t cracks = whole && patches.empty() ? 1 : 0;
    for (const auto& [from, to] : open_edges(horizon, patches)) {
        const Point2 beyond{(from.x + to.x) / 2 + (to.y - from.y) / 1000, (from.y + to.y) / 2 - (to.x - from.x) / 1000};
        const bool in_sight = whole && std::hypot(beyond.x - eye.x, beyond.y - eye.y) < endless_view.distance - 1;
        cracks += in_sight || horizon.pick({{beyond.x, beyond.y, 1000}, {0, 0, -1}}) ? 1U : 0U;
    }
    return cracks;
}

/// What a corner's height should be, from a plain copy of the world around `island`.
float expected_height(const World& world, const Map& copy, Corner corner, Workspace& workspace) {
    const Corner at{corner.x - island.x0, corner.y - island.y0};
    bool has_page = false;
    std::int32_t level = -1;
    for (const Tile tile : {Tile{at.x, at.y}, {at.x - 1, at.y}, {at.x, at.y - 1}, {at.x - 1, at.y - 1}}) {
        if (copy.size.contains(tile)) {
            has_page = has_page || world.page(must(PageKey::containing(0, {tile.x + island.x0, tile.y + island.y0})));
            level = copy.holes[tile] == 0 ? std::max<std::int32_t>(level, copy.level[tile]) : level;
        }
    }
    float generated = 0;
    if (!has_page) {
        must(generate_hills(far_hills, corner, {&generated, {1, 1}}, workspace));
        return generated;
    }
    return level < 0 ? missing_height : static_cast<float>(0.5 * copy.smooth[at] + 2.0 * level);
}

/// Keeps textures as a renderer does, from the reported changes alone.
class Uploads {
public:
    explicit Uploads(const Horizon& horizon) : heights_(horizon.texture_count() * Horizon::texture_size.area()) {}

    void take(const Horizon& horizon, const HorizonReport& report) {
        for (const auto [index, texels] : report.changes) {
            for (std::int32_t y = texels.y0; y < texels.y1; ++y) {
                std::copy_n(horizon.texture(index).row(y) + texels.x0, texels.size().width,
                            texture(index).row(y) + texels.x0);
            }
        }
    }

    CornerGrid<float> texture(std::uint32_t index) {
        return {&heights_[index * Horizon::texture_size.area()], Horizon::texture_size};
    }

private:
    std::vector<float> heights_;
};

/// Tries some corners of each patch over the island, those just outside it included. Empty if all are right.
std::string wrong_height(const Horizon& horizon, Uploads& uploads, const World& whole, Random& random) {
    const Map copy = must(whole.copy(island));
    Workspace workspace;
    for (const HorizonPatch& patch : patches_of(horizon)) {
        for (std::int32_t i = 0; island.grown(32).contains({patch.origin.x, patch.origin.y}) && i < 12; ++i) {
            const Corner at{i % 3 == 0 ? 0 : random.between(-1, 9), i % 3 == 1 ? 8 : random.between(-1, 9)};
            const Corner corner{patch.origin.x + at.x * patch.step, patch.origin.y + at.y * patch.step};
            const float expected = expected_height(whole, copy, corner, workspace);
            const float found = uploads.texture(patch.texture)[{patch.texel.x + at.x, patch.texel.y + at.y}];
            if (found != expected && !(is_missing(found) && is_missing(expected))) {
                return Error{ErrorCode{}, Tile{corner.x, corner.y}, " at step ", patch.step, " is ", found, ", not ",
                             expected}
                    .message();
            }
        }
    }
    return {};
}

/// The first of all triangles that a ray of unit length meets, by their planes and the sides of their edges.
double first_hit(std::span<const std::array<Point3, 3>> triangles, const Ray& ray) {
    double first = INFINITY;
    for (const auto& [a, b, c] : triangles) {
        const Vector3 normal = cross(b - a, c - a);
        const double distance = dot(a - ray.origin, normal) / dot(ray.direction, normal);
        if (distance >= 0 && distance < first) {
            const Point3 point = ray.origin + ray.direction * distance;
            const auto is_left = [&](Point3 from, Point3 to) {
                return dot(cross(to - from, point - from), normal) >= 0;
            };
            first = is_left(a, b) && is_left(b, c) && is_left(c, a) ? distance : first;
        }
    }
    return first;
}

} // namespace

TEST_CASE("a flight shows no crack between pages or levels, while it edits, jumps and waits for pages") {
    Stores stores;
    CountingAllocator counter;
    World world = must(World::create(stores.storage(), {.load_distance = 60}, counter.hook()));
    lay(world, island_ground(false).surface(), {island.x0, island.y0});
    Horizon horizon = must(Horizon::create(endless_view, counter.hook()));
    const std::size_t allocations = counter.allocations;
    Workspace workspace;
    std::size_t partial_views = 0;
    for (std::int32_t frame = 0; frame < 24; ++frame) {
        const Point2 eye = frame == 15 ? Point2{-5000, 70} : Point2{-290 + frame * 24.3, 100 * std::sin(frame / 3.0)};
        look_at(world, eye);
        must(world.sculpt({.tool = BrushTool::push, .centre = eye, .radius = 30, .speed = 200}, workspace));
        must(frame % 5 == 4 ? world.commit() : Status{});
        for (std::int32_t i = 0; frame % 7 == 6 && i < 4; ++i) {
            must(world.undo());
        }
        world.end_stroke();
        const HorizonReport report = must(horizon.stream(world, eye, workspace, frame % 6 == 5 ? SIZE_MAX : 30));
        must(report.trouble);
        partial_views += report.pending != 0 && !patches_of(horizon).empty() ? 1U : 0U;
        CAPTURE(frame);
        REQUIRE(cracks_in(horizon, patches_of(horizon), eye, report.pending == 0) == 0);
    }
    CHECK((partial_views > 4 && partial_views < 20));
    CHECK(counter.allocations == allocations);

    std::vector<HorizonPatch> rigid = patches_of(horizon);
    for (HorizonPatch& patch : rigid) {
        patch.morph_end = patch.morph_start;
    }
    CHECK(cracks_in(horizon, rigid, {}, false) > 100); // Without morphing there are some to find.
}

TEST_CASE("every level has the heights of the world, through edits, undo, redo, new pages and deleted ones") {
    Stores stores;
    Stores twin_stores;
    World world = must(World::create(stores.storage(), {.load_distance = 60}));
    World whole = must(World::create(twin_stores.storage(), {.load_distance = 400}));
    const Map ground = island_ground(true);
    const auto both = [&](auto change) {
        change(world);
        change(whole);
        look_at(whole, {});
    };
    both([&](World& each) { lay(each, ground.surface(), {island.x0, island.y0}); });
    Horizon horizon = must(Horizon::create(endless_view));
    Uploads uploads{horizon};
    Workspace workspace;
    Random random{4};
    for (std::int32_t round = 0; round < 18; ++round) {
        const Tile place{128 * random.between(-1, 1), 128 * random.between(0, 1)};
        const Point2 eye{place.x + between(random, -9, 9), place.y + between(random, -9, 9)};
        look_at(world, eye);
        uploads.take(horizon, must(horizon.stream(world, eye, workspace, 7))); // This leaves a texture half made.
        const std::vector<std::uint8_t> levels(400, static_cast<std::uint8_t>(round));
        const Surface plateau{.tiers = {{20, 20}, {levels.data(), {20, 20}}}, .tier_height = 2};
        both([&](World& each) {
            switch (round % 9) {
            case 0:
            case 6: must(each.sculpt({.centre = eye, .radius = 40, .speed = 9}, workspace)); break;
            case 1: must(each.write(plateau, {place.x - 20, place.y - 10})); break;
            case 2: must(each.punch_holes(Rect::at(place, {17, 17}))); break;
            case 3: must(each.undo()), must(each.undo()); break;
            case 4: must(each.redo()); break;
            case 5: must(each.delete_page(page_at(-1, round / 9))); break;
            case 7: must(each.create_page(page_at(-1, round / 9))); break;
            default: must(each.commit());
            }
            each.end_stroke();
        });
        if (round % 4 == 2) {
            horizon.clear();
        }
        const Point2 view = round % 2 == 0 ? eye : Point2{eye.x + 150, eye.y - 100};
        const HorizonReport report = must(horizon.stream(world, view, workspace));
        uploads.take(horizon, report);
        CAPTURE(round);
        REQUIRE((report.pending == 0 && report.trouble));
        REQUIRE(wrong_height(horizon, uploads, whole, random) == same);
    }
    // Those that were kept up along the way are those that are made afresh.
    must(whole.store_horizon(island));
    CHECK((stores.coarse.pages == twin_stores.coarse.pages));
}

TEST_CASE("a pick meets the first triangle that is drawn, and a frustum leaves out only what it cannot see") {
    Stores stores;
    World world = must(World::create(stores.storage(), {.load_distance = 0}));
    lay(world, island_ground(true).surface(), {island.x0, island.y0});
    Horizon horizon = must(Horizon::create({.distance = 300, .patch_quads = 8, .detail_distance = 10}));
    Workspace workspace;
    must(horizon.stream(world, {-120.5, -3}, workspace));
    const Frustum frustum{{HalfSpace{{1, 0.5, 1}, 30}}};
    const std::vector<HorizonPatch> seen = patches_of(horizon, frustum);
    std::vector<std::array<Point3, 3>> triangles;
    for (const HorizonPatch& patch : patches_of(horizon)) {
        bool is_seen = false;
        for (std::int32_t i = 0; i < 64; ++i) {
            const auto vertex = [&](std::int32_t x, std::int32_t y) {
                return horizon.vertex(patch, i % 8 + x, i / 8 + y);
            };
            triangles.push_back({vertex(0, 0), vertex(1, 0), vertex(1, 1)});
            triangles.push_back({vertex(0, 0), vertex(1, 1), vertex(0, 1)});
            is_seen = is_seen || (!is_missing(vertex(0, 0).z) && frustum.may_see(vertex(0, 0), vertex(0, 0)));
        }
        REQUIRE((!is_seen || std::find(seen.begin(), seen.end(), patch) != seen.end()));
    }
    CHECK(seen.size() < patches_of(horizon).size() / 2);
    Random random{6};
    std::int32_t hits = 0;
    for (std::int32_t i = 0; i < 40; ++i) {
        const Point3 from{between(random, -300, 100), between(random, -150, 150), between(random, -5, 60)};
        const Vector3 way = Point3{between(random, -280, 150), between(random, -150, 200), 0} - from;
        const double expected = first_hit(triangles, {from, way * (1 / std::sqrt(dot(way, way)))});
        const Picked picked = horizon.pick({from, way});
        REQUIRE(static_cast<bool>(picked) == std::isfinite(expected));
        if (picked) {
            ++hits;
            REQUIRE(std::abs(picked->distance - expected) < 1e-5);
            REQUIRE(!horizon.pick({from, way}, {.max_distance = expected - 0.001}));
        }
    }
    CHECK(hits > 25);
    CHECK(horizon.pick({{-100.5, 7.5, -99}, {0, 0, 1}})->from_behind);
    CHECK(!horizon.pick({{-100.5, 7.5, 99}, {0, 0, -1}}, {.area = {0, 0, 9, 9}}));
}

TEST_CASE("near the eye a horizon is the pages' own ground, and it reaches the ends of the world") {
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store)));
    lay(world, rough_ground(2, {128, 128}).surface(), {130944, -131072});
    const Point2 eye{131050, -131060};
    look_at(world, eye);
    Horizon horizon = must(Horizon::create({.distance = 20000, .patch_quads = 8, .detail_distance = 64}));
    Workspace workspace;
    CHECK(must(horizon.stream(world, eye, workspace)).pending == 0);
    CHECK(horizon.exact_distance() > 41);
    for (const Point2 point : {Point2{131072, -131072}, {131020.25, -131050}, {131050, -131030.5}}) {
        CHECK(std::abs(drawn_height(horizon, point) - world.height_at(point).z) < 1e-5);
    }
    CHECK(fails(world.store_horizon(), ErrorCode::unsupported, "no place for coarse pages"));
    must(world.commit());
}

TEST_CASE("a horizon refuses what is unsound, and a view of 8,192 tiles is small") {
    CHECK(fails(Horizon::create({.distance = NAN}), ErrorCode::invalid_argument, "distance"));
    CHECK(fails(Horizon::create({.patch_quads = 24}), ErrorCode::invalid_argument, "power of two"));
    CHECK(fails(Horizon::create({.patch_quads = 128}), ErrorCode::invalid_argument, "patch_quads is 128"));
    CHECK(fails(Horizon::create({.distance = 99999, .detail_distance = 16384}), ErrorCode::too_large, "a horizon of"));
    CountingAllocator counter;
    CHECK((Horizon::create({.limits = {.max_bytes = 16'000'000}}, counter.hook()) && counter.peak_bytes < 16'000'000));
    for (CountingAllocator refusing{.refuse_after = 0}; !Horizon::create({.distance = 9}, refusing.hook());
         refusing = {.refuse_after = refusing.refuse_after + 1}) {
        REQUIRE(refusing.live_bytes == 0);
    }
    MemoryStore store;
    World world = must(World::create(PageStorage::of(store), {.load_distance = 0}));
    Workspace workspace;
    Horizon unmade;
    CHECK(fails(unmade.stream(world, {}, workspace), ErrorCode::invalid_argument, "Horizon::create"));
    CHECK((patches_of(unmade).empty() && !unmade.pick({{}, {0, 0, -1}}) && is_missing(unmade.vertex({}, 0, 0).z)));

    Status outcome = Error{ErrorCode::io, "no noise today"};
    const auto source = [&outcome](Corner, std::int32_t, CornerGrid<float> out, Workspace&) {
        out.fill(3);
        return outcome;
    };
    Horizon horizon = must(Horizon::create({.distance = 99, .source = HorizonSource::of(source)}));
    CHECK(fails(horizon.stream(world, {NAN, 0}, workspace), ErrorCode::invalid_argument, "eye.x"));
    CHECK(fails(must(horizon.stream(world, {}, workspace)).trouble, ErrorCode::io, "no noise"));
    outcome = {};
    CHECK((must(horizon.stream(world, {}, workspace)).pending == 0 && drawn_height(horizon, {-50, 9}) == 3));
    CHECK(fails(horizon.select({}, {}), ErrorCode::size_mismatch, "room for 0"));
    CHECK(fails(horizon.pick({}).status, ErrorCode::invalid_argument, "direction"));
}

} // namespace elevation::test
