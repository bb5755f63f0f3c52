#include "io/video/mp4_writer.h"

#include "core/error.h"

#ifdef DEPTHSCOPE_HAS_FFMPEG

#include <algorithm>
#include <array>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}
#include "core/parallel.h"
#include "core/shared_library.h"

namespace depthscope {

struct Encoders {
  SharedLibrary library{"libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR)};
  DS_LOADED(library, av_d2q);
  DS_LOADED(library, av_dict_free);
  DS_LOADED(library, av_dict_set);
  DS_LOADED(library, av_frame_alloc);
  DS_LOADED(library, av_frame_free);
  DS_LOADED(library, av_frame_get_buffer);
  DS_LOADED(library, av_frame_make_writable);
  DS_LOADED(library, av_interleaved_write_frame);
  DS_LOADED(library, av_log_set_level);
  DS_LOADED(library, av_packet_alloc);
  DS_LOADED(library, av_packet_free);
  DS_LOADED(library, av_packet_rescale_ts);
  DS_LOADED(library, av_strerror);
  DS_LOADED(library, av_write_trailer);
  DS_LOADED(library, avcodec_alloc_context3);
  DS_LOADED(library, avcodec_find_encoder_by_name);
  DS_LOADED(library, avcodec_free_context);
  DS_LOADED(library, avcodec_open2);
  DS_LOADED(library, avcodec_parameters_from_context);
  DS_LOADED(library, avcodec_receive_packet);
  DS_LOADED(library, avcodec_send_frame);
  DS_LOADED(library, avformat_alloc_output_context2);
  DS_LOADED(library, avformat_free_context);
  DS_LOADED(library, avformat_new_stream);
  DS_LOADED(library, avformat_write_header);
  DS_LOADED(library, avio_closep);
  DS_LOADED(library, avio_open);
};

namespace {

template <class T>
T* allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

// BT.709 at studio levels, with one pair of chroma samples for each four pixels.
void to_yuv(View<Rgba> picture, AVFrame& frame) {
  parallel_for(frame.height / 2, [&](int row, int /*worker*/) {
    for (int column = 0; column < frame.width / 2; ++column) {
      float blue = 0, red = 0;
      for (int corner = 0; corner < 4; ++corner) {
        const int x = 2 * column + corner % 2, y = 2 * row + corner / 2;
        const Rgba c = picture.at(std::min(x, picture.width - 1), std::min(y, picture.height - 1));
        const float luma = 0.2126F * c.r + 0.7152F * c.g + 0.0722F * c.b;
        frame.data[0][y * frame.linesize[0] + x] = 16.5F + luma * (219.0F / 255);
        blue += c.b - luma;
        red += c.r - luma;
      }
      frame.data[1][row * frame.linesize[1] + column] = 128.5F + blue * (56 / 1.8556F / 255);
      frame.data[2][row * frame.linesize[2] + column] = 128.5F + red * (56 / 1.5748F / 255);
    }
  });
}

}  // namespace

class Mp4Writer::Encoder {
 public:
  explicit Encoder(const Path& path) : file_(path) { av_.av_log_set_level(AV_LOG_QUIET); }
  ~Encoder() {
    av_.av_packet_free(&packet_);
    av_.av_frame_free(&frame_);
    av_.avcodec_free_context(&codec_);
    if (format_ != nullptr) av_.avio_closep(&format_->pb);
    av_.avformat_free_context(format_);
  }
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  void open(Size size, double fps) {
    open_codec({round_up(size.width, 2), round_up(size.height, 2)}, fps);
    check(av_.avformat_alloc_output_context2(&format_, nullptr, "mp4", nullptr));
    AVStream* stream = allocated(av_.avformat_new_stream(format_, nullptr));
    stream->time_base = codec_->time_base;
    check(av_.avcodec_parameters_from_context(stream->codecpar, codec_));
    // Without "file:", a name with a colon in it would be taken for a protocol.
    check(av_.avio_open(&format_->pb, ("file:" + file_.temporary().string()).c_str(),
                        AVIO_FLAG_WRITE));
    check(av_.avformat_write_header(format_, nullptr));

    packet_ = allocated(av_.av_packet_alloc());
    frame_ = allocated(av_.av_frame_alloc());
    frame_->format = codec_->pix_fmt;
    frame_->width = codec_->width;
    frame_->height = codec_->height;
    frame_->pts = 0;
    check(av_.av_frame_get_buffer(frame_, 0));
  }

