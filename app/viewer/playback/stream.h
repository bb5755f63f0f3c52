#pragma once

#include <mutex>

#include "io/live.h"
#include "io/rig.h"
#include "io/sinks/rig_description.h"

namespace depthscope::viewer {

// What the window has open: recordings that play in step, or live sources.
class Stream {
 public:
  // Live addresses that `before` has open are shared with it. Throws Error.
  Stream(std::vector<std::string> addresses, SourceOptions options, const Stream* before = nullptr);

  [[nodiscard]] const std::vector<std::string>& addresses() const { return addresses_; }
  [[nodiscard]] const SourceOptions& options() const { return options_; }
  // Short enough for a title bar.
  [[nodiscard]] std::string title() const;

  [[nodiscard]] bool is_live() const { return !rig_; }
  [[nodiscard]] const Rig& rig() const { return *rig_; }
  [[nodiscard]] LiveRig& live() const { return *live_; }
  // 0 when it is live.
  [[nodiscard]] int64_t frames() const { return rig_ ? rig_->frames() : 0; }
  [[nodiscard]] size_t camera_count() const {
    return rig_ ? rig_->cameras().size() : addresses_.size();
  }
  [[nodiscard]] const std::string& camera_name(size_t camera) const;
  // Null until a live source has given a frame.
  [[nodiscard]] std::shared_ptr<const Source> source(size_t camera) const;
  [[nodiscard]] std::vector<std::string> warnings() const;

  // A live rig's newest moment, if one has not been taken. Throws Error when all of it is damaged.
  std::optional<Moment> poll() { return live_->poll(); }
  // `listener` is called from a live source's thread when it has news.
  void listen(std::function<void()> listener);

 private:
  std::vector<std::string> addresses_;
  SourceOptions options_;
  std::optional<Rig> rig_;
  std::mutex mutex_;
  std::function<void()> listener_;
  std::unique_ptr<LiveRig> live_;  // last, so that it stops before the rest goes
};

// With a leading ~ taken as the home folder.
std::filesystem::path typed_path(const std::string& text);
// The last part of a path.
std::string short_address(const std::string& address);
// That of the first, and how many follow.
std::string title_of(const std::vector<std::string>& addresses);

}  // namespace depthscope::viewer
