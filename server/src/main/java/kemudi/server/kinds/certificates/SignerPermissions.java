package kemudi.server.kinds.certificates;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.certificates.CertificateSigningRequest;
import kemudi.model.json.JsonObject;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.User;
import kemudi.server.auth.signing.Petition;
import kemudi.server.auth.signing.Signer;
import org.jspecify.annotations.Nullable;

/// Approving and signing each need a permission on the request's signer, and no request may ask for
/// `system:masters`, whose powers could never be taken back.
public record SignerPermissions(Authorizer authorizer) implements Admission {
  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null || !request.type().equals(CertificateSigningRequest.TYPE)) {
      return;
    }
    CertificateSigningRequest sent = new CertificateSigningRequest(object);
    JsonObject old = requireNonNullElse(request.old(), JsonObject.EMPTY);
    String signer = sent.spec().signerName();
    if (request.subresource().equals("approval")) {
      require("approve", signer, request);
    } else if (request.subresource().equals("status")
        && !object.object("status").equals(old.object("status"))) {
      require("sign", signer, request);
    } else if (request.operation() == Operation.CREATE
        && Signer.of(sent).equals(Optional.of(Signer.CLIENT))
        && Petition.of(sent).subject().groups().contains(User.MASTERS)) {
      throw request.forbidden(
          "use of " + signer + " signer with system:masters group is not allowed");
    }
  }

  private void require(String verb, String signer, AdmissionRequest request) {
    String group = CertificateSigningRequest.TYPE.group();
    if (Stream.of(signer, signer.replaceFirst("/.*", "/*"))
        .map(name -> new Access.ToResource(verb, group, "*", "signers", "", "", name))
        .noneMatch(access -> authorizer.decide(request.context().user(), access).allowed())) {
      throw request.forbidden(
          "user not permitted to " + verb + " requests with signerName \"" + signer + "\"");
    }
  }
}
