package io.freshet.database.session;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Similarity;
import io.freshet.core.type.DateTimes;
import io.freshet.core.type.Interval;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.core.type.Zones;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A setting that SET and SHOW know.
 *
 * @param reported whether PostgreSQL tells its clients of each change
 * @param check gives a value's canonical form, or null if it is not valid; null for a setting that
 *     cannot be changed
 */
record Setting(
    String name,
    String initial,
    boolean reported,
    @Nullable Function<String, @Nullable String> check) {
  private static final List<String> UNITS = List.of("ms", "s", "min", "h", "d");
  private static final List<Integer> UNIT_RATIOS = List.of(1000, 60, 60, 24);

  private static final Map<String, Setting> BY_KEY =
      Stream.of(
              new Setting("application_name", "", true, value -> value),
              new Setting("client_encoding", "UTF8", true, Setting::encoding),
              new Setting("DateStyle", "ISO, MDY", true, Setting::dateStyle),
              new Setting("default_transaction_read_only", "off", true, Setting::onOrOff),
              new Setting("IntervalStyle", "postgres", true, oneOf("postgres")),
              new Setting("standard_conforming_strings", "on", true, oneOf("on")),
              new Setting("TimeZone", "UTC", true, Setting::zone),
              fixed("in_hot_standby", "off", true),
              fixed("integer_datetimes", "on", true),
              fixed("is_superuser", "on", true),
              fixed("server_encoding", "UTF8", true),
              fixed("server_version", "15.0", true),
              fixed("session_authorization", "freshet", true),
              fixed("lc_collate", "C", false),
              fixed("lc_ctype", "C.UTF-8", false),
              fixed("max_identifier_length", "63", false),
              fixed("max_index_keys", "32", false),
              fixed("server_version_num", "150000", false),
              new Setting("bytea_output", "hex", false, oneOf("hex")),
              new Setting(
                  "client_min_messages",
                  "notice",
                  false,
                  oneOf("debug", "log", "notice", "warning", "error")),
              new Setting(
                  "default_transaction_isolation", "read committed", false, Setting::isolation),
              new Setting("default_transaction_deferrable", "off", false, Setting::onOrOff),
              new Setting("extra_float_digits", "1", false, oneOf("1", "2", "3")),
              new Setting("idle_in_transaction_session_timeout", "0", false, Setting::duration),
              new Setting("lock_timeout", "0", false, Setting::duration),
              new Setting("search_path", "public", false, value -> value),
              new Setting(
                  Similarity.FUNCTION,
                  Similarity.JACCARD,
                  false,
                  oneOf(Similarity.JACCARD, Similarity.EDIT_DISTANCE)),
              new Setting(Similarity.THRESHOLD, "", false, Setting::threshold),
              new Setting("statement_timeout", "0", false, Setting::duration),
              new Setting("synchronous_commit", "on", false, oneOf("on", "off", "local")),
              new Setting("transaction_deferrable", "off", false, Setting::onOrOff),
              new Setting("transaction_isolation", "read committed", false, Setting::isolation),
              new Setting("transaction_read_only", "off", false, Setting::onOrOff))
          .collect(Collectors.toUnmodifiableMap(Setting::key, setting -> setting));

  static Collection<Setting> all() {
    return BY_KEY.values();
  }

  /** The setting with a name in lower case. One with a dot is the application's own. */
  static Setting of(String key) {
    Setting known = BY_KEY.get(key);
    if (known == null && !key.contains(".")) {
      throw unrecognized(key);
    }
    return known != null ? known : new Setting(key, "", false, value -> value);
  }

  static FreshetException unrecognized(String key) {
    return SqlState.UNDEFINED_OBJECT.error("unrecognized configuration parameter \"" + key + "\"");
  }

  /** A duration setting's value in microseconds; a bare number is milliseconds. */
  static long micros(String duration) {
    String text = duration.matches("\\d+") ? duration + " ms" : duration;
    Interval interval = (Interval) TextFormat.parse(Type.INTERVAL, text, ZoneOffset.UTC);
    return interval.wholeDays() > 365
        ? -1
        : interval.wholeDays() * DateTimes.MICROS_PER_DAY + DateTimes.timeOf(interval.micros());
  }

  String key() {
    return name.toLowerCase(Locale.ROOT);
  }

  String canonical(String value) {
    if (check == null) {
      throw SqlState.CANT_CHANGE_RUNTIME_PARAM.error(
          "parameter \"" + name + "\" cannot be changed");
    }
    String canonical = check.apply(value);
    if (canonical == null) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "invalid value for parameter \"" + name + "\": \"" + value + "\"");
    }
    return canonical;
  }

  private static Setting fixed(String name, String value, boolean reported) {
    return new Setting(name, value, reported, null);
  }

  private static Function<String, @Nullable String> oneOf(String... choices) {
    return value -> Stream.of(choices).filter(value::equalsIgnoreCase).findFirst().orElse(null);
  }

  private static @Nullable String encoding(String value) {
    return switch (value.replaceAll("[-_']", "").toUpperCase(Locale.ROOT)) {
      case "UTF8", "UNICODE" -> "UTF8";
      case "SQLASCII" -> "SQL_ASCII";
      default -> null;
    };
  }

  private static @Nullable String dateStyle(String value) {
    return value.matches("(?i)ISO(,? *MDY)?") ? "ISO, MDY" : null;
  }

  private static String onOrOff(String value) {
    return (Boolean) TextFormat.parse(Type.BOOLEAN, value, ZoneOffset.UTC) ? "on" : "off";
  }

  /** Each statement reads at its own tick, so a stricter level would be a false promise. */
  static @Nullable String isolation(String value) {
    if (value.equalsIgnoreCase("serializable") || value.equalsIgnoreCase("repeatable read")) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error("isolation level " + value + " is not supported");
    }
    return oneOf("read committed", "read uncommitted").apply(value);
  }

  /** One that suits some function, since either may be set first. None stands for the default. */
  private static String threshold(String value) {
    if (value.isEmpty()) {
      return value;
    }
    String number = value.strip();
    if (!number.matches("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")
        || !(new Similarity(Similarity.JACCARD, number).isValid()
            || new Similarity(Similarity.EDIT_DISTANCE, number).isValid())) {
      throw Similarity.outOfRange(
          "invalid value for parameter \"" + Similarity.THRESHOLD + "\": \"" + value + "\"");
    }
    return TextFormat.format(Type.DOUBLE, Double.valueOf(number), ZoneOffset.UTC);
  }

  private static String zone(String value) {
    return Zones.parse(value).getId().equalsIgnoreCase(value) ? Zones.parse(value).getId() : value;
  }

  /** In the largest unit that leaves a whole number, after rounding up to milliseconds. */
  private static @Nullable String duration(String value) {
    long micros = micros(value);
    if (micros <= 0) {
      return micros == 0 ? "0" : null;
    }
    long count = (micros + 999) / 1000;
    int unit = 0;
    while (unit < UNIT_RATIOS.size() && count % UNIT_RATIOS.get(unit) == 0) {
      count /= UNIT_RATIOS.get(unit++);
    }
    return count + UNITS.get(unit);
  }
}
