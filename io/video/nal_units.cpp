#include "io/video/nal_units.h"

#include <algorithm>
#include <mutex>

#include "core/text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr std::string_view start_code{"\0\0\1", 3};
constexpr int hevc_picture_parameters = 34;

int unit_type(std::string_view codec, std::string_view unit) {
  return codec == "hevc" ? unit[0] >> 1 & 63 : unit[0] & 31;
}

bool is_slice(std::string_view codec, int type) {
  return codec == "hevc" ? type < 32 : type >= 1 && type <= 5;
}

// Up to and with the first slice, which is all that tells what a packet is.
std::vector<std::string_view> leading_units(std::string_view codec, Bytes packet) {
  const std::string_view text = as_text(packet);
  std::vector<std::string_view> units;
  for (size_t at = text.find(start_code); at != std::string_view::npos;) {
    const std::string_view rest = text.substr(at + start_code.size());
    if (rest.empty()) break;
    if (is_slice(codec, unit_type(codec, rest))) {
      units.push_back(rest);
      break;
    }
    if (!rest.starts_with(start_code)) units.push_back(rest.substr(0, rest.find(start_code)));
    at = text.find(start_code, at + start_code.size());
  }
  return units;
}

std::vector<std::string_view> units_in_record(Bytes record) {
  constexpr size_t fixed_fields = 22;
  ByteReader reader(record);
  const auto count = [&] { return __builtin_bswap16(reader.read<uint16_t>()); };
  reader.take(fixed_fields);
  std::vector<std::string_view> units;
  for (int arrays = reader.read<uint8_t>(); arrays > 0; --arrays) {
    reader.take(1);
    for (int left = count(); left > 0; --left)
      if (const Bytes unit = reader.take(count()); !unit.empty()) units.push_back(as_text(unit));
  }
  return units;
}

// The fields read here are too short to hold the bytes that keep start codes out of a unit.
class UnitBits {
 public:
  explicit UnitBits(std::string_view bytes) : bytes_(bytes) {}

  bool flag() {
    if (at_ / 8 >= bytes_.size()) fail_damaged("a video header ends early");
    const bool is_set = (bytes_[at_ / 8] >> (7 - at_ % 8) & 1) != 0;
    ++at_;
    return is_set;
  }
  void skip(size_t bits) { at_ += bits; }
  // Exponential Golomb.
  uint64_t number() {
    int zeros = 0;
    while (!flag()) ++zeros;
    uint64_t value = 1;
    for (; zeros > 0; --zeros) value = value << 1 | (flag() ? 1 : 0);
    return value - 1;
  }
  void skip_numbers(int count) {
    for (; count > 0; --count) number();
  }

 private:
  std::string_view bytes_;
  size_t at_ = 0;
};

// transquant_bypass_enabled_flag, by ITU-T H.265 7.3.2.3.
bool bypasses_quantising(std::string_view picture_parameters) {
  UnitBits bits(picture_parameters);
  bits.skip(16);
  bits.skip_numbers(2);
  bits.skip(7);
  bits.skip_numbers(3);
  bits.skip(2);
  if (bits.flag()) bits.skip_numbers(1);
  bits.skip_numbers(2);
  bits.skip(3);
  return bits.flag();
}

// An H.265 picture that is shown before its key frame, and needs the pictures before that.
bool is_skipped_leading(std::string_view codec, Bytes packet) {
  const std::vector<std::string_view> units = leading_units(codec, packet);
  return codec == "hevc" && !units.empty() && (unit_type(codec, units.back()) | 1) == 9;
}

class KeyFinder {
 public:
  KeyFinder(std::string_view codec, size_t packets, std::function<Blob(size_t)> read)
      : codec_(codec), read_(std::move(read)), marks_(packets) {}

  size_t first_key() {
    constexpr size_t patience = 3000;
    for (size_t at = 0; at < std::min(marks_.size(), patience); ++at)
      if (mark(at).key == at) return at;
    fail("its {} video has no key frame to start from; record for longer than the time between two",
         codec_);
  }

  size_t start_for(size_t packet) {
    const std::scoped_lock lock(mutex_);
    const size_t key = last_key(packet);
    return mark(packet).is_leading && key > 0 ? last_key(key - 1) : key;
  }

 private:
  struct Mark {
    bool is_read = false, is_leading = false;
    std::optional<size_t> key;  // the last one up to here, once that is known
  };

  const Mark& mark(size_t at) {
    Mark& found = marks_[at];
    if (found.is_read) return found;
    found.is_read = true;
    try {
      const Blob packet = read_(at);
      if (is_key_packet(codec_, packet.bytes)) found.key = at;
      found.is_leading = is_skipped_leading(codec_, packet.bytes);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): decoding it reports the damage
    }
    return found;
  }

  size_t last_key(size_t packet) {
    size_t at = packet;
    while (!mark(at).key && at > 0) --at;
    const size_t key = marks_[at].key.value_or(0);
    for (; at <= packet; ++at) marks_[at].key = key;
    return key;
  }

  const std::string codec_;
  const std::function<Blob(size_t)> read_;
  std::mutex mutex_;
  std::vector<Mark> marks_;
};

}  // namespace

std::string_view nal_codec_named(std::string_view name) {
  const std::string lower = lower_case(name);
  if (contains(lower, "h264") || contains(lower, "x264") || contains(lower, "h.264")) return "h264";
  const bool is_hevc = contains(lower, "h265") || contains(lower, "x265") ||
                       contains(lower, "h.265") || contains(lower, "hevc");
  return is_hevc ? "hevc" : "";
}

bool is_key_packet(std::string_view codec, Bytes packet) {
  const std::vector<std::string_view> units = leading_units(codec, packet);
  if (units.empty()) return false;
  const int type = unit_type(codec, units.back());
  return codec == "hevc" ? type >= 16 && type <= 21 : type == 5;
}

std::string parameter_sets_in(std::string_view codec, Bytes packet) {
  std::string sets;
  for (const std::string_view unit : leading_units(codec, packet)) {
    const int type = unit_type(codec, unit);
    if (codec == "hevc" ? type >= 32 && type <= hevc_picture_parameters : type == 7 || type == 8)
      sets.append(start_code).append(unit);
  }
  return sets;
}

CodedVideo camera_video(std::string_view codec, size_t packets, std::function<Blob(size_t)> read,
                        size_t& first_key) {
  const auto finder = std::make_shared<KeyFinder>(codec, packets, read);
  first_key = finder->first_key();
  // Some encoders send them once only, with the first key frame or just before it.
  std::string setup = parameter_sets_in(codec, read(first_key).bytes);
  if (setup.empty() && first_key > 0) setup = parameter_sets_in(codec, read(first_key - 1).bytes);
  return {{std::string(codec), setup}, packets, std::move(read), [finder](size_t packet) {
            return finder->start_for(packet);
          }};
}

bool is_lossless_hevc(Bytes setup) {
  // x265 lists its settings, and can be told to bypass quantising in some blocks only.
  if (setup.empty() || contains(as_text(setup), " no-lossless")) return false;
  const std::vector<std::string_view> units =
      setup[0] == std::byte{0} ? leading_units("hevc", setup) : units_in_record(setup);
  return std::ranges::any_of(units, [](std::string_view unit) {
    return unit_type("hevc", unit) == hevc_picture_parameters && bypasses_quantising(unit);
  });
}

}  // namespace depthscope
