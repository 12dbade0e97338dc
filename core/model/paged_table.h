#pragma once

#include <bit>
#include <stdexcept>

#include "core/model/pages.h"
#include "core/model/table.h"

namespace truelap {

/// A table of intervals or instants that can be too large for plain columns. Its first rows may be packed in
/// pages, at a fifth of the size or still in their file, and the rest are held as a ColumnTable holds them.
/// Reading a row is the same either way, but throws Error if its page in the file is damaged.
template <class RowType, auto First, auto... Rest>
class PagedTable {
  template <auto Member>
  using ValueOf = std::remove_reference_t<decltype(std::declval<RowType&>().*Member)>;
  /// Two clocks' values can be further apart than one packed column allows, so a duration has two.
  template <auto Member>
  static constexpr bool is_wide = std::is_same_v<ValueOf<Member>, Duration>;

 public:
  using Row = RowType;
  using Plain = ColumnTable<Row, First, Rest...>;
  static constexpr std::size_t column_count = Plain::column_count;
  static constexpr auto sorted_by = First;

  PagedTable() = default;
  explicit PagedTable(Pages pages) : pages_(std::move(pages)) { pages_.renew_key(); }

  std::uint32_t size() const { return pages_.rows + held_.size(); }
  bool empty() const { return size() == 0; }
  bool is_paged() const { return pages_.rows > 0; }
  const Pages& pages() const { return pages_; }

  [[gnu::always_inline]] Row operator[](std::size_t index) const {
    if (index >= pages_.rows) return held_[index - pages_.rows];
    const std::size_t number = index >> pages_.bits;
    return row_of(pinned(number), index - (number << pages_.bits));
  }

  /// The first row that starts at or after `time`, in a sorted table. It reads one page at most.
  std::uint32_t first_from(Time time) const {
    const auto after = std::ranges::lower_bound(pages_.extents, time, {}, &Interval::start);
    const std::size_t next = after - pages_.extents.begin();
    return first_where(next == 0 ? 0 : pages_.first_row(next - 1),
                       after == pages_.extents.end() ? size() : pages_.first_row(next),
                       [&](std::size_t row) { return (*this)[row].*First >= time; });
  }

  /// The first row from `row` on that ends after `time`, or the size. It reads no page that has none.
  std::uint32_t next_reaching(std::uint32_t row, Time time) const {
    while (row < size()) {
      if (row < pages_.rows && pages_.extents[row >> pages_.bits].end <= time) {
        row = pages_.first_row((row >> pages_.bits) + 1);
      } else if ((*this)[row].end <= time) {
        ++row;
      } else {
        break;
      }
    }
    return row;
  }

  /// Calls `visit(id, row)` for each, in order. Only these members of the row are to be used. With the end
  /// and no start before it, only its length is right.
  template <auto... Members, class Visit>
  [[gnu::always_inline]] void scan(Visit visit) const {
    static_assert((!is_wide<Members> && ...));
    std::array<std::array<std::int64_t, PackedInts::block_size>, sizeof...(Members)> numbers;
    const std::uint32_t stride = std::min<std::uint32_t>(PackedInts::block_size, 1U << pages_.bits);
    for (std::uint32_t first = 0, count = 0; first < pages_.rows; first += count) {
      count = std::min(stride, pages_.rows - first);
      const Page& page = pinned(first >> pages_.bits);
      std::size_t next = 0;
      (page.columns[column_of<Members>()].unpack(first % (1U << pages_.bits),
                                                 {numbers[next++].data(), count}),
       ...);
      for (std::uint32_t at = 0; at < count; ++at) {
        Row row;
        next = 0;
        (set_member<Members>(row, numbers[next++][at]), ...);
        visit(first + at, row);
      }
    }
    for (std::uint32_t at = 0; at < held_.size(); ++at) visit(pages_.rows + at, held_[at]);
  }

  /// Reads rows about twice as fast, if most are near others that it reads. Its members are as for `scan`.
  template <auto... Members>
  class Reader {
   public:
    explicit Reader(const PagedTable& table)
        : table_(table),
          end_(table.pages_.bits < block_bits ? 0 : table.pages_.rows >> block_bits << block_bits),
          blocks_(end_ > 0 ? std::make_unique_for_overwrite<Block[]>(kept_blocks) : nullptr) {}

