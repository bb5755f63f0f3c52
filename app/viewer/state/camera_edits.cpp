#include "app/viewer/state/camera_edits.h"

#include <algorithm>
#include <tuple>

#include "core/error.h"
#include "io/corrections.h"

namespace depthscope::viewer {
namespace {

SourceOptions uncorrected(SourceOptions options) {
  options.depth_scale.reset();
  options.intrinsics.reset();
  options.corrections.clear();
  return options;
}

// Names are known only once the addresses are open.
std::shared_ptr<Stream> reopened(const Stream& stream, const std::vector<std::string>& addresses,
                                 std::vector<Correction> corrections) {
  if (!stream.is_live() && !stream.options().camera.empty())
    fail("--camera chose one camera of this source; switch off One camera to change its cameras");
  auto plain = std::make_shared<Stream>(addresses, uncorrected(stream.options()), &stream);
  corrections.resize(plain->camera_count());
  const bool has_none = std::ranges::count(corrections, Correction{}) == std::ssize(corrections);
  return has_none ? plain : with_corrections(*plain, corrections);
}

}  // namespace

std::vector<Correction> corrections_of(const Stream& stream) {
  std::vector<Correction> all;
  all.reserve(stream.camera_count());
  for (size_t camera = 0; camera < stream.camera_count(); ++camera) {
    const SourceOptions own = options_for_camera(stream.options(), stream.camera_name(camera));
    all.push_back({own.depth_scale, own.intrinsics});
  }
  return all;
}

size_t address_of(const Stream& stream, size_t camera) {
  if (stream.is_live()) return camera;
  // An address gives the same number of cameras each time that it is named.
  const std::vector<std::string>& addresses = stream.addresses();
  const auto address_in = [](const RigCamera& one) { return one.source->info().address; };
  size_t position = 0;
  for (size_t reached = 0; position + 1 < addresses.size(); ++position) {
    reached += std::ranges::count(stream.rig().cameras(), addresses[position], address_in) /
               std::ranges::count(addresses, addresses[position]);
    if (camera < reached) break;
  }
  return position;
}

std::shared_ptr<Stream> with_corrections(const Stream& stream,
                                         const std::vector<Correction>& corrections) {
  SourceOptions options = uncorrected(stream.options());
  // What all cameras share is said once.
  const auto say = [&](auto of_one, auto& of_all) {
    const auto& first = corrections[0].*of_one;
    if (std::ranges::count(corrections, first, of_one) == std::ssize(corrections)) {
      of_all = first;
      return;
    }
    for (size_t camera = 0; camera < corrections.size(); ++camera)
      if (const auto& value = corrections[camera].*of_one)
        options.corrections[stream.camera_name(camera)].*of_one = value;
  };
  say(&Correction::depth_scale, options.depth_scale);
  say(&Correction::intrinsics, options.intrinsics);
  return std::make_shared<Stream>(stream.addresses(), options, &stream);
}

std::shared_ptr<Stream> with_options(const Stream& stream, const SourceOptions& options) {
  const auto topics = [](const SourceOptions& of) {
    return std::tie(of.depth_topic, of.color_topic, of.infrared_topic, of.confidence_topic);
  };
  const bool reconnects = topics(options) != topics(stream.options());
  return std::make_shared<Stream>(stream.addresses(), options, reconnects ? nullptr : &stream);
}

std::shared_ptr<Stream> with_address(const Stream& stream, const std::string& address) {
  std::vector<std::string> addresses = stream.addresses();
  addresses.push_back(address);
  return reopened(stream, addresses, corrections_of(stream));
}

std::shared_ptr<Stream> without_address(const Stream& stream, size_t position) {
  std::vector<std::string> addresses = stream.addresses();
  addresses.erase(addresses.begin() + position);
  std::vector<Correction> kept = corrections_of(stream);
  for (size_t camera = kept.size(); camera-- > 0;)
    if (address_of(stream, camera) == position) kept.erase(kept.begin() + camera);
  return reopened(stream, addresses, kept);
}

}  // namespace depthscope::viewer
