#include <elevation/io/exr.hpp>

namespace elevation {

Result<Heightmap> decode_exr(std::span<const std::byte> /*bytes*/, const ReadOptions& /*options*/,
                             Allocator /*allocator*/) {
    return Error{ErrorCode::unsupported,
                 "it is an EXR, and this build lacks OpenEXR (ELEVATION_EXR): convert it with `./dev build && "
                 "build/release/elevation import IN.exr -o OUT.elev`"};
}

Result<Buffer<std::byte>> encode_exr(Samples<const float> /*heights*/, Allocator /*allocator*/) {
    return Error{ErrorCode::unsupported, "this build lacks OpenEXR to write an EXR: build with ELEVATION_EXR"};
}

} // namespace elevation
