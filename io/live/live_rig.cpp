#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <utility>

#include "core/text.h"
#include "io/corrections.h"
#include "io/dds/address.h"
#include "io/live/connection.h"
#include "io/live/pairer.h"
#include "io/live/raw_recorder.h"
#include "io/poses/attach.h"

namespace depthscope {
namespace live {
namespace {

using SteadyTime = std::chrono::time_point<std::chrono::steady_clock, std::chrono::nanoseconds>;

int64_t steady_ns() { return SteadyTime(SteadyTime::clock::now()).time_since_epoch().count(); }

bool is_alike(const SourceInfo& a, const SourceInfo& b) {
  return a.shape == b.shape && a.depth_sample == b.depth_sample && a.depth_scale == b.depth_scale &&
         a.warnings == b.warnings && a.rate.origin == b.rate.origin && a.poses == b.poses &&
         std::abs(a.fps / b.fps - 1) < 0.05;
}

// Fit for a folder: "ws://robot:8765" gives "robot-8765".
std::string live_camera_name(std::string_view address) {
  if (address == "-") return "stdin";
  if (dds::is_ros2_address(address)) {
    address.remove_prefix(address.find(':') + 1);
    address = address.substr(0, address.find(','));
  }
  if (const size_t scheme = address.find("://"); scheme != std::string_view::npos)
    address.remove_prefix(scheme + 3);
  std::string name;
  for (const char c : address.substr(0, 64)) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || (c == '.' && !name.empty())) {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "camera" : name;
}

std::vector<std::string> live_camera_names(const std::vector<std::string>& addresses) {
  if (addresses.size() == 1) return {lone_camera_name};
  std::vector<std::string> names;
  names.reserve(addresses.size());
  for (const std::string& address : addresses)
    names.push_back(unused_name(live_camera_name(address), names));
  return names;
}

Pairer::Keeps moments_kept(const std::vector<std::string>& addresses, const LiveOptions& live) {
  if (!live.wants_every_frame) return Pairer::Keeps::newest;
  if (std::ranges::all_of(addresses, dds::is_ros2_address)) return Pairer::Keeps::few;
  return addresses.size() > 1 ? Pairer::Keeps::queue : Pairer::Keeps::newest;
}

class PairedRig final : public LiveRig {
 public:
  PairedRig(const std::vector<std::string>& addresses, const SourceOptions& options,
            LiveOptions live)
      : names_(live_camera_names(addresses)),
        live_(std::move(live)),
        poses_(options.poses),
        holds_back_(live_.wants_every_frame && addresses == std::vector<std::string>{"-"}),
        pairer_(addresses.size(), moments_kept(addresses, live_)),
        members_(addresses.size()) {
    check_corrected_names(options, names_, addresses[0]);
    if (live_.succeeds) inherit(static_cast<const PairedRig&>(*live_.succeeds), addresses);
    for (size_t camera = 0; camera < members_.size(); ++camera) {
      Member& member = members_[camera];
      member.options = options_for_camera(options, names_[camera]);
      if (!member.connection)
        member.connection = std::make_shared<Connection>(addresses[camera], member.options);
      // Described afresh, since it may never send again.
      if (const std::optional<Pairer::Entry> last = member.last_taken) take_frame(camera, *last);
      member.listener = {[this, camera](const auto& arrival, int64_t index, int64_t breaks) {
                           receive(camera, arrival, index, breaks);
                         },
                         [this, camera](LiveStatus::State state) { notice(camera, state); }};
    }
    if (members_.size() > 1)
      timer_ = std::jthread([this](const std::stop_token& stop) { keep_deadlines(stop); });
    for (const Member& member : members_) member.connection->add(member.listener);
  }

  ~PairedRig() override {
    closing_.request_stop();
    for (const Member& member : members_) member.connection->remove(member.listener);
  }

  [[nodiscard]] const std::vector<std::string>& names() const override { return names_; }

  std::optional<Moment> next(std::stop_token stop) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return inherited_ || pairer_.has_ready() || has_ended(); });
    return stop.stop_requested() ? std::nullopt : take(lock, false);
  }

  std::optional<Moment> poll() override {
    std::unique_lock lock(mutex_);
    return take(lock, true);
  }

  [[nodiscard]] std::shared_ptr<const Source> description(size_t camera) const override {
    const std::scoped_lock lock(mutex_);
    return members_[camera].description;
  }

  [[nodiscard]] std::optional<Rig> described() const override {
    const std::scoped_lock lock(mutex_);
    if (!std::ranges::all_of(members_, [](const Member& one) { return bool(one.description); }))
      return std::nullopt;
    return Rig(rig_cameras());
  }

