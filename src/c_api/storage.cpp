#include "storage.hpp"
#include "arrays.hpp"

#include <elevation/world/world.hpp>

#include "page_stores.hpp"

#include <atomic>
#include <variant>

using namespace elevation;
using namespace elevation::c;

using AnyStore = std::variant<CallbackStore, MemoryStore, WorldFile>;

struct ElvPageStorage : Handle<AnyStore> {
    PageStorage calls{};                ///< On `value`.
    std::atomic<std::size_t> shares{1}; ///< The caller's, and one for each world.
    Buffer<char> text{};
};

static_assert(ELV_PAGE_SIDE == page_side && ELV_COARSE_LEVELS == coarse_levels &&
              ELV_MAX_STORED_BYTES == max_stored_bytes);
static_assert(ELV_FILE_ACCESS_READ == static_cast<int>(FileAccess::read) &&
              ELV_FILE_ACCESS_WRITE == static_cast<int>(FileAccess::write));

namespace {

Result<WorldScale> scale_of(const ElvWorldScale* scale) {
    const Result<ElvWorldScale> given = read_sized("scale", scale, elv_world_scale_defaults);
    ELEVATION_TRY(given);
    const WorldScale wanted{given->tier_height, given->smooth_scale, given->cell_size};
    ELEVATION_TRY(validate(wanted));
    return wanted;
}

Result<WorldFileOptions> file_options_of(const ElvWorldFileOptions* options) {
    const Result<ElvWorldFileOptions> given = read_sized("options", options, elv_world_file_defaults);
    ELEVATION_TRY(given);
    WorldFileOptions wanted{.mapped_bytes =
                                static_cast<std::size_t>(detail::smaller<std::uint64_t>(given->mapped_bytes, SIZE_MAX)),
                            .appears_at_commit = given->appears_at_commit != 0};
    ELEVATION_TRY(assign(wanted.access, enumerator("access", given->access, FileAccess::write)));
    return wanted;
}

/// `calls_on` gets the store where it will stay.
template <class Store, class CallsOn>
Status hand_over_store(const ElvContext& context, Result<Store> store, ElvPageStorage** out, CallsOn calls_on) {
    ELEVATION_TRY(store);
    ELEVATION_TRY(hand_over(context, Result<AnyStore>{AnyStore{*std::move(store)}}, out));
    (*out)->calls = calls_on(*std::get_if<Store>(&(*out)->value));
    return {};
}

/// The handle is made first, so that no lack of memory leaves a new file behind.
template <class Open>
Status hand_over_file(const ElvContext& context, ElvPageStorage** out, Open open) {
    ElvPageStorage* made = nullptr;
    ELEVATION_TRY(hand_over(context, Result<AnyStore>{AnyStore{}}, &made));
    Result<WorldFile> file = open();
    if (!file) {
        destroy(made);
        return file.error();
    }
    made->calls = made->value.emplace<WorldFile>(*std::move(file)).storage();
    *out = made;
    return {};
}

Result<CallbackStore> store_of(const ElvPageCallbacks* callbacks, Allocator allocator) {
    CallbackStore store{.last_read = Buffer<std::byte>{allocator}};
    ELEVATION_TRY(assign(store.calls, read_sized("callbacks", callbacks, elv_page_callbacks_defaults)));
    const ElvPageCallbacks& calls = store.calls;
    ELEVATION_TRY(require_all({{"contains", calls.contains}, {"read", calls.read}}));
    if (calls.write != nullptr || calls.erase != nullptr || calls.commit != nullptr) {
        ELEVATION_TRY(require_all({{"write", calls.write}, {"erase", calls.erase}, {"commit", calls.commit}}));
    }
    ELEVATION_TRY(store.last_read.resize(max_stored_bytes));
    return store;
}

Status require_level(const PageStorage& calls, std::int32_t level) {
    ELEVATION_TRY(detail::require_in_range("level", level, 0, coarse_levels));
    if (level != 0 && calls.coarse.contains == nullptr) {
        return Error{ErrorCode::unsupported, "level is ", level, ", and the storage keeps no coarse pages"};
    }
    return {};
}

Status require_stored(const PageStorage& calls, PageKey key, std::int32_t level) {
    ELEVATION_TRY(require_level(calls, level));
    if (level == 0 ? calls.contains(calls.context, key) : calls.coarse.contains(calls.coarse.context, key, level)) {
        return {};
    }
    return detail::page_error(ErrorCode::not_found, key, " is not stored at level ", level);
}

template <class Change>
ElvStatus change_storage(ElvContext* context, ElvPageStorage* storage, std::int32_t level, Change change) {
    return attempt(context, {{"storage", storage}}, [&]() -> Status {
        ELEVATION_TRY(require_level(storage->calls, level));
        if (storage->calls.write == nullptr) {
            return Error{ErrorCode::invalid_argument, "the storage can only be read"};
        }
        return change(storage->calls);
    });
}

Result<Buffer<PageKey>> keys_in(const AnyStore& store, std::int32_t level, Allocator allocator) {
    ELEVATION_TRY(detail::require_in_range("level", level, 0, coarse_levels));
    if (const WorldFile* const file = std::get_if<WorldFile>(&store)) {
        return level == 0 ? file->pages(allocator) : file->coarse_pages(level, allocator);
    }
    if (const MemoryStore* const memory = std::get_if<MemoryStore>(&store)) {
        return memory->pages(level, allocator);
    }
    return Error{ErrorCode::unsupported, "storage that is made of callbacks cannot list its pages"};
}

Status report_key(const Result<PageKey>& key, std::uint32_t* out) {
    ELEVATION_TRY(key);
    *out = key->bits();
    return {};
}

} // namespace

