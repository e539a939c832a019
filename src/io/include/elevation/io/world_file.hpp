#pragma once

#include <elevation/core/map.hpp>
#include <elevation/io/config.hpp>
#include <elevation/world/storage.hpp>

namespace elevation {
namespace detail {
class WorldStore;
} // namespace detail

/// The numbers never change.
enum class FileAccess : std::uint8_t { read = 0, write = 1 };

struct WorldFileOptions {
    /// A file has one writer or any number of readers, in this process or others. Anyone else gets `busy`.
    FileAccess access = FileAccess::write;

    /// How much of the file is mapped at once, which bounds what it adds to the process's memory. It is rounded down
    /// to windows of about 2 MiB, of which there are 1 to 4,096.
    std::size_t mapped_bytes = std::size_t{64} << 20U;

    /// For `create`: the file is not there until its first commit, so a program that is stopped sooner leaves none.
    bool appears_at_commit = false;
};

/// Where one of a world's maps lies. The fields are those of `Map`.
struct WorldPlace {
    Georeference georeference{}; ///< `west` and `south` are those of the world's corner (0, 0).
    double cell_aspect = 1;
};

/// The pages of up to 1,024 maps in one memory-mapped file. Writes count only from the next commit, which is atomic:
/// after a crash, a power cut or a full disk, the file opens as one commit left it. Closing it commits nothing.
/// Reading a page, and writing one that exists, allocate nothing. Paths are UTF-8, and each error starts with its path.
class WorldFile {
public:
    WorldFile() = default;
    WorldFile(const WorldFile&) = delete;
    WorldFile& operator=(const WorldFile&) = delete;
    WorldFile(WorldFile&& other) noexcept : store_(std::exchange(other.store_, nullptr)) {}

    WorldFile& operator=(WorldFile&& other) noexcept {
        WorldFile taken{std::move(other)};
        std::swap(store_, taken.store_);
        return *this;
    }

    ELEVATION_IO_API ~WorldFile();

    /// Makes a file with no pages, open for writing. It never replaces one.
    [[nodiscard]] ELEVATION_IO_API static Result<WorldFile> create(std::string_view path, const WorldScale& scale = {},
                                                                   const WorldFileOptions& options = {},
                                                                   Allocator allocator = {});

    /// A damaged page does not stop a file from opening: `validate_page` and `World::stream` name it.
    [[nodiscard]] ELEVATION_IO_API static Result<WorldFile>
    open(std::string_view path, const WorldFileOptions& options = {}, Allocator allocator = {});

    /// What `World::create` takes. It stays valid when the file moves, until that is destroyed.
    [[nodiscard]] ELEVATION_IO_API PageStorage storage() const;

    /// The pages of every map, in order of their keys' bits.
    [[nodiscard]] ELEVATION_IO_API Result<Buffer<PageKey>> pages(Allocator allocator = {}) const;

    /// The same for the coarse pages of one level, 1 to `coarse_levels`, each by its south-west page.
    [[nodiscard]] ELEVATION_IO_API Result<Buffer<PageKey>> coarse_pages(std::int32_t level,
                                                                        Allocator allocator = {}) const;

    /// The place of a map, 0..1023. Its georeference is empty if it has none.
    [[nodiscard]] ELEVATION_IO_API Result<WorldPlace> place(std::int32_t map, Allocator allocator = {}) const;

    /// Gives a map its place from the next commit, which makes the file of version 2. An empty georeference removes it.
    [[nodiscard]] ELEVATION_IO_API Status set_place(std::int32_t map, const WorldPlace& place);

    /// Moves the pages together and gives the free space back to the disk. It is as safe as a commit, of which it makes
    /// several, and needs up to about 32 MiB of disk meanwhile. Changes that are not yet committed make it `busy`.
    [[nodiscard]] ELEVATION_IO_API Status compact();

    /// How many commits the file has had since it was made. One that changes nothing does not count.
    [[nodiscard]] ELEVATION_IO_API std::uint64_t commit_count() const;

private:
    detail::WorldStore* store_ = nullptr;
};

/// Whether a path is a plain file that starts as a world file does.
[[nodiscard]] ELEVATION_IO_API bool is_world_file(std::string_view path);

} // namespace elevation
