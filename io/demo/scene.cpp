#include <mutex>

#include "io/demo/sensor.h"
#include "io/demo/stances.h"
#include "io/demo/views.h"

namespace depthscope::demo {

// One camera, and the empty room as it sees it at each moment of the loop.
class Shot {
 public:
  Shot(const Camera& its_camera, uint32_t serial) : camera(its_camera), sensor(camera, serial) {}
  virtual ~Shot() = default;

  [[nodiscard]] virtual Lens lens(int moment) const = 0;
  [[nodiscard]] virtual std::optional<Pose> pose(int /*moment*/) const { return std::nullopt; }
  virtual void draw_room(int moment, bool with_normals, Picture& picture) const = 0;

  Camera camera;
  Sensor sensor;
};

namespace {

class StillShot final : public Shot {
 public:
  StillShot(const Lens& lens, uint32_t serial)
      : Shot(lens.camera, serial), lens_(lens), room_(render_room(lens, false)) {}

  [[nodiscard]] Lens lens(int /*moment*/) const override { return lens_; }
  void draw_room(int /*moment*/, bool with_normals, Picture& picture) const override {
    // Only tests want normals, which would double the memory.
    if (with_normals)
      std::call_once(has_normals_, [this] { with_normals_ = render_room(lens_, true); });
    picture = with_normals ? with_normals_ : room_;
  }

 private:
  Lens lens_;
  Picture room_;
  mutable std::once_flag has_normals_;
  mutable Picture with_normals_;
};

class WalkingShot final : public Shot {
 public:
  explicit WalkingShot(Size size) : Shot(Lens(size).camera, 0), view_(walk_key_lenses(camera)) {}

  [[nodiscard]] Lens lens(int moment) const override {
    return Lens(camera.size, walk_stance(moment));
  }
  [[nodiscard]] std::optional<Pose> pose(int moment) const override {
    return lens(moment).pose_in(lens(0));
  }
  void draw_room(int moment, bool with_normals, Picture& picture) const override {
    view_.render(lens(moment), with_normals, picture);
  }

 private:
  MovingView view_;
};

int moment_of(int64_t index) { return static_cast<int>(index % loop_frames); }

}  // namespace

Floor floor_plane() {
  const Lens lens({640, 480});
  return {lens.to_camera({0, 1, 0}), lens.eye.y};
}

Scene::Scene(Size size) : shot_(std::make_shared<StillShot>(Lens(size), 0)) {}

Scene Scene::walk(Size size) { return Scene(std::make_shared<WalkingShot>(size)); }

Scene Scene::in_rig(int number, Size size) {
  Lens lens(size, rig_stance(number));
  if (number > 0) lens.camera.to_rig = lens.pose_in(Lens(size, rig_stance(0)));
  return Scene(std::make_shared<StillShot>(lens, number + 1));
}

const Camera& Scene::camera() const { return shot_->camera; }

std::optional<Pose> Scene::pose(int64_t index) const { return shot_->pose(moment_of(index)); }

Frame Scene::frame(int64_t index, bool with_subject) const {
  const int moment = moment_of(index);
  thread_local Picture picture;  // keeps its memory from frame to frame
  shot_->draw_room(moment, false, picture);
  if (with_subject) draw_figure(shot_->lens(moment), moment, picture);
  Image depth = shot_->sensor.measure_depth(picture, moment, nullptr);
  depth.pixels.format.metres_per_unit = 0.001F;
  const Image color = shot_->sensor.measure_color(picture, moment);
  Frame frame{.index = index, .pose = pose(index)};
  frame.set("depth", {depth.pixels, camera(), depth.owner}, std::llround(index * 1e9 / fps));
  frame.set("color", {color.pixels, camera(), color.owner});
  return frame;
}

Truth Scene::truth(int64_t index, bool with_subject) const {
  const int moment = moment_of(index);
  const Lens lens = shot_->lens(moment);
  Picture picture;
  shot_->draw_room(moment, true, picture);
  if (with_subject) draw_figure(lens, moment, picture);
  std::vector<uint8_t> flying(picture.size.area());
  std::ignore = shot_->sensor.measure_depth(picture, moment, flying.data());
  for (Vec3& normal : picture.normals) normal = lens.to_camera(normal);
  return {picture.size, std::move(picture.depth), std::move(picture.normals),
          std::move(picture.labels), std::move(flying)};
}

}  // namespace depthscope::demo