StorageShare elevation::c::share(ElvPageStorage& storage) {
    ++storage.shares;
    return StorageShare{&storage};
}

const PageStorage& elevation::c::calls_of(const ElvPageStorage& storage) { return storage.calls; }

Result<WorldFile*> elevation::c::file_of(ElvPageStorage& storage) {
    if (WorldFile* const file = std::get_if<WorldFile>(&storage.value)) {
        return file;
    }
    return Error{ErrorCode::invalid_argument, "the storage is not a file"};
}

void elevation::c::keep_text(ElvPageStorage& storage, Buffer<char> text) { storage.text = std::move(text); }

ElvStatus elv_page_key_create(ElvContext* context, int32_t map, int32_t x, int32_t y, uint32_t* out) {
    return attempt(context, {{"out", out}}, [&] { return report_key(PageKey::create(map, x, y), out); });
}

ElvStatus elv_page_key_containing(ElvContext* context, int32_t map, const ElvTile* tile, uint32_t* out) {
    return attempt(context, {{"tile", tile}, {"out", out}},
                   [&] { return report_key(PageKey::containing(map, tile_of(*tile)), out); });
}

int32_t elv_page_key_map(uint32_t key) { return PageKey::from_bits(key).map(); }
int32_t elv_page_key_x(uint32_t key) { return PageKey::from_bits(key).x(); }
int32_t elv_page_key_y(uint32_t key) { return PageKey::from_bits(key).y(); }

void elv_world_scale_defaults(ElvWorldScale* scale, uint32_t size) {
    const WorldScale usual;
    write_sized({size, 0, usual.tier_height, usual.smooth_scale, usual.cell_size}, scale, size);
}

void elv_page_callbacks_defaults(ElvPageCallbacks* callbacks, uint32_t size) { write_sized({}, callbacks, size); }

ElvStatus elv_page_storage_create(ElvContext* context, const ElvPageCallbacks* callbacks, const ElvWorldScale* scale,
                                  ElvPageStorage** out) {
    return attempt_on(context, scale_of(scale), {{"callbacks", callbacks}, {"out", out}}, [&](const WorldScale& units) {
        return hand_over_store(*context, store_of(callbacks, context->allocator), out, [&](CallbackStore& store) {
            PageStorage calls = PageStorage::of(store, units);
            calls.coarse = store.calls.keeps_coarse_pages != 0 ? CoarseStorage::of(store) : CoarseStorage{};
            if (store.calls.write == nullptr) {
                calls = {calls.context, calls.contains,
                         calls.read,    nullptr,
                         nullptr,       nullptr,
                         units,         {calls.coarse.context, calls.coarse.contains, calls.coarse.read}};
            }
            return calls;
        });
    });
}

ElvStatus elv_page_storage_create_in_memory(ElvContext* context, const ElvWorldScale* scale, ElvPageStorage** out) {
    return attempt_on(context, scale_of(scale), {{"out", out}}, [&](const WorldScale& units) {
        return hand_over_store<MemoryStore>(*context, MemoryStore{context->allocator}, out, [&](MemoryStore& store) {
            PageStorage calls = PageStorage::of(store, units);
            calls.coarse = CoarseStorage::of(store);
            return calls;
        });
    });
}

void elv_page_storage_destroy(ElvPageStorage* storage) {
    if (storage != nullptr && --storage->shares == 0) {
        destroy(storage);
    }
}

ElvStatus elv_page_storage_scale(ElvContext* context, const ElvPageStorage* storage, ElvWorldScale* out,
                                 uint32_t size) {
    return attempt(context, {{"storage", storage}, {"out", out}}, [&] {
        const WorldScale& scale = storage->calls.scale;
        return report_sized({size, 0, scale.tier_height, scale.smooth_scale, scale.cell_size}, out, size);
    });
}

