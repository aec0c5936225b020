package kemudi.node.pods.probes;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.GRPCAction;
import kemudi.model.api.core.HTTPGetAction;
import kemudi.model.api.core.HTTPHeader;
import kemudi.model.api.core.LifecycleHandler;
import kemudi.model.api.core.Probe;
import kemudi.model.api.core.TCPSocketAction;
import kemudi.model.http.GrpcChannel;
import kemudi.model.http.HttpCaller;
import kemudi.model.value.IntOrString;
import kemudi.node.pods.config.Variables;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.RuntimeFailure;
import org.jspecify.annotations.Nullable;

/// Asks real containers, through the runtime or across the network.
public final class LiveChecks implements Checks, AutoCloseable {
  private static final int MOST_REDIRECTS = 10;
  private static final int LONGEST_OUTPUT = 10 << 10;

  private final ContainerRuntime runtime;
  private final Vertx vertx;
  private @Nullable HttpCaller caller;

  public LiveChecks(ContainerRuntime runtime, Vertx vertx) {
    this.runtime = runtime;
    this.vertx = vertx;
  }

  @Override
  public Finding run(Probe action, Target target, Duration timeout) {
    try {
      if (action.exec() != null) {
        return exec(expanded(action.execOrEmpty().command(), target.spec()), target, timeout);
      } else if (action.httpGet() != null) {
        int status = get(action.httpGetOrEmpty(), target, timeout);
        return status >= 200 && status < 400
            ? Finding.PASSED
            : Finding.failed("HTTP probe failed with statuscode: " + status);
      } else if (action.tcpSocket() != null) {
        return connect(action.tcpSocketOrEmpty(), target, timeout);
      }
      return askHealth(action.grpcOrEmpty(), target, timeout);
    } catch (IOException e) {
      return Finding.failed(String.valueOf(e.getMessage()));
    } catch (IllegalArgumentException e) {
      return new Finding(Finding.Kind.UNKNOWN, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public Finding hook(LifecycleHandler hook, Target target, Duration timeout)
      throws InterruptedException {
    try {
      if (hook.exec() != null) {
        return exec(hook.execOrEmpty().command(), target, timeout);
      } else if (hook.httpGet() != null) {
        get(hook.httpGetOrEmpty(), target, timeout);
      } else if (hook.sleep() != null) {
        Thread.sleep(
            Collections.min(List.of(Duration.ofSeconds(hook.sleepOrEmpty().seconds()), timeout)));
      } else {
        return Finding.failed("a hook must be exec, httpGet or sleep");
      }
      return Finding.PASSED;
    } catch (IOException | IllegalArgumentException e) {
      return Finding.failed(String.valueOf(e.getMessage()));
    }
  }

  /// As upstream, a probe's command knows only the variables whose values are in the spec.
  private static List<String> expanded(List<String> command, Container spec) {
    Map<String, String> values =
        spec.env().stream()
            .collect(Collectors.toMap(EnvVar::name, EnvVar::value, (_, later) -> later));
    return command.stream().map(word -> Variables.expand(word, values)).toList();
  }

  private Finding exec(List<String> command, Target target, Duration timeout) {
    try {
      Cri.ExecSyncResponse result = runtime.exec(target.containerId(), command, timeout);
      String output = result.getStdout().concat(result.getStderr()).toStringUtf8();
      return result.getExitCode() == 0
          ? Finding.PASSED
          : Finding.failed(
              output.isBlank()
                  ? "command " + command + " exited with " + result.getExitCode()
                  : output.substring(0, Math.min(output.length(), LONGEST_OUTPUT)));
    } catch (RuntimeFailure e) {
      if (e.isTimeout()) {
        return Finding.failed(
            "command timed out: \"%s\" timed out after %ds"
                .formatted(String.join(" ", command), timeout.toSeconds()));
      }
      return new Finding(Finding.Kind.UNKNOWN, e.getMessage());
    }
  }

  /// The status of the reply, after any redirects within the same host.
  private int get(HTTPGetAction action, Target target, Duration timeout) throws IOException {
    String host = action.host().isEmpty() ? target.podAddress() : action.host();
    String path = action.path().startsWith("/") ? action.path() : "/" + action.path();
    URI place =
        URI.create(
            "%s://%s:%d/"
                .formatted(
                    action.scheme().equals("HTTPS") ? "https" : "http",
                    host.contains(":") ? "[" + host + "]" : host,
                    port(action.port(), target)));
    for (int redirects = 0; redirects < MOST_REDIRECTS; redirects++) {
      HttpCaller.Reply reply = call(place, path, action.httpHeaders(), timeout);
      if (reply.status() / 100 != 3 || reply.header("Location").isEmpty()) {
        return reply.status();
      }
      URI next =
          place
              .resolve(path.replace(" ", "%20"))
              .resolve(reply.header("Location").replace(" ", "%20"));
      if (!Objects.equals(next.getHost(), place.getHost())) {
        return reply.status();
      }
      place = next;
      path =
          (next.getRawPath().isEmpty() ? "/" : next.getRawPath())
              + (next.getRawQuery() == null ? "" : "?" + next.getRawQuery());
    }
    throw new IOException("stopped after " + MOST_REDIRECTS + " redirects");
  }

  private HttpCaller.Reply call(URI place, String path, List<HTTPHeader> headers, Duration timeout)
      throws IOException {
    RequestOptions request =
        new RequestOptions()
            .setAbsoluteURI(place.resolve("/").toString())
            .setURI(path.replace(" ", "%20"))
            .setConnectTimeout(timeout.toMillis())
            .putHeader("User-Agent", "kube-probe/1.34")
            .putHeader("Accept", "*/*");
    headers.forEach(header -> request.removeHeader(header.name()));
    headers.stream()
        .filter(header -> !header.value().isEmpty())
        .forEach(header -> request.addHeader(header.name(), header.value()));
    try {
      HttpCaller.Reply reply = caller().call(request, null, timeout);
      try (InputStream body = reply.body()) {
        body.readNBytes(LONGEST_OUTPUT); // a server that is cut off while it writes logs an error
      }
      return reply;
    } catch (IOException e) {
      throw new IOException(
          "Get \"%s://%s%s\": %s"
              .formatted(place.getScheme(), place.getAuthority(), path, e.getMessage()),
          e);
    }
  }

  /// Nobody vouches for a pod's certificate, so as upstream we take any.
  private synchronized HttpCaller caller() {
    if (caller == null) {
      caller =
          new HttpCaller(
              vertx,
              new HttpClientOptions().setKeepAlive(false).setTrustAll(true).setVerifyHost(false));
    }
    return caller;
  }

  private static Finding connect(TCPSocketAction action, Target target, Duration timeout) {
    String host = action.host().isEmpty() ? target.podAddress() : action.host();
    int port = port(action.port(), target);
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(
          new InetSocketAddress(InetAddress.getAllByName(host)[0], port),
          (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE));
      return Finding.PASSED;
    } catch (IOException e) {
      return Finding.failed("dial tcp %s:%d: %s".formatted(host, port, e.getMessage()));
    }
  }

  private Finding askHealth(GRPCAction action, Target target, Duration timeout) {
    try (GrpcChannel channel =
        new GrpcChannel(
            vertx,
            SocketAddress.inetSocketAddress(action.port(), target.podAddress()),
            RuntimeFailure::new)) {
      var request = Cri.HealthRequest.newBuilder().setService(action.serviceOr("")).build();
      var status =
          channel
              .call("grpc.health.v1.Health", "Check", request, Cri.HealthResponse.parser(), timeout)
              .getStatus();
      return status == Cri.HealthResponse.Status.SERVING
          ? Finding.PASSED
          : Finding.failed("service unhealthy (responded with \"" + status + "\")");
    } catch (RuntimeFailure e) {
      return Finding.failed("health rpc probe failed: " + e.getMessage());
    }
  }

  private static int port(IntOrString port, Target target) {
    String name = port.toString();
    return target.spec().ports().stream()
        .filter(each -> each.name().equals(name))
        .map(ContainerPort::containerPort)
        .findFirst()
        .or(
            () ->
                Optional.of(name).filter(text -> text.matches("[0-9]{1,5}")).map(Integer::parseInt))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "container " + target.spec().name() + " has no port named \"" + name + "\""));
  }

  @Override
  public synchronized void close() {
    if (caller != null) {
      caller.close();
    }
  }
}
