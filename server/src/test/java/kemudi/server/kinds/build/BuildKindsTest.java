package kemudi.server.kinds.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildConfigSpec;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.build.Builds;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildKindsTest {
  private static final String CONFIGS =
      "/apis/build.openshift.io/v1/namespaces/default/buildconfigs/";
  private static TestServer server;
  private static int made;

  @BeforeAll
  static void start() {
    server = TestServer.api();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static BuildConfig config(String spec) {
    return server.create(
        BuildConfig.TYPE,
        "{apiVersion: build.openshift.io/v1, kind: BuildConfig, metadata: {name: c%d}, spec: {%s}}"
            .formatted(
                ++made, spec.contains("strategy:") ? spec : spec + ", strategy: {type: Docker}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      source: {git: {uri: 'file:///etc'}}                            | spec.source.git.uri
      source: {git: {uri: '/var/lib/kemudi'}}                        | spec.source.git.uri
      source: {git: {uri: '--upload-pack=x'}}                        | spec.source.git.uri
      source: {git: {uri: 'ext::sh'}}                                | spec.source.git.uri
      source: {git: {uri: 'ssh://-oProxyCommand=x/a'}}               | spec.source.git.uri
      source: {git: {uri: 'git://h/a', ref: '--force'}}              | spec.source.git.ref
      revision: {git: {commit: '-x'}}                                | spec.revision.git.commit
      source: {contextDir: a/../..}                                  | spec.source.contextDir
      source: {binary: {asFile: ../x}}                               | spec.source.binary.asFile
      source: {secrets: [{secret: {name: a}, destinationDir: /etc}]} | spec.source.secrets[0].destinationDir
      strategy: {dockerStrategy: {dockerfilePath: /etc/passwd}}      | spec.strategy.dockerStrategy.dockerfilePath
      strategy: {dockerStrategy: {env: [{name: 'A B'}]}}             | spec.strategy.dockerStrategy.env[0].name
      strategy: {sourceStrategy: {from: {kind: DockerImage, name: 'dir:/etc'}}} | spec.strategy.sourceStrategy.from.name
      strategy: {type: Source}                                       | spec.strategy.sourceStrategy
      strategy: {type: Custom, customStrategy: {}}                   | spec.strategy.type
      output: {to: {kind: DockerImage, name: '--tls-verify=false'}}  | spec.output.to.name
      triggers: [{type: GitHub, github: {}}]                         | spec.triggers[0].github
      """)
  void refuses(String spec, String field) {
    assertThatThrownBy(() -> config(spec)).hasMessageContaining(field + ": ");
  }

  @ParameterizedTest
  @CsvSource({
    "https://u:p@example.com/a.git",
    "http://[fd00::1]:8080/a",
    "git://h/a",
    "ssh://git@h:22/a",
    "git@example.com:team/a.git"
  })
  void clonesFrom(String uri) {
    assertThat(config("source: {git: {uri: '" + uri + "'}}").spec().source().type())
        .isEqualTo("Git");
  }

  @Test
  void aHistoryLimitOfZeroIsKept() {
    BuildConfigSpec spec = config("failedBuildsHistoryLimit: 0").spec();
    assertThat(List.of(spec.failedBuildsHistoryLimit(), spec.successfulBuildsHistoryLimit()))
        .containsExactly(0, 5);
  }

  @Test
  void numbersGoOnWhenTheConfigIsReplaced() {
    BuildConfig config =
        config("strategy: {dockerStrategy: {env: [{name: A, value: a}, {name: B, value: b}]}}");
    BuildRequest request =
        BuildRequest.TYPE.named(config.key()).addToEnv(EnvVar.EMPTY.withName("A").withValue("new"));
    server.client().create(BuildConfig.TYPE, config.key(), "instantiate", request);
    server.client().update(BuildConfig.TYPE.named(config.key()).withSpec(config.spec()));
    Build second =
        Build.TYPE.view(
            server.client().create(BuildConfig.TYPE, config.key(), "instantiate", request));
    assertThat(second.name()).isEqualTo(config.name() + "-2");
    assertThat(Builds.env(second.spec().strategy()))
        .extracting(EnvVar::value)
        .containsExactly("new", "b");
    assertThat(server.client().get(BuildConfig.TYPE, config.key()).status().lastVersion())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      s3/generic   | ``                                                    | 200 | Build  | ``
      s3/generic   | {"git": {"ref": "main", "commit": "abc"}}             | 200 | Build  | abc
      s3/github    | {"ref": "refs/heads/main", "after": "abc"}            | 200 | Build  | abc
      s3/gitlab    | {"ref": "refs/heads/x", "after": "abc", "project": {"default_branch": "x"}} | 200 | Build | abc
      s3/bitbucket | {"push": {"changes": [{"new": {"name": "main", "target": {"hash": "abc"}}}]}} | 200 | Build | abc
      s3/github    | {"ref": "refs/heads/other", "after": "abc"}           | 200 | Status | ``
      s3/github    | {"ref": "refs/heads/main", "after": "0000"}           | 200 | Status | ``
      s3/github    | {"zen": "a ping"}                                     | 200 | Status | ``
      s3/github    | {"ref": "refs/heads/main", "after": "--force"}        | 422 | Status | ``
      s3/generic   | {                                                     | 400 | Status | ``
      no/generic   | ``                                                    | 401 | Status | ``
      generic      | ``                                                    | 401 | Status | ``
      """)
  void webhook(String path, String body, int code, String kind, String commit) {
    BuildConfig config =
        config(
            """
        source: {git: {uri: 'git://h/a'}}, triggers: [{type: Generic, generic: {secret: s3}}, {type: GitHub, github: {secret: s3}},
        {type: GitLab, gitlab: {secret: s3}}, {type: Bitbucket, bitbucket: {secret: s3}}]""");
    TestServer.Answer answer =
        server.call("POST", CONFIGS + config.name() + "/webhooks/" + path, body);
    assertThat(answer.code()).as(answer.body()).isEqualTo(code);
    assertThat(answer.json().string("kind")).isEqualTo(kind);
    assertThat(Build.TYPE.view(answer.json()).spec().revisionOrEmpty().gitOrEmpty().commit())
        .isEqualTo(commit);
  }
}
