#include "io/video/video_file.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text.h"
#include "io/image/yuv.h"
#include "io/pairing.h"
#include "io/support/lines.h"
#include "io/video/nal_units.h"

namespace depthscope {
namespace {

constexpr const char* packed_note =
    "is compressed or encrypted by the container; remux it with `mkvmerge --compression -1:none`";

// FFmpeg's name for a codec that is read; else empty.
std::string_view codec_of(const VideoTrack& video) {
  constexpr std::pair<std::string_view, std::string_view> marks[] = {{"v_mpeg4/iso/avc", "h264"},
                                                                     {"avc1", "h264"},
                                                                     {"avc3", "h264"},
                                                                     {"hvc1", "hevc"},
                                                                     {"hev1", "hevc"},
                                                                     {"v_av1", "av1"},
                                                                     {"av01", "av1"},
                                                                     {"v_vp9", "vp9"},
                                                                     {"vp09", "vp9"},
                                                                     {"v_vp8", "vp8"},
                                                                     {"v_mpeg4/iso/asp", "mpeg4"},
                                                                     {"mp4v", "mpeg4"},
                                                                     {"v_ffv1", "ffv1"},
                                                                     {"ffv1", "ffv1"},
                                                                     {"ffvh", "ffvhuff"},
                                                                     {"mpng", "png"},
                                                                     {"png ", "png"}};
  const std::string format = lower_case(video.format);
  for (const auto& [mark, codec] : marks)
    if (format == mark) return codec;
  return nal_codec_named(format);
}

Blob read_block(const File& file, const VideoBlock& block) {
  if (block.is_laced)
    fail("holds several frames in one block; remux it with `mkvmerge --disable-lacing`");
  return file.read(block.position, block.bytes);
}

// For each block, the last key frame that is neither decoded nor shown after it.
std::vector<std::optional<size_t>> starts_of(const VideoTrack& video) {
  std::vector<std::optional<size_t>> starts;
  std::optional<size_t> key, key_before;
  for (size_t i = 0; i < video.blocks.size(); ++i) {
    if (video.blocks[i].is_key) key_before = std::exchange(key, i);
    starts.push_back(key && video.stamps_ns[i] < video.stamps_ns[*key] ? key_before : key);
  }
  return starts;
}

// Where frames are stored out of order, a cut leaves holes among the last ones shown.
void end_at_first_hole(const VideoTrack& video, std::vector<size_t>& shown) {
  constexpr size_t longest_reordering = 16;
  std::vector<int64_t> stamps;
  stamps.reserve(shown.size());
  for (const size_t block : shown) stamps.push_back(video.stamps_ns[block]);
  const int64_t period = video.period_ns > 0 ? video.period_ns : typical_period_ns(stamps);
  const size_t from = std::max(stamps.size(), longest_reordering + 1) - longest_reordering;
  for (size_t i = from; i < stamps.size(); ++i) {
    if (stamps[i] - stamps[i - 1] <= period + period / 2) continue;
    shown.resize(i);
    return;
  }
}

}  // namespace

VideoFile::VideoFile(const Path& path, Recording& recording, HiddenFrames hidden)
    : path_(path), recording_(recording), hidden_(hidden), file_(std::make_shared<File>(path)) {
  const std::string start(as_text(file_->read_up_to(0, 8).bytes));
  const std::string extension = extension_of(path.native());
  if (start.starts_with("RIFF"))
    fail("is AVI, which is not read; remux it with `ffmpeg -i IN.avi -c copy OUT.mkv`");
  const bool is_matroska =
      start.starts_with("\x1A\x45\xDF\xA3") ||
      (!start.ends_with("ftyp") && (extension == ".mkv" || extension == ".webm"));
  index_ = is_matroska ? index_matroska(*file_) : index_mp4(*file_);
  if (index_.videos.empty()) fail("holds no video; choose a file that does");
  recording.inputs.push_back(path);
  if (index_.damaged_at)
    warn(fmt::format("is damaged at byte {}; frames there are left out, and later ones renumbered",
                     *index_.damaged_at));
}

void VideoFile::warn(const std::string& text) const {
  recording_.warnings.push_back(path_.string() + ": " + text);
}

void VideoFile::warn_if_cut_off(size_t frames) const {
  if (index_.is_cut_off)
    warn(fmt::format("is cut off or was not closed; it has {}", counted(frames, "whole frame")));
}

// Early Kinect recorders marked little-endian images as YUY2. Trimming with FFmpeg loses the mark.
Track VideoFile::measurements(const VideoTrack& video, const char* noun) const {
  if (video.is_packed) fail("its {} {}", noun, packed_note);
  const bool is_big_endian =
      video.format == "b16g" || (is_from_kinect() && video.format == "rawvideo");
  if (is_big_endian || video.format == "Y16 " || (video.format == "YUY2" && !video.name.empty())) {
    const RawLayout layout{.size = checked_size(video.width, video.height),
                           .is_big_endian = is_big_endian};
    return plain_track(video, noun, [layout](const Blob& one) { return raw_image(one, layout); });
  }
  const std::string_view codec = codec_of(video);
  if (codec.empty() && video.format != "MJPG")
    fail("its {} is stored as {}, which is not read; use FFV1 in gray16le", noun, video.format);
  if (codec != "ffv1" && codec != "ffvhuff" && codec != "png" &&
      !(codec == "hevc" && is_lossless_hevc(as_bytes(video.setup))))
    fail(
        "its {} is {}, which is lossy or has too few bits, so its values are not the measured "
        "ones; store it as FFV1 in gray16le",
        noun, codec.empty() ? video.format : codec);
  Track track = coded_track(video, noun, true);
  track.read = [read = std::move(track.read)](size_t index) {
    Image image = read(index);
    if (image.pixels.format.channels != Channels::grey)
      fail("is colour video, which holds no measurements; store them as FFV1 in gray16le");
    return image;
  };
  return track;
}

Track VideoFile::color(const VideoTrack& video) const {
  if (video.is_packed) fail("its colour {}", packed_note);
  const Size size = checked_size(video.width, video.height);
  const auto yuv = [&](const YuvLayout& layout) {
    return plain_track(video, "colour",
                       [layout](const Blob& one) { return decode_yuv(one.bytes, layout); });
  };
  if (video.format == "MJPG")
    return plain_track(video, "colour", [](const Blob& one) { return decode_jpeg(one.bytes); });
  if (video.format == "BGRA")
    return plain_track(video, "colour", [size](const Blob& one) {
      return raw_image(one, {size, Sample::u8, Channels::bgra});
    });
  if (video.format == "NV12") return yuv(nv12_layout(size));
  if (video.format == "YUY2") return yuv(packed_422_layout(size, 2 * round_up(size.width, 2)));
  if (codec_of(video).empty())
    fail("its colour is {}, which is not read; record it as MJPEG, H.264 or H.265", video.format);
  return coded_track(video, "colour", false);
}

Track VideoFile::plain_track(const VideoTrack& video, const char* noun,
                             std::function<Image(const Blob&)> decode) const {
  std::vector<size_t> all(video.blocks.size());
  std::iota(all.begin(), all.end(), 0);
  return track_of(video, noun, std::move(all),
                  [file = file_, blocks = video.blocks, decode = std::move(decode)](size_t block) {
                    return decode(read_block(*file, blocks[block]));
                  });
}

Track VideoFile::coded_track(const VideoTrack& video, const char* noun, bool is_exact) const {
  const std::string codec(codec_of(video));
  const size_t count = video.blocks.size();
  const auto read = [file = file_, blocks = video.blocks](size_t at) {
    if (blocks[at].follows_damage && !blocks[at].is_key) fail_damaged("frames are missing");
    return read_block(*file, blocks[at]);
  };
  CodedVideo coded;
  std::vector<size_t> shown;
  // A camera's own packets, which its recorder may all have marked as key frames.
  if (!nal_codec_named(codec).empty() && video.setup.empty() && count > 0) {
    size_t first_key = 0;
    coded = camera_video(codec, count, read, first_key);
    shown.resize(count - first_key);
    std::iota(shown.begin(), shown.end(), first_key);
  } else {
    std::vector<std::optional<size_t>> starts = starts_of(video);
    for (size_t i = 0; i < count; ++i)
      if (starts[i]) shown.push_back(i);
    coded = {{codec, video.setup, checked_size(video.width, video.height), is_exact},
             count,
             read,
             [starts = std::move(starts)](size_t at) { return starts[at].value_or(0); }};
  }
  if (shown.size() < count)
    warn(fmt::format("leaves out {} of {} from before the first key frame",
                     counted(count - shown.size(), "frame"), noun));
  std::ranges::stable_sort(shown, {}, [&](size_t block) { return video.stamps_ns[block]; });
  const bool may_reorder = codec == "h264" || codec == "hevc" || codec == "mpeg4";
  if (index_.is_cut_off && may_reorder && !video.setup.empty()) end_at_first_hole(video, shown);
  return track_of(video, noun, std::move(shown), picture_reader(std::move(coded)));
}

Track VideoFile::track_of(const VideoTrack& video, const char* noun, std::vector<size_t> blocks,
                          std::function<Image(size_t)> read) const {
  if (hidden_ == HiddenFrames::left_out)
    std::erase_if(blocks, [&](size_t block) { return video.stamps_ns[block] < 0; });
  Track track;
  for (const size_t block : blocks) track.stamps_ns.push_back(video.stamps_ns[block]);
  track.read = [blocks = std::move(blocks), read = std::move(read)](size_t index) {
    return read(blocks[index]);
  };
  track.name = [path = path_.string(), noun](size_t index) {
    return fmt::format("{}, {} image {}", path, noun, index);
  };
  return track;
}

}  // namespace depthscope
