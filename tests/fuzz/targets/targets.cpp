#include "tests/fuzz/targets/targets.hpp"
#include "core/schemes/resolve.hpp"

#include <algorithm>
#include <cstring>

#include "core/io/bp/reader.hpp"
#include "core/io/container/container.hpp"
#include "core/io/description/description.hpp"
#include "core/live/setup.hpp"
#include "core/stages/beamform/plan.hpp"
#include "meta/compiler/emit.hpp"
#include "meta/compiler/lexer.hpp"
#include "tests/fuzz/targets/containers.hpp"
#include "tests/fuzz/targets/framing.hpp"
#include "tests/io/bp/drafts.hpp"
#include "tests/live/blocks.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {
namespace {

using Seeds = std::vector<std::string>;

constexpr std::size_t most_read_bytes = 1 << 20;

template <class Refusal, void (*work)(std::string_view)>
std::string refusal_of(std::string_view input) {
  try {
    work(input);
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return {};
}

Seeds files_in(const std::string& folder, std::string_view extension) {
  Seeds files;
  for (const auto& entry : std::filesystem::directory_iterator(GLBEAM_SOURCE_DIR "/" + folder)) {
    if (entry.path().extension() == extension) files.push_back(read_file(entry.path()));
  }
  std::sort(files.begin(), files.end());
  return files;
}

// A zstd stream of zeros that does not state its size.
std::string zstd_zeros(int count) {
  return Draft().put(0, 0xFD2FB528, std::uint16_t{0x5800}, count << 3 | 3).bytes;
}

// The files beside an input: a side file for a .bp file, and samples for a description.
const TemporaryFolder& fuzz_folder() {
  static const TemporaryFolder folder;
  if (!std::filesystem::exists(folder / "rf.bin")) {
    write_file(folder / "scan_00.zst", zstd_zeros(4800));
    write_file(folder / "rf.bin", Draft().frames_at(0, 12).bytes.substr(0, 9216));
  }
  return folder;
}

// What a wild number breaks is often not the parser, but the choices and the plan made from it.
void plan_and_read(Source& source) {
  const Recipe recipe = resolve(source.acquisition(), {});
  make_plan({recipe, {}});
  if (recipe.raw.frame_bytes() > most_read_bytes || source.frame_count() > 1000) return;
  std::vector<std::byte> frame(recipe.raw.frame_bytes());
  source.read(source.frame_count() - 1, frame);
}

void compile_meta(std::string_view input) { meta::compile({{"meta/input.meta", std::string(input)}}); }

// The first seed is all modules that make C++ as one, since they use each other's names.
Seeds meta_seeds() {
  Seeds seeds(1);
  for (const std::string& file : files_in("meta", ".meta")) {
    if (file.find("\nlibrary ") == std::string::npos) seeds.front() += file;
    if (refusal_of<meta::Error, compile_meta>(file).empty()) seeds.push_back(file);
  }
  return seeds;
}

void read_bp(std::string_view input) {
  write_file(fuzz_folder() / "scan.bp", input);
  plan_and_read(*io::open_bp(fuzz_folder() / "scan.bp", {}));
}

Seeds bp_seeds() {
  Draft version_1;
  version_1.put(0, bp_magic, 1, 1, 200, 2, 2, 3, 32, 2, 2, 1, 3e-4F, 3e-4F).identity_at(56);
  version_1.put(120, 0x10000).put(3704, 1540.0F, 5e6F, 20e6F, 0.0F, 1);
  const std::string compressed = version_2_draft().put(40, 1).bytes.substr(0, 400) + zstd_zeros(4800);
  return {version_1.bytes,
          version_2_draft().bytes,
          version_2_draft().put(164, 2).bytes,
          version_2_draft().put(164, 5).put(216, 300).bytes,
          compressed,
          version_3_draft().bytes,
          version_4_draft().bytes,
          stack_draft().bytes,
          hexdoppler_draft().bytes};
}

void read_npy(std::string_view input) {
  const io::NodePtr root = io::open_npy(io::memory_bytes(std::string(input)));
  if (!root) throw InputError("not a .npy file");
  io::Array& array = *root->array();
  std::vector<double> values(io::count_of(array.shape()) * (array.format().complex ? 2 : 1));
  array.read({io::Shape(array.shape().size()), array.shape()}, io::Number::float64,
             std::as_writable_bytes(std::span(values)));
}

Seeds npy_seeds() {
  Seeds seeds;
  for (const std::string header : {"{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3, 4), }\n",
                                   "{'descr': '>c8', 'fortran_order': True, 'shape': (3L, 2L), }\n",
                                   "{'descr': '<f2', 'fortran_order': False, 'shape': (), }\n"}) {
    const Draft start = Draft{"\x93NUMPY\1"}.put(8, static_cast<std::uint16_t>(header.size()));
    seeds.push_back(start.bytes + header + std::string(48, '\1'));
  }
  return seeds;
}

void read_description(std::string_view input) {
  plan_and_read(*io::open_description(input, fuzz_folder().path(), {}, fuzz_folder() / "rf.bin"));
}

void check_live_block(std::string_view input) {
  std::string bytes(input);
  bytes.resize(sizeof(live::Block));
  live::check_block(std::as_bytes(std::span(bytes)), live::Budget({}));
}

Seeds live_seeds() {
  Seeds seeds;
  live::Block block = live::forces_block();
  block.parameters.single_orientation = block.parameters.single_focus = 1;
  block.parameters.transmit_receive_orientation = 0x12;
  block.parameters.focal_vector[1] = -0.01F;
  for (const auto kind : {BeamformerAcquisitionKind_FORCES, BeamformerAcquisitionKind_UHERCULES,
                          BeamformerAcquisitionKind_RCA_VLS}) {
    block.parameters.acquisition_kind = kind;
    std::memcpy(seeds.emplace_back(sizeof block, '\0').data(), &block, sizeof block);
  }
  return seeds;
}

}  // namespace

std::vector<FuzzTarget> fuzz_targets() {
  return {{"meta", refusal_of<meta::Error, compile_meta>, meta_seeds},
          {"bp", refusal_of<InputError, read_bp>, bp_seeds},
          {"npy", refusal_of<InputError, read_npy>, npy_seeds},
          {"npz", refusal_of<InputError, read_npz>, npz_seeds},
          {"mat", refusal_of<InputError, read_mat>, mat_seeds},
          {"description", refusal_of<InputError, read_description>,
           [] { return files_in("tests/fuzz/descriptions", ".toml"); }},
          {"live", refusal_of<live::Refusal, check_live_block>, live_seeds},
          {"framing", talk_to_server, framing_seeds}};
}

}  // namespace glbeam::test
