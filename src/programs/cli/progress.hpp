#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace elevation::cli {

/// A progress bar on stderr for as long as this object lives. It shows only in a terminal, only once the work has
/// taken a moment, and leaves nothing behind. Until it is told a share, it sweeps from side to side.
class Progress {
public:
    explicit Progress(std::string activity);
    Progress(const Progress&) = delete;
    Progress(Progress&&) = delete;
    Progress& operator=(const Progress&) = delete;
    Progress& operator=(Progress&&) = delete;
    ~Progress();

    /// From 0 to 1.
    void set(double share) { share_ = share; }

private:
    void animate();

    std::string activity_;
    std::atomic<double> share_ = -1;
    std::mutex mutex_;
    std::condition_variable wake_;
    bool finished_ = false;
    std::thread painter_;
};

} // namespace elevation::cli
