package kemudi.server.auth.signing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.api.certificates.CertificateSigningRequestCondition;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Pem;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.auth.ledger.Ledger;
import kemudi.server.context.ServerContext;

/// Signs what has been approved for a built-in signer, and deletes any request an hour after it was
/// settled, or after a day in which it was not.
public final class SigningController implements Component {
  private static final Duration KEPT_SETTLED = Duration.ofHours(1);
  private static final Duration KEPT_PENDING = Duration.ofDays(1);

  private final ServerContext context;
  private final Ledger ledger;
  private final Informer<CertificateSigningRequest> requests;
  private final WorkQueue<ObjectKey> queue;

  public SigningController(ServerContext context, Ledger ledger) {
    this.ledger = ledger;
    this.context = context;
    this.requests = context.informers().of(CertificateSigningRequest.TYPE);
    this.queue = new WorkQueue<>("certificate signing", context.timers());
  }

  @Override
  public void start() {
    requests.onChange(request -> queue.add(request.key()));
    queue.serve(1, key -> requests.find(key).map(this::reconcile).orElse(Next.DONE));
  }

  private Next reconcile(CertificateSigningRequest request) {
    boolean settled =
        request.status().certificate().length > 0
            || has(request, "Denied")
            || has(request, "Failed");
    Optional<Signer> signer = Signer.of(request);
    if (!settled && has(request, "Approved") && signer.isPresent()) {
      requests.awaitSeen(context.client().updateStatus(answered(request, signer.get())));
      return Next.DONE;
    }
    Instant now = context.timers().instant();
    Instant touched =
        request.status().conditions().stream()
            .map(condition -> condition.lastUpdateTimeOr(now))
            .max(Comparator.naturalOrder())
            .orElse(request.metadata().creationTimestampOr(now));
    Duration left = Duration.between(now, touched.plus(settled ? KEPT_SETTLED : KEPT_PENDING));
    if (left.isPositive()) {
      return Next.after(left);
    }
    context.client().delete(request);
    return Next.DONE;
  }

  private CertificateSigningRequest answered(CertificateSigningRequest request, Signer signer) {
    Petition petition = Petition.of(request);
    Optional<String> objection = signer.objection(petition, request.spec().usages());
    if (objection.isPresent()) {
      return request.editStatus(
          status ->
              status.addToConditions(
                  CertificateSigningRequestCondition.EMPTY
                      .withType("Failed")
                      .withStatus("True")
                      .withReason("SignerValidationFailure")
                      .withMessage(objection.get())));
    }
    String certificate = signer.sign(petition, request.spec(), context.authority());
    if (signer != Signer.NODE_SERVER) { // which lets nobody in
      ledger.add(
          Credential.of(
              Credential.Kind.CSR, Pem.certificate(certificate), "request " + request.name()));
    }
    return request.editStatus(status -> status.withCertificate(certificate.getBytes(UTF_8)));
  }

  private static boolean has(CertificateSigningRequest request, String type) {
    return request.status().conditions().stream()
        .anyMatch(condition -> condition.type().equals(type));
  }

  @Override
  public void close() {
    queue.close();
  }
}
