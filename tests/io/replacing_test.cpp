// A save replaces a file in one step, wherever the path leads and whatever else is saving.

#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <functional>
#include <limits>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "io/saves.hpp"

using namespace typenet;

namespace {

std::function<int(int)> at_fsync;

}  // namespace

// Stands in for the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int file) { return at_fsync ? at_fsync(file) : 0; }

TEST_CASE("a save that fails or is killed leaves the old file whole") {
  const Folder folder;
  const fs::path path = folder.write("model", "old");

  for (const auto save : every_save) {
    CHECK(in_child([&] {
            limit_file_size(SIG_IGN);
            save(path);
          }) == path.string() + ": cannot be written: File too large");
  }
  CHECK(folder.size() == 1);
  kill_a_save(path);

  Model<networks::Mlp> model;
  model.rewrite([](float* packed) {
    packed[Model<networks::Mlp>::tensors[3].offset] = std::numeric_limits<float>::infinity();
  });
  CHECK_ERROR(save_safetensors(model, path), "not finite: \"1.bias\"");
  CHECK(contents(path) == "old");
}

TEST_CASE("what killed saves leave does not pile up, and the next save removes it") {
  const Folder folder;
  for (const char* name : {"a", "a", "b", "c"}) kill_a_save(folder / name);
  CHECK(folder.size() == 1);

  {  // A save that is killed while another runs leaves a file of a second name.
    const detail::io::Replacement running{folder / "d"};
    kill_a_save(folder / "e");
    CHECK(folder.size() == 2);
  }
  save_weights(folder / "f");
  CHECK(folder.size() == 1);
  CHECK(fs::exists(folder / "f"));
}

TEST_CASE("a leftover of another host is removed once it is old") {
  const Folder folder;
  const fs::path fresh = folder.write(".typenet-elsewhere-0.tmp", "in use");
  const fs::path old = folder.write(".typenet-elsewhere-7.tmp", "left");
  const fs::path other = folder.write("notes.tmp", "not ours");
  for (const fs::path& path : {old, other})
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours{2});
  save_weights(folder / "model");
  CHECK(fs::exists(fresh));
  CHECK(!fs::exists(old));
  CHECK(fs::exists(other));
}

TEST_CASE("a save leaves the temporary file of a running save alone") {
  const Folder folder;
  detail::io::Replacement running{folder / "model"};
  running.append<char>(std::string{"slow"});
  save_weights(folder / "model");
  CHECK(in_child([&] { save_weights(folder / "model"); }) == "done");
  running.commit();
  CHECK(contents(folder / "model") == "slow");
  CHECK(folder.size() == 1);
}

TEST_CASE("a save whose temporary file was removed does not take another save's") {
  const Folder folder;
  detail::io::Replacement second{folder / "second"};
  {
    fs::remove(*fs::directory_iterator{folder.path});
    detail::io::Replacement first{folder / "first"};
    CHECK_ERROR(second.commit(), "removed its temporary file");
    first.commit();
  }
  CHECK(fs::exists(folder / "first"));
  CHECK(folder.size() == 1);
}

