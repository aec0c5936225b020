package kemudi.e2e.builds;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Eventually;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.build.Builds;

/// A namespace to build in, with a source-to-image builder and a git server on another host.
record Workshop(Cluster cluster, Kubectl kubectl) {
  static final String BUILDER = "localhost:5000/s2i-httpd:latest";

  static Workshop in(Cluster cluster) {
    cluster
        .server()
        .sh(
            """
        root=$(mktemp -d -p /run)
        mkdir -p "$root"/{s2i,app} && chown 1001 "$root/app"
        printf '#!/bin/sh -e\\necho "assembling as $(id -u)"\\ncp /tmp/src/*.html .\\necho "$GREETING" >greeting\\n' >"$root/s2i/assemble"
        printf '#!/bin/sh\\nexec httpd -f -p 8080\\n' >"$root/s2i/run"
        chmod 755 "$root"/s2i/*
        tar -C "$root" --mtime @0 -cf "$root.tar" s2i app
        crane mutate "$1" --append "$root.tar" --user 1001 --workdir /app --exposed-ports 8080/tcp \\
          --label io.openshift.s2i.scripts-url=image:///s2i --tag "$2"
        rm -r "$root" "$root.tar"
        """,
            Cluster.BUSYBOX,
            BUILDER)
        .output();
    Host git = cluster.outside();
    if (!git.exists("/var/lib/git")) {
      git.run("mkdir", "/var/lib/git").output();
      git.start("git", "daemon", "--export-all", "--base-path=/var/lib/git");
    }
    return new Workshop(cluster, cluster.kubectl().inNewNamespace());
  }

  /// Commits what a script changes in this namespace's repository, and returns the commit.
  String commit(String script) {
    String commit =
        cluster
            .outside()
            .sh(
                """
        git init --quiet --initial-branch main "/var/lib/git/$1" && cd "/var/lib/git/$1"
        %s
        git add --all && git -c user.name=Dev -c user.email=dev@example.com commit --quiet --message Change
        git rev-parse HEAD
        """
                    .formatted(script),
                kubectl.namespace())
            .output();
    Eventually.eventually(() -> cluster.outside().run("git", "ls-remote", url()).output());
    return commit;
  }

  String url() {
    return "git://" + cluster.outside().address() + "/" + kubectl.namespace();
  }

  Run oc(String... words) {
    return cluster
        .server()
        .run(
            Stream.concat(
                    Stream.of(
                        "oc",
                        "--kubeconfig",
                        kubectl.kubeconfig(),
                        "--namespace",
                        kubectl.namespace()),
                    Stream.of(words))
                .toArray(String[]::new));
  }

  Run deploy(String... words) {
    return cluster
        .server()
        .kemudi(
            Stream.concat(Stream.of("deploy", "--namespace", kubectl.namespace()), Stream.of(words))
                .toArray(String[]::new));
  }

  /// Makes a Build with the fields of a spec, in YAML's flow style.
  void build(String name, String spec) {
    kubectl.apply(
        "---\n{apiVersion: build.openshift.io/v1, kind: Build, metadata: {name: %s}, spec: {%s}}"
            .formatted(name, spec));
  }

  /// Waits for a Build to end, and returns its phase, reason and message.
  String outcome(String name) {
    Eventually.eventually(
        Duration.ofMinutes(3),
        () ->
            assertThat(Builds.hasEnded(kubectl.get(Build.TYPE, name)))
                .as(name + " has ended")
                .isTrue());
    return kubectl.field("build/" + name, "{.status.phase} {.status.reason} {.status.message}");
  }
}
