#include <elevation/generate/generate.hpp>
#include <elevation/generate/ramps.hpp>

#include "harness/contest.hpp"

#include <algorithm>

namespace elevation::bench {
namespace {

template <class T, class At>
bool same_cells(const Layer<T, At>& a, const Layer<T, At>& b) {
    return std::equal(a.cells().begin(), a.cells().end(), b.cells().begin(), b.cells().end());
}

Workspace scalar_workspace() {
    Workspace workspace;
    must(workspace.set_backend(Backend::scalar));
    return workspace;
}

/// The whole call, allocation included, once for each symmetry that fits the map's size.
void generate_maps(Contest& contest) {
    const Size size = contest.map().size;
    std::vector<GenerateOptions> requests;
    for (const Symmetry symmetry : all_symmetries) {
        if (allows_symmetry(symmetry, size)) {
            requests.push_back(
                {.seed = requests.size(), .width = size.width, .height = size.height, .symmetry = symmetry});
        }
    }
    const auto ours = [&](Workspace& workspace) {
        for (const GenerateOptions& options : requests) {
            keep(must(generate(options, workspace)).level.cells().data());
        }
    };
    const auto disagreement = [&](Workspace& workspace) -> std::string {
        Workspace scalar = scalar_workspace();
        const Map expected = must(generate(requests.back(), scalar));
        const Map map = must(generate(requests.back(), workspace));
        const bool agree = same_cells(map.level, expected.level) && same_cells(map.ramp, expected.ramp) &&
                           same_cells(map.smooth, expected.smooth);
        return agree ? "" : "the map differs from the scalar back end's";
    };
    contest.run({.job = "generate",
                 .ours = ours,
                 .against_scalar = true,
                 .disagreement = disagreement,
                 .items = static_cast<double>(requests.size())});
}

/// New ramps for the map's levels, under the largest symmetry that they have.
void ramp_orbits(Contest& contest) {
    const Tiers tiers = contest.map().tiers();
    if (tiers.level.empty()) {
        return;
    }
    Layer<std::uint8_t> expected = must(Layer<std::uint8_t>::create(tiers.size));
    Layer<std::uint8_t> ramp = must(Layer<std::uint8_t>::create(tiers.size));
    Workspace scalar = scalar_workspace();
    RampOptions options;
    for (const Symmetry symmetry : all_symmetries) {
        if (generate_ramps(tiers, expected, scalar, {.symmetry = symmetry})) {
            options.symmetry = symmetry;
        }
    }
    contest.run({.job = "ramp_orbits",
                 .ours = [&](Workspace& workspace) { must(generate_ramps(tiers, ramp, workspace, options)); },
                 .against_scalar = true,
                 .disagreement = [&](Workspace&) -> std::string {
                     return same_cells(ramp, expected) ? "" : "the ramps differ from the scalar back end's";
                 }});
}

const Entry whole_maps{{"generate"}, Runs::on_generated, generate_maps};
const Entry ramps{{"ramp_orbits"}, Runs::on_each_map, ramp_orbits};

} // namespace
} // namespace elevation::bench
