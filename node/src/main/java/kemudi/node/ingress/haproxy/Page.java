package kemudi.node.ingress.haproxy;

import kemudi.node.ingress.plan.Backend;

/// The replies that the front door makes itself. Each names the hop that is missing, and no object.
enum Page {
  BAD_PATH(400, "The path has a dot segment, a NUL or a broken escape."),
  NOT_ALLOWED(403, "This site does not admit your address."),
  NO_HOST(404, "No Ingress or Route has this host."),
  NO_PATH(404, "This host is known, but no Ingress or Route has this path."),
  HTTPS_ONLY(404, "This site is served only over HTTPS."),
  TOO_LARGE(413, "The body is larger than this site allows."),
  MISDIRECTED(421, "This site needs a TLS connection of its own, made with its name."),
  BAD_REPLY(502, "The pod did not answer in the protocol that this site expects."),
  CLOSED(503, "The Ingress or Route of this path is not served. Its Events say why."),
  NO_SERVICE(503, "The Service of this site does not exist."),
  EXTERNAL_NAME(503, "The Service of this site is an ExternalName, which is not served."),
  NO_PORT(503, "The Service of this site does not have the port that the site names."),
  NO_WEIGHT(503, "Every Service of this site has a weight of 0."),
  NO_PODS(503, "The Service of this site has no ready pod."),
  BAD_AUTHORITY(503, "The destination CA of this Route cannot be read."),
  UNREACHABLE(
      503, "The Service of this site has ready pods, but no connection to one could be made."),
  TOO_SLOW(504, "The pod did not answer within the time limit of this site.");

  private final int status;
  private final String text;

  Page(int status, String text) {
    this.status = status;
    this.text = text;
  }

  static Page of(Backend.Gap gap) {
    return switch (gap) {
      case SERVICE -> NO_SERVICE;
      case EXTERNAL_NAME -> EXTERNAL_NAME;
      case PORT -> NO_PORT;
      case WEIGHT -> NO_WEIGHT;
      case READY_PODS -> NO_PODS;
    };
  }

  /// The rule that answers with it. A condition may follow.
  String rule() {
    return "http-request return " + reply();
  }

  /// The line that puts it in place of HAProxy's own page for this status.
  String asError() {
    return "http-error " + reply();
  }

  private String reply() {
    return "status "
        + status
        + " content-type text/plain string \""
        + status
        + " "
        + text
        + "\\n\"";
  }
}
