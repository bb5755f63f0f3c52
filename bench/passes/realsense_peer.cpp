// librealsense's filters at their defaults, fed through its software device.
#include "bench/passes/peer.h"

#ifdef DEPTHSCOPE_HAS_REALSENSE
#include <librealsense2/hpp/rs_internal.hpp>
#include <librealsense2/rs.hpp>

namespace depthscope::bench {
namespace {

class SoftwareCamera {
 public:
  explicit SoftwareCamera(const RawImage& depth) {
    const Camera& camera = depth.camera;
    rs2_video_stream stream{.type = RS2_STREAM_DEPTH,
                            .width = camera.size.width,
                            .height = camera.size.height,
                            .fps = 30,
                            .bpp = 2,
                            .fmt = RS2_FORMAT_Z16};
    stream.intrinsics = {stream.width, stream.height, camera.cx, camera.cy, camera.fx, camera.fy};
    profile_ = sensor_.add_video_stream(stream);
    sensor_.add_read_only_option(RS2_OPTION_DEPTH_UNITS, depth.pixels.format.metres_per_unit);
    sensor_.open(profile_);
    sensor_.start(frames_);
  }

  rs2::frame capture(const RawView& depth) {
    ++count_;
    sensor_.on_video_frame({.pixels = const_cast<std::byte*>(depth.data),
                            .deleter = [](void* /*pixels*/) {},
                            .stride = static_cast<int>(depth.pitch),
                            .bpp = 2,
                            .timestamp = count_ * 1000.0 / 30,
                            .frame_number = count_,
                            .profile = profile_.get(),
                            .depth_units = depth.format.metres_per_unit});
    return frames_.wait_for_frame();
  }

 private:
  rs2::software_device device_;
  rs2::software_sensor sensor_ = device_.add_sensor("depth");
  rs2::stream_profile profile_;
  rs2::frame_queue frames_;
  int count_ = 0;
};

template <class Filter>
Peer filtering() {
  return [camera = std::shared_ptr<SoftwareCamera>(), filter = std::make_shared<Filter>()](
             Engine& /*engine*/, const Frame& frame) mutable -> std::function<void()> {
    if (frame.depth().pixels.format.sample != Sample::u16) return {};
    if (!camera) camera = std::make_shared<SoftwareCamera>(frame.depth());
    return [filter, depth = camera->capture(frame.depth().pixels)] { filter->process(depth); };
  };
}

}  // namespace

Peer realsense_peer(const std::string& job) {
  if (job == "temporal") return filtering<rs2::temporal_filter>();
  if (job == "bilateral") return filtering<rs2::spatial_filter>();
  if (job == "fill_holes") return filtering<rs2::hole_filling_filter>();
  if (job == "decimate") return filtering<rs2::decimation_filter>();
  return {};
}

}  // namespace depthscope::bench
#else
depthscope::bench::Peer depthscope::bench::realsense_peer(const std::string& /*job*/) { return {}; }
#endif
