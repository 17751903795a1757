// HDF5 files, and MAT files of version 7.3, which are HDF5 with cells and struct arrays held by reference.
#include <map>

#include "core/io/container/container.hpp"
#include "core/io/container/hdf5_array.hpp"
#include "core/io/container/hdf5_file.hpp"
#include "core/io/container/limits.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

using hdf5::checked;
using hdf5::Handle;

constexpr std::size_t hdf5_longest_attribute = 4096;

// What the nodes of one file share.
struct Hdf5Tree {
  bool matlab = false;
  std::optional<std::map<hobj_ref_t, std::string>> paths;

  // HDF5 would search the whole file for each reference's path.
  const std::map<hobj_ref_t, std::string>& paths_by_reference(const Handle& object) {
    if (paths) return *paths;
    const auto collect = [](hid_t root, const char* name, const H5L_info_t* link, void* found) -> herr_t {
      hobj_ref_t reference{};
      if (link->type == H5L_TYPE_HARD && H5Rcreate(&reference, root, name, H5R_OBJECT, H5I_INVALID_HID) >= 0)
        static_cast<std::map<hobj_ref_t, std::string>*>(found)->emplace(reference, name);
      return 0;
    };
    std::map<hobj_ref_t, std::string> found;
    if (hobj_ref_t root{}; H5Rcreate(&root, object.id(), "/", H5R_OBJECT, H5I_INVALID_HID) >= 0)
      found[root] = "";
    if (H5Lvisit_by_name(object.id(), "/", H5_INDEX_NAME, H5_ITER_INC, collect, &found, H5P_DEFAULT) < 0)
      checked(H5I_INVALID_HID, "");
    return paths.emplace(std::move(found));
  }
};

class Hdf5Node : public Node {
 public:
  Hdf5Node(std::string path, hid_t object, std::shared_ptr<Hdf5Tree> tree)
      : Node(std::move(path)),
        object_(std::make_shared<Handle>(checked(object, this->path()))),
        group_(H5Iget_type(object) == H5I_GROUP),
        tree_(std::move(tree)) {}

  ArrayPtr array() override {
    hdf5::silence();
    if (!group_) return hdf5::dataset_array(object_, path(), tree_->matlab);
    // UFF and PICMUS keep a complex array as a group of two.
    const NodePtr real = field("real");
    const NodePtr imaginary = real ? field("imag") : nullptr;
    if (!imaginary || real->find("real") || imaginary->find("real")) return nullptr;
    return complex_array(real->require_array(""), imaginary->require_array(""));
  }

  std::string attribute(const std::string& name) override {
    hdf5::silence();
    if (H5Aexists(object_->id(), name.c_str()) <= 0) return {};
    const Handle attribute = checked(H5Aopen(object_->id(), name.c_str(), H5P_DEFAULT), path());
    const Handle type(H5Aget_type(attribute.id()));
    const Handle space(H5Aget_space(attribute.id()));
    if (H5Tget_class(type.id()) != H5T_STRING || H5Sget_simple_extent_npoints(space.id()) != 1) return {};
    std::string text;
    if (H5Tis_variable_str(type.id()) > 0) {
      char* characters = nullptr;
      if (H5Aread(attribute.id(), type.id(), static_cast<void*>(&characters)) >= 0 && characters != nullptr)
        text = characters;
      H5free_memory(characters);
    } else if (H5Tget_size(type.id()) <= hdf5_longest_attribute) {
      text.resize(H5Tget_size(type.id()));
      H5Aread(attribute.id(), type.id(), text.data());
    }
    return text.substr(0, text.find('\0'));
  }

  std::vector<std::string> attribute_names() override {
    hdf5::silence();
    std::vector<std::string> names;
    const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    // Attributes that cannot be listed should not hide the arrays.
    H5Aiterate2(object_->id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names);
    return names;
  }

  [[nodiscard]] bool may_have_gaps() const override { return true; }

  /// One field of one item of a struct array, which keeps each field as an array of references.
  NodePtr item_field(std::size_t index, const std::string& name, std::string item_path) {
    auto [column, is_new] = columns_.try_emplace(name);
    if (is_new) column->second = open_child(name);
    return column->second ? column->second->follow(index, std::move(item_path)) : nullptr;
  }

