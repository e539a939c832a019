#pragma once

// What each operating system provides, in file_system_posix.cpp and file_system_windows.cpp. No error names its path.

#include <elevation/core/buffer.hpp>
#include <elevation/core/limits.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>

namespace elevation::detail {

enum class PathKind : std::uint8_t { absent, folder, file };

[[nodiscard]] Status require_path(std::string_view path);

#ifdef _WIN32
/// The system's last error, as "cannot `action`: why".
[[nodiscard]] Error system_failure(std::string_view action);
[[nodiscard]] Result<std::wstring> wide_path(const std::string& path);
#else
/// "cannot `action`: why".
[[nodiscard]] Error system_failure(std::string_view action, int number = errno);

/// Lets what was written survive a power cut. If it fails, `errno` says why.
bool flush_to_drive(int descriptor);

/// Lets a file's new name survive a power cut.
void flush_folder_of(const std::string& path);

/// With its slash, so that a name can follow.
[[nodiscard]] std::string folder_of(const std::string& path);

/// What a file is called until it is whole. On Linux that is nothing, so the file ends with its process however that
/// ends. Elsewhere it is a hidden name in the same folder. After a failure `errno` says why.
class DraftName {
public:
    DraftName() = default;
    DraftName(const DraftName&) = delete;
    DraftName& operator=(const DraftName&) = delete;
    ~DraftName() { drop(); }

    /// The descriptor of an empty file that can become `path`, or -1.
    [[nodiscard]] int create(const std::string& path, unsigned permissions);
    [[nodiscard]] bool become(int descriptor, const std::string& path, bool may_replace);
    void drop();

private:
    std::string hidden_;
};
#endif

[[nodiscard]] PathKind kind_of(const std::string& path);
[[nodiscard]] Status read_whole(const std::string& path, const Limits& limits, Buffer<std::byte>& bytes);
[[nodiscard]] Status replace_whole(const std::string& path, std::span<const std::byte> bytes);

/// Bytes under a harmless name, for a library that reads only files. They last as long as this object.
class ScratchFile {
public:
    ScratchFile() = default;
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    /// Call it once.
    [[nodiscard]] Status create(std::span<const std::byte> bytes);
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    std::FILE* stream_ = nullptr; ///< POSIX only.
};

/// Appends all that `read(into)` gives. It returns the number of bytes that it read, which is 0 at the end.
/// `expected` is the size that the system reports, which a pipe lacks and a growing file exceeds.
template <class Read>
[[nodiscard]] Status read_to_end(std::uint64_t expected, const Limits& limits, Buffer<std::byte>& bytes, Read read) {
    ELEVATION_TRY(admit_bytes(limits, expected));
    ELEVATION_TRY(bytes.reserve(static_cast<std::size_t>(smaller<std::uint64_t>(expected, SIZE_MAX))));
    std::array<std::byte, 16384> block{};
    for (;;) {
        std::size_t count = 0;
        ELEVATION_TRY(assign(count, read(std::span<std::byte>{block})));
        if (count == 0) {
            return {};
        }
        ELEVATION_TRY(admit_bytes(limits, std::uint64_t{bytes.size()} + count));
        ELEVATION_TRY(bytes.append({block.data(), count}));
    }
}

/// The outcome, with `path` in front of its error.
template <class Outcome>
[[nodiscard]] Outcome naming(std::string_view path, Outcome outcome) {
    if (!outcome) {
        return outcome.error().within(path);
    }
    return outcome;
}

} // namespace elevation::detail
