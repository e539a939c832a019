#pragma once

#include <elevation/core/result.hpp>

#include <openexr.h>

#include <algorithm>
#include <string>

namespace elevation::detail {

/// One file in OpenEXR's C core, which throws nothing, and the last thing that it complained of.
struct ExrSession {
    explicit ExrSession(ErrorCode failure) : code(failure) {}
    ExrSession(const ExrSession&) = delete;
    ExrSession& operator=(const ExrSession&) = delete;
    ~ExrSession() { exr_finish(&context); }

    /// The callbacks get this object as their user data.
    [[nodiscard]] exr_context_initializer_t settings() {
        exr_context_initializer_t all{};
        all.size = sizeof all;
        all.zip_level = -2; // The library's defaults.
        all.dwa_quality = -1;
        all.user_data = this;
        all.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* message) { complaint() = message; };
        complaint().clear();
        return all;
    }

    [[nodiscard]] Status checked(exr_result_t result) const {
        if (result == EXR_ERR_SUCCESS) {
            return {};
        }
        std::string words = complaint().empty() ? exr_get_default_error_message(result) : complaint();
        // It quotes names from the file, which may hold anything.
        std::replace_if(
            words.begin(), words.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
        return Error{result == EXR_ERR_OUT_OF_MEMORY             ? ErrorCode::out_of_memory
                     : result == EXR_ERR_FEATURE_NOT_IMPLEMENTED ? ErrorCode::unsupported
                                                                 : code,
                     "OpenEXR: ", std::string_view{words}};
    }

    exr_context_t context = nullptr;
    ErrorCode code;

private:
    /// The handler is given no user data, and asking for it there would take a lock that a writer holds.
    static std::string& complaint() {
        thread_local std::string words;
        return words;
    }
};

} // namespace elevation::detail
