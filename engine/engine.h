#pragma once

#include <algorithm>
#include <set>

#include "core/warning.h"
#include "cuda/device.h"
#include "engine/arrivals.h"
#include "engine/delivery.h"

namespace depthscope {

// Runs a preset over a rig, a moment at a time: push() queues every camera, and deliver() waits
// once. A lone camera is a rig of one. One thread uses it at a time. Failures throw Error.
class Engine {
 public:
  // `on_warning` hears each warning once.
  explicit Engine(const BackendMaker& make_backend, size_t cameras = 1,
                  WarningListener on_warning = warn);

  // For every camera. Takes effect with the next moment. History is kept.
  void configure(const Preset& preset, const PlanRequest& request);
  // Asks for CameraResult::times. It may cost a little speed.
  void measure_stages(bool enabled) { is_measuring_ = enabled; }
  // Unless this allows a lag, every pass runs on every frame and files load before the first.
  void set_pace(const Pace& pace);
  // A resting camera sits out whatever it is given.
  void rest(size_t camera, bool is_resting) { cameras_.at(camera).is_resting = is_resting; }
  // Forgets the moments so far.
  void reset();

  // Starts on a moment, without waiting. A playhead and a receiver must last until deliver().
  void push(Playhead& playhead, Receiver* receiver = nullptr);
  // Pixels without an owner are not needed after the call.
  void push(const Moment& moment, Receiver* receiver = nullptr);
  void push(const Frame& frame_of_only_camera);
  // The last Moment, from the same history, as after configure().
  void push_again(Receiver* receiver = nullptr);

  // Waits for the moment, and gives every wanted plane, or those of them named. It lasts until the
  // next push(); copies of its parts last for good.
  const Delivery& deliver(Place place = Place::host);
  const Delivery& deliver(std::span<const std::string> planes, Place place = Place::host);
  // With no plane: for a receiver, or for the times alone.
  const Delivery& finish() { return deliver(std::span<const std::string>()); }
  // One wanted plane of one camera.
  DeliveredPlane deliver_plane(std::string_view name, size_t camera, Place place);
  Result read(std::string_view name) { return deliver_plane(name, 0, Place::host).pixels; }

  // The one answer to a GPU that fails, or that a kernel disagrees on: every camera moves to the
  // CPU, where it has no history, and `work` is done again.
  template <class Work>
  void recovering(const Work& work) {
    try {
      return work();
    } catch (const cuda::Failure& failure) {
      if (is_on_cpu()) throw;  // it was given a frame in device memory, which is out of reach
      move_to_cpu(failure);
    }
    work();
  }

  [[nodiscard]] size_t camera_count() const { return cameras_.size(); }
  [[nodiscard]] CameraChain& chain(size_t camera = 0) { return cameras_.at(camera).chain; }
  [[nodiscard]] const CameraChain& chain(size_t camera = 0) const {
    return cameras_.at(camera).chain;
  }
  // Every camera's is of one kind.
  [[nodiscard]] const Backend& backend() const { return *chain().backend(); }
  [[nodiscard]] bool is_on_cpu() const { return chain().backend() && backend().name() == "cpu"; }
  // Whether any camera's CameraResult::is_lost, for the moment pushed. It does not wait.
  [[nodiscard]] bool is_lost() const {
    return std::ranges::any_of(delivery_,
                               [](const CameraResult& one) { return one && one.is_lost; });
  }
  // With Lag::has_news, pushing the same moment again brings it nearer to exact. It never waits.
  [[nodiscard]] Lag lag() const;
  // What made the passes move to the CPU; empty unless they have.
  [[nodiscard]] const std::string& gpu_fault() const { return gpu_fault_; }

 private:
  struct Member {
    CameraChain chain;
    bool is_resting = false;
    const Frame* frame = nullptr;  // of the moment
    bool has_warned_of_pose = false, has_warned_of_loss = false;
    bool lagged = false, has_just_caught_up = false;
  };
  enum class Progress { none, lost, queued, collected };

  void start(Playhead* playhead, Receiver* receiver);
  void queue_cameras();
  template <class Choose>
  void collect(const Choose& is_chosen, Place place);
  void warn_of_shortfalls(Member& camera, const CameraResult& result);
  void warn_of_rig_mistakes();
  void tell(const std::string& warning);
  void move_to_cpu(const cuda::Failure& failure);

  std::shared_ptr<Models> models_;
  Pace pace_;
  std::vector<Member> cameras_;
  Arrivals arrivals_;
  Playhead* playhead_ = nullptr;  // null for arrivals_
  Receiver* receiver_ = nullptr;
  Progress progress_ = Progress::none;
  Delivery delivery_;
  bool is_measuring_ = false;
  WarningListener on_warning_;
  std::set<std::string> warned_;
  std::string gpu_fault_;
};

}  // namespace depthscope
