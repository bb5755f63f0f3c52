#include "fusion/growing_model.h"

#include <utility>

namespace depthscope::fusion {
namespace {

constexpr size_t most_waiting = 4;
// Meshing takes at most one part in this many of the thread's time.
constexpr int meshing_rest = 4;
constexpr std::chrono::milliseconds least_meshing_gap{200};

}  // namespace

GrowingModel::GrowingModel(BackendMaker make_backend, std::function<void()> wake)
    : make_backend_(std::move(make_backend)),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void GrowingModel::restart(const Settings& settings, bool has_own_poses) {
  const std::scoped_lock lock(mutex_);
  start_ = {settings, has_own_poses};
  new_crop_.reset();
  waiting_.clear();
  drawn_.clear();
  status_ = {};
  changed_.notify_one();
}

void GrowingModel::set_crop(const Box& crop) {
  const std::scoped_lock lock(mutex_);
  new_crop_ = crop;
  changed_.notify_one();
}

bool GrowingModel::offer(Delivery moment) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= most_waiting) return false;
  waiting_.push_back(std::move(moment));
  changed_.notify_one();
  return true;
}

void GrowingModel::look_from(const std::map<size_t, Camera>& eyes) {
  const std::scoped_lock lock(mutex_);
  if (eyes == eyes_) return;
  eyes_ = eyes;
  std::erase_if(drawn_, [&](const auto& drawn) { return !eyes.contains(drawn.first); });
  changed_.notify_one();
}

std::shared_ptr<const MeshPicture> GrowingModel::picture(size_t eye) const {
  const std::scoped_lock lock(mutex_);
  return drawn_.contains(eye) ? drawn_.at(eye).picture : nullptr;
}

GrowingModel::Status GrowingModel::status() const {
  const std::scoped_lock lock(mutex_);
  Status status = status_;
  status.is_busy =
      is_working_ || start_ || new_crop_ || !waiting_.empty() || needs_mesh_ || eye_to_draw();
  return status;
}

MeshFile GrowingModel::encode(const std::filesystem::path& path, const MeshOptions& options) {
  const std::scoped_lock lock(model_mutex_);
  if (!model_) fail("{}: is not written, as there is no model", path.string());
  return encode_mesh(*model_, path, options);
}

std::optional<size_t> GrowingModel::eye_to_draw() const {
  for (const auto& [number, eye] : eyes_) {
    const auto drawn = drawn_.find(number);
    if (drawn == drawn_.end() || drawn->second.is_stale ||
        (drawn->second.picture && drawn->second.picture->eye != eye))
      return number;
  }
  return std::nullopt;
}

void GrowingModel::attempt(std::unique_lock<std::mutex>& lock, const std::function<void()>& step) {
  is_working_ = true;
  lock.unlock();
  Status status;
  bool starts_again = false;
  {
    const std::scoped_lock model_lock(model_mutex_);
    try {
      step();
    } catch (const cuda::Failure& failure) {
      model_.reset();
      has_gpu_failed_ = starts_again = true;
      problem_ = fmt::format("the model has started again on the CPU, because {}", failure.what());
    } catch (const std::exception& error) {
      problem_ = message_of(error);
    }
    if (model_)
      status = {model_->moments(),  mesh_.triangles.size(), model_->bytes(),
                model_->warnings(), model_->is_full(),      bounds_};
  }
  if (!problem_.empty()) status.warnings.push_back(problem_);
  lock.lock();
  is_working_ = false;
  if (start_) return;
  status_ = std::move(status);
  if (starts_again) start_ = started_;
}

void GrowingModel::start(std::unique_lock<std::mutex>& lock) {
  started_ = *std::exchange(start_, std::nullopt);
  needs_mesh_ = false;
  next_mesh_ = {};
  drawn_.clear();
  attempt(lock, [&] {
    model_.reset();  // first, so that two are never held
    mesh_ = {};
    bounds_ = {};
    if (!has_gpu_failed_) problem_.clear();
    model_.emplace(started_.settings, has_gpu_failed_ ? std::nullopt : gpu_of(*make_backend_()),
                   started_.has_own_poses);
  });
}

void GrowingModel::crop(std::unique_lock<std::mutex>& lock) {
  started_.settings.crop = *std::exchange(new_crop_, std::nullopt);
  needs_mesh_ = true;
  attempt(lock, [&] {
    if (model_) model_->set_crop(started_.settings.crop);
  });
}

void GrowingModel::fuse(std::unique_lock<std::mutex>& lock) {
  const Delivery moment = std::move(waiting_.front());
  waiting_.pop_front();
  const int64_t before = status_.moments;
  attempt(lock, [&] {
    if (model_) model_->add(moment);
  });
  needs_mesh_ = needs_mesh_ || status_.moments > before;
}

void GrowingModel::remesh(std::unique_lock<std::mutex>& lock) {
  const Clock::time_point began = Clock::now();
  attempt(lock, [&] {
    mesh_ = model_ ? model_->mesh() : Mesh{};
    bounds_ = bounds_of(mesh_);
  });
  next_mesh_ =
      began + std::max<Clock::duration>(least_meshing_gap, meshing_rest * (Clock::now() - began));
  needs_mesh_ = false;
  for (auto& [number, drawn] : drawn_) drawn.is_stale = true;
}

void GrowingModel::draw(std::unique_lock<std::mutex>& lock, size_t eye) {
  std::shared_ptr<const MeshPicture> picture;
  attempt(lock, [&, camera = eyes_.at(eye)] {
    if (!mesh_.triangles.empty())
      picture = std::make_shared<const MeshPicture>(picture_of(mesh_, camera));
  });
  if (!start_ && eyes_.contains(eye)) drawn_[eye] = {picture};
}

void GrowingModel::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return start_ || new_crop_ || !waiting_.empty() || eye_to_draw(); };
  while (true) {
    needs_mesh_ ? changed_.wait_until(lock, stop, next_mesh_, has_work)
                : changed_.wait(lock, stop, has_work);
    if (stop.stop_requested()) return;
    if (start_) start(lock);
    if (!start_ && new_crop_) crop(lock);
    // Each has its turn, so that none starves the others.
    if (!start_ && !waiting_.empty()) fuse(lock);
    if (!start_ && needs_mesh_ && Clock::now() >= next_mesh_) remesh(lock);
    if (const std::optional<size_t> eye = eye_to_draw(); eye && !start_) draw(lock, *eye);
    wake_();
  }
}

}  // namespace depthscope::fusion
