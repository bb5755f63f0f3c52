#include "app/viewer/state/notices.h"

#include <algorithm>

#include "core/error.h"

namespace depthscope::viewer {
namespace {

constexpr size_t max_notices = 4;

}  // namespace

void Notices::tell(std::string text, bool is_error) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; });
  if (notices_.size() == max_notices) notices_.erase(notices_.begin());
  notices_.push_back({std::move(text), is_error});
}

void Notices::attempt(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception& error) {
    tell(message_of(error), true);
  }
}

std::optional<double> Notices::expire(double now_s) {
  const auto seconds_left = [&](const Notice& notice) {
    return notice.shown_s.value_or(now_s) + 4 + notice.text.size() / 40.0 - now_s;
  };
  std::erase_if(notices_, [&](const Notice& notice) {
    return !notice.is_error && seconds_left(notice) <= 0;
  });
  std::optional<double> next;
  for (Notice& notice : notices_) {
    if (!notice.shown_s) notice.shown_s = now_s;
    const double left = seconds_left(notice);
    if (!notice.is_error) next = std::min(next.value_or(left), left);
  }
  return next;
}

}  // namespace depthscope::viewer
