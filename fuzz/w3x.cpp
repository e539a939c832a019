#include <elevation/io/map_files.hpp>

#include "promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    // Also covers how formats are recognised, since content outweighs the name.
    const std::span<const std::byte> input = fuzz::bytes_of(data, size);
    Buffer<Error> warnings;
    const bool is_archive = fuzz::text_of(input).starts_with("MPQ") || fuzz::text_of(input).starts_with("HM3W");
    const ReadOptions options{.limits = fuzz::options_for(input).limits, .trees = is_archive, .warnings = &warnings};
    fuzz::inspect(decode_map(input, "map.w3x", options));
    return 0;
}
