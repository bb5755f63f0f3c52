#include "io/folder/color_video.h"

#include <algorithm>
#include <numeric>

#include "core/text.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {

ColorVideo::ColorVideo(const Listing& listing, Files& accounted) {
  const auto name = std::ranges::find_if(listing.files, [](const std::string& one) {
    const std::string stem = lower_case(stem_of(one));
    return has_video_extension(one) && (stem == "rgb" || stem == "color" || stem == "colour");
  });
  if (name == listing.files.end()) return;
  file_ = listing.folder / *name;
  accounted.push_back(file_);
  add_if_readable(notes_, "color", [&] { return color_video(file_, notes_, HiddenFrames::kept); });
}

int64_t ColorVideo::frames() const {
  return *this ? std::ssize(notes_.find("color")->stamps_ns) : 0;
}

bool ColorVideo::has_hidden_frames() const {
  return *this && notes_.find("color")->stamps_ns[0] < 0;
}

void ColorVideo::give_to(Recording& recording, const std::vector<int64_t>& places) const {
  std::ranges::copy(notes_.warnings, std::back_inserter(recording.warnings));
  if (!file_.empty()) recording.inputs.push_back(file_);
  Track paired;
  std::vector<size_t> shown;
  for (size_t image = 0; image < places.size(); ++image) {
    if (places[image] < 0 || places[image] >= frames()) {
      paired.missing.push_back(image);
      continue;
    }
    shown.push_back(places[image]);
    paired.stamps_ns.push_back(recording.depth.stamps_ns[image]);
  }
  if (shown.empty()) return;
  const Track& video = *notes_.find("color");
  paired.read = [shown, read = video.read](size_t index) { return read(shown[index]); };
  paired.name = [shown, name = video.name](size_t index) { return name(shown[index]); };
  recording.others["color"] = std::move(paired);
}

void ColorVideo::give_in_order(Recording& recording) const {
  std::vector<int64_t> places(recording.depth.stamps_ns.size());
  std::iota(places.begin(), places.end(), 0);
  if (*this && frames() != std::ssize(places)) {
    recording.warnings.push_back(fmt::format(
        "{}: is left out, as it has {} for {}; save its frames in rgb/ with the depth's numbers",
        file_.string(), counted(frames(), "frame"), counted(places.size(), "depth image")));
    places.clear();
  }
  give_to(recording, places);
}

}  // namespace depthscope
