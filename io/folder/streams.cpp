#include "io/folder/streams.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/text.h"
#include "io/folder/numbering.h"
#include "io/folder/series.h"
#include "io/folder/unused.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

using Candidates = std::vector<Series>;
using Words = std::initializer_list<std::string_view>;

constexpr size_t most_series_decoded = 8;

std::vector<std::string_view> words_of(std::string_view pattern) {
  return split(pattern, "#_-. 0123456789");
}

bool is_among(std::string_view word, Words words) { return std::ranges::count(words, word) > 0; }

bool has_word(std::string_view pattern, Words words) {
  return std::ranges::any_of(words_of(pattern), [&](auto word) { return is_among(word, words); });
}

bool has_part(std::string_view pattern, Words parts) {
  return std::ranges::any_of(parts, [&](auto part) { return contains(pattern, part); });
}

// A name that says only that it is a picture.
bool is_plainly_named(std::string_view pattern) {
  return std::ranges::all_of(words_of(pattern), [](std::string_view word) {
    return is_among(word, {"frame", "image", "img"});
  });
}

void append_series(Candidates more, Candidates& all) {
  std::ranges::move(more, std::back_inserter(all));
}

Path usual_folder(const Listing& listing, StreamRole role) {
  switch (role) {
    case StreamRole::depth: return listing.find_folder({"depth", "depths"});
    case StreamRole::color:
      return listing.find_folder({"color", "colour", "rgb", "image", "images"});
    case StreamRole::mask: return listing.find_folder({"mask", "masks"});
    case StreamRole::infrared: return listing.find_folder({"infrared", "ir"});
    case StreamRole::confidence: return listing.find_folder({"confidence", "conf"});
    case StreamRole::unnamed: break;
  }
  return {};
}

// Of the folders with longer names, such as depth_images or JPEGImages.
Candidates in_other_folders(const Listing& listing, StreamRole wanted) {
  Candidates found;
  for (const std::string& folder : listing.folders) {
    const std::string name = lower_case(folder);
    const bool is_derived =
        has_part(name, {"label", "semantic", "segment", "instance", "normal", "flow", "preview",
                        "visual", "colorized", "colormap"}) ||
        has_word(name, {"seg", "vis", "viz"});
    StreamRole role = role_named_by(name);
    if (role == StreamRole::unnamed && (has_word(name, {"gray", "grey"}) ||
                                        is_among(name, {"jpegimages", "img", "imgs", "frames"})))
      role = StreamRole::color;
    if (role != wanted || (is_derived && role != StreamRole::mask)) continue;
    if (const auto inside = try_listing(listing.folder / folder))
      append_series(series_in(*inside), found);
  }
  return found;
}

bool any_may_hold_depth(const Candidates& candidates) {
  return std::ranges::any_of(
      std::span(candidates).first(std::min(candidates.size(), most_series_decoded)),
      may_hold_depth);
}

// Moves those that pass out of `all`. Where none does, `all` stays whole.
template <class Test>
Candidates take_if(Candidates& all, const Test& test) {
  const auto passed = std::stable_partition(all.begin(), all.end(), std::not_fn(test));
  Candidates taken(std::make_move_iterator(passed), std::make_move_iterator(all.end()));
  all.erase(passed, all.end());
  return taken;
}

// Previews and colour often lie beside the depth. They stay in `all`.
Candidates take_likeliest_depth(Candidates& all) {
  Candidates taken;
  if (all.size() > 1 && all.size() <= most_series_decoded) taken = take_if(all, holds_metric_depth);
  if (taken.empty()) taken = std::exchange(all, {});
  Candidates lettered =
      take_if(taken, [](const Series& series) { return has_word(series.pattern, {"d"}); });
  if (lettered.empty()) return taken;
  append_series(std::move(taken), all);
  return lettered;
}

class StreamFinder {
 public:
  explicit StreamFinder(const Listing& listing) : listing_(listing) {
    for (Series& series : series_in(listing)) {
      Candidates& alike = beside_[role_named_by(series.pattern)];
      alike.push_back(std::move(series));
    }
  }

  // The series that may be the depth, among others. Empty where there is none.
  Candidates& depth_candidates() {
    if (const Path folder = usual_folder(listing_, StreamRole::depth); !folder.empty())
      return depth_inside_ = series_in(Listing(folder));
    if (!beside_[StreamRole::depth].empty()) return beside_[StreamRole::depth];
    Candidates inside = in_other_folders(listing_, StreamRole::depth);
    if (any_may_hold_depth(inside) || (!inside.empty() && beside_[StreamRole::unnamed].empty()))
      return depth_inside_ = std::move(inside);
    for (const StreamRole role : {StreamRole::unnamed, StreamRole::infrared})
      if (!beside_[role].empty()) return beside_[role];
    return beside_[StreamRole::confidence];
  }

  FoundStreams find() && {
    Candidates& candidates = depth_candidates();
    if (candidates.empty()) fail_for_lack_of_depth(listing_);
    Files& depth = found_.sequences.depth;
    depth = choose(take_likeliest_depth(candidates), "depth");
    // Beside a folder of depth, a few pictures are more likely thumbnails.
    if (&candidates == &depth_inside_)
      for (auto& [role, all] : beside_)
        std::erase_if(all, [&](const Series& one) { return one.files.size() != depth.size(); });
    if (beside_[StreamRole::color].empty()) beside_[StreamRole::color] = take_unnamed_color();
    found_.sequences.color = choose_side(StreamRole::color, "colour");
    found_.sequences.mask = choose_side(StreamRole::mask, "mask");
    found_.sequences.infrared = choose_side(StreamRole::infrared, "infrared");
    found_.sequences.confidence = choose_side(StreamRole::confidence, "confidence");
    return std::move(found_);
  }

