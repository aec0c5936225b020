package kemudi.server.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The part of a collection that a reader follows, so that changes to the rest never wake it. Each
/// of the three is "" for any.
///
/// @param node the `spec.nodeName` of an object before or after its change
public record Topic(String namespace, String name, String node) {
  public static final Topic EVERYTHING = new Topic("", "", "");

  public Topic {
    if (!node.isEmpty()) { // few enough already, and it keeps the topics of a change few
      namespace = "";
      name = "";
    }
  }

  /// Every topic that a change belongs to.
  static List<Topic> allOf(Store.Change change, boolean withNodes) {
    String key = change.key();
    int first = key.indexOf('/');
    int last = key.lastIndexOf('/');
    String name = key.substring(last + 1);
    List<Topic> topics = new ArrayList<>(List.of(EVERYTHING, new Topic("", name, "")));
    if (first < last) {
      String namespace = key.substring(first + 1, key.indexOf('/', first + 1));
      topics.add(new Topic(namespace, "", ""));
      topics.add(new Topic(namespace, name, ""));
    }
    if (withNodes) {
      topics.add(new Topic("", "", nodeOf(change.before())));
      topics.add(new Topic("", "", nodeOf(change.after())));
    }
    return topics;
  }

  boolean covers(Store.Change change) {
    if (!node.isEmpty()) {
      return node.equals(nodeOf(change.after())) || node.equals(nodeOf(change.before()));
    }
    return covers(change.key());
  }

  public boolean covers(Entry entry) {
    return node.isEmpty() ? covers(entry.key()) : node.equals(entry.nodeName());
  }

  private boolean covers(String key) {
    return (name.isEmpty()
            || (key.endsWith(name) && key.startsWith("/", key.length() - name.length() - 1)))
        && (namespace.isEmpty() || key.startsWith(namespace + "/", key.indexOf('/') + 1));
  }

  private static String nodeOf(@Nullable Entry entry) {
    return entry == null ? "" : entry.nodeName();
  }
}
