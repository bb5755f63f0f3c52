#pragma once

#include <map>

#include "io/image/image.h"

// Where the frames of a Matroska or MP4 file are. FFmpeg's demuxers would read every pixel to find
// their times, and step over damage without a word.
namespace depthscope {

struct VideoBlock {
  uint64_t position = 0, bytes = 0;  // of its frame
  bool is_key = true;                // decoding can start here
  bool is_laced = false;             // it holds several
  bool follows_damage = false;       // frames may be missing just before it
};

struct VideoTrack {
  std::string name;
  // "MJPG", "b16g", "avc1" and the like; "rawvideo" without a mark; else Matroska's id of the codec
  std::string format;
  int64_t width = 0, height = 0;
  bool is_packed = false;  // the container compresses or encrypts its frames
  std::string setup;       // what the codec needs before the first frame
  int64_t period_ns = 0;   // where it is stated
  // Both in the order of decoding. A frame that players leave out has a negative stamp.
  std::vector<int64_t> stamps_ns;
  std::vector<VideoBlock> blocks;
};

struct VideoIndex {
  std::vector<VideoTrack> videos;
  std::map<std::string, std::string> tags;         // of the file and of its tracks
  std::map<std::string, std::string> attachments;  // by file name; those of up to 16 MB
  bool is_cut_off = false;
  std::optional<uint64_t> damaged_at;  // the first such place; frames after it may be missing
};

// Each finds every whole frame without reading its pixels. Errors do not name the file.
VideoIndex index_matroska(const File& file);
VideoIndex index_mp4(const File& file);

}  // namespace depthscope
