#include "large_writer.h"

#include <algorithm>

#include "small_files.h"
#include "splitcheck/properties/large_layouts.h"

namespace splitcheck {

LargeWriter::LargeWriter(const ReadOptions& options, const TextSpace& space, bool plain,
                         Random& random)
    : options_(options),
      random_(random),
      space_(space),
      vocabulary_(options, space.dialect),
      terminators_(plain ? std::vector{vocabulary_.terminators().front()}
                         : vocabulary_.SomeTerminators(random)),
      letter_(vocabulary_.Encoded({vocabulary_.letters()[0]})),
      terminator_(vocabulary_.Encoded(terminators_.front())) {
  ChooseFiller(plain);
  CollectTokens(plain);
}

// An odd period meets the edges of a buffer at every phase, and shows pieces out of order.
void LargeWriter::ChooseFiller(bool plain) {
  std::string filler = vocabulary_.letters().substr(0, 7);
  const std::uint64_t choice = plain ? 100 : random_.Below(100);
  if (choice < 20) {
    filler = "\u20AC\U0001F600";
  } else if (choice < 35) {
    const std::string& oddity = vocabulary_.RandomOddity(random_);
    if (!vocabulary_.NeedsQuotes(oddity)) filler = oddity + filler.substr(0, random_.Below(3));
  }
  filler_ = vocabulary_.Encoded(filler);
}

void LargeWriter::CollectTokens(bool plain) {
  const auto add = [&](const std::string& token) { tokens_.push_back(vocabulary_.Encoded(token)); };
  const std::string& end = terminators_.front();
  if (options_.escape) add(*options_.escape + vocabulary_.Plainest());
  if (options_.quote) {
    for (const std::string& inner : {vocabulary_.terminators().front(), end, {*options_.quote}}) {
      add((end + vocabulary_.Quoted(inner)).append(end));
    }
  }
  for (const std::string& terminator : terminators_) add(terminator);
  add(end + end);
  add("\u20AC");
  add(end + std::string(kUtf8Bom));
  const std::string& oddity = vocabulary_.RandomOddity(random_);
  if (!plain && !vocabulary_.NeedsQuotes(oddity)) add(oddity);
  for (const std::string& miss : vocabulary_.near_misses()) {
    if (!vocabulary_.NeedsQuotes(miss)) add(plain || random_.Percent(50) ? miss : miss + end);
  }
}

const std::string& LargeWriter::PickToken() {
  return random_.Percent(35) ? terminator_ : random_.Pick(tokens_);
}

void LargeWriter::FillTo(std::uint64_t size) {
  while (content_.size() + filler_.size() <= size) content_ += filler_;
  while (content_.size() + letter_.size() <= size) content_ += letter_;
}

void LargeWriter::EndRecord() {
  content_ +=
      terminators_.size() == 1 ? terminator_ : vocabulary_.Encoded(random_.Pick(terminators_));
}

void LargeWriter::WriteRecord(std::uint64_t length) {
  FillTo(content_.size() + length);
  EndRecord();
}

void LargeWriter::WriteShortRecords(std::uint64_t count) {
  for (; count > 0; --count) WriteRecord(vocabulary_.unit() * random_.Below(4));
}

Case LargeWriter::Finish() {
  Splitting splitting;
  while (cuts_.size() >= MostSplits(content_.size())) {
    std::swap(cuts_[random_.Between(1, cuts_.size() - 1)], cuts_.back());
    cuts_.pop_back();
  }
  if (cuts_.empty()) cuts_.push_back(1 + random_.Below(content_.size() + 1));
  std::ranges::sort(cuts_);
  if (even_cuts()) {
    const std::uint64_t least =
        (content_.size() + MostSplits(content_.size())) / (MostSplits(content_.size()) + 1);
    const auto fits = std::ranges::lower_bound(cuts_, least);
    const std::uint64_t size = fits != cuts_.end() ? *fits : least;
    splitting = SplitSize{size};
    // A count gives splits of that size only if the file is a whole number of them.
    if (space_.capabilities.drive == Drive::kCount && content_.size() % size != 0 &&
        random_.Percent(80)) {
      FillTo((content_.size() / size + 1) * size);
    }
  } else {
    splitting = Cuts{std::move(cuts_)};
  }
  Case file = TextFile(space_, options_, std::move(content_));
  file.splitting = std::move(splitting);
  return file;
}

}  // namespace splitcheck
