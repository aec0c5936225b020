package kemudi.model.probe;

/// What became of a connection or a query.
public enum Outcome {
  ANSWERED("answered"),
  /// Nothing listens there, or a rule rejects it.
  REFUSED("refused"),
  SILENT("timed out"),
  UNREACHABLE("no route to host"),
  /// The sender's own firewall would not let it leave.
  FORBIDDEN("not permitted to leave");

  private final String words;

  Outcome(String words) {
    this.words = words;
  }

  public String words() {
    return words;
  }
}
