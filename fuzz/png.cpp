#include <elevation/io/png.hpp>

#include "promises.hpp"

#include <png.h>
#include <zlib.h>

#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    // With each chunk's checksum put right, mutations reach what is in it.
    std::vector<std::uint8_t> sealed{data, data + size};
    for (std::size_t at = 8; at + 12 <= size;) {
        const std::uint32_t length = png_get_uint_32(&sealed[at]);
        if (length > size - at - 12) {
            break;
        }
        const auto checksum = static_cast<std::uint32_t>(crc32(0, data + at + 4, length + 4));
        png_save_uint_32(&sealed[at + 8 + length], checksum);
        at += length + 12;
    }
    fuzz::inspect(decode_png(fuzz::bytes_of(sealed.data(), size), fuzz::options_for(input)));
    return 0;
}
