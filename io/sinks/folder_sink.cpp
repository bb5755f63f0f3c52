#include "io/sinks/folder_sink.h"

#include <algorithm>

#include "core/owned_plane.h"
#include "io/description.h"
#include "io/sinks/camera_record.h"
#include "io/sinks/describe.h"
#include "io/sinks/encode.h"
#include "io/sinks/output_files.h"
#include "io/sinks/stamp_record.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

double depth_scale_for(const SinkOptions& options, const SourceInfo& source) {
  if (options.format == "npy") return 1;
  const bool is_float = source.depth_sample == Sample::f32 || source.depth_sample == Sample::f64;
  return options.depth_scale.value_or(is_float ? 0.001 : source.depth_scale);
}

void check_folder_name(const std::string& name, const char* noun) {
  if (name.empty() || name[0] == '.' || name.find_first_of("/\0", 0, 2) != std::string::npos)
    fail("the {} '{}' cannot be a folder's name; rename it", noun, name);
}

bool takes_alpha(const OutputPlane& plane, const OutputFrame& frame) {
  return frame.alpha && plane.pixels.kind == Kind::color && plane.pixels.size == frame.alpha.size;
}

bool is_stream(const OutputPlane& plane, const FrameShape& shape) {
  return shape.find(plane.name.starts_with("raw_") ? plane.name.substr(4) : plane.name) != nullptr;
}

struct CameraFolder {
  Path path;
  FrameShape shape;  // of the source
  double depth_scale;
  CameraRecord record;
  StampRecord stamps;
  bool has_started = false;
  std::unique_ptr<std::atomic<int64_t>> lost_readings = std::make_unique<std::atomic<int64_t>>(0);
};

class FolderSink final : public Sink {
 public:
  FolderSink(SinkOptions options, const Rig& rig)
      : options_(std::move(options)), files_(options_, rig) {
    files_.check_folder(options_.path);
    const bool is_lone = rig.cameras().size() == 1;
    std::vector<std::string> names;
    for (const RigCamera& camera : rig.cameras()) {
      if (!is_lone) check_folder_name(camera.name, "camera");
      const SourceInfo& source = camera.source->info();
      const Path path = is_lone ? options_.path : options_.path / camera.name;
      const double scale = depth_scale_for(options_, source);
      cameras_.push_back({path, source.shape, scale, CameraRecord(path, options_, source, scale),
                          StampRecord(path, rig, names.size())});
      files_.check_folder(path);
      names.push_back(camera.name);
    }
    if (!is_lone)
      records_.push_back({options_.path / folder_description_name, describe_rig(names)});
  }

  void write(const OutputFrame& frame) override { write_together({&frame, 1}); }

  // Nothing is written until all of it is known to be allowed.
  void write_together(std::span<const OutputFrame> frames) override {
    for (const OutputFrame& frame : frames) {
      for (const OutputPlane& plane : frame.planes) check(plane, frame);
      if (!cameras_[frame.camera].has_started) add_records(frame);
      cameras_[frame.camera].record.add_to(records_, frame);
    }
    files_.write_records(std::exchange(records_, {}));
    for (const OutputFrame& frame : frames) {
      CameraFolder& camera = cameras_[frame.camera];
      camera.has_started = true;
      camera.stamps.note(frame);
      for (const OutputPlane& plane : frame.planes) enqueue(plane, frame);
    }
  }

  [[nodiscard]] bool has(int64_t index, size_t camera,
                         std::span<const std::string> planes) const override {
    return std::ranges::all_of(planes, [&](const std::string& plane) {
      return is_present(file_for(camera, plane, index));
    });
  }

  std::vector<std::string> close() override {
    files_.finish();
    std::vector<std::string> warnings;
    for (CameraFolder& camera : cameras_) {
      camera.stamps.update();
      if (*camera.lost_readings > 0)
        warnings.push_back(
            fmt::format("{}: {} beyond {:g} m did not fit in 16 bits and became 0; give a larger "
                        "--out-depth-scale, or --format npy",
                        camera.path.string(), counted(*camera.lost_readings, "reading"),
                        65534 * camera.depth_scale));
    }
    return warnings;
  }

 private:
  [[nodiscard]] Path file_for(size_t camera, const std::string& plane, int64_t index) const {
    return cameras_[camera].path / plane / frame_file_name(index, options_.format);
  }

  void check(const OutputPlane& plane, const OutputFrame& frame) {
    check_folder_name(plane.name, "plane");
    if (plane.pixels.kind == Kind::tensor && options_.format == "png")
      fail("the plane '{}' is a tensor, which PNG cannot hold; use --format npy", plane.name);
    const Path file = file_for(frame.camera, plane.name, frame.index);
    files_.check_folder(file.parent_path());
    files_.check_file(file);
  }

  void add_records(const OutputFrame& first) {
    CameraFolder& camera = cameras_[first.camera];
    camera.stamps.add_to(records_);
    if (options_.preset) records_.push_back(preset_record(*options_.preset, camera.path));
  }

  void enqueue(const OutputPlane& plane, const OutputFrame& frame) {
    const CameraFolder& camera = cameras_[frame.camera];
    files_.add(
        file_for(frame.camera, plane.name, frame.index), plane.pixels.bytes(),
        [is_npy = options_.format == "npy",
         rules = PngRules{camera.depth_scale, plane.range, is_stream(plane, camera.shape)},
         &lost = *camera.lost_readings, pixels = OwnedPlane(plane.pixels),
         mask = takes_alpha(plane, frame) ? std::optional(OwnedPlane(frame.alpha)) : std::nullopt] {
          const PlaneView alpha = mask ? mask->view() : PlaneView{};
          return is_npy ? encode_plane_npy(pixels.view(), alpha)
                        : encode_plane_png(pixels.view(), alpha, rules, lost);
        });
  }

  SinkOptions options_;
  std::vector<CameraFolder> cameras_;
  OutputFiles::Records records_;  // not yet written
  OutputFiles files_;             // last, since its jobs use the rest
};

}  // namespace

std::unique_ptr<Sink> open_folder_sink(const SinkOptions& options, const Rig& rig) {
  return std::make_unique<FolderSink>(options, rig);
}

}  // namespace depthscope
