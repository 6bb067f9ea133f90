// What typenet_embed asks of its programs.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace typenet_embed {

/// The lines "KEY value" of settings.txt in a model's build folder.
class Settings {
 public:
  explicit Settings(const std::string& path) : folder{path} {
    std::ifstream file{folder + "/settings.txt"};
    for (std::string line; std::getline(file, line);) {
      const std::size_t space = line.find(' ');
      lists_[line.substr(0, space)].push_back(line.substr(space + 1));
    }
  }

  std::vector<std::string> list(const std::string& key) const {
    return lists_.contains(key) ? lists_.at(key) : std::vector<std::string>{};
  }

  std::string operator[](const std::string& key) const {
    const std::vector<std::string> values = list(key);
    if (values.size() != 1) throw std::runtime_error{key + " must have one value, of one line"};
    return values[0];
  }

  std::string folder;

 private:
  std::map<std::string, std::vector<std::string>> lists_;
};

/// The body of `main`, whose one argument is the folder.
int run(int count, char** arguments, std::invocable<Settings> auto work) try {
  if (count != 2) throw std::runtime_error{"expected a model's build folder"};
  work(Settings{arguments[1]});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "typenet_embed: %s\n", error.what());
  return 1;
}

}  // namespace typenet_embed
