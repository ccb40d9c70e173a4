// Parsers that are fed chunks: of server-sent events, and of multipart bodies.
#include <optional>
#include <utility>

#include "readers.h"

namespace splitcheck::mutants::grammars {
namespace {

// A record is an event's data.
class Sse : public ChunkReader {
 protected:
  void Feed(std::string_view chunk) override {
    for (const char byte : chunk) {
      const bool ends_crlf = std::exchange(after_cr_, byte == '\r') && byte == '\n';
      if (ends_crlf) continue;
      EndsLine(byte) ? EndLine() : line_.push_back(byte);
    }
  }

  virtual bool EndsLine(char byte) const { return byte == '\r' || byte == '\n'; }
  virtual void Dispatch(std::string data) { records_.push_back(std::move(data)); }

  std::string line_;
  bool after_cr_ = false;

 private:
  void EndLine() {
    if (std::exchange(first_line_, false) && line_.starts_with("\uFEFF")) line_.erase(0, 3);
    if (line_ == "data" || line_.starts_with("data:")) {
      data_ = (data_ ? std::move(*data_) + '\n' : "") + line_.substr(4);
    } else if (line_.empty() && data_) {
      Dispatch(*std::exchange(data_, {}));
    }
    line_.clear();
  }

  bool first_line_ = true;
  std::optional<std::string> data_;
};

class SsePartLineDropped : public Sse {
  void Feed(std::string_view chunk) override {
    line_.clear();
    Sse::Feed(chunk);
  }
};

class SseDecodesEachChunk : public Sse {
  void Feed(std::string_view chunk) override {
    for (; !chunk.empty() && (chunk[0] & 0xC0) == 0x80; chunk.remove_prefix(1)) Sse::Feed("\uFFFD");
    Sse::Feed(chunk);
  }
};

class SseOneEventPerLaterChunk : public Sse {
  void Feed(std::string_view chunk) override {
    most_ = most_ ? records_.size() + 1 : kNowhere;
    Sse::Feed(chunk);
  }
  void Dispatch(std::string data) override {
    if (records_.size() < most_) Sse::Dispatch(std::move(data));
  }

  std::optional<std::size_t> most_;
};

class SseHeldCrNeverFlushed : public Sse {
  void Feed(std::string_view chunk) override {
    std::string text = std::exchange(held_, "").append(chunk);
    if (text.ends_with('\r')) {
      held_ = "\r";
      text.pop_back();
    }
    Sse::Feed(text);
  }

  std::string held_;
};

class SseSettlesCr : public Sse {
 protected:
  void Feed(std::string_view chunk) override {
    after_cr_ = false;
    Sse::Feed(chunk);
  }
};

class SseSettlesCrInLongChunks : public Sse {
  void Feed(std::string_view chunk) override {
    constexpr std::size_t kBuffer = 10'000;
    for (; chunk.size() > kBuffer; chunk.remove_prefix(kBuffer), after_cr_ = false) {
      Sse::Feed(chunk.substr(0, kBuffer));
    }
    Sse::Feed(chunk);
  }
};

class SseFirstChunkDecides : public Sse {
  void Feed(std::string_view chunk) override {
    // A first chunk that ends on its only CR is taken to show that lines end with CR alone.
    if (!only_cr_)
      only_cr_ =
          !chunk.empty() && chunk.find_first_of("\r\n") == chunk.size() - 1 && chunk.back() == '\r';
    Sse::Feed(chunk);
  }
  bool EndsLine(char byte) const override { return *only_cr_ ? byte == '\r' : Sse::EndsLine(byte); }

  std::optional<bool> only_cr_;
};

// A record is a part, with its headers.
class Multipart : public ChunkReader {
 protected:
  static constexpr std::string_view kDelimiter = "\r\n--boundary";

  void Feed(std::string_view chunk) override {
    pending_ += chunk;
    std::string_view rest = pending_;
    while (!closed_) {
      if (after_delimiter_) {
        if (!KnowsIfClosed(rest)) break;
        closed_ = rest.starts_with("--");
        after_delimiter_ = false;
        if (!closed_) part_.emplace();
        continue;
      }
      const std::size_t at = rest.find(kDelimiter);
      const std::size_t data = at != kNowhere ? at : rest.size() - HeldBack(rest);
      if (part_) part_->append(rest.substr(0, data));
      rest.remove_prefix(data);
      if (at == kNowhere) break;
      if (part_) records_.push_back(*std::exchange(part_, {}));
      rest.remove_prefix(kDelimiter.size());
      after_delimiter_ = true;
    }
    pending_ = closed_ ? "" : std::string(rest);
  }

  // How many bytes at the end may be the start of a delimiter.
  virtual std::size_t HeldBack(std::string_view text) const {
    std::size_t length = kDelimiter.size() - 1;
    while (!text.ends_with(kDelimiter.substr(0, length))) --length;
    return length;
  }
  virtual bool KnowsIfClosed(std::string_view rest) const { return rest.size() >= 2; }

  std::optional<std::string> part_;

 private:
  std::string pending_ = "\r\n";
  bool after_delimiter_ = false;
  bool closed_ = false;
};

class MultipartCrLeaks : public Multipart {
  std::size_t HeldBack(std::string_view text) const override {
    return text.ends_with('\r') ? 0 : Multipart::HeldBack(text);
  }
};

class MultipartLateDashes : public Multipart {
  bool KnowsIfClosed(std::string_view /*rest*/) const override { return true; }
  void Finish() override {
    if (part_) records_.push_back(*part_);
  }
};

}  // namespace

ReaderTable StreamReaders() {
  return {{"right-sse", kNoFault, "server-sent events, fed in chunks", Of("sse", Sse())},
          {"sse-part-line-dropped", 6, "forgets the part of a line that ends a chunk",
           Of("sse", SsePartLineDropped())},
          {"sse-decodes-each-chunk", 14, "decodes UTF-8 chunk by chunk",
           Of("sse", SseDecodesEachChunk())},
          {"sse-one-event-per-chunk", 12, "handles only one event in each later chunk",
           Of("sse", SseOneEventPerLaterChunk())},
          {"sse-held-cr-never-flushed", 6, "holds back a last CR, and never lets it go",
           Of("sse", SseHeldCrNeverFlushed())},
          {"sse-settles-cr", 12, "takes a CR that ends a chunk for a line end",
           Of("sse", SseSettlesCr())},
          {"sse-settles-cr-10000", 10'007, "the same, at the end of a 10,000-byte buffer",
           Of("sse", SseSettlesCrInLongChunks())},
          {"sse-first-chunk-decides", 7, "guesses the line end from the first chunk",
           Of("sse", SseFirstChunkDecides())},
          {"right-multipart", kNoFault, "a multipart body, fed in chunks",
           Of("multipart", Multipart())},
          {"multipart-cr-leaks", 70, "a CR that ends a chunk is data, though a boundary follows",
           Of("multipart", MultipartCrLeaks())},
          {"multipart-late-dashes", 70, "does not wait for the dashes after the last boundary",
           Of("multipart", MultipartLateDashes())}};
}

}  // namespace splitcheck::mutants::grammars
