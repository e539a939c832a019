#ifndef _WIN32

#include "file_system.hpp"

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace elevation::detail {
namespace {

using FileStatus = struct stat;

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

Status write_all(int descriptor, std::span<const std::byte> bytes) {
    constexpr std::size_t largest_write = std::size_t{1} << 30U;
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), smaller(bytes.size(), largest_write));
        if (count < 0 && errno != EINTR) {
            return system_failure("write");
        }
        bytes = bytes.subspan(static_cast<std::size_t>(larger<ssize_t>(count, 0)));
    }
    return {};
}

/// The open descriptor that a path stands for. Its file may have been opened to append, or have no name at all.
std::optional<int> descriptor_named(std::string_view path) {
    if (path == "/dev/stdout" || path == "/dev/stderr") {
        return path == "/dev/stdout" ? STDOUT_FILENO : STDERR_FILENO;
    }
    for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
        int number = 0;
        const char* const end = path.data() + path.size();
        if (path.starts_with(folder) && path.size() > folder.size() &&
            std::from_chars(path.data() + folder.size(), end, number).ptr == end) {
            return number;
        }
    }
    return std::nullopt;
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
Result<std::string> follow_links(std::string path) {
    constexpr int most_links = 40;
    for (int hop = 0; hop < most_links; ++hop) {
        std::array<char, 4096> link{};
        if (descriptor_named(path) || ::readlink(path.c_str(), link.data(), link.size() - 1) <= 0) {
            return path;
        }
        path = (link[0] == '/' ? std::string{} : folder_of(path)) + link.data();
    }
    return system_failure("write", ELOOP);
}

Status write_beside_and_rename(const std::string& path, std::span<const std::byte> bytes, const FileStatus* replaced) {
    DraftName draft;
    const Descriptor file{draft.create(path, replaced != nullptr ? 0600 : 0666)};
    if (!file) {
        return system_failure("write in its folder");
    }
    ELEVATION_TRY(write_all(file.number(), bytes));
    if (replaced != nullptr) {
        // Only root may give a file away, and some file systems have no modes. Neither should stop a save.
        [[maybe_unused]] const int given = ::fchown(file.number(), replaced->st_uid, replaced->st_gid);
        ::fchmod(file.number(), replaced->st_mode & 0777U);
    }
    const bool flushed = flush_to_drive(file.number()) || errno == EINVAL || errno == ENOTSUP;
    return flushed && draft.become(file.number(), path, true) ? Status{} : system_failure("write");
}

} // namespace

Error system_failure(std::string_view action, int number) {
    const ErrorCode code = number == ENOENT ? ErrorCode::not_found : ErrorCode::io;
    return Error{code, "cannot ", action, ": ", std::generic_category().message(number)};
}

std::string folder_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

bool flush_to_drive(int descriptor) {
#ifdef F_FULLFSYNC
    // On Apple's systems fsync leaves the data in the drive's cache. Some of their file systems offer no more.
    if (::fcntl(descriptor, F_FULLFSYNC) == 0) {
        return true;
    }
#endif
    while (::fsync(descriptor) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void flush_folder_of(const std::string& path) {
    if (const Descriptor folder{::open(folder_of(path).c_str(), O_RDONLY | O_CLOEXEC)}) {
        flush_to_drive(folder.number());
    }
}

PathKind kind_of(const std::string& path) {
    FileStatus status{};
    if (::stat(path.c_str(), &status) != 0) {
        return PathKind::absent;
    }
    return S_ISDIR(status.st_mode) ? PathKind::folder : PathKind::file;
}

Status read_whole(const std::string& path, const Limits& limits, Buffer<std::byte>& bytes) {
    const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    FileStatus status{};
    if (!file || ::fstat(file.number(), &status) != 0) {
        return system_failure("read");
    }
    const std::uint64_t expected = S_ISREG(status.st_mode) ? static_cast<std::uint64_t>(status.st_size) : 0;
    return read_to_end(expected, limits, bytes, [&file](std::span<std::byte> into) -> Result<std::size_t> {
        for (;;) {
            if (const ssize_t count = ::read(file.number(), into.data(), into.size()); count >= 0) {
                return static_cast<std::size_t>(count);
            }
            if (errno != EINTR) {
                return system_failure("read");
            }
        }
    });
}

Status replace_whole(const std::string& path, std::span<const std::byte> bytes) {
    std::string target;
    ELEVATION_TRY(assign(target, follow_links(path)));
    if (const std::optional<int> descriptor = descriptor_named(target)) {
        return write_all(*descriptor, bytes);
    }
    FileStatus existing{};
    if (::stat(path.c_str(), &existing) != 0) {
        return errno == ENOENT ? write_beside_and_rename(target, bytes, nullptr) : system_failure("write");
    }
    if (!S_ISREG(existing.st_mode)) {
        const Descriptor device{::open(path.c_str(), O_WRONLY | O_CLOEXEC)};
        return device ? write_all(device.number(), bytes) : system_failure("write");
    }
    // Renaming asks only the folder's leave, and would replace a file that its owner has protected.
    if (::access(target.c_str(), W_OK) != 0) {
        return system_failure("write");
    }
    return write_beside_and_rename(target, bytes, &existing);
}

Status ScratchFile::create(std::span<const std::byte> bytes) {
#if defined(MFD_CLOEXEC) && !defined(__EMSCRIPTEN__) // Which declares the call, and lacks it.
    stream_ = ::fdopen(::memfd_create("elevation", MFD_CLOEXEC), "r+");
#endif
    stream_ = stream_ != nullptr ? stream_ : std::tmpfile();
    if (stream_ == nullptr) {
        return system_failure("make a temporary file");
    }
    path_ = "/dev/fd/" + std::to_string(::fileno(stream_));
    ELEVATION_TRY(write_all(::fileno(stream_), bytes));
    // On macOS and the BSDs, opening that path duplicates the descriptor, with its place in the file.
    return ::lseek(::fileno(stream_), 0, SEEK_SET) == 0 ? Status{} : system_failure("make a temporary file");
}

ScratchFile::~ScratchFile() {
    if (stream_ != nullptr) {
        std::fclose(stream_);
    }
}

} // namespace elevation::detail

#endif
