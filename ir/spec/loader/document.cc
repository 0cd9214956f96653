#include "ir/spec/loader/document.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>
#include <pirkit/ir/program.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "ir/base/strings.h"

namespace pir::yaml {
namespace {

constexpr std::string_view kFormatVersion = "1";

// yaml-cpp takes hundreds of bytes for a node, and the loaders compare the items of a list in
// pairs.
constexpr size_t kMaxYamlBytes = size_t{1} << 20;
constexpr size_t kMaxValueBytes = 4096;
constexpr size_t kMaxItems = 128;
constexpr size_t kMaxKeys = 64;
constexpr size_t kMaxEntries = 10'000;

Location LocationOf(const YAML::Mark& mark) {
  return mark.is_null() ? Location() : Location::Text(mark.line + 1, mark.column + 1);
}

class FileReader {
 public:
  FileReader(std::string_view file, Arena& arena)
      : arena_(arena),
        file_(arena.Copy(file)),
        family_(arena.Copy(std::filesystem::path(file).stem().string())) {}

  Text At(const YAML::Node& node) const { return {{}, file_, LocationOf(node.Mark())}; }

  Text Scalar(const YAML::Node& node) {
    if (!node.IsScalar())
      At(node).Fail("expected text here; write a list as 'x, y', without brackets or dashes");
    if (node.Scalar().size() > kMaxValueBytes) {
      At(node).Fail(fmt::format("this is longer than the limit of {} bytes", kMaxValueBytes));
    }
    text_bytes_ += node.Scalar().size();
    if (text_bytes_ > kMaxYamlBytes) {
      At(node).Fail("with its aliases written out, the file is larger than the limit of 1 MiB");
    }
    return {arena_.Copy(node.Scalar()), file_, LocationOf(node.Mark())};
  }

  void ReadSection(const Text& key, const YAML::Node& section, bool allows_lists,
                   std::vector<Entry>& entries) {
    if (section.IsNull()) return;
    if (!section.IsMap()) key.Fail(Quote(key.value) + " must be a mapping from names to entries");
    absl::flat_hash_map<std::string_view, Text> seen;
    for (const Entry& entry : entries) seen.emplace(entry.name.value, entry.name);
    for (const auto& item : section) {
      const Text name = Scalar(item.first);
      if (const auto [first, is_new] = seen.emplace(name.value, name); !is_new) {
        name.Fail(fmt::format("{} is defined twice; the first is at {}:{}", Quote(name.value),
                              first->second.file, first->second.location.line()));
      }
      if (!allows_lists || !item.second.IsSequence() || item.second.size() == 0) {
        entries.push_back(ReadEntry(name, item.second));
        continue;
      }
      for (const auto& choice : item.second) entries.push_back(ReadEntry(name, choice));
    }
  }

  // Those of the two sections that the file has. It may also state its version.
  std::vector<std::pair<Text, YAML::Node>> Sections(const YAML::Node& root, std::string_view first,
                                                    std::string_view second) {
    std::vector<std::pair<Text, YAML::Node>> sections;
    std::vector<std::string_view> seen;
    for (const auto& item : root) {
      const Text key = Scalar(item.first);
      if (std::ranges::count(seen, key.value) != 0)
        key.Fail("the key " + Quote(key.value) + " appears twice");
      seen.push_back(key.value);
      if (key.value == first || key.value == second) {
        sections.emplace_back(key, item.second);
      } else if (key.value != "version") {
        key.Fail(fmt::format("unknown key {}; a file has 'version', '{}' and '{}'",
                             Quote(key.value), first, second));
      } else if (const Text version = Scalar(item.second); version.value != kFormatVersion) {
        version.Fail(fmt::format("the file has format version {}, and this pirkit reads version {}",
                                 Quote(version.value), kFormatVersion));
      }
    }
    return sections;
  }

  Entry ReadEntry(const Text& name, const YAML::Node& node) {
    if (++entry_count_ > kMaxEntries) {
      name.Fail(fmt::format("the file has more than the limit of {} entries", kMaxEntries));
    }
    Entry entry{name, family_, {}};
    if (node.IsNull()) return entry;
    if (!node.IsMap()) name.Fail("the entry " + Quote(name.value) + " must be a mapping");
    if (node.size() > kMaxKeys) {
      name.Fail(fmt::format("the entry has more than the limit of {} keys", kMaxKeys));
    }
    for (const auto& field : node) {
      const Text key = Scalar(field.first);
      if (entry.Find(key.value) != nullptr)
        key.Fail("the key " + Quote(key.value) + " appears twice");
      if (field.second.IsNull()) key.Fail("the key " + Quote(key.value) + " has no value");
      entry.fields.emplace_back(key, Scalar(field.second));
    }
    return entry;
  }

