#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "fusion/fuse.h"
#include "fusion/mesh_picture.h"

namespace depthscope::fusion {

// A model that fuses, meshes and draws on a thread of its own, so that a window never waits for it.
class GrowingModel {
 public:
  struct Status {
    int64_t moments = 0;
    size_t triangles = 0, bytes = 0;
    std::vector<std::string> warnings;
    bool is_full = false;
    Box bounds;            // of the mesh
    bool is_busy = false;  // the pictures do not yet show all that was asked for
  };

  // It fuses where those backends run. `wake` is called from its thread when there is news.
  GrowingModel(BackendMaker make_backend, std::function<void()> wake);

  // Forgets all that was fused. Nothing is before the first.
  void restart(const Settings& settings, bool has_own_poses);
  void set_crop(const Box& crop);
  // Its planes are on the host. False when it is too far behind to take the moment.
  bool offer(Delivery moment);

  // Asks for pictures from these eyes, and no others, each under a number of the caller's.
  void look_from(const std::map<size_t, Camera>& eyes);
  // The latest, which may be from an earlier eye. Null before the first.
  [[nodiscard]] std::shared_ptr<const MeshPicture> picture(size_t eye) const;
  [[nodiscard]] Status status() const;

  // For any thread. Fusing waits meanwhile. Throws Error.
  MeshFile encode(const std::filesystem::path& path, const MeshOptions& options);

 private:
  using Clock = std::chrono::steady_clock;
  struct Start {
    Settings settings;
    bool has_own_poses;
  };
  struct Drawn {
    std::shared_ptr<const MeshPicture> picture;
    bool is_stale = false;
  };

  void work(const std::stop_token& stop);
  // Each is given the lock, and lets go of it for the work itself.
  void start(std::unique_lock<std::mutex>& lock);
  void crop(std::unique_lock<std::mutex>& lock);
  void fuse(std::unique_lock<std::mutex>& lock);
  void remesh(std::unique_lock<std::mutex>& lock);
  void draw(std::unique_lock<std::mutex>& lock, size_t eye);
  void attempt(std::unique_lock<std::mutex>& lock, const std::function<void()>& step);
  [[nodiscard]] std::optional<size_t> eye_to_draw() const;

  BackendMaker make_backend_;
  std::function<void()> wake_;

  mutable std::mutex mutex_;  // never held for long
  std::condition_variable_any changed_;
  std::optional<Start> start_;
  std::optional<Box> new_crop_;
  std::deque<Delivery> waiting_;
  std::map<size_t, Camera> eyes_;
  std::map<size_t, Drawn> drawn_;
  Status status_;
  bool is_working_ = false, needs_mesh_ = false;

  std::mutex model_mutex_;
  std::optional<Model> model_;
  // The rest is its thread's.
  Start started_{};
  std::string problem_;
  bool has_gpu_failed_ = false;
  Mesh mesh_;
  Box bounds_;
  Clock::time_point next_mesh_;
  std::jthread thread_;  // last, so that it stops before the rest goes
};

}  // namespace depthscope::fusion
