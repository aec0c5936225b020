# A valid Pod that sets nearly every field.
apiVersion: v1
kind: Pod
metadata:
  name: full
  labels: {app: shop, track: stable}
spec:
  activeDeadlineSeconds: 600
  automountServiceAccountToken: false
  serviceAccountName: default
  restartPolicy: OnFailure
  terminationGracePeriodSeconds: 20
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [shop.example], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.7, hostnames: [db.example]}]
  hostname: till
  subdomain: shop
  setHostnameAsFQDN: true
  hostNetwork: false
  hostPID: false
  hostIPC: false
  hostUsers: true
  shareProcessNamespace: true
  enableServiceLinks: false
  imagePullSecrets: [{name: registry}]
  nodeSelector: {disk: ssd}
  os: {name: linux}
  schedulerName: other
  readinessGates: [{conditionType: example.com/warm}]
  schedulingGates: [{name: example.com/quota}]
  resourceClaims: [{name: gpu, resourceClaimName: gpu}, {name: nic, resourceClaimTemplateName: nic}]
  resources: {limits: {cpu: "4", memory: 4Gi}, requests: {cpu: "2"}}
  tolerations:
    - {key: spot, operator: Equal, value: "yes", effect: NoExecute, tolerationSeconds: 5}
    - {operator: Exists}
  topologySpreadConstraints:
    - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeAffinityPolicy: Honor,
       nodeTaintsPolicy: Ignore, labelSelector: {matchLabels: {app: shop}}, matchLabelKeys: [track]}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: zone, operator: In, values: [a]}, {key: cores, operator: Gt, values: ["2"]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [old]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, preference: {matchExpressions: [{key: rack, operator: In, values: [b]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: zone, namespaces: [db], namespaceSelector: {matchLabels: {tier: data}}, matchLabelKeys: [track],
           labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, podAffinityTerm: {topologyKey: host, labelSelector: {matchLabels: {app: shop}}, mismatchLabelKeys: [track]}}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [5]
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    seLinuxOptions: {level: "s0:c1"}
    seccompProfile: {type: Localhost, localhostProfile: shop.json}
    appArmorProfile: {type: Localhost, localhostProfile: shop}
    sysctls: [{name: net.core.somaxconn, value: "1024"}]
  initContainers:
    - {name: migrate, image: "shop:1", resources: {limits: {cpu: 100m}}, ports: [{containerPort: 81, hostPort: 8081}]}
    - {name: proxy, image: proxy, restartPolicy: Always, startupProbe: {tcpSocket: {port: 15000}}}
  containers:
    - name: shop
      image: registry.example:5000/shop
      imagePullPolicy: Never
      command: [shop]
      args: [--serve]
      workingDir: /srv
      stdin: true
      tty: true
      terminationMessagePath: /tmp/end
      terminationMessagePolicy: FallbackToLogsOnError
      ports: [{name: http, containerPort: 80, hostPort: 8080, hostIP: 192.0.2.1, protocol: TCP}, {containerPort: 53, protocol: UDP}]
      envFrom: [{prefix: DB_, configMapRef: {name: db, optional: true}}, {secretRef: {name: db}}]
      env:
        - {name: PLAIN, value: text}
        - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
        - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {containerName: shop, resource: limits.cpu, divisor: 1m}}}
        - {name: URL, valueFrom: {configMapKeyRef: {name: db, key: url}}}
        - {name: KEY, valueFrom: {secretKeyRef: {name: db, key: key, optional: true}}}
      resources:
        limits: {cpu: "1", memory: 1Gi, hugepages-2Mi: 4Mi, example.com/dongle: "1"}
        requests: {cpu: 500m, ephemeral-storage: 1Gi, example.com/dongle: "1"}
        claims: [{name: gpu, request: big}]
      resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
      volumeMounts:
        - {name: scratch, mountPath: /tmp, subPath: shop, mountPropagation: HostToContainer}
        - {name: host, mountPath: /logs, subPathExpr: $(NODE), readOnly: true, recursiveReadOnly: IfPossible}
      volumeDevices: [{name: claim, devicePath: /dev/data}]
      livenessProbe:
        httpGet: {path: /live, port: http, scheme: HTTPS, host: shop, httpHeaders: [{name: X-Probe, value: live}]}
        initialDelaySeconds: 1
        timeoutSeconds: 2
        periodSeconds: 3
        successThreshold: 1
        failureThreshold: 5
        terminationGracePeriodSeconds: 6
      readinessProbe: {grpc: {port: 9000}, successThreshold: 2}
      startupProbe: {exec: {command: ["true"]}}
      lifecycle: {postStart: {httpGet: {port: 80}}, preStop: {sleep: {seconds: 20}}}
      securityContext:
        privileged: false
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        runAsUser: 1001
        runAsGroup: 1001
        procMount: Default
        capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
        appArmorProfile: {type: Unconfined}
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: bare}
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: claim, persistentVolumeClaim: {claimName: data, readOnly: true}}
    - {name: secret, secret: {secretName: db, defaultMode: 256, items: [{key: key, path: db/key, mode: 256}]}}
    - {name: config, configMap: {name: db, items: [{key: url, path: url}]}}
    - name: downward
      downwardAPI:
        items:
          - {path: labels, mode: 292, fieldRef: {fieldPath: metadata.labels}}
          - {path: memory, resourceFieldRef: {containerName: shop, resource: limits.memory, divisor: 1Mi}}
    - name: projected
      projected:
        defaultMode: 288
        sources:
          - secret: {name: db, items: [{key: key, path: key}]}
          - configMap: {name: db, items: [{key: url, path: url}]}
          - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 600}
    - name: own
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: shop}}
          spec:
            accessModes: [ReadWriteOnce]
            resources: {requests: {storage: 1Gi}}
            storageClassName: fast
            volumeMode: Block
            volumeAttributesClassName: gold
            selector: {matchLabels: {disk: ssd}}
            dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
    - {name: csi, csi: {driver: csi.example.com, nodePublishSecretRef: {name: csi}, volumeAttributes: {size: small}}}
    - {name: nfs, nfs: {server: files.example, path: /shop}}
    - {name: iscsi, iscsi: {targetPortal: "192.0.2.9:3260", iqn: "iqn.2020-01.example.com:shop", lun: 0, chapAuthSession: true,
        secretRef: {name: chap}, initiatorName: "iqn.2020-01.example.com:node"}}
    - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
    - {name: flex, flexVolume: {driver: example/lvm, options: {size: small}}}
    - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: gce, gcePersistentDisk: {pdName: disk, partition: 1}}
    - {name: azure-disk, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd", kind: Shared, cachingMode: None}}
    - {name: azure-file, azureFile: {secretName: azure, shareName: shop}}
    - {name: cinder, cinder: {volumeID: disk, secretRef: {name: cinder}}}
    - {name: cephfs, cephfs: {monitors: ["192.0.2.9:6789"]}}
    - {name: rbd, rbd: {monitors: ["192.0.2.9:6789"], image: shop}}
    - {name: gluster, glusterfs: {endpoints: gluster, path: shop}}
    - {name: flocker, flocker: {datasetName: shop}}
    - {name: git, gitRepo: {repository: "https://example.com/shop.git", directory: src}}
    - {name: photon, photonPersistentDisk: {pdID: disk}}
    - {name: portworx, portworxVolume: {volumeID: disk}}
    - {name: quobyte, quobyte: {registry: "registry:7861", volume: shop}}
    - {name: scaleio, scaleIO: {gateway: "https://example.com", system: main, volumeName: shop, secretRef: {name: scaleio}}}
    - {name: storageos, storageos: {volumeName: shop, volumeNamespace: main, secretRef: {name: storageos}}}
    - {name: vsphere, vsphereVolume: {volumePath: shop.vmdk}}
