#include "io/sinks/folder_sink.h"

#include <algorithm>
#include <utility>

#include "core/owned_plane.h"
#include "core/warning.h"
#include "io/description.h"
#include "io/sinks/camera_record.h"
#include "io/sinks/depth_levels.h"
#include "io/sinks/describe.h"
#include "io/sinks/encode.h"
#include "io/sinks/output_files.h"
#include "io/sinks/stamp_record.h"

namespace depthscope {
namespace {

void check_folder_name(const std::string& name, const char* noun) {
  if (!is_folder_name(name) || name == job_file_name || name == folder_description_name)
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
  std::unique_ptr<DepthLevels> levels;
  CameraRecord record;
  StampRecord stamps;
  bool has_started = false;
};

class FolderSink final : public Sink {
 public:
  FolderSink(SinkOptions options, const Rig& rig)
      : options_(std::move(options)), files_(options_, rig) {
    const bool is_lone = rig.cameras().size() == 1;
    JobFolder::Form form{options_.format};
    for (const std::string& plane : options_.job.planes) check_folder_name(plane, "plane");
    for (const RigCamera& camera : rig.cameras()) {
      if (!is_lone) check_folder_name(camera.name, "camera");
      const SourceInfo& source = camera.source->info();
      const Path path = is_lone ? options_.path : options_.path / camera.name;
      auto levels = std::make_unique<DepthLevels>(path, options_, source);
      const double scale = levels->scale();
      cameras_.push_back({path, source.shape, std::move(levels),
                          CameraRecord(path, options_, source, scale),
                          StampRecord(path, rig, cameras_.size())});
      if (!is_lone) rig_names_.push_back(camera.name);
      if (options_.format == "png") form.settings += fmt::format(", in units of {} m", scale);
      for (const std::string& plane : options_.job.planes) form.folders.push_back(path / plane);
    }
    files_.check_job(options_, rig, std::move(form));
    if (!is_lone)
      files_.check_record({rig_description(), describe_rig(rig_names_), [this] {
                             const auto listed = cameras_listed_in(rig_description());
                             return listed && std::ranges::all_of(*listed, [&](const auto& name) {
                                      return std::ranges::count(rig_names_, name) > 0;
                                    });
                           }});
  }

  // A run that is cut short has lost what it has lost.
  ~FolderSink() override {
    try {
      if (is_closed_) return;
      files_.wait();
      for (const CameraFolder& camera : cameras_)
        std::ranges::for_each(camera.levels->losses(), warn);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): close() reports failures
    }
  }

  void write(const OutputFrame& frame) override { write_together({&frame, 1}); }

  // Nothing is written until all of it is known to be allowed.
  void write_together(std::span<const OutputFrame> frames) override {
    OutputFiles::Records records;
    for (const OutputFrame& frame : frames) {
      CameraFolder& camera = cameras_[frame.camera];
      for (const OutputPlane& plane : frame.planes) check(plane, frame);
      camera.levels->check(frame);
      if (!camera.has_started) camera.stamps.add_to(records, files_);
      if (!camera.has_started && options_.preset)
        records.push_back(preset_record(*options_.preset, camera.path));
      camera.record.add_to(records, frame);
    }
    files_.write_records(std::move(records));
    bool has_new_camera = false;
    for (const OutputFrame& frame : frames) {
      CameraFolder& camera = cameras_[frame.camera];
      has_new_camera |= !std::exchange(camera.has_started, true);
      camera.stamps.note(frame);
      for (const OutputPlane& plane : frame.planes) enqueue(plane, frame);
    }
    if (has_new_camera && !rig_names_.empty()) list_cameras();
  }

  [[nodiscard]] bool has(int64_t index, size_t camera,
                         std::span<const std::string> planes) const override {
    return std::ranges::all_of(planes, [&](const std::string& plane) {
      return is_present(file_for(camera, plane, index));
    });
  }

  [[nodiscard]] Doubts doubts() const override { return files_.doubts(); }

  std::vector<std::string> close() override {
    is_closed_ = true;
    std::vector<std::string> warnings = files_.finish();
    for (CameraFolder& camera : cameras_) {
      camera.stamps.update();
      std::ranges::copy(camera.levels->losses(), std::back_inserter(warnings));
    }
    return warnings;
  }

 private:
  [[nodiscard]] Path rig_description() const { return options_.path / folder_description_name; }

  // Only those with a frame, from this part or another, since a camera without any does not open.
  void list_cameras() {
    files_.wait();
    const File folder(options_.path);
    folder.lock();
    const auto listed = cameras_listed_in(rig_description()).value_or(std::vector<std::string>());
    std::vector<std::string> names;
    for (size_t i = 0; i < cameras_.size(); ++i)
      if (cameras_[i].has_started || (std::ranges::count(listed, rig_names_[i]) > 0 &&
                                      is_present(cameras_[i].path / folder_description_name)))
        names.push_back(rig_names_[i]);
    if (names != listed) write_whole_file(rig_description(), as_bytes(describe_rig(names)), true);
  }

  [[nodiscard]] Path file_for(size_t camera, const std::string& plane, int64_t index) const {
    return cameras_[camera].path / plane / frame_file_name(index, options_.format);
  }

  void check(const OutputPlane& plane, const OutputFrame& frame) {
    if (plane.pixels.kind == Kind::tensor && options_.format == "png")
      fail("the plane '{}' is a tensor, which PNG cannot hold; use --format npy", plane.name);
    const Path file = file_for(frame.camera, plane.name, frame.index);
    files_.check_folder(file.parent_path());
    files_.check_file(file);
  }

  void enqueue(const OutputPlane& plane, const OutputFrame& frame) {
    const CameraFolder& camera = cameras_[frame.camera];
    files_.add(
        file_for(frame.camera, plane.name, frame.index), plane.pixels.bytes(),
        [is_npy = options_.format == "npy",
         rules = PngRules{camera.levels->scale(), plane.range, is_stream(plane, camera.shape)},
         &lost = camera.levels->lost(), pixels = OwnedPlane(plane.pixels),
         mask = takes_alpha(plane, frame) ? std::optional(OwnedPlane(frame.alpha)) : std::nullopt] {
          const PlaneView alpha = mask ? mask->view() : PlaneView{};
          return is_npy ? encode_plane_npy(pixels.view(), alpha)
                        : encode_plane_png(pixels.view(), alpha, rules, lost);
        });
  }

  SinkOptions options_;
  std::vector<CameraFolder> cameras_;
  std::vector<std::string> rig_names_;  // none for a lone camera
  bool is_closed_ = false;
  OutputFiles files_;  // last, since its jobs use the rest
};

}  // namespace

std::unique_ptr<Sink> open_folder_sink(const SinkOptions& options, const Rig& rig) {
  return std::make_unique<FolderSink>(options, rig);
}

}  // namespace depthscope
