package kemudi.bench;

import static kemudi.bench.Measures.median;
import static kemudi.bench.Measures.seconds;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Query;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;
import kemudi.model.json.JsonWriter;

/// A server with no node: its reads and writes.
final class ApiHeat {
  private static final int OBJECTS = 5000;

  private ApiHeat() {}

  static void run(Trial trial) {
    Host host = trial.testnet().host(1);
    trial.report(
        "start of the API alone", seconds(() -> host.kemudi("up", "--no-node").output()), "s");
    Daemon daemon = Daemon.on(host);
    Kubectl kubectl = host.kubectl();
    kubectl.run("create", "serviceaccount", "bench");
    kubectl.run(
        "create",
        "clusterrolebinding",
        "bench",
        "--clusterrole=cluster-admin",
        "--serviceaccount=default:bench");
    String token = kubectl.run("create", "token", "bench");

    try (EventLoops loops = new EventLoops();
        RemoteClient client = daemon.client(loops)) {
      Workloads listed = Workloads.inNew(client, "listed");
      ConfigMap item = listed.item();
      trial.report(
          "one durable write",
          1000 * median(OBJECTS, _ -> seconds(() -> client.create(item))),
          "ms");
      if (client.list(ConfigMap.TYPE, Query.in("listed")).items().size() < OBJECTS) {
        throw new IllegalStateException("The list lacks objects that were written");
      }
      trial.report(
          "list of 5,000 objects",
          1000
              * median(
                  9, _ -> seconds(() -> drain(client, "/api/v1/namespaces/listed/configmaps"))),
          "ms");

      Workloads apps = new Workloads(client, "default");
      client.create(apps.deployment("read", 0));
      trial.report(
          "reads",
          rate(daemon, token, "/apis/apps/v1/namespaces/default/deployments/read", ""),
          "/s");
      trial.report("memory with 5,000 objects", daemon.residentMebibytes(), "MiB");
      String post =
          "wrk.method = 'POST'\nwrk.body = [==[" + JsonWriter.text(apps.item().json()) + "]==]\n";
      trial.report(
          "durable writes",
          rate(daemon, token, "/api/v1/namespaces/default/configmaps", post),
          "/s");
    }
  }

  private static void drain(RemoteClient client, String path) {
    try (InputStream body = client.open(path)) {
      body.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Requests a second from 32 connections for 10 s, after 5 s to warm up.
  private static double rate(Daemon daemon, String token, String path, String script) {
    daemon.host().write("/run/load.lua", script);
    String report =
        daemon
            .host()
            .sh(
                """
        for length in 5s 10s; do
          wrk -t1 -c32 -d$length --timeout 10s -s /run/load.lua -H "Authorization: Bearer $1" \\
            -H 'Content-Type: application/json' "$2" >/run/load.txt
        done
        cat /run/load.txt
        """,
                token,
                daemon.url() + path)
            .output();
    if (report.contains("Non-2xx") || report.contains("Socket errors")) {
      throw new IllegalStateException("Requests to " + path + " failed: " + report);
    }
    return Measures.number(report, "Requests/sec: +([\\d.]+)");
  }
}
