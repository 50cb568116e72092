package io.freshet.core.function;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Writes the tables of {@code docs/functions.md} from the registry and the methods' Javadoc. */
final class Reference {
  private record Section(String title, List<Class<?>> families) {
    Section(String title, Class<?>... families) {
      this(title, List.of(families));
    }
  }

  private static final List<Section> SECTIONS =
      List.of(
          new Section(
              "Numbers", IntegerFunctions.class, NumericFunctions.class, FloatFunctions.class),
          new Section("Powers and angles", PowerFunctions.class, TrigonometricFunctions.class),
          new Section("Text", StringFunctions.class),
          new Section("Tokens and similarity", TokenFunctions.class, SimilarityFunctions.class),
          new Section("Matching", LikePattern.class, RegexOperators.class, RegexFunctions.class),
          new Section("Formatting", FormatFunctions.class, PatternFunctions.class),
          new Section("Bytes", BinaryFunctions.class),
          new Section("Sketches", SketchFunctions.class),
          new Section(
              "Dates and times",
              TimeOperators.class,
              TimeFields.class,
              TimeFunctions.class,
              Periods.class),
          new Section("Points, boxes and polygons", SpatialOperators.class, SpatialFunctions.class),
          new Section("JSON", JsonFunctions.class, JsonEdits.class),
          new Section("Arrays", ArrayFunctions.class, ArrayEdits.class));

  /** What users reach through SQL's syntax. */
  private static final Set<String> BEHIND_SYNTAX =
      Set.of(
          "array_construct",
          "array_get",
          "array_slice",
          "array_any",
          "array_all",
          "like_escape",
          "similar_to_escape");

  private static final Pattern DOCUMENTED =
      Pattern.compile(
          "/\\*\\*((?:[^*]++|\\*(?!/))*+)\\*/\\s*(@Sql.*?)public static", Pattern.DOTALL);
  private static final Pattern ID = Pattern.compile("\"([^\"(]+\\([^\"]*\\)) ");

  /** By function id. */
  private final Map<String, String> javadoc = new HashMap<>();

  Reference(Path sources) throws IOException {
    for (Class<?> family : Functions.FAMILIES) {
      String source =
          Files.readString(sources.resolve(family.getName().replace('.', '/') + ".java"));
      for (MatchResult method : DOCUMENTED.matcher(source).results().toList()) {
        String text =
            method
                .group(1)
                .replaceAll("\\s*\n\\s*\\*?\\s*", " ")
                .replaceAll("\\{@code (.*?)}", "`$1`")
                .strip();
        ID.matcher(method.group(2)).results().forEach(id -> javadoc.put(id.group(1), text));
      }
    }
  }

  String markdown() {
    List<ScalarFunction> rest = new ArrayList<>(Functions.all());
    rest.removeIf(
        function ->
            function.name().matches("(\\$|::).*") || BEHIND_SYNTAX.contains(function.name()));
    StringBuilder text = new StringBuilder();
    for (Section section : SECTIONS) {
      List<ScalarFunction> functions =
          rest.stream()
              .filter(
                  function -> section.families().contains(function.method().getDeclaringClass()))
              .toList();
      text.append("### ").append(section.title()).append("\n\n").append(table(functions));
      rest.removeAll(functions);
    }
    return text
        + "### Session, catalog and others\n\n"
        + rest.stream()
            .map(function -> "`" + function.name() + "`\n")
            .distinct()
            .collect(joining());
  }

  /** Names with the same description, such as aliases, share a row. */
  private String table(List<ScalarFunction> functions) {
    List<ScalarFunction> operatorsFirst =
        functions.stream().sorted(Comparator.comparing(function -> !isOperator(function))).toList();
    Map<String, List<String>> rows = new LinkedHashMap<>();
    for (List<ScalarFunction> overloads : group(operatorsFirst, ScalarFunction::name).values()) {
      rows.computeIfAbsent(description(overloads), key -> new ArrayList<>())
          .addAll(forms(overloads));
    }
    StringBuilder table = new StringBuilder("| Call | Result |\n|---|---|\n");
    rows.forEach(
        (text, forms) ->
            table.append(
                "| %s | %s |\n".formatted(String.join("<br>", forms).replace("|", "\\|"), text)));
    return table + "\n";
  }

