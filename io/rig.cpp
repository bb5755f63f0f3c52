#include "io/rig.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/corrections.h"
#include "io/demo/demo.h"
#include "io/description.h"
#include "io/pairing.h"
#include "io/poses/attach.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr int64_t sits_out = -1;

struct Member {
  std::string address;
  Recording recording;
};

std::vector<std::string> names_of(const std::vector<Member>& members) {
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.recording.name);
  return names;
}

std::string name_after(const std::string& address) {
  if (is_demo_address(address)) return "demo";
  std::error_code ignored;
  Path path = std::filesystem::absolute(address, ignored).lexically_normal();
  if (!path.has_filename() || path.filename() == folder_description_name) path = path.parent_path();
  const std::string name = is_directory(path, ignored) ? path.filename() : path.stem();
  return name.empty() || name[0] == '.' ? "camera" : name;
}

std::vector<Recording> named_recordings(const std::string& address, const SourceOptions& options,
                                        bool is_one_of_several) {
  const Path description = is_demo_address(address) ? Path() : description_at(address);
  std::vector<Recording> all = description.empty() ? open_recordings(address, options)
                                                   : open_description(description, options);
  if (is_one_of_several && all.size() == 1 && all[0].name.empty())
    all[0].name = name_after(address);
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].name.empty()) all[i].name = fmt::format("camera{}", i);
    if (all.size() > 1) all[i].name_in_source = all[i].name;
    if (std::ranges::count(all, all[i].name, &Recording::name) > 1)
      fail("{}: two cameras are named '{}'; rename one", address, all[i].name);
  }
  return all;
}

std::pair<int64_t, int64_t> time_span(const Recording& recording) {
  if (recording.depth.stamps_ns.empty()) return {};
  const auto [first, last] = std::ranges::minmax(recording.depth.stamps_ns);
  return {first + recording.time_offset_ns, last + recording.time_offset_ns};
}

// Separate recordings often count time from different zeros.
void start_together(const Member& leader, const std::string& address,
                    std::vector<Recording>& recordings) {
  const auto [start, end] = time_span(leader.recording);
  const auto [own_start, own_end] = time_span(recordings[0]);
  if (own_start <= end && own_end >= start) return;
  for (Recording& recording : recordings) recording.time_offset_ns += start - own_start;
  recordings[0].warnings.push_back(
      fmt::format("{}: shares no time with {}, so it is shifted by {:g} s to start with it; "
                  "`time_offset` in a source description sets the shift",
                  address, leader.address, (start - own_start) * 1e-9));
}

std::vector<Recording*> recordings_of(std::vector<Member>& members) {
  std::vector<Recording*> recordings;
  recordings.reserve(members.size());
  for (Member& member : members) recordings.push_back(&member.recording);
  return recordings;
}

void keep_only(const std::string& camera, std::vector<Member>& members) {
  const std::string address = members[0].address;
  const std::vector<std::string> names = names_of(members);
  std::erase_if(members, [&](const Member& one) { return one.recording.name != camera; });
  if (members.empty()) fail("{}: has no camera '{}'; {}", address, camera, suggest(camera, names));
}

// Every camera, or only the one that the options choose.
std::vector<Member> open_members(std::span<const std::string> addresses,
                                 const SourceOptions& options) {
  if (addresses.empty()) fail("no source is given; name a folder or a file, or try `demo`");
  std::vector<Member> members;
  for (const std::string& address : addresses) {
    std::vector<Recording> recordings = named_recordings(address, options, addresses.size() > 1);
    if (!members.empty()) start_together(members[0], address, recordings);
    for (Recording& recording : recordings) {
      recording.name = unused_name(recording.name, names_of(members));
      members.push_back({address, std::move(recording)});
    }
    if (members.size() > max_cameras)
      fail("{}: takes the rig past the limit of {} cameras; split it", address, max_cameras);
  }
  check_corrected_names(options, names_of(members), addresses[0]);
  share_poses(recordings_of(members));
  if (!options.camera.empty()) keep_only(options.camera, members);
  choose_poses(options.poses, recordings_of(members));
  return members;
}

