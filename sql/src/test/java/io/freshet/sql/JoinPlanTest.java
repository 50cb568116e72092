package io.freshet.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The order of ad hoc joins, and how they read their inputs. */
class JoinPlanTest {
  private final FakeCatalog catalog = new FakeCatalog();

  JoinPlanTest() {
    catalog.table("sales", 1_000_000, List.of("shop", "amount"));
    catalog.table("shops", 1_000, List.of("id", "land"));
    catalog.table("lands", 10, List.of("id"));
    Index key =
        new Index(
            100,
            "people_pkey",
            IndexKind.BTREE,
            List.of(new Expr.Input(0, Type.INTEGER)),
            true,
            true);
    catalog.table("people", 100_000, List.of("id", "boss"), key);
  }

  @Test
  void joinsTheSmallTablesFirstAndStreamsTheLargest() {
    assertThat(
            catalog.explain(
                "SELECT amount FROM lands, sales, shops WHERE shop = shops.id AND land = lands.id"))
        .containsSubsequence(
            "Join: INNER BY shop = id",
            "Scan: sales (shop, amount)",
            "Join: INNER BY land = id'",
            "Scan: shops (id, land)",
            "Scan: lands (id)");
  }

  @Test
  void holdsTheSmallerSideOfAnOuterJoin() {
    assertThat(catalog.explain("SELECT amount FROM shops LEFT JOIN sales ON shop = id"))
        .endsWith("Join: RIGHT BY shop = id", "Scan: sales (shop, amount)", "Scan: shops (id)");
  }

  @Test
  void findsTheChainAmongManyTables() {
    String tables = each(64, i -> "shops t" + i * 27 % 64, ", ");
    String links = each(63, i -> "t" + i + ".land = t" + (i + 1) + ".id", " AND ");
    assertThat(catalog.explain("SELECT count(*) FROM " + tables + " WHERE " + links))
        .filteredOn(line -> line.startsWith("Join"))
        .hasSize(63)
        .allMatch(line -> line.startsWith("Join: INNER BY"));
  }

  @Test
  void filtersEachTableByWhatAnOrSaysOfIt() {
    assertThat(
            catalog.explain(
                "SELECT 1 FROM sales JOIN shops ON shop = id"
                    + " WHERE land = 1 AND 1 / amount > 0 OR land = 2 AND amount > 5"))
        .filteredOn(line -> line.startsWith("Filter"))
        .containsExactly("Filter: (land = 1) OR (land = 2)");
  }

  @Test
  void probesAnIndexWithTheKeysOfASmallInput() {
    assertThat(
            catalog.explain(
                "SELECT b.name FROM people a JOIN people b ON b.id = a.boss WHERE a.id = 1"))
        .containsSubsequence(
            "Search: people (id, boss) using people_pkey by id = 1",
            "Probe: people (id, name) using people_pkey",
            "Filter: boss IS NOT NULL",
            "Read: shared1 (boss)");
  }

  @Test
  void scansWhereEveryRowIsWanted() {
    assertThat(catalog.explain("SELECT 1 FROM people p LEFT JOIN lands l ON p.id = l.id"))
        .contains("Scan: people (id)");
    assertThat(catalog.explain("SELECT 1 FROM people JOIN sales ON id = shop"))
        .contains("Scan: people (id)");
  }

  private static String each(int count, IntFunction<String> item, String delimiter) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(delimiter));
  }
}
