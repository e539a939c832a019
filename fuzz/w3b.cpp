#include "warcraft_part.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace elevation;
    fuzz::inspect_part(&WarcraftFiles::w3b, fuzz::bytes_of(data, size));
    return 0;
}
