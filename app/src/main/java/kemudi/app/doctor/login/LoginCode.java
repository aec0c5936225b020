package kemudi.app.doctor.login;

import java.nio.file.Path;
import kemudi.app.doctor.report.Code;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Hop;
import kemudi.app.doctor.report.Suspect;

/// What can be wrong between a kubeconfig and the API.
public enum LoginCode implements Code {
  KUBECONFIG_MISSING,
  KUBECONFIG_UNREADABLE,
  KUBECONFIG_KEY_TWICE,
  KUBECONFIG_KEY_UNKNOWN,
  KUBECONFIG_INCOMPLETE,
  KUBECONFIG_BAD_VALUE,
  LOGIN_KEY_MISMATCH,
  LOGIN_EXPIRED,
  LOGIN_EXPIRING,
  LOGIN_FOREIGN,
  LOGIN_REJECTED,
  PROXY_IN_THE_WAY,
  SERVER_NAME_UNKNOWN,
  SERVER_REFUSES,
  SERVER_SILENT,
  SERVER_NOT_KUBERNETES,
  SERVER_FOREIGN,
  SERVER_NAME_UNCERTIFIED,
  SERVER_CERTIFICATE_DATES,
  SERVER_FAILING;

  /// The fix for a credential that cannot be mended.
  static final String RENEW =
      "Get a new kubeconfig from `sudo kemudi kubeconfig [--user NAME]` on a server. There, `sudo kemudi up` also renews your own login.";

  @Override
  public Hop hop() {
    return Hop.API;
  }

  Finding in(Path file, String cause, String fix) {
    return at(new Suspect("kubeconfig", "", file.toString()), cause, fix);
  }
}
