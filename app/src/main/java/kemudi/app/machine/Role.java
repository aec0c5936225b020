package kemudi.app.machine;

import java.util.Arrays;

/// What a machine does in its cluster.
public enum Role {
  SERVER("server"),
  SERVER_WITHOUT_NODE("server-without-node"),
  WORKER("worker");

  private final String word;

  Role(String word) {
    this.word = word;
  }

  static Role named(String word) {
    return Arrays.stream(values())
        .filter(role -> role.word.equals(word))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("\"" + word + "\" is no role"));
  }

  public boolean isServer() {
    return this != WORKER;
  }

  public boolean runsPods() {
    return this != SERVER_WITHOUT_NODE;
  }

  @Override
  public String toString() {
    return word;
  }
}
