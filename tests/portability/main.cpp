// The same bits everywhere. It needs no test framework, so that any compiler can build it for any machine.
//
//   same_bits              checks every back end that the machine runs
//   same_bits --only NAME  for slow emulators: checks that NAME is the best back end, and that one alone

#include "areas.hpp"
#include "digging.hpp"
#include "floats.hpp"
#include "shadows.hpp"
#include "shots.hpp"
#include "travel.hpp"

#include <cstdio>

namespace elevation::test {
namespace {

bool passes(const Status& status) {
    if (!status) {
        std::printf("  FAILED: %s\n", status.error().message());
    }
    return static_cast<bool>(status);
}

Status require_pin(const Pin& pin, Workspace& workspace) {
    const Result<std::uint64_t> hash = pin.compute(workspace);
    ELEVATION_TRY(hash);
    return *hash == pin.hash ? Status{}
                             : Error{ErrorCode::impossible, pin.name, " hashes to ", *hash, ", not ", pin.hash};
}

Status require_floats(Workspace& workspace) {
    Workspace plain;
    ELEVATION_TRY(plain.set_backend(Backend::scalar));
    const Result<Buffer<float>> scalar = float_results(plain);
    const Result<Buffer<float>> results = float_results(workspace);
    ELEVATION_TRY(scalar);
    ELEVATION_TRY(results);
    ELEVATION_TRY(require_agreement(*results, *scalar));
    return require_nan_to_be_known(workspace);
}

bool passes_on(Backend backend) {
    Workspace workspace;
    bool passed = passes(workspace.set_backend(backend)) && passes(require_floats(workspace));
    for (const Pin& pin : pins) {
        passed = passes(require_pin(pin, workspace)) && passed;
    }
    for (const Pin& pin : {travel_pin, shadows_pin, areas_pin, shots_pin, digging_pin}) {
        passed = passes(require_pin(pin, workspace)) && passed;
    }
    std::printf("  %s: %s\n", name_of(backend), passed ? "the pinned hashes hold" : "FAILED");
    return passed;
}

} // namespace
} // namespace elevation::test

int main(int argc, char** argv) {
    using namespace elevation;
    bool passed = argc < 3 || std::string_view{argv[2]} == name_of(best_backend());
    if (!passed) {
        std::printf("  FAILED: the best back end is %s, not %s\n", name_of(best_backend()), argv[2]);
    }
    for (const Backend backend : all_backends) {
        passed =
            (!is_available(backend) || (argc >= 3 && backend != best_backend()) || test::passes_on(backend)) && passed;
    }
    return passed ? 0 : 1;
}
