#include "tests/fuzz/targets/containers.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstdint>

#include "core/io/container/container.hpp"
#include "core/io/container/unverified.hpp"

namespace glbeam::test {
namespace {

constexpr std::size_t most_walked_nodes = 200;
constexpr std::size_t most_walked_values = 1 << 16;

// Reads the last corner of a large array, and all of a small one.
void read_corner(io::Array& array) {
  io::Box box{io::Shape(array.shape().size()), array.shape()};
  for (std::size_t axis = 0; io::count_of(box.count) > most_walked_values; ++axis) {
    box.first[axis] = box.count[axis] - 1;
    box.count[axis] = 1;
  }
  const io::Number as = array.format().number <= io::Number::int16 ? io::Number::int16 : io::Number::float32;
  std::vector<std::byte> values(io::count_of(box.count) * (array.format().complex ? 2 : 1) *
                                io::bytes_of(as));
  array.read(box, as, values);
  for (const io::BytesPtr& bytes : array.unverified()) bytes->verify(io::endless_patience);
}

void walk_container(const io::NodePtr& root) {
  if (!root) throw InputError("the signature is missing");
  std::vector nodes{root};
  std::size_t tried = 0;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const io::NodePtr node = nodes[index];
    if (const io::ArrayPtr array = node->array()) read_corner(*array);
    for (const std::string& name : node->names()) {
      if (++tried > most_walked_nodes) break;
      if (io::NodePtr child = node->find(name)) nodes.push_back(std::move(child));
    }
  }
}

std::string little_endian(std::uint64_t value, std::size_t size) {
  std::string bytes;
  for (; bytes.size() < size; value >>= 8U) bytes += static_cast<char>(value & 0xffU);
  return bytes;
}

std::string zlib_stream(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, '\0');
  compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
            bytes.size(), Z_BEST_SPEED);
  return stream.substr(0, size);
}

struct MatSeed {
  [[nodiscard]] std::string word(std::size_t value) const {
    std::string bytes = little_endian(value, 4);
    if (big_endian) std::reverse(bytes.begin(), bytes.end());
    return bytes;
  }

  [[nodiscard]] std::string element(std::size_t type, std::string contents) const {
    const std::size_t size = contents.size();
    const bool packed = size > 0 && size <= 4;
    contents.resize(packed ? 4 : (size + 7) / 8 * 8);
    return (packed ? word(size << 16U | type) : word(type) + word(size)) + contents;
  }

  [[nodiscard]] std::string matrix(const std::string& name, std::size_t flags, std::size_t rows,
                                   std::size_t columns, const std::string& contents) const {
    return element(14, element(6, word(flags) + word(0)) + element(5, word(rows) + word(columns)) +
                           element(1, name) + contents);
  }

  // Complex int16, doubles stored as bytes, text and nothing: in a cell, and in an array of two structs.
  [[nodiscard]] std::vector<std::string> variables() const {
    const std::string part = element(3, std::string(12, '\1'));
    const std::string members = matrix("", 0x80a, 3, 2, part + part) + matrix("", 6, 1, 1, element(2, "\7")) +
                                matrix("", 4, 1, 3, element(16, "abc")) + element(14, "");
    const std::string fields = element(5, word(4)) + element(1, std::string("rf\0\0fs\0\0", 8));
    return {matrix("cells", 1, 2, 2, members), matrix("scan", 2, 1, 2, fields + members),
            matrix("rf", 7, 2, 2, element(7, std::string(16, '\2')))};
  }

  [[nodiscard]] std::string header(char first) const {
    return std::string(124, first) + std::string(big_endian ? "\1\0MI" : "\0\1IM", 4);
  }

  [[nodiscard]] std::string compressed(std::string_view variable) const {
    const std::string stream = zlib_stream(variable);
    return word(15) + word(stream.size()) + stream;
  }

  bool big_endian = false;
};

std::string npz_seed(bool deflated, bool zip64) {
  const std::string dictionary = "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }\n";
  const std::string file = "\x93NUMPY\1" + std::string(1, '\0') + little_endian(dictionary.size(), 2) +
                           dictionary + std::string(12, '\1');
  const std::string stream = zlib_stream(file);
  const std::string stored = deflated ? stream.substr(2, stream.size() - 6) : file;
  const auto narrow = [&](std::size_t value) { return little_endian(zip64 ? 0xffffffff : value, 4); };
  std::string members;
  std::string directory;
  for (const std::string name : {"rf.npy", "scan/fs.npy"}) {
    const std::string extra = !zip64 ? ""
                                     : little_endian(24 << 16 | 1, 4) + little_endian(file.size(), 8) +
                                           little_endian(stored.size(), 8) + little_endian(members.size(), 8);
    const std::string shared = little_endian(45, 4) + little_endian(deflated ? 8 : 0, 6) +
                               little_endian(io::continued_crc(0, std::as_bytes(std::span(file))), 4) +
                               narrow(stored.size()) + narrow(file.size()) + little_endian(name.size(), 2) +
                               little_endian(extra.size(), 2);
    directory += fmt::format("PK\1\2\3\3{}{}{}{}{}", shared, little_endian(0, 10), narrow(members.size()),
                             name, extra);
    members += fmt::format("PK\3\4{}{}{}{}", shared, name, extra, stored);
  }
  std::string archive = members + directory;
  if (zip64) {
    archive += "PK\6\6" + little_endian(44, 20) + little_endian(2, 8) + little_endian(2, 8) +
               little_endian(directory.size(), 8) + little_endian(members.size(), 8) + "PK\6\7" +
               little_endian(0, 4) + little_endian(archive.size(), 8) + little_endian(1, 4);
  }
  return archive + "PK\5\6" + little_endian(0, 4) + little_endian(2 << 16 | 2, 4) + narrow(directory.size()) +
         narrow(members.size()) + little_endian(0, 2);
}

}  // namespace

void read_mat(std::string_view input) {
  std::string file(input);
  if (file.size() > 128 && file[0] == 'z')
    file = file.substr(0, 128) + MatSeed{file[126] == 'M'}.compressed(input.substr(128));
  walk_container(io::open_mat(io::memory_bytes(file)));
}

std::vector<std::string> mat_seeds() {
  std::vector<std::string> seeds;
  for (const MatSeed seed : {MatSeed{false}, MatSeed{true}}) {
    std::string plain = seed.header(' ');
    std::string compressed = plain;
    for (const std::string& variable : seed.variables()) {
      plain += variable;
      compressed += seed.compressed(variable);
      seeds.push_back(seed.header('z') + variable);
    }
    seeds.insert(seeds.end(), {plain, compressed});
  }
  return seeds;
}

void read_npz(std::string_view input) { walk_container(io::open_npz(io::memory_bytes(std::string(input)))); }

std::vector<std::string> npz_seeds() {
  return {npz_seed(false, false), npz_seed(true, false), npz_seed(false, true), npz_seed(true, true)};
}

}  // namespace glbeam::test
