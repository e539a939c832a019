#pragma once

#include <elevation/core/result.hpp>

#include <proj.h>
#include <proj_experimental.h>

#include <string>
#include <vector>

namespace elevation::detail {

/// A context of PROJ that prints nothing and never uses the network, and the objects made in it.
class ProjSession {
public:
    ProjSession() : context_(proj_context_create()) {
        proj_context_set_enable_network(context_, 0);
        proj_log_func(context_, nullptr, [](void* /*data*/, int /*level*/, const char* /*message*/) {});
    }
    ProjSession(const ProjSession&) = delete;
    ProjSession& operator=(const ProjSession&) = delete;

    ~ProjSession() {
        for (PJ* const object : objects_) {
            proj_destroy(object);
        }
        proj_context_destroy(context_);
    }

    [[nodiscard]] PJ_CONTEXT* context() const { return context_; }

    /// Calls one of PROJ's functions that make an object, which lasts as long as the session. Null if it fails, or if
    /// an object that it is given is null.
    template <class Function, class... Arguments>
    PJ* make(Function function, Arguments... arguments) {
        return (is_absent(arguments) || ...) ? nullptr : objects_.emplace_back(function(context_, arguments...));
    }

    /// Null if the text is no coordinate system.
    PJ* parse(const std::string& text) {
        const std::array<const char*, 2> lenient{"STRICT=NO", nullptr};
        PJ* const made = text.find('[') != std::string::npos
                             ? make(proj_create_from_wkt, text.c_str(), lenient.data(), nullptr, nullptr)
                         : text.starts_with('+')               ? make(proj_create, (text + " +type=crs").c_str())
                         : text.find(':') != std::string::npos ? make(proj_create, text.c_str())
                                                               : nullptr;
        return made != nullptr && proj_is_crs(made) != 0 ? made : nullptr;
    }

    /// Empty for null.
    [[nodiscard]] std::string wkt_of(const PJ* system) const {
        const std::array<const char*, 2> one_line{"MULTILINE=NO", nullptr};
        const char* const text =
            system != nullptr ? proj_as_wkt(context_, system, PJ_WKT2_2019, one_line.data()) : nullptr;
        return text != nullptr ? text : "";
    }

    struct Parts {
        PJ* horizontal = nullptr;
        PJ* vertical = nullptr;
        PJ* shifted = nullptr; ///< `horizontal` with its own way to WGS 84, if it names one.
    };

    void take_apart(PJ* system, Parts& parts) {
        switch (system != nullptr ? proj_get_type(system) : PJ_TYPE_UNKNOWN) {
        case PJ_TYPE_BOUND_CRS: {
            PJ* const source = make(proj_get_source_crs, system);
            take_apart(source, parts);
            parts.shifted = source == parts.horizontal ? system : parts.shifted;
            break;
        }
        case PJ_TYPE_COMPOUND_CRS:
            take_apart(make(proj_crs_get_sub_crs, system, 0), parts);
            take_apart(make(proj_crs_get_sub_crs, system, 1), parts);
            break;
        case PJ_TYPE_VERTICAL_CRS: parts.vertical = system; break;
        default: parts.horizontal = parts.horizontal != nullptr ? parts.horizontal : system;
        }
    }

    struct Axis {
        double unit = 0; ///< In metres or radians. 0 if there is no such axis.
        const char* unit_name = "";
        const char* direction = "";
    };

    Axis axis_of(PJ* system, int index) {
        Axis axis;
        if (PJ* const axes = make(proj_crs_get_coordinate_system, system);
            axes != nullptr && index < proj_cs_get_axis_count(context_, axes)) {
            proj_cs_get_axis_info(context_, axes, index, nullptr, nullptr, &axis.direction, &axis.unit, &axis.unit_name,
                                  nullptr, nullptr);
        }
        return axis;
    }

    /// Why `what` could not be read.
    [[nodiscard]] Error failure(std::string_view what) const {
        if (proj_context_get_database_path(context_) == nullptr) {
            return Error{ErrorCode::not_found, "its coordinate system needs PROJ's proj.db, which is missing: install "
                                               "it, point PROJ_DATA at it, or set the option cell_unit"};
        }
        return Error{ErrorCode::unsupported, "PROJ cannot read its coordinate system, ", what,
                     ": give it another with gdal_translate -a_srs, or set the option cell_unit"};
    }

private:
    template <class Argument>
    static bool is_absent(Argument argument) {
        if constexpr (std::is_same_v<Argument, PJ*>) {
            return argument == nullptr;
        } else {
            return false;
        }
    }

    PJ_CONTEXT* context_;
    std::vector<PJ*> objects_;
};

inline constexpr double radians_in_a_degree = 0.017453292519943295;

} // namespace elevation::detail
