package io.freshet.engine.match;

import io.freshet.core.plan.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What an index can use of a condition: alternatives, each a list of terms, such that a row for
 * which the condition is true passes all the terms of one of them.
 */
public final class Selector {
  /** An OR that would make more alternatives than this is left to the condition. */
  private static final int MAX_ALTERNATIVES = 64;

  private static final List<List<Term>> ANY_ROW = List.of(List.of());

  private final Expr condition;
  private final Predicate<Expr> isValue;
  private final List<List<Term>> alternatives;
  private final boolean varies;

  /** For a condition whose values are its constants and parameters. */
  public Selector(Expr condition) {
    this(condition, Selector::isConstant);
  }

  /**
   * @param isValue whether an expression belongs to the filter, and reads nothing of the row
   */
  public Selector(Expr condition, Predicate<Expr> isValue) {
    this.condition = condition;
    this.isValue = isValue;
    alternatives = alternatives(condition);
    varies = Term.varies(condition, isValue);
  }

  /** Whether it rules out any row. */
  public boolean isSelective() {
    return alternatives.stream()
        .flatMap(List::stream)
        .anyMatch(term -> term.test() != Term.Test.HOLDS);
  }

  /** The expressions that {@link PredicateIndex#add} asks the values of. */
  public List<Expr> values() {
    return alternatives.stream()
        .flatMap(List::stream)
        .flatMap(term -> term.values().stream())
        .distinct()
        .toList();
  }

  /** The conjuncts that are still to be tested on the rows that the index finds. */
  public List<Expr> residue() {
    List<Expr> conjuncts =
        condition instanceof Expr.And ? condition.operands() : List.of(condition);
    return conjuncts.stream().filter(conjunct -> !isDecided(conjunct)).toList();
  }

  List<List<Term>> alternatives() {
    return alternatives;
  }

  /** Whether it has values that differ among the filters that share it. */
  boolean hasParameters() {
    return varies;
  }

  /** The hash of one fixed-width value is unique, and the only range of a filter is tested. */
  private boolean isDecided(Expr conjunct) {
    Term term = Term.of(conjunct, isValue);
    List<Term> terms = alternatives.get(0);
    if (term == null
        || alternatives.size() > 1
        || terms.stream().anyMatch(other -> other.subject().bareColumn() < 0)) {
      return false;
    }
    // A fence counts among both kinds: a filter may be found by it, and not by its range.
    List<Term> alike =
        terms.stream()
            .filter(
                other -> other.near() != null || other.test().isRange() == term.test().isRange())
            .toList();
    return term.test().isRange()
        ? alike.stream()
            .allMatch(other -> other.near() == null && other.subject().equals(term.subject()))
        : alike.size() == 1 && term.subject().type().kind().isFixedWidth();
  }

  private List<List<Term>> alternatives(Expr part) {
    if (part instanceof Expr.Or) {
      List<List<Term>> any = new ArrayList<>();
      part.operands().forEach(branch -> any.addAll(alternatives(branch)));
      return any.contains(List.<Term>of()) ? ANY_ROW : any;
    } else if (part instanceof Expr.And) {
      List<List<Term>> all = ANY_ROW;
      for (Expr conjunct : part.operands()) {
        all = both(all, alternatives(conjunct));
      }
      return all;
    }
    Term term = Term.of(part, isValue);
    return term == null ? ANY_ROW : List.of(List.of(term));
  }

  private static List<List<Term>> both(List<List<Term>> first, List<List<Term>> second) {
    if (first.size() > 1
        && second.size() > 1
        && first.size() * (long) second.size() > MAX_ALTERNATIVES) {
      return first;
    }
    List<List<Term>> products = new ArrayList<>();
    for (List<Term> left : first) {
      second.forEach(right -> products.add(Stream.concat(left.stream(), right.stream()).toList()));
    }
    return products;
  }

  private static boolean isConstant(Expr expr) {
    return expr instanceof Expr.Relabel relabel
        ? isConstant(relabel.value())
        : expr instanceof Expr.Constant || expr instanceof Expr.Parameter;
  }
}
