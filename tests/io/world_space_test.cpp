#include <elevation/io.hpp>

#include "support/files.hpp"
#include "world/worlds.hpp"

#include <filesystem>

#ifndef _WIN32
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace elevation::test {
namespace {

/// Commits pages of all sizes, and then replaces or erases most of them.
MemoryStore::Pages make_ragged(const std::string& path, std::uint64_t seed) {
    const WorldFile file = must(WorldFile::create(path));
    const PageStorage storage = file.storage();
    MemoryStore model;
    Random random{seed};
    for (std::int32_t step = 0; step < 90; ++step) {
        const PageKey key = page_at(random.below(30), 0);
        if (model.contains(key) && random.below(3) == 0) {
            must(storage.erase(storage.context, key));
            must(model.erase(key));
        } else {
            const std::vector<std::byte> bytes(static_cast<std::size_t>(random.between(1, 30'000)),
                                               static_cast<std::byte>(step));
            must(storage.write(storage.context, key, bytes));
            must(model.write(key, bytes));
        }
        must(step % 30 == 29 ? storage.commit(storage.context) : Status{});
    }
    return model.pages;
}

MemoryStore::Pages pages_of(const WorldFile& file) {
    const PageStorage storage = file.storage();
    MemoryStore::Pages pages;
    for (const PageKey key : must(file.pages())) {
        const std::span<const std::byte> bytes = must(storage.read(storage.context, key));
        pages[key.bits()].assign(bytes.begin(), bytes.end());
    }
    return pages;
}

std::uintmax_t packed_size(const MemoryStore::Pages& pages) {
    std::uintmax_t size = 8192;
    for (const auto& [key, bytes] : pages) {
        size += (bytes.size() + 4095) / 4096 * 4096 + 32;
    }
    return size;
}

} // namespace

TEST_CASE("pages that are deleted and made again before a commit take the same room") {
    const TemporaryFolder folder;
    const WorldFile file = must(WorldFile::create(folder / "w"));
    const PageStorage storage = file.storage();
    const std::vector<std::byte> bytes(8192);
    for (std::int32_t round = 0; round < 25; ++round) {
        for (std::int32_t i = 0; round != 0 && i < 64; ++i) {
            must(storage.erase(storage.context, page_at(i * 37 % 64, 0)));
        }
        for (std::int32_t x = 0; x < 64; ++x) {
            must(storage.write(storage.context, page_at(x, 0), bytes));
        }
    }
    must(storage.commit(storage.context));
    CHECK(std::filesystem::file_size(folder / "w") == packed_size(pages_of(file)));
}

TEST_CASE("a compacted world has the same pages and no free space") {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const TemporaryFolder folder;
        const std::string path = folder / "w";
        const MemoryStore::Pages pages = make_ragged(path, seed);
        CHECK(std::filesystem::file_size(path) > packed_size(pages));
        CHECK(fails(must(WorldFile::open(path, {.access = FileAccess::read})).compact(), ErrorCode::unsupported,
                    "reading"));
        WorldFile file = must(WorldFile::open(path));
        CHECK((pages_of(file) == pages));
        must(file.compact());
        CHECK(std::filesystem::file_size(path) == packed_size(pages));
        CHECK((pages_of(file) == pages));
        const std::uint64_t commits = file.commit_count();
        must(file.compact());
        CHECK(file.commit_count() == commits);

        const PageStorage storage = file.storage();
        for (const PageKey key : must(file.pages())) {
            must(storage.erase(storage.context, key));
        }
        CHECK(fails(file.compact(), ErrorCode::busy, "commit before"));
        must(storage.commit(storage.context));
        must(file.compact());
        file = {};
        CHECK(std::filesystem::file_size(path) == 8192);
        CHECK(pages_of(must(WorldFile::open(path))).empty());
    }
}

TEST_CASE("a world that appears at its first commit is not there before, and replaces nothing") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    CHECK(WorldFile::create(path, {}, {.appears_at_commit = true}));
    CHECK(entries_of(folder.path()).empty());
    const WorldFile file = must(WorldFile::create(path, {}, {.appears_at_commit = true}));
    World world = must(World::create(file.storage(), {.load_distance = 0}));
    must(world.create_page({}));
#ifndef _WIN32
    put_file(path, "another's");
    CHECK(fails(world.commit(), ErrorCode::io, "cannot create"));
    CHECK(file_text(path) == "another's");
    std::filesystem::remove(path);
#endif
    must(world.commit());
    CHECK((is_world_file(path) && entries_of(folder.path()).size() == 1));
}

#ifndef _WIN32

namespace {

/// Runs `work` in a process that is killed as it first writes beyond `bytes` of a file. True if it was.
template <class Work>
bool dies_writing_beyond(rlim_t bytes, Work work) {
    const pid_t child = ::fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        const rlimit limit{bytes, bytes};
        static_cast<void>(std::signal(SIGXFSZ, [](int) { static_cast<void>(std::raise(SIGKILL)); }));
        ::setrlimit(RLIMIT_FSIZE, &limit);
        work();
        ::_exit(0);
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status);
}

} // namespace

TEST_CASE("a compaction that is killed loses nothing, and the next one finishes") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    const MemoryStore::Pages pages = make_ragged(path, 9);
    const std::vector<std::byte> ragged = file_bytes(path);
    std::int32_t deaths = 0;
    for (rlim_t bytes = 100; bytes < 2 * ragged.size(); bytes += ragged.size() / 6) {
        put_file(path, ragged);
        deaths += dies_writing_beyond(bytes, [&] { static_cast<void>(WorldFile::open(path)->compact()); }) ? 1 : 0;
        WorldFile file = must(WorldFile::open(path));
        REQUIRE((pages_of(file) == pages));
        must(file.compact());
        CHECK(std::filesystem::file_size(path) == packed_size(pages));
    }
    CHECK(deaths > 3);
}

TEST_CASE("a program that is killed as it writes a file leaves the old one, or none") {
    const TemporaryFolder folder;
    const std::vector<std::byte> bytes(50'000);
    put_file(folder / "old", "old");
    CHECK(dies_writing_beyond(20'000, [&] { static_cast<void>(write_file(folder / "old", bytes)); }));
    CHECK(dies_writing_beyond(20'000, [&] { static_cast<void>(write_file(folder / "new", bytes)); }));
    CHECK(dies_writing_beyond(20'000, [&] {
        const Result<WorldFile> file = WorldFile::create(folder / "new", {}, {.appears_at_commit = true});
        static_cast<void>(file->storage().write(file->storage().context, {}, bytes));
    }));
    CHECK(file_text(folder / "old") == "old");
    CHECK(!std::filesystem::exists(folder / "new"));
#ifdef __linux__
    CHECK(entries_of(folder.path()).size() == 1);
#endif
}

#endif

} // namespace elevation::test
