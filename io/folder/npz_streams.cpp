#include "io/folder/npz_streams.h"

#include <fmt/ranges.h>

#include <cmath>

#include "io/image/npz.h"

namespace depthscope {
namespace {

// A 3x3 or 4x4 matrix.
Camera camera_in(const Image& array) {
  const RawView& matrix = array.pixels;
  const bool is_square = matrix.size == Size{3, 3} || matrix.size == Size{4, 4};
  if (!is_square || matrix.format.channels != Channels::grey || sample_at(matrix, 2, 2) != 1 ||
      sample_at(matrix, 0, 2) != 0)
    fail("its intrinsics are not one camera matrix");
  return pinhole_camera({}, sample_at(matrix, 0, 0), sample_at(matrix, 1, 1),
                        sample_at(matrix, 2, 0), sample_at(matrix, 2, 1));
}

Image array_in(const std::string& file, std::string_view stream) {
  return NpzFile(ByteSource::of(Path(file))).stack(stream).only();
}

void read_by_name(const std::string& stream, Track& track) {
  track.read = [stream, name = track.name](size_t index) { return array_in(name(index), stream); };
}

void take_lens(const std::string& file, bool is_clip, Recording& recording) {
  Track& depth = recording.depth;
  depth.camera = camera_in(array_in(is_clip ? file : depth.name(0), "intrinsics"));
  recording.intrinsics_origin = "the NPZ file";
  if (is_clip) return;
  depth.camera_at = [name = depth.name](size_t index) {
    return camera_in(array_in(name(index), "intrinsics"));
  };
  depth.lens_seems_steady = depth.camera_at(depth.stamps_ns.size() - 1) == depth.camera;
}

double scale_in(const std::string& file) {
  return sample_at(NpzFile(ByteSource::of(Path(file))).number("depth_scale").pixels, 0, 0);
}

void take_scale(const std::string& file, bool is_clip, Recording& recording) {
  const Track& depth = recording.depth;
  const double scale = scale_in(file);
  if (std::isnan(scale) || scale < 1e-12 || scale > 1e12 ||
      (!is_clip && scale_in(depth.name(depth.stamps_ns.size() - 1)) != scale))
    fail("its depth_scale is not one positive number");
  recording.unclear_scale = scale;
  recording.unit_origin = "the NPZ file";
}

}  // namespace

void add_npz_streams(const std::string& file, bool is_clip, Recording& recording,
                     const std::function<Track(const std::string& stream)>& clip_track) {
  std::vector<std::string> unused;
  try {
    const NpzFile arrays(ByteSource::of(Path(file)));
    std::vector<std::string> used{"depth"};
    for (const std::string stream : {"color", "mask", "infrared", "confidence"}) {
      if (!arrays.names(stream) || arrays.names_besides(used).empty()) continue;
      if (Track* named = recording.find(stream)) {
        if (!is_clip && extension_of(named->name(0)) == ".npz") read_by_name(stream, *named);
        continue;
      }
      add_if_readable(recording, stream, [&] {
        if (is_clip) return clip_track(stream);
        Track track{recording.depth.stamps_ns, {}, recording.depth.name};
        read_by_name(stream, track);
        return track;
      });
      if (recording.find(stream) != nullptr) used.push_back(stream);
    }
    for (const auto& [name, take] :
         {std::pair("intrinsics", &take_lens), std::pair("depth_scale", &take_scale)}) {
      try {
        if (!arrays.names(name)) continue;
        take(file, is_clip, recording);
        used.emplace_back(name);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is named among the unused
      }
    }
    unused = arrays.names_besides(used);
  } catch (const Error&) {
    return;  // reading the frame gives the reason
  }
  constexpr size_t most_named = 8;
  if (unused.size() > most_named) unused.resize(most_named);
  if (!unused.empty())
    recording.warnings.push_back(
        fmt::format("{}: leaves out the arrays {}", file, fmt::join(unused, ", ")));
}

}  // namespace depthscope
