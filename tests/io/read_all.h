#pragma once

#include <cctype>
#include <fstream>

#include "core/error.h"
#include "io/rig.h"

namespace depthscope::testing {

inline std::string pixels_of(const RawImage& image) {
  std::string bytes;
  for (int y = 0; y < image.pixels.size.height; ++y)
    bytes.append(reinterpret_cast<const char*>(image.pixels.row(y)), image.pixels.row_bytes());
  return bytes;
}

struct ReadFrame {
  std::string depth, color;
  Camera camera;
  std::optional<Pose> pose;
  size_t streams = 0;
  bool operator==(const ReadFrame&) const = default;
};

// The first few frames of each camera, until an Error. Any other exception is let through.
inline std::vector<ReadFrame> read_all(const std::string& address) {
  std::vector<ReadFrame> frames;
  try {
    const Rig rig = open_rig({&address, 1});
    for (const RigCamera& camera : rig.cameras()) {
      for (int64_t i = 0; i < std::min<int64_t>(camera.source->info().frames, 4); ++i) {
        const Frame frame = camera.source->read(i);
        frames.push_back({pixels_of(frame.depth()),
                          frame.find("color") ? pixels_of(*frame.find("color")) : "",
                          frame.depth().camera, frame.pose, frame.streams.size()});
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return frames;
}

inline void overwrite(const std::filesystem::path& file, std::string_view bytes) {
  std::filesystem::remove(file);  // ext4 flushes a file that is truncated and written again
  std::ofstream(file, std::ios::binary) << bytes;
}

// Whether the file is text that names other files.
inline bool is_list(const std::filesystem::path& file) {
  const std::filesystem::path kind = file.extension();
  return kind == ".toml" || kind == ".txt" || kind == ".json" || kind == ".csv" || kind == ".yaml";
}

// Random text must not send a reader outside the sample's folder.
inline bool may_name_other_folders(std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i)
    if (text[i] == '\\' ||
        (text[i] == '/' && (i == 0 || std::isalpha(static_cast<unsigned char>(text[i - 1])) == 0)))
      return true;
  return text.find("..") != std::string_view::npos;
}

}  // namespace depthscope::testing
