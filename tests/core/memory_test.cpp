#include <elevation/detail/base/scratch.hpp>

#include "support/maps.hpp"

namespace elevation::test {

TEST_CASE("absent layers cost no memory, and read as a flat open map") {
    CountingAllocator memory;
    Map flat;
    flat.size = {16384, 16384};
    const Map copy = must(flat.clone(memory.hook()));
    CHECK(memory.allocations == 0);
    CHECK(copy.tiers().level_at({9000, 9000}) == 0);
    CHECK(copy.tiers().is_open({9000, 9000}));
    CHECK_FALSE(copy.tiers().is_open({16384, 0}));
}

TEST_CASE("a clone that runs out of memory at any point leaks nothing") {
    Map map = random_map(1, {9, 7});
    must(map.starts.push_back({{1, 2}, 0}));
    CountingAllocator memory;
    for (memory.refuse_after = 0; memory.refuse_after < 4; ++memory.refuse_after) {
        memory.allocations = 0;
        CHECK(fails(map.clone(memory.hook()), ErrorCode::out_of_memory, "no memory"));
        CHECK(memory.live_bytes == 0);
    }
    memory.allocations = 0;
    const Map copy = must(map.clone(memory.hook()));
    CHECK(difference(copy.blocked.grid(), std::as_const(map).blocked.grid()) == same);
    CHECK(copy.starts[0].tile == Tile{1, 2});
}

TEST_CASE("a buffer keeps its values when it grows, when it appends itself, and when it cannot grow") {
    CountingAllocator memory;
    Buffer<std::int32_t> buffer{memory.hook()};
    must(buffer.resize(2, 7));
    must(buffer.append(buffer));
    memory.refuse_after = memory.allocations;
    CHECK(fails(buffer.push_back(1), ErrorCode::out_of_memory, "8 values of 4 bytes"));
    CHECK(fails(buffer.reserve(SIZE_MAX / 2), ErrorCode::out_of_memory, "no memory"));
    CHECK(std::vector<std::int32_t>(buffer.begin(), buffer.end()) == std::vector<std::int32_t>{7, 7, 7, 7});
}

TEST_CASE("a workspace grows once, and then lends without allocating") {
    CountingAllocator memory;
    Workspace workspace{memory.hook()};
    const auto nested_call = [&] {
        detail::Scratch outer{workspace};
        std::uint8_t* const first = outer.take<std::uint8_t>(100);
        detail::Scratch inner{workspace};
        std::uint32_t* const second = inner.take<std::uint32_t>(1000);
        must(outer.status());
        must(inner.status());
        std::memset(first, 1, 100);
        std::memset(second, 2, 4000);
        CHECK(first[99] == 1);
        CHECK(reinterpret_cast<std::uintptr_t>(second) % 64 == 0);
    };
    nested_call();
    const std::size_t after_first = memory.allocations;
    nested_call();
    CHECK(memory.allocations == after_first);
    CHECK(memory.live_bytes ==
          detail::Scratch::bytes_for<std::uint8_t>(100) + detail::Scratch::bytes_for<std::uint32_t>(1000));

    memory.refuse_after = 0;
    detail::Scratch scratch{workspace};
    CHECK(scratch.take<float>(100000) == nullptr);
    CHECK(fails(scratch.status(), ErrorCode::out_of_memory, "scratch"));
}

TEST_CASE("a caller can ask for the back end, and choose any that the machine runs") {
    Workspace workspace;
    CHECK(workspace.backend() == best_backend());
    for (const Backend backend : all_backends) {
        const Backend before = workspace.backend();
        const Status chosen = workspace.set_backend(backend);
        CHECK((is_available(backend) ? static_cast<bool>(chosen)
                                     : fails(chosen, ErrorCode::unsupported, name_of(backend))));
        CHECK(workspace.backend() == (is_available(backend) ? backend : before));
    }
#if defined(__x86_64__) || defined(__aarch64__)
    CHECK(best_backend() != Backend::scalar);
#endif
}

} // namespace elevation::test
