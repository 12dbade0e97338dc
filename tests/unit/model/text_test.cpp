#include "core/model/text.h"

#include <gtest/gtest.h>

namespace truelap {

TEST(Text, DurationsKeepFourDigitsAcrossUnitBoundaries) {
  EXPECT_EQ(format_duration(999ns), "999 ns");
  EXPECT_EQ(format_duration(1000ns), "1.000 µs");
  EXPECT_EQ(format_duration(-16830ns), "-16.83 µs");
  EXPECT_EQ(format_duration(999960ns), "1.000 ms");
  EXPECT_EQ(format_duration(9999600ns), "10.00 ms");
  EXPECT_EQ(format_duration(1h), "3600.0 s");
}

TEST(Text, CountsAreGroupedAndAgreeWithTheirNoun) {
  EXPECT_EQ(counted(1, "copy", "copies"), "1 copy");
  EXPECT_EQ(counted(1234567, "copy", "copies"), "1,234,567 copies");
}

TEST(Text, ShortNamesDropTypesAndArguments) {
  EXPECT_EQ(short_name(demangle("_Z4spinx")), "spin");
  EXPECT_EQ(short_name("void a::(anonymous namespace)::gemm<float, (b)4>(float*, int)"), "a::gemm");
  EXPECT_EQ(short_name("<module>"), "<module>");
  EXPECT_EQ(demangle("f"), "f");
}

TEST(Text, ControlCharactersCannotReachATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\n\xc2\x9b µ"), "a�[2J�� µ");
}

TEST(Text, DemanglesNamesAsLongAsCutlassHas) {
  EXPECT_EQ(short_name(demangle("_Z4gemm3000" + std::string(3000, 'a'))), "gemm");
  const std::string nested = "_Z1f" + std::string(8000, 'P') + "i";
  EXPECT_EQ(demangle(nested), nested);
}

TEST(Text, LeavesMangledANameThatDoublesWithoutEnd) {
  std::string symbol = "_Z1f1AIiiE";
  for (const char earlier : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    symbol += {'S', '_', 'I', 'S', earlier, '_', 'S', earlier, '_', 'E'};
  }
  EXPECT_EQ(demangle(symbol.substr(0, 20)), "f(A<int, int>, A<A<int, int>, A<int, int> >)");
  EXPECT_EQ(demangle(symbol), symbol);
}

TEST(Text, BytesThatAreNotUtf8AreReplacedAndNoOthers) {
  EXPECT_EQ(printable("12 \xB5s, 3 µs"), "12 �s, 3 µs");
  EXPECT_EQ(valid_utf8("a\xFF\n"), "a�\n");
}

}  // namespace truelap
