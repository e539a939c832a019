#include <elevation/detail/base/digest.hpp>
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

constexpr std::int32_t strip_pages = 4;
constexpr Rect strip{0, 0, strip_pages* page_side, page_side};
constexpr WorldOptions one_page{.load_distance = 0, .history_bytes = 0};

void make_strip(const std::string& path) {
    const WorldFile file = must(WorldFile::create(path));
    World world = must(World::create(file.storage(), one_page));
    for (std::int32_t x = 0; x < strip_pages; ++x) {
        must(world.create_page(page_at(x, 0)));
    }
    must(world.commit());
}

/// Sets a corner of each page in turn, which saves the page before.
Status mark_pages(World& world, float mark) {
    const std::array<float, 4> corners{mark, mark, mark, mark};
    for (std::int32_t x = 0; x < strip_pages; ++x) {
        const Point2 centre{x * page_side + 5.0, 5};
        const Result<StreamReport> report = world.stream({&centre, 1});
        ELEVATION_TRY(report);
        ELEVATION_TRY(report->trouble);
        ELEVATION_TRY(world.write(Surface::of({corners.data(), {2, 2}}), {x * page_side + 5, 5}));
    }
    return {};
}

/// The mark that every page of the file has.
float mark_in(const std::string& path) {
    const WorldFile file = must(WorldFile::open(path, {.access = FileAccess::read}));
    World world = must(World::create(file.storage(), {.load_distance = 200}));
    must(look_at(world, {256, 5}).trouble);
    const float mark = world.height_at({5, 5}).z;
    for (std::int32_t x = 1; x < strip_pages; ++x) {
        REQUIRE(world.height_at({x * page_side + 5.0, 5}).z == mark);
    }
    return mark;
}

void commit_mark(const std::string& path, float mark) {
    const WorldFile file = must(WorldFile::open(path));
    World world = must(World::create(file.storage(), one_page));
    must(mark_pages(world, mark));
    must(world.commit());
}

void flip_bytes(const std::string& path, std::initializer_list<std::size_t> places) {
    std::vector<std::byte> bytes = file_bytes(path);
    for (const std::size_t at : places) {
        bytes.at(at) ^= std::byte{0x10};
    }
    put_file(path, bytes);
}

} // namespace

TEST_CASE("a reopened world holds what was committed and nothing else") {
    const TemporaryFolder folder;
    const std::string path = folder / "wörld.world";
    make_strip(path);
    commit_mark(path, 1);
    {
        CountingAllocator counter;
        const WorldFile file = must(WorldFile::open(path, {.mapped_bytes = 0}, counter.hook()));
        World world = must(World::create(file.storage(), one_page, counter.hook()));
        const std::size_t allocations = counter.allocations;
        for (std::int32_t mark = 2; mark < 6; ++mark) {
            must(mark_pages(world, static_cast<float>(mark)));
            look_at(world, {5, 5});
            CHECK(world.height_at({5, 5}).z == static_cast<float>(mark));
        }
        CHECK(counter.allocations == allocations);
        must(world.delete_page(page_at(1, 0)));
        must(world.create_page(page_at(9, 9)));
        CHECK(file.commit_count() == 2);
    }
    CHECK(mark_in(path) == 1);
    CHECK(must(must(WorldFile::open(path)).pages()).size() == 4);
    CHECK(is_world_file(path));
    CHECK(fails(load_map(path), ErrorCode::unsupported, "elevation world"));
}

TEST_CASE("a world file keeps any pages of any maps, and uses freed space again") {
    const TemporaryFolder folder;
    WorldFile file = must(WorldFile::create(folder / "w", {.tier_height = 2, .cell_size = 30}, {.mapped_bytes = 0}));
    MemoryStore model;
    Random random{1};
    for (std::int32_t step = 0; step < 600; ++step) {
        const PageStorage storage = file.storage();
        const PageKey key = PageKey::from_bits(static_cast<std::uint32_t>(random.below(40)) * 0x06543210U);
        REQUIRE(storage.contains(storage.context, key) == model.contains(key));
        const std::int32_t choice = random.below(40);
        if (choice == 0) {
            file = {};
            file = must(WorldFile::open(folder / "w", {.mapped_bytes = 0}));
            model.pages = model.committed;
        } else if (choice < 3) {
            must(storage.commit(storage.context));
            must(model.commit());
        } else if (choice < 25 || !model.contains(key)) {
            const std::vector<std::byte> bytes(static_cast<std::size_t>(random.between(1, max_page_bytes)),
                                               static_cast<std::byte>(step));
            must(storage.write(storage.context, key, bytes));
            must(model.write(key, bytes));
        } else if (choice < 29) {
            must(storage.erase(storage.context, key));
            must(model.erase(key));
        } else {
            REQUIRE(detail::Digest::of(must(storage.read(storage.context, key))) ==
                    detail::Digest::of(must(model.read(key))));
        }
    }
    CHECK(file.storage().scale == WorldScale{.tier_height = 2, .cell_size = 30});
    CHECK(std::filesystem::file_size(folder / "w") < 60 * max_page_bytes);
}

