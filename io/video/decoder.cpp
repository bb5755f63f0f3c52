#include "io/video/decoder.h"

#ifdef DEPTHSCOPE_HAS_FFMPEG

#include <algorithm>
#include <mutex>
#include <set>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}
#include "core/parallel.h"
#include "core/shared_library.h"
#include "io/image/yuv.h"

namespace depthscope {

struct Decoders {
  SharedLibrary library{"libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR)};
  DS_LOADED(library, av_frame_alloc);
  DS_LOADED(library, av_frame_free);
  DS_LOADED(library, av_image_copy_to_buffer);
  DS_LOADED(library, av_log_set_callback);
  DS_LOADED(library, av_mallocz);
  DS_LOADED(library, av_new_packet);
  DS_LOADED(library, av_packet_alloc);
  DS_LOADED(library, av_packet_free);
  DS_LOADED(library, av_packet_unref);
  DS_LOADED(library, av_pix_fmt_desc_get);
  DS_LOADED(library, av_read_image_line);
  DS_LOADED(library, avcodec_alloc_context3);
  DS_LOADED(library, avcodec_descriptor_get_by_name);
  DS_LOADED(library, avcodec_find_decoder);
  DS_LOADED(library, avcodec_free_context);
  DS_LOADED(library, avcodec_open2);
  DS_LOADED(library, avcodec_receive_frame);
  DS_LOADED(library, avcodec_send_packet);
};

// Decoders hide some damage, such as a wrong FFV1 checksum, and tell only their log.
class Complaints {
 public:
  static void hear(void* context, int level, const char* /*format*/, va_list /*values*/) {
    if (level > AV_LOG_ERROR) return;
    const std::scoped_lock lock(state().mutex);
    if (state().watched.contains(context)) state().heard.insert(context);
  }
  static void watch(const void* context) {
    const std::scoped_lock lock(state().mutex);
    state().watched.insert(context);
  }
  // Ends the watch.
  static bool were_heard(const void* context) {
    const std::scoped_lock lock(state().mutex);
    state().watched.erase(context);
    return state().heard.erase(context) > 0;
  }

