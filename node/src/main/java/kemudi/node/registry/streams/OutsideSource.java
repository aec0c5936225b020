package kemudi.node.registry.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.Tag;

/// A repository of another registry, read by the Distribution API with its login by token.
final class OutsideSource implements Source {
  private static final Pattern PARAMETER = Pattern.compile("(\\w+)=\"([^\"]*)\"");

  private final OutsideCalls calls;
  private final ImageName image;
  private final URI origin;
  private final String login;
  private String authorization = "";

  /// The login is a `Basic` header's value, or "".
  OutsideSource(OutsideCalls calls, ImageName image, URI origin, String login) {
    this.calls = calls;
    this.image = image;
    this.origin = origin;
    this.login = login;
  }

  @Override
  public String name() {
    return image.host() + "/" + image.path();
  }

  @Override
  public Manifest manifest(Reference reference) throws IOException {
    OutsideCalls.Answer answer = get("manifests/" + reference);
    Digest digest =
        Digest.of(
            reference instanceof Digest asked ? asked.algorithm() : Digest.SHA256, answer.body());
    if (reference instanceof Digest && !reference.equals(digest)) {
      throw new IOException("what it sent for " + reference + " has another digest");
    }
    return new Manifest(
        answer.body(),
        answer.reply().header("Content-Type").replaceFirst(";.*", "").strip(),
        digest);
  }

  @Override
  public byte[] blob(Digest digest) throws IOException {
    byte[] content = get("blobs/" + digest).body();
    if (!Digest.of(digest.algorithm(), content).equals(digest)) {
      throw new IOException("what it sent for " + digest + " has another digest");
    }
    return content;
  }

  @Override
  public List<String> tags() throws IOException {
    return json(get("tags/list")).array("tags").strings().stream().filter(Tag::isValid).toList();
  }

  /// No refusal quotes a body: what answered may be no registry, and not for this user to read.
  private OutsideCalls.Answer get(String rest) throws IOException {
    URI url =
        URI.create(
            origin.toString().replaceFirst("(/v2)?/*$", "") + "/v2/" + image.path() + "/" + rest);
    OutsideCalls.Answer answer = calls.get(url, authorization);
    if (answer.reply().status() == 401) {
      authorization = answerTo(answer.reply().header("WWW-Authenticate"));
      answer = calls.get(url, authorization);
    }
    return switch (answer.reply().status()) {
      case 200 -> answer;
      case 401, 403 -> throw denied();
      case 404 ->
          throw ApiException.of(404, "NotFound", image + " was not found: check its name and tag");
      default -> throw new IOException("it answered with status " + answer.reply().status());
    };
  }

  private String answerTo(String challenge) throws IOException {
    if (!challenge.regionMatches(true, 0, "Bearer", 0, 6)) {
      return login;
    }
    Map<String, String> said = new HashMap<>();
    PARAMETER
        .matcher(challenge)
        .results()
        .forEach(match -> said.put(match.group(1), match.group(2)));
    String realm = said.getOrDefault("realm", "");
    URI url =
        OutsideCalls.resolve(
            origin,
            realm
                + (realm.contains("?") ? "&" : "?")
                + "scope=repository:"
                + image.path()
                + ":pull&service="
                + URLEncoder.encode(said.getOrDefault("service", ""), UTF_8));
    boolean downgraded = "https".equals(origin.getScheme()) && !"https".equals(url.getScheme());
    OutsideCalls.Answer answer = calls.get(url, downgraded ? "" : login);
    if (answer.reply().status() != 200) {
      throw denied();
    }
    JsonObject grant = json(answer);
    String token = grant.string(grant.has("token") ? "token" : "access_token");
    if (!token.matches("[!-~]+")) {
      throw denied();
    }
    return "Bearer " + token;
  }

  private static JsonObject json(OutsideCalls.Answer answer) throws IOException {
    try {
      return JsonReader.readObject(answer.body());
    } catch (MalformedException e) {
      throw new IOException("its reply is not JSON", e);
    }
  }

  private ApiException denied() {
    return ApiException.of(
        401,
        "Unauthorized",
        "you may not have access to the container image \""
            + image
            + "\": check its name, or add a pull secret for "
            + image.host()
            + " to the namespace");
  }
}
