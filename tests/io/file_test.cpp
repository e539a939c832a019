#include <elevation/io/file.hpp>

#include "formats/sample_bytes.hpp"
#include "support/files.hpp"

#include <filesystem>

#ifndef _WIN32
#include <csignal>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

using namespace elevation;
using namespace elevation::test;
namespace fs = std::filesystem;

TEST_CASE("a written file replaces the old one and leaves nothing else behind") {
    const TemporaryFolder folder;
    const std::string path = folder / "h\xC3\xB6he \xE5\xB1\xB1.bin";
    for (const std::string& text : {std::string(40000, 'x'), std::string{"short"}, std::string{}}) {
        must(write_file(path, bytes_of(text)));
        CHECK(text_of(must(read_file(path))) == text);
    }
    CHECK(entries_of(folder.path()).size() == 1);
}

TEST_CASE("a file that cannot be read or written is named in the error") {
    const TemporaryFolder folder;
    put_file(folder / "old", "0123456789");
    CHECK(fails(read_file(folder / "absent"), ErrorCode::not_found, "absent: cannot read"));
    CHECK(fails(read_file(folder.path()), ErrorCode::io, folder.path()));
    CHECK(fails(read_file(folder / "old", {.max_bytes = 9}), ErrorCode::too_large, "old: it needs 10 bytes"));
    CHECK(fails(read_file(""), ErrorCode::invalid_argument, "empty"));
    CHECK(fails(write_file(folder / "absent/new", FileBytes{}), ErrorCode::not_found, "absent/new: cannot write"));
    CHECK(fails(write_file(folder.path(), FileBytes{}), ErrorCode::io, "cannot write"));
    CHECK(fails(write_file(folder / std::string_view{"old\0x", 5}, FileBytes{}), ErrorCode::invalid_argument,
                "zero byte"));
    CHECK(fails(write_file(folder / "old", Error{ErrorCode::impossible, "no"}), ErrorCode::impossible, "old: no"));
    CHECK(file_text(folder / "old") == "0123456789");
    survives_refusals([&](Allocator allocator) { return read_file(folder / "old", {}, allocator); });
}

#ifndef _WIN32

TEST_CASE("a write that runs out of room keeps the old file") {
    const TemporaryFolder folder;
    put_file(folder / "map", "old");
    rlimit before{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
    const rlimit tight{100, before.rlim_max};
    void (*const handler)(int) = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const Status status = write_file(folder / "map", FileBytes(1000));
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    CHECK(fails(status, ErrorCode::io, "cannot write"));
    CHECK(file_text(folder / "map") == "old");
    CHECK(entries_of(folder.path()).size() == 1);
}

TEST_CASE("saving through a symbolic link keeps the link and the file's permissions") {
    const TemporaryFolder folder;
    fs::create_symlink("real", folder / "link");
    must(write_file(folder / "link", bytes_of("first")));
    fs::permissions(folder / "real", fs::perms{0640});
    must(write_file(folder / "link", bytes_of("second")));
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(file_text(folder / "real") == "second");
    CHECK(fs::status(folder / "real").permissions() == fs::perms{0640});

    fs::create_symlink("loop", folder / "loop");
    CHECK(fails(write_file(folder / "loop", FileBytes{}), ErrorCode::io, "cannot write"));
}

TEST_CASE("a pipe and a redirected descriptor are written in place") {
    const TemporaryFolder folder;
    REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
    const int pipe = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
    must(write_file(folder / "pipe", bytes_of("flow")));
    std::array<char, 8> received{};
    CHECK(read(pipe, received.data(), received.size()) == 4);
    CHECK(fs::is_fifo(folder / "pipe"));
    close(pipe);

    put_file(folder / "log", "before ");
    const int log = open((folder / "log").c_str(), O_WRONLY | O_APPEND);
    must(write_file("/dev/fd/" + std::to_string(log), bytes_of("after")));
    close(log);
    CHECK(file_text(folder / "log") == "before after");
}

#endif
