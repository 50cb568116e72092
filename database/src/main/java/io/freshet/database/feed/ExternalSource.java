package io.freshet.database.feed;

import io.freshet.connect.DivisibleSource;
import io.freshet.connect.SourceException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.database.Database;
import io.freshet.database.Secrets;
import io.freshet.database.catalog.StoredStream;
import io.freshet.formats.Limits;
import java.util.Map;
import java.util.function.Predicate;

/** The source of an external stream, for statements that ask where it begins and ends. */
public final class ExternalSource {
  private interface Question<T> {
    T ask(DivisibleSource source) throws SourceException, InterruptedException;
  }

  private final FeedDefinition feed;
  private final Limits limits;

  public ExternalSource(Database database, StoredStream stream) {
    feed = database.relations().feeds().into(stream.name()).get(0).definition();
    limits = database.settings().limits();
  }

  /** Its feed, with the environment's variables filled in. */
  public FeedDefinition filled() {
    Secrets secrets = new Secrets();
    return new FeedDefinition(
        feed.name(),
        feed.target(),
        true,
        secrets.fillUrl(feed.url()),
        feed.zone(),
        null,
        null,
        secrets.fill(feed.options()));
  }

  /** A message without the secrets that {@link #filled} has. */
  public String hideSecrets(String message) {
    Secrets secrets = new Secrets();
    var unusedUrl = secrets.fillUrl(feed.url());
    var unusedOptions = secrets.fill(feed.options());
    return secrets.hide(message);
  }

  /** See {@link DivisibleSource#start}. */
  public Map<String, String> start(boolean fromNow) {
    return ask(source -> source.start(fromNow));
  }

  /** See {@link DivisibleSource#end}. */
  public Predicate<Map<String, String>> end() {
    return ask(DivisibleSource::end);
  }

  private <T> T ask(Question<T> question) {
    return Secrets.guard(
        secrets -> {
          try {
            return question.ask((DivisibleSource) Adapters.open(feed, limits, secrets));
          } catch (SourceException | InterruptedException failure) {
            throw SqlState.CONNECTION_FAILURE.error(
                "cannot read external stream %s: %s"
                    .formatted(feed.target(), failure.getMessage()));
          }
        });
  }
}
