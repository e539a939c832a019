#include <elevation/core/validate.hpp>
#include <elevation/io/world_file.hpp>

#include "system/file_system.hpp"
#include "world_store.hpp"

#include <algorithm>

namespace elevation {
namespace {

Result<detail::WorldStore*> new_store(std::string_view path, Allocator allocator) {
    ELEVATION_TRY(detail::require_path(path));
    void* const memory = detail::acquire(allocator, sizeof(detail::WorldStore));
    if (memory == nullptr) {
        return Error{ErrorCode::out_of_memory, path, ": no memory to open it"};
    }
    return ::new (memory) detail::WorldStore{path, allocator};
}

Error never_opened() { return Error{ErrorCode::invalid_argument, "the world file was moved from, or never opened"}; }

Result<Buffer<PageKey>> keys_of(const detail::WorldStore* store, std::int32_t level, Allocator allocator) {
    if (store == nullptr) {
        return never_opened();
    }
    Buffer<PageKey> keys{allocator};
    ELEVATION_TRY(keys.reserve(store->entries().size()));
    for (const detail::world_layout::Entry& entry : store->entries()) {
        ELEVATION_TRY(entry.level == level ? keys.push_back(entry.key) : Status{});
    }
    std::sort(keys.begin(), keys.end(), [](PageKey a, PageKey b) { return a.bits() < b.bits(); });
    return keys;
}

} // namespace

WorldFile::~WorldFile() {
    if (store_ != nullptr) {
        const Allocator allocator = store_->allocator();
        store_->~WorldStore();
        detail::release(allocator, store_, sizeof(detail::WorldStore));
    }
}

Result<WorldFile> WorldFile::create(std::string_view path, const WorldScale& scale, const WorldFileOptions& options,
                                    Allocator allocator) {
    WorldFile file;
    ELEVATION_TRY(assign(file.store_, new_store(path, allocator)));
    ELEVATION_TRY(file.store_->create(scale, options));
    return file;
}

Result<WorldFile> WorldFile::open(std::string_view path, const WorldFileOptions& options, Allocator allocator) {
    WorldFile file;
    ELEVATION_TRY(assign(file.store_, new_store(path, allocator)));
    ELEVATION_TRY(file.store_->open(options));
    return file;
}

PageStorage WorldFile::storage() const {
    if (store_ == nullptr) {
        return {};
    }
    PageStorage storage = PageStorage::of(*store_, store_->header().scale);
    storage.coarse = CoarseStorage::of(*store_);
    if (!store_->is_writable()) {
        storage.coarse.write = nullptr;
        storage.coarse.erase = nullptr;
        storage.write = nullptr;
        storage.erase = nullptr;
        storage.commit = nullptr;
    }
    return storage;
}

Result<Buffer<PageKey>> WorldFile::pages(Allocator allocator) const { return keys_of(store_, 0, allocator); }

Result<Buffer<PageKey>> WorldFile::coarse_pages(std::int32_t level, Allocator allocator) const {
    ELEVATION_TRY(detail::require_in_range("level", level, 1, coarse_levels));
    return keys_of(store_, level, allocator);
}

Result<WorldPlace> WorldFile::place(std::int32_t map, Allocator allocator) const {
    PageKey key;
    ELEVATION_TRY(assign(key, PageKey::create(map, 0, 0)));
    return store_ == nullptr ? never_opened() : store_->read_place(key, allocator);
}

Status WorldFile::set_place(std::int32_t map, const WorldPlace& place) {
    PageKey key;
    ELEVATION_TRY(assign(key, PageKey::create(map, 0, 0)));
    return store_ == nullptr ? never_opened() : store_->write_place(key, place);
}

Status WorldFile::compact() { return store_ == nullptr ? never_opened() : store_->compact(); }

std::uint64_t WorldFile::commit_count() const { return store_ == nullptr ? 0 : store_->header().commits; }

} // namespace elevation
