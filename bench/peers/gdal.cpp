#include "peers/gdal.hpp"

#if ELEVATION_BENCH_GDAL

#include <gdal.h>
#include <gdal_alg.h>
#include <gdal_utils.h>

#include <array>
#include <stdexcept>
#include <string>

namespace elevation::bench {
namespace {

using Dataset = std::unique_ptr<void, decltype(&GDALClose)>;

void insist(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error{std::string{"GDAL: "} + CPLGetLastErrorMsg()};
    }
}

class LinkedGdal final : public Gdal {
public:
    LinkedGdal(Grid<const float> heights, double cell_size) : size_(heights.size()) {
        for (std::int32_t y = 0; y < size_.height; ++y) {
            doubles_.insert(doubles_.end(), heights.row(y), heights.row(y) + size_.width);
        }
        GDALAllRegister();
        heights_.reset(GDALCreate(GDALGetDriverByName("MEM"), "", size_.width, size_.height, 1, GDT_Float32, nullptr));
        insist(heights_ != nullptr);
        std::array<double, 6> transform{0, cell_size, 0, 0, 0, cell_size};
        insist(GDALSetGeoTransform(heights_.get(), transform.data()) == CE_None);
        transfer(heights_, GF_Write, doubles_.data(), GDT_Float64);

        std::array<std::string, 3> words{"-p", "-of", "MEM"};
        std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
        options_.reset(GDALDEMProcessingOptionsNew(arguments.data(), nullptr));
    }

    void run_slope() override {
        slope_.reset();
        slope_.reset(GDALDEMProcessing("", heights_.get(), "slope", nullptr, options_.get(), nullptr));
        insist(slope_ != nullptr);
    }

    [[nodiscard]] std::vector<float> slope() const override {
        std::vector<float> values(size_.area());
        transfer(slope_, GF_Read, values.data(), GDT_Float32);
        return values;
    }

    void run_contours(double interval) override {
        points_.clear();
        GDALContourGeneratorH generator =
            GDAL_CG_Create(size_.width, size_.height, 0, 0, interval, 0, keep_line, &points_);
        for (std::int32_t y = 0; y < size_.height; ++y) {
            GDAL_CG_FeedLine(generator, doubles_.data() + std::ptrdiff_t{y} * size_.width);
        }
        GDAL_CG_Destroy(generator);
    }

    [[nodiscard]] const std::vector<Point2>& contour_points() const override { return points_; }

private:
    static CPLErr keep_line(double /*height*/, int count, double* x, double* y, void* points) {
        for (int i = 0; i < count; ++i) {
            static_cast<std::vector<Point2>*>(points)->push_back({x[i] - 0.5, y[i] - 0.5});
        }
        return CE_None;
    }

    void transfer(const Dataset& dataset, GDALRWFlag way, void* values, GDALDataType type) const {
        insist(GDALRasterIO(GDALGetRasterBand(dataset.get(), 1), way, 0, 0, size_.width, size_.height, values,
                            size_.width, size_.height, type, 0, 0) == CE_None);
    }

    Size size_;
    std::vector<double> doubles_;
    std::vector<Point2> points_;
    Dataset heights_{nullptr, GDALClose};
    Dataset slope_{nullptr, GDALClose};
    std::unique_ptr<GDALDEMProcessingOptions, decltype(&GDALDEMProcessingOptionsFree)> options_{
        nullptr, GDALDEMProcessingOptionsFree};
};

} // namespace

std::unique_ptr<Gdal> Gdal::open(Samples<const float> heights, double cell_size) {
    return std::make_unique<LinkedGdal>(heights.cells(), cell_size);
}

} // namespace elevation::bench

#else

namespace elevation::bench {

std::unique_ptr<Gdal> Gdal::open(Samples<const float> /*heights*/, double /*cell_size*/) { return nullptr; }

} // namespace elevation::bench

#endif
