#pragma once

// What each operating system provides, in locked_file_posix.cpp and locked_file_windows.cpp. No error names its path.

#include "file_system.hpp"

namespace elevation::detail {

/// A plain file that stays open, with one writer or many readers.
///
/// It is read through mappings, and written with the system's own call and never through one: a store into a mapping
/// has no way to fail but a crash, and on a copy-on-write file system even space reserved beforehand may run out.
class LockedFile {
public:
    enum class Mode : std::uint8_t {
        peek, ///< Reads, whoever holds the file.
        read,
        write,
        create, ///< Writes a file that must be new, and that is gone again unless it is kept.
    };

    /// Mappings start at a multiple of this, which suits every system.
    static constexpr std::uint64_t granularity = 1U << 16U;

    LockedFile() = default;
    LockedFile(const LockedFile&) = delete;
    LockedFile& operator=(const LockedFile&) = delete;
    ~LockedFile() { close(); }

    [[nodiscard]] Status open(const std::string& path, Mode mode);

    /// Makes a file that was created last beyond this object and its process. It replaces no other.
    [[nodiscard]] Status keep(const std::string& path);

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// The bytes lie within the file.
    [[nodiscard]] Status read(std::uint64_t at, std::span<std::byte> out) const;
    [[nodiscard]] Result<std::span<const std::byte>> map(std::uint64_t at, std::size_t bytes) const;
    static void unmap(std::span<const std::byte> mapping);

    /// The file grows as needed, and mappings see the new bytes.
    [[nodiscard]] Status write(std::uint64_t at, std::span<const std::byte> bytes);

    /// Nothing may be mapped.
    [[nodiscard]] Status shorten(std::uint64_t bytes);

    /// Returns once all that was written would survive a power cut.
    [[nodiscard]] Status flush() const;

private:
    void close();

    std::intptr_t handle_ = -1;
    std::uint64_t size_ = 0;
#ifndef _WIN32
    DraftName draft_;
#endif
};

[[nodiscard]] inline Error held_by_another(LockedFile::Mode mode) {
    return Error{ErrorCode::busy, mode == LockedFile::Mode::read ? "it is open for writing elsewhere"
                                                                 : "it is open elsewhere, and a writer needs it alone"};
}

} // namespace elevation::detail
