package kemudi.server.rules;

import kemudi.model.object.ResourceType;

/// Words the warning of a kind that is stored, so that charts which carry one install, but that
/// nothing here acts on.
public final class Inert {
  private Inert() {}

  public static String warning(ResourceType<?> type, String because) {
    return "kemudi stores this " + type.kind() + " but does not act on it: " + because;
  }
}
