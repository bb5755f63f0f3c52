#include "io/live/pairer.h"

#include <algorithm>
#include <utility>

#include "io/pairing.h"

namespace depthscope::live {
namespace {

constexpr size_t stamps_for_period = 16;
constexpr int64_t assumed_period_ns = 1'000'000'000 / 30;
constexpr int64_t longest_period_ns = 60'000'000'000;

ptrdiff_t cameras_in(const Pairer::Group& group) {
  return std::ranges::count_if(group.entries, [](const auto& entry) { return entry.has_value(); });
}

}  // namespace

void Pairer::add(size_t camera, Entry entry, int64_t now) {
  advance(now);
  Member& member = cameras_[camera];
  int64_t at = last_start_;  // a damaged frame is next in line
  if (entry.stamp_ns) {
    set_clock(member, *entry.stamp_ns, now);
    if (member.stamps.size() == stamps_for_period) member.stamps.erase(member.stamps.begin());
    member.stamps.push_back(*entry.stamp_ns);
    member.period = std::min(typical_period_ns(member.stamps), longest_period_ns);
    member.arrived = now;
    member.is_awaited = true;
    at = member.last_at();
  }
  if (at < last_start_) {
    ++member.dropped;
    return;
  }
  entry.shift_ns = member.shift_ns;
  entry.breaks += member.breaks;
  member.waiting.push_back({std::move(entry), at, now});
  advance(now);
}

void Pairer::give_up_on(size_t camera, int64_t now) {
  cameras_[camera].is_awaited = false;
  advance(now);
}

// The time on the rig's clock, by the other cameras that are sending.
std::optional<int64_t> Pairer::present(const Member& asking, int64_t now) const {
  std::optional<int64_t> latest;
  for (const Member& other : cameras_) {
    if (&other == &asking || other.stamps.empty()) continue;
    const int64_t silence = now - other.arrived;
    if (silence <= std::max(clock_tolerance_ns, 2 * other.period))
      latest = std::max(latest.value_or(INT64_MIN), other.last_at() + silence);
  }
  return latest;
}

void Pairer::set_clock(Member& member, int64_t stamp, int64_t now) {
  const int64_t step = member.stamps.empty() ? INT64_MAX : stamp - member.stamps.back();
  const bool jumps = step <= 0 || step > clock_tolerance_ns;
  const std::optional<int64_t> rig_now = present(member, now);
  if (!rig_now) {
    // Alone, it sets the clock, which may go back.
    if (jumps) member.shift_ns = 0;
    last_start_ = std::min(last_start_, stamp + member.shift_ns);
    for (Member& each : cameras_) each.missed_until = INT64_MIN;
    member.late_since.reset();
    return;
  }
  if (jumps) {
    const int64_t before = member.shift_ns;
    join_clock(member, stamp, *rig_now);
    if (step < 0 && member.shift_ns != before) ++member.breaks;
  }
  const int64_t at = stamp + member.shift_ns;
  if (at >= last_start_ && at > member.missed_until) return member.late_since.reset();
  if (!member.late_since) member.late_since = now;
  // A backlog after a stall catches up sooner than this.
  if (now - *member.late_since < clock_tolerance_ns) return;
  member.shift_ns = std::max(*rig_now, at) - stamp;
  member.late_since.reset();
}

// Cameras that share a clock keep one shift, so that they still pair exactly.
void Pairer::join_clock(Member& member, int64_t stamp, int64_t present) {
  const int64_t exact = present - stamp;
  const bool goes_back = !member.stamps.empty() && stamp <= member.stamps.back();
  const auto fits = [&](int64_t shift) {
    return shift >= exact - clock_tolerance_ns && shift <= exact + clock_tolerance_ns &&
           (!goes_back || stamp + shift >= member.last_at());
  };
  if (fits(member.shift_ns)) return;
  const auto shared = std::ranges::find_if(cameras_, fits, &Member::shift_ns);
  member.shift_ns = shared == cameras_.end() ? exact : shared->shift_ns;
}

// N cameras that run freely at one rate always fit in 1 - 1/N of a period. The rest is for jitter,
// which would otherwise flip a frame between two partners that are equally near.
int64_t Pairer::window() const {
  int64_t period = INT64_MAX;
  for (const Member& member : cameras_)
    if (member.period > 0 && member.is_awaited) period = std::min(period, member.period);
  if (period == INT64_MAX) period = assumed_period_ns;
  return period - period * 4 / (5 * std::min<int64_t>(std::ssize(cameras_), 5));
}

bool Pairer::may_send_by(const Member& member, int64_t time) {
  if (!member.waiting.empty() || !member.is_awaited) return false;
  return member.stamps.empty() || member.last_at() + member.period <= time;
}

std::optional<int64_t> Pairer::deadline() const {
  std::optional<int64_t> first;
  for (const Member& member : cameras_)
    if (!member.waiting.empty())
      first = std::min(first.value_or(INT64_MAX), member.waiting.front().arrived + patience_ns);
  return first;
}

void Pairer::advance(int64_t now) {
  while (const std::optional<int64_t> due = deadline()) {
    int64_t start = INT64_MAX;
    bool is_due = *due <= now;
    for (const Member& member : cameras_) {
      if (!member.waiting.empty()) start = std::min(start, member.waiting.front().at);
      is_due = is_due || member.waiting.size() > max_waiting;
    }
    const int64_t end = start + window();
    const int64_t jitter = (end - start) / 2;  // how early a camera's next frame may be
    for (Member& member : cameras_) {
      if (!may_send_by(member, end + jitter)) continue;
      if (!is_due) return;
      member.is_awaited = false;
    }
    close_moment(start, end);
  }
}

void Pairer::close_moment(int64_t start, int64_t end) {
  Group group{moments_++, std::vector<std::optional<Entry>>(cameras_.size())};
  for (size_t camera = 0; camera < cameras_.size(); ++camera) {
    Member& member = cameras_[camera];
    if (member.waiting.empty() || member.waiting.front().at > end) {
      member.missed_until = end;
      continue;
    }
    group.entries[camera] = std::move(member.waiting.front().entry);
    member.waiting.pop_front();
  }
  last_start_ = start;
  keep(std::move(group));
}

void Pairer::keep(Group group) {
  const auto count_as_dropped = [&](const Group& lost) {
    for (size_t camera = 0; camera < cameras_.size(); ++camera)
      if (lost.entries[camera]) ++cameras_[camera].dropped;
  };
  while (keeps_ == Keeps::newest && has_ready() && cameras_in(ready_.back()) <= cameras_in(group)) {
    count_as_dropped(ready_.back());
    ready_.pop_back();
  }
  if (ready_.size() == (keeps_ == Keeps::few ? few_ready : max_ready)) count_as_dropped(*take());
  ready_.push_back(std::move(group));
}

std::optional<Pairer::Group> Pairer::take() {
  if (ready_.empty()) return std::nullopt;
  Group oldest = std::move(ready_.front());
  ready_.pop_front();
  return oldest;
}

}  // namespace depthscope::live
