package io.freshet.core.plan;

import java.util.function.UnaryOperator;

/**
 * What a search asks of an index that is no btree: the rows that are near one value.
 *
 * @param proximity over the relation's columns. Its limit and one of its operands read none.
 * @param soughtFirst whether that operand is the first
 */
public record Near(Proximity proximity, boolean soughtFirst) {
  /** The operand that reads no input. */
  public Expr sought() {
    return soughtFirst ? proximity.first() : proximity.second();
  }

  /** The operand that follows from the index's key. */
  public Expr indexed() {
    return soughtFirst ? proximity.second() : proximity.first();
  }

  /** The same with its sought value and its limit replaced. */
  public Near mapValues(UnaryOperator<Expr> function) {
    Expr sought = function.apply(sought());
    return new Near(
        new Proximity(
            proximity.measure(),
            soughtFirst ? sought : indexed(),
            soughtFirst ? indexed() : sought,
            function.apply(proximity.limit()),
            proximity.strict()),
        soughtFirst);
  }
}
