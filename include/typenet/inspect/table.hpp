// A table of text, with a line for each layer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <typenet/inspect/outline.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

class Table {
 public:
  using Cells = std::vector<std::string>;

  explicit Table(Cells titles) {
    add({"layer", "type", 0}, std::move(titles));
    rule();
  }

  void add(const Heading& heading, Cells cells) {
    cells.insert(cells.begin(), {heading.name, std::string(2 * heading.depth, ' ') + heading.type});
    widths_.resize(std::max(widths_.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      widths_[i] = std::max(widths_[i], cells[i].size());
    }
    lines_.push_back(std::move(cells));
  }

  void rule() { lines_.emplace_back(); }

  /// The heading's two columns are set to the left, and the figures to the right.
  friend std::ostream& operator<<(std::ostream& stream, const Table& table) {
    for (const Cells& cells : table.lines_) {
      std::string line;
      for (std::size_t i = 0; i < table.widths_.size(); ++i) {
        const std::string cell = cells.empty() ? std::string(table.widths_[i], '-') : cells[i];
        const std::string gap(table.widths_[i] - cell.size(), ' ');
        line.append(i < 2 ? cell + gap : gap + cell).append("  ");
      }
      stream << line.erase(line.find_last_not_of(' ') + 1) << '\n';
    }
    return stream;
  }

 private:
  std::vector<Cells> lines_;
  std::vector<std::size_t> widths_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
