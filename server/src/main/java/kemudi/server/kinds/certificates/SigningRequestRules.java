package kemudi.server.kinds.certificates;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.api.certificates.CertificateSigningRequestSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.auth.User;
import kemudi.server.auth.signing.Petition;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// Certificate signing requests. The spec never changes; `approval` takes the verdict, and `status`
/// the certificate.
public final class SigningRequestRules implements KindRules<CertificateSigningRequest> {
  private static final int LEAST_SECONDS = 600;
  private static final int LONGEST_SIGNER_NAME = 571;
  private static final List<String> USAGES =
      List.of(
          "any",
          "cert sign",
          "client auth",
          "code signing",
          "content commitment",
          "crl sign",
          "decipher only",
          "digital signature",
          "email protection",
          "encipher only",
          "ipsec end system",
          "ipsec tunnel",
          "ipsec user",
          "key agreement",
          "key encipherment",
          "microsoft sgc",
          "netscape sgc",
          "ocsp signing",
          "s/mime",
          "server auth",
          "signing",
          "timestamping");

  @Override
  public ResourceType<CertificateSigningRequest> type() {
    return CertificateSigningRequest.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.named(NameRule.PATH_SEGMENT).shortNames("csr");
  }

  @Override
  public CertificateSigningRequest prepareCreate(
      CertificateSigningRequest request, WriteContext context) {
    User user = context.user();
    return request.editSpec(
        spec ->
            spec.withUsername(user.name())
                .withUid(user.uid())
                .withGroups(user.groups())
                .withExtra(user.extra()));
  }

  @Override
  public CertificateSigningRequest prepareUpdate(
      CertificateSigningRequest request, CertificateSigningRequest old, WriteContext context) {
    return request.withSpec(old.spec());
  }

  @Override
  public void validateCreate(CertificateSigningRequest request, FieldErrors errors) {
    CertificateSigningRequestSpec spec = request.spec();
    try {
      Petition.of(request);
    } catch (IllegalArgumentException e) {
      errors
          .at("spec", "request")
          .invalid(spec.json().string("request"), String.valueOf(e.getMessage()));
    }
    if (spec.usages().isEmpty()) {
      errors.at("spec", "usages").required("");
    }
    Set<String> seen = new HashSet<>();
    errors
        .at("spec", "usages")
        .each(
            spec.usages(),
            (usage, at) -> {
              if (!USAGES.contains(usage)) {
                at.notSupported(usage, USAGES);
              }
              if (!seen.add(usage)) {
                at.duplicate(usage);
              }
            });
    signerName(spec.signerName(), errors.at("spec", "signerName"));
    errors
        .at("spec", "expirationSeconds")
        .require(
            spec.expirationSecondsOr(LEAST_SECONDS) >= LEAST_SECONDS,
            spec.expirationSeconds(),
            "may not specify a duration less than 600 seconds (10 minutes)");
  }

  private static void signerName(String name, FieldErrors errors) {
    String[] parts = name.split("/", -1);
    if (!errors.requireSet(name)
        || !errors.require(
            !name.equals("kubernetes.io/legacy-unknown"),
            name,
            "the legacy signerName is not allowed via this API version")
        || !errors.require(
            parts.length == 2,
            name,
            "must be a fully qualified domain and path of the form 'example.com/signer-name'")) {
      return;
    }
    errors.requireName(parts[0], NameRule.DNS_SUBDOMAIN);
    errors.require(
        parts[0].contains("."),
        parts[0],
        "should be a domain with at least two segments separated by dots");
    for (String label : parts[1].split("\\.", -1)) {
      errors.requireName(label, NameRule.DNS_SUBDOMAIN);
    }
    if (name.length() > LONGEST_SIGNER_NAME) {
      errors.tooLong(LONGEST_SIGNER_NAME);
    }
  }

  @Override
  public List<Subresource<CertificateSigningRequest>> subresources() {
    return List.of(
        new Subresource.Part<>(
            "approval",
            Set.of("metadata", "status"),
            RequestStatus::approving,
            RequestStatus::check),
        Subresource.status(RequestStatus::check).merging(RequestStatus::signing));
  }

  @Override
  public List<Column<CertificateSigningRequest>> columns() {
    return List.of(
        Column.objectName(),
        Column.age(),
        Column.text("SignerName", request -> request.spec().signerName()),
        Column.text("Requestor", request -> request.spec().username()),
        Column.text(
            "RequestedDuration",
            request ->
                request.spec().expirationSeconds() != null
                    ? Ages.of(Duration.ofSeconds(request.spec().expirationSecondsOr(0)))
                    : "<none>"),
        Column.text("Condition", RequestStatus::summary));
  }

  @Override
  public Map<String, Function<CertificateSigningRequest, String>> selectableFields() {
    return Map.of("spec.signerName", request -> request.spec().signerName());
  }
}
