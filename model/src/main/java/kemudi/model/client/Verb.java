package kemudi.model.client;

import java.util.Locale;

/// What a request does, in RBAC's words.
public enum Verb {
  GET,
  LIST,
  WATCH,
  CREATE,
  UPDATE,
  PATCH,
  DELETE,
  DELETECOLLECTION;

  private final String word = name().toLowerCase(Locale.ROOT);

  /// The lower-case form that rules and discovery use.
  public String word() {
    return word;
  }
}
