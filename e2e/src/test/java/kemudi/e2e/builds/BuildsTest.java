package kemudi.e2e.builds;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class BuildsTest {
  private static final String S2I =
      "strategy: {sourceStrategy: {from: {kind: DockerImage, name: '" + Workshop.BUILDER + "'}}}";
  private static final String DOCKER = "strategy: {type: Docker}";

  @Test
  void aWebhookBuildsFromGitWithABuilder(Cluster cluster) {
    Workshop shop = Workshop.in(cluster);
    String commit =
        shop.commit(
            "mkdir -p site/.s2i; echo one >site/index.html; printf 'GREETING=a \"b\" $c\\r\\n' >site/.s2i/environment");
    shop.kubectl()
        .apply(
            """
        apiVersion: build.openshift.io/v1
        kind: BuildConfig
        metadata: {name: web}
        spec:
          source: {git: {uri: '%s'}, contextDir: site}
          %s
          output: {to: {kind: ImageStreamTag, name: 'web:latest'}}
          postCommit: {script: 'echo "checked $(cat index.html greeting | xargs -0 | tr -d "\\n")"'}
          triggers: [{type: Generic, generic: {secret: open}}]
        """
                .formatted(shop.url(), S2I));
    cluster
        .outside()
        .run(
            "curl",
            "--fail",
            "--insecure",
            "--request",
            "POST",
            "https://%s:6443/apis/build.openshift.io/v1/namespaces/%s/buildconfigs/web/webhooks/open/generic"
                .formatted(cluster.server().address(), shop.kubectl().namespace()))
        .output();

    assertThat(shop.oc("logs", "-f", "bc/web").output())
        .containsSubsequence(
            "Cloning",
            commit,
            "assembling as 1001",
            "checked onea \"b\" $c",
            "Copying blob",
            "Push successful");
    assertThat(shop.outcome("web-1")).isEqualTo("Complete");
    assertThat(shop.kubectl().field("build/web-1", "{.status.output.to.imageDigest}"))
        .isEqualTo(
            cluster
                .server()
                .crane("digest", "localhost:5000/" + shop.kubectl().namespace() + "/web")
                .output());
    assertThat(shop.kubectl().run("logs", "web-1-build")).endsWith("Push successful");
  }

  @Test
  void anUploadIsBuiltWithTheCacheAndAChangedVariableMissesIt(Cluster cluster) {
    Workshop shop = Workshop.in(cluster);
    String folder = "/var/lib/" + shop.kubectl().namespace();
    cluster
        .server()
        .write(
            folder + "/Containerfile",
            "\uFEFFFROM " + Cluster.BUSYBOX + "\r\nRUN echo \"word is $WORD\"\r\n");
    shop.kubectl()
        .apply(
            """
        ---
        {apiVersion: build.openshift.io/v1, kind: BuildConfig, metadata: {name: up},
         spec: {source: {binary: {}}, strategy: {dockerStrategy: {env: [{name: WORD, value: one}]}}}}""");
    Supplier<String> build =
        () -> shop.oc("start-build", "up", "--from-dir", folder, "--follow", "--wait").output();

    assertThat(build.get()).contains("word is one");
    assertThat(build.get()).contains("Using cache").doesNotContain("word is one");
    shop.oc("set", "env", "bc/up", "WORD=two").output();
    assertThat(build.get()).contains("word is two");
  }

  @Test
  void eachFaultEndsTheBuildWithItsCause(Cluster cluster) {
    Workshop shop = Workshop.in(cluster);
    String other = cluster.kubectl().inNewNamespace().namespace();
    cluster
        .server()
        .crane("copy", Cluster.BUSYBOX, "localhost:5000/" + other + "/private")
        .output();
    // A file of the test's own, where a build that saw the node's files would find it.
    cluster.server().crane("pull", Cluster.BUSYBOX, "/var/lib/" + other + ".tar").output();
    shop.commit(
        "ln -s /usr out; mkdir -p bad/.s2i/bin; printf '#!/bin/sh\\nexit 3\\n' >bad/.s2i/bin/assemble");
    String git = "git: {uri: '" + shop.url() + "'";
    String busybox = "FROM " + Cluster.BUSYBOX;
    record Fault(String name, String spec, String reason, String cause) {}
    List<Fault> faults =
        List.of(
            new Fault(
                "url",
                "source: {git: {uri: '" + shop.url() + "-not'}}, " + DOCKER,
                "FetchSourceFailed",
                "not exported"),
            new Fault(
                "ref",
                "source: {" + git + ", ref: nope}}, " + DOCKER,
                "FetchSourceFailed",
                "remote ref nope"),
            new Fault(
                "link",
                "source: {" + git + "}, contextDir: out}, " + DOCKER,
                "InvalidContextDirectory",
                "leads out"),
            new Fault(
                "script",
                "source: {" + git + "}, contextDir: bad}, " + S2I,
                "AssembleFailed",
                "exit status 3"),
            new Fault(
                "builder", S2I.replace("s2i-httpd", "absent"), "PullBuilderImageFailed", "absent"),
            new Fault(
                "private",
                "source: {dockerfile: 'FROM localhost:5000/" + other + "/private'}, " + DOCKER,
                "PullBuilderImageFailed",
                "denied"),
            new Fault(
                "file",
                "source: {dockerfile: 'FROM docker-archive:/var/lib/" + other + ".tar'}, " + DOCKER,
                "PullBuilderImageFailed",
                "no such file"),
            new Fault(
                "hook",
                "source: {dockerfile: '"
                    + busybox
                    + "'}, postCommit: {command: ['false']}, "
                    + DOCKER,
                "PostCommitHookFailed",
                "exit status 1"),
            new Fault(
                "push",
                "source: {dockerfile: '"
                    + busybox
                    + "'}, output: {to: {name: x, namespace: "
                    + other
                    + "}}, "
                    + DOCKER,
                "PushImageToRegistryFailed",
                "denied"),
            new Fault(
                "late",
                "source: {dockerfile: \""
                    + busybox
                    + "\\nRUN sleep 600\"}, completionDeadlineSeconds: 2, "
                    + DOCKER,
                "DeadlineExceeded",
                "longer than"));
    faults.forEach(fault -> shop.build(fault.name(), fault.spec()));
    for (Fault fault : faults) {
      assertThat(shop.outcome(fault.name()))
          .as(fault.name())
          .startsWith("Failed " + fault.reason())
          .contains(fault.cause());
    }
  }

  @Test
  void aBuildOutlivesTheDaemonEndsWhenCancelledAndNamesAMissingProgram(Testnet testnet) {
    Workshop shop = Workshop.in(Cluster.start(testnet));
    Host node = shop.cluster().server();
    String waiting =
        "source: {dockerfile: \"FROM " + Cluster.BUSYBOX + "\\nRUN sleep %d || true\"}, " + DOCKER;
    shop.build("kept", waiting.formatted(601) + ", output: {to: {name: kept}}");
    shop.build("cancelled", waiting.formatted(602));
    Function<Integer, Run> sleeper =
        seconds -> node.run("pgrep", "--full", "--exact", "sleep " + seconds);
    eventually(
        Duration.ofMinutes(3),
        () -> List.of(601, 602).forEach(seconds -> sleeper.apply(seconds).output()));

    node.killDaemon();
    node.kemudi("up").output();
    node.run("kill", sleeper.apply(601).output()).output();
    shop.oc("cancel-build", "cancelled").output();

    assertThat(shop.outcome("kept")).isEqualTo("Complete");
    assertThat(shop.outcome("cancelled")).startsWith("Cancelled");
    eventually(() -> assertThat(sleeper.apply(602).out()).isEmpty());
    node.crane("digest", "localhost:5000/" + shop.kubectl().namespace() + "/kept").output();

    // The host has mounts of its own, so this hides the program from it alone.
    node.sh("touch /run/nothing; mount --bind /run/nothing \"$(command -v buildah)\"").output();
    shop.build("unequipped", DOCKER);
    assertThat(shop.outcome("unequipped"))
        .startsWith("Failed")
        .contains("Node host1", "apt-get install buildah git");
  }
}
