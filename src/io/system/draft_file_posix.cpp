#ifndef _WIN32

#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)
#endif

#include "file_system.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace elevation::detail {
namespace {

/// Calls `make` with hidden names beside `path` until one is not taken. Empty if it fails for another reason.
template <class Make>
std::string make_beside(const std::string& path, Make make) {
    for (unsigned attempt = 0;; ++attempt) {
        std::string name =
            folder_of(path) + ".elevation-" + std::to_string(::getpid()) + "-" + std::to_string(attempt) + ".tmp";
        if (make(name)) {
            return name;
        }
        if (errno != EEXIST) {
            return {};
        }
    }
}

bool link_nameless(int descriptor, const std::string& path) {
    const std::string source = "/proc/self/fd/" + std::to_string(descriptor);
    return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

} // namespace

int DraftName::create(const std::string& path, unsigned permissions) {
    int descriptor = -1;
#ifdef O_TMPFILE
    if (::access("/proc/self/fd", X_OK) == 0) {
        descriptor = ::open(folder_of(path).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, permissions);
    }
#endif
    if (descriptor < 0) {
        hidden_ = make_beside(path, [&](const std::string& name) {
            descriptor = ::open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
            return descriptor >= 0;
        });
    }
    return descriptor;
}

bool DraftName::become(int descriptor, const std::string& path, bool may_replace) {
    // A link never replaces a file, and a rename always does.
    if (!(hidden_.empty() ? link_nameless(descriptor, path)
                          : !may_replace && ::link(hidden_.c_str(), path.c_str()) == 0)) {
        const bool lacks_links = !hidden_.empty() && errno != EEXIST;
        if (!may_replace && !lacks_links) {
            return false;
        }
        if (hidden_.empty()) {
            hidden_ = make_beside(path, [&](const std::string& name) { return link_nameless(descriptor, name); });
        }
        if (hidden_.empty() || std::rename(hidden_.c_str(), path.c_str()) != 0) {
            return false;
        }
        hidden_.clear();
    }
    drop();
    flush_folder_of(path);
    return true;
}

void DraftName::drop() {
    if (!hidden_.empty()) {
        ::unlink(std::exchange(hidden_, {}).c_str());
    }
}

} // namespace elevation::detail

#endif
