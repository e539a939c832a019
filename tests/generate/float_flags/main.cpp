#include "../pinned_maps.hpp"

#include <cstdio>

int main() {
    elevation::Workspace workspace;
    const std::uint64_t hash = elevation::test::hash_generated_maps(workspace);
    std::printf("%016llX\n", static_cast<unsigned long long>(hash));
    return hash == elevation::test::hash_of_version_1 ? 0 : 1;
}
