package kemudi.app.daemon;

/// What a command may ask the running daemon.
public enum Question {
  /// Answered once everything on this machine answers, with its `address`. A server adds its
  /// `publicHost` and a `token` for the registry; a worker adds its server's `api`, and any
  /// `trouble` in reaching it.
  READY,
  /// The cluster's `nodes` and counts of its `pods` and its `api`, or a worker's `trouble` in
  /// learning them. A server on etcd adds the `servers`, or its own `trouble`.
  STATUS,
  /// The `text` of a kubeconfig for the `Applicant` in the argument.
  KUBECONFIG,
  /// The `url` of a link that signs in the `Applicant` in the argument, with the `user` and the
  /// `fingerprint` of the port's certificate.
  DASHBOARD,
  /// The `credentials` that have not expired.
  CREDENTIALS,
  /// Revokes those with the `ids`, or all of the `user`, in the argument, and answers with these
  /// `credentials`.
  REVOKE,
  /// A `token` for joining, good for the ISO 8601 duration in the argument.
  TOKEN,
  /// The same, for joining as a server.
  SERVER_TOKEN,
  /// The versions of the `keys`, after the `action` that the argument, a JSON object, asks for:
  /// `list`, or `rotate` or `retire` with a `name` and perhaps `force`.
  KEYS,
  /// Takes this server out of its cluster, unless it is the last.
  LEAVE,
  /// Writes objects and keys to a new `file` in the control socket's folder, for the caller to
  /// delete.
  SNAPSHOT,
  /// Each setting's value under its name.
  SETTINGS,
  /// Stores the argument's `NAME=VALUE`, and answers once this machine has applied it.
  SET
}