 private:
  struct State {
    std::mutex mutex;
    std::set<const void*> watched, heard;
  };
  static State& state() {
    static State one;
    return one;
  }
};

namespace {

const Decoders& decoders() {
  static const Decoders loaded = [] {
    Decoders all;
    all.av_log_set_callback(Complaints::hear);
    return all;
  }();
  return loaded;
}

Image from_ycbcr(const AVFrame& frame, const AVPixFmtDescriptor& format, Size size) {
  YuvLayout layout = planar_layout(size, {1 << format.log2_chroma_w, 1 << format.log2_chroma_h},
                                   format.comp[0].depth);
  layout.is_bt709 = frame.colorspace == AVCOL_SPC_BT709 || frame.colorspace == AVCOL_SPC_BT2020_NCL;
  layout.is_full_range = frame.color_range == AVCOL_RANGE_JPEG;
  // With room for alpha.
  const Buffer planes(yuv_bytes(layout) + (format.nb_components > 3 ? layout.u.offset : 0));
  if (format.comp[2].plane != 2 || format.log2_chroma_w > 1 || format.log2_chroma_h > 1 ||
      decoders().av_image_copy_to_buffer(reinterpret_cast<uint8_t*>(planes.data),
                                         std::min<size_t>(planes.bytes.size(), INT_MAX), frame.data,
                                         frame.linesize, static_cast<AVPixelFormat>(frame.format),
                                         size.width, size.height, 1) < 0)
    fail("its pixels are {}, which is not read; convert them to yuv420p", format.name);
  return decode_yuv(planes.bytes, layout);
}

template <class T>
Image from_components(const AVFrame& frame, const AVPixFmtDescriptor& format, Size size) {
  const int count = format.nb_components < 3 ? 1 : 3, bits = format.comp[0].depth;
  NewImage image(size, sizeof(T) == 1 ? Sample::u8 : Sample::u16,
                 count == 1 ? Channels::grey : Channels::rgb);
  if (bits % 8 != 0) image.white = (1 << bits) - 1;
  const uint8_t* planes[] = {frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
  std::vector<uint16_t> line(size.width);
  for (int y = 0; y < size.height; ++y) {
    for (int c = 0; c < count; ++c) {
      decoders().av_read_image_line(line.data(), planes, frame.linesize, &format, 0, y, c,
                                    size.width, 0);
      T* out = image.row<T>(y) + c;
      for (int x = 0; x < size.width; ++x, out += count) *out = static_cast<T>(line[x]);
    }
  }
  return image;
}

Image image_of(const AVFrame& frame) {
  const Size size = checked_size(frame.width, frame.height);
  const AVPixFmtDescriptor& format =
      *decoders().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const int bits = format.comp[0].depth;
  if (bits < 8 || bits > 16 || (format.flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_FLOAT)) != 0)
    fail("its pixels are {}, which is not read; use whole numbers of 8 to 16 bits", format.name);
  if (format.nb_components >= 3 && (format.flags & AV_PIX_FMT_FLAG_RGB) == 0)
    return from_ycbcr(frame, format, size);
  return (bits > 8 ? from_components<uint16_t> : from_components<uint8_t>)(frame, format, size);
}

}  // namespace

class VideoDecoder::Context {
 public:
  Context() = default;
  ~Context() {
    av_.av_packet_free(&packet_);
    av_.avcodec_free_context(&codec_);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void open(const Codec& codec) {
    const AVCodecDescriptor* kind = av_.avcodec_descriptor_get_by_name(codec.name.c_str());
    const AVCodec* decoder = kind == nullptr ? nullptr : av_.avcodec_find_decoder(kind->id);
    if (decoder == nullptr) fail("this FFmpeg cannot decode {}; install one that can", codec.name);
    is_strict_ = codec.is_strict;
    packet_ = av_.av_packet_alloc();
    codec_ = av_.avcodec_alloc_context3(decoder);
    if (packet_ == nullptr || codec_ == nullptr) throw std::bad_alloc();
    if (!codec.setup.empty()) {
      codec_->extradata =
          static_cast<uint8_t*>(av_.av_mallocz(codec.setup.size() + AV_INPUT_BUFFER_PADDING_SIZE));
      if (codec_->extradata == nullptr) throw std::bad_alloc();
      std::ranges::copy(codec.setup, codec_->extradata);
      codec_->extradata_size = static_cast<int>(codec.setup.size());
    }
    codec_->width = codec.size.width;
    codec_->height = codec.size.height;
    codec_->max_pixels = int64_t{max_image_side} * max_image_side;
    // H.264 marks its damaged pictures, and with threads it does not. Threads that each take a
    // frame would report damage with some later packet.
    const bool is_h264 = kind->id == AV_CODEC_ID_H264;
    codec_->err_recognition = AV_EF_CRCCHECK | (is_h264 ? 0 : AV_EF_EXPLODE);
    codec_->thread_type = FF_THREAD_SLICE;
    codec_->thread_count = is_h264 ? 1 : std::min(thread_count(), 8);
    if (av_.avcodec_open2(codec_, decoder, nullptr) < 0)
      fail_damaged(fmt::format("its {} header is not valid", codec.name));
  }

  bool decode(Bytes bytes, size_t number, std::vector<Picture>& pictures) {
    av_.av_packet_unref(packet_);
    if (bytes.empty() || bytes.size() > INT_MAX / 2) return false;
    if (av_.av_new_packet(packet_, static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
    std::memcpy(packet_->data, bytes.data(), bytes.size());
    packet_->pts = static_cast<int64_t>(number);
    packet_->flags = AV_PKT_FLAG_KEY;  // or PNG is added to the frame before; the rest ignore it
    if (is_strict_) Complaints::watch(codec_);
    const bool is_taken = av_.avcodec_send_packet(codec_, packet_) >= 0;
    const bool is_whole = receive(pictures);
    return !Complaints::were_heard(codec_) && is_taken && is_whole;
  }

  void finish(std::vector<Picture>& pictures) {
    av_.avcodec_send_packet(codec_, nullptr);
    receive(pictures);
  }

 private:
  bool receive(std::vector<Picture>& pictures) {
    for (;;) {
      const std::shared_ptr<AVFrame> frame(av_.av_frame_alloc(),
                                           [](AVFrame* old) { decoders().av_frame_free(&old); });
      if (frame == nullptr) throw std::bad_alloc();
      const int result = av_.avcodec_receive_frame(codec_, frame.get());
      if (result < 0) return result == AVERROR(EAGAIN) || result == AVERROR_EOF;
      size_t bytes = 0;
      for (const AVBufferRef* plane : frame->buf) bytes += plane == nullptr ? 0 : plane->size;
      pictures.push_back(
          {static_cast<size_t>(frame->pts),
           frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0, bytes,
           [frame] { return image_of(*frame); }});
    }
  }

  const Decoders& av_ = decoders();
  AVCodecContext* codec_ = nullptr;
  AVPacket* packet_ = nullptr;
  bool is_strict_ = false;
};

VideoDecoder::VideoDecoder(const Codec& codec) : context_(std::make_unique<Context>()) {
  context_->open(codec);
}

bool VideoDecoder::decode(Bytes packet, size_t number, std::vector<Picture>& pictures) {
  return context_->decode(packet, number, pictures);
}

void VideoDecoder::finish(std::vector<Picture>& pictures) { context_->finish(pictures); }
VideoDecoder::~VideoDecoder() = default;

}  // namespace depthscope

#else

namespace depthscope {

class VideoDecoder::Context {};

VideoDecoder::VideoDecoder(const Codec& codec) {
  fail("is {} video, and this build has no FFmpeg; install libavformat-dev and build again",
       codec.name);
}

bool VideoDecoder::decode(Bytes /*packet*/, size_t /*number*/, std::vector<Picture>& /*pictures*/) {
  return false;
}

void VideoDecoder::finish(std::vector<Picture>& /*pictures*/) {}
VideoDecoder::~VideoDecoder() = default;

}  // namespace depthscope

#endif