  std::vector<std::string> field_names() override {
    hdf5::silence();
    std::vector<std::string> names;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
      auto& collected = *static_cast<std::vector<std::string>*>(list);
      if (name[0] != '#') collected.emplace_back(name);  // MATLAB's own "#refs#" and "#subsystem#"
      return collected.size() > limits::children ? 1 : 0;
    };
    const herr_t status =
        group_ ? H5Literate(object_->id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names) : 0;
    if (status < 0) checked(status, path());
    if (status > 0) throw InputError("{} has more than {} members, the limit", path(), limits::children);
    return names;
  }

 protected:
  NodePtr field(const std::string& name) override { return unless_empty(open_child(name)); }

  ArrayPtr attribute_array(const std::string& name) override {
    hdf5::silence();
    if (name.empty() || H5Aexists(object_->id(), name.c_str()) == 0) return nullptr;
    const std::string whole = path_to("@" + name);
    return hdf5::attribute_array(checked(H5Aopen(object_->id(), name.c_str(), H5P_DEFAULT), whole), whole,
                                 tree_->matlab);
  }

  std::optional<std::size_t> list_size() override {
    if (!list_size_known_ && !path().empty()) list_size_ = count_items();
    list_size_known_ = true;
    return list_size_;
  }

  NodePtr list_item(std::size_t index) override;

 private:
  std::shared_ptr<Hdf5Node> open_child(const std::string& name) {
    hdf5::silence();
    if (!group_ || H5Lexists(object_->id(), name.c_str(), H5P_DEFAULT) <= 0) return nullptr;
    // A link may lead nowhere.
    H5L_info_t link{};
    H5Lget_info(object_->id(), name.c_str(), &link, H5P_DEFAULT);
    const hid_t object = H5Oopen(object_->id(), name.c_str(), H5P_DEFAULT);
    if (object < 0 && link.type != H5L_TYPE_HARD) return nullptr;
    return std::make_shared<Hdf5Node>(path_to(name), object, tree_);
  }

  static NodePtr unless_empty(const std::shared_ptr<Hdf5Node>& node) {
    if (!node || node->group_) return node;
    if (H5Iget_type(node->object_->id()) != H5I_DATASET) return nullptr;
    if (node->tree_->matlab) return H5Aexists(node->object_->id(), "MATLAB_empty") > 0 ? nullptr : node;
    return count_of(hdf5::dataset_shape(*node->object_, node->path())) == 0 ? nullptr : node;
  }

  std::optional<std::size_t> count_references() {
    if (group_) return std::nullopt;
    const Handle type(H5Dget_type(object_->id()));
    if (H5Tequal(type.id(), H5T_STD_REF_OBJ) <= 0) return std::nullopt;
    const std::size_t count = count_of(hdf5::dataset_shape(*object_, path()));
    if (count > limits::children)
      throw InputError("{} has {} items; the limit is {}", path(), count, limits::children);
    return count;
  }

  std::optional<std::size_t> count_items() {
    hdf5::silence();
    if (!group_) return count_references();
    if (!tree_->matlab) return std::nullopt;
    // The fields of a struct array have no class of their own, unlike a cell in a single struct.
    const std::vector<std::string> names = field_names();
    const auto first = names.empty() ? nullptr : open_child(names.front());
    return first && first->attribute("MATLAB_class").empty() ? first->count_references() : std::nullopt;
  }

  NodePtr follow(std::size_t index, std::string target_path) {
    hdf5::silence();
    if (references_.empty()) {
      std::vector<hobj_ref_t> references(count_references().value_or(0));
      if (!references.empty() &&
          H5Dread(object_->id(), H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, references.data()) < 0) {
        checked(H5I_INVALID_HID, path());
      }
      references_ = std::move(references);
    }
    if (index >= references_.size()) throw InputError("{} has no item {}", path(), index + 1);
    if (!tree_->matlab) {
      const auto& paths = tree_->paths_by_reference(*object_);
      const auto found = paths.find(references_[index]);
      if (found == paths.end()) return nullptr;  // It was never set, or its object has been deleted.
      target_path = found->second;
    }
    const hid_t target = H5Rdereference2(object_->id(), H5P_DEFAULT, H5R_OBJECT, &references_[index]);
    return unless_empty(std::make_shared<Hdf5Node>(std::move(target_path), target, tree_));
  }

  std::shared_ptr<Handle> object_;
  bool group_;
  std::shared_ptr<Hdf5Tree> tree_;
  bool list_size_known_ = false;
  std::optional<std::size_t> list_size_;
  std::vector<hobj_ref_t> references_;
  std::map<std::string, std::shared_ptr<Hdf5Node>> columns_;
};

class Hdf5StructItem : public Node {
 public:
  Hdf5StructItem(std::string path, std::shared_ptr<Hdf5Node> structs, std::size_t index)
      : Node(std::move(path)), structs_(std::move(structs)), index_(index) {}

 protected:
  std::vector<std::string> field_names() override { return structs_->field_names(); }
  NodePtr field(const std::string& name) override {
    return structs_->item_field(index_, name, path_to(name));
  }

 private:
  std::shared_ptr<Hdf5Node> structs_;
  std::size_t index_;
};

NodePtr Hdf5Node::list_item(std::size_t index) {
  std::string item_path = path_to(std::to_string(index + 1));
  if (!group_) return follow(index, std::move(item_path));
  return std::make_shared<Hdf5StructItem>(std::move(item_path),
                                          std::static_pointer_cast<Hdf5Node>(shared_from_this()), index);
}

// The signature is at the start, or after a block of the user's whose size is a power of two from 512.
bool has_hdf5_signature(Bytes& bytes) {
  for (std::uint64_t offset = 0; offset < bytes.size(); offset = std::max<std::uint64_t>(512, 2 * offset)) {
    if (bytes.peek(offset, 8) == "\x89HDF\r\n\x1a\n") return true;
  }
  return false;
}

}  // namespace

NodePtr open_hdf5(const std::filesystem::path& path) {
  const BytesPtr bytes = file_bytes(path);
  // The text in front of a MAT file's version varies with the writer.
  const bool matlab = bytes->peek(124, 4) == std::string_view("\0\2IM", 4) && bytes->peek(0, 4) != "\x89HDF";
  if (!matlab && !has_hdf5_signature(*bytes)) return nullptr;
  // HDF5 keeps the file open for as long as anything in it is.
  const Handle file = hdf5::open_file(path);
  return std::make_shared<Hdf5Node>("", H5Gopen2(file.id(), "/", H5P_DEFAULT),
                                    std::make_shared<Hdf5Tree>(Hdf5Tree{matlab}));
}

}  // namespace glbeam::io
