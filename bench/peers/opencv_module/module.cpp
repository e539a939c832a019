#include "peers/opencv.hpp"

#include <opencv2/imgproc.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif

namespace {

cv::Mat wrap(const std::uint8_t* image, std::int32_t width, std::int32_t height) {
    return {height, width, CV_8U, const_cast<std::uint8_t*>(image)};
}

template <int MaskSize>
void distance(const std::uint8_t* image, std::int32_t width, std::int32_t height, float* out) {
    cv::Mat distances{height, width, CV_32F, out};
    cv::distanceTransform(wrap(image, width, height), distances, cv::DIST_L2, MaskSize, CV_32F);
}

std::int32_t components(const std::uint8_t* image, std::int32_t width, std::int32_t height, std::int32_t connectivity,
                        std::int32_t* labels) {
    cv::Mat pieces{height, width, CV_32S, labels};
    return cv::connectedComponents(wrap(image, width, height), pieces, connectivity, CV_32S) - 1;
}

} // namespace

extern "C" void describe_opencv(elevation::bench::OpenCv* out) {
    cv::setNumThreads(1);
    *out = {"OpenCV " CV_VERSION, distance<cv::DIST_MASK_3>, distance<cv::DIST_MASK_PRECISE>, components};
}
