package io.freshet.core.geo;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Floats;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Kind;
import io.freshet.core.type.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a geometry from PostgreSQL's text, from GeoJSON or from well-known text. */
public final class GeometryText {
  private static final Pattern WKT =
      Pattern.compile(
          "(?:SRID=\\d+;)?((?:POINT|(?:MULTI)?POLYGON)\\b.*)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final Kind kind;
  private final String text;
  private int index;

  private GeometryText(Kind kind, String text) {
    this.kind = kind;
    this.text = text;
  }

  public static Geometry parse(Kind kind, String text) {
    GeometryText reader = new GeometryText(kind, text);
    if (reader.isNext('{') || reader.isNext('[')) {
      return GeoJson.read(kind, reader.json());
    }
    Matcher wkt = reader.isNext('(') ? null : WKT.matcher(text.strip());
    if (wkt != null && wkt.matches()) {
      Geometry read = Topology.readWkt(wkt.group(1));
      if (read == null) {
        throw reader.invalid();
      }
      return GeoJson.as(kind, read);
    }
    List<Point> points = reader.points();
    if (kind == Kind.POLYGON) {
      return Polygon.of(points);
    }
    reader.require(points.size() == (kind == Kind.POINT ? 1 : 2));
    return kind == Kind.POINT ? points.get(0) : Box.of(points.get(0), points.get(1));
  }

  private Object json() {
    try {
      return Jsonb.of(Bytes.of(text)).tree();
    } catch (FreshetException malformed) {
      throw invalid().withDetail(requireNonNullElse(malformed.detail(), malformed.getMessage()));
    }
  }

  /** Pairs of numbers. Each may be in parentheses, and so may all. */
  private List<Point> points() {
    int start = index;
    boolean enclosed =
        kind != Kind.POINT && accept('(') && (isNext('(') || text.indexOf('(', index) < 0);
    index = enclosed ? index : start;
    List<Point> points = new ArrayList<>();
    do {
      boolean paired = accept('(');
      double x = number();
      require(accept(','));
      points.add(new Point(x, number()));
      require(!paired || accept(')'));
    } while (accept(',') || isNext('('));
    require((!enclosed || accept(')')) && text.substring(index).isBlank());
    return points;
  }

  private double number() {
    int start = index;
    while (index < text.length() && "(),".indexOf(text.charAt(index)) < 0) {
      index++;
    }
    try {
      return Floats.parse(Kind.DOUBLE, text.substring(start, index));
    } catch (FreshetException failure) {
      throw failure.state() == SqlState.INVALID_TEXT_REPRESENTATION ? invalid() : failure;
    }
  }

  /** Skips white space. */
  private boolean isNext(char expected) {
    while (index < text.length() && Character.isWhitespace(text.charAt(index))) {
      index++;
    }
    return index < text.length() && text.charAt(index) == expected;
  }

  private boolean accept(char expected) {
    boolean found = isNext(expected);
    index += found ? 1 : 0;
    return found;
  }

  private void require(boolean wellFormed) {
    if (!wellFormed) {
      throw invalid();
    }
  }

  private FreshetException invalid() {
    return TextFormat.invalid(kind, text).withHint(GeoJson.forms(kind));
  }
}