TEST_CASE("a world file has one writer or many readers, and is never created over another") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    make_strip(path);
    {
        const WorldFile writer = must(WorldFile::open(path));
        CHECK(fails(WorldFile::open(path), ErrorCode::busy, "open elsewhere"));
        CHECK(fails(WorldFile::open(path, {.access = FileAccess::read}), ErrorCode::busy, "open for writing"));
        CHECK(is_world_file(path));
        CHECK(fails(WorldFile::open(path), ErrorCode::busy, path));
    }
    CHECK(fails(WorldFile::create(path), ErrorCode::io, "cannot create"));
    const WorldFile reader = must(WorldFile::open(path, {.access = FileAccess::read}));
    CHECK(mark_in(path) == 0);
    World world = must(World::create(reader.storage()));
    CHECK(fails(world.punch_holes(strip), ErrorCode::unsupported, "only for reading"));

    CHECK(fails(WorldFile::open(folder / "none"), ErrorCode::not_found, "none"));
    CHECK(fails(WorldFile::open(folder.path()), ErrorCode::invalid_argument, "not a plain file"));
    CHECK(fails(WorldFile::create(folder / "bad", {.tier_height = 0}), ErrorCode::invalid_argument, "tier_height"));
    put_file(folder / "text", "not a world");
    CHECK(fails(WorldFile::open(folder / "text"), ErrorCode::corrupt, "not a world file"));
    CHECK(entries_of(folder.path()).size() == 2);
    CHECK(fails(World::create(WorldFile{}.storage()), ErrorCode::invalid_argument, "storage"));
}

TEST_CASE("damage to one header or one directory loses nothing, and damage to a page names it") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    make_strip(path);
    commit_mark(path, 1);
    const std::vector<std::byte> sound = file_bytes(path);
    const auto directory = static_cast<std::size_t>(detail::read_number<std::uint64_t>(&sound[24]));
    for (const std::size_t at : {std::size_t{0}, std::size_t{17}, std::size_t{4100}, directory + 9, directory + 70}) {
        put_file(path, sound);
        flip_bytes(path, {at});
        CHECK(mark_in(path) == 1);
        commit_mark(path, 2);
        CHECK(mark_in(path) == 2);
    }
    put_file(path, sound);
    flip_bytes(path, {20, 4116});
    CHECK(fails(WorldFile::open(path), ErrorCode::corrupt, "both copies of its header"));
    put_file(path, sound);
    flip_bytes(path, {directory, directory + 64});
    CHECK(fails(WorldFile::open(path), ErrorCode::corrupt, "both copies of its directory"));
    put_file(path, std::span{sound}.first(directory));
    CHECK(fails(WorldFile::open(path), ErrorCode::corrupt, "cut short"));

    std::vector<std::byte> later = sound;
    detail::write_number<std::uint32_t>(&later[8], 3);
    detail::write_number(&later[56], detail::Digest::of(std::span{later}.first(56)));
    put_file(path, later);
    CHECK(fails(WorldFile::open(path), ErrorCode::unsupported, "version 3"));

    put_file(path, sound);
    flip_bytes(path, {static_cast<std::size_t>(detail::read_number<std::uint64_t>(&sound[directory + 40])) + 5000});
    const WorldFile file = must(WorldFile::open(path));
    CHECK(fails(validate_page(file.storage(), page_at(2, 0)), ErrorCode::corrupt, "page (2, 0) of map 0 is damaged"));
    CHECK(validate_page(file.storage(), page_at(3, 0)));
}

TEST_CASE("a crash between the two headers opens as the new commit, which no later crash takes back") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    make_strip(path);
    const std::vector<std::byte> before = file_bytes(path);
    commit_mark(path, 1);
    std::vector<std::byte> bytes = file_bytes(path);
    std::copy_n(&before[4096], 64, &bytes[4096]);
    put_file(path, bytes);
    CHECK(mark_in(path) == 1);
    {
        const WorldFile file = must(WorldFile::open(path));
        World world = must(World::create(file.storage(), one_page));
        must(mark_pages(world, 2));
    }
    flip_bytes(path, {30});
    CHECK(mark_in(path) == 1);
}

