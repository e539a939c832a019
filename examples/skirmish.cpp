// Plays the game of skirmish.hpp on every back end, checks that all end alike and that no tick allocates, and draws the
// end as the first player sees it.
//
//   skirmish [MAP]

#include "skirmish.hpp"

#include <elevation/io.hpp>

#include "common/must.hpp"
#include "picture/map_picture.hpp"

#include <fmt/format.h>

#include <chrono>

namespace {

using namespace elevation;
using example::Skirmish;
using program::must;

Allocator counting_into(std::size_t& count) {
    return {&count,
            [](void* context, std::size_t size, std::size_t alignment) {
                ++*static_cast<std::size_t*>(context);
                return ::operator new (size, std::align_val_t{alignment}, std::nothrow);
            },
            [](void* /*context*/, void* memory, std::size_t /*size*/, std::size_t alignment) {
                ::operator delete (memory, std::align_val_t{alignment});
            }};
}

void draw(const Skirmish& game, Workspace& workspace) {
    const auto tint = [&](Tile tile) {
        const Visibility known = game.fog().visibility(0, tile);
        if (const std::uint8_t creep = game.creep().at(tile); creep != 0) {
            return faded(picture::distinct_colour(static_cast<std::uint32_t>(std::countr_zero(creep))), 0.55F);
        }
        return faded(picture::ink, known == Visibility::visible ? 0 : (known == Visibility::explored ? 0.3F : 0.65F));
    };
    picture::MapPicture picture = must(picture::MapPicture::draw(game.map(), workspace, {.tint = tint}));
    for (const Skirmish::Unit& unit : game.units()) {
        picture.marker(centre_of(unit.tile), picture::distinct_colour(static_cast<std::uint32_t>(unit.player)), {},
                       1.5);
    }
    must(picture.save("skirmish.png"));
}

std::uint64_t play(const Map& map, Backend backend) {
    std::size_t allocations = 0;
    Workspace workspace{counting_into(allocations)};
    must(workspace.set_backend(backend));
    Skirmish game;
    must(game.begin(map, workspace));

    allocations = 0;
    const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    for (std::int32_t tick = 0; tick < Skirmish::full_length; ++tick) {
        must(game.tick(workspace));
    }
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    if (allocations != 0) {
        throw std::runtime_error{fmt::format("the ticks made {} allocations", allocations)};
    }
    const std::uint64_t hash = must(game.hash());
    fmt::print("{:<7} hash {:016x}, {:.0f} us a tick, no allocation\n", name_of(backend), hash,
               time.count() / Skirmish::full_length);
    if (backend == best_backend()) {
        const Skirmish::Tally& tally = game.tally();
        fmt::print("{} units took {} steps, {} of them up a ramp; {} died; {} towers went up\n", game.units().size(),
                   tally.steps, tally.climbs, tally.deaths, tally.towers);
        draw(game, workspace);
    }
    return hash;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        throw std::runtime_error{"usage: skirmish [MAP]"};
    }
    const Map map = must(argc == 2 ? load_map(argv[1]) : generate(Skirmish::usual_map));
    const std::uint64_t hash = play(map, Backend::scalar);
    if (argc == 1 && hash != example::skirmish_hash) {
        throw std::runtime_error{fmt::format("the hash should be {:016x}", example::skirmish_hash)};
    }
    for (const Backend backend : all_backends) {
        if (backend != Backend::scalar && is_available(backend) && play(map, backend) != hash) {
            throw std::runtime_error{fmt::format("{} has fallen out of step", name_of(backend))};
        }
    }
    return 0;
} catch (const std::exception& failure) {
    fmt::print(stderr, "skirmish: {}\n", failure.what());
    return 1;
}
