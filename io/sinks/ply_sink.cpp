#include "io/sinks/ply_sink.h"

#include "core/toml_text.h"
#include "io/sinks/cloud.h"
#include "io/sinks/describe.h"
#include "io/sinks/output_files.h"
#include "io/sinks/stamp_record.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

std::string matrix_words(const Pose& pose) {
  std::string text;
  for (const float value : matrix_of(pose)) text += fmt::format(" {}", value);
  return text + " 0 0 0 1\n";
}

std::string camera_comment(const std::string& name, const CloudPart& part, int64_t stamp_ns) {
  const Camera& camera = part.rays->camera;
  return fmt::format("comment camera {} stamp_ns {} size {} {} intrinsics {} {} {} {} pose{}",
                     toml_string(name), stamp_ns, camera.size.width, camera.size.height, camera.fx,
                     camera.fy, camera.cx, camera.cy, matrix_words(part.to_cloud));
}

// Whether a live source has poses shows only in its frames.
void require_poses(const SourceInfo& source) {
  if (!source.poses_fault.empty()) throw Error(source.poses_fault);
  if (source.poses.empty() && source.frames > 0)
    fail("{}: has no poses, which --world needs; give a trajectory with --poses", source.address);
}

class PlySink final : public Sink {
 public:
  PlySink(SinkOptions options, const Rig& rig)
      : options_(std::move(options)),
        rays_(rig.cameras().size()),
        stamps_(options_.path, rig, 0),
        files_(options_, rig) {
    for (const RigCamera& camera : rig.cameras()) {
      names_.push_back(camera.name);
      has_poses_ |= !camera.source->info().poses.empty();
      if (options_.world) require_poses(camera.source->info());
    }
    if (holds_one_frame(options_)) return;
    const std::string settings = fmt::format("{}{}", options_.faces ? " with faces" : "",
                                             options_.world ? " in the world" : "");
    files_.check_job(options_, rig, {"ply", settings, {file_for(0).parent_path()}});
    stamps_.add_to(records_, files_);
    if (options_.preset) records_.push_back(preset_record(*options_.preset, options_.path));
  }

  void write(const OutputFrame& frame) override { write_together({&frame, 1}); }

  void write_together(std::span<const OutputFrame> frames) override {
    const Path file = file_for(frames[0].index);
    files_.check_file(file);
    std::vector<CloudPart> parts;
    std::string comments = options_.world ? "comment in world coordinates\n" : "";
    size_t bytes = 0;
    for (const OutputFrame& frame : frames) {
      has_poses_ |= frame.pose.has_value();
      if (options_.world && !frame.pose) continue;
      const CloudPart& part = parts.emplace_back(part_of(frame));
      comments += camera_comment(names_[frame.camera], part, frame.stamp_ns);
      if (frame.pose && !options_.world)
        comments += "comment rig_to_world" + matrix_words(*frame.pose);
      bytes += part.rays->camera.size.area() *
               (options_.faces ? 100 : 40);  // the planes, and the file twice
    }
    if (parts.size() < frames.size()) lacking_poses_.push_back(frames[0].index);
    if (parts.empty() && holds_one_frame(options_))
      fail("{}: frame {} has no pose; choose another frame, or leave out --world", file.string(),
           frames[0].index);
    if (parts.empty()) {
      files_.leave_out(file);
      return;
    }
    files_.write_records(std::exchange(records_, {}));
    if (!holds_one_frame(options_)) stamps_.note(frames[0]);
    files_.add(file, bytes, [parts = std::move(parts), comments, faces = options_.faces] {
      return encode_cloud(parts, comments, faces);
    });
  }

  [[nodiscard]] bool has(int64_t index, size_t /*camera*/,
                         std::span<const std::string> /*planes*/) const override {
    return is_present(file_for(index));
  }

  [[nodiscard]] Doubts doubts() const override { return files_.doubts(); }

  std::vector<std::string> close() override {
    std::vector<std::string> warnings = files_.finish();
    stamps_.update();
    if (lacking_poses_.empty()) return warnings;
    if (!has_poses_)
      fail("{}: no frame came with a pose, which --world needs; give a trajectory with --poses",
           options_.path.string());
    warnings.push_back(fmt::format("{}: points with no pose are left out, in {} from frame {}",
                                   options_.path.string(), counted(lacking_poses_.size(), "frame"),
                                   lacking_poses_[0]));
    return warnings;
  }

 private:
  [[nodiscard]] Path file_for(int64_t index) const {
    return holds_one_frame(options_)
               ? options_.path
               : options_.path / cloud_folder_name / frame_file_name(index, "ply");
  }

  CloudPart part_of(const OutputFrame& frame) {
    const OutputPlane* depth = main_plane(frame.planes, Kind::depth);
    if (depth == nullptr) fail("a PLY cloud is made from a depth plane; add one to --planes");
    CloudPart part = cloud_part(frame, rays_[frame.camera]);
    part.to_cloud = depth->camera.to_rig;
    if (options_.world) part.to_cloud = *frame.pose * part.to_cloud;
    return part;
  }

  SinkOptions options_;
  std::vector<std::string> names_;
  std::vector<std::shared_ptr<const CloudRays>> rays_;
  bool has_poses_ = false;
  std::vector<int64_t> lacking_poses_;  // frames
  StampRecord stamps_;
  OutputFiles::Records records_;  // not yet written
  OutputFiles files_;
};

}  // namespace

std::unique_ptr<Sink> open_ply_sink(const SinkOptions& options, const Rig& rig) {
  return std::make_unique<PlySink>(options, rig);
}

}  // namespace depthscope