    [[gnu::always_inline]] Row operator[](std::uint32_t index) {
      Slot& slot = slots_[(index >> block_bits) % kept_blocks];
      if (slot.number != index >> block_bits && (index >= end_ || ++slot.misses < misses_to_unpack)) {
        Row row;
        const Row whole = table_[index];
        ((row.*Members = whole.*Members), ...);
        return row;
      }
      Block& block = blocks_[(index >> block_bits) % kept_blocks];
      if (slot.number != index >> block_bits) unpack(slot, block, index >> block_bits);
      Row row;
      std::size_t next = 0;
      (set_member<Members>(row, block[next++][index % PackedInts::block_size]), ...);
      return row;
    }

   private:
    static_assert((!is_wide<Members> && ...));
    static constexpr unsigned block_bits = std::countr_zero(PackedInts::block_size);
    /// The second keeps scattered rows from costing a block each.
    static constexpr std::uint32_t kept_blocks = 16, misses_to_unpack = 16;
    using Block = std::array<std::array<std::int64_t, PackedInts::block_size>, sizeof...(Members)>;
    struct Slot {
      std::uint32_t number = no_id;
      std::uint32_t misses = 0;
    };

    [[gnu::noinline]] void unpack(Slot& slot, Block& block, std::uint32_t number) {
      slot = {number};
      const std::size_t first = std::size_t{number} << block_bits;
      const Page& page = table_.pinned(first >> table_.pages_.bits);
      std::size_t next = 0;
      (page.columns[column_of<Members>()].unpack(first % (1U << table_.pages_.bits), block[next++]), ...);
    }

    const PagedTable& table_;
    std::uint32_t end_;  ///< Of the whole blocks.
    std::array<Slot, kept_blocks> slots_;
    std::unique_ptr<Block[]> blocks_;
  };

  /// A copy of the rows in [first, end).
  Plain slice(std::size_t first, std::size_t end) const {
    Plain rows;
    rows.for_each_column([count = end - first](auto& values) { values.resize(count); });
    for (std::size_t index = first; index < end; ++index) rows.set(index - first, (*this)[index]);
    return rows;
  }

  /// Returns the new row's id.
  std::uint32_t push_back(const Row& row) {
    if (held_.size() == packs_at_) pack_held();
    return pages_.rows + held_.push_back(row);
  }
  void reserve(std::size_t rows) { held_.reserve(rows); }

  /// Of an empty table: from now on, rows are packed whenever they fill a page.
  void pack_as_it_grows(unsigned page_bits = usual_page_bits) {
    pages_.bits = page_bits;
    packs_at_ = 1U << page_bits;
  }
  /// Packs the last rows of such a table. No more may be added.
  void pack_held() {
    if (held_.empty()) return;
    pages_.kept.emplace_back();
    pages_.extents.emplace_back();
    pages_.rows += held_.size();
    replace_page(pages_.kept.size() - 1, held_);
    held_.for_each_column([](auto& values) { values.clear(); });
  }
  /// Frees a page of such a table, whose rows may then not be read.
  void drop_page(std::size_t number) { pages_.kept[number].reset(); }

  /// Calls `change(Row&)` for some rows, which are in order, of a table that is not read from a file.
  template <class Change>
  void change_rows(std::span<const std::uint32_t> ids, Change change) {
    const auto apply = [&](Plain& rows, std::uint32_t first) {
      for (; !ids.empty() && ids.front() - first < rows.size(); ids = ids.subspan(1)) {
        Row row = rows[ids.front() - first];
        change(row);
        rows.set(ids.front() - first, row);
      }
    };
    while (!ids.empty() && ids.front() < pages_.rows) {
      const std::size_t number = ids.front() >> pages_.bits;
      Plain rows = slice(pages_.first_row(number), pages_.first_row(number + 1));
      apply(rows, pages_.first_row(number));
      replace_page(number, rows);
    }
    apply(held_, pages_.rows);
  }

  /// All the rows of a table that has no pages.
  Plain& plain() { return plain_of(*this); }
  const Plain& plain() const { return plain_of(*this); }