std::vector<int64_t> stamps_of(const Source& source) {
  std::vector<int64_t> stamps(source.info().frames);
  for (int64_t i = 0; i < std::ssize(stamps); ++i) stamps[i] = source.stamp_ns(i);
  return stamps;
}

std::vector<int64_t> match(const Source& leader, const Source& follower) {
  const std::vector<int64_t> wanted = stamps_of(leader), own = stamps_of(follower);
  std::vector<int64_t> matches(wanted.size(), sits_out);
  if (own.empty()) return matches;
  const auto half_period = static_cast<int64_t>(std::ceil(0.5e9 / leader.info().fps));
  const std::vector<size_t> nearest = nearest_stamps(wanted, own);
  for (size_t i = 0; i < wanted.size(); ++i)
    if (std::abs(own[nearest[i]] - wanted[i]) <= half_period) matches[i] = nearest[i];
  return matches;
}

}  // namespace

std::string unused_name(const std::string& wanted, std::span<const std::string> taken) {
  std::string name = wanted;
  for (int n = 2; std::ranges::count(taken, name) > 0; ++n) name = fmt::format("{}-{}", wanted, n);
  return name;
}

Rig::Rig(std::vector<RigCamera> cameras) : cameras_(std::move(cameras)) {
  if (cameras_.empty()) fail("a rig needs a camera; switch one on");
  for (size_t i = 1; i < cameras_.size(); ++i)
    matches_.push_back(match(first(), *cameras_[i].source));
}

Rig::Rig(std::shared_ptr<const Source> lone) : cameras_{{lone_camera_name, std::move(lone)}} {}

std::optional<int64_t> Rig::frame_of(size_t camera, int64_t rig_frame) const {
  if (rig_frame < 0 || rig_frame >= frames()) return std::nullopt;
  const int64_t own = camera == 0 ? rig_frame : matches_.at(camera - 1)[rig_frame];
  return own == sits_out ? std::nullopt : std::optional(own);
}

int64_t Rig::frames_sat_out(size_t camera) const {
  return camera == 0 ? 0 : std::ranges::count(matches_.at(camera - 1), sits_out);
}

std::vector<std::string> Rig::warnings() const {
  std::vector<std::string> all;
  for (size_t i = 0; i < cameras_.size(); ++i) {
    const SourceInfo& info = cameras_[i].source->info();
    all.insert(all.end(), info.warnings.begin(), info.warnings.end());
    if (const int64_t missed = frames_sat_out(i); missed > 0)
      all.push_back(fmt::format(
          "{}: camera '{}' sits out {} of {}, having none within half a period of '{}'; "
          "`time_offset` in a source description shifts its clock",
          info.address, cameras_[i].name, missed, counted(frames(), "frame"), cameras_[0].name));
  }
  return without_repeats(all);
}

Rig open_rig(std::span<const std::string> addresses, const SourceOptions& options) {
  std::vector<RigCamera> cameras;
  for (auto& [address, recording] : open_members(addresses, options)) {
    if (!recording.pose && !cameras.empty())
      recording.warnings.push_back(
          fmt::format("{}: camera '{}' {}; `depthscope calibrate` finds it, or give `pose` in a "
                      "source description",
                      address, recording.name, unplaced_words));
    RigCamera camera{recording.name, nullptr, recording.pose, recording.time_offset_ns,
                     recording.name_in_source};
    camera.source =
        make_source(address, std::move(recording), options_for_camera(options, camera.name));
    cameras.push_back(std::move(camera));
  }
  return Rig(std::move(cameras));
}

std::shared_ptr<const Source> open_source(const std::string& address,
                                          const SourceOptions& options) {
  std::vector<Member> all = open_members({&address, 1}, options);
  Recording& first = all[0].recording;
  if (all.size() > 1)
    first.warnings.push_back(
        fmt::format("{}: has {} cameras, of which only '{}' is opened; --camera chooses {}",
                    address, all.size(), first.name, list_choices(names_of(all))));
  const SourceOptions own = options_for_camera(options, first.name);
  return make_source(address, std::move(first), own);
}

}  // namespace depthscope
