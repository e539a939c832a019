#include "cli/progress.hpp"

#include <cstdio>
#include <cstdlib>

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace elevation::cli {
namespace {

bool stderr_is_terminal() {
#if defined(_WIN32)
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

void show(const std::string& line) { static_cast<void>(std::fprintf(stderr, "\r%s\r", line.c_str())); }

} // namespace

Progress::Progress(std::string activity) : activity_(std::move(activity)) {
    if (stderr_is_terminal()) {
        painter_ = std::thread{[this] { animate(); }};
    }
}

Progress::~Progress() {
    if (painter_.joinable()) {
        {
            const std::lock_guard<std::mutex> lock{mutex_};
            finished_ = true;
        }
        wake_.notify_one();
        painter_.join();
    }
}

void Progress::animate() {
    constexpr int width = 30;
    constexpr int block = 6;
    constexpr int quiet_ticks = 3;
    std::string line;
    std::unique_lock<std::mutex> lock{mutex_};
    for (int tick = 0; !wake_.wait_for(lock, std::chrono::milliseconds{100}, [this] { return finished_; }); ++tick) {
        if (tick < quiet_ticks) {
            continue;
        }
        const double share = share_;
        const int first = share < 0 ? std::abs(tick % (2 * (width - block)) - (width - block)) : 0;
        const int last = share < 0 ? first + block : static_cast<int>(share * width);
        line = activity_ + " [";
        for (int cell = 0; cell < width; ++cell) {
            line += cell >= first && cell < last ? '#' : '.';
        }
        line += share < 0 ? "]" : "] " + std::to_string(static_cast<int>(share * 100)) + "%";
        show(line);
    }
    if (!line.empty()) {
        show(std::string(line.size(), ' '));
    }
}

} // namespace elevation::cli
