// NumPy's .npz: a ZIP archive of .npy files. Slashes in their names make groups.
#include <set>

#include "core/io/container/container.hpp"
#include "core/io/container/zip.hpp"

namespace glbeam::io {
namespace {

constexpr std::string_view npz_suffix = ".npy";

struct NpzArchive {
  BytesPtr bytes;
  std::map<std::string, ZipMember> arrays;  ///< By path.
};

class NpzNode : public Node {
 public:
  NpzNode(std::string path, std::shared_ptr<const NpzArchive> archive)
      : Node(std::move(path)), archive_(std::move(archive)) {}

  ArrayPtr array() override {
    const auto found = archive_->arrays.find(path());
    if (found == archive_->arrays.end()) return nullptr;
    try {
      const NodePtr file = open_npy(zip_member_bytes(archive_->bytes, found->second));
      if (!file) throw InputError("it is no .npy file");
      return file->array();
    } catch (const NoNumbers&) {
      return nullptr;
    } catch (const InputError& cause) {
      throw InputError("{} cannot be read: {}", path(), cause.what());
    }
  }

 protected:
  std::vector<std::string> field_names() override {
    const std::string prefix = path().empty() ? "" : path() + "/";
    std::set<std::string> names;
    for (auto at = archive_->arrays.lower_bound(prefix); starts_with(at, prefix); ++at)
      names.insert(at->first.substr(prefix.size(), at->first.find('/', prefix.size()) - prefix.size()));
    return {names.begin(), names.end()};
  }

  NodePtr field(const std::string& name) override {
    const std::string prefix = path_to(name) + "/";
    const bool exists =
        archive_->arrays.contains(path_to(name)) || starts_with(archive_->arrays.lower_bound(prefix), prefix);
    return exists ? std::make_shared<NpzNode>(path_to(name), archive_) : nullptr;
  }

 private:
  [[nodiscard]] bool starts_with(std::map<std::string, ZipMember>::const_iterator at,
                                 const std::string& prefix) const {
    return at != archive_->arrays.end() && at->first.starts_with(prefix);
  }

  std::shared_ptr<const NpzArchive> archive_;
};

}  // namespace

NodePtr open_npz(const BytesPtr& bytes) {
  if (!first_zip_name(*bytes).ends_with(npz_suffix)) return nullptr;
  const auto archive = std::make_shared<NpzArchive>(NpzArchive{bytes});
  for (const auto& [name, member] : zip_members(*bytes)) {
    if (!name.ends_with(npz_suffix)) continue;
    const std::size_t start = name.find_first_not_of('/');
    const std::string path = name.substr(start, name.size() - npz_suffix.size() - start);
    if (!path.empty()) archive->arrays[path] = member;
  }
  return std::make_shared<NpzNode>("", archive);
}

}  // namespace glbeam::io