  static Page pack(const Plain& rows) {
    Page page;
    std::vector<std::int64_t> numbers(rows.size());
    std::size_t next = 0;
    const auto add = [&](auto number_at) {
      for (std::size_t row = 0; row < numbers.size(); ++row) numbers[row] = number_at(row);
      page.columns[next] = {numbers, next == 0 ? PackedInts::Trend::rising : PackedInts::Trend::level};
      ++next;
    };
    const Time* starts = rows.template column<First>().data();
    add([starts](std::size_t row) { return ns(starts[row]); });
    const auto add_member = [&]<class Value>(const Value* values) {
      if constexpr (std::is_same_v<Value, Time>) {
        add([=](std::size_t row) { return ns(values[row] - starts[row]); });
      } else if constexpr (std::is_same_v<Value, Duration>) {
        add([=](std::size_t row) { return ns(values[row]) & UINT32_MAX; });
        add([=](std::size_t row) { return ns(values[row]) >> 32; });
      } else {
        // Signed, so that no_id lies next to the first ids.
        add([=](std::size_t row) { return static_cast<std::int32_t>(values[row]); });
      }
    };
    (add_member(rows.template column<Rest>().data()), ...);
    return page;
  }

  /// From the least start to the greatest end, of at least one row.
  static Interval extent_of(const Plain& rows) {
    const auto [least, greatest] = std::ranges::minmax(rows.template column<First>());
    if constexpr (requires { &Row::end; }) {
      return {least, std::ranges::max(rows.template column<&Row::end>())};
    } else {
      return {least, greatest};
    }
  }

  bool operator==(const PagedTable& other) const { return slice(0, size()) == other.slice(0, other.size()); }

 private:
  /// Each thread keeps hold of the pages that it read last, so that it needs no lock to read them again.
  static constexpr std::size_t pin_count = 8;
  struct Pin {
    std::uint64_t key;
    const Page* page;
  };
  static inline constinit thread_local std::array<Pin, pin_count> pins{};

  [[gnu::always_inline]] const Page& pinned(std::size_t number) const {
    const Pin& pin = pins[number % pin_count];
    if (pin.key != pages_.key + number) [[unlikely]]
      pin_page(number);
    return *pin.page;
  }
  [[gnu::noinline]] void pin_page(std::size_t number) const {
    thread_local std::array<std::shared_ptr<const Page>, pin_count> held;
    held[number % pin_count] = pages_.page(number);
    pins[number % pin_count] = {pages_.key + number, held[number % pin_count].get()};
  }

  template <auto Member>
  static consteval std::size_t column_of() {
    using table_detail::Column;
    constexpr std::array is_it{std::is_same_v<Column<Member>, Column<First>>,
                               std::is_same_v<Column<Member>, Column<Rest>>...};
    constexpr std::array widths{1, 1 + is_wide<Rest>...};
    std::size_t column = 0;
    for (std::size_t member = 0; !is_it[member]; ++member) column += widths[member];
    return column;
  }

  /// A second time is an end, and is packed as a length.
  template <auto Member>
  [[gnu::always_inline]] static void set_member(Row& row, std::int64_t number) {
    if constexpr (column_of<Member>() == 0) {
      row.*Member = time_at(number);
    } else if constexpr (std::is_same_v<ValueOf<Member>, Time>) {
      row.*Member = row.*First + Duration(number);
    } else {
      row.*Member = static_cast<ValueOf<Member>>(number);
    }
  }

  template <auto Member>
  [[gnu::always_inline]] static std::int64_t number_of(const Page& page, std::size_t index) {
    const PackedInts* columns = &page.columns[column_of<Member>()];
    if constexpr (is_wide<Member>) return columns[0][index] | columns[1][index] << 32;
    return columns[0][index];
  }

  [[gnu::always_inline]] static Row row_of(const Page& page, std::size_t index) {
    Row row;
    set_member<First>(row, number_of<First>(page, index));
    (set_member<Rest>(row, number_of<Rest>(page, index)), ...);
    return row;
  }

  void replace_page(std::size_t number, const Plain& rows) {
    pages_.kept[number] = std::make_shared<const Page>(pack(rows));
    pages_.extents[number] = extent_of(rows);
    pages_.renew_key();
  }

  static auto& plain_of(auto& table) {
    if (table.is_paged()) throw std::logic_error("a table in pages has no plain columns");
    return table.held_;
  }

  Pages pages_;
  Plain held_;
  std::uint32_t packs_at_ = no_id;
};

}  // namespace truelap
