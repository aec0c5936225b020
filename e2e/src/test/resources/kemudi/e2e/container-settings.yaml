# The pods of ContainerSettingsTest. BOX is the test image, ENTRY one that runs `echo entry cmd`,
# and OWN the name of the namespace.
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {k: red}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: hush}}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: OWN}, handler: runc}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: sub}, spec: {selector: {app: web}, clusterIP: None}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  terminationGracePeriodSeconds: 0
  hostname: host
  subdomain: sub
  securityContext: {runAsUser: 1001, runAsGroup: 1002, sysctls: [{name: net.ipv4.tcp_fin_timeout, value: "33"}]}
  containers:
  - name: main
    image: BOX
    command: [sh, -c, "touch /tmp/started /tmp/starting /tmp/stopping; exec httpd -f -vv -h /tmp"]
    readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 3, periodSeconds: 1}
    resources: {requests: {cpu: 10m, memory: 32Mi}, limits: {cpu: 1250m, memory: 64Mi}}
    envFrom: [{configMapRef: {name: c}}, {prefix: "1 c.", configMapRef: {name: c}}, {prefix: s-, secretRef: {name: s}}]
    env:
    - {name: COLOR, valueFrom: {configMapKeyRef: {name: c, key: k}}}
    - {name: WORD, valueFrom: {secretKeyRef: {name: s, key: k}}}
    - {name: BOTH, value: $(COLOR);$(WORD)}
    - {name: NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
    - {name: UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
    - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
    - {name: HOST_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}
    - {name: HOST_IPS, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}
    - {name: CPU_REQUEST, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}
    - {name: CPU_LIMIT, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
    - {name: MEMORY_REQUEST, valueFrom: {resourceFieldRef: {resource: requests.memory}}}
    - {name: MEMORY_LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
---
apiVersion: v1
kind: Pod
metadata: {name: brief, annotations: {path: a/b}}
spec:
  restartPolicy: Never
  runtimeClassName: OWN
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [own.example]}
  volumes: [{name: w, emptyDir: {}}, {name: c, configMap: {name: c}}]
  containers:
  - {name: image, image: ENTRY}
  - {name: args, image: ENTRY, args: [$(A)], env: [{name: A, value: args}]}
  - {name: command, image: ENTRY, command: [echo, $(A)], env: [{name: A, value: command}]}
  - {name: both, image: ENTRY, command: [echo, command], args: [args]}
  - {name: resolver, image: BOX, command: [sh, -c, "sort /etc/resolv.conf | xargs"]}
  - {name: hosts, image: BOX, command: [cat, /etc/hosts], volumeMounts: [{name: c, mountPath: /etc/hosts, subPath: k}]}
  - {name: root, image: BOX, command: [sh, -c, "touch /file && ! ip link set lo down 2>&- && echo confined"], securityContext: {privileged: false, readOnlyRootFilesystem: false}}
  - name: sub-path
    image: BOX
    command: [sh, -c, "echo written >/sub/f; cat /w/a/b/f"]
    env: [{name: P, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['path']"}}}]
    volumeMounts: [{name: w, mountPath: /w}, {name: w, mountPath: /sub, subPathExpr: $(P)}]
  - name: nobody
    image: BOX
    command: [sh, -c, "echo `id -u` `id -g`; printf own >/tmp/end"]
    securityContext: {runAsUser: 65534, runAsGroup: 2002}
    terminationMessagePath: /tmp/end
  - {name: silent, image: BOX, command: [echo, noise], terminationMessagePolicy: FallbackToLogsOnError}
  - {name: last-words, image: BOX, command: [sh, -c, "echo noise; printf file >/dev/termination-log"], terminationMessagePolicy: FallbackToLogsOnError}
  - {name: failing, image: BOX, command: ["false"]}
---
apiVersion: v1
kind: Pod
metadata: {name: probed}
spec:
  terminationGracePeriodSeconds: 0
  containers:
  - name: http
    image: BOX
    command: [httpd, -f, -p, "81", -h, /etc]
    startupProbe: {tcpSocket: {port: 81}, periodSeconds: 1, failureThreshold: 60}
    livenessProbe: {httpGet: {port: 81, path: /hosts}, periodSeconds: 1, timeoutSeconds: 20, failureThreshold: 1}
  - name: tcp
    image: BOX
    command: [httpd, -f, -p, "82"]
    startupProbe: {tcpSocket: {port: 82}, periodSeconds: 1, failureThreshold: 60}
    livenessProbe: {tcpSocket: {port: 82}, periodSeconds: 1, timeoutSeconds: 20, failureThreshold: 1}
  - {name: exec, image: BOX, command: [sleep, "3600"], livenessProbe: {exec: {command: [cat, /etc/hosts]}, periodSeconds: 2, timeoutSeconds: 20, failureThreshold: 1}}
  - {name: unready, image: BOX, command: [sleep, "3600"], readinessProbe: {httpGet: {port: 81, path: /missing}, periodSeconds: 1}}
  - {name: sick, image: BOX, command: [sleep, "3600"], livenessProbe: {httpGet: {port: 81, path: /missing}, periodSeconds: 1, terminationGracePeriodSeconds: 1}}
---
apiVersion: v1
kind: Pod
metadata: {name: init-never}
spec:
  restartPolicy: Never
  initContainers: [{name: first, image: BOX, command: ["true"]}, {name: second, image: BOX, command: ["false"]}]
  containers: [{name: main, image: BOX}]
---
apiVersion: v1
kind: Pod
metadata: {name: init-always}
spec:
  initContainers: [{name: first, image: BOX, command: ["false"]}]
  containers: [{name: main, image: BOX}]
---
apiVersion: v1
kind: Pod
metadata: {name: astray, annotations: {path: /tmp}}
spec:
  terminationGracePeriodSeconds: 0
  volumes: [{name: w, emptyDir: {}}]
  containers:
  - name: main
    image: BOX
    command: [sleep, "3600"]
    env: [{name: P, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['path']"}}}]
    volumeMounts: [{name: w, mountPath: /sub, subPathExpr: $(P)}]
