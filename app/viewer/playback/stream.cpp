#include "app/viewer/playback/stream.h"

#include <cstdlib>

#include "core/error.h"
#include "io/demo/demo.h"

namespace depthscope::viewer {
std::filesystem::path typed_path(const std::string& text) {
  const char* home = std::getenv("HOME");
  const bool is_home = home != nullptr && (text == "~" || text.starts_with("~/"));
  return is_home ? home + text.substr(1) : text;
}

Stream::Stream(std::vector<std::string> addresses, SourceOptions options, const Stream* before)
    : addresses_(std::move(addresses)), options_(std::move(options)) {
  if (!are_live(addresses_)) {
    rig_ = open_rig(addresses_, options_);
    return;
  }
  if (before == nullptr || before->addresses_ != addresses_)
    addresses_ = live_cameras(addresses_, options_);
  const auto on_change = [this] {
    const std::scoped_lock lock(mutex_);
    if (listener_) listener_();
  };
  live_ = open_live(addresses_, options_,
                    {.on_change = on_change, .succeeds = before ? before->live_.get() : nullptr});
}

std::string title_of(const std::vector<std::string>& addresses) {
  const std::string first = short_address(addresses[0]);
  return addresses.size() == 1 ? first : fmt::format("{} +{}", first, addresses.size() - 1);
}

std::string Stream::title() const { return title_of(addresses_); }

const std::string& Stream::camera_name(size_t camera) const {
  return rig_ ? rig_->cameras()[camera].name : live_->names()[camera];
}

std::shared_ptr<const Source> Stream::source(size_t camera) const {
  return rig_ ? rig_->cameras()[camera].source : live_->description(camera);
}

std::vector<std::string> Stream::warnings() const {
  return rig_ ? rig_->warnings() : live_->warnings();
}

void Stream::listen(std::function<void()> listener) {
  const std::scoped_lock lock(mutex_);
  listener_ = std::move(listener);
}

std::string short_address(const std::string& address) {
  if (address == "-") return "standard input";
  const std::string path = lasting_address(address);
  return is_path(address) ? std::filesystem::path(path).filename().string() : address;
}

}  // namespace depthscope::viewer
