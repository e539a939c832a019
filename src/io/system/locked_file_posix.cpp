#ifndef _WIN32

// A world outgrows 2 GiB on a 32-bit system too.
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)
#endif

#include "locked_file.hpp"

#include "file_system.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace elevation::detail {

Status LockedFile::open(const std::string& path, Mode mode) {
    struct stat status {};
    if (mode != Mode::create && ::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
        return Error{ErrorCode::invalid_argument, "it is not a plain file"};
    }
    if (mode == Mode::create && (::lstat(path.c_str(), &status) == 0 || errno != ENOENT)) {
        return system_failure("create", status.st_mode != 0 ? EEXIST : errno);
    }
    // Without O_NONBLOCK, opening a pipe would wait for its other end.
    const int flags = O_CLOEXEC | O_NONBLOCK | (mode == Mode::write ? O_RDWR : O_RDONLY);
    const int descriptor = mode == Mode::create ? draft_.create(path, 0666) : ::open(path.c_str(), flags);
    if (descriptor < 0) {
        return system_failure(mode == Mode::create ? "create" : "open");
    }
    handle_ = descriptor;
    // This lock belongs to the descriptor and not the process, so it also stops a second writer in this one.
    if (mode != Mode::peek && ::flock(descriptor, (mode == Mode::read ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK ? held_by_another(mode) : system_failure("lock");
    }
    if (::fstat(descriptor, &status) != 0) {
        return system_failure("open");
    }
    size_ = static_cast<std::uint64_t>(status.st_size);
    return {};
}

void LockedFile::close() {
    if (handle_ >= 0) {
        ::close(static_cast<int>(std::exchange(handle_, -1)));
    }
}

Status LockedFile::keep(const std::string& path) {
    return draft_.become(static_cast<int>(handle_), path, false) ? Status{} : system_failure("create");
}

Status LockedFile::shorten(std::uint64_t bytes) {
    if (::ftruncate(static_cast<int>(handle_), static_cast<off_t>(bytes)) != 0) {
        return system_failure("shorten");
    }
    size_ = bytes;
    return {};
}

Status LockedFile::read(std::uint64_t at, std::span<std::byte> out) const {
    while (!out.empty()) {
        const ssize_t count = ::pread(static_cast<int>(handle_), out.data(), out.size(), static_cast<off_t>(at));
        if (count > 0) {
            out = out.subspan(static_cast<std::size_t>(count));
            at += static_cast<std::uint64_t>(count);
        } else if (count == 0) {
            return Error{ErrorCode::corrupt, "it is cut short at byte ", at};
        } else if (errno != EINTR) {
            return system_failure("read");
        }
    }
    return {};
}

Result<std::span<const std::byte>> LockedFile::map(std::uint64_t at, std::size_t bytes) const {
    void* const start =
        ::mmap(nullptr, bytes, PROT_READ, MAP_SHARED, static_cast<int>(handle_), static_cast<off_t>(at));
    if (start == MAP_FAILED) {
        return system_failure("map");
    }
    return std::span<const std::byte>{static_cast<const std::byte*>(start), bytes};
}

void LockedFile::unmap(std::span<const std::byte> mapping) {
    if (!mapping.empty()) {
        ::munmap(const_cast<std::byte*>(mapping.data()), mapping.size());
    }
}

Status LockedFile::write(std::uint64_t at, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::pwrite(static_cast<int>(handle_), bytes.data(), bytes.size(), static_cast<off_t>(at));
        if (count > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(count));
            at += static_cast<std::uint64_t>(count);
            size_ = larger(size_, at);
        } else if (count == 0 || errno != EINTR) {
            return system_failure("write", count == 0 ? ENOSPC : errno);
        }
    }
    return {};
}

Status LockedFile::flush() const {
    return flush_to_drive(static_cast<int>(handle_)) ? Status{} : system_failure("write");
}

} // namespace elevation::detail

#endif
