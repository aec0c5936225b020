package kemudi.server.aggregation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import java.net.URLEncoder;
import java.util.Map;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.auth.User;

/// How another server learns who a request is from: headers, which it believes because of a client
/// certificate. That comes from an authority that signs nothing else, so no user's certificate can
/// pass for it.
record FrontProxy(CertificateAuthority authority) {

  private static final String CLIENT = "front-proxy-client";
  private static final String USER = "X-Remote-User";
  private static final String UID = "X-Remote-Uid";
  private static final String GROUP = "X-Remote-Group";
  private static final String EXTRA = "X-Remote-Extra-";

  Identity newIdentity() {
    return authority.client(Subject.of(CLIENT));
  }

  /// What extension servers read from the ConfigMap `extension-apiserver-authentication`.
  Map<String, String> description() {
    return Map.of(
        "requestheader-client-ca-file", authority.pem(),
        "requestheader-allowed-names", list(CLIENT),
        "requestheader-username-headers", list(USER),
        "requestheader-uid-headers", list(UID),
        "requestheader-group-headers", list(GROUP),
        "requestheader-extra-headers-prefix", list(EXTRA));
  }

  static MultiMap headersFor(User user) {
    MultiMap headers = MultiMap.caseInsensitiveMultiMap().add(USER, bytesOf(user.name()));
    if (!user.uid().isEmpty()) {
      headers.add(UID, bytesOf(user.uid()));
    }
    user.groups().forEach(group -> headers.add(GROUP, bytesOf(group)));
    user.extra()
        .forEach(
            (key, values) ->
                values.forEach(
                    value ->
                        headers.add(
                            EXTRA + URLEncoder.encode(key, UTF_8).replace("+", "%20"),
                            bytesOf(value))));
    return headers;
  }

  /// A header carries one byte for each character, which would make different names the same.
  private static String bytesOf(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  private static String list(String item) {
    return JsonArray.of(Json.of(item)).toString();
  }
}
