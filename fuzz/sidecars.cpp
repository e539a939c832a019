// The input as each kind of text that may lie beside a raster.

#include "maps/placement.hpp"
#include "promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    for (const detail::Sidecars& sidecars : {detail::Sidecars{.prj = input}, {.world = input}, {.aux = input}}) {
        detail::RasterNotes notes;
        if (!sidecars.prj.empty()) {
            notes.transform = detail::PixelTransform{10, 0.001, 0, 50, 0, -0.001};
        }
        if (const Status status = detail::note_sidecars(sidecars, notes); !status) {
            fuzz::inspect(status.error());
            continue;
        }
        Heightmap picture{.heights = *CornerLayer<float>::create({4, 3}, 7)};
        detail::rescale_samples(picture, notes);
        fuzz::inspect(detail::place_picture(std::move(picture), notes, fuzz::options_for(input), {}));
    }
    return 0;
}