  [[nodiscard]] LiveStatus status(size_t camera) const override {
    LiveStatus status = members_[camera].connection->status();
    const std::scoped_lock lock(mutex_);
    status.dropped = pairer_.dropped(camera);
    return status;
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> all;
    for (size_t camera = 0; camera < members_.size(); ++camera) {
      if (!members_[camera].damage.empty()) all.push_back(members_[camera].damage);
      if (pairer_.shift_ns(camera) != 0)
        all.push_back(fmt::format(
            "{}: its stamps do not keep time with the other cameras', so they are shifted to match "
            "as its frames arrive; give the cameras one clock to pair them exactly",
            members_[camera].connection->label()));
    }
    for (const Member& member : members_)
      if (member.description)
        std::ranges::copy(member.description->info().warnings, std::back_inserter(all));
    return without_repeats(all);
  }

  void start_recording(const SinkOptions& options) override {
    const std::scoped_lock lock(mutex_);
    if (recorder_ && recorder_->status().is_on)
      fail("{}: is already being recorded; stop that recording first",
           members_[0].connection->label());
    recorder_ = std::make_shared<RawRecorder>(options, rig_cameras());
  }

  RecordingStatus stop_recording() override {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<RawRecorder> recorder = recorder_;
    lock.unlock();
    return recorder ? recorder->finish() : RecordingStatus{};
  }

  [[nodiscard]] RecordingStatus recording() const override {
    const std::scoped_lock lock(mutex_);
    return recorder_ ? recorder_->status() : RecordingStatus{};
  }

 private:
  struct Member {
    // These three do not change once the rig is made.
    std::shared_ptr<Connection> connection;
    Connection::Listener listener;
    SourceOptions options;

    std::shared_ptr<const Source> description;
    std::optional<Pairer::Entry> last_taken;
    bool is_in_last_moment = false;
    std::string damage;  // of the last frame taken
  };

  void inherit(const PairedRig& before, const std::vector<std::string>& addresses) {
    const std::scoped_lock lock(before.mutex_);
    Pairer::Group held{0, std::vector<std::optional<Pairer::Entry>>(members_.size())};
    for (const Member& old : before.members_) {
      for (size_t camera = 0; camera < members_.size(); ++camera) {
        Member& member = members_[camera];
        if (member.connection || addresses[camera] != old.connection->address()) continue;
        member.connection = old.connection;
        member.last_taken = old.last_taken;
        member.is_in_last_moment = old.is_in_last_moment;
        if (old.is_in_last_moment) {
          held.entries[camera] = old.last_taken;
          inherited_ = held;
        }
        break;
      }
    }
  }

  [[nodiscard]] std::vector<RigCamera> rig_cameras() const {
    std::vector<RigCamera> cameras;
    cameras.reserve(members_.size());
    for (const Member& member : members_)
      cameras.push_back({names_[cameras.size()], member.description});
    return cameras;
  }

  [[nodiscard]] bool has_ended() const {
    return !pairer_.deadline() && std::ranges::all_of(members_, [](const Member& member) {
      return member.connection->status().state == LiveStatus::State::ended;
    });
  }

  void receive(size_t camera, const std::shared_ptr<const Arrival>& arrival, int64_t index,
               int64_t breaks) {
    std::unique_lock lock(mutex_);
    const auto has_room = [&] { return !pairer_.has_ready(); };
    if (holds_back_ && !changed_.wait(lock, closing_.get_token(), has_room)) return;
    Pairer::Entry entry{arrival, index, std::nullopt, breaks};
    if (!arrival->is_damaged) entry.stamp_ns = arrival->stamp_ns;
    if (const auto& ids = arrival->recording.frame_ids; camera == 0 && ids.contains("depth"))
      first_frame_id_ = ids.at("depth");
    pairer_.add(camera, entry, steady_ns());
    entry.shift_ns = pairer_.shift_ns(camera);
    const std::shared_ptr<RawRecorder> recorder = recorder_;
    lock.unlock();
    if (!recorder) return;
    recorder->offer({camera, arrival->bytes, [this, camera, entry] { return open(camera, entry); }},
                    holds_back_);
  }

  void notice(size_t camera, LiveStatus::State state) {
    {
      const std::scoped_lock lock(mutex_);
      if (state == LiveStatus::State::retrying || state == LiveStatus::State::ended)
        pairer_.give_up_on(camera, steady_ns());
    }
    announce();
  }

  void announce() {
    changed_.notify_all();
    if (live_.on_change) live_.on_change();
  }