TEST_CASE("threads that save at once each write a whole file") {
  const Folder folder;
  std::atomic<int> faults = 0;
  const auto save_often = [&](char letter) {
    const std::string text(10'000, letter);
    const fs::path own = folder / std::string{letter};
    for (int i = 0; i < 100; ++i) {
      try {
        detail::io::save_file(own, text);
        detail::io::save_file(folder / "shared", text);
        const std::string shared = contents(folder / "shared");
        if (contents(own) != text || shared != std::string(text.size(), shared[0])) ++faults;
      } catch (const Error&) {
        ++faults;
      }
    }
  };
  std::vector<std::thread> threads;
  for (const char letter : {'a', 'b', 'c', 'd'}) threads.emplace_back(save_often, letter);
  for (std::thread& thread : threads) thread.join();
  CHECK(faults == 0);
  CHECK(folder.size() == 5);
}

#ifdef __linux__  // On macOS a save does not wait with fsync.
TEST_CASE("a save syncs the new file, then renames it, then syncs the folder") {
  const Folder folder;
  const fs::path path = folder.write("model", "old");

  at_fsync = [](int) {
    errno = EIO;
    return -1;
  };
  CHECK_ERROR(save_weights(path), "cannot be written: Input/output error");
  CHECK(folder.size() == 1);

  using Synced = std::vector<std::pair<std::string, std::string>>;
  Synced synced;  // What was synced, and what the path held at that time.
  at_fsync = [&](int file) {
    struct stat status{};
    fstat(file, &status);
    synced.emplace_back(S_ISDIR(status.st_mode) ? "folder" : std::to_string(status.st_size),
                        contents(path));
    return 0;
  };
  save_weights(path);
  at_fsync = nullptr;
  const std::string saved = contents(path);
  CHECK((synced == Synced{{std::to_string(saved.size()), "old"}, {"folder", saved}}));
}
#endif

TEST_CASE("a save names the path that it cannot write") {
  const Folder folder;
  CHECK_ERROR(save_weights(folder / "absent/model"),
              (folder / "absent/model").string() + ": cannot be written: No such file");
  CHECK_ERROR(save_weights(folder.path), "not a regular file");
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK_ERROR(save_weights(folder / "pipe"), "not a regular file");
  CHECK_ERROR(save_weights(folder / std::string(256, 'n')), "File name too long");
  save_weights(folder / std::string(255, 'n'));
  CHECK(folder.size() == 2);
}

TEST_CASE("a save follows a chain of links, whether or not the file at its end exists") {
  for (const auto save : every_save) {
    const Folder folder;
    fs::create_directories(folder / "runs/7");
    fs::create_directory_symlink("runs/7", folder / "last");
    fs::create_symlink("../model", folder / "runs/7/best");
    fs::create_symlink("last/best", folder / "link");
    save(folder / "link");
    const std::string saved = contents(folder / "runs/model");
    CHECK(saved.size() > 100);

    folder.write("runs/model", "old");
    save(folder / "link");
    CHECK((contents(folder / "runs/model") == saved));
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(fs::is_symlink(folder / "runs/7/best"));
  }
}

TEST_CASE("a save refuses links that lead nowhere, and keeps them") {
  const Folder folder;
  fs::create_symlink("b", folder / "a");
  fs::create_symlink("a", folder / "b");
  fs::create_symlink("absent/model", folder / "c");
  CHECK_ERROR(save_weights(folder / "a"), "Too many levels of symbolic links");
  CHECK_ERROR(save_weights(folder / "c"), "No such file");
  CHECK(fs::is_symlink(folder / "a"));
  CHECK(fs::is_symlink(folder / "c"));
}

TEST_CASE("another hard link keeps the old file") {
  const Folder folder;
  fs::create_hard_link(folder.write("model", "old"), folder / "backup");
  save_weights(folder / "model");
  CHECK(read_tensor<float>(folder / "model", "3.bias").size() == 3);
  CHECK(contents(folder / "backup") == "old");
}

TEST_CASE("a header and its source file are both replaced, or neither") {
  const Folder folder;
  const Model<networks::Mlp> model;
  fs::create_directory(folder / "folder");
  folder.write("net.hpp", "old");
  folder.write("net.cpp", "old");
  CHECK_ERROR(save_header(model, folder / "folder", "net", {.source = "net.cpp"}), "regular file");
  CHECK_ERROR(save_header(model, folder / "net.hpp", "net", {.source = "folder"}), "regular file");
  fs::create_symlink("net.hpp", folder / "link");
  CHECK_ERROR(save_header(model, folder / "net.hpp", "net", {.source = "link"}), "header itself");
  CHECK(contents(folder / "net.hpp") + contents(folder / "net.cpp") == "oldold");
  CHECK(folder.size() == 4);
}
