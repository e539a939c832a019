#include <elevation/detail/base/skylake.hpp>

#if defined(__x86_64__)
#include <elevation/detail/base/cpu.hpp>
#endif

#include <catch2/catch_test_macros.hpp>

namespace elevation::test {

#if defined(__x86_64__)
TEST_CASE("the Skylake family is told from other CPUs by its maker and signature") {
    constexpr detail::CpuidLeaf intel{0x16, 0x756E6547, 0x6C65746E, 0x49656E69};
    constexpr detail::CpuidLeaf amd{0x10, 0x68747541, 0x444D4163, 0x69746E65};
    CHECK(detail::is_skylake_server(intel, 0x50654));       // Skylake
    CHECK(detail::is_skylake_server(intel, 0x50657));       // Cascade Lake
    CHECK(detail::is_skylake_server(intel, 0x5065B));       // Cooper Lake
    CHECK_FALSE(detail::is_skylake_server(intel, 0x50671)); // Knights Landing
    CHECK_FALSE(detail::is_skylake_server(intel, 0x606A6)); // Ice Lake
    CHECK_FALSE(detail::is_skylake_server(intel, 0x806F8)); // Sapphire Rapids
    CHECK_FALSE(detail::is_skylake_server(amd, 0xB00F21));  // Zen 5
    CHECK_FALSE(detail::is_skylake_server(amd, 0x50654));
}
#endif

TEST_CASE("on Skylake a call narrows AVX-512 alone, and gives the workspace its back end again") {
    for (const Backend backend : all_backends) {
        Workspace workspace;
        if (!workspace.set_backend(backend)) {
            continue;
        }
        for (const bool is_skylake : {false, true}) {
            const Backend expected = is_skylake && backend == Backend::avx512 ? Backend::avx2 : backend;
            {
                const detail::Avx2OnSkylake outer{workspace, is_skylake};
                CHECK(workspace.backend() == expected);
                { const detail::Avx2OnSkylake inner{workspace, is_skylake}; }
                CHECK(workspace.backend() == expected);
            }
            CHECK(workspace.backend() == backend);
        }
    }
}

} // namespace elevation::test
