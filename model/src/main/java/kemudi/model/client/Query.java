package kemudi.model.client;

import kemudi.model.selector.FieldSelector;
import kemudi.model.selector.Selector;

/// Which objects of a kind a list or watch is about.
///
/// @param namespace "" for all of them
/// @param metadataOnly whether each object comes with its metadata alone
public record Query(String namespace, Selector labels, FieldSelector fields, boolean metadataOnly) {
  public static final Query ALL =
      new Query("", Selector.EVERYTHING, FieldSelector.EVERYTHING, false);

  public static Query in(String namespace) {
    return new Query(namespace, Selector.EVERYTHING, FieldSelector.EVERYTHING, false);
  }

  public Query withLabels(Selector selector) {
    return new Query(namespace, selector, fields, metadataOnly);
  }

  public Query withField(String field, String value) {
    return new Query(namespace, labels, FieldSelector.of(field, value), metadataOnly);
  }

  public Query withMetadataOnly() {
    return new Query(namespace, labels, fields, true);
  }
}
