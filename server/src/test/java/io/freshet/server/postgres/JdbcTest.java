package io.freshet.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.server.TestServer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.geometric.PGbox;
import org.postgresql.geometric.PGpoint;
import org.postgresql.geometric.PGpolygon;
import org.postgresql.util.PGobject;
import org.postgresql.util.PSQLException;

@Timeout(60)
final class JdbcTest {
  /** pgjdbc switches to binary after five. */
  private static final int EXECUTIONS = 8;

  @RegisterExtension final TestServer server = new TestServer();

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended"})
  void writesAndReads(String mode) throws SQLException {
    try (Connection connection = server.jdbc("preferQueryMode=" + mode);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE STREAM s (k varchar(9), n int);"
              + "CREATE MATERIALIZED VIEW v AS SELECT k, sum(n) FROM s GROUP BY k");
      assertThat(statement.executeUpdate("INSERT INTO s VALUES ('é', 1), ('é', 2)")).isEqualTo(2);
      ResultSet rows = statement.executeQuery("SELECT * FROM v");
      assertThat(rows.getMetaData().getPrecision(1)).isEqualTo(9);
      assertThat(rows.next()).isTrue();
      assertThat(List.of(rows.getObject("k"), rows.getObject("sum"))).containsExactly("é", 3L);
      assertThat(rows.next()).isFalse();
      assertThat(statement.execute("")).isFalse();
    }
  }

  @Test
  void everyTypeComesBackInTextAndInBinary() throws SQLException {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("boolean", true);
    values.put("smallint", (short) -7);
    values.put("integer", Integer.MIN_VALUE);
    values.put("bigint", Long.MAX_VALUE);
    values.put("real", 0.1f);
    values.put("double precision", -1e300);
    values.put("numeric", new BigDecimal("-1234567890123456789.000100"));
    values.put("text", "naïve 😀");
    values.put("varchar", "");
    values.put("bytea", new byte[] {0, -1});
    values.put("uuid", new UUID(-1, 2));
    values.put("date", LocalDate.of(1969, 12, 31));
    values.put("time", LocalTime.of(23, 59, 1, 5000));
    values.put("timestamp", LocalDateTime.of(1999, 1, 2, 3, 4, 5, 6000));
    values.put("timestamptz", OffsetDateTime.of(2030, 1, 2, 3, 4, 5, 0, ZoneOffset.UTC));
    values.put("interval", "1 year 2 mons 3 days 04:05:06");
    values.put("jsonb", "{\"a\": [1]}");
    values.put("point", new PGpoint(1.5, -2));
    values.put("box", new PGbox(3, 4, 1, 2));
    values.put("polygon", new PGpolygon("((0,0),(1,0),(1,2))"));
    values.put("integer[]", new Integer[] {1, null});
    values.put("text[]", new String[] {"a,\"", null});
    try (Connection connection = server.jdbc("")) {
      for (Map.Entry<String, Object> entry : values.entrySet()) {
        try (PreparedStatement echo = connection.prepareStatement("SELECT ?::" + entry.getKey())) {
          for (int execution = 0; execution < EXECUTIONS; execution++) {
            echo.setObject(1, entry.getValue());
            assertThat(only(echo, entry.getValue())).as(entry.getKey()).isEqualTo(entry.getValue());
          }
          echo.setObject(1, null);
          assertThat(only(echo, "")).isNull();
        }
      }
    }
  }

  @Test
  void aBatchAppliesWholeOrNotAtAll() throws SQLException {
    server.execute("CREATE STREAM s (n smallint)");
    try (Connection connection = server.jdbc("");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO s VALUES (?)")) {
      for (int n = 1; n <= 100; n++) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(100).containsOnly(1);
      for (int n : new int[] {1, 100_000, 3}) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      assertFails(insert::executeBatch, "22003");
    }
    assertThat(server.rows("SELECT count(*), sum(n) FROM s")).isEqualTo("[[100, 5050]]");
  }

  @Test
  void aTransactionCommitsRollsBackOrFails() throws SQLException {
    server.execute("CREATE STREAM s (n int)");
    try (Connection connection = server.jdbc("");
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("INSERT INTO s VALUES (1)");
      assertFails(() -> statement.execute("SELECT 1 / 0"), "22012");
      assertFails(() -> statement.execute("SELECT 1"), "25P02");
      connection.rollback();
      statement.execute("INSERT INTO s VALUES (2)");
      assertThat(server.rows("SELECT * FROM s")).isEqualTo("[]");
      connection.commit();
      statement.execute("INSERT INTO s VALUES (3)");
    }
    assertThat(server.rows("SELECT * FROM s")).isEqualTo("[[2]]");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7000})
  void aLargeResultArrivesWhole(int fetchSize) throws SQLException {
    server.createNumbers(70_000);
    try (Connection connection = server.jdbc("");
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(fetchSize);
      ResultSet rows = statement.executeQuery("SELECT n FROM numbers");
      long sum = 0;
      while (rows.next()) {
        sum += rows.getInt(1);
      }
      assertThat(sum).isEqualTo(70_000L * 70_001 / 2);
    }
  }

  @Test
  void errorsCarryTheirPlaceAndTheConnectionGoesOn() throws SQLException {
    try (Connection connection = server.jdbc("");
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute("SELECT * FROM nowhere"))
          .isInstanceOfSatisfying(
              PSQLException.class,
              e -> assertThat(e.getServerErrorMessage().getPosition()).isEqualTo(15));
      String tooLong = "SELECT '" + "x".repeat(TestServer.STATEMENT_BYTES) + "'";
      assertFails(() -> statement.execute(tooLong), "54000");
      statement.execute("DROP STREAM IF EXISTS nowhere");
      assertThat(statement.getWarnings().getMessage()).contains("nowhere");
    }
  }

  @Test
  void settingsArriveAtStartUpAndAreReportedWhenTheyChange() throws SQLException {
    try (Connection connection = server.jdbc("options=-c%20application_name=a%5C%20b");
        Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE 'Asia/Tokyo'");
      assertThat(connection.unwrap(PGConnection.class).getParameterStatuses())
          .containsEntry("TimeZone", "Asia/Tokyo")
          .containsEntry("client_encoding", "UTF8");
    }
    assertFails(() -> server.jdbc("options=nonsense").close(), "42601");
  }

  @Test
  void aRunningQueryCanBeCancelled() throws SQLException {
    server.createNumbers(1_000_000);
    try (Connection connection = server.jdbc("");
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      String slow = "SELECT count(*) FROM numbers WHERE length(md5(repeat(n::text, 1000))) > 0";
      assertFails(() -> statement.execute(slow), "57014");
      assertThat(statement.execute("SELECT 1")).isTrue();
    }
  }

  static void assertFails(ThrowingCallable call, String code) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as("%s", e).isEqualTo(code));
  }

  private static Object only(PreparedStatement query, Object like) throws SQLException {
    try (ResultSet rows = query.executeQuery()) {
      assertThat(rows.next()).isTrue();
      if (like instanceof String) {
        return rows.getString(1);
      }
      if (like instanceof PGobject) {
        return rows.getObject(1);
      }
      return like instanceof Object[]
          ? rows.getArray(1).getArray()
          : like instanceof byte[] ? rows.getBytes(1) : rows.getObject(1, like.getClass());
    }
  }
}
