package io.freshet.database.catalog;

import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewForm;
import io.freshet.core.catalog.ViewShape;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.type.Type;
import io.freshet.engine.Tail;
import io.freshet.sql.share.Lifter;
import java.util.List;

/** A {@link ViewForm} in one family, compiled, which all members that have it share. */
final class Form {
  final Family family;
  final ViewForm definition;
  final Tail tail;
  final List<Type> tailTypes;

  /** Its members' relation, but for the id and the name. */
  final Relation relation;

  int members;

  Form(Family family, ViewForm definition) {
    this.family = family;
    this.definition = definition;
    ViewShape shape = family.definition().shape();
    tail = new Tail(definition.tail(), Circuit.environment(shape.zone()));
    tailTypes = Lifter.parameterTypes(definition.tail());
    ViewDefinition unnamed =
        new ViewDefinition(
            "",
            new ViewText("", shape.zone(), definition.uses(), definition.similarity()),
            definition.options(),
            definition.tail(),
            definition.face(),
            definition.columnNames());
    relation = StoredView.describe(0, unnamed, tail.key(shape.body()));
  }
}
