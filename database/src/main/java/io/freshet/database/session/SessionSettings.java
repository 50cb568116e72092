package io.freshet.database.session;

import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Similarity;
import io.freshet.core.function.Metadata;
import io.freshet.core.type.Type;
import io.freshet.core.type.Zones;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The values of all settings at one moment. It never changes, so a transaction can go back to it.
 */
final class SessionSettings {
  static final SessionSettings INITIAL =
      new SessionSettings(
          Setting.all().stream().collect(Collectors.toMap(Setting::key, Setting::initial)));

  private final Map<String, String> values;
  private final Map<String, String> reported = new TreeMap<>();
  private final ZoneId zone;
  private final long timeoutMicros;
  private final long idleTimeoutMicros;

  private SessionSettings(Map<String, String> values) {
    this.values = values;
    for (Setting setting : Setting.all()) {
      if (setting.reported()) {
        reported.put(setting.name(), require(setting.key()));
      }
    }
    zone = Zones.parse(require("timezone"));
    timeoutMicros = micros("statement_timeout");
    idleTimeoutMicros = micros("idle_in_transaction_session_timeout");
  }

  /** The columns of SHOW, for one setting or for all. */
  static List<Field> columnsToShow(@Nullable String key) {
    return key == null
        ? List.of(new Field("name", Type.TEXT), new Field("setting", Type.TEXT))
        : List.of(new Field(Setting.of(key).name(), Type.TEXT));
  }

  List<List<String>> rowsToShow(@Nullable String key) {
    return key != null
        ? List.of(List.of(require(key)))
        : described().stream().map(setting -> List.of(setting.name(), setting.value())).toList();
  }

  List<Metadata.NamedSetting> described() {
    return new TreeMap<>(values)
        .keySet().stream()
            .map(Setting::of)
            .map(
                each ->
                    new Metadata.NamedSetting(
                        each.name(),
                        require(each.key()),
                        Objects.requireNonNullElse(INITIAL.get(each.key()), ""),
                        each.check() == null))
            .toList();
  }

  SessionSettings with(String key, String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.put(key, Setting.of(key).canonical(value));
    return new SessionSettings(changed);
  }

  /** With one setting as others have it. */
  SessionSettings withThatOf(SessionSettings others, String key) {
    return with(key, others.values.getOrDefault(key, ""));
  }

  @Nullable String get(String key) {
    String value = values.get(key);
    return key.equals(Similarity.THRESHOLD) && "".equals(value)
        ? Similarity.defaultThreshold(require(Similarity.FUNCTION))
        : value;
  }

  boolean isOn(String key) {
    return require(key).equals("on");
  }

  boolean wantsNotices() {
    return !List.of("warning", "error").contains(require("client_min_messages"));
  }

  Map<String, String> reported() {
    return reported;
  }

  ZoneId zone() {
    return zone;
  }

  /** For a statement; zero for none. */
  long timeoutMicros() {
    return timeoutMicros;
  }

  /** For a pause in a transaction; zero for none. */
  long idleTimeoutMicros() {
    return idleTimeoutMicros;
  }

  private long micros(String key) {
    String duration = require(key);
    return duration.equals("0") ? 0 : Setting.micros(duration);
  }

  private String require(String key) {
    String value = get(key);
    if (value == null) {
      throw Setting.unrecognized(key);
    }
    return value;
  }
}
