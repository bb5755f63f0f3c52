#include "fusion/volume.h"

#include <algorithm>
#include <utility>

#include "core/tear.h"

namespace depthscope::fusion {
namespace {

// So the two views that are kept reach one to two times this many shots back.
constexpr int shots_between_kept_views = 12;

Lens lens_of(const Camera& camera) {
  return {camera, camera.ray_limit_squared(), camera.is_distorted()};
}

Size cells_of(Size size, int side) {
  return {divide_up(size.width, side), divide_up(size.height, side)};
}

template <class T>
View<const T> read_only(View<T> view) {
  return {view.data, view.width, view.height, view.stride};
}

template <class T>
PlaneView bytes_of(View<T> view) {
  return {Kind::mask,
          {static_cast<int>(view.width * sizeof(T)), view.height},
          view.data,
          view.stride * sizeof(T)};
}

}  // namespace

template <class T>
View<T> Volume::plane_in(Allocation& buffer, Size size) {
  if (const size_t bytes = size.area() * sizeof(T); buffer.bytes < bytes)
    buffer = {memory().allocate(bytes), bytes};
  return {reinterpret_cast<T*>(buffer.memory.get()), size.width, size.height, size.width};
}

template <class T>
View<const T> Volume::in_reach(const Result& plane, Allocation& copy) {
  if (plane.place == place_) return plane.as<const T>();
  if (place_ == Place::host) fail("a model on the CPU cannot take planes that are on a GPU");
  const View<T> pixels = plane_in<T>(copy, plane.size);
  memory().upload(plane, {plane.kind, plane.size, pixels.data, plane.row_bytes()});
  return read_only(pixels);
}

void Volume::learn_lens(CameraState& state, const Camera& camera) {
  state.lens = lens_of(camera);
  const auto [width, height] = camera.size;
  std::vector<Vec2> rays{camera.ray({0, 0}), camera.ray({width - 1.0F, height - 1.0F})};
  if (camera.is_distorted()) {
    rays.resize(camera.size.area());
    const View<Vec2> table{rays.data(), width, height, width};
    fill_rays(camera, table);
    memory().upload(bytes_of(table), bytes_of(plane_in<Vec2>(state.rays, camera.size)));
  }
  Vec2 least, most;
  for (const Vec2 ray : rays) {
    if (std::isnan(ray.x)) continue;
    least = {std::min(least.x, ray.x), std::min(least.y, ray.y)};
    most = {std::max(most.x, ray.x), std::max(most.y, ray.y)};
  }
  const Vec2 pixel{1 / std::abs(camera.fx), 1 / std::abs(camera.fy)};
  state.least_ray = {least.x - pixel.x, least.y - pixel.y};
  state.most_ray = {most.x + pixel.x, most.y + pixel.y};
}

void Volume::add_color(Sighting& sighting, CameraState& state, const Shot& shot) {
  const Camera &own = shot.depth_camera, &other = shot.color_camera;
  sighting.color = in_reach<Rgba>(shot.color, color_);
  if (other == own) return;
  if (state.color_lens.camera != other) state.color_lens = lens_of(other);
  // Every second reading each way marks its cell.
  const auto cell_side =
      static_cast<int>(std::ceil(clamped(3 * std::abs(other.fx / own.fx), 1.0F, 256.0F)));
  sighting.other = {.pixels = sighting.color,
                    .lens = state.color_lens,
                    .from_depth = other.to_rig.inverse() * own.to_rig,
                    .cell_side = cell_side,
                    .nearest = plane_in<unsigned>(nearest_, cells_of(other.size, cell_side)),
                    .painted = plane_in<Rgba>(painted_, own.size)};
  sighting.color = read_only(sighting.other.painted);
}

void Volume::keep_view(CameraState& state, const Sighting& sighting) {
  std::swap(state.kept[0], state.kept[1]);
  Kept& kept = state.kept[0];
  std::swap(kept.buffer, clearance_);
  kept.view = {read_only(sighting.clearance), sighting.lens};
  kept.from_world = sighting.from_world;
}

bool Volume::add(const Shot& shot) {
  if (is_full_) return false;
  if (cameras_.size() <= shot.camera) cameras_.resize(shot.camera + 1);
  CameraState& state = cameras_[shot.camera];
  const Camera& camera = shot.depth_camera;
  if (state.lens.camera != camera) learn_lens(state, camera);

  const Pose to_world = shot.rig_to_world * camera.to_rig;
  const Size tiles = cells_of(camera.size, tile_side);
  Sighting sighting{
      .depth = in_reach<float>(shot.depth, depth_),
      .lens = state.lens,
      .least_ray = state.least_ray,
      .most_ray = state.most_ray,
      .to_world = to_world,
      .from_world = to_world.inverse(),
      .voxel_m = settings_.voxel_m,
      .voxels_per_metre = 1 / settings_.voxel_m,
      .farthest_m = Settings::widest_pixel_voxels * settings_.voxel_m * std::abs(camera.fx),
      .coarse_m = 0.7F * settings_.voxel_m * std::abs(camera.fx),
      .tear = tear_for(camera),
      .crop = settings_.crop,
      .tiles = plane_in<float>(tiles_, tiles),
      .clearance = plane_in<float>(clearance_, tiles)};
  if (camera.is_distorted()) sighting.rays = read_only(plane_in<Vec2>(state.rays, camera.size));
  for (size_t age = 0; age < state.kept.size(); ++age) {
    sighting.earlier[age] = state.kept[age].view;
    sighting.earlier[age].from_now = state.kept[age].from_world * to_world;
  }
  if (shot.color) add_color(sighting, state, shot);

  const Outcome outcome = run(sighting);
  is_full_ = !outcome.fits;
  if (is_full_) return false;
  tiles_seen_ += tiles.area();
  far_tiles_ += outcome.far_tiles;
  if (state.shots++ % shots_between_kept_views == 0) keep_view(state, sighting);
  return true;
}

std::vector<PlacedBlock> Volume::blocks() {
  std::vector<PlacedBlock> all = read_blocks();
  std::ranges::sort(all, {}, &PlacedBlock::key);
  return all;
}

double Volume::share_too_far() const {
  return static_cast<double>(far_tiles_) / static_cast<double>(std::max<size_t>(tiles_seen_, 1));
}

}  // namespace depthscope::fusion
