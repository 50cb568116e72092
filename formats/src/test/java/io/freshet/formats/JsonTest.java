package io.freshet.formats;

import static io.freshet.formats.Reading.shape;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.catalog.Undeclared;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonTest {
  private static final ReadOptions SKIP = ReadOptions.json().withSkipBadRecords(true);
  private static final Shape ONE = shape("a integer");

  /** Single quotes stand for double ones. */
  private static Reading read(Shape shape, ReadOptions options, String json) {
    return Reading.of(shape, options, json.replace('\'', '"'));
  }

  private static Reading read(Shape shape, String json) {
    return read(shape, ReadOptions.json(), json);
  }

  @Test
  void readsEverySpellingOfAPoint() {
    for (String point :
        List.of(
            "[-1.5,2]",
            "[ -1.50000000000000000 , 2e0 ]",
            "[-1.5, 2, 26.49]",
            "['-1.5', '2']",
            "'(-1.5,2)'",
            "'-1.5, 2'",
            "'SRID=4326;point z (-1.5 2 3)'",
            "{'coordinates': [-1.5, 2], 'type': 'Point'}",
            "{'type': 'Feature', 'geometry': {'type': 'Point', 'coordinates': [-1.5, 2, 0]}}",
            "{'lat': 2, 'lon': -1.5}")) {
      assertThat(
              read(shape("p point", "ps point[]"), "{'p':%s,'ps':[%1$s]}".formatted(point)).rows())
          .as(point)
          .containsExactly("(-1.5,2)|{\"(-1.5,2)\"}");
    }
    assertThat(read(shape("p point $"), "{'type': 'Feature', 'geometry': null}").rows())
        .containsExactly("NULL");
    for (String point :
        List.of("[]", "[1]", "[1,2,3,4]", "'(1,)'", "'(,1)'", "'[1,2)'", "''", "7", "{}")) {
      assertThat(read(shape("p point"), "{'p':" + point + "}").error()).startsWith("22P02");
    }
  }

  @Test
  void readsEveryLayout() {
    for (String input :
        List.of(
            "{'a':1}\n{'a':2}\n",
            "\uFEFF{'a':1}\r\n\r\n{'a':2}",
            "{'a':1}{'a':2}",
            "[{'a':1},{'a':2}]",
            "[{'a':1}]\n[]\n[{'a':2}]",
            " [\n {\n  'a' : 1\n } ,\n {\n  'a' : 2\n }\n]\n")) {
      assertThat(read(ONE, input).rows()).as(input).containsExactly("1", "2");
    }
    assertThat(read(ONE, "").rows()).isEmpty();
    assertThat(read(ONE, "[ ]").rows()).isEmpty();
  }

  @Test
  void findsRecordsByPath() {
    ReadOptions options = ReadOptions.json().withRecords("$.d[1].items");
    String page = "{'n':[{'a':9}],'d':[0,{'items':[{'a':1},{'a':2}],'z':{}},3],'more':true}";
    assertThat(read(ONE, options, page + "\n" + page).rows()).containsExactly("1", "2", "1", "2");
    assertThat(
            read(ONE, options.withSkipBadRecords(true), page.replace("2", "?") + "\n" + page)
                .rows())
        .containsExactly("1", "1", "2");
    assertThat(read(ONE, options, "{'d':[]}").error()).contains("no array at", "$.d[1].items");
    assertThat(read(ONE, options, page.substring(0, page.length() - 1)).error()).contains("ends");
  }

  @Test
  void convertsBetweenStringsAndNumbersWithoutLoss() {
    Shape shape = shape("n bigint", "t text", "d numeric", "f double", "b boolean");
    assertThat(
            read(
                    shape,
                    """
                    {'n':'012','t':12.50,'d':1234567890.123456789,'f':-0.1,'b':true}
                    {'n':-9223372036854775808,'t':{'k': [1]},'d':'1e2','f':1e300,'b':'no'}
                    {'n':1.0e3,'t':'\\u00e9\\ud83d\\ude00\\t\\'','d':null,'f':'NaN','b':0}
                    """)
                .rows())
        .containsExactly(
            "12|12.50|1234567890.123456789|-0.1|t",
            "-9223372036854775808|{\"k\": [1]}|100|1e+300|f",
            "1000|é😀\t\"|NULL|NaN|f");
    assertThat(read(ONE, "{'a':1}\n{'a':1.5}").error())
        .isEqualTo("22P02 line 2: column \"a\": invalid input syntax for type integer: \"1.5\"");
    assertThat(read(ONE, "{'a':2147483648}").error()).startsWith("22003");
    assertThat(read(ONE, "{'a':1e-999}").error()).startsWith("22P02");
    assertThat(read(shape(new InputColumn("a", Type.varchar(2))), "{'a':'éé'}{'a':'abc'}").error())
        .startsWith("22001");
  }

  @Test
  void readsNumbersAsJavaDoes() {
    Random random = new Random(1);
    Shape shape = shape("n bigint", "f double");
    for (int i = 0; i < 3000; i++) {
      long integer = random.nextLong() >> random.nextInt(64);
      String decimal = BigDecimal.valueOf(integer, random.nextInt(16)).toPlainString();
      String expected = TextFormat.format(Type.DOUBLE, Double.valueOf(decimal), ZoneOffset.UTC);
      assertThat(read(shape, "{'n':" + integer + ",'f':" + decimal + "}").rows())
          .containsExactly(integer + "|" + expected);
    }
  }

  @Test
  void fillsJsonbAndArrays() {
    Shape shape = shape("j jsonb", "n integer[]", "t text[]");
    assertThat(
            read(shape, "{'j':'x','n':[1,null,'3'],'t':['a b',2,{}]}{'j':null,'n':'{4}','t':[]}")
                .rows())
        .containsExactly("\"x\"|{1,NULL,3}|{\"a b\",2,\"{}\"}", "NULL|{4}|{}");
    assertThat(read(shape, "{'n':{}}").error()).contains("takes a JSON array, not an object");
  }

  @Test
  void prefersTheExactKeyAndThenTheLast() {
    assertThat(read(ONE, "{'a':'x','a':2}{'A':1,'A':3}{'a':4,'A':5}{'A':6,'\\u0061':7}").rows())
        .containsExactly("2", "3", "4|{\"A\": 5}", "7|{\"A\": 6}");
    assertThat(read(shape("id integer", "ID integer"), "{'ID':1}").rows())
        .containsExactly("NULL|1");
  }

  @Test
  void usesDefaultsOnlyForMissingFields() {
    Shape shape = shape(new InputColumn("a", Type.INTEGER, true, null, null, () -> 7L));
    assertThat(read(shape, "{}{'a':1}").rows()).containsExactly("7", "1");
    assertThat(read(shape, "{'a':null}").error()).startsWith("23502 line 1: column \"a\"");
  }

  @Test
  void followsTheUndeclaredPolicy() {
    String input = "{'x':1,'y':null,'a':2,'z':[]}";
    assertThat(read(ONE, input).rows()).containsExactly("2|{\"x\": 1, \"y\": null, \"z\": []}");
    assertThat(read(shape(Undeclared.DROP, "a integer"), input).rows()).containsExactly("2");
    assertThat(read(shape(Undeclared.REJECT, "a integer"), input).error())
        .contains("field \"x\" has no column");
  }

  @Test
  void keepsWhatPathsReachOnlyInPart() {
    Shape shape = shape("id integer $.u.id", "x integer $.p[1]");
    assertThat(
            read(
                    shape,
                    "{'u':{'id':1}}{'u':{'id':2,'n':0},'p':[3,4]}{'u':5,'p':null}{'u':{'id':1},'u':{}}")
                .rows())
        .containsExactly(
            "1|NULL",
            "2|4|{\"p\": [3, 4], \"u\": {\"n\": 0, \"id\": 2}}",
            "NULL|NULL|{\"u\": 5}",
            "NULL|NULL");
    assertThat(read(shape("doc jsonb $", "a integer"), "{'a':1,'b':2}").rows())
        .containsExactly("{\"a\": 1, \"b\": 2}|1");
    assertThatThrownBy(() -> shape("a integer $.b[*]")).hasMessageContaining("invalid JSON path");
  }

  @Test
  void resumesOnTheLineAfterABrokenValuesFirst() {
    Reading reading =
        read(
            ONE,
            SKIP,
            "{'a':1}\n{'a':\n'many'}\n{'a':\r\n{'A':3}\n[1]\n2024-01-01 up\n{'a':4} x\n{'a");
    assertThat(reading.rows()).containsExactly("1", "3", "4");
    assertThat(reading.payloads())
        .containsExactly(
            "2 {\"a\":\n\"many\"}", "4 {\"a\":", "6 [1]", "7 2024-01-01 up", "8 x", "9 {\"a");
    assertThat(read(ONE, SKIP, "[\n{'a':1},\n{'a':},\n7,\n{'a':2}\n]").rows())
        .containsExactly("1", "2");
  }

  @Test
  void refusesWhatPostgresRefusesEvenInDroppedFields() {
    Shape shape = shape(Undeclared.DROP, "a integer");
    assertThat(read(shape, "{'x':'\\u0000'}").error()).startsWith("22P05");
    assertThat(read(shape, "{'x':['\\ud800']}").error()).contains("surrogate");
    assertThat(read(shape, "{'\\udc00':1}").error()).contains("surrogate");
    assertThat(read(shape, "{'x':1e999999}").error()).startsWith("22003");
    assertThat(read(shape, "{'x':" + "9".repeat(1_000_000) + "}").error()).startsWith("22003");
    assertThat(read(shape, "[{'a':1}").error()).contains("ends before");
    assertThat(read(shape, "[{'a':1},]").error()).contains("expected a value");
    assertThat(read(shape, "{}\n3").error())
        .endsWith("line 2: a record must be a JSON object, not a number");
    for (String bytes : List.of("c328", "c080", "eda080", "f4908080", "e282", "ff")) {
      byte[] input = HexFormat.of().parseHex("7b2278223a22" + bytes + "227d");
      assertThat(Reading.of(shape, ReadOptions.json(), input).error())
          .as(bytes)
          .startsWith("22021");
    }
  }

  @Test
  void limitsNesting() {
    String deepest = "{'x':" + "[".repeat(199) + "]".repeat(199) + "}";
    assertThat(read(shape(Undeclared.DROP), deepest).rows()).hasSize(1);
    assertThat(read(ONE, "{'x':" + "[".repeat(200)).error())
        .startsWith("54000")
        .contains("200 levels");
  }
}