TEST_CASE("the world written by the first release still opens") {
    const WorldFile file = must(WorldFile::open(fixture("first_release.world"), {.access = FileAccess::read}));
    CHECK(file.storage().scale == WorldScale{1.5F, 0.25F, 30});
    World world = must(World::create(file.storage(), {.map = 3}));
    must(look_at(world, {}).trouble);
    CHECK(world.height_at({-100, 50}).z == 0);
    CHECK(world.height_at({0, 64}).z == 2);
    CHECK(world.height_at({0.5, 64.5}).z == 2);
    CHECK(world.height_at({20.5, 11.5}).z == 3);
    CHECK(world.page(must(PageKey::create(3, -1, 0)))->hole_mask(15, 1) == 0x8000U);
    CHECK(world.can_step({20, 10}, {21, 10}));
    CHECK(!world.can_step({20, 10}, {20, 11}));
    CHECK(!world.can_step({22, 11}, {22, 12}));
}

#ifndef _WIN32

namespace {

/// Runs `work` in a new process, which ends with status 0 if it returns true.
template <class Work>
pid_t start(Work work) {
    const pid_t child = ::fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        ::_exit(work() ? 0 : 1);
    }
    return child;
}

/// Stands in for a full disk.
bool limit_files_to(rlim_t bytes) {
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = std::min(bytes, limit.rlim_max);
    return std::signal(SIGXFSZ, SIG_IGN) != SIG_ERR && ::setrlimit(RLIMIT_FSIZE, &limit) == 0;
}

int finish(pid_t child) {
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    return status;
}

} // namespace

TEST_CASE("a writer killed at any moment leaves one whole commit, no older than the last that it finished") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    make_strip(path);
    Random random{2};
    for (std::int32_t round = 0; round < 16; ++round) {
        float finished = mark_in(path);
        std::array<int, 2> news{};
        REQUIRE(::pipe(news.data()) == 0);
        const pid_t writer = start([&] {
            const Result<WorldFile> file = WorldFile::open(path);
            Result<World> world = World::create(file ? file->storage() : PageStorage{}, one_page);
            while (world && ::write(news[1], &finished, sizeof finished) > 0 && mark_pages(*world, finished + 1) &&
                   world->commit()) {
                ++finished;
            }
            return false;
        });
        ::close(news[1]);
        for (std::int32_t commits = round % 2; commits >= 0; --commits) {
            CHECK(::read(news[0], &finished, sizeof finished) > 0);
        }
        CHECK(fails(WorldFile::open(path), ErrorCode::busy, "open elsewhere"));
        ::usleep(static_cast<useconds_t>(random.below(round % 3 == 0 ? 400 : 6000)));
        ::kill(writer, SIGKILL);
        REQUIRE(WIFSIGNALED(finish(writer)));
        while (::read(news[0], &finished, sizeof finished) > 0) {
        }
        ::close(news[0]);
        const float mark = mark_in(path);
        REQUIRE((mark == finished || mark == finished + 1));
    }
}

TEST_CASE("a full disk keeps the last commit, and the edits for when there is room") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    constexpr rlim_t page = 135168;
    make_strip(path);
    const std::vector<std::byte> sound = file_bytes(path);
    for (const bool frees_space : {false, true}) {
        // Within the first page, within the last, and within the directory.
        for (const rlim_t room : {rlim_t{5000}, 3 * page + 9000, 4 * page + 4000}) {
            put_file(path, sound);
            const pid_t writer = start([&] {
                limit_files_to(sound.size() + room);
                const Result<WorldFile> file = WorldFile::open(path);
                Result<World> world = World::create(file ? file->storage() : PageStorage{}, {.load_distance = 600});
                if (!world || !mark_pages(*world, 7) || world->commit()) {
                    return false;
                }
                return !frees_space || (limit_files_to(RLIM_INFINITY) && world->commit());
            });
            CAPTURE(room);
            CHECK(finish(writer) == 0);
            CHECK(mark_in(path) == (frees_space ? 7 : 0));
        }
    }
}

TEST_CASE("an undo of unloaded pages that fills the disk changes none of them") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    make_strip(path);
    const pid_t writer = start([&] {
        const Result<WorldFile> file = WorldFile::open(path);
        Result<World> world = World::create(file ? file->storage() : PageStorage{}, {.load_distance = 0});
        // The first commit's four pages are free after the second, which is room for all but the last save.
        return world && mark_pages(*world, 7) && world->stream({}) && world->commit() &&
               limit_files_to(std::filesystem::file_size(path)) && !world->undo() && world->commit();
    });
    CHECK(finish(writer) == 0);
    CHECK(mark_in(path) == 7);
}

#endif

} // namespace elevation::test
