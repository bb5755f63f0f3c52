// ISO/IEC 14496-12, which QuickTime's .mov follows too.
#include <algorithm>
#include <cmath>

#include "io/video/video_index.h"

namespace depthscope {
namespace {

constexpr size_t max_index_bytes = size_t{256} << 20, max_mp4_frames = 4'000'000;

// Takes big-endian fields from the front of a box.
class BoxFields : public ByteReader {
 public:
  using ByteReader::ByteReader;

  uint64_t number(size_t bytes = 4) {
    uint64_t value = 0;
    for (const std::byte part : take(bytes)) value = value << 8 | static_cast<uint8_t>(part);
    return value;
  }
  int64_t signed_number() { return static_cast<int32_t>(number()); }
  // Takes the version and the flags. Times are as many bytes long as it returns.
  size_t time_bytes() { return number() >> 24 == 1 ? 8 : 4; }
  // Takes the version, the flags and the number of entries. An absent box has none.
  uint64_t entries() { return remaining() == 0 ? 0 : number(8) & UINT32_MAX; }
};

struct BoxHeader {
  std::string type;
  uint64_t bytes = 0, header_bytes = 0;

  BoxHeader(Bytes start, uint64_t to_the_end) {
    BoxFields fields(start);
    bytes = fields.number();
    type = as_text(fields.take(4));
    if (bytes == 1)
      bytes = fields.number(8);
    else if (bytes == 0)
      bytes = to_the_end;
    header_bytes = fields.position();
    if (bytes < header_bytes) fail_damaged("an MP4 box is shorter than its header");
  }
};

std::vector<Bytes> boxes_in(Bytes parent, std::string_view type) {
  std::vector<Bytes> found;
  for (ByteReader rest(parent); rest.remaining() >= 8;) {
    const BoxHeader header(parent.subspan(rest.position()), rest.remaining());
    const Bytes body = rest.take(header.bytes).subspan(header.header_bytes);
    if (header.type == type) found.push_back(body);
  }
  return found;
}

// The first at the end of this path; empty when there is none.
Bytes box_at(Bytes parent, std::initializer_list<std::string_view> path) {
  for (const std::string_view type : path) {
    const std::vector<Bytes> found = boxes_in(parent, type);
    parent = found.empty() ? Bytes() : found[0];
  }
  return parent;
}

// An "esds" box nests descriptors, each a tag and a length in groups of 7 bits.
void read_descriptors(Bytes box, VideoTrack& video) {
  BoxFields fields(box);
  const auto enter = [&] {
    fields.take(1);
    uint64_t length = 0, part = 0;
    do {
      part = fields.number(1);
      length = length << 7 | (part & 127);
    } while (part > 127);
    return length;
  };
  fields.take(4);
  enter();
  fields.take(3);
  const uint64_t length = enter(), kind = fields.number(1);
  constexpr size_t rates = 12;
  if (kind != 0x20) video.format = kind == 0x6C ? "MJPG" : kind == 0x6D ? "png " : "MPEG";
  if (kind != 0x20 || length <= 1 + rates) return;
  fields.take(rates);
  video.setup = as_text(fields.take(enter()));
}

VideoTrack described_by(Bytes descriptions) {
  BoxFields list(descriptions);
  if (list.entries() != 1)
    fail("changes its codec's settings part of the way through; encode it again as one video");
  const Bytes entry = list.rest();
  const BoxHeader header(entry, entry.size());
  VideoTrack video{.format = header.type, .is_packed = header.type == "encv"};
  std::ranges::replace_if(video.format, [](char c) { return c < ' ' || c > '~'; }, '?');
  BoxFields fields(ByteReader(entry).take(header.bytes).subspan(header.header_bytes));
  fields.take(24);
  video.width = static_cast<int64_t>(fields.number(2));
  video.height = static_cast<int64_t>(fields.number(2));
  fields.take(50);
  const Bytes children = fields.rest();
  for (const char* type : {"avcC", "hvcC", "av1C", "glbl"})
    if (const Bytes setup = box_at(children, {type}); !setup.empty()) video.setup = as_text(setup);
  if (video.format == "mp4v") read_descriptors(box_at(children, {"esds"}), video);
  if (video.format == "jpeg") video.format = "MJPG";
  return video;
}

// A table of counts, each with a value that holds for so many frames.
class RunTable {
 public:
  explicit RunTable(Bytes box) : fields_(box), entries_(fields_.entries()) {}

  int64_t next() {
    for (; left_ == 0 && entries_ > 0; --entries_) {
      left_ = fields_.number();
      value_ = fields_.signed_number();
    }
    if (left_ > 0) --left_;
    return value_;
  }