ElvStatus elv_page_storage_pages(ElvContext* context, const ElvPageStorage* storage, int32_t level, uint32_t* out,
                                 size_t capacity, size_t* found) {

    return attempt(context, {{"storage", storage}}, [&]() -> Status {
        const Result<Buffer<PageKey>> keys = keys_in(storage->value, level, context->allocator);
        ELEVATION_TRY(keys);
        return copy_found(*keys, keys->size(), out, capacity, found, [](PageKey key) { return key.bits(); });
    });
}

ElvStatus elv_page_storage_read(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level, void* out,
                                size_t capacity, size_t* found) {
    return attempt(context, {{"storage", storage}}, [&]() -> Status {
        const PageStorage& calls = storage->calls;
        const PageKey page = PageKey::from_bits(key);
        ELEVATION_TRY(require_stored(calls, page, level));
        const Result<std::span<const std::byte>> bytes =
            level == 0 ? calls.read(calls.context, page) : calls.coarse.read(calls.coarse.context, page, level);
        ELEVATION_TRY(bytes);
        return copy_found(*bytes, static_cast<std::byte*>(out), capacity, found);
    });
}

ElvStatus elv_page_storage_write(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level,
                                 const void* bytes, size_t count) {
    return change_storage(context, storage, level, [&](const PageStorage& calls) -> Status {
        ELEVATION_TRY(require_all({array("bytes", bytes, count)}));
        if (count == 0 || count > max_stored_bytes) {
            return Error{ErrorCode::invalid_argument, "count is ", count, ", and must be from 1 to ", max_stored_bytes};
        }
        const PageKey page = PageKey::from_bits(key);
        return level == 0 ? calls.write(calls.context, page, bytes_of(bytes, count))
                          : calls.coarse.write(calls.coarse.context, page, level, bytes_of(bytes, count));
    });
}

ElvStatus elv_page_storage_erase(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level) {
    return change_storage(context, storage, level, [&](const PageStorage& calls) -> Status {
        const PageKey page = PageKey::from_bits(key);
        ELEVATION_TRY(require_stored(calls, page, level));
        return level == 0 ? calls.erase(calls.context, page) : calls.coarse.erase(calls.coarse.context, page, level);
    });
}

ElvStatus elv_page_storage_commit(ElvContext* context, ElvPageStorage* storage) {
    return change_storage(context, storage, 0, [](const PageStorage& calls) { return calls.commit(calls.context); });
}

ElvStatus elv_validate_page(ElvContext* context, ElvPageStorage* storage, uint32_t key, int32_t level) {
    return attempt(context, {{"storage", storage}}, [&]() -> Status {
        const PageKey page = PageKey::from_bits(key);
        ELEVATION_TRY(require_stored(storage->calls, page, level));
        return level == 0 ? validate_page(storage->calls, page) : validate_coarse_page(storage->calls, page, level);
    });
}

void elv_world_file_defaults(ElvWorldFileOptions* options, uint32_t size) {
    const WorldFileOptions usual;
    write_sized({size, static_cast<std::int32_t>(usual.access), usual.mapped_bytes, 0, 0}, options, size);
}

ElvStatus elv_world_file_create(ElvContext* context, const char* path, const ElvWorldScale* scale,
                                const ElvWorldFileOptions* options, ElvPageStorage** out) {
    return attempt_on(context, file_options_of(options), {{"path", path}, {"out", out}},
                      [&](const WorldFileOptions& wanted) -> Status {
                          const Result<WorldScale> units = scale_of(scale);
                          ELEVATION_TRY(units);
                          return hand_over_file(*context, out, [&] {
                              return WorldFile::create(path, *units, wanted, context->allocator);
                          });
                      });
}

ElvStatus elv_world_file_open(ElvContext* context, const char* path, const ElvWorldFileOptions* options,
                              ElvPageStorage** out) {
    return attempt_on(
        context, file_options_of(options), {{"path", path}, {"out", out}}, [&](const WorldFileOptions& wanted) {
            return hand_over_file(*context, out, [&] { return WorldFile::open(path, wanted, context->allocator); });
        });
}

ElvStatus elv_world_file_compact(ElvContext* context, ElvPageStorage* file) {
    return attempt(context, {{"file", file}}, [&]() -> Status {
        const Result<WorldFile*> opened = file_of(*file);
        ELEVATION_TRY(opened);
        return (*opened)->compact();
    });
}

uint64_t elv_world_file_commit_count(const ElvPageStorage* file) {
    const WorldFile* const opened = file == nullptr ? nullptr : std::get_if<WorldFile>(&file->value);
    return opened == nullptr ? 0 : opened->commit_count();
}
