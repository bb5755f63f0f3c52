#include "io/image/zip.h"

#include <zip.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

namespace depthscope {
namespace {

// zlib's state at one place in a stream.
class Inflater {
 public:
  Inflater() {
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater& other) : consumed_(other.consumed_), position_(other.position_) {
    if (inflateCopy(&stream_, const_cast<z_stream*>(&other.stream_)) != Z_OK)
      throw std::bad_alloc();
  }
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  [[nodiscard]] uint64_t position() const { return position_; }

  void take(const ByteSource& packed, std::byte* out, size_t count) {
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = static_cast<uInt>(count);
    while (stream_.avail_out > 0) {
      const Blob input = packed.read_up_to(consumed_, std::min<size_t>(count + 64, 1 << 17));
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(input.bytes.data()));
      stream_.avail_in = static_cast<uInt>(input.bytes.size());
      const int result = inflate(&stream_, Z_NO_FLUSH);
      consumed_ += input.bytes.size() - stream_.avail_in;
      if (result != Z_OK && (result != Z_STREAM_END || stream_.avail_out > 0))
        fail_damaged("its compressed array cannot be unpacked");
    }
    position_ += count;
  }

 private:
  z_stream stream_{};
  uint64_t consumed_ = 0, position_ = 0;
};

// Deflate can only go forwards, so a copy of its state is kept every few megabytes on the way.
class SeekingInflater {
 public:
  SeekingInflater(ByteSource packed, uint64_t size)
      : packed_(std::move(packed)), spacing_(std::max<uint64_t>(size / 1024, 4 << 20)) {
    marks_.try_emplace(0);
  }

  Blob read(uint64_t offset, uint64_t count) {
    Buffer wanted(count);
    const Buffer skipped(1 << 20);
    const std::scoped_lock lock(mutex_);
    // Threads ask a little out of order, so the last few places reached are kept too.
    const auto is_before = [&](const Inflater& one) { return one.position() <= offset; };
    const Inflater* start = &std::prev(marks_.upper_bound(offset))->second;
    for (const auto& recent : recent_)
      if (recent && is_before(*recent) && recent->position() > start->position()) start = &*recent;
    auto at = std::make_unique<Inflater>(*start);
    while (at->position() < offset) {
      at->take(packed_, skipped.data,
               std::min<uint64_t>(offset - at->position(), skipped.bytes.size()));
      mark(*at);
    }
    at->take(packed_, wanted.data, count);
    mark(*at);
    recent_[reads_++ % recent_.size()] = std::move(at);
    return wanted;
  }

 private:
  void mark(const Inflater& at) {
    if (at.position() >= marks_.rbegin()->first + spacing_) marks_.try_emplace(at.position(), at);
  }

  const ByteSource packed_;
  const uint64_t spacing_;
  std::mutex mutex_;
  std::map<uint64_t, Inflater> marks_;
  std::array<std::unique_ptr<Inflater>, 8> recent_;
  size_t reads_ = 0;
};

}  // namespace

struct ZipFile::State {
  ByteSource file;
  uint64_t position = 0;
  std::mutex mutex;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive{nullptr, zip_discard};

  zip_int64_t serve(void* data, zip_uint64_t length, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(position);
      case ZIP_SOURCE_OPEN: position = 0; return 0;
      case ZIP_SOURCE_READ: {
        const Blob part = file.read_up_to(position, length);
        std::ranges::copy(part.bytes, static_cast<std::byte*>(data));
        position += part.bytes.size();
        return std::ssize(part.bytes);
      }
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t to =
            zip_source_seek_compute_offset(position, file.size, data, length, nullptr);
        if (to >= 0) position = to;
        return to < 0 ? -1 : 0;
      }
      case ZIP_SOURCE_STAT:
        static_cast<zip_stat_t*>(data)->size = file.size;
        static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_ERROR: {
        constexpr int codes[] = {ZIP_ER_READ, 0};
        std::memcpy(data, codes, sizeof codes);
        return sizeof codes;
      }
      default: return 0;
    }
  }
};

ZipFile::ZipFile(ByteSource file) : state_(std::make_unique<State>()) {
  state_->file = std::move(file);
  const auto serve = [](void* state, void* data, zip_uint64_t length,
                        zip_source_cmd_t command) -> zip_int64_t {
    try {
      return static_cast<State*>(state)->serve(data, length, command);
    } catch (const std::exception&) {
      return -1;
    }
  };
  zip_source_t* source = zip_source_function_create(serve, state_.get(), nullptr);
  if (source == nullptr) throw std::bad_alloc();
  state_->archive.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!state_->archive) {
    zip_source_free(source);
    fail_damaged("its list of arrays, which is written last, cannot be read");
  }
  for (zip_int64_t i = 0; i < zip_get_num_entries(state_->archive.get(), 0); ++i) {
    const char* name = zip_get_name(state_->archive.get(), i, 0);
    names_.emplace_back(name == nullptr ? "" : name);
  }
}

ZipFile::~ZipFile() = default;

Blob ZipFile::read(size_t index, uint64_t offset, uint64_t count, bool as_stored) const {
  // Asking for one byte more reaches the end, where the checksum is compared.
  const Buffer bytes(count + 1);
  const std::scoped_lock lock(state_->mutex);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member(
      zip_fopen_index(state_->archive.get(), index, as_stored ? ZIP_FL_COMPRESSED : 0), zip_fclose);
  if (!member) fail_damaged(zip_strerror(state_->archive.get()));
  if ((offset > 0 && zip_fseek(member.get(), static_cast<zip_int64_t>(offset), SEEK_SET) != 0) ||
      zip_fread(member.get(), bytes.data, count) != static_cast<zip_int64_t>(count) ||
      (!as_stored && zip_fread(member.get(), bytes.data + count, 1) != 0))
    fail_damaged("an array is not as it was written");
  return bytes.part(bytes.bytes.first(count));
}

ByteSource ZipFile::member(size_t index) const {
  constexpr uint64_t most_unpacked_at_once = uint64_t{32} << 20;
  zip_stat_t facts{};
  {
    const std::scoped_lock lock(state_->mutex);
    zip_stat_index(state_->archive.get(), index, 0, &facts);
  }
  if (facts.size <= most_unpacked_at_once) return ByteSource::of(read(index, 0, facts.size, false));
  ByteSource stored{facts.comp_size,
                    [self = shared_from_this(), index](uint64_t offset, uint64_t count) {
                      return self->read(index, offset, count, true);
                    }};
  if (facts.comp_method == ZIP_CM_STORE) return stored;
  if (facts.comp_method != ZIP_CM_DEFLATE)
    fail("is compressed in a way that NumPy does not use; save it again with np.savez");
  return {facts.size,
          [inflater = std::make_shared<SeekingInflater>(stored, facts.size)](
              uint64_t offset, uint64_t count) { return inflater->read(offset, count); }};
}

}  // namespace depthscope