  // For the frame that waits when nothing else arrives.
  void keep_deadlines(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return pairer_.deadline().has_value(); }) &&
           !stop.stop_requested()) {
      const std::optional<int64_t> deadline = pairer_.deadline();
      const SteadyTime due{std::chrono::nanoseconds(deadline.value_or(0))};
      if (changed_.wait_until(lock, stop, due, [&] { return pairer_.deadline() != deadline; }))
        continue;
      pairer_.advance(steady_ns());
      lock.unlock();
      announce();
      lock.lock();
    }
  }

  // The rig's coordinates are then those of its first camera.
  void place_in_rig(Arrival& arrival) const {
    std::unique_lock lock(mutex_);
    const std::string first = first_frame_id_;
    lock.unlock();
    if (first.empty()) return;
    arrival.recording.pose = arrival.place_beside(first);
    if (!arrival.recording.pose)
      arrival.recording.warnings.push_back(fmt::format(
          "no static transform joins '{}' to '{}', so the camera is at the rig's origin",
          arrival.recording.frame_ids["depth"], first));
  }

  [[nodiscard]] DecodedArrival open(size_t camera, const Pairer::Entry& entry) const {
    const Member& member = members_[camera];
    Arrival arrival = *entry.arrival;
    if (camera > 0 && arrival.place_beside) place_in_rig(arrival);
    arrival.recording.name = names_[camera];
    poses_.give_to(arrival.recording, entry.shift_ns);
    DecodedArrival decoded =
        decode(std::move(arrival), entry.index, member.connection->label(), member.options);
    for (StreamImage& image : decoded.frame.streams) image.stamp_ns += entry.shift_ns;
    return decoded;
  }

  Frame take_frame(size_t camera, const Pairer::Entry& entry) {
    DecodedArrival decoded = open(camera, entry);
    const std::scoped_lock lock(mutex_);
    Member& member = members_[camera];
    decoded.frame.restarts = entry.breaks != (member.last_taken ? member.last_taken->breaks : 0);
    member.last_taken = entry;
    member.damage.clear();
    if (!member.description || !is_alike(member.description->info(), decoded.info))
      member.description = source_described_by(std::move(decoded.info));
    return std::move(decoded.frame);
  }

  std::optional<Moment> take(std::unique_lock<std::mutex>& lock, bool tolerates_damage) {
    const std::optional<Pairer::Group> group =
        inherited_ ? std::exchange(inherited_, std::nullopt) : pairer_.take();
    if (!group) return std::nullopt;
    const bool has_more = pairer_.has_ready();
    lock.unlock();
    has_more ? announce() : changed_.notify_all();

    Moment moment{group->index, std::vector<std::optional<Frame>>(members_.size())};
    std::exception_ptr damage;
    bool has_frame = false;
    for (size_t camera = 0; camera < members_.size(); ++camera) {
      const std::optional<Pairer::Entry>& entry = group->entries[camera];
      if (!entry) continue;
      try {
        moment.frames[camera] = take_frame(camera, *entry);
        has_frame = true;
      } catch (const Error& error) {
        damage = std::current_exception();
        const std::scoped_lock guard(mutex_);
        if (members_.size() > 1) members_[camera].damage = error.what();
      }
    }
    lock.lock();
    for (size_t camera = 0; has_frame && camera < members_.size(); ++camera)
      members_[camera].is_in_last_moment = moment.frames[camera].has_value();
    if (damage && !(tolerates_damage && has_frame)) std::rethrow_exception(damage);
    return moment;
  }

  const std::vector<std::string> names_;
  const LiveOptions live_;
  const ChosenPoses poses_;
  const bool holds_back_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::stop_source closing_;
  Pairer pairer_;
  std::optional<Pairer::Group> inherited_;
  std::vector<Member> members_;
  std::string first_frame_id_;  // of the first camera's depth, for a ROS source
  // Last, since they use the rest.
  std::shared_ptr<RawRecorder> recorder_;
  std::jthread timer_;
};

}  // namespace
}  // namespace live

std::unique_ptr<LiveRig> open_live(const std::vector<std::string>& addresses,
                                   const SourceOptions& options, LiveOptions live) {
  if (addresses.empty()) fail("a rig needs a camera; give a live address");
  if (addresses.size() > max_cameras)
    fail("{} cameras is past the limit of {}; split the rig", addresses.size(), max_cameras);
  if (std::ranges::count(addresses, "-") > 1)
    fail("standard input carries one camera; give - once, and the others as ws:// addresses");
  return std::make_unique<live::PairedRig>(addresses, options, std::move(live));
}

}  // namespace depthscope