 private:
  BoxFields fields_;
  uint64_t entries_, left_ = 0;
  int64_t value_ = 0;
};

struct SampleDefaults {
  uint64_t duration = 0, bytes = 0, flags = 0;
};

class Mp4Track {
 public:
  Mp4Track(const File& file, Bytes track)
      : file_(file), video_(described_by(box_at(track, {"mdia", "minf", "stbl", "stsd"}))) {
    id = after_dates(box_at(track, {"tkhd"}));
    ticks_per_second_ = after_dates(box_at(track, {"mdia", "mdhd"}));
    if (ticks_per_second_ == 0) fail_damaged("its clock has no rate");
    BoxFields edits(box_at(track, {"edts", "elst"}));
    const size_t width = edits.remaining() > 0 ? edits.time_bytes() : 0;
    // An edit that shows nothing starts at -1.
    for (uint64_t left = width > 0 ? edits.number() : 0; left > 0; --left, edits.take(4)) {
      edits.take(width);
      const uint64_t start = edits.number(width);
      if (start >> (8 * width - 1) != 0) continue;
      first_shown_ = static_cast<double>(start);
      break;
    }
    add_tables(box_at(track, {"mdia", "minf", "stbl"}));
  }

  // `flags` are those of the fragment's header, whose fields from the base offset on are to come.
  void add_fragment(Bytes fragment, BoxFields& header, uint64_t flags, uint64_t box_at_byte) {
    const uint64_t base = (flags & 0x1) != 0 ? header.number(8) : box_at_byte;
    if ((flags & 0x2) != 0) header.take(4);
    SampleDefaults usual = defaults;
    if ((flags & 0x8) != 0) usual.duration = header.number();
    if ((flags & 0x10) != 0) usual.bytes = header.number();
    if ((flags & 0x20) != 0) usual.flags = header.number();
    if (BoxFields time(box_at(fragment, {"tfdt"})); time.remaining() > 0)
      ticks_ = static_cast<double>(time.number(time.time_bytes()));
    uint64_t position = base;
    for (const Bytes run : boxes_in(fragment, "trun")) add_run(run, usual, base, position);
  }

  VideoTrack finish() && {
    if (!video_.blocks.empty())
      video_.period_ns = std::llround(
          std::clamp(total_ticks_ / video_.blocks.size() / ticks_per_second_, 0.0, 1e6) * 1e9);
    return std::move(video_);
  }

  uint64_t id = 0;
  SampleDefaults defaults;
  bool is_cut_off = false;

 private:
  static uint64_t after_dates(Bytes box) {
    BoxFields fields(box);
    fields.take(2 * fields.time_bytes());
    return fields.number();
  }

  void add(const VideoBlock& block, int64_t duration, int64_t shown_later) {
    is_cut_off |= !file_.holds(block.position, block.bytes);
    if (is_cut_off) return;
    if (video_.blocks.size() == max_mp4_frames)
      fail("has more than the limit of {} frames; split it", max_mp4_frames);
    const double seconds = (ticks_ + shown_later - first_shown_) / ticks_per_second_;
    if (std::abs(seconds) > 2e9) fail_damaged("a frame's time is out of range");
    video_.blocks.push_back(block);
    video_.stamps_ns.push_back(std::llround(seconds * 1e9));
    ticks_ += static_cast<double>(duration);
    total_ticks_ += static_cast<double>(duration);
  }

  void add_tables(Bytes tables) {
    BoxFields sizes(box_at(tables, {"stsz"}));
    sizes.take(4);
    const uint64_t common_size = sizes.number(), count = sizes.number();
    const Bytes long_offsets = box_at(tables, {"co64"}), keys = box_at(tables, {"stss"});
    BoxFields offsets(long_offsets.empty() ? box_at(tables, {"stco"}) : long_offsets);
    BoxFields groups(box_at(tables, {"stsc"}));
    RunTable durations(box_at(tables, {"stts"})), delays(box_at(tables, {"ctts"}));
    const uint64_t chunks = offsets.entries();
    uint64_t groups_left = groups.entries(), in_chunk = 0;
    const auto group_start = [&] { return groups_left-- > 0 ? groups.number() : 0; };
    for (uint64_t chunk = 1, next_group = group_start(); chunk <= chunks; ++chunk) {
      if (chunk == next_group) {
        in_chunk = groups.number(8) >> 32;
        next_group = group_start();
      }
      uint64_t position = offsets.number(long_offsets.empty() ? 4 : 8);
      for (uint64_t i = 0; i < in_chunk && video_.blocks.size() < count && !is_cut_off; ++i) {
        const uint64_t bytes = common_size > 0 ? common_size : sizes.number();
        add({position, bytes, keys.empty()}, durations.next(), delays.next());
        position += bytes;
      }
    }
    is_cut_off |= video_.blocks.size() < count;
    BoxFields key_numbers(keys);
    for (uint64_t left = key_numbers.entries(); left > 0; --left)
      if (const uint64_t at = key_numbers.number() - 1; at < video_.blocks.size())
        video_.blocks[at].is_key = true;
  }

