#include "peers/gdal.hpp"

#if ELEVATION_BENCH_GDAL

#include <gdal.h>
#include <gdal_alg.h>
#include <gdal_priv.h>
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

/// `gdaldem` has a driver create its output. This one's datasets lie over the memory that the option DATAPOINTER names.
void register_lent_memory() {
    if (GDALGetDriverByName("LENT") != nullptr) {
        return;
    }
    std::unique_ptr<GDALDriver> driver = std::make_unique<GDALDriver>();
    driver->SetDescription("LENT");
    driver->SetMetadataItem(GDAL_DCAP_RASTER, "YES");
    driver->pfnCreate = [](const char* name, int width, int height, int /*bands*/, GDALDataType type, auto options) {
        GDALDataset* const dataset =
            GetGDALDriverManager()->GetDriverByName("MEM")->Create(name, width, height, 0, type, nullptr);
        dataset->AddBand(type, options);
        return dataset;
    };
    GetGDALDriverManager()->RegisterDriver(driver.release());
}

class LinkedGdal final : public Gdal {
public:
    LinkedGdal(Grid<const float> heights, double cell_size) : size_(heights.size()), slopes_(size_.area()) {
        for (std::int32_t y = 0; y < size_.height; ++y) {
            doubles_.insert(doubles_.end(), heights.row(y), heights.row(y) + size_.width);
        }
        GDALAllRegister();
        heights_.reset(GDALCreate(GDALGetDriverByName("MEM"), "", size_.width, size_.height, 1, GDT_Float32, nullptr));
        insist(heights_ != nullptr);
        std::array<double, 6> transform{0, cell_size, 0, 0, 0, cell_size};
        insist(GDALSetGeoTransform(heights_.get(), transform.data()) == CE_None);
        insist(GDALRasterIO(GDALGetRasterBand(heights_.get(), 1), GF_Write, 0, 0, size_.width, size_.height,
                            doubles_.data(), size_.width, size_.height, GDT_Float64, 0, 0) == CE_None);

        // APPEND_SUBDATASET spares GDAL from looking for an old file to delete.
        register_lent_memory();
        CPLStringList arguments{CSLTokenizeString(CPLSPrintf("-p -of LENT -co APPEND_SUBDATASET=YES -co DATAPOINTER=%p",
                                                             static_cast<void*>(slopes_.data())))};
        options_.reset(GDALDEMProcessingOptionsNew(arguments.List(), nullptr));
    }

    void run_slope() override {
        const Dataset slope{GDALDEMProcessing("", heights_.get(), "slope", nullptr, options_.get(), nullptr),
                            GDALClose};
        insist(slope != nullptr);
    }

    [[nodiscard]] std::vector<float> slope() const override { return slopes_; }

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

    Size size_;
    std::vector<float> slopes_;
    std::vector<double> doubles_;
    std::vector<Point2> points_;
    Dataset heights_{nullptr, GDALClose};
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
