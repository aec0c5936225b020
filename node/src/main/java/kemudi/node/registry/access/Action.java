package kemudi.node.registry.access;

/// What can be done with a repository, and the RBAC verb that it takes.
public enum Action {
  PULL("get", "pull from"),
  PUSH("update", "push to"),
  DELETE("update", "delete from");

  private final String verb;
  private final String phrase;

  Action(String verb, String phrase) {
    this.verb = verb;
    this.phrase = phrase;
  }

  String verb() {
    return verb;
  }

  String phrase() {
    return phrase;
  }
}
