package io.freshet.formats.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.FreshetException;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.time.ZoneOffset;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected bytes are those of PostgreSQL 15's send functions. */
final class BinaryFormatTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          16|t|01
          21|-32768|8000
          23|-2|fffffffe
          20|9223372036854775807|7fffffffffffffff
          700|0.1|3dcccccd
          701|-Infinity|fff0000000000000
          1700|0|0000000000000000
          1700|0.00|0000000000000002
          1700|10000|00010001000000000001
          1700|-12345.678|0003000140000003000109291a7c
          1700|0.00001200|0001fffe0000000804b0
          1700|99999999999999999999999999999999999999|000a0009000000000063270f270f270f270f270f270f270f270f270f
          25|é😀|c3a9f09f9880
          17|\\x00ff|00ff
          2950|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|a0eebc999c0b4ef8bb6d6bb9bd380a11
          1082|1999-12-31|ffffffff
          1082|infinity|7fffffff
          1083|24:00:00|000000141dd76000
          1114|1969-07-20 20:17:40.5|fffc96188bb60220
          1184|-infinity|8000000000000000
          1186|1 year 2 mons -3 days +04:05:06.7|000000036c966ee0fffffffd0000000e
          3802|{"a": [1]}|017b2261223a205b315d7d
          1007|{}|000000000000000000000017
          1007|{1,NULL}|00000001000000010000001700000002000000010000000400000001ffffffff
          1009|{a,""}|0000000100000000000000190000000200000001000000016100000000
          """)
  void agreesWithPostgres(int oid, String text, String hex) {
    Type type = PgType.type(oid);
    assertThat(PgType.oid(type)).isEqualTo(oid);
    assertThat(decoded(oid, hex)).isEqualTo(text);

    ColumnBuilder column = ColumnBuilder.of(type, 1);
    Values.append(type, column, TextFormat.parse(type, text, ZoneOffset.UTC));
    OutputBuffer out = new OutputBuffer(0);
    BinaryFormat.encode(type, column.build(), 0, out);
    assertThat(HexFormat.of().formatHex(out.cut(0))).isEqualTo(hex);
  }

  @ParameterizedTest
  @CsvSource({"114,5b315d,[1]", "26,ffffffff,4294967295", "1042,6120,'a '", "19,61,a"})
  void readsTypesThatOnlyClientsHave(int oid, String hex, String text) {
    assertThat(decoded(oid, hex)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "23,000001,22P03",
    "23,0000000001,22P03",
    "25,61ff,22021",
    "25,6100,22021",
    "1700,00010000000000002710,22P03",
    "1700,00017fff000000000001,22003",
    "1700,00000000c0000000,0A000",
    "1082,7ffffffe,22008",
    "1083,ffffffffffffffff,22008",
    "1114,7ffffffffffffffe,22008",
    "3802,027b7d,22P03",
    "3802,017b,22P02",
    "1007,000000000000000000000019,42804",
    "1007,0000000100000000000000177fffffff00000001,22P03",
    "1007,0000000200000000000000170000000100000001,0A000",
    "718,00,0A000"
  })
  void refusesBadValues(int oid, String hex, String code) {
    assertThatThrownBy(() -> decoded(oid, hex))
        .isInstanceOfSatisfying(
            FreshetException.class, e -> assertThat(e.state().code()).isEqualTo(code));
  }

  @Test
  void fitsToTheDeclaredTypeAndReportsItsModifier() {
    Bytes bytes = Bytes.of(HexFormat.of().parseHex("0003000140000003000109291a7c"));
    assertThat(BinaryFormat.decode(Type.numeric(7, 2), bytes)).hasToString("-12345.68");
    assertThat(PgType.modifier(Type.numeric(7, 2))).isEqualTo(458_758);
    assertThat(PgType.modifier(Type.arrayOf(Type.varchar(3)))).isEqualTo(7);
    assertThat(PgType.modifier(Type.TEXT)).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 9, 10, -10, 999_999_999_999_999_999L, Long.MIN_VALUE, Long.MAX_VALUE})
  void writesDecimals(long value) {
    assertThat(new OutputBuffer(0).putDecimal(value).from(0)).hasToString(Long.toString(value));
  }

  private static String decoded(int oid, String hex) {
    Type type = PgType.type(oid);
    Object value = BinaryFormat.decode(type, oid, Bytes.of(HexFormat.of().parseHex(hex)));
    return TextFormat.format(type, value, ZoneOffset.UTC);
  }
}
