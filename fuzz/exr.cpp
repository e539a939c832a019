#include <elevation/io/exr.hpp>

#include "promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    fuzz::inspect(decode_exr(input, fuzz::options_for(input)));
    return 0;
}
