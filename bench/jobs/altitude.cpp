#include <elevation/generate/altitude_sources.hpp>

#include "harness/contest.hpp"

#include <algorithm>

namespace elevation::bench {
namespace {

template <class Pixel>
Layer<Pixel> grain(Size size) {
    Layer<Pixel> pixels = must(Layer<Pixel>::create(size));
    std::uint32_t state = 1;
    for (Pixel& pixel : pixels.cells()) {
        state = state * 1664525 + 1013904223;
        pixel = static_cast<Pixel>(state >> 16U);
    }
    return pixels;
}

/// Fills the map's corners from `source`, in a row of its own.
template <class Source>
void race(Contest& contest, const std::string& name, const Source& source) {
    const Size corners = contest.map().size.corners();
    CornerLayer<float> expected = must(CornerLayer<float>::create(corners));
    CornerLayer<float> field = must(CornerLayer<float>::create(corners));
    Workspace scalar;
    must(scalar.set_backend(Backend::scalar));
    must(fill_altitude(source, expected, scalar));

    const auto disagreement = [&](Workspace&) {
        const bool is_same = std::equal(field.cells().begin(), field.cells().end(), expected.cells().begin());
        return is_same ? "" : "the fields differ";
    };
    for (Row row : contest.measure({.job = "altitude",
                   .ours = [&](Workspace& workspace) { must(fill_altitude(source, field, workspace)); },
                   .against_scalar = true,
                   .disagreement = disagreement})) {
        row.map = contest.map_name() + ", " + name;
        contest.report(row);
    }
}

/// Noise, and images coarser and finer than the map, neither by a whole factor.
void altitude(Contest& contest) {
    const Size size = contest.map().size;
    const Layer<std::uint8_t> coarse = grain<std::uint8_t>({size.width * 2 / 5 + 1, size.height * 2 / 5 + 1});
    const Layer<std::uint16_t> fine = grain<std::uint16_t>({size.width * 3 / 2, size.height * 3 / 2});
    race(contest, "noise", AltitudeNoise{.seed = 1});
    race(contest, "coarse image", AltitudeImage{.pixels = coarse});
    race(contest, "fine image", AltitudeImage{.pixels = fine});
}

const Entry entry{{"altitude"}, Runs::on_generated, altitude};

} // namespace
} // namespace elevation::bench
