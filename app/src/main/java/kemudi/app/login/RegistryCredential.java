package kemudi.app.login;

import kemudi.model.json.JsonObject;

/// All that another machine needs to push to one namespace.
///
/// @param registry its `HOST:PORT`
/// @param authority the cluster's, as PEM text
public record RegistryCredential(
    String registry, String namespace, String user, String password, String authority) {
  public JsonObject json() {
    return JsonObject.of("registry", registry)
        .with("namespace", namespace)
        .with("username", user)
        .with("password", password)
        .with("ca", authority);
  }

  /// For any POSIX shell. It needs root only for Docker's daemon, and then says so.
  public String script() {
    return """
        # Run this on the machine that is to push. It holds a password.
        # To end the login: kemudi image login -n %2$s --name %3$s --revoke
        set -eu
        registry=%1$s
        password=%4$s
        ca="$HOME/.config/containers/certs.d/$registry/ca.crt"
        mkdir -p "${ca%%/*}"
        printf %%s %5$s >"$ca"
        if command -v docker >/dev/null; then
          if [ "$(uname)" = Darwin ]; then certs="$HOME/.docker/certs.d"; else certs=/etc/docker/certs.d; fi
          if ! cmp -s "$ca" "$certs/$registry/ca.crt"; then
            { mkdir -p "$certs/$registry" && cp "$ca" "$certs/$registry"; } 2>/dev/null ||
              { echo "Docker trusts what is in $certs, which takes root." >&2; sudo install -D "$ca" "$certs/$registry/ca.crt"; }
          fi
        fi
        used=
        for tool in docker podman skopeo "crane auth"; do
          if command -v "${tool%% *}" >/dev/null && printf %%s "$password" | $tool login "$registry" -u %3$s --password-stdin >&2; then
            used=yes
          fi
        done
        [ "$used" ] || { echo "None of docker, podman, skopeo and crane could log in to $registry." >&2; exit 1; }
        echo "Push to $registry/%2$s/NAME. For crane, set SSL_CERT_FILE=$ca"
        """
        .formatted(quoted(registry), namespace, user, quoted(password), quoted(authority))
        .stripTrailing();
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /// Leaves the password out, so that it cannot reach a log.
  @Override
  public String toString() {
    return user + "@" + registry;
  }
}
