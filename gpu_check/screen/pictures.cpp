// Every view, drawn by the real shaders from the images that CUDA wrote, against the same from the
// CPU backend's planes.

#include "checks/chain_cases.h"
#include "gpu_check/screen/screen.h"
#include "gpu_check/screen/showing.h"
#include "render/studio.h"

namespace depthscope::gpu_check {
namespace {

using namespace render;
using ImageNamed = std::function<PlaneImage(const char* name)>;
using Compose = std::function<Scene(const ImageNamed& image, Rect area)>;

constexpr const char* shown_chain = R"(pass = [
  {type = "temporal"}, {type = "range_mask", far = 2.2}, {type = "sdf"},
  {type = "letterbox", in = "color", out = "tensor", width = 96, height = 64}])";
const PlanRequest shown_planes{{"color", "depth", "raw_depth", "mask", "field", "tensor"}};

struct NamedView {
  const char* name;
  Compose compose;
  bool has_lenses = false;
};

Compose plane_view(const char* name, Range range = {0.5F, 3}) {
  return [=](const ImageNamed& image, Rect area) {
    return Scene{
        .planes = {{.area = area, .plane = image(name), .under = image("color"), .range = range}}};
  };
}

Scene difference_view(const ImageNamed& image, Rect area) {
  return {.planes = {{.area = area,
                      .plane = image("depth"),
                      .range = {0.5F, 3},
                      .before = image("raw_depth"),
                      .comparison = Comparison::difference}}};
}

Compose cloud_view(Surface surface) {
  return [=](const ImageNamed& image, Rect area) {
    const PlaneImage depth = image("depth");
    Camera eye = depth.camera.resized(area.size);
    eye.to_rig.translation = {0.2F, -0.1F, -0.4F};
    return Scene{.clouds = {{.area = area,
                             .eye = eye,
                             .range = {0.5F, 3},
                             .layers = {{depth, image("color")}},
                             .surface = surface}}};
  };
}

double share_that_differs(const OwnedPlane& picture, const OwnedPlane& other) {
  const View<Rgba> a = picture.as<Rgba>(), b = other.as<Rgba>();
  int count = 0;
  for (int y = 0; y < a.height; ++y)
    for (int x = 0; x < a.width; ++x) count += a.at(x, y) == b.at(x, y) ? 0 : 1;
  return 1.0 * count / (a.width * a.height);
}

// One workload's frames on both backends.
class Sitting {
 public:
  Sitting(const interop::ScreenPath& path, Size size, bool has_lenses)
      : path_(path), area_{0, 0, size}, work_(shown_chain, size, shown_planes, !has_lenses) {}

  // An image's first pixels come through the host, so the earliest frames would show nothing of
  // CUDA's stores.
  std::string compare(const Compose& compose) {
    Studio studio(*path_.device, *path_.queue, area_.size, Splatting::in_shader);
    const OwnedPlane empty = studio.paint({});
    for (int round = 0; round < 6; ++round) {
      run_next();
      const OwnedPlane expected = from_cpu(studio, compose);
      if (share_that_differs(expected, empty) < 0.1) return "next to nothing is drawn";
      const std::string where = first_difference(from_gpu(studio, compose), expected);
      if (!where.empty()) return where;
    }
    return showing_.unless_on_gpu();
  }

  // The two round differently, so a point's edge may fall on the next pixel.
  std::string compare_splatting() {
    run_next();
    const auto picture = [&](Splatting splatting) {
      Studio studio(*path_.device, *path_.queue, area_.size, splatting);
      return from_cpu(studio, cloud_view(Surface::points));
    };
    const double share =
        share_that_differs(picture(Splatting::in_shader), picture(Splatting::on_host));
    return share < 0.01 ? "" : fmt::format("{:.1f}% of the pixels differ", 100 * share);
  }

 private:
  void run_next() {
    cpu_.push(showing_.frame(frames_run_));
    showing_.show(frames_run_++);
  }

  OwnedPlane from_cpu(Studio& studio, const Compose& compose) {
    const auto image = [&](const char* name) {
      const PlaneId id = work_.plan->find(name);
      return studio.add(cpu_.read(name), work_.plan->planes[id].camera);
    };
    return studio.paint(compose(image, area_));
  }

  OwnedPlane from_gpu(Studio& studio, const Compose& compose) {
    Submission& submission = path_.queue->begin();
    const interop::Delivery* delivery = showing_.handoff().acquire(submission).front();
    const auto image = [&](const char* name) {
      const PlaneId id = work_.plan->find(name);
      return PlaneImage{delivery->image(id), work_.plan->planes[id].kind,
                        work_.plan->planes[id].camera};
    };
    return studio.paint(submission, compose(image, area_),
                        [&] { showing_.handoff().release(submission); });
  }

  const interop::ScreenPath& path_;
  Rect area_;
  Workload work_;
  Showing showing_{path_, work_};
  Engine cpu_ = showing_.on_cpu();
  int frames_run_ = 0;
};

}  // namespace

void check_pictures(const interop::ScreenPath& path, const Scale& scale, Report& report) {
  report.heading("Pictures of what CUDA wrote, against those of the CPU's planes");
  const NamedView views[] = {{"colour", plane_view("color")},
                             {"depth", plane_view("depth")},
                             {"mask", plane_view("mask")},
                             {"field", plane_view("field", {-20, 20})},
                             {"tensor", plane_view("tensor")},
                             {"difference", difference_view},
                             {"points", cloud_view(Surface::points)},
                             {"mesh", cloud_view(Surface::mesh)},
                             {"points through lenses", cloud_view(Surface::points), true}};
  for (const NamedView& view : views) {
    report.check(fmt::format("view of {}", view.name), [&] {
      return Sitting(path, scale.picture_size, view.has_lenses).compare(view.compose);
    });
  }
  report.check("the shader splats as the host does",
               [&] { return Sitting(path, scale.picture_size, false).compare_splatting(); });
}

}  // namespace depthscope::gpu_check
