// For tests: test readers by name, with their replies changed after the fact.
#pragma once

#include <functional>
#include <memory>

#include "properties/mutants/mutants.h"

namespace splitcheck {

class TamperedSubject final : public Subject {
 public:
  using Tamper = std::function<void(const Request&, Reply&)>;

  explicit TamperedSubject(std::string_view reader, Tamper tamper = nullptr)
      : inner_(FindTestReader(reader)->make_in_process()),
        can_(inner_->capabilities()),
        tamper_(std::move(tamper)) {}

  Capabilities& can() { return can_; }
  const Capabilities& capabilities() const override { return can_; }

  void Read(const Request& request, Reply& reply) override {
    inner_->Read(request, reply);
    if (tamper_) tamper_(request, reply);
  }

  bool Restart(std::chrono::duration<double> most) override { return restart && restart(most); }

  std::function<bool(std::chrono::duration<double>)> restart;

 private:
  std::unique_ptr<Subject> inner_;
  Capabilities can_;
  Tamper tamper_;
};

// Passes each split's records through `edit`.
inline void EditSplits(Reply& reply,
                       const std::function<void(std::size_t, std::vector<std::string>&)>& edit) {
  const Reply old = std::exchange(reply, {});
  for (std::size_t split = 0, first = 0; split < old.split_ends.size(); ++split) {
    std::vector<std::string> records = old.records.Copy(first, old.split_ends[split]);
    first = old.split_ends[split];
    edit(split, records);
    for (const std::string& record : records) reply.records.Add(record);
    reply.EndSplit();
  }
}

inline bool IsSplit(const Request& request) { return request.amount || request.ranges.size() > 1; }

}  // namespace splitcheck
