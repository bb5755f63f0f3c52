#include "io/sinks/ply_sink.h"

#include "core/toml_text.h"
#include "io/sinks/cloud.h"
#include "io/sinks/describe.h"
#include "io/sinks/output_files.h"
#include "io/sinks/stamp_record.h"

namespace depthscope {
namespace {

std::string camera_comment(const std::string& name, const Camera& camera, int64_t stamp_ns) {
  std::string text = fmt::format(
      "comment camera {} stamp_ns {} size {} {} intrinsics {} {} {} {} pose", toml_string(name),
      stamp_ns, camera.size.width, camera.size.height, camera.fx, camera.fy, camera.cx, camera.cy);
  for (const float value : matrix_of(camera.to_rig)) text += fmt::format(" {}", value);
  return text + " 0 0 0 1\n";
}

class PlySink final : public Sink {
 public:
  PlySink(SinkOptions options, const Rig& rig)
      : options_(std::move(options)),
        rays_(rig.cameras().size()),
        stamps_(options_.path, rig, 0),
        files_(options_, rig) {
    for (const RigCamera& camera : rig.cameras()) names_.push_back(camera.name);
    if (holds_one_frame(options_)) return;
    files_.check_folder(options_.path);
    files_.check_folder(file_for(0).parent_path());
    stamps_.add_to(records_);
    if (options_.preset) records_.push_back(preset_record(*options_.preset, options_.path));
  }

  void write(const OutputFrame& frame) override { write_together({&frame, 1}); }

  void write_together(std::span<const OutputFrame> frames) override {
    const Path file = file_for(frames[0].index);
    files_.check_file(file);
    std::vector<CloudPart> parts;
    std::string comments;
    size_t bytes = 0;
    for (const OutputFrame& frame : frames) {
      parts.push_back(part_of(frame));
      const Camera& camera = parts.back().rays->camera;
      comments += camera_comment(names_[frame.camera], camera, frame.stamp_ns);
      bytes += camera.size.area() * 40;  // the planes, and the vertices twice
    }
    files_.write_records(std::exchange(records_, {}));
    if (!holds_one_frame(options_)) stamps_.note(frames[0]);
    files_.add(file, bytes,
               [parts = std::move(parts), comments] { return encode_cloud(parts, comments); });
  }

  [[nodiscard]] bool has(int64_t index, size_t /*camera*/,
                         std::span<const std::string> /*planes*/) const override {
    return is_present(file_for(index));
  }

  std::vector<std::string> close() override {
    files_.finish();
    stamps_.update();
    return {};
  }

 private:
  [[nodiscard]] Path file_for(int64_t index) const {
    return holds_one_frame(options_) ? options_.path
                                     : options_.path / "cloud" / frame_file_name(index, "ply");
  }

  CloudPart part_of(const OutputFrame& frame) {
    const OutputPlane* depth = main_plane(frame.planes, Kind::depth);
    if (depth == nullptr) fail("a PLY cloud is made from a depth plane; add one to --planes");
    std::shared_ptr<const Rays>& rays = rays_[frame.camera];
    if (!rays || rays->camera != depth->camera) rays = std::make_shared<const Rays>(depth->camera);
    CloudPart part{rays, OwnedPlane(depth->pixels)};
    if (const OutputPlane* color = main_plane(frame.planes, Kind::color)) {
      part.color.emplace(color->pixels);
      part.color_camera = color->camera;
      if (frame.alpha && frame.alpha.size == color->pixels.size) part.alpha.emplace(frame.alpha);
    }
    return part;
  }

  SinkOptions options_;
  std::vector<std::string> names_;
  std::vector<std::shared_ptr<const Rays>> rays_;
  StampRecord stamps_;
  OutputFiles::Records records_;  // not yet written
  OutputFiles files_;
};

}  // namespace

std::unique_ptr<Sink> open_ply_sink(const SinkOptions& options, const Rig& rig) {
  return std::make_unique<PlySink>(options, rig);
}

}  // namespace depthscope
