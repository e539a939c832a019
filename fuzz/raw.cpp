#include <elevation/formats/raw.hpp>

#include "promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    fuzz::inspect(decode_raw(input, fuzz::options_for(input)));
    fuzz::inspect(decode_hgt(input, fuzz::text_of(input).substr(0, 8), fuzz::options_for(input)));
    return 0;
}
