// Each job as a careful user of OpenCV would write it, with every buffer kept between frames. Where
// the exact job would take OpenCV more calls, it gets the cheaper one: it ignores holes, for one.
#include <map>
#include <opencv2/imgproc.hpp>

#include "bench/passes/peer.h"

namespace depthscope::bench {
namespace {

cv::Mat as_mat(const PlaneView& plane) {
  const int type = plane.kind == Kind::color ? CV_8UC4 : plane.kind == Kind::mask ? CV_8U : CV_32F;
  return {plane.rows(), plane.size.width, type, plane.data, plane.pitch};
}

cv::Mat as_mat(const RawView& raw) {
  constexpr int depths[] = {CV_8U, CV_16U, CV_32S, CV_32F, CV_64F};
  const int type =
      CV_MAKETYPE(depths[static_cast<int>(raw.format.sample)], channel_count(raw.format.channels));
  return {raw.size.height, raw.size.width, type, const_cast<std::byte*>(raw.data), raw.pitch};
}

struct Script {
  cv::Mat in, with, raw_depth, raw_color, out;
  double unit = 1, far = 0;
  cv::Mat depth, color, mask, field, matte, last;
  cv::Mat floats[4], bytes[4], colors[2];
  std::vector<cv::Mat> channels;

  void ingest() {
    raw_depth.convertTo(depth, CV_32F, unit);
    cv::cvtColor(raw_color, color, cv::COLOR_RGB2RGBA);
  }

  void temporal(const cv::Mat& now) {
    if (last.empty()) last = cv::Mat::zeros(now.size(), CV_32F);
    auto& [change, limit, total, count] = floats;
    auto& [both, lost, calm, steady] = bytes;
    cv::min(now, last, change);
    cv::compare(change, 0, both, cv::CMP_GT);
    cv::bitwise_not(both, lost);
    cv::absdiff(now, last, change);
    change.setTo(0, lost);
    cv::multiply(now, now, limit, 0.02);
    cv::compare(change, limit, steady, cv::CMP_LT);
    cv::boxFilter(change, total, CV_32F, {5, 5}, {-1, -1}, false);
    cv::boxFilter(both, count, CV_32F, {5, 5}, {-1, -1}, false);
    cv::multiply(limit, count, limit, 1 / 255.0);
    cv::compare(total, limit, calm, cv::CMP_LT);
    cv::bitwise_and(steady, calm, steady);
    cv::bitwise_and(steady, both, steady);
    cv::addWeighted(last, 0.6, now, 0.4, 0, change);
    now.copyTo(last);
    change.copyTo(last, steady);
  }

  void open(const cv::Mat& from, int shape, int radius, cv::Mat& to) {
    const int side = 2 * radius + 1;
    cv::morphologyEx(from, to, cv::MORPH_OPEN, cv::getStructuringElement(shape, {side, side}));
  }

