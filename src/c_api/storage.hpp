#pragma once

#include <elevation/io/world_file.hpp>
#include <elevation/world/storage.hpp>

#include "bridge.hpp"

#include <memory>

namespace elevation::c {

struct LeaveStorage {
    void operator()(ElvPageStorage* storage) const { elv_page_storage_destroy(storage); }
};

/// Keeps a storage alive, since a collector of garbage frees handles in any order.
using StorageShare = std::unique_ptr<ElvPageStorage, LeaveStorage>;

StorageShare share(ElvPageStorage& storage);
const PageStorage& calls_of(const ElvPageStorage& storage);
Result<WorldFile*> file_of(ElvPageStorage& storage);

/// Holds text that C was given a pointer to, in place of the last.
void keep_text(ElvPageStorage& storage, Buffer<char> text);

} // namespace elevation::c
