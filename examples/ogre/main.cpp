// The library in a real engine: a map to click on, walk over, explore and sculpt. docs/engines.md is its guide.
//
//   ogre [MAP]

#include <elevation/io.hpp>

#include "common/must.hpp"
#include "game.hpp"

#include <OgreRoot.h>

#include <chrono>
#include <cstdio>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds shortest_frame{1'000'000 / 60};
constexpr std::chrono::seconds idle_redraw{2}; // In case the window was covered.
constexpr double longest_step = 0.25;          // Seconds. A slower machine plays in slow motion.

constexpr elevation::GenerateOptions rolling_map{
    .seed = 8, .symmetry = elevation::Symmetry::rotate2, .smooth_amplitude_256ths = 384, .smooth_feature_size = 16};

constexpr const char* controls = "Left button: select, or sculpt. Right button: walk there. A: select all.\n"
                                 "1: select. 2: raise. 3: lower. 4: smooth. 5: level. Z: undo. Y: redo.\n"
                                 "Arrows, Q, E and the wheel: camera. F: fog. F12: screenshot. Escape: quit.";

void play(elevation::Map map) {
    example::Window window;
    example::Game game{window, std::move(map)};
    window.addInputListener(&game);
    Clock::time_point before = Clock::now();
    Clock::time_point drawn = before;
    while (!window.getRoot()->endRenderingQueued()) {
        const Clock::time_point now = Clock::now();
        window.pollEvents();
        const double seconds = std::min(std::chrono::duration<double>{now - before}.count(), longest_step);
        if (game.update(seconds) || now - drawn > idle_redraw) {
            window.getRoot()->renderOneFrame();
            drawn = Clock::now();
        }
        before = now;
        std::this_thread::sleep_until(now + shortest_frame);
    }
    window.removeInputListener(&game);
}

} // namespace

int main(int argc, char** argv) {
    using namespace elevation;
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        std::fprintf(stderr, "usage: ogre [MAP]\n%s\n", controls);
        return 1;
    }
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    try {
        Map map = program::must(argc == 2 ? load_map(argv[1]) : generate(rolling_map));
        std::puts(controls);
        play(std::move(map));
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "ogre: %s\n", failure.what());
        return 1;
    }
    return 0;
}
