#include <elevation/detail/base/digest.hpp>
#include <elevation/formats/elev.hpp>

#include "promises.hpp"

#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    fuzz::inspect(decode_elev(input, fuzz::options_for(input)));
    if (size >= 8) {
        // With the checksum put right, mutations reach the chunks.
        std::vector<std::byte> sealed{input.begin(), input.end()};
        detail::write_number(&sealed[size - 8], detail::Digest::of(input.first(size - 8)));
        fuzz::inspect(decode_elev(sealed, fuzz::options_for(input)));
    }
    return 0;
}