  void sdf(const cv::Mat& from) {
    cv::distanceTransform(from, floats[0], cv::DIST_L2, cv::DIST_MASK_PRECISE);
    cv::bitwise_not(from, bytes[0]);
    cv::distanceTransform(bytes[0], field, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    cv::subtract(field, floats[0], field);
  }

  void feather(const cv::Mat& from) { from.convertTo(matte, CV_8U, -255 / 8.0, 127.5); }

  void mix(const cv::Mat& inside, const cv::Mat& outside, const cv::Mat& levels) {
    levels.convertTo(floats[0], CV_32F);
    levels.convertTo(floats[1], CV_32F, -1, 255);
    cv::blendLinear(inside, outside, floats[0], floats[1], out);
  }

  void masked_blur(const cv::Mat& from, const cv::Mat& levels) {
    cv::GaussianBlur(from, colors[0], {19, 19}, 3);
    mix(from, colors[0], levels);
  }

  void chain() {
    ingest();
    temporal(depth);
    cv::inRange(last, 0.3, far, mask);
    open(mask, cv::MORPH_RECT, 3, mask);
    sdf(mask);
    feather(field);
    masked_blur(color, matte);
  }

  void gradient() {
    cv::absdiff(in, 0, floats[0]);
    cv::absdiff(with, 0, floats[1]);
    cv::add(floats[0], floats[1], floats[1]);
    cv::divide(floats[0], floats[1], out);
  }

  void letterbox() {
    if (colors[0].empty()) colors[0] = cv::Mat(640, 640, CV_8UC4, cv::Scalar::all(128));
    const int height = 640 * in.rows / in.cols;
    cv::Mat picture = colors[0].rowRange((640 - height) / 2, (640 + height) / 2);
    cv::resize(in, picture, picture.size());
    cv::split(colors[0], channels);
    for (int i = 0; i < 3; ++i) channels[i].convertTo(floats[i], CV_32F, 1 / 255.0);
  }

  void components() {
    cv::connectedComponentsWithStats(in, floats[0], floats[1], floats[2], 4);
    cv::compare(floats[0], 1, out, cv::CMP_EQ);
  }
};

const std::map<std::string, void (*)(Script&)> scripts{
    {"reference chain", [](Script& s) { s.chain(); }},
    {"reference chain, 9/10 blurred", [](Script& s) { s.chain(); }},
    {"ingest", [](Script& s) { s.ingest(); }},
    {"scale_offset", [](Script& s) { s.in.convertTo(s.out, CV_32F, 1.1, 0.01); }},
    {"color_adjust", [](Script& s) { s.in.convertTo(s.out, CV_8U, 1.2, 5); }},
    {"temporal", [](Script& s) { s.temporal(s.in); }},
    {"range_mask", [](Script& s) { cv::inRange(s.in, 0.3, 2.2, s.out); }},
    {"color_mask",
     [](Script& s) {
       cv::cvtColor(s.in, s.colors[0], cv::COLOR_RGB2HSV);
       cv::inRange(s.colors[0], cv::Scalar(45, 77, 51), cv::Scalar(75, 255, 255), s.out);
     }},
    {"self_mask", [](Script& s) { cv::compare(s.in, 0, s.out, cv::CMP_GT); }},
    {"combine_masks", [](Script& s) { cv::min(s.in, s.with, s.out); }},
    {"edge",
     [](Script& s) {
       cv::erode(s.in, s.out, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
       cv::subtract(s.in, s.out, s.out);
     }},
    {"morphology, square 3", [](Script& s) { s.open(s.in, cv::MORPH_RECT, 3, s.out); }},
    {"morphology, square 32", [](Script& s) { s.open(s.in, cv::MORPH_RECT, 32, s.out); }},
    {"morphology, disk 8", [](Script& s) { s.open(s.in, cv::MORPH_ELLIPSE, 8, s.out); }},
    {"sdf, to 32", [](Script& s) { s.sdf(s.in); }},
    {"sdf, unbounded", [](Script& s) { s.sdf(s.in); }},
    {"gradient", [](Script& s) { s.gradient(); }},
    {"feather", [](Script& s) { s.feather(s.in); }},
    {"blur", [](Script& s) { cv::GaussianBlur(s.in, s.out, {19, 19}, 3); }},
    {"blur, masked", [](Script& s) { s.masked_blur(s.in, s.with); }},
    {"blur, depth", [](Script& s) { cv::GaussianBlur(s.in, s.out, {19, 19}, 3); }},
    {"apply_mask",
     [](Script& s) {
       if (s.colors[0].empty()) s.colors[0] = cv::Mat::zeros(s.in.size(), CV_8UC4);
       s.mix(s.in, s.colors[0], s.with);
     }},
    {"letterbox", [](Script& s) { s.letterbox(); }},
    {"decimate", [](Script& s) { cv::resize(s.in, s.out, {}, 0.5, 0.5, cv::INTER_AREA); }},
    {"median", [](Script& s) { cv::medianBlur(s.in, s.out, 3); }},
    {"bilateral", [](Script& s) { cv::bilateralFilter(s.in, s.out, 9, 0.05, 2); }},
    {"components", [](Script& s) { s.components(); }},
};

}  // namespace

Peer opencv_peer(const std::string& job) {
  const auto found = scripts.find(job);
  if (found == scripts.end()) return {};
  return [run = found->second, script = std::make_shared<Script>()](Engine& engine,
                                                                    const Frame& frame) {
    const auto wanted = [&](const char* name) {
      const PlaneId plane = engine.chain().plan()->find(name);
      return plane != no_plane && engine.chain().plan()->planes[plane].is_wanted
                 ? as_mat(engine.read(name))
                 : cv::Mat();
    };
    script->in = wanted("timed.in");
    script->with = wanted("second");
    script->raw_depth = as_mat(frame.depth().pixels);
    script->raw_color = as_mat(frame.find("color")->pixels);
    script->unit = frame.depth().pixels.format.metres_per_unit;
    for (const PassEntry& entry : engine.chain().preset().passes)
      if (entry.pass->type == "range_mask") script->far = std::get<float>(entry.value("far"));
    return [run, script] { run(*script); };
  };
}

void set_opencv_threads(int threads) { cv::setNumThreads(threads); }

}  // namespace depthscope::bench