 private:
  Arena& arena_;
  std::string_view file_;
  std::string_view family_;
  size_t text_bytes_ = 0;
  size_t entry_count_ = 0;
};

// Where a second document starts, if one does. YAML::LoadAll cannot tell: at a stray ',' its parser
// stands still, and gives empty documents until the memory ends.
std::optional<Location> FindSecondDocument(const std::string& text) {
  struct Starts : YAML::EventHandler {
    using Mark = const YAML::Mark&;
    using String = const std::string&;
    void OnDocumentStart(Mark mark) override { last = LocationOf(mark); }
    void OnDocumentEnd() override {}
    void OnNull(Mark, YAML::anchor_t) override {}
    void OnAlias(Mark, YAML::anchor_t) override {}
    void OnScalar(Mark, String, YAML::anchor_t, String) override {}
    void OnSequenceStart(Mark, String, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(Mark, String, YAML::anchor_t, YAML::EmitterStyle::value) override {}
    void OnMapEnd() override {}
    Location last = {};
  } starts;
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  parser.HandleNextDocument(starts);
  if (!parser.HandleNextDocument(starts)) return std::nullopt;
  return starts.last;
}

// yaml-cpp reports these causes by their symptoms, such as "illegal map value".
Error ExplainSyntax(const YAML::Exception& fault, std::string_view text, const std::string& file) {
  const bool is_utf16 = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
  if (!is_utf16 && text.find('\0') != std::string_view::npos)
    return Error("this is a binary file, not op specs and rules in YAML", {}, file);
  std::string message = "not valid YAML: " + fault.msg;
  if (text.find("\n\t") != std::string_view::npos) message += "; indent with spaces, not tabs";
  // This is all that yaml-cpp says when it reaches its limit of depth.
  if (fault.msg == YAML::ErrorMsg::BAD_FILE) message = "the YAML is nested too deeply";
  return Error(message, LocationOf(fault.mark), file);
}

YAML::Node Parse(std::string_view yaml, std::string_view file) {
  if (yaml.size() > kMaxYamlBytes) {
    throw Error("larger than the limit of 1 MiB; split it into several files", {},
                std::string(file));
  }
  std::string text(StripBom(yaml));
  // YAML allows lines to end in CR alone, but yaml-cpp does not.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  if (text.find("\x1b[") != std::string::npos && text.find('\0') == std::string::npos) {
    throw Error("the text holds terminal colour codes; copy it again without colour", {},
                std::string(file));
  }
  try {
    if (const std::optional<Location> second = FindSecondDocument(text)) {
      throw Error("expected one YAML mapping, but this is no part of it", *second,
                  std::string(file));
    }
    if (const YAML::Node root = YAML::Load(text); root.IsMap()) return root;
  } catch (const YAML::Exception& fault) {
    throw ExplainSyntax(fault, text, std::string(file));
  }
  throw Error("expected one YAML mapping, with the key 'ops' or 'rules'", Location::Text(1),
              std::string(file));
}

}  // namespace

void Text::Fail(std::string message) const {
  throw Error(std::move(message), location, std::string(file));
}

std::vector<std::string_view> Text::Items() const {
  std::vector<std::string_view> items = Split(value, ",");
  if (items.size() > kMaxItems)
    Fail(fmt::format("the list has more than the limit of {} items", kMaxItems));
  return items;
}

const Text* Entry::Find(std::string_view key) const {
  for (const auto& [known, value] : fields) {
    if (known.value == key) return &value;
  }
  return nullptr;
}

void Entry::AllowOnly(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : fields) {
    if (std::find(keys.begin(), keys.end(), key.value) != keys.end()) continue;
    key.Fail(fmt::format("unknown key {} in {}{}", Quote(key.value), Quote(name.value),
                         DidYouMean(key.value, keys)));
  }
}

void Document::Read(std::string_view yaml, std::string_view file, Arena& arena) {
  FileReader reader(file, arena);
  for (const auto& [key, section] : reader.Sections(Parse(yaml, file), "ops", "rules")) {
    const bool is_rules = key.value == "rules";
    reader.ReadSection(key, section, is_rules, is_rules ? rules : ops);
  }
}

ProfileDocument ReadProfileDocument(std::string_view yaml, std::string_view file, Arena& arena) {
  FileReader reader(file, arena);
  ProfileDocument document;
  for (const auto& [key, section] : reader.Sections(Parse(yaml, file), "runtime", "ops")) {
    if (key.value == "ops") reader.ReadSection(key, section, false, document.ops);
    if (key.value == "runtime") document.runtime = reader.ReadEntry(key, section);
  }
  if (document.runtime.name.value.empty())
    throw Error("a profile needs the key 'runtime'", Location::Text(1), std::string(file));
  return document;
}

ReleaseSet ParseReleases(std::string_view range, const Text& where) {
  const auto position = [&](std::string_view name, int open_end) {
    if (name.empty()) return open_end;
    const std::optional<Release> release = FindRelease(name);
    if (!release) where.Fail("unknown release " + Quote(name));
    return static_cast<int>(*release);
  };
  const size_t dots = range.find("..");
  const int first = position(range.substr(0, dots), 0);
  const int last = position(dots == std::string_view::npos ? range : range.substr(dots + 2), 31);
  if (range.empty() || first > last) where.Fail("the release range " + Quote(range) + " is empty");
  return {(~uint32_t{0} << first) & (~uint32_t{0} >> (31 - last))};
}

ReleaseSet ReleasesOf(const Entry& entry) {
  const Text* const ranges = entry.Find("releases");
  if (ranges == nullptr) return {};
  ReleaseSet releases{0};
  for (const std::string_view range : ranges->Items()) {
    releases.bits |= ParseReleases(range, *ranges).bits;
  }
  if (releases.bits == 0) ranges->Fail("the list of releases is empty");
  return releases;
}

std::string_view QualifiedOpName(const Text& name, Arena& arena) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.';
  };
  if (name.value.empty() || !std::all_of(name.value.begin(), name.value.end(), is_allowed)) {
    name.Fail(Quote(name.value) + " is not the name of an op");
  }
  if (name.value.find('.') != std::string_view::npos) return name.value;
  return arena.Copy(fmt::format("pd_op.{}", name.value));
}

void CheckLiteral(AttrType type, std::string_view literal, const Text& where) {
  try {
    ParseLiteral(Program().context(), type, literal);
  } catch (const Error& error) {
    where.Fail(error.diagnostics()[0].message);
  }
}

}  // namespace pir::yaml
