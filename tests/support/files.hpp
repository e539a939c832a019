#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace elevation::test {

/// The path of a file or folder of real data. Skips the test, and says so, where that folder is absent.
std::string real_data(std::string_view relative);

/// The path of a file in tests/fixtures.
std::string fixture(std::string_view name);

/// The paths in a folder, sorted.
std::vector<std::string> entries_of(const std::string& folder);

std::vector<std::byte> file_bytes(const std::string& path);
std::string file_text(const std::string& path);
void put_file(const std::string& path, std::span<const std::byte> bytes);
void put_file(const std::string& path, std::string_view text);

/// A new, empty folder that lasts as long as this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder(TemporaryFolder&&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(TemporaryFolder&&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string operator/(std::string_view name) const { return path_ + "/" + std::string{name}; }

private:
    std::string path_;
};

} // namespace elevation::test
