#pragma once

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

} // namespace elevation::c