  private String description(List<ScalarFunction> overloads) {
    String text =
        overloads.stream()
            .sorted(Comparator.comparing(function -> function.parameters().size()))
            .map(function -> javadoc.get(function.id()))
            .filter(Objects::nonNull)
            .distinct()
            .collect(joining(" "));
    if (text.isEmpty()) {
      throw new AssertionError("none of " + overloads + " has Javadoc");
    }
    return text;
  }

  /** Overloads that differ only in one type, or in their last arguments, share a form. */
  private static List<String> forms(List<ScalarFunction> overloads) {
    List<String> forms = new ArrayList<>();
    List<ScalarFunction> longest =
        overloads.stream()
            .filter(function -> overloads.stream().noneMatch(other -> shortens(function, other)))
            .toList();
    group(
            longest,
            function ->
                form(function, overloads).replaceAll("\\b" + leadingType(function) + "\\b", "T"))
        .forEach(
            (template, alike) -> {
              if (alike.size() < 3) {
                alike.forEach(function -> forms.add("`" + form(function, overloads) + "`"));
              } else {
                forms.add(
                    "`"
                        + template
                        + "` for "
                        + alike.stream().map(Reference::leadingType).collect(joining(", ")));
              }
            });
    return forms;
  }

  private static String form(ScalarFunction function, List<ScalarFunction> overloads) {
    List<String> types = types(function);
    String result = " → " + resultType(function);
    if (isOperator(function)) {
      String left = types.size() == 1 ? "" : types.get(0) + " ";
      return left + function.name() + " " + types.get(types.size() - 1) + result;
    }
    List<NamedParameter> named = NamedParameter.of(function);
    int required = types.size();
    for (ScalarFunction other : overloads) {
      required =
          shortens(other, function) ? Math.min(required, other.parameters().size()) : required;
    }
    List<String> parameters = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      String parameter = named.isEmpty() ? types.get(i) : named.get(i).name() + " " + types.get(i);
      String fallback = named.isEmpty() ? null : named.get(i).fallback();
      parameter += fallback == null ? "" : " = " + fallback;
      parameters.add(i < required ? parameter : "[" + parameter + "]");
    }
    return function.name() + "(" + String.join(", ", parameters) + ")" + result;
  }

  private static String resultType(ScalarFunction function) {
    return Arrays.stream(function.method().getAnnotationsByType(Sql.class))
        .filter(sql -> sql.value().startsWith(function.id()))
        .map(sql -> sql.value().substring(function.id().length() + 1))
        .collect(joining());
  }

  /** Whether one overload is another without its last arguments. */
  private static boolean shortens(ScalarFunction shorter, ScalarFunction longer) {
    return !isOperator(shorter)
        && shorter.result().equals(longer.result())
        && longer.id().startsWith(shorter.id().replace(")", ","));
  }

  private static List<String> types(ScalarFunction function) {
    String list = function.id().substring(function.name().length() + 1, function.id().length() - 1);
    return list.isEmpty() ? List.of() : List.of(list.split(", ", -1));
  }

  /** The type in which overloads are likely to differ. */
  private static String leadingType(ScalarFunction function) {
    return types(function).stream()
        .filter(type -> type.matches("(?!text)\\w+"))
        .findFirst()
        .orElse("text");
  }

  private static boolean isOperator(ScalarFunction function) {
    return !Character.isLetter(function.name().charAt(0));
  }

  private static Map<String, List<ScalarFunction>> group(
      List<ScalarFunction> functions, Function<ScalarFunction, String> key) {
    return functions.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
  }
}
