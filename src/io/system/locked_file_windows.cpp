#ifdef _WIN32

#include "locked_file.hpp"

#include "file_system.hpp"

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

namespace elevation::detail {
namespace {

constexpr std::size_t largest_transfer = std::size_t{1} << 30U;

HANDLE handle_of(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

OVERLAPPED position(std::uint64_t at) {
    OVERLAPPED where{};
    where.Offset = static_cast<DWORD>(at);
    where.OffsetHigh = static_cast<DWORD>(at >> 32U);
    return where;
}

/// The system deletes a doomed file once its last handle closes, however the process ends.
bool set_doomed(HANDLE handle, bool doomed) {
    FILE_DISPOSITION_INFO fate{static_cast<BOOLEAN>(doomed)};
    return ::SetFileInformationByHandle(handle, FileDispositionInfo, &fate, sizeof fate) != 0;
}

} // namespace

Status LockedFile::open(const std::string& path, Mode mode) {
    // Opening a pipe, only to find that it is one, would use up a connection.
    if (kind_of(path) == PathKind::folder || path.starts_with(R"(\\.\)")) {
        return Error{ErrorCode::invalid_argument, "it is not a plain file"};
    }
    std::wstring name;
    ELEVATION_TRY(assign(name, wide_path(path)));
    const bool writes = mode == Mode::write || mode == Mode::create;
    const DWORD access = GENERIC_READ | (writes ? GENERIC_WRITE : 0) | (mode == Mode::create ? DELETE : 0);
    // A handle that shares only reading keeps writers out, and cannot itself be had while there is one.
    const HANDLE handle =
        ::CreateFileW(name.c_str(), access,
                      mode == Mode::peek ? FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE : FILE_SHARE_READ,
                      nullptr, mode == Mode::create ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        return ::GetLastError() == ERROR_SHARING_VIOLATION ? held_by_another(mode)
                                                           : system_failure(mode == Mode::create ? "create" : "open");
    }
    handle_ = reinterpret_cast<std::intptr_t>(handle);
    if (mode == Mode::create && !set_doomed(handle, true)) {
        return system_failure("create");
    }
    LARGE_INTEGER size{};
    if (::GetFileSizeEx(handle, &size) == 0) {
        return system_failure("open");
    }
    size_ = static_cast<std::uint64_t>(size.QuadPart);
    return {};
}

void LockedFile::close() {
    if (handle_ != -1) {
        ::CloseHandle(handle_of(std::exchange(handle_, -1)));
    }
}

Status LockedFile::keep(const std::string& /*path*/) {
    return set_doomed(handle_of(handle_), false) ? Status{} : system_failure("create");
}

Status LockedFile::shorten(std::uint64_t bytes) {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = static_cast<LONGLONG>(bytes);
    if (::SetFileInformationByHandle(handle_of(handle_), FileEndOfFileInfo, &end, sizeof end) == 0) {
        return system_failure("shorten");
    }
    size_ = bytes;
    return {};
}

Status LockedFile::read(std::uint64_t at, std::span<std::byte> out) const {
    while (!out.empty()) {
        OVERLAPPED where = position(at);
        DWORD count = 0;
        const auto wanted = static_cast<DWORD>(smaller(out.size(), largest_transfer));
        if (::ReadFile(handle_of(handle_), out.data(), wanted, &count, &where) == 0 || count == 0) {
            return system_failure("read");
        }
        out = out.subspan(count);
        at += count;
    }
    return {};
}

Result<std::span<const std::byte>> LockedFile::map(std::uint64_t at, std::size_t bytes) const {
    const HANDLE section = ::CreateFileMappingW(handle_of(handle_), nullptr, PAGE_READONLY, 0, 0, nullptr);
    if (section == nullptr) {
        return system_failure("map");
    }
    const OVERLAPPED where = position(at);
    const void* const start = ::MapViewOfFile(section, FILE_MAP_READ, where.OffsetHigh, where.Offset, bytes);
    const Status status = start == nullptr ? system_failure("map") : Status{};
    ::CloseHandle(section); // The view keeps it alive.
    ELEVATION_TRY(status);
    return std::span<const std::byte>{static_cast<const std::byte*>(start), bytes};
}

void LockedFile::unmap(std::span<const std::byte> mapping) {
    if (!mapping.empty()) {
        ::UnmapViewOfFile(mapping.data());
    }
}

Status LockedFile::write(std::uint64_t at, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        OVERLAPPED where = position(at);
        DWORD count = 0;
        const auto wanted = static_cast<DWORD>(smaller(bytes.size(), largest_transfer));
        if (::WriteFile(handle_of(handle_), bytes.data(), wanted, &count, &where) == 0 || count == 0) {
            return system_failure("write");
        }
        bytes = bytes.subspan(count);
        at += count;
        size_ = larger(size_, at);
    }
    return {};
}

Status LockedFile::flush() const {
    return ::FlushFileBuffers(handle_of(handle_)) == 0 ? system_failure("write") : Status{};
}

} // namespace elevation::detail

#endif
