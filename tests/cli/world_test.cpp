#include <elevation/io.hpp>
#include <elevation/render/paint_chunk.hpp>
#include <elevation/world/world.hpp>

#include "cli/program.hpp"
#include "support/maps.hpp"

#include <filesystem>

namespace elevation::test {

TEST_CASE("a world made from a map holds that map, wherever it is put") {
    const Program program;
    Map map = random_map(1, {150, 20});
    map.tier_height = 2;
    Layer<Paint> paint = must(Layer<Paint>::create(map.size));
    paint[{140, 3}] = Paint::of(6);
    must(store_paint(map, paint));
    must(save_map(program.path("m.elev"), map));
    program.output_of("world create m.elev --origin=-10,100 --map 5 -o m.world");
    const WorldFile file = must(WorldFile::open(program.path("m.world"), {.access = FileAccess::read}));
    World world = must(World::create(file.storage(), {.map = 5, .paint = true}));
    const Point2 centre{};
    must(world.stream({&centre, 1}));
    const Map copy = must(world.copy(Rect::at({-10, 100}, map.size)));
    CHECK(difference(copy.level.grid(), std::as_const(map).level.grid()) == same);
    CHECK(difference(copy.ramp.grid(), std::as_const(map).ramp.grid()) == same);
    CHECK(copy.tier_height == 2);
    CHECK((world.page(must(PageKey::create(5, 1, 0)))->paint[{4, 105}] == Paint::of(6)));
    CHECK(program.output_of("world info m.world --json")
              .find(R"({"map": 5, "pages": 3, "x": -128, "y": 0, "width": 384, "height": 128})") != std::string::npos);
    CHECK(program.output_of("world info m.world --json").find(R"("cell_size": null)") != std::string::npos);
    CHECK(program.run("world create m.elev -o m.world").is_failure("cannot create"));
    CHECK(program.run("world render m.world --map 4 -o m.png").is_failure("map 4 has no pages"));
    CHECK(program.run("info m.world").is_failure("elevation world info"));
    CHECK(program.run("render m.world -o m.png").is_failure("elevation world render"));
}

TEST_CASE("a seeded world is inspected and drawn, and its damaged pages are named") {
    const Program program;
    program.output_of("world create --seed 3 --size 2200x100 -o w.world");
    CHECK(program.output_of("world info w.world").find("none") != std::string::npos);
    program.output_of("world render w.world --width 200 -o sound.png");
    CHECK(program.run("world render w.world -o ./w.world").is_failure("would replace it"));

    std::vector<std::byte> bytes = file_bytes(program.path("w.world"));
    bytes[200'000] ^= std::byte{1};
    put_file(program.path("w.world"), bytes);
    const Printed info = program.run("world info w.world");
    CHECK(info.status == 1);
    CHECK(info.out.find("page (1, 0) of map 0") != std::string::npos);
    CHECK(info.err.find("1 of 18 pages") != std::string::npos);
    program.output_of("world render w.world --width 200 -o damaged.png");
    CHECK(file_bytes(program.path("sound.png")) != file_bytes(program.path("damaged.png")));
}

TEST_CASE("world compact gives back the room of deleted pages") {
    const Program program;
    program.output_of("world create --seed 3 --size 384x100 -o w.world");
    {
        const WorldFile file = must(WorldFile::open(program.path("w.world")));
        World world = must(World::create(file.storage(), {.load_distance = 0}));
        must(world.delete_page(must(PageKey::create(0, 0, 0))));
        must(world.commit());
        CHECK(program.run("world compact w.world").is_failure("open elsewhere"));
    }
    CHECK(program.output_of("world compact w.world").starts_with("311360 bytes, from "));
    CHECK(program.output_of("world info w.world --json").find("\"pages\": 2,") != std::string::npos);
}

TEST_CASE("a world looks the same with coarse pages as without, and damaged ones are made again") {
    const Program program;
    const auto view_of = [&](const std::string& name) {
        program.output_of("world view " + name + " --from=-500,50 --bearing 90 --distance 999 --size 90x40 -o v.png");
        return file_bytes(program.path("v.png"));
    };
    program.output_of("world create --seed 3 --size 384x100 -o w.world");
    const std::vector<std::byte> plain = view_of("w.world");
    program.output_of("world horizon w.world");
    CHECK(program.output_of("world info w.world --json").find(R"("coarse_pages": 8,)") != std::string::npos);
    CHECK((view_of("w.world") == plain));

    program.output_of("world create --seed 3 --size 384x100 --horizon -o h.world");
    std::vector<std::byte> bytes = file_bytes(program.path("h.world"));
    bytes[470'000] ^= std::byte{1};
    put_file(program.path("h.world"), bytes);
    const Printed info = program.run("world info h.world");
    CHECK((info.status == 0 && info.err.find("coarse page of level 1") != std::string::npos));
    program.output_of("world horizon h.world");
    CHECK((program.run("world info h.world").err.empty() && view_of("h.world") == plain));
    CHECK(program.run("world view w.world --size 9999x9 -o v.png").is_failure("--size"));
}

TEST_CASE("a world that cannot be made leaves no file") {
    const Program program;
    CHECK(program.run("world create -o w.world").is_failure("either MAP, or --seed"));
    CHECK(program.run("world create --seed 1 --origin 131000,0 -o w.world").is_failure("131071"));
    CHECK(program.run("world create --seed 1 --feature-size 1 -o w.world").is_failure("feature_size is 1"));
    CHECK(program.run("world").status == 1);
    CHECK(!std::filesystem::exists(program.path("w.world")));
}

} // namespace elevation::test
