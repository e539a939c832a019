#include <elevation/formats/raw.hpp>

#include "promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    fuzz::inspect(decode_raw(input, fuzz::options_for(input)));
    ReadOptions two_rows = fuzz::options_for(input); // No input is as long as an SRTM tile.
    two_rows.raw_size = {static_cast<std::int32_t>(size / 4), 2};
    fuzz::inspect(decode_hgt(input, fuzz::text_of(input).substr(0, 8), two_rows));
    return 0;
}
