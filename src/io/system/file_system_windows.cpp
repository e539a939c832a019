#ifdef _WIN32

#include "file_system.hpp"

#include <system_error>

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

namespace elevation::detail {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

class OpenFile {
public:
    OpenFile(const std::wstring& path, DWORD access, DWORD disposition)
        : handle_(CreateFileW(path.c_str(), access, share_all, nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr)) {}
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile() { close(); }

    explicit operator bool() const { return handle_ != INVALID_HANDLE_VALUE; }
    [[nodiscard]] HANDLE handle() const { return handle_; }

    void close() {
        if (*this) {
            CloseHandle(std::exchange(handle_, INVALID_HANDLE_VALUE));
        }
    }

    /// With every symbolic link followed.
    [[nodiscard]] std::wstring final_path() const {
        std::wstring path(GetFinalPathNameByHandleW(handle_, nullptr, 0, 0) + 1, L'\0');
        path.resize(GetFinalPathNameByHandleW(handle_, path.data(), static_cast<DWORD>(path.size()), 0));
        return path;
    }

private:
    HANDLE handle_;
};

Status write_all(HANDLE file, std::span<const std::byte> bytes) {
    constexpr std::size_t largest_write = std::size_t{1} << 24U;
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
        const auto wanted = static_cast<DWORD>(smaller(bytes.size(), largest_write));
        if (WriteFile(file, bytes.data(), wanted, &count, nullptr) == 0) {
            return system_failure("write");
        }
    }
    return {};
}

Status write_beside_and_rename(const std::wstring& path, std::span<const std::byte> bytes) {
    const std::wstring folder = path.substr(0, path.find_last_of(L"/\\:") + 1);
    for (unsigned attempt = 0;; ++attempt) {
        const std::wstring temporary = folder + L".elevation-" + std::to_wstring(GetCurrentProcessId()) + L"-" +
                                       std::to_wstring(attempt) + L".tmp";
        OpenFile file{temporary, GENERIC_WRITE, CREATE_NEW};
        if (!file && GetLastError() == ERROR_FILE_EXISTS) {
            continue;
        }
        if (!file) {
            return system_failure("write in its folder");
        }
        Status status = write_all(file.handle(), bytes);
        if (status && FlushFileBuffers(file.handle()) == 0) {
            status = system_failure("write");
        }
        file.close();
        // ReplaceFile would keep the old file's access list, but can fail with neither file under the name.
        if (status &&
            MoveFileExW(temporary.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0) {
            status = system_failure("write");
        }
        if (!status) {
            DeleteFileW(temporary.c_str());
        }
        return status;
    }
}

} // namespace

Error system_failure(std::string_view action) {
    const DWORD number = GetLastError();
    const bool absent = number == ERROR_FILE_NOT_FOUND || number == ERROR_PATH_NOT_FOUND;
    const std::string reason = std::system_category().message(static_cast<int>(number));
    return Error{absent ? ErrorCode::not_found : ErrorCode::io, "cannot ", action, ": ",
                 std::string_view{reason}.substr(0, reason.find_first_of("\r\n"))};
}

Result<std::wstring> wide_path(const std::string& path) {
    std::wstring wide(path.size() + 1, L'\0');
    const int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.c_str(), -1, wide.data(),
                                           static_cast<int>(wide.size()));
    if (length == 0) {
        return Error{ErrorCode::invalid_argument, "the path is not UTF-8"};
    }
    wide.resize(static_cast<std::size_t>(length) - 1);
    return wide;
}

PathKind kind_of(const std::string& path) {
    const Result<std::wstring> wide = wide_path(path);
    const DWORD attributes = wide ? GetFileAttributesW(wide->c_str()) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return PathKind::absent;
    }
    return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? PathKind::folder : PathKind::file;
}

Status read_whole(const std::string& path, const Limits& limits, Buffer<std::byte>& bytes) {
    std::wstring wide;
    ELEVATION_TRY(assign(wide, wide_path(path)));
    const OpenFile file{wide, GENERIC_READ, OPEN_EXISTING};
    if (!file) {
        return system_failure("read");
    }
    LARGE_INTEGER size{};
    const bool sized = GetFileType(file.handle()) == FILE_TYPE_DISK && GetFileSizeEx(file.handle(), &size) != 0;
    const std::uint64_t expected = sized ? static_cast<std::uint64_t>(size.QuadPart) : 0;
    return read_to_end(expected, limits, bytes, [&file](std::span<std::byte> into) -> Result<std::size_t> {
        DWORD count = 0;
        if (ReadFile(file.handle(), into.data(), static_cast<DWORD>(into.size()), &count, nullptr) == 0 &&
            GetLastError() != ERROR_BROKEN_PIPE) {
            return system_failure("read");
        }
        return std::size_t{count};
    });
}

Status replace_whole(const std::string& path, std::span<const std::byte> bytes) {
    if (path == "/dev/stdout") {
        return write_all(GetStdHandle(STD_OUTPUT_HANDLE), bytes);
    }
    std::wstring target;
    ELEVATION_TRY(assign(target, wide_path(path)));
    if (const OpenFile existing{target, GENERIC_WRITE, OPEN_EXISTING}) {
        if (GetFileType(existing.handle()) != FILE_TYPE_DISK) {
            return write_all(existing.handle(), bytes);
        }
        const std::wstring followed = existing.final_path();
        target = followed.empty() ? target : followed;
    } else if (GetLastError() != ERROR_FILE_NOT_FOUND) {
        return system_failure("write");
    }
    return write_beside_and_rename(target, bytes);
}

Status ScratchFile::create(std::span<const std::byte> bytes) {
    std::array<wchar_t, MAX_PATH + 1> folder{};
    std::array<wchar_t, MAX_PATH + 1> name{};
    if (GetTempPathW(MAX_PATH, folder.data()) == 0 || GetTempFileNameW(folder.data(), L"elv", 0, name.data()) == 0) {
        return system_failure("make a temporary file");
    }
    // A short name is ASCII, which a library built for narrow paths can open whatever the user is called.
    std::array<wchar_t, MAX_PATH + 1> short_name{};
    path_ = GetShortPathNameW(name.data(), short_name.data(), MAX_PATH) != 0 ? short_name.data() : name.data();
    const OpenFile file{path_.native(), GENERIC_WRITE, OPEN_EXISTING};
    return file ? write_all(file.handle(), bytes) : system_failure("make a temporary file");
}

ScratchFile::~ScratchFile() {
    if (!path_.empty()) {
        DeleteFileW(path_.c_str());
    }
}

} // namespace elevation::detail

#endif
