#include <algorithm>
#include <thread>
#include <utility>

#include "core/text.h"
#include "io/video/ebml.h"
#include "io/video/video_index.h"

namespace depthscope {
namespace {

using ebml::Element;

// RFC 9559.
namespace id {
enum : uint32_t {
  header = 0x1A45DFA3,
  checksum = 0xBF,
  segment = 0x18538067,
  info = 0x1549A966,
  timestamp_scale = 0x2AD7B1,
  tracks = 0x1654AE6B,
  track_entry = 0xAE,
  track_number = 0xD7,
  track_type = 0x83,
  name = 0x536E,
  codec_id = 0x86,
  codec_private = 0x63A2,
  default_duration = 0x23E383,
  content_encodings = 0x6D80,
  video = 0xE0,
  pixel_width = 0xB0,
  pixel_height = 0xBA,
  uncompressed_fourcc = 0x2EB524,
  cluster = 0x1F43B675,
  timestamp = 0xE7,
  simple_block = 0xA3,
  block_group = 0xA0,
  block = 0xA1,
  reference_block = 0xFB,
  attachments = 0x1941A469,
  attached_file = 0x61A7,
  file_name = 0x466E,
  file_data = 0x465C,
  tags = 0x1254C367,
  tag = 0x7373,
  simple_tag = 0x67C8,
  tag_name = 0x45A3,
  tag_string = 0x4487,
};
// All else that a file, its segment or a cluster may hold.
constexpr uint64_t unread[] = {header, 0x114D9B74, 0x1C53BB6B, 0x1043A770, 0x5854,
                               0xA7,   0xAB,       checksum,   0xEC};
// Elements with long ids, and what each starts with.
constexpr std::pair<uint32_t, uint32_t> landmarks[] = {{cluster, timestamp},
                                                       {info, timestamp_scale},
                                                       {tracks, track_entry},
                                                       {tags, tag},
                                                       {attachments, attached_file}};
}  // namespace id

// Reads the headers in a part of the file, only so that they are in memory when they are needed.
void scout(const std::stop_token& stop, const File& file, uint64_t at, uint64_t end) try {
  constexpr std::string_view cluster_mark = "\x1F\x43\xB6\x75";
  for (size_t found = std::string_view::npos; found == std::string_view::npos;) {
    const Buffer piece = file.read_up_to(at, 1 << 18);
    found = as_text(piece.bytes).find(cluster_mark);
    at += std::min(found, piece.bytes.size());
    if (at >= end || stop.stop_requested()) return;
  }
  while (at < end && !stop.stop_requested()) {
    const Element element = ebml::element_at(file, at);
    if (element.id == 0) return;
    at = element.id == id::cluster ? element.body_at : element.end();
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the indexer meets it too
}

// Follows the chain of elements from the file's start, so it needs neither cues nor a proper end.
class Indexer {
 public:
  explicit Indexer(const File& file) : file_(file) {}

  VideoIndex run() && {
    index_.is_cut_off = true;
    if (ebml::element_at(file_, 0).id == id::header) walk();
    if (!has_tracks_) fail_damaged("it has no whole Matroska header");
    return std::move(index_);
  }

 private:
  void walk() {
    for (uint64_t at = 0; at + ebml::longest_header < file_.size();) {
      const Element element = ebml::element_at(file_, at);
      if (element.id == id::segment || element.id == id::cluster) {
        enter(element);
        at = element.body_at;
      } else {
        at = element.end() <= file_.size() && take(element) ? element.end() : recover(at, element);
      }
    }
  }

  void enter(const Element& element) {
    cluster_ticks_.reset();
    if (element.id != id::segment) return;
    // Its length is filled in when the recording is closed.
    index_.is_cut_off = element.end() > file_.size();
    segment_end_ = element.end();
  }

  // Returns where to go on. With nothing after it, this may be only the cut, or padding.
  uint64_t recover(uint64_t at, const Element& element) {
    const uint64_t next = next_landmark(at + 1);
    const bool is_cut = index_.is_cut_off && element.end() > file_.size() && is_known(element);
    const bool is_harmless = next == file_.size() && (is_cut || at >= segment_end_);
    if (!is_harmless && !index_.damaged_at) index_.damaged_at = at;
    is_after_damage_.assign(index_.videos.size(), true);
    return next;
  }

  static bool is_known(const Element& element) {
    constexpr uint64_t read[] = {id::info,      id::tracks,       id::tags,       id::attachments,
                                 id::timestamp, id::simple_block, id::block_group};
    return std::ranges::count(read, element.id) + std::ranges::count(id::unread, element.id) > 0;
  }

  // False for damage.
  bool take(const Element& element) {
    switch (element.id) {
      case id::simple_block: return take_block(element, std::nullopt);
      case id::block_group:
        return take_block(child(element, id::block), child(element, id::reference_block).id == 0);
      case id::timestamp:
        cluster_ticks_ = std::min(ebml::number_in(file_, element), uint64_t{1} << 62);
        break;
      case id::info:
        if (const uint64_t scale = number(element, id::timestamp_scale)) tick_ns_ = scale;
        break;
      case id::tracks: take_tracks(element); break;
      case id::tags: take_tags(element); break;
      case id::attachments: take_attachments(element); break;
      default: return is_known(element);
    }
    return true;
  }

  // Where reading can start again. The same ids stand in the file's own index, and by chance among
  // pixels, so what follows must fit too.
  [[nodiscard]] uint64_t next_landmark(uint64_t from) const {
    constexpr uint64_t stride = 4096;
    for (; from < file_.size(); from += stride) {
      const Buffer piece = file_.read_up_to(from, stride + 3);
      uint32_t last_four = 0;
      for (size_t i = 0; i < piece.bytes.size(); ++i) {
        last_four = last_four << 8 | static_cast<uint8_t>(piece.bytes[i]);
        for (const auto& [landmark, first_child] : id::landmarks)
          if (last_four == landmark && starts_with(from + i - 3, first_child)) return from + i - 3;
      }
    }
    return file_.size();
  }

  [[nodiscard]] bool starts_with(uint64_t at, uint64_t child_id) const {
    const Element parent = ebml::element_at(file_, at);
    if (parent.id == 0) return false;
    const Element first = ebml::element_at(file_, parent.body_at);
    return (first.id == id::checksum ? ebml::element_at(file_, first.end()) : first).id == child_id;
  }

  // A block is its track's number, two bytes of time, one of flags, and the frame.
  // In a group, the flags do not say whether it is a key frame.
  bool take_block(const Element& block, std::optional<bool> is_key) {
    const Buffer start = file_.read_up_to(block.body_at, std::min<uint64_t>(block.length, 11));
    Bytes rest = start.bytes;
    const auto track = video_of_track_.find(ebml::take_number(rest).value_or(0));
    if (track == video_of_track_.end() || rest.size() < 3 || !cluster_ticks_) return false;
    const auto offset =
        static_cast<int16_t>(static_cast<int>(rest[0]) << 8 | static_cast<int>(rest[1]));
    const int64_t ticks = static_cast<int64_t>(*cluster_ticks_) + offset;
    if (!(1.0L * ticks * tick_ns_ < 2e18L)) return false;
    if (!track->second || ticks < 0) return true;
    const uint64_t header = start.bytes.size() - rest.size() + 3;
    VideoTrack& video = index_.videos[*track->second];
    video.stamps_ns.push_back(static_cast<int64_t>(ticks * tick_ns_));
    video.blocks.push_back(
        {block.body_at + header, block.length - header, is_key.value_or(rest[2] >= std::byte{0x80}),
         (rest[2] & std::byte{0x06}) != std::byte{0}, is_after_damage_[*track->second]});
    is_after_damage_[*track->second] = false;
    return true;
  }

  void take_tracks(const Element& tracks) {
    if (std::exchange(has_tracks_, true)) return;
    for (const Element& entry : ebml::children_of(file_, tracks, id::track_entry)) {
      std::optional<size_t>& position = video_of_track_[number(entry, id::track_number)];
      if (number(entry, id::track_type) != 1) continue;
      position = index_.videos.size();
      const Element picture = child(entry, id::video);
      index_.videos.push_back(
          {text(entry, id::name), format_of(entry, picture),
           static_cast<int64_t>(number(picture, id::pixel_width)),
           static_cast<int64_t>(number(picture, id::pixel_height)),
           child(entry, id::content_encodings).id != 0, setup_of(entry),
           static_cast<int64_t>(number(entry, id::default_duration) & (UINT64_MAX >> 8))});
    }
    is_after_damage_.resize(index_.videos.size());
    video_of_track_.erase(0);  // no track has that number
  }

  [[nodiscard]] std::string format_of(const Element& entry, const Element& picture) const {
    std::string codec = text(entry, id::codec_id);
    if (codec == "V_MJPEG") return "MJPG";
    Element mark = child(picture, id::uncompressed_fourcc);
    if (codec == "V_MS/VFW/FOURCC") {
      // In a BITMAPINFOHEADER.
      const Element bitmap = child(entry, id::codec_private);
      mark = {bitmap.id, bitmap.body_at + 16, bitmap.length >= 20 ? 4U : 0U};
    } else if (codec != "V_UNCOMPRESSED") {
      return codec;
    }
    std::string fourcc = ebml::text_in(file_, mark).substr(0, 4);
    std::ranges::replace_if(fourcc, [](char c) { return c < ' ' || c > '~'; }, '?');
    return fourcc.empty() ? "rawvideo" : lower_case(fourcc) == "mjpg" ? "MJPG" : fourcc;
  }

  [[nodiscard]] std::string setup_of(const Element& entry) const {
    constexpr uint64_t longest = 1 << 20, bitmap_header = 40;
    const Element setup = child(entry, id::codec_private);
    const uint64_t skipped = text(entry, id::codec_id) == "V_MS/VFW/FOURCC" ? bitmap_header : 0;
    if (setup.length <= skipped || setup.length > longest) return {};
    return std::string(as_text(file_.read(setup.body_at + skipped, setup.length - skipped).bytes));
  }

  void take_tags(const Element& tags) {
    for (const Element& tag : ebml::children_of(file_, tags, id::tag))
      for (const Element& simple : ebml::children_of(file_, tag, id::simple_tag))
        index_.tags.emplace(text(simple, id::tag_name), text(simple, id::tag_string));
  }

  void take_attachments(const Element& attachments) {
    for (const Element& attached : ebml::children_of(file_, attachments, id::attached_file)) {
      const Element data = child(attached, id::file_data);
      if (data.length > 16 << 20) continue;
      index_.attachments.emplace(text(attached, id::file_name),
                                 as_text(file_.read(data.body_at, data.length).bytes));
    }
  }

  [[nodiscard]] Element child(const Element& parent, uint64_t which) const {
    return ebml::child_of(file_, parent, which);
  }
  [[nodiscard]] uint64_t number(const Element& parent, uint64_t which) const {
    return ebml::number_in(file_, child(parent, which));
  }
  [[nodiscard]] std::string text(const Element& parent, uint64_t which) const {
    return ebml::text_in(file_, child(parent, which));
  }

  const File& file_;
  uint64_t segment_end_ = UINT64_MAX;
  VideoIndex index_;
  uint64_t tick_ns_ = 1'000'000;
  bool has_tracks_ = false;
  std::map<uint64_t, std::optional<size_t>> video_of_track_;  // by number; none for other kinds
  std::optional<uint64_t> cluster_ticks_;
  std::vector<bool> is_after_damage_;  // for each video, until its next block
};

}  // namespace

VideoIndex index_matroska(const File& file) {
  // Each header says where the next one is, so alone the indexer would wait for the disk at each.
  constexpr uint64_t smallest_part = uint64_t{64} << 20, most_parts = 16;
  const uint64_t parts = std::min(file.size() / smallest_part, most_parts);
  std::vector<std::jthread> scouts;
  for (uint64_t part = 1; part < parts; ++part)
    scouts.emplace_back(scout, std::cref(file), file.size() / parts * part,
                        file.size() / parts * (part + 1));
  return Indexer(file).run();
}

}  // namespace depthscope