 private:
  // 1c.png beside 1d.png, frame1.jpg beside depth1.png, or 1.ppm beside 1.pgm.
  Candidates take_unnamed_color() {
    const std::string depth = name_pattern(found_.sequences.depth[0]);
    return take_if(beside_[StreamRole::unnamed], [&](const Series& series) {
      if (series.pattern == depth)
        return is_among(extension_of(series.files[0]), {".jpg", ".jpeg", ".ppm"});
      if (has_word(depth, {"d"}) && has_word(series.pattern, {"c", "r"})) return true;
      return is_plainly_named(series.pattern) &&
             contains(series.pattern, "#") == contains(depth, "#");
    });
  }

  void leave_out(const Files& files) {
    found_.warned_of.insert(found_.warned_of.end(), files.begin(), files.end());
  }

  // The longest series. A lone image without a number beside it is a stray.
  Files choose(Candidates candidates, const char* kind) {
    const auto length = [](const Series& series) {
      return contains(series.pattern, "#") ? series.files.size() : 0;
    };
    std::ranges::stable_sort(candidates, std::greater(), length);
    if (candidates.empty()) return {};
    if (candidates.size() > 1) {
      const std::string &first = candidates[0].files[0], &second = candidates[1].files[0];
      if (length(candidates[0]) == length(candidates[1]))
        fail("{} and {} could each be the {}; choose the files in a source description", first,
             second, kind);
      if (length(candidates[1]) > 0) {
        found_.warnings.push_back(fmt::format(
            "{}: files named like this are left out, and those like {} taken as the {}; a source "
            "description can choose others",
            second, Path(first).lexically_relative(listing_.folder).string(), kind));
        leave_out(candidates[1].files);
      }
    }
    return std::move(candidates[0].files);
  }

  // A folder that is only guessed to belong must not keep the depth from opening.
  void require_pairable(Files files, StreamRole role) const {
    Files depth = found_.sequences.depth;
    const std::vector<Numbering> both = number_files(std::array{&depth, &files});
    if (both[0].is_time != both[1].is_time)
      fail("{}: is not numbered as the depth is; name both alike", files[0]);
    if (role != StreamRole::color && role != StreamRole::mask) return;
    Image image;
    try {
      image = read_image(files[0]);
    } catch (const Error&) {
      return;  // the damage is reported when that frame is read
    }
    const auto convert = role == StreamRole::color ? as_color : as_mask;
    in_file(files[0], [&] { convert(image, assumed_camera(image.pixels.size)); });
  }

  // Equal candidates, such as left and right or a mask for each object, do not keep the depth from
  // opening.
  Files choose_side(StreamRole role, const char* kind) {
    const Path folder = usual_folder(listing_, role);
    Candidates candidates = folder.empty() ? std::move(beside_[role]) : series_in(Listing(folder));
    const bool is_guess = folder.empty() && candidates.empty();
    if (is_guess) candidates = in_other_folders(listing_, role);
    try {
      Files files = choose(candidates, kind);
      if (role == StreamRole::mask && !has_frame_numbers(files) &&
          has_frame_numbers(found_.sequences.depth))
        fail("{}: a frame has several masks named like this; choose one in a source description",
             files[0]);
      if (is_guess && !files.empty()) require_pairable(files, role);
      return files;
    } catch (const Error& error) {
      found_.warnings.push_back(fmt::format("{} (so the {} is left out)", error.what(), kind));
      for (const Series& series : candidates) leave_out(series.files);
      return {};
    }
  }

  const Listing& listing_;
  std::map<StreamRole, Candidates> beside_;  // the folder's own files
  Candidates depth_inside_;
  FoundStreams found_;
};

}  // namespace

// The short forms count only as words of their own: "ir" is also in "chair".
StreamRole role_named_by(std::string_view name) {
  const std::string pattern = lower_case(name);
  const std::vector<std::string_view> words = words_of(pattern);
  const std::string_view last = words.empty() ? "" : words.back();
  if (is_among(last, {"confidence", "conf"})) return StreamRole::confidence;
  if (is_among(last, {"mask", "masks"})) return StreamRole::mask;
  if (contains(pattern, "depth")) return StreamRole::depth;
  if (contains(pattern, "mask")) return StreamRole::mask;
  if (has_part(pattern, {"color", "colour", "rgb"})) return StreamRole::color;
  if (contains(pattern, "infrared") || has_word(pattern, {"ir"})) return StreamRole::infrared;
  if (contains(pattern, "confidence") || has_word(pattern, {"conf"})) return StreamRole::confidence;
  return StreamRole::unnamed;
}

FoundStreams find_streams(const Listing& listing) { return StreamFinder(listing).find(); }

bool holds_depth_images(const Listing& listing) {
  const Path folder = usual_folder(listing, StreamRole::depth);
  if (folder.empty()) return any_may_hold_depth(StreamFinder(listing).depth_candidates());
  // Listing it all would slow the opening of every large recording.
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (has_image_extension(entry->path().native())) return true;
  return false;
}

}  // namespace depthscope