  void add_run(Bytes run, const SampleDefaults& usual, uint64_t base, uint64_t& position) {
    constexpr uint64_t is_not_key = 0x10000;
    BoxFields fields(run);
    const uint64_t present = fields.number(), count = fields.number();
    const auto field = [&](uint64_t bit, uint64_t otherwise) {
      return (present & bit) != 0 ? fields.number() : otherwise;
    };
    if ((present & 0x1) != 0) position = base + fields.signed_number();
    const uint64_t first_flags = field(0x4, usual.flags);
    for (uint64_t i = 0; i < count && !is_cut_off; ++i) {
      const uint64_t duration = field(0x100, usual.duration), bytes = field(0x200, usual.bytes);
      const uint64_t flags = field(0x400, i == 0 ? first_flags : usual.flags);
      add({position, bytes, (flags & is_not_key) == 0}, static_cast<int64_t>(duration),
          static_cast<int32_t>(field(0x800, 0)));
      position += bytes;
    }
  }

  const File& file_;
  VideoTrack video_;
  uint64_t ticks_per_second_ = 0;
  double ticks_ = 0, total_ticks_ = 0, first_shown_ = 0;
};

class Mp4Indexer {
 public:
  explicit Mp4Indexer(const File& file) : file_(file) {}

  VideoIndex run() && {
    for (uint64_t at = 0; at < file_.size();) {
      try {
        at += take(at);
      } catch (const Error&) {
        if (!has_movie_ && is_in_movie_) throw;
        index_.is_cut_off = true;
        break;
      }
    }
    if (!has_movie_)
      fail(
          "has no whole MP4 index, which is written last, so it is cut off, unfinished or no "
          "MP4; use an intact copy");
    for (Mp4Track& track : tracks_) {
      index_.is_cut_off |= track.is_cut_off;
      index_.videos.push_back(std::move(track).finish());
    }
    return std::move(index_);
  }

 private:
  // Returns the length of the box.
  uint64_t take(uint64_t at) {
    const BoxHeader header(file_.read_up_to(at, 16).bytes, file_.size() - at);
    if (!file_.holds(at, header.bytes)) fail_damaged("an MP4 box runs past the end");
    is_in_movie_ = header.type == "moov" && !has_movie_;
    if (!is_in_movie_ && header.type != "moof") return header.bytes;
    if (header.bytes > max_index_bytes)
      fail("its index is past the limit of {} MiB; split it", max_index_bytes >> 20);
    const Buffer body = file_.read(at + header.header_bytes, header.bytes - header.header_bytes);
    if (is_in_movie_)
      take_movie(body.bytes);
    else
      take_fragments(body.bytes, at);
    return header.bytes;
  }

  void take_movie(Bytes movie) {
    constexpr size_t most_tracks = 8;
    for (const Bytes track : boxes_in(movie, "trak")) {
      const std::string_view handler = as_text(box_at(track, {"mdia", "hdlr"}));
      if (handler.size() >= 12 && handler.substr(8, 4) == "vide" && tracks_.size() < most_tracks)
        tracks_.emplace_back(file_, track);
    }
    for (const Bytes defaults : boxes_in(box_at(movie, {"mvex"}), "trex")) {
      BoxFields fields(defaults);
      fields.take(4);
      Mp4Track* track = find(fields.number());
      fields.take(4);
      if (track != nullptr) track->defaults = {fields.number(), fields.number(), fields.number()};
    }
    has_movie_ = true;
  }

  void take_fragments(Bytes fragments, uint64_t at) {
    for (const Bytes fragment : boxes_in(fragments, "traf")) {
      BoxFields header(box_at(fragment, {"tfhd"}));
      const uint64_t flags = header.number();
      if (Mp4Track* track = find(header.number())) track->add_fragment(fragment, header, flags, at);
    }
  }

  Mp4Track* find(uint64_t id) {
    const auto found = std::ranges::find(tracks_, id, &Mp4Track::id);
    return found == tracks_.end() ? nullptr : &*found;
  }

  const File& file_;
  VideoIndex index_;
  std::vector<Mp4Track> tracks_;
  bool has_movie_ = false, is_in_movie_ = false;
};

}  // namespace

VideoIndex index_mp4(const File& file) { return Mp4Indexer(file).run(); }

}  // namespace depthscope
