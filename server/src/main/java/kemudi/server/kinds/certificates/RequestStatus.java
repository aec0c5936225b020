package kemudi.server.kinds.certificates;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.api.certificates.CertificateSigningRequestCondition;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// How a signing request's status may change: a verdict, a failure and a certificate are each
/// final.
final class RequestStatus {
  private static final List<String> VERDICTS = List.of("Approved", "Denied");
  private static final List<String> FINAL = List.of("Approved", "Denied", "Failed");

  private RequestStatus() {}

  /// Through `approval`, only conditions change.
  static CertificateSigningRequest approving(
      CertificateSigningRequest sent, CertificateSigningRequest old, WriteContext context) {
    return stamped(
        sent.withStatus(old.status().withConditions(sent.status().conditions())),
        old,
        context.now());
  }

  /// Through `status`, the verdict stays as it was.
  static CertificateSigningRequest signing(
      CertificateSigningRequest sent, CertificateSigningRequest old, WriteContext context) {
    List<CertificateSigningRequestCondition> conditions =
        Stream.concat(
                old.status().conditions().stream().filter(each -> VERDICTS.contains(each.type())),
                sent.status().conditions().stream().filter(each -> !VERDICTS.contains(each.type())))
            .toList();
    return stamped(
        sent.editStatus(status -> status.withConditions(conditions)), old, context.now());
  }

  static void check(
      CertificateSigningRequest request, CertificateSigningRequest old, FieldErrors errors) {
    FieldErrors conditions = errors.at("status", "conditions");
    Set<String> seen = new HashSet<>();
    conditions.each(
        request.status().conditions(), (condition, at) -> condition(condition, seen, at));
    FINAL.stream()
        .filter(type -> find(old, type).isPresent() && !seen.contains(type))
        .forEach(
            type ->
                conditions.forbidden(
                    "updates may not remove a condition of type \"" + type + "\""));
    byte[] certificate = request.status().certificate();
    if (!Arrays.equals(certificate, old.status().certificate())) {
      FieldErrors at = errors.at("status", "certificate");
      if (old.status().certificate().length > 0) {
        at.forbidden("updates may not modify existing certificate content");
      } else {
        at.require(
            isChain(certificate),
            "<certificate data>",
            "must contain at least one CERTIFICATE PEM block, and no other");
      }
    }
  }

  /// Such as `Approved,Issued`.
  static String summary(CertificateSigningRequest request) {
    return Stream.of("Denied", "Approved")
            .filter(type -> find(request, type).isPresent())
            .findFirst()
            .orElse("Pending")
        + (find(request, "Failed").isPresent() ? ",Failed" : "")
        + (request.status().certificate().length > 0 ? ",Issued" : "");
  }

  private static void condition(
      CertificateSigningRequestCondition condition, Set<String> seen, FieldErrors errors) {
    String type = condition.type();
    errors.at("type").requireSet(type);
    if (errors.at("status").requireSet(condition.status())) {
      if (FINAL.contains(type)) {
        errors.at("status").requireOneOf(condition.status(), "True");
      } else {
        errors.at("status").requireOneOf(condition.status(), "False", "True", "Unknown");
      }
    }
    if (!seen.add(type)) {
      errors.at("type").duplicate(type);
    } else if (VERDICTS.contains(type) && seen.containsAll(VERDICTS)) {
      errors.at("type").invalid(type, "Approved and Denied conditions are mutually exclusive");
    }
  }

  private static boolean isChain(byte[] pem) {
    try {
      return new String(pem, UTF_8).contains("-----BEGIN CERTIFICATE-----")
          && !CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem))
              .isEmpty();
    } catch (CertificateException _) {
      return false;
    }
  }

  private static CertificateSigningRequest stamped(
      CertificateSigningRequest request, CertificateSigningRequest old, Instant now) {
    return request.editStatus(
        status ->
            status.editEachOfConditions(
                condition -> {
                  Instant since =
                      find(old, condition.type())
                          .filter(before -> before.status().equals(condition.status()))
                          .map(before -> before.lastTransitionTimeOr(now))
                          .orElse(now);
                  return condition
                      .withLastUpdateTime(condition.lastUpdateTimeOr(now))
                      .withLastTransitionTime(condition.lastTransitionTimeOr(since));
                }));
  }

  private static Optional<CertificateSigningRequestCondition> find(
      CertificateSigningRequest request, String type) {
    return request.status().conditions().stream()
        .filter(each -> each.type().equals(type))
        .findFirst();
  }
}
