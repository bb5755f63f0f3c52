#include "io/sinks/output_files.h"

#include <utility>

#include "core/parallel.h"
#include "io/sinks/describe.h"

namespace depthscope {
namespace {

constexpr size_t queue_budget_bytes = size_t{64} << 20;

bool holds(const Path& path, const std::string& text) {
  return in_file(path.string(), [&] {
    const File file(path);
    return file.size() == text.size() && as_text(file.read_all().bytes) == text;
  });
}

std::string with_resolved_paths(Preset preset) {
  std::error_code unknown;
  for (PassEntry& entry : preset.passes)
    for (size_t i = 0; i < entry.values.size(); ++i)
      if (Value& value = entry.values[i]; entry.pass->parameters[i].names_file(value))
        value = weakly_canonical(Path(std::get<std::string>(value)), unknown).string();
  return to_toml(preset);
}

bool is_in_place(const OutputFiles::Record& record) {
  return is_present(record.file) &&
         (holds(record.file, record.text) || (record.says_the_same && record.says_the_same()));
}

}  // namespace

OutputFiles::OutputFiles(const SinkOptions& options, const Rig& rig)
    : force_(options.force && !options.resume),
      resume_(options.resume),
      inputs_(rig, options.preset),
      queue_(thread_count(), queue_budget_bytes) {}

void OutputFiles::check_job(const SinkOptions& options, const Rig& rig, JobFolder::Form form) {
  check_folder(options.path);
  for (const Path& folder : form.folders) {
    check_folder(folder.parent_path());
    check_folder(folder);
  }
  job_.emplace(options, rig, inputs_, std::move(form));
}

void OutputFiles::check_record(const Record& record) {
  if (is_in_place(record)) return;
  check_folder(folder_of(record.file));
  inputs_.refuse(record.file);
  if (!force_ && !record.replaces_its_own && is_present(record.file) && !is_in_place(record))
    fail_present(record.file);
}

void OutputFiles::check_folder(const Path& folder) {
  if (checked_folders_.contains(folder)) return;
  inputs_.refuse(folder);
  checked_folders_.insert(folder);
}

void OutputFiles::check_file(const Path& file) const {
  if (!is_present(file)) return;
  inputs_.refuse(file);
  if (!force_ && !resume_) fail_present(file);
}

void OutputFiles::write_records(Records records) {
  std::set<Path> kept;
  std::erase_if(records, [&](const Record& record) {
    if (is_in_place(record)) kept.insert(record.file);
    return kept.contains(record.file);
  });
  for (const Record& record : records) check_record(record);
  if (job_ && !std::exchange(has_taken_folder_, true)) warnings_ = job_->take(kept);
  for (const Record& record : records) {
    if (made_folders_.insert(folder_of(record.file)).second) make_folder(folder_of(record.file));
    if (resume_ && record.is_of_one_frame) resumed_files_.insert(record.file);
    if (record.replaces_its_own)
      write_whole_file(record.file, as_bytes(record.text), true);
    else
      place(record.file, record.text, true);
  }
}

void OutputFiles::add(const Path& file, size_t bytes, std::function<std::string()> encode) {
  if (made_folders_.insert(folder_of(file)).second) make_folder(folder_of(file));
  if (resume_) resumed_files_.insert(file);
  if (resume_ && is_present(file)) {
    // At once, so that nothing more is written if this turns out to be another job.
    if (!holds(file, encode())) fail_present(file);
    return;
  }
  queue_.add(bytes, [this, file, encode = std::move(encode)] { place(file, encode(), resume_); });
}

void OutputFiles::leave_out(const Path& file) const {
  if (!is_present(file)) return;
  inputs_.refuse(file);
  if (!force_) fail_present(file);
  if (std::error_code error; !remove(file, error) && error)
    fail("{}: cannot be removed ({}); choose another place", file.string(), error.message());
}

std::vector<std::string> OutputFiles::finish() {
  wait();
  if (!resume_) return warnings_;
  // Only of this job's own files: other parts may be writing beside it.
  for (const Path& folder : made_folders_)
    remove_unfinished_copies(folder,
                             [&](const Path& file) { return resumed_files_.contains(file); });
  return warnings_;
}

void OutputFiles::place(const Path& file, const std::string& contents, bool may_be_there) const {
  if (!write_whole_file(file, as_bytes(contents), force_) &&
      !(may_be_there && holds(file, contents)))
    fail_present(file);
}

void OutputFiles::fail_present(const Path& file) const {
  if (resume_)
    fail(
        "{}: was made from another source or with other settings; resume with the same ones, or "
        "start again with --force",
        file.string());
  fail("{}: is already there; give --force to replace it, --resume to finish, or another output",
       file.string());
}

// One file can be named in many ways, and an earlier release wrote fewer settings.
OutputFiles::Record preset_record(const Preset& preset, const Path& folder) {
  const Path file = folder / preset_file_name;
  return {file, to_toml(preset, folder), [=] {
            try {
              return (!preset.files().empty() || is_present(folder / stamps_file_name)) &&
                     with_resolved_paths(load_preset(file)) == with_resolved_paths(preset);
            } catch (const Error&) {
              return false;
            }
          }};
}

}  // namespace depthscope
