package kemudi.server.kinds.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import kemudi.model.api.openshift.route.Route;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteRulesTest {
  @AutoClose private static final TestServer server = TestServer.api();

  private static Route create(String name, String spec) {
    return server.create(Route.TYPE, "{metadata: {name: " + name + "}, spec: " + spec + "}");
  }

  @Test
  void whatOcExposeSendsGetsAHostAndKeepsIt() {
    Route route = create("my.web", "{to: {kind: '', name: web, weight: null}, tls: {}}");
    assertThat(route.spec().host()).isEqualTo("my-web-default.apps.localhost");
    assertThat(route.spec().to().kind()).isEqualTo("Service");
    assertThat(route.spec().to().weight()).isEqualTo(100);
    assertThat(route.spec().tlsOrEmpty().termination()).isEqualTo("edge");
    assertThat(server.client().update(route.editSpec(spec -> spec.withHost(""))).spec())
        .isEqualTo(route.spec());
  }

  @Test
  void aWeightOfZeroStays() {
    assertThat(create("zero", "{to: {name: web, weight: 0}}").spec().to().weight()).isZero();
  }

  @Test
  void chartsDoNotSeeTheGroup() {
    assertThat(server.call("GET", "/apis", null).body()).doesNotContain("route.openshift.io");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {to: {}} | spec.to.name: Required
      {to: {name: a, kind: Pod}} | must reference a Service
      {to: {name: a, weight: 257}} | between 0 and 256
      {to: {name: a}, host: a b} | DNS 952
      {to: {name: a}, path: x} | must begin with /
      {to: {name: a}, port: {}} | targetPort: Required
      {to: {name: a}, wildcardPolicy: Subdomain} | needs a host
      {to: {name: a}, path: /x, tls: {termination: passthrough}} | does not support paths
      {to: {name: a}, tls: {termination: passthrough, key: k}} | does not support certificates
      {to: {name: a}, tls: {termination: edge, destinationCACertificate: c}} | only reencrypt
      """)
  void refuses(String spec, String why) {
    assertThatThrownBy(() -> create("bad", spec)).hasMessageContaining(why);
  }
}
