#include "app/viewer/playback/lane.h"

#include <algorithm>

#include "core/error.h"
#include "io/sink.h"

namespace depthscope::viewer {
namespace {

// Shared between the cameras of a rig.
constexpr size_t cache_bytes = size_t{48} << 20, checkpoint_bytes = size_t{64} << 20;
// A step forward of up to this many frames plays them all, which keeps history exact.
constexpr int64_t longest_stride = 4;

}  // namespace

Lane::Lane(const Stream& stream, size_t camera, interop::ScreenPath& path,
           const std::function<void()>& on_caught_up)
    : backend_(path.make_backend()), handoff_(path.make_handoff(backend_)), engine_(backend_) {
  backend_->measure_stages(true);
  if (stream.is_live()) return;
  const size_t cameras = stream.camera_count();
  cache_.emplace(stream.source(camera), FrameCache::Options{.budget_bytes = cache_bytes / cameras,
                                                            .frames_ahead = 6,
                                                            .threads = cameras > 2 ? 1 : 2,
                                                            .wraps = true});
  seeker_.emplace(engine_, stream.source(camera),
                  Seeker::Options{path.make_backend, on_caught_up, checkpoint_bytes / cameras});
}

void Lane::obey(std::shared_ptr<const Orders> orders) {
  if (orders == orders_) return;
  if (!orders_ || orders->revision != orders_->revision || orders->wanted != orders_->wanted)
    engine_.configure(orders->preset, {orders->wanted});
  orders_ = std::move(orders);
  is_stale_ = true;
}

void Lane::stage(int64_t index) {
  try {
    frame_ = cache_->get(index);
  } catch (const Error&) {
    seeker_->skip(index);
    throw;
  }
  is_exact_ = seeker_->stage(*frame_);
  is_stale_ = true;
}

void Lane::go_to(int64_t index) {
  if (frame_ && index - frame_->index <= longest_stride) {
    for (int64_t between = frame_->index + 1; between < index; ++between) {
      try {
        stage(between);
      } catch (const Error&) {
        continue;  // it is reported when it is itself asked for
      }
      run_unseen();
    }
  }
  stage(index);
}

bool Lane::follow(std::optional<Frame> next) {
  if (next) {
    engine_.stage_next(*next);
    frame_ = std::move(next);
    return is_stale_ = true;
  }
  if (frame_) engine_.stage_again(*frame_);
  return false;
}

void Lane::run_unseen() { backend_->run(*frame_); }

void Lane::deliver(bool copies_all) {
  if (!frame_) return;
  const std::shared_ptr<const Plan>& plan = engine_.plan();
  handoff_->run(*backend_, plan, *frame_, is_exact_);
  is_stale_ = false;

  if (spare_.use_count() != 1) spare_ = std::make_shared<Snapshot>();
  // Dropping a reference orders us after its last reader, which use_count() does not.
  std::shared_ptr(spare_).reset();
  Snapshot& next = *spare_;
  next.orders = orders_;
  next.plan = plan;
  next.index = frame_->index;
  next.stamp_ns = frame_->stamp_ns();
  next.pose = frame_->pose;
  next.is_exact = is_exact_;
  next.copied.clear();
  next.stamps_ns.clear();
  for (const std::string& name : copies_all ? orders_->wanted : orders_->inspected) {
    const PlaneId id = plan->find(name);
    if (id == no_plane || std::ranges::count(next.copied, id) > 0) continue;
    if (next.copies.size() == next.copied.size()) next.copies.emplace_back();
    next.copies[next.copied.size()].assign(backend_->read(id));
    next.copied.push_back(id);
    next.stamps_ns.push_back(plane_stamp_ns(*frame_, name, plan->planes[id].kind));
  }
  const std::span<const StageTime> times = backend_->stage_times();
  next.times.assign(times.begin(), times.end());
  const std::scoped_lock lock(mutex_);
  std::swap(snapshot_, spare_);
}

std::shared_ptr<const Snapshot> Lane::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

}  // namespace depthscope::viewer
