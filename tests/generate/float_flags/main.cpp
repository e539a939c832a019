#include "../pinned_maps.hpp"

#include <cstdio>

int main() {
    elevation::Workspace workspace;
    const std::uint64_t hash = elevation::test::hash_generated_maps(workspace);
    std::printf("%016llX\n", static_cast<unsigned long long>(hash));
    const bool serves_big_units =
        elevation::test::hash_maps_for_big_units(workspace) == elevation::test::hash_for_big_units;
    return hash == elevation::test::hash_of_version_1 && serves_big_units ? 0 : 1;
}
