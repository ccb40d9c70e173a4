// A test reader that is one function.
#pragma once

#include <functional>
#include <vector>

#include "properties/mutants/mutants.h"

namespace splitcheck::mutants {

class SimpleReader final : public Subject {
 public:
  // It reports an error by throwing.
  using ReadRequest = std::function<void(const Request&, Reply&)>;
  using WriteFile = std::function<WriteReply(const WrittenRecords&)>;

  SimpleReader(Capabilities can, ReadRequest read, WriteFile write)
      : can_(std::move(can)), read_(std::move(read)), write_(std::move(write)) {}

  const Capabilities& capabilities() const override { return can_; }

  void Read(const Request& request, Reply& reply) override {
    try {
      read_(request, reply);
    } catch (const std::exception& error) {
      reply.End(Outcome::kError, error.what());
    }
  }

  WriteReply Write(const WrittenRecords& records, const Settings& /*settings*/) override {
    return write_(records);
  }

 private:
  Capabilities can_;
  ReadRequest read_;
  WriteFile write_;
};

// One row of a table of readers. `trait` picks the behaviour. A right one has no trigger.
template <typename Trait>
struct ReaderRow {
  const char* name;
  Trait trait;
  std::size_t trigger_size;
  const char* summary;

  TestReader With(Capabilities can, const SimpleReader::ReadRequest& read,
                  const SimpleReader::WriteFile& write = nullptr) const {
    can.name = name;
    return {name, summary, trigger_size != 0, trigger_size, /*needs_process=*/false, [=] {
              return std::make_unique<SimpleReader>(can, read, write);
            }};
  }
};

}  // namespace splitcheck::mutants
