// A save respects who may write a file, and keeps who may read it.

#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <array>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <tuple>

#include "io/saves.hpp"

using namespace typenet;

namespace {

constexpr uid_t ann = 40001, bob = 40002;
constexpr gid_t anns_group = 40001, team = 40003, other_team = 40004;

// Root may write anything, so root runs `work` as Ann, who is in `team`.
std::string as_user(const std::function<void()>& work) {
  return in_child([&] {
    if (geteuid() == 0 && (setgroups(1, &team) != 0 || setgid(anns_group) != 0 || setuid(ann) != 0))
      throw std::runtime_error{"cannot become another user"};
    work();
  });
}

using Access = std::tuple<uid_t, gid_t, mode_t>;

Access access_of(const fs::path& path) {
  struct stat status{};
  REQUIRE(stat(path.c_str(), &status) == 0);
  return {status.st_uid, status.st_gid, status.st_mode & 07777};
}

void set_access(const fs::path& path, Access access) {
  const auto [user, group, mode] = access;
  REQUIRE(chown(path.c_str(), user, group) == 0);
  REQUIRE(chmod(path.c_str(), mode) == 0);
}

bool can_give_files_away() {
  if (geteuid() != 0) WARN("Skipped: only root can make the files of other users.");
  return geteuid() == 0;
}

}  // namespace

TEST_CASE("no save overwrites a read-only file") {
  const Folder folder;
  fs::permissions(folder.path, fs::perms::all);
  const fs::path path = folder / "model";
  REQUIRE(as_user([&] { fs::permissions(folder.write("model", "old"), fs::perms{0444}); }) ==
          "done");
  for (const auto save : every_save) {
    CHECK(as_user([&] { save(path); }) == path.string() + ": cannot be written: Permission denied");
  }
  CHECK_THAT(
      as_user([&] { save_header(Model<networks::Mlp>{}, path, "net", {.source = "net.cpp"}); }),
      contains("Permission denied"));
  CHECK(contents(path) == "old");
  CHECK(folder.size() == 1);
}

TEST_CASE("a save needs to write the folder, but not to read it") {
  const Folder folder;
  const fs::path path = folder.write("model", "old");
  fs::permissions(path, fs::perms{0666});
  fs::permissions(folder.path, fs::perms{0555});
  CHECK_THAT(as_user([&] { save_weights(path); }),
             contains("Permission denied (a save creates a new file in the same folder)"));
  CHECK(contents(path) == "old");

  fs::permissions(folder.path, fs::perms{0333});
  CHECK(as_user([&] { save_weights(folder / "new"); }) == "done");
  fs::permissions(folder.path, fs::perms::owner_all);
}

TEST_CASE("a new file follows the umask, and an old one keeps its permissions throughout") {
  const Folder folder;
  const fs::path path = folder / "model";
  const mode_t before = umask(027);
  save_weights(path);
  CHECK(fs::status(path).permissions() == fs::perms{0640});
  for (const fs::perms mode : {fs::perms{0600}, fs::perms{0766}}) {
    fs::permissions(path, mode);
    kill_a_save(path);
    CHECK(folder.size() == 2);
    for (const auto& file : fs::directory_iterator{folder.path})
      CHECK(file.status().permissions() == mode);
    save_weights(path);
    CHECK(fs::status(path).permissions() == mode);
  }
  umask(before);
}

TEST_CASE("a save by root keeps the owner and the group") {
  if (!can_give_files_away()) return;
  const Folder folder;
  for (const auto save : every_save) {
    const fs::path path = folder.write("model", "old");
    set_access(path, {bob, team, 0640});
    save(path);
    CHECK(contents(path).size() > 100);
    CHECK(access_of(path) == Access{bob, team, 0640});
  }
}

TEST_CASE("a user's save changes nobody's access to the file, or is refused") {
  if (!can_give_files_away()) return;
  const Folder folder;
  fs::permissions(folder.path, GENERATE(fs::perms::all, fs::perms::all | fs::perms::sticky_bit));
  const fs::path path = folder / "model";
  const auto save_over = [&](Access access) {
    fs::remove(path);
    set_access(folder.write("model", "old"), access);
    return as_user([&] { save_weights(path); });
  };
  CHECK(save_over({ann, team, 0660}) == "done");
  CHECK(access_of(path) == Access{ann, team, 0660});
  CHECK(save_over({ann, other_team, 0644}) == "done");
  CHECK(access_of(path) == Access{ann, anns_group, 0644});

  CHECK_THAT(save_over({bob, team, 0644}), contains("Permission denied"));
  for (const Access& access : {Access{bob, team, 0660}, Access{ann, other_team, 0640}}) {
    CHECK_THAT(save_over(access), contains("belongs to another user or group"));
    CHECK(contents(path) == "old");
    CHECK(folder.size() == 1);
  }
}

#ifdef __linux__
TEST_CASE("a save keeps the ACL and the extended attributes, and adds none") {
  const auto attribute = [](const fs::path& path, const char* name) -> std::string {
    std::array<char, 100> value{};
    const ssize_t size = getxattr(path.c_str(), name, value.data(), value.size());
    return size < 0 ? "absent" : std::string(value.data(), static_cast<std::size_t>(size));
  };
  // Linux's form of "user::rw-, user:READER:r--, group::---, mask::r--, other::---".
  const auto acl_for = [](uid_t reader) {
    const std::array<std::uint32_t, 11> words{2,   0x60001, ~0U, 0x40002, reader, 0x4,
                                              ~0U, 0x40010, ~0U, 0x20,    ~0U};
    return std::string{reinterpret_cast<const char*>(words.data()), sizeof words};
  };
  const auto set = [](const fs::path& path, const char* name, const std::string& value) {
    return setxattr(path.c_str(), name, value.data(), value.size(), 0) == 0;
  };
  constexpr const char* acl = "system.posix_acl_access";
  const Folder folder;
  const fs::path shared = folder.write("shared", "old");
  const fs::path plain = folder.write("plain", "old");
  if (!set(shared, acl, acl_for(ann)) || !set(shared, "user.run", "7")) {
    WARN("Skipped: the file system has no ACLs or no extended attributes.");
    return;
  }
  REQUIRE(set(folder.path, "system.posix_acl_default", acl_for(bob)));

  for (const char* name : {"shared", "plain", "new"}) save_weights(folder / name);
  CHECK(attribute(shared, acl) == acl_for(ann));
  CHECK(attribute(shared, "user.run") == "7");
  CHECK(attribute(plain, acl) == "absent");
  CHECK(attribute(folder / "new", acl) == acl_for(bob));
}
#endif
