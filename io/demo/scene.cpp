#include <mutex>

#include "io/demo/sensor.h"

namespace depthscope::demo {

struct Backdrop {
  explicit Backdrop(Size size) : lens(size), room(render_room(lens, false)), sensor(lens.camera) {}

  // Only tests want normals, which would double the memory.
  const Picture& room_with_normals() const {
    std::call_once(has_normals_, [this] { with_normals_ = render_room(lens, true); });
    return with_normals_;
  }

  Lens lens;
  Picture room;
  Sensor sensor;

 private:
  mutable std::once_flag has_normals_;
  mutable Picture with_normals_;
};

Floor floor_plane() {
  const Lens lens({640, 480});
  return {lens.to_camera({0, 1, 0}), lens.eye.y};
}

Scene::Scene(Size size) : backdrop_(std::make_shared<Backdrop>(size)) {}

const Camera& Scene::camera() const { return backdrop_->lens.camera; }

Frame Scene::frame(int64_t index, bool with_subject) const {
  const int moment = static_cast<int>(index % loop_frames);
  thread_local Picture picture;  // keeps its memory from frame to frame
  picture = backdrop_->room;
  if (with_subject) draw_figure(backdrop_->lens, moment, picture);
  Image depth = backdrop_->sensor.measure_depth(picture, moment, nullptr);
  depth.pixels.format.metres_per_unit = 0.001F;
  const Image color = backdrop_->sensor.measure_color(picture, moment);
  Frame frame{index};
  frame.set("depth", {depth.pixels, camera(), depth.owner}, std::llround(index * 1e9 / fps));
  frame.set("color", {color.pixels, camera(), color.owner});
  return frame;
}

Truth Scene::truth(int64_t index, bool with_subject) const {
  const int moment = static_cast<int>(index % loop_frames);
  Picture picture = backdrop_->room_with_normals();
  if (with_subject) draw_figure(backdrop_->lens, moment, picture);
  std::vector<uint8_t> flying(picture.size.area());
  std::ignore = backdrop_->sensor.measure_depth(picture, moment, flying.data());
  for (Vec3& normal : picture.normals) normal = backdrop_->lens.to_camera(normal);
  return {picture.size, std::move(picture.depth), std::move(picture.normals),
          std::move(picture.labels), std::move(flying)};
}

}  // namespace depthscope::demo