  void add(const PlaneView& picture) {
    check(av_.av_frame_make_writable(frame_));
    to_yuv(picture.as<Rgba>(), *frame_);
    encode(frame_);
    ++frame_->pts;
  }

  bool finish(bool replace) {
    encode(nullptr);
    check(av_.av_write_trailer(format_));
    check(av_.avio_closep(&format_->pb));
    return file_.commit(replace);
  }

 private:
  void open_codec(Size size, double fps) {
    const AVCodec* x264 = av_.avcodec_find_encoder_by_name("libx264");
    if (x264 == nullptr)
      fail("this FFmpeg has no libx264 encoder; install one that has, or write .png");
    codec_ = allocated(av_.avcodec_alloc_context3(x264));
    codec_->width = size.width;
    codec_->height = size.height;
    codec_->framerate = av_.av_d2q(fps, 30000);
    codec_->time_base = av_inv_q(codec_->framerate);
    codec_->pix_fmt = AV_PIX_FMT_YUV420P;
    codec_->color_range = AVCOL_RANGE_MPEG;
    codec_->colorspace = AVCOL_SPC_BT709;
    codec_->color_primaries = AVCOL_PRI_BT709;
    codec_->color_trc = AVCOL_TRC_IEC61966_2_1;
    codec_->thread_count = thread_count();
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVDictionary* settings = nullptr;
    av_.av_dict_set(&settings, "preset", "veryfast", 0);
    av_.av_dict_set(&settings, "crf", "18", 0);
    const int result = av_.avcodec_open2(codec_, x264, &settings);
    av_.av_dict_free(&settings);
    if (result < 0)
      fail("H.264 cannot hold {}x{} pictures at {} a second; use another size", size.width,
           size.height, fps);
  }

  // A null frame flushes the encoder.
  void encode(const AVFrame* frame) {
    check(av_.avcodec_send_frame(codec_, frame));
    for (;;) {
      const int result = av_.avcodec_receive_packet(codec_, packet_);
      if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
      check(result);
      packet_->duration = 1;
      av_.av_packet_rescale_ts(packet_, codec_->time_base, format_->streams[0]->time_base);
      check(av_.av_interleaved_write_frame(format_, packet_));
    }
  }

  void check(int result) const {
    if (result >= 0) return;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_.av_strerror(result, cause.data(), cause.size());
    file_.fail_to_write(cause.data());
  }

  const Encoders av_;
  PendingFile file_;
  AVCodecContext* codec_ = nullptr;
  AVFormatContext* format_ = nullptr;
  AVFrame* frame_ = nullptr;
  AVPacket* packet_ = nullptr;
};

Mp4Writer::Mp4Writer(const Path& path, Size size, double fps)
    : encoder_(std::make_unique<Encoder>(path)) {
  encoder_->open(size, fps);
}

void Mp4Writer::add(const PlaneView& picture) { encoder_->add(picture); }
bool Mp4Writer::finish(bool replace) { return encoder_->finish(replace); }
Mp4Writer::~Mp4Writer() = default;

}  // namespace depthscope

#else

namespace depthscope {

class Mp4Writer::Encoder {};

Mp4Writer::Mp4Writer(const Path& path, Size /*size*/, double /*fps*/) {
  fail("{}: this build has no FFmpeg; install libavformat-dev and build again, or write .png",
       path.string());
}

void Mp4Writer::add(const PlaneView& /*picture*/) {}
bool Mp4Writer::finish(bool /*replace*/) { return false; }
Mp4Writer::~Mp4Writer() = default;

}  // namespace depthscope

#endif
