package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DistributionTest {
  private static final Digest HELLO = Digest.of("hello world".getBytes(UTF_8));

  private static RunningRegistry running;

  @BeforeAll
  static void start(@TempDir Path root) {
    running = new RunningRegistry(root);
    running.pushBlob("fixed", "hello world");
    running.pushImage("fixed", "1");
  }

  @AfterAll
  static void stop() {
    running.close();
  }

  private static String begin(String repository) {
    return running.call("POST /v2/" + repository + "/blobs/uploads/").header("Location");
  }

  @Test
  void aChunkedUploadResumesAfterARestart() {
    String upload = begin("chunked");
    assertThat(running.call("PATCH " + upload, "hello", "Content-Range", "0-4").header("Range"))
        .isEqualTo("0-4");
    running.restart();

    assertThat(running.call("GET " + upload).header("Range")).isEqualTo("0-4");
    var repeated = running.call("PATCH " + upload, "hello", "Content-Range", "0-4");
    assertThat(List.of(repeated.outcome(), repeated.header("Range")))
        .containsExactly("416 BLOB_UPLOAD_INVALID", "0-4");
    assertThat(running.call("PATCH " + upload, " wo", "Content-Range", "5-9").status())
        .isEqualTo(416);
    running.call("PATCH " + upload, " wo");
    var done = running.call("PUT " + upload + "?digest=" + HELLO, "rld");

    assertThat(running.call("GET " + done.header("Location")).body()).isEqualTo("hello world");
    assertThat(running.call("GET " + upload).outcome()).isEqualTo("404 BLOB_UPLOAD_UNKNOWN");
  }

  @Test
  void contentWithAnotherDigestIsNotKept() {
    assertThat(running.call("PUT " + begin("forged") + "?digest=" + HELLO, "other").outcome())
        .isEqualTo("400 DIGEST_INVALID");
    assertThat(running.call("HEAD /v2/forged/blobs/" + HELLO).status()).isEqualTo(404);
    assertThat(running.call("GET /v2/fixed/blobs/" + HELLO).body()).isEqualTo("hello world");
  }

  @Test
  void emptyAndSha512BlobsAreKept() {
    Digest empty = Digest.of("sha512", new byte[0]);
    assertThat(running.call("PUT " + begin("odd") + "?digest=" + empty).status()).isEqualTo(201);
    var reply = running.call("GET /v2/odd/blobs/" + empty);
    assertThat(List.of(reply.outcome(), reply.header("Content-Length")))
        .containsExactly("200", "0");
  }

  @Test
  void anUploadBelongsToItsRepositoryAndCanBeCancelled() {
    String upload = begin("mine");
    assertThat(running.call("PATCH " + upload.replace("mine", "yours"), "x").status())
        .isEqualTo(404);
    assertThat(running.call("DELETE " + upload).status()).isEqualTo(204);
    assertThat(running.call("PATCH " + upload, "x").status()).isEqualTo(404);
  }

  @Test
  void aMountNeedsTheBlobInItsSource() {
    assertThat(running.call("POST /v2/copy/blobs/uploads/?from=absent&mount=" + HELLO).status())
        .isEqualTo(202);
    assertThat(running.call("POST /v2/copy/blobs/uploads/?from=fixed&mount=" + HELLO).status())
        .isEqualTo(201);
    assertThat(running.call("HEAD /v2/copy/blobs/" + HELLO).header("Content-Length"))
        .isEqualTo("11");
    assertThat(running.call("DELETE /v2/copy/blobs/" + HELLO).status()).isEqualTo(202);
    assertThat(running.call("HEAD /v2/copy/blobs/" + HELLO).status()).isEqualTo(404);
    assertThat(running.call("HEAD /v2/fixed/blobs/" + HELLO).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      bytes=0-4     | 206 | bytes 0-4/11  | hello
      bytes=6-      | 206 | bytes 6-10/11 | world
      bytes=6-99    | 206 | bytes 6-10/11 | world
      bytes=-3      | 206 | bytes 8-10/11 | rld
      bytes=0-1,3-4 | 200 | ''            | hello world
      bytes=11-     | 416 | bytes */11    |
      bytes=5-2     | 416 | bytes */11    |
      """)
  void ranges(String range, int status, String contentRange, String body) {
    var reply = running.call("GET /v2/fixed/blobs/" + HELLO, "", "Range", range);
    assertThat(
            Arrays.asList(
                reply.status(), reply.header("Content-Range"), status == 416 ? null : reply.body()))
        .containsExactly(status, contentRange, body);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GET /                                   | 404 UNSUPPORTED
      GET /v2/Upper/tags/list                 | 400 NAME_INVALID
      GET /v2/a/../fixed/tags/list            | 400 NAME_INVALID
      GET /v2/absent/tags/list                | 404 NAME_UNKNOWN
      GET /v2/fixed/tags/list?n=-1            | 400 UNSUPPORTED
      GET /v2/fixed/manifests/absent          | 404 MANIFEST_UNKNOWN
      GET /v2/fixed/manifests/..              | 404 MANIFEST_UNKNOWN
      GET /v2/fixed/blobs/md5:00              | 400 DIGEST_INVALID
      PUT /v2/fixed/manifests/.hidden         | 400 MANIFEST_INVALID
      PUT /v2/fixed/blobs/uploads/x           | 400 DIGEST_INVALID
      PATCH /v2/fixed/blobs/uploads/..        | 404 BLOB_UPLOAD_UNKNOWN
      POST /v2/fixed/manifests/1              | 405 UNSUPPORTED
      DELETE /v2/_catalog                     | 405 UNSUPPORTED
      POST /v2/_kemudi/gc?untagged=true       | 400 UNSUPPORTED
      """)
  void badRequests(String line, String outcome) {
    assertThat(running.call(line).outcome()).isEqualTo(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      not json                                                              | 400 MANIFEST_INVALID
      {"schemaVersion":1}                                                   | 400 MANIFEST_INVALID
      {"schemaVersion":2}                                                   | 400 MANIFEST_INVALID
      {"schemaVersion":2,"config":HERE,"manifests":[]}                      | 400 MANIFEST_INVALID
      {"schemaVersion":2,"config":HERE,"layers":[1]}                        | 400 MANIFEST_INVALID
      {"schemaVersion":2,"config":HERE,"mediaType":"text/html"}             | 400 MANIFEST_INVALID
      {"schemaVersion":2,"config":{"digest":"HELLO","size":12}}             | 400 MANIFEST_INVALID
      {"schemaVersion":2,"config":{"digest":"HELLO","size":1e99}}           | 400 MANIFEST_INVALID
      {"schemaVersion":2,"config":HERE,"layers":[{ABSENT}]}                 | 400 MANIFEST_BLOB_UNKNOWN
      {"schemaVersion":2,"manifests":[HERE]}                                | 400 MANIFEST_BLOB_UNKNOWN
      {"schemaVersion":2,"config":HERE,"layers":[{ABSENT,"urls":["x"]}]}    | 201
      {"schemaVersion":2,"config":HERE,"layers":null,"subject":{ABSENT}}    | 201
      {"schemaVersion":2,"manifests":[]}                                    | 201
      """)
  void manifests(String template, String outcome) {
    String body =
        template
            .replace("HERE", "{\"digest\":\"HELLO\",\"size\":11}")
            .replace("HELLO", HELLO.toString())
            .replace("ABSENT", "\"size\":1,\"digest\":\"sha256:" + "0".repeat(64) + "\"");
    assertThat(running.call("PUT /v2/fixed/manifests/tried", body).outcome()).isEqualTo(outcome);
  }

  @Test
  void aManifestMustFitItsLimitAndItsDigest() {
    assertThat(
            running
                .call("PUT /v2/fixed/manifests/big", " ".repeat(Manifest.MAX_BYTES + 1))
                .outcome())
        .isEqualTo("413 SIZE_INVALID");
    assertThat(running.put("fixed", HELLO, Manifest.ofIndex(List.of())).outcome())
        .isEqualTo("400 DIGEST_INVALID");
  }

  @Test
  void aManifestComesBackByteForByteFromARepositoryWithAnAwkwardName() {
    String path = "/v2/blobs/uploads/manifests/manifests/1";
    String body =
        "{ \"schemaVersion\": 2,\n \"config\": "
            + running.pushBlob("blobs/uploads/manifests", "{}").json()
            + " }";
    running.call("PUT " + path, body, "Content-Type", MediaTypes.DOCKER_MANIFEST);

    var head = running.call("HEAD " + path);
    assertThat(
            Stream.of("Content-Type", "Content-Length", "Docker-Content-Digest").map(head::header))
        .containsExactly(
            MediaTypes.DOCKER_MANIFEST,
            "" + body.length(),
            Digest.of(body.getBytes(UTF_8)).toString());
    assertThat(running.call("GET " + path).body()).isEqualTo(body);
    assertThat(running.call("GET " + path, "", "If-None-Match", head.header("ETag")).status())
        .isEqualTo(304);
  }

  @Test
  void deletingATagLeavesTheManifestAndDeletingAManifestTakesItsTags() {
    Manifest image = running.pushImage("deleted", "1");
    running.put("deleted", image.digest() + "?tag=2&tag=3", image);

    assertThat(running.call("DELETE /v2/deleted/manifests/1").status()).isEqualTo(202);
    assertThat(running.call("GET /v2/deleted/tags/list").json().array("tags").strings())
        .containsExactly("2", "3");
    assertThat(running.call("DELETE /v2/deleted/manifests/" + image.digest()).status())
        .isEqualTo(202);
    assertThat(running.call("GET /v2/deleted/tags/list").json().array("tags").strings()).isEmpty();
    assertThat(running.call("GET /v2/_catalog").json().array("repositories").strings())
        .doesNotContain("deleted");
  }

  @Test
  void referrersAreListedAndFiltered() {
    Manifest image = running.pushImage("signed", "1");
    for (String type : List.of("a/signature+json", "a/bom")) {
      JsonObject artifact =
          JsonReader.readObject(image.bytes())
              .with("artifactType", type)
              .with("subject", image.descriptor().json())
              .with("annotations", JsonObject.of("k", "v"));
      var put =
          running.call(
              "PUT /v2/signed/manifests/" + Digest.of(JsonWriter.bytes(artifact)),
              artifact.toString());
      assertThat(put.header("OCI-Subject")).isEqualTo(image.digest().toString());
    }
    String path = "GET /v2/signed/referrers/" + image.digest();

    assertThat(running.call(path).json().array("manifests").size()).isEqualTo(2);
    var filtered = running.call(path + "?artifactType=a/signature+json");
    assertThat(filtered.header("OCI-Filters-Applied")).isEqualTo("artifactType");
    assertThat(filtered.json().array("manifests").objects())
        .map(each -> each.string("artifactType") + " " + each.object("annotations"))
        .containsExactly("a/signature+json {\"k\":\"v\"}");
    assertThat(running.call("GET /v2/signed/referrers/" + HELLO).json().array("manifests").size())
        .isZero();
  }

  @Test
  void linksLeadThroughEveryPage() {
    List.of("c", "a", "e", "b", "d").forEach(tag -> running.pushImage("paged/" + tag, tag));
    List.of("y", "x", "z").forEach(tag -> running.pushImage("paged/a", tag));

    assertThat(pages("/v2/paged/a/tags/list?n=2", "tags"))
        .containsExactly(List.of("a", "x"), List.of("y", "z"));
    assertThat(pages("/v2/paged/a/tags/list?n=0", "tags")).containsExactly(List.of());
    assertThat(pages("/v2/_catalog?n=3", "repositories").stream().flatMap(List::stream).toList())
        .isEqualTo(pages("/v2/_catalog", "repositories").getFirst())
        .contains("paged/e")
        .isSorted();
  }

  private static List<List<String>> pages(String first, String field) {
    List<List<String>> pages = new ArrayList<>();
    for (String path = first; !path.isEmpty(); ) {
      var reply = running.call("GET " + path);
      pages.add(reply.json().array(field).strings());
      path = reply.header("Link").replaceFirst("<(.*)>; rel=\"next\"", "$1");
    }
    return pages;
  }
}
