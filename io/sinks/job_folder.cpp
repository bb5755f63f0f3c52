#include "io/sinks/job_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "io/description.h"
#include "io/sinks/describe.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

std::vector<std::string> names_of_files_in(const Path& folder) {
  std::error_code ignored;
  return is_directory(folder, ignored) ? Listing(folder).files : std::vector<std::string>();
}

}  // namespace

JobFolder::JobFolder(const SinkOptions& options, const Rig& rig, const Inputs& inputs, Form form)
    : folder_(options.path),
      force_(options.force && !options.resume),
      resume_(options.resume),
      // A live source has no frames, and no parts.
      is_whole_run_(rig.frames() == 0 ||
                    (options.job.first == 0 && options.job.end >= rig.frames())),
      facts_(options.job),
      inputs_(inputs),
      form_(std::move(form)),
      own_kind_(form_.extension == "ply" ? &JobRecord::clouds : &JobRecord::images),
      job_(record_job(options, rig)),
      fingerprint_(inputs.fingerprint()) {
  // A cloud is made of the first planes that suit it.
  if (own_kind_ == &JobRecord::images) std::ranges::sort(facts_.planes);
  job_.*own_kind_ =
      fmt::format("{} of {}{}{}", form_.extension, fmt::join(facts_.planes, ","),
                  facts_.alpha.empty() ? "" : " with the alpha " + facts_.alpha, form_.settings);
  const std::unique_ptr<File> held = lock();
  if (!held) return;
  const Takeover takeover = survey();
  replaces_another_ = !takeover.frames.empty() || !takeover.records.empty();
  doubts_.is_job_unknown = takeover.is_job_unknown;
  doubts_.are_inputs_newer = read_origin(folder_ / job_file_name) != fingerprint_;
}

std::vector<std::string> JobFolder::take(const std::set<Path>& kept) {
  make_folder(folder_);
  const std::unique_ptr<File> held = lock();
  const Takeover takeover = survey();  // again, as another part may have come first
  // Frames go before what describes them, so that a kill leaves none under another's name.
  std::vector<Path> files = takeover.frames;
  files.insert(files.end(), takeover.records.begin(), takeover.records.end());
  std::erase_if(files, [&](const Path& file) { return kept.contains(file) || !is_present(file); });
  for (const Path& file : files) inputs_.refuse(file);
  for (const Path& file : files)
    if (std::error_code error; !remove(file, error) && error)
      fail("{}: cannot be removed ({}); choose another place", file.string(), error.message());

  std::set<Path> emptied;
  for (const Path& file : takeover.frames) emptied.insert(file.parent_path());
  std::vector<std::string> gone;
  for (const Path& folder : emptied) {
    if (std::ranges::count(form_.folders, folder) > 0) continue;
    rmdir(folder.c_str());
    if (folder.filename() != pose_folder_name && folder.filename() != lens_folder_name)
      gone.push_back(folder.lexically_relative(folder_));
  }
  for (const Path& record : takeover.records)
    if (!is_same_file(record.parent_path(), folder_)) rmdir(record.parent_path().c_str());

  const Path job_file = folder_ / job_file_name;
  const bool has_one_origin = takeover.is_fresh || read_origin(job_file) == fingerprint_;
  if (takeover.job) write_whole_file(job_file, as_bytes(format_job(*takeover.job)), true);
  write_origin(job_file, has_one_origin ? fingerprint_ : "");
  if (gone.empty()) return {};
  return {fmt::format("{}: --force also removed the earlier job's frames in {}", folder_.string(),
                      fmt::join(gone, ", "))};
}

std::unique_ptr<File> JobFolder::lock() const {
  if (std::error_code ignored; !is_directory(folder_, ignored)) return nullptr;
  auto held = in_file(folder_.string(), [&] { return std::make_unique<File>(folder_); });
  held->lock();
  return held;
}

JobFolder::Takeover JobFolder::survey() const {
  const Path file = folder_ / job_file_name;
  const bool is_recorded = is_present(file);
  const JobRecord present = is_recorded ? read_job(file) : JobRecord{};
  if (is_recorded) inputs_.refuse(file);
  if (is_recorded && present.source.empty())
    fail("{}: is not the record of an export; move it away, or choose another place",
         file.string());
  const Holdings holdings(folder_, present.cameras);
  if (!is_recorded && !holdings.is_empty() && !force_) return {.is_job_unknown = true};

  std::string difference = difference_between(present, job_);
  const bool is_same_run = difference.empty();
  const std::string& form = present.*own_kind_;
  if (is_same_run && form == job_.*own_kind_) return {};
  if (is_same_run && !form.empty()) difference = "it holds " + form;
  if (is_recorded && !difference.empty() && !force_)
    fail("{}: was made from another source or with other settings ({}); {}", folder_.string(),
         difference,
         resume_ ? "resume with the same ones, or start again with --force"
                 : "give --force to replace it, or another output");

  Takeover takeover{.job = is_same_run ? present : job_, .is_fresh = !is_same_run};
  const int64_t limit = frame_limit(present);
  *takeover.job.*own_kind_ = job_.*own_kind_;
  if (!is_same_run) {
    add_replaced(holdings.images, limit, takeover);
    add_replaced(holdings.clouds, limit, takeover);
  } else if (!form.empty()) {
    const bool is_of_clouds = own_kind_ == &JobRecord::clouds;
    add_replaced(is_of_clouds ? holdings.clouds : holdings.images, limit, takeover);
    for (const Path& shared : (is_of_clouds ? holdings.images : holdings.clouds).records)
      std::erase(takeover.records, shared);
  }
  add_strays(takeover);
  return takeover;
}

void JobFolder::add_replaced(const Holdings::Part& part, int64_t frame_limit,
                             Takeover& takeover) const {
  for (const auto& [folder, extension] : part.frame_folders) {
    for (const std::string& name : names_of_files_in(folder)) {
      const std::optional<int64_t> frame = frame_named(name, extension);
      if (!frame || *frame >= frame_limit) continue;
      if (!is_whole_run_ && !writes(*frame))
        fail(
            "{}: holds frame {} of what may be another job, which --frames would leave behind; "
            "replace all of it by leaving --frames out, or remove the folder",
            folder_.string(), *frame);
      if (takeover.frames.empty() || takeover.frames.back().parent_path() != folder)
        inputs_.refuse(folder);
      takeover.frames.push_back(folder / name);
    }
  }
  takeover.records.insert(takeover.records.end(), part.records.begin(), part.records.end());
}

// Files that no export answers for would open as frames of this one.
void JobFolder::add_strays(Takeover& takeover) const {
  const std::set<Path> known(takeover.frames.begin(), takeover.frames.end());
  for (const Path& folder : form_.folders) {
    for (const std::string& name : names_of_files_in(folder)) {
      const Path file = folder / name;
      if (!name.ends_with('.' + form_.extension) || known.contains(file)) continue;
      const std::optional<int64_t> frame = frame_named(name, form_.extension);
      if (!frame || !writes(*frame))
        fail(
            "{}: is not of this job, and would be taken for one of its frames; move it away, or "
            "choose another place",
            file.string());
      if (!force_)
        fail("{}: is already there; give --force to replace it, or another output", file.string());
      takeover.frames.push_back(file);
    }
  }
}

bool JobFolder::writes(int64_t frame) const {
  return frame >= facts_.first && frame < facts_.end && frame % facts_.every == 0;
}

void make_folder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error)
    fail("{}: cannot be made a folder ({}); choose another place", path.string(), error.message());
}

}  // namespace depthscope
