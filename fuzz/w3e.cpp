#include <elevation/formats/warcraft.hpp>

#include "promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    const std::size_t pathing = std::min(fuzz::text_of(input).find("MP3W"), size);
    fuzz::inspect(decode_w3e(input.first(pathing), input.subspan(pathing), fuzz::options_for(input)));
    return 0;
}
