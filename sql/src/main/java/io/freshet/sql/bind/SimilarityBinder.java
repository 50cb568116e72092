package io.freshet.sql.bind;

import io.freshet.core.FreshetException;
import io.freshet.core.catalog.Similarity;
import io.freshet.core.function.SimilarityFunctions;
import io.freshet.core.function.TokenFunctions;
import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** The operator {@code ~=}, and what the similarity functions ask of the binder. */
final class SimilarityBinder {
  static final String JACCARD = "similarity_jaccard";

  private SimilarityBinder() {}

  /** Whether an operator is a {@code ~=} that follows the settings. That of geometry does not. */
  static boolean isSimilarity(String symbol, List<Operand> operands) {
    return symbol.equals("~=")
        && operands.size() == 2
        && operands.stream().allMatch(each -> each.type() == null || isText(each) || isArray(each));
  }

  /** The comparison with a constant that {@code ~=} now stands for. */
  static Expr comparison(Calls calls, Similarity settings, List<Operand> operands, int position) {
    if (!settings.isValid()) {
      throw Similarity.outOfRange(
              "simthreshold %s is out of range for %s"
                  .formatted(settings.threshold(), settings.function()))
          .atPosition(position);
    }
    double threshold = Double.parseDouble(settings.threshold());
    if (settings.function().equals(Similarity.JACCARD)) {
      return new Expr.Compare(
          Comparison.GREATER_OR_EQUAL,
          calls.function(JACCARD, operands, position),
          Constants.of(Type.DOUBLE, threshold));
    } else if (operands.stream().anyMatch(SimilarityBinder::isArray)) {
      throw Calls.noOperator("~=", operands, position)
          .withHint("Edit distance compares texts. For arrays, SET simfunction = 'jaccard'.");
    }
    return new Expr.Compare(
        Comparison.LESS_OR_EQUAL,
        calls.function("edit_distance", operands, position),
        Constants.of(Type.INTEGER, (long) threshold));
  }

  /** A function's operands, with each text that Jaccard's measure is given as its words. */
  static List<Operand> operands(Calls calls, String function, List<Operand> operands) {
    if (!function.equals(JACCARD)) {
      return operands;
    }
    boolean untypedIsText = operands.stream().noneMatch(SimilarityBinder::isArray);
    List<Operand> arrays = new ArrayList<>();
    for (Operand operand : operands) {
      int position = operand.position();
      arrays.add(
          isText(operand) || (operand.type() == null && untypedIsText)
              ? new Operand.Typed(
                  calls.function("word_tokens", List.of(operand), position), position)
              : operand);
    }
    return arrays;
  }

  /** Refuses a constant that would fail every row. */
  static void checkConstant(String function, Expr.Call call, int position) {
    LongConsumer check =
        switch (function) {
          case "levenshtein_less_equal", "edit_distance_contains" ->
              SimilarityFunctions::checkEdits;
          case "gram_tokens" -> TokenFunctions::checkGramSize;
          default -> null;
        };
    if (check != null
        && call.operands().get(call.operands().size() - 1) instanceof Expr.Constant last
        && Constants.value(last) instanceof Long value) {
      try {
        check.accept(value);
      } catch (FreshetException failure) {
        throw failure.atPosition(position);
      }
    }
  }

  private static boolean isText(Operand operand) {
    Type type = operand.type();
    return type != null
        && (type.kind().isText() || type.kind() == Kind.BPCHAR || type.kind() == Kind.NAME);
  }

  private static boolean isArray(Operand operand) {
    Type type = operand.type();
    return type != null && type.kind() == Kind.ARRAY;
  }
}
