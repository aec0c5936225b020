package kemudi.app.doctor.traffic;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Secret;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.SiteCertificate;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// Whether each host that asks for TLS has a certificate that browsers can take for it.
record SiteCertificateCheck(Sight sight, Resource<?> object) implements Check {
  private static final int DNS_NAME = 2;

  @Override
  public String label() {
    return "certificate";
  }

  @Override
  public Verdict examine() {
    List<Verdict> verdicts = new ArrayList<>();
    new TreeMap<>(IngressCheck.wish(sight, object).certificates())
        .forEach(
            (host, certificate) ->
                verdicts.add(
                    switch (certificate) {
                      case SiteCertificate.Unnamed _ ->
                          new Verdict.Sound("from the cluster's own authority");
                      case SiteCertificate.Inline inline ->
                          judge(
                              host,
                              inline.pem(),
                              "in " + Suspect.of(object),
                              "Put a valid certificate for "
                                  + host
                                  + " in spec.tls of "
                                  + Suspect.of(object)
                                  + ".");
                      case SiteCertificate.InSecret in -> inSecret(host, in.secret());
                    }));
    return verdicts.isEmpty() ? new Verdict.Skipped("it asks for none") : Verdicts.worst(verdicts);
  }

  private Verdict inSecret(String host, ObjectKey key) {
    String fix =
        "Put a valid certificate for %s there: kubectl -n %s create secret tls %s --cert=FILE --key=FILE"
            .formatted(host, key.namespace(), key.name());
    return sight
        .find(Secret.TYPE, key)
        .map(
            secret ->
                judge(
                    host,
                    new String(
                        Base64.getMimeDecoder()
                            .decode(secret.json().object("data").string("tls.crt")),
                        StandardCharsets.ISO_8859_1),
                    "in Secret " + key.name(),
                    fix))
        .orElseGet(
            () ->
                unusable(
                    "There is no Secret %s in %s, so %s is served with a certificate that browsers do not trust."
                        .formatted(key.name(), key.namespace(), host),
                    fix));
  }

  private Verdict judge(String host, String pem, String where, String fix) {
    String subject = "The certificate " + where;
    try {
      int start = Math.max(0, pem.indexOf("-----BEGIN CERTIFICATE"));
      X509Certificate certificate =
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(
                      new ByteArrayInputStream(
                          pem.substring(start).getBytes(StandardCharsets.ISO_8859_1)));
      Instant end = certificate.getNotAfter().toInstant();
      if (end.isBefore(sight.now())) {
        return unusable(subject + " expired at " + end + ".", fix);
      }
      List<String> names =
          Stream.ofNullable(certificate.getSubjectAlternativeNames())
              .flatMap(Collection::stream)
              .filter(name -> name.getFirst().equals(DNS_NAME))
              .map(name -> name.get(1).toString().toLowerCase(Locale.ROOT))
              .toList();
      return host.equals(Hosts.ANY) || names.stream().anyMatch(name -> Hosts.covers(name, host))
          ? new Verdict.Sound("valid until " + end)
          : unusable(
              subject
                  + " is for "
                  + (names.isEmpty() ? "no DNS name" : Words.list(names.stream()))
                  + ", not for "
                  + host
                  + ".",
              fix);
    } catch (CertificateException _) {
      return unusable(subject + " cannot be read as PEM.", fix);
    }
  }

  private Verdict unusable(String cause, String fix) {
    return Verdict.broken(
        TrafficCode.INGRESS_CERTIFICATE_UNUSABLE.at(Suspect.of(object), cause, fix));
  }
}
