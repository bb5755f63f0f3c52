#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

namespace depthscope::live {

struct Arrival;

// Gathers the frames of live cameras into moments, by stamp. It has no clock and no thread: `now`
// is any steady time, in nanoseconds.
//
// A moment is the oldest waiting frame, with each other camera's next frame if that follows within
// a fraction of the shortest period. Moments never go back in time while two cameras are sending.
class Pairer {
 public:
  // The longest that a frame waits for its partners.
  static constexpr int64_t patience_ns = 250'000'000;
  // A camera whose stamps are further than this from the others', or whose frames miss their
  // moments for this long, is on a clock of its own. It is shifted to match as it arrives.
  static constexpr int64_t clock_tolerance_ns = 1'000'000'000;
  static constexpr size_t max_waiting = 32;               // frames of one camera
  static constexpr size_t max_ready = 16, few_ready = 5;  // moments

  // What to keep for a taker who falls behind.
  enum class Keeps {
    newest,  // and an older moment only if it has more cameras, lest a slow one never be seen
    few,     // enough to ride out a hiccup, and too few to fall far behind
    queue,
  };

  struct Entry {
    std::shared_ptr<const Arrival> arrival;
    int64_t index = 0;
    std::optional<int64_t> stamp_ns;  // by the camera's own clock; none for a damaged frame
    int64_t breaks = 0;               // so far; history does not cross one
    int64_t shift_ns = 0;             // set here: what brings the stamp to the rig's clock
  };
  struct Group {
    int64_t index = 0;
    std::vector<std::optional<Entry>> entries;  // for each camera
  };

  Pairer(size_t cameras, Keeps keeps) : cameras_(cameras), keeps_(keeps) {}

  void add(size_t camera, Entry entry, int64_t now);
  // The camera is not waited for until it sends again.
  void give_up_on(size_t camera, int64_t now);
  // Call it by deadline().
  void advance(int64_t now);
  std::optional<Group> take();

  [[nodiscard]] bool has_ready() const { return !ready_.empty(); }
  // None while no frame waits.
  [[nodiscard]] std::optional<int64_t> deadline() const;
  [[nodiscard]] int64_t shift_ns(size_t camera) const { return cameras_[camera].shift_ns; }
  // Frames that came after their moment had gone, or whose moment was never taken.
  [[nodiscard]] int64_t dropped(size_t camera) const { return cameras_[camera].dropped; }

 private:
  struct Waiting {
    Entry entry;
    int64_t at = 0;  // on the rig's clock
    int64_t arrived = 0;
  };
  struct Member {
    std::deque<Waiting> waiting;
    std::vector<int64_t> stamps;  // the last few
    int64_t period = 0;           // 0 until it is known
    int64_t arrived = 0;          // its last frame
    int64_t shift_ns = 0, breaks = 0, dropped = 0;
    int64_t missed_until = INT64_MIN;  // the end of the last moment that it sat out
    std::optional<int64_t> late_since;
    bool is_awaited = true;

    [[nodiscard]] int64_t last_at() const { return stamps.back() + shift_ns; }
  };

  [[nodiscard]] std::optional<int64_t> present(const Member& asking, int64_t now) const;
  void set_clock(Member& member, int64_t stamp, int64_t now);
  void join_clock(Member& member, int64_t stamp, int64_t present);
  [[nodiscard]] int64_t window() const;
  [[nodiscard]] static bool may_send_by(const Member& member, int64_t time);
  void close_moment(int64_t start, int64_t end);
  void keep(Group group);

  std::vector<Member> cameras_;
  Keeps keeps_;
  std::deque<Group> ready_;
  int64_t moments_ = 0;
  int64_t last_start_ = INT64_MIN;
};

}  // namespace depthscope::live
