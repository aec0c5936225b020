package kemudi.server.admission.webhooks;

import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.api.meta.Status;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.server.admission.matching.Invocation;

/// One AdmissionReview, from the question to what its answer means.
///
/// @param version `v1` or `v1beta1`
record Review(String version, String uid) {
  private static final String GROUP = "admission.k8s.io/";

  /// At the first version that the webhook names and this server knows.
  static Review of(Hook hook, String uid) {
    return new Review(
        hook.spec().admissionReviewVersions().stream()
            .filter(Set.of("v1", "v1beta1")::contains)
            .findFirst()
            .orElseThrow(),
        uid);
  }

  JsonObject question(Invocation invocation) {
    return JsonObject.of("apiVersion", GROUP + version)
        .with("kind", "AdmissionReview")
        .with(
            "request",
            invocation
                .describe()
                .with("uid", uid)
                .with("object", invocation.objectOrNull())
                .with("oldObject", invocation.oldOrNull()));
  }

  /// Checks a reply, as strictly as its version is.
  Answer answer(JsonObject reply, boolean mutating) throws IOException {
    require(reply.get("response") instanceof JsonObject, "webhook response was absent");
    JsonObject response = reply.object("response");
    String patch = response.string("patch");
    String patchType = response.string("patchType");
    if (version.equals("v1")) {
      require(
          response.string("uid").equals(uid),
          "expected response.uid=\"" + uid + "\", got \"" + response.string("uid") + "\"");
      String apiVersion = reply.string("apiVersion");
      require(
          apiVersion.equals(GROUP + version) && reply.string("kind").equals("AdmissionReview"),
          "expected webhook response of admission.k8s.io/v1, Kind=AdmissionReview, got "
              + (apiVersion.contains("/") ? "" : "/")
              + apiVersion
              + ", Kind="
              + reply.string("kind"));
      require(mutating || patch.isEmpty(), "validating webhook may not return response.patch");
      require(
          mutating || patchType.isEmpty(), "validating webhook may not return response.patchType");
      require(
          patch.isEmpty() || !patchType.isEmpty(),
          "webhook returned response.patch but not response.patchType");
      require(
          patchType.isEmpty() || !patch.isEmpty(),
          "webhook returned response.patchType but not response.patch");
      require(
          patch.isEmpty() || patchType.equals("JSONPatch"),
          "unsupported patch type \"" + patchType + "\"");
    }
    boolean allowed = response.isTrue("allowed");
    return new Answer(
        allowed,
        new Status(response.object("status")),
        response.array("warnings").strings(),
        mutating && allowed && !patch.isEmpty() ? operations(patch) : JsonArray.EMPTY);
  }

  private static JsonArray operations(String base64) throws IOException {
    try {
      return switch (JsonReader.read(Base64.getDecoder().decode(base64.replaceAll("[\r\n]", "")))) {
        case JsonArray operations -> operations;
        case JsonNull _ -> JsonArray.EMPTY;
        default -> throw new IllegalArgumentException("it is not a list of operations");
      };
    } catch (IllegalArgumentException | MalformedException e) {
      throw new IOException("received undecodable patch in webhook response: " + e.getMessage(), e);
    }
  }

  private static void require(boolean holds, String fault) throws IOException {
    if (!holds) {
      throw new IOException("received invalid webhook response: " + fault);
    }
  }

  /// What a webhook said.
  record Answer(boolean allowed, Status status, List<String> warnings, JsonArray patch) {
    ApiException refusal(String webhook) {
      String why = status.message().isEmpty() ? status.reason() : status.message();
      int code = status.code() < 400 || status.code() > 599 ? 400 : status.code();
      return new ApiException(
          status
              .withApiVersion("v1")
              .withKind("Status")
              .withMetadata(ListMeta.EMPTY)
              .withStatus("Failure")
              .withCode(code)
              .withMessage(
                  "admission webhook \""
                      + webhook
                      + "\" denied the request"
                      + (why.isEmpty() ? " without explanation" : ": " + why)));
    }
  }
}
